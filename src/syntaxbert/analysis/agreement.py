"""Agreement between two parses of the same sentences (thesis section 6), and its kernel (19)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

from syntaxbert.preprocessing.alignment import spelling
from syntaxbert.preprocessing.rows import Sentence, read_tree
from syntaxbert.preprocessing.trees import Tree


class SubtreeKernel:
    """Numbers each distinct complete subtree, so that trees compare as bags of numbers.

    Args:
        mask_tags: also mask part-of-speech tags, as Tables 23 and 29 do.
    """

    def __init__(self, *, mask_tags: bool = False) -> None:
        self.mask_tags = mask_tags
        self.numbers: dict[tuple[str, tuple[int, ...]], int] = {}

    def subtrees(self, tree: Tree) -> Counter[int]:
        """Count the subtree under each constituent, preterminals included."""
        below: list[list[int]] = [[] for _ in range(len(tree.labels) + 1)]
        counts: Counter[int] = Counter()
        for node in reversed(range(len(tree.labels))):
            label = "x" if self.mask_tags and not below[node] else tree.labels[node]
            number = self.numbers.setdefault((label, tuple(below[node])), len(self.numbers))
            below[tree.parents[node]].append(number)
            counts[number] += 1
        return counts

    def similarity(self, first: Tree, second: Tree) -> float:
        """Return shared subtrees over the geometric mean of the two counts, from 0 to 1."""
        return _normalised(self.subtrees(first), self.subtrees(second))

    def mean_similarity(self, trees: Sequence[Tree]) -> float | None:
        """Average over all pairs of different positions. Equal shapes are compared once."""
        shapes = Counter(frozenset(self.subtrees(tree).items()) for tree in trees)
        bags = [(Counter(dict(shape)), count) for shape, count in shapes.items()]
        total = sum(n * m * _normalised(left, right) for left, n in bags for right, m in bags)
        return (total - len(trees)) / (len(trees) * (len(trees) - 1)) if len(trees) > 1 else None


def _normalised(left: Counter[int], right: Counter[int]) -> float:
    return (left & right).total() / (left.total() * right.total()) ** 0.5


def _items(sentence: Sentence) -> dict[str, Counter[Any]]:
    """Key words, arcs and phrases by character offsets, so that tokenisations may differ."""
    limits = [0, *accumulate(len(spelling(word)) for word in sentence["words"])]
    words = list(pairwise(limits))
    arcs = list(
        zip(words, (words[head - 1] if head else None for head in sentence["heads"]), strict=True)
    )
    relations = (label.partition(":")[0] for label in sentence["deprels"])
    tree = read_tree(sentence, "")
    phrases = [node for node in set(tree.parents) - {-1} if tree.labels[node] != "ROOT"]
    return {
        "words": Counter(words),
        "unlabelled_attachment": Counter(arcs),
        "labelled_attachment": Counter(zip(arcs, relations, strict=True)),
        "labelled_brackets": Counter(
            (
                tree.labels[node].split("-")[0],
                limits[tree.starts[node]],
                limits[tree.ends[node] + 1],
            )
            for node in phrases
        ),
    }


def parser_agreement(pairs: Iterable[tuple[Sentence, Sentence]]) -> dict[str, float]:
    """Return F1 for words, arcs and brackets, punctuation included, and the mean tree kernel.

    Relations are compared without their subtypes. With equal words, arc F1 is attachment accuracy.
    """
    shared: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    kernel, similarities = SubtreeKernel(), []
    for first, second in pairs:
        theirs = _items(second)
        for name, own in _items(first).items():
            shared[name] += 2 * (own & theirs[name]).total()
            totals[name] += own.total() + theirs[name].total()
        similarities.append(kernel.similarity(read_tree(first, ""), read_tree(second, "")))
    scores = {name: shared[name] / total if total else 1.0 for name, total in totals.items()}
    return {**scores, "tree_kernel": sum(similarities) / len(similarities)}
