"""The facts that a sentence takes for granted, each with the words that trigger it."""

from collections.abc import Iterator
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import FACTIVES
from syntaxbert.preprocessing.meaning.parse import lemma
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import Stretch, all_of, phrase_of

GOING_ON = frozenset("stop quit cease finish continue resume keep".split())
_BEGINNING = frozenset("start begin".split())
_FACTIVES = FACTIVES - {"learn", "understand", "admit", "acknowledge", "reveal"}
_OPENERS = frozenset("after since because although while when before".split())
_ASKING = frozenset("why when where how".split())
_TELLING = frozenset("know understand explain remember forget realize realise discover".split())
# In these "re" does not mean "again".
_NOT_REPEATED = frozenset(
    """remove report repair release return review recover resign reserve resent relate retire recall
    request research refuse reform react recite record represent relay relive remind repeal replace
    repress reprove resolve resort restrain retail retreat remark refine relieve rebuff repay
    refund reply reside recede repose redress restore""".split()
)
_CLEFT = (
    r"(?:.* )?it (?:is|was) (?:not )?(?P<focus>(?:(?!it )\S+ ){1,8}?)(?P<gap>who|that) (?P<rest>.+)"
)


class Granted(NamedTuple):
    """A fact.

    Attributes:
        subject: empty where it is someone or something.
        rest: what is said of the subject.
        verb: the key that a statement of the fact has in place of the first of `rest`, or with
            `is_nominal` before it.
        is_earlier: whether it holds of an earlier time alone.
        holds: False where it is taken for granted that it was not so.
    """

    trigger: Stretch
    subject: Stretch
    rest: Stretch
    verb: str = ""
    is_nominal: bool = False
    is_earlier: bool = False
    holds: bool = True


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
    """Return a clause less its subject, what stands before that, and some other dependents."""
    parse = reading.parse
    subjects = parse.children(verb, "nsubj", "nsubj:pass")
    apart = [*subjects, *parse.children(verb, "mark", "parataxis"), *without]
    fronted = (word for word in parse.below[verb] if subjects and word < subjects[0])
    apart += [word for word in fronted if parse.base[word] not in ("aux", "cop")]
    apart += [word for word in parse.below[verb] if parse.xpos[word] == "WRB"]
    apart += [word for word in parse.children(verb, "conj") if parse.has_subject(word)]
    gone = {place for word in apart for place in phrase_of(reading, word).places}
    return phrase_of(reading, verb).without(gone)


def _clause(reading: Reading, trigger: int, verb: int) -> list[Granted]:
    subject = _subject(reading, verb)
    if not subject:
        return []
    return [Granted(Stretch(reading, [trigger]), subject, _predicate(reading, verb))]


def _from_verbs(reading: Reading, word: int) -> Iterator[Granted]:
    """Yield the complements of "stop", "start" and "know", and of their like."""
    parse, key = reading.parse, reading.parse.lemmas[word]
    is_going_on = key in GOING_ON or parse.lemmas[word : word + 2] == ["give", "up"]
    # "I don't know that it is" doubts it.
    is_doubt = key == "know" and parse.spelled(word, "nsubj") & {"i", "we"}
    is_factive = {key, parse.words[word]} & _FACTIVES and not is_doubt
    for below in parse.children(word, "xcomp", "ccomp", "advcl"):
        openers, facts = parse.introducers(below), _clause(reading, word, below)
        follows = phrase_of(reading, below).places[:1] in ([word + 1], [word + 2])
        is_gerund = parse.xpos[below] == "VBG" and not parse.has_subject(below) and not openers
        is_infinitive = openers == {"to"} and key in ("continue", "cease", *_BEGINNING)
        if not follows or parse.children(word, "obj"):
            continue
        if (is_going_on or key in _BEGINNING) and (is_gerund or is_infinitive):
            yield from (each._replace(is_earlier=True, holds=is_going_on) for each in facts)
        is_fact = parse.base[below] == "ccomp" and openers <= {"that"}
        is_answer = key in _TELLING and openers & _ASKING and phrase_of(reading, below).is_past
        if (is_factive and (is_gerund or is_fact)) or is_answer:
            yield from facts


def _from_prefix(reading: Reading, word: int) -> Iterator[Granted]:
    """Yield that what is reopened was open before."""
    parse, key = reading.parse, reading.parse.lemmas[word]
    if parse.is_verb(word) and key.startswith("re") and key not in _NOT_REPEATED and key[4:]:
        for fact in _clause(reading, word, word):
            rest = fact.rest.without([place for place in fact.rest.places if place < word])
            yield fact._replace(rest=rest, verb=lemma(key[2:].lstrip("-")), is_earlier=True)


def _from_clauses(reading: Reading, verb: int) -> Iterator[Granted]:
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
        # Without its comma, an opening clause is often parsed past its end.
        is_bounded = verb > main or "," in parse.words[verb:main]
        is_fact = timed.is_past or openers & {"because", "although"}
        if is_fact and is_bounded and not is_prevented:
            yield from _clause(reading, opener, verb)


def _from_adverbs(reading: Reading, adverb: int) -> Iterator[Granted]:
    """Yield what happened before, given "again" or "no longer"."""
    parse, word = reading.parse, reading.parse.words[adverb]
    verb = parse.heads[adverb]
    is_ended = word == "longer" and parse.words[adverb - 1] == "no"
    if verb < 0 or not (word in ("again", "anymore", "still") or is_ended):
        return
    denials = [each for each in parse.below[verb] if parse.words[each] in ("not", "n't", "never")]
    modals = [each for each in parse.below[verb] if parse.xpos[each] == "MD"]
    if (subject := _subject(reading, verb)) and not (word == "still" and denials):
        rest = _predicate(reading, verb, adverb, *denials, *modals, *parse.children(verb, "advcl"))
        rest = rest.without([adverb - 1] if is_ended else [])
        yield Granted(Stretch(reading, [adverb]), subject, rest, is_earlier=True)


def _from_nouns(reading: Reading, word: int) -> Iterator[Granted]:
    """Yield a remark between commas, and that an owner has what is said to be theirs."""
    parse, head, label = reading.parse, reading.parse.heads[word], reading.parse.labels[word]
    if label not in ("acl:relcl", "appos", "nmod:poss") or not (phrase := phrase_of(reading, word)):
        return
    whole = phrase_of(reading, head).without(parse.children(head, "case"))
    noun = Stretch(reading, (place for place in whole.places if place <= head))
    is_set_off = parse.words[phrase.places[0] - 1] == ","
    if is_set_off and parse.spelled(word, "nsubj", "nsubj:pass") & {"who", "which"}:
        yield Granted(Stretch(reading, phrase.places[:1]), noun, _predicate(reading, word))
    elif is_set_off and label == "appos" and phrase.words[0] in ("a", "an", "the", "my", "our"):
        yield Granted(phrase, noun, phrase, verb="be", is_nominal=True)
    elif label == "nmod:poss" and parse.children(word, "case"):
        owner = phrase.without(parse.children(word, "case"))
        yield Granted(noun, owner, noun.without(phrase.places), verb="have", is_nominal=True)


def _from_comparison(reading: Reading, word: int) -> Iterator[Granted]:
    """Yield that Ben is a cook, given "Ada is a better cook than Ben"."""
    parse, noun = reading.parse, word - 1
    if parse.words[word] != "than" or noun < 1 or not parse.xpos[noun].startswith("NN"):
        return
    before = range(max(noun - 4, 0), noun)
    degree = next((each for each in before if parse.xpos[each] in ("JJR", "RBR")), None)
    is_amount = degree == noun - 1 and parse.words[degree] in ("more", "less", "fewer")
    if degree is not None and not is_amount and parse.children(noun, "cop"):
        end = [*parse.words, ","].index(",", word)
        standard = Stretch(reading, range(word + 1, end))
        kind = Stretch(reading, [*parse.children(noun, "compound"), noun])
        trigger = Stretch(reading, range(degree, word + 1))
        yield Granted(trigger, standard, kind, verb="be", is_nominal=True)


def find_granted(reading: Reading) -> Iterator[Granted]:
    """Yield every fact that a word or a construction takes for granted."""
    finders = _from_verbs, _from_prefix, _from_clauses, _from_adverbs, _from_nouns, _from_comparison
    for word in range(len(reading.keys)):
        for find in finders:
            yield from find(reading, word)
    cleft = all_of(reading).match(_CLEFT)
    if cleft and cleft["rest"] and reading.parse.is_verb(cleft["rest"].places[0]):
        yield Granted(cleft["focus"] + cleft["gap"], Stretch(reading, ()), cleft["rest"])
