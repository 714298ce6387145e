"""Sentences whose opening words look like a sentence that they do not assert."""

from collections.abc import Iterator
from dataclasses import replace

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.grammar import SUBJECTS, simple_past, with_subject
from syntaxbert.augmentation.material import ENTAILED, NEUTRAL, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word

_EITHER_WAY = "watch, call, leave, follow, wash, paint, visit, attack, answer, move, draw, dress"
_PARTICIPLES = "film, train, stop, feed, examine, question, warn, dress, push, teach, search, move"
_REPORTS = "notice, discover, forget, suspect, doubt, fear, understand, remember, find"


def _past(base: str, tag: str = "VBD") -> Phrase:
    return Phrase(grammar.inflect(base, tag), tag, "root")


def _definite(clause: Phrase) -> Phrase:
    """Return the clause's subject, with "the" and without what follows its noun."""
    noun = replace(clause.child(*SUBJECTS), after=())
    need(noun.tag in ("NN", "NNS") and not noun.children("nmod:poss", "case"))
    need(grammar.NOT_QUALITIES.isdisjoint(noun.lemmas()))
    return noun.without("det").prepend(word("the/DT", "det"))


def missing_comma(material: Material) -> Iterator[Pair]:
    """In "while she washed the dog barked", the dog is not washed."""
    main = simple_past(material.clause())
    main, speaker = with_subject(main, _definite(main)), _definite(material.other())
    first = _past(material.pick(_EITHER_WAY)).prepend(speaker.as_("nsubj"))
    opener = word(material.pick("while/IN, after/IN, because/IN, although/IN, as/IN"), "mark")
    whole = main.prepend(first.prepend(opener).as_("advcl"))
    yield Pair(whole, first.append(_definite(main).as_("obj")), NEUTRAL, "missing comma")
    yield Pair(whole, material.pick([main, first]), ENTAILED, "missing comma")


def reduced_relative(material: Material) -> Iterator[Pair]:
    """In "the girl filmed in the park waved", the girl films nothing."""
    main, base = simple_past(material.clause()), material.pick(_PARTICIPLES)
    place, noun = material.other().child("obl"), _definite(main)
    need(place.spelled("case") & {"in", "at", "near", "on", "outside"} and not place.after)
    participle = _past(base, "VBN").append(place)
    whole = with_subject(main, noun.append(participle.as_("acl")))
    passive = with_subject(participle.prepend(word("was/VBD", "aux:pass")), noun)
    yield Pair(whole, _past(base).append(place).prepend(noun.as_("nsubj")), NEUTRAL, "reduced")
    yield Pair(whole, material.pick([with_subject(main, noun), passive]), ENTAILED, "reduced")


def bare_complement(material: Material) -> Iterator[Pair]:
    """In "she forgot the dog barked", the dog is not forgotten."""
    inner = simple_past(material.clause())
    inner, speaker = with_subject(inner, _definite(inner)), _definite(material.other())
    report = _past(material.pick(_REPORTS)).prepend(speaker.as_("nsubj"))
    whole = report.append(inner.as_("ccomp"))
    yield Pair(whole, report.append(_definite(inner).as_("obj")), NEUTRAL, "bare complement")
    spelt_out = report.append(inner.prepend(word("that/IN", "mark")).as_("ccomp"))
    yield Pair(whole, spelt_out, ENTAILED, "bare complement")
