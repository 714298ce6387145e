"""A score is on rows that the model did not train on: all of them, or a fair sample.

A run keeps the keys of the pairs that it saw in a file of its own, which is never uploaded.
Evaluation and `compare` choose their rows here, and predictions carry a mark for `score`.
"""

import logging
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from syntaxbert.core.errors import InputError
from syntaxbert.core.flags import flag
from syntaxbert.core.ownership import SEEN_FILE
from syntaxbert.core.writing import atomic_bytes
from syntaxbert.preprocessing.pair_keys import pair_key, text_digest
from syntaxbert.preprocessing.rows import Row
from syntaxbert.preprocessing.sampling import fair_sample

logger = logging.getLogger("syntaxbert")

FEW_SHOT_FILE = "_few_shot.json"
TRAINED_ON = "trained_on"  # The mark on a prediction for a pair that its model trained on.

Draw = Callable[[Sequence[str | None], int], set[int]]  # From labels and a count to places.


@dataclass(kw_only=True)
class OverlapOption:
    """Which rows count."""

    drop_overlap: str = flag(
        "false also scores the rows that a model trained on.",
        "true",
        choices=("true", "false"),
        type=str.lower,
        nargs="?",
        const="true",
    )

    @property
    def drops_overlap(self) -> bool:
        """The flag is typed as in training, with true or false after it."""
        return self.drop_overlap == "true"


@dataclass(frozen=True)
class Seen:
    """The `pair_key`s that a model must not be scored on.

    Attributes:
        trained: the pairs that it trained on, in its own run or in those that it continues.
        pool: the pairs that a few-shot run of any seed may have trained on.
    """

    trained: frozenset[int] = frozenset()
    pool: frozenset[int] = frozenset()

    def __or__(self, other: "Seen") -> "Seen":
        return Seen(self.trained | other.trained, self.pool | other.pool)

    def write(self, folder: Path) -> None:
        """Save the keys in a run's folder."""
        trained = np.array(sorted(self.trained), np.uint64)
        pool = np.array(sorted(self.pool), np.uint64)
        with atomic_bytes(folder / SEEN_FILE) as stream:
            np.savez(stream, trained=trained, pool=pool)


def seen_by(model: str | Path) -> Seen:
    """Return what a run, or one of its checkpoints, saw. Of any other model nothing is known."""
    path = Path(model, SEEN_FILE)
    if not path.is_file():
        return Seen()
    try:
        with np.load(path) as keys:
            return Seen(frozenset(keys["trained"].tolist()), frozenset(keys["pool"].tolist()))
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise InputError(
            f"{path} is damaged, so the rows that the run trained on are not known. Restore it, "
            "or pass --drop_overlap false to score every row."
        ) from None


def origin(row: Row, seen: Seen) -> dict[str, str | bool]:
    """Return the keys by which a prediction names its pair, and says if the model trained on it."""
    keys: dict[str, str | bool] = {"digest": text_digest(row)}
    if seen.trained and pair_key(row) in seen.trained:
        keys[TRAINED_ON] = True
    return keys


class Choice(NamedTuple):
    """The rows of a set that are scored.

    Attributes:
        places: where they are in the set, counted from 0.
        keys: their `pair_key`s. `labelled_keys` has those of the rows that a score counts.
        left_out: how many labelled rows were left out because a model trained on them.
        labels: the label of every row of the set, chosen or not.
    """

    places: set[int]
    keys: set[int]
    labelled_keys: set[int]
    left_out: int
    labels: list[str | None]


def labelled_sample(labels: Sequence[str | None], count: int) -> set[int]:
    """Draw a fair sample of the labelled rows."""
    labelled = [place for place, label in enumerate(labels) if label]
    drawn = fair_sample([labels[place] for place in labelled], count)
    return {labelled[number] for number in drawn}


def choose_rows(
    rows: Iterable[Row], seen: Seen, most: int | None, draw: Draw = labelled_sample
) -> Choice:
    """Leave out the few-shot pool, draw `most` of the rest, and leave out what was trained on.

    The sample comes before the last step, so that it does not depend on what a model trained on.
    """
    labels, keys = [], []
    for row in rows:
        labels.append(row["label"])
        keys.append(pair_key(row))
    places = [place for place, key in enumerate(keys) if key not in seen.pool]
    if most:
        drawn = draw([labels[place] for place in places], most)
        places = [places[number] for number in drawn]
    unseen = {place for place in places if keys[place] not in seen.trained}
    left_out = sum(1 for place in places if labels[place] and place not in unseen)
    labelled_keys = {keys[place] for place in unseen if labels[place]}
    return Choice(unseen, {keys[place] for place in unseen}, labelled_keys, left_out, labels)


def check_choice(choice: Choice, name: str, trainee: str) -> None:
    """Refuse a set with nothing left to score, and count the rows that `trainee` trained on."""
    if not any(choice.labels):
        raise InputError(
            f"{name} has no labels to score. Give it as --test_file, or name the column with "
            "--label_column."
        )
    if not any(choice.labels[place] for place in choice.places):
        if not choice.left_out:
            raise InputError(
                f"Every labelled row of {name} is in the few-shot pool, so none is left to score. "
                "Give another set, or train with a lower --few_shot_pool."
            )
        raise InputError(
            f"{trainee} trained on all {choice.left_out:,} labelled rows of {name}, so none is "
            "left to score. Give another set, or pass --drop_overlap false to score them anyway."
        )
    if choice.left_out:
        logger.warning(
            f"{trainee} trained on {choice.left_out:,} rows of {name}. They are left out of "
            "every score."
        )
