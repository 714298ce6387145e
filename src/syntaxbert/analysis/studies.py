"""The studies of `syntaxbert analyze`. Each returns {table title: {row: {column: number}}}."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean, median, pstdev
from typing import Any

from syntaxbert.analysis.kernel import SubtreeKernel
from syntaxbert.core.errors import InputError
from syntaxbert.core.writing import atomic_bytes
from syntaxbert.evaluation.metrics import Prediction, accuracy, decide
from syntaxbert.preprocessing.rows import SIDES, Row, get_side, read_tree
from syntaxbert.preprocessing.trees import Tree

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
