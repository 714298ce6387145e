"""Minimal pairs from ordinary text, the audit's figures, and reasons."""

import json
import random
from contextlib import suppress
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from statsmodels.stats.proportion import proportion_confint

import syntaxbert
from syntaxbert.audit.minimal_pairs import make_pairs, read_sentences
from syntaxbert.pages.drawing import draw_constituents, draw_dependencies
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.augmentation.constructions import CONSTRUCTIONS
from syntaxbert.preprocessing.augmentation.material import Material
from syntaxbert.preprocessing.augmentation.ordinary import statements
from syntaxbert.preprocessing.augmentation.phrases import UnsureError
from syntaxbert.preprocessing.readers.json_files import read_json
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.rows import Record
from tests.graft.conftest import stock
from tests.helpers import DATA, needs_data, sentences, tiny

TEXT = """Well, honestly, I've bought a red kettle (don't ask why).

They're painting the old fence, and the rain stopped at noon!
Did you see it?
<b>The clerk thanked us.</b> We will send the forms.
"""
OPTIONS = AnnotationOptions(parser="spacy", meaning_version=2)
SWAP = ("The owl chased the fox.", "The fox chased the owl.")


def made(texts):
    return make_pairs([Record("", {"premise": text}) for text in texts], OPTIONS)


def test_ordinary_sentences_give_right_pairs_and_questions_none():
    found = {
        (r["premise"], r["hypothesis"]): r["label"]
        for rows in made(TEXT.splitlines()[:4:2]).values()
        for r in rows
    }
    assert found["I have bought a red kettle.", "A red kettle has bought me."] == "non-entailment"
    assert (
        found["The old fence is being painted by them.", "They are painting the old fence."]
        == "entailment"
    )
    assert found["I have not bought a kettle.", "I have not bought a red kettle."] == "entailment"
    assert (
        found["I have not bought a red kettle.", "I have not bought a kettle."] == "non-entailment"
    )
    assert not any(made(["Did you see it?", "What he bought", "If only!"]).values())


@needs_data
def test_web_text_gives_pairs_of_most_constructions_and_no_sentence_breaks_a_rule():
    treebank = [sentence for _, sentence in read_json(DATA / "treebank/ewt_dev.jsonl.gz")]
    counts = map(
        len, made(each["text"] for each in random.Random(0).sample(treebank, 200)).values()
    )
    assert sum(count >= 20 for count in counts) >= 7
    clauses = [clause for sentence in treebank for clause in statements(sentence)]
    for clause, spare in zip(clauses, reversed(clauses), strict=True):
        for rule in (rule for rules in CONSTRUCTIONS.values() for rule in rules):
            with suppress(UnsureError):
                for pair in rule(Material(clause, spare, random.Random(0))):
                    assert pair.premise.columns() != pair.hypothesis.columns()


def test_plain_files_and_tables_give_the_same_sentences(tmp_path):
    (tmp_path / "a.TXT").write_text("It ran, twice.\r\n\r\nIt hid. It ran, twice.", "utf-16")
    (tmp_path / "b.csv").write_text('Id;Text\n1;It ran, twice.\n2;"It hid."')
    (tmp_path / "c.tsv").write_text("premise\thypothesis\nIt ran, twice.\tIt hid.")
    for name, columns in (("a.TXT", None), ("b.csv", ["text"]), ("c.tsv", None)):
        found = read_sentences(str(tmp_path / name), ReadOptions(text_columns=columns))
        assert [row["premise"] for _, row in found] == ["It ran, twice.", "It hid."]


def test_the_audit_counts_samples_and_compares(base, cli, tmp_path):
    (path := tmp_path / "<i>.txt").write_text(TEXT)
    alone = json.loads(cli("audit", base, path, "--json", "--max_pairs", 4).out)
    assert "random sample" in alone["notes"][0] and "graft" not in alone["overall"]
    command = ["audit", base, path, "--graft", "--max_pairs", 4]
    report = json.loads(cli(*command, "--json", "--html", tmp_path / "page.html").out)
    for name, each in report["constructions"].items():
        own = each["model"]
        assert own == alone["constructions"][name]["model"] and each["pairs"] <= 4
        assert own["interval"] == pytest.approx(
            proportion_confint(own["failed"], each["pairs"], method="wilson"), abs=1e-9
        )
        assert each["graft"]["failed"] == own["failed"] - each["fixed"] + each["broken"]
        assert all((row["model"] > 0.5) != (row["label"] == "entailment") for row in each["worst"])
    for text in (cli(*command).out, (tmp_path / "page.html").read_text()):
        assert "made by rules" in text and "trained on pairs of these kinds" in text
    path.write_text("Why?\n")
    assert "gave no pairs" in cli("audit", base, path, status=2).err
    assert "is an input" in cli("audit", base, path, "--html", path, status=2).err


def test_a_grafts_reason_is_measured_and_absent_where_the_base_stood():
    model, tokenizer = stock()
    model.classifier.weight.data.zero_()
    model.classifier.bias.data.copy_(
        model.classifier.bias.new_tensor([0, 2, 0])
    )  # Always entailment.
    nli = syntaxbert.SyntaxNliPipeline(syntaxbert.graft(model, tokenizer))
    swapped, same, far = nli([SWAP, SWAP[:1] * 2, (SWAP[0], "It was a sunny day.")], explain=True)
    assert swapped["label"] != "entailment" and same["reasons"] == far["reasons"] == []
    reason = swapped["reasons"][0]
    assert reason["text"].startswith(
        "'owl' is the subject of 'chased' in the premise and its object"
    )
    (features,) = nli.preprocess(
        [Record("", dict(zip(("premise", "hypothesis"), SWAP, strict=True)))]
    )
    features["clues"] = features["clues"][: nli.model.config.clue_width]  # The summary alone.
    scores = nli.postprocess(next(nli.outputs([features])), top_k=None)
    without = next(each["score"] for each in scores if each["label"] == swapped["label"])
    assert (reason["score_without"], reason["effect"]) == pytest.approx(
        (without, swapped["score"] - without), abs=1e-5
    )
    assert "is the subject of" in syntaxbert.show(nli, *SWAP).html()


def test_aligns_reasons_vanish_with_the_evidence_and_other_models_refuse(monkeypatch):
    monkeypatch.setattr("syntaxbert.inference.explanation.LEAST_EFFECT", -1)
    model, processor = tiny("align", parser="spacy")
    nli, pair = (
        syntaxbert.SyntaxNliPipeline(model, processor=processor),
        ("No owl slept.", "No old owl slept."),
    )
    (reason,) = nli(pair, explain=True)["reasons"]
    assert "adds 'old', under a word" in reason["text"] and abs(reason["effect"]) > 1e-4
    assert nli(pair[:1] * 2, explain=True)["reasons"] == []
    model.syntaxbert.readout.verdict.weight.data.zero_()
    assert nli(pair, explain=True)["reasons"][0]["effect"] == pytest.approx(0, abs=1e-6)
    model, processor = tiny("bert")
    with pytest.raises(syntaxbert.InputError, match="gives no reasons"):
        syntaxbert.SyntaxNliPipeline(model, processor=processor)(pair, explain=True)


@settings(max_examples=10)
@given(sentences(longest=40))
def test_drawings_are_svg_with_every_word_in_order_and_apart(sentence):
    for draw in (draw_dependencies, draw_constituents):
        texts = ElementTree.fromstring(draw(sentence)).findall("{*}text[@font-size='14']")
        assert [each.text for each in texts] == sentence["words"]
        places = [float(each.get("x")) for each in texts]
        assert all(right - left > 26 for left, right in pairwise(places))
