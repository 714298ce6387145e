"""The Trainer copies a model to each visible GPU with `replicate`, unless it was launched."""

import sys

import pytest
import torch
from torch.nn.parallel import replicate
from torch.testing import assert_close
from transformers import TrainingArguments

import syntaxbert
from syntaxbert.training import readiness
from tests.graft.conftest import stock
from tests.helpers import ARCHITECTURES, ENCODERS, PAPERS, pairs, tiny

CASES = [(name, "bert", {}) for name in (*ARCHITECTURES, "graft")]
CASES += [(name, "bert", {"compare_words": True}) for name in PAPERS[1:]]
CASES += [("sembert", kind, {"keep_classifier": True, "word_pooling": "conv"}) for kind in ENCODERS]


@pytest.fixture(autouse=True)
def devices_on_the_cpu(monkeypatch):
    """Stand in for the copy between GPUs, and for nothing else."""
    module = sys.modules[replicate.__module__]

    def broadcast(tensors, devices, detach=False):
        return [[each.clone() for each in tensors] for _ in devices]

    monkeypatch.setattr(module, "_broadcast_coalesced_reshape", broadcast)


@pytest.mark.parametrize(("name", "encoder", "settings"), CASES)
def test_replicas_give_the_models_logits_and_gradients(name, encoder, settings):
    if name == "graft":
        model = syntaxbert.graft(*stock())
        processor = model.processor
    else:
        model, processor = tiny(name, encoder, **settings)
    batch = processor.collator([processor.featurizer(row)[0] for row in pairs(5)])
    expected = model.train()(**batch).logits
    halves = [{key: each.chunk(2)[number] for key, each in batch.items()} for number in (0, 1)]
    outputs = [copy(**half) for copy, half in zip(replicate(model, [0, 1]), halves, strict=True)]
    assert_close(torch.cat([each.logits for each in outputs]), expected, atol=1e-5, rtol=1e-5)
    sum(each.loss for each in outputs).backward()
    assert all(each.grad is not None for each in model.parameters() if each.requires_grad)


def test_check_trains_on_one_of_several_gpus(tmp_path, monkeypatch):
    def with_several_gpus(*given, **settings):
        arguments = TrainingArguments(*given, **settings)
        arguments._n_gpu = 4
        return arguments

    monkeypatch.setattr(readiness, "TrainingArguments", with_several_gpus)
    monkeypatch.setattr(torch.nn.DataParallel, "__init__", None)
    assert readiness._check("sembert", "fp32", tmp_path).status == "passed"
