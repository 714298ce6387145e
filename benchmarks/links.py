"""`python -m benchmarks.links FILE...`: how often spaCy's parse gives the links of a file's own."""

import random
import sys
from pathlib import Path

from syntaxbert.pages.tables import Table, percent
from syntaxbert.preprocessing.annotators.registry import get_parser
from syntaxbert.preprocessing.meaning.marks import mark_sentence
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import MEANING_VERSIONS, SIDES, Sentence, get_side

SENTENCES = 2000


def _links(sentence: Sentence, version: int) -> set[tuple[str, str, str]]:
    """Name links by their words, so that the two parsers may split words differently."""
    columns = (sentence[name] for name in ("words", "xpos", "heads", "deprels"))
    words = [word.lower() for word in sentence["words"]]
    found = mark_sentence(*columns, version=version).links
    return {(words[each.word], each.role, words[each.governor]) for each in found}


def _agreement(sentences: list[Sentence], version: int) -> list[str]:
    """Return the share of sentences whose links all agree, and the F1 of the links."""
    parser = get_parser("spacy", None, version)
    parsed = parser.annotate([parser.request({"text": each["text"]}) for each in sentences])
    pairs = [[_links(each, version) for each in two] for two in zip(sentences, parsed, strict=True)]
    f1 = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
    return [percent(sum(a == b for a, b in pairs) / len(pairs)), percent(f1)]


def main(paths: list[str]) -> None:
    """Print one line for each file and version of the rules."""
    table = []
    for path in paths:
        distinct = {row[side]: get_side(row, side) for _, row in Source(path) for side in SIDES}
        sample = random.Random(0).sample(list(distinct.values()), min(SENTENCES, len(distinct)))
        table += [[Path(path).name, str(n), *_agreement(sample, n)] for n in MEANING_VERSIONS]
    header = ["File", "meaning_version", "Sentences that agree", "Link F1"]
    print(Table(f"Links, on up to {SENTENCES:,} sentences", header, table).markdown())


if __name__ == "__main__":
    main(sys.argv[1:])
