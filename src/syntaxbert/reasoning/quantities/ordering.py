"""What known differences between values say about another difference."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import NamedTuple

from syntaxbert.reasoning.quantities.intervals import Interval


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
