"""A graft as five stages: select, find evidence, ask the base, correct, explain.

Training takes the same steps: `GraftFeaturizer.examine` once for each row, the base once for each
question, and `overrule` in every batch.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from syntaxbert.core.errors import located
from syntaxbert.data_collators.collator import SyntaxCollator
from syntaxbert.grafting.features import HEAD_INPUTS, Case, GraftFeaturizer
from syntaxbert.inference.explanation import measure_reasons
from syntaxbert.inference.prediction import RowOutput, split_rows
from syntaxbert.modeling_syntaxbert.graft_head import QUESTIONS_PER_PAIR, GraftHead, overrule
from syntaxbert.preprocessing.rows import Record, Row
from syntaxbert.reasoning.phenomenon import PROBED, Difference

# From raw pairs to `[pairs, labels]` logits, in the order of `config.labels`.
Base = Callable[[Sequence[tuple[str, str]]], Tensor]
ROWS_PER_CORRECTION = 256  # Every row of a batch is padded to the one with the most clues.


class Verdict(NamedTuple):
    """A pair's corrected logits, and the reasons if they were asked for."""

    output: RowOutput
    reasons: list[Row]


def run_graft(
    records: Iterable[Record],
    *,
    featurizer: GraftFeaturizer,
    annotation: Callable[[Iterable[Record]], Iterable[Record]],
    base: Base,
    head: GraftHead,
    with_reasons: bool = False,
) -> list[Verdict]:
    """Answer each pair. Only those that are selected are parsed."""
    cases = []
    for place, row in annotation(records):
        with located(place):
            cases.append(featurizer.examine(row))  # Select, and find evidence.
    if not cases:
        return []
    answers = ask_base(base, cases)
    outputs = correct(head, answers, [featurizer.head_inputs(case) for case in cases])
    return [
        Verdict(output, explain(head, featurizer, case, output) if with_reasons else [])
        for case, output in zip(cases, outputs, strict=True)
    ]


def ask_base(base: Base, cases: Sequence[Case]) -> Tensor:
    """Ask each distinct question once.

    Returns:
        `[cases, 3, labels]` logits for the pair and its probe's two directions, or zeros.
    """
    distinct = dict.fromkeys(question for case in cases for question in case.questions)
    numbers = {question: number for number, question in enumerate(distinct)}
    logits = base(list(numbers)).float().cpu()
    logits = torch.cat([logits, torch.zeros_like(logits[:1])])
    index = [[numbers[question] for question in case.questions] for case in cases]
    unasked = [len(numbers)]
    return logits[torch.tensor([own + unasked * (QUESTIONS_PER_PAIR - len(own)) for own in index])]


def correct(head: GraftHead, answers: Tensor, inputs: Sequence[Row]) -> list[RowOutput]:
    """Return each row's output, given the base's answers and the row's `head_inputs`."""
    device, collate = head.output.weight.device, SyntaxCollator(inputs=HEAD_INPUTS)
    outputs = []
    for start in range(0, len(inputs), ROWS_PER_CORRECTION):
        rows = slice(start, start + ROWS_PER_CORRECTION)
        batch = {name: values.to(device) for name, values in collate(inputs[rows]).items()}
        with torch.no_grad():
            logits, details = overrule(head, answers[rows].to(device), batch)
        outputs += split_rows(logits.cpu(), {name: each.cpu() for name, each in details.items()})
    return outputs


def explain(
    head: GraftHead, featurizer: GraftFeaturizer, case: Case, output: RowOutput
) -> list[Row]:
    """Give a proof's reason. Where the head changed the answer, take its clues away in turn.

    If the answer outlasts the loss of each, they are one reason, without which the base stands.
    """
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
        inputs = featurizer.head_inputs(case) | {"clues": featurizer.clue_ids(kept)}
        return inputs | {"probed": [0]} if any(each.about == PROBED for each in removed) else inputs

    def rescore(groups: Sequence[Sequence[Difference]]) -> list[RowOutput]:
        answers = output.details["answers"].expand(len(groups), -1, -1)
        return correct(head, answers, list(map(without, groups)))

    reasons = evidence.reasons()
    measured = measure_reasons(reasons, rescore, output, featurizer.config)
    if not reasons or any(each["score_without"] < 0.5 for each in measured):
        return measured
    return against_base("; ".join(reason.text for reason in reasons))
