from copy import deepcopy

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode

from syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.modeling_syntaxbert.losses import nli_loss
from syntaxbert.modeling_syntaxbert.vocabularies import dependency_clusters
from syntaxbert.preprocessing.rows import SIDES, get_side
from tests.helpers import ARCHITECTURES, PAPERS, encoder_config, pairs, random_rows, tiny
from tests.modeling import reference

ROW = {
    "premise": "the owl chased the fox",
    "premise_words": ["the", "owl", "chased", "the", "fox"],
    "premise_heads": [2, 3, 0, 5, 3],
    "premise_deprels": ["det", "nsubj", "root", "det", "obj"],
    "premise_tree": "(S (NP (DT the) (NN owl)) (VP (VBD chased) (NP (DT the) (NN fox))))",
    "premise_frames": [{"predicate": 2, "tags": ["B-ARG0", "I-ARG0", "B-V", "B-ARG1", "I-ARG1"]}],
}
ROW |= {key.replace("premise", "hypothesis"): value for key, value in ROW.items()}
CHANGES = {
    "arc": ("heads", [2, 3, 0, 5, 2], {"dep", "dc"}),
    "relation": ("deprels", ["det", "nsubj", "root", "det", "obl"], {"dep", "dc"}),
    "bracket": (
        "tree",
        "(S (NP (DT the) (NN owl) (VBD chased)) (VP (NP (DT the) (NN fox))))",
        {"con", "dc"},
    ),
    "phrase label": ("tree", ROW["premise_tree"].replace("VP", "PP"), {"con", "dc"}),
    "roles": (
        "frames",
        [{"predicate": 2, "tags": ["B-ARG1", "I-ARG1", "B-V", "B-ARG0", "I-ARG0"]}],
        {"sembert", "lingbert"},
    ),
}


@pytest.mark.parametrize(
    ("architecture", "settings"),
    [
        *((name, {}) for name in PAPERS[1:]),
        ("dc", {"graph_order": "dep_first", "carry": 1.0, "num_graph_layers": 2}),
        ("dc", {"num_graph_layers": 0}),
        ("dep", {"dependency_labels": "coarse"}),
        ("dep", {"dependency_labels": "none"}),
        ("sembert", {"word_pooling": "conv", "num_frames": 2}),
    ],
)
@given(rows=st.lists(random_rows(), min_size=1, max_size=3))
def test_the_model_equals_the_equations(architecture, settings, rows):
    model, processor = tiny(architecture, **settings)
    with torch.no_grad():
        slow = [
            reference.logits(model, processor.tokenizer, *(get_side(row, side) for side in SIDES))
            for row in rows
        ]
        assert_close(model(**processor(rows)).logits, torch.stack(slow), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("architecture", PAPERS)
@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("change", CHANGES)
def test_each_piece_of_structure_reaches_exactly_the_models_that_read_it(
    architecture, side, change
):
    column, value, readers = CHANGES[change]
    _, processor = tiny(architecture)
    model = SyntaxBertForSequenceClassification(processor.config).eval()  # As initialised.
    before, after = (
        model(**processor(row)).logits for row in (ROW, ROW | {f"{side}_{column}": value})
    )
    assert ((before - after).abs().max() > 1e-6) == (architecture in readers)


def test_a_fresh_dependency_layer_hears_its_head_at_full_width():
    """At width 768 a softmax saturated on the word itself would shut the tree out."""
    _, processor = tiny("dep")
    config = SyntaxBertConfig(encoder_config=encoder_config(hidden_size=768), architecture="dep")
    model = SyntaxBertForSequenceClassification(config).eval()
    moved = ROW | {"premise_heads": [5, 3, 0, 5, 3]}
    before, after = (model.syntaxbert(**processor(row)).word_states[0, 0] for row in (ROW, moved))
    assert (before - after).norm() > 0.02 * before.norm()


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@given(rows=st.lists(random_rows(), min_size=2, max_size=4))
def test_logits_ignore_padding_and_the_rest_of_the_batch(architecture, rows):
    model, processor = tiny(architecture)
    batch = dict(processor(rows))
    for name in list(batch):
        if name == "role_tags":
            batch[name] = torch.nn.functional.pad(batch[name], (0, 0, 0, 5))
        else:
            width = batch[name].shape[1] + 5
            batch[name] = torch.from_numpy(
                processor.collator.pad(name, batch[name].tolist(), width)
            )
    with torch.no_grad():
        assert_close(
            model(**batch).logits[:1], model(**processor(rows[0])).logits, atol=1e-5, rtol=1e-5
        )


def test_padding_frames_change_nothing():
    model, processor = tiny("lingbert")
    batch = processor(ROW)
    wider = {**batch, "role_tags": torch.nn.functional.pad(batch["role_tags"], (0, 2))}
    assert_close(model(**wider).logits, model(**batch).logits)
    for architecture in ("sembert", "lingbert"):
        model, _ = tiny(architecture)
        changed = deepcopy(model)
        changed.syntaxbert.readout.tags.weight.data[0] += 5
        assert_close(changed(**batch).logits, model(**batch).logits)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_every_parameter_gets_a_gradient(architecture, precision):
    model, processor = tiny(architecture)
    with torch.autocast("cpu", precision, enabled=precision != torch.float32):
        loss = model.train()(**processor(pairs(16)) | {"labels": torch.arange(16) % 4}).loss
    loss.backward()
    for name, parameter in model.named_parameters():
        assert parameter.grad.isfinite().all(), name
        assert parameter.grad.any() or name.endswith("key.bias"), name


def test_semberts_gru_is_left_out_of_autocast():
    """On a GPU, autocast would run it in fp16 even under bf16."""
    model, processor = tiny("sembert")
    seen = []
    model.syntaxbert.readout.gru.register_forward_hook(
        lambda _, inputs, output: seen.append((torch.is_autocast_enabled("cpu"), output[0].dtype))
    )
    with torch.autocast("cpu", torch.bfloat16):
        model(**processor(ROW))
    model.bfloat16()(**processor(ROW))
    assert seen == [(False, torch.float32), (False, torch.bfloat16)]


def test_the_two_way_loss_adds_neutral_and_contradiction():
    logits = torch.tensor([[0.5, 0.3, 0.2]] * 3).log()
    expected = -(torch.tensor(0.5).log() + torch.tensor(0.3).log()) / 2
    assert_close(nli_loss(logits, torch.tensor([3, 1, -100])), expected)


def test_missing_structure_is_an_error_and_not_plain_bert():
    model, processor = tiny("dc")
    with pytest.raises(ValueError, match=r"heads.*syntax-nli"):
        model(**processor.tokenizer("the owl", "the fox", return_tensors="pt"))


def test_label_sets_follow_table_24():
    assert [dependency_clusters(name)["flat"] for name in ("fine", "mid", "coarse")] == [
        "flat",
        "fixed",
        "mod",
    ]
    assert len(set(dependency_clusters("none").values())) == 1


def test_no_tensor_is_words_by_words_by_hidden():
    class Largest(TorchDispatchMode):
        size = 0

        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            result = function(*args, **(kwargs or {}))
            self.size = max(self.size, result.numel() if torch.is_tensor(result) else 0)
            return result

    words = ["owl"] * 45
    row = {"premise": " ".join(words), "premise_words": words, "premise_heads": list(range(45))}
    row |= {"premise_deprels": ["obj"] * 45, "premise_tree": f"(S{' (NN owl)' * 45})"}
    model, processor = tiny("dc")
    batch = processor(row | {key.replace("premise", "hypothesis"): row[key] for key in row})
    with Largest() as largest:
        model.syntaxbert.readout(torch.randn(*batch["input_ids"].shape, 16), batch)
    assert largest.size < 45 * 45 * 16 / 4


@pytest.mark.parametrize(
    "settings",
    [
        {"architecture": "gcn"},
        {"num_graph_layers": -1},
        {"max_length": 1000},
        {"architecture": "bert", "structure_control": "random"},
        {"architecture": "sembert", "structure_control": "chain"},
        {"num_labels": 0},
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match=r"\w"):
        SyntaxBertConfig(**settings)


def test_new_models_know_the_later_labels_of_ud_and_propbank():
    config = SyntaxBertConfig()
    assert "nsubj:outer" in config.arc_labels and "B-ARGM-PRX" in config.role_vocabulary
