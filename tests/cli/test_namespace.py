import ast
import configparser
import importlib
import pkgutil
import re

import pytest

import syntaxbert
from syntaxbert.training.arguments import parse_flags
from syntaxbert.training.recipe_names import shipped_recipes
from tests.helpers import ROOT, python

FOLDERS = ("preprocessing", "data_collators", "modeling_syntaxbert", "model_cards")
MODULES = list(pkgutil.walk_packages(syntaxbert.__path__, "syntaxbert."))


def test_the_top_level_paths_give_the_same_objects():
    names = [each.name for each in MODULES if each.name.split(".")[1] in FOLDERS]
    assert len(names) > 60
    for name in names:
        assert importlib.import_module(name.partition(".")[2]) is importlib.import_module(name)
    from modeling_syntaxbert.comparison import ComparisonReadout

    assert ComparisonReadout is syntaxbert.architectures.ARCHITECTURES["align"].readout
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("preprocessing.absent")


def test_a_top_level_path_can_come_first_and_exports_ignore_the_command_line():
    python(
        "-c",
        "import sys; sys.argv = ['syntaxbert', 'read']\n"
        "from modeling_syntaxbert import SyntaxBertModel\n"
        "from preprocessing.errors import InputError\n"
        "import syntaxbert\n"
        "assert syntaxbert.SyntaxBertModel is SyntaxBertModel\n"
        "assert syntaxbert.InputError is InputError",
    )


def test_no_import_of_ours_leaves_the_namespace():
    for module in MODULES:
        path = module.module_finder.find_spec(module.name).origin
        for node in ast.walk(ast.parse((ROOT / path).read_text())):
            if isinstance(node, ast.Import):
                assert all(each.name.split(".")[0] not in FOLDERS for each in node.names), path
            elif isinstance(node, ast.ImportFrom) and not node.level:
                assert node.module.split(".")[0] not in FOLDERS, path


def test_the_wheel_lists_every_package():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    packages = {"syntaxbert", *FOLDERS, *(each.name for each in MODULES if each.ispkg)}
    assert set(setup["options"]["packages"].split()) == packages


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
