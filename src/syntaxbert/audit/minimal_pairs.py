"""Sentences to labelled minimal pairs."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from syntaxbert.augmentation.augmenter import ATTEMPTS, LAYERS, PHENOMENA
from syntaxbert.augmentation.choices import bare_or
from syntaxbert.augmentation.constructions import CONSTRUCTIONS, under_negation
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair, Rule
from syntaxbert.augmentation.ordinary import statements
from syntaxbert.augmentation.phrases import Phrase, UnsureError, write_sentence
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.rows import SIDES, Record, Row, get_side

SPARE_WORDS = 10
# A rule that is listed twice is tried first twice as often.
AUDITED: dict[str, Sequence[Rule]] = {
    **CONSTRUCTIONS,
    "negation": (*(under_negation,) * 3, *CONSTRUCTIONS["negation"]),
    "coordination": (*CONSTRUCTIONS["coordination"], bare_or),
    **PHENOMENA,
    # Any statement suits a bare "or", which would crowd out the choices and the lists.
    "choices": [rule for rule in PHENOMENA["choices"] if rule is not bare_or],
}


class Statement(NamedTuple):
    """A clause, and the sentence that it was cut from."""

    clause: Phrase
    source: str


def _apply_one(
    rules: Sequence[Rule], clause: Phrase, spares: Sequence[Phrase], generator: random.Random
) -> list[Pair]:
    """Try the rules in a random order, and return the pairs of the first that is sure."""
    shuffled = dict.fromkeys(generator.sample(rules, len(rules)))
    for rule in list(shuffled) * ATTEMPTS:
        spare = generator.choice(spares) if spares else None
        with suppress(UnsureError):
            return list(rule(Material(clause, spare, generator)))
    return []


def _rows(name: str, found: Sequence[Statement], seed: int) -> Iterator[Row]:
    """Yield the distinct pairs of one construction. Their labels are two-way, as the audit is."""
    spares = [each.clause for each in found if len(list(each.clause)) <= SPARE_WORDS]
    seen: set[tuple[str, ...]] = set()
    for clause, source in found:
        generator = random.Random(f"{seed} {name} {source}")
        for pair in _apply_one(AUDITED[name], clause, spares, generator):
            sides = (pair.premise, pair.hypothesis)
            texts = tuple(write_sentence(each, full_stop=True)["text"] for each in sides)
            if texts in seen:
                continue
            seen.add(texts)
            yield {
                "id": f"{name.replace(' ', '_')}-{len(seen)}",
                **dict(zip(SIDES, texts, strict=True)),
                "label": ENTAILED if pair.label == ENTAILED else NOT_ENTAILED,
                "construction": name,
                "rule": pair.rule,
                "source": source,
            }


def make_pairs(
    sentences: Sequence[Record],
    options: AnnotationOptions,
    seed: int = 0,
    device: str | None = None,
) -> dict[str, list[Row]]:
    """Return each construction's pairs, in a random order that keeps a statement's together."""
    annotation, distinct = Annotation(LAYERS, options).place(device), {}
    for _, row in annotation(sentences, len(sentences), "Parsing"):
        for clause in statements(get_side(row, SIDES[0])):
            wording = " ".join(each.word for each in clause)
            distinct[wording] = Statement(clause, row[SIDES[0]])
    shuffled = random.Random(seed).sample(list(distinct.values()), len(distinct))
    return {name: list(_rows(name, shuffled, seed)) for name in AUDITED}
