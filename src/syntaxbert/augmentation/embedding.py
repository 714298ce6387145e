"""Transforms that put a clause under a condition, a negation or another verb."""

from collections.abc import Iterator

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.contexts import is_definite, reported, subordinated
from syntaxbert.augmentation.grammar import SUBJECTS, with_adverb, with_subject
from syntaxbert.augmentation.material import CONTRADICTED, ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word

_FACTIVE = "know, realize, notice, regret, discover, recall"
_NON_FACTIVE = (
    "think, claim, suspect, imagine, suppose, guess, fear, insist, dream, doubt, believe, "
)
_NON_FACTIVE += "say, report, argue, announce, feel, deny, wonder, ask"


def _aligned_tense(material: Material) -> tuple[Phrase, Phrase]:
    first, second = material.clause(), material.other()
    need((grammar.finite_verb(first).tag == "VBD") == (grammar.finite_verb(second).tag == "VBD"))
    return first, second


def under_subordinator(material: Material) -> Iterator[Pair]:
    """ "Because" asserts both clauses, and "if" neither."""
    both = _aligned_tense(material)
    part, first = material.pick(both), material.chance(0.6)
    asserting = material.pick("because, although, while, though, even though, whereas, after")
    supposing = material.pick("if, if, if, unless")
    yield Pair(subordinated(both[0], asserting, both[1], first), part, ENTAILED, "because")
    yield Pair(subordinated(both[0], supposing, both[1], first), part, NOT_ENTAILED, "if")


def turn_clauses(material: Material) -> Iterator[Pair]:
    """A condition or a reason can move, but it cannot change places with the main clause."""
    main, other = _aligned_tense(material)
    opener, first = material.pick("if, if, because, before, after"), material.chance()
    whole = subordinated(main, opener, other, first)
    yield Pair(whole, subordinated(main, opener, other, not first), ENTAILED, "moved clause")
    yield Pair(
        whole, subordinated(other, opener, main, material.chance()), NOT_ENTAILED, "converse"
    )


def under_attitude(material: Material) -> Iterator[Pair]:
    """What is known is so, even under negation. What is thought need not be."""
    clause, opener = material.clause(), material.pick(["that", "that", None])
    verb = material.pick(_NON_FACTIVE)
    known = reported(material, clause, material.pick(_FACTIVE), opener)
    thought = reported(material, clause, verb, "whether" if verb in ("wonder", "ask") else opener)
    if material.chance():
        speaker = material.other().child(*SUBJECTS)
        known, thought = with_subject(known, speaker), with_subject(thought, speaker)
    if material.chance(0.25) and known.lemma in ("know", "realize", "notice", "regret"):
        known, thought = with_adverb(known, "not/RB"), with_adverb(thought, "not/RB")
    yield Pair(known, clause, ENTAILED, "factive")
    yield Pair(thought, clause, NOT_ENTAILED, "non-factive")


def under_control_verb(material: Material) -> Iterator[Pair]:
    """Who manages to do something does it. Who wants or fails to need not."""
    clause = material.clause()
    need(clause.lemma not in ("be", "have") and not clause.children("advcl", "xcomp"))
    for verbs, label, rule in (
        ("manage, continue, dare", ENTAILED, "implicative"),
        ("want, plan, hope, intend, fail, refuse, pretend, promise", NOT_ENTAILED, "intention"),
    ):
        verb = grammar.in_tense_of(clause, material.pick(verbs)).append(grammar.infinitive(clause))
        yield Pair(with_subject(verb, clause.child(*SUBJECTS)), clause, label, rule)


def under_hedge(material: Material) -> Iterator[Pair]:
    """ "Indeed" keeps a statement, and "perhaps" or "might" withdraws it."""
    clause, first = material.clause(), material.chance()
    for adverbs, label, rule in (
        ("indeed, actually, evidently, fortunately, surprisingly, undoubtedly", ENTAILED, "sure"),
        ("perhaps, possibly, allegedly, reportedly, presumably", NOT_ENTAILED, "hedge"),
    ):
        spec = f"{material.pick(adverbs)}/RB"
        whole = clause.prepend(word(spec, "advmod")) if first else with_adverb(clause, spec)
        if label == NOT_ENTAILED and material.chance(0.3):
            whole = grammar.with_modal(clause, material.pick("might/MD, may/MD, should/MD"))
        yield Pair(whole, clause, label, rule)


def under_negation(material: Material) -> Iterator[Pair]:
    """A negation cancels its own clause, and leaves the clause beside it standing."""
    clause, other = _aligned_tense(material)
    negated = with_adverb(clause, "not/RB")
    # "A man is not running" and "a man is running" may be about two men.
    label = CONTRADICTED if is_definite(clause.child(*SUBJECTS)) else NOT_ENTAILED
    both = material.pick([(negated, other), (other, negated)])
    whole = subordinated(both[0], material.pick("because, although"), both[1], material.chance())
    yield Pair(whole, material.pick([other, negated]), ENTAILED, "beside negation")
    yield Pair(whole, clause, label, "under negation")


def under_adjective(material: Material) -> Iterator[Pair]:
    """What is true or obvious is so. What is possible need not be."""
    clause = material.clause()
    be = grammar.agree(grammar.in_tense_of(clause, "be"), word("it/PRP", "expl")).as_("cop")
    complement = clause.prepend(word("that/IN", "mark")).as_("ccomp")
    for adjectives, label in (
        ("true, obvious, clear, strange", ENTAILED),
        ("possible, conceivable, unlikely, doubtful, false", NOT_ENTAILED),
    ):
        head = word(f"{material.pick(adjectives)}/JJ", "root")
        yield Pair(
            head.prepend(word("it/PRP", "expl"), be).append(complement), clause, label, "it is"
        )


def under_object_control(material: Material) -> Iterator[Pair]:
    """Who is forced to do something does it. Who is asked to need not."""
    clause, speaker = material.clause(), material.other().child(*SUBJECTS)
    need(clause.lemma not in ("be", "have") and not clause.children("advcl", "xcomp"))
    complements = (clause.child(*SUBJECTS).as_("obj"), grammar.infinitive(clause))
    for verbs, label in (("force, cause", ENTAILED), ("want, tell, urge, expect", NOT_ENTAILED)):
        verb = grammar.in_tense_of(clause, material.pick(verbs)).append(*complements)
        yield Pair(with_subject(verb, speaker), clause, label, "object control")
