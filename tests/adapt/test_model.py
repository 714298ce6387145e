"""The papers' layers on a frozen encoder or classifier, in Python."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import layer_norm, normalize
from torch.testing import assert_close
from transformers import AutoModel, AutoModelForSequenceClassification, AutoProcessor

from syntaxbert import SyntaxBertForSequenceClassification, SyntaxBertProcessor
from syntaxbert.preprocessing.rows import SIDES, get_side, set_side
from tests.graft.conftest import saved, stock
from tests.helpers import ENCODERS, PAPERS, pairs, random_rows, tiny, tiny_tokenizer
from tests.modeling import reference
from tests.serving.test_bases import CONFIGS, own_scores

from_encoder = SyntaxBertForSequenceClassification.from_encoder
RECIPE = {"compare_words": True, "encoder_layers": ["first", "last"], "graph_size": 12}
OUR_ORDER = [1, 2, 0]


def adapted(folder, kind="bert", architecture="dep", is_trained=False, **settings):
    model = from_encoder(
        str(saved(folder, kind)), architecture=architecture, freeze_encoder=True, **settings
    )
    with torch.no_grad():
        for each in model.base_model.readout.parameters() if is_trained else ():
            each.add_(0.2 * torch.randn_like(each))
    return model.eval(), SyntaxBertProcessor(stock(kind)[1], model.config)


def alone(kind, rows, **options):
    classifier, tokenizer = stock(kind)
    encoded = (
        tokenizer(*(row[side] for side in SIDES), return_tensors="pt", **options) for row in rows
    )
    return torch.cat([classifier(**each).logits for each in encoded])[:, OUR_ORDER]


def with_words(row, **texts):
    row = dict(row)
    for side, (text, words) in texts.items():
        chain = {"heads": list(range(len(words))), "deprels": ["dep"] * len(words)}
        row[side] = text
        set_side(row, side, {"words": words, **chain})
    return row


@pytest.mark.parametrize(
    ("kind", "architecture", "settings"),
    [
        *((kind, "dep", RECIPE) for kind in (*ENCODERS, "bart", "albert")),
        *(("bert", architecture, each) for architecture in PAPERS[1:] for each in (RECIPE, {})),
        ("bert", "sembert", {"word_pooling": "conv", "graph_size": 6}),
    ],
)
def test_it_starts_from_the_bases_answers_and_trains_only_new_layers(
    kind, architecture, settings, tmp_path
):
    model, processor = adapted(tmp_path, kind, architecture, **settings)
    rows = pairs(6)
    output = model.train()(**processor(rows))
    assert_close(output.logits, alone(kind, rows), atol=1e-5, rtol=0)
    assert torch.equal(output.logits, output.details["base_logits"])
    output.loss.backward()
    for name, parameter in model.named_parameters():
        assert (parameter.grad is None) == (".encoder." in name), name


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_the_base_reads_the_text_as_it_does_alone_whatever_the_words(kind, tmp_path):
    model, processor = adapted(tmp_path, kind, is_trained=True, max_length=40, **RECIPE)
    premise = (
        "The owl  cannot [SEP] </s> fly.",
        ["The", "owl", "can", "not", "[SEP]", "</s>", "fly", "."],
    )
    short = with_words(pairs(1)[0], premise=premise, hypothesis=("im Wald", ["in", "dem", "Wald"]))
    long = with_words(short, premise=("owl " * 50, ["owl"] * 50))
    output = model(**processor([short, long]))
    expected = alone(kind, [short, long], truncation=True, max_length=40)
    assert_close(output.details["base_logits"], expected, atol=1e-5, rtol=0)
    assert output.logits[0, 0] != output.details["base_logits"][0, 0]
    assert torch.equal(output.logits[1], output.details["base_logits"][1])


def test_a_batch_equals_the_equations_pair_by_pair(tmp_path):
    model, processor = adapted(tmp_path, is_trained=True, num_graph_layers=2, **RECIPE)
    readout, (classifier, tokenizer) = model.base_model.readout, stock()
    layers = readout.structure

    def slow(row):
        sentences = [get_side(row, side) for side in SIDES]
        words = [each["words"] for each in sentences]
        inputs = tokenizer(*words, is_split_into_words=True, return_tensors="pt")
        output = classifier(**inputs, output_hidden_states=True)
        pieces = torch.cat([layer_norm(each[0], [16]) for each in output.hidden_states[1:]], dim=1)
        pooled = [
            torch.stack(
                [
                    pieces[slice(*inputs.word_to_tokens(0, n, side))].mean(0)
                    for n in range(len(words[side]))
                ]
            )
            for side in (0, 1)
        ]
        before, after = [each[:, :16] for each in pooled], []
        for side in (0, 1):
            best = (normalize(before[side]) @ normalize(before[1 - side]).T).amax(1, keepdim=True)
            start = layers.pooling.norm(layers.pooling.projection(pooled[side]))
            start = start + layers.pooling.closeness.weight[side] * 4 * (best - 0.8)
            after.append(reference.graph(layers, start, sentences[side], model.config))
        logits = output.logits[0, OUR_ORDER]
        summary = torch.cat(
            [reference.compare_words(layers.comparison, before, after), logits.softmax(0)]
        )
        gate, correction = readout.output(readout.verdict(summary).relu())
        odds = logits[0] - logits[1:].logsumexp(0)
        return logits + torch.tensor([gate.tanh() * odds + correction, 0, 0])

    @settings(max_examples=10)
    @given(st.lists(random_rows(), min_size=1, max_size=3))
    @torch.no_grad()
    def check(rows):
        batch = processor.collator([processor.featurizer(row)[0] for row in rows])
        assert_close(model(**batch).logits, torch.stack(list(map(slow, rows))), atol=1e-4, rtol=0)

    check()


def test_under_the_margin_the_base_stands(tmp_path):
    model, processor = adapted(tmp_path, is_trained=True, **RECIPE)
    batch = processor(pairs(40))
    free = model(**batch)
    entailment = free.logits.softmax(-1)[:, 0]
    sureness = torch.maximum(entailment, 1 - entailment)
    model.config.margin = float(sureness.quantile(0.5))
    is_sure = sureness[:, None] > model.config.margin
    assert_close(model(**batch).logits, free.logits.where(is_sure, free.details["base_logits"]))


def test_the_loss_holds_unlabelled_and_natural_rows_to_the_base(tmp_path):
    model, processor = adapted(tmp_path, is_trained=True, fidelity_loss=3.0, **RECIPE)
    made, natural, unlabelled, neighbour = pairs(4)
    rows = [made | {"transform": "swap"}, natural, unlabelled | {"label": None}]
    batch = processor([*rows, neighbour | {"transform": "neighbours", "label": None}])
    output = model.train()(**batch)
    ours, theirs = output.logits.log_softmax(-1), output.details["base_logits"].log_softmax(-1)
    divergence = (theirs.exp() * (theirs - ours)).sum(-1)
    labelled = -ours[[0, 1], batch["labels"][:2]].mean()
    assert_close(output.loss, labelled + 3 * divergence[1:].sum() / 4)


def test_it_is_saved_loaded_and_inspected_like_any_model(tmp_path):
    model, processor = adapted(tmp_path / "base", is_trained=True, **RECIPE)
    model.save_pretrained(tmp_path / "own"), processor.save_pretrained(tmp_path / "own")
    loaded = AutoModelForSequenceClassification.from_pretrained(tmp_path / "own")
    batch = dict(AutoProcessor.from_pretrained(tmp_path / "own")(pairs(3)))
    del batch["labels"]
    expected = model(**batch).logits
    assert_close(loaded(**batch).logits, expected)
    assert loaded.config.encoder_layers == [1, 2]
    assert not any(each.requires_grad for each in loaded.base_model.encoder.parameters())
    output = AutoModel.from_pretrained(tmp_path / "own")(**batch, output_attentions=True)
    assert output.word_states.shape[-1] == 12 and output.last_hidden_state.shape[-1] == 16
    assert output.hidden_states is None and len(output.attentions) == 2
    embedded = loaded.get_input_embeddings()(batch.pop("input_ids")).requires_grad_()
    logits = loaded(**batch, inputs_embeds=embedded).logits
    assert_close(logits, expected, atol=1e-5, rtol=0)
    assert torch.autograd.grad(logits[0, 0], embedded)[0].any()


@pytest.mark.parametrize("architecture", ["bert", "dep", "align"])
def test_a_plain_encoder_is_frozen_and_has_no_dropout(architecture, encoder, tmp_path):
    from_encoder(str(encoder), architecture=architecture, freeze_encoder=True).save_pretrained(
        tmp_path
    )
    model = AutoModelForSequenceClassification.from_pretrained(tmp_path).train()
    model(**tiny(architecture)[1](pairs(4))).loss.backward()
    assert not model.base_model.encoder.training and not model.config.corrects_base
    for name, parameter in model.named_parameters():
        assert parameter.requires_grad != (".encoder." in name), name


@pytest.mark.parametrize("kind", ENCODERS)
def test_a_trained_encoder_gives_the_chosen_layers_packed_or_padded(kind):
    model, processor = tiny("dc", kind, encoder_layers=[1], graph_size=8, compare_words=True)
    batch = processor(pairs(5))
    packed = model(**batch).logits
    assert_close(model(**batch, output_hidden_states=True).logits, packed, atol=1e-4, rtol=0)
    packed.sum().backward()
    weights = model.base_model.encoder.named_parameters()
    learning = [name for name, each in weights if each.grad is not None and each.grad.any()]
    assert any(".0." in name for name in learning) and not any(".1." in name for name in learning)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"encoder_layers": [3]}, "Give 1 to 2"),
        ({"graph_size": 0}, "1 or more"),
        ({"architecture": "bert", "graph_size": 8}, "no setting graph_size"),
        ({"margin": 0.5}, "margin"),
        ({"freeze_encoder": True, "fidelity_loss": 1.0}, "plain encoder"),
    ],
)
def test_settings_that_do_not_fit_are_refused(settings, message, encoder):
    with pytest.raises(ValueError, match=message):
        from_encoder(str(encoder), **settings)


@pytest.mark.parametrize("kind", CONFIGS)
def test_any_base_that_a_graft_takes_gives_its_own_scores_in_any_batch(kind, tmp_path):
    torch.manual_seed(0)
    classifier = AutoModelForSequenceClassification.from_config(CONFIGS[kind]()).eval()
    classifier.save_pretrained(tmp_path)
    model = from_encoder(str(tmp_path), architecture="dep", freeze_encoder=True, **RECIPE).eval()
    torch.nn.init.normal_(model.base_model.readout.output.weight)
    processor, rows = SyntaxBertProcessor(tiny_tokenizer(), model.config), pairs(5)
    output = model(**processor(rows))
    expected = own_scores(
        classifier, tiny_tokenizer(), [[row[side] for side in SIDES] for row in rows]
    )
    assert_close(output.details["base_logits"].softmax(-1), expected[:, OUR_ORDER])
    one_by_one = torch.cat([model(**processor(row)).logits for row in rows])
    assert_close(output.logits, one_by_one, atol=1e-4, rtol=0)
