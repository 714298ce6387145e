"""The readout that the papers' five share under `compare_words`."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification

from syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.preprocessing.rows import SIDES, get_side
from syntaxbert.training.arguments import parse_flags
from tests.helpers import FORMAT_1, PAPERS, pairs, random_rows, tiny
from tests.modeling import reference

FIVE = PAPERS[1:]


def collated(processor, rows):
    return processor.collator([processor.featurizer(row)[0] for row in rows])


@pytest.mark.parametrize("architecture", FIVE)
def test_a_packed_batch_equals_the_equations_pair_by_pair(architecture):
    model, processor = tiny(architecture, compare_words=True)

    @settings(max_examples=8)
    @given(st.lists(random_rows(), min_size=1, max_size=3))
    @torch.no_grad()
    def check(rows):
        slow = [
            reference.logits(model, processor.tokenizer, *(get_side(row, side) for side in SIDES))
            for row in rows
        ]
        assert_close(
            model(**collated(processor, rows)).logits, torch.stack(slow), atol=1e-4, rtol=0
        )

    check()


@pytest.mark.parametrize("architecture", FIVE)
def test_it_trains_every_parameter_under_bf16_and_reads_nothing_back(architecture):
    model, processor = tiny(architecture, compare_words=True)
    batch = collated(processor, pairs(16))
    with torch.autocast("cpu", torch.bfloat16):
        model.train()(**batch).loss.backward()
    for name, parameter in model.named_parameters():
        assert parameter.grad.isfinite().all(), name
        assert parameter.grad.any() or name.endswith("key.bias"), name
    assert model.half()(**batch).logits.isfinite().all()
    without_values = {name: each.to("meta") for name, each in batch.items()}
    assert model.to("meta")(**without_values).logits.shape == (16, 3)


def test_a_new_dc_starts_as_dep_and_still_hears_its_constituents():
    _, processor = tiny("dc", compare_words=True)
    dc = SyntaxBertForSequenceClassification(processor.config).eval()
    dep = tiny("dep", compare_words=True)[0]
    assert not dep.load_state_dict(dc.state_dict(), strict=False).missing_keys
    batch = processor(pairs(4))
    both, arcs_alone = (model.syntaxbert(**batch).word_states for model in (dc, dep))
    assert 0 < (both - arcs_alone).norm() < 0.05 * arcs_alone.norm()


def test_the_flag_moves_only_the_defaults_of_order_carry_and_dropout():
    def chosen(**settings):
        config = SyntaxBertConfig(**settings)
        return config.graph_order, config.carry, config.dropout

    assert chosen() == ("con_first", 0, 0.1)
    assert chosen(compare_words=True) == ("dep_first", 1, 0)
    given = {"graph_order": "con_first", "carry": 0.0, "dropout": 0.2}
    assert chosen(compare_words=True, **given) == ("con_first", 0, 0.2)


def test_the_new_layers_rate_and_schedule_follow_the_flag_unless_given():
    def chosen(*flags):
        values = parse_flags(flags)
        return values["head_learning_rate"], values["head_schedule"]

    assert chosen("--compare_words") == chosen("compare_words") == (3e-3, "encoder")
    assert chosen("compare_words", "--architecture", "bert") == (5e-4, "step")
    assert chosen("compare_words", "--compare_words", "false") == (5e-4, "step")
    assert chosen("compare_words_a100") == (1e-3, "encoder")


def test_each_word_is_aligned_with_the_other_side_alone():
    model, processor = tiny("dep", compare_words=True)
    batch = processor(pairs(4))
    alignment = model(**batch, output_readout=True).readout.alignment
    sides = batch["word_sides"]
    assert_close(alignment.sum(-1), (sides >= 0).float())
    assert not alignment[sides[:, :, None] == sides[:, None]].any()
    assert not alignment.mT[sides < 0].any()


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ["dc", "sembert"])
def test_compiling_gives_the_same_logits(architecture):
    model, processor = tiny(architecture, compare_words=True)
    compiled = torch.compile(model)
    for batch in (collated(processor, pairs(4)), processor(pairs(3, seed=1))):
        with torch.no_grad():
            assert_close(compiled(**batch).logits, model(**batch).logits, atol=1e-5, rtol=1e-5)


def test_the_flag_is_saved_and_cannot_change_under_trained_weights(train):
    folder = train("--architecture", "dc", "--compare_words").folder
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    assert model.config.compare_words
    assert "departs from the paper" in (folder / "README.md").read_text()
    assert not hasattr(model.base_model.readout, "coattention")
    flags = ["--model_name_or_path", folder, "--compare_words", "false"]
    assert "compare_words" in train(*flags, name="other", status=2).err


def test_it_is_off_unless_asked_for_and_refused_where_it_cannot_work():
    assert SyntaxBertConfig.from_pretrained(FORMAT_1 / "dc").compare_words is False
    with pytest.raises(ValueError, match="align has no setting compare_words"):
        SyntaxBertConfig(architecture="align", compare_words=True)
    with pytest.raises(ValueError, match="two text columns"):
        SyntaxBertConfig(compare_words=True, text_columns=["sentence"])
