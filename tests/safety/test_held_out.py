"""A score is on rows that the model did not train on, and each labelled row counts once."""

import json
import math

import pytest
from torch.testing import assert_close

from syntaxbert.evaluation.outcomes import read_outcomes
from syntaxbert.evaluation.seen import FEW_SHOT_FILE, SEEN_FILE
from syntaxbert.preprocessing.rows import LABELS
from syntaxbert.training import held_out
from tests.graft.conftest import saved
from tests.helpers import lines, pairs, plain, weights, write

BERT = ("--architecture", "bert")
TRAINED = pairs(32)  # The `train` fixture's rows.
FRESH = [row | {"label": LABELS[number % 3]} for number, row in enumerate(pairs(44)[32:])]


def results(run):
    return json.loads((run.folder / "all_results.json").read_text())


def test_the_overlap_is_dropped_unless_asked_for(train, tmp_path):
    shouted = [row | {"premise": row["premise"].upper() + "!"} for row in TRAINED[:5]]
    flags = [*BERT, "--validation_file", write(tmp_path / "dev.jsonl", shouted + FRESH)]
    found = results(train(*flags))
    assert (found["train_samples"], found["eval_samples"]) == (27, 17)
    assert results(train(*flags, "--drop_overlap", False, name="b"))["train_samples"] == 32
    refused = train(*BERT, "--validation_file", tmp_path / "train.jsonl", name="c", status=2)
    assert "nothing is left" in refused.err and "--drop_overlap false" in refused.err


def test_a_corpus_that_holds_the_training_rows_is_labelled_whole_and_scored_on_the_rest(
    train, tmp_path
):
    run = train(*BERT, "--test_file", write(tmp_path / "corpus.jsonl", FRESH + TRAINED))
    predicted = lines(run.folder / "predictions.jsonl")
    assert (results(run)["train_samples"], len(predicted)) == (32, 44)
    right = [line["label"] == row["label"] for line, row in zip(predicted, FRESH, strict=False)]
    assert results(run)["predict_accuracy"] == sum(right) / 12
    assert ["trained_on" in line for line in predicted] == [False] * 12 + [True] * 32


def test_later_scores_leave_out_what_a_run_and_its_start_trained_on(train, cli, tmp_path):
    first = train(*BERT).folder
    more = write(tmp_path / "more.jsonl", FRESH[:2])
    second = train(*BERT, "--model_name_or_path", first, "--train_file", more, name="b").folder
    rows = write(tmp_path / "rows.jsonl", TRAINED[:5] + FRESH)
    command = ["compare", second, saved(tmp_path / "base"), "--json"]
    command += ["--output_dir", tmp_path / "r"]
    result = cli(*command, "--eval_sets", rows)
    report = json.loads(result.out)
    assert (report["sets"], report["left_out"]) == ({"rows": 10}, {"rows": 7})
    assert "trained on 7 rows" in result.err
    assert (
        "trained on all 32"
        in cli(*command, "--eval_sets", first.parent / "train.jsonl", status=2).err
    )
    everything = cli(*command, "--eval_sets", rows, "--drop_overlap", "false")
    assert json.loads(everything.out)["sets"] == {"rows": 17}

    scoring = ["train", "--model_name_or_path", second, "--validation_file", rows]
    cli(*scoring, "--output_dir", tmp_path / "scored")
    assert len(read_outcomes(tmp_path / "scored")["sets"]["validation"]["ids"]) == 10
    (second / SEEN_FILE).write_text("cut short")
    assert "is damaged" in cli(*command, "--eval_sets", rows, status=2).err


def test_stored_answers_on_fitted_rows_are_left_out_of_a_named_set(train, cli, tmp_path):
    rows = write(tmp_path / "rows.jsonl", TRAINED[:5] + FRESH)
    folder = train(*BERT, "--eval_sets", rows, "--drop_overlap", False).folder
    command = ["compare", folder, "--json", "--output_dir", tmp_path / "r"]
    assert "trained on 5 of the 17 rows" in cli(*command).err
    report = json.loads(cli(*command, "--eval_sets", rows).out)
    predicted = lines(folder / "predictions_rows.jsonl")[5:]
    right = sum(line["label"] == row["label"] for line, row in zip(predicted, FRESH, strict=True))
    assert report["systems"]["bert"]["scores"]["rows"]["mean"] == pytest.approx(right / 12)
    assert report["left_out"] == {"rows": 5}


def test_a_few_shot_run_names_its_held_out_rows_and_is_scored_again_without_them(
    train, cli, tmp_path
):
    rows = [row | {"subcase": "ab"[number % 2]} for number, row in enumerate(plain(TRAINED))]
    path = write(tmp_path / "cases.jsonl", rows)
    flags = ["--train_file", path, "--eval_sets", path, "--few_shot", 2, "--few_shot_pool", 5]
    folder = train(*BERT, *flags).folder
    ids = json.loads((folder / FEW_SHOT_FILE).read_text())
    scored = read_outcomes(folder)["sets"]["cases"]["ids"]
    assert len(ids["trained"]) == 4 and set(ids["trained"]) < set(ids["held_out"])
    assert sorted(scored + ids["held_out"]) == sorted(row["id"] for row in rows)
    command = ["compare", folder, "--eval_sets", f"again={path}", "--output_dir", tmp_path / "r"]
    scores = json.loads(cli(*command, "--json").out)["systems"]["bert"]["scores"]
    assert scores["again"] == scores["cases"]


def test_a_run_of_an_earlier_release_resumes_on_the_rows_that_it_began_with(
    train, tmp_path, monkeypatch
):
    flags = [*BERT, "--save_strategy", "steps", "--save_steps", 1, "--max_train_samples", 16]
    flags += ["--train_file", f"{tmp_path / 'train.jsonl'}@24"]
    flags += ["--validation_file", write(tmp_path / "dev.jsonl", TRAINED[:12])]
    with monkeypatch.context() as earlier:
        earlier.setattr(held_out.RowChooser, "_continues_earlier_release", True)
        whole = train(*flags, "--drop_overlap", False).folder
    resumed = train(*flags, "--resume_from_checkpoint", whole / "checkpoint-1", name="b")
    assert results(resumed)["train_samples"] == 16
    assert_close(weights(resumed.folder), weights(whole), atol=0, rtol=0)


def test_every_labelled_row_counts_once_and_no_other_does(train, tmp_path):
    unlabelled = [row | {"label": None} for row in pairs(12, seed=3)]
    flags = ["--validation_file", write(tmp_path / "dev.jsonl", FRESH + unlabelled)]
    flags += ["--per_device_eval_batch_size", 7, "--dataloader_drop_last"]
    run = train(*BERT, *flags, "--eval_strategy", "epoch", "--prediction_loss_only")
    predicted = zip(lines(run.folder / "predictions_validation.jsonl"), FRESH, strict=False)
    loss = sum(-math.log(line["scores"][row["label"]]) for line, row in predicted) / 12
    log = json.loads((run.folder / "trainer_state.json").read_text())["log_history"]
    during = next(entry for entry in log if "eval_loss" in entry)
    for found in (during, results(run)):
        assert found["eval_loss"] == pytest.approx(loss, abs=1e-6)
    assert during["eval_accuracy"] == results(run)["eval_accuracy"]
