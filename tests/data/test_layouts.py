"""A file is read as its writer meant it, or refused with the flag that chooses."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from syntaxbert import InputError
from syntaxbert.preprocessing.readers import delimited
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from tests.helpers import lines, pairs, plain, write

SOURCES, ANSWER = ["It's open at ten.", 'The "late" tour costs $5.'], "It opens at ten."
RECORDS = [{"name": "Museum", "opens": "10 am"}, {"source": "a", "answer": "b"}]


def documents(path, **options):
    rows = Source(str(path), ReadOptions(**options), documents=True).rows()
    return [(row["premise"], row["hypothesis"]) for row in rows]


def table(path, *rows):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)
    return path


@pytest.mark.parametrize(
    ("used", "other", "flag"),
    [
        ("context", "source", "premise_column"),
        ("page_content", "source", "premise_column"),
        ("source_text", "source", "premise_column"),
        ("retrieved_contexts", "document", "premise_column"),
        ("output", "answer", "hypothesis_column"),
        ("generated_summary", "summary", "hypothesis_column"),
        ("prediction", "answer", "hypothesis_column"),
        ("answer_gpt", "answer", "hypothesis_column"),
    ],
)
def test_two_columns_that_could_be_one_side_are_refused(used, other, flag, tmp_path):
    side = flag.startswith("hypothesis")
    row = {("context" if side else "answer"): ANSWER, other: "faq.pdf", used: "The right text."}
    path = write(tmp_path / "f.jsonl", [row])
    with pytest.raises(InputError, match=f"--{flag}"):
        documents(path)
    assert documents(path, **{flag: used})[0][side] == "The right text."


@pytest.mark.parametrize(
    "row",
    [
        {"user_input": "When?", "retrieved_contexts": SOURCES, "response": ANSWER}
        | {"reference": "At ten.", "reference_contexts": ["It is so."], "answer_relevancy": 0.9},
        {"question": "When?", "contexts": SOURCES, "answer": ANSWER, "ground_truth": "At ten."},
        {"actual_output": ANSWER, "retrieval_context": SOURCES, "context": ["Other."]}
        | {"expected_output": "At ten, it does.", "source_file": "my own faq.pdf"},
        {"actual_output": ANSWER, "retrieval_context": None, "context": SOURCES},
        {"actual_output": ANSWER, "retrieval_context": "|".join(SOURCES), "context": None},
        {"actual_output": ANSWER, "retrieval_context": "", "context": "|".join(SOURCES)},
        {"premise": SOURCES, "hypothesis": ANSWER, "source": "wiki", "answer": "gold"},
    ],
)
def test_ragas_deepeval_and_our_own_layouts_need_no_flag(row, tmp_path):
    assert documents(write(tmp_path / "f.jsonl", [row])) == [(SOURCES, ANSWER)]
    assert documents(table(tmp_path / "f.csv", row, row.values())) == [(SOURCES, ANSWER)]


@pytest.mark.parametrize("is_latest", [False, True])
def test_deepevals_test_run(is_latest, tmp_path):
    case = {"name": "a", "actualOutput": ANSWER, "retrievalContext": SOURCES, "metricsData": [{}]}
    run = {"testFile": "t.py", "identifier": "x", "testCases": [case, case]}
    run |= {"conversationalTestCases": [], "metricsScores": [{"metric": "Faithfulness"}]}
    (tmp_path / "f.json").write_text(json.dumps({"testRunData": run} if is_latest else run))
    assert documents(tmp_path / "f.json") == [(SOURCES, ANSWER)] * 2


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("names", [("premise", "hypothesis"), ("context", "answer")])
@pytest.mark.parametrize("records", [RECORDS, RECORDS[::-1], [{"page_content": "Text."}]])
def test_a_list_of_records_is_a_source_and_not_the_table(records, names, count, tmp_path):
    path = write(tmp_path / "f.jsonl", [dict(zip(names, (records, ANSWER), strict=True))] * count)
    assert documents(path) == [(records, ANSWER)] * count


def test_an_object_with_two_tables_or_an_unknown_answer_is_refused(tmp_path):
    rows = plain(pairs(2))
    with pytest.raises(InputError, match="under train and test"):
        Source(str(write(tmp_path / "f.json", [{"train": rows, "test": rows}]))).rows()
    with pytest.raises(InputError, match="--hypothesis_column"):
        documents(write(tmp_path / "f.json", [{"context": RECORDS[::-1], "reply": ANSWER}]))


@given(st.lists(st.text("ab ,'\"\n\\[]{}é", min_size=1), min_size=1, max_size=4), st.booleans())
def test_a_list_that_pandas_wrote_gives_the_same_sources(tmp_path, sources, is_array):
    cell = np.array(sources, object) if is_array else sources
    pd.DataFrame({"contexts": [cell], "answer": [ANSWER]}).to_csv(tmp_path / "f.csv")
    assert documents(tmp_path / "f.csv") == [(sources, ANSWER)]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (f" {SOURCES}\n", SOURCES),
        (str(np.array(RECORDS)), RECORDS),
        ('["Intro"] It opens at ten.', '["Intro"] It opens at ten.'),
        ("[1] It opens at ten. [2]", "[1] It opens at ten. [2]"),
        ("[“One.”, “Two.”]", None),
        (str(["a [1] " * 3000] * 3)[:32_767], None),
        ("['One.', 'Tw", None),
        ("[Document(page_content='One.')]", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_other_list_cells(cell, expected, tmp_path):
    path = table(tmp_path / "f.csv", ["contexts", "answer"], [cell, ANSWER])
    if expected:
        assert documents(path) == [(expected, ANSWER)]
        return
    with pytest.raises(InputError, match=r"row 1.*JSON Lines"):
        documents(path)


def test_bars_that_may_be_a_table_and_evidence_as_an_array(tmp_path):
    row = {"retrieval_context": "| a | b |", "actual_output": ANSWER}
    with pytest.raises(InputError, match="DeepEval"):
        documents(write(tmp_path / "f.jsonl", [row]))
    path = table(tmp_path / "f.csv", ["evidence", "claim"], ["['A.' 'B.']", "C."])
    assert Source(str(path)).rows()[0]["premise"] == "A. B."


def test_a_number_is_an_answer_and_a_list_of_blanks_is_blank(tmp_path):
    cells = [(SOURCES, 18), ([""], ANSWER), (SOURCES, 0), ([], ANSWER), (None, ANSWER)]
    path = write(tmp_path / "f.jsonl", [{"contexts": c, "response": r} for c, r in cells])
    assert documents(path, skip_blank=True) == [(SOURCES, "18"), (SOURCES, "0")]


@pytest.mark.parametrize("name", ["true_label", "gold", "Ground Truth", "human", "gold_label"])
def test_a_second_column_of_labels_that_differs_is_refused(name, cli, train, checkpoint, tmp_path):
    rows = [row | {"label": "neutral", name: row["label"]} for row in plain(pairs(6, seed=1))]
    path = write(tmp_path / "f.jsonl", rows)
    assert "--label_column" in train("--eval_sets", path, status=2).err
    found = lines(cli("read", path, "--label_column", name).out)
    assert [row["label"] for row in found] == [row[name] for row in rows]
    assert lines(cli("read", write(tmp_path / "again.jsonl", found)).out) == found
    assert len(lines(cli("predict", checkpoint, path).out)) == 6


def test_numbered_gold_is_a_rival_unless_it_spells_the_same_labels(cli, tmp_path):
    numbers = {"entailment": 2, "neutral": 0, "contradiction": 1}
    rows = [row | {"label_id": numbers[row["label"]]} for row in plain(pairs(9))]
    rows = [row | {"predicted_label": "neutral", "answer": "A text."} for row in rows]
    result = cli("read", write(tmp_path / "f.jsonl", rows))
    assert '"premise" as the premise' in result.err and '"label" as the label' in result.err
    rows = [row | {"label": "neutral"} for row in rows]
    assert "--label_column" in cli("read", write(tmp_path / "f.jsonl", rows), status=2).err


@pytest.mark.parametrize(
    ("last", "is_data"),
    [
        *(("Total,8.5", False), ("GRAND TOTAL:,9", False), ("Average,2.83", False)),
        *(("Average,3", True), ("Total.,4", True), ("Total waste,1", True)),
    ],
)
def test_a_total_is_no_training_row(last, is_data, cli, tmp_path):
    (path := tmp_path / "f.csv").write_text(f"text,label\nGood film,4.5\nBad film,1.5\n{last}\n")
    result = cli("read", path, "--text_columns", "text", status=0 if is_data else 2)
    assert len(lines(result.out)) == 3 if is_data else "row 3" in result.err
    path.write_text("text,label\ntoast,6.5\ntotal,5.5\n")
    assert len(lines(cli("read", path, "--text_columns", "text").out)) == 2


@pytest.mark.parametrize("text", ['"We won," she said.', '"We won', 'won"\t"and'])
def test_quotations_in_an_unquoted_file_are_read_in_linear_time(text, tmp_path, monkeypatch):
    read, split = [], delimited.split
    monkeypatch.setattr(delimited, "split", lambda *given: read.append(given[0]) or split(*given))
    cells = text if "\t" in text else f"{text}\tIt is so."
    (path := tmp_path / "f.tsv").write_text("premise\thypothesis\n" + f"{cells}\n" * 400)
    rows = Source(str(path)).rows()
    assert [f"{row['premise']}\t{row['hypothesis']}" for row in rows] == [cells] * 400
    assert sum(map(len, read)) < 20 * path.stat().st_size


def test_cells_of_two_lines_get_no_warning(cli, tmp_path):
    rows = [["One, then\ntwo", "Three."]] * 3
    result = cli("read", table(tmp_path / "f.csv", ["premise", "hypothesis"], *rows))
    assert [[row["premise"], row["hypothesis"]] for row in lines(result.out)] == rows
    assert "warning" not in result.err


PIECES = [
    *"\"',;\t|\n\r[]{}:\\ a1é\0#-_",
    "premise",
    "hypothesis",
    "label",
    "null",
    "\\ud83d",
    "\n\n",
]
OPENINGS = [
    *("", "premise,hypothesis,label\n", "premise\thypothesis\n", "contexts,answer\n"),
    *('{"premise": ', '{"premise": "a", "hypothesis": "b", "label": ', "1\ta\t_\t_\t_\t_\t0\t"),
]


@settings(max_examples=600)
@given(
    st.sampled_from(OPENINGS),
    st.lists(st.sampled_from(PIECES), max_size=25),
    st.sampled_from(["csv", "tsv", "txt", "json", "jsonl", "conllu"]),
    st.sampled_from([{}, {"skip_blank": True}, {"columns": ["premise,hypothesis"]}]),
    st.booleans(),
)
def test_odd_text_gives_rows_or_an_input_error(tmp_path, opening, pieces, ending, flags, is_long):
    (path := tmp_path / f"f.{ending}").write_text(opening + "".join(pieces), "utf-8", newline="")
    try:
        assert Source(str(path), ReadOptions(**flags), documents=is_long).rows()
    except InputError as error:
        assert path.name in str(error)
