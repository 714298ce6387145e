"""Run a frozen base on raw pairs, without the checkpoint's `forward`."""

from collections.abc import Iterable, Iterator, Sequence

from torch import Tensor
from tqdm.auto import tqdm

from syntaxbert.core.errors import InputError
from syntaxbert.core.escaping import printable
from syntaxbert.inference.classifier_base import ClassifierBase, Pair
from syntaxbert.inference.onnx_export import to_onnx
from syntaxbert.inference.options import ServingOptions
from syntaxbert.inference.prediction import ROWS_PER_SORT, RowOutput, split_rows
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.inference.runner import Runner
from syntaxbert.inference.runtimes import find_device, with_dtype
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.features import report_notes
from syntaxbert.preprocessing.rows import Record, in_chunks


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
        model: SyntaxBertForSequenceClassification,
        processor: SyntaxBertProcessor,
        serving: ServingOptions,
    ) -> SyntaxBertForSequenceClassification:
        """Apply `serving` to the base. A head stays as it is."""
        exported = model.config.exported
        if not exported and serving.backend != "onnx":
            return with_dtype(model, model.syntaxbert.encoder, serving.dtype)
        if serving.backend == "torch" or serving.dtype not in (None, "float32"):
            raise InputError(
                f"This is an export, which runs on ONNX Runtime in {exported}. For another backend "
                "or dtype, give the model that it came from."
            )
        if find_device(serving.device) not in (None, "cpu"):
            raise InputError("The ONNX base runs on the CPU. For a GPU, use torch with a --dtype.")
        if exported == "int8" or (exported and not serving.int8):
            return model
        return to_onnx(model, processor.featurizer.pair_tokenizer, serving.int8)[0]

    def answer(self, chunk: list[Record], base: WatchedBase, with_reasons: bool) -> list[RowOutput]:
        """Return the outputs of some rows."""
        featurizer = self.pipeline.processor.featurizer
        return split_rows(base([featurizer.pair(row) for _, row in chunk]))

    def __call__(self, records: Iterable[Record], with_reasons: bool) -> Iterator[RowOutput]:
        """Yield each row's output, in order."""
        processor = self.pipeline.processor
        featurizer = processor.featurizer
        base = ClassifierBase(self.pipeline.model, featurizer.pair_tokenizer, self.batch_size)
        count = truncated = 0
        title = printable(self.name or "")
        with tqdm(total=self.total, desc=title, unit=" rows", delay=0.2, disable=not title) as bar:
            for chunk in in_chunks(records, ROWS_PER_SORT * processor.options.num_proc):
                watched = WatchedBase(base, bar, len(chunk))
                outputs = self.answer(chunk, watched, with_reasons)
                for (_, row), output in zip(chunk, outputs, strict=True):
                    is_cut = featurizer.pair(row) in watched.truncated
                    count, truncated = count + 1, truncated + is_cut
                    yield output._replace(truncated=is_cut)
        report_notes(self.name or "input", {"truncated": truncated}, count)
