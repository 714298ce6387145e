"""The thesis's three architectures."""

from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.graph_layers import GraphReadout

for _name, _layers in {
    "con": ("tree",),
    "dep": ("dependencies",),
    "dc": ("tree", "dependencies"),
}.items():
    register_architecture(
        _name, GraphReadout, _layers, graph_stack=True, settings={"compare_words": False}
    )
