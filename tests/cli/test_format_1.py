"""Grafts, role taggers, plugins and runs that format version 1 wrote give the same answers."""

import json

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification, AutoProcessor, pipeline

from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.inference.inputs import as_records
from syntaxbert.preprocessing.rows import SIDES
from tests.helpers import FORMAT_1, lines, plain, unpacked, weights, write

GRAFTED = lines(FORMAT_1 / "graft.jsonl")
PAIRS = [(row["premise"], row["hypothesis"]) for row in GRAFTED]


@pytest.fixture(scope="module")
def nli():
    return pipeline("syntax-nli", model=str(FORMAT_1 / "graft"))


def test_a_saved_graft_gives_the_same_scores(nli):
    for golden, ranked in zip(GRAFTED, nli(PAIRS, top_k=None), strict=True):
        scores = {each["label"]: each["score"] for each in ranked}
        assert_close(scores, golden["scores"], atol=1e-5, rtol=0)
        assert_close(ranked[0]["base_scores"], golden["base_scores"], atol=1e-5, rtol=0)
        assert ranked[0]["base_stands"] == golden["base_stands"]


def test_a_head_of_ones_own_gives_the_same_scores():
    found = pipeline("syntax-nli", model=str(FORMAT_1 / "graft_own"))(PAIRS, top_k=None)
    for golden, ranked in zip(lines(FORMAT_1 / "graft_own.jsonl"), found, strict=True):
        scores = {each["label"]: each["score"] for each in ranked}
        assert_close(scores, golden["scores"], atol=1e-5, rtol=0)
        assert ranked[0]["base_stands"] == golden["base_stands"]


@pytest.mark.parametrize("name", ["compare_words", "kept_classifier"])
def test_later_settings_give_the_same_logits_from_raw_text(name):
    golden = json.loads((FORMAT_1 / "later_logits.json").read_text())
    model = AutoModelForSequenceClassification.from_pretrained(FORMAT_1 / name)
    logits = model(**AutoProcessor.from_pretrained(FORMAT_1 / name)(golden["pairs"])).logits
    assert_close(logits, torch.tensor(golden[name]), atol=1e-5, rtol=1e-5)


def test_version_2_finds_the_same_clues_and_probes(nli):
    annotated = nli.processor.annotation(as_records(PAIRS))
    for golden, (_, row) in zip(GRAFTED, annotated, strict=True):
        if golden["base_stands"] is None:
            evidence = nli.processor.featurizer.examine(row).evidence
            probe = evidence.probe
            assert evidence.clues == golden["clues"]
            assert (probe and [probe.specific, probe.general]) == golden["probe"]


def test_a_saved_role_tagger_gives_the_same_frames(cli, tmp_path):
    folder = unpacked("role_tagger", tmp_path)
    golden = lines(folder / "framed.jsonl")
    raw, framed = write(tmp_path / "raw.jsonl", plain(golden)), tmp_path / "again.jsonl"
    cli("annotate", raw, framed, "--parser", "spacy", "--srl", folder / "role_tagger")
    for side in SIDES:
        expected = [row[f"{side}_frames"] for row in golden]
        assert all(expected)
        assert [row[f"{side}_frames"] for row in lines(framed)] == expected


@pytest.mark.parametrize("code", ["carried", "own file"])
def test_a_saved_plugin_gives_the_same_scores(code, cli, tmp_path):
    folder = unpacked("plugin", tmp_path)
    flags = ["--trust_remote_code"] if code == "carried" else ["--plugins", folder / "scaled.py"]
    try:
        found = lines(cli("predict", folder / "plugin", folder / "dev.jsonl", *flags).out)
    finally:
        ARCHITECTURES.pop("scaled", None)
    for line, golden in zip(found, lines(folder / "predictions.jsonl"), strict=True):
        assert_close(line["scores"], golden["scores"], atol=1e-5, rtol=0)
        assert line["strength"] == pytest.approx(golden["strength"], abs=1e-5)


def test_a_saved_run_resumes_to_its_own_weights_and_compares(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(unpacked("run", tmp_path))
    data = ["--train_file", "train.jsonl", "--validation_file", "dev.jsonl"]
    size = ["--per_device_train_batch_size", 8, "--num_train_epochs", 1]
    saving = ["--save_strategy", "steps", "--save_steps", 2, "--output_dir", "run"]
    assert "dc" in cli("compare", "run").out
    finished = weights(tmp_path / "run")
    resume = ["--resume_from_checkpoint", "run/checkpoint-2"]
    (tmp_path / "run/outcomes.json.gz").unlink()
    (tmp_path / "run/model.safetensors").unlink()
    cli("train", "--model_name_or_path", "encoder", *data, *size, *saving, *resume)
    assert_close(weights(tmp_path / "run"), finished, atol=1e-6, rtol=0)
    assert "dc" in cli("compare", "run").out
