from collections import defaultdict

import pytest
from huggingface_hub import constants

from syntaxbert.preprocessing.rows import SIDES, get_side
from tests.cli.hub_server import make_handler
from tests.helpers import pairs, serving, write


class Repository(dict):
    """The files of a repository, and every version of them that was ever sent."""

    def __init__(self):
        self.uploads = []

    def __setitem__(self, name, content):
        super().__setitem__(name, content)
        self.uploads.append((name, content))


class Repositories(defaultdict):
    def setdefault(self, name, _):
        return self[name]


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """Point this process at a stand-in Hub, and give its repositories by name."""
    repositories = Repositories(Repository)
    with serving(make_handler(repositories)) as url:
        settings = {
            "ENDPOINT": url,
            "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_CACHE": str(tmp_path / "hub-cache"),
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)
        monkeypatch.setenv("HF_TOKEN", "stand-in")
        yield repositories


@pytest.fixture
def base(train, tmp_path):
    """Train six steps with a validation set, and save after the third and the sixth."""
    held_out = write(tmp_path / "held_out.jsonl", pairs(16, seed=1))
    flags = ["--validation_file", held_out, "--max_steps", 6, "--save_strategy", "steps"]
    return lambda *more, **options: train(*flags, "--save_steps", 3, *more, **options)


@pytest.fixture
def tagger_command(encoder, tmp_path):
    """A `train-srl` command of two steps, without its folder."""
    sentences = [get_side(row, side) for row in pairs(4) for side in SIDES]
    data = ["--train_file", write(tmp_path / "treebank.jsonl", sentences)]
    data += ["--validation_file", write(tmp_path / "scored.jsonl", sentences[:2])]
    return ["train-srl", *data, "--model_name_or_path", encoder, "--max_steps", 2]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
