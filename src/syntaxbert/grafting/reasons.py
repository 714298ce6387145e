"""A graft's last stage: why it answered as it did."""

from collections.abc import Sequence

import torch

from syntaxbert.data_collators.collator import SyntaxCollator
from syntaxbert.grafting.features import HEAD_INPUTS
from syntaxbert.inference.explanation import measure_reasons
from syntaxbert.inference.pipeline import SyntaxNliPipeline
from syntaxbert.inference.prediction import RowOutput, split_rows
from syntaxbert.preprocessing.rows import Row
from syntaxbert.reasoning.phenomenon import PROBED, Difference


def explain(pipeline: SyntaxNliPipeline, row: Row, features: Row, output: RowOutput) -> list[Row]:
    """Give a proof's reason. Where the head changed the answer, take its clues away in turn.

    If the answer outlasts the loss of each, they are one reason, without which the base stands.
    """
    model, featurizer = pipeline.model, pipeline.processor.featurizer
    case = featurizer.examine(row)
    evidence, base_logits = case.evidence, output.details["base_logits"]
    label = output.logits.argmax()

    def against_base(text: str) -> list[Row]:
        score, alone = (float(each.softmax(-1)[label]) for each in (output.logits, base_logits))
        return [{"text": text, "effect": max(score - alone, 0.0), "score_without": alone}]

    if case.proof:
        return against_base(case.proof.reason)
    if not evidence or label == base_logits.argmax():
        return []

    def without(removed: Sequence[Difference]) -> Row:
        kept = [each.clue for each in evidence.differences if each not in removed]
        inputs = features | {"clues": featurizer.clue_ids(kept)}
        return inputs | {"probed": [0]} if any(each.about == PROBED for each in removed) else inputs

    @torch.no_grad()
    def rescore(groups: Sequence[Sequence[Difference]]) -> list[RowOutput]:
        batch = SyntaxCollator(inputs=HEAD_INPUTS)(list(map(without, groups)))
        batch = {name: values.to(model.device) for name, values in batch.items()}
        answers = output.details["answers"].expand(len(groups), -1, -1).to(model.device)
        details = model.base_model.readout(answers, batch)
        logits = details.pop("pooler_output").cpu()
        return split_rows(logits, {name: details[name] for name in output.details})

    reasons = evidence.reasons()
    measured = measure_reasons(reasons, rescore, output, model.config)
    if not reasons or any(each["score_without"] < 0.5 for each in measured):
        return measured
    return against_base("; ".join(reason.text for reason in reasons))
