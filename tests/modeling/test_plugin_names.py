"""The names that docs/extending.md promises to plugins."""

import re
from importlib import import_module

from syntaxbert import portable
from syntaxbert.modeling_syntaxbert.architectures import Architecture
from syntaxbert.modeling_syntaxbert.backbone import Backbone
from tests.helpers import ROOT


def test_every_promised_name_exists_and_the_fields_keep_their_order():
    section = (ROOT / "docs/extending.md").read_text().partition("## Names that a plugin")[2]
    rows = re.findall(r"^\| `([\w.]+)`.*? \| (.*) \|$", section, flags=re.MULTILINE)
    promised = {owner: re.findall(r"`(\w+)`", names) for owner, names in rows}
    assert promised.pop("Architecture") == list(Architecture._fields)
    assert set(promised.pop("Backbone")) <= set(vars(Backbone))
    assert set(promised.pop("syntaxbert")) <= set(portable.__all__)
    assert promised
    for module, names in promised.items():
        assert set(names) <= set(vars(import_module(module)))
