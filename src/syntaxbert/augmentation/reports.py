"""Who said what, and hedges and conditions that a shorter sentence keeps or loses."""

from collections.abc import Iterator

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.contexts import subordinated
from syntaxbert.augmentation.deeds import Deed, deed_in
from syntaxbert.augmentation.edits import COMMA, plain_statement, that
from syntaxbert.augmentation.grammar import joined
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.wording import event, someone

_SAYING = "say, say, claim, write, insist, report, argue"


def _says(speaker: Phrase, verb: str, *complements: Phrase) -> Phrase:
    return Deed(speaker, word(f"{verb}/VB", "root").append(*complements)).past()


def _speakers(material: Material) -> list[Phrase]:
    first, second = someone(material), someone(material)
    need(first.word != second.word)
    return [first, second]


def two_speakers(material: Material) -> Iterator[Pair]:
    """Each of two speakers said their own words, and not the other's."""
    speakers, verb = _speakers(material), material.pick(_SAYING)
    clauses = material.generator.sample([plain_statement(material), event(material, "VBD")], 2)
    first, second = (_says(who, verb, that(e)) for who, e in zip(speakers, clauses, strict=True))
    whole = joined(first.append(COMMA), second, material.pick("and, but"))
    chosen = material.pick([0, 1])
    for speaker, label in ((speakers[chosen], ENTAILED), (speakers[1 - chosen], NOT_ENTAILED)):
        yield Pair(whole, _says(speaker, verb, that(clauses[chosen])), label, "two speakers")


def speaker_and_hearer(material: Material) -> Iterator[Pair]:
    """Who tells it says it. Who is told need not."""
    clause, (speaker, hearer) = plain_statement(material), _speakers(material)
    verb = material.pick("tell, tell, inform, assure, remind")
    whole = _says(speaker, verb, hearer.as_("iobj"), that(clause))
    yield Pair(whole, _says(speaker, "say", that(clause)), ENTAILED, "hearer")
    yield Pair(whole, _says(hearer, "say", that(clause)), NOT_ENTAILED, "hearer")


def moved_source(material: Material) -> Iterator[Pair]:
    """A source may stand before or after its words, but a claim without it is more."""
    clause, speaker = plain_statement(material), someone(material)
    verb = material.pick("claim, allege, suspect, believe")
    whole = clause.append(COMMA, _says(speaker, verb).as_("parataxis"))
    yield Pair(whole, _says(speaker, verb, that(clause)), ENTAILED, "source")
    yield Pair(whole, clause, NOT_ENTAILED, "source")


def lost_hedge(material: Material) -> Iterator[Pair]:
    """A hedge still holds when another clause follows."""
    deed = deed_in(material)
    if material.chance():
        hedged, firm = deed.with_modal(material.pick("may, might, could")), deed.with_modal("will")
    else:
        adverb = material.pick("probably, allegedly, possibly, reportedly, supposedly")
        hedged, firm = grammar.with_adverb(deed.past(), f"{adverb}/RB"), deed.past()
    other = event(material, "VBD")
    whole = material.pick(
        [
            joined(hedged.append(COMMA), other, material.pick("but, and")),
            subordinated(hedged.append(COMMA), material.pick("although, since"), other, False),
        ]
    )
    yield Pair(whole, material.pick([hedged, hedged, other]), ENTAILED, "hedge")
    yield Pair(whole, firm, NOT_ENTAILED, "hedge")


def lost_condition(material: Material) -> Iterator[Pair]:
    """A reason at the end can be dropped, and a condition cannot."""
    main = deed_in(material).with_modal(material.pick("will, will, can"))
    written = main.append(COMMA) if material.chance(0.4) else main
    for openers, tag, label in (
        ("because, since, although, now that", "VBD", ENTAILED),
        ("if, unless, provided that, as long as, assuming, on condition that", "VBZ", NOT_ENTAILED),
    ):
        whole = subordinated(written, material.pick(openers), event(material, tag), first=False)
        yield Pair(whole, main, label, "condition")


RULES = (two_speakers, speaker_and_hearer, moved_source, *(lost_hedge, lost_condition) * 8)
