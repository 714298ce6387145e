"""What two figures give together: a length of time, a change, or a share."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from syntaxbert.reasoning.phenomenon import Proof
from syntaxbert.reasoning.quantities.clauses import (
    AMOUNT,
    OPERATORS,
    TIME,
    Clause,
    Term,
    counted,
    keys_of,
    quantities_of,
)
from syntaxbert.reasoning.quantities.contexts import is_lasting
from syntaxbert.reasoning.quantities.frames import FALLING, RISING
from syntaxbert.reasoning.quantities.intervals import (
    CLOCK,
    DAY_OF_MONTH,
    DAY_OF_YEAR,
    DURATION,
    EXACT,
    NUMBER,
    SHARE,
    WEEKDAY,
    Interval,
    Number,
    Quantity,
    magnitude,
)
from syntaxbert.reasoning.quantities.relations import (
    CONTRADICTION,
    ENTAILMENT,
    compare,
    in_terms_of,
    say_amount,
)
from syntaxbert.reasoning.quantities.times import (
    DAY_MINUTES,
    HALF_DAY,
    NOON,
    is_half_unsure,
    read_hour,
)

# The verbs that open a period, those that close it, and other words for the period itself.
_PERIODS = [
    tuple(frozenset(words.split()) for words in each)
    for each in (
        ("start begin open become", "end finish close stop until till", ""),
        (
            "leave depart start set",
            "arrive reach land get",
            "trip journey ride flight drive travel",
        ),
        ("arrive come", "leave", "stay"),
    )
]
_LASTING = frozenset("be last take run continue go on long in total from to".split())
LENGTH_WORDS = _LASTING.union(*(period for *_, period in _PERIODS))
_UNTIL = ("to", "until", "till", "through")
# With one of these, the two times are no single, unbroken period.
_BREAKING = frozenset(
    """
    move change postpone reschedule shift delay push put bring switch extend break pause stop but
    again every some sometimes occasionally off
""".split()
)
_LEAP_DAY = date(2000, 2, 29).toordinal()


class _Period(NamedTuple):
    """Two times, their places in a frame, and the words that may stand for what lies between."""

    start: Quantity
    end: Quantity
    places: tuple[int, int]
    names: frozenset[str]


def _exactly(value: Number, like: Quantity) -> Quantity:
    made = replace(like, named=Interval.point(value), bound=EXACT, marker="", rounding=Fraction(0))
    figure = say_amount(value, like)
    return replace(made, text=figure, figure=figure)


def after_reckoning(reckoning: str, reason: str) -> str:
    """Join "from 3 to 5 pm is 2 hours" and "2 hours is under a day"."""
    result = reckoning.rpartition(" is ")[2]
    if reason.startswith(f"{result} is "):
        return f"{reckoning}, which{reason.removeprefix(result)}".replace(
            ", which is", ", that is", reason.count(", which")
        )
    return f"{reckoning}, and {reason}" if reason else reckoning


def _as_time(terms: Clause, place: int) -> Quantity | None:
    """Return an exact time. In "from 9 to 5" a bare number is one."""
    quantity = terms[place].quantity
    if not quantity or quantity.bound != EXACT:
        return None
    hour = quantity.named.low.value
    if quantity.dimension == NUMBER and hour in range(1, 13) and not counted(terms, place):
        unit, named = read_hour(int(hour))
        return replace(quantity, dimension=CLOCK, unit=unit, named=named)
    return quantity if quantity.is_time else None


def _period(terms: Clause) -> _Period | None:
    keys = keys_of(terms)
    times = {place: time for place in range(len(terms)) if (time := _as_time(terms, place))}
    dimensions = [time.dimension for time in times.values()]
    paired = [place for place, time in times.items() if dimensions.count(time.dimension) == 2]
    if len(paired) != 2 or len(times) != len(quantities_of(terms)) or len(times) > 3:
        return None
    first, second = paired
    if not OPERATORS.isdisjoint(keys) or not _BREAKING.isdisjoint(keys[:first] + keys[second:]):
        return None
    if any(first < place < second for place in times) or (RISING | FALLING) & set(keys):
        return None
    between = keys[first + 1 : second]
    if keys[:first][-1:] == ["from"] and len(between) == 1 and between[0] in _UNTIL:
        return _Period(times[first], times[second], (first, second), frozenset())
    for opening, closing, names in _PERIODS:
        is_same_subject = between[:2] == ["and", "it"] or (
            between[:1] == ["and"] and terms[first + 2].is_verb
        )
        if opening & set(keys[:first]) and closing & set(between) and is_same_subject:
            return _Period(times[first], times[second], (first, second), names)
    return None


def _length(start: Quantity, end: Quantity) -> tuple[Number, str] | None:
    """Return the time that passes, with its unit. Clock times, weekdays and months come round."""
    first, last = start.named.low.value, end.named.low.value
    if start.dimension == CLOCK:
        return (last - first) % (NOON if is_half_unsure(start, end) else DAY_MINUTES), "minute"
    if start.unit != end.unit or start.unit not in ("day", "month", "year"):
        return None
    if start.dimension in (WEEKDAY, DAY_OF_MONTH):
        return (last - first) % 7 if start.dimension == WEEKDAY else last - first, "day"
    if start.unit == "day":
        is_unsure = start.dimension == DAY_OF_YEAR and first < _LEAP_DAY < last
        return None if is_unsure else (last - first, "day")
    opening, closing = date.fromordinal(int(first)), date.fromordinal(int(last))
    months = (closing.year - opening.year) * 12 + closing.month - opening.month
    if start.unit == "year":
        return Fraction(months, 12), "year"
    return Fraction(months % 12 if start.dimension == DAY_OF_YEAR else months), "month"


def _tells_of(given: Clause, claimed: Clause, names: frozenset[str]) -> bool:
    """Whether the claim has the same subject, and no word of its own but for the length of time."""
    words = [term.key for term in claimed if not term.quantity]
    if words[-2:] == ["per", "day"]:
        words = words[:-2]
    own = [key for key in words if key not in _LASTING | names]
    rest = iter(keys_of(given))
    has_subject = not own or (own[0] == given[0].key and claimed[0].key in (own[0], *names))
    is_same_tense = (
        len({any(t.is_past and t.is_finite for t in each) for each in (given, claimed)}) == 1
    )
    is_named = bool(own) or not names.isdisjoint(words)
    return has_subject and is_named and is_same_tense and all(key in rest for key in own)


def _prove_length(period: _Period, claimed: Quantity) -> Proof | None:
    """Monday to Friday is four days, or five with both ends. Either count can bear a claim out."""
    length = _length(period.start, period.end)
    if not length or length[0] <= 0:
        return None
    value, unit = length
    blank = Quantity(0, 0, "", "", DURATION, unit, Interval())
    counts = [value] if unit == "minute" else [value, value + 1]
    lengths = [in_terms_of(_exactly(count, blank), claimed) or blank for count in counts]
    if unit == "minute" or unit == claimed.unit:
        lengths = [_exactly(each.named.low.value, claimed) for each in lengths]
    else:
        lengths = [_exactly(count, blank) for count in counts]
    passed, *whole = (compare(each, claimed) for each in lengths)
    if not passed or not all(whole):
        return None
    is_disputed = any(each and each.label != passed.label for each in whole)
    if passed.label == CONTRADICTION and is_disputed:
        return None
    span = f"from {period.start.figure} to {period.end.figure} is {lengths[0].figure}"
    return Proof(passed.label, after_reckoning(span, passed.reason))


def _prove_moment(given: Clause, period: _Period, claimed: Quantity) -> Proof | None:
    """A state that holds through a period holds at each time in it."""
    start, end = period.start, period.end
    is_inside = start.named.high < claimed.named.low and claimed.named.high < end.named.low
    is_outside = claimed.named.high < start.named.low or end.named.high < claimed.named.low
    is_sure = (
        claimed.bound == EXACT and start.named.high < end.named.low and claimed.unit != HALF_DAY
    )
    if not (is_sure and is_lasting(given) and (is_inside or is_outside)):
        return None
    place = "inside" if is_inside else "outside"
    reason = f"{claimed.figure} is {place} the time from {start.figure} to {end.figure}"
    return Proof(ENTAILMENT if is_inside else "non-entailment", reason)


def prove_period(given: Clause, claimed: Clause) -> Proof | None:
    """Judge a claim about how long a period is, or what lies in it. Both clauses are frames."""
    period, quantities = _period(given), quantities_of(claimed)
    if not period or len(quantities) != 1:
        return None
    if quantities[0].dimension == DURATION and _tells_of(given, claimed, period.names):
        return _prove_length(period, quantities[0])
    first, second = period.places
    is_same_state = keys_of(claimed) == [
        *keys_of(given[: first - 1]),
        TIME,
        *keys_of(given[second + 1 :]),
    ]
    is_same_state &= [t.is_past for t in claimed[: first - 1]] == [
        t.is_past for t in given[: first - 1]
    ]
    if is_same_state and quantities[0].dimension == period.start.dimension:
        return _prove_moment(given, period, quantities[0])
    return None


def _changes(first: Quantity, second: Quantity) -> Iterator[Quantity]:
    """Yield the size of a change, and its share of the first figure."""
    before, after = first.named.low.value, second.named.low.value
    if first.dimension == SHARE:  # "By 2%" may then mean points, or a share of a share.
        points = replace(first, dimension="percentage points", unit="")
        size = _exactly(magnitude(after - before) * 100, points)
        yield replace(size, figure=f"{size.figure} percentage points")
        return
    yield _exactly(magnitude(after - before), second)
    if before > 0 and first.dimension != "temperature":
        yield _exactly(magnitude(after - before) / before, replace(first, dimension=SHARE, unit=""))


def restatements(terms: Clause) -> Iterator[tuple[Clause, str]]:
    """Yield a frame with two figures put as one, and how that was reckoned."""
    keys = keys_of(terms)
    for place in range(len(terms)):
        is_change = keys[place : place + 4] == ["from", AMOUNT, "to", AMOUNT]
        is_change &= not (RISING | FALLING).isdisjoint(keys[:place])
        is_part = keys[place : place + 3] == [AMOUNT, "of", AMOUNT]
        if not is_change and not is_part:
            continue
        end = place + 3 + is_change
        first, second = quantities_of(terms[place:end])
        if (first.bound, second.bound, first.unit) != (EXACT, EXACT, second.unit):
            continue
        made: list[Quantity] = []
        if is_change and first.dimension == second.dimension:
            made = list(_changes(first, second))
        elif first.dimension == second.dimension == NUMBER and second.named.low.value > 0:
            share = first.named.low.value / second.named.low.value
            made = [_exactly(share, replace(first, dimension=SHARE))]
        if is_change:  # It rose from the one figure, and to the other.
            yield [*terms[: place + 2], *terms[end:]], ""
            yield [*terms[:place], *terms[place + 2 :]], ""
        words = tuple(word for term in terms[place:end] for word in term.words)
        for each in made:
            term = Term(AMOUNT, each.text, "CD", words, quantity=each)
            source = f"from {first.figure} to" if is_change else f"{first.figure} of"
            yield [*terms[:place], term, *terms[end:]], f"{source} {second.figure} is {each.figure}"
