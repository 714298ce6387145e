"""One --label_map serves the sets that it was meant for, and changes no other."""

import json

import pytest
from datasets import Dataset

from syntaxbert.evaluation.outcomes import read_outcomes
from syntaxbert.preprocessing.rows import LABELS
from tests.helpers import lines, pairs, plain, write

BERT = ("--architecture", "bert")
THREE_WAY = ["0=entailment", "1=neutral", "2=contradiction"]
ROWS = plain(pairs(44)[32:])


def labelled(labels):
    return [row | {"label": labels[n % len(labels)]} for n, row in enumerate(ROWS)]


def gold(run, name):
    breakdowns = json.loads((run.folder / "breakdowns.json").read_text())
    return {label: each["n"] for label, each in breakdowns[name]["classes"].items() if each["n"]}


@pytest.fixture
def sets(tmp_path):
    def call(validation, other):
        first, second = (
            write(tmp_path / f"{n}.jsonl", labelled(each))
            for n, each in (("dev", validation), ("other", other))
        )
        return [*BERT, "--validation_file", first, "--eval_sets", second, "--label_map"]

    return call


@pytest.mark.parametrize(
    "named", [["other:1=non-entailment"], ["OTHER:0=entailment,1=non-entailment"]]
)
def test_numbers_for_three_labels_do_not_reach_a_two_way_set(named, sets, train):
    flags = [*sets([0, 1, 2], [0, 1]), *THREE_WAY]
    assert "Put a set's name" in train(*flags, status=2).err
    run = train(*flags, *named)
    assert gold(run, "validation") == dict.fromkeys(LABELS[:3], 4)
    assert gold(run, "other") == {"entailment": 6, "non-entailment": 6}


def test_sets_with_the_same_numbers_share_a_bare_map(sets, train):
    run = train(*sets([0, 1, 2], [0, 1, 2]), *THREE_WAY)
    assert gold(run, "validation") == gold(run, "other") == dict.fromkeys(LABELS[:3], 4)


def test_neutral_is_renamed_in_one_set_alone(sets, train):
    flags = sets(LABELS[:3], LABELS[:2])
    assert "Put a set's name" in train(*flags, "neutral=non-entailment", status=2).err
    assert "Did you mean other?" in train(*flags, "othr:neutral=non-entailment", status=2).err
    run = train(*flags, "other:neutral=non-entailment")
    assert gold(run, "validation") == dict.fromkeys(LABELS[:3], 4)
    assert gold(run, "other") == {"entailment": 6, "non-entailment": 6}


def test_one_sets_numbers_do_not_say_what_anothers_neutral_means(sets, train):
    assert (
        "other.jsonl has entailment and neutral"
        in train(*sets([0, 1, 2], LABELS[:2]), *THREE_WAY, status=2).err
    )


def test_a_bare_map_never_overrides_a_public_set(sets, train, cli, tmp_path):
    Dataset.from_list(labelled([0, 1])).save_to_disk(tmp_path / "copy")
    hans = f"hans={tmp_path / 'copy'}"
    run = train(*sets([0, 1, 2], LABELS[:3]), *THREE_WAY, "--eval_sets", hans)
    assert gold(run, "hans") == {"entailment": 6, "non-entailment": 6}
    assert read_outcomes(run.folder)["sets"]["hans"]["two_way"]
    assert "put hans:" in cli("read", hans, "--label_map", "1=entailment", status=2).err
    renamed = cli("read", hans, "--label_map", "hans:0=non-entailment,1=entailment").out
    assert [row["label"] for row in lines(renamed)[:2]] == ["non-entailment", "entailment"]


def test_gold_and_predictions_may_be_numbered_apart(cli, tmp_path):
    files = write(tmp_path / "gold.jsonl", labelled([0, 1])), tmp_path / "found.jsonl"
    write(files[1], [{"id": row["id"], "prediction": row["label"]} for row in labelled([0, 2])])
    command = ["score", *files, "--json", "--label_map", *THREE_WAY]
    assert "1=non-entailment" in cli(*command, status=2).err
    assert json.loads(cli(*command, "gold:1=non-entailment").out)["accuracy"] == 1
    assert "twice" in cli(*command, "1=non-entailment", status=2).err


def test_a_class_may_have_a_colon_in_its_name(cli, tmp_path):
    (tmp_path / "f.csv").write_text("text,label\nHow so,DESC:manner\nWho then,HUM:ind\n")
    flags = ["--text_columns", "text", "--label_map", "DESC:manner=how"]
    assert [row["label"] for row in lines(cli("read", tmp_path / "f.csv", *flags).out)] == [
        "how",
        "HUM:ind",
    ]
