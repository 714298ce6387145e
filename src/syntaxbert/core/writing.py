"""The one way to write: whole or not at all, never over an input, and one run to a folder."""

import gzip
import io
import json
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from syntaxbert.core.errors import InputError, refusing

_PREFIX, _HIDDEN, _SUFFIX = "syntaxbert-", ".syntaxbert-", ".partial"
# A folder holds a lock, which its process keeps for as long as it lives, and then the work.
_LOCK, _WORK = "syntaxbert.lock", "work"


def clear_abandoned(parent: Path, prefix: str = _HIDDEN) -> None:
    """Remove the temporary folders in `parent` whose process is gone."""
    for folder in parent.glob(f"{prefix}*{_SUFFIX}"):
        with suppress(OSError):  # It is in use, which is a TimeoutError, or it is another user's.
            if (folder / _WORK).is_dir() and (folder / _LOCK).exists():
                FileLock(folder / _LOCK).acquire(timeout=0).lock.release()
                shutil.rmtree(folder)


@contextmanager
def scratch(parent: Path | None = None) -> Iterator[Path]:
    """Give an empty folder that no other user can read, and remove it afterwards.

    Args:
        parent: a folder to hide it in, so that its files can be renamed into place. By default
            it is in the system's temporary folder.
    """
    prefix = _HIDDEN if parent else _PREFIX
    parent = (parent or Path(tempfile.gettempdir())).resolve()
    clear_abandoned(parent, prefix)
    folder = Path(tempfile.mkdtemp(_SUFFIX, prefix, parent))
    try:
        with FileLock(folder / _LOCK):
            (folder / _WORK).mkdir()
            yield folder / _WORK
    finally:
        shutil.rmtree(folder, ignore_errors=True)


_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str)
# JSON leaves these as they are. Other tools end a line at some, and terminals obey the others.
_RAW = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INPUTS: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


def to_line(row: Any) -> str:
    """Return a line of JSON Lines."""
    line = _ENCODER.encode(row)
    return (line if line.isascii() else _RAW.sub(lambda m: f"\\u{ord(m[0]):04x}", line)) + "\n"


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Within one command, refuse to write over anything that was given to `note_input`."""
    token = _INPUTS.set(set())
    try:
        yield
    finally:
        _INPUTS.reset(token)


def note_input(*paths: str | Path) -> None:
    """Record files that the command reads. A folder stands for the files in it."""
    if (inputs := _INPUTS.get()) is not None:
        for path in map(Path, paths):
            inputs.update(path.rglob("*") if path.is_dir() else [path])


def check_output(path: str | Path | None) -> None:
    """Refuse a path that is no regular file, or is an input under any name. Call it early too."""
    if not path or not Path(path).exists():
        return
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path} is not a regular file. Give the name of a file to write.")
    if any(each.exists() and path.samefile(each) for each in _INPUTS.get() or ()):
        raise InputError(f"{path} is an input, whose contents would be lost. Name a new file.")


def reported(path: Path) -> AbstractContextManager[None]:
    """Turn a failure to write into a message that names the place."""
    fix = "Free some space, or choose another place."
    return refusing(f"{path} cannot be written", fix, OSError)


@contextmanager
def made_folder(folder: Path) -> Iterator[None]:
    """Make a folder and its parents. Those that were made, and stay empty, are removed again."""
    created = [each for each in (folder, *folder.parents) if not each.exists()]
    with reported(folder):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with suppress(OSError):
            for each in created:
                each.rmdir()


def check_writable(folder: Path) -> None:
    """Refuse a folder that takes no new file, or that cannot be made."""
    with reported(folder), made_folder(folder), scratch(folder):
        pass


def move_into_place(partial: Path, target: Path) -> None:
    """Rename a file out of a `scratch` folder, with the mode of the file that it replaces.

    A new file follows the umask, even if its writer does not, as safetensors does not.
    """
    if target.exists():
        partial.chmod(stat.S_IMODE(target.stat().st_mode))
    else:
        partial.chmod(partial.parent.stat().st_mode & 0o666)  # That folder was just made.
    partial.replace(target)


@contextmanager
def atomic_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a temporary file that takes the name `path` once it is complete."""
    check_output(path := Path(path))
    with reported(path), made_folder(path.parent), scratch(path.parent) as folder:
        partial = folder / path.name
        with partial.open("wb") as stream:
            yield stream
        move_into_place(partial, path)


@contextmanager
def atomic_text(path: str | Path) -> Iterator[IO[str]]:
    """The same for text. ".gz" compresses."""
    with atomic_bytes(path) as raw:
        packed: Any = gzip.open(raw, "wb", 1) if Path(path).suffix == ".gz" else raw  # noqa: SIM115
        with io.TextIOWrapper(packed, encoding="utf-8", newline="\n") as stream:
            yield stream


def check_new_folder(path: str | Path) -> None:
    """Refuse a path that is not a new or empty folder, or cannot be written."""
    clear_abandoned(Path(path))
    if Path(path).is_file() or any(Path(path).glob("*")):
        raise InputError(f"{path} exists and is not an empty folder. Name a new one.")
    check_writable(Path(path))


@contextmanager
def locked(folder: str | Path, name: str = ".run.lock", wait: bool = False) -> Iterator[None]:
    """Keep other processes from a folder. The lock leaves nothing behind, nor does an idle folder.

    Raises:
        FolderInUseError: if another process has the lock, unless we are to `wait`.
    """
    path = Path(folder, name)
    with suppress(FileNotFoundError, NotADirectoryError):
        if path.stat().st_size and not wait:  # Ours is empty.
            raise InputError(f"{path} is in the way. If no run is using the folder, move it.")
    lock = FileLock(path, timeout=-1 if wait else 0)
    with made_folder(path.parent):
        with reported(path.parent):
            try:
                lock.acquire()
            except Timeout:
                raise FolderInUseError(
                    f"{folder} is in use by another run. Wait for it, or choose another "
                    "--output_dir."
                ) from None
        try:
            yield
        finally:
            with suppress(OSError):
                if not path.stat().st_size:
                    path.unlink()
            lock.release()


class FolderInUseError(InputError):
    """Another process holds a folder's lock."""


def check_jsonl_name(path: str | None) -> None:
    """Refuse a name under which JSON Lines would be read back as another format."""
    if path and not path.removesuffix(".gz").endswith((".jsonl", ".json", ".ndjson")):
        raise InputError(f"{path} would hold JSON Lines. End its name in .jsonl or .jsonl.gz.")


def write_jsonl(path: str | Path, rows: Iterable[Any]) -> None:
    """Write one line per row."""
    with atomic_text(path) as stream:
        stream.writelines(map(to_line, rows))


def print_lines(rows: Iterable[Any]) -> None:
    """Print one line per row, as soon as the row is there."""
    for row in rows:
        print(to_line(row), end="", flush=True)


def write_text(path: str | Path, text: str) -> None:
    """Write a whole text."""
    with atomic_text(path) as stream:
        stream.write(text)


def write_json(path: str | Path, value: Any) -> None:
    """Write indented JSON."""
    write_text(path, json.dumps(value, indent=2, default=str) + "\n")
