"""A parsed sentence as clauses: who does what, and which words keep it from being a plain fact."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import CONDITIONALS, HEDGES
from syntaxbert.preprocessing.meaning.version_2 import NON_FACTIVES
from syntaxbert.reasoning.reading import Reading
from syntaxbert.verification.terms import terms

# A reader takes what a source says or reports as its account, and not what it suspects or plans.
REPORTS = frozenset("say tell state report announce add note explain write warn call".split())
DOUBTS = NON_FACTIVES - REPORTS - {"ask", "feel"}
DOUBTS |= set("accuse propose predict forecast aim seek consider rumour rumor allegation".split())
WEAKENERS = HEDGES - {"almost", "nearly"} | {"may", "might", "could", "potentially"}
COMMITMENTS = frozenset("agree vow pledge schedule due prepare recommend".split())
CONDITIONS = CONDITIONALS | {"except"}
_CONDITION_OPENINGS = (["as", "long"], ["so", "long"], ["only", "when"], ["only", "after"])


class Clause(NamedTuple):
    """The clause that word number `head` heads.

    Attributes:
        predicate: the term of its head, which all verbs of saying share.
        arguments: the words that fill each role: subject, object, or a preposition.
        content: its terms, but for its subject's.
    """

    reading: Reading
    head: int
    predicate: str
    arguments: dict[str, list[int]]
    content: set[str]

    def role(self, name: str) -> set[str]:
        """Return the terms of what fills a role."""
        return terms_of(self.reading, self.arguments.get(name, []))

    def terms(self) -> set[str]:
        """Return all its terms."""
        return self.content.union(*map(self.role, self.arguments))


def subtree(reading: Reading, word: int, without: tuple[str, ...] = ()) -> list[int]:
    """Return a word and all below it, leaving out phrases with one of the labels `without`."""
    parse, words = reading.parse, [word]
    for each in words:
        words += (below for below in parse.below[each] if parse.base[below] not in without)
    return sorted(words)


def spelt(reading: Reading, words: Iterable[int]) -> str:
    """Return some words as a phrase."""
    text = " ".join(reading.spellings[word] for word in sorted(set(words)))
    return re.sub(r" (?=[,.%]|n't|'s)|(?<=[$£€]) | (-) ", r"\1", text).strip(" ,")


def terms_of(reading: Reading, words: Iterable[int]) -> set[str]:
    """Return the terms of some words."""
    return set(terms(" ".join(reading.spellings[word] for word in words)))


def find_clauses(reading: Reading) -> list[Clause]:
    """Return a clause for each verb, and each predicate after "be". Passives read as actives."""
    parse, clauses = reading.parse, []
    for head, label in enumerate(parse.base):
        has_copula = bool(parse.children(head, "cop"))
        is_predicate = parse.is_verb(head) and label not in ("aux", "cop", "amod")
        if not (has_copula or is_predicate or parse.has_subject(head)):
            continue
        is_being = has_copula or parse.lemmas[head] == "be"
        fillers = [(link.word, link.role) for link in reading.marks.links if link.governor == head]
        fillers += [(word, "subject") for word in parse.children(head, "nsubj") if is_being]
        arguments: dict[str, list[int]] = {}
        for word, role in fillers:
            if role in ("subject", "object", "oblique"):
                name = min(parse.introducers(word), default="to") if role == "oblique" else role
                arguments.setdefault(name, []).extend(subtree(reading, word, ("acl", "conj")))
        words = [head]
        for word in parse.below[head]:
            if parse.base[word] not in ("nsubj", "conj", "parataxis"):
                words += subtree(reading, word)
        verb = parse.lemmas[head]
        predicate = "say" if verb in REPORTS else "".join(terms_of(reading, [head])) or verb
        clauses.append(Clause(reading, head, predicate, arguments, terms_of(reading, words)))
    return clauses


def _embedding(clause: Clause) -> list[int]:
    """Return a clause's head, and those of the clauses that it is the complement of."""
    parse, heads = clause.reading.parse, [clause.head]
    for word in heads:
        label = parse.base[word]
        shares_auxiliary = label == "conj" and not parse.is_finite(word)
        is_content = label in ("acl", "advcl") and parse.introducers(word) & {"that", "of"}
        if label in ("ccomp", "xcomp", "csubj") or shares_auxiliary or is_content:
            heads.append(parse.heads[word])
    return heads


def find_hedge(clause: Clause) -> int | None:
    """Return a word such as "may" or "suspects" that leaves the clause open."""
    parse, heads = clause.reading.parse, _embedding(clause)
    for head in heads:
        for word in parse.children(head, "aux", "advmod"):
            if parse.words[word] in WEAKENERS:
                return word
    for below, head in pairwise(heads):
        if parse.lemmas[head] in COMMITMENTS and not parse.is_finite(below):
            return head
        is_hearsay = parse.lemmas[head] == "report" and not parse.is_verb(head)
        is_own_view = parse.spelled(head, "nsubj") & {"i", "we"}
        if is_hearsay or (parse.lemmas[head] in DOUBTS and not is_own_view):
            return head
    return None


def find_condition(clause: Clause) -> list[int]:
    """Return the words of the condition that the clause depends on, if any."""
    parse = clause.reading.parse
    for head in _embedding(clause):
        for word in parse.children(head, "advcl", "obl", "advmod"):
            words = subtree(clause.reading, word)
            opening = [parse.words[each] for each in words[:2]]
            is_condition = CONDITIONS & {*parse.introducers(word), *opening}
            is_concession = "even" in opening or opening == ["as", "if"]
            if (is_condition and not is_concession) or opening in _CONDITION_OPENINGS:
                return words
    return []
