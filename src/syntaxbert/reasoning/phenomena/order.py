"""Which of two events comes first, and which is the cause."""

from typing import NamedTuple

from syntaxbert.reasoning.events import Event, direction, event_of
from syntaxbert.reasoning.phenomenon import (
    CONTRADICTION,
    ENTAILMENT,
    NON_ENTAILMENT,
    Phenomenon,
    Proof,
)
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import all_of

_FIRST, _SECOND = "(?P<first>.+?)", "(?P<second>.+?)"
_NEAR = "(?:(?:just|right|shortly|soon|immediately|only|long|well) )?"
_BEFORE, _AFTER = f"{_NEAR}(?:before|prior to)", f"{_NEAR}(?:after|once|as soon as)"
_THEN = "(?:then|afterwards?|after that|later|subsequently|next)"
_BECAUSE = "(?:because of|because|due to|owing to|thanks to|as a result of)"
_SO = "(?:so|therefore|thus|hence|as a result|consequently|which is why|that is why)"


class _Relation(NamedTuple):
    """The ways to put two events in order, what to call it, and the label of the other order."""

    patterns: tuple[str, ...]
    wording: str
    reversed_label: str


_TIME = _Relation(
    (
        f"{_BEFORE} {_SECOND} , {_FIRST}",
        f"{_AFTER} {_FIRST} , {_SECOND}",
        f"(?:first (?:, )?)?{_FIRST}(?: first)? (?:[,;.] and|and|[,;.]) {_THEN} (?:, )?{_SECOND}",
        f"{_FIRST} (?:, |was |is )?followed by {_SECOND}",
        f"{_FIRST} {_BEFORE} {_SECOND}",
        f"{_SECOND} {_AFTER} {_FIRST}",
    ),
    "{} comes before {}",
    CONTRADICTION,
)
_CAUSE = _Relation(
    (
        f"(?:{_BECAUSE}|since|as) {_FIRST} , {_SECOND}",
        f"{_SECOND} {_BECAUSE} {_FIRST}",
        f"{_FIRST} (?:[,;] and|and|[,;]) {_SO} (?:, )?{_SECOND}",
        f"{_SECOND} (?:was|were|is|are) caused by {_FIRST}",
        f"{_SECOND} (?:resulted|results?) from {_FIRST}",
        f"{_FIRST} (?:caused|causes?|led to|leads? to|resulted in|results? in) {_SECOND}",
    ),
    "{} is the cause of {}",
    NON_ENTAILMENT,
)


def _events(reading: Reading, relation: _Relation) -> tuple[Event, Event] | None:
    parts = all_of(reading).match(*relation.patterns)
    if not parts or reading.is_question or {"if", "unless", "or"} & set(reading.parse.words):
        return None
    first, second = event_of(parts["first"]), event_of(parts["second"])
    # "She did not leave before noon" denies the order, and not the leaving.
    if relation is _TIME and (first.clause.negations or second.clause.negations):
        return None
    if (first.clause + second.clause).has_quantifier:
        return None
    return first, second


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    for relation in (_TIME, _CAUSE):
        given, claimed = _events(premise, relation), _events(hypothesis, relation)
        if not (given and claimed):
            continue
        fact = relation.wording.format(given[0].clause.quoted, given[1].clause.quoted)
        way = direction(given, claimed)
        if way > 0 and all_of(premise).fits_tense(all_of(hypothesis)):
            return Proof(ENTAILMENT, f"in both sentences, {fact}")
        if way < 0:
            return Proof(relation.reversed_label, f"{fact}, and the hypothesis turns them round")
    return None


PHENOMENON = Phenomenon(prove=_prove)
