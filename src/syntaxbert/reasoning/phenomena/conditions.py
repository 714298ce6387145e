"""Sentences that make one thing depend on another: "if", "only if", "unless", "not without"."""

from typing import NamedTuple

from syntaxbert.reasoning.events import Event, event_of, is_same_event, restates
from syntaxbert.reasoning.phenomena.presuppositions import may_take_for_granted
from syntaxbert.reasoning.phenomenon import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NON_ENTAILMENT,
    Phenomenon,
    Proof,
)
from syntaxbert.reasoning.reading import Reading, content
from syntaxbert.reasoning.stretch import Stretch, all_of

_IF = (
    "if and only if|only if|only when|if|unless|as long as|so long as|provided that|provided|"
    "providing|on condition that|on the condition that|whenever|assuming that|assuming"
)
_CONDITIONALS = (
    rf"(?P<opener>{_IF}|when|should) (?P<condition>.+?) (?:, then|,|then) (?P<main>.+)",
    rf"(?P<main>.+?) (?:, )?(?:but )?(?P<opener>{_IF}|when) (?P<condition>.+)",
)
# Before "if", these make it a question, a comparison or a concession.
_NO_CONDITION = frozenset(
    "even as ask wonder know see check sure unclear doubt tell decide".split()
)
# "There is tea if you want some" says that there is tea.
_COURTESY = (
    r"(?:you|anyone|anybody) (?:would )?(?:wants?|likes?|wish|prefer|ask me|think about it)\b.*|"
    r"i (?:may|remember|recall)\b.*|you (?:will|please|must know)"
)


class _Part(NamedTuple):
    """An event, and whether it is said to happen."""

    event: Event
    holds: bool

    def denied(self) -> "_Part":
        return _Part(self.event, not self.holds)

    def is_same(self, other: "_Part") -> bool:
        return self.holds == other.holds and is_same_event(self.event, other.event)


class _Conditional(NamedTuple):
    opener: Stretch
    condition: _Part
    main: _Part

    def implications(self) -> list[tuple[_Part, _Part]]:
        """Return each "if A, then B" that follows, with its contrapositive."""
        opener, condition, main = self.opener.text, self.condition, self.main
        stated = [] if opener.startswith("only") else [(condition, main)]
        if "only" in opener:
            stated.append((main, condition))
        if opener == "unless":
            stated = [(condition.denied(), main)]
        return stated + [(then.denied(), given.denied()) for given, then in stated]


def _part(clause: Stretch) -> _Part:
    return _Part(event_of(clause), not clause.is_negated)


def _conditional(reading: Reading) -> _Conditional | None:
    whole = all_of(reading)
    parts = whole.match(*_CONDITIONALS)
    if not parts or reading.is_question:
        return None
    opener, condition, main = parts["opener"], parts["condition"], parts["main"]
    if not (main.keys and condition.keys) or condition.fits(_COURTESY):
        return None
    if main.places[0] < opener.places[0] and _NO_CONDITION & set(main.keys[-2:]):
        return None
    if main.fits(r".* (?:, (?:and|but|so)|;) .*|.* (?:am|is|are|was|were)"):
        return None
    if opener.text in ("when", "provided", "providing") and not _is_habit(condition):
        return None
    if "only" in main.words and opener.text in ("if", "when"):  # "It only works if it is dry."
        only = Stretch(reading, [main.places[main.words.index("only")]])
        opener, main = only + opener, main.without(only.places)
    return _Conditional(opener, _part(condition), _part(main))


def _is_habit(clause: Stretch) -> bool:
    return clause.is_past is not True and any(map(clause.parse.has_subject, clause.places))


def _is_contrary_to_fact(conditional: _Conditional) -> bool:
    condition, main = conditional.condition.event.clause, conditional.main.event.clause
    is_unreal = main.fits(r".*\b(?:would|could) (?:not |never )?have\b.*")
    return conditional.opener.text == "if" and "had" in condition.words and is_unreal


def _prove_plain(given: _Conditional, claim: Stretch) -> Proof | None:
    """Judge a hypothesis that asserts one half of a conditional."""
    claimed = event_of(claim)
    if not content(claim.words) <= content(given.opener.parse.words):
        return None
    for part in (given.condition, given.main):
        clause = part.event.clause
        is_same = is_same_event(part.event, claimed)
        if is_same and _is_contrary_to_fact(given) and "would" not in claim.words:
            label = CONTRADICTION if claimed.is_negated == clause.is_negated else ENTAILMENT
            return Proof(label, f"{clause.quoted} is supposed contrary to fact")
        if may_take_for_granted(clause, claim):
            return None
        is_hedged = {"may", "might", "could", "can", "sometimes"} & (
            set(claim.words) - set(clause.words)
        )
        if restates(part.event, claimed) and not is_hedged and given.opener.text != "when":
            role = "is only supposed" if part is given.condition else "is not asserted outright"
            return Proof(NON_ENTAILMENT, f"with {given.opener.quoted}, {clause.quoted} {role}")
    return None


def _prove_conditional(given: _Conditional, claimed: _Conditional) -> Proof | None:
    ours, theirs = (given.condition.event, given.main.event), (claimed.condition, claimed.main)
    is_shared = [[is_same_event(event, part.event) for part in theirs] for event in ours]
    if is_shared not in ([[True, False], [False, True]], [[False, True], [True, False]]):
        return None
    if any(event.clause.has_quantifier for event in ours):
        return None
    stated = given.implications()
    follows = all(
        any(first.is_same(old) and then.is_same(new) for old, new in stated)
        for first, then in claimed.implications()
    )
    condition, main = ours[0].clause.quoted, ours[1].clause.quoted
    if follows:
        return Proof(ENTAILMENT, f"both sentences tie {main} to {condition} in the same way")
    if given.opener.fits(r".*(?:long as|provid|condition).*"):
        return None  # These often mean "only if" as well.
    if given.opener.text == "unless":
        if is_shared[0][0] and claimed.main.holds != given.main.holds:
            return None  # "We go unless it rains" suggests that we stay if it rains.
        return Proof(
            NON_ENTAILMENT, f"'unless' says {main} only for the case that {condition} is false"
        )
    if given.opener.text.startswith("only"):
        return Proof(
            NON_ENTAILMENT, f"'only' makes {condition} needed for {main}, and says no more"
        )
    if is_shared[0][0] and claimed.condition.holds == given.condition.holds:
        is_opposed = claimed.main.holds != given.main.holds and "unless" not in claimed.opener.text
        if is_opposed:
            return Proof(CONTRADICTION, f"where {condition}, the premise says {main}")
    is_converse = claimed.condition.holds == given.main.holds and not is_shared[0][0]
    label = NEUTRAL if is_converse else NON_ENTAILMENT
    return Proof(label, f"{condition} is enough for {main}, but need not be the only way to it")


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    if not (given := _conditional(premise)):
        return None
    if claimed := _conditional(hypothesis):
        return _prove_conditional(given, claimed)
    return _prove_plain(given, all_of(hypothesis))


PHENOMENON = Phenomenon(prove=_prove)
