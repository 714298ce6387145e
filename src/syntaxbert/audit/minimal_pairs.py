"""Sentences to labelled minimal pairs."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.annotators.spelling import split_sentences
from syntaxbert.preprocessing.augmentation.augmenter import ATTEMPTS, LAYERS
from syntaxbert.preprocessing.augmentation.constructions import CONSTRUCTIONS
from syntaxbert.preprocessing.augmentation.material import Material
from syntaxbert.preprocessing.augmentation.ordinary import statements
from syntaxbert.preprocessing.augmentation.phrases import Phrase, UnsureError, write_sentence
from syntaxbert.preprocessing.errors import InputError, located
from syntaxbert.preprocessing.readers.files import readable
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.readers.text import open_text
from syntaxbert.preprocessing.rows import (
    SIDES,
    Record,
    Row,
    check_text,
    get_side,
    is_blank,
    sides_of,
)
from syntaxbert.preprocessing.writing import note_input

SPARE_WORDS = 10
_PLAIN = ("", ".txt", ".text", ".md")


def _texts(spec: str, options: ReadOptions) -> Iterator[tuple[str, str]]:
    """Yield the lines of a plain file, or the texts of a table or a data set."""
    path = Path(spec)
    is_plain = path.is_file() and Path(spec.lower().removesuffix(".gz")).suffix in _PLAIN
    if is_plain and options == ReadOptions():
        note_input(path)
        with readable(path), open_text(path) as stream:
            yield from ((f"{spec}, line {n}", line) for n, line in enumerate(stream, 1))
        return
    source = Source(spec, options)
    source.task = None  # Labels are not needed.
    for place, row in source:
        yield from ((place, row[side]) for side in sides_of(row))


def read_sentences(spec: str, options: ReadOptions) -> list[Record]:
    """Return each distinct sentence, as a row of one text."""
    found: dict[str, str] = {}
    for place, text in _texts(spec, options):
        if not is_blank(text):
            with located(place):
                check_text(text, "the text")
            for sentence in split_sentences(" ".join(text.split())):
                found.setdefault(sentence, place)
    if not found:
        raise InputError(f"{spec} is empty. Give a file with a sentence on each line.")
    return [Record(place, {SIDES[0]: text}) for text, place in found.items()]


def _groups(name: str, clauses: Sequence[tuple[str, Phrase]], seed: int) -> Iterator[list[Row]]:
    """Yield the pairs that one of a construction's rules makes from each statement."""
    spares = [clause for _, clause in clauses if len(list(clause)) <= SPARE_WORDS]
    for source, clause in clauses:
        generator = random.Random(f"{seed} {name} {source}")
        for rule in list(CONSTRUCTIONS[name]) * ATTEMPTS:
            with suppress(UnsureError):
                material = Material(clause, generator.choice(spares) if spares else None, generator)
                yield [
                    {
                        **{
                            side: write_sentence(each, True)["text"]
                            for side, each in zip(
                                SIDES, (pair.premise, pair.hypothesis), strict=True
                            )
                        },
                        **{
                            "label": pair.label,
                            "construction": name,
                            "rule": pair.rule,
                            "source": source,
                        },
                    }
                    for pair in list(rule(material))
                ]
                break


def make_pairs(
    sentences: Sequence[Record], options: AnnotationOptions, seed: int = 0
) -> dict[str, list[Row]]:
    """Return each construction's pairs, in a random order that keeps a statement's together."""
    parsed = Annotation(LAYERS, options)(sentences, len(sentences), "Parsing")
    distinct = {
        " ".join(each.word for each in clause): (row[SIDES[0]], clause)
        for _, row in parsed
        for clause in statements(get_side(row, SIDES[0]))
    }
    clauses = random.Random(seed).sample(list(distinct.values()), len(distinct))
    return {
        name: [row for group in _groups(name, clauses, seed) for row in group]
        for name in CONSTRUCTIONS
    }
