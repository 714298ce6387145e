"""Nothing is guessed from a name, a comma or a minus sign."""

import csv
import json

import pytest
from datasets import Dataset

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing import tasks
from syntaxbert.preprocessing.readers.files import read_table
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.tasks import CLASSES, REGRESSION, Task
from tests.helpers import lines, pairs, plain, write


@pytest.fixture
def read(tmp_path):
    def call(labels, problem_type=None, **options):
        with (tmp_path / "f.csv").open("w", newline="") as stream:
            csv.writer(stream).writerows([("text", "label"), *(("A text.", x) for x in labels)])
        options = ReadOptions(text_columns=["text"], problem_type=problem_type, **options)
        return [row["label"] for row in Source(str(tmp_path / "f.csv"), options).rows()]

    return call


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["1,200", "3.5"], [1200, 3.5]),
        (["1,200", "1,234,567"], [1200, 1234567]),
        (["1,200", "950"], [1200, 950]),
        (["1,200", "12,500.25"], [1200, 12500.25]),
        (["1,200", "0,5"], [1.2, 0.5]),
        (["1,200", "0,125"], [1.2, 0.125]),
        (["1.200", "2.500,5"], [1200, 2500.5]),
        (["1.200", "3"], [1.2, 3]),
        (["1.5", "2,5", "1e3"], [1.5, 2.5, 1000]),
        (["\u22123.25", "1"], [-3.25, 1]),
        (["-1", "-0.5", "NA"], [-1, -0.5, None]),
    ],
)
def test_a_column_shows_its_decimal_mark(written, values, read):
    assert [each and float(each) for each in read(written, REGRESSION)] == values


@pytest.mark.parametrize("written", [["1,200", "3,400"], ["1,234", "7"], ["1,200", "0,5", "2.5"]])
@pytest.mark.parametrize("problem_type", [None, REGRESSION])
def test_a_comma_that_can_be_read_two_ways_is_refused(written, problem_type, read):
    with pytest.raises(InputError, match=r"f\.csv: label .* can be 12\d\d or 1\.2"):
        read(written, problem_type)


@pytest.mark.parametrize(
    "written",
    [
        ["1.0", "1.1", "1.10"],
        ["007", "7", "70"],
        ["12345678901234567", "12345678901234568"],
        ["1,200", "1.2", "1e3"],
        ["-1", "1"],
        ["-2", "-1", "0"],
        ["+", "-"],
        ["none", "racism"],
    ],
)
def test_classes_stay_as_written(written, read):
    assert read(written, CLASSES) == written
    assert sorted(Task.infer(written, CLASSES).labels) == sorted(written)


def test_an_accent_typed_in_two_ways_is_one_class(read):
    assert len(set(read(["caf\u00e9", "cafe\u0301", "tea"]))) == 2


def test_missing_labels_and_a_repeated_header_are_no_classes(read, tmp_path):
    assert read(["good", "-1", "NA", "n/a", "-", "bad"]) == ["good", *[None] * 4, "bad"]
    (tmp_path / "f.csv").write_text("\ufefftext,label\na,x\n" * 2)
    rows = Source(str(tmp_path / "f.csv"), ReadOptions(text_columns=["text"])).rows()
    assert [(row["id"], row["label"]) for row in rows] == [(1, "x"), (2, "x")]


@pytest.mark.parametrize("written", [["-1", "0", "1"], ["NA", "EU", "APAC"], ["-1", "0.5", "4.0"]])
def test_a_label_that_may_be_missing_is_asked_about(written, read):
    label = written[0]
    with pytest.raises(
        InputError, match=f"--label_map={label}=none .* --label_map={label}={label}"
    ):
        read(written)
    assert read(written, label_map=[f"{label}=none"]) == [None, *written[1:]]
    assert read(written, label_map=[f"{label}={label}"])[0].startswith(label)


def test_the_advised_flag_can_be_typed(cli, read, tmp_path):
    read(["-1", "0", "1"], label_map=["-1=none"])
    found = cli("read", tmp_path / "f.csv", "--text_columns", "text", "--label_map=-1=none")
    assert [row["label"] for row in lines(found.out)] == [None, "0", "1"]


def test_reading_spells_each_class_a_fixed_number_of_times(read, monkeypatch):
    calls, key = [], tasks.class_key
    monkeypatch.setattr(tasks, "class_key", lambda value: calls.append(value) or key(value))
    written = [f"class {number}" for number in range(300)]
    assert read(written) == written
    assert len(calls) <= 3 * len(written)


@pytest.mark.parametrize("name", ["fever", "med", "snli"])
def test_a_folders_name_does_not_change_its_data(name, cli, tmp_path, monkeypatch):
    rows = plain(pairs(6))
    Dataset.from_list(rows).save_to_disk(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert Source(f"./{name}").rows() == Source(str(tmp_path / name)).rows() == rows
    assert f"Write ./{name} for your own" in cli("read", name, status=2).err
    assert Source(f"{name}=./{name}").known


def test_utf8_is_read_wherever_its_first_accent_falls(tmp_path):
    text = "premise\thypothesis\n" + ("d" * 8187 + "\tcat\n") * 127
    text += "a" * (2**20 - len(text) - 5) + "Chloé\tb\n"
    assert text.encode()[2**20 - 1 : 2**20 + 1] == "é".encode()
    (tmp_path / "f.tsv").write_text(text, encoding="utf-8")
    assert Source(str(tmp_path / "f.tsv")).rows()[-1]["premise"].endswith("Chloé")


def test_documents_stay_as_they_are_given(tmp_path):
    row = {"user_input": "Why?", "retrieved_contexts": [" One.", "x" * 60_000], "response": " So. "}
    with (tmp_path / "f.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([[*row, "label"], [*row.values(), "unsupported"]])
    (tmp_path / "f.json").write_text(json.dumps([row | {"label": "Not supported"}]))
    for name in ("f.csv", "f.json"):
        (found,) = Source(str(tmp_path / name), documents=True).rows()
        assert (found["premise"], found["hypothesis"]) == (row["retrieved_contexts"], " So. ")
        assert found["label"] == "non-entailment"


def test_any_file_can_be_sampled(tmp_path):
    path = write(tmp_path / "f.jsonl", rows := plain(pairs(30)))
    sample = Source(f"{path}@9").rows()
    assert len(sample) == 9 and all(row in rows for row in sample)


def test_a_document_of_many_lines_is_one_cell(tmp_path, caplog):
    document = 'He said "so", twice.\n' * 3000
    with (tmp_path / "f.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(
            [["id", "doc", "claim"], [1, document, "So."], [2, "A.", "B."]]
        )
    rows = Source(str(tmp_path / "f.csv"), documents=True).rows()
    assert [row["premise"] for row in rows] == [document, "A."]


def test_a_table_need_hold_no_text(tmp_path):
    def read():
        return [
            row for _, row in read_table(tmp_path / "f", lambda cells: "id" in cells, "Add it.")
        ]

    (tmp_path / "f").write_text('Run 3\n\nid;guess\n"7";neutral\n')
    assert read() == [{"id": "7", "guess": "neutral"}]
    (tmp_path / "f").write_text("7,neutral\n")
    with pytest.raises(InputError, match=r"has no header.*Add it"):
        read()


def test_a_folders_files_are_read_as_they_are_alone(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "train.csv").write_text("text,label\nN/A,007\nNone,7\nCafé.,1.10\n", "cp1252")
    (folder / "test.csv").write_text("text,label\nOther.,1\n")
    options = ReadOptions(text_columns=["text"], problem_type=CLASSES)
    found = [(row["premise"], row["label"]) for row in Source(f"{folder}:train", options).rows()]
    assert found == [("N/A", "007"), ("None", "7"), ("Café.", "1.10")]
    with pytest.raises(InputError, match="has the splits train, test"):
        Source(str(folder), options).rows()


def test_a_folders_card_names_its_classes(tmp_path):
    (tmp_path / "train.csv").write_text("premise,hypothesis,label\na,b,0\na,c,-1\n")
    label = "{name: label, dtype: {class_label: {names: [contradiction, entailment]}}}"
    (tmp_path / "README.md").write_text(f"---\ndataset_info:\n  features: [{label}]\n---\n")
    assert [row["label"] for row in Source(str(tmp_path)).rows()] == ["contradiction", None]


def test_training_asks_what_neutral_means_beside_entailment_alone(tmp_path):
    labels = ["entailment", "neutral"] * 6
    rows = [row | {"label": label} for row, label in zip(plain(pairs(12)), labels, strict=True)]
    path = str(write(tmp_path / "f.jsonl", rows))
    assert Source(path).rows() == rows
    with pytest.raises(InputError, match=r"neutral=non-entailment.*neutral=neutral"):
        Source(path, use="train").survey()
    for meant in ("neutral", "non-entailment"):
        source = Source(path, ReadOptions(label_map=[f"neutral={meant}"]), "train")
        assert source.rows()[1]["label"] == meant


def test_two_columns_that_may_each_be_the_premise_are_asked_about(tmp_path):
    path = write(tmp_path / "f.jsonl", [{"text": "a", "evidence": "b", "claim": "c"}])
    with pytest.raises(InputError, match=r'"text" or the column "evidence".*--premise_column'):
        Source(str(path)).rows()
    assert Source(str(path), ReadOptions(premise_column="evidence")).rows()[0]["premise"] == "b"
