import json
import os
import re
import shutil

import pytest
import torch
from datasets import Dataset
from evaluate import evaluator, load
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file
from torch.testing import assert_close
from transformers import AutoModel, AutoModelForSequenceClassification, AutoProcessor, pipeline

import syntaxbert
from syntaxbert.preprocessing.readers.source import Source
from tests.cli.hub_server import make_handler
from tests.graft.conftest import saved
from tests.helpers import (
    ARCHITECTURES,
    ENCODERS,
    FORMAT_1,
    ROOT,
    WITHOUT_PACKAGE,
    lines,
    pairs,
    plain,
    python,
    serving,
    tiny,
    write,
)

PAIR = ("The owl chased the fox.", "The fox was chased.")


@pytest.mark.parametrize(
    ("architecture", "encoder_kind"),
    [*((name, "bert") for name in ARCHITECTURES), *(("bert", kind) for kind in ENCODERS[1:])],
)
def test_every_tensor_survives_save_and_load(architecture, encoder_kind, tmp_path):
    model, processor = tiny(architecture, encoder_kind, dependency_labels="mid", carry=1.0)
    model.save_pretrained(tmp_path)
    loaded = AutoModelForSequenceClassification.from_pretrained(tmp_path)
    assert_close(loaded.state_dict(), model.state_dict(), atol=0, rtol=0)
    assert_close(dict(loaded.named_buffers()), dict(model.named_buffers()), atol=0, rtol=0)
    assert_close(AutoModel.from_pretrained(tmp_path).state_dict(), model.syntaxbert.state_dict())
    batch = processor(pairs(3))
    assert_close(loaded(**batch).logits, model(**batch).logits)


def test_a_gru_whose_weights_share_one_buffer_saves(tmp_path):
    """cuDNN lays them out like this."""
    model, _ = tiny("sembert")
    parameters = list(model.syntaxbert.readout.gru.parameters())
    torch.nn.utils.vector_to_parameters(
        torch.nn.utils.parameters_to_vector(parameters).detach(), parameters
    )
    model.save_pretrained(tmp_path)
    assert_close(load_file(tmp_path / "model.safetensors"), dict(model.state_dict()))


def test_training_predict_pipeline_and_remote_code_agree_from_a_wheel(encoder, cli, tmp_path):
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "runs", "build")
    )
    python(
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        tmp_path / "site",
        source,
    )
    shutil.rmtree(source)
    raw = write(tmp_path / "raw.jsonl", plain(pairs(9, seed=1)))
    (tmp_path / "use.py").write_text(
        "import sys, syntaxbert, syntaxbert.cli\nassert '/site/' in syntaxbert.__file__\n"
        f"for name in {ARCHITECTURES}:\n"
        "    syntaxbert.cli.main(['train', *sys.argv[1:], '--architecture', name])\n"
        f"assert syntaxbert.metric_path('hans') and syntaxbert.show('dc', *{PAIR}).html()"
    )
    environment = os.environ | {
        "PYTHONPATH": str(tmp_path / "site"),
        "HF_MODULES_CACHE": str(tmp_path / "modules"),
    }
    python(
        *("use.py", "--model_name_or_path", encoder, "--train_file", raw, "--test_file", raw),
        *("--parser", "spacy", "--srl", "rules", "--output_dir", "{architecture}"),
        *("--head_learning_rate", 0.02),
        cwd=tmp_path,
        env=environment,
    )
    folders = [tmp_path / name for name in ARCHITECTURES]
    folders[-1] /= "checkpoint-3"
    environment["SYNTAXBERT_CACHE"] = str(tmp_path / "empty")
    remote = lines(python(WITHOUT_PACKAGE, raw, *folders, cwd=tmp_path, env=environment).stdout)
    for name, scores in zip(ARCHITECTURES, remote, strict=True):
        folder = tmp_path / name
        expected = [line["scores"] for line in lines(folder / "predictions.jsonl")]
        piped = pipeline("syntax-nli", model=str(folder))(lines(raw), top_k=None, batch_size=2)
        for found in (
            [line["scores"] for line in lines(cli("predict", folder, raw).out)],
            [{each["label"]: each["score"] for each in row} for row in piped],
            [dict(zip(expected[0], row, strict=True)) for row in scores["model"]],
            scores["pipeline"],
        ):
            assert_close(found, expected, atol=1e-5, rtol=0)
    both = AutoModelForSequenceClassification.from_pretrained(
        tmp_path / "dc-again", trust_remote_code=True
    )
    assert isinstance(both, syntaxbert.SyntaxBertForSequenceClassification)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_format_version_1_still_opens(architecture):
    """These files are the compatibility promise. Never regenerate them."""
    rows, folder = Source(str(FORMAT_1 / "annotated.jsonl")).rows(), FORMAT_1 / architecture
    assert rows == lines(FORMAT_1 / "annotated.jsonl")
    model = AutoModelForSequenceClassification.from_pretrained(folder)
    expected = json.loads((FORMAT_1 / "logits.json").read_text())[architecture]
    logits = model(**AutoProcessor.from_pretrained(folder)(rows)).logits
    assert_close(logits, torch.tensor(expected), atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("fault", ["missing", "cut", "newer", "config", "tokenizer", "shallower"])
def test_a_damaged_checkpoint_is_an_error(fault, checkpoint, cli, tmp_path):
    folder = shutil.copytree(checkpoint, tmp_path / "damaged")
    path, config = folder / "model.safetensors", json.loads((folder / "config.json").read_text())
    changes = {"newer": {"format_version": 2}, "shallower": {"num_graph_layers": 0}}
    (folder / "config.json").write_text(json.dumps(config | changes.get(fault, {})))
    if fault == "missing":
        save_file({k: v for k, v in load_file(path).items() if "affinity" not in k}, path)
        with pytest.raises(ValueError, match="lacks 1 weights"):
            AutoModel.from_pretrained(folder)
    elif fault == "cut":
        path.write_bytes(path.read_bytes()[:-99])
    elif fault in ("config", "tokenizer"):
        (folder / f"{fault}.json").unlink()
    assert (
        "damaged" in cli("predict", folder, write(tmp_path / "rows.jsonl", pairs(1)), status=2).err
    )


def test_the_pipeline_takes_pairs_lists_and_data_sets(checkpoint):
    nli = pipeline("syntax-nli", model=str(checkpoint), device="cpu", batch_size=2)
    one = nli(*PAIR)
    assert one == nli(PAIR) == nli({"text": PAIR[0], "text_pair": PAIR[1]}) == nli([PAIR])[0]
    assert [len(nli(PAIR, top_k=count)) for count in (2, None)] == [2, 3]
    assert nli(Dataset.from_list(plain(pairs(5)))) == nli(plain(pairs(5)))
    assert nli([]) == []
    for wrong in ("only one text", ("", "blank")):
        with pytest.raises(syntaxbert.InputError, match="pair 1"):
            nli(wrong)


def test_zero_shot_scores_as_the_stock_pipeline_does(tmp_path):
    for part in tiny("bert"):
        part.save_pretrained(tmp_path)
    ours, stock = (
        pipeline(task, model=str(tmp_path)) for task in ("syntax-nli", "zero-shot-classification")
    )
    for multi_label in (False, True):
        options = {"candidate_labels": ["owl", "pond", "fox"], "multi_label": multi_label}
        first, second = ours(PAIR[0], **options), stock(PAIR[0], **options)
        assert first["labels"] == second["labels"]
        assert first["scores"] == pytest.approx(second["scores"], abs=1e-5)


def test_the_stock_pipeline_names_the_right_call(checkpoint):
    with pytest.raises(ValueError, match="syntax-nli"):
        pipeline("text-classification", model=str(checkpoint))(
            {"text": PAIR[0], "text_pair": PAIR[1]}
        )


def test_evaluator_scores_our_pipeline(checkpoint):
    nli, rows = pipeline("syntax-nli", model=str(checkpoint)), plain(pairs(12))
    scores = evaluator("text-classification").compute(
        nli,
        Dataset.from_list(rows),
        metric=load(syntaxbert.metric_path("nli"), keep_in_memory=True),
        input_column="premise",
        second_input_column="hypothesis",
    )
    assert (
        scores["accuracy"]
        == sum(a["label"] == b["label"] for a, b in zip(nli(rows), rows, strict=True)) / 12
    )


def test_the_card_is_valid_and_its_snippet_runs(train, tmp_path):
    sick = f"sick={tmp_path / 'train.jsonl'}"
    run = train("--parser", "spacy", "--eval_sets", sick, "--drop_overlap", False)
    card = ModelCard.load(run.folder / "README.md")
    measured = json.loads((run.folder / "all_results.json").read_text())["eval_sick_accuracy"]
    assert [(each.dataset_name, each.metric_value) for each in card.data.eval_results] == [
        ("sick", measured)
    ]
    assert "co-attention" in card.text
    (snippet,) = re.findall(r"```python\n(.*?)```", card.text, re.DOTALL)
    exec(snippet, names := {})
    assert names["nli"](*PAIR)["label"] in ("entailment", "neutral", "contradiction")


@pytest.mark.parametrize(
    "page", ["README.md", "docs/api.md", "docs/checkpoints.md", "docs/evaluation.md"]
)
def test_the_python_examples_in_the_docs_run(page, checkpoint, tmp_path, monkeypatch):
    shutil.copytree(checkpoint, tmp_path / "runs/demo")
    saved(tmp_path / "cross-encoder/nli-deberta-v3-xsmall")  # A folder stands in for the Hub id.
    monkeypatch.chdir(tmp_path)
    examples, names = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL), {}
    assert examples
    for example in examples:
        exec(example, names)


def test_push_then_load_by_repository_id(encoder, tmp_path):
    repositories, data = {}, write(tmp_path / "rows.jsonl", pairs(5))
    (tmp_path / "push.py").write_text(
        "import sys, syntaxbert.cli, transformers\nsyntaxbert.cli.main(sys.argv[1:])\n"
        "model = transformers.AutoModelForSequenceClassification.from_pretrained('lab/trained')\n"
        "model.push_to_hub('lab/copy')"
    )
    with serving(make_handler(repositories)) as url:
        hub = {
            "HF_ENDPOINT": url,
            "HF_HUB_OFFLINE": "0",
            "HF_TOKEN": "stand-in",
            "HF_HUB_DISABLE_XET": "1",
        }
        options = {"cwd": tmp_path, "env": os.environ | hub | {"HF_HOME": str(tmp_path / "home")}}
        flags = ["--model_name_or_path", encoder, "--train_file", data, "--test_file", data]
        flags += ["--output_dir", "run", "--push_to_hub", "--hub_model_id", "lab/trained"]
        python("push.py", "train", *flags, **options)
        (scores,) = lines(python(WITHOUT_PACKAGE, data, "lab/copy", **options).stdout)
    expected = [line["scores"] for line in lines(tmp_path / "run/predictions.jsonl")]
    assert_close(scores["pipeline"], expected, atol=1e-5, rtol=0)
    for files in repositories.values():
        assert files["README.md"] == (tmp_path / "run/README.md").read_bytes()
        assert {"syntaxbert_inference_processor.py", "tokenizer.json", "model.safetensors"} <= set(
            files
        )


def test_show_gives_the_pipelines_answer_and_keeps_html_as_text(checkpoint, cli, tmp_path):
    pair = ("The <script>owl</script> chased [red]foxes.", "An <img src=x> owl ran.")
    result = cli("show", checkpoint, *pair, "--srl", "rules", "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert (
        f"Prediction: {pipeline('syntax-nli', model=str(checkpoint))(pair)['label']}" in result.out
    )
    assert all(part in page for part in ("&lt;script&gt;", "<svg", "Co-attention", "[V: "))
    assert not re.search("<script|<img", page)
    assert syntaxbert.show(str(checkpoint), *pair, srl="rules")._repr_html_() == page


def test_help_and_reading_import_neither_torch_nor_transformers(tmp_path):
    rows = write(tmp_path / "rows.jsonl", pairs(1))
    for arguments in (["--help"], ["read", rows], ["annotate", "--help"], ["augment", "--help"]):
        imported = python("-X", "importtime", "-m", "syntaxbert_command", *arguments).stderr
        assert "syntaxbert.cli" in imported
        assert not re.search(r"\| +(torch|transformers|datasets)$", imported, re.MULTILINE)
