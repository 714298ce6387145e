"""Samples keep the labels' shares, wherever a set is named or capped."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from syntaxbert.preprocessing.dataset_registry import DATASETS
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.sampling import fair_sample
from tests.helpers import lines, pairs, plain, write


@given(st.lists(st.sampled_from(["a", "b", "c", None]), max_size=60), st.integers(1, 70))
def test_each_label_keeps_its_share_to_within_a_row(labels, count):
    places = fair_sample(labels, count)
    assert len(places) == min(count, len(labels))
    drawn = Counter(labels[place] for place in places)
    for label, total in Counter(labels).items():
        assert abs(drawn[label] - total * len(places) / len(labels)) < 1


def test_sorted_values_are_drawn_from_end_to_end():
    assert sum(fair_sample(list(range(1000)), 200)) / 200 == pytest.approx(500, abs=50)


def test_every_cap_and_every_named_sample_keeps_the_shares_of_a_sorted_file(train, cli, tmp_path):
    def sorted_file(name, rows):
        labels = ["entailment"] * 20 + ["non-entailment"] * 20
        rows = [row | {"label": label} for row, label in zip(rows, labels, strict=True)]
        return write(tmp_path / name, rows), {row["id"]: row["label"] for row in rows}

    rows = pairs(80)
    (training, _), (gold, labels) = (
        sorted_file("t.jsonl", rows[:40]),
        sorted_file("g.jsonl", rows[40:]),
    )
    flags = ["--architecture", "bert", "--train_file", training, "--test_file", gold]
    flags += ["--eval_sets", f"capped={gold}", f"named={gold}@6"]
    caps = ["--max_train_samples", 8, "--max_eval_samples", 10, "--max_predict_samples", 4]
    folder = train(*flags, *caps).folder
    for name, each in {"predictions_capped": 5, "predictions_named": 3, "predictions": 2}.items():
        drawn = Counter(labels[line["id"]] for line in lines(folder / f"{name}.jsonl"))
        assert drawn == {"entailment": each, "non-entailment": each}
    assert json.loads((folder / "all_results.json").read_text())["train_samples"] == 8
    assert json.loads((folder / "config.json").read_text())["two_way"]  # It saw both labels.

    whole = write(tmp_path / "whole.jsonl", lines(cli("predict", folder, gold).out))
    for predictions in (whole, folder / "predictions_named.jsonl"):
        assert json.loads(cli("score", f"{gold}@6", predictions, "--json").out)["n"] == 6
    command = ["compare", folder, f"file={whole}", "--json", "--output_dir", tmp_path / "r"]
    report = json.loads(
        cli(*command, "--eval_sets", f"capped={gold}", "--max_eval_samples", 10).out
    )
    means = {each["scores"]["capped"]["mean"] for each in report["systems"].values()}
    assert (report["sets"]["capped"], len(means)) == (10, 1)


def test_a_file_whose_name_ends_like_a_sample_is_read_whole(cli, tmp_path):
    path = write(tmp_path / "rows@2", plain(pairs(5)))
    assert len(lines(cli("read", path).out)) == 5
    assert "asks for no rows" in cli("read", f"{path}@0", status=2).err


def test_every_registered_set_is_scored_on_a_labelled_split():
    assert {name: Source(name).chosen_split() for name in DATASETS} == {
        **dict.fromkeys(("snli", "sick", "wanli"), "test"),
        **dict.fromkeys(("mnli", "mnli_matched"), "validation_matched"),
        **dict.fromkeys(("hans", "lingnli"), "validation"),
        "mnli_mismatched": "validation_mismatched",
        "anli": "test_r1+test_r2+test_r3",
        "med": "*",
        "help": "train",
        "fever": "dev",
        "breaking_nli": "full",
    }
    assert Source("fever", use="test").chosen_split() == "test"
