"""`score` and the Evaluate module on the lines of `verify`."""

import json
from statistics import mean

import evaluate
import pytest
from hypothesis import given
from hypothesis import strategies as st

from syntaxbert import InputError, metric_path
from syntaxbert.evaluation.thresholds import detection_scores
from syntaxbert.preprocessing.pair_keys import text_digest
from tests.helpers import write

SCORES = [0.9, 0.45, 0.35, 0.4, 0.25, 0.2, 0.1]
SUPPORTED = [1, 1, 1, 0, 0, 0, 0]
# At 0.42, two of three are accepted and all four rejected. At 0.3, three and three.
EXPECTED = {
    "balanced_accuracy": 5 / 6,
    "auc": 11 / 12,
    "best_threshold": 0.3,
    "best_balanced_accuracy": 7 / 8,
    "accuracy": 6 / 7,
}


def figures(found):
    return {name: found[name] for name in EXPECTED}


@given(st.lists(st.tuples(st.booleans(), st.floats(0, 1) | st.just(0.5)), min_size=1, max_size=20))
def test_the_figures_equal_those_of_trying_every_pair_and_threshold(rows):
    gold, scores = zip(*rows, strict=True)
    found = detection_scores(gold, scores, [each >= 0.5 for each in scores])
    good, bad = ([score for label, score in rows if label == kind] for kind in (True, False))
    if not (good and bad):
        assert set(found.values()) == {None}
        return

    def balanced(cut):
        return (mean(each >= cut for each in good) + mean(each < cut for each in bad)) / 2

    assert found["balanced_accuracy"] == pytest.approx(balanced(0.5))
    assert found["auc"] == pytest.approx(mean((a > b) + (a == b) / 2 for a in good for b in bad))
    best = pytest.approx(max(map(balanced, scores)))
    assert balanced(found["best_threshold"]) == best
    assert found["best_balanced_accuracy"] == best


def test_score_takes_each_label_as_the_threshold_of_verify_chose_it(cli, tmp_path):
    documents = ["A long source. " * 20_000, ["Two", "passages."], *"cdefg"]
    rows, lines = [], []
    for number, (document, score) in enumerate(zip(documents, SCORES, strict=True)):
        claim = f"Claim {number}."
        rows.append({"dataset": "d", "doc": document, "claim": claim, "label": SUPPORTED[number]})
        line = {"id": number + 1, "label": "entailment" if score >= 0.42 else "non-entailment"}
        line["scores"] = {"entailment": score, "non-entailment": 1 - score}
        line["digest"] = text_digest({"premise": document, "hypothesis": claim})
        lines.append(line | {"claims": [{"text": claim}]})
    files = write(tmp_path / "gold.jsonl", rows[::-1]), write(tmp_path / "lines.jsonl", lines)
    found = json.loads(cli("score", *files, "--json", "--by", "dataset").out)
    assert figures(found) == figures(found["by"]["dataset"]["d"]) == pytest.approx(EXPECTED)
    assert "0.9167" in cli("score", *files).out

    write(files[0], [{"source": row["doc"], "claim": row["claim"], "label": 1} for row in rows])
    assert "--label_map" in cli("score", *files, status=2).err
    found = json.loads(cli("score", *files, "--json", "--label_map", "1=supported").out)
    assert (found["accuracy"], found["auc"]) == (2 / 7, None)


def test_the_evaluate_module_gives_the_same_and_never_guesses_what_1_means():
    metric = evaluate.load(metric_path("verify"), keep_in_memory=True)
    inputs = {"predictions": SCORES, "references": SUPPORTED, "threshold": 0.42}
    assert figures(metric.compute(**inputs, supported=1)) == pytest.approx(EXPECTED)
    with pytest.raises(InputError, match="supported=1"):
        metric.compute(**inputs)
    with pytest.raises(InputError, match="probability"):
        metric.compute(predictions=[3.2], references=["supported"])
