"""Fixed samples of rows."""

import random
import re
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.rows import Record

Item = TypeVar("Item")


def split_sample_size(spec: str) -> tuple[str, int | None]:
    """Take "hans@900" apart. The name of a file that exists is left whole."""
    sized = re.fullmatch(r"(.+)@(\d+)", spec)
    if not sized or Path(spec).exists() or Path(spec.partition("=")[2] or spec).exists():
        return spec, None
    if int(sized[2]) < 1:
        raise InputError(f"{spec} asks for no rows. Put 1 or more after the @.")
    return sized[1], int(sized[2])


def fair_sample(labels: Sequence[Hashable], count: int) -> set[int]:
    """Return the places of `count` rows, or of all if there are no more.

    Each label keeps its share to within one row. The draw is always the same, so that every seed
    and every command sees one sample.
    """
    total = len(labels)
    shuffled = defaultdict(list)
    for place in random.Random(0).sample(range(total), total):
        shuffled[labels[place]].append(place)
    chosen: set[int] = set()
    rows_so_far = 0
    # Rounding the running total, and not each share, gives rare labels their turn too.
    for places in shuffled.values():
        rows_so_far += len(places)
        due = rows_so_far * min(count, total) // total
        chosen.update(places[: due - len(chosen)])
    return chosen


def at_places(items: Iterable[Item], places: Container[int]) -> Iterator[Item]:
    """Yield the items at these places, in their original order."""
    return (item for place, item in enumerate(items) if place in places)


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
