"""Synthetic pairs from a small grammar, each with its correct dependencies, tree and roles.

They show that the pipeline works. They say nothing about real language.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from syntaxbert.preprocessing.bio import spans_to_tags
from syntaxbert.preprocessing.rows import SIDES, Row, Sentence, set_side

ANIMALS = "owl fox heron otter badger goat swan rabbit donkey beetle falcon lizard".split()
ADJECTIVES = "small grey hungry sleepy young noisy brown clever".split()
VERBS = "chased watched followed startled greeted ignored nudged circled".split()
PLACES = "barn river meadow orchard bridge pond".split()


@dataclass(frozen=True)
class Event:
    """Who did what to whom, and how the sentence puts it."""

    agent: str
    verb: str
    patient: str
    adjective: str | None = None
    place: str | None = None
    passive: bool = False
    negated: bool = False


class Writer:
    """Collects a sentence's words, with heads named before they are numbered."""

    def __init__(self) -> None:
        self.words: list[tuple[str, str, str, str]] = []  # Word, tag, head word, relation.
        self.roles: list[tuple[str, int, int]] = []

    def word(self, word: str, tag: str, head: str, relation: str, role: str = "") -> str:
        """Add a word, and return its bracket."""
        self.roles += [(role, len(self.words), len(self.words) + 1)] if role else []
        self.words.append((word, tag, head, relation))
        return f"({tag} {word})"

    def phrase(
        self, noun: str, adjective: str | None, verb: str, relation: str, role: str, case: str = ""
    ) -> str:
        """Add a noun phrase, with its preposition if it has one, and return its bracket."""
        start = len(self.words)
        preposition = self.word(case, "IN", noun, "case") if case else ""
        parts = [self.word("the" if start else "The", "DT", noun, "det")]
        parts += [self.word(adjective, "JJ", noun, "amod")] if adjective else []
        bracket = f"(NP {' '.join(parts)} {self.word(noun, 'NN', verb, relation)})"
        self.roles.append((role, start, len(self.words)))
        return f"(PP {preposition} {bracket})" if case else bracket


def write(event: Event) -> Sentence:
    """Put an event into words, with every layer."""
    out, verb = Writer(), event.verb
    if event.passive:
        subject = out.phrase(event.patient, None, verb, "nsubj:pass", "ARG1")
        auxiliary = out.word("was", "VBD", verb, "aux:pass")
    else:
        subject, auxiliary = out.phrase(event.agent, event.adjective, verb, "nsubj", "ARG0"), ""
    never = (
        f" (ADVP {out.word('never', 'RB', verb, 'advmod', 'ARGM-NEG')})" if event.negated else ""
    )
    parts = [out.word(verb, "VBN" if event.passive else "VBD", "", "root", "V")]
    if event.passive:
        parts.append(out.phrase(event.agent, event.adjective, verb, "obl:agent", "ARG0", "by"))
    else:
        parts.append(out.phrase(event.patient, None, verb, "obj", "ARG1"))
    if event.place:
        parts.append(out.phrase(event.place, None, verb, "obl", "ARGM-LOC", "near"))
    predicate = f"{never} (VP {' '.join(parts)})"
    predicate = f" (VP {auxiliary}{predicate})" if auxiliary else predicate
    stop = out.word(".", ".", verb, "punct")
    words, tags, heads, relations = map(list, zip(*out.words, strict=True))
    return {
        "text": " ".join(words[:-1]) + ".",
        "words": words,
        "xpos": tags,
        "heads": [words.index(head) + 1 if head else 0 for head in heads],
        "deprels": relations,
        "tree": f"(ROOT (S {subject}{predicate} {stop}))",
        "frames": [{"predicate": words.index(verb), "tags": spans_to_tags(out.roles, len(words))}],
    }


def generate(seed: int = 0) -> Iterator[Row]:
    """Yield distinct pairs without end. The `kind` column says how each hypothesis was made."""
    choose, seen = random.Random(seed), set()
    while True:
        agent, patient = choose.sample(ANIMALS, 2)
        adjective, other = choose.sample(ADJECTIVES, 2)
        plain = Event(agent, choose.choice(VERBS), patient, passive=choose.random() < 0.5)
        premise = replace(
            plain,
            adjective=choose.choice([None, adjective]),
            place=choose.choice([None, choose.choice(PLACES)]),
            passive=choose.random() < 0.5,
        )
        kind, label, hypothesis = choose.choice(
            [
                ("restated", "entailment", replace(premise, passive=not premise.passive)),
                ("shortened", "entailment", plain),
                ("swapped", "neutral", replace(plain, agent=patient, patient=agent)),
                ("added", "neutral", replace(plain, adjective=other)),
                ("negated", "contradiction", replace(plain, negated=True)),
            ]
        )
        if (premise, hypothesis) not in seen:
            seen.add((premise, hypothesis))
            row: Row = {"id": f"synthetic-{len(seen)}", "label": label, "kind": kind}
            for side, sentence in zip(SIDES, map(write, (premise, hypothesis)), strict=True):
                row[side] = sentence["text"]
                set_side(row, side, sentence)
            yield row
