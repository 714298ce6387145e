"""Match two clauses that say the same but for their quantities."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import MODALS, NON_SUBSECTIVE, UP
from syntaxbert.reasoning.quantities.clauses import (
    AMOUNT,
    ARTICLES,
    OPERATORS,
    TIME,
    Clause,
    Term,
    counted,
    first_verb,
    keys_of,
)
from syntaxbert.reasoning.quantities.intervals import DURATION, MONEY, NUMBER, SHARE
from syntaxbert.reasoning.quantities.units import LENGTH, TEMPERATURE, UNITS
from syntaxbert.reasoning.reading import Reading

# Before an amount of their dimension, these verbs say no more than "be".
MEASURING = {"weigh": "mass", "cost": MONEY, "last": DURATION, "take": DURATION}
MEASURING |= {"measure": LENGTH, "stand": LENGTH}
RISING = frozenset("rise increase grow climb jump raise up".split())
FALLING = frozenset("fall drop decrease decline shrink cut reduce lower down".split())
SYNONYMS = dict.fromkeys(("increase", "grow", "climb"), "rise")
SYNONYMS |= dict.fromkeys(("drop", "decrease", "decline"), "fall")
SYNONYMS |= {"begin": "start", "finish": "end", "depart": "leave", "purchase": "buy"}
_DAYS = ("today", "yesterday", "tomorrow", "now", "tonight")
_PERIODS = frozenset("year month week quarter season night summer winter".split())
_RATES = ("a", "each", "every", "per", "/")
AUXILIARIES = ("be", "have", "will", *MODALS)
_MARKED_BY = {"old": "age", "time": "times"}  # The tag of the quantity before each word.
_OPTIONAL = ("amod", "advmod", "nmod", "obl", "acl", "appos", "det", "compound", "flat")
# Without one of these, a figure would measure something else.
_RELATIVE = frozenset(
    """
    more less few fewer than per each every time ago later earlier apiece extra additional another
    other off up down plus minus average first last next previous following early late mid past
    before after since until about around nearly least most all any both half double former
""".split()
)


class Match(NamedTuple):
    """Two frames, and for each term of the claimed one its place in the given one.

    Attributes:
        is_narrower: whether the given one has words that may leave part of an amount uncounted.
    """

    given: Clause
    claimed: Clause
    places: list[int]
    is_narrower: bool = False

    def slots(self) -> Iterator[tuple[int, int]]:
        """Yield each quantity's places in the two frames."""
        return ((place, own) for own, place in enumerate(self.places) if self.claimed[own].quantity)


def _dimension(term: Term | None) -> str:
    return term.quantity.dimension if term and term.quantity else ""


def _is_filler(earlier: Clause, term: Term, after: Term | None) -> bool:
    """Whether a word only goes with a quantity: "for 2 hours", "half of", "5 years old"."""
    if term.key == "for":
        return _dimension(after) == DURATION
    if term.key == "by":
        is_amount = after is not None and after.key == AMOUNT
        return is_amount and not (RISING | FALLING).isdisjoint(keys_of(earlier[-4:]))
    before = earlier[-1] if earlier else None
    follows = {"of": SHARE, "old": DURATION, "long": DURATION, "time": NUMBER}
    return (
        term.key in follows and follows[term.key] == _dimension(before) and term.word[-2:] != "er"
    )


def relative_time(terms: Clause, place: int) -> int:
    """Return the length of a phrase such as "today" or "last year" that begins here, or 0."""
    words = [term.word for term in terms[place : place + 3]] + ["", "", ""]
    length = 2 if words[0] in ("last", "this", "next") and words[1] in _PERIODS else 0
    length = 1 if words[0] in _DAYS else length
    return 0 if words[length] == "'s" else length


def _with_times_last(terms: Clause) -> Clause:
    """Move a leading time to the end, where a clause has just one event for it to place."""
    opening = next((n for n, term in enumerate(terms) if term.key != TIME), 0)
    opening = opening or relative_time(terms, 0)
    events = [term for term in terms if term.is_verb and term.tag not in ("VBN", "VBG")]
    if sum(term.key not in AUXILIARIES for term in events) <= 1:
        terms = terms[opening:] + terms[:opening]
    closing = len(terms)
    while closing and terms[closing - 1].key == TIME:
        closing -= 1
    return terms[:closing] + sorted(
        terms[closing:], key=lambda term: _dimension(term) == "clock time"
    )


def _in_active_voice(terms: Clause) -> Clause:
    """Turn "X was sold by Y" into "Y sold X", and "there are 5 X in Y" into "Y has 5 X"."""
    keys, verb = keys_of(terms), first_verb(terms)
    if not verb or keys[verb] != "be" or not OPERATORS.isdisjoint(keys):
        return terms
    end = next((n for n in range(verb, len(terms)) if keys[n] == TIME), len(terms))
    is_passive = keys[verb + 2 : verb + 3] == ["by"] and terms[verb + 1].tag == "VBN"
    is_there = keys[: verb + 2] == ["there", "be", AMOUNT] and keys[verb + 3 : verb + 4] == ["in"]
    start = verb + 3 + is_there
    agent = terms[start:end]
    is_name = bool(agent) and all(term.tag.startswith(("NN", "JJ", "PRP")) for term in agent)
    if not is_name or not (is_passive or is_there):
        return terms
    active = terms[verb]._replace(key=keys[verb + 1] if is_passive else "have")
    target = terms[:verb] if is_passive else terms[verb + 1 : verb + 3]
    return [*agent, active, *target, *terms[end:]]


def frame(clause: Clause) -> Clause:
    """Return the terms that matter, in one form for the ways of saying the same."""
    words: Clause = []
    for term, after in zip(clause, [*clause[1:], None], strict=True):
        is_before_period = after and after.key in UNITS and UNITS[after.key].dimension == DURATION
        if term.key in _RATES and is_before_period and AMOUNT in keys_of(words[-3:]):
            words.append(term._replace(key="per"))
        elif term.is_word and (
            term.key not in ARTICLES or (words and term.written in ("A", "A."))
        ):  # Plan A.
            words.append(
                term._replace(key=SYNONYMS.get(term.key, term.key)) if term.is_verb else term
            )
    terms: Clause = []
    for term, after in zip(words, [*words[1:], None], strict=False):
        if not _is_filler(terms, term, after):
            terms.append(term)
        elif term.key in _MARKED_BY:
            terms[-1] = terms[-1]._replace(tag=_MARKED_BY[term.key])
    for place, term in enumerate(terms[:-1]):
        is_weight = (term.key, _dimension(terms[place + 1])) == ("cost", "mass")  # In pounds.
        if MEASURING.get(term.key) == _dimension(terms[place + 1]) or is_weight:
            terms[place] = term._replace(key="be", tag=term.tag if term.is_verb else "VBZ")
        if keys_of(terms[place : place + 4]) == ["to", AMOUNT, "from", AMOUNT]:
            terms[place : place + 4] = terms[place + 2 : place + 4] + terms[place : place + 2]
    return _in_active_voice(_with_times_last(terms))


def with_unit_of(terms: Clause, place: int, other: Term) -> Term:
    """Give a bare number the unit that goes without saying: "over 30" beside "34 years old"."""
    term = terms[place]
    if not term.quantity or not other.quantity or _dimension(term) != NUMBER:
        return term
    is_implied = other.tag == "age" or _dimension(other) in (MONEY, TEMPERATURE)
    if not is_implied or counted(terms, place):
        return term
    unit = "year" if other.tag == "age" else other.quantity.unit
    return term._replace(quantity=replace(term.quantity, dimension=_dimension(other), unit=unit))


def _embedding(given: Clause, claimed: Clause) -> list[int] | None:
    """Return the first places at which the claimed terms stand in order among the given ones."""
    rest = iter(enumerate(given))
    places = []
    for wanted in claimed:
        found = (n for n, term in rest if (term.key, term.is_past) == (wanted.key, wanted.is_past))
        place = next(found, None)
        if place is None:
            return None
        places.append(place)
    return places


def is_generic(reading: Reading, noun: int) -> bool:
    """Whether a noun speaks of all of its kind: "every bag", "anyone", or "bags" alone."""
    parse = reading.parse
    words = {parse.words[noun], *parse.spelled(noun, "det", "det:predet")}
    if words & {"all", "every", "each", "any", "everyone", "anyone", "anybody", "those"}:
        return True
    is_bare = not parse.children(noun, "det", "nummod", "nmod:poss")
    return is_bare and parse.xpos[noun] in ("NNS", "NNPS")


def _can_drop(reading: Reading, given: Clause, places: list[int]) -> bool:
    """Whether the terms left out are whole modifiers, without which the clause still holds."""
    parse = reading.parse
    kept = {word for place in places for word in given[place].words}
    dropped = {word for term in given for word in term.words} - kept
    for place, term in enumerate(given):
        if place in places or _is_emphasis(given, place):
            dropped -= set(term.words) if place not in places else set()
        elif (
            term.key in OPERATORS | _RELATIVE | NON_SUBSECTIVE
            or term.word in _RELATIVE
            or term.tag in ("JJR", "RBR", "JJS", "RBS", "MD")
            or _is_in_whole(given, place)
        ):
            return False
        elif term.tag in ("IN", "TO") and place + 1 in places and given[place + 1].quantity:
            return False  # "Rose to 5" is not "rose 5".
    if any(parse.heads[word] in dropped for word in kept):
        return False
    for word in dropped:
        head = parse.heads[word]
        if head in dropped:
            continue
        if head < 0 or parse.base[word] not in _OPTIONAL or reading.polarity.words[head] != UP:
            return False
        if parse.base[head] == "nsubj" and is_generic(reading, head):
            return False
    return True


def _is_emphasis(terms: Clause, place: int) -> bool:
    return terms[place].key in ("only", "just") and keys_of(terms[place + 1 : place + 2]) == [
        AMOUNT
    ]


def _is_in_whole(terms: Clause, place: int) -> bool:
    """Whether a word is the noun after a number, or helps to say what a share is a share of."""
    before = terms[place - 1] if place else None
    if _dimension(before) == NUMBER and not terms[place].tag.startswith("JJ"):
        return terms[place].tag not in ("IN", "TO") or terms[place].key == "of"
    for term in reversed(terms[:place]):
        if term.is_finite or term.quantity:
            return _dimension(term) == SHARE and terms[place].key != TIME
    return False


def match(reading: Reading, given: Clause, claimed: Clause) -> Match | None:
    """Match two frames. The given one, which is from `reading`, may have more modifiers."""
    forwards = _embedding(given, claimed)
    backwards = _embedding(given[::-1], claimed[::-1])
    if forwards is None or backwards is None:
        return None
    if len(given) == len(claimed):
        return Match(given, claimed, forwards)
    for places in (forwards, [len(given) - 1 - place for place in reversed(backwards)]):
        dropped = [n for n in range(len(given)) if n not in places and not _is_emphasis(given, n)]
        if not dropped:
            return Match(given, claimed, places)
        if OPERATORS.isdisjoint(keys_of(claimed)) and _can_drop(reading, given, places):
            verb = max(n for n in places if given[n].is_finite or n == places[0])
            is_counting = AMOUNT in keys_of(claimed[: first_verb(claimed)])
            return Match(given, claimed, places, is_counting or dropped[-1] > verb)
    return None
