"""Pictures of a sentence's dependencies and tree, for the evidence page."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import accumulate

from syntaxbert.preprocessing.rows import Sentence, read_tree


def _columns(*rows: Sequence[str]) -> tuple[list[float], float]:
    """Return the centre of each word's column, wide enough for its texts, and the whole width."""
    widths = [
        max(7.6 * len(word), *(6.2 * len(each) for each in rest), 14) + 12
        for word, *rest in zip(*rows, strict=True)
    ]
    ends = list(accumulate(widths))
    return [round(end - width / 2, 1) for end, width in zip(ends, widths, strict=True)], ends[-1]


def _text(x: float, y: float, text: str, is_label: bool = False) -> str:
    """Labels get a white rim, so that a line behind them does not cross them out."""
    style = 'font-size="11" fill="#1a5fb4" stroke="#fff" stroke-width="3" paint-order="stroke"'
    style = style if is_label else 'font-size="14"'
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(text)}</text>'


def _svg(width: float, height: float, title: str, parts: Iterable[str]) -> str:
    """It keeps its size, and its page scrolls it, so that a long sentence stays legible."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'text-anchor="middle" role="img" aria-label="{title}">{"".join(parts)}</svg>'
    )


def draw_dependencies(sentence: Sentence) -> str:
    """Draw arcs above the words, each ending at its label, as escaped SVG."""
    words, heads, labels = sentence["words"], sentence["heads"], sentence["deprels"]
    centres, width = _columns(words, labels)
    arcs = [(word, head - 1) for word, head in enumerate(heads) if head]
    levels, tops = {}, [0] * len(words)
    for word, head in sorted(arcs, key=lambda arc: abs(arc[0] - arc[1])):
        low, high = sorted((word, head))
        levels[word] = max(tops[low:high]) + 1
        tops[low:high] = [levels[word]] * (high - low)
    base, parts = 14 * max(tops) + 12, []
    for word, head in arcs:
        end, top = centres[word], base - 6 - 14 * levels[word]
        bend = 5 if word > head else -5
        start = centres[head] + bend
        path = f"M{start} {base}V{top + 5}q0 -5 {bend} -5H{end - bend}q{bend} 0 {bend} 5V{base}"
        parts.append(f'<path d="{path}m-3 -6l3 6l3 -6" fill="none" stroke="#678"/>')
    for x, word, label in zip(centres, words, labels, strict=True):
        parts += [_text(x, base + 12, label, is_label=True), _text(x, base + 28, word)]
    return _svg(width, base + 36, "Dependency tree", parts)


def draw_constituents(sentence: Sentence) -> str:
    """Draw the tree over its words, each node as low as its children allow, as escaped SVG."""
    tree, words = read_tree(sentence, ""), sentence["words"]
    widest = [""] * len(words)
    for label, start, end in zip(tree.labels, tree.starts, tree.ends, strict=True):
        widest[start] = max(widest[start], label if start == end else "", key=len)
    centres, width = _columns(words, widest)
    below: list[list[int]] = [[] for _ in tree.labels]
    places, heights = [0.0] * len(below), [1] * len(below)
    for node in reversed(range(len(below))):  # Children come after their parent.
        own = [places[each] for each in below[node]] or centres[
            tree.starts[node] : tree.ends[node] + 1
        ]
        places[node] = (min(own) + max(own)) / 2
        heights[node] = 1 + max((heights[each] for each in below[node]), default=0)
        if tree.parents[node] >= 0:
            below[tree.parents[node]].append(node)
    base = 26 * max(heights) + 14
    rows = [base - 26 * height for height in heights]
    lines = [
        f"M{places[node]:.1f} {rows[node] + 4}v5H{places[child]:.1f}V{rows[child] - 11}"
        for node, children in enumerate(below)
        for child in children
    ]
    lines += (
        f"M{places[node]:.1f} {rows[node] + 4}L{x} {base - 13}"
        for node in range(len(below))
        for x in (() if below[node] else centres[tree.starts[node] : tree.ends[node] + 1])
    )
    parts = [f'<path d="{"".join(lines)}" fill="none" stroke="#678"/>']
    parts += (_text(*each, is_label=True) for each in zip(places, rows, tree.labels, strict=True))
    parts += (_text(x, base, word) for x, word in zip(centres, words, strict=True))
    return _svg(width, base + 8, "Constituency tree", parts)
