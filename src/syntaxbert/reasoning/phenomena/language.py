"""Text that is not English, which an English parser reads wrongly without a sign of trouble."""

import re

from syntaxbert.preprocessing.annotators.tidying import CLOSED_CLASS, is_english
from syntaxbert.reasoning.phenomenon import Phenomenon

NOT_ENGLISH = "the text does not seem to be English"
MOST_UNKNOWN = 0.4  # The share of lower-case words that the dictionary may lack.
_WORD = re.compile(r"[^\W\d_]+")
_LAST_LATIN = "\u024f"
# Common words of the languages that share our alphabet.
_FOREIGN = frozenset(
    """
    le la les un une des du est et pas ne il elle dans sur avec qui que sont el los las es y una del
    por con para al se lo en de der die das den dem ist und nicht ein eine einen kein mit sind auf
    di che non gli della uno het een niet zijn van os um uma não och att är inte jest nie
""".split()
)
_AMBIGUOUS = frozenset("a an in on no was is me as so to i her".split())
_SURELY_ENGLISH = CLOSED_CLASS - _AMBIGUOUS


def _is_foreign(text: str) -> bool:
    words = _WORD.findall(text.replace("n't", ""))
    if 2 * sum(max(word) > _LAST_LATIN for word in words) > len(words):
        return True
    lowered = [word.lower() for word in words]
    english = sum(word in _SURELY_ENGLISH for word in lowered)
    if sum(word in _FOREIGN for word in lowered) > english + 1:
        return True
    common = {word for word in words if word.islower() and len(word) > 1}
    unknown = sum(not is_english(word) for word in common)
    return unknown > max(english, 1) and unknown >= MOST_UNKNOWN * len(common)


def _obstacle(premise: str, hypothesis: str) -> str | None:
    return NOT_ENGLISH if _is_foreign(f"{premise} {hypothesis}") else None


PHENOMENON = Phenomenon(obstacle=_obstacle, obstacles=(NOT_ENGLISH,))
