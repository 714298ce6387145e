"""An encoder or a stock classifier that ONNX Runtime runs, in the place of its torch module."""

import hashlib
import shutil
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig
from transformers.utils import ModelOutput, cached_file

from syntaxbert.core.errors import refusing, require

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


class OnnxEncoder(nn.Module):
    """Its weight is the digest of its graph, which ties the graph to the checkpoint.

    It also keeps the embeddings, for a readout that reads them.
    """

    def __init__(self, config: PreTrainedConfig) -> None:
        super().__init__()
        self.config, self.files = config.encoder_config, list[Path]()
        self.digest = nn.Parameter(torch.zeros(32), requires_grad=False)
        if config.definition.reads_embeddings:
            width = getattr(self.config, "embedding_size", config.hidden_size)
            self.table = nn.Embedding(config.vocab_size, width)

    def get_input_embeddings(self) -> nn.Module:
        """Return the wordpieces' embeddings."""
        return self.table

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self  # Nothing in it changes, and a session cannot be copied.

    def open(self, files: list[Path]) -> None:
        """Start a session on the graph, with as many threads as torch has."""
        runtime = require("onnxruntime", EXTRA)
        options = runtime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = 3  # Errors only.
        with refusing("ONNX Runtime cannot run the base", "Export it again."):
            self.session = runtime.InferenceSession(files[0], options, ["CPUExecutionProvider"])
        self.files = files

    def open_saved(self, source: str, options: dict[str, Any]) -> None:
        """Open the graph of the checkpoint that it was loaded from."""
        options = options | {"_raise_exceptions_for_missing_entries": False}
        found = (cached_file(source, name, **options) for name in (GRAPH, GRAPH_DATA))
        files = [Path(path) for path in found if path]
        if not torch.equal(digest_of(files), self.digest.float().cpu()):
            raise ValueError(f"Its {GRAPH} is missing, damaged or another's. Export it again.")
        self.open(files)

    def save(self, folder: Path) -> None:
        """Copy the graph into a checkpoint."""
        for name, path in zip((GRAPH, GRAPH_DATA), self.files, strict=False):
            shutil.copyfile(path, folder / name)

    def forward(self, **inputs: Any) -> ModelOutput:
        """Return any logits of a padded batch, and the states of the layers that were exported."""
        feed = {each.name: inputs[each.name].cpu().numpy() for each in self.session.get_inputs()}
        names = [each.name for each in self.session.get_outputs()]
        found = dict(zip(names, map(torch.from_numpy, self.session.run(None, feed)), strict=True))
        output: dict[str, Any] = {"logits": found.pop("logits", None)}
        if found:  # A layer that nothing reads holds the last one's place.
            depth = self.config.num_hidden_layers
            last = output["last_hidden_state"] = found[f"layer_{depth}"]
            output["hidden_states"] = [found.get(f"layer_{n}", last) for n in range(depth + 1)]
        return ModelOutput(output)
