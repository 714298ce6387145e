"""The ways in which Python callers give texts and pairs."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from syntaxbert.preprocessing.errors import InputError, located
from syntaxbert.preprocessing.rows import SIDES, Record, Row, check_text

_PAIR_KEYS = (SIDES, ("text", "text_pair"), ("sentence1", "sentence2"))
_SINGLE_KEYS = (("text",), ("sentence",), SIDES[:1])


def as_row(pair: Any, columns: Sequence[str] | None = None) -> Row:
    """Accept a row, the text-classification pipeline's dict, or two strings. Labels are ignored.

    Args:
        columns: a model's `text_columns`. If there is one, a string is a row too.
    """
    sides = SIDES[: len(columns or SIDES)]
    if isinstance(pair, Mapping):
        usual = _PAIR_KEYS if sides == SIDES else _SINGLE_KEYS * (SIDES[1] not in pair)
        names = next((each for each in (columns, *usual) if each and set(each) <= set(pair)), None)
        if names and tuple(names) != sides:
            return {side: pair[name] for side, name in zip(sides, names, strict=True)}
        if names or (SIDES[0] in pair and sides == SIDES):
            return {k: v for k, v in pair.items() if k in sides or k not in SIDES} | {"label": None}
    elif isinstance(pair, str) and sides != SIDES:
        return {SIDES[0]: pair}
    elif isinstance(pair, list | tuple) and len(pair) == len(sides):
        return dict(zip(sides, pair, strict=True))
    if sides != SIDES:
        raise InputError(
            f"{str(pair)[:60]!r} is not one text, which is what this model reads. Give a string, "
            f'or a dict with "{(columns or SIDES)[0]}".'
        )
    first, second = columns or SIDES
    raise InputError(
        f'{str(pair)[:60]!r} is not a pair. Give (premise, hypothesis), or a dict with "{first}" '
        f'and "{second}". For single texts, make the model with text_columns=["sentence"].'
    )


def is_one_pair(inputs: Any) -> bool:
    """Tell a single pair from a collection of pairs."""
    if isinstance(inputs, list | tuple):
        return bool(inputs) and isinstance(inputs[0], str)
    return isinstance(inputs, Mapping | str)


def _texts(value: Any, side: str) -> list[Any]:
    if isinstance(value, Mapping | Set | bytes) or not isinstance(value, Iterable):
        raise InputError(
            f"The {side} is of type {type(value).__name__}. Give text, or a list of it."
        )
    return list(value)


def as_pairs(first: Any, second: Any = None) -> tuple[Iterable[Any], bool]:
    """Return the pairs that a call stands for, and whether it was given a single one.

    One text against a list means every pair. Two lists are paired in order.
    """
    if second is None:
        first = first.tolist() if hasattr(first, "tolist") else first
        if is_one_pair(first):
            return [first], True
        if isinstance(first, Set | bytes) or not isinstance(first, Iterable):
            raise InputError(f"Got a {type(first).__name__}. Give a pair, or a list of pairs.")
        return first, False
    if isinstance(first, str) and isinstance(second, str):
        return [(first, second)], True
    if isinstance(first, str):
        return [(first, each) for each in _texts(second, "hypothesis")], False
    premises = _texts(first, "premise")
    hypotheses = (
        [second] * len(premises) if isinstance(second, str) else _texts(second, "hypothesis")
    )
    if len(premises) != len(hypotheses):
        raise InputError(f"Got {len(premises)} premises and {len(hypotheses)} hypotheses.")
    return list(zip(premises, hypotheses, strict=True)), False


def as_inputs(first: Any, second: Any, columns: Sequence[str] | None) -> tuple[Iterable[Any], bool]:
    """Do as `as_pairs`, but for a model of single texts a list of strings is several inputs."""
    if len(columns or SIDES) == len(SIDES):
        return as_pairs(first, second)
    if second is not None:
        raise InputError("This model reads one text at a time. Give no second one.")
    return ([first], True) if isinstance(first, Mapping | str) else (_texts(first, "text"), False)


def as_records(pairs: Iterable[Any], columns: Sequence[str] | None = None) -> Iterator[Record]:
    """Number and check pairs given in Python. `columns` are as in `as_row`."""
    sides = SIDES[: len(columns or SIDES)]
    unit = "pair" if sides == SIDES else "input"
    for number, pair in enumerate(pairs, 1):
        with located(f"{unit} {number}"):
            row = as_row(pair, columns)
            for side in sides:
                check_text(row.get(side), side if sides == SIDES else "the text")
        yield Record(f"{unit} {number}", row | {side: row[side].strip() for side in sides})


def are_labels(value: Any) -> bool:
    """Whether a list holds names such as "world news", and nothing that reads as a sentence."""

    def is_name(text: Any) -> bool:
        if not isinstance(text, str) or text.rstrip().endswith((".", "!", "?", '"')):
            return False
        return 0 < len(text.split()) <= (3 if text.islower() or " and " in text else 2)

    is_list = isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)
    return is_list and len(value) > 0 and all(map(is_name, value))
