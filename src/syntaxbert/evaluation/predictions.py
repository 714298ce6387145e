"""Join a file of predictions to the gold rows that they were made for."""

import csv
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from syntaxbert.core.errors import InputError
from syntaxbert.core.escaping import from_spreadsheet, spreadsheet_text
from syntaxbert.core.writing import atomic_text
from syntaxbert.evaluation.prediction_files import (
    Predicted,
    PredictionFile,
    read_prediction_file,
    trained_digests,
)
from syntaxbert.evaluation.seen import Seen
from syntaxbert.preprocessing.pair_keys import pair_key, text_digest
from syntaxbert.preprocessing.readers.columns import squash
from syntaxbert.preprocessing.readers.labels import PREDICTIONS, LabelMap
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Row
from syntaxbert.preprocessing.sampling import at_places
from syntaxbert.preprocessing.tasks import NLI, Task

logger = logging.getLogger("syntaxbert")

_AGAIN = "Predict again on the same file."


def _refuse(ids: Iterable[str], problem: str, fix: str) -> None:
    if listed := list(ids):
        raise InputError(
            f"{problem} for {len(listed):,} ids, such as {', '.join(listed[:3])}. {fix}"
        )


def _repeated(ids: Iterable[str]) -> list[str]:
    return [each for each, count in Counter(ids).items() if count > 1]


def check_ids(ids: Iterable[str], title: str) -> None:
    """Refuse gold rows that their ids do not tell apart."""
    fix = "Pass --id_column none, here and when predicting."
    _refuse(_repeated(ids), f"{title} has repeated rows", fix)


def _id_of(row: Row) -> str:
    return str(row["id"]).strip()


def _whole_number(identifier: object) -> str:
    """Undo what a spreadsheet does to the id 1, which it saves as 1.0."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", str(identifier).strip())


def _by_position(gold: Source, rows: Sequence[Row], file: PredictionFile) -> list[Predicted]:
    """Give each line the id of the row that its index counts to."""
    ids = {str(place): _id_of(row) for place, row in enumerate(rows)}
    own_index = [_whole_number(row.get("index", place)) for place, row in enumerate(rows)]
    if own_index != list(ids) and gold.options.id_column != "none":
        raise InputError(
            f"The index of {file.path} may be the index column of {gold.title}, or may count its "
            "rows from 0, and these differ. Pass --id_column index for the first, or --id_column "
            "none for the second."
        )
    if sorted(_whole_number(line.id) for line in file.lines) != sorted(ids):
        raise InputError(
            f"{file.path} has an index and no ids, so it must count the {len(rows):,} rows of "
            f"{gold.title} from 0, and its {len(file.lines):,} lines do not. {_AGAIN}"
        )
    return [line._replace(id=ids[_whole_number(line.id)]) for line in file.lines]


def _with_gold_ids(gold: Source, rows: Sequence[Row], file: PredictionFile) -> list[Predicted]:
    """Return the lines, with their ids as the gold rows spell them."""
    if file.is_indexed and squash(gold.options.id_column) != "index":
        return _by_position(gold, rows, file)
    exact = {_id_of(row) for row in rows}
    spelling = {_whole_number(each): each for each in exact}
    lines = []
    for line in file.lines:
        if line.id in exact:
            lines.append(line)
        else:
            unescaped = _whole_number(from_spreadsheet(line.id))
            lines.append(line._replace(id=spelling.get(unescaped, line.id)))
    return lines


def _matched(lines: Sequence[Predicted], digests: dict[str, str]) -> dict[str, Predicted]:
    """Map gold ids to their lines.

    A line that names its text goes to a row with that text, whatever its id: row numbers move when
    a file is sorted. Any other line goes by its id.
    """
    matched, moved = {}, defaultdict(list)
    for line in lines:
        if line.id in digests and line.digest in (None, digests[line.id]):
            matched[line.id] = line
        elif line.digest:
            moved[line.digest].append(line)
    for identifier, digest in digests.items():
        if identifier not in matched and moved[digest]:
            matched[identifier] = moved[digest].pop()
    return matched


def join_predictions(
    gold: Source,
    rows: Sequence[Row],
    wanted: Sequence[Row],
    path: str | Path,
    column: str | None = None,
) -> list[Predicted]:
    """Return the line of each wanted row.

    Args:
        rows: all that `gold` gives. The file may predict any of them, and no others.
        wanted: those to score, which all have labels.
    """
    if gold.sample_size:  # A sample may be scored from the predictions of the whole set.
        rows = [row for _, row in gold.whole()]
    task = gold.task or Task()
    names = [PREDICTIONS] if task.kind == NLI else [PREDICTIONS, *gold.label_map.names]
    file = read_prediction_file(path, task, column, LabelMap(gold.options.label_map, names).entries)
    check_ids(map(_id_of, rows), gold.title)
    lines = _with_gold_ids(gold, rows, file)
    _refuse(_repeated(line.id for line in lines), f"{path} has repeated predictions", _AGAIN)
    digests = {_id_of(row): text_digest(row) for row in rows}
    matched = _matched(lines, digests)
    used = {line.id for line in matched.values()}
    missing = [_id_of(row) for row in wanted if _id_of(row) not in matched]
    unused = [line.id for line in lines if line.id not in used]
    edited = sorted(set(missing) & set(unused))
    _refuse(edited, f"{path} was predicted on other text than {gold.title} has", _AGAIN)
    _refuse(unused, f"{path} has unknown rows", _AGAIN)
    _refuse(missing, f"{path} is missing predictions", _AGAIN)

    found = [matched[_id_of(row)] for row in wanted]
    is_same_file = gold.is_file and Path(gold.location).samefile(path)
    is_perfect = [line.answer for line in found] == [row["label"] for row in wanted]
    if (file.may_be_gold or is_same_file) and is_perfect and not column:
        raise InputError(
            f"{path} holds the gold labels themselves. Give a file of predictions, or name their "
            "column with --prediction_column."
        )
    if any("contradiction" in (line.scores or [line.answer]) for line in found):
        gold.check_neutral_is_clear(row["label"] for row in rows)
    return found


def seen_in(path: str | Path, rows: Iterable[Row]) -> Seen:
    """Return those of the rows that a file of predictions marks as trained on."""
    if not (digests := trained_digests(path)):
        return Seen()
    return Seen(trained=frozenset(pair_key(row) for row in rows if text_digest(row) in digests))


def without_trained(
    rows: Sequence[Row], lines: Sequence[Predicted]
) -> tuple[Sequence[Row], Sequence[Predicted]]:
    """Leave out the rows that the model trained on, unless the file is its training data alone."""
    unseen = {place for place, line in enumerate(lines) if not line.is_trained_on}
    if len(unseen) == len(lines):
        return rows, lines
    if not unseen:
        logger.warning("The model trained on every row, so this is its score on its training data.")
        return rows, lines
    logger.warning(
        f"The model trained on {len(lines) - len(unseen):,} of the {len(lines):,} rows. They are "
        "left out of the score."
    )
    return list(at_places(rows, unseen)), list(at_places(lines, unseen))


def write_hans(path: str | Path, rows: Sequence[Row], labels: Sequence[str]) -> None:
    """Write the file that HANS's own scorer reads. A spreadsheet will take no id for a formula."""
    with atomic_text(path) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(["pairID", "gold_label"])
        for row, label in zip(rows, labels, strict=True):
            writer.writerow([spreadsheet_text(str(row["id"])), label])
