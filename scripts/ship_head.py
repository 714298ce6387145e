"""Copy the head of a `graft` run into the package: `python scripts/ship_head.py RUN`.

The head's card, src/syntaxbert/graft_head/README.md, is rewritten separately.
"""

import sys

from safetensors.torch import save_file

from syntaxbert.core.writing import write_json
from syntaxbert.grafting.attach import HEAD_PREFIX, SHIPPED_HEAD, read_head


def main() -> None:
    """Write the head's settings and weights, without the base."""
    settings, weights = read_head(sys.argv[1])
    write_json(SHIPPED_HEAD / "config.json", settings)
    named = {HEAD_PREFIX + name: tensor for name, tensor in weights.items()}
    save_file(named, SHIPPED_HEAD / "model.safetensors")


if __name__ == "__main__":
    main()
