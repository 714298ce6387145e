"""How far two lists of words agree."""

from collections.abc import Sequence

from syntaxbert.preprocessing.meaning.parse import lemma

LONGEST_REPLACEMENT = 6  # Words, on either side.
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
