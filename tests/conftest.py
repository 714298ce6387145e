import atexit
import os
import shutil
import tempfile

# Tests reach no outside host, except the opt-in ones. Libraries read these when they are imported.
if "slow" not in os.environ.get("SYNTAXBERT_TESTS", ""):
    os.environ["HF_HUB_OFFLINE"] = "1"
os.environ |= {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false", "WANDB_MODE": "offline"}

os.environ["HF_MODULES_CACHE"] = tempfile.mkdtemp(prefix="syntaxbert-modules-")
atexit.register(shutil.rmtree, os.environ["HF_MODULES_CACHE"], ignore_errors=True)

from types import SimpleNamespace

import pytest
import torch
from hypothesis import HealthCheck, settings
from transformers import AutoModel

from syntaxbert.cli import main
from tests.helpers import encoder_config, pairs, tiny, tiny_tokenizer, write

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SYNTAXBERT_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """The folder of a plain encoder."""
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    AutoModel.from_config(encoder_config(initializer_range=0.05)).save_pretrained(folder)
    tiny_tokenizer().save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    """The folder of a random dc model that parses with spaCy."""
    folder = tmp_path_factory.mktemp("checkpoint")
    for part in tiny("dc", parser="spacy"):
        part.save_pretrained(folder)
    return folder


@pytest.fixture
def cli(capfd):
    """Run a command in this process, and check its exit status."""

    def call(*arguments, status=0):
        capfd.readouterr()
        try:
            main([str(each) for each in arguments])
            code = 0
        except SystemExit as stop:
            code = stop.code
        out, err = capfd.readouterr()
        assert code == status, err
        assert "Traceback" not in err
        return SimpleNamespace(out=out, err=err)

    return call


@pytest.fixture
def train(cli, encoder, tmp_path, monkeypatch):
    """Train on 32 synthetic rows into tmp_path / name. Later flags override earlier ones."""
    data = write(tmp_path / "train.jsonl", pairs(32))
    monkeypatch.setattr("syntaxbert.training.launch.cpu_has_bf16", lambda: True)  # It is tiny.

    def call(*flags, name="run", status=0):
        start = ["--model_name_or_path", encoder, "--train_file", data, "--save_strategy", "no"]
        size = ["--per_device_train_batch_size", 8, "--num_train_epochs", 1, "--disable_tqdm", True]
        result = cli("train", *start, *size, "--output_dir", tmp_path / name, *flags, status=status)
        result.folder = tmp_path / name
        return result

    return call
