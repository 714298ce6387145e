"""The ways in which Python callers give texts and pairs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, TypeVar

from syntaxbert.core.errors import InputError, located
from syntaxbert.preprocessing.rows import SIDES, Record, Row, check_text, is_missing

Result = TypeVar("Result")

_PAIR_KEYS = (SIDES, ("text", "text_pair"), ("sentence1", "sentence2"))
_SINGLE_KEYS = (("text",), ("sentence",), SIDES[:1])


def _text_keys(row: Mapping[str, Any], columns: Sequence[str] | None) -> Sequence[str] | None:
    """Return the keys of a row's texts: the model's own columns, or else some usual ones."""
    choices: list[Sequence[str]] = [columns] if columns else []
    if len(columns or SIDES) == len(SIDES):
        choices += _PAIR_KEYS
    elif SIDES[1] not in row:
        choices += _SINGLE_KEYS
    return next((keys for keys in choices if set(keys) <= set(row)), None)


def as_row(pair: Any, columns: Sequence[str] | None = None) -> Row:
    """Accept a row, the text-classification pipeline's dict, or two strings. Labels are ignored.

    Args:
        columns: a model's `text_columns`. If there is one, a string is a row too.
    """
    sides = SIDES[: len(columns or SIDES)]
    if isinstance(pair, Mapping):
        names = _text_keys(pair, columns)
        if names and tuple(names) != sides:
            return {side: pair[name] for side, name in zip(sides, names, strict=True)}
        if names or (SIDES[0] in pair and sides == SIDES):
            unread = SIDES[len(sides) :]
            return {key: pair[key] for key in pair if key not in unread} | {"label": None}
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

    Two lists are paired in order. One text against a list means every pair.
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
        raise InputError(
            f"Got {len(premises)} premises and {len(hypotheses)} hypotheses. Give one for each, "
            "or for zero-shot classification pass candidate_labels=."
        )
    return list(zip(premises, hypotheses, strict=True)), False


def as_inputs(first: Any, second: Any, columns: Sequence[str] | None) -> tuple[Iterable[Any], bool]:
    """Do as `as_pairs`, but for a model of single texts a list of strings is several inputs."""
    if len(columns or SIDES) == len(SIDES):
        return as_pairs(first, second)
    if second is not None:
        raise InputError("This model reads one text at a time. Give no second one.")
    return ([first], True) if isinstance(first, Mapping | str) else (_texts(first, "text"), False)


def as_records(
    pairs: Iterable[Any], columns: Sequence[str] | None = None, blanks: list[int] | None = None
) -> Iterator[Record]:
    """Number and check pairs given in Python. `columns` are as in `as_row`.

    Args:
        blanks: if given, a pair with a blank side is left out, and its index is added to this.
    """
    sides = SIDES[: len(columns or SIDES)]
    unit = "pair" if sides == SIDES else "input"
    for index, pair in enumerate(pairs):
        place = f"{unit} {index + 1}"
        with located(place):
            row = as_row(pair, columns)
            if blanks is not None and any(is_missing(row.get(side)) for side in sides):
                blanks.append(index)
                continue
            for side in sides:
                _check_side(row.get(side), side if sides == SIDES else "the text")
        yield Record(place, row | {side: row[side].strip() for side in sides})


def _check_side(text: object, name: str) -> None:
    if is_missing(text):
        raise InputError(
            f"{name} is blank. Fill it in, or pass skip_blank=True to the pipeline or to "
            "CrossEncoder."
        )
    check_text(text, name)


def with_gaps(results: Iterable[Result], blanks: Sequence[int], gap: Result) -> list[Result]:
    """Put `gap` at the index of each pair that `as_records` left out."""
    found = list(results)
    stream, skipped = iter(found), set(blanks)
    return [gap if index in skipped else next(stream) for index in range(len(found) + len(skipped))]
