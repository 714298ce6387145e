import pytest
import spacy
from transformers import pipeline

import syntaxbert
from tests.graft.conftest import base, stock  # noqa: F401

P = "The owl chased the fox."
PAIRS = [
    (P, "The fox chased the owl."),
    ("No animal moved.", "No dog moved."),
    (P * 3, P),
    ("The owl slept.", "Several hungry badgers were digging up a very old garden path."),
    ("The owl ran. " * 300, P),
    (P, P),
]


@pytest.fixture(autouse=True)
def one_parser(monkeypatch, nli):
    """Load spaCy's model once, and not for each pipeline."""
    loaded = nli.processor.annotation.parser.loaded
    monkeypatch.setattr(spacy, "load", lambda *args, **kwargs: loaded)


@pytest.fixture(scope="session")
def grafted():
    return syntaxbert.graft(*stock())


@pytest.fixture(scope="session")
def nli(grafted):
    return pipeline("syntax-nli", model=grafted)


@pytest.fixture(scope="session")
def folder(grafted, tmp_path_factory):
    """Where `grafted` is saved."""
    grafted.save_pretrained(path := tmp_path_factory.mktemp("grafted"))
    return path
