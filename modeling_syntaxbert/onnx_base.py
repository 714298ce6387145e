"""A stock classifier that ONNX Runtime runs, in the place of its torch module."""

import hashlib
import shutil
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig
from transformers.modeling_outputs import SequenceClassifierOutput

from syntaxbert.core.errors import first_line, require

GRAPH = "base.onnx"
GRAPH_DATA = "base.onnx.data"  # The weights of a graph past 2 GB, which is one file's limit.
EXTRA = "'syntaxbert[onnx]'"


def digest_of(files: list[Path]) -> Tensor:
    """Hash files into 32 whole numbers, which every float type holds exactly."""
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return torch.tensor(list(digest.digest()), dtype=torch.float32)


class OnnxClassifier(nn.Module):
    """Its only weight is the digest of its graph, which ties the graph to the checkpoint."""

    def __init__(self, config: PreTrainedConfig) -> None:
        super().__init__()
        self.config = config
        self.digest = nn.Parameter(torch.zeros(32), requires_grad=False)
        self.files: list[Path] = []

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self  # Nothing in it changes, and a session cannot be copied.

    def open(self, files: list[Path]) -> None:
        """Start a session on the graph, with as many threads as torch has."""
        runtime = require("onnxruntime", EXTRA)
        options = runtime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = 3  # Errors only.
        try:
            self.session = runtime.InferenceSession(files[0], options, ["CPUExecutionProvider"])
        except Exception as error:  # Its errors share no other class.
            raise ValueError(f"ONNX Runtime cannot run the base ({first_line(error)}).") from None
        self.files = files

    def save(self, folder: Path) -> None:
        """Copy the graph into a checkpoint."""
        for name, path in zip((GRAPH, GRAPH_DATA), self.files, strict=False):
            shutil.copyfile(path, folder / name)

    def forward(self, **inputs: Tensor) -> SequenceClassifierOutput:
        """Return the logits of a padded batch."""
        names = [each.name for each in self.session.get_inputs()]
        (logits,) = self.session.run(None, {name: inputs[name].cpu().numpy() for name in names})
        on_device = torch.from_numpy(logits).to(inputs["input_ids"].device)
        return SequenceClassifierOutput(logits=on_device)  # type: ignore[arg-type]
