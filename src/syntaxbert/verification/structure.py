"""Faults in a claim that reuses its source's words.

Each check compares the claim's `own` clause with the `other` that tells the same event in the
evidence, and returns a reason or nothing.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import permutations

from syntaxbert.preprocessing.meaning import lexicon
from syntaxbert.preprocessing.meaning.stance import ASSERTED, DENIED
from syntaxbert.reasoning.reading import Reading
from syntaxbert.verification.clauses import (
    COMMITMENTS,
    CONDITIONS,
    DOUBTS,
    REPORTS,
    WEAKENERS,
    Clause,
    find_clauses,
    find_condition,
    find_hedge,
    spelt,
    subtree,
    terms_of,
)
from syntaxbert.verification.sources import Passage, Sources
from syntaxbert.verification.terms import terms

_SHARED = 0.7  # The share of a clause's terms that another must have, to be about the same event.
_MUTUAL = set(terms("meet marry play face resemble merge match equal date tie share differ join"))
_DENIALS = lexicon.NEGATIONS | {"no", "none", "nobody", "nothing"}
# A claim with one of these words may have kept a negation, hedge or condition in another form.
_NEGATIVE = lexicon.DOWNWARD_ADVERBS | lexicon.DOWNWARD_PREDICATES | lexicon.EXCLUDING
_NEGATIVE |= _DENIALS | set("only free yet stop rather until unless".split())
_CAUTIOUS = WEAKENERS | DOUBTS | set("can should would if whether".split())
_CONDITIONAL = CONDITIONS | set("when once depend subject condition case some sometimes".split())
_PARTIAL = set("some most many several few usually often sometimes generally typically".split())
_TOTAL = set("all every always everyone".split())


def _quoted(clause: Clause, words: Iterable[int]) -> str:
    return f"“{spelt(clause.reading, words)}”"


def _uses(reading: Reading, words: Collection[str]) -> bool:
    return any(word in words for word in (*reading.parse.words, *reading.parse.lemmas))


def _swapped_roles(own: Clause, other: Clause) -> str | None:
    if own.predicate in _MUTUAL:
        return None
    for first, second in permutations(sorted(own.arguments.keys() & other.arguments.keys()), 2):
        moved = (own.role(first) - own.role(second)) & (other.role(second) - other.role(first))
        moved_back = (own.role(second) - own.role(first)) & (other.role(first) - other.role(second))
        is_pronoun = first == "subject" and not other.role(first) and moved == own.role(first)
        if moved and (moved_back or is_pronoun):
            one, two = (_quoted(other, other.arguments[role]) for role in (first, second))
            return f"The source has {one} and {two} the other way round."
    return None


def _other_name(own: Clause, other: Clause) -> str | None:
    role = "subject" if "subject" in own.arguments else "object"
    ours, theirs = (
        [word for word in each.arguments.get(role, ()) if each.reading.parse.xpos[word] == "NNP"]
        for each in (own, other)
    )
    if not all(each.reading.parse.is_finite(each.head) for each in (own, other)):
        return None  # Parsers often give an infinitive the wrong subject.
    is_same_deed = own.content - own.role(role) <= other.terms() | {own.predicate}
    if ours and theirs and is_same_deed and own.role(role).isdisjoint(other.terms()):
        verb, right = _quoted(other, [other.head]), _quoted(other, theirs)
        return f"In the source, {verb} goes with {right}, not {_quoted(own, ours)}."
    return None


def _dropped_hedge(own: Clause, other: Clause) -> str | None:
    hedge = find_hedge(other)
    cautious = _CAUTIOUS | ({"risk", "chance", "potential"} - set(other.reading.parse.lemmas))
    if hedge is None or _uses(own.reading, cautious):
        return None
    word = other.reading.parse.lemmas[hedge]
    is_future = word in COMMITMENTS and not own.reading.parse.xpos[own.head].endswith(("D", "N"))
    if is_future or _uses(own.reading, COMMITMENTS):
        return None
    if word not in WEAKENERS and _uses(own.reading, REPORTS | {"according"}):
        return None
    return f"The source qualifies this with {_quoted(other, [hedge])}."


def _dropped_condition(own: Clause, other: Clause) -> str | None:
    condition = find_condition(other)
    if not condition or _uses(own.reading, _CONDITIONAL):
        return None
    rest = set(range(len(other.reading.keys))) - set(condition)
    telling = terms_of(other.reading, condition) - terms_of(other.reading, rest)
    if telling.isdisjoint(terms(own.reading.text)):
        return f"The source sets a condition: {_quoted(other, condition)}."
    return None


def _changed_negation(own: Clause, other: Clause) -> str | None:
    for denying, asserting, side in ((other, own, "source"), (own, other, "claim")):
        reading, stances = denying.reading, denying.reading.marks.stances
        words = subtree(reading, denying.head, without=("acl", "advcl", "ccomp", "xcomp"))
        denied = terms_of(reading, [word for word in words if stances[word] == DENIED])
        denied -= terms_of(reading, [word for word in words if stances[word] != DENIED])
        is_asserted = asserting.reading.marks.stances[asserting.head] == ASSERTED
        is_shared = denied and len(denied & asserting.terms()) >= _SHARED * len(denied)
        if (
            is_shared
            and is_asserted
            and _uses(reading, _DENIALS)
            and not _uses(asserting.reading, _NEGATIVE)
        ):
            return f"Only the {side} has this in the negative."
    return None


def _widened(own: Clause, other: Clause) -> str | None:
    ours, theirs = (
        {each.reading.parse.words[word] for word in subtree(each.reading, each.head, ("conj",))}
        for each in (own, other)
    )
    if ours & _TOTAL and theirs & _PARTIAL and not (theirs & _TOTAL or ours & {*_PARTIAL, "not"}):
        return f"The source says “{min(theirs & _PARTIAL)}”, not “{min(ours & _TOTAL)}”."
    return None


def _time_order(reading: Reading) -> tuple[set[str], set[str]]:
    """Return the terms of what comes earlier and later, by the first "before" or "after"."""
    parse = reading.parse
    for word, spelling in enumerate(parse.words):
        if spelling in ("before", "after") and parse.base[word] in ("case", "mark"):
            phrase = set(subtree(reading, parse.heads[word]))
            inner = terms_of(reading, phrase - {word})
            outer = terms_of(reading, set(range(len(parse.words))) - phrase)
            earlier, later = (outer, inner) if spelling == "before" else (inner, outer)
            return earlier - later, later - earlier
    return set(), set()


def _reversed_order(own: Clause, other: Clause) -> str | None:
    (earlier, later), (first, second) = _time_order(own.reading), _time_order(other.reading)
    is_crossed = earlier & second and later & first and not (earlier & first or later & second)
    if is_crossed and _uses(own.reading, _NEGATIVE) == _uses(other.reading, _NEGATIVE):
        return "The source has these events in the other order."
    return None


_CHECKS = (
    *(_swapped_roles, _other_name, _dropped_hedge, _dropped_condition),
    *(_changed_negation, _widened, _reversed_order),
)


def compare_clauses(claim: Reading, evidence: Sequence[Reading]) -> list[str]:
    """Check each clause of a claim. Of equally close ones in the evidence, the kindest counts."""
    faults: list[str] = []
    candidates = [clause for reading in evidence for clause in find_clauses(reading)]
    for own in find_clauses(claim):
        wanted = own.content if len(own.content) > 1 else own.terms()
        same = [other for other in candidates if other.predicate == own.predicate]
        most = max((len(wanted & other.terms()) for other in same), default=0)
        if most and most >= _SHARED * len(wanted - {"say"}):
            closest = [other for other in same if len(wanted & other.terms()) == most]
            found = [[check(own, other) for check in _CHECKS] for other in closest]
            reasons = [list(filter(None, each)) for each in found]
            fewest = min(reasons, key=len)
            faults += fewest
    return faults


def compare_speakers(claim: str, evidence: Sequence[Passage], sources: Sources) -> list[str]:
    """Find words of a transcript that the claim gives to another of its speakers."""
    said = terms(claim)
    for passage in evidence:
        speaker, words = passage.sentence.speaker, set(terms(passage.sentence.text))
        if not speaker or not set(terms(speaker)).isdisjoint(said):
            continue
        for other in sorted(sources.speakers):
            name = terms(other)
            rest = set(said[len(name) :]) - set(terms(" ".join(REPORTS)))
            is_quoted = len(rest) > 1 and len(rest & words) >= _SHARED * len(rest)
            is_echoed = any(
                each.sentence.speaker == other and len(rest & set(each.terms)) * 2 >= len(rest)
                for each in evidence
            )
            is_addressed = not words.isdisjoint(name) or "you" in passage.text.lower()
            if name and said[: len(name)] == name and is_quoted and not (is_echoed or is_addressed):
                return [f"In the source, these are the words of {speaker}, not {other}."]
    return []
