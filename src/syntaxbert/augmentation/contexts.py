"""Put a plain clause under quantifiers, negation and conditions, and read off the polarity."""

from syntaxbert.augmentation import grammar
from syntaxbert.augmentation.grammar import SUBJECTS, quantified, with_adverb, with_subject
from syntaxbert.augmentation.material import ENTAILED, NOT_ENTAILED, Material, Pair
from syntaxbert.augmentation.phrases import Phrase, need, word
from syntaxbert.preprocessing.meaning.lexicon import DEFINITE, DOWN, UP
from syntaxbert.preprocessing.meaning.parse import Parse
from syntaxbert.preprocessing.meaning.polarity import Polarity

_SINGULAR = "every/DT, every/DT, each/DT, no/DT, no/DT, not/RB every/DT, neither/DT"
_PLURAL = (
    "all/DT, no/DT, some/DT, several/JJ, few/JJ, few/JJ, a/DT few/JJ, most/JJS, not/RB all/DT, "
    "at/RB most/RBS {}/CD, at/RB least/RBS {}/CD, fewer/JJR than/IN {}/CD, less/JJR than/IN {}/CD, "
    "more/JJR than/IN {}/CD, exactly/RB {}/CD"
)
_NUMBERS = "two, three, four, five, six, ten"
SPEAKERS = "she/PRP, he/PRP, they/PRP, we/PRP"


def reported(material: Material, clause: Phrase, verb: str, opener: str | None = "that") -> Phrase:
    """Return "she thinks that ...", given the verb's base form."""
    speaker = word(material.pick(SPEAKERS), "nsubj")
    clause = clause.prepend(word(f"{opener}/IN", "mark")) if opener else clause
    tag = "VBZ" if speaker.word in ("she", "he") else "VBP"
    tag = "VBD" if grammar.finite_verb(clause).tag == "VBD" else tag
    return Phrase(grammar.inflect(verb, tag), tag, "root", (speaker,), (clause.as_("ccomp"),))


def subordinated(main: Phrase, opener: str, clause: Phrase, first: bool) -> Phrase:
    """Return "if CLAUSE, MAIN" or "MAIN if CLAUSE"."""
    clause = clause.as_("advcl").prepend(*(word(f"{each}/IN", "mark") for each in opener.split()))
    return main.prepend(clause.append(word(",/,", "punct"))) if first else main.append(clause)


def _quantify_subject(material: Material, clause: Phrase) -> Phrase:
    need(not clause.children("cop") or not clause.tag.startswith("NN") or clause.children("case"))
    plural = material.chance(0.6)
    spec = material.pick(_PLURAL if plural else _SINGULAR).format(material.pick(_NUMBERS))
    return with_subject(clause, quantified(clause.child(*SUBJECTS), spec, plural))


def _negate(material: Material, clause: Phrase) -> Phrase:
    if clause.children("obj") and material.chance(0.25):
        target = clause.child("obj")
        return clause.swap(target, quantified(target, "no/DT", target.tag == "NNS"))
    return with_adverb(clause, material.pick("not/RB, not/RB, not/RB, never/RB"))


def under_operators(material: Material, clause: Phrase) -> Phrase:
    """Return the clause under one operator, or sometimes two."""
    kind = material.pick("subject, subject, subject, subject, negation, negation, if, doubt, twice")
    if kind == "subject":
        return _quantify_subject(material, clause)
    if kind == "negation":
        return _negate(material, clause)
    if kind == "doubt":
        return reported(material, clause, material.pick("doubt, deny"))
    if kind == "if":
        clause = _negate(material, clause) if material.chance(0.15) else clause
        both = material.pick([(material.other(), clause)] * 3 + [(clause, material.other())])
        return subordinated(both[0], "if", both[1], material.chance(0.7))
    noun = quantified(clause.child(*SUBJECTS), material.pick("every/DT, no/DT"), plural=False)
    rest = grammar.agree(grammar.predicate_of(clause), noun)
    rest = with_adverb(rest, "not/RB") if material.chance() else rest
    return with_subject(material.other(), grammar.with_relative(noun, rest, "that/WDT"))


def polarity_at(sentence: Phrase, site: Phrase, whole_phrase: bool = False) -> int:
    """Return the polarity of a word, or of the phrase that it heads."""
    marks, position = Polarity(Parse(*sentence.columns())), list(sentence).index(site)
    return (marks.phrases if whole_phrase else marks.words)[position]


def is_definite(noun: Phrase) -> bool:
    """Whether a phrase names a known thing, which no operator above it has a hold on."""
    is_named = noun.tag.startswith(("NNP", "PRP"))
    return bool(is_named or noun.spelled("det") & DEFINITE or noun.children("nmod:poss"))


def sure_polarity(sentence: Phrase, site: Phrase, whole_phrase: bool = False) -> int:
    """Return the polarity, unless a definite phrase around the site may shield it."""
    polarity = polarity_at(sentence, site, whole_phrase)
    around = [
        each for each in sentence if site in list(each) and not (whole_phrase and each is site)
    ]
    is_shielded = any(is_definite(each) and not each.children("cop") for each in around)
    need(not is_shielded or (polarity == UP and grammar.is_plain(sentence)))
    return polarity


def by_polarity(specific: Phrase, general: Phrase, polarity: int, rule: str) -> list[Pair]:
    """Label both directions of an edit that makes one phrase more general."""
    return [
        Pair(specific, general, ENTAILED if polarity == UP else NOT_ENTAILED, rule),
        Pair(general, specific, ENTAILED if polarity == DOWN else NOT_ENTAILED, rule),
    ]
