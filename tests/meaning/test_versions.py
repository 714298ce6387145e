import json

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification, AutoProcessor

from syntaxbert.preprocessing.annotators.registry import get_parser
from syntaxbert.preprocessing.meaning.marks import mark_sentence
from syntaxbert.preprocessing.meaning.versions import rules_of
from tests.helpers import ARCHITECTURES, FORMAT_1, lines, tiny

GOLDEN = lines(FORMAT_1 / "marks.jsonl")
COLUMNS = ("words", "xpos", "heads", "deprels")


def test_version_1_gives_the_golden_marks():
    for sentence in GOLDEN:
        marks = mark_sentence(*(sentence[name] for name in COLUMNS), version=1)._asdict()
        marks["lemmas"] = rules_of(1).lemmas(sentence["words"])
        assert json.loads(json.dumps(marks)) == {name: sentence[name] for name in marks}


def test_version_1_gives_the_golden_conversion_under_its_cache_key():
    parser = get_parser("spacy", None, 1)
    assert parser.identity == "spacy en_core_web_sm 3.8.0 rules 1"
    parses = parser.run([parser.request({"text": each["text"]}) for each in GOLDEN])
    assert parses == [{name: each[name] for name in (*COLUMNS, "tree")} for each in GOLDEN]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_released_checkpoints_give_the_same_logits_from_raw_text(architecture):
    golden, folder = json.loads((FORMAT_1 / "raw_logits.json").read_text()), FORMAT_1 / architecture
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    assert model.config.meaning_version == 1
    logits = model(**AutoProcessor.from_pretrained(folder)(golden["pairs"])).logits
    assert_close(logits, torch.tensor(golden[architecture]), atol=1e-5, rtol=1e-5)


def test_a_version_that_does_not_exist_or_does_not_fit_is_refused(cli):
    with pytest.raises(ValueError, match="upgrade syntaxbert"):
        tiny("dep", meaning_version=99)
    arguments = ("predict", FORMAT_1 / "dep", FORMAT_1 / "annotated.jsonl", "--meaning_version", 2)
    assert "has meaning_version 1" in cli(*arguments, status=2).err
