import io

import pytest
import sentencepiece
import torch
from torch.testing import assert_close
from transformers import AutoConfig, AutoModelForSequenceClassification, pipeline

import syntaxbert
from syntaxbert.inference import classifier_base
from syntaxbert.inference.loading import load_base
from tests.graft.conftest import NLI, saved, stock
from tests.helpers import VOCABULARY, encoder_config, tiny_tokenizer
from tests.serving.conftest import P

NAMES = {"id2label": dict(enumerate(NLI))}
SIZES = {"vocab_size": len(VOCABULARY), "initializer_range": 0.2, **NAMES}
CONFIGS = {
    "xlnet": lambda: AutoConfig.for_model(
        "xlnet", d_model=16, n_layer=1, n_head=2, d_inner=32, **SIZES
    ),
    "gpt2": lambda: AutoConfig.for_model(
        "gpt2", n_embd=16, n_layer=1, n_head=2, n_positions=96, **SIZES
    ),
    "fnet": lambda: encoder_config("fnet", **NAMES),
    "albert": lambda: encoder_config("albert", embedding_size=8, **NAMES),
    "mpnet": lambda: encoder_config("mpnet", pad_token_id=1, **NAMES),
    "longformer": lambda: encoder_config("longformer", pad_token_id=1, attention_window=4, **NAMES),
}


def base_scores(model, pairs):
    found = pipeline("syntax-nli", model=model)(pairs)
    return torch.tensor([[each["base_scores"][label] for label in NLI] for each in found])


def own_scores(model, tokenizer, pairs, **options):
    with torch.no_grad():
        batches = (tokenizer(*pair, return_tensors="pt", **options) for pair in pairs)
        return torch.cat([model(**batch).logits.float().softmax(-1) for batch in batches])


@pytest.mark.parametrize("kind", CONFIGS)
def test_a_base_gives_its_own_scores_in_any_batch_and_at_its_limit(kind):
    torch.manual_seed(0)
    model = AutoModelForSequenceClassification.from_config(CONFIGS[kind]()).eval()
    tokenizer = tiny_tokenizer()
    tokenizer.padding_side = "left" if kind == "xlnet" else "right"
    grafted = syntaxbert.graft(model, tokenizer, correction=False)
    limit = {"xlnet": 2048, "mpnet": 94, "longformer": 94}.get(kind, 96)
    assert grafted.config.max_length == limit
    pairs = [(P, P), (P * 3, P), (P * 30, P), (P, "The fox chased the owl.")]
    expected = own_scores(model, tokenizer, pairs, truncation=True, max_length=limit)
    assert_close(base_scores(grafted, pairs), expected, atol=1e-5, rtol=0)
    logits = grafted(**grafted.processor(pairs)).details["base_logits"]
    assert_close(logits[:, [2, 0, 1]].softmax(-1), expected, atol=1e-5, rtol=0)


def test_a_folder_with_only_a_sentencepiece_model_grafts(tmp_path):
    stock("deberta-v2")[0].save_pretrained(tmp_path)
    pieces = io.BytesIO()
    specials = {"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3, "pad_piece": "[PAD]"}
    specials |= {"bos_piece": "[CLS]", "eos_piece": "[SEP]", "unk_piece": "[UNK]"}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([P] * 9),
        model_writer=pieces,
        vocab_size=19,
        minloglevel=2,
        **specials,
    )
    (tmp_path / "spm.model").write_bytes(pieces.getvalue())
    assert_close(
        base_scores(syntaxbert.graft(tmp_path, correction=False), [(P, P)]).sum(), torch.tensor(1.0)
    )


def test_a_loaded_base_keeps_its_buffers_its_attention_and_its_quantisation(base, tmp_path):
    load, tokenizer = AutoModelForSequenceClassification.from_pretrained, tiny_tokenizer()
    tokenizer.model_input_names = ["input_ids", "attention_mask"]
    rotary = load(saved(tmp_path / "rotary", "modernbert"), dtype=torch.bfloat16)
    eager = load(base, attn_implementation="eager")
    quantised = torch.ao.quantization.quantize_dynamic(load(base), {torch.nn.Linear})
    for model in (rotary, eager, quantised):
        grafted = syntaxbert.graft(model, tokenizer)
        copy = grafted.syntaxbert.encoder
        assert [each.dtype for each in copy.buffers()] == [each.dtype for each in model.buffers()]
        assert copy.config._attn_implementation == model.config._attn_implementation
        pairs = [(P, "Rain fell.")]
        assert_close(base_scores(grafted, pairs), own_scores(model, tokenizer, pairs))
    with pytest.raises(ValueError, match="export --int8"):
        grafted.save_pretrained(tmp_path / "quantised")
    assert not (tmp_path / "quantised").exists()
    cast = syntaxbert.graft(tmp_path / "rotary", dtype="bfloat16")
    assert {each.dtype for each in cast.buffers()} == {torch.float32}


def test_flash_attention_in_float32_is_refused_at_the_start(base):
    with pytest.raises(ValueError, match="half precision"):
        syntaxbert.SyntaxBertForSequenceClassification.from_encoder(
            str(base), architecture="graft", attn_implementation="flash_attention_2"
        )


def test_a_fact_checkers_labels_are_known_and_two_unknown_ones_get_both_orders():
    assert syntaxbert.graft(*stock("bert", ("unsupported", "supported"))).config.base_labels == (
        "non-entailment,entailment"
    )
    with pytest.raises(syntaxbert.InputError) as caught:
        syntaxbert.graft(*stock("bert", ("0", "1")))
    assert 'base_labels="entailment,non-entailment" if output 0' in str(caught.value)
    assert 'base_labels="non-entailment,entailment" if output 1' in str(caught.value)


def knowing(labels, outputs, sureness):
    """A classifier that gives each kind of plain pair the output that `outputs` lists for it."""
    model, tokenizer = stock("bert", labels)
    known = {
        tuple(tokenizer(*pair, truncation=True).input_ids): output
        for pairs, output in zip(classifier_base.PLAIN_PAIRS.values(), outputs, strict=True)
        for pair in pairs
    }

    def answer(module, arguments, inputs, result):
        rows = zip(inputs["input_ids"], inputs["attention_mask"].bool(), strict=True)
        chosen = torch.tensor([known[tuple(ids[real].tolist())] for ids, real in rows])
        result.logits = sureness * torch.eye(len(labels))[chosen]

    model.register_forward_hook(answer, with_kwargs=True)
    return model, tokenizer


@pytest.mark.parametrize(
    ("labels", "outputs", "sureness", "advice"),
    [
        (NLI, (1, 2, 0), 5, None),
        (NLI, (0, 2, 1), 5, "entailment,contradiction,neutral"),
        (NLI, (1, 0, 2), 5, "neutral,entailment,contradiction"),
        (NLI, (2, 1, 0), 5, "contradiction,neutral,entailment"),
        (NLI, (0, 2, 1), 1, None),
        (NLI, (0, 0, 0), 5, None),
        (NLI, (1, 2, 2), 5, None),
        (("supported", "unsupported"), (1, 0, 0), 5, "non-entailment,entailment"),
    ],
)
def test_only_a_sure_and_consistent_mismatch_of_labels_is_refused(
    labels, outputs, sureness, advice
):
    model = knowing(labels, outputs, sureness)
    if advice:
        with pytest.raises(syntaxbert.InputError, match=f'base_labels="{advice}"'):
            syntaxbert.graft(*model)
        assert load_base(*model, skip_label_check=True).model.config.base_labels != advice
    loaded = load_base(*model, base_labels=advice)
    assert loaded.model.config.base_labels == (advice or ",".join(labels))
