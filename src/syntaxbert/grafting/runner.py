"""Take a pipeline's rows through the graft's stages."""

from collections.abc import Iterable, Iterator

from syntaxbert.grafting.stages import run_graft
from syntaxbert.inference.prediction import RowOutput
from syntaxbert.inference.stock_runner import StockRunner, WatchedBase
from syntaxbert.preprocessing.rows import Record


class GraftRunner(StockRunner):
    """Gives the base's answers as the head corrects them."""

    def _annotated(self, records: Iterable[Record]) -> Iterator[Record]:
        processor = self.pipeline.processor
        for record in processor.annotation(records):
            processor.check_sources(record.row, self.name or "input")
            yield record

    def answer(self, chunk: list[Record], base: WatchedBase, with_reasons: bool) -> list[RowOutput]:
        """Return the outputs of some rows."""
        verdicts = run_graft(
            chunk,
            featurizer=self.pipeline.processor.featurizer,
            annotation=self._annotated,
            base=base,
            head=self.pipeline.model.syntaxbert.readout,
            with_reasons=with_reasons,
        )
        return [
            output._replace(reasons=reasons if with_reasons else None)
            for output, reasons in verdicts
        ]
