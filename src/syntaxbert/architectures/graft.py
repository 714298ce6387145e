"""`graft`: a frozen stock classifier, corrected by the evidence of the parses."""

from typing import Any

from syntaxbert.inference.explanation import explain_graft
from syntaxbert.inference.prediction import label_scores
from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.frozen_base import BASE_INPUTS, QUESTIONS, FrozenBase
from syntaxbert.modeling_syntaxbert.graft_layers import GraftReadout, fidelity_loss
from syntaxbert.modeling_syntaxbert.vocabularies import PADDING
from syntaxbert.preprocessing.graft_features import OBSTACLES, GraftFeaturizer
from syntaxbert.preprocessing.meaning.evidence import FIELDS, MOST_FIELDS


def _describe(details: dict[str, Any], config: Any) -> dict[str, Any]:
    return {
        "base_scores": label_scores(details["base_logits"], config.labels),
        "base_stands": list(OBSTACLES.values())[int(details["obstacle"])],
    }


register_architecture(
    "graft",
    GraftReadout,
    layers=("dependencies", "xpos"),
    derived="evidence",
    settings={
        "meaning_version": 2,
        "base_labels": "",  # What the base's outputs mean, in its own order, joined by commas.
        "correction": True,
        "use_evidence": True,
        "fidelity_loss": 1.0,
        "clue_width": MOST_FIELDS,
        "evidence_vocabulary": [
            PADDING,
            *(f"{field}={value}" for field, values in FIELDS.items() for value in values),
        ],
    },
    inputs={
        "clues": ("clues", 0),
        "obstacle": ("pair", 0),
        "is_natural": ("pair", 0),
        "base_answers": ("answers", 0.0),
        **{prefix + name: (prefix + name, 0) for prefix in QUESTIONS[1:] for name in BASE_INPUTS},
    },
    extra_loss=fidelity_loss,
    describe=_describe,
    explain=explain_graft,
    backbone=FrozenBase(),
    featurizer=GraftFeaturizer,
)
