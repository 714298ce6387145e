"""Words that can be dropped even under negation, beside words in their place that cannot."""

from collections.abc import Iterator

from syntaxbert.augmentation.deeds import deed_in
from syntaxbert.augmentation.edits import COMMA, denied, opened_by, plain_statement, said_of
from syntaxbert.augmentation.grammar import SUBJECTS
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.wording import adverbial, after_preposition, names, role, words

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


RULES = (discourse_word, *(stressed_denial, polite_request, appositive) * 5)
