import json
from concurrent.futures import ThreadPoolExecutor

import evaluate
import pytest
from sklearn.metrics import confusion_matrix, f1_score

from syntaxbert import metric_path
from syntaxbert.evaluation.metrics import decide, report
from tests.helpers import DATA, needs_data, pairs, plain, write

UNSURE = {"entailment": 0.4, "neutral": 0.3, "contradiction": 0.3}


def test_two_way_sets_sum_probabilities_unless_told_otherwise():
    two_way, three_way = ["entailment", "non-entailment"], ["entailment", "neutral"]
    assert decide(two_way, [UNSURE] * 2) == ["non-entailment"] * 2
    assert (
        decide(two_way, [UNSURE] * 2, "argmax")
        == decide(three_way, [UNSURE] * 2)
        == ["entailment"] * 2
    )


def test_class_scores_agree_with_scikit_learn():
    rows, predicted = pairs(60), [row["label"] for row in pairs(60, seed=1)]
    scores, gold = report(rows, predicted, by=["kind"]), [row["label"] for row in rows]
    assert scores["macro_f1"] == pytest.approx(f1_score(gold, predicted, average="macro"))
    matrix = [list(row.values()) for row in scores["confusion"].values()]
    assert matrix == confusion_matrix(gold, predicted, labels=list(scores["confusion"])).tolist()
    assert sum(group["n"] for group in scores["by"]["kind"].values()) == 60


def test_score_joins_by_id_and_round_trips_the_hans_file(cli, tmp_path):
    rows = plain(pairs(10))
    gold = write(tmp_path / "gold.jsonl", rows)
    predicted = [{"id": row["id"], "label": row["label"]} for row in reversed(rows)]
    predicted[0]["label"] = "neutral" if predicted[0]["label"] != "neutral" else "entailment"
    first = cli(
        "score",
        gold,
        write(tmp_path / "p.jsonl", predicted),
        "--json",
        "--write_hans",
        tmp_path / "p.csv",
    )
    assert [json.loads(first.out)[key] for key in ("accuracy", "n")] == [0.9, 10]
    assert cli("score", gold, tmp_path / "p.csv", "--json").out == first.out
    for cause, wrong in {
        "missing": predicted[1:],
        "repeated": [*predicted, predicted[0]],
        "unknown": [*predicted, {"id": "other", "label": "neutral"}],
    }.items():
        assert cause in cli("score", gold, write(tmp_path / "p.jsonl", wrong), status=2).err


@needs_data
def test_the_hans_authors_predictions_give_their_six_figures(cli):
    files = DATA / "parsed/hans.jsonl.gz", DATA / "original/hans_bert_preds.txt"
    groups = json.loads(cli("score", *files, "--json").out)["by"]
    figures = [each["accuracy"] for each in groups["heuristic_and_label"].values()]
    assert figures == [0.9844, 0.1612, 0.9464, 0.1640, 0.9932, 0.0386]
    assert len(groups["subcase"]) == 30


@pytest.mark.parametrize(
    ("name", "columns", "breakdown", "group"),
    [
        ("hans", {"heuristic": ["h", "h"], "subcase": ["a", "b"]}, "subcase", "b"),
        ("med", {"genre": ["x:upward_monotone", "x:downward_monotone:npi"]}, "tag", "npi"),
        ("breaking_nli", {"category": ["a", "b"]}, "category", "b"),
        ("nli", {"by": {"tags": [["a"], ["a", "b"]]}}, "tags", "b"),
    ],
)
def test_evaluate_modules_load_offline(name, columns, breakdown, group):
    for predictions in (["neutral", "neutral"], [1, 1], [[0.1, 0.8, 0.1]] * 2):
        metric = evaluate.load(metric_path(name), keep_in_memory=True)
        scores = metric.compute(
            predictions=predictions, references=["entailment", "neutral"], **columns
        )
        assert (scores["accuracy"], scores["by"][breakdown][group]) == (
            0.5,
            {"accuracy": 1, "n": 1},
        )


def test_an_evaluate_module_gathers_from_several_ranks(tmp_path):
    options = {"num_process": 2, "experiment_id": "shared", "cache_dir": str(tmp_path)}
    metrics = [evaluate.load(metric_path("breaking_nli"), process_id=n, **options) for n in (0, 1)]

    def work(rank):
        return metrics[rank].compute(predictions=[rank], references=[0], category=[str(rank)])

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(work, (0, 1))
    assert (first["accuracy"], first["n"], second) == (0.5, 2, None)
