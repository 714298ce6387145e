"""A stock classifier as a callable from raw pairs to logits, on torch or on ONNX Runtime."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from tqdm.auto import tqdm

from syntaxbert.core.errors import InputError
from syntaxbert.core.escaping import printable
from syntaxbert.data_collators.collator import SyntaxCollator
from syntaxbert.inference.prediction import token_batches
from syntaxbert.modeling_syntaxbert.frozen_base import BASE_INPUTS, QUESTIONS, ask, label_order
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.rows import Row
from syntaxbert.preprocessing.stock_features import PairTokenizer

Pair = tuple[str, str]


def question(features: Row, prefix: str = "") -> Row:
    """Return the base's inputs for one of a row's `QUESTIONS`, without any padding."""
    size = sum(features.get(f"{prefix}attention_mask", ()))
    given = (name for name in BASE_INPUTS if size and features.get(prefix + name))
    return {name: features[prefix + name][:size] for name in given}


class ClassifierBase:
    """The base of a graft or of a `stock` model. Any number of threads may call one.

    Args:
        name: what the progress bar calls the rows. Without it there is no bar.

    Attributes:
        labels: what the columns of its logits mean. Entailment is first.
    """

    def __init__(
        self,
        model: SyntaxBertForSequenceClassification,
        pair_tokenizer: PairTokenizer,
        batch_size: int | None = None,
        name: str | None = None,
    ) -> None:
        self.model, self.pair_tokenizer, self.batch_size = model, pair_tokenizer, batch_size
        self.labels, self.name = model.config.labels, name

    def fits(self, premise: str, hypothesis: str) -> bool:
        """Whether the pair is read whole."""
        return not self.pair_tokenizer(premise, hypothesis).truncated

    def batches(
        self, rows: Sequence[Row], asking: Callable[..., Any] = ask
    ) -> Iterator[tuple[list[int], Any]]:
        """Yield the numbers of some tokenised rows and what `asking` gives, until all are asked."""
        classifier, collator = self.model.syntaxbert.encoder, SyntaxCollator()
        device, lengths = self.model.device, [len(row["input_ids"]) for row in rows]
        title = printable(f"Asking about {self.name}")
        with tqdm(total=len(rows), desc=title, delay=0.2, disable=not self.name) as bar:
            for numbers in token_batches(lengths, device, self.batch_size):
                batch = collator([rows[number] for number in numbers])
                batch = {name: values.to(device) for name, values in batch.items()}
                yield numbers, asking(classifier, batch)
                bar.update(len(numbers))

    def logits(self, rows: Sequence[Row]) -> Tensor:
        """Return `[rows, labels]` logits for tokenised rows, in the base's own order of labels."""
        logits = torch.empty(len(rows), len(self.labels))
        for numbers, part in self.batches(rows):
            logits[numbers] = part.float().cpu()
        return logits

    def answers(self, features: Iterable[Row]) -> list[list[float]]:
        """Return each row's `base_answers`. A question that many rows share is asked once."""
        asked = [[question(row, prefix) for prefix in QUESTIONS] for row in features]
        distinct = {repr(each): each for own in asked for each in own if each}
        found = dict(zip(distinct, self.logits(list(distinct.values())).tolist(), strict=True))
        unasked = [0.0] * len(self.labels)
        return [[x for each in own for x in found.get(repr(each), unasked)] for own in asked]

    def __call__(self, pairs: Sequence[Pair]) -> Tensor:
        """Return `[pairs, labels]` logits, in float32 and on the CPU."""
        logits = self.logits([self.pair_tokenizer(*pair).inputs for pair in pairs])
        return logits[:, label_order(self.model.config)]


SURE = 0.7
PLAIN_PAIRS = {
    "entailment": [
        ("A man is playing a guitar on a stage.", "A man is playing a guitar."),
        ("Two children are eating apples in the kitchen.", "Two children are eating."),
        ("The shop opened in the spring.", "The shop opened in the spring."),
    ],
    "neutral": [
        ("A man is playing a guitar.", "A tall man is playing a song for his sister."),
        ("Two children are eating.", "Two brothers are eating before their football match."),
        ("The shop opened in the spring.", "The shop opened in the spring and sells old books."),
    ],
    "contradiction": [
        ("A man is playing a guitar on a stage.", "Nobody is playing a guitar."),
        ("Two children are eating apples in the kitchen.", "The children are not eating anything."),
        ("The shop opened in the spring.", "The shop never opened."),
    ],
}


def _sure_answer(base: ClassifierBase, kind: str) -> str | None:
    """Return the label that the base surely gives every plain pair of a kind, if there is one."""
    least = base(PLAIN_PAIRS[kind]).softmax(-1).amin(0)
    return base.labels[int(least.argmax())] if least.max() >= SURE else None


def check_labels(base: ClassifierBase) -> None:
    """Refuse a base that surely tells the kinds apart, and calls them by each other's names."""
    entailed = _sure_answer(base, "entailment")
    contradicted = _sure_answer(base, "contradiction")
    if entailed is None or contradicted in (None, entailed):
        return
    if entailed == "entailment" and contradicted != "neutral":
        return
    # A weak model may call a contradiction neutral. Only a swap is a matter of names.
    if entailed == "entailment" and _sure_answer(base, "neutral") != "contradiction":
        return
    is_two_way = len(base.labels) == 2
    meanings = {entailed: "entailment", contradicted: base.labels[-1]}
    named = base.model.config.base_labels.split(",")
    right = ",".join(meanings.get(label, "neutral") for label in named)
    opposite = "does not follow" if is_two_way else "is contradicted"
    raise InputError(
        f"With its outputs read as {', '.join(named)}, it answers {entailed} where the hypothesis "
        f"plainly follows, and {contradicted} where it {opposite}. Pass --base_labels {right}. "
        "If the names are right as they are, pass --skip_label_check."
    )
