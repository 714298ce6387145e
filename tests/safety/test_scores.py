"""Scores are right or refused."""

import csv
import json

import numpy as np
import pytest
import torch
from transformers import pipeline
from transformers.trainer_pt_utils import LabelSmoother

import syntaxbert
from syntaxbert.modeling_syntaxbert.losses import nli_loss
from tests.helpers import lines, pairs, plain, tiny, weights, write

P = "The owl chased the fox."
ROWS = [row | {"id": n} for n, row in enumerate(plain(pairs(6)))]
WRONG = {"entailment": "neutral", "neutral": "contradiction", "contradiction": "entailment"}


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.jsonl", ROWS)


def two_way(rows):
    return [r | {"label": r["label"] if r["label"][0] == "e" else "non-entailment"} for r in rows]


@pytest.mark.parametrize(
    ("header", "is_clear"),
    [
        ("id,gold_label,prediction", True),
        ("id,label,prediction", True),
        ("id,gold_label,predicted_label", True),
        ("ID,Label,bert_pred", True),
        ("id,gold_label,label", False),
        ("id,label,model_output", False),
        ("pairID,gold_label,guess", False),
    ],
)
def test_a_gold_column_is_never_a_prediction(header, is_clear, gold, cli, tmp_path):
    path = tmp_path / "p.csv"
    path.write_text(
        "\n".join([header, *(f"{r['id']},{r['label']},{WRONG[r['label']]}" for r in ROWS)])
    )
    if not is_clear:
        assert "--prediction_column" in cli("score", gold, path, status=2).err
    flags = [] if is_clear else ["--prediction_column", header.split(",")[2]]
    assert json.loads(cli("score", gold, path, "--json", *flags).out)["accuracy"] == 0


def test_the_gold_file_and_labels_against_their_scores_are_refused(gold, cli, tmp_path):
    for path in (gold, write(tmp_path / "copy.jsonl", ROWS)):
        assert "gold labels themselves" in cli("score", gold, path, status=2).err
    odd = [{"id": r["id"], "label": r["label"], "scores": {WRONG[r["label"]]: 1.0}} for r in ROWS]
    assert "disagrees" in cli("score", gold, write(tmp_path / "p.jsonl", odd), status=2).err


def test_two_way_predictions_are_scored_two_way(gold, cli, tmp_path):
    found = [{"id": row["id"], "label": row["label"]} for row in two_way(ROWS)]
    result = cli("score", gold, write(tmp_path / "p.jsonl", found), "--json")
    assert json.loads(result.out)["accuracy"] == 1 and "two-way" in result.err
    three = write(tmp_path / "three.jsonl", [{"id": r["id"], "label": r["label"]} for r in ROWS])
    command = ["compare", tmp_path / "p.jsonl", three, "--eval_sets", gold, "--json"]
    command += ["--output_dir", tmp_path / "report"]
    flags = "--label_map neutral=non-entailment contradiction=non-entailment"
    assert flags in cli(*command, status=2).err
    assert json.loads(cli(*command, *flags.split()).out)["contrasts"][0]["difference"] == 0


def test_a_model_trained_on_two_labels_prints_the_likelier_of_those(train, cli, tmp_path):
    rows = write(tmp_path / "two.jsonl", two_way(pairs(32)))
    run = train("--train_file", rows, "--validation_file", rows, "--drop_overlap", False)
    found = lines(cli("predict", run.folder, rows).out)
    for line in (*found, *lines(run.folder / "predictions_validation.jsonl")):
        assert list(line["scores"]) == ["entailment", "non-entailment"]
        assert line["scores"][line["label"]] >= 0.5
        assert sum(line["scores"].values()) == pytest.approx(1)
    assert pipeline("syntax-nli", model=str(run.folder))(pairs(1))[0]["label"] == found[0]["label"]
    continued = train(
        "--train_file", rows, "--model_name_or_path", train(name="b").folder, name="c"
    )
    assert len(lines(cli("predict", continued.folder, rows).out)[0]["scores"]) == 3


def test_nan_is_never_printed(cli, gold, tmp_path):
    model, processor = tiny("bert")
    with torch.no_grad():
        model.classifier.bias.fill_(torch.nan)
    for part in (model, processor):
        part.save_pretrained(tmp_path / "nan")
    for command in (("predict", tmp_path / "nan", gold), ("show", tmp_path / "nan", P, P)):
        result = cli(*command, status=2)
        assert "not finite" in result.err and not result.out
    with pytest.raises(syntaxbert.InputError, match="not finite"):
        pipeline("syntax-nli", model=str(tmp_path / "nan"))(P, candidate_labels=["a", "b"])


def test_one_text_against_a_list_means_every_pair(checkpoint):
    nli, others = pipeline("syntax-nli", model=str(checkpoint)), ["No", "The fox ran."]
    assert nli([P, P], "No") == nli([(P, "No")] * 2)
    expected = nli([(P, each) for each in others])
    assert nli(P, hypothesis=others) == nli(P, hypothesis=np.array(others)) == expected
    assert nli.processor(P, others)["input_ids"].equal(nli.processor([P, P], others)["input_ids"])
    for wrong in (
        [None],
        [5],
        [P, 5],
        [5, P],
        [[P], others],
        [P, {"a": P}],
        [[P, None], P],
        [b"ab"],
    ):
        for call in (nli, nli.processor):
            with pytest.raises(syntaxbert.InputError):
                call(*wrong)


def test_label_smoothing_keeps_the_extra_loss_and_scores_two_way_sets(train, tmp_path):
    flags = ["--architecture", "align", "--label_smoothing_factor", 0.1]
    flags += ["--validation_file", write(tmp_path / "two.jsonl", two_way(pairs(8, seed=1)))]
    first, second = (
        weights(train(*flags, "--reading_loss", n, name=str(n)).folder) for n in (1, 5)
    )
    assert not torch.equal(first["classifier.weight"], second["classifier.weight"])
    logits, labels = (
        torch.randn(4, 3, generator=torch.manual_seed(0)),
        torch.tensor([0, 2, -100, 1]),
    )
    assert nli_loss(logits, labels, 0.1) == pytest.approx(LabelSmoother(0.1)((logits,), labels))


def test_text_stays_text_in_a_terminal_and_a_spreadsheet(cli, tmp_path):
    ids = ["=1+1", " @x", "-2", "'=y", "\x9b2J", "plain"]
    rows = [row | {"id": key, "genre": "\x1b[31mred"} for row, key in zip(ROWS, ids, strict=True)]
    gold, sheet = write(tmp_path / "gold.jsonl", rows), tmp_path / "hans.csv"
    found = [{"id": row["id"], "label": "neutral"} for row in rows]
    shown = cli("score", gold, write(tmp_path / "p.jsonl", found), "--write_hans", sheet).out
    assert "\x1b" not in shown and "\\x1b[31mred" in shown
    assert [cells[0][0] for cells in csv.reader(sheet.read_text().splitlines())][1:5] == ["'"] * 4
    assert cli("score", gold, sheet).out == shown
    write(tmp_path / "p.jsonl", [*found, {"id": "\x1b[2J", "label": "neutral"}])
    assert "\x1b" not in cli("score", gold, tmp_path / "p.jsonl", status=2).err
    assert "\x9b" not in (printed := cli("read", gold).out) and lines(printed) == rows
