"""Words that can be dropped, even under negation, beside those in their place that cannot."""

from collections.abc import Iterator

from syntaxbert.augmentation.deeds import deed_in
from syntaxbert.augmentation.edits import (
    COMMA,
    denied,
    negated,
    opened_by,
    plain_statement,
    said_of,
    subordinated,
)
from syntaxbert.augmentation.grammar import SUBJECTS, joined
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.wording import (
    adverbial,
    after_preposition,
    event,
    names,
    role,
    settings,
    words,
)

_REMARKS = (
    "however, unfortunately, sadly, luckily, frankly, besides, meanwhile, nevertheless, moreover, "
    "anyway, in fact, of course, as a result, by the way, to our surprise, in any case, in short"
)
_HEDGES = (
    "perhaps, maybe, supposedly, allegedly, possibly, conceivably, in theory, in my dream, "
    "in this fantasy, by one rumor"
)
_STRESSES = "at all, at all, at all, in the least, in any way"
_LIMITS = "at once, at night, in time, on purpose, in public, very often, alone, twice, quickly"


def _with_remark(clause: Phrase, remark: Phrase, place: str) -> Phrase:
    if place == "start":
        return opened_by(clause, remark)
    if place == "end":
        return clause.append(COMMA, remark)
    subject = clause.child(*SUBJECTS)
    need(subject.tag != "PRP")
    return clause.swap(subject, subject, COMMA, remark, COMMA)


def discourse_word(material: Material) -> Iterator[Pair]:
    """ "However" leaves a statement as it is, and "supposedly" withdraws it."""
    clause = plain_statement(material)
    if material.chance(0.7):
        clause = denied(material, clause)
    place = material.pick("start, start, start, middle, end")
    for remarks, label in ((_REMARKS, ENTAILED), (_HEDGES, NOT_ENTAILED)):
        whole = _with_remark(clause, adverbial(material.pick(remarks)), place)
        yield Pair(whole, clause, label, "discourse word")


def stressed_denial(material: Material) -> Iterator[Pair]:
    """ "Not at all" is "not", but "not at night" is less."""
    clause = denied(material, deed_in(material).past())
    for endings, label in ((_STRESSES, ENTAILED), (_LIMITS, NOT_ENTAILED)):
        yield Pair(clause.append(adverbial(material.pick(endings))), clause, label, "at all")


def polite_request(material: Material) -> Iterator[Pair]:
    """ "Please" adds nothing to a ban. A time or a manner narrows it."""
    negation = word(material.pick("not/RB, n't/RB"), "advmod")
    ban = deed_in(material).act.prepend(word("do/VB", "aux"), negation)
    please = word("please/UH", "discourse")
    polite = material.pick([ban.prepend(please), ban.prepend(please), ban.append(COMMA, please)])
    yield Pair(*material.pick([(polite, ban), (polite, ban), (ban, polite)]), ENTAILED, "please")
    narrow = ban.append(adverbial(material.pick("at night, in public, alone, twice, on Sunday")))
    yield Pair(material.pick([narrow, narrow.prepend(please)]), ban, NOT_ENTAILED, "please")


def appositive(material: Material) -> Iterator[Pair]:
    """An appositive names the same person again. A noun inside it names another."""
    clause = deed_in(material).past()
    if material.chance(0.7):
        clause = denied(material, clause)
    (name,), described = names(material, 1), role(material)
    relative = words(material.pick("a friend, a guest, a rival, a relative"))
    relative = relative.append(after_preposition("of", described, "nmod"))
    same, other = (
        said_of(clause, name.append(COMMA, each.as_("appos"), COMMA))
        for each in (described, relative)
    )
    kept = material.pick([name, name, described])
    yield Pair(same, said_of(clause, kept), ENTAILED, "appositive")
    yield Pair(other, said_of(clause, described), NOT_ENTAILED, "appositive")


ASIDES = (discourse_word, *(stressed_denial, polite_request, appositive) * 5)


_CONCEDING = "even if, even if, whether or not, whether or not, regardless of whether"
_CONDITIONAL = "if, if, only if, unless, as long as, provided that"


def even_if(material: Material) -> Iterator[Pair]:
    """ "Even if" asserts its main clause, which "if" does not. Neither asserts its own clause."""
    deed, condition = deed_in(material), event(material, "VBZ")
    main = deed.with_modal(material.pick("will, will, will, must, can"))
    if material.chance(0.3):
        main = negated(main)
    is_first = material.chance()
    conceded = subordinated(main, material.pick(_CONCEDING), condition, is_first)
    yield Pair(conceded, main, ENTAILED, "even if")
    if material.chance(0.25):
        yield Pair(conceded, condition, NOT_ENTAILED, "even if")
    else:
        whole = subordinated(main, material.pick(_CONDITIONAL), condition, first=False)
        if is_first:
            whole = subordinated(main, material.pick("if, unless, as long as"), condition, True)
        yield Pair(whole, main, NOT_ENTAILED, "even if")


def _not_but(material: Material, first: Phrase, second: Phrase, is_added: bool) -> Phrase:
    """Return "not only A but also B", or else "not A but B"."""
    opening = [word("not/RB", "advmod")]
    if is_added:
        opening.append(word(material.pick("only/RB, only/RB, just/RB"), "advmod"))
        second = second.prepend(word("also/RB", "advmod"))
    return joined(first.prepend(*opening), second, "but")


def not_only_subject(material: Material) -> Iterator[Pair]:
    """ "Not only A but also B" holds of A, and "not A but B" does not."""
    deed, (first, second) = deed_in(material), names(material, 2)
    added, replaced = (deed.by(_not_but(material, first, second, each)) for each in (True, False))
    kept = material.pick([first, second])
    yield Pair(added.past(), deed.by(kept).past(), ENTAILED, "not only")
    yield Pair(replaced.past(), deed.by(first).past(), CONTRADICTED, "not only")


def not_only_setting(material: Material) -> Iterator[Pair]:
    """The same holds of a time or a place."""
    deed, (preposition, nouns) = deed_in(material), settings(material, 2)
    first, second = (after_preposition(preposition, each) for each in nouns)
    added, replaced = (deed.plus(_not_but(material, first, second, e)) for e in (True, False))
    kept = material.pick([first, second])
    yield Pair(added.past(), deed.plus(kept).past(), ENTAILED, "not only")
    yield Pair(replaced.past(), deed.plus(first).past(), CONTRADICTED, "not only")


CONCESSIONS = (even_if, even_if, even_if, not_only_subject, not_only_setting)
