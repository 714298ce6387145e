"""Transforms whose label follows from polarity: modifiers, coordination and quantifiers."""

from collections.abc import Iterator
from dataclasses import replace

from preprocessing.augmentation import grammar
from preprocessing.augmentation.contexts import (
    by_polarity,
    is_definite,
    polarity_at,
    under_operators,
)
from preprocessing.augmentation.grammar import SUBJECTS, joined, quantified, with_subject
from preprocessing.augmentation.pairs import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from preprocessing.augmentation.phrases import Phrase, UnsureError, need, word
from preprocessing.meaning import lexicon
from preprocessing.meaning.lexicon import DOWN, UP

_PLACES = {"in", "on", "at", "near", "by", "under", "behind", "beside", "outside", "during", "with"}
# These need their prepositional phrase, or mean something else without it.
_NEED_A_PLACE = frozenset(
    """
    be put place set lay lean look stare gaze live get go come take keep hang head make have depend
    locate situate base
    rely deal engage participate dress cover fill surround pour stick throw pick work
""".split()
)
# Said of a group, and not of each member.
_COLLECTIVE = frozenset(
    """
    together between meet gather fight kiss hug embrace wrestle share talk chat marry compete race
    argue shake collide mix hand conversation discuss couple friend team group crowd pair side
""".split()
)


def _is_optional(head: Phrase, modifier: Phrase) -> bool:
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


def _in_context(material: Material, share: float) -> Phrase:
    """Return the sentence as it is, or under new operators."""
    if material.chance(share):
        return under_operators(material, material.clause())
    sentence = material.sentence
    simple = replace(sentence, before=tuple(e for e in sentence.before if e.lemma != "not"))
    subjects = [each.without("det") for each in simple.children(*SUBJECTS)]
    is_denial = sentence.children("expl") and subjects and grammar.is_plain(subjects[0])
    need(grammar.is_plain(simple) or is_denial)
    need(sentence.children(*SUBJECTS) or sentence.tag.startswith("NN"))
    return sentence


def _sure_polarity(sentence: Phrase, site: Phrase, whole_phrase: bool = False) -> int:
    """Return the polarity, unless a definite phrase around the site may shield it."""
    polarity = polarity_at(sentence, site, whole_phrase)
    around = [
        each for each in sentence if site in list(each) and not (whole_phrase and each is site)
    ]
    is_shielded = any(is_definite(each) and not each.children("cop") for each in around)
    need(not is_shielded or (polarity == UP and grammar.is_plain(sentence)))
    return polarity


def drop_modifier(material: Material) -> Iterator[Pair]:
    """Dropping a modifier is entailed in an upward context, and adding one in a downward one."""
    sentence = _in_context(material, 0.75)
    sites = [
        (head, modifier)
        for head in sentence
        for modifier in (*head.before, *head.after)
        if _is_optional(head, modifier) and not head.children("conj") and head.relation != "conj"
    ]
    head, modifier = material.pick(sites)
    need(not any(each.lemma in _COLLECTIVE for each in modifier))
    need(len(list(sentence)) - len(list(modifier)) > 2)
    yield from by_polarity(
        sentence, sentence.swap(modifier), _sure_polarity(sentence, head), "modifier"
    )


def _spare_conjunct(material: Material, site: Phrase) -> Phrase:
    """Return a phrase from the spare clause that can be joined to the site."""
    other = material.other()
    if not site.tag.startswith("VB"):
        noun = other.child(*SUBJECTS) if site.relation in SUBJECTS else other.child("obj")
        need(not noun.after and noun.children("det", "nummod"))
        return noun
    need(other.tag == site.tag == "VBG" and not other.children("aux:pass"))
    return grammar.predicate_of(other).without("aux")


def _with_phrase(sentence: Phrase, site: Phrase, phrase: Phrase) -> Phrase:
    """Put a phrase in the site's place, and restore agreement if it is the subject."""
    if site.relation not in SUBJECTS:
        return sentence.swap(site, phrase.as_(site.relation))
    clause = next((each for each in sentence if site in each.before), None)
    if clause is None:
        raise UnsureError
    last = next(iter(phrase.children("conj")), phrase)
    number = last if "or" in last.spelled("cc") else phrase
    return sentence.swap(
        clause, grammar.agree(clause.swap(site, phrase.as_(site.relation)), number)
    )


def add_conjunct(material: Material) -> Iterator[Pair]:
    """ "A and B" is more specific than A, and "A or B" more general."""
    clause = material.clause()
    need(_COLLECTIVE.isdisjoint(clause.lemmas()) and not any(e.relation == "conj" for e in clause))
    sentence = under_operators(material, clause) if material.chance(0.6) else clause
    sites = [each for each in sentence if each.relation in ("obj", "nsubj") and each.tag[0] == "N"]
    sites = [each for each in sites if not each.after and grammar.is_plain(each)]
    sites = [each for each in sites if each.spelled("det") & {"a", "an", "the"}]
    site = material.pick(
        sites + [each for each in sentence if each.tag == "VBG" and each.children("aux")]
    )
    spare, conjunction = _spare_conjunct(material, site), material.pick("and, or")
    need(_COLLECTIVE.isdisjoint(spare.lemmas()) and not site.children("advcl", "aux:pass"))
    need(spare.lemma not in sentence.lemmas())
    is_verb = site.tag == "VBG"
    polarity = _sure_polarity(sentence, site, whole_phrase=not is_verb)
    # "Not A and B" is read both as "not both" and as "neither".
    need(
        conjunction == "or"
        or {"not", "never", "no"}.isdisjoint(sentence.lemmas())
        or site.relation == "nsubj"
    )
    need(not is_verb or all(grammar.is_plain(each) for each in site.after))
    order = (site, spare) if is_verb or material.chance() else (spare, site)
    longer = _with_phrase(sentence, site, joined(*order, conjunction))
    both = (longer, sentence) if conjunction == "and" else (sentence, longer)
    yield from by_polarity(*both, polarity, conjunction)


def rearrange_conjuncts(material: Material) -> Iterator[Pair]:
    """The order of conjuncts is free, but a conjunct is not the other's subject or object."""
    clause = material.clause()
    subject, target = clause.child(*SUBJECTS), clause.child("obj")
    need(_COLLECTIVE.isdisjoint(clause.lemmas()) and not any(e.relation == "conj" for e in clause))
    need(not subject.after and subject.children("det", "nummod") and target.children("det"))
    spare = _spare_conjunct(material, subject)
    whole = with_subject(clause, joined(subject, spare, "and"))
    kept = material.pick([joined(spare, subject, "and"), spare, subject])
    yield Pair(whole, with_subject(clause, kept), ENTAILED, "conjuncts")
    wrong = clause.swap(target, spare.as_("obj"))
    yield Pair(whole, wrong, NOT_ENTAILED, "conjuncts")


def join_clauses(material: Material) -> Iterator[Pair]:
    """ "And" asserts each clause, with its own subject. "Or" asserts neither."""
    first, second = material.clause(), material.other()
    whole, part = (
        joined(first, second, material.pick("and, and, but")),
        material.pick([first, second]),
    )
    yield Pair(whole, part, ENTAILED, "clauses")
    if material.chance():
        either = joined(first, second, "or")
        either = either.prepend(word("either/CC", "cc:preconj")) if material.chance() else either
        yield Pair(either, part, NOT_ENTAILED, "clauses")
    else:
        need(part.tag.startswith("VB"))
        subject = (second if part is first else first).child(*SUBJECTS)
        yield Pair(whole, with_subject(part, subject), NOT_ENTAILED, "clauses")


def change_quantifier(material: Material) -> Iterator[Pair]:
    """ "Every" entails "some", and "no" entails "not all". "No" contradicts "some"."""
    clause = material.clause()
    need(clause.tag.startswith("VB") and _COLLECTIVE.isdisjoint(clause.lemmas()))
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


def share_subject(material: Material) -> Iterator[Pair]:
    """Each of two joined verbs has the subject, and keeps its own object."""
    clause, other = material.clause(), material.other()
    need(clause.tag == other.tag and all(each.relation != "conj" for each in clause))
    subject, own, theirs = clause.child("nsubj"), clause.child("obj"), other.child("obj")
    second = with_subject(other, subject)
    whole = joined(clause, grammar.predicate_of(second).without("aux"), "and")
    need(clause.spelled("aux") == second.spelled("aux"))
    yield Pair(whole, second, ENTAILED, "shared subject")
    crossed = [clause.swap(own, theirs), second.swap(theirs, own), with_subject(other, own)]
    yield Pair(whole, material.pick(crossed), NOT_ENTAILED, "shared subject")


def exclude_conjunct(material: Material) -> Iterator[Pair]:
    """ "A but not B" and "A instead of B" assert A alone."""
    clause, spare = material.clause(), material.other().child("obj")
    target = clause.child("obj")
    need(not target.after and not spare.after and clause.after[-1] is target)
    need(
        target.children("det") and spare.children("det") and _COLLECTIVE.isdisjoint(clause.lemmas())
    )
    if material.chance():
        whole = clause.swap(target, joined(target, spare.prepend(word("not/RB", "advmod")), "but"))
    else:
        instead = word("instead/RB", "case").append(word("of/IN", "fixed"))
        whole = clause.append(spare.as_("obl").prepend(instead))
    yield Pair(whole, clause, ENTAILED, "excluded")
    yield Pair(whole, clause.swap(target, spare), NOT_ENTAILED, "excluded")
