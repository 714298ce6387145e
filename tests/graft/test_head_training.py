import json

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification, pipeline

import syntaxbert
from syntaxbert.inference import classifier_base
from syntaxbert.inference.loading import load_stock
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.training import base_scores
from tests.graft.conftest import saved
from tests.helpers import lines, pairs, plain, weights, write

PREFIX = "syntaxbert.encoder."


@pytest.fixture
def retrain(train, base, tmp_path):
    data = write(tmp_path / "raw.jsonl", plain(pairs(96)))
    held_out = write(tmp_path / "held_out.jsonl", plain(pairs(48, seed=1)))
    flags = ["--model_name_or_path", base, "--architecture", "graft", "--parser", "spacy"]
    flags += ["--train_file", data, "--validation_file", held_out, "--head_learning_rate", 0.01]
    return lambda *more, **options: train(*flags, *more, **options)


def accuracy(run):
    return json.loads((run.folder / "all_results.json").read_text())["eval_accuracy"]


def test_the_head_learns_and_the_base_is_asked_once(retrain, base, cli, tmp_path, monkeypatch):
    flags = ["--fidelity_loss", 0, "--num_train_epochs", 6, "--head_schedule", "encoder"]
    run = retrain(*flags)
    found = lines(run.folder / "predictions_validation.jsonl")
    again = lines(cli("predict", run.folder, tmp_path / "held_out.jsonl").out)
    for key in ("scores", "base_scores"):
        assert_close([e[key] for e in again], [e[key] for e in found], atol=1e-4, rtol=0)
    frozen = {k.removeprefix(PREFIX): v for k, v in weights(run.folder).items() if PREFIX in k}
    assert_close(frozen, weights(base), atol=0, rtol=0)
    regrafted = pipeline("syntax-nli", model=syntaxbert.graft(base, head=run.folder))
    assert [e["label"] for e in regrafted(plain(pairs(48, seed=1)))] == [e["label"] for e in found]

    blind = retrain(*flags, "--use_evidence", False, name="blind")
    assert accuracy(run) > 0.8 > accuracy(blind)
    report = json.loads(
        cli("compare", run.folder, blind.folder, "--json", "--output_dir", tmp_path).out
    )
    assert list(report["systems"]) == ["graft use_evidence=True", "graft use_evidence=False"]

    monkeypatch.setattr(classifier_base, "ask", None)
    assert accuracy(retrain(*flags, "--skip_label_check", name="again")) == accuracy(run)


def test_cached_base_scores_follow_the_bases_config(base, tmp_path):
    options = AnnotationOptions(cache_dir=tmp_path)
    question = {"input_ids": [2, 9, 3], "attention_mask": [1] * 3}
    for activation in ("gelu", "relu"):
        model = AutoModelForSequenceClassification.from_pretrained(base, hidden_act=activation)
        found = base_scores.CachedBase(*load_stock(model, options), 8).logits([question])
        assert_close(found, model(torch.tensor([question["input_ids"]])).logits)


def test_an_untrained_head_is_the_base(base):
    model = syntaxbert.SyntaxBertForSequenceClassification.from_encoder(base, architecture="graft")
    batch = syntaxbert.graft(base).processor(plain(pairs(4)))
    batch["proof"].zero_()
    stock = AutoModelForSequenceClassification.from_pretrained(base)
    expected = stock(**{k: batch[k] for k in ("input_ids", "attention_mask", "token_type_ids")})
    assert_close(
        model.train()(**batch).logits.softmax(-1), expected.logits[:, [1, 2, 0]].softmax(-1)
    )


def test_a_run_resumes_to_the_same_weights(retrain):
    flags = [
        "--max_steps",
        6,
        "--save_strategy",
        "steps",
        "--save_steps",
        3,
        "--eval_strategy",
        "steps",
    ]
    whole = retrain(*flags, "--eval_steps", 3, "--pad_to_max_length")
    part = retrain(*flags, "--resume_from_checkpoint", whole.folder / "checkpoint-3", name="part")
    assert_close(weights(part.folder), weights(whole.folder))


def test_a_run_that_began_under_earlier_rules_resumes_under_todays(retrain):
    flags = ["--max_steps", 4, "--save_strategy", "steps", "--save_steps", 2, "--start_from_zero"]
    whole = retrain(*flags)
    path = whole.folder / "checkpoint-2/config.json"
    config = json.loads(path.read_text())
    config["meaning_version"] = config["run_identity"]["meaning_version"] = 2
    config["run_identity"]["parser version (parser_model)"] = "spacy, rules 2"
    path.write_text(json.dumps(config))
    part = retrain(*flags, "--resume_from_checkpoint", path.parent, name="part")
    assert_close(weights(part.folder), weights(whole.folder))


def test_a_two_way_base_with_unnamed_labels(retrain, tmp_path):
    flags = ["--model_name_or_path", saved(tmp_path / "two", "roberta", ("LABEL_0", "LABEL_1"))]
    assert "--base_labels" in retrain(*flags, status=2).err
    run = retrain(*flags, "--base_labels", "not_entailment,entailment")
    first = lines(run.folder / "predictions_validation.jsonl")[0]
    assert list(first["scores"]) == list(first["base_scores"]) == ["entailment", "non-entailment"]


def test_pairs_that_the_base_decides_are_counted(retrain, tmp_path):
    far = {
        "premise": "An owl slept.",
        "hypothesis": "Rain fell on seven hills.",
        "label": "neutral",
    }
    near = far | {"premise": "No grey owl slept.", "hypothesis": "No owl slept."}
    run = retrain("--train_file", write(tmp_path / "mixed.jsonl", [near, far]))
    assert "1 of 2 given pairs are left out" in run.err
    assert "meaning_version 3" in retrain("--meaning_version", 1, name="old", status=2).err
