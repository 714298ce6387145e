"""Composed and neighbour pairs, and edits under further operators."""

import random
from collections import Counter

import pytest
import torch

from syntaxbert.augmentation.augmenter import Augmenter
from syntaxbert.augmentation.composed import compose
from syntaxbert.augmentation.material import NewPair
from syntaxbert.augmentation.neighbours import NearestWords
from syntaxbert.augmentation.phrases import UnsureError, read_phrase
from syntaxbert.preprocessing.rows import SIDES, Record, check_lists, get_side
from tests.graft.conftest import stock
from tests.helpers import VOCABULARY, lines, pairs, parsed, write
from tests.meaning.test_augment import corpus

GREY = parsed("An/DT/3/det old/JJ/3/amod owl/NN/4/nsubj sleeps/VBZ/0/root ././4/punct")
OWL = parsed("An/DT/2/det owl/NN/3/nsubj sleeps/VBZ/0/root ././3/punct")
RAIN = read_phrase(parsed("The/DT/2/det rain/NN/3/nsubj stopped/VBD/0/root"))


def made(rows, transforms, most=None, nearest=None):
    mixed = Augmenter(transforms, 0, nearest).mix((Record("", row) for row in rows), most)
    return [row for _, row in mixed if row.get("transform")]


def every_composition(pair, clause=RAIN):
    found = set()
    for seed in range(400):
        try:
            new = compose(pair, clause, random.Random(seed))
        except UnsureError:
            continue
        for sentence in new[:2]:
            check_lists(sentence, "")
            assert sentence["heads"].count(0) == 1
            assert "".join(sentence["words"]) == sentence["text"].replace(" ", "")
        found.add((*(each["text"].replace(" .", ".") for each in new[:2]), new.label, new.rule))
    return found


def test_each_kind_of_composed_pair_has_the_label_that_logic_gives():
    assert every_composition(NewPair(GREY, OWL, "entailment", "modifiers")) >= {
        (
            "An old owl sleeps, but the rain didn't stop.",
            "An owl sleeps, but the rain didn't stop.",
            "entailment",
            "extended",
        ),
        (
            "The rain stopped and an old owl sleeps.",
            "The rain stopped and an owl sleeps.",
            "entailment",
            "extended",
        ),
        (
            "It is false that an owl sleeps.",
            "It is false that an old owl sleeps.",
            "entailment",
            "denied",
        ),
        ("An old owl sleeps.", "An owl does not sleep.", "non-entailment", "opposed"),
        ("An old owl sleeps.", "An old owl sleeps.", "entailment", "repeated"),
    }
    reverse = every_composition(NewPair(OWL, GREY, "neutral", "modifiers"))
    assert {(label, rule) for *_, label, rule in reverse} == {
        ("non-entailment", "extended"),
        ("non-entailment", "denied"),
        ("entailment", "repeated"),
    }


def test_what_would_be_a_guess_is_not_composed():
    def kinds(*arguments):
        return {rule for *_, rule in every_composition(*arguments)}

    question = parsed("Do/VBP/3/aux owls/NNS/3/nsubj sleep/VB/0/root ?/./3/punct")
    assert kinds(NewPair(GREY, OWL, None, "")) == {"repeated"}
    assert kinds(NewPair(question, OWL, "neutral", "swap")) == {"repeated"}
    assert "denied" not in kinds(NewPair(GREY, OWL, "entailment", ""))
    assert "extended" not in kinds(NewPair(GREY, OWL, "entailment", "swap"), read_phrase(GREY))


def test_the_nearest_words_are_those_of_a_plain_search():
    classifier, tokenizer = stock()
    table, nearest = classifier.get_input_embeddings().weight, NearestWords(classifier, tokenizer)
    words = {word: n for n, word in enumerate(VOCABULARY) if word.isalpha() and len(word) > 1}
    for word, number in words.items():
        cosines = torch.cosine_similarity(table[number], table).tolist()
        assert nearest(word) == sorted(words.keys() - {word}, key=lambda w: -cosines[words[w]])[:8]
    assert nearest("zebra") == []


def test_a_neighbour_pair_differs_in_one_word_and_has_no_label(cli, base, tmp_path):
    output, flags = (
        tmp_path / "new.jsonl",
        ["--transforms", "neighbours", "--model_name_or_path", base],
    )
    cli("augment", write(tmp_path / "rows.jsonl", pairs(60)), output, *flags)
    rows = lines(output)
    assert len(rows) > 30
    for row in rows:
        first, second = (get_side(row, side)["words"] for side in SIDES)
        assert sum(a != b for a, b in zip(first, second, strict=True)) == 1
        assert row["label"] is None and "never" not in first + second
        assert "".join(second) == row["hypothesis"].replace(" ", "")


def test_a_cap_is_shared_and_the_draw_is_repeatable():
    arguments = corpus(), ["swap", "operators", "composed"], 100
    assert Counter(row["transform"] for row in made(*arguments)) == {
        "swap": 10,
        "operators": 20,
        "composed": 70,
    }
    assert made(*arguments) == made(*arguments)


@pytest.mark.parametrize("opening", ["Nobody ", "There is no ", "There was no "])
def test_under_a_downward_operator_the_shorter_sentence_entails_the_longer(opening):
    rows = [row for row in made(corpus(800), ["operators"]) if row["rule"] == "modifier"]
    rows = [
        row for row in rows if row["premise"].startswith(opening) and " not " not in row["premise"]
    ]
    assert rows
    for row in rows:
        assert (row["label"] == "entailment") == (len(row["premise"]) < len(row["hypothesis"]))
