"""How a pipeline runs a graft or a stock classifier."""

from collections.abc import Iterable, Iterator

from syntaxbert.core.errors import InputError
from syntaxbert.inference.classifier_base import ClassifierBase
from syntaxbert.inference.onnx_export import to_onnx
from syntaxbert.inference.options import ServingOptions
from syntaxbert.inference.prediction import ROWS_PER_SORT, RowOutput
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.inference.runner import Runner
from syntaxbert.inference.runtimes import find_device, with_dtype
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.rows import Row, in_chunks


class FrozenRunner(Runner):
    """Asks the base about many rows at once, so that `forward` has only the head to run."""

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

    def outputs(self, features: Iterable[Row]) -> Iterator[RowOutput]:
        """Yield each row's output, in order."""
        processor = self.pipeline.processor
        pair_tokenizer = processor.featurizer.pair_tokenizer
        base = ClassifierBase(self.pipeline.model, pair_tokenizer, self.batch_size, self.name)
        for rows in in_chunks(features, ROWS_PER_SORT * processor.options.num_proc):
            answered = zip(rows, base.answers(rows), strict=True)
            yield from super().outputs(row | {"base_answers": own} for row, own in answered)
