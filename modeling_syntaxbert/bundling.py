"""Copy our source into a checkpoint, as the flat folder that remote code has to be."""

import re
from pathlib import Path

IS_REMOTE_CODE = __name__.startswith("transformers_modules.")

_PACKAGES = "modeling_syntaxbert|data_collators|preprocessing|syntaxbert"
_IMPORT = re.compile(rf"^( *from )(\.\w+|(?:{_PACKAGES})(?:\.\w+)+)( import )", re.MULTILINE)


def flat_name(module: str) -> str:
    """Return a module's name inside a checkpoint: `preprocessing.rows` is `preprocessing_rows`."""
    if module.startswith(("transformers_modules.", "modeling_syntaxbert.", ".")):
        return module.rpartition(".")[2]
    return module.replace(".", "_")


def bundle(module: str, file: str, folder: str | Path) -> None:
    """Write a module, and all of ours that it imports, to `folder` with relative imports.

    Args:
        module: its `__name__`, and `file` its `__file__`. It may itself be bundled code.
    """
    root = Path(__file__).parent.parent
    waiting, sources = {flat_name(module): Path(file)}, {}
    while waiting:
        name, path = waiting.popitem()
        sources[name] = path.read_text(encoding="utf-8")
        for _, imported, _ in _IMPORT.findall(sources[name]):
            if flat_name(imported) not in sources:
                base = path.parent if imported.startswith(".") else root
                waiting[flat_name(imported)] = base.joinpath(*imported.split(".")).with_suffix(
                    ".py"
                )
    for name, source in sources.items():
        flat = _IMPORT.sub(lambda match: f"{match[1]}.{flat_name(match[2])}{match[3]}", source)
        Path(folder, f"{name}.py").write_text(flat, encoding="utf-8")
