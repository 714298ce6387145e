"""Tasks other than NLI, from the command line."""

import json

import numpy as np
import pytest
from huggingface_hub import ModelCard
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from syntaxbert.evaluation.task_metrics import row_shares, task_report
from syntaxbert.preprocessing.tasks import CLASSES, NLI, REGRESSION, Task
from tests.helpers import lines, pairs, weights, write

ROWS = pairs(12)


def table(path, labels, header="a\tb\ty"):
    cells = (
        f"{row['premise']}\t{row['hypothesis']}\t{labels[n % len(labels)]}"
        for n, row in enumerate(ROWS)
    )
    path.write_text("\n".join([header, *cells]))
    return path


def results(run):
    return json.loads((run.folder / "all_results.json").read_text())


@pytest.mark.parametrize(
    ("values", "kind", "labels"),
    [
        (["10", "2", "2.0", "-1"], CLASSES, ("-1", "2", "10")),
        (["1", "0,5"], REGRESSION, ("LABEL_0",)),
        (["Positive", "positive", "neutral"], CLASSES, ("neutral", "positive")),
        (["duplicate", "not_duplicate"], CLASSES, ("not_duplicate", "duplicate")),
        (["acceptable", "unacceptable"], CLASSES, ("unacceptable", "acceptable")),
        (["Entailment", "contradicton"], NLI, Task().labels),
    ],
)
def test_the_labels_tell_the_task(values, kind, labels):
    assert Task.infer(values) == (kind, labels)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=2))
@pytest.mark.filterwarnings("ignore")
def test_metrics_equal_scikit_learns_and_scipys(cases):
    gold, predicted = map(list, zip(*cases, strict=True))
    found = task_report([{"label": each} for each in gold], predicted, Task(CLASSES, tuple("abc")))
    assert found["matthews_correlation"] == pytest.approx(
        metrics.matthews_corrcoef(gold, predicted)
    )
    macro = row_shares("macro_f1", gold, predicted, Task(CLASSES, tuple("abc"))).mean()
    assert macro == pytest.approx(metrics.f1_score(gold, predicted, average="macro"))
    first, second = ([ord(each) ** 3 for each in side] for side in (gold, predicted))
    assume(len(set(first)) > 1 < len(set(second)))
    found = task_report([{"label": e} for e in first], list(map(str, second)), Task(REGRESSION))
    assert found["pearson"] == pytest.approx(stats.pearsonr(first, second)[0], abs=1e-9)
    assert found["spearmanr"] == pytest.approx(stats.spearmanr(first, second)[0], abs=1e-9)


def test_the_rows_shares_give_the_spread_of_a_correlation():
    samples = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], (300, 200))
    shares = np.array([row_shares("pearson", *each.T, Task(REGRESSION)) for each in samples])
    assert shares.std(1).mean() / 200**0.5 == pytest.approx(shares.mean(1).std(), rel=0.15)


@pytest.mark.parametrize(
    ("architecture", "columns", "labels", "metric"),
    [
        ("dc", ["a"], ["Good", "bad", "good"], "matthews_correlation"),
        ("align", ["a", "b"], [0, 1.5, 4.2], "pearson"),
        ("bert", ["a", "b"], [1, 2, 3, 4, 5], "macro_f1"),
    ],
)
def test_a_task_from_training_to_comparison(
    architecture, columns, labels, metric, train, cli, tmp_path
):
    path, reading = (
        table(tmp_path / "f.tsv", labels),
        ["--text_columns", *columns, "--label_column", "y"],
    )
    flags = ["--architecture", architecture, "--parser", "spacy", "--metric_name", metric, *reading]
    flags += ["--train_file", path, "--validation_file", path, "--drop_overlap", False]
    run, other = (
        train(*flags),
        train(*flags, "--seed", 1, "--eval_do_concat_batches", False, name="b"),
    )
    cli("predict", run.folder, path, "--output", tmp_path / "p.jsonl")
    assert [(each["label"], each["truncated"]) for each in lines(tmp_path / "p.jsonl")] == [
        (pytest.approx(each["label"], abs=1e-5), False)
        for each in lines(run.folder / "predictions_validation.jsonl")
    ]
    scores = json.loads(cli("score", path, tmp_path / "p.jsonl", *reading, "--json").out)
    assert scores[metric] == pytest.approx(results(run)[f"eval_{metric}"], abs=1e-3)
    assert "Overall" in cli("score", path, tmp_path / "p.jsonl", *reading).out
    assert ModelCard.load(run.folder / "README.md").data.eval_results[0].metric_type == metric
    report = json.loads(
        cli("compare", run.folder, other.folder, "--json", "--output_dir", tmp_path).out
    )
    mean = (results(run)[f"eval_{metric}"] + results(other)[f"eval_{metric}"]) / 2
    assert report["systems"][architecture]["scores"]["validation"]["mean"] == pytest.approx(
        mean, abs=1e-4
    )
    cli("annotate", path, tmp_path / "parsed.jsonl", "--parser", "spacy", *reading)
    again = cli("predict", run.folder, tmp_path / "parsed.jsonl").out
    assert lines(again) == lines(tmp_path / "p.jsonl")
    assert "Prediction" in cli("show", run.folder, *["It ran."] * len(columns)).out


@pytest.mark.parametrize(
    ("labels", "flags", "cause"),
    [
        (["entailment", "neutral", "contradicton"], [], '"contradicton" is not one of'),
        ([1.5, "high"], [], '"high" is not a number'),
        (["x"], [], "a task needs two"),
        ([0, 1], ["--metric_name", "pearson"], "does not fit"),
        ([0, 1], ["--augment", "all"], "--augment makes NLI pairs"),
        ([0, 1], ["--text_columns", "c"], "found no c column"),
        ([0, 1], ["--architecture", "align", "--text_columns", "a"], "two text columns"),
    ],
)
def test_mistakes_are_named(labels, flags, cause, train, tmp_path):
    path = table(tmp_path / "f.tsv", labels, "a\tb\tlabel")
    start = ["--architecture", "bert", "--train_file", path, "--text_columns", "a", "b"]
    assert cause in train(*start, *flags, status=2).err


def test_a_checkpoint_takes_other_labels_only_when_told(train, checkpoint, tmp_path):
    flags = ["--model_name_or_path", checkpoint, "--text_columns", "a", "--train_file"]
    flags += [table(tmp_path / "f.tsv", ["x", "y"], "a\tb\tlabel")]
    assert "--ignore_mismatched_sizes" in train(*flags, status=2).err
    assert len(weights(train(*flags, "--ignore_mismatched_sizes").folder)["classifier.bias"]) == 2


def test_smoothing_takes_two_way_rows_and_unjoined_batches_the_same_scores(train, tmp_path):
    rows = [row | {"label": "non-entailment"} if n % 2 else row for n, row in enumerate(ROWS)]
    flags = ["--train_file", write(tmp_path / "two.jsonl", rows), "--label_smoothing_factor", 0.1]
    flags += ["--validation_file", tmp_path / "two.jsonl", "--per_device_eval_batch_size", 5]
    flags += ["--drop_overlap", False]
    joined, apart = train(*flags), train(*flags, "--eval_do_concat_batches", False, name="b")
    assert results(joined)["eval_accuracy"] == results(apart)["eval_accuracy"]
    assert lines(joined.folder / "predictions_validation.jsonl") == lines(
        apart.folder / "predictions_validation.jsonl"
    )
