"""`pipeline("syntax-nli")`: pairs to labels."""

from collections.abc import Iterable, Iterator, Sized
from itertools import islice
from typing import Any

import torch
import transformers
from transformers import AutoModelForSequenceClassification, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from syntaxbert.inference.inputs import are_labels, as_inputs, as_pairs, as_records
from syntaxbert.inference.prediction import ROWS_PER_SORT as ROWS_PER_SORT
from syntaxbert.inference.prediction import (
    RowOutput,
    check_finite,
    prediction,
    run_batches,
    task_scores,
)
from syntaxbert.inference.processor import CHECKPOINT_ANNOTATORS, SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert.bundling import IS_REMOTE_CODE
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.rows import Record, Row

BATCH_SIZE = 32
_OPTIONS = ("top_k", "explain", "candidate_labels", "hypothesis_template", "multi_label")
_ALWAYS_DONE = ("truncation", "padding")  # Callers of text classifiers pass these.


def _processor_of(model: Any) -> SyntaxBertProcessor:
    if not hasattr(model, "origin"):
        raise InputError(
            f"A {type(model).__name__} is no SyntaxBERT model. Pass it to syntaxbert.graft first."
        )
    if model.processor:
        return model.processor
    if model.origin is None:
        raise InputError("The model was not loaded from a checkpoint. Pass its processor= too.")
    return SyntaxBertProcessor.from_pretrained(
        model.origin[0], config=model.config, **model.origin[1]
    )


class SyntaxNliPipeline(Pipeline):
    """Classifies pairs, or single texts against candidate labels.

    Args:
        parser: with `parser_model`, `srl` and `reparse`, annotate differently from the checkpoint.
    """

    _load_processor = None  # A model object may bring its own.
    _load_tokenizer = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False
    model: SyntaxBertForSequenceClassification
    processor: SyntaxBertProcessor

    def __init__(self, model: Any, **kwargs: Any) -> None:
        chosen = {
            key: kwargs.pop(key) for key in (*CHECKPOINT_ANNOTATORS, "reparse") if key in kwargs
        }
        if kwargs.get("processor") is None:
            kwargs["processor"] = _processor_of(model)
        super().__init__(model, **kwargs)
        if chosen:
            options = AnnotationOptions(**chosen)
            self.processor = SyntaxBertProcessor(self.processor.tokenizer, model.config, options)
        # `evaluate.evaluator` takes no other task name, and (as of 0.4.6) looks up a class that
        # Transformers 5 has removed.
        self.task = "text-classification"
        if not hasattr(transformers, "TFPreTrainedModel"):
            transformers.TFPreTrainedModel = type("TFPreTrainedModel", (), {})

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[Row, Row, Row]:
        if unknown := sorted(set(kwargs) - {*_OPTIONS, *_ALWAYS_DONE, "dtype"}):
            raise InputError(f"The pipeline takes {', '.join(_OPTIONS)}, and not {unknown[0]}.")
        return {}, {}, {key: kwargs[key] for key in _OPTIONS if key in kwargs}

    def preprocess(self, input_: Iterable[Record], **options: Any) -> Any:
        """Annotate and featurise rows."""
        return self.processor.featurize(self.processor.annotation(input_, **options))

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return self.model(**input_tensors, **options)

    def postprocess(self, model_outputs: Any, **options: Any) -> Any:
        """Give the best label of one row's output or logits, or with `top_k` a list of the best."""
        if isinstance(model_outputs, RowOutput):
            added = prediction(model_outputs, self.model.config)
            scores, _ = added.pop("scores"), added.pop("label")
        else:
            scores, added = task_scores(model_outputs, self.model.config), {}
        added |= {"reasons": options["reasons"]} if "reasons" in options else {}
        best_first = sorted(scores, key=lambda label: -scores[label])
        ranked = [{"label": label, "score": scores[label], **added} for label in best_first]
        return ranked[: options["top_k"]] if "top_k" in options else ranked[0]

    def outputs(
        self, features: Iterable[Row], batch_size: int | None = None
    ) -> Iterator[RowOutput]:
        """Yield each row's logits and details, in order."""
        size = next(each for each in (batch_size, self._batch_size, BATCH_SIZE) if each is not None)
        return run_batches(lambda rows: self.forward(self.processor.collator(rows)), features, size)

    def explained(
        self, records: Iterable[Record], batch_size: int | None = None
    ) -> Iterator[tuple[RowOutput, list[Row]]]:
        """Yield each row's output, with the reasons for it."""
        config = self.model.config
        if not config.definition.explain:
            raise InputError(f"{config.architecture} gives no reasons. align and graft do.")
        annotated = list(self.processor.annotation(records))
        features = list(self.processor.featurize(annotated))
        for (_, row), own, output in zip(
            annotated, features, self.outputs(features, batch_size), strict=True
        ):
            yield output, config.definition.explain(self, row, own, output)

    def logits(
        self, features: Iterable[Row], batch_size: int | None = None
    ) -> Iterator[torch.Tensor]:
        """Yield each row's logits, in order."""
        return (output.logits for output in self.outputs(features, batch_size))

    def __call__(  # type: ignore[override]
        self, inputs: Any, hypothesis: Any = None, *, batch_size: int | None = None, **kwargs: Any
    ) -> Any:
        """Classify one pair, or a list, data set or other iterable of pairs.

        Args:
            inputs: a pair is a row or a (premise, hypothesis) tuple. With `hypothesis`, it is
                the premise. Either may be a list, and one text against a list means every pair.
                A list of short names there, with no sentence in it, is `candidate_labels`.
            kwargs: `top_k` (None for every label), and `explain` to add `reasons`. For
                zero-shot classification of texts, `candidate_labels`, `hypothesis_template` and
                `multi_label`.

        Returns:
            `{"label", "score", "truncated"}` for a pair, and a list of those for several.
        """
        options = {**self._postprocess_params, **self._sanitize_parameters(**kwargs)[2]}
        config = self.model.config
        is_one_each = isinstance(inputs, Sized) and isinstance(hypothesis, Sized)
        is_one_each = is_one_each and not isinstance(inputs, str) and len(inputs) == len(hypothesis)
        is_meant = config.is_nli and are_labels(hypothesis) and not is_one_each
        is_asked = hypothesis is not None and kwargs.keys() & {"hypothesis_template", "multi_label"}
        if "candidate_labels" not in options and (is_meant or is_asked):
            options["candidate_labels"], hypothesis = hypothesis, None
        if "candidate_labels" in options:
            options.pop("top_k", None)
            if hypothesis is not None:
                raise InputError("Give a hypothesis or candidate labels, and not both.")
            if options.pop("explain", False):
                raise InputError("Reasons are given for pairs, and not for candidate labels.")
            if not config.is_nli or config.single_text:
                raise InputError("Zero-shot classification needs an NLI model. This is not one.")
            texts = [text for text, _ in as_pairs(inputs, "")[0]]
            results = self._zero_shot(texts, batch_size, **options)
            return results[0] if isinstance(inputs, str) else results
        pairs, single = as_inputs(inputs, hypothesis, config.text_columns)
        records = as_records(pairs, config.text_columns)
        if options.pop("explain", False):
            results = [
                self.postprocess(row, **options, reasons=why)
                for row, why in self.explained(records, batch_size)
            ]
        else:
            outputs = self.outputs(self.preprocess(records), batch_size)
            results = [self.postprocess(row, **options) for row in outputs]
        return results[0] if single else results

    def _zero_shot(
        self,
        texts: list[str],
        batch_size: int | None,
        candidate_labels: Any,
        hypothesis_template: str = "This example is {}.",
        multi_label: bool = False,
    ) -> list[Row]:
        """Score as the stock zero-shot pipeline does."""
        labels = candidate_labels
        if isinstance(labels, str):
            labels = [label.strip() for label in labels.split(",") if label.strip()]
        labels = labels.tolist() if hasattr(labels, "tolist") else labels
        labels = list(labels) if isinstance(labels, Iterable) else []
        if not labels or "{}" not in hypothesis_template:
            raise InputError('Give at least one candidate label, and a template that holds "{}".')
        pairs = [(text, hypothesis_template.format(label)) for text in texts for label in labels]
        stream = self.outputs(self.preprocess(as_records(pairs)), batch_size)
        results = []
        for text in texts:
            outputs = list(islice(stream, len(labels)))
            check_finite(logits := torch.stack([each.logits for each in outputs]))
            entailment, *_, contradiction = logits.T
            separately = multi_label or len(labels) == 1
            scores = (entailment - contradiction).sigmoid() if separately else entailment.softmax(0)
            order = scores.argsort(descending=True).tolist()
            ranked = {"labels": [labels[n] for n in order], "scores": scores[order].tolist()}
            results.append(
                {"sequence": text, **ranked, "truncated": any(o.truncated for o in outputs)}
            )
        return results

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        """Save a whole checkpoint."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)


if not IS_REMOTE_CODE:
    PIPELINE_REGISTRY.register_pipeline(
        "syntax-nli",
        pipeline_class=SyntaxNliPipeline,
        pt_model=AutoModelForSequenceClassification,
        type="text",
    )
