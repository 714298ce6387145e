"""The studies of `syntaxbert analyze`. Each returns {table title: {row: {column: number}}}."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean, median, pstdev
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from syntaxbert.analysis.agreement import SubtreeKernel
from syntaxbert.core.errors import InputError
from syntaxbert.core.writing import atomic_bytes
from syntaxbert.evaluation.metrics import Prediction, accuracy, decide
from syntaxbert.preprocessing.rows import SIDES, Row, get_side, read_tree
from syntaxbert.preprocessing.trees import Tree

OPERATORS = {
    "determiners": "every|all|any|few|no",
    "negation": "not|never|cannot|n't",
    "verbs": "den(?:y|ies|ied|ying)|prohibit(?:s|ed|ing)?|avoid(?:s|ed|ing)?",
    "nouns": "absence of|lack of|prohibition",
    "adverbs": "scarcely|hardly|rarely|seldom",
    "prepositions": "without|except|but",
    "conditionals": "if|when|in case that|provided that|unless",
}
_PATTERN = re.compile(
    r"(?:\b|(?=n't))(?:" + "|".join(f"(?P<{k}>{v})" for k, v in OPERATORS.items()) + r")\b"
)


def count_operators(texts: Iterable[str]) -> dict[str, dict[str, int]]:
    """Count each category's occurrences, and the texts that have one, by spelling alone."""
    occurrences: Counter[str] = Counter()
    holders: Counter[str] = Counter()
    for text in texts:
        found = [
            str(each.lastgroup) for each in _PATTERN.finditer(text.lower().replace("\u2019", "'"))
        ]
        found += ["any operator"] * len(found)
        occurrences.update(found)
        holders.update(set(found))
    names = [*OPERATORS, "any operator"]
    return {name: {"occurrences": occurrences[name], "pairs": holders[name]} for name in names}


def split_by_premise(rows: Sequence[Row], seed: int) -> tuple[list[int], list[int]]:
    """Return the indices of two halves that share no premise."""
    keys = [" ".join(row["premise"].casefold().split()) for row in rows]
    premises = sorted(set(keys))
    first = set(random.Random(seed).sample(premises, len(premises) // 2))
    return (
        [number for number, key in enumerate(keys) if key in first],
        [number for number, key in enumerate(keys) if key not in first],
    )


def hard_rows(rows: Sequence[Row], seed: int = 0) -> list[Row]:
    """Train on each half, and keep the rows of the other half that it mislabels.

    The thesis's hypothesis-only classifier (Table 13) is a BiLSTM over GloVe. This is logistic
    regression on words and word pairs, which needs no download and no GPU.
    """
    halves, wrong = split_by_premise(rows, seed), []
    for seen, unseen in (halves, halves[::-1]):
        if len({rows[number]["label"] for number in seen}) < 2 or not unseen:
            raise InputError("Each half needs at least two different labels. Give more rows.")
        features = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|\S")
        classifier = make_pipeline(features, LogisticRegression(max_iter=1000))
        classifier.fit([rows[n]["hypothesis"] for n in seen], [rows[n]["label"] for n in seen])
        guesses = classifier.predict([rows[number]["hypothesis"] for number in unseen])
        wrong += [n for n, guess in zip(unseen, guesses, strict=True) if guess != rows[n]["label"]]
    return [rows[number] for number in sorted(wrong)]


PLOT_MARK = "syntaxbert analyze similarity"
Findings = dict[str, dict[str, dict[str, Any]]]

LENGTH_LIMITS = (5, 10, 15, 20, 30, 50, 100)


def tree_of(row: Row, side: str) -> Tree:
    """Return one side's tree."""
    return read_tree(get_side(row, side), f"{side}_")


def similarities(rows: Iterable[Row]) -> list[float]:
    """Return the subtree kernel between each row's premise and hypothesis."""
    return [SubtreeKernel().similarity(*(tree_of(row, side) for side in SIDES)) for row in rows]


def _grouped(keys: Iterable[Any], values: Iterable[Any]) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for key, value in zip(keys, values, strict=True):
        groups[key].append(value)
    return dict(sorted(groups.items()))


def similarity_by_label(rows: Sequence[Row], plot: str | None) -> Findings:
    """Figure 5: how alike the two trees are, for each gold label."""
    groups = _grouped((row["label"] or "unlabelled" for row in rows), similarities(rows))
    if plot:
        from matplotlib.figure import Figure

        figure = Figure((6, 3.5), layout="constrained")
        axes = figure.subplots()
        for label, values in groups.items():
            axes.hist(values, bins=20, range=(0, 1), density=True, histtype="step", label=label)
        axes.set(xlabel="Subtree kernel between premise and hypothesis", ylabel="Density")
        axes.legend()
        try:
            with atomic_bytes(plot) as stream:
                ending = Path(plot).suffix[1:].lower() or "png"
                mark = {"Creator": PLOT_MARK} if ending in ("png", "pdf", "svg", "eps") else None
                figure.savefig(stream, format=ending, metadata=mark)
        except InputError:
            raise
        except ValueError as error:
            raise InputError(f"{plot} cannot be written: {error}") from None
    summary = {
        label: {"n": len(each), "mean": fmean(each), "median": median(each), "std": pstdev(each)}
        for label, each in groups.items()
    }
    return {"similarity": summary}


def agreement_within(rows: Sequence[Row], column: str) -> Findings:
    """Tables 23 and 29: how alike the trees of one subcase are, with tags masked too."""
    if not all(column in row for row in rows):
        raise InputError(f'Not every row has a "{column}". Name another column with --by.')
    kernel = SubtreeKernel(mask_tags=True)
    return {
        column: {
            name: {
                "n": len(members),
                **{s: kernel.mean_similarity([tree_of(row, s) for row in members]) for s in SIDES},
            }
            for name, members in _grouped((str(row[column]) for row in rows), rows).items()
        }
    }


def accuracy_by_shape(rows: Sequence[Row], predictions: Sequence[Prediction]) -> Findings:
    """Accuracy by premise-hypothesis similarity, and by the premise's length in words."""
    gold = [row["label"] for row in rows]
    correct = [truth == label for truth, label in zip(gold, decide(gold, predictions), strict=True)]

    def table(bins: Iterable[int], name: Callable[[int], str]) -> dict[str, Any]:
        return {name(key): accuracy(each) for key, each in _grouped(bins, correct).items()}

    def length_name(band: int) -> str:
        low = (0, *LENGTH_LIMITS)[band] + 1
        return f"{low} to {LENGTH_LIMITS[band]}" if band < len(LENGTH_LIMITS) else f"{low} or more"

    lengths = (len(row["premise_words"]) for row in rows)
    return {
        "similarity": table(
            (min(int(5 * each), 4) for each in similarities(rows)),
            lambda band: f"{band / 5:.1f} to {(band + 1) / 5:.1f}",
        ),
        "premise_length": table(
            (sum(n > top for top in LENGTH_LIMITS) for n in lengths), length_name
        ),
    }
