"""Minimal pairs from the statements of ordinary text, by construction.

Each rule gives an entailed pair and one that is not, with labels that hold whatever the words mean.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.edits import (
    AS_OBJECT,
    by_polarity,
    in_role,
    negated,
    plain_statement,
    said_of,
    stranger,
    subordinated,
    two_statements,
)
from syntaxbert.augmentation.grammar import SUBJECTS
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair, Rule
from syntaxbert.augmentation.monotonicity import is_optional
from syntaxbert.augmentation.ordinary import tensed
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.augmentation.roles import MUTUAL, NO_PASSIVE, NOT_THINGS
from syntaxbert.preprocessing.meaning.lexicon import DOWN, UP

_KINDS = "local, young, foreign, tall, retired"


def _is_thing(noun: Phrase) -> bool:
    is_whole = noun.children("det", "nummod", "nmod:poss") or noun.tag != "NN"
    is_noun = noun.tag.startswith("NN") and noun.lemma not in NOT_THINGS
    return bool(is_whole and (is_noun or noun.tag == "PRP"))


def _transitive(material: Material) -> tuple[Phrase, Phrase]:
    """Return an active clause, and the same with its subject and object exchanged."""
    clause = plain_statement(material)
    subject, target = clause.child("nsubj"), clause.child("obj")
    need(_is_thing(subject) and _is_thing(target) and subject.lemma != target.lemma)
    need(clause.tag.startswith("VB") and clause.lemma not in MUTUAL and not clause.children("iobj"))
    need(clause.after[0] is target and not target.children("case"))
    return clause, said_of(clause.swap(target, in_role(subject, "obj")), target)


def word_order(material: Material) -> Iterator[Pair]:
    """Exchanging subject and object is not entailed. Stressing the subject in a cleft is."""
    clause, swapped = _transitive(material)
    subject, be = clause.child("nsubj"), "was/VBD" if tensed(clause).tag == "VBD" else "is/VBZ"
    rest = grammar.predicate_of(clause).prepend(word("that/WDT", "nsubj")).as_("acl:relcl")
    cleft = subject.append(rest).prepend(word("it/PRP", "nsubj"), word(be, "cop"))
    yield Pair(clause, swapped, NOT_ENTAILED, "swap")
    if subject.word != "it":
        yield Pair(cleft, clause, ENTAILED, "cleft")


def _passive(clause: Phrase) -> Phrase:
    subject, target, modal = clause.child("nsubj"), clause.child("obj"), tensed(clause)
    clause = clause.swap(subject, in_role(subject, "obj").as_("nsubj"))
    clause = clause.swap(target, in_role(target, "nsubj").as_("obj"))
    if modal.tag != "MD":
        return grammar.passive(clause)
    need(len(clause.children("aux")) == 1)
    present = grammar.passive(replace(clause.without("aux"), tag="VBZ"))
    return present.swap(present.child("aux:pass"), modal, word("be/VB", "aux:pass"))


def passives(material: Material) -> Iterator[Pair]:
    """A passive says what its active says, and not what the swapped active says."""
    clause, swapped = _transitive(material)
    need(clause.lemma not in NO_PASSIVE and all(e.relation != "advmod" for e in clause.before))
    yield Pair(_passive(clause), clause, ENTAILED, "passive")
    yield Pair(_passive(clause), swapped, NOT_ENTAILED, "passive")


def _modifier(material: Material, clause: Phrase, is_negated: bool = False) -> Phrase:
    """Pick a word or phrase that only narrows the predicate, or a noun that it introduces."""
    heads = [clause, *clause.children("obj", "obl")]
    if is_negated:  # What a definite phrase says may survive a negation.
        heads = [
            e
            for e in heads
            if e.spelled("det") & {"a", "an"} or (e is clause and not e.children("cop"))
        ]
    sites = [e for head in heads for e in (*head.before, *head.after) if is_optional(head, e)]
    modifier = material.pick(sites)
    need(
        len(list(clause)) - len(list(modifier)) > 2
        and grammar.COLLECTIVE.isdisjoint(modifier.lemmas())
    )
    return modifier


def modifiers(material: Material) -> Iterator[Pair]:
    """A statement entails itself without a modifier, and not the reverse."""
    clause = plain_statement(material)
    yield from by_polarity(clause, clause.swap(_modifier(material, clause)), UP, "modifier")


def under_negation(material: Material) -> Iterator[Pair]:
    """Under "not" it is the shorter statement that entails the longer."""
    clause = plain_statement(material)
    modifier = _modifier(material, clause, is_negated=True)
    yield from by_polarity(negated(clause), negated(clause.swap(modifier)), DOWN, "modifier")


def double_negation(material: Material) -> Iterator[Pair]:
    """One negation denies a statement, and two restore it."""
    clause = plain_statement(material)
    subject = clause.child(*SUBJECTS)
    need(
        subject.tag in ("PRP", "NNP", "DT")
        or subject.spelled("det") & {"the", "this"}
        or subject.children("nmod:poss")
    )
    need("some" not in clause.lemmas() and all(each.relation != "advmod" for each in clause.before))
    opening = (word("it/PRP", "expl"), word("is/VBZ", "cop"), word("not/RB", "advmod"))
    for inner, label in ((negated(clause), ENTAILED), (clause, NOT_ENTAILED)):
        inner = inner.prepend(word("that/IN", "mark")).as_("ccomp")
        yield Pair(Phrase("true", "JJ", "root", opening, (inner,)), clause, label, "not true")


def quantifiers(material: Material) -> Iterator[Pair]:
    """ "Every" and "no" let their noun be narrowed, and "some" lets it be widened."""
    clause = material.sentence
    subject = clause.child(*SUBJECTS)
    need(subject.word in (*AS_OBJECT, "you") and not clause.has("conj"))
    need(clause.lemmas().isdisjoint({"not", "never", "no", "all", "both", "each", "one"}))
    determiner = material.pick("every, every, no, no, some")
    need(determiner != "some" or not (clause.children("cop") and clause.tag == "NN"))
    need(determiner == "some" or not (clause.children("cop") and clause.tag == "NNS"))
    noun = grammar.quantified(stranger(material), f"{determiner}/DT", determiner == "some")
    narrow = replace(noun, before=(*noun.before, word(f"{material.pick(_KINDS)}/JJ", "amod")))
    specific, general = (said_of(clause, each) for each in (narrow, noun))
    yield from by_polarity(specific, general, UP if determiner == "some" else DOWN, determiner)


def conditionals(material: Material) -> Iterator[Pair]:
    """ "Although" asserts both clauses, and "if" neither."""
    both = two_statements(material)
    part = material.pick(both)
    for openers, label in (
        ("although, because, even though", ENTAILED),
        ("if, if, unless", NOT_ENTAILED),
    ):
        opener = material.pick(openers)
        yield Pair(subordinated(both[0], opener, both[1], first=True), part, label, opener)


def coordination(material: Material) -> Iterator[Pair]:
    """ "And" asserts each clause, and "or" neither."""
    both = two_statements(material)
    part, first = material.pick(both), both[0].append(word(",/,", "punct"))
    either = grammar.joined(first, both[1], "or").prepend(word("either/CC", "cc:preconj"))
    yield Pair(grammar.joined(first, both[1], "and"), part, ENTAILED, "and")
    yield Pair(either, part, NOT_ENTAILED, "or")


def attitudes(material: Material) -> Iterator[Pair]:
    """What someone knows is so. What they think need not be."""
    clause, holder = material.sentence, stranger(material)
    inner = clause.prepend(word("that/IN", "mark")).as_("ccomp")
    for verbs, label in (
        ("knows, realizes, discovered", ENTAILED),
        ("thinks, claims, suspects, imagines", NOT_ENTAILED),
    ):
        verb = material.pick(verbs)
        whole = Phrase(verb, "VBZ" if verb[-1] == "s" else "VBD", "root", (holder,), (inner,))
        yield Pair(whole, clause, label, verb)


def hedges(material: Material) -> Iterator[Pair]:
    """ "Indeed" keeps a statement, and "perhaps" withdraws it."""
    clause = plain_statement(material)
    for adverbs, label in (
        ("indeed, surprisingly, undeniably", ENTAILED),
        ("perhaps, allegedly, possibly", NOT_ENTAILED),
    ):
        adverb = material.pick(adverbs)
        yield Pair(
            clause.prepend(word(f"{adverb}/RB", "advmod"), word(",/,", "punct")),
            clause,
            label,
            adverb,
        )


def relatives(material: Material) -> Iterator[Pair]:
    """The main verb belongs to the head noun, and not to a noun in its relative clause."""
    clause, head = material.sentence, stranger(material)
    subject = clause.child(*SUBJECTS)
    need(subject.word in (*AS_OBJECT, "you") and not clause.has("conj"))
    need(not (clause.children("cop") and clause.tag == "NNS"))
    verb = word(material.pick("phoned/VBD, thanked/VBD, hired/VBD"), "root")
    if material.chance():
        noun = grammar.with_relative(head, verb.append(in_role(subject, "obj")), "who/WP")
    else:
        noun = grammar.with_relative(head, verb.prepend(subject.as_("nsubj")), "that/WDT")
    yield Pair(said_of(clause, noun), said_of(clause, head), ENTAILED, "head noun")
    yield Pair(said_of(clause, noun), clause, NOT_ENTAILED, "inner noun")


CONSTRUCTIONS: dict[str, Sequence[Rule]] = {
    "word order": (word_order,),
    "passives": (passives,),
    "negation": (under_negation, double_negation),
    "quantifiers": (quantifiers,),
    "conditionals": (conditionals,),
    "coordination": (coordination,),
    "relative clauses": (relatives,),
    "attitudes": (attitudes,),
    "hedges": (hedges,),
    "modifiers": (modifiers,),
}
