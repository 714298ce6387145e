"""Whether two texts are close enough for their parses to be compared.

Structure decides a pair whose hypothesis reuses the premise's words: it drops, adds or moves some,
or replaces one phrase. A free paraphrase turns on the meaning of its words instead.
"""

import re
from functools import lru_cache

from syntaxbert.preprocessing.annotators.spelling import respell, split_sentences
from syntaxbert.preprocessing.meaning.parse import lemma
from syntaxbert.reasoning.overlap import LONGEST_REPLACEMENT, closest, content, differing_spans
from syntaxbert.reasoning.phenomenon import Phenomenon

SENTENCES = "the pair turns on more than one sentence"
FEW_WORDS = "the two sentences share too few words"
MOST_SCATTERED = 1  # Content words that may be new on both sides, outside a single phrase.


@lru_cache(4096)
def _sentences(text: str) -> list[list[str]]:
    return [
        [lemma(word) for word in re.findall(r"n't|\w+?(?=n't)|\w+", sentence.lower())]
        for sentence in split_sentences(respell(" ".join(text.split())))
    ]


def _is_close(sentence: list[str], claim: list[str]) -> bool:
    given, wanted = content(sentence), content(claim)
    if not (wanted and given):
        return False
    if wanted <= given or given <= wanted:
        return True
    if wanted & given and max(len(wanted - given), len(given - wanted)) <= MOST_SCATTERED:
        return True
    old, new = differing_spans(sentence, claim)
    kept = set(claim) - {claim[word] for word in new} - {"a", "the", "be"}
    return bool(kept) and max(len(old), len(new)) <= LONGEST_REPLACEMENT


def _obstacle(premise: str, hypothesis: str) -> str | None:
    sentences = _sentences(premise)
    claim, *more = _sentences(hypothesis)
    if more:
        return SENTENCES
    chosen = closest(sentences, claim)
    wanted = content(claim)
    missing = wanted - content(sentences[chosen])
    # Another sentence that holds the missing words, or all of them, may support it instead.
    others = (content(each) for number, each in enumerate(sentences) if number != chosen)
    if any(other & missing or wanted <= other for other in others):
        return SENTENCES
    return None if _is_close(sentences[chosen], claim) else FEW_WORDS


PHENOMENON = Phenomenon(obstacle=_obstacle, obstacles=(SENTENCES, FEW_WORDS))
