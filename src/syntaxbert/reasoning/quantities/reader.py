"""The amounts and times in a text."""

from functools import lru_cache

from syntaxbert.reasoning.quantities.amounts import find_amounts
from syntaxbert.reasoning.quantities.intervals import Quantity
from syntaxbert.reasoning.quantities.times import find_times


@lru_cache(4096)
def find_quantities(text: str) -> tuple[Quantity, ...]:
    """Return a text's amounts and times in order. "Room 12" and "3rd" are names, and left out."""
    times = find_times(text)
    rest = list(text)
    for time in times:
        rest[time.start : time.end] = ";" * (time.end - time.start)
    found: list[Quantity] = []
    for each in sorted([*times, *find_amounts("".join(rest))], key=lambda each: each.start):
        if not found or found[-1].end <= each.start:
            found.append(each)
    return tuple(found)
