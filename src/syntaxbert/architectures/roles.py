"""The two architectures that read semantic roles."""

from syntaxbert.architectures.adapted import shared_parts
from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.role_layers import LingBertReadout, SemBertReadout

register_architecture("sembert", layers=("frames",), **shared_parts(SemBertReadout))
register_architecture("lingbert", layers=("frames",), **shared_parts(LingBertReadout))
