"""Encoders that have no entry of their own."""

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModel, AutoModelForSequenceClassification

from syntaxbert import SyntaxBertForSequenceClassification, SyntaxBertProcessor
from syntaxbert.inference.stock_export import save_as_stock
from tests.helpers import encoder_config, pairs, tiny_tokenizer
from tests.modeling.test_encoders import LONG

OTHERS = ("albert", "mpnet", "camembert", "deberta", "eurobert", "qwen3")
NAMES = {0: "entailment", 1: "neutral", 2: "contradiction"}


def alone(batch, row, config):
    """One row's stock inputs, without padding."""
    names = ["input_ids", *(["token_type_ids"] * (getattr(config, "type_vocab_size", 0) > 1))]
    return {
        name: batch[name][row : row + 1, : batch["attention_mask"][row].sum()] for name in names
    }


@pytest.mark.parametrize("kind", [*OTHERS, "t5", "bert-generation", "layoutlm"])
def test_it_gives_its_stock_models_states_and_trains_saves_and_loads(kind, tmp_path):
    torch.manual_seed(0)
    stock = AutoModel.from_config(encoder_config(kind)).eval()
    stock.save_pretrained(tmp_path)
    stock = stock.get_encoder() if kind == "t5" else stock
    model = SyntaxBertForSequenceClassification.from_encoder(tmp_path, architecture="dc").eval()
    batch = SyntaxBertProcessor(tiny_tokenizer(), model.config)([*pairs(3), LONG])
    output = model(**batch, output_readout=True)
    for row, states in enumerate(output.readout.last_hidden_state):
        (expected,) = stock(**alone(batch, row, stock.config)).last_hidden_state
        assert_close(states[: len(expected)], expected, atol=1e-4, rtol=1e-4)
    output.loss.backward()
    assert all(each.grad is not None for each in model.parameters())
    model.save_pretrained(tmp_path / "ours")
    again = AutoModelForSequenceClassification.from_pretrained(tmp_path / "ours")
    assert_close(again(**batch).logits, output.logits)


@pytest.mark.parametrize("kind", OTHERS)
def test_its_classifier_is_kept_and_goes_back_to_stock(kind, tmp_path):
    torch.manual_seed(0)
    stock = AutoModelForSequenceClassification.from_config(encoder_config(kind, id2label=NAMES))
    stock.eval().save_pretrained(tmp_path)
    for architecture in ("dep", "bert"):
        model = SyntaxBertForSequenceClassification.from_encoder(
            tmp_path, architecture=architecture
        )
        batch = SyntaxBertProcessor(tiny_tokenizer(), model.config)(pairs(4))
        expected = torch.cat([stock(**alone(batch, n, stock.config)).logits for n in range(4)])
        assert_close(model.eval()(**batch).logits, expected, atol=1e-4, rtol=1e-4)
    save_as_stock(model, tiny_tokenizer(), tmp_path / "back")
    back = AutoModelForSequenceClassification.from_pretrained(tmp_path / "back")
    assert_close(back.state_dict(), stock.state_dict())


@pytest.mark.parametrize("kind", ["t5", "bert-generation"])
def test_without_a_stock_head_bert_classifies_the_mean_and_takes_more_layers(kind, tmp_path):
    AutoModel.from_config(encoder_config(kind, decoder_start_token_id=0)).save_pretrained(tmp_path)
    model = SyntaxBertForSequenceClassification.from_encoder(tmp_path, architecture="bert").eval()
    batch = SyntaxBertProcessor(tiny_tokenizer(), model.config)([*pairs(1), LONG])
    output = model(**batch, output_readout=True)
    states = output.readout.last_hidden_state[0, : batch["attention_mask"][0].sum()]
    assert_close(output.logits[0], model.classifier(states.mean(0)))
    with pytest.raises(ValueError, match="not its encoder's stock one"):
        save_as_stock(model, tiny_tokenizer(), tmp_path / "back")
    model.save_pretrained(tmp_path / "ours")
    more = SyntaxBertForSequenceClassification.from_encoder(tmp_path / "ours", architecture="dep")
    batch = SyntaxBertProcessor(tiny_tokenizer(), more.config)([*pairs(1), LONG])
    assert_close(more.eval()(**batch).logits, output.logits)


def test_a_trained_head_that_would_be_run_otherwise_is_not_dropped(tmp_path):
    config = encoder_config("t5", decoder_start_token_id=0, id2label=NAMES)
    AutoModelForSequenceClassification.from_config(config).save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="cannot be taken over"):
        SyntaxBertForSequenceClassification.from_encoder(tmp_path, architecture="bert")


def test_a_model_without_states_for_text_is_refused(tmp_path):
    AutoModel.from_config(encoder_config("vit")).save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="no state for each piece"):
        SyntaxBertForSequenceClassification.from_encoder(tmp_path, architecture="dep")


def test_a_decoder_trains_from_the_command_line(train, tmp_path):
    AutoModel.from_config(encoder_config("qwen3")).save_pretrained(tmp_path / "decoder")
    tiny_tokenizer().save_pretrained(tmp_path / "decoder")
    folder = train("--model_name_or_path", tmp_path / "decoder", "--architecture", "dep").folder
    assert AutoModel.from_pretrained(folder).config.encoder_config.model_type == "qwen3"
