"""The verifier and its controls: `python -m benchmarks.verify score|speed|fit DATA`.

DATA holds the files that docs/results-verify.md names, as NAME.jsonl.gz, at any depth.
"""

import argparse
import dbm
import hashlib
import json
import random
from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path
from time import process_time

import torch
from sklearn.linear_model import LogisticRegression

from benchmarks.timing import alternate, ratio
from syntaxbert.evaluation.thresholds import detection_scores
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Row
from syntaxbert.verification.claims import Claim, find_claims
from syntaxbert.verification.sources import Passage, Sources
from syntaxbert.verification.support import Novelty, find_novelty
from syntaxbert.verification.verifier import Verifier

Pair = tuple[str, str]
Scorer = Callable[[list[Pair]], list[float]]

SETS = ("ragtruth_qa", "ragtruth_summary", "meetingbank", "wice", "bump", "defacto")
SYSTEMS = ("verifier", "no_structure", "best_sentence", "whole_document")


class Remembered:
    """A base whose answers are kept in a file, so that a run can be resumed."""

    def __init__(self, verifier: Verifier, name: str, path: str) -> None:
        self.base, self.name, self.answers = verifier.base, name, dbm.open(path, "c")  # noqa: SIM115
        self.labels, self.fits = self.base.labels, self.base.fits

    def _key(self, pair: Pair) -> bytes:
        return hashlib.sha256(json.dumps([self.name, *pair]).encode()).digest()

    def __call__(self, pairs: Sequence[Pair]) -> torch.Tensor:
        if new := [pair for pair in pairs if self._key(pair) not in self.answers]:
            for pair, logits in zip(new, self.base(new).tolist(), strict=True):
                self.answers[self._key(pair)] = json.dumps(logits)
        return torch.tensor([json.loads(self.answers[self._key(pair)]) for pair in pairs])


class BestSentence(Verifier):
    """The verifier, shown one sentence for each claim."""

    def _evidence(self, claim: Claim, sources: Sources) -> list[Passage]:
        return sources.cover(claim.statement)[:1]


def sample(data: Path, name: str, size: int) -> list[Row]:
    """Draw up to half of `size` from each class. A smaller sample is part of a larger one."""
    path = name if Path(name).is_file() else next(data.rglob(f"{name}.jsonl.gz"))
    rows = [row for _, row in Source(str(path), documents=True)]
    random.Random(0).shuffle(rows)
    supported = [row for row in rows if row["label"] == "entailment"]
    others = [row for row in rows if row["label"] != "entailment"]
    return supported[: size // 2] + others[: size // 2]


def pairs_of(rows: Sequence[Row]) -> list[Pair]:
    """Return each row's document and answer."""
    return [(row["premise"], row["hypothesis"]) for row in rows]


def scorer(verifier: Verifier, system: str) -> Scorer:
    """Return one of `SYSTEMS`, as a function from pairs to scores."""
    if system == "whole_document":
        return lambda pairs: verifier.base(pairs).softmax(-1)[:, 0].tolist()
    own = copy(verifier)
    own.structure = system != "no_structure"
    own.__class__ = BestSentence if system == "best_sentence" else Verifier
    return lambda pairs: [line["scores"]["entailment"] for line in own.batch(pairs)]


def score(verifier: Verifier, flags: argparse.Namespace) -> None:
    """Print a line of JSON for each set and system."""
    base_name = f"{flags.model} {flags.dtype}"
    verifier.base = Remembered(verifier, base_name, flags.answers)  # type: ignore[assignment]
    for name in flags.sets:
        rows = sample(flags.data, name, flags.size)
        gold = [row["label"] == "entailment" for row in rows]
        for system in flags.systems:
            scores = scorer(verifier, system)(pairs_of(rows))
            found = detection_scores(gold, scores, [each >= verifier.threshold for each in scores])
            line = {"model": flags.model, "system": system, "set": Path(name).stem, "n": len(rows)}
            figures = {
                key: round(100 * (found[key] or 0), 1) for key in ("balanced_accuracy", "auc")
            }
            print(json.dumps(line | figures), flush=True)


def speed(verifier: Verifier, flags: argparse.Namespace, rounds: int = 3) -> None:
    """Time both from raw text, in processor time on one thread, with new rows in every round."""
    torch.set_num_threads(1)
    pairs = [pair for name in flags.sets for pair in pairs_of(sample(flags.data, name, flags.size))]

    def timed(system: str) -> Callable[[int], float]:
        def run(number: int) -> float:
            start = process_time()
            scorer(verifier, system)(pairs[1:][number - 1 :: rounds] if number else pairs[:1])
            return process_time() - start

        return run

    times = alternate({system: timed(system) for system in ("verifier", "whole_document")}, rounds)
    print(f"{len(pairs) - 1} rows: {ratio(*times.values())} of the whole document's time. {times}")


def fit(flags: argparse.Namespace) -> None:
    """Print the coefficients of verification/support.py."""
    novelties, labels = [], []
    for name in ("ragtruth_train", "defacto_train"):
        for row in sample(flags.data, name, flags.size):
            if len(claims := find_claims(row["hypothesis"])) == 1:
                sources, statement = Sources([row["premise"]]), claims[0].statement
                novelties.append(find_novelty(statement, sources, sources.cover(statement)[0])[0])
                labels.append(row["label"] == "entailment")
    model = LogisticRegression(class_weight="balanced").fit(novelties, labels)
    print(Novelty(*model.coef_[0].round(2).tolist()), model.intercept_.round(2))


def main() -> None:
    """Run one of the three jobs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("score", "speed", "fit"))
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="cross-encoder/nli-deberta-v3-xsmall")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--sets", nargs="+", default=[f"{name}_test" for name in SETS])
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--size", type=int, default=400, help="Rows from each set.")
    parser.add_argument("--answers", default="verify-answers", help="Keeps the model's answers.")
    flags = parser.parse_args()
    if flags.job == "fit":
        fit(flags)
    else:
        job = score if flags.job == "score" else speed
        job(Verifier(flags.model, dtype=flags.dtype), flags)


if __name__ == "__main__":
    main()
