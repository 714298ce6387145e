"""Read a file of predictions, and never take a column of gold labels for them."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from syntaxbert.core.errors import InputError, located
from syntaxbert.core.writing import note_input
from syntaxbert.evaluation.metrics import NON_ENTAILMENT, Prediction, decide, is_probability
from syntaxbert.evaluation.seen import TRAINED_ON
from syntaxbert.preprocessing.numerals import decimal_mark, number
from syntaxbert.preprocessing.pair_keys import is_digest
from syntaxbert.preprocessing.readers.columns import is_header, squash
from syntaxbert.preprocessing.readers.files import read_table
from syntaxbert.preprocessing.readers.labels import NAMES, LabelReader, task_reader
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.rows import LABELS, Row
from syntaxbert.preprocessing.tasks import CLASSES, NLI, REGRESSION, Task, class_key

logger = logging.getLogger("syntaxbert")

_SCORES = "scores"
_ID_COLUMNS = ("id", "pairid", "uid")
_POSITION = "index"  # As run_glue.py writes it: the row's place in the file, from 0.
_PREDICTION_COLUMNS = ("prediction", "predictions", "pred", "predicted", "ypred")
_GOLD_COLUMNS = ("label", "goldlabel", "gold", "labels")
_FIX = "Name the column of predictions with --prediction_column."

AnswerReader = Callable[[object], str | None]


class Predicted(NamedTuple):
    """One line of a file of predictions.

    Attributes:
        digest: names the text that was predicted on. Other programs' files have none.
        answer: what is scored, a label or each label's probability.
        scores: the probabilities, even where a threshold of the line's own chose its label.
        is_trained_on: whether its model trained on that text.
    """

    id: str
    digest: str | None
    answer: Prediction
    scores: Mapping[str, float] | None = None
    is_trained_on: bool = False


class PredictionFile(NamedTuple):
    """A file's lines.

    Attributes:
        may_be_gold: whether they may be the labels of a copy of the gold file.
        is_indexed: whether their ids come from an `index` column.
    """

    path: str | Path
    lines: list[Predicted]
    may_be_gold: bool = False
    is_indexed: bool = False


def _is_header(cells: Sequence[str]) -> bool:
    names = {squash(cell) for cell in cells} - {""}
    return len(names) > 1 and not names.isdisjoint((*_ID_COLUMNS, _POSITION))


def _rows(path: str | Path) -> Iterator[Row]:
    """Yield the rows, under their columns' plain names."""
    note_input(path)
    fix = 'Give JSON Lines, or a table with an id and a prediction, such as "pairID,gold_label".'
    for _, row in read_table(Path(path), _is_header, fix):
        yield {squash(name): cell for name, cell in row.items()}


def _holds_labels(rows: Sequence[Row], name: str) -> bool:
    cells = {squash(row.get(name) or "") for row in rows[:100]} - {""}
    return bool(cells) and cells <= NAMES.keys() and name not in _ID_COLUMNS


def _says_predicted(rows: Sequence[Row], name: str) -> bool:
    if name in _PREDICTION_COLUMNS:
        return True
    return "pred" in name and (name.endswith(("label", "class")) or _holds_labels(rows, name))


def _choose_column(rows: Sequence[Row], wanted: str | None) -> str | None:
    """Return the one column that can hold the predictions, or None where scores stand alone."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    if wanted:
        if squash(wanted) not in names:
            raise InputError(f'has no column "{wanted}". Its columns are {", ".join(names)}.')
        return squash(wanted)
    candidates = [name for name in names if _says_predicted(rows, name)]
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        candidates = [name for name in names if name in _GOLD_COLUMNS or _holds_labels(rows, name)]
        # HANS's own scorer calls the predictions gold_label, in a file that holds nothing else.
        is_hans = candidates == ["goldlabel"] and len(names) == 2
        if candidates == ["label"] or is_hans:
            return candidates[0]
        if "scores" in names:
            return None
    if not candidates:
        raise InputError(f"has no column of labels among {', '.join(names)}. {_FIX}")
    raise InputError(f"it is unclear whether {' or '.join(candidates)} is predicted. {_FIX}")


def _checked(scores: object) -> Mapping[str, float]:
    if isinstance(scores, dict) and scores.keys() <= set(LABELS):
        values = scores.values()
        if all(map(is_probability, values)) and any(values):
            return scores
    raise InputError(f"scores must map {', '.join(LABELS)} to probabilities.")


def _check_agreement(label: str, scores: Mapping[str, float]) -> None:
    highest = max(scores.values())
    two_way_label = decide([NON_ENTAILMENT], [scores])[0]
    if scores.get(label) != highest and label != two_way_label:
        raise InputError(
            f"its label, {label}, disagrees with its scores, and may be a gold label. Remove it."
        )


def _nli_reader(label_map: Sequence[str] | None) -> AnswerReader:
    """Our own names stand as they are, whatever --label_map does to the gold ones."""
    read_mapped = LabelReader(label_map)

    def read(value: object) -> str | None:
        try:
            return NAMES.get(squash(value)) or read_mapped(value)
        except InputError:
            raise InputError(
                f'the prediction "{str(value)[:60]}" is not one of {", ".join(LABELS)}. Write the '
                "labels by name, or map them, as in --label_map 0=entailment 1=neutral "
                "2=contradiction."
            ) from None

    return read


def _class_reader(
    column: Sequence[object], task: Task, label_map: Sequence[str] | None
) -> AnswerReader:
    """A class that no gold row has is kept, and is wrong."""
    classes = {class_key(label): label for label in task.labels}
    # A model that was trained under --label_map predicts the classes as they were mapped.
    are_classes = all(class_key(value) in classes for value in column)
    read_text = task_reader(None, None if are_classes else label_map, set)

    def read(value: object) -> str | None:
        text = read_text(value)
        return text and classes.get(class_key(text), text)

    return read


def _value_reader(column: Sequence[object]) -> AnswerReader:
    """The whole column decides what a comma means."""
    mark = decimal_mark(map(str, column))

    def read(value: object) -> str | None:
        if (found := number(value, mark)) is None:
            raise InputError(
                f'the prediction "{str(value)[:60]}" is not a finite number. Correct it.'
            )
        return str(found)

    return read


def _answer_reader(
    column: Sequence[object], task: Task, label_map: Sequence[str] | None
) -> AnswerReader:
    if task.kind == NLI:
        return _nli_reader(label_map)
    if task.kind == REGRESSION:
        return _value_reader(column)
    return _class_reader(column, task, label_map)


def _is_trained_on(row: Row) -> bool:
    return squash(row.get(squash(TRAINED_ON))) == "true"


def _line(row: Row, identifier: object, label: str | None, uses_scores: bool) -> Predicted:
    has_scores = uses_scores and bool(row.get("scores"))
    if identifier in (None, "") or not (label or has_scores):
        raise InputError("needs an id and a label. Add them.")
    digest = row["digest"] if is_digest(row.get("digest")) else None
    line = Predicted(str(identifier).strip(), digest, str(label), None, _is_trained_on(row))
    if not has_scores:
        return line
    scores = _checked(row["scores"])
    if label and "claims" in row:  # `verify` chose the label by its threshold.
        return line._replace(scores=scores)
    if label:
        _check_agreement(label, scores)
    return line._replace(answer=scores, scores=scores)


def _may_be_gold(row: Row, task: Task) -> bool:
    """Whether a row with a `label` has text beside it, and nothing that a model adds."""
    if "scores" in row or "digest" in row:
        return False
    return is_header(list(row), ReadOptions()) if task.kind == NLI else len(row) > 2


def holds_claims(path: str | Path) -> bool:
    """Whether these are lines of `verify`, whose gold rows have documents for premises."""
    return "claims" in next(_rows(path), {})


def trained_digests(path: str | Path) -> set[str]:
    """Return the digests of the texts that the file's model trained on."""
    return {str(row.get("digest")) for row in _rows(path) if _is_trained_on(row)}


def read_prediction_file(
    path: str | Path, task: Task, column: str | None = None, label_map: Sequence[str] | None = None
) -> PredictionFile:
    """Read a table that has an id or an index, and a predicted label or `scores`."""
    rows = list(_rows(path))
    if not rows:
        return PredictionFile(path, [])
    with located(str(path)):
        chosen = _choose_column(rows, column)
        values = [row.get(chosen) if chosen else None for row in rows]
        read_answer = _answer_reader(values, task, label_map)
    logger.info(f'{path}: read "{chosen or _SCORES}" as the prediction.')
    is_indexed = _POSITION in rows[0] and rows[0].keys().isdisjoint(_ID_COLUMNS)
    id_columns = (_POSITION,) if is_indexed else _ID_COLUMNS
    uses_scores = task.kind == NLI and not column
    lines = []
    for place, (row, value) in enumerate(zip(rows, values, strict=True), 1):
        with located(f"{path}, row {place}"):
            identifier = next((row[name] for name in id_columns if name in row), None)
            lines.append(_line(row, identifier, read_answer(value), uses_scores))
    if task.kind == CLASSES and {line.answer for line in lines}.isdisjoint(task.labels):
        raise InputError(
            f"{path} predicts none of the gold classes, {', '.join(task.labels[:20])}. Rename "
            "those with --label_map, or pass --problem_type regression."
        )
    may_be_gold = chosen == "label" and not column and _may_be_gold(rows[0], task)
    return PredictionFile(path, lines, may_be_gold, is_indexed)
