"""Edits of a statement from ordinary text, which many constructions share."""

from dataclasses import replace

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.grammar import AUXILIARIES, SUBJECTS
from syntaxbert.augmentation.material import Material
from syntaxbert.augmentation.ordinary import tensed
from syntaxbert.augmentation.phrases import Phrase, need, word

AS_OBJECT = {"I": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
_AS_SUBJECT = {form: subject for subject, form in AS_OBJECT.items()}
_PEOPLE = "visitor, neighbor, colleague, customer, reporter, volunteer"
COMMA = word(",/,", "punct")


def stranger(material: Material, relation: str = "nsubj") -> Phrase:
    """Return someone whom the statement does not mention."""
    noun = material.pick(_PEOPLE)
    need(noun not in material.sentence.lemmas())
    return word(f"{noun}/NN", relation).prepend(word("the/DT", "det"))


def in_role(noun: Phrase, relation: str) -> Phrase:
    """Give a noun phrase another role, and a pronoun its form for that."""
    forms = _AS_SUBJECT if relation in SUBJECTS else AS_OBJECT
    return replace(noun, word=forms.get(noun.word, noun.word), relation=relation)


def said_of(clause: Phrase, noun: Phrase) -> Phrase:
    """Give a statement another subject."""
    need(not any(each.word.endswith(("self", "selves")) for each in clause))
    noun = in_role(noun, clause.child(*SUBJECTS).relation)
    if tensed(clause).tag == "MD":
        return clause.swap(clause.child(*SUBJECTS), noun)
    return grammar.with_subject(clause, noun)


def plain_statement(material: Material) -> Phrase:
    """Return the statement, if it has no operator but "will", and only one clause."""
    clause = material.sentence
    bare = clause.swap(tensed(clause)) if clause.spelled("aux") == {"will"} else clause
    need(grammar.is_plain(bare) and not clause.has("ccomp", "xcomp", "conj", "acl:relcl"))
    need(clause.spelled("advmod").isdisjoint({"just", "even", "always", "still", "also"}))
    return clause


def negated(clause: Phrase) -> Phrase:
    """Add "not" to a statement."""
    if (verb := tensed(clause)).tag == "MD":
        return clause.swap(verb, verb, word("not/RB", "advmod"))
    return grammar.with_adverb(clause, "not/RB")


def two_statements(material: Material) -> tuple[Phrase, Phrase]:
    """Return the statement and another, which shares no content word with it."""
    first, second = material.sentence, material.spare
    need(second)
    assert second
    material.borrowed = True
    own, theirs = (
        {e.lemma for e in each if e.tag[:2] in ("NN", "JJ", "VB") and e.relation not in AUXILIARIES}
        for each in (first, second)
    )
    need(own.isdisjoint(theirs) and not (first.has("ccomp") or second.has("ccomp")))
    return (first, second) if material.chance() else (second, first)


def denied(material: Material, clause: Phrase) -> Phrase:
    """Add "not" to a statement, or half of the time "n't"."""
    need("some" not in clause.lemmas() and all(each.relation != "advmod" for each in clause.before))
    whole = negated(clause)
    if tensed(whole).word in ("am", "will", "can", "may") or material.chance():
        return whole
    adverb = next(each for each in whole.before if each.word == "not")
    return whole.swap(adverb, replace(adverb, word="n't"))


def inverted(clause: Phrase) -> Phrase:
    """Put an auxiliary before the subject, as in "did she go"."""
    verb = tensed(clause)
    if verb is not clause:
        return clause.swap(verb).prepend(verb)
    support = Phrase(grammar.inflect("do", verb.tag), verb.tag, "aux")
    return grammar.in_form(clause, "VB").prepend(support)


def asked(clause: Phrase) -> Phrase:
    """Turn a statement into a question."""
    return inverted(clause).append(word("?/.", "punct"))


def opened_by(clause: Phrase, opening: Phrase) -> Phrase:
    """Return "OPENING, CLAUSE"."""
    return clause.prepend(opening, COMMA)


def that(clause: Phrase) -> Phrase:
    """Return a clause as the complement of a verb."""
    return clause.prepend(word("that/IN", "mark")).as_("ccomp")
