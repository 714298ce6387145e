"""Widen or narrow a phrase under the operators that captions and `scope` seldom have."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from syntaxbert.augmentation import grammar, scope
from syntaxbert.augmentation.edits import subordinated
from syntaxbert.augmentation.grammar import SUBJECTS, with_adverb, with_subject
from syntaxbert.augmentation.material import Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word

_PRONOUNS = "nobody/NN, nobody/NN, everyone/NN, everybody/NN, someone/NN"


def _gerund(clause: Phrase) -> Phrase:
    need(not clause.children("aux:pass", "advmod"))
    return grammar.in_form(clause.without(*SUBJECTS, "aux"), "VBG")


def _pronoun(material: Material, clause: Phrase) -> Phrase:
    """Nobody feeds the owl. Everyone who feeds the owl sings."""
    pronoun = word(material.pick(_PRONOUNS), "nsubj")
    if material.chance(0.4):
        return with_subject(clause, pronoun)
    rest = grammar.agree(grammar.predicate_of(clause), pronoun)
    rest = with_adverb(rest, "not/RB") if material.chance(0.2) else rest
    return with_subject(material.other(), grammar.with_relative(pronoun, rest, "who/WP"))


def _existence(material: Material, clause: Phrase) -> Phrase:
    """There is no girl feeding the owl."""
    subject = clause.child(*SUBJECTS)
    noun = grammar.quantified(subject, "no/DT", subject.tag == "NNS").as_("nsubj")
    noun = noun.append(_gerund(clause).as_("acl")) if material.chance() else noun
    be = grammar.agree(grammar.in_tense_of(clause, "be"), noun)
    return be.prepend(word("there/EX", "expl")).append(noun)


def _without(material: Material, clause: Phrase) -> Phrase:
    """A boy sings without feeding the owl, or without a net."""
    main = material.other()
    main = with_adverb(main, "never/RB") if material.chance(0.2) else main
    if material.chance():
        return main.append(_gerund(clause).prepend(word("without/IN", "mark")).as_("advcl"))
    need(clause.child("obj").spelled("det") <= {"a", "an"})
    return main.append(clause.child("obj").prepend(word("without/IN", "case")).as_("obl"))


def _any(material: Material, clause: Phrase) -> Phrase:
    """The girl does not feed any owls."""
    target = clause.child("obj")
    free = clause.swap(target, grammar.quantified(target, "any/DT", material.chance()))
    return with_adverb(free, material.pick("not/RB, not/RB, never/RB, rarely/RB, seldom/RB"))


def _embedded(material: Material, clause: Phrase) -> Phrase:
    """The girl refuses to feed the owl. A boy sings whenever she feeds it."""
    if material.chance(0.3):
        return subordinated(material.other(), "whenever", clause, material.chance())
    verb = grammar.in_tense_of(clause, material.pick("refuse, fail, decline"))
    return with_subject(verb.append(grammar.infinitive(clause)), clause.child(*SUBJECTS))


_CONTEXTS: tuple[Callable[[Material, Phrase], Phrase], ...] = (
    *(_pronoun, _without) * 2,
    *(_existence, _any, _embedded),
)


def under_operator(material: Material) -> Iterator[Pair]:
    """Put a plain clause into a context, and then make one of `scope`'s edits anywhere."""
    clause = material.clause()
    need(clause.tag.startswith("VB") and clause.lemma not in ("be", "have"))
    inside = replace(material, sentence=material.pick(_CONTEXTS)(material, clause))
    edit = material.pick([scope.narrow_phrase, scope.replace_word, scope.change_conjunction])
    yield from edit(inside)
