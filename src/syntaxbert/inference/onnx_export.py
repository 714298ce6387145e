"""Move an encoder or a frozen base to ONNX Runtime, and check it against the original."""

import logging
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor, nn

from syntaxbert.core.errors import InputError, refusing, require
from syntaxbert.core.writing import scratch
from syntaxbert.data_collators.collator import SyntaxCollator
from syntaxbert.inference.export_checks import Agreement, agreement, trial_pairs
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.inference.runtimes import with_dtype
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.modeling_syntaxbert.onnx_base import (
    EXTRA,
    GRAPH,
    GRAPH_DATA,
    OnnxEncoder,
    digest_of,
)
from syntaxbert.modeling_syntaxbert.packing import takes_segments
from syntaxbert.preprocessing.stock_features import PairTokenizer

OPSET = 17
_LARGEST_FILE = 2**31 - 2**24  # Bytes of weights that one protobuf holds beside its graph.
# An export is refused where a probability moves by more than this: in float32 for any pair, and in
# int8 on average.
FLOAT32_TOLERANCE, INT8_TOLERANCE = 1e-3, 0.1


class _Outputs(nn.Module):
    """A stock model with the plain inputs and outputs that the exporter takes."""

    def __init__(self, model: SyntaxBertForSequenceClassification, inputs: Sequence[str]) -> None:
        super().__init__()
        config, backbone = model.config, model.config.definition.backbone
        self.stock, self.inputs, self.layers = model.syntaxbert.encoder, inputs, []
        if backbone.gives_states:
            last = config.encoder_config.num_hidden_layers
            self.layers = sorted({*(config.encoder_layers or ()), last})
        self.names = ["logits"] * backbone.is_frozen + [f"layer_{n}" for n in self.layers]

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        batch = dict(zip(self.inputs, inputs, strict=True))
        output = self.stock(**batch, output_hidden_states=bool(self.layers))
        states = output.get("hidden_states") or output.get("encoder_hidden_states")
        return (*filter(torch.is_tensor, [output.get("logits")]), *(states[n] for n in self.layers))


@contextmanager
def _quietly() -> Iterator[None]:
    """Keep the exporter's advice to developers out, and the quantiser from setting up logging."""
    handler = logging.NullHandler()
    logging.root.addHandler(handler)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.root.removeHandler(handler)


def _trace(
    model: SyntaxBertForSequenceClassification, tokenizer: PairTokenizer, folder: Path
) -> None:
    """Write the graph of a model's encoder, for any batch size and length."""
    onnx = require("onnx", EXTRA)
    # Rows of two lengths, so that the trace holds the masking of padding.
    rows = [tokenizer("An owl slept.", text).inputs for text in ("It did not.", "No")]
    batch = {name: values.to(model.device) for name, values in SyntaxCollator()(rows).items()}
    if not model.config.definition.backbone.is_frozen:  # It takes segments by its own config.
        batch.pop("token_type_ids", None)
        if takes_segments(model.config.encoder_config):
            batch["token_type_ids"] = torch.zeros_like(batch["input_ids"])
    outputs = _Outputs(model, list(batch)).eval()
    with scratch() as traced:
        # The newer exporter takes five times as long, for a graph that is no faster.
        torch.onnx.export(
            outputs,
            tuple(batch.values()),
            str(traced / GRAPH),
            input_names=list(batch),
            output_names=outputs.names,
            dynamic_axes={name: {0: "batch", 1: "pieces"} for name in (*batch, *outputs.names)}
            | {name: {0: "batch"} for name in outputs.names if name == "logits"},
            opset_version=OPSET,
            dynamo=False,
        )
        is_large = sum(path.stat().st_size for path in traced.iterdir()) > _LARGEST_FILE
        graph = onnx.load(traced / GRAPH)
    onnx.save(graph, folder / GRAPH, save_as_external_data=is_large, location=GRAPH_DATA)


def _quantise(files: list[Path], folder: Path) -> None:
    """Write a graph with 8-bit weights."""
    graph = require("onnx", EXTRA).load(files[0])
    require("onnxruntime.quantization", EXTRA).quantize_dynamic(
        graph,
        folder / GRAPH,
        op_types_to_quantize=["MatMul", "Gather"],
        per_channel=True,
        reduce_range=True,  # Full bytes overflow on a CPU without VNNI, and give chance accuracy.
        use_external_data_format=sum(path.stat().st_size for path in files) > 4 * _LARGEST_FILE,
    )


def _files_in(folder: Path) -> list[Path]:
    return [folder / name for name in (GRAPH, GRAPH_DATA) if (folder / name).exists()]


def _convert(
    model: SyntaxBertForSequenceClassification, tokenizer: PairTokenizer, int8: bool, folder: Path
) -> None:
    if model.config.exported:
        _quantise(model.syntaxbert.encoder.files, folder)
    elif int8:
        with scratch() as whole:
            _trace(model, tokenizer, whole)
            _quantise(_files_in(whole), folder)
    else:
        _trace(model, tokenizer, folder)


def _onnx_encoder(
    model: SyntaxBertForSequenceClassification, tokenizer: PairTokenizer, int8: bool
) -> OnnxEncoder:
    """Convert a model's encoder, in a temporary folder that lasts as long as the result."""
    converted, keeper = OnnxEncoder(model.config).eval(), ExitStack()
    folder = keeper.enter_context(scratch())
    weakref.finalize(converted, keeper.close)
    with refusing("This model cannot be exported to ONNX", "Run it on torch."):
        with _quietly():
            _convert(model, tokenizer, int8, folder)
        converted.open(_files_in(folder))
    converted.digest.copy_(digest_of(converted.files))
    if model.config.definition.reads_embeddings:
        converted.table.load_state_dict(model.get_input_embeddings().state_dict())
    return converted


def to_onnx(
    model: SyntaxBertForSequenceClassification, processor: SyntaxBertProcessor, int8: bool
) -> tuple[SyntaxBertForSequenceClassification, Agreement]:
    """Return a copy of a model whose encoder is in ONNX, and how well the two agree."""
    require("onnxruntime", EXTRA)
    original, limit = with_dtype(model, model, "float32"), processor.config.max_length
    converted = _onnx_encoder(original, PairTokenizer(processor.tokenizer, limit), int8)
    shared = {id(original.syntaxbert.encoder): converted, id(model.processor): model.processor}
    exported = deepcopy(original, shared).cpu().eval()
    exported.config.update({"exported": "int8" if int8 else "float32", "base_code": None})
    found = agreement(original.eval(), exported, processor, trial_pairs(limit))
    if int8:
        is_sound = found.mean_difference <= INT8_TOLERANCE
    else:
        is_sound = found.largest_difference <= FLOAT32_TOLERANCE
    if not is_sound:
        advice = "Drop --int8." if int8 else "Run it on torch."
        raise InputError(f"In ONNX, this model gives other answers. {found} {advice}")
    return exported, found
