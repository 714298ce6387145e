"""A text as clauses of terms, in which a quantity is one term.

Word order is trusted before the parse, since parsers do poorly around figures.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import (
    CONDITIONALS,
    DOWNWARD_ADVERBS,
    DOWNWARD_PREDICATES,
    EXCLUDING,
    HEDGES,
)
from syntaxbert.preprocessing.meaning.version_2 import NON_FACTIVES
from syntaxbert.reasoning.quantities.intervals import DELAY, NUMBER, Quantity
from syntaxbert.reasoning.quantities.reader import find_quantities
from syntaxbert.reasoning.reading import Reading

AMOUNT, TIME = "<amount>", "<time>"
ARTICLES = ("a", "an", "the")
NEGATIONS = DOWNWARD_ADVERBS | {"no", "none", "nobody", "nothing", "cannot"}
# With one of these, a part of a sentence need not be true by itself.
OPERATORS = frozenset().union(
    NEGATIONS,
    CONDITIONALS,
    DOWNWARD_PREDICATES,
    EXCLUDING,
    HEDGES,
    NON_FACTIVES,
    "? or whether when may might could would according respectively together combined".split(),
)
SEPARATORS = (",", ";", "and", "but", "while", "whereas")
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_COMPARATIVE = ("JJR", "RBR")
_COMPLEMENTS = ("that", "to", "of", "for", ":")
_BE = {"'s": "be", "'re": "be", "'m": "be", "'ll": "will"}
_SKIPPED_CHARACTERS = 3  # A parser's word may be spelt a little otherwise than the text's.


class Term(NamedTuple):
    """A word or a quantity.

    Attributes:
        key: the lemma, or else `AMOUNT` or `TIME`.
        words: its places in the reading.
        is_past: whether it is a verb in a past form.
    """

    key: str
    written: str
    tag: str
    words: tuple[int, ...] = ()
    is_past: bool = False
    quantity: Quantity | None = None

    @property
    def word(self) -> str:
        """Its spelling in lower case."""
        return self.written.lower()

    @property
    def is_verb(self) -> bool:
        """Whether it is a verb or a modal."""
        return self.tag.startswith(("VB", "MD"))

    @property
    def is_finite(self) -> bool:
        """Whether it is a verb that carries tense."""
        return self.tag in _FINITE

    @property
    def is_word(self) -> bool:
        """Whether it is more than punctuation."""
        return any(map(str.isalnum, self.written))


Clause = list[Term]


def keys_of(terms: Sequence[Term]) -> list[str]:
    """Return the terms' keys, in order."""
    return [term.key for term in terms]


def quantities_of(terms: Sequence[Term]) -> list[Quantity]:
    """Return the quantities among the terms, in order."""
    return [term.quantity for term in terms if term.quantity]


def has_operator(terms: Sequence[Term]) -> bool:
    """Whether a part of the terms may be false though the whole is true. "The plan" is a thing."""
    following = [*keys_of(terms[1:]), ""]
    return any(
        term.key in OPERATORS
        and (term.tag not in ("NN", "NNP") or after in _COMPLEMENTS or term.key in NEGATIONS)
        for term, after in zip(terms, following, strict=False)
    )


def spell(terms: Sequence[Term]) -> str:
    """Write terms out again, without a closing mark."""
    text = " ".join(term.written for term in terms).rstrip(" .!")
    return re.sub(r" (?=[',]|n't)", "", text).replace(" - ", "-")


def _spans(reading: Reading) -> Iterator[tuple[int, int]]:
    """Yield where each word stands in the text. One that was respelt has no width."""
    cursor = 0
    for spelling in reading.spellings:
        while reading.text[cursor : cursor + 1].isspace():
            cursor += 1
        window = reading.text[cursor : cursor + len(spelling) + _SKIPPED_CHARACTERS + 1]
        offset = window.lower().find(spelling.lower())
        start = cursor + max(offset, 0)
        cursor = start + (len(spelling) if offset >= 0 else 0)
        yield start, cursor


def _word_term(reading: Reading, word: int) -> Term:
    parse = reading.parse
    spelling, key, tag = parse.words[word], parse.lemmas[word], parse.xpos[word]
    if tag.startswith(("VB", "MD")):
        key = _BE.get(spelling, key)
    elif tag == "POS" or re.fullmatch(r"\w\.", spelling):  # "Plan B." keeps its full stop.
        key = spelling.removesuffix(".")
    is_changed = spelling != key and spelling[0] != "'" and not spelling.endswith(("s", "ing"))
    is_past = is_changed and (tag.startswith("VB") or spelling.endswith("ed"))
    if key == "be":
        is_past = spelling in ("was", "were")
    return Term(key, reading.spellings[word], tag, (word,), is_past)


def _terms(reading: Reading) -> Clause:
    terms: Clause = []
    waiting = list(find_quantities(reading.text))
    for word, (start, end) in enumerate(_spans(reading)):
        last = terms[-1].quantity if terms else None
        if last and start < last.end:
            terms[-1] = terms[-1]._replace(words=(*terms[-1].words, word))
        while waiting and waiting[0].start < end:
            last = waiting.pop(0)
            key = TIME if last.is_time or last.dimension == DELAY else AMOUNT
            terms.append(Term(key, last.text, "CD", (word,), quantity=last))
        if (
            not last
            or start < last.start
            or reading.text[last.end : end].strip(".")
            or start >= last.end
        ):
            terms.append(_word_term(reading, word))
    return terms


def _without_do(terms: Clause) -> Clause:
    """Read "did not go" as "not went"."""
    result: Clause = []
    is_owed, is_past, written = False, False, ""
    for term, following in zip(terms, [*keys_of(terms[1:]), ""], strict=True):
        if term.key == "do" and following == "not":
            is_owed, is_past, written = True, term.is_past, term.written
        elif is_owed and term.key == "not":
            result.append(term._replace(written=f"{written} {term.written}"))
        elif is_owed and not term.tag.startswith("RB"):
            result.append(term._replace(is_past=is_past, tag="VBD" if is_past else "VBZ"))
            is_owed = False
        else:
            result.append(term)
    return result


def sentences(reading: Reading) -> list[Clause]:
    """Return each sentence's terms."""
    found: list[Clause] = [[]]
    for term in _terms(reading):
        is_after_stop = bool(found[-1]) and found[-1][-1].key in (".", "!", "?")
        if is_after_stop and term.is_word:
            found.append([])
        found[-1].append(term)
    return [_without_do(each) for each in found if each]


def first_verb(terms: Sequence[Term]) -> int | None:
    """Return the place of the first verb that carries tense, or that opens an order."""
    places = (n for n, term in enumerate(terms) if term.is_finite or (n, term.tag) == (0, "VB"))
    return next(places, None)


def _completed(previous: Clause, piece: Clause) -> Clause | None:
    """Supply what a conjunct leaves out, from the clause before it."""
    verb, own_verb = first_verb(previous), first_verb(piece)
    if verb is None or piece[0].tag.startswith("W"):
        return None
    if own_verb is not None:
        return piece if own_verb else [*previous[:verb], *piece]
    opening = piece[0]
    if opening.word.endswith("ed") and previous[verb].is_past and keys_of(piece[1:2]) == [AMOUNT]:
        return [*previous[:verb], opening._replace(tag="VBD", is_past=True), *piece[1:]]
    if any(term.is_verb for term in piece[:2]):
        return None
    if opening.tag in _COMPARATIVE and previous[verb].key == "be":  # "... but older than Ann."
        return [*previous[: verb + 1], *piece]
    if len(piece) == 1 and opening.key == AMOUNT:  # A list of figures is one phrase.
        return None
    for place, term in enumerate(previous):
        is_parallel = term.key == opening.key and (term.quantity or term.tag in ("IN", "TO"))
        if place > verb and is_parallel:
            return [*previous[:place], *piece]
    gap, own_gap = (
        next((n for n, term in enumerate(each) if term.quantity and n >= start), 0)
        for each, start in ((previous, verb), (piece, 0))
    )
    is_subject = own_gap and piece[own_gap - 1].tag.startswith(("NN", "PRP"))
    if gap and is_subject and opening.tag not in ("IN", "TO"):  # "Tom is 30, and Ann 25."
        return [*piece[:own_gap], *previous[verb:gap], *piece[own_gap:]]
    return None


def counted(terms: Clause, place: int) -> Term | None:
    """Return the noun that a number counts."""
    for term in terms[place + 1 : place + 4]:
        if term.tag.startswith("NN"):
            return term
        if not term.tag.startswith("JJ"):
            break
    return None


def _numbers(terms: Clause) -> list[int]:
    return [
        n for n, term in enumerate(terms) if term.quantity and term.quantity.dimension == NUMBER
    ]


def _with_counted_noun(previous: Clause, clause: Clause) -> Clause:
    """Supply the noun in "Tom has five cats, and Ann has three"."""
    before, own = _numbers(previous), _numbers(clause)
    if len(before) != 1 or len(own) != 1:
        return clause
    noun, end = counted(previous, before[0]), own[0] + 1
    is_bare = all(term.is_verb or not term.is_word for term in clause[end : end + 1])
    is_next = noun is not None and previous[before[0] + 1] is noun
    if noun and is_bare and is_next and clause[own[0] - 1].key != "be":
        return [*clause[:end], noun, *clause[end:]]
    return clause


def _share_predicate(subjects: list[Clause], clause: Clause) -> list[Clause] | None:
    """Complete "two men" from "and three women were hurt", unless that gives their total."""
    verb = first_verb(clause)
    if verb is None or clause[0].key != AMOUNT or AMOUNT in keys_of(clause[verb:]):
        return None
    return [[*subject, *clause[verb:]] for subject in subjects]


def _has_inner_clause(terms: Clause) -> bool:
    """What follows such a clause may be part of it."""
    return "that" in keys_of(terms) or sum(term.is_finite for term in terms) > 1


def split(sentence: Clause, is_whole: Callable[[Clause], bool]) -> list[Clause]:
    """Return the clauses that a sentence asserts one by one, each of which `is_whole`."""
    if has_operator(sentence):
        return [sentence]
    pieces: list[tuple[Clause, Clause]] = [([], [])]
    for term in sentence:
        if term.key in SEPARATORS and pieces[-1][1]:
            pieces.append(([], []))
        pieces[-1][term.key not in SEPARATORS].append(term)
    clauses: list[Clause] = [pieces[0][0] + pieces[0][1]]
    for number, (separators, piece) in enumerate(pieces[1:], 1):
        last = clauses[-1]
        are_whole = is_whole(piece) and is_whole(last) and not _has_inner_clause(last)
        is_listed = any("and" in keys_of(each) for each, _ in pieces[number:])
        is_joined = keys_of(separators) != [","] or is_listed or first_verb(piece)
        if are_whole and is_joined and (clause := _completed(last, piece)):
            clauses.append(_with_counted_noun(last, clause))
        elif are_whole and last[0].key == piece[0].key == AMOUNT and first_verb(last) is None:
            shared = _share_predicate(clauses, piece)
            clauses = [*(shared or clauses), piece]
        else:
            clauses[-1] = [*last, *separators, *piece]
    return clauses if all(first_verb(each) is not None for each in clauses) else [sentence]
