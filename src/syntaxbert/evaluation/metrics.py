"""Accuracy and its breakdowns. The Trainer, `score` and the Evaluate modules all call these."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.rows import LABELS, Row

logger = logging.getLogger("syntaxbert")

ENTAILMENT, NON_ENTAILMENT = LABELS[0], LABELS[3]
TWO_WAY = "scored_two_way"  # Marks the score of two-way predictions on a three-way set.
TWO_WAY_RULES = ("sum", "argmax")

Prediction = str | Mapping[str, float]  # A label, or each label's probability.


def is_probability(value: object) -> bool:
    """Whether a value is a number from 0 to 1, and no truth value."""
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1


def decide(gold: Sequence[str], predictions: Iterable[Prediction], rule: str = "sum") -> list[str]:
    """Turn predictions into labels that can be compared with `gold`.

    On a two-way set, "sum" adds p(neutral) and p(contradiction) (thesis equation 18), and "argmax"
    maps the likeliest label, as the HANS authors do. In a mixed set this applies to the rows
    labelled non-entailment.
    """
    if rule not in TWO_WAY_RULES:
        raise InputError(f'The two-way rule "{rule}" is not one of {", ".join(TWO_WAY_RULES)}.')
    two_way = set(gold) == {ENTAILMENT, NON_ENTAILMENT}
    labels = []
    for truth, prediction in zip(gold, predictions, strict=True):
        scores = {prediction: 1.0} if isinstance(prediction, str) else prediction
        label = max(scores, key=scores.__getitem__)
        if two_way or truth == NON_ENTAILMENT:
            likelier = 2 * scores.get(ENTAILMENT, 0.0) > sum(scores.values())
            entailed = likelier if rule == "sum" else label == ENTAILMENT
            label = ENTAILMENT if entailed else NON_ENTAILMENT
        labels.append(label)
    return labels


def as_two_way(rows: Iterable[Row]) -> list[Row]:
    """Return labelled rows with non-entailment in place of neutral and contradiction."""
    return [row if row["label"] == ENTAILMENT else {**row, "label": NON_ENTAILMENT} for row in rows]


def as_predicted(rows: Sequence[Row], predictions: Sequence[Prediction]) -> Sequence[Row]:
    """Make three-way rows two-way, if the predictions cannot tell neutral from contradiction."""
    given: set[str] = set()
    for prediction in predictions:
        given.update([prediction] if isinstance(prediction, str) else prediction)
    has_three = any(row["label"] in LABELS[1:3] for row in rows)
    if not (has_three and NON_ENTAILMENT in given and given <= {ENTAILMENT, NON_ENTAILMENT}):
        return rows
    logger.warning(
        "The predictions are two-way, so neutral and contradiction both count as non-entailment. "
        "This accuracy is not a three-way one."
    )
    return as_two_way(rows)


def _med_tags(row: Row) -> list[str]:
    genre = str(row.get("genre"))
    return genre.split(":") if "_monotone" in genre else []


def by_column(name: str) -> Callable[[Row], list[str]]:
    """Group by a column. A row whose cell is a list belongs to each group in it."""

    def values(row: Row) -> list[str]:
        cell = row.get(name)
        entries = cell if isinstance(cell, list) else [cell]
        return [str(each) for each in entries if each not in (None, "")]

    return values


# Each breakdown applies to the sets that have its columns. A new one is one line.
BREAKDOWNS: dict[str, Callable[[Row], list[str]]] = {
    "heuristic": by_column("heuristic"),
    "heuristic_and_label": lambda row: [
        f"{each}/{row['label']}" for each in by_column("heuristic")(row)
    ],
    "subcase": by_column("subcase"),
    "monotonicity": lambda row: [tag for tag in _med_tags(row) if tag.endswith("_monotone")],
    "tag": lambda row: [tag for tag in _med_tags(row) if not tag.endswith("_monotone")],
    "genre": lambda row: [] if _med_tags(row) else by_column("genre")(row),
    "category": by_column("category"),
}


def accuracy(correct: Sequence[bool]) -> dict[str, Any]:
    """Return the share that is right, and the count."""
    return {"accuracy": sum(correct) / len(correct), "n": len(correct)}


def class_scores(
    gold: Sequence[str], predicted: Sequence[str], order: Sequence[str] = LABELS
) -> dict[str, Any]:
    """Return per-class precision, recall and F1, and the confusion matrix as gold -> predicted."""
    pairs = Counter(zip(gold, predicted, strict=True))
    expected, found = Counter(gold), Counter(predicted)
    labels = [label for label in order if label in expected or label in found]
    classes = {
        label: {
            "precision": pairs[label, label] / max(found[label], 1),
            "recall": pairs[label, label] / max(expected[label], 1),
            "f1": 2 * pairs[label, label] / (found[label] + expected[label]),
            "n": expected[label],
        }
        for label in labels
    }
    return {
        "macro_f1": sum(each["f1"] for each in classes.values()) / len(classes),
        "classes": classes,
        "confusion": {truth: {label: pairs[truth, label] for label in labels} for truth in labels},
    }


def breakdowns(
    rows: Sequence[Row], by: Sequence[str], score: Callable[[list[int]], Any]
) -> dict[str, dict[str, Any]]:
    """Score each group of each breakdown that applies, given the numbers of its rows."""
    groups = {}
    for name, group_of in {**BREAKDOWNS, **{column: by_column(column) for column in by}}.items():
        members = defaultdict(list)
        for number, row in enumerate(rows):
            for value in set(group_of(row)):
                members[value].append(number)
        if members:
            groups[name] = {value: score(members[value]) for value in sorted(members)}
        elif name in by:
            raise InputError(f'No row has a "{name}". The columns are {", ".join(rows[0])}.')
    return groups


def report(
    rows: Sequence[Row],
    predictions: Iterable[Prediction],
    by: Sequence[str] = (),
    rule: str = "sum",
) -> dict[str, Any]:
    """Score labelled rows: overall, by class, by every breakdown that applies, and by `by`."""
    if not rows:
        raise InputError("There are no labelled rows to score. Give a file with labels.")
    predictions = list(predictions)
    given, rows = rows, as_predicted(rows, predictions)
    gold = [row["label"] for row in rows]
    predicted = decide(gold, predictions, rule)
    correct = [truth == label for truth, label in zip(gold, predicted, strict=True)]
    groups = breakdowns(rows, by, lambda members: accuracy([correct[n] for n in members]))
    mark = {} if rows is given else {TWO_WAY: True}
    return {**accuracy(correct), **mark, **class_scores(gold, predicted), "by": groups}
