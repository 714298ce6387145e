"""A run knows what it is, and loses nothing."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from torch.testing import assert_close
from transformers import Trainer

from syntaxbert.cli import main
from syntaxbert.core.writing import locked
from syntaxbert.evaluation.outcomes import read_outcomes, write_outcomes
from syntaxbert.evaluation.seen import seen_by
from syntaxbert.preprocessing.pair_keys import pair_key
from tests.helpers import lines, pairs, plain, weights, write
from tests.safety.conftest import contents


def as_released(folder):
    """Remove what the released code did not write."""
    for path in folder.rglob("config.json"):
        settings = json.loads(path.read_text())
        del settings["run_identity"]
        path.write_text(json.dumps(settings))
    outcomes = read_outcomes(folder)
    write_outcomes(folder, {key: value for key, value in outcomes.items() if key != "identity"})


def test_resume_refuses_a_changed_run_and_touches_nothing(base, tmp_path):
    folder = base().folder
    shutil.rmtree(folder / "checkpoint-6")
    before, other = contents(folder), write(tmp_path / "other.jsonl", pairs(32, seed=5))
    for flag, value in {
        "seed": 7,
        "train_file": other,
        "max_words": 3,
        "structure_control": "random",
        "learning_rate": 0.1,
        "weight_decay": 0.5,
        "graph_order": "dep_first",
        "architecture": "bert",
        "max_steps": 9,
    }.items():
        assert flag in base("--resume_from_checkpoint", f"--{flag}", value, status=2).err
    write(tmp_path / "train.jsonl", pairs(32, seed=5))
    assert "training data" in base("--resume_from_checkpoint", status=2).err
    assert contents(folder) == before


def test_a_finished_run_trains_no_further(base, tmp_path):
    folder = base().folder
    before, trained = contents(folder), weights(folder)
    moved = shutil.copy(tmp_path / "train.jsonl", tmp_path / "moved.jsonl")
    flags = ["--resume_from_checkpoint", "--train_file", moved, "--logging_steps", 1]
    assert "nothing to resume" in base(*flags).err
    assert contents(folder) == before
    base(*flags, "--test_file", write(tmp_path / "test.jsonl", pairs(32, seed=9)))
    assert len(lines(folder / "predictions.jsonl")) == 32
    (folder / "outcomes.json.gz").unlink()  # As a kill during the scoring leaves it.
    base(*flags)
    assert json.loads((folder / "trainer_state.json").read_text())["global_step"] == 6
    assert_close(weights(folder), trained, atol=0, rtol=0)


@pytest.mark.parametrize("seed", range(3))
def test_a_run_stopped_at_random_points_equals_an_unbroken_one(seed, base, monkeypatch):
    generator, step = random.Random(seed), Trainer.training_step
    flags = ["--architecture", ("dc", "align", "sembert")[seed], "--dropout", 0.2]
    flags += ["--max_steps", 9, "--save_steps", generator.choice([1, 2]), "--seed", seed]
    whole = base(*flags, name="whole").folder
    stops = sorted(generator.sample(range(2, 9), 3))

    def stopping(trainer, *arguments, **options):
        if stops and trainer.state.global_step == stops[0]:
            stops.pop(0)
            os.kill(os.getpid(), signal.SIGTERM)
        return step(trainer, *arguments, **options)

    monkeypatch.setattr(Trainer, "training_step", stopping)
    base(*flags, status=143)
    while stops:
        base(*flags, "--resume_from_checkpoint", status=143)
    assert_close(
        weights(base(*flags, "--resume_from_checkpoint").folder), weights(whole), atol=0, rtol=0
    )


def test_a_run_resumed_elsewhere_ends_with_its_own_best_checkpoint(base, tmp_path):
    flags = ["--architecture", "bert", "--eval_strategy", "steps", "--eval_steps", 1]
    flags += ["--save_steps", 1, "--save_total_limit", 0, "--load_best_model_at_end"]
    # With the highest loss as the best, the best comes early.
    flags += ["--validation_file", tmp_path / "train.jsonl", "--drop_overlap", False]
    flags += ["--metric_for_best_model", "loss", "--greater_is_better", True]
    whole = base(*flags, "--warmup_steps", 0).folder
    state = json.loads((whole / "trainer_state.json").read_text())
    best = f"checkpoint-{state['best_global_step']}"
    assert state["best_global_step"] < 5
    moved = whole.rename(tmp_path / "moved")
    other = base(*flags, "--seed", 1).folder  # It takes the path that the saved state names.
    flags += ["--warmup_steps", 0, "--resume_from_checkpoint"]
    for step in (5, 6):
        resumed = base(*flags, moved / f"checkpoint-{step}", name=f"from-{step}").folder
        assert_close(weights(resumed), weights(moved / best), atol=0, rtol=0)
    shutil.rmtree(moved / best)
    shutil.copytree(other / best, moved / best)
    refused = base(*flags, moved / "checkpoint-5", name="refused", status=2)
    assert "another run's" in refused.err and not refused.folder.exists()


def test_a_checkpoint_without_its_optimiser_is_not_resumed(base):
    flags = ["--architecture", "bert", "--save_only_model"]
    folder = base(*flags).folder
    flags += ["--resume_from_checkpoint", folder / "checkpoint-3"]
    assert "--model_name_or_path" in base(*flags, name="other", status=2).err
    assert "nothing to resume" in base(*flags).err


def test_each_step_knows_the_rows_that_it_trained_on(base, tmp_path):
    step = (base("--architecture", "bert").folder / "checkpoint-3").rename(tmp_path / "step")
    assert seen_by(step).trained == set(map(pair_key, pairs(32)))


def test_a_role_tagger_does_not_train_on_its_validation_file(tagger_command, cli, tmp_path):
    command = [*tagger_command, "--output_dir", tmp_path / "srl"]
    same = ["--validation_file", tmp_path / "treebank.jsonl"]
    assert "nothing is left" in cli(*command, *same, status=2).err
    assert "2 training sentences are in the validation file" in cli(*command).err


def test_a_released_run_resumes_and_compares_with_a_warning(base, cli, tmp_path):
    folder, other = base().folder, base("--seed", 7, name="other").folder
    trained = weights(folder)
    as_released(folder)
    result = cli("compare", folder, other, "--json", "--output_dir", tmp_path)
    assert "earlier release" in result.err
    assert json.loads(result.out)["systems"]["dc"]["seeds"] == [7, 42]
    shutil.rmtree(folder / "checkpoint-6")
    (folder / "outcomes.json.gz").unlink()
    for flag, value in (("learning_rate", 0.1), ("graph_order", "dep_first"), ("seed", 7)):
        assert flag in base("--resume_from_checkpoint", f"--{flag}", value, status=2).err
    assert "earlier release" in base("--resume_from_checkpoint").err
    assert_close(weights(folder), trained, atol=0, rtol=0)


def test_compare_keeps_unlike_runs_apart_and_names_the_difference(base, cli, tmp_path):
    def compared(*flags):
        other = base("--seed", 7, "--overwrite_output_dir", *flags, name="other").folder
        result = cli("compare", first, other, "--json", "--output_dir", tmp_path)
        return json.loads(result.out), result.err

    first = base().folder
    report, warnings = compared()
    assert (list(report["systems"]), report["differences"], "warning" in warnings) == (
        ["dc"],
        {},
        False,
    )
    changes = {"max_train_samples": 8, "max_words": 3, "weight_decay": 0.5, "dropout": 0.5}
    for flag, value in (changes | {"two_way_rule": "argmax"}).items():
        report, _ = compared(f"--{flag}", value)
        assert (list(report["differences"]), len(report["systems"])) == ([flag], 2)
    assert "warning" not in compared("--architecture", "bert")[1]
    _, warnings = compared(
        "--architecture", "bert", "--learning_rate", 0.1, "--max_train_samples", 8
    )
    assert "learning_rate" in warnings and "max_train_samples" in warnings


def test_runs_that_continue_from_seeds_of_one_system_are_seeds_too(base, cli, tmp_path):
    for seed in (1, 2):
        start = base("--seed", seed, "--max_steps", 1, name=f"first-{seed}").folder
        base("--seed", seed, "--max_steps", 1, "--model_name_or_path", start, name=f"next/{seed}")
    report = json.loads(cli("compare", tmp_path / "next", "--json", "--output_dir", tmp_path).out)
    assert report["systems"]["dc"]["seeds"] == [1, 2]


def recipe(encoder, folder, **settings):
    files = {"train_file": pairs(16), "validation_file": pairs(8, seed=1)}
    settings |= {key: str(write(folder / f"{key}.jsonl", rows)) for key, rows in files.items()}
    settings |= {"model_name_or_path": str(encoder), "output_dir": str(folder / "out")}
    path = write(folder / "recipe.json", [settings])
    return ["compare", path, "--architectures", "bert", "--seeds", "1"]


def test_compare_never_reuses_a_stale_run(encoder, cli, tmp_path, monkeypatch):
    def in_this_process(command):
        main(command[3:])
        return 0

    monkeypatch.setattr("syntaxbert.training.grid.run_child", in_this_process)
    command = recipe(encoder, tmp_path, max_steps=1)
    cli(*command)
    assert "Starting" not in cli(*command).err
    for name, cause in (("validation_file", "rows of validation"), ("train_file", "training data")):
        write(tmp_path / f"{name}.jsonl", pairs(8, seed=3))
        assert cause in cli(*command, status=2).err


def test_a_signal_to_compare_ends_its_run_and_leaves_nothing(encoder, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    command = recipe(encoder, tmp_path, max_steps=10**6, save_steps=20)
    parent = subprocess.Popen(
        [sys.executable, "-m", "syntaxbert", *command],
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        while parent.poll() is None and not list(tmp_path.glob("out/*/*/checkpoint-*")):
            time.sleep(0.1)
        parent.terminate()
        assert parent.wait(60) == 143
        with pytest.raises(ProcessLookupError):
            os.killpg(parent.pid, 0)
    finally:
        subprocess.run(["pkill", "-KILL", "-g", str(parent.pid)])
    assert not [*scratch.glob("syntaxbert-*"), *(tmp_path / "out").rglob(".*")]


def test_a_second_run_cannot_share_the_folder(base, tmp_path):
    with locked(tmp_path / "run"):
        assert "in use by another run" in base(status=2).err
    assert not list(base().folder.glob(".*"))


def test_a_diverged_run_fails_and_replaces_nothing(base, cli, tmp_path):
    for steps in (1, 6, 500):
        flags = ["--learning_rate", 1e30, "--warmup_steps", 0, "--max_steps", steps]
        run = base(*flags, "--save_steps", 1000, name="nan", status=2)
        assert "not finite" in run.err and not list(run.folder.glob("*.*"))
    folder = base().folder
    before = contents(folder)
    base(*flags, "--save_steps", 1000, "--overwrite_output_dir", status=2)
    assert contents(folder) == before


@pytest.mark.parametrize("has_earlier_run", [False, True])
def test_a_stop_during_scoring_loses_neither_the_new_weights_nor_the_finished_run(
    has_earlier_run, base, tmp_path, monkeypatch
):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    flags = ["--save_strategy", "no", "--seed", 1]
    whole = base(*flags, name="whole").folder
    assert not list(whole.glob("checkpoint-*"))
    before = contents(base("--save_strategy", "no").folder) if has_earlier_run else {}
    with monkeypatch.context() as broken:
        broken.setattr("syntaxbert.training.run.score_sets", full_disk)
        stopped = base(*flags, "--overwrite_output_dir", status=2)
    assert "disk may be full" in stopped.err and before.items() <= contents(stopped.folder).items()
    monkeypatch.setattr(Trainer, "train", None)
    base(*flags, "--resume_from_checkpoint")
    assert_close(weights(stopped.folder), weights(whole), atol=0, rtol=0)
    assert read_outcomes(stopped.folder)["sets"] == read_outcomes(whole)["sets"]
    assert not list(stopped.folder.glob("checkpoint-*"))


def test_a_run_never_writes_over_its_own_input(base, tmp_path):
    rows = write(base().folder / "predictions.jsonl", plain(pairs(4)))
    assert "is an input" in base("--test_file", rows, "--overwrite_output_dir", status=2).err
    assert lines(rows) == plain(pairs(4))


def test_names_stay_text_in_the_card(base, tmp_path):
    rows = write(tmp_path / "<img src=x>.jsonl", pairs(8))
    card = (base("--train_file", rows, name='<b>x"```').folder / "README.md").read_text()
    assert "<" not in card.replace("\\<", "") and card.count("```") == 2
    assert "\\<img src=x\\>" in card
