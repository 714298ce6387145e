"""Dates, weekdays and clock times, each with the preposition that places an event by it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from fractions import Fraction

from syntaxbert.core.errors import require
from syntaxbert.reasoning.quantities.intervals import (
    AT_LEAST,
    AT_MOST,
    CLOCK,
    DATE,
    DAY_OF_MONTH,
    DAY_OF_YEAR,
    EXACT,
    LESS,
    MORE,
    RANGE,
    WEEKDAY,
    Interval,
    Quantity,
)
from syntaxbert.reasoning.quantities.numbers import Tokens, by_phrase, read_number
from syntaxbert.reasoning.quantities.units import UNITS

MONTHS = "january february march april may june july august september october november december"
MONTH_NAMES = frozenset([*MONTHS.split(), *(each[:3] for each in MONTHS.split()), "sept"])
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
PREPOSITIONS = by_phrase(
    {
        EXACT: "in, on, at, during",
        LESS: "before, prior to, earlier than",
        MORE: "after, later than",
        AT_MOST: "by, no later than, not later than, on or before, in or before, at or before",
        AT_LEAST: "no earlier than, not earlier than, on or after, in or after, at or after",
    }
)
DAY_MINUTES, NOON = 24 * 60, 12 * 60
# The `unit` of a clock time. Without "am" or "pm", an hour from 1 to 6 is read as the afternoon's.
FULL_DAY, HALF_DAY = "24 hours", "12 hours"
_FIRST_MORNING_HOUR = 7
_ANY_YEAR = datetime(2000, 1, 1)  # A leap year, so that 29 February has a place.

_SPAN_WORDS = ("from", "to", "until", "till", "through", "since", "between")
_MONTH = rf"(?:{'|'.join(sorted(MONTH_NAMES, reverse=True))})\b"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_ORDINAL = r"(?:st|nd|rd|th)"
_YEAR = r"(?:1\d|20)\d\d(?!\w|[.,]\d|\s?BC)"
_HOUR_WORD = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_HOUR = rf"(?:1[0-2]|0?[1-9]|{_HOUR_WORD})"
_HALF = r"(?:[ap]\.m\.?|[ap]m\b|in\sthe\s(?:morning|afternoon|evening))"
_NO_NOUN = r"(?=\s*(?:$|[,;!?)]|\.(?!\d))|\s(?:and|but|on|in|to|until|every|today|tomorrow)\b)"
_TIME = re.compile(
    rf"""(?<![\w$€£.:/])(?<!\d,)(?:
    (?P<numeric>\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}})\b
    |(?P<day>(?:the\ )?{_DAY}{_ORDINAL}?\ (?:of\ )?{_MONTH}
        |{_MONTH}\.?\ (?:the\ )?{_DAY}{_ORDINAL}?\b(?![.,:]\d))(?P<day_year>\ ?,?\ {_YEAR})?
    |(?P<month>{_MONTH})(?P<month_year>(?:\ ?,|\ of|\.)?\ {_YEAR})?
    |(?P<weekday>{"|".join(WEEKDAYS)})\b
    |the\ (?P<decade>(?:1\d|20)[1-9]0)'?s\b
    |the\ (?P<century>1\d|2[01]){_ORDINAL}\ century\b
    |(?P<year>{_YEAR})
    |(?:the\ )?(?P<ordinal>{_DAY}){_ORDINAL}{_NO_NOUN}
    |(?P<named>noon|midday|midnight)\b
    |(?:(?P<offset>half\ past|(?:a\ )?quarter\ (?:past|to))\ )?
        (?P<hour>[01]\d|2[0-3]|{_HOUR})(?:(?::|\.(?=\d\d\ ?[ap]\.?m))(?P<minute>[0-5]\d))?
        (?![\d:]|[.,]\d)(?P<oclock>\ o'clock)?(?:\ ?(?P<half>{_HALF}))?(?!\w)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_OFFSETS = {"half past": 30, "quarter past": 15, "quarter to": -15}

_Reading = tuple[str, str, Interval]  # The dimension, the unit, and the values named.


def _days(first: date, **length: int) -> Interval:
    after = first + require("dateutil.relativedelta", "python-dateutil").relativedelta(**length)
    return Interval.period(first.toordinal(), after.toordinal())


def _read_date(text: str, has_year: bool, unit: str) -> _Reading | None:
    """A date that does not exist is no date. Nor is 03/04/2020, which countries read apart."""
    parse = require("dateutil.parser", "python-dateutil").parse
    text = re.sub(r"(?i)\b(the|of) |[,.]", " ", text)
    orders = (False, True) if "/" in text else (False,)
    try:
        days = {parse(text, default=_ANY_YEAR, dayfirst=each) for each in orders}
    except ValueError:
        return None
    if len(days) > 1:
        return None
    first = days.pop()
    day = Interval.period(first.toordinal(), first.toordinal() + 1)  # 9999-12-31 has no next day.
    return DATE if has_year else DAY_OF_YEAR, unit, day if unit == "day" else _days(first, months=1)


def read_hour(hour: int, minutes: int = 0) -> tuple[str, Interval]:
    """Read a clock time that has no "am" or "pm". Return its unit and its value."""
    if hour == 0 or hour > 12:
        return FULL_DAY, Interval.point(Fraction(hour * 60 + minutes))
    hour += 12 * (hour < _FIRST_MORNING_HOUR)
    return HALF_DAY, Interval.point(Fraction(hour * 60 + minutes))


def is_half_unsure(*times: Quantity) -> bool:
    """Whether an hour may be of either half of the day. Beside "22:00", "11:00" is the morning."""
    are_digital = all(re.fullmatch(r"\d\d:\d\d", time.figure) for time in times)
    units = {time.unit for time in times}
    return HALF_DAY in units and not (are_digital and FULL_DAY in units)


def _read_clock(match: re.Match[str], before: str) -> _Reading | None:
    is_marked = any(match[part] for part in ("offset", "minute", "oclock", "half"))
    is_placed = before in ("at", "before", "after", "until", "till")
    if not match["hour"].isascii():  # Where case is ignored, a long s passes for an "s".
        return None
    if not is_marked and not (is_placed and re.match(_NO_NOUN, match.string[match.end() :])):
        return None
    in_words = read_number(Tokens(match["hour"]), 0) if match["hour"].isalpha() else None
    hour = int(in_words.value if in_words else match["hour"])
    minutes = int(match["minute"] or 0)
    minutes += _OFFSETS.get((match["offset"] or "").lower().removeprefix("a "), 0)
    if half := (match["half"] or "").lower():
        is_morning = half.startswith("a") or half.endswith("morning")
        hour = hour % 12 + 12 * (not is_morning)
    elif not match["hour"].startswith("0"):
        return CLOCK, *read_hour(hour, minutes)
    return CLOCK, FULL_DAY, Interval.point(Fraction(hour * 60 + minutes))


def _is_year(match: re.Match[str], before: str) -> bool:
    """Rule out "in 1500 metres" and "by 2000 votes"."""
    following = Tokens(match.string[match.end() : match.end() + 40])
    is_plural = following[0].endswith("s") and following[0] not in ("as", "was", "is", "his", "its")
    is_counting = is_plural and before not in ("in", "since", "during")
    return not is_counting and following.phrase_at(0, UNITS)[0] is None


def _read(match: re.Match[str], before: str, is_placed: bool) -> _Reading | None:
    """`is_placed` says that a preposition of time comes first, as a lone "May" or "1990" needs."""
    if match["numeric"] or match["day"]:
        return _read_date(match[0], bool(match["numeric"] or match["day_year"]), "day")
    if match["month"] and (is_placed or match["month_year"]):
        return _read_date(match[0], bool(match["month_year"]), "month")
    if match["weekday"] and match["weekday"].lower() in WEEKDAYS:
        number = WEEKDAYS.index(match["weekday"].lower())
        return WEEKDAY, "day", Interval.period(number, number + 1)
    if match["named"]:
        minutes = DAY_MINUTES if match["named"].lower() == "midnight" else NOON
        return CLOCK, FULL_DAY, Interval.point(Fraction(minutes))
    if match["hour"]:
        return _read_clock(match, before)
    if not is_placed:
        return None
    if match["ordinal"] and before not in ("in", "at"):
        number = int(match["ordinal"])
        return DAY_OF_MONTH, "day", Interval.period(number, number + 1)
    if match["decade"]:
        return DATE, "decade", _days(date(int(match["decade"]), 1, 1), years=10)
    if match["century"]:
        return DATE, "century", _days(date(int(match["century"]) * 100 - 100, 1, 1), years=100)
    if match["year"] and _is_year(match, before):
        return DATE, "year", _days(date(int(match["year"]), 1, 1), years=1)
    return None


def _single_times(text: str) -> Iterator[Quantity]:
    last_end = -1
    for match in _TIME.finditer(text):
        window = max(match.start() - 40, 0)
        before = Tokens(text[window : match.start()])
        size = len(before.words)
        bound, first = before.phrase_before(size, PREPOSITIONS)
        joiner = text[last_end : match.start()].strip() if last_end >= 0 else ""
        is_placed = bool(bound) or before[size - 1] in _SPAN_WORDS
        is_placed |= joiner in ("and", "or", "-", "\u2013")
        if reading := _read(match, before[size - 1], is_placed):
            start = window + before.spans[first][0] if bound else match.start()
            marker = " ".join(before.words[first:])
            last_end = match.end()
            written = text[start:last_end]
            yield Quantity(start, last_end, written, match[0], *reading, bound or EXACT, marker)


def find_times(text: str) -> list[Quantity]:
    """Return the times in a text, in order. "Between 1990 and 1995" is one of them."""
    found: list[Quantity] = []
    for time in _single_times(text):
        first = found[-1] if found else None
        if first and first.dimension == time.dimension and first.named.high < time.named.low:
            start = first.start - len("between ")
            words = text[max(start, 0) : time.end]
            if words.lower() == f"between {first.text} and {time.text}".lower():
                named = Interval(first.named.low, time.named.high)
                whole = replace(first, start=start, end=time.end, text=words, figure=words)
                found[-1] = replace(whole, named=named, bound=RANGE, marker="between")
                continue
        found.append(time)
    return found
