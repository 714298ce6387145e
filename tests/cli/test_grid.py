"""What one `compare` command trains, and what it writes."""

import json
from itertools import product
from pathlib import Path

import pytest
import torch
from transformers import AutoModel

from syntaxbert.cli import main
from syntaxbert.core.errors import InputError
from syntaxbert.evaluation.outcomes import read_outcomes
from syntaxbert.training.arguments import parse_flags
from syntaxbert.training.grid import plan
from syntaxbert.training.sweeps import read_sweep
from syntaxbert.training.systems import list_systems
from tests.helpers import encoder_config, pairs, plain, tiny_tokenizer, unpacked, weights, write


@pytest.fixture
def recipe(encoder, tmp_path, monkeypatch):
    """A few-shot recipe, whose runs start in this process."""
    monkeypatch.setattr("syntaxbert.training.grid.run_child", lambda command: main(command[3:]))
    rows = [row | {"subcase": "ab"[number % 2]} for number, row in enumerate(pairs(24))]
    path = str(write(tmp_path / "cases.jsonl", rows))
    settings = {"train_file": path, "eval_sets": path, "few_shot": 1, "few_shot_pool": 4}
    settings |= {"model_name_or_path": str(encoder), "max_steps": 1}
    return write(tmp_path / "recipe.json", [settings | {"output_dir": str(tmp_path / "out")}])


def test_a_bare_name_keeps_the_papers_readout_beside_one_that_compares_words(tmp_path):
    systems = list_systems(["bert", "dc", "dc+compare_words"], ["dc+compare_words:random"])
    jobs = plan(["--compare_words"], systems, 1, {}, tmp_path)
    settings = {job.folder.parent.name: parse_flags(job.flags) for job in jobs[1:]}
    assert {
        name: (each["compare_words"], each["structure_control"]) for name, each in settings.items()
    } == {
        "dc": (False, None),
        "dc+compare_words": (True, None),
        "dc+compare_words+random": (True, "random"),
    }
    with pytest.raises(InputError, match="bert has no setting"):
        list_systems(["bert+compare_words"], [])


def test_a_sweep_scores_every_count_of_shots_on_the_same_rows(recipe, cli, tmp_path):
    command = ["compare", recipe, "--architectures", "dc+compare_words", "--seeds", 1]
    command += ["--controls", "test-random", "--by", "kind", "--few_shot", 1]
    assert "--few_shot_pool" in cli(*command, 5, status=2).err
    cli(*command, 3)
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert (report["sets"], len(report["systems"])) == ({"cases": 16}, 4)
    assert "kind" in {each["by"] for each in report["breakdowns"]}
    for shots in (1, 3):
        folder = tmp_path / f"out/dc+compare_words/shots-{shots}/seed-42"
        assert json.loads((folder / "all_results.json").read_text())["train_samples"] == 2 * shots
        outcomes = read_outcomes(folder)
        assert (outcomes["system"], outcomes["settings"]["few_shot"]) == ("dc+compare_words", shots)


def test_two_varied_settings_give_every_combination_and_a_curve(recipe, cli, tmp_path):
    command = ["compare", recipe, "--architectures", "dep", "--seeds", 2]
    cli(*command, "--vary", "dependency_labels=fine,none", "--vary", "structure_noise=0.5,0,0.0")
    report = json.loads((tmp_path / "out/report.json").read_text())
    swept = [each["swept"] for each in report["systems"].values()]
    assert sorted((own["dependency_labels"], own["structure_noise"]) for own in swept) == list(
        product(("fine", "none"), ("0.0", "0.5"))
    )
    assert len(report["contrasts"]) == 3 and not report["cautions"]
    page = (tmp_path / "out/report.html").read_text()
    assert page.count("<polygon") == 2 and "against structure_noise" in page
    clean, noisy = (
        weights(tmp_path / f"out/dep/dependency_labels-fine/structure_noise-{rate}/seed-42")
        for rate in ("0", "0.5")
    )
    assert any(not torch.equal(clean[name], noisy[name]) for name in clean)


def test_a_sweep_of_encoders_is_no_confound(recipe, cli, encoder, tmp_path):
    torch.manual_seed(1)
    AutoModel.from_config(encoder_config("albert")).save_pretrained(other := tmp_path / "albert")
    tiny_tokenizer().save_pretrained(other)
    varied = f"model_name_or_path={encoder},{other}"
    cli("compare", recipe, "--architectures", "dep", "--seeds", 1, "--vary", varied)
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert "dep encoder=albert" in report["systems"] and not report["cautions"]


def test_a_system_is_trained_once_where_a_setting_is_not_its_own(tmp_path):
    systems = list_systems(["bert", "dep"], [])
    jobs = plan([], systems, 1, read_sweep(["encoder_layers=1, first last"]), tmp_path)
    assert [parse_flags(job.flags)["encoder_layers"] for job in jobs[1:]] == [
        ["1"],
        ["first", "last"],
    ]
    assert jobs[0].folder == tmp_path / "bert/seed-42"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("learning_rat=1,2", "Did you mean learning_rate"),
        ("learning_rate", "NAME=A,B,C"),
        ("learning_rate=1,fast", "fast"),
        ("logging_steps=1,2", "does not change"),
        ("seed=1,2", "--seeds"),
        ("structure_noise=0,10", "0 to 1"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_run(recipe, cli, tmp_path, entry, message):
    assert message in cli("compare", recipe, "--vary", entry, status=2).err
    assert not (tmp_path / "out").exists()


def test_compare_takes_by_as_score_does(cli, tmp_path):
    rows = plain(pairs(12))
    gold = write(tmp_path / "gold.jsonl", rows)
    answers = write(tmp_path / "p.jsonl", [{"id": row["id"], "label": "neutral"} for row in rows])
    command = ["compare", f"mine={answers}", "--eval_sets", gold, "--output_dir", tmp_path / "r"]
    report = json.loads(cli(*command, "--by", "label", "--json").out)
    by_label = {each["group"]: each["accuracy"]["mine"] for each in report["breakdowns"]}
    assert by_label == {"entailment": 0, "neutral": 1, "contradiction": 0}
    assert 'has a "genre"' in cli(*command, "--by", "genre", status=2).err


def test_a_run_of_format_version_1_is_reused_and_scored_on_a_new_set(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(unpacked("run", tmp_path))
    monkeypatch.setattr("syntaxbert.training.grid.run_child", None)
    Path("out/dc").mkdir(parents=True)
    Path("run").rename("out/dc/seed-42")
    settings = {"train_file": "train.jsonl", "validation_file": "dev.jsonl", "output_dir": "out"}
    settings |= {"model_name_or_path": "encoder", "per_device_train_batch_size": 8}
    recipe = write(Path("recipe.json"), [settings | {"num_train_epochs": 1}])
    reused = json.loads(cli("compare", recipe, "--architectures", "dc", "--seeds", 1, "--json").out)
    again = json.loads(cli("compare", "out", "--eval_sets", "again=dev.jsonl", "--json").out)
    stored = json.loads(Path("out/dc/seed-42/all_results.json").read_text())["eval_accuracy"]
    assert reused["systems"]["dc"]["scores"]["validation"]["mean"] == pytest.approx(stored)
    assert again["systems"]["dc"]["scores"]["again"]["mean"] == pytest.approx(stored)
