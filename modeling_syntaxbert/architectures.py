"""The registry of architectures. A new one is a readout module and one entry here."""

from collections.abc import Callable
from typing import Any, NamedTuple

from torch import nn

from .comparison import ComparisonReadout
from .first_token import FirstTokenReadout
from .graph_layers import GraphReadout
from .role_layers import LingBertReadout, SemBertReadout


class Architecture(NamedTuple):
    """The annotation layers that an architecture reads, and the module that follows the encoder.

    The module takes the config, has an `output_size`, and maps the encoder's states and the batch
    to the fields of `SyntaxBertOutput`. With `derived`, it is given that entry of `LAYER_INPUTS`,
    which is computed from the layers, in place of the layers themselves. With
    `reads_embeddings`, the batch also holds the pieces' `embeddings`, out of context.
    """

    layers: tuple[str, ...]
    readout: Callable[[Any], nn.Module]
    derived: str | None = None
    reads_embeddings: bool = False


ARCHITECTURES = {
    "bert": Architecture((), FirstTokenReadout),
    "con": Architecture(("tree",), GraphReadout),
    "dep": Architecture(("dependencies",), GraphReadout),
    "dc": Architecture(("tree", "dependencies"), GraphReadout),
    "sembert": Architecture(("frames",), SemBertReadout),
    "lingbert": Architecture(("frames",), LingBertReadout),
    "align": Architecture(
        ("dependencies", "xpos"), ComparisonReadout, "meaning", reads_embeddings=True
    ),
}

LAYER_INPUTS = {
    "dependencies": ("heads", "deprels"),
    "tree": ("node_starts", "node_ends", "node_parents", "node_types"),
    "frames": ("role_tags",),
    "meaning": (
        *("lemmas", "word_kinds", "polarities", "stances"),
        *("link_words", "link_governors", "link_roles"),
    ),
}
