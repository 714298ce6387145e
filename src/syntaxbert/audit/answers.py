"""Score the pairs, and keep them in a file with their answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from syntaxbert.preprocessing.augmentation.material import ENTAILED, NOT_ENTAILED
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.readers.files import readable
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import Row
from syntaxbert.preprocessing.writing import check_jsonl_name, check_output

if TYPE_CHECKING:
    from syntaxbert.inference.pipeline import SyntaxNliPipeline

_IN_EVERY_ROW = ('"construction": ', '"rule": ', '"model_label": ')


def _answer(system: str, entailment: float) -> Row:
    return {system: entailment, f"{system}_label": ENTAILED if entailment > 0.5 else NOT_ENTAILED}


def with_answers(rows: Sequence[Row], pipeline: "SyntaxNliPipeline") -> list[Row]:
    """Add the `model`'s probability of entailment, and its `model_label`.

    For a graft those are its base's, and its own are `graft` and `graft_label`.
    """
    results = pipeline([(row["premise"], row["hypothesis"]) for row in rows], top_k=None)
    answered = []
    for row, ranked in zip(rows, results, strict=True):
        own = next(each for each in ranked if each["label"] == ENTAILED)
        if "base_scores" in own:
            added = _answer("model", own["base_scores"][ENTAILED]) | _answer("graft", own["score"])
            added["base_stands"] = own["base_stands"]
        else:
            added = _answer("model", own["score"])
        answered.append(row | added)
    return answered


def check_pairs_file(path: str | None) -> None:
    """Refuse to write the pairs over anything but an earlier audit's."""
    if not path:
        return
    check_output(path)
    check_jsonl_name(path)
    if not Path(path).exists() or not Path(path).stat().st_size:
        return
    with readable(path), open_text(Path(path)) as stream:
        is_ours = all(key in line for line in stream for key in _IN_EVERY_ROW)
    if not is_ours:
        raise InputError(
            f"{path} holds more than an audit's pairs, and would be lost. Name a new file."
        )
