"""Judge the quantities of two matched clauses, each in its context."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from syntaxbert.reasoning.phenomenon import Proof
from syntaxbert.reasoning.quantities.clauses import (
    AMOUNT,
    TIME,
    Clause,
    counted,
    keys_of,
    quantities_of,
)
from syntaxbert.reasoning.quantities.contexts import (
    ALLOWED,
    CONDITION,
    FIXED,
    NEGATED,
    REQUIRED,
    RESTRICTING,
    STATED,
    context,
    is_lasting,
)
from syntaxbert.reasoning.quantities.frames import FALLING, RISING, Match, with_unit_of
from syntaxbert.reasoning.quantities.intervals import (
    APPROXIMATE,
    AT_LEAST,
    AT_MOST,
    CLOCK,
    DELAY,
    DURATION,
    EXACT,
    LESS,
    MONEY,
    MORE,
    NUMBER,
    RANGE,
    UP_TO,
    Quantity,
)
from syntaxbert.reasoning.quantities.relations import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    Comparison,
    compare,
    is_same,
)
from syntaxbert.reasoning.quantities.units import TEMPERATURE
from syntaxbert.reasoning.reading import Reading

NON_ENTAILMENT = "non-entailment"
_LOWER, _UPPER = (MORE, AT_LEAST), (LESS, AT_MOST, UP_TO)
_OPPOSITE_BOUND = {MORE: AT_MOST, AT_MOST: MORE, LESS: AT_LEAST, AT_LEAST: LESS}
_OPPOSITE_LABEL = {ENTAILMENT: CONTRADICTION, CONTRADICTION: ENTAILMENT, NEUTRAL: NEUTRAL}
_COVERING = {
    NEGATED: "the denial of",
    CONDITION: "the condition",
    RESTRICTING: "a rule for",
    ALLOWED: "a limit of",
}


class Slot(NamedTuple):
    """Two quantities in the same place, and what stands around them."""

    given: Quantity
    claimed: Quantity
    context: str
    is_count: bool
    frame: Clause
    place: int


def _downward(slot: Slot) -> Proof | None:
    """What is said of a range of values is said of each part of it, and of nothing outside."""
    given, claimed = slot.given, slot.claimed
    is_threshold = given.bound == EXACT and not given.is_time  # "If you spend $50" covers $60.
    if is_threshold:
        if slot.context == NEGATED:
            return None
        given = replace(given, bound=AT_LEAST)
    if claimed.bound == EXACT and is_same(replace(given, bound=EXACT), claimed):
        found = compare(claimed, given) if given.bound in (AT_LEAST, AT_MOST) else None
    else:
        part, whole = (
            replace(each, bound=AT_MOST) if each.bound == UP_TO else each
            for each in (claimed, given)
        )
        found = compare(part, whole, is_count=slot.is_count)
    if not found or (is_threshold and found.label == ENTAILMENT):
        return None
    is_new_limit = (
        slot.context == ALLOWED and claimed.bound in _UPPER and claimed.dimension != DELAY
    )
    if is_new_limit and found.label == ENTAILMENT:  # "No more than 4 may enter" forbids more.
        return None
    covers = "covers" if found.label == ENTAILMENT else "does not cover"
    reason = f"{_COVERING[slot.context]} '{slot.given.text}' {covers} '{claimed.text}'"
    return Proof(ENTAILMENT if found.label == ENTAILMENT else NON_ENTAILMENT, reason)


def _as_read(slot: Slot) -> tuple[Quantity, Quantity] | None:
    """Settle the bounds that have two readings, or return None."""
    given, claimed = slot.given, slot.claimed
    before = slot.frame[slot.place - 1].key if slot.place else ""
    is_over = any(each.text.lower().startswith("over ") for each in (given, claimed))
    if is_over and given.dimension == DURATION and before != "be":  # "Repaid over 3 years."
        return None
    is_change = before in RISING | FALLING or before == "by"
    are_levels = {each.text.lower().startswith(("below", "above")) for each in (given, claimed)}
    if is_change and len(are_levels) > 1:  # "It fell below 5" is no fall of less than 5.
        return None
    if is_change and given.dimension == TEMPERATURE and given.unit != claimed.unit:
        return None
    is_after = given.dimension == DELAY and given.text.lower() == f"after {given.figure.lower()}"
    if is_after and claimed.marker != "before":  # "It stopped after an hour" names the moment.
        is_alike = claimed.text.lower() == f"after {claimed.figure.lower()}"
        return replace(given, bound=EXACT), replace(claimed, bound=EXACT) if is_alike else claimed
    return given, claimed


def _upward(slot: Slot) -> Proof | None:
    read = _as_read(slot)
    found = read and compare(*read, is_count=slot.is_count)
    if not read or not found:
        return None
    given, claimed = read
    is_future = "will" in keys_of(slot.frame)
    if is_future and (given.bound, claimed.bound) != (slot.given.bound, slot.claimed.bound):
        as_bounds = compare(slot.given, slot.claimed)  # Of the future, "after" may be a bound.
        if found.label != ENTAILMENT and (not as_bounds or as_bounds.label == ENTAILMENT):
            return None
        if as_bounds and found.label == CONTRADICTION != as_bounds.label:
            return Proof(NON_ENTAILMENT, found.reason)
    if slot.context == REQUIRED and given.bound != EXACT:
        return None if found.label == ENTAILMENT else Proof(NON_ENTAILMENT, found.reason)
    if slot.context == ALLOWED:
        return _possible(given, claimed, found)
    return Proof(*found)


def _possible(given: Quantity, claimed: Quantity, found: Comparison) -> Proof | None:
    """A hall that can hold 500 can hold 300, so only a larger claim is sure to fail."""
    if found.label == ENTAILMENT:
        return Proof(*found) if claimed.bound not in _UPPER or given.is_time else None
    is_beyond = compare(replace(given, bound=EXACT), replace(claimed, bound=AT_LEAST))
    if given.is_time or (is_beyond and is_beyond.label == CONTRADICTION):
        return Proof(NON_ENTAILMENT, found.reason)
    return None


def _judge_slot(slot: Slot) -> Proof | None:
    given, claimed = slot.given, slot.claimed
    if given.dimension == claimed.dimension == MONEY and given.unit != claimed.unit:
        reason = f"{given.figure} and {claimed.figure} are in different currencies"
        is_stated = slot.context == STATED and given.bound == claimed.bound == EXACT
        label = CONTRADICTION if is_stated else NON_ENTAILMENT
        return Proof(label, reason) if given.named == claimed.named else None
    if is_same(given, claimed):
        found = compare(given, claimed) if _as_read(slot) else None
        return found and Proof(*found)
    if slot.context == FIXED:
        return None
    is_limit = slot.context == ALLOWED and given.bound in (AT_MOST, UP_TO, RANGE)
    if is_limit or slot.context in (NEGATED, CONDITION, RESTRICTING):
        return _downward(slot)
    return _upward(slot)


def _slots(reading: Reading, sentence: Clause, matched: Match) -> list[Slot]:
    """Return the places where the two clauses write their quantities differently."""
    slots = []
    for place, own in matched.slots():
        given = with_unit_of(matched.given, place, matched.claimed[own]).quantity
        claimed = with_unit_of(matched.claimed, own, matched.given[place]).quantity
        if given and claimed and given.text.lower() != claimed.text.lower():
            noun = counted(matched.given, place)
            is_count = given.dimension == NUMBER and noun is not None
            where = context(reading, sentence, matched.given, place)
            slots.append(Slot(given, claimed, where, is_count, matched.given, place))
    return slots


def _is_reordered(matched: Match, slots: list[Slot]) -> bool:
    """Whether figures changed places, as they may in "1990 and 1995" or "4 by 6"."""
    keys = keys_of(matched.given)
    between = set(keys[slots[0].place : slots[-1].place])
    is_list = between <= {AMOUNT, TIME, "and", "or", "by", "x", "in", "on"} or len(slots) > 3
    return is_list or "respectively" in keys


def _is_one_of_many(matched: Match, slot: Slot) -> bool:
    """Whether the clause could be true of another value as well."""
    terms = matched.given
    if slot.frame[slot.place].key != TIME:
        return matched.is_narrower or "or" in keys_of(terms[: slot.place])
    is_habit = not any(term.is_past or term.key == "will" for term in terms)
    is_habit &= slot.given.dimension not in (CLOCK, DELAY)
    return is_habit or is_lasting(terms) or AMOUNT in keys_of(terms)


def _is_overreaching(matched: Match, slot: Slot) -> bool:
    """Whether it takes a limit on the whole from a count of a part: 3 black cats, under 4 cats."""
    is_limit = slot.claimed.bound in (*_UPPER, RANGE, *APPROXIMATE)
    return matched.is_narrower and is_limit and slot.frame[slot.place].key == AMOUNT


def judge(reading: Reading, sentence: Clause, matched: Match) -> Proof | None:
    """Say what the given clause makes of the claimed one. An echo gets an empty reason."""
    slots = _slots(reading, sentence, matched)
    proofs = [proof for slot in slots if (proof := _judge_slot(slot))]
    if len(proofs) < len(slots):
        return None
    failed = [pair for pair in zip(slots, proofs, strict=True) if pair[1].label != ENTAILMENT]
    if not failed:
        if any(_is_overreaching(matched, slot) for slot in slots):
            return None
        return Proof(ENTAILMENT, ", and ".join(proof.reason for proof in proofs))
    unequal = [slot for slot in slots if not is_same(slot.given, slot.claimed)]
    if len(unequal) > 1:
        # Two new figures may keep their proportion, and a later day may have an earlier hour.
        given = Counter(slot.given.named for slot in unequal)
        is_swap = given == Counter(slot.claimed.named for slot in unequal)
        if not is_swap or _is_reordered(matched, unequal):
            return None
    slot, proof = failed[0]
    times = [each for each in quantities_of(matched.claimed) if each.is_time]
    if slot.given.is_time and len(times) > 1 and any(each.bound != EXACT for each in times):
        return None
    if len(unequal) > 1:
        proof = Proof(proof.label, f"the figures have changed places, and {proof.reason}")
    is_open = _is_one_of_many(matched, slot) and proof.label == CONTRADICTION
    return Proof(NON_ENTAILMENT, proof.reason) if is_open else proof


def judge_denial(
    reading: Reading, sentence: Clause, given: Clause, claimed: Clause
) -> Proof | None:
    """Judge two frames of which one alone has "not", before its one bound."""
    is_given_denied = len(given) > len(claimed)
    denied, plain = (given, claimed) if is_given_denied else (claimed, given)
    rest = [term for term in denied if term.key != "not"]
    same = [(t.key, t.is_past) for t in rest] == [(t.key, t.is_past) for t in plain]
    if len(denied) != len(plain) + 1 or not same or len(quantities_of(plain)) != 1:
        return None
    negation = keys_of(denied).index("not")
    place = next(n for n, term in enumerate(plain) if term.quantity)
    (bounded,), (other,) = quantities_of(denied), quantities_of(plain)
    is_near = negation <= place and not any(t.tag[:2] == "NN" for t in plain[negation:place])
    where = context(reading, sentence, rest if is_given_denied else given, place)
    if (
        not is_near
        or where != STATED
        or bounded.bound not in _OPPOSITE_BOUND
        or (is_lasting(plain[:place]) and bounded.is_time)
    ):
        return None
    if is_given_denied:
        opposite = replace(
            bounded, bound=_OPPOSITE_BOUND[bounded.bound], text=f"not {bounded.text}"
        )
        found = compare(opposite, other)
        return found and Proof(*found)
    found = compare(other, bounded)
    return found and Proof(_OPPOSITE_LABEL[found.label], found.reason)
