"""The thesis's three architectures."""

from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.graph_layers import GraphReadout

register_architecture("con", GraphReadout, layers=("tree",), graph_stack=True)
register_architecture("dep", GraphReadout, layers=("dependencies",), graph_stack=True)
register_architecture("dc", GraphReadout, layers=("tree", "dependencies"), graph_stack=True)
