import json

import pytest

from syntaxbert.verification.page import verification_page
from tests.browser import browser, visit  # noqa: F401
from tests.helpers import lines, write

SOURCES = ["The owl ran.", "The fox hid."]
MARKUP = "<img src=x onerror=alert(1)>"


def test_rows_give_the_library_s_lines_and_score_reads_them(cli, folder, loaded, tmp_path):
    answers = {"The fox hid.": "entailment", "The elk won 7 cups.": "non-entailment"}
    rows = [{"retrieved_contexts": SOURCES, "response": k, "label": v} for k, v in answers.items()]
    file, page = write(tmp_path / "rows.jsonl", rows), tmp_path / "page.html"
    (tmp_path / "lines.jsonl").write_text(cli("verify", folder, file, "--html", page).out)
    expected = loaded.batch([(SOURCES, answer) for answer in answers])
    for line, wanted in zip(lines(tmp_path / "lines.jsonl"), expected, strict=True):
        assert line["id"] == wanted["id"]
        assert line["scores"] == pytest.approx(wanted["scores"])
    assert page.read_text().index("The elk") < page.read_text().index("The fox hid.</a>")
    assert json.loads(cli("score", file, tmp_path / "lines.jsonl", "--json").out)["auc"] == 1


def test_plain_files_keep_their_line_ends(cli, folder, tmp_path):
    source, answer = tmp_path / "source.txt", tmp_path / "answer.txt"
    source.write_bytes(b"The owl ran.\r\n\r\nThe fox hid.")
    answer.write_text("The fox hid.", encoding="utf-16")
    (line,) = lines(
        cli("verify", folder, "--source", source, "--answer", answer, "--threshold", 0).out
    )
    assert line["label"] == "entailment"
    assert line["claims"][0]["evidence"] == [{"source": 0, "start": 16, "end": 28}]


@pytest.mark.parametrize(
    ("answer", "flags", "message"),
    [
        ("", [], "rows.jsonl, row 1: the answer is empty"),
        ("Hi.", ["--threshold", "nan"], "--threshold must be from 0 to 1"),
        ("Hi.", ["--answer", "mine.html"], "either a FILE"),
        ("Hi.", ["--html", "mine.html"], "would be lost"),
    ],
)
def test_mistakes_are_found_before_a_model_loads(
    cli, tmp_path, monkeypatch, answer, flags, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.html").write_text("Mine")
    write(tmp_path / "rows.jsonl", [{"premise": SOURCES, "hypothesis": answer}])
    assert message in cli("verify", tmp_path / "no model", "rows.jsonl", *flags, status=2).err
    assert (tmp_path / "mine.html").read_text() == "Mine"


@pytest.fixture
def page(verifier):
    sources = [f"The owl ran. {MARKUP}", "The fox may hide. " + "x" * 300]
    pairs = [(sources, "Hello!"), (sources, f"The owl ran. The fox hides.\n\nThanks {MARKUP}")]
    return verification_page(pairs, verifier.batch(pairs), 0.5, [MARKUP, "b.txt"])


def test_users_text_stays_text(page):
    assert "<img" not in page
    assert page.count("&lt;img") == 3


@pytest.mark.slow
def test_a_claim_is_chosen_by_keyboard(page, visit, tmp_path):  # noqa: F811
    (tmp_path / "page.html").write_text(page)
    shown = visit(tmp_path / "page.html")
    assert "qualifies this with “may”" in shown.locator(".finding:visible").inner_text()
    shown.keyboard.press("Tab")
    shown.keyboard.press("Enter")
    assert shown.locator("mark:visible").all_inner_texts() == [f"The owl ran. {MARKUP}"]
    assert shown.locator("[aria-current=true]").inner_text() == "The owl ran."
