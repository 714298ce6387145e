"""Fixed samples of rows."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator

from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.rows import Record


def sample_per_group(records: Iterable[Record], column: str, count: int, seed: int) -> list[Record]:
    """Draw `count` rows for each value of `column`, and return them in their original order."""
    everything, groups = list(records), defaultdict(list)
    for number, (place, row) in enumerate(everything):
        if column not in row:
            raise InputError(f'{place}: has no "{column}" to group by. Name another column.')
        groups[str(row[column])].append(number)
    generator, chosen = random.Random(seed), []
    for value, members in sorted(groups.items()):
        if not 1 <= count <= len(members):
            raise InputError(
                f'{column} "{value}" has {len(members)} rows, so {count} cannot be drawn from it.'
            )
        chosen += generator.sample(members, count)
    return [everything[number] for number in sorted(chosen)]


def sample_rows(records: Iterable[Record], total: int, count: int) -> Iterator[Record]:
    """Keep `count` of `total` rows, or all if there are no more. The draw is always the same."""
    chosen = set(random.Random(0).sample(range(total), min(count, total)))
    return (record for number, record in enumerate(records) if number in chosen)
