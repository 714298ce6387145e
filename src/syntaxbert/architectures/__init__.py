"""Our own architectures. Each file registers its own, as a user's plugin would."""

from importlib import import_module

from syntaxbert.modeling_syntaxbert.architectures import ARCHITECTURES

__all__ = ["ARCHITECTURES"]

# In the order in which messages and tables list them.
for _name in ("bert", "graphs", "roles", "align", "graft", "stock"):
    import_module(f"{__name__}.{_name}")
