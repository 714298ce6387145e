"""From `meaning_version` 2: read a sentence again where its first parse is not grammatical.

A parser commits early. In "While she cooked the soup boiled" it takes the soup for an object, and
in "The barge towed past the mill sank" it takes "towed" for the main verb. Either way a tensed verb
is left without a subject. The sentence is then cut in two where a reader would back up, each half
is parsed in a frame that allows one reading only, and the halves are joined.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from syntaxbert.core.errors import require
from syntaxbert.preprocessing.annotators.arcs import BE, Arcs
from syntaxbert.preprocessing.annotators.derived_tree import derive_tree
from syntaxbert.preprocessing.rows import Sentence

LONGEST = 24  # Words. Longer sentences, and those with commas, mostly fail for other reasons.
MOST_CUTS = 3
_SUBORDINATORS = frozenset(
    "while when whenever after before since until once as because although though if unless".split()
)
_SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl")
_AUXILIARIES = ("aux", "aux:pass", "cop")
_TENSED = ("VBD", "VBZ", "VBP", "MD")
_BEFORE_NOUN = ("DT", "PRP$", "JJ", "CD", "NN", "POS")
# These have no passive, so they open no reduced relative.
_INTRANSITIVE = frozenset(
    "sat stood looked arrived waited slept smiled laughed lived stayed remained died stared "
    "listened talked appeared happened".split()
)


class _Half(NamedTuple):
    """Words to parse, and the place of each in the sentence: None for a word of the frame."""

    words: list[str]
    places: list[int | None]


class _Cut(NamedTuple):
    """A reading. `is_subject` says that the first half is the second's subject, and no clause."""

    first: _Half
    second: _Half
    is_subject: bool


@lru_cache(20_000)
def _can_be(word: str, tag: str) -> bool:
    """Whether the dictionary has the word as that form of some verb."""
    library = require("lemminflect")
    bases = library.getAllLemmas(word).get("VERB", ())
    return any(word in library.getInflection(base, tag, inflect_oov=False) for base in bases)


def _arcs(sentence: Sentence) -> Arcs:
    heads = [head - 1 for head in sentence["heads"]]
    return Arcs(sentence["words"], sentence["xpos"], heads, sentence["deprels"])


def _is_stranded(arcs: Arcs, word: int) -> bool:
    """Whether the word is a tensed verb that nothing gives a subject."""
    label, tag = arcs.labels[word], arcs.xpos[word]
    if label in _AUXILIARIES or arcs.children(word, *_SUBJECTS, "cc", "mark", "case"):
        return False
    if tag not in _TENSED and not (tag == "VBN" and _can_be(arcs.words[word], "VBD")):
        return False
    if label in ("amod", "compound") or "with" in arcs.words[:word]:
        return False
    if label == "acl":  # A reduced relative has no object, and seldom ends a sentence alone.
        return bool(arcs.children(word, "obj")) or not arcs.below[word]
    if label == "conj":
        return not arcs.having("cc")
    return label != "xcomp" or bool(arcs.children(arcs.heads[word], "obj"))


def _is_clause(arcs: Arcs) -> bool:
    """Whether the parse has a main clause, and a subject for every tensed verb."""
    root = arcs.below[-1][0]
    is_subordinate = arcs.words[0] in _SUBORDINATORS and arcs.heads[0] == root
    return (
        bool(arcs.children(root, *_SUBJECTS))
        and not is_subordinate
        and not any(_is_stranded(arcs, word) for word in range(len(arcs.words)))
    )


def _half(words: Sequence[str], *parts: range | str) -> _Half:
    """Lay out stretches of the sentence and words of a frame, and end them with a full stop."""
    half = _Half([], [])
    for part in (*parts, "."):
        half.words.extend(part.split() if isinstance(part, str) else (words[n] for n in part))
        half.places.extend([None] * len(part.split()) if isinstance(part, str) else part)
    half.words[0] = half.words[0][0].upper() + half.words[0][1:]
    return half


def _clause_cuts(words: Sequence[str], arcs: Arcs, end: int) -> Iterator[_Cut]:
    """Start the main clause at each noun phrase that follows a verb or a noun, the last first."""
    for start in range(end - 2, 2, -1):
        tag, before = arcs.xpos[start], arcs.xpos[start - 1]
        opens = tag.startswith(("DT", "PRP")) or (
            tag.startswith(_BEFORE_NOUN) and not before.startswith(_BEFORE_NOUN)
        )
        if opens and before.startswith(("VB", "NN", "PRP", "RB", "RP")) and before != "PRP$":
            yield _Cut(_half(words, range(1, start)), _half(words, range(start, end)), False)


def _subject_cuts(words: Sequence[str], arcs: Arcs, end: int) -> Iterator[_Cut]:
    """Take each word that can be a tensed verb for the main one, the last first."""
    core = next((n for n in range(end) if not arcs.xpos[n].startswith(_BEFORE_NOUN)), 0)
    if not core or not arcs.xpos[core - 1].startswith("NN"):
        return
    is_reduced = _can_be(arcs.words[core], "VBN") and arcs.words[core] not in _INTRANSITIVE
    is_reduced &= core + 1 < end and arcs.xpos[core + 1] in ("IN", "RB", "TO", "RP")
    is_relative = arcs.xpos[core].startswith(("WP", "WDT", "IN")) and arcs.words[core] != "with"
    plural = arcs.xpos[core - 1].endswith("S")
    for verb in range(end - 1, core - 1, -1):
        spelling, before = arcs.words[verb], arcs.words[verb - 1]
        is_tensed = arcs.xpos[verb] in _TENSED or _can_be(spelling, "VBD")
        if not is_tensed or arcs.xpos[verb - 1] in ("DT", "IN", "TO", "CC", "WP", "WDT", "PRP$"):
            continue
        if before in (*BE, "has", "have", "had", "not", "n't"):
            continue
        if verb == core:  # Without "the", this is more often a caption: "A man dressed in red."
            is_possible = arcs.words[0] == "the" and "by" not in arcs.words
            is_possible &= not any(arcs.is_verb(n) for n in range(end) if n != verb)
        else:
            is_possible = is_reduced or is_relative
        if is_possible:
            link = ("that were" if plural else "that was") if is_reduced and verb > core else ""
            subject = _half(words, "We met", range(core), link, range(core, verb))
            subject.words[2] = words[0] if arcs.xpos[0].startswith("NNP") else arcs.words[0]
            yield _Cut(subject, _half(words, "They" if plural else "He", range(verb, end)), True)


def _cuts(sentence: Sentence) -> list[_Cut]:
    words = sentence["words"]
    end = len(words) - (words[-1] in ".!")
    if not 2 < end <= LONGEST or not all(word[:1].isalnum() for word in words[:end]):
        return []
    arcs = _arcs(sentence)
    if _is_clause(arcs):
        return []
    find = _clause_cuts if arcs.words[0] in _SUBORDINATORS else _subject_cuts
    return list(find(words, arcs, end))[:MOST_CUTS]


def _joined(sentence: Sentence, cut: _Cut, parses: Sequence[Sentence]) -> Sentence | None:
    """Return the sentence with its halves' arcs, unless a half is ungrammatical too."""
    first, second = map(_arcs, parses)
    if not (_is_clause(first) and _is_clause(second)):
        return None
    size = len(sentence["words"])
    xpos, heads, labels = list(sentence["xpos"]), [-1] * size, ["punct"] * size
    tops = []
    for half, arcs in ((cut.first, first), (cut.second, second)):
        own = [(word, place) for word, place in enumerate(half.places) if place is not None]
        for word, place in own:
            head = half.places[arcs.heads[word]] if arcs.heads[word] >= 0 else None
            xpos[place], labels[place] = arcs.xpos[word], arcs.labels[word]
            if head is None:
                tops.append(place)
            else:
                heads[place] = head
            if any(half.places[each] is None for each in arcs.children(word, "aux:pass", "cop")):
                xpos[place], labels[place] = "VBN", "acl"
    if len(tops) != 2 or (cut.is_subject and labels[tops[0]] != "obj"):
        return None
    lower, root = tops
    subject = second.labels[0] if cut.is_subject else "advcl"
    if subject not in ("nsubj", "nsubj:pass", "advcl"):
        return None
    heads = [root if head < 0 else head for head in heads]
    heads[root], labels[root], labels[lower] = -1, "root", subject
    if not cut.is_subject:
        heads[0], labels[0] = lower, "advmod" if xpos[0] == "WRB" else "mark"
    arcs_of = {"xpos": xpos, "heads": [head + 1 for head in heads], "deprels": labels}
    tree = derive_tree(sentence["words"], xpos, [head + 1 for head in heads], labels)
    return {**sentence, **arcs_of, "tree": tree}


def reread(
    sentences: Sequence[Sentence],
    parse: Callable[[list[list[str]]], list[Sentence]],
    depth: int = 2,
) -> list[Sentence]:
    """Return the parses, with a grammatical one in place of each that is not, where one is found.

    Args:
        parse: gives one parse for each list of words.
        depth: how often a sentence may be cut, counting the cuts of its halves.
    """
    cuts = list(map(_cuts, sentences))
    halves = [half.words for own in cuts for cut in own for half in (cut.first, cut.second)]
    found = parse(halves) if halves else []
    parses = iter(reread(found, parse, depth - 1) if depth > 1 else found)
    results = []
    for sentence, own in zip(sentences, cuts, strict=True):
        readings = [_joined(sentence, cut, (next(parses), next(parses))) for cut in own]
        results.append(next(filter(None, readings), sentence))
    return results
