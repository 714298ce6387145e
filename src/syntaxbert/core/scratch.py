"""Temporary folders. One that a killed process left is cleared when the next is made beside it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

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
