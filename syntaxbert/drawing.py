"""Pictures of a sentence's dependencies and tree, for the evidence page."""

from html import escape

from syntaxbert.preprocessing.errors import require
from syntaxbert.preprocessing.rows import Sentence, read_tree

MAX_DEPTH = 60  # NLTK's layout recurses.


def draw_dependencies(sentence: Sentence) -> str:
    """Draw arcs above the words. It is escaped SVG. displaCy would need spaCy installed."""
    words, heads = sentence["words"], sentence["heads"]
    widths = [max(8 * len(word) + 18, 56) for word in words]
    centres = [sum(widths[:number]) + width / 2 for number, width in enumerate(widths)]
    arcs = [(word, head - 1) for word, head in enumerate(heads) if head]
    levels, tops = {}, [0] * len(words)
    for word, head in sorted(arcs, key=lambda arc: abs(arc[0] - arc[1])):
        low, high = sorted((word, head))
        levels[word] = max(tops[low:high]) + 1
        tops[low:high] = [levels[word]] * (high - low)
    base = 22 * max(tops) + 18
    parts = [
        f'<text x="{x}" y="{base + 17}" font-size="14">{escape(word)}</text>'
        for x, word in zip(centres, words, strict=True)
    ]
    for word, head in arcs:
        end, top = centres[word], base - 22 * levels[word]
        start = centres[head] + (6 if word > head else -6)
        parts += [
            f'<path d="M{start} {base}V{top}H{end}V{base}m-3 -6l3 6l3 -6" '
            'fill="none" stroke="#678"/>',
            f'<text x="{(start + end) / 2}" y="{top - 3}" font-size="11" fill="#1a5fb4">'
            f"{escape(sentence['deprels'][word])}</text>",
        ]
    size = f'width="{sum(widths)}" height="{base + 24}"'
    return f'<svg {size} text-anchor="middle">{"".join(parts)}</svg>'


def draw_tree(sentence: Sentence) -> str:
    """Draw the tree with NLTK, as text for a `<pre>`. A very large one stays bracketed."""
    nltk, tree = require("nltk.tree", "nltk"), read_tree(sentence, "")
    nodes, depths, inner = [], {-1: 0}, set(tree.parents)
    for node, (label, parent) in enumerate(zip(tree.labels, tree.parents, strict=True)):
        words = sentence["words"][tree.starts[node] : tree.ends[node] + 1]
        nodes.append(nltk.Tree(label, [] if node in inner else [" ".join(words)]))
        depths[node] = depths[parent] + 1
        if parent >= 0:
            nodes[parent].append(nodes[node])
    if max(depths.values()) > MAX_DEPTH or len(nodes) > 600:
        return sentence["tree"]
    return nltk.TreePrettyPrinter(nodes[0]).text(unicodelines=True, maxwidth=10_000)
