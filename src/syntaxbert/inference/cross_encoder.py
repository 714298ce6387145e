"""`predict(pairs)`, for code that was written for sentence-transformers' CrossEncoder."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

import torch
from torch import Tensor

from syntaxbert.core.errors import InputError
from syntaxbert.inference.inputs import as_inputs, as_records, with_gaps
from syntaxbert.inference.loading import load_pipeline
from syntaxbert.inference.prediction import check_finite
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig
from syntaxbert.modeling_syntaxbert.stock_labels import own_names

Activation = Callable[[Tensor], Tensor]


def _columns(config: SyntaxBertConfig, labels: Sequence[str] | None) -> dict[str, str]:
    """Map each column's name, in order, to the model's label for it."""
    if labels is not None:
        if sorted(labels) != sorted(config.labels):
            raise InputError(f"labels must list {', '.join(config.labels)}, in any order.")
        return {label: label for label in labels}
    if config.base_labels:
        meanings = config.base_labels.split(",")
        return dict(zip(own_names(config.encoder_config, meanings), meanings, strict=True))
    return {label: label for label in config.labels}


class CrossEncoder:
    """One of our models or a stock NLI classifier, loaded or by name. Threads may share one.

    `config.id2label` names its columns. A graft or a stock classifier has its base's own.

    Args:
        labels: another order for the columns, such as entailment, neutral, contradiction.
        cache_folder: where the Hub's files are kept.
        model_kwargs: more `settings`, as sentence-transformers takes `dtype`.
        settings: `backend`, `int8`, `dtype` and `batch_size`. For a name, also `revision`, `token`,
            `local_files_only`, `trust_remote_code`, and config fields such as `max_length`.
    """

    def __init__(
        self,
        model_name_or_path: object,
        device: str | None = None,
        *,
        labels: Sequence[str] | None = None,
        activation_fn: Activation | None = None,
        skip_blank: bool = False,
        cache_folder: str | None = None,
        model_kwargs: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        settings |= model_kwargs or {}
        if "torch_dtype" in settings:  # sentence-transformers' manual has both spellings.
            settings["dtype"] = settings.pop("torch_dtype")
        if cache_folder:
            settings["cache_dir"] = cache_folder
        self.pipeline = load_pipeline(model_name_or_path, device=device, **settings)
        self.model, self.tokenizer = self.pipeline.model, self.pipeline.processor.tokenizer
        self.activation_fn, self.skip_blank = activation_fn, skip_blank
        columns = _columns(self.model.config, labels)
        self._order = [self.model.config.labels.index(label) for label in columns.values()]
        self.config = copy(self.model.config)
        self.config.id2label = dict(enumerate(columns))
        self.config.label2id = {name: number for number, name in enumerate(columns)}

    def predict(
        self,
        inputs: Any,
        batch_size: int | None = None,
        show_progress_bar: bool | None = None,
        activation_fn: Activation | None = None,
        apply_softmax: bool = False,
        convert_to_numpy: bool = True,
        convert_to_tensor: bool = False,
        skip_blank: bool = False,
    ) -> Any:
        """Return `[pairs, labels]` logits. One pair, or one label, drops that dimension.

        Args:
            batch_size: the most rows in a batch.
            skip_blank: give a pair with a blank side NaN, and not an error.
        """
        columns, blanks = self.config.text_columns, list[int]()
        pairs, is_single = as_inputs(inputs, None, columns)
        records = as_records(pairs, columns, blanks if skip_blank or self.skip_blank else None)
        name = "Pairs" if show_progress_bar else None
        outputs = self.pipeline.answers(records, batch_size, name=name)
        rows = [output.logits[self._order] for output in outputs]
        if rows:
            check_finite(torch.stack(rows))
        rows = with_gaps(rows, blanks, torch.full([len(self._order)], torch.nan))
        scores = torch.stack(rows) if rows else torch.empty(0)
        if activate := activation_fn or self.activation_fn:
            scores = activate(scores)
        if len(self._order) == 1:
            scores = scores.flatten()
        elif apply_softmax:
            scores = scores.softmax(-1)
        result: Any = scores
        if not convert_to_tensor:
            result = scores.numpy() if convert_to_numpy else list(scores)
        return result[0] if is_single else result
