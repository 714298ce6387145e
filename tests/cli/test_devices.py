"""A run trains on the device that its user meant, or says at the start why it cannot."""

import re
from types import SimpleNamespace

import pytest
import torch
from accelerate.commands.launch import _validate_launch_command, launch_command_parser
from accelerate.utils import prepare_simple_launcher_cmd_env

from syntaxbert.training import launch
from syntaxbert.training.launch import report_batch
from tests.helpers import ROOT


@pytest.fixture(autouse=True)
def no_gpu(monkeypatch):
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


def one_gpu_launch(monkeypatch, device):
    """Return the environment that one_gpu.yaml gives a run, under a torch built for a device."""
    given = ["--config_file", str(ROOT / "configs/accelerate/one_gpu.yaml"), "run_nli.py"]
    with monkeypatch.context() as patch:
        patch.setattr(torch.accelerator, "current_accelerator", lambda **_: device)
        arguments = _validate_launch_command(launch_command_parser().parse_args(given))[0]
        return prepare_simple_launcher_cmd_env(arguments)[1]


@pytest.mark.parametrize("device", [None, torch.device("cuda")])
def test_the_one_gpu_launch_fails_without_a_gpu(device, train, monkeypatch):
    environment = one_gpu_launch(monkeypatch, device)
    for name in ("ACCELERATE_MIXED_PRECISION", "ACCELERATE_USE_CPU"):
        monkeypatch.setenv(name, environment[name])
    assert "torch finds none" in train(status=2).err


def test_the_one_gpu_launch_takes_one_of_the_users_gpus(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    environment = one_gpu_launch(monkeypatch, torch.device("cuda"))
    assert environment["CUDA_VISIBLE_DEVICES"] == "3,5"
    monkeypatch.setenv("ACCELERATE_USE_CPU", environment["ACCELERATE_USE_CPU"])
    training = SimpleNamespace(n_gpu=2, _n_gpu=2, device=torch.device("cuda"))
    launch.settle_device(training)
    assert training._n_gpu == 1


@pytest.mark.parametrize(
    ("failure", "gpus", "expected"),
    [
        ("The NVIDIA driver on your system is too old (found version 12020).", 1, "12.2.*cu126"),
        ("The NVIDIA driver on your system is too old (found version 11040).", 0, "11.4.*Update"),
        ("Error 803: unsupported display driver / cuda driver combination", 1, "803.*nvidia-smi"),
        ("Found no NVIDIA driver on your system.", 0, None),
    ],
)
def test_a_driver_that_cannot_run_torch_is_one_error(
    failure, gpus, expected, train, cli, monkeypatch
):
    def start_cuda():
        raise RuntimeError(failure)

    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "init", start_cuda)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    if expected is None:
        assert launch.driver_problem() is None
        return
    for message in (train(status=2).err, cli("check", status=2).err):
        assert re.search(expected, message) and "built for CUDA 13.0" in message


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--bf16", "--use_cpu"], "no bf16 instructions"),
        (["--attn_implementation", "flash_attention_2"], "half precision only"),
        (["--dataloader_drop_last", "--per_device_train_batch_size", 33], "fill no batch of 33"),
    ],
)
def test_what_would_fail_or_crawl_later_is_refused(flags, cause, train, monkeypatch):
    monkeypatch.setattr(launch, "cpu_has_bf16", lambda: False)
    refused = train(*flags, status=2)
    assert cause in refused.err and not refused.folder.exists()


def test_a_batch_that_the_trainer_multiplies_is_a_warning(caplog):
    sizes = {"n_gpu": 4, "world_size": 1, "train_batch_size": 128, "gradient_accumulation_steps": 1}
    report_batch(SimpleNamespace(**sizes, device=torch.device("cuda")))
    assert "128 rows, on 4 cuda devices" in caplog.text and "CUDA_VISIBLE_DEVICES" in caplog.text
