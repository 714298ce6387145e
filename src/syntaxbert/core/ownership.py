"""We replace or delete only what we wrote. This module says what that is, in any folder.

A file is ours if the folder's record has its digest, so one that the user has edited is theirs.
A checkpoint is also known by its contents, since one from the Hub or from an earlier release has
no record.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError
from syntaxbert.core.writing import (
    check_output,
    locked,
    made_folder,
    move_into_place,
    scratch,
    write_json,
)

# The underscore keeps it out of the stock Trainer's pushes.
RECORD = "_written.json"
_RECORD_KEY = "written_by_syntaxbert"
CARD = "README.md"
_TORCH_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "model-?????-of-?????.safetensors",
)
WEIGHT_FILES = (*_TORCH_WEIGHTS, "base.onnx", "base.onnx.data")
# Transformers writes these too, so they are known by the folder's config and not by the record.
MODEL_FILES = (
    *("config.json", "processor_config.json", "tokenizer.json", "tokenizer_config.json"),
    *_TORCH_WEIGHTS,
)
TOKENIZER_FILES = (
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.txt", "vocab.json", "merges.txt", "bpe.codes", "*.model", "chat_template.jinja"),
)
SEEN_FILE = "_seen.npz"
# What a run says of its weights. It no longer holds once they change.
SCORE_FILES = ("outcomes.json.gz", "_rows.jsonl.gz", "all_results.json", "breakdowns.json")
_PARTS_OF_A_MODEL = (
    *(*MODEL_FILES, *WEIGHT_FILES, *TOKENIZER_FILES, CARD, RECORD, SEEN_FILE),
    *(
        "*config.json",
        "*.safetensors*",
        "*.bin",
        "*.pt",
        "*.pth",
        "*.onnx*",
        "*.py",
        "*_state.json",
    ),
)
_MODEL_TYPES = ("syntaxbert", "syntaxbert-srl")
_CODE_ENTRY = "syntaxbert_checkpoint.py"
_IN_EVERY_CARD = b"imported, `trust_remote_code` is not needed."
# Nobody edits these, and they may be large.
_NOT_HASHED = (".safetensors", ".bin", ".gz", ".onnx", ".data")


def matching(names: Iterable[str], patterns: Iterable[str]) -> set[str]:
    """Return the names that fit one of some shell patterns."""
    wanted = list(patterns)
    return {name for name in names if any(fnmatchcase(name, each) for each in wanted)}


def read_object(path: Path) -> dict[str, Any]:
    """Read a JSON object that we may have written. Anything else gives an empty one."""
    try:
        found = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def _digest(path: Path) -> str:
    if path.suffix in _NOT_HASHED:
        return ""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]


def _recorded(folder: Path) -> dict[str, str]:
    return read_object(folder / RECORD).get(_RECORD_KEY, {})


def holds_our_model(folder: Path) -> bool:
    """Whether the folder's config is that of one of our models."""
    return read_object(folder / "config.json").get("model_type") in _MODEL_TYPES


def is_model_file(path: Path) -> bool:
    """Whether a file lies in the folder of any model, under a name that loading it may read."""
    is_beside_a_model = "model_type" in read_object(path.parent / "config.json")
    return is_beside_a_model and bool(matching([path.name], _PARTS_OF_A_MODEL))


def carried_code(folder: Path) -> set[str]:
    """Return the files that Transformers loads as a checkpoint's code."""
    found, waiting = set(), [_CODE_ENTRY]
    while waiting:
        name = waiting.pop()
        if name not in found and (folder / name).is_file():
            found.add(name)
            imported = re.findall(rb"from \.(\w+) import", (folder / name).read_bytes())
            waiting += [f"{module.decode()}.py" for module in imported]
    return found


def our_files(folder: str | Path, earlier: Iterable[str] = ()) -> set[str]:
    """Return the names of the files in a folder that we wrote, and that are as we left them.

    Args:
        earlier: the names that an earlier release, which kept no record, is known to have written.
    """
    folder = Path(folder)
    present = {path.name for path in folder.glob("*") if path.is_file()}
    recorded = _recorded(folder)
    ours = {name for name in present & recorded.keys() if recorded[name] == _digest(folder / name)}
    unrecorded = set(earlier)
    if recorded:
        ours.add(RECORD)
    if holds_our_model(folder):
        ours |= matching(present, MODEL_FILES)
        unrecorded |= carried_code(folder)
        if CARD in present and _IN_EVERY_CARD in (folder / CARD).read_bytes():
            unrecorded.add(CARD)
    return ours | (unrecorded & present).difference(recorded)


def refuse_clashes(folder: str | Path, names: Iterable[str], earlier: Iterable[str] = ()) -> None:
    """Raise an error if writing `names` would replace an input, or a file that is not ours.

    Call it before the work starts. `earlier` is as in `our_files`.
    """
    folder = Path(folder)
    if any(path.is_file() for path in (folder, *folder.parents)):
        raise InputError(f"{folder} is a file, or lies under one. Give a folder.")
    taken = sorted({name for name in (*names, RECORD) if (folder / name).exists()})
    for name in taken:
        if (folder / name).is_file():
            check_output(folder / name)
    ours = our_files(folder, earlier) if taken else set()
    if clashes := [name for name in taken if name not in ours]:
        more = f" and {len(clashes) - 5} more" if len(clashes) > 5 else ""
        raise InputError(
            f"{folder} holds {', '.join(clashes[:5])}{more}, which syntaxbert did not write or "
            "which changed since. It would be lost: move it away, or choose another folder."
        )


def _is_unchanged(new: Path, old: Path) -> bool:
    if not old.is_file() or new.suffix in _NOT_HASHED:
        return False
    return _digest(new) == _digest(old)


@contextmanager
def replacing(
    folder: str | Path,
    *,
    earlier: Iterable[str] = (),
    claimed: Iterable[str] = (),
    obsolete: Iterable[str] = (),
    last: str | None = None,
) -> Iterator[Path]:
    """Give an empty folder to write files to. They then move into `folder`, all or none.

    Args:
        earlier: as in `our_files`.
        claimed: the names that the caller has found it may replace.
        obsolete: shell patterns. The files of ours that fit one are deleted, unless written again.
        last: the file that marks the whole as complete. It goes first, and arrives last.

    Raises:
        InputError: if a file that is not ours would change.
    """
    folder, earlier = Path(folder), list(earlier)
    refuse_clashes(folder, [])
    with made_folder(folder), scratch(folder) as staging:
        yield staging
        with locked(folder, ".written.lock", wait=True):
            _move_all(staging, folder, earlier, claimed, obsolete, last)


def _move_all(
    staging: Path,
    folder: Path,
    earlier: list[str],
    claimed: Iterable[str],
    obsolete: Iterable[str],
    last: str | None,
) -> None:
    names = {path.name for path in staging.iterdir()} - {RECORD}
    changed = {name for name in names if not _is_unchanged(staging / name, folder / name)}
    refuse_clashes(folder, changed.difference(claimed), earlier)
    ours = our_files(folder, earlier) - {RECORD}
    stale = matching(ours, obsolete) - names
    record = _recorded(folder)
    record |= {name: _digest(folder / name) for name in ours - record.keys()}
    record |= {name: _digest(staging / name) for name in names}
    for name in stale:
        check_output(folder / name)
        del record[name]
    write_json(staging / RECORD, {_RECORD_KEY: dict(sorted(record.items()))})
    if last in changed:
        (folder / str(last)).unlink(missing_ok=True)
    for name in stale:
        (folder / name).unlink()
    for name in sorted({*changed, RECORD}, key=lambda name: name == last):
        move_into_place(staging / name, folder / name)
