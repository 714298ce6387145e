"""Drop or add a modifier. Polarity gives the label."""

from collections.abc import Iterator
from dataclasses import replace

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.contexts import by_polarity, sure_polarity, under_operators
from syntaxbert.augmentation.grammar import COLLECTIVE, SUBJECTS
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.preprocessing.meaning import lexicon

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
