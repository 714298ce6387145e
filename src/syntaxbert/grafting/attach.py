"""`syntaxbert.graft`: put the trained head on a stock NLI classifier."""

import logging
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard, ModelCardData
from safetensors import safe_open
from transformers import AutoTokenizer, PreTrainedConfig, PreTrainedModel
from transformers.utils import cached_file

from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.inference.loading import is_checkpoint, loading
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.errors import InputError

logger = logging.getLogger("syntaxbert")

SHIPPED_HEAD = Path(str(files("syntaxbert") / "graft_head"))
HEAD_PREFIX = "syntaxbert.readout."
# The config fields that belong to a head, and not to its base.
HEAD_SETTINGS = (
    *("architecture", "format_version", "meaning_version", "parser", "parser_model"),
    *("layer_sources", "max_words", "structure_control", "control_seed", "comparison_size"),
    *("use_evidence", "fidelity_loss", "clue_width", "evidence_vocabulary"),
)


def read_head(name: str | Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the settings and weights of the head in a folder, or in a `graft` checkpoint."""
    with loading(str(name)):
        settings, _ = PreTrainedConfig.get_config_dict(name)
        if settings.get("architecture") != "graft":
            raise InputError(f"{name} holds no graft head. Train one with --architecture graft.")
        with safe_open(cached_file(name, "model.safetensors"), "pt") as file:
            keys = [key for key in list(file.keys()) if key.startswith(HEAD_PREFIX)]
            weights = {key.removeprefix(HEAD_PREFIX): file.get_tensor(key) for key in keys}
        return {key: settings[key] for key in HEAD_SETTINGS}, weights


def _unwrap(model: Any, tokenizer: Any) -> tuple[Any, Any]:
    """Take the classifier and its tokenizer out of a pipeline or a CrossEncoder."""
    if isinstance(model, PreTrainedModel):
        return model, tokenizer
    if not isinstance(getattr(model, "model", None), PreTrainedModel):
        raise InputError(
            f"Cannot graft onto a {type(model).__name__}. Give a model's name, its folder, or a "
            "Transformers classifier."
        )
    return model.model, tokenizer or getattr(model, "tokenizer", None)


def _card(model: Any, base: str, head: str | Path) -> str:
    is_public = bool(base) and not Path(base).exists()
    metadata = ModelCardData(
        language="en",
        library_name="transformers",
        pipeline_tag="text-classification",
        tags=["syntaxbert", "nli", "custom_code", "graft"],
        base_model=base if is_public else None,
        inference=False,
    )
    cards = files("syntaxbert.model_cards")
    shipped = (SHIPPED_HEAD / "README.md").read_text("utf-8") if head == SHIPPED_HEAD else ""
    card = ModelCard.from_template(
        metadata,
        template_str=(cards / "grafted.md").read_text("utf-8"),
        base=base if is_public else None,
        config=model.config,
        description=(cards / "graft.md").read_text("utf-8").partition("\n\n")[2],
        head=shipped.partition("\n\n")[2],
    )
    return str(card)


def graft(
    model: Any,
    tokenizer: Any = None,
    *,
    base_labels: str | Sequence[str] | None = None,
    head: str | Path | None = None,
    correction: bool = True,
) -> SyntaxBertForSequenceClassification:
    """Return a copy of a stock NLI classifier, whose answers the parses correct.

    The result has its `processor`. Give it to `pipeline("syntax-nli")`, save it or push it.

    Args:
        model: a Hub id, a folder, a Transformers classifier, its pipeline, or a CrossEncoder.
        tokenizer: for a classifier, its tokenizer. By default, the one it was loaded beside.
        base_labels: what its outputs mean, in its own order, where their names do not say.
        head: a `graft` checkpoint, whose head is taken in place of the shipped one.
        correction: False gives the base's own scores.
    """
    settings, weights = read_head(head or SHIPPED_HEAD)
    settings |= {"base_labels": base_labels, "correction": correction}
    classifier, backbone = SyntaxBertForSequenceClassification, ARCHITECTURES["graft"].backbone
    stock, name = None, str(model)
    if not isinstance(model, str | Path):
        stock, tokenizer = _unwrap(model, tokenizer)
        name = stock.name_or_path
        if not type(stock).__name__.endswith("ForSequenceClassification"):
            raise InputError(
                f"A {type(stock).__name__} is no classifier. Load it with "
                "AutoModelForSequenceClassification."
            )
        if tokenizer is None and not name:
            raise InputError("The model was not loaded from a checkpoint. Give its tokenizer too.")
    if is_checkpoint(name) if stock is None else isinstance(stock, classifier):
        raise InputError(f"{name} is a SyntaxBERT model already. Give a stock NLI classifier.")
    with loading(name or "The model"):
        if stock is None:
            grafted = backbone.start(classifier, name, **settings)
        else:
            grafted = backbone.around(classifier, stock, **settings)  # type: ignore[attr-defined]
        tokenizer = AutoTokenizer.from_pretrained(name) if tokenizer is None else tokenizer
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{name} has no tokenizer files. Save its tokenizer there too.")
    grafted.syntaxbert.readout.load_state_dict(weights)
    grafted.processor = SyntaxBertProcessor(tokenizer, grafted.config)
    grafted.card = _card(grafted, name, head or SHIPPED_HEAD)
    try:
        _ = grafted.processor.annotation.parser.signature
    except InputError as error:
        logger.warning(f"The head cannot read raw text yet. {error}")
    return grafted.eval()
