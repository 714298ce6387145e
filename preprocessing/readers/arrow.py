"""Parquet files, and the class names of Arrow tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from syntaxbert.core.errors import InputError, refusing
from syntaxbert.core.limits import check_expansion
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.rows import Row


class MissingSplitError(InputError):
    """A data set exists, but lacks the split that was asked for."""


def _class_name(value: object, names: Sequence[str]) -> object:
    """Return the name of a class's number, which a CSV holds as text. Negative means none."""
    if isinstance(value, str) and value not in names and value.removeprefix("-").isdecimal():
        value = int(value)
    if not isinstance(value, int) or value >= len(names):
        return value
    return names[value] if value >= 0 else None


def with_label_names(
    rows: Iterable[Row], features: Mapping[str, object]
) -> Iterator[tuple[None, Row]]:
    """Replace the numbers of each ClassLabel column by their names."""
    classes = {column: kind.names for column, kind in features.items() if hasattr(kind, "names")}
    for row in rows:
        for column in classes.keys() & row.keys():
            row[column] = _class_name(row[column], classes[column])
        yield None, row


def read_parquet(path: Path, options: ReadOptions) -> Iterator[tuple[None, Row]]:
    """Yield a Parquet file's rows."""
    import pyarrow
    from pyarrow import parquet

    with refusing(f"{path} is damaged", "Write it again.", pyarrow.ArrowException):
        file = parquet.ParquetFile(path)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_expansion(path, path.stat().st_size, sum(group.total_byte_size for group in groups))
        from datasets import Features

        # Batches are small, since a value that is stored once may stand in every row.
        rows = (row for batch in file.iter_batches(32) for row in batch.to_pylist())
        yield from with_label_names(rows, Features.from_arrow_schema(file.schema_arrow))
