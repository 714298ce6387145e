"""The two architectures that read semantic roles."""

from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.role_layers import LingBertReadout, SemBertReadout

register_architecture("sembert", SemBertReadout, ("frames",), settings={"compare_words": False})
register_architecture("lingbert", LingBertReadout, ("frames",), settings={"compare_words": False})
