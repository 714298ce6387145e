"""Why `align` or `graft` answered as it did. A reason counts if the score falls without it."""

from collections.abc import Callable, Sequence

from syntaxbert.inference.prediction import RowOutput, prediction
from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig
from syntaxbert.preprocessing.rows import Row
from syntaxbert.reasoning.evidence import Reason
from syntaxbert.reasoning.phenomenon import Difference

LEAST_EFFECT = 0.01

Rescore = Callable[[Sequence[Sequence[Difference]]], Sequence[RowOutput]]


def measure_reasons(
    reasons: list[Reason], rescore: Rescore, output: RowOutput, config: SyntaxBertConfig
) -> list[Row]:
    """Keep the reasons that matter alone. If none does, each may stand in for another: try all."""
    scores = prediction(output, config)["scores"]
    label = max(scores, key=scores.get)

    def effective(tried: list[Reason]) -> list[Row]:
        found = []
        outputs = rescore([reason.differences for reason in tried])
        for reason, without in zip(tried, outputs, strict=True):
            score = prediction(without, config)["scores"][label]
            effect = scores[label] - score
            if (abs(effect) if config.is_regression else effect) >= LEAST_EFFECT:
                found.append({"text": reason.text, "effect": effect, "score_without": score})
        return sorted(found, key=lambda each: -abs(each["effect"]))

    if not reasons:
        return []
    text = "; ".join(reason.text for reason in reasons)
    differences = [each for reason in reasons for each in reason.differences]
    return effective(reasons) or effective([Reason(text, differences)])
