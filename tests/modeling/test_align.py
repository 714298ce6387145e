import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import cross_entropy
from torch.testing import assert_close
from transformers import TrainingArguments

import syntaxbert
from syntaxbert.modeling_syntaxbert.align_layers import NEEDS
from syntaxbert.training.optimization import TwoRateTrainer
from syntaxbert.training.systems import list_systems
from tests.helpers import ENCODERS, pairs, parsed, random_rows, row_of, tiny

ACTIVE = parsed("the/DT/2/det owl/NN/3/nsubj chased/VBD/0/root the/DT/5/det fox/NN/3/obj")
SWAPPED = parsed("the/DT/2/det fox/NN/3/nsubj chased/VBD/0/root the/DT/5/det owl/NN/3/obj")
PASSIVE = parsed(
    "the/DT/2/det fox/NN/4/nsubj:pass was/VBD/4/aux:pass chased/VBN/0/root by/IN/7/case "
    "the/DT/7/det owl/NN/4/obl:agent"
)
GROUPS = ("words needed", "words free", "links needed", "links free", "shifts")


def counts(rows, **settings):
    """Return how much evidence of each group reaches the verdict, with no soft matches."""
    model, processor = tiny("align", comparison_size=4, **settings)
    readout, seen = model.syntaxbert.readout, []
    readout.aligner.matching.bias.data.fill_(-50)
    readout.verdict.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    model(**processor(rows))
    words, links, shifts = seen[0].split([NEEDS * 5, NEEDS * 5, 5], dim=1)
    totals = torch.cat([words[:, -NEEDS:], links[:, -NEEDS:], shifts[:, -1:]], dim=1).expm1()
    return [dict(zip(GROUPS, row, strict=True)) for row in totals.round().int().tolist()]


def test_a_swap_differs_by_construction_and_a_passive_does_not():
    same, swap, passive = counts([row_of(ACTIVE, each) for each in (ACTIVE, SWAPPED, PASSIVE)])
    assert set(same.values()) == {0}
    assert swap == same | {"links needed": 2, "links free": 2}
    assert passive == same | {"words needed": 2}  # "was" and "by"


def test_polarity_decides_whether_an_added_word_needs_a_counterpart():
    for quantifier, group in (("some", "words needed"), ("no", "words free")):
        short = parsed(f"{quantifier}/DT/2/det owl/NN/3/nsubj slept/VBD/0/root")
        long = parsed(f"{quantifier}/DT/3/det grey/JJ/3/amod owl/NN/4/nsubj slept/VBD/0/root")
        (found,) = counts([row_of(short, long)])
        assert {name for name, count in found.items() if count} == {group}


def test_a_clause_that_is_only_supposed_is_a_shift():
    supposed = parsed("perhaps/RB/3/advmod owls/NNS/3/nsubj slept/VBD/0/root")
    assert counts([row_of(supposed, parsed("owls/NNS/2/nsubj slept/VBD/0/root"))])[0]["shifts"] == 2


@given(rows=st.lists(random_rows(), min_size=1, max_size=3))
def test_the_evidence_counts_what_a_loop_counts(rows):
    _, processor = tiny("align")
    for row, found in zip(rows, counts(rows), strict=True):
        features, expected = processor.featurizer(row)[0], dict.fromkeys(GROUPS[:4], 0)
        lemmas, sides = features["lemmas"], features["word_sides"]
        ends = zip(features["link_words"], features["link_governors"], strict=True)
        links = [(a, b, role) for (a, b), role in zip(ends, features["link_roles"], strict=True)]
        for word, side in enumerate(sides):
            need = "free" if features["polarities"][word] == side else "needed"
            theirs = {lemma for lemma, other in zip(lemmas, sides, strict=True) if other != side}
            their_links = {(lemmas[a], lemmas[b], r) for a, b, r in links if sides[a] != side}
            expected[f"words {need}"] += lemmas[word] not in theirs
            for own in ((lemmas[a], lemmas[b], r) for a, b, r in links if b == word):
                expected[f"links {need}"] += set(own[:2]) <= theirs and own not in their_links
        assert {name: found[name] for name in expected} == expected


def test_each_word_is_aligned_with_the_other_sentence_alone():
    model, processor = tiny("align")
    weights = model.syntaxbert(**processor(row_of(ACTIVE, PASSIVE))).alignment[0]
    assert_close(weights.sum(1), torch.ones(12))
    assert not weights[:5, :5].any() and not weights[5:, 5:].any()
    assert weights[[6, 8, 11]].argmax(1).tolist() == [4, 2, 1]


def test_training_adds_the_loss_of_the_reading_alone():
    model, processor = tiny("align", reading_loss=0.25)
    batch = processor(pairs(5)) | {"labels": torch.tensor([0, 1, 2, 0, 1])}
    scored = model(**batch)
    assert_close(scored.loss, cross_entropy(scored.logits, batch["labels"]))
    output = model.syntaxbert(**batch)
    no_evidence = torch.zeros_like(output.pooler_output)
    no_evidence[:, -model.config.hidden_size :] = output.reading
    alone = cross_entropy(model.classifier(no_evidence), batch["labels"])
    assert_close(model.train()(**batch).loss, scored.loss + 0.25 * alone)
    with pytest.raises(ValueError, match="reading_loss is -1"):
        tiny("align", reading_loss=-1.0)


def test_the_reading_learns_at_the_encoders_rate(tmp_path):
    model, _ = tiny("align")
    arguments = TrainingArguments(tmp_path, learning_rate=1e-4, use_cpu=True)
    optimizer = TwoRateTrainer(model, arguments, head_learning_rate=1e-2).create_optimizer()
    rates = {each: group["lr"] for group in optimizer.param_groups for each in group["params"]}
    readout = model.syntaxbert.readout
    assert (rates[readout.reading.weight], rates[readout.verdict.weight]) == (1e-4, 1e-2)


def test_sentences_without_a_link_and_half_precision_work():
    model, processor = tiny("align")
    lone = row_of(parsed("owl/NN/0/root"), parsed("fox/NN/0/root"))
    assert model(**processor(lone)).logits.isfinite().all()
    batch = processor(pairs(3))
    expected = model(**batch).logits
    # bfloat16 keeps 8 bits, and the logits reach 25.
    assert_close(model.bfloat16()(**batch).logits.float(), expected, atol=0.2, rtol=0)


@pytest.mark.parametrize("encoder", ENCODERS)
def test_every_encoder_works(encoder):
    model, processor = tiny("align", encoder)
    assert model(**processor(pairs(2))).logits.isfinite().all()


def test_the_random_control_replaces_the_links():
    true, random = (
        tiny("align", structure_control=each)[1](pairs(4)) for each in ("none", "random")
    )
    assert torch.equal(true["lemmas"], random["lemmas"])
    assert true["link_governors"].tolist() != random["link_governors"].tolist()
    with pytest.raises(ValueError, match="no graph layers"):
        tiny("align", num_graph_layers=0)
    controlled = list_systems(["bert", "dc", "align"], ["no-graph", "no-augment"])[3:]
    assert [system.name for system in controlled] == [
        "dc+no-graph",
        *(f"{name}+no-augment" for name in ("bert", "dc", "align")),
    ]


def test_show_gives_polarity_and_alignment(cli, tmp_path):
    for part in tiny("align", parser="spacy"):
        part.save_pretrained(tmp_path)
    pair = ("No <b>owl slept.", "No grey owl slept.")
    tables = {table.title: table.rows for table in syntaxbert.show(str(tmp_path), *pair).tables()}
    assert ["grey", "downward", "denied"] in tables["Polarity of the hypothesis"]
    assert ["slept", "slept"] in [row[:2] for row in tables["Alignment"]]
    assert "downward" in cli("show", tmp_path, *pair, "--html", tmp_path / "page.html").out
    page = (tmp_path / "page.html").read_text()
    assert "↓</b>" in page and "<h2>Alignment" in page and "<b>owl" not in page
