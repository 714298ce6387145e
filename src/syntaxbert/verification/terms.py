"""The content words of a text, in a form that their inflections and derivations share."""

import re
from functools import lru_cache

from nltk.stem.snowball import EnglishStemmer

from syntaxbert.core.escaping import normalized
from syntaxbert.preprocessing.meaning.parse import lemma

WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_GRAMMAR = frozenset(
    """a an the this that these those there here it its he him his she her they them their we us our
    you your i me my who whom whose which what when where why how be am is are was were been being
    have has had having do does did will would shall should can could may might must of in on at to
    for from by with as into onto about over under up down out off through during between among and
    or but nor so if than then also too very just such both each either any some all other another
    not no s t d ll re ve m don doesn didn isn aren wasn weren while because however additionally
    furthermore moreover therefore thus overall finally including include includes itself himself
    herself themselves yourself""".split()
)
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_STEMMER = EnglishStemmer()


@lru_cache(100_000)
def term(word: str) -> str:
    """Return a word's term, which is empty if the word only carries grammar."""
    if word[0].isdigit():
        return word.replace(",", "")
    word = "".join(filter(str.isalnum, normalized("NFKD", word.casefold())))
    if word in _NUMBERS:
        return str(_NUMBERS.index(word))
    return "" if word in _GRAMMAR else _STEMMER.stem(lemma(word))


def terms(text: str) -> list[str]:
    """Return a text's terms in order."""
    return [each for each in map(term, WORD.findall(text)) if each]
