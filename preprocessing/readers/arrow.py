"""Parquet files, `save_to_disk` folders and Hub data sets."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from syntaxbert.preprocessing.errors import InputError, first_line
from syntaxbert.preprocessing.limits import check_expansion
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.rows import Row


def _with_label_names(
    rows: Iterable[Row], features: Mapping[str, Any]
) -> Iterator[tuple[None, Row]]:
    """Replace the numbers of each ClassLabel column by their names."""
    classes = {name: kind.names for name, kind in features.items() if hasattr(kind, "names")}
    for row in rows:
        for name, names in classes.items():
            if row[name] is not None and row[name] < len(names):
                row[name] = names[row[name]] if row[name] >= 0 else None
        yield None, row


def read_parquet(path: Path, options: ReadOptions) -> Iterator[tuple[None, Row]]:
    """Yield a Parquet file's rows."""
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(path)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_expansion(path, path.stat().st_size, sum(group.total_byte_size for group in groups))
        from datasets import Features

        # Batches are small, since a value that is stored once may stand in every row.
        rows = (row for batch in file.iter_batches(32) for row in batch.to_pylist())
        yield from _with_label_names(rows, Features.from_arrow_schema(file.schema_arrow))
    except pyarrow.ArrowException as error:
        raise InputError(f"{path} is damaged ({first_line(error)}). Write it again.") from None


def read_dataset(
    location: str, split: str | None, *, revision: str | None = None, subset: str | None = None
) -> Iterator[tuple[None, Row]]:
    """Yield the rows of a Hub set or a folder. `split` may join several with "+", or be "*"."""
    import datasets

    saved = any(Path(location, name).is_file() for name in ("state.json", "dataset_dict.json"))
    try:
        if saved:
            loaded = datasets.load_from_disk(location)
        else:
            loaded = datasets.load_dataset(location, subset, revision=revision)
    except Exception as error:
        raise InputError(
            f"{location} could not be loaded as a data set ({first_line(error)}). Check the name "
            "and the connection, or give a local copy as NAME=PATH."
        ) from None
    if isinstance(loaded, datasets.Dataset):
        parts = [loaded]
    else:
        names = split.split("+") if split and split != "*" else list(loaded)
        if not set(names) <= set(loaded) or (not split and len(names) > 1):
            raise MissingSplitError(
                f"{location} has the splits {', '.join(loaded)}"
                + (f", and not {split}" if split else "")
                + f". Name one, as in {location}:{next(iter(loaded))}."
            )
        parts = [loaded[name] for name in names]
    for part in parts:
        yield from _with_label_names(part.with_format(None), part.features)


class MissingSplitError(InputError):
    """A data set exists, but lacks the split that was asked for."""
