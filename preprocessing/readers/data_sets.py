"""Sets that have splits: folders of files, `save_to_disk` folders, and those on the Hub."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path

from syntaxbert.core.errors import refusing
from syntaxbert.preprocessing.readers.arrow import MissingSplitError, with_label_names
from syntaxbert.preprocessing.readers.files import READERS, RawRows, read_file, suffix_of
from syntaxbert.preprocessing.readers.options import ReadOptions


def _loading(location: str) -> AbstractContextManager[None]:
    fix = "Check the name and the connection, or give a local copy as NAME=PATH."
    return refusing(f"{location} could not be loaded as a data set", fix)


def _chosen(location: str, split: str | None, splits: Collection[str]) -> list[str]:
    """Return the splits that `split` names."""
    present = list(map(str, splits))
    names = split.split("+") if split and split != "*" else present
    if not set(names) <= set(present) or (not split and len(names) > 1):
        absent = f", and not {split}" if split else ""
        raise MissingSplitError(
            f"{location} has the splits {', '.join(present)}{absent}. "
            f"Name one, as in {location}:{present[0]}."
        )
    return names


def hub_version(location: str, revision: str | None, subset: str | None) -> str:
    """Return what `datasets` knows a Hub set's contents by."""
    import datasets

    with _loading(location):
        loaded = datasets.load_dataset(location, subset, revision=revision)
    return " ".join(part._fingerprint for part in loaded.values())


def read_dataset(
    location: str,
    split: str | None,
    options: ReadOptions,
    *,
    revision: str | None = None,
    subset: str | None = None,
) -> RawRows:
    """Yield the rows of a Hub set or a folder. `split` may join several with "+", or be "*".

    In a folder of files, `datasets` only tells which file is which split. Its own readers would
    turn "007" into 7 and "N/A" into nothing, and keep a copy of the text in its cache.
    """
    import datasets

    is_saved = any(Path(location, name).is_file() for name in ("state.json", "dataset_dict.json"))
    if Path(location).is_dir() and not is_saved:
        with _loading(location):
            builder = datasets.load_dataset_builder(location, subset)
        files = builder.config.data_files
        paths = [Path(file) for name in _chosen(location, split, files) for file in files[name]]
        if all(suffix_of(path) in (*READERS, ".txt") for path in paths):
            rows = (row for path in paths for _, row in read_file(path, options))
            yield from with_label_names(rows, builder.info.features or {})
            return
    with _loading(location):
        if is_saved:
            loaded = datasets.load_from_disk(location)
        else:
            loaded = datasets.load_dataset(location, subset, revision=revision)
    if isinstance(loaded, datasets.Dataset):
        parts = [loaded]
    else:
        parts = [loaded[name] for name in _chosen(location, split, loaded)]
    for part in parts:
        yield from with_label_names(part.with_format(None), part.features)
