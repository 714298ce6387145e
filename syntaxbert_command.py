"""The entry of the `syntaxbert` command.

`import syntaxbert` loads torch to register the Auto classes, which takes seconds, and most commands
need neither. So the package's `__init__` is put off here until one of its names is asked for.
"""

import sys
from importlib.util import find_spec, module_from_spec
from typing import Any


def _defer_package() -> None:
    spec: Any = find_spec("syntaxbert")
    package = sys.modules["syntaxbert"] = module_from_spec(spec)

    def on_first_use(name: str) -> Any:
        if name.startswith("__") and name not in ("__all__", "__version__"):
            raise AttributeError(name)
        del package.__getattr__
        spec.loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = on_first_use


def main() -> None:
    """Run a subcommand."""
    if "syntaxbert" not in sys.modules:
        _defer_package()
    from syntaxbert.cli import main as run

    run()


if __name__ == "__main__":
    main()
