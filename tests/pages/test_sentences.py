"""Every way to save some sentences gives `audit` the same ones, or a message."""

import json

import openpyxl
import pytest

from syntaxbert.audit.sentences import read_sentences
from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.readers.options import ReadOptions

RAN, HID, SAID = SENTENCES = ["It ran, twice.", "It hid.", 'It said "no" to us.']
QUOTED = '"It ran, twice."\nIt hid.\n"It said ""no"" to us."\n'
NUMBERED = f"1\t{RAN}\n2\t{HID}\n3\t{SAID}\n"


def read(path, **options):
    return [row["premise"] for _, row in read_sentences(str(path), ReadOptions(**options))]


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.TXT", f"{RAN}\r\n\r\n{HID} {RAN}\n\t{SAID}\t\n", {}),
        ("a.txt", f"{RAN}\n\n{HID}\n{SAID}", {"skip_blank": True}),
        ("a.txt", f"id\tsentence\n{NUMBERED}", {}),
        ("a.txt", NUMBERED, {"columns": ["id,text"]}),
        ("a.txt", f"premise\thypothesis\tlabel\n{RAN}\t{HID}\tneutral\n{SAID}\t{HID}\t-", {}),
        ("a.txt", f"Premise;Hypothesis\n{RAN};{HID}\n{SAID};{HID}", {}),
        ("a.csv", QUOTED, {}),
        ("a.csv", f"text\n{QUOTED}", {}),
        ("a.CSV", f"Customer review\n\n{QUOTED}", {}),
        ("a.csv", f"review\n{RAN}\n{HID}\n{SAID}", {}),
        ("a.csv", f'review\n"{RAN}"\n{HID}\n{SAID}', {"text_columns": ["review"]}),
        ("a.csv", f'Export\nId;Text\n1;{RAN}\n2;"{HID}"\n3;{SAID}', {}),
        ("a.csv", f"id;text\n1;{RAN}\n2;\n3;{HID}\n4;{SAID}", {"skip_blank": True}),
        ("a.jsonl", "\n".join(json.dumps({"body": each}) for each in SENTENCES), {}),
    ],
)
def test_a_file_gives_its_sentences(tmp_path, name, text, options):
    (tmp_path / name).write_text(text, "utf-16" if name == "a.TXT" else "utf-8")
    assert read(tmp_path / name, **options) == SENTENCES


def test_a_workbook_gives_those_of_the_chosen_sheet(tmp_path):
    book = openpyxl.Workbook()
    for sheet, cells in ((book.active, ["Other."]), (book.create_sheet("mine"), SENTENCES)):
        for cell in ("Sentence", *cells):
            sheet.append([cell])
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", sheet="mine") == SENTENCES


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", NUMBERED, "--columns id,text"),
        ("a.csv", "Export\nid,review\n1,It ran.\n2,It hid.", "--text_columns"),
        ("a.csv", "text,context\nIt ran.,It hid.", "has the columns text, context"),
        ("a.txt", "\n \n", "is empty"),
        ("a.csv", "id,text\n", "is empty"),
    ],
)
def test_an_unclear_file_is_refused_with_the_fix(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)
