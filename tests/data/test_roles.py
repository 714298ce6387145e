import gzip
import io
import json
import os
import subprocess
import sys
import tarfile
from contextlib import nullcontext
from functools import partial
from http.server import SimpleHTTPRequestHandler
from itertools import pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

from syntaxbert.pages.view import describe_frames
from syntaxbert.preprocessing.annotators.allennlp_native import NativeAllenNlpLabeller, SrlBert
from syntaxbert.preprocessing.annotators.allennlp_process import (
    PYTHON_VARIABLE,
    AllenNlpProcessLabeller,
)
from syntaxbert.preprocessing.annotators.allennlp_worker import check_kernels
from syntaxbert.preprocessing.annotators.role_rules import Frames
from syntaxbert.preprocessing.annotators.spacy_parser import SpacyParser
from syntaxbert.preprocessing.bio import viterbi
from syntaxbert.preprocessing.rows import SIDES, get_side
from syntaxbert.training.role_tagger import span_f1
from tests.helpers import DATA, ROOT, lines, needs_data, pairs, plain, serving, write

TAGS = ["O", "B-V", "B-ARG0", "I-ARG0", "I-ARG1"]


def without_frames(rows):
    return [{key: value for key, value in row.items() if "frames" not in key} for row in rows]


@given(st.lists(st.integers(1, 4), min_size=1, max_size=3), st.integers(0, 999))
def test_viterbi_equals_brute_force(lengths, seed):
    def is_valid(path):
        names = ["O", *(TAGS[tag] for tag in path)]
        return all(b[0] != "I" or a[2:] == b[2:] for a, b in pairwise(names))

    scores = np.random.default_rng(seed).random((len(lengths), 4, len(TAGS)))
    for own, length, path in zip(scores, lengths, viterbi(scores, lengths, TAGS), strict=True):
        valid = filter(is_valid, product(range(len(TAGS)), repeat=length))
        assert tuple(path) == max(valid, key=lambda each: own[range(length), each].sum())


@pytest.mark.parametrize(
    ("text", "frame"),
    [
        ("The ball was kicked by a boy.", "[ARG1: The ball] [V: kicked] [ARG0: by a boy]"),
        ("The girl wants to read a book.", "[ARG0: The girl] [V: read] [ARG1: a book]"),
        ("She persuaded him to sell the car.", "[ARG0: him] [V: sell] [ARG1: the car]"),
        ("The man who wrote it left.", "[ARG0: The man] [R-ARG0: who] [V: wrote] [ARG1: it]"),
        ("The book I bought is new.", "[ARG1: The book] [ARG0: I] [V: bought]"),
        ("The soup is not hot.", "[ARG1: The soup] [V: is] [ARGM-NEG: not] [ARG2: hot]"),
    ],
)
def test_rules_handle_passives_control_and_relative_clauses(text, frame):
    (sentence,) = SpacyParser(None, 1).annotate([{"text": text}])
    assert frame in describe_frames(sentence | {"frames": Frames(sentence).all()})


def test_span_f1_needs_predicate_role_and_both_ends():
    gold = [[{"predicate": 2, "tags": ["B-ARG0", "I-ARG0", "B-V", "B-ARG1"]}]]
    found = [[{"predicate": 2, "tags": ["O", "B-ARG0", "B-V", "B-ARG1"]}]]
    assert span_f1(gold, found)["f1"] == 0.5
    assert span_f1(gold, [[gold[0][0] | {"predicate": 1}]])["f1"] == 0


def make_archive(path, encoder, kind="srl_bert", weights=None):
    """Write an archive in AllenNLP's layout, with a member that must never be unpacked."""
    torch.manual_seed(0)
    state = {
        f"bert_model.{k}": v for k, v in AutoModel.from_pretrained(encoder).state_dict().items()
    }
    state |= {
        "tag_projection_layer.weight": torch.randn(5, 16),
        "tag_projection_layer.bias": torch.zeros(5),
    }
    state["bert_model.embeddings.position_ids"] = torch.arange(96)[None]
    buffer = io.BytesIO()
    torch.save(weights or state, buffer)
    members = {
        "config.json": json.dumps({"model": {"type": kind, "bert_model": str(encoder)}}).encode(),
        "./vocabulary/labels.txt": "\n".join(TAGS).encode(),
        "weights.th": buffer.getvalue(),
        "../stray.txt": b"x",
    }
    with tarfile.open(path, "w:gz") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return path


def test_an_archive_runs_natively_from_a_path_or_a_url(encoder, cli, tmp_path, monkeypatch):
    archive = make_archive(tmp_path / "model.tar.gz", encoder)
    source = write(tmp_path / "in.jsonl", without_frames(pairs(6)))
    cli("annotate", source, tmp_path / "a.jsonl", "--srl", archive)
    for row in lines(tmp_path / "a.jsonl"):
        verbs = [n for n, tag in enumerate(row["premise_xpos"]) if tag.startswith("VB")]
        assert [frame["predicate"] for frame in row["premise_frames"]] == verbs
        assert row["premise_sources"]["frames"].startswith("allennlp")
    assert (
        "offline"
        in cli("annotate", source, tmp_path / "b.jsonl", "--srl", "allennlp", status=2).err
    )
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as url:
        cli("annotate", source, tmp_path / "b.jsonl", "--srl", f"{url}/model.tar.gz")
    assert lines(tmp_path / "a.jsonl") == lines(tmp_path / "b.jsonl")
    assert not list(tmp_path.parent.rglob("stray.txt"))


def test_the_native_labeller_splits_and_marks_as_allennlp_does(encoder, tmp_path):
    model = SrlBert(str(make_archive(tmp_path / "model.tar.gz", encoder)))
    pieces = model.split(["owl", "ab", "owl.", "Owl"])
    assert [len(word) for word in pieces[:2]] == [1, 2]
    assert pieces[2:] == [[model.unknown]] * 2  # No punctuation split, and the name is not uncased.
    ids = torch.tensor([[model.first, *(piece for word in pieces for piece in word), model.last]])
    states = model.network["bert_model"](ids, token_type_ids=torch.tensor([[0, 0, 1, 1, 0, 0, 0]]))[
        0
    ]
    batched = model.logits([(pieces, 1), (pieces * 3, 0)])[:1, :7]
    assert batched.allclose(model.network["tag_projection_layer"](states), atol=1e-5)


class Foreign:
    """Not a tensor, so loading it would need pickle to import this module."""


@pytest.mark.parametrize("fault", ["cut", "text", "kind", "object", "keys"])
def test_damaged_and_foreign_archives(fault, encoder, cli, tmp_path):
    weights = {"object": Foreign(), "keys": {"other": torch.ones(1)}}.get(fault)
    archive = make_archive(
        tmp_path / "m.tar.gz", encoder, "coref" if fault == "kind" else "srl_bert", weights
    )
    archive.write_bytes(
        {"cut": archive.read_bytes()[:900], "text": b"x"}.get(fault, archive.read_bytes())
    )
    source = write(tmp_path / "in.jsonl", without_frames(pairs(1)))
    error = cli("annotate", source, tmp_path / "out.jsonl", "--srl", archive, status=2).err
    assert "m.tar.gz" in error
    assert ("coref" if fault == "kind" else "damaged") in error


def test_a_dying_allennlp_process_is_reported_and_its_work_is_kept(
    encoder, cli, tmp_path, monkeypatch
):
    stand_in = tmp_path / "python"  # Answers one batch, then dies.
    stand_in.write_text(
        f"#!{sys.executable}\nimport json, sys\n"
        "print(json.dumps([[] for _ in json.loads(input())]), flush=True)\n"
        "sys.exit('out of memory')"
    )
    stand_in.chmod(0o755)
    source = write(tmp_path / "in.jsonl", without_frames(pairs(50)))
    srl = f"allennlp-process:{make_archive(tmp_path / 'm.tar.gz', encoder)}"
    command = ["annotate", source, tmp_path / "out.jsonl", "--srl", srl]
    monkeypatch.setenv(PYTHON_VARIABLE, str(tmp_path / "absent"))
    assert "make allennlp" in cli(*command, status=2).err
    monkeypatch.setenv(PYTHON_VARIABLE, str(stand_in))
    assert "died with status 1 (out of memory)" in cli(*command, status=2).err
    assert "(100.0%) have no frame. That is high" in cli(*command).err


@pytest.mark.parametrize(
    ("gpu", "built", "runs"),
    [((8, 0), "sm_37 sm_70", False), ((8, 9), "sm_70 sm_86", True), ((8, 0), "sm_86", False)],
)
def test_allennlps_torch_needs_kernels_for_the_gpu(gpu, built, runs):
    cuda = SimpleNamespace(get_device_capability=lambda _: gpu, get_arch_list=built.split)
    with nullcontext() if runs else pytest.raises(SystemExit, match=r"sm_80.*1\.12\.1\+cu113"):
        check_kernels(cuda, 0)


def test_our_labeller_learns_and_feeds_training_from_raw_text(encoder, cli, train, tmp_path):
    sentences = [get_side(row, side) for row in pairs(100) for side in SIDES]
    files = [
        write(tmp_path / "a.jsonl", sentences[:160]),
        write(tmp_path / "b.jsonl", sentences[160:]),
    ]
    command = ["train-srl", "--train_file", files[0], "--validation_file", files[1]]
    command += ["--model_name_or_path", encoder, "--output_dir", tmp_path / "srl"]
    settings = ["--num_train_epochs", 4, "--learning_rate", 5e-3, "--head_learning_rate", 5e-3]
    scores = json.loads(cli(*command, *settings, "--per_device_train_batch_size", 8).out)
    assert scores["eval_f1_predicted_predicates"] > 0.8
    assert "already holds" in cli(*command, status=2).err
    raw = write(tmp_path / "raw.jsonl", plain(pairs(8, seed=1)))
    run = train(
        "--train_file",
        raw,
        "--architecture",
        "lingbert",
        "--parser",
        "spacy",
        "--srl",
        tmp_path / "srl",
    )
    config = json.loads((run.folder / "config.json").read_text())
    assert config["layer_sources"]["frames"][0].startswith("train-srl")
    assert "0 of 16 sentences (0.0%) have no frame" in cli("predict", run.folder, raw).err


@pytest.mark.slow
@needs_data
def test_the_native_labeller_matches_the_real_allennlp(tmp_path):
    """Needs `make allennlp`. AllenNLP trains the archive, then both run it."""
    interpreter = os.environ.get(PYTHON_VARIABLE, str(ROOT / ".venv-allennlp/bin/python"))
    if not os.path.exists(interpreter):
        pytest.skip("run `make allennlp` first")
    script = [
        interpreter,
        "-I",
        str(ROOT / "tests/data/real_allennlp.py"),
        str(DATA),
        str(tmp_path),
    ]
    name = "sentence-transformers/all-MiniLM-L6-v2"
    bert, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    bert.config.save_pretrained(tmp_path / "bert-uncased")  # In the layout that AllenNLP can read.
    torch.save(bert.state_dict(), tmp_path / "bert-uncased/pytorch_model.bin")
    tokenizer.backend_tokenizer.model.save(str(tmp_path / "bert-uncased"))
    subprocess.run(script, check=True)
    archive, theirs = str(tmp_path / "model.tar.gz"), np.load(tmp_path / "logits.npz")
    sentences = lines(gzip.decompress((DATA / "treebank/ewt_dev.jsonl.gz").read_bytes()).decode())[
        :300
    ]
    native = NativeAllenNlpLabeller(archive)
    ours, real = native.label(sentences), AllenNlpProcessLabeller(archive).label(sentences)
    frames = [(n, frame) for n, each in enumerate(ours) for frame in each]
    gap = 0.0
    for number, frame in frames:
        logits = native.loaded.logits(
            [(native.loaded.split(sentences[number]["words"]), frame["predicate"])]
        )[0]
        gap = max(
            gap,
            np.abs(logits.numpy() - theirs[f"{number}-{frame['predicate']}"][: len(logits)]).max(),
        )
    tags = [np.concatenate([f["tags"] for each in side for f in each]) for side in (ours, real)]
    agreement = (tags[0] == tags[1]).mean()
    print(f"{len(frames)} frames, logits within {gap:.1e}, {agreement:.2%} of tags agree")
    assert gap < 1e-4
    assert agreement >= 0.995
    assert (tags[1] != "O").mean() > 0.1
