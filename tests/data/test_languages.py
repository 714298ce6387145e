"""Another language than English, with tiny parsers of the real libraries."""

import json

import pytest
import spacy
from spacy.training import Example
from transformers import AutoConfig

import syntaxbert
from syntaxbert.preprocessing.annotators.spacy_parser import SpacyParser
from tests.helpers import lines, write

WORDS = ["de", "uil", "wast", "zich"]
HEADS, LABELS = [1, 2, 2, 2], ["det", "nsubj", "ROOT", "expl:pv"]
TEXT = " ".join(WORDS)


@pytest.fixture(scope="module")
def dutch(tmp_path_factory):
    """A spaCy pipeline that knows one sentence."""
    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("nl")
    pipeline.add_pipe("parser", config={"min_action_freq": 1})
    example = Example.from_dict(pipeline.make_doc(TEXT), {"heads": HEADS, "deps": LABELS})
    pipeline.initialize(lambda: [example])
    for _ in range(30):
        pipeline.update([example])
    pipeline.to_disk(folder := tmp_path_factory.mktemp("dutch"))
    return ["--language", "NL", "--parser", "spacy", "--parser_model", folder]


@pytest.fixture
def raw(tmp_path):
    rows = [
        {"premise": TEXT, "hypothesis": TEXT, "label": each} for each in ("neutral", "entailment")
    ]
    return write(tmp_path / "raw.jsonl", rows)


def test_dep_trains_on_raw_text_and_keeps_its_language(train, cli, dutch, raw):
    folder = train("--train_file", raw, "--architecture", "dep", *dutch).folder
    config = AutoConfig.from_pretrained(folder)
    assert config.language == "nl" and "expl:pv" in config.arc_labels
    assert "language: nl" in (folder / "README.md").read_text()
    assert len(lines(cli("predict", folder, raw).out)) == 2
    assert syntaxbert.show(folder, TEXT, TEXT).sentences["premise"]["heads"] == [2, 3, 0, 3]
    english = cli("predict", folder, raw, "--parser_model", "en_core_web_sm", status=2)
    assert 'parses the language "en", and this is "nl"' in english.err
    assert "Drop --language" in cli("predict", folder, raw, "--language", "de", status=2).err


def test_every_parser_of_a_run_follows_use_cpu(train, dutch, raw, monkeypatch, tmp_path):
    devices, load = [], SpacyParser.load
    monkeypatch.setattr(SpacyParser, "load", lambda self: devices.append(self.device) or load(self))
    train("--train_file", raw, "--architecture", "dep", "--cache_dir", tmp_path / "new", *dutch)
    assert set(devices) == {"cpu"}


def test_annotated_rows_say_their_language(train, cli, dutch, raw, tmp_path):
    cli("annotate", raw, parsed := tmp_path / "parsed.jsonl", *dutch)
    row = lines(parsed.read_text())[0]
    assert row["premise_deprels"] == ["det", "nsubj", "root", "expl:pv"]
    assert "premise_tree" not in row
    assert "--language nl" in train("--train_file", parsed, "--architecture", "dep", status=2).err
    assert 'gives none for "nl"' in train("--train_file", parsed, *dutch, status=2).err


def test_conllu_with_trees_trains_dc_without_a_parser(train, tmp_path):
    arcs = zip(WORDS, [2, 3, 0, 3], LABELS, strict=True)
    table = "".join(
        f"{n}\t{word}\t_\tX\tN|soort\t_\t{head}\t{label.lower()}\t_\t_\n"
        for n, (word, head, label) in enumerate(arcs, 1)
    )
    tree = "# constituency = (S (NP (DT de) (NN uil)) (VP (VB wast) (PRP zich)))\n"
    (path := tmp_path / "a.conllu").write_text(f"# label = neutral\n{tree}{table}\n" * 4)
    config = json.loads(
        (train("--train_file", path, "--language", "nl").folder / "config.json").read_text()
    )
    assert (config["language"], config["dependency_vocabulary"]["expl:pv"]) == ("nl", "expl:pv")


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        (["--architecture", "align"], "align"),
        (["--architecture", "dep", "--augment", "all"], "--augment"),
        (["--architecture", "sembert", "--srl", "rules"], "role labeller"),
    ],
)
def test_what_needs_english_refuses_by_name(train, dutch, raw, flags, name):
    assert f"{name} needs English" in train("--train_file", raw, *dutch, *flags, status=2).err


def test_a_dutch_parser_is_not_given_an_english_models_text(cli, dutch, raw, checkpoint, tmp_path):
    assert 'this is "en"' in cli("predict", checkpoint, raw, *dutch[2:], status=2).err
    assert (
        "augment needs English" in cli("augment", raw, tmp_path / "b.jsonl", *dutch, status=2).err
    )


@pytest.mark.parametrize("name", ["Dutch", "en-US"])
def test_a_language_is_given_by_its_code(cli, raw, tmp_path, name):
    assert (
        "Give a code"
        in cli("annotate", raw, tmp_path / "b.jsonl", "--language", name, status=2).err
    )


def test_a_long_text_without_spaces_reaches_its_parser(dutch):
    parser = SpacyParser(str(dutch[-1]), 1, "nl")
    (parse,) = parser.run([{"text": "uil,vos," * 30}])
    assert len(parse["words"]) > 100 and "".join(parse["words"]) == "uil,vos," * 30
