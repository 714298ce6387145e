"""Whether two texts are close enough for their parses to be compared, judged before parsing.

Structure decides a pair whose hypothesis reuses the premise's words: it drops, adds or moves some,
or replaces one phrase. A free paraphrase turns on the meaning of its words instead.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from syntaxbert.preprocessing.annotators.spelling import respell, split_sentences
from syntaxbert.preprocessing.meaning.parse import lemma

LONGEST_REPLACEMENT = 6  # Words, on either side.
MOST_SCATTERED = 1  # Content words that may be new on both sides, outside a single phrase.
LONGEST_WITH_OR = 15
_RENAMING = re.compile(r"[,(] ?or\b|\d or\b|\bor \d|\w \W?[A-Z]\S* or \W?[A-Z]")
_FUNCTION_WORDS = frozenset(
    """
    a an the this that these those be do have will would can could may might must shall should get
    of in on at to for from by with as into and or but nor not no never n't s t who whom which there
    it its he his she her they their we our i my you your some any ever all every each one
""".split()
)


def content(words: Sequence[str]) -> set[str]:
    """Return the lemmas of the content words."""
    return {lemma(word.lower()) for word in words if word[:1].isalnum()} - _FUNCTION_WORDS


def differing_spans(first: Sequence[str], second: Sequence[str]) -> tuple[range, range]:
    """Return what is left of each list without their common start and their common end."""
    shorter = min(len(first), len(second))
    start = next((n for n in range(shorter) if first[n] != second[n]), shorter)
    end = next((n for n in range(shorter - start) if first[~n] != second[~n]), shorter - start)
    return range(start, len(first) - end), range(start, len(second) - end)


def closest(sentences: Sequence[Sequence[str]], hypothesis: Sequence[str]) -> int:
    """Return the sentence that shares most with the hypothesis, and the shortest on a tie."""
    wanted, own = content(hypothesis), list(map(content, sentences))
    return max(range(len(own)), key=lambda n: (len(own[n] & wanted), -len(own[n])))


@lru_cache(4096)
def _sentences(text: str) -> list[list[str]]:
    return [
        [lemma(word) for word in re.findall(r"n't|\w+?(?=n't)|\w+", sentence.lower())]
        for sentence in split_sentences(respell(" ".join(text.split())))
    ]


def _turns_on_loose_or(premise: str, hypothesis: str) -> bool:
    """Whether one text has an extra "or" that may only rename, as in "the puma, or cougar".

    People read that "or" as they like. It is the likelier beside names, figures and commas.
    """
    counts = [len(re.findall(r"\bor\b", text)) for text in (premise, hypothesis)]
    longer = (premise, hypothesis)[counts[1] > counts[0]]
    if counts[0] == counts[1] or re.match(r"(?i)either\b", longer):
        return False
    return bool(_RENAMING.search(longer)) or len(longer.split()) > LONGEST_WITH_OR


@lru_cache(32_768)  # It is asked before annotating a row, and again for the row's features.
def obstacle(premise: str, hypothesis: str) -> str | None:
    """Return "or", "sentences" or "wording" if that keeps the parses from deciding, or None."""
    if _turns_on_loose_or(premise, hypothesis):
        return "or"
    sentences, (claim, *more) = _sentences(premise), _sentences(hypothesis)
    if more:
        return "sentences"
    number = closest(sentences, claim)
    focus, wanted = content(sentences[number]), content(claim)
    # Another sentence that holds the missing words, or all of them, may support it instead.
    others = [content(each) for n, each in enumerate(sentences) if n != number]
    if any(other & (wanted - focus) or wanted <= other for other in others):
        return "sentences"
    if not (wanted and focus):
        return "wording"
    if wanted <= focus or focus <= wanted:
        return None
    if wanted & focus and max(len(wanted - focus), len(focus - wanted)) <= MOST_SCATTERED:
        return None
    spans = differing_spans(sentences[number], claim)
    kept = set(claim) - {claim[n] for n in spans[1]} - {"a", "the", "be"}
    return None if kept and max(map(len, spans)) <= LONGEST_REPLACEMENT else "wording"
