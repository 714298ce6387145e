import csv
import gzip
import io
import json

import openpyxl
import pytest
from datasets import ClassLabel, Dataset
from hypothesis import given
from hypothesis import strategies as st

from syntaxbert.preprocessing.dataset_registry import DATASETS
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from tests.data.hub_copies import ROWS as HUB_ROWS
from tests.data.hub_copies import SCHEMAS, write_copy
from tests.helpers import DATA, lines, needs_data, pairs, plain, write

HEADER = ["id", "premise", "hypothesis", "label", "genre"]
TABLE = [
    ["007", "N/A", "None", "entailment", "null"],
    ["2", 'She said "café", twice; loudly', "It’s 3,5", "neutral", "a"],
    ["3", '"An open quote', "plain", "contradiction", "b"],
    ["4", "plain", 'A closing quote"', "non-entailment", "c"],
]
ROWS = [dict(zip(HEADER, cells, strict=True)) for cells in TABLE]


def read(path, **options):
    return Source(str(path), ReadOptions(**options)).rows()


def delimited(table, separator=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator="\n", **options).writerows(table)
    return stream.getvalue()


CLEAN = delimited([HEADER, *TABLE])
SHOUTED = [
    [f" {name.upper()} " for name in HEADER],
    *([*r[:3], r[3].upper() + " ", r[4]] for r in TABLE),
]
FILES = {
    "clean.csv": CLEAN.encode(),
    "semicolons.csv": ("sep=;\n" + delimited([HEADER, *TABLE], ";")).encode(),
    "pipes.txt": delimited([HEADER, *TABLE], "|").encode(),
    "quoted.tsv": delimited([HEADER, *TABLE], "\t").encode(),
    "all_quoted.tsv": delimited([HEADER, *TABLE], "\t", quoting=csv.QUOTE_ALL).encode(),
    "unquoted.tsv": "\n".join(map("\t".join, [HEADER, *TABLE])).encode(),
    "unmatched.csv": "\n".join([*CLEAN.split("\n")[:3], *map(",".join, TABLE[2:])]).encode(),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16_unmarked.csv": CLEAN.encode("utf-16-le"),
    "utf16_big_endian.csv": CLEAN.encode("utf-16-be"),
    "utf32.csv": CLEAN.encode("utf-32"),
    "late_windows.csv": CLEAN.replace("\n", "\n" + (" " * 9999 + "\n") * 110, 1).encode("cp1252"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "shouted.csv": delimited(SHOUTED).encode(),
    "titled.csv": ("My pairs, 2024\n\n" + CLEAN.replace("\n", "\n,,,,\n\n")).encode(),
    "margin.csv": delimited([["", *cells] for cells in (HEADER, *TABLE)]).encode(),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "list.json": json.dumps(ROWS, indent=2).encode("utf-16"),
    "wrapped.json": json.dumps({"data": ROWS}).encode(),
    "columns.json": json.dumps({name: [row[name] for row in ROWS] for name in HEADER}).encode(),
    "lines.jsonl.gz": gzip.compress("\r\n\r\n".join(map(json.dumps, ROWS)).encode()),
}


@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    assert read(tmp_path / name) == ROWS


@given(st.lists(st.lists(st.text('ab ,;"\n', max_size=6), min_size=2, max_size=2), min_size=1))
def test_whatever_the_csv_module_writes_comes_back(tmp_path, cells):
    table = [[f"x{first}x", f"y{second}y"] for first, second in cells]
    (tmp_path / "f.csv").write_text(delimited([HEADER[1:4], *([*r, "neutral"] for r in table)]))
    assert [[row["premise"], row["hypothesis"]] for row in read(tmp_path / "f.csv")] == table


def test_excel_parquet_and_saved_folders(tmp_path, cli):
    book = openpyxl.Workbook()
    for cells in (["A title"], [], HEADER, *TABLE):
        book.active.append(cells)
    book.save(tmp_path / "f.xlsx")
    names = [row["label"] for row in ROWS][::-1]
    table = Dataset.from_list(ROWS).cast_column("label", ClassLabel(names=names))
    table.to_parquet(tmp_path / "f.parquet")
    table.save_to_disk(tmp_path / "saved")
    assert [read(tmp_path / name) for name in ("f.xlsx", "f.parquet", "saved")] == [ROWS] * 3
    book.copy_worksheet(book.active)
    book.save(tmp_path / "f.xlsx")
    assert "--sheet" in cli("read", tmp_path / "f.xlsx", status=2).err
    assert read(tmp_path / "f.xlsx", sheet="Sheet") == ROWS


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("f.csv", "", ["empty"]),
        ("f.jsonl", "\n", ["empty"]),
        ("f.csv", "premise,hypothesis\n", ["empty"]),
        ("f.csv", "left,right\na,b", ["left", "--premise_column"]),
        ("f.csv", "premise,hypothesis,label\na,b,0", ["row 1", "--label_map"]),
        ("f.csv", "premise,hypothesis,label\na,b,e\na,b,entails", ["row 2", "entails=LABEL"]),
        ("f.csv", "premise,hypothesis\na,b,c", ["row 1", "3 fields"]),
        ("f.csv", "premise,hypothesis,Premise\na,b,c", ["twice"]),
        ("f.csv", "premise,hypothesis\na,\u200b ", ["row 1", "blank", "--skip_blank"]),
        ("f.csv", "premise,hypothesis\na," + "b" * 50_001, ["row 1", "50,000"]),
        ("f.jsonl", '{"premise": "a", "hypothesis": "b"}\n{"premise": ', ["row 2", "JSON"]),
        ("f.jsonl", '{"premise": "a", "hypothesis": 7}', ["row 1", "text"]),
        ("f.jsonl", '{"premise": "a", "hypothesis": "b", "format_version": 2}', ["Upgrade"]),
        ("f.pkl", "x", ["pickle"]),
        ("f.xlsx", "x", ["workbook"]),
        ("f.parquet", "x", ["damaged"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_name_the_cause_and_the_fix(name, content, expected, tmp_path, cli):
    (tmp_path / name).write_text(content)
    result = cli("read", tmp_path / name, status=2)
    assert not result.out
    assert all(part in result.err for part in (name, *expected)), result.err


@given(
    st.lists(st.sampled_from(["café", "€5", "it\u2019s", "日本", "😀"]), min_size=1).map(" ".join),
    st.sampled_from(["utf-8", "utf-16", "utf-16-le", "cp1252"]),
)
def test_short_files_in_each_encoding(tmp_path, text, encoding):
    text = f"x{text}x".encode(encoding, "ignore").decode(encoding)
    (tmp_path / "f.csv").write_text(f"premise,hypothesis\na,{text}", encoding=encoding)
    assert read(tmp_path / "f.csv")[0]["hypothesis"] == text


def test_bytes_that_are_not_text_are_refused(tmp_path, cli):
    (tmp_path / "f.csv").write_bytes(b"\x89PNG\r\n\x1a\n\0")
    assert "not text" in cli("read", tmp_path / "f.csv", status=2).err


def test_cut_short_and_absent_files(tmp_path, cli):
    (tmp_path / "f.csv.gz").write_bytes(gzip.compress(CLEAN.encode() * 99)[:-20])
    assert "cannot be read" in cli("read", tmp_path / "f.csv.gz", status=2).err
    assert "does not exist" in cli("read", "data/absent.tsv", status=2).err


def test_flags_name_columns_map_labels_and_skip_blanks(tmp_path, cli):
    (tmp_path / "f.csv").write_text("left,right,y\na,b,1\n,b,0\nc,d,-1\n")
    columns = ["--premise_column", "left", "--hypothesis_column", "right", "--label_column", "y"]
    result = cli("read", tmp_path / "f.csv", *columns, "--label_map", "1=neutral", "--skip_blank")
    assert [(row["id"], row["label"]) for row in lines(result.out)] == [(1, "neutral"), (3, None)]
    assert "1 are unlabelled" in result.err
    assert "blank text: row 2" in result.err


def conllu(row, side):
    columns = zip(*(row[f"{side}_{k}"] for k in ("words", "xpos", "heads", "deprels")), strict=True)
    words = [f"{n}\t{w}\t_\t_\t{x}\t_\t{h}\t{d}\t_\t_" for n, (w, x, h, d) in enumerate(columns, 1)]
    return "\n".join([f"# text = {row[side]}", "1-2\tx" + "\t_" * 8, *words]) + "\n\n"


def test_conllu_as_pairs_and_as_parses_for_another_file(tmp_path):
    rows = pairs(3)
    text = "".join(
        f"# label = {r['label']}\n{conllu(r, 'premise')}{conllu(r, 'hypothesis')}" for r in rows
    )
    (tmp_path / "f.conllu").write_text(text)
    attached = read(write(tmp_path / "f.jsonl", plain(rows)), conllu=[tmp_path / "f.conllu"])
    for found in (read(tmp_path / "f.conllu"), attached):
        for key in ("label", "premise", "premise_heads", "hypothesis_words", "hypothesis_deprels"):
            assert [row[key] for row in found] == [row[key] for row in rows]


def test_conllu_tags_of_another_tag_set_are_left_to_the_parser(tmp_path):
    (row,) = pairs(1)
    row["premise_xpos"] = ["S"] * len(row["premise_words"])
    (tmp_path / "f.conllu").write_text(conllu(row, "premise") + conllu(row, "hypothesis"))
    (found,) = read(tmp_path / "f.conllu")
    assert "premise_xpos" not in found and found["hypothesis_xpos"] == row["hypothesis_xpos"]


def test_allennlp_json_is_aligned_to_the_rows_own_words(tmp_path):
    verbs = [{"verb": "melts", "tags": ["B-ARG1", "B-V"]}]
    row = {
        "premise": "ice-cream melts",
        "hypothesis": "x",
        "premise_words": ["ice", "-", "cream", "melts"],
    }
    row["premise_srl"] = json.dumps({"words": ["ice-cream", "melts"], "verbs": verbs})
    frames = read(write(tmp_path / "f.jsonl", [row]))[0]["premise_frames"]
    assert frames == [{"predicate": 3, "tags": ["B-ARG1", "I-ARG1", "I-ARG1", "B-V"]}]


@pytest.mark.parametrize("name", DATASETS)
def test_named_sets_on_their_own_schemas(name, tmp_path):
    stored = name if name in SCHEMAS else "mnli"
    write_copy(stored, tmp_path, parquet=name in ("snli", "sick"))
    two_way = "two" in SCHEMAS[stored][-1]
    expected = [
        (r["premise"], "non-entailment" if two_way and r["label"] != "entailment" else r["label"])
        for r in HUB_ROWS
    ]
    for use in (*DATASETS[name].splits, "any"):
        rows = Source(name, ReadOptions(data_dir=tmp_path), use).rows()
        assert [(r["premise"], r["label"]) for r in rows] == expected * (3 if name == "anli" else 1)


def test_hub_ids_revisions_and_splits_reach_the_library(monkeypatch):
    calls = []

    def load(*arguments, revision):
        calls.append((*arguments, revision))
        return {"validation": Dataset.from_list(ROWS)}

    monkeypatch.setattr("datasets.load_dataset", load)
    assert read("HANS") == read("owner/name:subset:validation") == ROWS
    assert calls == [
        ("jhu-cogsci/hans", None, "refs/convert/parquet"),
        ("owner/name", "subset", None),
    ]


@needs_data
@pytest.mark.parametrize(
    ("name", "count", "labelled", "classes"),
    [
        ("SICK_train.txt", 4500, 4500, 3),
        ("SICK_trial.txt", 500, 500, 3),
        ("SICK_test_annotated.txt", 4927, 4927, 3),
        ("snli_1.0_dev.csv.gz", 10000, 9842, 3),
        ("snli_1.0_test.csv.gz", 10000, 9824, 3),
        ("snli_1.0_test_hard.jsonl.gz", 3261, 3261, 3),
        ("MED.tsv", 5382, 5382, 2),
        ("MED_ver_1.tsv", 5382, 5382, 2),
        ("help_and.tsv", 6076, 6076, 2),
        ("help_or.tsv", 438, 438, 2),
        ("breaking_nli.jsonl.gz", 8193, 8193, 3),
        ("anli_r1_dev.jsonl", 1000, 1000, 3),
        ("glue_rte_dev.tsv", 277, 277, 2),
        ("glue_mnli_sample.tsv", 48, 48, 3),
        ("glue_snli_sample.tsv", 48, 48, 3),
        ("hans_sample.txt", 4, 4, 1),
        ("mnli_allennlp_tags.tsv", 51, 51, 3),  # Its index runs from 0 to 50.
    ],
)
def test_public_files_open_with_no_flags(name, count, labelled, classes, cli):
    rows = lines(cli("read", DATA / "original" / name).out)
    labels = [row["label"] for row in rows if row["label"]]
    assert (len(rows), len(labels), len(set(labels))) == (count, labelled, classes)
    assert ("non-entailment" in labels) == (classes < 3)
    assert "snli" not in name or all("premise_tree" in row for row in rows)
    assert "allennlp" not in name or all("hypothesis_frames" in row for row in rows)


def test_one_column_loses_its_quotes_and_keeps_its_commas(tmp_path):
    (tmp_path / "f.CSV").write_text('text\n"It ran, twice."\nIt sat, once.\n"Two\nlines."\n')
    texts = [row["premise"] for row in read(tmp_path / "f.CSV", text_columns=["text"])]
    assert texts == ["It ran, twice.", "It sat, once.", "Two\nlines."]
