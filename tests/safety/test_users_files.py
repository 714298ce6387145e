"""No command, and no `save_pretrained`, replaces or deletes a user's file in its folder."""

import json
import re
import shutil

import pytest
from transformers import AutoModelForSequenceClassification, AutoProcessor, AutoTokenizer, Trainer

import syntaxbert
from syntaxbert.evaluation.outcomes import read_outcomes
from tests.graft.conftest import saved
from tests.helpers import pairs, tiny, unpacked, write
from tests.safety.conftest import contents

MINE = "# mine\n"
# Names that a pattern of ours would match.
LOOKALIKES = (
    *("my_results.json", "predictions_mine.jsonl", "predictions.jsonl", "helper.py", "vocab.txt"),
    *("checkpoint-1/notes.txt", "checkpoint-3/notes.txt", "checkpoint-best/model.safetensors"),
    *(".partial/notes.txt", "my.model", "settings.json"),
)


def plant(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(MINE)


def file_names(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def commands(encoder, tagger_command, tmp_path):
    """Each command that writes a folder, up to that folder's name."""
    rows, held_out = (write(tmp_path / f"{n}.jsonl", pairs(8, seed=n)) for n in (0, 1))
    base = saved(tmp_path / "base")
    train = ["train", "--model_name_or_path", encoder, "--train_file", rows, "--max_steps", 1]
    score = ["--validation_file", held_out, "--test_file", held_out, "--overwrite_output_dir"]
    return {
        "train": [*train, *score, "--output_dir"],
        "score only": ["train", "--model_name_or_path", base, *score, "--output_dir"],
        "train-srl": [*tagger_command, "--overwrite_output_dir", "--output_dir"],
        "graft": ["graft", base],
        "compare": ["compare", unpacked("run", tmp_path / "old") / "run", "--output_dir"],
    }


@pytest.mark.parametrize("name", ["train", "score only", "train-srl", "graft", "compare"])
def test_a_users_file_under_any_name_that_we_write_is_refused_before_the_work(
    name, commands, cli, tmp_path, monkeypatch
):
    cli(*commands[name], tmp_path / "clean")
    names = file_names(tmp_path / "clean")
    assert len(names) > 4
    for slow_step in ("train", "predict"):
        monkeypatch.setattr(Trainer, slow_step, None)
    # Each is also tried alone. One stands for all the code, and two for a step's files.
    samples = {"losses.py", "checkpoint-1/config.json", "checkpoint-1/optimizer.pt"}
    alone = [[each] for each in names if each in samples or not re.search(r"/|\.py$", each)]
    for number, planted in enumerate([names, *alone]):
        plant(folder := tmp_path / f"used-{number}", planted)
        before = contents(folder)
        cli(*commands[name], folder, status=2)
        assert contents(folder) == before, planted


def test_an_export_or_a_page_is_refused_before_the_model_is_loaded(cli, tmp_path, monkeypatch):
    plant(tmp_path, ["out/base.onnx", "page.html"])
    rows = write(tmp_path / "rows.jsonl", pairs(1))
    monkeypatch.chdir(tmp_path)
    before, page = contents(tmp_path), ["--html", "page.html"]
    assert "not an empty folder" in cli("export", "./absent", "out", status=2).err
    for command in (
        ["show", "./absent", "a", "b"],
        ["audit", "./absent", rows],
        ["verify", "./absent", rows],
    ):
        assert "not a page that syntaxbert wrote" in cli(*command, *page, status=2).err
    assert contents(tmp_path) == before


def test_a_users_other_files_outlast_training_resuming_and_replacing(base, tmp_path):
    folder = tmp_path / "run"
    plant(folder, LOOKALIKES)
    flags = ["--architecture", "bert", "--save_total_limit", 1, "--save_steps", 1]
    base(*flags)
    (folder / "outcomes.json.gz").unlink()
    base(*flags, "--resume_from_checkpoint")
    base(*flags, "--seed", 1, "--overwrite_output_dir")
    assert [(folder / name).read_text() for name in LOOKALIKES] == [MINE] * len(LOOKALIKES)
    assert [path.parent.name for path in folder.glob("*/optimizer.pt")] == ["checkpoint-6"]


def test_another_runs_checkpoint_is_not_deleted_through_a_link(train, checkpoint, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run/checkpoint-9").symlink_to(shutil.copytree(checkpoint, tmp_path / "other"))
    assert "is a link" in train("--overwrite_output_dir", status=2).err


def test_scoring_a_finished_run_on_a_new_set_keeps_the_earlier_ones(train, tmp_path):
    first, second = (write(tmp_path / f"set{n}.jsonl", pairs(4, seed=n)) for n in (1, 2))
    folder = train("--architecture", "bert", "--eval_sets", first).folder
    before = json.loads((folder / "all_results.json").read_text())
    train("--architecture", "bert", "--eval_sets", second, "--resume_from_checkpoint")
    after = json.loads((folder / "all_results.json").read_text())
    assert before.items() <= after.items() and "eval_set2_accuracy" in after
    assert list(read_outcomes(folder)["sets"]) == ["set1", "set2"]
    assert len(list(folder.glob("predictions_set*.jsonl"))) == 2
    train("--architecture", "bert", "--seed", 1, "--overwrite_output_dir")
    assert not list(folder.glob("predictions*"))


def test_a_released_runs_folder_is_ours_to_replace(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(unpacked("run", tmp_path))
    plant(tmp_path / "run", ["helper.py", "my_results.json"])
    flags = ["--model_name_or_path", "encoder", "--train_file", "train.jsonl", "--max_steps", 1]
    cli("train", *flags, "--output_dir", "clean")
    assert "already holds" in cli("train", *flags, "--output_dir", "run", status=2).err
    cli("train", *flags, "--output_dir", "run", "--overwrite_output_dir")
    expected = [*file_names(tmp_path / "clean"), "helper.py", "my_results.json"]
    assert file_names(tmp_path / "run") == sorted(expected)


@pytest.mark.parametrize("name", ["losses.py", "config.json", "tokenizer.json"])
def test_saving_from_python_replaces_no_file_of_a_users(name, checkpoint, tmp_path):
    plant(tmp_path, [name])
    for kind in (AutoModelForSequenceClassification, AutoProcessor):
        with pytest.raises(syntaxbert.InputError, match=name):
            kind.from_pretrained(checkpoint).save_pretrained(tmp_path)
    assert contents(tmp_path) == {tmp_path / name: MINE.encode()}


def test_a_card_of_ours_is_replaced_and_a_users_is_kept(tmp_path):
    model, card = tiny("bert")[0], tmp_path / "README.md"
    for model.card in ("first", "second"):
        model.save_pretrained(tmp_path)
        assert card.read_text() == model.card
    card.write_text("second, and my notes")
    model.save_pretrained(tmp_path)
    assert card.read_text() == "second, and my notes"


def test_a_model_with_added_tokens_is_never_saved_beside_the_old_tokenizer(checkpoint, tmp_path):
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint)
    processor = AutoProcessor.from_pretrained(checkpoint)
    processor.tokenizer.add_tokens(["zebra"])
    model.resize_token_embeddings(len(processor.tokenizer), mean_resizing=False)
    earlier_save = shutil.copytree(checkpoint, tmp_path / "earlier")
    for folder in (tmp_path / "new", earlier_save):
        model.save_pretrained(folder)
        assert not (folder / "tokenizer.json").exists()
        processor.save_pretrained(folder)
        model.save_pretrained(folder)
        assert "zebra" in AutoTokenizer.from_pretrained(folder).get_vocab()


def test_weights_can_be_read_by_whoever_can_read_the_config(base):
    for folder in (run := base("--architecture", "bert").folder, run / "checkpoint-3"):
        assert len({path.stat().st_mode for path in folder.iterdir() if path.is_file()}) == 1
