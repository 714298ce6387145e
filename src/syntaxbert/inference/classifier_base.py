"""A stock classifier as a callable from raw pairs to logits, on torch or on ONNX Runtime."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from syntaxbert.data_collators.collator import SyntaxCollator
from syntaxbert.inference.batching import token_batches
from syntaxbert.modeling_syntaxbert.frozen_base import ask, label_order
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.pair_tokenizer import PairTokenizer
from syntaxbert.preprocessing.rows import Row

Pair = tuple[str, str]


def batched_logits(
    classifier: nn.Module,
    rows: Sequence[Row],
    batch_size: int | None = None,
    on_batch: Callable[[int], object] | None = None,
) -> Tensor:
    """Return `[rows, labels]` logits for tokenised rows, in the classifier's order of labels.

    Args:
        on_batch: told the number of rows in each batch that is done.
    """
    device, collator = next(classifier.parameters()).device, SyntaxCollator()
    logits = torch.empty(len(rows), classifier.config.num_labels)  # type: ignore[arg-type,union-attr]
    for numbers in token_batches([len(row["input_ids"]) for row in rows], device, batch_size):
        batch = collator([rows[number] for number in numbers])
        batch = {name: values.to(device) for name, values in batch.items()}
        logits[numbers] = ask(classifier, batch).float().cpu()
        if on_batch:
            on_batch(len(numbers))
    return logits


class ClassifierBase:
    """The base of a graft or of a `stock` model. Any number of threads may call one.

    Attributes:
        labels: what the columns of its logits mean. Entailment is first.
    """

    def __init__(
        self,
        model: SyntaxBertForSequenceClassification,
        pair_tokenizer: PairTokenizer,
        batch_size: int | None = None,
    ) -> None:
        self.model, self.pair_tokenizer, self.batch_size = model, pair_tokenizer, batch_size
        self.labels = model.config.labels

    def fits(self, premise: str, hypothesis: str) -> bool:
        """Whether the pair is read whole."""
        return not self.pair_tokenizer(premise, hypothesis).truncated

    def logits(
        self, rows: Sequence[Row], on_batch: Callable[[int], object] | None = None
    ) -> Tensor:
        """Return `[rows, labels]` logits for pairs that are tokenised already."""
        logits = batched_logits(self.model.syntaxbert.encoder, rows, self.batch_size, on_batch)
        return logits[:, label_order(self.model.config)]

    def __call__(self, pairs: Sequence[Pair]) -> Tensor:
        """Return `[pairs, labels]` logits, in float32 and on the CPU."""
        return self.logits([self.pair_tokenizer(*pair).inputs for pair in pairs])
