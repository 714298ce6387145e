"""Edits whose label follows from polarity: of modifiers, of quantifiers, and of a whole row."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.edits import (
    by_polarity,
    is_definite,
    polarity_at,
    reported,
    subordinated,
    sure_polarity,
    under_operators,
)
from syntaxbert.augmentation.grammar import (
    COLLECTIVE,
    SUBJECTS,
    quantified,
    with_adverb,
    with_subject,
)
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.preprocessing.meaning import lexicon
from syntaxbert.preprocessing.meaning.lexicon import DOWN, UP

_PLACES = {"in", "on", "at", "near", "by", "under", "behind", "beside", "outside", "during", "with"}
# These need their prepositional phrase, or mean something else without it.
_NEED_A_PLACE = frozenset(
    """
    be put place set lay lean look stare gaze live get go come take keep hang head make have depend
    locate situate base
    rely deal engage participate dress cover fill surround pour stick throw pick work
""".split()
)


def is_optional(head: Phrase, modifier: Phrase) -> bool:
    """Whether the modifier only narrows its head, which can stand without it."""
    is_noun, relation = head.tag in ("NN", "NNS"), modifier.relation
    if relation == "amod":
        is_adjective = modifier.tag == "JJ" and modifier.word not in grammar.NOT_QUALITIES
        return is_noun and is_adjective and modifier.lemma not in lexicon.NON_SUBSECTIVE
    if relation == "advmod":
        is_manner = modifier.word.endswith("ly") or modifier.word in ("outside", "outdoors")
        return head.tag.startswith("VB") and is_manner and head.lemma not in _NEED_A_PLACE
    if relation in ("acl", "acl:relcl"):
        return is_noun and not modifier.children("mark") and head.relation in SUBJECTS
    is_place = len(modifier.children("case")) == 1 and modifier.spelled("case") <= _PLACES
    if relation == "obl":
        return is_place and head.tag.startswith("VB") and head.lemma not in _NEED_A_PLACE
    return relation == "nmod" and is_place and is_noun


def _in_context(material: Material) -> Phrase:
    """Return the sentence as it is, or under new operators."""
    if material.chance(0.75):
        return under_operators(material, material.clause())
    sentence = material.sentence
    simple = replace(sentence, before=tuple(e for e in sentence.before if e.lemma != "not"))
    subjects = [each.without("det") for each in simple.children(*SUBJECTS)]
    is_denial = sentence.children("expl") and subjects and grammar.is_plain(subjects[0])
    need(grammar.is_plain(simple) or is_denial)
    need(sentence.children(*SUBJECTS) or sentence.tag.startswith("NN"))
    return sentence


def drop_modifier(material: Material) -> Iterator[Pair]:
    """Dropping a modifier is entailed in an upward context, and adding one in a downward one."""
    sentence = _in_context(material)
    sites = [
        (head, modifier)
        for head in sentence
        for modifier in (*head.before, *head.after)
        if is_optional(head, modifier) and not head.children("conj") and head.relation != "conj"
    ]
    head, modifier = material.pick(sites)
    need(not any(each.lemma in COLLECTIVE for each in modifier))
    need(len(list(sentence)) - len(list(modifier)) > 2)
    yield from by_polarity(
        sentence, sentence.swap(modifier), sure_polarity(sentence, head), "modifier"
    )


def add_false_adjective(material: Material) -> Iterator[Pair]:
    """A small gun is a gun, and a fake gun need not be."""
    clause = material.clause()
    target = clause.child("obj")
    need(target.tag in ("NN", "NNS") and target.spelled("det") & {"a", "an"})
    for adjectives, label in (
        ("new, small, large, old", ENTAILED),
        ("fake, imaginary, pretend, simulated", NOT_ENTAILED),
    ):
        article, adjective = target.child("det"), word(f"{material.pick(adjectives)}/JJ", "amod")
        need(not target.children("amod", "conj") and clause.lemma not in _NEED_A_PLACE)
        yield Pair(clause.swap(article, article, adjective), clause, label, "false adjective")


def change_quantifier(material: Material) -> Iterator[Pair]:
    """ "Every" entails "some", and "no" entails "not all". "No" contradicts "some"."""
    clause = material.clause()
    need(clause.tag.startswith("VB") and COLLECTIVE.isdisjoint(clause.lemmas()))
    strong, weak = material.pick(
        [
            ("all/DT", "some/DT"),
            ("every/DT", "a/DT"),
            ("most/JJS", "some/DT"),
            ("several/JJ", "some/DT"),
            ("no/DT", "not/RB all/DT"),
            ("three/CD", "some/DT"),
            ("no/DT", "some/DT"),
        ]
    )
    first, second = (
        with_subject(clause, quantified(clause.child(*SUBJECTS), spec, plural=strong != "every/DT"))
        for spec in (strong, weak)
    )
    if (strong, weak) == ("no/DT", "some/DT"):
        yield Pair(*material.pick([(first, second), (second, first)]), CONTRADICTED, "opposite")
    else:
        yield from by_polarity(first, second, UP, "scale")


def add_polarity_item(material: Material) -> Iterator[Pair]:
    """In a downward context "any" says no more than "a". The negation that licenses it does."""
    clause = material.clause()
    need(clause.child("obj").spelled("det") & {"a", "an"})
    sentence = under_operators(material, clause)
    target = clause.child("obj")
    need(target in list(sentence) and polarity_at(sentence, target, whole_phrase=True) == DOWN)
    with_any = sentence.swap(target, quantified(target, "any/DT", plural=False))
    yield Pair(*material.pick([(sentence, with_any), (with_any, sentence)]), ENTAILED, "any")
    yield Pair(with_any, clause, NOT_ENTAILED, "any")


MOST_NEW_WORDS = 3  # Labels of looser paraphrases rest on guesses that negation does not keep.


def _downward(material: Material, clause: Phrase, kind: str) -> Phrase:
    if kind == "doubt":
        return reported(material, clause, material.pick("doubt, deny"))
    if kind == "if":
        return subordinated(material.other(), "if", clause, material.chance(0.7))
    if kind == "negation":
        return with_adverb(clause, material.pick("not/RB, not/RB, never/RB"))
    subject = clause.child(*SUBJECTS)
    need(subject.spelled("det", "nummod") <= {"a", "an", "some", "the"})
    need(clause.tag.startswith("VB"))
    return with_subject(clause, quantified(subject, "no/DT", plural=material.chance()))


def contrapose(material: Material) -> Iterator[Pair]:
    """Put both sentences under one downward operator, and exchange them.

    If P entails H, then "not H" entails "not P", and if it does not, then it does not. The data
    set's own knowledge, such as that a dog is an animal, is so taught in the reverse direction too.
    """
    need(material.hypothesis and material.label)
    assert material.hypothesis
    both = [material.clause(), grammar.plain_clause(material.hypothesis)]
    first, second = (each.lemmas() - {"a", "the", "be", "some"} for each in both)
    need(first != second and len(second - first) <= MOST_NEW_WORDS and len(first & second) >= 2)
    need(material.label != ENTAILED or len(second) <= len(first))
    subjects = [each.child(*SUBJECTS) for each in both]
    kind = material.pick("subject, subject, subject, negation, negation, if, doubt")
    need(kind != "negation" or subjects[0].lemmas() == subjects[1].lemmas())
    need(kind != "subject" or len({bool(each.children("aux:pass")) for each in both}) == 1)
    # An operator has no hold on a definite phrase, so those must be the same on both sides.
    shielded = [
        [each.lemmas() for each in clause if is_definite(each) and each.tag.startswith("NN")]
        for clause in both
    ]
    need(shielded[0] == shielded[1])
    twin = Material(material.sentence, material.spare, deepcopy(material.generator))
    premise, hypothesis = _downward(material, both[1], kind), _downward(twin, both[0], kind)
    yield Pair(premise, hypothesis, ENTAILED if material.label == ENTAILED else NOT_ENTAILED, kind)
