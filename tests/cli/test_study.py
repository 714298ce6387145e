"""The commands of docs/study.md, as they stand there, on local copies of its two sets."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import syntaxbert
from tests.helpers import DATA, ROOT, needs_data

COPIES = {
    "sick:train": f"sick={DATA}/original/SICK_train.txt",
    "sick:validation": f"sick={DATA}/original/SICK_trial.txt",
    "hans@": f"hans={DATA}/parsed/hans.jsonl.gz@",
}


@pytest.mark.slow
@needs_data
def test_the_study_ends_in_its_pages_and_its_latex(tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/study.md").read_text(), re.DOTALL)
    script = "".join(blocks)
    for name, copy in COPIES.items():
        script = script.replace(f"read {name}", f"read {copy}")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["sh", "-ec", script], check=True, cwd=tmp_path, env=os.environ | {"PATH": path})
    assert "+random" in (tmp_path / "runs/study/report.tex").read_text()
    assert "nsubj" in (tmp_path / "uses.html").read_text()
    pair = "The doctor pushed the boy.", "The boy pushed the doctor."
    reasons = syntaxbert.show(tmp_path / "runs/study/dep/seed-1", *pair).reasons
    assert reasons[0]["label"] in ("nsubj", "obj")
    assert 'class="reason"' in (tmp_path / "pair.html").read_text()
