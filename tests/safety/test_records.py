"""What a run says of itself stays true, and its work can always be taken further."""

import json
import shutil
import sys
from contextlib import redirect_stdout

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification, Trainer

from syntaxbert.cli import main
from syntaxbert.evaluation.outcomes import read_outcomes, write_outcomes
from syntaxbert.evaluation.seen import seen_by
from syntaxbert.training import held_out
from tests.helpers import lines, pairs, weights, write
from tests.safety.conftest import contents
from tests.safety.test_held_out import BERT, FRESH, TRAINED, results
from tests.safety.test_runs import recipe
from tests.safety.test_scores import two_way

UNLABELLED = [row | {"label": None} for row in TRAINED[:31]]


@pytest.fixture
def in_this_process(monkeypatch):
    def run_child(command):
        with redirect_stdout(sys.stderr):
            main(command[3:])
        return 0

    monkeypatch.setattr("syntaxbert.training.grid.run_child", run_child)


def test_rows_without_labels_take_nothing_from_training(train, tmp_path):
    test = write(tmp_path / "test.jsonl", [*UNLABELLED, FRESH[0] | {"label": None}])
    dev = write(tmp_path / "dev.jsonl", FRESH + UNLABELLED)
    run = train(*BERT, "--test_file", test, "--validation_file", dev)
    assert results(run)["train_samples"] == 32
    marks = ["trained_on" in line for line in lines(run.folder / "predictions.jsonl")]
    assert marks == [True] * 31 + [False]
    refused = train(*BERT, "--test_file", write(test, TRAINED[:31]), name="b", status=2)
    assert "31 of the 32 training pairs" in refused.err
    files = ["--train_file", tmp_path / "train.jsonl", write(test, UNLABELLED)]
    assert "no labels to train on" in train(*BERT, *files, name="c", status=2).err


def test_a_run_that_began_by_holding_them_out_resumes_so(train, tmp_path, monkeypatch):
    flags = [*BERT, "--test_file", write(tmp_path / "test.jsonl", UNLABELLED[:8])]
    flags += ["--save_strategy", "steps", "--save_steps", 2]
    with monkeypatch.context() as earlier:
        earlier.setattr(held_out.RowChooser, "_holds_out_unlabelled", True)
        whole = train(*flags).folder
    resumed = train(*flags, "--resume_from_checkpoint", whole / "checkpoint-2", name="b")
    assert results(resumed)["train_samples"] == 24
    assert_close(weights(resumed.folder), weights(whole), atol=0, rtol=0)


def test_repeated_ids_are_refused_and_a_stored_runs_name_no_text(train, cli, tmp_path):
    rows = write(tmp_path / "rows.jsonl", [row | {"id": n % 6} for n, row in enumerate(FRESH)])
    assert "--id_column none" in train(*BERT, "--eval_sets", rows, status=2).err
    folder = train(*BERT, "--eval_sets", rows, "--id_column", "none").folder
    reports = ["--output_dir", tmp_path / "r", "--json"]
    assert "repeated rows" in cli("compare", folder, "--eval_sets", rows, *reports, status=2).err
    outcomes = read_outcomes(folder)
    for system, marks in (("bert", "0"), ("dc", "1")):
        outcomes["sets"]["rows"] |= {"ids": ["1", "2"] * 6, "correct": marks * 12}
        copy = shutil.copytree(folder, tmp_path / "runs" / system)
        write_outcomes(copy, outcomes | {"system": system})
    changes = json.loads(cli("compare", tmp_path / "runs", *reports).out)["changes"]
    assert [row["premise"] for row in changes] == [""] * 12


def test_a_copy_knows_its_rows_and_changed_weights_lose_their_scores(base, checkpoint, tmp_path):
    folder = base(*BERT).folder
    seen, model = seen_by(folder), AutoModelForSequenceClassification.from_pretrained(folder)
    model.save_pretrained(tmp_path / "copy")
    grown = type(model).from_encoder(str(folder), architecture="dep")
    grown.save_pretrained(tmp_path / "grown")
    assert seen.trained and seen_by(tmp_path / "copy") == seen_by(tmp_path / "grown") == seen
    model.save_pretrained(folder)
    assert read_outcomes(folder)["sets"] and (folder / "README.md").exists()
    with torch.no_grad():
        model.classifier.bias += 1
    model.save_pretrained(folder)
    scores = ("outcomes.json.gz", "all_results.json", "predictions_validation.jsonl", "README.md")
    assert not any((folder / name).exists() for name in scores) and seen_by(folder) == seen
    type(model).from_pretrained(checkpoint).save_pretrained(tmp_path / "copy")
    assert not seen_by(tmp_path / "copy").trained


@pytest.mark.parametrize("where", ["run", "elsewhere"])
def test_scoring_a_run_keeps_its_description(where, base, cli, tmp_path):
    flags = ["--seed", 7, "--learning_rate", 0.01, "--augment", "all", "--parser", "spacy"]
    folder = base(*BERT, *flags).folder
    before = read_outcomes(folder)
    command = ["train", "--model_name_or_path", folder, "--output_dir", tmp_path / where]
    command += ["--eval_sets", write(tmp_path / "more.jsonl", FRESH)]
    cli(*command, *(["--resume_from_checkpoint"] if where == "run" else []))
    after = read_outcomes(tmp_path / where)
    assert (after["seed"], after["system"]) == (7, "bert+augmented") and "more" in after["sets"]
    assert after["settings"] == before["settings"]


def test_a_two_way_score_says_so_everywhere(train, cli, tmp_path):
    sets = [write(tmp_path / "three.jsonl", FRESH), write(tmp_path / "two.jsonl", two_way(FRESH))]
    rows = write(tmp_path / "rows.jsonl", two_way(TRAINED))
    run = train(*BERT, "--train_file", rows, "--eval_sets", *sets)
    assert [key for key in results(run) if "two_way" in key] == ["eval_three_scored_two_way"]
    card = (run.folder / "README.md").read_text()
    assert "three, scored two-way" in card and card.count("Two-way accuracy") == 1
    scored = cli("score", sets[0], run.folder / "predictions_three.jsonl", "--json")
    assert json.loads(scored.out)["scored_two_way"]
    compared = cli("compare", run.folder, "--output_dir", tmp_path / "r")
    assert "three has three labels, and is scored two-way" in compared.out


@pytest.mark.parametrize("stop", [2, 5])
def test_a_run_keeps_the_checkpoint_that_it_started_from(stop, base, tmp_path, monkeypatch):
    start, step = base(*BERT).folder / "checkpoint-3", Trainer.training_step
    before = contents(start)
    flags = ["--model_name_or_path", start, "--save_steps", 1, "--save_total_limit", 1, "--seed", 1]
    whole = base(*flags, name="whole").folder

    def stopping(trainer, *given, **options):
        if trainer.state.global_step == stop:
            raise KeyboardInterrupt
        return step(trainer, *given, **options)

    with monkeypatch.context() as stopped:
        stopped.setattr(Trainer, "training_step", stopping)
        base(*flags, "--overwrite_output_dir", status=130)
    resumed = base(*flags, "--resume_from_checkpoint").folder
    assert_close(weights(resumed), weights(whole), atol=0, rtol=0)
    assert contents(start) == before
    assert "nothing to resume" in base(*flags, "--resume_from_checkpoint").err


@pytest.mark.parametrize("flags", [[], ["--augment", "all", "--parser", "spacy"]])
def test_a_finished_run_scores_a_set_without_the_rows_that_it_trained_on(flags, base, tmp_path):
    trained = weights(base(*BERT, *flags).folder)
    more = write(tmp_path / "more.jsonl", TRAINED[:1] + FRESH)
    run = base(*BERT, *flags, "--eval_sets", more, "--resume_from_checkpoint")
    assert results(run)["eval_more_samples"] == 12 and "eval_accuracy" in results(run)
    assert "| more |" in (run.folder / "README.md").read_text()
    assert_close(weights(run.folder), trained, atol=0, rtol=0)


def test_a_finished_grid_scores_an_added_set(encoder, cli, in_this_process, tmp_path, monkeypatch):
    command = [*recipe(encoder, tmp_path, max_steps=1), "--json"]
    cli(*command)
    monkeypatch.setattr(Trainer, "train", None)
    more = write(tmp_path / "more.jsonl", TRAINED[:1] + FRESH)
    assert json.loads(cli(*command, "--eval_sets", more).out)["sets"]["more"] == 12
    for path in tmp_path.glob("out/*/*/model.safetensors"):
        path.unlink()
    reports = ["--output_dir", tmp_path / "r"]
    refused = cli("compare", tmp_path / "out", "--eval_sets", f"MORE={more}", *reports, status=2)
    assert "Did you mean more?" in refused.err


def test_a_kill_in_the_first_save_needs_no_flag(base, tmp_path):
    torn = shutil.copytree(
        base(*BERT, name="a").folder / "checkpoint-3", tmp_path / "run/checkpoint-3"
    )
    (torn / "trainer_state.json").unlink()
    assert "Drop --resume" in base(*BERT, "--resume_from_checkpoint", status=2).err
    assert_close(weights(base(*BERT).folder), weights(tmp_path / "a"), atol=0, rtol=0)


def test_compare_takes_several_recipes(encoder, cli, in_this_process, tmp_path):
    _, first, *_ = recipe(encoder, tmp_path, max_steps=1)
    (second := tmp_path / "mid.yaml").write_text(f"extends: {first}\ndependency_labels: mid")
    flags = ["--architectures", "dep", "--seeds", 1, "--output_dir", tmp_path / "both", "--json"]
    systems = json.loads(cli("compare", first, second, *flags).out)["systems"]
    assert list(systems) == ["dep dependency_labels=fine", "dep dependency_labels=mid"]
    assert "only recipes" in cli("compare", second, tmp_path / "both", status=2).err


@pytest.mark.parametrize(
    ("name", "parent"), [("hans_5_shot", "thesis/mnli"), ("robust_help", "robust")]
)
def test_a_recipe_names_the_run_to_do_first(name, parent, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert f"Run the recipe {parent} first" in cli("train", name, status=2).err


def test_every_report_says_what_else_differs(base, cli, tmp_path):
    runs = [base(*BERT).folder, base("--compare_words", name="b").folder]
    printed = cli("compare", *runs, "--output_dir", tmp_path / "r").out
    texts = [
        (tmp_path / f"r/report.{end}").read_text() for end in ("html", "md", "tex", "json", "svg")
    ]
    for text in (printed, *texts):
        assert "The systems also differ in head_learning_rate" in text.replace("\\", "")
    assert texts[0].index("also differ") < texts[0].index("<table")


def test_a_role_model_does_not_train_on_rows_that_all_lack_frames(train, tmp_path):
    rows = [row | {"premise_frames": [], "hypothesis_frames": []} for row in pairs(100)]
    flags = ["--architecture", "sembert", "--train_file", write(tmp_path / "rows.jsonl", rows)]
    assert "has a role frame" in train(*flags, status=2).err
