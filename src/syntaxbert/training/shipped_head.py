"""A new graft head starts from the shipped one, and is compared with it at the end."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import PreTrainedConfig, TrainingArguments

from syntaxbert.core.errors import InputError
from syntaxbert.evaluation.metrics import as_two_way, decide
from syntaxbert.grafting.attach import SHIPPED_HEAD, read_head
from syntaxbert.inference.prediction import label_scores, run_batches
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.pages.tables import Table, percent
from syntaxbert.preprocessing.map_stage import PreparedSet, prepare
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Row
from syntaxbert.training.base_scores import with_base_scores
from syntaxbert.training.data import RunData, RunDataLoader

logger = logging.getLogger("syntaxbert")

Model = SyntaxBertForSequenceClassification

# A head's weights mean nothing under other values of these.
_FITTING = ("meaning_version", "comparison_size", "clue_width", "evidence_vocabulary")
# Model-written and model-labelled. They show what a head forgets, whatever the user's sets hold.
LOGIC_PAIRS, LOGIC_NAME = SHIPPED_HEAD / "logic_pairs.tsv", "built_in_logic_pairs"
_PREFIX = "against_shipped_head_"
_FIGURES = ("rows", "shipped", "trained", "gained", "lost")


def head_defaults(given: Mapping[str, Any], earlier: str | Path | None) -> dict[str, Any]:
    """Return the settings of the head that a new graft starts from, where `given` has none.

    Args:
        earlier: the checkpoint that the run resumes, or the folder in which it has finished.
    """
    if earlier and Path(earlier, "config.json").exists():
        saved, _ = PreTrainedConfig.get_config_dict(earlier)
    elif given.get("start_from_zero"):
        return {}
    else:
        saved, _ = read_head(SHIPPED_HEAD)
    names = (*_FITTING, "parser", "margin")
    return {name: saved[name] for name in names if name in saved and given.get(name) is None}


def _misfit(config: SyntaxBertConfig) -> str | None:
    """Say why the shipped weights cannot go into a head with these settings."""
    shipped, _ = read_head(SHIPPED_HEAD)
    for name in _FITTING:
        own = getattr(config, name)
        if own == shipped[name]:
            continue
        if isinstance(own, list):
            return f"The shipped head has another {name}"
        return f"The shipped head has {name} {shipped[name]}, and this one {own}"
    return None


def take_shipped_weights(model: Model) -> None:
    """Give a new graft the shipped head, unless it is to start from zero."""
    if model.config.start_from_zero:
        return
    if misfit := _misfit(model.config):
        raise InputError(f"{misfit}. Drop that setting, or pass --start_from_zero.")
    model.syntaxbert.readout.load_state_dict(read_head(SHIPPED_HEAD)[1])
    logger.info("The head starts from the shipped one. --start_from_zero changes that.")


@contextmanager
def _with_shipped_head(model: Model) -> Iterator[None]:
    head = model.syntaxbert.readout
    own = deepcopy(head.state_dict())
    head.load_state_dict(read_head(SHIPPED_HEAD)[1])
    try:
        yield
    finally:
        head.load_state_dict(own)


def _is_right(
    model: Model, processor: SyntaxBertProcessor, prepared: PreparedSet, rule: str
) -> np.ndarray:
    """Return whether the model is right on each labelled row. The base is not asked again."""

    @torch.no_grad()
    def forward(rows: list[Row]) -> dict[str, torch.Tensor]:
        batch = processor.collator(rows)
        inputs = {name: each.to(model.device) for name, each in batch.items() if name != "labels"}
        return {"logits": model(**inputs).logits.cpu()}

    outputs = run_batches(forward, prepared.features, model.device)
    answered = [pair for pair in zip(prepared.rows(), outputs, strict=True) if pair[0]["label"]]
    rows, labels = [row for row, _ in answered], model.config.answers
    gold = [row["label"] for row in (as_two_way(rows) if len(labels) == 2 else rows)]
    scores = [label_scores(output.logits, labels) for _, output in answered]
    return np.array(decide(gold, scores, rule)) == np.array(gold)


def _logic_pairs(
    model: Model, processor: SyntaxBertProcessor, training: TrainingArguments, folder: Path
) -> dict[str, PreparedSet]:
    try:
        records = processor.annotation(Source(str(LOGIC_PAIRS)))
        prepared = prepare(LOGIC_NAME, records, processor.featurizer, folder)
    except InputError as error:  # A run on parsed rows needs no parser, and must not fail here.
        logger.warning(f"The built-in logic pairs are not scored. {error}")
        return {}
    data = RunData(evaluation={LOGIC_NAME: prepared})
    return with_base_scores(data, model, processor, training).evaluation


def against_shipped_head(model: Model, loader: RunDataLoader, data: RunData) -> dict[str, float]:
    """Count the rows that a trained head gains and loses. Any other model gives no figures."""
    if model.config.architecture != "graft" or not data.train:
        return {}
    if misfit := _misfit(model.config):
        logger.info(f"{misfit}, so the two are not compared.")
        return {}
    processor, arguments = loader.processor, loader.arguments
    logic_pairs = _logic_pairs(model.eval(), processor, arguments.training, loader.folder)
    metrics = {}
    for name, prepared in (data.evaluation | logic_pairs).items():
        trained = _is_right(model, processor, prepared, arguments.data.two_way_rule)
        with _with_shipped_head(model):
            shipped = _is_right(model, processor, prepared, arguments.data.two_way_rule)
        gained, lost = (trained & ~shipped).sum(), (shipped & ~trained).sum()
        values = (
            len(trained),
            float(shipped.mean()),
            float(trained.mean()),
            int(gained),
            int(lost),
        )
        for figure, value in zip(_FIGURES, values, strict=True):
            metrics[f"{_PREFIX}{name}_{figure}"] = value
    return metrics


def shipped_head_tables(metrics: Mapping[str, float]) -> list[Table]:
    """Return the table of what `against_shipped_head` added to a run's metrics, if anything."""
    lines = []
    for key in metrics:
        if key.startswith(_PREFIX) and key.endswith("_rows"):
            stem = key.removesuffix("_rows")
            rows, shipped, trained, gained, lost = (metrics[f"{stem}_{each}"] for each in _FIGURES)
            scores = [percent(shipped), percent(trained), f"{gained:,}", f"{lost:,}"]
            lines.append([stem.removeprefix(_PREFIX), f"{rows:,}", *scores])
    header = ["Set", "Rows", "Shipped head", "This head", "Gained", "Lost"]
    return [Table("Against the shipped head", header, lines)] if lines else []
