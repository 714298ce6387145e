"""The normalised subtree kernel with words masked: thesis equation 19."""

from collections import Counter
from collections.abc import Sequence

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
