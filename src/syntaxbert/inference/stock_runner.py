"""Run a frozen base on raw pairs, without the checkpoint's `forward`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from torch import Tensor
from tqdm.auto import tqdm

from syntaxbert.inference.classifier_base import ClassifierBase, Pair
from syntaxbert.inference.options import ServingOptions
from syntaxbert.inference.prediction import ROWS_PER_SORT, RowOutput, split_rows
from syntaxbert.inference.runner import Runner
from syntaxbert.inference.runtimes import with_dtype
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.escaping import printable
from syntaxbert.preprocessing.features import report_notes
from syntaxbert.preprocessing.rows import Record


class WatchedBase:
    """A base for one chunk of rows. It notes the pairs that it cuts, and moves a progress bar."""

    def __init__(self, base: ClassifierBase, bar: tqdm, rows: int) -> None:
        self.base, self.bar, self.rows = base, bar, rows
        self.truncated: set[Pair] = set()

    def __call__(self, pairs: Sequence[Pair]) -> Tensor:
        """Return `[pairs, labels]` logits."""
        encoded = {pair: self.base.pair_tokenizer(*pair) for pair in dict.fromkeys(pairs)}
        self.truncated.update(pair for pair, each in encoded.items() if each.truncated)
        start, asked = self.bar.n, 0

        def advance(count: int) -> None:
            nonlocal asked
            asked += count
            self.bar.update(start + self.rows * asked // len(encoded) - self.bar.n)

        logits = self.base.logits([each.inputs for each in encoded.values()], advance)
        places = {pair: place for place, pair in enumerate(encoded)}
        return logits[[places[pair] for pair in pairs]]


class StockRunner(Runner):
    """Gives the base's own answers."""

    @staticmethod
    def served(
        model: SyntaxBertForSequenceClassification, serving: ServingOptions
    ) -> SyntaxBertForSequenceClassification:
        """Apply `serving` to the base. A head stays as it is."""
        return with_dtype(model, model.syntaxbert.encoder, serving.dtype)

    def answer(self, chunk: list[Record], base: WatchedBase, with_reasons: bool) -> list[RowOutput]:
        """Return the outputs of some rows."""
        featurizer = self.pipeline.processor.featurizer
        return split_rows(base([featurizer.pair(row) for _, row in chunk]))

    def __call__(self, records: Iterable[Record], with_reasons: bool) -> Iterator[RowOutput]:
        """Yield each row's output, in order."""
        processor, stream = self.pipeline.processor, iter(records)
        featurizer = processor.featurizer
        base = ClassifierBase(self.pipeline.model, featurizer.pair_tokenizer, self.batch_size)
        count = truncated = 0
        title = printable(self.name or "")
        with tqdm(total=self.total, desc=title, unit=" rows", delay=0.2, disable=not title) as bar:
            while chunk := list(islice(stream, ROWS_PER_SORT * processor.options.num_proc)):
                watched = WatchedBase(base, bar, len(chunk))
                outputs = self.answer(chunk, watched, with_reasons)
                for (_, row), output in zip(chunk, outputs, strict=True):
                    is_cut = featurizer.pair(row) in watched.truncated
                    count, truncated = count + 1, truncated + is_cut
                    yield output._replace(truncated=is_cut)
        report_notes(self.name or "input", {"truncated": truncated}, count)
