import json
import sys

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification, AutoProcessor, pipeline

import syntaxbert
from syntaxbert import plugins
from syntaxbert.architectures import ARCHITECTURES
from syntaxbert.modeling_syntaxbert.bundling import checkpoint_code
from tests.helpers import ROOT, WITHOUT_PACKAGE, lines, pairs, plain, python, tiny, weights, write

EXAMPLE = ROOT / "examples/head_context.py"
OURS = dict(ARCHITECTURES)
MINIMAL = """
import syntaxbert as sb, torch
from syntaxbert.modeling_syntaxbert.words import Dense
from {helper} import WIDTH

class Mean(torch.nn.Module):
    def __init__(self, config):
        super().__init__()
        self.output_size, self.dense = WIDTH, Dense(config.hidden_size, WIDTH)

    def forward(self, states, batch):
        roots = (batch["heads"] < 0) & (batch["word_sides"] >= 0)
        pooled = self.dense((sb.word_states(states, batch) * roots[..., None]).sum(1))
        return {{"pooler_output": pooled, "size": pooled.square().mean()}}

sb.register_architecture("{name}", Mean, layers=("dependencies",){more})
"""


def forget():
    ARCHITECTURES.clear()
    ARCHITECTURES.update(OURS)
    plugins.LOADED.clear()


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    forget()


def plugin(folder, name="mine", more=""):
    (folder / "my_sizes.py").write_text("WIDTH = 6\n")
    path = folder / f"{name}.py"
    path.write_text(MINIMAL.format(name=name, more=more, helper="my_sizes"))
    return path


def test_the_example_learns_with_its_own_setting_input_and_card(train, cli, tmp_path):
    flags = ["--plugins", EXAMPLE, "--architecture", "head_context", "--context_size", 12]
    run = train(*flags, "--pad_to_max_length", "--test_file", tmp_path / "train.jsonl")
    assert weights(run.folder)["syntaxbert.readout.depths.weight"].shape == (96, 12)  # Its limit.
    assert "joined with its head" in (run.folder / "README.md").read_text()
    batch = AutoProcessor.from_pretrained(run.folder)(pairs(1))
    heads = batch["heads"][0].tolist()
    for head, depth in zip(heads, batch["depths"][0].tolist(), strict=True):
        assert depth == (0 if head < 0 else batch["depths"][0, head] + 1)
    expected = [line["scores"] for line in lines(run.folder / "predictions.jsonl")]
    for leave in (["--plugins", EXAMPLE], ["--trust_remote_code"]):
        forget()
        found = lines(cli("predict", *leave, run.folder, tmp_path / "train.jsonl").out)
        assert_close([line["scores"] for line in found], expected, atol=1e-5, rtol=0)


def test_carried_code_runs_only_when_trusted_and_is_saved_again(train, cli, tmp_path):
    path = plugin(tmp_path)
    run = train("--plugins", path, "--architecture", "mine", "--parser", "spacy")
    assert "no card of its own" in (run.folder / "README.md").read_text()
    path.unlink()
    forget()
    rows = write(tmp_path / "raw.jsonl", plain(pairs(2)))
    assert "--trust_remote_code" in cli("predict", run.folder, rows, status=2).err
    with pytest.raises(ValueError, match="trust_remote_code=True"):
        AutoModelForSequenceClassification.from_pretrained(run.folder)
    nli = pipeline("syntax-nli", model=str(run.folder), trust_remote_code=True)
    nli.model.save_pretrained(tmp_path / "again")
    (scores,) = lines(python(WITHOUT_PACKAGE, rows, tmp_path / "again", cwd=tmp_path).stdout)
    expected = [{e["label"]: e["score"] for e in row} for row in nli(lines(rows), top_k=None)]
    assert_close(scores["pipeline"], expected, atol=1e-5, rtol=0)


def test_a_checkpoint_carries_the_plugin_as_it_was_loaded(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "my_sizes", raising=False)
    plugins.load_plugins([path := plugin(tmp_path)])
    model, processor = tiny("mine")
    path.write_text(path.read_text().replace(".sum(1)", ".mean(1)"))
    (tmp_path / "my_sizes.py").unlink()
    for part in (model, processor):
        part.save_pretrained(tmp_path / "saved")
    assert ".sum(1)" in (tmp_path / "saved/plugin_mine.py").read_text()
    assert (tmp_path / "saved/plugin_my_sizes.py").read_text() == "WIDTH = 6\n"

    (tmp_path / "my_sizes.py").write_text("WIDTH = 7\n")  # Python keeps the one that it has.
    forget()
    plugins.load_plugins([path])
    with pytest.raises(syntaxbert.InputError, match="imported again with other code"):
        model.save_pretrained(tmp_path / "saved")
    tiny("mine")[0].save_pretrained(tmp_path / "saved")
    assert ".mean(1)" in (tmp_path / "saved/plugin_mine.py").read_text()
    assert (tmp_path / "saved/plugin_my_sizes.py").read_text() == "WIDTH = 6\n"


def test_an_extra_loss_counts_in_training_alone(tmp_path):
    more = ", extra_loss=lambda model, output, batch: output.details['size']"
    plugins.load_plugins([plugin(tmp_path, more=more)])
    model, processor = tiny("mine")
    batch = {**processor(pairs(3)), "labels": torch.tensor([0, 1, 2])}
    scored = model(**batch, output_readout=True)
    assert_close(model.train()(**batch).loss, scored.loss + scored.readout.details["size"])


def test_every_rank_loads_the_plugin_that_a_recipe_names(encoder, tmp_path):
    data = write(tmp_path / "rows.jsonl", pairs(8))
    recipe = {"plugins": [str(EXAMPLE)], "architecture": "head_context", "context_size": 4}
    recipe |= {"model_name_or_path": str(encoder), "train_file": str(data), "max_steps": 1}
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    command = [ROOT / "run_nli.py", write(tmp_path / "r.json", [recipe]), "--output_dir", "run"]
    python(*launch, "--nproc-per-node", 2, *command, cwd=tmp_path)
    assert "world_size | 2" in (tmp_path / "run/README.md").read_text()
    assert json.loads((tmp_path / "run/config.json").read_text())["context_size"] == 4


@pytest.mark.parametrize(
    ("name", "more", "message"),
    [
        ("bert", "", "exists already"),
        ("mine", ", settings={'dropout_': 1 / 0}", "line 16: ZeroDivisionError"),
        ("mine", ", settings={'seed': 1}", "a flag already"),
        ("mine", ", settings={'max_words': 1}", "as every model does"),
        ("mine", ", inputs={'x': ('words', 0)}", "together"),
        ("mine", ", inputs={'heads': ('words', 0)}, derive=print", '"heads" already'),
        ("mine", ", inputs={'x': ('words', 0)}, derive=lambda *_: {'x': [1]}", "gave 1 x for"),
        ("mine", ", inputs={'x': ('y', 0)}, derive=lambda *_: {'x': [0.5]}", "padding a float"),
    ],
)
def test_a_faulty_plugin_gets_one_message(name, more, message, train, tmp_path):
    path = plugin(tmp_path, name, more)
    assert message in train("--plugins", path, "--architecture", name, status=2).err


def test_an_absent_or_idle_plugin_is_an_error(cli, train, tmp_path):
    assert "not a Python file" in cli("read", "x", "--plugins", tmp_path / "no.py", status=2).err
    (tmp_path / "idle.py").write_text("import syntaxbert\n")
    assert "registers no" in cli("read", "x", f"--plugins={tmp_path}/idle.py", status=2).err
    assert "--plugins FILE" in train("--architecture", "mine", status=2).err


def test_a_layer_registered_by_a_script_is_saved_without_its_script(tmp_path):
    syntaxbert.register_architecture("inline", OURS["bert"].readout, layers=())
    model, processor = tiny("inline")
    model.save_pretrained(tmp_path)
    assert not list(tmp_path.glob("plugin_*"))
    loaded, batch = (
        AutoModelForSequenceClassification.from_pretrained(tmp_path),
        processor(pairs(2)),
    )
    assert_close(loaded(**batch).logits, model(**batch).logits)


@pytest.mark.parametrize(
    ("architecture", "needed", "unneeded"),
    [
        ("bert", "stock_head", ("graph_layers", "parser", "derived_tree", "allennlp", "polarity")),
        ("dep", "spacy_parser", ("role_layers", "align_", "allennlp", "polarity")),
        ("sembert", "allennlp_worker", ("graph_layers", "align_", "polarity")),
        ("align", "polarity", ("graph_layers", "role_layers", "allennlp", "graft")),
        ("graft", "phenomena", ("_layers", "coattention", "allennlp", "role_rules", "tagger")),
    ],
)
def test_a_checkpoint_carries_only_what_it_needs(architecture, needed, unneeded):
    definition = ARCHITECTURES[architecture]
    names = " ".join(checkpoint_code(definition.source, definition.layers))
    never = ("readers", "augmentation", "training", "evaluation", "pages", "commands")
    assert needed in names
    assert not [part for part in (*unneeded, *never) if part in names]
