"""Judge a statement about degrees by others on the same scale."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from syntaxbert.reasoning.quantities.degrees import Degree, Statement
from syntaxbert.reasoning.quantities.intervals import (
    APPROXIMATE,
    AT_LEAST,
    AT_MOST,
    CLOCK,
    DATE,
    DAY_OF_YEAR,
    EXACT,
    LESS,
    MORE,
    NUMBER,
    SHARE,
    Interval,
    Number,
    Quantity,
    magnitude,
)
from syntaxbert.reasoning.quantities.relations import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    in_terms_of,
    relate,
)
from syntaxbert.reasoning.quantities.scales import MANY, Scale, direction
from syntaxbert.reasoning.quantities.units import TEMPERATURE, conversion_doubt


class Gap(NamedTuple):
    """That `left` less `right` lies in an interval. `sources` are the clauses that say so."""

    left: Hashable
    right: Hashable
    interval: Interval
    sources: frozenset[int] = frozenset()


def gap_between(left: Hashable, right: Hashable, gaps: Sequence[Gap]) -> Gap | None:
    """Return the narrowest gap that follows, or None if the gaps around `right` cannot all hold."""
    turned = [Gap(gap.right, gap.left, -gap.interval, gap.sources) for gap in gaps]
    known = {right: Gap(right, right, Interval.point(Fraction(0)))}
    for _ in range(2 * len(gaps) + 2):  # As in Bellman and Ford's shortest paths.
        is_settled = True
        for gap in (*gaps, *turned):
            if gap.right not in known:
                continue
            start, old = known[gap.right], known.get(gap.left, Gap(gap.left, right, Interval()))
            narrowed = old.interval.shared(start.interval + gap.interval)
            if narrowed.low > narrowed.high:
                return None
            if narrowed != old.interval:
                sources = old.sources | start.sources | gap.sources
                known[gap.left], is_settled = Gap(gap.left, right, narrowed, sources), False
        if is_settled:
            return known.get(left, Gap(left, right, Interval()))
    return None


_ZERO, _ONE = Interval.point(Fraction(0)), Interval.point(Fraction(1))
_GAPS = {EXACT: _ZERO, MORE: _ZERO.above(), LESS: _ZERO.below()}
_GAPS |= {AT_LEAST: Interval(low=_ZERO.low), AT_MOST: Interval(high=_ZERO.high)}
_ORIGIN = ("<zero>",)
# What counts as very short, short, tall and very tall.
_NORMS = {(-1, "very"): 0, (-1, ""): 1, (1, ""): 2, (1, "very"): 3}
_NORM_GAPS = [Gap(norm + 1, norm, _ZERO.above()) for norm in range(3)]
# Clock times and days of the year come round, so those far apart have no sure order.
_FARTHEST = {CLOCK: 14 * 60, DAY_OF_YEAR: 200, DATE: float("inf")}
_ROUNDED_RATIO = Fraction(1, 50)


class Verdict(NamedTuple):
    """A label, and the places of the statements that it rests on."""

    label: str
    sources: frozenset[int]


def is_on(statement: Statement, scale: Scale) -> bool:
    """Whether a statement names the scale, or else has a figure that measures it."""
    if statement.word or not statement.figure:
        return bool(direction(statement.word, scale))
    return ("time" if statement.figure.is_time else statement.figure.dimension) in scale.dimensions


def _in_one_unit(statements: Sequence[Statement], scale: Scale) -> list[Statement] | None:
    """Convert the figures and the differences, or return None if they cannot all be compared."""
    figures = [each.figure for each in statements if each.figure]
    found = figures + [each.margin for each in statements if each.margin and not each.is_ratio]
    if any(each.margin and each.margin.bound in APPROXIMATE for each in statements):
        return None
    if not found:
        return list(statements)
    model = next((each for each in found if each.dimension != NUMBER), found[0])
    if model.is_time:
        moments = [each.named.low.value for each in found]
        if max(moments) - min(moments) > _FARTHEST.get(model.dimension, -1):
            return None
    if model.dimension == SHARE and any(each.is_ratio for each in statements):
        return None  # "5% higher" may then mean points.
    converted: dict[Quantity | None, Quantity] = {}
    for each in found:
        is_age = each.dimension == NUMBER and "old" in scale.upper and model.unit == "year"
        new = each if is_age else in_terms_of(each, model)
        is_unsure = conversion_doubt(Fraction(1), each.unit, model.unit) > 0 and not model.is_time
        is_unsure |= (
            each.dimension == TEMPERATURE and each.unit != model.unit and each not in figures
        )
        if (
            not new
            or is_unsure
            or each.bound in APPROXIMATE
            or (each.is_time and each.dimension != model.dimension)
        ):
            return None
        converted[each] = replace(new, text=each.text)
    return [
        each._replace(
            figure=converted.get(each.figure), margin=converted.get(each.margin, each.margin)
        )
        for each in statements
    ]


def _quotient(above: Interval, below: Interval) -> Interval | None:
    """Divide by one positive value."""
    divisor = below.low.value
    return above.mapped(lambda value: value / divisor) if below.is_point and divisor > 0 else None


@dataclass(frozen=True)
class _Axis:
    """A scale, and which way of reading each standard is in use."""

    scale: Scale
    reading: int

    def sign(self, statement: Statement) -> int:
        return direction(statement.word, self.scale) or 1

    def right(self, statement: Statement) -> Degree | int:
        if statement.is_vague:
            return _NORMS[self.sign(statement), statement.emphasis]
        rights = statement.rights or (_ORIGIN,)
        return rights[min(self.reading, len(rights) - 1)]

    def ratio(self, statement: Statement) -> Interval | None:
        """Return the left degree over the right one: 2 for "twice as", 0.8 for "20% less"."""
        if not statement.margin or not statement.is_ratio:
            return None
        factor, sign = statement.margin.interval, self.sign(statement)
        if statement.bound == EXACT:
            return factor if sign > 0 else _quotient(_ONE, factor)
        if statement.margin.dimension != SHARE:
            return None  # "Three times less" has no agreed meaning.
        return _ONE + (factor if (statement.bound == MORE) == (sign > 0) else -factor)

    def gap(self, statement: Statement) -> Interval:
        """Return the left degree less the right one."""
        if statement.is_ratio:
            ratio = self.ratio(statement) or Interval()
            signs = (gap for gap in _GAPS.values() if (gap + _ONE).holds(ratio))
            return next(signs, Interval())
        gap = _GAPS[statement.bound]
        if statement.margin:
            size = statement.margin.interval.shared(_ZERO.above())
            gap = size if statement.bound == MORE else -size
        gap = gap if self.sign(statement) > 0 else -gap
        if not statement.figure:
            return gap
        is_birth = statement.figure.is_time and statement.word in ("young", "new")
        return -statement.figure.interval if is_birth else gap + statement.figure.interval


def _scaled(axis: _Axis, fact: Statement, place: int, gaps: list[Gap]) -> Iterator[Gap]:
    """Yield the figure that a ratio gives one side, from the figure of the other."""
    ratio = axis.ratio(fact)
    if not ratio or not ratio.is_point or ratio.low.value <= 0:
        return
    factor: Number = ratio.low.value
    sides = ((fact.left, axis.right(fact), 1 / factor), (axis.right(fact), fact.left, factor))
    for unknown, other, divisor in sides:
        known = gap_between(other, _ORIGIN, gaps)
        scaled = known and _quotient(known.interval, Interval.point(divisor))
        if known and scaled:
            yield Gap(unknown, _ORIGIN, scaled, known.sources | {place})


def _known_ratio(
    axis: _Axis, facts: dict[int, Statement], claim: Statement, gaps: list[Gap]
) -> Gap | None:
    sides = claim.left, axis.right(claim)
    for place, fact in facts.items():
        ratio = axis.ratio(fact)
        if ratio and (axis.right(fact), fact.left) == sides:
            ratio = _quotient(_ONE, ratio)
        elif (fact.left, axis.right(fact)) != sides:
            continue
        if ratio:
            return Gap(*sides, ratio, frozenset([place]))
    left, right = (gap_between(side, _ORIGIN, gaps) for side in sides)
    ratio = _quotient(left.interval, right.interval) if left and right else None
    return Gap(*sides, ratio, left.sources | right.sources) if left and right and ratio else None


def _is_near(known: Interval, claimed: Interval) -> bool:
    """Whether one value may be the other, rounded."""
    distance = magnitude(known.low.value - claimed.low.value)
    are_values = known.is_point and claimed.is_point
    return are_values and 0 < distance <= magnitude(claimed.low.value) * _ROUNDED_RATIO


def _judge_ratio(known: Gap | None, claimed: Interval | None, order: Verdict) -> Verdict | None:
    if not claimed or (known and _is_near(known.interval, claimed)):
        return None
    if known:
        return Verdict(relate(known.interval, claimed), known.sources)
    return order if order.label == CONTRADICTION else order._replace(label=NEUTRAL)


def _is_disputed(claim: Statement, known: Interval, claimed: Interval) -> bool:
    """Readers differ on whether "taller" is "as tall", and on whether to allow for a tie."""
    if claim.bound == EXACT and not claim.margin and claim.word and not claim.figure:
        return not known.is_point and known != Interval() and known.high >= _ZERO.high
    is_tie = known.shared(claimed) == claimed and known in (_GAPS[AT_LEAST], _GAPS[AT_MOST])
    return is_tie and claimed in (_GAPS[MORE], _GAPS[LESS]) and not claim.is_vague


def _is_surely_open(facts: list[Statement], claim: Statement, axis: _Axis) -> bool:
    """Whether each fact was brought to bear. What is wetter is wet, though taller is not tall."""
    compared = [each for each in (*facts, claim) if each.rights or each is claim]
    sides = {side for each in compared for side in (each.left, axis.right(each))}
    is_relative = bool(axis.scale.dimensions) and MANY not in axis.scale.upper
    is_relative &= all(each.bound != EXACT for each in facts if each.rights)  # "As cold as ice."
    return all(fact.left in sides for fact in facts) and (is_relative or not claim.is_vague)


def judge_statement(
    facts: dict[int, Statement], claim: Statement, scale: Scale, reading: int
) -> Verdict | None:
    """Judge a claim, or return None if the facts do not speak of its degrees.

    Args:
        facts: statements on the scale, by their places.
        reading: which of each statement's `rights` to take.
    """
    was_converted = len({each.figure.unit for each in (*facts.values(), claim) if each.figure}) > 1
    statements = _in_one_unit([*facts.values(), claim], scale)
    if not statements:
        return None
    *given, claim = statements
    facts, axis = dict(zip(facts, given, strict=True)), _Axis(scale, reading)
    # A big mouse is no bigger than a small elephant, so what is usual orders nothing.
    gaps = [
        Gap(fact.left, axis.right(fact), axis.gap(fact), frozenset([place]))
        for place, fact in facts.items()
        if claim.is_vague or not fact.is_vague
    ]
    named = {side for gap in gaps for side in (gap.left, gap.right)}
    right = axis.right(claim)
    if claim.left == right or claim.left not in named or (claim.rights and right not in named):
        return None
    gaps += [each for place, fact in facts.items() for each in _scaled(axis, fact, place, gaps)]
    known, claimed = gap_between(claim.left, right, gaps + _NORM_GAPS), axis.gap(claim)
    if not known or (was_converted and _is_near(known.interval, claimed)):
        return None
    verdict = Verdict(relate(known.interval, claimed), known.sources)
    if claim.is_ratio:
        return _judge_ratio(_known_ratio(axis, facts, claim, gaps), axis.ratio(claim), verdict)
    if verdict.label == NEUTRAL and not _is_surely_open(given, claim, axis):
        return None
    turned = (known.interval, claimed) if axis.sign(claim) > 0 else (-known.interval, -claimed)
    if _is_disputed(claim, *turned):
        return None
    if claim.emphasis and not claim.is_vague and verdict.label == ENTAILMENT:
        is_as_strong = all(facts[place].emphasis == claim.emphasis for place in known.sources)
        return verdict if is_as_strong else None
    return verdict
