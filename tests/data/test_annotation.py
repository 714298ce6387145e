import gzip
import json
import subprocess
import sys
import time

import pytest

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.annotators.parser import Parser
from syntaxbert.preprocessing.annotators.registry import PARSERS
from syntaxbert.preprocessing.cache import AnnotationCache
from syntaxbert.preprocessing.rows import SIDES, Record
from tests.helpers import lines, pairs, plain, write


@pytest.fixture
def parsed(monkeypatch):
    """Register a parser that lists what it is asked, and fails on the word "bad"."""
    seen = []

    class Listing(Parser):
        batch_size = 4

        def identify(self):
            return f"listing {self.model}"

        def load(self):
            return None

        def parse(self, pieces):
            split = [each.split() if isinstance(each, str) else each for each in pieces]
            if any("bad" in words for words in split):
                raise RuntimeError("no parse")
            seen.extend(pieces)
            return [
                [
                    {
                        "words": words,
                        "xpos": ["NN"] * len(words),
                        "heads": list(range(len(words))),
                        "deprels": ["dep"] * len(words),
                        "tree": f"(X {' '.join(f'(NN {word})' for word in words)})",
                    }
                ]
                for words in split
            ]

    monkeypatch.setitem(PARSERS, "listing", Listing)
    return seen


def annotate(rows, layers=("dependencies", "tree"), **options):
    records = (Record(f"row {number}", row) for number, row in enumerate(rows, 1))
    options = {"parser": "listing", "meaning_version": 2, **options}  # It tidies no text.
    return [row for _, row in Annotation(layers, AnnotationOptions(**options))(records)]


def test_each_sentence_is_parsed_once_per_model(parsed):
    rows = [{"premise": "a b", "hypothesis": "c"}, {"premise": "c", "hypothesis": "a  b"}]
    assert annotate(rows) == annotate(rows)
    assert sorted(parsed) == ["a b", "c"]
    row, _ = annotate(rows, parser_model="new")
    assert row["premise_sources"]["tree"] == "listing new rules 2"
    assert len(parsed) == 4


def test_only_missing_layers_are_computed_unless_reparsing(parsed):
    whole = pairs(1)[0]
    assert annotate([whole]) == [whole]
    trees = plain([whole])[0] | {f"{side}_tree": whole[f"{side}_tree"] for side in SIDES}
    assert annotate([trees], ["tree"])[0]["premise_words"] == whole["premise_words"]
    assert not parsed
    (row,) = annotate([trees])
    assert (row["premise_tree"], list(row["premise_sources"])) == (
        whole["premise_tree"],
        ["dependencies"],
    )
    (row,) = annotate([whole], reparse=True)
    assert row["premise_words"] == whole["premise"].split()
    assert row["premise_tree"] != whole["premise_tree"]
    assert row["premise_frames"][0]["tags"] == whole["premise_frames"][0]["tags"][:-1]


def test_one_failing_sentence_is_named_and_the_rest_are_kept(parsed):
    rows = [{"premise": "a", "hypothesis": "b"}, {"premise": "c", "hypothesis": "bad"}]
    with pytest.raises(InputError, match=r"row 2: hypothesis.*no parse"):
        annotate(rows)
    annotate([rows[0], {"premise": "c", "hypothesis": "a"}])
    assert sorted(parsed) == ["a", "b", "c"]


def test_shards_join_to_the_whole_and_a_failure_writes_nothing(parsed, cli, tmp_path):
    source = write(tmp_path / "in.jsonl", plain(pairs(7)))
    cli("annotate", source, tmp_path / "all.jsonl.gz", "--parser", "listing")
    for index in range(3):
        shard = ["--num_shards", 3, "--shard_index", index]
        cli("annotate", source, tmp_path / f"{index}.jsonl", "--parser", "listing", *shard)
    joined = "".join((tmp_path / f"{index}.jsonl").read_text() for index in range(3))
    assert joined == gzip.decompress((tmp_path / "all.jsonl.gz").read_bytes()).decode()
    write(source, [{"premise": "bad", "hypothesis": "x"}])
    cli("annotate", source, tmp_path / "out.jsonl", "--parser", "listing", status=2)
    assert not list(tmp_path.glob("*out.jsonl*"))


@pytest.mark.slow
def test_a_killed_run_resumes_and_processes_share_the_cache(tmp_path):
    source = write(tmp_path / "in.jsonl", plain(pairs(1500)))

    def start(name, *flags):
        command = ["-m", "syntaxbert", "annotate", source, tmp_path / name, "--parser", "spacy"]
        return subprocess.Popen([sys.executable, *command, *flags], stderr=subprocess.DEVNULL)

    def cached():
        with AnnotationCache()._open() as database:
            return database.execute("SELECT COUNT(*) FROM annotations").fetchone()[0]

    process = start("a.jsonl")
    while not cached() and process.poll() is None:
        time.sleep(0.02)
    process.kill()
    process.wait()
    assert 0 < cached() < 2500
    assert not (tmp_path / "a.jsonl").exists()
    assert [each.wait(300) for each in [start("a.jsonl"), start("b.jsonl", "--num_proc", "2")]] == [
        0,
        0,
    ]
    first, second = (lines(tmp_path / name) for name in ("a.jsonl", "b.jsonl"))
    assert [row["premise_words"] for row in first] == [row["premise_words"] for row in second]
    assert cached() == len({row[side] for row in first for side in SIDES})


def test_a_missing_parser_gives_the_install_command(cli, tmp_path, monkeypatch):
    command = ["annotate", write(tmp_path / "in.jsonl", plain(pairs(1))), tmp_path / "out.jsonl"]
    absent = cli(*command, "--parser", "spacy", "--parser_model", "en_absent", status=2)
    assert "python -m spacy download en_absent" in absent.err
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert "pip install spacy" in cli(*command, "--parser", "spacy", status=2).err


def test_the_longest_text_is_accepted_and_truncated_with_a_count(cli, checkpoint, tmp_path):
    row = {"premise": "The owl chased the fox. " * 900, "hypothesis": "x" * 20_000}
    result = cli("predict", checkpoint, write(tmp_path / "in.jsonl", [row]))
    assert json.loads(result.out)["id"] == 1
    assert "1 of 1 rows were truncated" in result.err
