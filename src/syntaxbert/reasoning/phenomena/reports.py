"""Who said what, and whether a sentence stands by what it reports."""

from syntaxbert.preprocessing.meaning import lexicon
from syntaxbert.preprocessing.meaning.version_2 import NON_FACTIVES
from syntaxbert.reasoning.phenomenon import ENTAILMENT, Contrast, Phenomenon, Proof
from syntaxbert.reasoning.reading import Reading
from syntaxbert.reasoning.stretch import Stretch, all_of

UNKNOWN_STANCE = "the pair turns on a word that may or may not vouch for its clause"
# Readers take many a report with these for a fact.
_HALF_VOUCHING = frozenset("state announce assert argue maintain feel suggest appear seem".split())
_KNOWN_STANCES = frozenset().union(
    NON_FACTIVES - _HALF_VOUCHING,
    lexicon.FACTIVES,
    lexicon.IMPLICATIVES,
    lexicon.NEGATIVE_IMPLICATIVES,
    lexicon.DOWNWARD_PREDICATES,
    "aim seek prefer like love propose speculate predict rumour rumor prepare mean order".split(),
)
_SAID = "(?:said|says|say|stated|states|reported|reports|announced|wrote|claimed|claims)"
_SPEAKER = '(?P<speaker>[^,"]+?)'
_REPORTS = (
    f"according to {_SPEAKER} , (?P<words>.+)",
    f"(?P<words>.+) , according to {_SPEAKER}",
    f'(?P<words>.+) , (?:" )?{_SAID} {_SPEAKER}',
    f'(?P<words>.+) , (?:" )?{_SPEAKER} {_SAID}',
    f"{_SPEAKER} {_SAID} (?:that |[,:] )?(?P<words>.+)",
)
# A report shifts the speaker's own pronouns and tense.
_SHIFTED = {
    **dict.fromkeys(("i", "he", "she", "we", "they"), "i"),
    **dict.fromkeys(("my", "his", "her", "our", "their"), "my"),
    **{"would": "", "could": "can"},
}


def _gist(words: Stretch) -> list[str]:
    return list(filter(None, (_SHIFTED.get(key, key) for key in words.keys)))


def _prove(premise: Reading, hypothesis: Reading) -> Proof | None:
    given, claimed = all_of(premise).match(*_REPORTS), all_of(hypothesis).match(*_REPORTS)
    if not (given and claimed) or premise.is_question or "claim" in hypothesis.keys:
        return None
    speaker, words = given["speaker"], given["words"]
    if speaker.has_operator or not speaker.entails(claimed["speaker"]):
        return None
    is_quoted = '"' in premise.parse.words
    is_same = (
        _gist(words) == _gist(claimed["words"]) if is_quoted else words.says_same(claimed["words"])
    )
    if is_same and words.is_negated == claimed["words"].is_negated:
        return Proof(ENTAILMENT, f"both sentences give {words.quoted} to {speaker.quoted}")
    return None


def _doubt(contrast: Contrast) -> str | None:
    """Stand back where the hypothesis lifts a clause from under a predicate of unknown stance."""
    premise, claimed = contrast.premise, set(contrast.hypothesis.parse.lemmas)
    parse = premise.parse
    for word in parse.having("ccomp", "xcomp", "csubj", "acl"):
        head = parse.heads[word]
        is_complement = parse.base[word] != "acl" or "that" in parse.introducers(word)
        is_lifted = parse.lemmas[word] in claimed and parse.lemmas[head] not in claimed
        is_known = {parse.lemmas[head], parse.words[head]} & _KNOWN_STANCES
        # Parsers take other clauses for bare complements, but seldom after "I" or an adjective.
        is_marked = parse.spelled(word, "mark") & {"that", "to"} or parse.xpos[head] == "JJ"
        is_marked = is_marked or parse.spelled(head, "nsubj") & {"i", "we"}
        if is_complement and is_lifted and is_marked and not is_known:
            return UNKNOWN_STANCE
    return None


PHENOMENON = Phenomenon(obstacles=(UNKNOWN_STANCE,), prove=_prove, doubt=_doubt)
