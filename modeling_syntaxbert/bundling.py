"""Copy source into a checkpoint, as the flat folder that remote code has to be."""

import ast
import shutil
from collections.abc import Iterator
from importlib.util import decode_source, find_spec
from pathlib import Path
from typing import Any, NamedTuple

from transformers.utils import logging

logger = logging.get_logger("transformers.syntaxbert")

IS_REMOTE_CODE = __name__.startswith("transformers_modules.")
# Every Auto class loads this one module, so that they all share one copy of the code.
ENTRY = "syntaxbert_checkpoint"
_PORTABLE = "syntaxbert.portable"
_FOLDERS = ("modeling_syntaxbert", "data_collators", "preprocessing")
_REEXPORTING = ("syntaxbert", "syntaxbert.modeling_syntaxbert", "syntaxbert.data_collators")


class _Module(NamedTuple):
    """A file to copy, and its name in the checkpoint. `home` is a plugin's folder."""

    flat: str
    path: Path
    home: Path | None = None


def flat_name(module: str) -> str:
    """Return a module's name inside a checkpoint: `preprocessing.rows` is `preprocessing_rows`."""
    if module.startswith(tuple(f"syntaxbert.{folder}." for folder in _FOLDERS)):
        module = module.removeprefix("syntaxbert.")
    if module.startswith(("transformers_modules.", "modeling_syntaxbert.", ".")):
        return module.rpartition(".")[2]
    return module.replace(".", "_")


def _ours(name: str) -> _Module | None:
    name = _PORTABLE if name in _REEXPORTING else name
    try:
        spec = find_spec(name)
    except ModuleNotFoundError:  # `name` is an attribute of a module.
        return None
    return _Module(flat_name(name), Path(spec.origin)) if spec and spec.origin else None


def _beside(stem: Path, home: Path | None) -> _Module | None:
    """Return a file that is named by its place. A plugin's files get a prefix, once."""
    for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
        if path.is_file():
            if home is None or (home / f"{ENTRY}.py").exists():
                return _Module(stem.name, path, home)
            parts = stem.relative_to(home).parts if stem.is_relative_to(home) else [stem.name]
            return _Module(
                "".join(c if c.isalnum() else "_" for c in "_".join(["plugin", *parts])), path, home
            )
    return None


def _resolve(name: str, level: int, importer: _Module) -> _Module | None:
    """Return the module that an import names, or None if it is a library's or no module."""
    parts = name.split(".") if name else []
    if level:
        return _beside(importer.path.parents[level - 1].joinpath(*parts), importer.home)
    if parts[0] == "syntaxbert":
        return _ours(name)
    return _beside(importer.home.joinpath(*parts), importer.home) if importer.home else None


def _flattened(
    node: ast.Import | ast.ImportFrom, importer: _Module
) -> Iterator[tuple[ast.stmt, _Module | None]]:
    """Yield one statement for each imported name, with the file that it needs copied."""
    prefix, level = (node.module or "", node.level) if isinstance(node, ast.ImportFrom) else ("", 0)
    for each in node.names:
        bound = each.asname or each.name
        if whole := _resolve(f"{prefix}.{each.name}".lstrip("."), level, importer):
            if "." in bound:
                raise ValueError(
                    f"{importer.path}, line {node.lineno}: a checkpoint cannot carry `import "
                    f"{bound}`. Write `from {bound} import NAME`."
                )
            yield ast.ImportFrom(None, [ast.alias(whole.flat, bound)], 1), whole
        elif isinstance(node, ast.Import):
            yield ast.Import([each]), None
        elif owner := _resolve(prefix, level, importer):
            yield ast.ImportFrom(owner.flat, [each], 1), owner
        else:
            yield ast.ImportFrom(node.module, [each], level), None


def _collect(roots: list[_Module]) -> tuple[dict[str, str], list[str]]:
    """Follow the imports from each root in turn.

    Returns:
        Each file's new text by its flat name, and the files that Transformers would not find from
        the roots, since it looks only for `from .name import`.
    """
    sources: dict[str, str] = {}
    waiting, unlisted = roots[::-1], []
    while waiting:
        module = waiting.pop()
        if module.flat in sources:
            continue
        text = decode_source(module.path.read_bytes())
        lines = text.encode().splitlines(keepends=True)  # Columns count bytes.
        nodes = [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Import | ast.ImportFrom)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset), reverse=True):
            found = list(_flattened(node, module))
            if not any(needed for _, needed in found):
                continue
            waiting += [needed for _, needed in found if needed]
            first, last = node.lineno - 1, node.end_lineno or node.lineno
            before, after = lines[first][: node.col_offset], lines[last - 1][node.end_col_offset :]
            unlisted += [
                needed.flat
                for statement, needed in found
                if needed and (before.strip() or not getattr(statement, "module", None))
            ]
            between = b"; " if before.strip() else b"\n" + before
            statements = between.join(ast.unparse(each).encode() for each, _ in found)
            lines[first:last] = [before + statements + after]
        sources[module.flat] = b"".join(lines).decode()
    return sources, unlisted


def _write(sources: dict[str, str], folder: str | Path) -> None:
    for name, source in sources.items():
        Path(folder, f"{name}.py").write_text(source, encoding="utf-8")


def bundle(module: str, file: str, folder: str | Path) -> None:
    """Write a module, and all of ours that it imports, to `folder` with relative imports.

    Args:
        module: its `__name__`, and `file` its `__file__`. It may itself be bundled code.
    """
    _write(_collect([_Module(flat_name(module), Path(file))])[0], folder)


def checkpoint_code(architecture: Any) -> dict[str, str]:
    """Return the files that a checkpoint of this `Architecture` needs, by their flat names."""
    names = [_PORTABLE]
    if architecture.layers:
        names.append("syntaxbert.preprocessing.annotators.parsers")
    if "frames" in architecture.layers:
        names.append("syntaxbert.preprocessing.annotators.labellers")
    roots, source = [_ours(name) for name in names], architecture.source
    if not architecture.is_plugin:
        roots.append(_ours(f"syntaxbert.architectures.{source.stem}"))
    elif source:
        roots.append(_beside(source.with_suffix(""), source.parent))
        if roots[-1] is None:
            raise ValueError(f"{source} is gone, so no checkpoint can carry it. Restore it.")
    found = [root for root in roots if root]
    sources, unlisted = _collect(found)
    # The portable names come last, so that nothing hides them.
    listed = [*(root.flat for root in found[1:]), *sorted(set(unlisted)), found[0].flat]
    imports = "".join(f"from .{name} import *\n" for name in listed)
    return {**sources, ENTRY: f'"""The code of this checkpoint."""\n\n{imports}'}


def bundle_checkpoint(config: Any, folder: str | Path) -> None:
    """Write the code that takes this model from raw text to a prediction."""
    if IS_REMOTE_CODE:
        for path in Path(__file__).parent.glob("*.py"):
            if path.name != "__init__.py":
                shutil.copyfile(path, Path(folder, path.name))
        return
    if config.definition.source is None:
        logger.warning_once(
            f'"{config.architecture}" was registered by a script or a notebook, so its checkpoints '
            "open only where that registration has run. Move it to a file that you import, and "
            "they will carry the code."
        )
    _write(checkpoint_code(config.definition), folder)
