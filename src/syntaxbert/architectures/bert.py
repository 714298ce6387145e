"""`bert`, the baseline."""

from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.stock_head import StockHead

register_architecture("bert", StockHead, layers=())
