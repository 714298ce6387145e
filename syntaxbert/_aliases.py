"""Serve the top-level import paths, such as `preprocessing.rows`, from inside `syntaxbert`."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any


class _Aliases(MetaPathFinder, Loader):
    """Answers `PACKAGE.x` with the module `syntaxbert.PACKAGE.x`, so that both are one object."""

    def __init__(self, package: str) -> None:
        self.prefix = f"{package}."

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        parent = sys.modules.get(self.prefix[:-1])
        is_ours = getattr(parent, "__name__", "").startswith("syntaxbert.")
        if is_ours and name.startswith(self.prefix) and find_spec(f"syntaxbert.{name}"):
            return ModuleSpec(name, self)
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"syntaxbert.{module.__name__}")


def alias(package: str) -> None:
    """Make a top-level folder, which is being imported by its own name, stand for our copy."""
    sys.modules[package] = import_module(f"syntaxbert.{package}")
    sys.meta_path.insert(0, _Aliases(package))
