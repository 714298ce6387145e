"""Draw scores against shots, with their bands, as SVG that the page's style colours."""

import math
from collections.abc import Iterator, Mapping, Sequence

WIDTH, HEIGHT = 340, 250
LEFT, RIGHT, TOP, BOTTOM = 34, 324, 10, 226
LEAST_LABEL_GAP = 26
STYLES = 6  # The page has as many colours and dashes.

Point = tuple[int, float, float, float]  # The shots, then the lowest, mean and highest score.


def _score_ticks(lowest: float, highest: float) -> range:
    """Return a few round scores that enclose these."""
    step = next(each for each in (1, 2, 5, 10, 20, 50) if highest - lowest <= 5 * each)
    top = step * math.ceil(round(highest, 6) / step)
    bottom = step * math.floor(round(lowest, 6) / step)
    if bottom == top:
        bottom, top = (bottom - step, top) if top > 0 else (bottom, top + step)
    return range(bottom, top + 1, step)


class _Frame:
    """Places shots on a log scale, and scores on a linear one."""

    def __init__(self, points: Sequence[Point]) -> None:
        shots, lows, _, highs = zip(*points, strict=True)
        self.shots = sorted(set(shots))
        self.scores = _score_ticks(min(lows), max(highs))

    def x(self, shots: int) -> float:
        share = math.log(shots / self.shots[0], self.shots[-1] / self.shots[0])
        return round(LEFT + 8 + share * (RIGHT - LEFT - 8), 1)

    def y(self, score: float) -> float:
        share = (score - self.scores[0]) / (self.scores[-1] - self.scores[0])
        return round(BOTTOM - share * (BOTTOM - TOP), 1)

    def axes(self) -> Iterator[str]:
        for score in self.scores:
            y = self.y(score)
            yield f'<path class="rule" d="M{LEFT} {y}H{RIGHT}"/>'
            yield f'<text x="{LEFT - 5}" y="{y + 4}" text-anchor="end">{score}</text>'
        labelled = -math.inf
        for shots in self.shots:
            if (x := self.x(shots)) - labelled >= LEAST_LABEL_GAP:
                labelled = x
                yield f'<text x="{x}" y="{BOTTOM + 19}" text-anchor="middle">{shots}</text>'

    def curve(self, number: int, points: Sequence[Point]) -> str:
        lows = [f"{self.x(shots)},{self.y(low)}" for shots, low, _, _ in points]
        highs = [f"{self.x(shots)},{self.y(high)}" for shots, _, _, high in points]
        means = [(self.x(shots), self.y(mean)) for shots, _, mean, _ in points]
        band = f'<polygon points="{" ".join(lows + highs[::-1])}"/>'
        line = f'<polyline points="{" ".join(f"{x},{y}" for x, y in means)}"/>'
        dots = "".join(f'<circle cx="{x}" cy="{y}" r="2.5"/>' for x, y in means)
        return f'<g class="curve style-{number % STYLES}">{band}{line}{dots}</g>'


def draw_curves(curves: Mapping[int, Sequence[Point]]) -> str:
    """Draw each curve in the style of its number. One of them has at least two points."""
    frame = _Frame([point for points in curves.values() for point in points])
    parts = [*frame.axes(), *(frame.curve(number, points) for number, points in curves.items())]
    return (
        f'<svg class="sweep" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'aria-label="The score against the number of shots">{"".join(parts)}</svg>'
    )
