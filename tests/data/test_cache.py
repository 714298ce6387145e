"""The cache is private, is kept only where asked for, and never stops an answer."""

import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from transformers import pipeline

from syntaxbert.preprocessing import cache
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.rows import Record
from tests.helpers import pairs, plain, write

RECORDS = [Record("row", row) for row in plain(pairs(32))]


@pytest.fixture(scope="module")
def parser():
    return Annotation(["tree"], AnnotationOptions(parser="spacy")).parser


def annotation_with(parser, layers=("tree",), words_read=None):
    annotation = Annotation(layers, AnnotationOptions(srl="rules"), words_read=words_read)
    annotation.parser = parser
    return annotation


def test_only_annotate_and_those_who_ask_store_text(checkpoint, cli, tmp_path, monkeypatch):
    monkeypatch.delenv("SYNTAXBERT_CACHE")
    monkeypatch.setattr("huggingface_hub.constants.HF_HOME", str(tmp_path / "home"))
    raw = write(tmp_path / "raw.jsonl", plain(pairs(2)))
    pipeline("syntax-nli", model=str(checkpoint))("The owl ran.", "It ran.")
    cli("predict", checkpoint, raw)
    assert list(tmp_path.iterdir()) == [raw]
    cli("predict", checkpoint, raw, "--cache_dir", tmp_path / "named")
    cli("annotate", raw, tmp_path / "out.jsonl", "--parser", "spacy")
    for folder in (tmp_path / "named", tmp_path / "home/syntaxbert"):
        assert folder.stat().st_mode & 0o777 == 0o700
        assert (folder / "annotations.sqlite").stat().st_mode & 0o777 == 0o600


def test_an_earlier_cache_is_made_private(tmp_path):
    (path := tmp_path / "annotations.sqlite").touch()
    path.chmod(0o644)
    cache.AnnotationCache(tmp_path).get([b"key"])
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("fault", ["no folder", "damaged", "read-only", "full", "locked"])
def test_a_cache_that_cannot_be_used_gives_one_warning(
    fault, parser, tmp_path, monkeypatch, caplog
):
    annotation, connect, waits = annotation_with(parser), sqlite3.connect, []
    expected = list(annotation(RECORDS))
    path = tmp_path / "cache/annotations.sqlite"
    path.unlink()
    annotation.cache.put({})

    def faulty(path, timeout):
        waits.append(timeout)
        database = connect(path, timeout=timeout / 100)
        pragmas = {"read-only": "query_only = 1", "full": "max_page_count = 1"}
        database.execute(f"PRAGMA {pragmas.get(fault, 'encoding')}")
        return database

    with closing(connect(path)) as other, caplog.at_level(logging.WARNING, "syntaxbert"):
        if fault == "locked":
            other.execute("BEGIN EXCLUSIVE")
        if fault == "damaged":
            path.write_text("not a database" * 99)
        if fault == "no folder":
            annotation.cache.folder = path / "below"
        monkeypatch.setattr(sqlite3, "connect", faulty)
        assert list(annotation(RECORDS)) == list(annotation(RECORDS)) == expected
    assert caplog.text.count("cannot be used") == 1
    assert sum(waits) <= 4


def test_eight_threads_get_the_answers_of_one(parser, caplog):
    expected = list(annotation_with(parser, ["frames"])(RECORDS))
    annotation = annotation_with(parser, ["frames"])
    annotation.cache.folder /= "empty"
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda record: next(annotation([record])), RECORDS * 2)
        assert list(found) == expected * 2
    assert "cannot be used" not in caplog.text


def test_a_long_text_gets_frames_only_as_far_as_a_model_reads(parser):
    long = [Record("row", {"premise": "The owl chased the fox near a barn. " * 80})]
    ((_, whole),), ((_, start),) = (
        annotation_with(parser, ["frames"], reach)(long) for reach in (None, 250)
    )
    frames = start["premise_frames"]
    assert frames == whole["premise_frames"][: len(frames)]
    assert 250 < frames[-1]["predicate"] < 450
