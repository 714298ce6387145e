"""Why `align` or `graft` answered as it did. A reason counts if the score falls without it."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from syntaxbert.inference.prediction import RowOutput, prediction, split_rows
from syntaxbert.preprocessing.meaning.evidence import Difference, find_evidence
from syntaxbert.preprocessing.meaning.reasons import Reason, find_reasons
from syntaxbert.preprocessing.rows import SIDES, Row

LEAST_EFFECT = 0.01

Rescore = Callable[[Sequence[Sequence[Difference]]], Sequence[RowOutput]]


def _measured(reasons: list[Reason], rescore: Rescore, output: RowOutput, config: Any) -> list[Row]:
    """Keep the reasons that matter alone. If none does, each may stand in for another: try all."""
    answer = prediction(output, config)
    name = max(answer["scores"], key=answer["scores"].get)
    together = Reason(
        "; ".join(each.text for each in reasons), [e for each in reasons for e in each.differences]
    )
    found = []
    for tried in (reasons, [together]) if reasons else ():
        for reason, without in zip(tried, rescore([r.differences for r in tried]), strict=True):
            score = prediction(without, config)["scores"][name]
            effect = answer["scores"][name] - score
            if (abs(effect) if config.is_regression else effect) >= LEAST_EFFECT:
                found.append({"text": reason.text, "effect": effect, "score_without": score})
        if found:
            break
    return sorted(found, key=lambda each: -abs(each["effect"]))


def explain_graft(pipeline: Any, row: Row, features: Row, output: RowOutput) -> list[Row]:
    """Take each reason's clues away. The base is not asked again."""
    config, featurizer = pipeline.model.config, pipeline.processor.featurizer
    answer = prediction(output, config)
    stood = answer["label"] == max(answer["base_scores"], key=answer["base_scores"].get)
    if stood or not config.use_evidence:
        return []
    evidence = featurizer.evidence(row)
    own_order = [config.labels.index(label) for label in config.base_labels.split(",") if label]
    answers = output.details["answers"][:, own_order or slice(None)].flatten().tolist()

    def without(removed: Sequence[Difference]) -> Row:
        kept = (each.clue for each in evidence.differences if each not in removed)
        unasked: Row = (
            {"probe_attention_mask": []} if any(e.about == "probe" for e in removed) else {}
        )
        return features | unasked | {"clues": featurizer.clue_ids(kept), "base_answers": answers}

    def rescore(groups: Sequence[Sequence[Difference]]) -> list[RowOutput]:
        return list(pipeline.outputs(map(without, groups)))

    return _measured(find_reasons(evidence), rescore, output, config)


def explain_align(pipeline: Any, row: Row, features: Row, output: RowOutput) -> list[Row]:
    """Shut the gates of each reason's words, links and shifts."""
    model, featurizer = pipeline.model, pipeline.processor.featurizer
    lengths = [features["word_sides"].count(side) for side in (0, 1)]
    sentences = [featurizer.as_read(row, *each) for each in zip(SIDES, lengths, strict=True)]
    evidence = find_evidence(sentences[0], sentences[1], model.config.meaning_version, whole=True)
    links = [(n, link) for n, each in enumerate(evidence.readings) for link in each.marks.links]

    def rescore(groups: Sequence[Sequence[Difference]]) -> list[RowOutput]:
        # The first row keeps all its evidence. The links get one more of padding, as in the layer.
        sizes = {"words": sum(lengths), "shifts": sum(lengths), "links": len(links) + 1}
        gates = {name: torch.ones(1 + len(groups), size) for name, size in sizes.items()}
        for number, group in enumerate(groups, 1):
            for each in group:
                words = [*each.words[0], *(lengths[0] + word for word in each.words[1])]
                gates["shifts" if each.clue["type"] == "shift" else "words"][number, words] = 0
                if each.link:
                    gates["links"][
                        number, links.index((SIDES.index(each.clue["side"]), each.link))
                    ] = 0
        batch = pipeline.processor.collator([features] * (1 + len(groups)))
        batch |= {f"kept_{name}": gate for name, gate in gates.items()}
        with torch.no_grad():
            pooled = model.syntaxbert(
                **{k: v.to(model.device) for k, v in batch.items()}
            ).pooler_output
            logits = model.classifier(pooled).float().cpu()
        return split_rows(output.logits + logits[1:] - logits[0])

    return _measured(find_reasons(evidence)[1:], rescore, output, model.config)
