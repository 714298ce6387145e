"""Stock models and prediction files in `predict`, evaluation and `compare`."""

import csv
import json

import pytest

from syntaxbert.pages.tables import Table, highest, p_value
from syntaxbert.preprocessing.annotators.base import Annotator
from tests.graft.conftest import NLI, saved, stock
from tests.helpers import lines, pairs, plain, write

ROWS = [row | {"subcase": "ab"[n % 2]} for n, row in enumerate(plain(pairs(40)))]


def answering(path, wrong):
    """Write predictions that are right except in the rows `wrong`."""
    other = {"entailment": "neutral", "neutral": "contradiction", "contradiction": "entailment"}
    labels = (other[row["label"]] if n in wrong else row["label"] for n, row in enumerate(ROWS))
    return write(
        path, [{"id": r["id"], "label": label} for r, label in zip(ROWS, labels, strict=True)]
    )


def test_a_stock_model_keeps_its_label_order_and_needs_no_parser(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Annotator, "run", None)
    (model, tokenizer), folder = stock(), saved(tmp_path / "mine")
    gold, row = write(tmp_path / "gold.jsonl", ROWS), ROWS[0]
    expected = model(**tokenizer(row["premise"], row["hypothesis"], return_tensors="pt")).logits
    predicted = lines(cli("predict", folder, gold).out)
    assert [predicted[0]["scores"][k] for k in NLI] == pytest.approx(
        expected.softmax(-1)[0].tolist(), abs=1e-5
    )
    accuracy = sum(p["label"] == r["label"] for p, r in zip(predicted, ROWS, strict=True)) / len(
        ROWS
    )
    cli(
        "train",
        "--model_name_or_path",
        folder,
        "--eval_sets",
        gold,
        "--output_dir",
        tmp_path / "run",
    )
    command = ["compare", tmp_path / "run", f"again={folder}", "--eval_sets", gold, "--json"]
    report = json.loads(cli(*command, "--output_dir", tmp_path).out)
    found = {name: each["scores"]["gold"]["mean"] for name, each in report["systems"].items()}
    assert found == {"mine": accuracy, "again": accuracy}

    unnamed = saved(tmp_path / "unnamed", "bert", ["LABEL_0", "LABEL_1", "LABEL_2"])
    assert "--base_labels" in cli("predict", unnamed, gold, status=2).err
    assert lines(cli("predict", unnamed, gold, "--base_labels", ",".join(NLI)).out) == predicted


def test_compare_lists_the_changed_rows_by_group_and_a_missing_set_blocks_nothing(
    cli, train, tmp_path
):
    rows = [row | {"premise": "=<b>" + row["premise"]} for row in ROWS]
    gold, small = write(tmp_path / "gold.jsonl", rows), write(tmp_path / "small.jsonl", ROWS[:5])
    run = train("--architecture", "bert", "--validation_file", small).folder
    before, after = (
        answering(tmp_path / "old.jsonl", range(0, 40, 2)),
        answering(tmp_path / "new.jsonl", [0, 1]),
    )
    command = ["compare", before, after, run, "--eval_sets", gold, "--baseline", "old"]
    out = cli(*command, "--output_dir", tmp_path / "r").out
    assert "missing" in out and "that new fixed: 5 of 19" in out and "<0.001" in out
    report = json.loads((tmp_path / "r/report.json").read_text())
    assert set(report["systems"]["bert"]["scores"]) == {"validation", "gold"}
    groups = {
        each["group"]: each["accuracy"] for each in report["breakdowns"] if each["set"] == "gold"
    }
    assert [groups[key][name] for key in "ab" for name in ("old", "new")] == [0, 0.95, 1, 0.95]
    listed = csv.DictReader((tmp_path / "r/report.csv").read_text().splitlines())
    (broken,) = (row for row in listed if (row["system"], row["change"]) == ("new", "broken"))
    assert (broken["premise"], broken["before"]) == ("'" + rows[1]["premise"], ROWS[1]["label"])
    assert "=<b>" not in (tmp_path / "r/report.html").read_text()
    assert r"\textbf{95.0}" in (tmp_path / "r/report.tex").read_text()
    assert (tmp_path / "r/report.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in (tmp_path / "r/report.svg").read_text()
    assert "--eval_sets" in cli("compare", before, after, status=2).err
    twice = ["--eval_sets", gold, f"copy={gold}", "--output_dir", tmp_path / "r"]
    assert "SYSTEM:SET=PATH" in cli("compare", before, after, *twice, status=2).err
    cli("compare", f"old:gold={before}", f"old:copy={after}", *twice)


def test_tables_for_a_paper():
    assert [p_value(each) for each in (0.0, 0.00099, 0.001)] == ["<0.001", "<0.001", "0.001"]
    assert (highest([0.5, None, 0.7, 0.70001]), highest([0.5, 0.5])) == ([2, 3], [])
    table = Table("T", ["a", "b", "c"], [["x", "-", "1"], ["y", "", "*2"]], {(1, 2)}).trimmed()
    assert table.markdown().splitlines()[2:] == [
        "| a | c |",
        "| --- | --- |",
        "| x | 1 |",
        r"| y | **\*2** |",
    ]
