"""Drive allennlp-models itself, in its own Python 3.10 environment."""

import json
import os
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from syntaxbert.core.errors import InputError, require
from syntaxbert.preprocessing.annotators.allennlp_native import locate, predicates_of, read_archive
from syntaxbert.preprocessing.annotators.allennlp_worker import SCRIPT
from syntaxbert.preprocessing.annotators.base import RoleLabeller, fingerprint
from syntaxbert.preprocessing.rows import Sentence

PYTHON_VARIABLE = "SYNTAXBERT_ALLENNLP_PYTHON"
DEFAULT_PYTHON = ".venv-allennlp/bin/python"


class Worker:
    """The subprocess. It answers each line of JSON with one line of JSON."""

    def __init__(self, archive: Path, device: str) -> None:
        python = os.environ.get(PYTHON_VARIABLE, DEFAULT_PYTHON)
        if not Path(python).is_file():
            raise InputError(
                f"AllenNLP's environment is not at {python}. In a checkout of syntaxbert, run "
                f"`make allennlp`, then set {PYTHON_VARIABLE} to its Python. Or pass "
                "--srl allennlp, which needs no environment."
            )
        kind, _, number = device.partition(":")
        gpu = (number or require("torch").cuda.current_device()) if kind == "cuda" else -1
        self.log = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self.process: Any = subprocess.Popen(
            [python, "-I", SCRIPT, str(archive)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            text=True,
            env=os.environ | {"SYNTAXBERT_GPU": str(gpu)},
        )
        weakref.finalize(self, self.process.kill)

    def ask(self, request: Any) -> Any:
        """Send one request and wait for its answer."""
        with suppress(BrokenPipeError):
            print(json.dumps(request), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if answer.endswith("\n"):
            return json.loads(answer)
        status = self.process.wait()
        self.log.seek(0)
        last = (self.log.read().strip().splitlines() or ["no message"])[-1]
        raise InputError(
            f"The AllenNLP process died with status {status} ({last[:600]}). Correct that, and "
            "run it again. With a cache, it goes on from the sentences that are finished."
        )


class AllenNlpProcessLabeller(RoleLabeller):
    """`model` is an archive's path or URL. By default it is the public archive."""

    needs = ("words", "xpos")
    batch_size = 64

    def identify(self) -> str:
        """Name the archive by its contents."""
        return f"allennlp-process {fingerprint(locate(self.model))}"

    def load(self) -> Worker:
        """Check the archive, and start the subprocess."""
        read_archive(locate(self.model))
        return Worker(locate(self.model), self.torch_device())

    def label(self, sentences: Sequence[Sentence]) -> list[list[dict[str, Any]]]:
        """Send the words with their predicates, so that AllenNLP needs no spaCy model."""
        return self.loaded.ask([[each["words"], predicates_of(each)] for each in sentences])
