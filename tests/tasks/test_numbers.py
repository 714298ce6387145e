"""A number that stands for a label is read rightly, or refused."""

import evaluate
import numpy as np
import pytest
import torch
from datasets import ClassLabel, Dataset
from transformers import AutoProcessor, Trainer, TrainingArguments

import syntaxbert
from syntaxbert import InputError, SyntaxBertConfig, SyntaxBertProcessor, metric_path
from syntaxbert import SyntaxBertForSequenceClassification as Model
from tests.graft.conftest import NLI, base, saved  # noqa: F401
from tests.helpers import pairs, tiny, tiny_tokenizer

# ruff: noqa: F811
ROWS = pairs(12)
REFERENCES = ["entailment", "non-entailment"]


def metric(name):
    return evaluate.load(metric_path(name), keep_in_memory=True)


@pytest.mark.parametrize("name", ["hans", "med", "nli", "breaking_nli"])
def test_a_fraction_or_a_truth_value_is_no_label(name):
    logits = [[3.0, 0.1, 0.2], [0.1, 0.2, 0.3]]
    for wrong in ([0.99, 0.01], [True, False], [1.0, 0.0], [0, 0.6], np.array([0.9, 0.1]), logits):
        with pytest.raises(InputError, match="is no prediction"):
            metric(name).compute(predictions=wrong, references=REFERENCES)
    for wrong in ([True, False], [0.2, 0.9]):
        with pytest.raises(InputError, match="Row 1"):
            metric(name).compute(predictions=REFERENCES, references=wrong)
    scores = torch.tensor([[0.8, 0.1, 0.1], [0.0, 0.5, 0.5]])
    for right in (scores, scores.bfloat16(), np.array([0, 2]), [[1, 0, 0], [0.4, 0.3, 0.3]]):
        assert metric(name).compute(predictions=right, references=[0, 3])["accuracy"] == 1


def test_rows_that_are_added_keep_their_types_and_a_misspelt_setting_is_refused():
    hans = metric("hans")
    hans.add(prediction=0, reference=0, heuristic="a")
    hans.add_batch(predictions=[[0.1, 0.2, 0.7]], references=["non-entailment"])
    scores = hans.compute()
    assert (scores["accuracy"], scores["n"], list(scores["by"]["heuristic"])) == (1, 2, ["a"])
    with pytest.raises(InputError, match="rules is no setting"):
        hans.compute(predictions=[0] * 6, references=[0] * 6, rules="argmax")


@pytest.mark.parametrize("supported", [0, 1])
def test_verify_reads_numbered_predictions_as_it_reads_references(supported):
    given = {"references": [0, 1], "supported": supported}
    assert metric("verify").compute(predictions=[0, 1], **given)["accuracy"] == 1
    probabilities = [1, 0.2] if supported == 0 else [0.2, 1]
    assert metric("verify").compute(predictions=probabilities, **given)["accuracy"] == 1
    for unclear in ([0.0, 1.0], [False, True]):
        with pytest.raises(InputError, match="Give labels"):
            metric("verify").compute(predictions=unclear, references=[0, 1], supported=0)


def encoded(model, dataset, is_batched=True):
    processor = SyntaxBertProcessor(tiny_tokenizer(), model.config)
    labels = dataset.map(processor.encode, batched=is_batched)["labels"]
    return [model.config.id2label[number] for number in labels]


@pytest.mark.parametrize("is_batched", [False, True])
def test_a_class_label_is_read_by_its_names(is_batched, base):
    dataset = Dataset.from_list(ROWS).class_encode_column("label")
    for model in (Model.from_encoder(str(base)), tiny()[0]):
        assert encoded(model, dataset, is_batched) == [row["label"] for row in ROWS]


def test_bare_numbers_are_refused_where_the_base_reads_them_otherwise(base, encoder, tmp_path):
    dataset = Dataset.from_list([row | {"label": n % 3} for n, row in enumerate(ROWS)])
    unnamed = saved(tmp_path / "unnamed", "bert", ["LABEL_0", "LABEL_1", "LABEL_2"])
    Model.from_encoder(str(unnamed), base_labels=NLI).save_pretrained(tmp_path / "again")
    grafted = syntaxbert.graft(str(base))
    for model in (
        Model.from_encoder(str(base)),
        Model.from_pretrained(tmp_path / "again"),
        grafted,
    ):
        for numbered in (dataset, dataset.class_encode_column("label")):
            with pytest.raises(InputError, match="ClassLabel"):
                encoded(model, numbered)
    ours = ["entailment", "neutral", "contradiction"]
    for start in (encoder, saved(tmp_path / "alike", "bert", ours)):
        assert encoded(Model.from_encoder(str(start)), dataset) == ours * 4


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({"id2label": {0: "Good", 1: "bad"}}, ["bad", "Good"]),
        ({"num_labels": 2}, ["LABEL_0", "LABEL_1"]),
    ],
)
def test_another_tasks_classes_go_by_name_where_the_model_has_those(labels, expected):
    dataset = Dataset.from_list([row | {"label": n} for n, row in enumerate(ROWS[:2])])
    dataset = dataset.cast_column("label", ClassLabel(names=["bad", "good"]))
    assert encoded(tiny(**labels)[0], dataset) == expected


def test_a_setting_that_nothing_uses_is_an_error(encoder, checkpoint):
    for wrong, right in (
        ("compare_word", "compare_words"),
        ("structure_controll", "structure_control"),
    ):
        with pytest.raises(InputError, match=f"Did you mean {right}\\?"):
            Model.from_encoder(str(encoder), **{wrong: True})
        with pytest.raises(InputError, match=f"Did you mean {right}\\?"):
            SyntaxBertConfig(**{wrong: True})
    with pytest.raises(InputError, match='"margin" is no setting of dep'):
        Model.from_encoder(str(encoder), architecture="dep", margin=0.5)
    with pytest.raises(InputError, match=r"Did you mean max_words\?"):
        AutoProcessor.from_pretrained(checkpoint, max_word=3)


def test_the_stock_trainers_smoothing_cannot_drop_an_extra_loss(tmp_path):
    model, processor = tiny("align")
    arguments = TrainingArguments(tmp_path, max_steps=1, label_smoothing_factor=0.1, use_cpu=True)
    features = Dataset.from_list(ROWS).map(processor.encode, batched=True)
    with pytest.raises(ValueError, match=r"model\.label_smoothing"):
        Trainer(model, arguments, processor.collator, features).train()
