"""How much a file may hold. Each limit is checked before the excess is read into memory."""

from pathlib import Path

from syntaxbert.core.errors import InputError

MAX_LINE = 4_000_000  # Characters in a line or a row of a table, of CoNLL-U or of a recipe.
# Characters in a line of JSON Lines, or in a whole JSON file. The role frames of the longest text
# that `annotate` takes come to about 200 million.
MAX_JSON = 256_000_000
MAX_EMPTY_LINES = 2_000_000  # In a row. A spreadsheet exports up to 1,048,576.
# Text compresses about 3 to 30 times. A file may unpack to the larger of these two sizes.
MAX_EXPANSION, ALWAYS_UNPACKED = 500, 128_000_000


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    """Refuse a file whose `packed` bytes give far more than real data would."""
    if unpacked > max(ALWAYS_UNPACKED, MAX_EXPANSION * packed):
        raise InputError(
            f"{path} unpacks to over {MAX_EXPANSION} times its size, which is the limit for "
            "compressed files. If it is real data, unpack it first."
        )
