"""Where a new model starts: its classifier, its labels, and how much it reads."""

import json

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification, AutoProcessor

from syntaxbert import SyntaxBertForSequenceClassification, SyntaxBertProcessor
from syntaxbert.training.arguments import parse_arguments, parse_flags
from syntaxbert.training.start import load_model, settle_labels
from tests.helpers import (
    ARCHITECTURES,
    FORMAT_1,
    encoder_config,
    lines,
    pairs,
    tiny,
    tiny_tokenizer,
    write,
)

NLI = ("CONTRADICTION", "ENTAILMENT", "NEUTRAL")
ROWS = pairs(6)
from_encoder = SyntaxBertForSequenceClassification.from_encoder


def classifier(folder, labels, **changes):
    torch.manual_seed(0)
    config = encoder_config(id2label=dict(enumerate(labels)), **changes)
    stock = AutoModelForSequenceClassification.from_config(config).eval()
    stock.save_pretrained(folder)
    tiny_tokenizer().save_pretrained(folder)
    return stock


def stock_logits(stock, rows):
    texts = ([row[side] for row in rows] for side in ("premise", "hypothesis"))
    return stock(**tiny_tokenizer()(*texts, padding=True, return_tensors="pt")).logits


def our_logits(model, rows):
    processor = SyntaxBertProcessor(tiny_tokenizer(), model.config)
    return model.eval()(**processor([row | {"label": None} for row in rows])).logits


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_architecture_starts_at_an_nli_checkpoints_logits(architecture, tmp_path):
    expected = stock_logits(classifier(tmp_path, NLI), ROWS)[:, [1, 2, 0]]
    kept = from_encoder(tmp_path, architecture=architecture)
    assert_close(our_logits(kept, ROWS), expected, atol=1e-5, rtol=0)
    new = from_encoder(tmp_path, architecture=architecture, keep_classifier=False)
    assert not torch.allclose(our_logits(new, ROWS), expected, atol=0.01)
    assert kept.config.max_words == new.config.max_words


@pytest.mark.parametrize("architecture", ["bert", "dep"])
def test_a_classifier_with_other_names_is_never_dropped_unasked(architecture, tmp_path):
    expected = stock_logits(classifier(tmp_path, ("SUPPORTS", "REFUTES")), ROWS)
    for task in ({}, {"num_labels": 2}):
        with pytest.raises(ValueError, match=r"SUPPORTS, REFUTES.*keep_classifier=True"):
            from_encoder(tmp_path, architecture=architecture, **task)
    kept = from_encoder(tmp_path, architecture=architecture, keep_classifier=True)
    assert_close(our_logits(kept, ROWS), expected, atol=1e-5, rtol=0)
    own = from_encoder(tmp_path, architecture=architecture, id2label={0: "refutes", 1: "supports"})
    assert_close(our_logits(own, ROWS), expected.flip(1), atol=1e-5, rtol=0)
    with pytest.raises(ValueError, match="keep_classifier=True"):
        from_encoder(tmp_path, architecture=architecture, id2label={0: "refutes", 1: "unclear"})
    other = from_encoder(tmp_path, architecture=architecture, id2label={0: "good", 1: "bad"})
    assert not other.config.keep_classifier


def test_a_run_names_the_flags_that_choose(train, tmp_path):
    classifier(tmp_path / "base", ("LABEL_0", "LABEL_1", "LABEL_2"))
    start = ["--model_name_or_path", tmp_path / "base"]
    error = train(*start, status=2).err
    assert "--base_labels" in error and "--keep_classifier false" in error
    folder = train(*start, "--base_labels", "neutral,entailment,contradiction").folder
    assert json.loads((folder / "config.json").read_text())["keep_classifier"]

    rows = [row | {"label": ["good", "bad"][number % 2]} for number, row in enumerate(ROWS)]
    task = ["--train_file", write(tmp_path / "task.jsonl", rows), "--ignore_mismatched_sizes"]
    task += ["--text_columns", "premise", "hypothesis"]
    moved = train("--model_name_or_path", folder, *task, name="moved").folder
    assert AutoModelForSequenceClassification.from_pretrained(moved).config.num_labels == 2


@pytest.mark.parametrize("use", ["graft --do_train", "graft --do_eval", "stock --do_eval"])
def test_a_frozen_bases_labels_are_tried_unless_skipped(use, tmp_path, monkeypatch):
    tried = []
    monkeypatch.setattr("syntaxbert.inference.loading.check_labels", tried.append)
    classifier(tmp_path / "base", NLI)
    file = write(tmp_path / "rows.jsonl", ROWS)
    flags = ["--model_name_or_path", tmp_path / "base", "--output_dir", tmp_path / "run"]
    flags += ["--train_file", file, "--validation_file", file, "--architecture", *use.split()]
    for more in ([], ["--skip_label_check"]):
        load_model(parse_arguments([*map(str, flags), *more]))
        assert len(tried) == 1


def test_hub_options_are_used_and_not_saved(tmp_path):
    classifier(tmp_path / "inner", NLI)
    model = from_encoder(tmp_path, subfolder="inner", token="secret-marker")
    assert "secret-marker" not in model.config.to_json_string()


def test_a_new_model_reads_all_that_the_stock_model_does(tmp_path):
    stock = classifier(tmp_path, NLI, max_position_embeddings=256)
    rows = [{"premise": "the owl " * 70 + "fox", "hypothesis": "the fox"}]
    model = from_encoder(tmp_path, architecture="bert")
    assert_close(our_logits(model, rows), stock_logits(stock, rows)[:, [1, 2, 0]])
    assert tiny("dc")[0].config.max_words == 96
    assert tiny("graft")[0].config.max_words == 100
    assert AutoProcessor.from_pretrained(FORMAT_1 / "bert").config.max_words == 100
    assert parse_flags(["thesis/snli"])["max_words"] == 100


def test_a_run_of_an_earlier_release_goes_on_under_its_defaults(tmp_path):
    classifier(tmp_path / "base", NLI)
    flags = ["--model_name_or_path", tmp_path / "base", "--output_dir", tmp_path / "run"]
    flags += ["--train_file", write(tmp_path / "rows.jsonl", ROWS)]
    arguments = parse_arguments(list(map(str, flags)))
    then = load_model(arguments, FORMAT_1 / "dc")[0].config
    now = load_model(arguments)[0].config
    assert (then.max_words, then.keep_classifier) == (100, False)
    assert (now.max_words, now.keep_classifier) == (96, True)


@pytest.mark.parametrize("architecture", ["bert", "dc", "align"])
def test_two_labels_give_two_logits_with_the_same_scores(architecture, tmp_path):
    model, _ = tiny(architecture)
    three = our_logits(model, ROWS).softmax(-1)
    settle_labels(model.config, [0, 3])
    model.save_pretrained(tmp_path)
    loaded = AutoModelForSequenceClassification.from_pretrained(tmp_path)
    assert loaded.config.id2label == {0: "entailment", 1: "non-entailment"}
    expected = torch.stack([three[:, 0], three[:, 1] + three[:, 2]], dim=1)
    assert_close(our_logits(loaded, ROWS).softmax(-1), expected)
    if architecture == "bert":
        grown = from_encoder(tmp_path, architecture="dep")
        settle_labels(grown.config, [0, 3])
        assert_close(our_logits(grown, ROWS).softmax(-1), expected)
        names = dict(enumerate("abcde"))
        five = type(loaded).from_pretrained(tmp_path, id2label=names, ignore_mismatched_sizes=True)
        assert our_logits(five, ROWS).shape == (len(ROWS), 5)
    settle_labels(loaded.config, [0, 1, 2])
    assert_close(our_logits(loaded, ROWS).softmax(-1), three)


def test_a_two_way_runs_logits_labels_and_predictions_agree(train, cli, tmp_path):
    rows = [
        row if row["label"] == "entailment" else row | {"label": "non-entailment"}
        for row in pairs(32)
    ]
    file = write(tmp_path / "two.jsonl", rows)
    folder = train("--train_file", file).folder
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    logits = our_logits(model, rows)
    assert logits.shape == (32, 2)
    found = [model.config.id2label[number] for number in logits.argmax(1).tolist()]
    assert found == [line["label"] for line in lines(cli("predict", folder, file).out)]
