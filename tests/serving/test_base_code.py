import pytest
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification, pipeline

import syntaxbert
from syntaxbert.modeling_syntaxbert import base_code
from tests.graft.conftest import saved
from tests.helpers import SIDES, WITHOUT_PACKAGE, lines, python, write
from tests.serving.conftest import P

CONFIGURATION = """
from transformers import BertConfig

class LoudConfig(BertConfig):
    model_type = "loud"
"""
MODELING = """
from transformers import BertForSequenceClassification
from .configuration_loud import LoudConfig

class LoudForSequenceClassification(BertForSequenceClassification):
    config_class = LoudConfig

    def forward(self, **inputs):
        output = super().forward(**inputs)
        output.logits = 3 * output.logits
        return output
"""
ENTRIES = """"model_type": "loud", "auto_map": {"AutoConfig": "configuration_loud.LoudConfig",
"AutoModelForSequenceClassification": "modeling_loud.LoudForSequenceClassification"}"""


@pytest.fixture(scope="module")
def loud(tmp_path_factory):
    """A stock checkpoint with its own model type and code."""
    folder = saved(tmp_path_factory.mktemp("loud"))
    (folder / "configuration_loud.py").write_text(CONFIGURATION)
    (folder / "modeling_loud.py").write_text(MODELING)
    config = folder / "config.json"
    config.write_text(config.read_text().replace('"model_type": "bert"', ENTRIES))
    return folder


def test_a_base_with_its_own_code_is_grafted_saved_and_loaded(
    loud, base, cli, tmp_path, monkeypatch
):
    expected = 3 * syntaxbert.CrossEncoder(base).predict((P, "Rain fell."))
    assert "trust_remote_code" in cli("graft", loud, tmp_path / "named", status=2).err
    cli("graft", loud, tmp_path / "named", "--trust_remote_code")
    loaded = AutoModelForSequenceClassification.from_pretrained(loud, trust_remote_code=True)
    syntaxbert.graft(loaded).save_pretrained(tmp_path / "loaded")
    for name in ("named", "loaded"):
        monkeypatch.setattr(base_code, "_TRUSTED", {})  # As in a new process.
        with pytest.raises(syntaxbert.InputError, match="trust_remote_code=True"):
            syntaxbert.CrossEncoder(tmp_path / name)
        nli = pipeline("syntax-nli", model=str(tmp_path / name), trust_remote_code=True)
        assert_close(syntaxbert.CrossEncoder(nli).predict((P, "Rain fell.")), expected)


@pytest.mark.slow
def test_such_a_graft_and_its_export_run_without_the_package(loud, cli, tmp_path):
    trust, rows = "--trust_remote_code", write(tmp_path / "rows.jsonl", [dict.fromkeys(SIDES, P)])
    cli("graft", loud, tmp_path / "graft", trust)
    cli("export", tmp_path / "graft", tmp_path / "export", trust)
    expected = [
        line["scores"] for line in lines(cli("predict", tmp_path / "graft", rows, trust).out)
    ]
    found = lines(python(WITHOUT_PACKAGE, rows, "graft", "export", cwd=tmp_path).stdout)
    assert_close([each["pipeline"] for each in found], [expected] * 2, atol=1e-4, rtol=0)


def test_a_base_with_its_own_code_is_adapted(loud, train, cli, tmp_path):
    flags = ["--model_name_or_path", loud, "--architecture", "dep", "--freeze_encoder"]
    assert "--trust_remote_code" in train(*flags, status=2).err
    run = train(*flags, "--trust_remote_code")
    found = cli("predict", run.folder, tmp_path / "train.jsonl", "--trust_remote_code").out
    assert found.count("base_scores") == 32
