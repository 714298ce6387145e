"""`predict(pairs)`, for code that was written for sentence-transformers' CrossEncoder."""

from collections.abc import Callable
from typing import Any

import torch

from syntaxbert.inference.inputs import as_inputs, as_records
from syntaxbert.inference.loading import load_pipeline
from syntaxbert.inference.pipeline import SyntaxNliPipeline
from syntaxbert.inference.prediction import check_finite
from syntaxbert.preprocessing.annotation import AnnotationOptions


class CrossEncoder:
    """A checkpoint, by name or as an object. Its columns are in the order of `config.id2label`.

    Args:
        settings: for a name, `trust_remote_code` and config fields such as `max_length`.
    """

    def __init__(self, model_name_or_path: Any, device: str | None = None, **settings: Any) -> None:
        if isinstance(model_name_or_path, torch.nn.Module):
            self.pipeline = SyntaxNliPipeline(model_name_or_path.eval(), device=device, **settings)
        else:
            name, options = str(model_name_or_path), AnnotationOptions()
            self.pipeline = load_pipeline(name, options, device, **settings)
        self.model, self.config = self.pipeline.model, self.pipeline.model.config

    def predict(
        self,
        inputs: Any,
        batch_size: int = 32,
        show_progress_bar: bool | None = None,
        activation_fn: Callable[[torch.Tensor], torch.Tensor] | None = None,
        apply_softmax: bool = False,
        convert_to_numpy: bool = True,
        convert_to_tensor: bool = False,
    ) -> Any:
        """Return `[pairs, labels]` logits. One pair, or one label, drops that dimension."""
        pairs, single = as_inputs(inputs, None, self.config.text_columns)
        records = as_records(pairs, self.config.text_columns)
        features = self.pipeline.preprocess(records, name="Pairs" if show_progress_bar else None)
        rows = list(self.pipeline.logits(features, batch_size))
        check_finite(scores := torch.stack(rows) if rows else torch.empty(0))
        scores = activation_fn(scores) if activation_fn else scores
        if self.config.num_labels == 1:
            scores = scores.flatten()
        elif apply_softmax:
            scores = scores.softmax(-1)
        result = (
            scores if convert_to_tensor else scores.numpy() if convert_to_numpy else list(scores)
        )
        return result[0] if single else result
