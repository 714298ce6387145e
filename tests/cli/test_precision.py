"""Mixed precision, on a GPU where there is one."""

from copy import deepcopy

import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.testing import assert_close
from transformers import pipeline

from tests.helpers import ARCHITECTURES, ENCODERS, lines, pairs, tiny, weights

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MODELS = [(name, "bert") for name in ARCHITECTURES] + [("dc", name) for name in ENCODERS[1:]]


class SameSlopes(TorchFunctionMode):
    """Keeps each |x| and ReLU on the side of zero that it had in the first pass.

    Rounding can carry an x across zero. That hardly moves the logits, but it changes the slope by 1
    or 2. With ELECTRA, two such entries of |a - b| among 256 moved the bf16 gradient by a quarter.
    """

    def __init__(self):
        super().__init__()
        self.slopes = []

    def __enter__(self):
        self.calls = 0
        return super().__enter__()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        if function not in (torch.Tensor.abs, torch.Tensor.relu, torch.Tensor.relu_):
            return function(*args, **(kwargs or {}))
        (values,) = args
        if self.calls == len(self.slopes):
            signs = values.detach().sign()
            self.slopes.append(signs if function is torch.Tensor.abs else signs.clamp(min=0))
        self.calls += 1
        return values * self.slopes[self.calls - 1].to(values)


def logits_and_gradient(model, batch, slopes, device, dtype=None):
    model = deepcopy(model).to(device)
    with torch.autocast(device, dtype, enabled=bool(dtype)), slopes:
        output = model(**{name: tensor.to(device) for name, tensor in batch.items()})
    output.loss.backward()
    gradient = torch.cat([each.grad.flatten() for each in model.parameters()])
    return output.logits.float().cpu(), gradient.cpu()


@pytest.mark.parametrize(("architecture", "encoder"), MODELS)
def test_every_precision_agrees_with_the_cpu(architecture, encoder):
    torch.set_float32_matmul_precision("highest")
    model, processor = tiny(architecture, encoder)
    batch = processor.collator([processor.featurizer(row)[0] for row in pairs(16)])
    slopes = SameSlopes()
    expected = logits_and_gradient(model, batch, slopes, "cpu")
    for dtype, limit in ((None, 1e-4), (torch.float16, 0.05), (torch.bfloat16, 0.1)):
        found = logits_and_gradient(model, batch, slopes, DEVICE, dtype)
        for own, reference in zip(found, expected, strict=True):
            assert (own - reference).norm() < limit * reference.norm(), dtype


@pytest.mark.parametrize("architecture", ["dc", "sembert", "align"])
def test_a_bf16_run_resumes_and_opens_on_either_device(train, architecture):
    flags = ["--architecture", architecture, "--bf16", "--num_train_epochs", 2, "--dropout", 0.3]
    flags += ["--save_strategy", "steps", "--save_steps", 3, "--learning_rate", 1e-3]
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        whole = train(*flags).folder
        resume = ["--resume_from_checkpoint", whole / "checkpoint-6"]
        resumed = train(*flags, *resume, "--test_file", whole.parent / "train.jsonl", name="b")
    finally:
        torch.use_deterministic_algorithms(False)
    assert_close(weights(whole), weights(resumed.folder), atol=0, rtol=0)
    written = [line["scores"]["entailment"] for line in lines(resumed.folder / "predictions.jsonl")]
    for device in {"cpu", DEVICE}:
        results = pipeline("syntax-nli", model=str(whole), device=device)(pairs(32), top_k=None)
        scores = [x["score"] for each in results for x in each if x["label"] == "entailment"]
        assert scores == pytest.approx(written, abs=0.02)
