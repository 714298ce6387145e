"""Print a file, a folder or a named data set as JSON Lines in the row format."""

import sys
from collections.abc import Iterable, Sequence

from syntaxbert.commands.flags import Parser, collect
from syntaxbert.core.writing import to_line
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Record
from syntaxbert.preprocessing.sampling import sample_per_group


def main(argv: Sequence[str]) -> None:
    """Check every row, then print them."""
    parser = Parser("read", __doc__, ReadOptions)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--per_group", type=int, help="Print a fixed sample of N rows per group.")
    parser.add_argument("--group_by", default="label", help="The column that groups the sample.")
    flags = parser.parse_args(argv)
    source = Source(flags.file, collect(ReadOptions, flags))
    source.survey(check_structure=True)
    records: Iterable[Record] = source
    if flags.per_group is not None:
        records = sample_per_group(source, flags.group_by, flags.per_group, seed=0)
    sys.stdout.writelines(to_line(row) for _, row in records)
