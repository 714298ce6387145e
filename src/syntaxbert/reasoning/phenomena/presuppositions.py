"""What a sentence takes for granted, which holds under "not", under "if" and in a question."""

import re

from syntaxbert.preprocessing.meaning.lexicon import FACTIVES, HEDGES
from syntaxbert.preprocessing.meaning.parse import lemma
from syntaxbert.reasoning.granted import GOING_ON, Granted, find_granted
from syntaxbert.reasoning.phenomenon import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    Contrast,
    Phenomenon,
    Proof,
)
from syntaxbert.reasoning.reading import Reading, content
from syntaxbert.reasoning.stretch import Stretch, all_of

MAY_BE_GRANTED = "the premise may take the hypothesis for granted"
_WORD = re.compile(r"[^\W_]+")
_TRIGGER = re.compile(
    r"\b(?:again|stop|quit|ceas|finish|continu|keep|kept|g[ai]ve|start|beg[aiu]n|still|anymore|"
    r"longer|re[a-z-]{4}|kn[eo]w|notic|discover|forg[eo]t|aware|glad|sorry|happy|proud|surpris|why|"
    r"when|where|how|after|before|since|because|although|while|who|which|than|it(?: is| was))|"
    r"\?|'s\b|, (?:an?|the|my|our) ",
    re.IGNORECASE,
)
# What a hypothesis adds to place a fact in the past, or to leave its subject open.
_EARLIER = frozenset("before previously earlier formerly already once use past".split())
_SOMEONE = frozenset("someone somebody something".split())
_FREE = _EARLIER | _SOMEONE | {"didn", "hadn", "wasn", "weren"}
_PRONOUNS = frozenset("he she it they who which".split())


def _applies(premise: str, hypothesis: str) -> bool:
    if not _TRIGGER.search(premise):
        return False
    given = content(_WORD.findall(premise))
    given |= {lemma(word[2:]) for word in given if word.startswith("re")}
    return content(_WORD.findall(hypothesis)) - _FREE <= given


def _is_subject(fact: Granted, subject: Stretch) -> bool:
    if not fact.subject:
        return len(subject.keys) == 1 and subject.keys[0] in _SOMEONE
    if set(fact.subject.keys) <= _PRONOUNS and subject.parse.xpos[subject.places[-1]] == "NNP":
        # A pronoun stands for a name only where no other name comes before it.
        parse, before = fact.rest.parse, range(fact.subject.places[0])
        names = {parse.lemmas[place] for place in before if parse.xpos[place] == "NNP"}
        return names == set(subject.keys)
    if fact.subject.has_operator:
        return fact.subject.keys == subject.keys
    is_its_start = fact.subject.keys[: len(subject.keys)] == subject.keys
    return fact.subject.includes(subject) or (
        is_its_start and fact.is_nominal and fact.verb == "be"
    )


def _is_predicate(fact: Granted, rest: Stretch, may_be_shorter: bool) -> bool:
    said, first = fact.rest, rest.places[:1]
    if fact.is_nominal:
        if rest.keys[0] != fact.verb:
            return False
        rest = rest.without(first)
    elif fact.verb:
        # "Reopened" is matched by "opened", "was opened" and "was open".
        rest = rest.without(first) if rest.keys[0] == "be" and rest.keys[1:] else rest
        if rest.keys[0] != fact.verb:
            return False
        said, rest = said.without(said.places[:1]), rest.without(rest.places[:1])
        if not rest.keys:
            return may_be_shorter
    is_shorter = may_be_shorter and not said.has_operator and said.includes(rest)
    return said.keys == rest.keys or is_shorter


def _is_passive_of(fact: Granted, claim: Stretch) -> bool:
    """Whether the claim is "the shop was opened", where the fact is that someone reopened it."""
    if not fact.verb or fact.is_nominal or claim.keys[-2:] != ["be", fact.verb]:
        return False
    return len(claim.keys) > 2 and claim.keys[:-2] == fact.rest.keys[1 : len(claim.keys) - 1]


def _states(fact: Granted, whole: Stretch) -> bool:
    """Whether the hypothesis speaks of this fact, to affirm or to deny it."""
    timing = {at: key for at, key in whole.keyed.items() if key in _EARLIER}
    timing = {at: key for at, key in timing.items() if key not in fact.rest.keys}
    if fact.is_earlier:
        is_in_progress = fact.holds and not fact.verb and whole.is_past
        if not (timing or is_in_progress):
            return False
    elif timing or not (fact.is_nominal or fact.rest.fits_tense(whole)):
        return False
    # "In the past" brings its preposition, and "before then" all that follows.
    opening = [at - 2 for at, key in timing.items() if key == "past"]
    ending = next((at for at, key in timing.items() if key == "before"), len(whole.parse.words))
    claim = whole.without([*timing, *opening, *range(ending, len(whole.parse.words))])
    keyed, may_be_shorter = list(claim.keyed), fact.holds != whole.is_negated
    if _is_passive_of(fact, claim):
        return True
    for size in range(1, len(keyed)):
        subject, rest = Stretch(claim.reading, keyed[:size]), Stretch(claim.reading, keyed[size:])
        if _is_predicate(fact, rest, may_be_shorter) and _is_subject(fact, subject):
            return True
    return False


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    claim = all_of(hypothesis)
    if hypothesis.is_question or len(claim.negations) > 1:
        return None
    for fact in find_granted(premise):
        is_plain = fact.rest.keys and not (fact.verb and fact.rest.negations)
        if is_plain and _states(fact, claim):
            is_affirmed = fact.holds != fact.rest.is_negated
            label = ENTAILMENT if is_affirmed != claim.is_negated else CONTRADICTION
            return Proof(label, f"{fact.trigger.quoted} takes for granted {_worded(fact)}")
    return _prove_asked(all_of(premise), claim) if premise.is_question else None


def _prove_asked(question: Stretch, claim: Stretch) -> Proof | None:
    """What a plain question asks is the one thing that it does not take for granted."""
    is_plain = question.fits(r"(?:did|do|does|is|are|was|were|has|have|will|can) (?!not )[^.]+")
    ours, theirs = ([key for key in each.keys if key != "be"] for each in (question, claim))
    if is_plain and sorted(ours) == sorted(theirs):
        return Proof(NEUTRAL, f"{question.quoted} is only asked, and not answered")
    return None


def _worded(fact: Granted) -> str:
    subject = fact.subject.quoted if fact.subject else "someone or something"
    if fact.is_nominal:
        return f"that {subject} {'is' if fact.verb == 'be' else 'has'} {fact.rest.quoted}"
    said = f"'{fact.verb}'" if fact.verb else fact.rest.quoted
    if fact.is_earlier:
        return f"that {said} {'held' if fact.holds else 'did not hold'} at an earlier time"
    return f"that {said} holds of {subject}"


def may_take_for_granted(given: Stretch, claim: Stretch) -> bool:
    """Whether the claim leaves out a manner, a comparison, or a verb such as "keep" or "regret"."""
    parse = given.parse
    for place, key in given.keyed.items():
        is_manner = key.endswith("ly") and 0 <= parse.heads[place] < place and key not in HEDGES
        takes_gerund = "VBG" in parse.xpos[place + 1 : place + 3]
        is_trigger = key in GOING_ON | FACTIVES | {"give", "while", "when"} and takes_gerund
        if (is_manner or is_trigger or key == "than") and key not in claim.keys:
            return True
    return False


def _doubt(contrast: Contrast) -> str | None:
    if contrast.premise.is_question and not contrast.hypothesis.is_question:
        return MAY_BE_GRANTED
    clues = (each.clue for each in contrast.differences if each.clue["type"] == "shift")
    is_lifted = any(clue["stance"] == "asserted" != clue["former_stance"] for clue in clues)
    given, claim = map(all_of, contrast.readings)
    return MAY_BE_GRANTED if is_lifted and may_take_for_granted(given, claim) else None


PHENOMENON = Phenomenon(obstacles=(MAY_BE_GRANTED,), applies=_applies, prove=_prove, doubt=_doubt)
