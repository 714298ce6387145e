"""Clauses compared across two sentences, where one may use a pronoun for the other's noun."""

from typing import NamedTuple

from syntaxbert.reasoning.stretch import Stretch

LONGEST_OBJECT = 4  # Keys, of a phrase that a pronoun may stand for.
_THIRD_PERSONS = frozenset("he she it they".split())
_OBJECTS = frozenset("it they he her".split())  # As keys: "them" is "they".
_OWNERS = frozenset("my your his her its our their".split())


class Event(NamedTuple):
    """A clause, and the keys of its subject and of the rest."""

    clause: Stretch
    subject: list[str]
    rest: list[str]

    @property
    def is_negated(self) -> bool:
        """Whether the clause denies it."""
        return self.clause.is_negated


def event_of(clause: Stretch) -> Event:
    """Take what precedes the first verb for the subject. An order or a noun phrase has none."""
    parse = clause.parse
    verbs = (each for each in clause.places if parse.is_verb(each) and parse.base[each] != "amod")
    verb = next(verbs, -1)
    keyed = {place: key for place, key in clause.keyed.items() if key not in _OWNERS}
    subject = [key for place, key in keyed.items() if place < verb]
    rest = [key for place, key in keyed.items() if place >= verb and key != "would"]
    return Event(clause, subject, rest)


def _is_same_subject(first: list[str], second: list[str]) -> bool:
    pronouns = [len(each) == 1 and each[0] in _THIRD_PERSONS for each in (first, second)]
    return first == second or not (first and second) or pronouns[0] != pronouns[1]


def _stands_for(short: list[str], long: list[str]) -> bool:
    """Whether `short` is `long` with a pronoun for its object."""
    place = next((n for n, key in enumerate(short) if n and key in _OBJECTS), None)
    if place is None or not 0 <= len(long) - len(short) < LONGEST_OBJECT:
        return False
    after = short[place + 1 :]
    return short[:place] == long[:place] and long[len(long) - len(after) :] == after


def is_same_event(first: Event, second: Event) -> bool:
    """Whether both speak of one event, to affirm or to deny it."""
    if first.rest and first.subject + first.rest == second.subject + second.rest:
        return True  # Even where the tagger took one of the verbs for a noun.
    if not (first.rest and second.rest and _is_same_subject(first.subject, second.subject)):
        return False
    ours, theirs = first.rest, second.rest
    return ours == theirs or _stands_for(ours, theirs) or _stands_for(theirs, ours)


def restates(first: Event, second: Event) -> bool:
    """Whether the second says what the first does, perhaps in less detail."""
    if first.is_negated != second.is_negated:
        return False
    if is_same_event(first, second):
        return True
    if first.clause.has_operator or not second.rest or first.rest[:1] != second.rest[:1]:
        return False
    has_subject = _is_same_subject(first.subject, second.subject)
    has_subject |= set(second.subject) <= set(first.subject)
    remaining = iter(first.rest)
    return has_subject and all(key in remaining for key in second.rest)


def direction(given: tuple[Event, Event], claimed: tuple[Event, Event]) -> int:
    """Return 1 if two events are claimed in the given order, -1 in the other, and else 0."""
    is_kept = restates(given[0], claimed[0]) and restates(given[1], claimed[1])
    is_turned = restates(given[0], claimed[1]) and restates(given[1], claimed[0])
    return is_kept - is_turned
