"""What any Transformers classifier does, over every registered architecture."""

from copy import deepcopy

import pytest
import torch
from captum.attr import IntegratedGradients, LayerIntegratedGradients
from datasets import Dataset
from peft import LoraConfig, PeftModel, PromptTuningConfig, get_peft_model
from transformers import AutoModel, AutoModelForSequenceClassification, AutoProcessor

from syntaxbert import SyntaxBertForSequenceClassification, SyntaxBertProcessor, SyntaxNliPipeline
from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.modeling_syntaxbert.bundling import is_plugin
from tests.helpers import ENCODERS, pairs, tiny, tiny_tokenizer

OURS = [name for name, each in ARCHITECTURES.items() if not is_plugin(each.source)]
TRAINED = [name for name in OURS if not ARCHITECTURES[name].backbone.is_frozen]
SINGLE = [name for name in TRAINED if name != "align"]
ROWS = pairs(4)
close = torch.testing.assert_close


def start(architecture, **settings):
    model, processor = tiny(architecture, parser="spacy", **settings)
    rows = ROWS if model.config.is_nli else [row | {"label": None} for row in ROWS]
    return model, processor, dict(processor(rows))


def unlabelled(batch, *others):
    return {name: each for name, each in batch.items() if name not in ("labels", *others)}


@pytest.mark.parametrize(
    ("architecture", "encoder"), [*((a, "bert") for a in OURS), *(("dep", e) for e in ENCODERS[1:])]
)
def test_hidden_states_attentions_and_embeddings(architecture, encoder):
    model, _, batch = start(architecture, encoder=encoder)
    expected, (rows, pieces) = model(**batch), batch["input_ids"].shape
    output = model(**batch, output_hidden_states=True, output_attentions=True)
    assert [each.shape for each in output.hidden_states] == [(rows, pieces, 16)] * 3
    assert [each.shape for each in output.attentions] == [(rows, 2, pieces, pieces)] * 2
    assert expected.hidden_states is None and expected.attentions is None
    close(output.logits, expected.logits, atol=1e-4, rtol=0)
    embedded = model.get_input_embeddings()(batch.pop("input_ids"))
    close(model(**batch, inputs_embeds=embedded).logits, expected.logits, atol=1e-4, rtol=0)
    close(model(**batch, inputs_embeds=embedded, return_dict=False)[0], expected.loss)


@pytest.mark.parametrize("architecture", OURS)
def test_loading_with_requests_limits_offload_and_added_tokens(architecture, tmp_path):
    model, processor, batch = start(architecture)
    processor.tokenizer.add_tokens(["zebra"])
    model.resize_token_embeddings(len(processor.tokenizer))
    model.save_pretrained(tmp_path), processor.save_pretrained(tmp_path)
    zebra = ROWS[0] | {"premise": "zebra", "premise_words": ["zebra"], "premise_xpos": ["NN"]}
    zebra |= {"premise_heads": [0], "premise_deprels": ["root"], "premise_frames": []}
    zebra["premise_tree"] = "(ROOT (NN zebra))"
    for each in (processor, AutoProcessor.from_pretrained(tmp_path)):
        assert each(zebra)["input_ids"][0, 1] == len(processor.tokenizer) - 1

    asked = AutoModel.from_pretrained(tmp_path, output_hidden_states=True, output_attentions=True)
    output = asked(**unlabelled(batch))
    assert (len(output.hidden_states), len(output.attentions)) == (3, 2)
    places = {"syntaxbert": "disk", "classifier": "cpu", "dropout": "cpu"}
    for device_map in ("auto", places):
        loaded = AutoModelForSequenceClassification.from_pretrained(
            tmp_path, device_map=device_map, offload_folder=tmp_path / "offload"
        )
        close(loaded(**batch).logits, model(**batch).logits)

    loaded = AutoModelForSequenceClassification.from_pretrained(tmp_path, max_words=2)
    answers = [
        SyntaxNliPipeline(m, processor=p)(ROWS[0]) for m, p in ((model, processor), (loaded, None))
    ]
    assert [each["truncated"] for each in answers] == [False, architecture in TRAINED]
    short = AutoProcessor.from_pretrained(tmp_path, max_words=2)
    assert "word_sides" not in batch or short(ROWS[0])["word_sides"].tolist() == [[0, 0, 1, 1]]


@pytest.mark.parametrize("architecture", OURS)
def test_every_way_to_map_gives_the_same_batch(architecture):
    model, processor, batch = start(architecture)
    data, expected = Dataset.from_list(ROWS), model(**batch)
    for mapped in (
        data.map(processor.encode),
        data.map(processor.encode, batched=True),
        data.map(lambda row: processor(dict(row), truncation=True, padding="max_length")),
    ):
        output = model(**processor.collator(mapped.to_list()))
        close((output.loss, output.logits), (expected.loss, expected.logits))


@pytest.mark.parametrize("architecture", TRAINED)
def test_checkpointing_and_freezing_the_encoder(architecture):
    model, _, batch = start(architecture)
    other = deepcopy(model.train())
    other.gradient_checkpointing_enable()
    for each in (model, other):
        each(**batch).loss.backward()
    close([p.grad for p in model.parameters()], [p.grad for p in other.parameters()])
    model.base_model.encoder.requires_grad_(False)
    groups = model.parameter_groups(1.0, 2.0)
    new = {*model.base_model.readout.parameters(), *model.classifier.parameters()}
    assert {p for group in groups for p in group["params"]} == new


@pytest.mark.parametrize("architecture", TRAINED)
@pytest.mark.parametrize(
    ("settings", "labels", "loss"),
    [
        ({"num_labels": 1}, [[0.5], [0.0], [-2.0], [3.0]], torch.nn.MSELoss()),
        ({"num_labels": 2}, [1, 0, -100, 1], torch.nn.CrossEntropyLoss()),
        ({"num_labels": 5}, [4, 3, 0, 1], torch.nn.CrossEntropyLoss()),
        ({"num_labels": 2}, [[1.0, 1.0], [0.0, 1.0]] * 2, torch.nn.BCEWithLogitsLoss()),
    ],
)
def test_other_labels_have_the_stock_loss(architecture, settings, labels, loss, tmp_path):
    model, _, batch = start(architecture, **settings)
    output = model(**unlabelled(batch), labels=torch.tensor(labels))
    close(output.loss, loss(output.logits, torch.tensor(labels)))
    model.train()(**unlabelled(batch), labels=torch.tensor(labels)).loss.backward()
    model.config.save_pretrained(tmp_path)
    assert type(model.config).from_pretrained(tmp_path).num_labels == settings["num_labels"]


@pytest.mark.parametrize("architecture", OURS)
def test_single_texts_or_a_clear_refusal(architecture):
    if architecture not in SINGLE:
        with pytest.raises(ValueError, match="two text columns"):
            tiny(architecture, text_columns=["sentence"])
        return
    model, processor = tiny(architecture, text_columns=["sentence"], num_labels=2)
    rows = [{k: v for k, v in row.items() if k.startswith("premise")} for row in ROWS]
    together = model(**processor(rows)).logits
    close(together, torch.cat([model(**processor(row)).logits for row in rows]))
    assert processor(rows)["input_ids"][0].tolist().count(3) == 1


@pytest.mark.parametrize("architecture", OURS)
def test_lora_trains_saves_loads_and_merges_the_new_layers(architecture, encoder, tmp_path):
    def new(seed):
        torch.manual_seed(seed)
        return SyntaxBertForSequenceClassification.from_encoder(encoder, architecture=architecture)

    settings = LoraConfig(task_type="SEQ_CLS", target_modules=["query", "value"])
    if architecture not in TRAINED:
        with pytest.raises(ValueError, match="never trains its base"):
            get_peft_model(tiny(architecture)[0], settings)
        return
    model = get_peft_model(new(0), settings).train()
    batch = SyntaxBertProcessor(tiny_tokenizer(), model.config)(ROWS)
    model(**batch).loss.backward()
    moved = [name for name, p in model.named_parameters() if p.grad is not None and p.grad.any()]
    assert all(any(part in name for name in moved) for part in ("lora_", ".readout.", "classifier"))
    torch.optim.Adam(model.parameters(), 0.05).step()
    expected = model.eval()(**batch).logits
    model.save_pretrained(tmp_path / "adapter")
    loaded = PeftModel.from_pretrained(new(1), tmp_path / "adapter")
    close(loaded(**batch).logits, expected)
    loaded.merge_and_unload().save_pretrained(tmp_path / "merged")
    merged = AutoModelForSequenceClassification.from_pretrained(tmp_path / "merged")
    close(merged(**batch).logits, expected, atol=1e-4, rtol=0)


def test_adapters_that_cannot_work_say_why():
    with pytest.raises(ValueError, match="modules_to_save"):
        get_peft_model(tiny("dep")[0], LoraConfig(task_type="SEQ_CLS", target_modules="all-linear"))
    model, _, batch = start("dep")
    sizes = {"num_layers": 2, "num_attention_heads": 2, "token_dim": 16, "num_virtual_tokens": 2}
    with pytest.raises(ValueError, match="Prompt tuning"):
        get_peft_model(model, PromptTuningConfig(task_type="SEQ_CLS", **sizes))(**batch)


@pytest.mark.parametrize("architecture", OURS)
def test_integrated_gradients_add_up_to_the_change_in_the_logit(architecture):
    model, _, batch = start(architecture)
    ids, rest, table = (
        batch["input_ids"],
        unlabelled(batch, "input_ids"),
        model.get_input_embeddings(),
    )

    def logits(name):
        return lambda first, *others: (
            model(**{name: first}, **dict(zip(rest, others, strict=True))).logits
        )

    baseline = ids.where(ids < 5, 4)
    options = {"target": 0, "additional_forward_args": tuple(rest.values()), "n_steps": 64}
    found, error = IntegratedGradients(logits("inputs_embeds")).attribute(
        table(ids), table(baseline), return_convergence_delta=True, **options
    )
    assert found.any() and error.abs().max() < 1e-3 + 0.1 * found.sum((1, 2)).abs().max()
    if architecture in TRAINED:
        by_layer = LayerIntegratedGradients(logits("input_ids"), table)
        close(
            by_layer.attribute(ids, baseline, **options),
            found,
            atol=1e-3,
            rtol=0,
            check_dtype=False,
        )
