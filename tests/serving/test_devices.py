"""A device is read as Transformers reads it, and the annotators take it too."""

import pytest
import torch

import syntaxbert
from syntaxbert.inference.runtimes import find_device
from syntaxbert.preprocessing.annotators import allennlp_native, allennlp_process
from syntaxbert.preprocessing.annotators.stanza_parser import StanzaParser
from tests.graft.conftest import stock
from tests.helpers import lines, pairs, plain, tiny, write


class LoadedError(BaseException):
    """Carries the device that an annotator was asked to load on."""


def refuse(device):
    raise LoadedError(device)


@pytest.mark.skipif(torch.accelerator.is_available(), reason="a number then names a GPU")
@pytest.mark.parametrize("device", [-1, 0, "-1", "0"])
def test_a_number_means_the_cpu_without_a_gpu(device, base, cli, tmp_path):
    assert syntaxbert.graft(*stock(), device=device).device.type == "cpu"
    rows = write(tmp_path / "rows.jsonl", plain(pairs(1)))
    assert len(lines(cli("predict", base, rows, "--device", device).out)) == 1


def test_a_number_names_a_gpu_where_there_is_one(monkeypatch):
    monkeypatch.setattr(torch.accelerator, "is_available", lambda: True)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda: torch.device("meta"))
    assert [find_device(each) for each in (1, "0", -1, None)] == ["meta:1", "meta:0", "cpu", None]


def test_stanza_takes_the_device_of_a_run_a_prediction_and_a_verifier(
    train, cli, base, tmp_path, monkeypatch
):
    monkeypatch.setattr("stanza.Pipeline", lambda *_, device, **__: refuse(device))
    monkeypatch.setattr(StanzaParser, "identify", lambda _: "stanza")
    rows = write(tmp_path / "raw.jsonl", plain(pairs(8)))
    for part in tiny("dep"):
        part.save_pretrained(tmp_path / "dep")
    on_cpu = ["--device", "cpu", "--parser", "stanza"]
    with pytest.raises(LoadedError, match="cpu"):
        train("--train_file", rows, "--use_cpu")
    for command in (["predict", tmp_path / "dep"], ["verify", base], ["audit", base]):
        with pytest.raises(LoadedError, match="cpu"):
            cli(*command, rows, *on_cpu)


@pytest.mark.parametrize("srl", ["allennlp", "allennlp-process"])
def test_a_labeller_takes_the_pipelines_device_though_there_is_a_gpu(srl, monkeypatch):
    model, processor = tiny("sembert", srl=srl)
    nli = syntaxbert.SyntaxNliPipeline(model, processor=processor, device="cpu")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(allennlp_native, "SrlBert", lambda _, device: refuse(device))
    monkeypatch.setattr(allennlp_process, "Worker", lambda _, device: refuse(device))
    for name in ("locate", "read_archive"):
        monkeypatch.setattr(allennlp_process, name, lambda path: path)
    with pytest.raises(LoadedError, match="cpu"):
        nli.processor.annotation.labeller.load()


def test_a_graft_runs_on_a_torch_that_cannot_say_whether_it_exports(grafted, monkeypatch):
    batch = grafted.processor(pairs(2))
    expected = grafted(**batch).logits
    monkeypatch.delattr(torch.compiler, "is_exporting")
    assert grafted(**batch).logits.equal(expected)
