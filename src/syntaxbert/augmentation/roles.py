"""Transforms of who does what to whom: swaps, voice and relative clauses."""

from collections.abc import Iterator
from dataclasses import replace

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.grammar import SUBJECTS, predicate_of, with_relative, with_subject
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word

# Swapping their arguments may keep the truth.
MUTUAL = frozenset(
    """
    meet marry date kiss hug embrace fight wrestle battle face resemble touch join match equal
    border greet accompany cross pass share talk chat dance play compete
""".split()
)
NO_PASSIVE = frozenset(
    "be have get lack resemble cost weigh become go come look seem stand sit "
    "fit mean walk run jump wait pose smile".split()
)
_ONE_WAY_PREPOSITIONS = {"on", "onto", "under", "behind", "over", "into", "inside", "toward", "at"}
NOT_THINGS = frozenset(
    """
    day night time morning evening week year today way fun part place front top side lot break
""".split()
)


def _is_thing(noun: Phrase) -> bool:
    """Whether a noun phrase can serve as a subject or an object anywhere."""
    is_whole = noun.children("det", "nummod", "nmod:poss") or noun.tag in ("NNS", "NNP")
    has_relative = noun.has("acl:relcl", "conj")
    is_noun = noun.tag.startswith("NN") and noun.lemma not in NOT_THINGS
    return bool(is_noun and is_whole and not has_relative)


def _transitive(material: Material) -> tuple[Phrase, Phrase, Phrase]:
    """Return an active clause, with its subject and its object."""
    clause = material.clause()
    clause = grammar.active(clause) if clause.children("aux:pass") else clause
    subject, target = clause.child("nsubj"), clause.child("obj")
    need(_is_thing(subject) and _is_thing(target) and subject.lemma != target.lemma)
    need(clause.tag.startswith("VB") and not clause.children("xcomp", "advcl", "iobj"))
    need(clause.after[0] is target and not clause.children("compound:prt", "obl:unmarked"))
    need(not any(each.relation == "advmod" for each in clause.after))
    return clause, subject, target


def _swapped(clause: Phrase, target: Phrase) -> Phrase:
    """Exchange the subject and another argument. A preposition stays where it was."""
    need(clause.lemma not in MUTUAL or (clause.lemma == "play" and target.relation == "obj"))
    moved = clause.child(*SUBJECTS).as_(target.relation).prepend(*target.children("case"))
    return with_subject(clause.swap(target, moved), target.without("case"))


def _either_order(material: Material, clause: Phrase, target: Phrase) -> tuple[Phrase, Phrase]:
    """Return the clause and its swap, in random order, so that oddness is no clue to the label."""
    both = (clause, _swapped(clause, target))
    return both if material.chance(0.7) else (both[1], both[0])


def _cleft(clause: Phrase) -> Phrase:
    """Return "it is a ball that she kicks"."""
    target = clause.child("obj")
    be = grammar.agree(grammar.in_tense_of(clause, "be"), word("it/PRP", "nsubj"))
    focus = with_relative(target, clause.swap(target), "that/WDT")
    return focus.prepend(word("it/PRP", "nsubj"), be.as_("cop"))


def swap_object(material: Material) -> Iterator[Pair]:
    """A swap is not entailed. A cleft moves the object forward too, and is."""
    clause, _, target = _transitive(material)
    clause, swapped = _either_order(material, clause, target)
    yield Pair(clause, swapped, NOT_ENTAILED, "subject and object")
    yield Pair(_cleft(clause), clause, ENTAILED, "cleft")


def swap_oblique(material: Material) -> Iterator[Pair]:
    """Exchanging a place with the subject is not entailed. Putting the place first is."""
    clause = material.clause()
    need(clause.lemma not in ("look", "get", "go"))
    need(not clause.children("obj", "cop", "xcomp", "advcl") and _is_thing(clause.child(*SUBJECTS)))
    place = clause.child("obl")
    need(_is_thing(place) and place.child("case").word in _ONE_WAY_PREPOSITIONS)
    need(place.lemma != clause.child(*SUBJECTS).lemma)
    clause, swapped = _either_order(material, clause, place)
    place = clause.child("obl")
    fronted = clause.swap(place).prepend(place.append(word(",/,", "punct")))
    yield Pair(clause, swapped, NOT_ENTAILED, "subject and place")
    yield Pair(*material.pick([(fronted, clause), (clause, fronted)]), ENTAILED, "fronted place")


def swap_inner_noun(material: Material) -> Iterator[Pair]:
    """A predicate holds of the subject's head noun, and not of a noun inside the subject."""
    clause = material.clause()
    subject = clause.child(*SUBJECTS)
    need(_is_thing(subject) and len(subject.after) == 1 and not subject.children("case"))
    modifier = subject.child("nmod", "acl")
    inner = modifier if modifier.relation == "nmod" else modifier.child("obj", "obl")
    need(
        _is_thing(inner)
        and not inner.spelled("case") & {"of", "with"}
        and inner.lemma != subject.lemma
    )
    need(clause.tag.startswith("VB") and not any(e.relation in ("advcl", "xcomp") for e in clause))
    yield Pair(clause, with_subject(clause, inner.without("case")), NOT_ENTAILED, "inner noun")
    yield Pair(clause, clause.swap(modifier), ENTAILED, "head noun")


def change_voice(material: Material) -> Iterator[Pair]:
    """A passive says what its active says, and not what the swapped active says."""
    clause, _, target = _transitive(material)
    need(clause.lemma not in NO_PASSIVE)
    clause, swapped = _either_order(material, clause, target)
    if material.chance(0.2):
        yield Pair(clause, grammar.passive(clause, agent=False), ENTAILED, "no agent")
        yield Pair(clause, grammar.passive(swapped, agent=False), NOT_ENTAILED, "no agent")
    elif material.chance():
        yield Pair(clause, grammar.passive(clause), ENTAILED, "to passive")
        yield Pair(clause, grammar.passive(swapped), NOT_ENTAILED, "to passive")
    else:
        yield Pair(grammar.passive(clause), clause, ENTAILED, "to active")
        yield Pair(grammar.passive(clause), swapped, NOT_ENTAILED, "to active")


def _relativised(material: Material, clause: Phrase) -> tuple[Phrase, Phrase, Phrase]:
    """Return a noun phrase that holds the clause, its bare head, and the clause's other noun."""
    subject, target = clause.child("nsubj"), clause.child("obj")
    kind = material.pick("subject, object, bare, participle")
    if kind == "subject":
        return with_relative(subject, predicate_of(clause), "that/WDT"), subject, target
    if kind == "participle":
        need(clause.lemma not in NO_PASSIVE and clause.tag == "VBG" and not target.after)
        rest = predicate_of(grammar.passive(clause)).without("aux")
        return target.append(rest.as_("acl")), target, subject
    pronoun = "that/WDT" if kind == "object" else None
    return with_relative(target, clause.swap(target), pronoun), target, subject


def embed_relative(material: Material) -> Iterator[Pair]:
    """A relative clause is entailed, with its roles intact. The main verb belongs to its head."""
    clause, _, target = _transitive(material)
    swapped = _swapped(clause, target)
    noun, head, inner = _relativised(material, clause)
    main = material.other()
    need(main.tag.startswith("VB"))
    if main.children("obj") and material.chance(0.3):
        main = (
            replace(main, after=(main.child("obj"),)) if not main.children("compound:prt") else main
        )
        whole, right, wrong = (
            main.swap(main.child("obj"), e.as_("obj")) for e in (noun, head, inner)
        )
    else:
        whole, right, wrong = (with_subject(main, each) for each in (noun, head, inner))
    if material.chance():
        yield Pair(whole, clause, ENTAILED, "relative clause")
        yield Pair(whole, swapped, NOT_ENTAILED, "relative clause")
    else:
        yield Pair(whole, right, ENTAILED, "main clause")
        yield Pair(whole, wrong, NOT_ENTAILED, "main clause")


def _nouns(clause: Phrase) -> list[Phrase]:
    """Return the common nouns that head a whole phrase, if none may stand for another."""
    need(not clause.has("conj") and clause.lemmas().isdisjoint(MUTUAL - {"play"}))
    nouns = [each for each in clause if each.tag in ("NN", "NNS") and _is_thing(each)]
    nouns = [each for each in nouns if each.relation != "compound"]
    need(len({each.lemma for each in nouns}) == len(nouns) > 1)
    return nouns


def _with_core(noun: Phrase, other: Phrase) -> Phrase:
    """Give a noun phrase the other's noun, article and adjectives. The rest stays."""
    kept = [each for each in noun.before if each.relation in ("case", "cop", *SUBJECTS)]
    taken = [each for each in other.before if each.relation not in ("case", "cop", *SUBJECTS)]
    return replace(noun, word=other.word, before=(*kept, *taken))


def swap_nouns(material: Material) -> Iterator[Pair]:
    """Exchanging two nouns is not entailed. Putting "that is" before a place is."""
    clause = material.clause()
    first, second = sorted(material.generator.sample(_nouns(clause), 2), key=list(clause).index)
    need(first.tag == second.tag and not first.children("nmod:poss") + second.children("nmod:poss"))
    need(second.relation == "obj" or second.spelled("case") & _ONE_WAY_PREPOSITIONS)
    need(first.relation in (*SUBJECTS, "obj") and not first.children("case"))
    swapped = clause.swap(second, _with_core(second, first))
    moved = list(swapped)[list(clause).index(first)] if second in list(first) else first
    need(moved.word == first.word)
    swapped = swapped.swap(moved, _with_core(moved, second))
    yield Pair(*material.pick([(clause, swapped), (swapped, clause)]), NOT_ENTAILED, "two nouns")
    subject = clause.child(*SUBJECTS)
    if len(subject.after) == 1 and subject.after[0].spelled("case") & {"in", "on", "at"}:
        be = grammar.in_tense_of(clause, "be").as_("cop")
        rest = grammar.agree(subject.after[0].prepend(be), subject)
        spelt_out = with_relative(replace(subject, after=()), rest, "that/WDT")
        yield Pair(clause, clause.swap(subject, spelt_out), ENTAILED, "spelt out")


def move_adjective(material: Material) -> Iterator[Pair]:
    """An adjective holds of its own noun, and not of another."""
    clause = material.clause()
    owner, other = material.generator.sample(_nouns(clause), 2)
    adjective = owner.child("amod")
    need(adjective.tag == "JJ" and adjective.word not in grammar.NOT_QUALITIES)
    need(other not in adjective)
    need(not other.children("cop", "compound") and not owner.children("cop"))
    position = [each for each in clause if each not in adjective]
    bare = clause.swap(adjective)
    target = list(bare)[position.index(other)]
    moved = bare.swap(target, replace(target, before=(*target.without("amod").before, adjective)))
    yield Pair(clause, moved, NOT_ENTAILED, "moved adjective")
    yield Pair(clause, bare, ENTAILED, "dropped adjective")
