"""What a sentence takes for granted, which holds under "not", under "if" and in a question."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import FACTIVES
from syntaxbert.preprocessing.meaning.overlap import content
from syntaxbert.preprocessing.meaning.reading import Reading
from syntaxbert.preprocessing.meaning.stretch import Stretch, phrase_of
from syntaxbert.preprocessing.phenomena.phenomenon import (
    CONTRADICTION,
    ENTAILMENT,
    Phenomenon,
    Proof,
)

_WORD = re.compile(r"[^\W_]+")
_TRIGGER = re.compile(
    r"\b(?:again|stop|quit|ceas|finish|continu|resum|keep|kept|gave up|still|anymore|longer|"
    r"kn[eo]w|reali[sz]|regret|notic|discover|remember|recall|forg[eo]t|aware|glad|sorry|happy|"
    r"proud|surpris|found out|why|when|where|how|after|before|since|because|while|who|which|"
    r"than|both)|'s\b|ly\b|[,?]",
    re.IGNORECASE,
)
# What a hypothesis adds to place a fact in the past, or to leave its subject open.
_EARLIER = frozenset(
    "before previously earlier formerly already once use past point time least prior".split()
)
_SOMEONE = frozenset("someone somebody something somewhere".split())
_FREE = _EARLIER | _SOMEONE | content(["exist", "own", "two", "exactly", "didn", "hadn", "wasn"])
_ENDING = frozenset("stop quit cease finish continue resume".split())
_FACTIVES = (FACTIVES - {"learn", "understand", "admit", "acknowledge", "reveal"}) | {"please"}
_OPENERS = frozenset("after since because although while when before".split())
_ASKING = frozenset("why when where how".split())
_PRONOUNS = frozenset("i you he she it we they".split())


class _Granted(NamedTuple):
    """A fact, and the words that take it for granted.

    Attributes:
        subject: None where it is someone or something.
        is_earlier: whether it holds of an earlier time alone.
    """

    trigger: Stretch
    subject: Stretch | None
    rest: Stretch
    is_earlier: bool = False
    verb: tuple[str, ...] = ()


def _applies(premise: str, hypothesis: str) -> bool:
    if not _TRIGGER.search(premise):
        return False
    return content(_WORD.findall(hypothesis)) - _FREE <= content(_WORD.findall(premise))


def _subject(reading: Reading, verb: int) -> Stretch | None:
    """Return a verb's subject, or else that of the nearest verb above it."""
    parse = reading.parse
    while verb >= 0:
        if subjects := parse.children(verb, "nsubj", "nsubj:pass"):
            return phrase_of(reading, subjects[0])
        if parse.base[verb] not in ("xcomp", "advcl", "conj"):
            break
        verb = parse.heads[verb]
    return None


def _predicate(reading: Reading, verb: int, *without: int) -> Stretch:
    """Return a clause less its subject, its opening word and some other dependents."""
    parse = reading.parse
    apart = [*parse.children(verb, "nsubj", "nsubj:pass", "mark", "parataxis"), *without]
    apart += [word for word in parse.below[verb] if parse.xpos[word] == "WRB"]
    gone = {place for word in apart for place in phrase_of(reading, word).places}
    return phrase_of(reading, verb).without(gone)


def _clause(
    reading: Reading, trigger: int, verb: int, is_earlier: bool = False
) -> Iterator[_Granted]:
    if subject := _subject(reading, verb):
        yield _Granted(Stretch(reading, [trigger]), subject, _predicate(reading, verb), is_earlier)


def _from_verbs(reading: Reading, word: int) -> Iterator[_Granted]:
    """Yield the complements of "stop" and "know", and of their like."""
    parse, lemma = reading.parse, reading.parse.lemmas[word]
    for below in parse.children(word, "xcomp", "ccomp", "advcl"):
        is_gerund = parse.xpos[below] == "VBG" and parse.base[below] == "xcomp"
        openers = parse.introducers(below)
        if lemma in _ENDING and is_gerund and not parse.children(word, "obj"):
            yield from _clause(reading, word, below, is_earlier=True)
        is_fact = parse.base[below] == "ccomp" and openers <= {"that", "why"}
        is_fact &= phrase_of(reading, below).places[:1] in ([word + 1], [word + 2])
        # "I don't know that it is" doubts it.
        is_doubt = lemma == "know" and parse.spelled(word, "nsubj") & {"i", "we"}
        is_factive = {lemma, parse.words[word]} & _FACTIVES and not is_doubt
        if is_factive and (is_gerund or is_fact):
            yield from _clause(reading, word, below)


def _from_clauses(reading: Reading, verb: int) -> Iterator[_Granted]:
    """Yield a clause of time or cause, and what a question asks the reason or the time of."""
    parse, openers = reading.parse, reading.parse.introducers(verb)
    opener = next((word for word in parse.below[verb] if parse.words[word] in openers), None)
    if opener is None or parse.spelled(verb, "aux") & {"will", "would", "could", "can", "should"}:
        return
    main = parse.heads[verb]
    if main < 0:
        is_suggestion = parse.spelled(verb, "advmod") & {"n't", "not"} and "do" in parse.words
        if openers & _ASKING and reading.is_question and not is_suggestion:
            yield from _clause(reading, opener, verb)
    elif parse.base[verb] == "advcl" and openers & _OPENERS:
        timed = phrase_of(reading, verb if parse.is_finite(verb) else main)
        is_prevented = "before" in openers and parse.lemmas[main] in ("die", "stop", "leave")
        if (timed.is_past or openers & {"because", "although"}) and not is_prevented:
            yield from _clause(reading, opener, verb)


def _from_adverbs(reading: Reading, adverb: int) -> Iterator[_Granted]:
    """Yield what happened before, given "again" or "no longer"."""
    parse, word = reading.parse, reading.parse.words[adverb]
    verb = parse.heads[adverb]
    is_ended = word == "longer" and parse.words[adverb - 1] == "no"
    if verb < 0 or not (word in ("again", "anymore", "still") or is_ended):
        return
    denials = [each for each in parse.below[verb] if parse.words[each] in ("not", "n't", "never")]
    others = parse.children(verb, "advcl") + [w for w in parse.below[verb] if parse.xpos[w] == "MD"]
    if (subject := _subject(reading, verb)) and not (word == "still" and denials):
        rest = _predicate(reading, verb, adverb, *denials, *others)
        yield _Granted(Stretch(reading, [adverb]), subject, rest.without([adverb - is_ended]), True)


def _from_nouns(reading: Reading, word: int) -> Iterator[_Granted]:
    """Yield a remark between commas, and that an owner has what is said to be theirs."""
    parse, head = reading.parse, reading.parse.heads[word]
    label, phrase = parse.labels[word], phrase_of(reading, word)
    if head < 0 or not phrase:
        return
    noun = phrase_of(reading, head).without(parse.children(head, "case"))
    before = Stretch(reading, (place for place in noun.places if place <= head))
    is_set_off = parse.words[phrase.places[0] - 1] == ","
    if (
        label == "acl:relcl"
        and is_set_off
        and parse.spelled(word, "nsubj", "nsubj:pass") & {"who", "which"}
    ):
        yield _Granted(Stretch(reading, phrase.places[:1]), before, _predicate(reading, word))
    elif label == "appos" and is_set_off and phrase.words[0] in ("a", "an", "the", "my", "our"):
        yield _Granted(phrase, before, phrase, verb=("be",))
    elif label == "nmod:poss" and parse.children(word, "case") and parse.xpos[head][:2] == "NN":
        owner = phrase.without(parse.children(word, "case"))
        yield _Granted(before, owner, before.without(phrase.places), verb=("have",))


def _granted(reading: Reading) -> Iterator[_Granted]:
    for word in range(len(reading.keys)):
        for find in (_from_verbs, _from_clauses, _from_adverbs, _from_nouns):
            yield from find(reading, word)


def _states(fact: _Granted, hypothesis: Reading) -> bool:
    """Whether the hypothesis speaks of this fact, to affirm or to deny it."""
    claim = Stretch(hypothesis)
    timing = [
        at for at, key in claim.keyed.items() if key in _EARLIER and key not in fact.rest.keys
    ]
    if fact.is_earlier and not (timing or claim.is_past):
        return False
    if timing and not (fact.is_earlier or claim.is_past):
        return False
    claim = claim.without(timing)
    keyed = list(claim.keyed)
    for size in range(1, len(keyed)):
        subject = Stretch(hypothesis, keyed[:size])
        is_pronoun = fact.subject and set(fact.subject.keys) <= _PRONOUNS
        is_subject = (
            fact.subject and fact.subject.includes(subject) and not fact.subject.has_operator
        )
        is_named = is_pronoun and set(subject.keys) <= set(
            fact.rest.reading.keys[: fact.trigger.places[0]]
        )
        if not (is_subject or is_named) or claim.keys[size : size + len(fact.verb)] != list(
            fact.verb
        ):
            continue
        rest = claim.without(keyed[: size + len(fact.verb)])
        is_exact = fact.rest.keys == rest.keys
        is_plain = not (fact.rest.has_operator or claim.negations)
        if is_exact or (is_plain and fact.rest.includes(rest)):
            return bool(fact.is_earlier or fact.verb or fact.rest.fits_tense(claim))
    return False


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    if hypothesis.is_question:
        return None
    for fact in _granted(premise):
        if fact.subject and fact.rest.keys and _states(fact, hypothesis):
            is_same = fact.rest.is_negated == Stretch(hypothesis).is_negated
            when = " at an earlier time" if fact.is_earlier else ""
            stated = f"{fact.rest.quoted} of {fact.subject.quoted}{when}"
            reason = f"{fact.trigger.quoted} takes for granted {stated}"
            return Proof(ENTAILMENT if is_same else CONTRADICTION, reason)
    return None


PHENOMENON = Phenomenon(applies=_applies, prove=_prove)
