import configparser
import re

import pytest

import syntaxbert
from syntaxbert.training.arguments import parse_flags
from syntaxbert.training.recipe_names import shipped_recipes
from tests.helpers import ROOT

FOLDERS = ("configs", "data_collators", "model_cards", "modeling_syntaxbert", "preprocessing")


def test_the_wheel_lists_every_package():
    homes = {ROOT / "src/syntaxbert": (), **{ROOT / name: (name,) for name in FOLDERS}}
    packages = {
        ".".join(("syntaxbert", *prefix, *path.parent.relative_to(home).parts))
        for home, prefix in homes.items()
        for path in home.rglob("__init__.py")
    }
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    assert set(setup["options"]["packages"].split()) == packages


def test_the_source_holds_no_links():
    homes = [ROOT / name for name in ("src", *FOLDERS)]
    assert not [path for home in homes for path in home.rglob("*") if path.is_symlink()]


def test_the_api_page_has_an_example_of_each_public_name():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    for name in syntaxbert.__all__:
        assert any(f"syntaxbert.{name}" in example for example in examples), name


def test_recipes_run_by_name_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text("extends: thesis/snli")
    for name in ("thesis/snli", "snli", "configs/thesis/snli.yaml", "mine.yaml"):
        assert parse_flags([name])["dataset_name"] == ["snli"]
    for name, message in (("base", "not a recipe"), ("robust.yaml", "cannot be read")):
        with pytest.raises(syntaxbert.InputError, match=message):
            parse_flags([name])
    assert not [name for name, path in shipped_recipes().items() if "../" in path.read_text()]
