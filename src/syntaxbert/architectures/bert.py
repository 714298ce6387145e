"""`bert`, the baseline."""

from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.first_token import FirstTokenReadout

register_architecture("bert", FirstTokenReadout, layers=())
