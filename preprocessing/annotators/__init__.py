"""Parsers and role labellers. Each loads its library and model only when it has work to do."""

from . import labellers, parsers

__all__ = ["labellers", "parsers"]
