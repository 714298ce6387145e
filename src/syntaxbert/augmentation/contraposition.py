"""Carry a row's own label into a downward context.

If P entails H, then "not H" entails "not P", and if it does not, then it does not. The data set's
own knowledge, such as that a dog is an animal, is thereby taught in the reverse direction too.
"""

from collections.abc import Iterator
from copy import deepcopy

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.contexts import is_definite, reported, subordinated
from syntaxbert.augmentation.grammar import SUBJECTS, quantified, with_adverb, with_subject
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need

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
    """Put both sentences under one downward operator, and exchange them."""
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
