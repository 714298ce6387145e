"""Agreement between two parses of the same sentences (thesis section 6)."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any

from syntaxbert.analysis.kernel import SubtreeKernel
from syntaxbert.preprocessing.alignment import spelling
from syntaxbert.preprocessing.rows import Sentence, read_tree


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
