"""How a pipeline takes rows to outputs. An architecture may bring a subclass."""

from collections.abc import Iterable, Iterator

from transformers import Pipeline

from syntaxbert.core.errors import InputError
from syntaxbert.inference.options import ServingOptions
from syntaxbert.inference.prediction import RowOutput
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.inference.runtimes import with_dtype
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.rows import Record, Row


class Runner:
    """One pass over rows: annotate, featurise, and call the model's `forward`.

    Args:
        name: what the progress bar and the warnings call the rows. Without it there is no bar.
        total: their number, for the bar.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        batch_size: int | None = None,
        name: str | None = None,
        total: int | None = None,
    ) -> None:
        self.pipeline, self.batch_size = pipeline, batch_size
        self.name, self.total = name, total

    @staticmethod
    def served(
        model: SyntaxBertForSequenceClassification,
        processor: SyntaxBertProcessor,
        serving: ServingOptions,
    ) -> SyntaxBertForSequenceClassification:
        """Return the model as `serving` has it run: itself, or else a copy."""
        if serving.backend == "onnx":
            raise InputError(
                f"{model.config.architecture} runs on torch alone. ONNX Runtime is for a graft or "
                "a stock classifier."
            )
        part = model.syntaxbert.encoder if model.config.corrects_base else model
        return with_dtype(model, part, serving.dtype)

    def outputs(self, features: Iterable[Row]) -> Iterator[RowOutput]:
        """Yield each row's output, given its features."""
        return self.pipeline.outputs(features, self.batch_size)

    def __call__(self, records: Iterable[Record], with_reasons: bool) -> Iterator[RowOutput]:
        """Yield each row's output, in order."""
        pipeline, processor = self.pipeline, self.pipeline.processor
        annotated: Iterable[Record] = processor.annotation(records, self.total, self.name)
        if not with_reasons:
            yield from self.outputs(processor.featurize(annotated, self.name or "input"))
            return
        explain = pipeline.model.config.definition.explain
        assert explain
        annotated = list(annotated)
        rows = list(processor.featurize(annotated, self.name or "input"))
        for (_, row), own, output in zip(annotated, rows, self.outputs(rows), strict=True):
            yield output._replace(reasons=explain(pipeline, row, own, output))
