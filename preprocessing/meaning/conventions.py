"""From `meaning_version` 2: one form for the structures on which Stanza and spaCy differ."""

from itertools import pairwise

from syntaxbert.preprocessing.annotators.arcs import Arcs
from syntaxbert.preprocessing.meaning.links import Link, find_links
from syntaxbert.preprocessing.meaning.parse import Parse

_MONTHS = frozenset(
    "january february march april may june july august september october november december".split()
)
_COMPLEX_PREPOSITIONS = {("next", "to"), ("due", "to"), ("prior", "to"), ("out", "of")}


def _head_names_by_their_last_word(arcs: Arcs) -> None:
    for head in range(len(arcs.words)):
        parts = [word for word in arcs.children(head, "flat") if arcs.xpos[word].startswith("NN")]
        if parts and parts[-1] > head:
            arcs.promote(parts[-1], "compound")
            for word in parts[:-1]:
                arcs.labels[word] = "compound"


def _head_dates_by_their_month(arcs: Arcs) -> None:
    for word, spelling in enumerate(arcs.words):
        head = arcs.heads[word]
        if (
            spelling in _MONTHS
            and abs(head - word) == 1
            and arcs.words[head][:1].isdigit()
            and head >= 0
        ):
            arcs.promote(word, "nummod")


def _flatten_compounds(arcs: Arcs) -> None:
    """Parsers guess at the brackets within "a wood panel wall". Give the last noun all of it."""
    for word in arcs.top_down():
        head = arcs.heads[word]
        if arcs.labels[word] == "compound" and arcs.xpos[word] == "CD":
            arcs.labels[word] = "nummod"
        is_inner = head >= 0 and arcs.labels[head] == "compound" and word < head < arcs.heads[head]
        if is_inner and arcs.labels[word] in ("compound", "amod", "nummod"):
            arcs.attach(word, arcs.heads[head])


def _join_set_phrases(arcs: Arcs) -> None:
    """Make "next to" one preposition, and "more than" one word of degree."""
    for word, (first, second) in enumerate(pairwise(arcs.words)):
        noun = arcs.heads[word + 1]
        is_above = noun >= 0 and arcs.labels[word + 1] == "case" and arcs.heads[noun] == word
        if (first, second) in _COMPLEX_PREPOSITIONS and is_above and arcs.heads[word] >= 0:
            arcs.promote(noun, "case")
            arcs.labels[noun] = "obl" if arcs.is_verb(arcs.heads[noun]) else "nmod"
        if (first, second) in _COMPLEX_PREPOSITIONS and arcs.heads[word] == noun > word:
            arcs.labels[word] = "case"
            arcs.attach(word + 1, word, "fixed")
        is_degree = first in ("more", "less", "fewer") and second == "than"
        if is_degree and noun == arcs.heads[word] > word and arcs.labels[word + 1] == "advmod":
            arcs.labels[word] = "advmod"
            arcs.attach(word + 1, word, "fixed")


def standardise(arcs: Arcs) -> None:
    """Rewrite a parse in place."""
    _head_names_by_their_last_word(arcs)
    _head_dates_by_their_month(arcs)
    _flatten_compounds(arcs)
    _join_set_phrases(arcs)


def _verb_above(parse: Parse, link: Link) -> Link:
    word = link.word
    while parse.base[word] == "conj" and parse.heads[word] >= 0:
        word = parse.heads[word]
    if link.role != "oblique" or parse.base[word] != "nmod" or "of" in parse.introducers(word):
        return link
    noun = link.governor
    while parse.base[noun] == "nmod" and parse.heads[noun] >= 0:
        noun = parse.heads[noun]
    is_after_verb = parse.base[noun] in ("obj", "obl") and 0 <= parse.heads[noun] < noun
    return link._replace(governor=parse.heads[noun]) if is_after_verb else link


def find_steady_links(parse: Parse) -> list[Link]:
    """Link a place after an object to the verb, since parsers guess which of the two it is with."""
    return list(dict.fromkeys(_verb_above(parse, link) for link in find_links(parse)))
