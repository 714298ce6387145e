"""Intervals in exact arithmetic, and the type that holds a quantity."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, inf, isinf
from typing import NamedTuple

Number = Fraction | float  # A float is an infinity.


def magnitude(value: Number) -> Number:
    """Return `abs`, whose type mypy cannot tell for either of two kinds of number."""
    return -value if value < 0 else value


class End(NamedTuple):
    """An end of an interval. `nudge` is 1 just above the value, and -1 just below it."""

    value: Number
    nudge: int = 0

    def plus(self, other: End) -> End:
        """Add an end of the same side."""
        return End(self.value + other.value, self.nudge or other.nudge)


BOTTOM, TOP = End(-inf), End(inf)


@dataclass(frozen=True)
class Interval:
    """The values from `low` to `high`."""

    low: End = BOTTOM
    high: End = TOP

    @classmethod
    def point(cls, value: Number) -> Interval:
        """Return one value alone."""
        return cls(End(value), End(value))

    @classmethod
    def period(cls, start: int, end: int) -> Interval:
        """Return the values from `start` to just before `end`."""
        return cls(End(Fraction(start)), End(Fraction(end), -1))

    @property
    def is_point(self) -> bool:
        """Whether it holds a single value."""
        return self.low == self.high

    def holds(self, other: Interval) -> bool:
        """Whether all of the other lies within it."""
        return self.low <= other.low and other.high <= self.high

    def meets(self, other: Interval) -> bool:
        """Whether the two share a value."""
        return self.low <= other.high and other.low <= self.high

    def shared(self, other: Interval) -> Interval:
        """Return the values in both."""
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def above(self) -> Interval:
        """Return the values above all of its own."""
        return Interval(low=End(self.high.value, self.high.nudge + 1))

    def below(self) -> Interval:
        """Return the values below all of its own."""
        return Interval(high=End(self.low.value, self.low.nudge - 1))

    def mapped(self, increasing: Callable[[Number], Number]) -> Interval:
        """Apply a function to the finite ends."""
        low, high = (
            end if isinf(end.value) else End(increasing(end.value), end.nudge)
            for end in (self.low, self.high)
        )
        return Interval(low, high)

    def widened(self, margin: Number) -> Interval:
        """Return it with a margin on both sides."""
        return self + Interval(End(-margin), End(margin))

    def whole(self) -> Interval:
        """Return its whole numbers: more than two people are at least three."""
        low, high = self.low, self.high
        if not isinf(low.value):
            low = End(Fraction(floor(low.value) + 1 if low.nudge else ceil(low.value)))
        if not isinf(high.value):
            high = End(Fraction(ceil(high.value) - 1 if high.nudge else floor(high.value)))
        return Interval(low, high)

    def __add__(self, other: Interval) -> Interval:
        return Interval(self.low.plus(other.low), self.high.plus(other.high))

    def __neg__(self) -> Interval:
        low = End(-self.high.value, -self.high.nudge)
        high = End(-self.low.value, -self.low.nudge)
        return Interval(low, high)


# What the words around a figure make of it. "Up to" also suggests that its limit is reached.
EXACT, RANGE = "exact", "range"
MORE, AT_LEAST, LESS, AT_MOST, UP_TO = "more than", "at least", "less than", "at most", "up to"
ABOUT, NEARLY, JUST_OVER = "about", "nearly", "just over"
APPROXIMATE = (ABOUT, NEARLY, JUST_OVER)
# An approximation surely covers the first share of its figure, and may cover the second.
_SURELY, _POSSIBLY = Fraction(1, 20), Fraction(1, 5)

DATE, DAY_OF_YEAR, DAY_OF_MONTH = "date", "day of the year", "day of the month"
WEEKDAY, CLOCK = "weekday", "clock time"
TIMES = (DATE, DAY_OF_YEAR, DAY_OF_MONTH, WEEKDAY, CLOCK)
NUMBER, SHARE, MONEY, DURATION, DELAY = "number", "share", "money", "duration", "delay"


@dataclass(frozen=True)
class Quantity:
    """A figure, with its unit and the words that bound it.

    Attributes:
        start: where `text` begins, in characters. `end` is where it ends.
        figure: the text without its bound or preposition: "2 kg" for "more than 2 kg".
        dimension: one of `TIMES`, or "number", "share", "money", "duration", "mass" and so on.
            A "delay" is a duration that places an event, as in "within 3 days".
        unit: pint's name for it, a currency's code, or the smallest part that a date names.
        named: the values that the figure itself names, in `unit`. Dates count days, clock times
            count minutes, and shares are fractions of 1.
        marker: the preposition that `text` opens with, if any.
        rounding: how far from the figure a value may lie and still be written so.
    """

    start: int
    end: int
    text: str
    figure: str
    dimension: str
    unit: str
    named: Interval
    bound: str = EXACT
    marker: str = ""
    rounding: Number = Fraction(0)

    @property
    def interval(self) -> Interval:
        """The values of which the words are surely true."""
        return self._bounded(_SURELY)

    @property
    def widest(self) -> Interval:
        """The values of which they may be true. Only an approximation has more of these."""
        return self._bounded(_POSSIBLY)

    @property
    def is_time(self) -> bool:
        """Whether it is a date, a weekday or a clock time."""
        return self.dimension in TIMES

    def _bounded(self, leeway: Fraction) -> Interval:
        named = self.named
        near = named.widened(magnitude(named.high.value) * leeway)
        return {
            MORE: named.above(),
            LESS: named.below(),
            AT_LEAST: Interval(low=named.low),
            AT_MOST: Interval(high=named.high),
            UP_TO: Interval(high=named.high),
            ABOUT: near,
            NEARLY: near.shared(named.below()),
            JUST_OVER: near.shared(named.above()),
        }.get(self.bound, named)
