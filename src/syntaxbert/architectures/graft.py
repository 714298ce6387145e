"""`graft`: a frozen stock classifier, corrected by the evidence of the parses."""

from typing import Any

from torch import Tensor

from syntaxbert.grafting.features import HEAD_INPUTS, GraftFeaturizer
from syntaxbert.grafting.runner import GraftRunner
from syntaxbert.grafting.stages import explain
from syntaxbert.inference.prediction import RowOutput, label_scores
from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig
from syntaxbert.modeling_syntaxbert.frozen_base import BASE_INPUTS, QUESTIONS, FrozenBase
from syntaxbert.modeling_syntaxbert.graft_head import GraftReadout, fidelity_loss
from syntaxbert.modeling_syntaxbert.vocabularies import PADDING
from syntaxbert.preprocessing.rows import Row
from syntaxbert.reasoning.selection import obstacles
from syntaxbert.reasoning.versions import PHENOMENA, clue_values, phenomena_of

LATEST_VERSION = max(PHENOMENA)


def _describe(details: dict[str, Tensor], config: SyntaxBertConfig) -> Row:
    return {
        "base_scores": label_scores(details["base_logits"], config.labels),
        "base_stands": obstacles(phenomena_of(config.meaning_version))[int(details["obstacle"])],
    }


def _explain(pipeline: Any, row: Row, features: Row, output: RowOutput) -> list[Row]:
    head, featurizer = pipeline.model.base_model.readout, pipeline.processor.featurizer
    return explain(head, featurizer, featurizer.examine(row), output)


register_architecture(
    "graft",
    GraftReadout,
    layers=("dependencies", "xpos"),
    derived="evidence",
    settings={
        "meaning_version": LATEST_VERSION,
        "base_labels": "",  # What the base's outputs mean, in its own order, joined by commas.
        "correction": True,
        "use_evidence": True,
        "start_from_zero": False,  # Otherwise a run starts from the shipped head.
        "fidelity_loss": 1.0,
        "margin": 0.0,  # How sure the head must be that the base is wrong, to overrule it.
        "clue_width": 12,  # The most fields that one clue may have.
        "evidence_vocabulary": [PADDING, *clue_values(LATEST_VERSION)],
    },
    inputs={
        **HEAD_INPUTS,
        "is_natural": ("pair", 0),
        "base_answers": ("answers", 0.0),
        **{prefix + name: (prefix + name, 0) for prefix in QUESTIONS[1:] for name in BASE_INPUTS},
    },
    extra_loss=fidelity_loss,
    describe=_describe,
    explain=_explain,
    backbone=FrozenBase(),
    featurizer=GraftFeaturizer,
    runner=GraftRunner,
)
