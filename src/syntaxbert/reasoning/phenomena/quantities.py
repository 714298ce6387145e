"""Numbers, units, dates and times: the answer is computed, where nothing else differs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from syntaxbert.reasoning.phenomenon import Phenomenon, Proof
from syntaxbert.reasoning.quantities.clauses import (
    AMOUNT,
    TIME,
    Clause,
    counted,
    first_verb,
    keys_of,
    quantities_of,
    sentences,
    spell,
    split,
)
from syntaxbert.reasoning.quantities.frames import frame, match
from syntaxbert.reasoning.quantities.intervals import Quantity
from syntaxbert.reasoning.quantities.reader import find_quantities
from syntaxbert.reasoning.quantities.relations import CONTRADICTION, ENTAILMENT
from syntaxbert.reasoning.quantities.slots import NON_ENTAILMENT, judge, judge_denial
from syntaxbert.reasoning.quantities.spans import (
    LENGTH_WORDS,
    after_reckoning,
    prove_period,
    restatements,
)
from syntaxbert.reasoning.quantities.vocabulary import has_own_words, may_have_figure, stems
from syntaxbert.reasoning.reading import Reading

_FREE_STEMS = stems(*LENGTH_WORDS)
_RIVALS = "the premise's figures are paired as in"
_LONGEST_SENTENCE, _MOST_MATCHES = 150, 8  # In terms, and in clauses. They bound the time taken.
_LONGEST_HYPOTHESIS = 600  # Characters.
# With one of these, a figure elsewhere in the premise may change the one in hand.
_UPDATING = frozenset("more another additional extra remain rest then other plus also".split())


class _Fact(NamedTuple):
    """The frame of a clause that the premise asserts, where it stands, and any reckoning in it."""

    terms: Clause
    clause: Clause
    sentence: Clause
    reckoning: str = ""


def applies(premise: str, hypothesis: str) -> bool:
    """Whether both texts have quantities, and the hypothesis has no other word of its own."""
    if len(hypothesis) > _LONGEST_HYPOTHESIS or not may_have_figure(hypothesis):
        return False
    if has_own_words(hypothesis, premise, _FREE_STEMS):
        return False
    found, wanted = find_quantities(premise), find_quantities(hypothesis)
    is_new = not {each.text.lower() for each in wanted} <= {each.text.lower() for each in found}
    return bool(found and wanted) and (is_new or _has_rivals(found, wanted))


def _has_rivals(found: Sequence[Quantity], wanted: Sequence[Quantity]) -> bool:
    """Whether the premise has two figures that might be taken for each other."""
    counts = Counter(each.dimension for each in found)
    return any(counts[each.dimension] > 1 for each in wanted)


def _has_quantity(terms: Clause) -> bool:
    return bool(quantities_of(terms))


def _facts(given: list[Clause]) -> Iterator[_Fact]:
    for sentence in given:
        clauses = split(sentence, _has_quantity)
        for clause in [sentence] if len(clauses) == 1 else [sentence, *clauses]:
            terms = frame(clause)
            yield _Fact(terms, clause, sentence)
            yield from (_Fact(each, clause, sentence, how) for each, how in restatements(terms))


def _verb(terms: Clause) -> str:
    return terms[first_verb(terms) or 0].key


def _may_add_up(facts: list[_Fact], fact: _Fact, claimed: Clause) -> bool:
    """Whether another figure of the premise may count the same thing, so that a sum is meant."""
    amounts = [place for place, term in enumerate(fact.terms) if term.key == AMOUNT]
    figures = {each.named for each in quantities_of(fact.sentence)}
    if not amounts or fact.reckoning or figures >= {each.named for each in quantities_of(claimed)}:
        return False
    own = quantities_of(fact.terms)
    nouns = {noun.key for place in amounts if (noun := counted(fact.terms, place))}
    for other in facts:
        terms = other.terms
        rivals = [n for n, t in enumerate(terms) if t.key == AMOUNT and t.quantity not in own]
        if not rivals or other.reckoning:
            continue
        if _UPDATING & set(keys_of(other.sentence)) - set(keys_of(claimed)):
            return True
        # "Tom is 30, and Ann is 25" sets two things side by side, and adds nothing up.
        is_parallel = other.sentence is fact.sentence and _verb(terms) == _verb(fact.terms)
        is_parallel &= terms[0].tag != "PRP" and terms[0].key != fact.terms[0].key
        is_whole = len(terms) > len(fact.terms) and terms[: len(fact.terms)] == fact.terms
        others = [counted(terms, place) for place in rivals]
        is_alike = not nouns or any(not noun or noun.key in nouns for noun in others)
        if is_alike and not is_parallel and not is_whole:
            return True
    return False


def _prove_from(premise: Reading, fact: _Fact, claimed: Clause) -> Iterator[Proof | None]:
    """Yield nothing if the fact is about something else, and None if it leaves the claim unsure."""
    if matched := match(premise, fact.terms, claimed):
        proof = judge(premise, fact.sentence, matched)
        if proof and fact.reckoning:
            yield Proof(proof.label, after_reckoning(fact.reckoning, proof.reason))
        elif proof or not fact.reckoning:
            yield proof
    elif not fact.reckoning:
        proof = prove_period(fact.terms, claimed)
        proof = proof or judge_denial(premise, fact.sentence, fact.terms, claimed)
        if proof:
            yield proof


def _prove_clause(premise: Reading, facts: list[_Fact], clause: Clause) -> Proof | None:
    claimed = frame(clause)
    found = [(fact, proof) for fact in facts for proof in _prove_from(premise, fact, claimed)]
    proofs = [(fact, proof) for fact, proof in found if proof]
    for fact, proof in proofs:
        if proof.label != ENTAILMENT:
            continue
        if proof.reason:
            return None if _is_updated(facts, fact, claimed) else proof
        has_rivals = _has_rivals(quantities_of(fact.sentence), quantities_of(claimed))
        has_rivals &= len(fact.terms) == len(claimed) and not _is_updated(facts, fact, claimed)
        return Proof(ENTAILMENT, f"{_RIVALS} '{spell(clause)}'" if has_rivals else "")
    if not proofs or len(proofs) < len(found) or len(proofs) > _MOST_MATCHES:
        return None
    if any(_may_add_up(facts, fact, claimed) for fact, _ in proofs):
        return None
    labels = {proof.label for _, proof in proofs}
    is_repeated = len(proofs) > 1 and TIME in keys_of(claimed)  # What happened twice may recur.
    if len(labels) > 1 or (is_repeated and labels == {CONTRADICTION}):
        return Proof(NON_ENTAILMENT, proofs[0][1].reason)
    fact, proof = proofs[0]
    if len(quantities_of(fact.sentence)) > len(quantities_of(claimed)) and not fact.reckoning:
        return Proof(proof.label, f"the premise has '{spell(fact.clause)}', and {proof.reason}")
    return proof


def _is_updated(facts: list[_Fact], fact: _Fact, claimed: Clause) -> bool:
    """Whether the premise goes on to change an amount, as in "She has 5. She gives 2 away"."""
    later = (other for other in facts if other.sentence[0].words > fact.sentence[0].words)
    has_more = any(
        AMOUNT in keys_of(other.terms) and other.terms[0].tag == "PRP" for other in later
    )
    is_added = _UPDATING & set(keys_of(fact.sentence)) - set(keys_of(fact.terms))
    return AMOUNT in keys_of(claimed) and (has_more or bool(is_added))


def prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    """Compute the answer, if each clause of the hypothesis has its like in the premise."""
    given = sentences(premise)
    if max(map(len, given), default=0) > _LONGEST_SENTENCE:
        return None
    facts = [fact for fact in _facts(given) if _has_quantity(fact.terms)]
    proofs: list[Proof | None] = []
    for sentence in sentences(hypothesis):
        if not _has_quantity(sentence):
            return None
        clauses = split(sentence, _has_quantity)
        whole = _prove_clause(premise, facts, sentence)
        parts = [_prove_clause(premise, facts, each) for each in clauses] if clauses[1:] else []
        is_reordered = parts and all(each and each.label == ENTAILMENT for each in parts)
        is_settled = whole and (whole.label == ENTAILMENT or not is_reordered)
        proofs += [whole] if is_settled or not parts else parts
    known = [proof for proof in proofs if proof]
    failed = [proof for proof in known if proof.label != ENTAILMENT]
    if failed:
        is_sure = len(known) == len(proofs) and len({each.label for each in failed}) == 1
        return failed[0] if is_sure else Proof(NON_ENTAILMENT, failed[0].reason)
    if len(known) < len(proofs):
        return None
    reasons = dict.fromkeys(proof.reason for proof in known if proof.reason)
    is_same_text = keys_of(frame(given[0])) == keys_of(frame(sentences(hypothesis)[0]))
    is_echo = is_same_text and all(reason.startswith(_RIVALS) for reason in reasons)
    return Proof(ENTAILMENT, ", and ".join(reasons)) if reasons and not is_echo else None


PHENOMENON = Phenomenon(applies=applies, prove=prove)
