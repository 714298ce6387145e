"""Comparatives: their converses, their chains, and the figures that settle them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from syntaxbert.reasoning.phenomenon import Contrast, Phenomenon, Proof
from syntaxbert.reasoning.quantities.clauses import (
    Clause,
    keys_of,
    quantities_of,
    sentences,
    spell,
    split,
)
from syntaxbert.reasoning.quantities.comparisons import Verdict, is_on, judge_statement
from syntaxbert.reasoning.quantities.degrees import Statement, read_statements
from syntaxbert.reasoning.quantities.frames import frame
from syntaxbert.reasoning.quantities.reader import find_quantities
from syntaxbert.reasoning.quantities.relations import CONTRADICTION, ENTAILMENT, NEUTRAL
from syntaxbert.reasoning.quantities.scales import SCALES, WORDS, direction
from syntaxbert.reasoning.quantities.vocabulary import has_own_words, stems
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import all_of

UNSETTLED = "the pair turns on a denied comparison, which may allow a tie"
_COMPARING = re.compile(
    r"(?<!rather )(?<!other )\bthan\b(?<!more than)(?<!less than)(?<!fewer than)"
    r"|\bthan (?![\d$€£])|\b(?:as|so|same) (?:\w+ ){1,3}as\b(?<!as well as)",
    re.IGNORECASE,
)
_SEQUENCE = re.compile(r" (?:before|after) \D*$")
_FREE_STEMS = stems(
    *WORDS,
    *(f"{word.removesuffix('e')}{ending}" for word in WORDS for ending in ("er", word[-1] + "er")),
    "better worse well farther further drier easier easily busier same age height weight price",
    "size length speed much very just slightly lot bit one mine ours yours hers theirs i me he him",
    "she her we us they them my our your their from to time",
)
_LONGEST_PREMISE = 1000  # Characters.
_MOST_FACTS = 16
_VERBS = {ENTAILMENT: "mean", CONTRADICTION: "rule out", NEUTRAL: "leave open"}


class _Said(NamedTuple):
    """A statement, and the clause that makes it."""

    statement: Statement
    clause: Clause


def applies(premise: str, hypothesis: str) -> bool:
    """Whether one text compares, and the hypothesis has no word of its own but those that do."""
    if max(len(premise), len(hypothesis)) > _LONGEST_PREMISE:
        return False
    is_compared = _COMPARING.search(premise)
    if not is_compared and not _COMPARING.search(hypothesis) and not _SEQUENCE.search(hypothesis):
        return False
    if has_own_words(hypothesis, premise, _FREE_STEMS):
        return False
    return bool(is_compared or find_quantities(premise))


def _is_about_degrees(terms: Clause) -> bool:
    return bool(terms) and (
        not {"than", "as"}.isdisjoint(keys_of(terms))
        or bool(quantities_of(terms))
        or terms[-1].word in WORDS
    )


def _without_relatives(sentence: Clause) -> Clause:
    """Read "than Ben, who is older" as "than Ben, and Ben is older"."""
    keys = keys_of(sentence)
    for place, key in enumerate(keys):
        if key in ("who", "which") and keys[place - 1] == "," and "than" in keys[:place]:
            standard = sentence[keys.index("than") + 1 : place - 1]
            joiner = sentence[place]._replace(key="and", written="and")
            return [*sentence[:place], joiner, *standard, *sentence[place + 1 :]]
    return sentence


def _clauses(reading: Reading) -> Iterator[Clause]:
    for sentence in sentences(reading):
        clauses = split(_without_relatives(sentence), _is_about_degrees)
        yield from ([] if "?" in keys_of(sentence) else clauses)


def _verdicts(facts: list[_Said], claim: Statement) -> Iterator[Verdict]:
    """Try each scale that the claim may be on, and each way to read its standard."""
    statements = dict(enumerate(fact.statement for fact in facts))
    for scale in (each for each in SCALES if is_on(claim, each)):
        relevant = {place: each for place, each in statements.items() if is_on(each, scale)}
        if not any(each.is_comparison for each in (*relevant.values(), claim)):
            continue
        for reading in (0, 1):
            verdict = judge_statement(relevant, claim, scale, reading)
            if verdict and (verdict.label != NEUTRAL or relevant == statements):
                yield verdict


def _rule(used: list[Statement], claim: Statement, label: str) -> str:
    if any(each.figure or each.margin for each in (*used, claim)):
        return "by arithmetic"
    if len(used) > 1:
        return "since comparisons chain"
    is_opposite = any(
        direction(used[0].word, scale) * direction(claim.word, scale) < 0 for scale in SCALES
    )
    if label == CONTRADICTION:
        return "since two things compare in one way only"
    if is_opposite:
        return f"since '{used[0].word}' is the opposite of '{claim.word}'"
    return "since that is the same order, told another way"


def _quoted(clause: Clause) -> str:
    return f"'{spell(clause)}'"


def _prove_clause(facts: list[_Said], clause: Clause, is_all_read: bool) -> Proof | None:
    claims = read_statements(frame(clause))
    verdicts = list(_verdicts(facts, claims[0])) if claims else []
    sure = [each for each in verdicts if each.label != NEUTRAL]
    if len({each.label for each in sure}) > 1 or not (sure or (verdicts and is_all_read)):
        return None
    label, sources = (sure or verdicts)[0]
    used = [facts[place] for place in sorted(sources)] if sure else facts
    quotes = list(dict.fromkeys(_quoted(each.clause) for each in used))
    if not used or quotes == [_quoted(clause)]:
        return None
    verb, _, particle = _VERBS[label].partition(" ")
    verb = f"{verb}{'s' * (len(quotes) == 1)} {particle}".strip()
    reason = f"{' and '.join(quotes)} {verb} {_quoted(clause)}"
    rule = _rule([each.statement for each in used], claims[0], label)
    return Proof(label, f"{reason}, {rule}" if sure else reason)


def prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    """Order the degrees that the premise names, and judge each clause of the hypothesis by them."""
    read = [(clause, read_statements(frame(clause))) for clause in _clauses(premise)]
    facts = [_Said(statement, clause) for clause, statements in read for statement in statements]
    claims = list(_clauses(hypothesis))
    if (
        not facts
        or not claims
        or max(len(facts), len(claims)) > _MOST_FACTS
        or "?" in hypothesis.text
    ):
        return None
    is_all_read = all(statements for _, statements in read)
    proofs = [_prove_clause(facts, clause, is_all_read) for clause in claims]
    known = [proof for proof in proofs if proof]
    if contradicted := [proof for proof in known if proof.label == CONTRADICTION]:
        return contradicted[0]
    if len(known) < len(proofs):
        return None
    unsettled = (proof for proof in known if proof.label == NEUTRAL)
    return next(unsettled, Proof(ENTAILMENT, ", and ".join(proof.reason for proof in known)))


def _doubt(contrast: Contrast) -> str | None:
    """Readers differ on whether "not taller than" leaves room for a tie."""
    compares = all("than" in reading.parse.words for reading in contrast.readings)
    is_denied = any(all_of(reading).negations for reading in contrast.readings)
    return UNSETTLED if compares and is_denied and contrast.is_reordered else None


PHENOMENON = Phenomenon(obstacles=(UNSETTLED,), applies=applies, prove=prove, doubt=_doubt)
