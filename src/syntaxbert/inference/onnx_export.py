"""Move a frozen base to ONNX Runtime, and check it against the original."""

import logging
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from syntaxbert.core.errors import InputError, first_line, require
from syntaxbert.core.writing import scratch
from syntaxbert.data_collators.collator import SyntaxCollator
from syntaxbert.inference.classifier_base import PLAIN_PAIRS, ClassifierBase, Pair
from syntaxbert.inference.runtimes import with_dtype
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import SyntaxBertForSequenceClassification
from syntaxbert.modeling_syntaxbert.onnx_base import (
    EXTRA,
    GRAPH,
    GRAPH_DATA,
    OnnxClassifier,
    digest_of,
)
from syntaxbert.preprocessing.stock_features import PairTokenizer

OPSET = 17
_LARGEST_FILE = 2**31 - 2**24  # Bytes of weights that one protobuf holds beside its graph.
# An export is refused where a probability moves by more than this: in float32 for any pair, and in
# int8 on average.
FLOAT32_TOLERANCE, INT8_TOLERANCE = 1e-3, 0.1


class Agreement(NamedTuple):
    """How an exported base compares with the original. Differences are of probabilities."""

    pairs: int
    same_labels: int
    mean_difference: float
    largest_difference: float

    def __str__(self) -> str:
        return (
            f"{self.same_labels:,} of {self.pairs:,} pairs get the same label "
            f"({self.same_labels / self.pairs:.1%}). Probabilities differ by "
            f"{self.mean_difference:.2g} on average, and by {self.largest_difference:.2g} at most."
        )


def agreement(
    original: ClassifierBase, exported: ClassifierBase, pairs: Sequence[Pair]
) -> Agreement:
    """Ask both bases about the same pairs."""
    expected, found = original(pairs).softmax(-1), exported(pairs).softmax(-1)
    differences = (expected - found).abs().amax(-1)
    same = int((expected.argmax(-1) == found.argmax(-1)).sum())
    return Agreement(len(pairs), same, float(differences.mean()), float(differences.max()))


def _trial_pairs(limit: int) -> list[Pair]:
    """Return pairs of many lengths, up to the limit, since a trace may fix the length it saw."""
    plain = [pair for pairs in PLAIN_PAIRS.values() for pair in pairs]
    premises, hypotheses = (dict.fromkeys(side) for side in zip(*plain, strict=True))
    premise, hypothesis = plain[0]
    long = [(" ".join([premise] * count), hypothesis) for count in (2, 4, 8, limit // 4)]
    return [*product(premises, hypotheses), *long]


class _Logits(nn.Module):
    """A classifier with the plain inputs and output that the exporter takes."""

    def __init__(self, classifier: nn.Module, names: Sequence[str]) -> None:
        super().__init__()
        self.classifier, self.names = classifier, names

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.classifier(**dict(zip(self.names, inputs, strict=True))).logits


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


def _trace(classifier: nn.Module, pair_tokenizer: PairTokenizer, folder: Path) -> None:
    """Write a classifier's graph, for any batch size and length."""
    onnx = require("onnx", EXTRA)
    # Rows of two lengths, so that the trace holds the masking of padding.
    rows = [pair_tokenizer("An owl slept.", text).inputs for text in ("It did not.", "No")]
    device = next(classifier.parameters()).device
    batch = {name: values.to(device) for name, values in SyntaxCollator()(rows).items()}
    with scratch() as traced:
        # The newer exporter takes five times as long, for a graph that is no faster.
        torch.onnx.export(
            _Logits(classifier, list(batch)).eval(),
            tuple(batch.values()),
            str(traced / GRAPH),
            input_names=list(batch),
            output_names=["logits"],
            dynamic_axes={name: {0: "batch", 1: "pieces"} for name in batch}
            | {"logits": {0: "batch"}},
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
    classifier: nn.Module, pair_tokenizer: PairTokenizer, int8: bool, folder: Path
) -> None:
    if isinstance(classifier, OnnxClassifier):
        _quantise(classifier.files, folder)
    elif int8:
        with scratch() as whole:
            _trace(classifier, pair_tokenizer, whole)
            _quantise(_files_in(whole), folder)
    else:
        _trace(classifier, pair_tokenizer, folder)


def _onnx_classifier(
    model: SyntaxBertForSequenceClassification, pair_tokenizer: PairTokenizer, int8: bool
) -> OnnxClassifier:
    """Convert a model's base, in a temporary folder that lasts as long as the result."""
    classifier = model.syntaxbert.encoder
    converted, keeper = OnnxClassifier(model.config.encoder_config).eval(), ExitStack()
    folder = keeper.enter_context(scratch())
    weakref.finalize(converted, keeper.close)
    try:
        with _quietly():
            _convert(classifier, pair_tokenizer, int8, folder)
        converted.open(_files_in(folder))
    except InputError:
        raise
    except Exception as error:  # A model's code may raise anything under a trace.
        raise InputError(
            f"This base cannot be exported to ONNX ({first_line(error)}). Run it on torch."
        ) from None
    converted.digest.copy_(digest_of(converted.files))
    return converted


def to_onnx(
    model: SyntaxBertForSequenceClassification, pair_tokenizer: PairTokenizer, int8: bool
) -> tuple[SyntaxBertForSequenceClassification, Agreement]:
    """Return a copy of a graft or a `stock` model whose base is in ONNX, and how well it agrees."""
    require("onnxruntime", EXTRA)
    original = with_dtype(model, model.syntaxbert.encoder, "float32")
    converted = _onnx_classifier(original, pair_tokenizer, int8)
    shared = {id(original.syntaxbert.encoder): converted, id(model.processor): model.processor}
    exported = deepcopy(original, shared).cpu()
    exported.config.update({"exported": "int8" if int8 else "float32", "base_code": None})
    bases = ClassifierBase(original, pair_tokenizer), ClassifierBase(exported, pair_tokenizer)
    found = agreement(*bases, _trial_pairs(pair_tokenizer.limit))
    if int8:
        is_sound = found.mean_difference <= INT8_TOLERANCE
    else:
        is_sound = found.largest_difference <= FLOAT32_TOLERANCE
    if not is_sound:
        advice = "Drop --int8." if int8 else "Run it on torch."
        raise InputError(f"In ONNX, this base gives other answers. {found} {advice}")
    return exported, found
