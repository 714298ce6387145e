"""Exchange quantifiers and polarity items."""

from collections.abc import Iterator

from syntaxbert.augmentation.contexts import by_polarity, polarity_at, under_operators
from syntaxbert.augmentation.grammar import COLLECTIVE, SUBJECTS, quantified, with_subject
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import need
from syntaxbert.preprocessing.meaning.lexicon import DOWN, UP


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
