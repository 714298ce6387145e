"""The thesis's three architectures."""

from syntaxbert.architectures.adapted import shared_parts
from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.graph_layers import GraphReadout

for _name, _layers in {
    "con": ("tree",),
    "dep": ("dependencies",),
    "dc": ("tree", "dependencies"),
}.items():
    register_architecture(_name, layers=_layers, graph_stack=True, **shared_parts(GraphReadout))
