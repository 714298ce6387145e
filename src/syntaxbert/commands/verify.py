"""Check answers against their sources, claim by claim: one line of JSON per row, in order."""

import argparse
from collections import Counter
from collections.abc import Sequence
from os.path import isfile
from pathlib import Path

from tqdm.auto import tqdm

from syntaxbert.commands.flags import Parser, nli_options
from syntaxbert.core.errors import InputError, located
from syntaxbert.core.outputs import claim_output, page_titled
from syntaxbert.core.writing import note_input, print_lines, write_text
from syntaxbert.evaluation.seen import origin, seen_by
from syntaxbert.inference.options import MODEL_OPTIONS, model_settings
from syntaxbert.preprocessing.readers.files import readable
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import Record
from syntaxbert.verification.inputs import (
    MAX_SOURCES,
    THRESHOLD,
    check_threshold,
    checked,
    has_text,
    question_of,
)
from syntaxbert.verification.page import TITLE, verification_page


def _text(name: str) -> str:
    """Read a file with its own line ends, so that offsets count its characters."""
    note_input(name)
    with readable(name), open_text(Path(name), MAX_SOURCES) as stream:
        stream.reconfigure(newline="")  # type: ignore[attr-defined]
        return stream.read()


def _records(flags: argparse.Namespace) -> list[Record]:
    if flags.source and flags.answer and not flags.file:
        row = {
            "id": 1,
            "premise": list(map(_text, flags.source)),
            "hypothesis": _text(flags.answer),
            "question": _text(flags.question) if isfile(flags.question or "") else flags.question,
        }
        return [Record(f"{flags.answer} against {', '.join(flags.source)}", row)]
    if flags.source or flags.answer or not flags.file:
        raise InputError("Give either a FILE of rows, or both --source and --answer.")
    if flags.question:
        raise InputError("--question goes with --answer. Give a FILE a column named question.")
    source = Source(flags.file, nli_options(flags), documents=True)
    source.task = None  # Labels are not needed.
    source.has_text = has_text
    records = list(source)
    source.report(Counter(row["label"] for _, row in records))
    return records


def main(argv: Sequence[str]) -> None:
    """Read and check every row, and only then load the model."""
    parser = Parser("verify", __doc__, ReadOptions, *MODEL_OPTIONS)
    parser.add_model()
    parser.add_argument("file", metavar="FILE", nargs="?", help="Rows of sources and an answer.")
    parser.add_argument("--source", nargs="+", action="extend", metavar="FILE", help="Plain text.")
    parser.add_argument("--answer", metavar="FILE", help="Plain text, checked against --source.")
    parser.add_argument("--question", metavar="TEXT|FILE", help="What --answer replies to.")
    parser.add_argument(
        "--threshold", type=float, default=THRESHOLD, help="The lowest supported score (0.5)."
    )
    parser.add_html()
    parser.add_argument("--parser", help="spacy (the default) or stanza.")
    parser.add_argument("--parser_model", help="The parser's model, as a name or a folder.")
    parser.add_overwrite()
    flags = parser.parse_intermixed_args(argv)
    check_threshold(flags.threshold)
    records, pairs = _records(flags), []
    for place, row in records:
        with located(place):
            pairs.append(checked((row.get("premise"), row.get("hypothesis"), question_of(row))))
    claim_output(flags.html, page_titled(TITLE), flags.overwrite)
    from syntaxbert.verification.verifier import Verifier

    own = {name: getattr(flags, name) for name in ("threshold", "parser", "parser_model")}
    verifier = Verifier(flags.checkpoint, **own, **model_settings(flags))
    seen, lines = seen_by(flags.checkpoint), []
    done = tqdm(verifier.lines(pairs), "Verifying", len(pairs), unit=" answers", delay=1)
    for line, (_, row) in zip(done, records, strict=True):
        lines.append(line | {"id": row["id"], **origin(row, seen)})
        print_lines(lines[-1:])
    if flags.html:
        names = [Path(name).name for name in flags.source or ()]
        write_text(flags.html, verification_page(pairs, lines, flags.threshold, names))
