"""`score` joins each prediction to its own pair, and scores it by what the labels mean."""

import json

import evaluate
import pytest
import torch
from datasets import Dataset
from transformers import pipeline

from syntaxbert import InputError, metric_path
from syntaxbert.evaluation.seen import Seen, origin
from syntaxbert.preprocessing.pair_keys import pair_key, text_digest
from tests.helpers import lines, pairs, plain, tiny, write

ROWS = plain(pairs(12))
NUMBERS = {"entailment": 0, "neutral": 1, "contradiction": 2}
LABEL_MAP = ["--label_map", "0=entailment", "1=neutral", "2=contradiction"]


@pytest.fixture
def score(cli, tmp_path):
    """Score a table or some lines against rows. Return the JSON, or the error."""

    def call(rows, predictions, *flags, status=0):
        path = tmp_path / "predictions.txt"
        path.write_text(predictions) if isinstance(predictions, str) else write(path, predictions)
        gold = write(tmp_path / "gold.jsonl", rows)
        result = cli("score", gold, path, "--json", *flags, status=status)
        return result.err if status else json.loads(result.out)

    return call


def without_ids(rows):
    return [{key: value for key, value in row.items() if key != "id"} for row in rows]


def test_a_sorted_file_scores_the_same_and_an_edited_one_is_refused(score, train, cli, tmp_path):
    rows = without_ids(pairs(44)[32:] * 2)
    path = write(tmp_path / "rows.jsonl", rows)
    folder = train("--architecture", "bert", "--test_file", path).folder
    written, printed = lines(folder / "predictions.jsonl"), lines(cli("predict", folder, path).out)
    assert [line["digest"] for line in written] == [line["digest"] for line in printed]
    mixed = write(tmp_path / "mixed.jsonl", [pairs(1)[0], rows[0]])
    assert ["trained_on" in line for line in lines(cli("predict", folder, mixed).out)] == [1, 0]
    labelled = zip(written, rows, strict=True)
    right = [
        {"id": line["id"], "label": row["label"], "digest": line["digest"]}
        for line, row in labelled
    ]
    rows.sort(key=lambda row: row["label"])
    assert score(rows, right)["accuracy"] == 1
    rows[3] = rows[3] | {"hypothesis": "Something else."}
    assert "Predict again" in score(rows, right, status=2)


def test_an_edit_under_the_same_id_is_named_and_spacing_is_no_edit(score):
    right = [{"id": row["id"], "label": row["label"], "digest": text_digest(row)} for row in ROWS]
    spaced = [row | {"premise": row["premise"].replace(" ", "  ")} for row in ROWS]
    assert score(spaced, right)["accuracy"] == 1
    edited = [ROWS[0] | {"premise": "Another."}, *ROWS[1:]]
    assert "other text than" in score(edited, right, status=2)


def test_rows_that_the_model_trained_on_are_left_out_of_its_predictions_score(score, cli, tmp_path):
    seen = Seen(trained=frozenset(map(pair_key, ROWS[:4])))
    right = [{"id": row["id"], "label": row["label"], **origin(row, seen)} for row in ROWS]
    found = score(ROWS[:4], right[:4])
    assert (found["n"], found["trained_on"]) == (4, 4)
    found = score(ROWS, right)
    assert (found["n"], found["left_out"]) == (8, 4)
    assert score(ROWS, right, "--drop_overlap", "false")["n"] == 12
    command = ["compare", tmp_path / "predictions.txt", "--eval_sets", tmp_path / "gold.jsonl"]
    assert json.loads(cli(*command, "--json", "--output_dir", tmp_path).out)["sets"] == {"gold": 8}


def test_run_glues_file_is_joined_by_position(score):
    def table(rows):
        return "index\tprediction\n" + "".join(
            f"{n}\t{row['label']}\n" for n, row in enumerate(rows)
        )

    for rows in (ROWS, without_ids(ROWS)):
        assert score(rows, table(ROWS))["accuracy"] == 1
    assert "must count the 12 rows" in score(ROWS, table(ROWS[:-1]), status=2)
    backwards = [row | {"index": n} for n, row in enumerate(without_ids(ROWS))][::-1]
    assert "--id_column index" in score(backwards, table(ROWS), status=2)
    assert score(backwards, table(ROWS), "--id_column", "index")["accuracy"] == 1
    assert score(backwards, table(backwards), "--id_column", "none")["accuracy"] == 1


def test_numbers_as_labels_and_ids_as_a_spreadsheet_saves_them(score):
    cells = (f"{n}.0;{NUMBERS[row['label']]}\n" for n, row in enumerate(ROWS, 1))
    table = "id;prediction\n" + "".join(cells)
    assert score(without_ids(ROWS), table, *LABEL_MAP)["accuracy"] == 1
    assert "--label_map" in score(without_ids(ROWS), table, status=2)


def test_gold_without_contradictions_must_say_what_neutral_means(score, train, cli, tmp_path):
    rows = [row | {"label": ("entailment", "neutral")[n % 2]} for n, row in enumerate(ROWS)]
    answers = [
        {"id": row["id"], "label": row["label"].replace("neutral", "contradiction")} for row in rows
    ]
    flag = "--label_map neutral=non-entailment"
    assert flag in score(rows, answers, status=2)
    assert score(rows, answers, *flag.split())["accuracy"] == 1
    assert score(rows, answers, "--label_map", "neutral=neutral")["accuracy"] == 0.5
    gold = tmp_path / "gold.jsonl"
    assert flag in train("--architecture", "bert", "--eval_sets", gold, status=2).err
    command = ["compare", tmp_path / "predictions.txt", "--eval_sets", gold]
    assert flag in cli(*command, "--output_dir", tmp_path / "r", status=2).err

    metric = evaluate.load(metric_path("nli"), keep_in_memory=True)
    inputs = {"predictions": [0, 2] * 6, "references": [0, 1] * 6}
    assert metric.compute(**inputs, two_way=True)["accuracy"] == 1
    with pytest.raises(InputError, match="two_way=True"):
        metric.compute(**inputs)


def test_f1_is_macro_or_of_a_named_class(score, train, tmp_path):
    def scored(rare, common, *flags):
        rows = [{"text": f"case {n}", "label": common if n else rare} for n in range(4)]
        answers = [{"id": n, "prediction": common} for n in range(1, 5)]
        return score(rows, answers, "--text_columns", "text", *flags)

    found = scored("fraud", "ok")
    assert "f1" not in found and found["macro_f1"] == pytest.approx(3 / 7)
    assert [found["classes"][name]["f1"] for name in ("fraud", "ok")] == [0, 6 / 7]
    flags = ["--architecture", "bert", "--text_columns", "text", "--drop_overlap", False]
    flags += ["--train_file", tmp_path / "gold.jsonl", "--validation_file", tmp_path / "gold.jsonl"]
    assert "--label_map" in train(*flags, "--metric_name", "f1", status=2).err
    results = json.loads((train(*flags).folder / "all_results.json").read_text())
    assert "eval_f1" not in results
    assert results["eval_macro_f1"] == pytest.approx(
        (results["eval_f1_fraud"] + results["eval_f1_ok"]) / 2
    )

    mapped = scored("fraud", "ok", "--label_map", "fraud=1", "ok=0")
    assert (mapped["f1"], mapped["positive_class"]) == (0, "1")
    glue = scored("not_equivalent", "equivalent")
    assert (glue["f1"], glue["positive_class"]) == (pytest.approx(6 / 7), "equivalent")


def test_every_metric_works_in_the_evaluator(tmp_path):
    model, processor = tiny("bert")
    model.classifier.bias.data = torch.tensor([50.0, 0, 0])  # It always says entailment.
    for part in (model, processor):
        part.save_pretrained(tmp_path)
    nli = pipeline("syntax-nli", model=str(tmp_path))
    for name in ("nli", "hans", "med", "breaking_nli", "verify"):
        labels = ["supported"] * 3 + ["unsupported"] if name == "verify" else [0, 0, 0, 1]
        found = evaluate.evaluator("text-classification").compute(
            nli,
            Dataset.from_dict({"premise": [*"abcd"], "hypothesis": [*"efgh"], "label": labels}),
            metric=evaluate.load(metric_path(name), keep_in_memory=True),
            input_column="premise",
            second_input_column="hypothesis",
        )
        assert (found["accuracy"], found["by"]) == (0.75, {})
