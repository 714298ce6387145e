from inspect import signature

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification, AutoTokenizer, PreTrainedTokenizerFast
from transformers.masking_utils import create_bidirectional_mask

from syntaxbert import SyntaxBertForSequenceClassification, SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert.packing import plan
from syntaxbert.preprocessing.wordpieces import WordTokenizer
from tests.helpers import ARCHITECTURES, ENCODERS, encoder_config, pairs, tiny, tiny_tokenizer

LONG = {"premise": "owl " * 60, "hypothesis": "fox " * 60}
for side, word in (("premise", "owl"), ("hypothesis", "fox")):
    LONG |= {f"{side}_words": [word] * 60, f"{side}_heads": list(range(60)), f"{side}_frames": []}
    LONG[f"{side}_xpos"] = ["NN"] * 60
    LONG |= {f"{side}_deprels": ["obj"] * 60, f"{side}_tree": f"(S{f' (NN {word})' * 60})"}


def logits_and_gradients(model, batch, pack):
    model.config.pack_rows = pack
    model.zero_grad()
    output = model(**batch | {"labels": torch.arange(len(batch["input_ids"])) % 4})
    output.loss.backward()
    return output.logits, {name: each.grad.clone() for name, each in model.named_parameters()}


@pytest.mark.parametrize("kind", ENCODERS)
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_packing_changes_neither_logits_nor_gradients(kind, architecture):
    model, processor = tiny(architecture, kind)
    for rows in ([*pairs(5), LONG, *pairs(3, seed=1)], pairs(1), [LONG]):
        batch = processor(rows)
        assert LONG not in rows or batch["input_ids"].shape[1] == model.config.max_length
        packed, padded = (
            logits_and_gradients(model.train(), batch, pack) for pack in (True, False)
        )
        assert_close(packed, padded, atol=1e-4, rtol=1e-4)


@given(st.lists(st.integers(1, 40), min_size=1, max_size=20), st.booleans())
def test_each_piece_gets_one_slot_and_no_slot_is_wasted_on_more_padding(lengths, single):
    mask = torch.arange(40) < torch.tensor(lengths)[:, None]
    packing = plan(mask, 64, single)
    slots = packing.slots[mask.flatten()]
    assert packing.sources.flatten()[slots].tolist() == mask.flatten().nonzero()[:, 0].tolist()
    assert (packing.owners >= 0).sum() == sum(lengths)
    assert packing.owners.numel() <= len(lengths) * max(lengths)


def test_the_encoder_sees_fewer_slots_by_default():
    model, processor = tiny("dc")
    batch, seen = processor([LONG, *pairs(12)]), []
    layer = model.syntaxbert.encoder.encoder.layer[0]
    layer.register_forward_hook(lambda _, states, __: seen.append(states[0][..., 0].numel()))
    model(**batch)
    assert len(seen) == 1
    assert seen[0] < batch["input_ids"].numel() / 2


@pytest.mark.skipif(
    "position_ids" not in signature(create_bidirectional_mask).parameters,
    reason="In this Transformers, only flash attention finds rows from position ids.",
)
@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_one_unmasked_sequence_with_restarted_positions_keeps_rows_apart(kind):
    """This is what flash attention is given. SDPA reads position ids the same way."""
    model, processor = tiny("bert", kind)
    batch, encoder = processor(pairs(4)), model.syntaxbert.encoder
    packing = plan(batch["attention_mask"], 16, True)
    positions = packing.positions + (kind == "roberta")
    states = encoder(batch["input_ids"].take(packing.sources), position_ids=positions)[0]
    padded = encoder(batch["input_ids"], batch["attention_mask"])[0]
    assert_close(states[0], padded[batch["attention_mask"].bool()], atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("kind", ENCODERS)
def test_bert_equals_the_stock_classifier_with_labels_matched_by_name(kind, tmp_path):
    names = {0: "CONTRADICTION", 1: "ENTAILMENT", 2: "NEUTRAL"}
    stock = AutoModelForSequenceClassification.from_config(encoder_config(kind, id2label=names))
    stock.eval().save_pretrained(tmp_path)
    model = SyntaxBertForSequenceClassification.from_encoder(tmp_path, architecture="bert").eval()
    rows, tokenizer = pairs(5), tiny_tokenizer()
    texts = ([row[side] for row in rows] for side in ("premise", "hypothesis"))
    inputs = tokenizer(*texts, padding=True, return_tensors="pt")
    if getattr(stock.config, "type_vocab_size", 0) < 2:
        del inputs["token_type_ids"]
    ours = model(**SyntaxBertProcessor(tokenizer, model.config)(rows)).logits
    assert_close(ours, stock(**inputs).logits[:, [1, 2, 0]], atol=1e-5, rtol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ["dc", "sembert"])
def test_compiling_gives_the_same_logits(architecture):
    model, processor = tiny(architecture)
    compiled = torch.compile(model)
    for batch in (processor(pairs(4)), processor(pairs(3, seed=1))):
        with torch.no_grad():
            assert_close(compiled(**batch).logits, model(**batch).logits, atol=1e-5, rtol=1e-5)


def test_gradient_checkpointing_reruns_the_encoders_layers():
    model, processor = tiny("dc")
    model.gradient_checkpointing_enable()
    calls = []
    model.syntaxbert.encoder.encoder.layer[0].attention.register_forward_hook(
        lambda *_: calls.append(1)
    )
    model.train()(**processor(pairs(2))).logits.sum().backward()
    assert len(calls) == 2


def trained_tokenizer(style):
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    if style == "bytes":
        backend = Tokenizer(models.BPE())
        backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            vocab_size=300, special_tokens=special, initial_alphabet=alphabet
        )
    else:
        backend = Tokenizer(models.Unigram())
        backend.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.UnigramTrainer(vocab_size=60, special_tokens=special, unk_token="<unk>")
    backend.train_from_iterator([row["premise"] for row in pairs(100)], trainer)
    backend.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    names = dict(zip(("bos_token", "pad_token", "eos_token", "unk_token"), special, strict=True))
    return PreTrainedTokenizerFast(tokenizer_object=backend, **names)


def check_alignment(tokenizer):
    words = WordTokenizer(tokenizer)
    for row in pairs(10):
        sides = [words.split(row[f"{s}_words"], row[s]) for s in ("premise", "hypothesis")]
        encoded, spelled = words.assemble(*sides), {}
        pieces = tokenizer.convert_ids_to_tokens(encoded["input_ids"])
        for piece, word in zip(pieces, encoded["word_ids"], strict=True):
            spelled[word] = spelled.get(word, "") + piece.lstrip("Ġ▁#").lower()
        expected = [word.lower() for word in row["premise_words"] + row["hypothesis_words"]]
        assert [spelled[word] for word in range(len(expected))] == expected
        whole = words.assemble(
            *(words.split(row[s].split(), " ") for s in ("premise", "hypothesis"))
        )
        assert whole["input_ids"] == tokenizer(row["premise"], row["hypothesis"])["input_ids"]
    assert tokenizer.eos_token_id not in words.pieces("</s>")


@pytest.mark.parametrize("style", ["bytes", "sentencepiece"])
def test_words_align_under_other_tokenizers(style):
    check_alignment(trained_tokenizer(style))


def test_erased_words_and_special_tokens_in_text():
    tokenizer = tiny_tokenizer()
    words = WordTokenizer(tokenizer)
    assert words.pieces("\u200b") == [tokenizer.unk_token_id]
    assert tokenizer.convert_ids_to_tokens(words.pieces("[SEP]")) == ["[", "s", "##e", "##p", "]"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["FacebookAI/roberta-base", "distilbert/distilbert-base-uncased"])
def test_real_encoders(name):
    tokenizer = AutoTokenizer.from_pretrained(name)
    check_alignment(tokenizer)
    for architecture in ARCHITECTURES:
        model = SyntaxBertForSequenceClassification.from_encoder(name, architecture=architecture)
        batch = SyntaxBertProcessor(tokenizer, model.config)([LONG, *pairs(2)])
        packed, padded = (logits_and_gradients(model.eval(), batch, pack) for pack in (True, False))
        assert_close(packed, padded, atol=1e-4, rtol=1e-4)
