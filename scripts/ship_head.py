"""Copy the head of a `graft` run into the package: `python scripts/ship_head.py RUN`.

The head's card, src/syntaxbert/graft_head/README.md, is rewritten separately.
"""

import sys

from safetensors.torch import save_file

from syntaxbert.core.ownership import read_object
from syntaxbert.core.writing import write_json
from syntaxbert.grafting.heads import HEAD_PREFIX, SHIPPED_HEAD, read_head
from syntaxbert.modeling_syntaxbert.checkpoints import weights_digest


def main() -> None:
    """Write the head's settings and weights. Saved grafts that hold the last one will take it."""
    last = read_object(SHIPPED_HEAD / "config.json")
    own = {name: last[name] for name in ("margin", "fidelity_loss", "layer_sources")}
    replaces = last["replaces"] | {weights_digest(read_head(SHIPPED_HEAD)[1]): own}
    settings, weights = read_head(sys.argv[1])
    write_json(SHIPPED_HEAD / "config.json", settings | {"replaces": replaces})
    named = {HEAD_PREFIX + name: tensor for name, tensor in weights.items()}
    save_file(named, SHIPPED_HEAD / "model.safetensors")


if __name__ == "__main__":
    main()
