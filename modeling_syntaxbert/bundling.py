"""Copy source into a checkpoint, as the flat folder that remote code has to be."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, find_spec
from pathlib import Path
from typing import NamedTuple, TypeGuard

from transformers import PreTrainedConfig
from transformers.utils import logging

from syntaxbert.core.ownership import carried_code

logger = logging.get_logger("transformers.syntaxbert")

IS_REMOTE_CODE = __name__.startswith("transformers_modules.")
# Every Auto class loads this one module, so that they all share one copy of the code.
ENTRY = "syntaxbert_checkpoint"
_ENTRY_NOTE = (
    "The code of this checkpoint.\n\nAfter a download that was cut short, Transformers fetches "
    "only the files that are listed here."
)
_PORTABLE = "syntaxbert.portable"
_FOLDERS = ("modeling_syntaxbert", "data_collators", "preprocessing")
_TYPE_CHECKING = ("TYPE_CHECKING", "typing.TYPE_CHECKING")
_REEXPORTING = ("syntaxbert", "syntaxbert.modeling_syntaxbert", "syntaxbert.data_collators")


def is_plugin(source: Path | None) -> bool:
    """Whether the file that registered an architecture is from outside this package."""
    is_bundled = source and source.name.startswith("syntaxbert_architectures_")
    is_installed = source and source.parts[-3:-1] == ("syntaxbert", "architectures")
    return not (is_bundled or is_installed)


class _Module(NamedTuple):
    """A file to copy, and its name in the checkpoint. `home` is a plugin's folder."""

    flat: str
    path: Path
    home: Path | None = None


class _Copy(NamedTuple):
    """A module as a checkpoint holds it.

    Attributes:
        needs: the modules that it imports.
        spec: of the import of a plugin's file that ran this text.
    """

    text: str
    needs: list[_Module]
    spec: ModuleSpec | None


# Each file is read once, so that an edit during training does not reach the checkpoint.
_COPIES: dict[_Module, _Copy] = {}


def _flat_name(module: str) -> str:
    """Return a module's name inside a checkpoint: `preprocessing.rows` is `preprocessing_rows`."""
    if module.startswith(tuple(f"syntaxbert.{folder}." for folder in _FOLDERS)):
        module = module.removeprefix("syntaxbert.")
    return module.removeprefix("modeling_syntaxbert.").replace(".", "_")


def _ours(name: str) -> _Module | None:
    name = _PORTABLE if name in _REEXPORTING else name
    try:
        spec = find_spec(name)
    except ModuleNotFoundError:  # `name` is an attribute of a module.
        return None
    return _Module(_flat_name(name), Path(spec.origin)) if spec and spec.origin else None


def _named_by_place(stem: Path, path: Path, home: Path | None) -> _Module:
    """A plugin's files get a prefix, unless they come from a checkpoint and have it already."""
    if home is None or (home / f"{ENTRY}.py").exists():
        return _Module(stem.name, path, home)
    parts = stem.relative_to(home).parts if stem.is_relative_to(home) else [stem.name]
    return _Module(re.sub(r"\W", "_", "_".join(["plugin", *parts])), path, home)


def _beside(stem: Path, home: Path | None) -> _Module | None:
    """Return the package or the file that an import finds at a place."""
    for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
        if path.is_file():
            return _named_by_place(stem, path, home)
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


def _spec_of(module: _Module) -> ModuleSpec | None:
    """Return the latest import of a plugin's file. Reloading makes a new one."""
    if module.home is None:
        return None
    for loaded in reversed(list(sys.modules.values())):
        spec = getattr(loaded, "__dict__", {}).get("__spec__")
        origin = getattr(spec, "origin", None) or ""
        if origin.endswith(module.path.name) and Path(origin).resolve() == module.path.resolve():
            return spec
    return None


def _is_for_types(node: ast.AST) -> TypeGuard[ast.If]:
    return isinstance(node, ast.If) and ast.unparse(node.test) in _TYPE_CHECKING


def _read(module: _Module) -> _Copy:
    """Rewrite a file's imports of the files that are copied with it."""
    text = decode_source(module.path.read_bytes())
    lines = text.encode().splitlines(keepends=True)  # Columns count bytes.
    nodes = list(ast.walk(ast.parse(text)))
    never_run = [each for node in nodes if _is_for_types(node) for each in node.body]
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    needs = []
    for node in sorted(imports, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        found = list(_flattened(node, module))
        if not any(needed for _, needed in found):
            continue
        first, last = node.lineno - 1, node.end_lineno or node.lineno
        before = lines[first][: node.col_offset]
        after = lines[last - 1][node.end_col_offset :]
        if node in never_run:
            lines[first:last] = [before + b"pass" + after]
            continue
        needs += [needed for _, needed in found if needed]
        between = b"; " if before.strip() else b"\n" + before
        statements = between.join(ast.unparse(statement).encode() for statement, _ in found)
        lines[first:last] = [before + statements + after]
    return _Copy(b"".join(lines).decode(), needs, _spec_of(module))


def _collect(roots: Iterable[_Module], plugin_only: bool = False) -> dict[str, _Copy]:
    """Follow the imports from each root in turn, and return each file by its flat name."""
    copies: dict[str, _Copy] = {}
    waiting = list(roots)[::-1]
    while waiting:
        module = waiting.pop()
        if module.flat in copies or (plugin_only and module.home is None):
            continue
        if module not in _COPIES:
            _COPIES[module] = _read(module)
        copies[module.flat] = _COPIES[module]
        waiting += _COPIES[module].needs
    return copies


def _plugin_file(source: Path) -> _Module:
    return _named_by_place(source.with_suffix(""), source, source.parent)


def remember_plugin(source: Path | None) -> None:
    """Read a plugin and its own imports as it registers, since that is the code that will run."""
    if IS_REMOTE_CODE or not (source and is_plugin(source)):
        return
    root = _plugin_file(source)
    for module, copy in list(_COPIES.items()):
        is_reloaded = copy.spec is None or copy.spec is not _spec_of(module)
        if module == root or (module.home == root.home and is_reloaded):
            del _COPIES[module]
    with suppress(OSError, SyntaxError, ValueError):  # Saving reports these.
        _collect([root], plugin_only=True)


def plugin_digest(source: Path | None) -> str | None:
    """Hash a plugin and its own imports, as they were loaded. None for any other architecture."""
    if IS_REMOTE_CODE or not (source and is_plugin(source)):
        return None
    with suppress(OSError, SyntaxError, ValueError):
        copies = _collect([_plugin_file(source)], plugin_only=True)
        texts = "".join(copy.text for copy in copies.values())
        return hashlib.sha256(texts.encode()).hexdigest()[:12]
    return None


def _roots(source: Path | None, layers: Sequence[str]) -> list[_Module]:
    """Return the modules that a checkpoint's entry imports: the portable names, then its own."""
    names = [_PORTABLE]
    if layers:
        names.append("syntaxbert.preprocessing.annotators.parsers")
    if "frames" in layers:
        names.append("syntaxbert.preprocessing.annotators.labellers")
    if source and not is_plugin(source):
        names.append(f"syntaxbert.architectures.{source.stem}")
    roots = list(filter(None, map(_ours, names)))
    return [*roots, _plugin_file(source)] if source and is_plugin(source) else roots


def checkpoint_code(source: Path | None, layers: Sequence[str]) -> dict[str, str]:
    """Return the files that an architecture's checkpoint needs, by their flat names."""
    portable, *own = _roots(source, layers)
    copies = _collect([portable, *own])
    # The portable names come last, so that nothing hides them.
    imports = "".join(f"from .{root.flat} import *\n" for root in (*own, portable))
    every_file = "".join(f"from .{name} import *\n" for name in sorted(copies))
    texts = {name: copy.text for name, copy in copies.items()}
    return {**texts, ENTRY: f'"""{_ENTRY_NOTE}\n\n{every_file}"""\n\n{imports}'}


def bundle_checkpoint(config: PreTrainedConfig, folder: Path) -> None:
    """Write the code that takes this model from raw text to a prediction."""
    architecture = config.definition
    if IS_REMOTE_CODE:
        home = Path(__file__).parent
        files = {name: (home / name).read_bytes() for name in carried_code(home)}
    else:
        code = checkpoint_code(architecture.source, architecture.layers)
        files = {f"{name}.py": text.encode() for name, text in code.items()}
    if architecture.source is None:
        logger.warning_once(
            f'"{config.architecture}" was registered by a script or a notebook, so its checkpoints '
            "open only where that registration has run. Move it to a file that you import, and "
            "they will carry the code."
        )
    for name, content in files.items():
        (folder / name).write_bytes(content)
