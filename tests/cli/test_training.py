import json
import os
import socket

import pytest
import torch
import yaml
from accelerate.commands.config.config_args import load_config_from_file
from torch.testing import assert_close
from transformers import TrainingArguments

from syntaxbert.training.arguments import parse_arguments
from syntaxbert.training.optimization import TwoRateTrainer
from tests.helpers import ARCHITECTURES, ROOT, lines, pairs, python, tiny, weights, write


def results(folder):
    return json.loads((folder / "all_results.json").read_text())


def test_a_run_learns_and_writes_what_it_promises(train, tmp_path):
    rows = pairs(41, seed=1)
    two_way = [
        r | {"label": r["label"] if r["label"][0] == "e" else "non-entailment"} for r in rows
    ]
    files = [
        write(tmp_path / "two.jsonl", two_way),
        write(tmp_path / "test.jsonl", [r | {"label": None} for r in rows]),
    ]
    run = train(
        *("--validation_file", tmp_path / "train.jsonl", "--eval_sets", f"two={files[0]}"),
        *("--test_file", files[1], "--num_train_epochs", 25, "--head_schedule", "encoder"),
        *("--learning_rate", 5e-3, "--head_learning_rate", 1e-2, "--report_to", "tensorboard"),
        *("--drop_overlap", False),
    )
    scores, predictions = results(run.folder), lines(run.folder / "predictions.jsonl")
    assert scores["eval_accuracy"] > 0.8
    assert scores["train_runtime"] > 0
    assert [line["id"] for line in predictions] == [row["id"] for row in rows]
    right = [
        (p["scores"]["entailment"] > 0.5) == (r["label"][0] == "e")
        for p, r in zip(predictions, rows, strict=True)
    ]
    assert scores["eval_two_accuracy"] == sum(right) / 41
    assert list(run.folder.rglob("events.out.tfevents*"))
    assert "32 training pairs also occur in validation" in run.err
    assert "loss" not in run.out


def test_a_resumed_run_equals_an_unbroken_one(train):
    flags = [
        "--num_train_epochs",
        2,
        "--save_strategy",
        "steps",
        "--save_steps",
        3,
        "--dropout",
        0.3,
    ]
    whole = train(*flags, "--learning_rate", 1e-3).folder
    resume = ["--resume_from_checkpoint", whole / "checkpoint-6", "--learning_rate", 1e-3]
    assert_close(weights(train(*flags, *resume, name="b").folder), weights(whole), atol=0, rtol=0)


def test_an_align_run_saved_without_a_reading_loss_resumes_without_one(train):
    flags = ["--architecture", "align", "--save_strategy", "steps", "--save_steps", 2]
    whole = train(*flags, "--reading_loss", 0).folder
    config = whole / "checkpoint-2" / "config.json"
    settings = json.loads(config.read_text())
    del settings["reading_loss"]
    config.write_text(json.dumps(settings))
    flags += ["--resume_from_checkpoint", config.parent]
    assert_close(weights(train(*flags, name="b").folder), weights(whole), atol=0, rtol=0)
    assert "now it is 1.0" in train(*flags, "--reading_loss", 1, name="c", status=2).err


@pytest.mark.parametrize(
    "flags",
    [
        ["--per_device_train_batch_size", 2, "--gradient_accumulation_steps", 4],
        ["--gradient_checkpointing"],
        ["--pad_to_max_length"],
    ],
)
def test_these_flags_leave_the_result_alone(train, flags):
    # Adam would hide a wrongly scaled loss, and so would clipping.
    sgd = ["--optim", "sgd", "--learning_rate", 0.1, "--max_grad_norm", 0]
    first, second = train(*sgd).folder, train(*sgd, *flags, name="b").folder
    assert_close(weights(first), weights(second), atol=1e-5, rtol=1e-4)


def test_both_rates_follow_their_schedules(tmp_path):
    model, _ = tiny()
    arguments = TrainingArguments(
        tmp_path, learning_rate=1e-4, warmup_steps=0.1, gradient_accumulation_steps=2, use_cpu=True
    )
    trainer = TwoRateTrainer(
        model, arguments, train_dataset=[{}] * 160, head_learning_rate=1e-2, head_milestones=[1]
    )
    trainer.create_optimizer_and_scheduler(20)
    encoder = set(model.syntaxbert.encoder.parameters())
    for step in range(20):
        rates = {each: g["lr"] for g in trainer.optimizer.param_groups for each in g["params"]}
        linear, stepped = 1e-4 * min(step / 2, (20 - step) / 18), 1e-2 if step < 10 else 1e-3
        for parameter in model.parameters():
            assert rates[parameter] == pytest.approx(linear if parameter in encoder else stepped)
        trainer.optimizer.step()
        trainer.lr_scheduler.step()


def test_the_best_checkpoint_is_kept_in_bf16_with_length_grouping(train, tmp_path):
    run = train(
        *("--validation_file", write(tmp_path / "dev.jsonl", pairs(20, seed=1)), "--bf16"),
        *("--eval_strategy", "epoch", "--save_strategy", "epoch", "--load_best_model_at_end"),
        *("--num_train_epochs", 3, "--train_sampling_strategy", "group_by_length"),
    )
    state = json.loads((run.folder / "trainer_state.json").read_text())
    assert results(run.folder)["eval_accuracy"] == state["best_metric"]
    assert_close(weights(run.folder), weights(run.folder / state["best_model_checkpoint"]))


def test_two_processes_train_and_predict_each_row_once(encoder, cli, tmp_path):
    data = write(tmp_path / "rows.jsonl", pairs(21))
    script = tmp_path / "runs.py"
    script.write_text(
        "import sys\nfrom syntaxbert.training.run import main\n"
        f"for name in {ARCHITECTURES}:\n    main([*sys.argv[1:], '--architecture', name])"
    )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    python(
        *(
            "-m",
            "accelerate.commands.launch",
            "--config_file",
            ROOT / "configs/accelerate/cpu_two_processes.yaml",
        ),
        *("--main_process_port", port, script, "--model_name_or_path", encoder),
        *("--train_file", data, "--test_file", data, "--output_dir", tmp_path / "{architecture}"),
        *("--per_device_train_batch_size", 4, "--per_device_eval_batch_size", 4),
        *("--num_train_epochs", 1, "--ddp_find_unused_parameters", "False"),
        env=os.environ | {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1)},
    )
    for name in ARCHITECTURES:
        assert "| world_size | 2 |" in (tmp_path / name / "README.md").read_text()
        together, alone = (
            lines(tmp_path / name / "predictions.jsonl"),
            lines(cli("predict", tmp_path / name, data).out),
        )
        assert [line["id"] for line in together] == [row["id"] for row in pairs(21)]
        for first, second in zip(together, alone, strict=True):
            assert first["scores"] == pytest.approx(second["scores"], abs=1e-5)


@pytest.mark.parametrize(
    ("architecture", "column", "change", "cause"),
    [
        ("dc", "heads", lambda heads: [2, 1, *heads[2:]], "cycle"),
        ("dc", "heads", lambda heads: [99, *heads[1:]], "out of range"),
        ("dc", "heads", lambda heads: list(map(str, heads)), "whole numbers"),
        ("dc", "deprels", lambda labels: labels[1:], "same length"),
        ("dc", "deprels", lambda _: None, "missing"),
        ("dc", "tree", lambda tree: tree[:-1], "unbalanced"),
        ("dc", "tree", lambda tree: tree + ")", "unbalanced"),
        ("dc", "tree", lambda _: "(S (NN rain) (VBZ falls))", "another sentence"),
        ("dc", "tree", lambda _: None, "has no tree"),
        ("sembert", "frames", lambda _: [{"predicate": 0, "tags": ["O"]}], "1 tags"),
        ("sembert", "frames", lambda frames: [frames[0] | {"predicate": 99}], "out of range"),
    ],
)
def test_bad_structure_stops_the_run_before_training(
    architecture, column, change, cause, train, tmp_path, monkeypatch
):
    monkeypatch.setattr("stanza.resources.common.DEFAULT_MODEL_DIR", str(tmp_path / "none"))
    monkeypatch.setattr("stanza.Pipeline", None)
    rows = pairs(5)
    rows[2][f"premise_{column}"] = change(rows[2][f"premise_{column}"])
    bad = write(tmp_path / "bad.jsonl", rows)
    run = train("--architecture", architecture, "--eval_sets", bad, status=2)
    assert all(part in run.err.splitlines()[-1] for part in ("bad.jsonl, row 3", cause))
    assert not run.folder.exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--architecture", "gcn"], "not one of"),
        (["--no_such_flag"], "unrecognized"),
        (["--do_train", "--do_predict"], "--test_file"),
        (["--eval_strategy", "epoch"], "--validation_file"),
        (["--model_name_or_path", "/absent"], "/absent"),
        (["--resume_from_checkpoint"], "no checkpoint"),
        (["--dataset_name", "hans"], "--few_shot"),
        (["--metric_for_best_model", "eval_hans_accuracy"], "validation set alone"),
    ],
)
def test_bad_flags(train, flags, cause):
    assert cause in train(*flags, status=2).err


def test_a_run_is_never_overwritten_unasked(train):
    folder = train("--save_strategy", "epoch").folder
    (folder / "notes.txt").write_text("mine")
    before = weights(folder)
    assert "--overwrite_output_dir" in train("--seed", 1, status=2).err
    assert_close(weights(folder), before)
    train("--seed", 1, "--overwrite_output_dir")
    assert not torch.equal(weights(folder)["classifier.weight"], before["classifier.weight"])
    assert (folder / "notes.txt").exists()
    assert not list(folder.glob("checkpoint-*"))


def test_continuing_from_a_checkpoint_is_one_flag(train):
    first = train("--architecture", "dep").folder
    still = ["--model_name_or_path", first, "--learning_rate", 0, "--head_learning_rate", 0]
    assert_close(weights(train(*still, name="b").folder), weights(first))
    assert "do not fit" in train(*still, "--architecture", "con", name="c", status=2).err


def test_overlap_is_dropped_and_unlabelled_rows_are_counted(train, tmp_path):
    rows = pairs(32)
    write(tmp_path / "train.jsonl", [rows[0] | {"label": "-"}, *rows[1:]])
    shared = write(
        tmp_path / "med.jsonl", [r | {"premise": r["premise"].upper()} for r in rows[5:8]]
    )
    run = train("--eval_sets", shared)
    assert "1 are unlabelled" in run.err
    assert "3 training pairs also occur in med. They were dropped" in run.err
    assert results(run.folder)["train_samples"] == 28


def test_flags_override_a_recipe_that_extends_another(tmp_path):
    (tmp_path / "a.yaml").write_text(
        "learning_rate: 1e-4\nseed: 3\ntrain_file: x\nsave_strategy: no"
    )
    (tmp_path / "b.json").write_text('{"extends": "a.yaml", "seed": 4, "architecture": "dep"}')
    parsed = parse_arguments([str(tmp_path / "b.json"), "--architecture", "con"])
    assert (parsed.training.learning_rate, parsed.training.seed) == (1e-4, 4)
    assert (parsed.model.architecture, parsed.data.train_file) == ("con", ["x"])
    (tmp_path / "a.yaml").write_text("learning_rat: 1")
    with pytest.raises(ValueError, match="Did you mean learning_rate"):
        parse_arguments([str(tmp_path / "b.json")])


@pytest.mark.parametrize(
    "path", sorted((ROOT / "configs/accelerate").glob("*.yaml")), ids=lambda path: path.stem
)
def test_accelerate_reads_our_settings(path):
    assert (
        load_config_from_file(str(path)).num_processes
        == yaml.safe_load(path.read_text())["num_processes"]
    )
