import json

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification, AutoProcessor

from syntaxbert.preprocessing.annotators.registry import get_parser
from syntaxbert.preprocessing.meaning.marks import mark_sentence
from syntaxbert.preprocessing.meaning.versions import rules_of
from tests.helpers import ARCHITECTURES, FORMAT_1, lines, parsed, tiny

GOLDEN = lines(FORMAT_1 / "marks.jsonl")
COLUMNS = ("words", "xpos", "heads", "deprels")


def test_version_1_gives_the_golden_marks():
    for sentence in GOLDEN:
        marks = mark_sentence(*(sentence[name] for name in COLUMNS), version=1)._asdict()
        marks["lemmas"] = rules_of(1).lemmas(sentence["words"])
        assert json.loads(json.dumps(marks)) == {name: sentence[name] for name in marks}


def test_version_1_gives_the_golden_conversion_under_its_cache_key():
    parser = get_parser("spacy", None, 1)
    assert parser.signature == "spacy en_core_web_sm 3.8.0 rules 1"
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


@pytest.mark.parametrize(
    ("stanza", "spacy"),
    [
        (
            "Ann/NNP/3/nsubj Lee/NNP/1/flat ran/VBD/0/root",
            "Ann/NNP/2/compound Lee/NNP/3/nsubj ran/VBD/0/root",
        ),
        (
            "Cut/VB/0/root wood/NN/1/obj in/IN/4/case sheds/NNS/1/obl",
            "Cut/VB/0/root wood/NN/1/obj in/IN/4/case sheds/NNS/2/nmod",
        ),
        (
            "Sit/VB/0/root next/RB/4/case to/IN/2/fixed me/PRP/1/obl",
            "Sit/VB/0/root next/RB/1/advmod to/IN/4/case me/PRP/2/obl",
        ),
        (
            "oak/NN/2/compound panel/NN/3/compound wall/NN/0/root",
            "oak/NN/3/compound panel/NN/3/compound wall/NN/0/root",
        ),
    ],
)
def test_version_2_gives_both_parsers_the_same_links(stanza, spacy):
    def links(text, version):
        columns = (parsed(text)[name] for name in ("words", "xpos", "heads", "deprels"))
        return set(mark_sentence(*columns, version=version).links)

    assert links(stanza, 1) != links(spacy, 1) and links(stanza, 2) == links(spacy, 2)
