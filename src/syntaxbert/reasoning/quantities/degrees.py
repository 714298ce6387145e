"""Read a clause as a statement about degrees.

"Ann runs faster than Bob" compares two degrees of "fast", which are named by what is left of the
clause: "Ann runs" and "Bob runs".
"""

from itertools import pairwise
from typing import NamedTuple

from syntaxbert.reasoning.quantities.clauses import (
    TIME,
    Clause,
    Term,
    first_verb,
    has_operator,
    keys_of,
    quantities_of,
)
from syntaxbert.reasoning.quantities.frames import AUXILIARIES, MEASURING, relative_time
from syntaxbert.reasoning.quantities.intervals import (
    AT_LEAST,
    AT_MOST,
    EXACT,
    LESS,
    MORE,
    SHARE,
    Quantity,
)
from syntaxbert.reasoning.quantities.scales import MANY, WORDS, plain_form

Degree = tuple[str, ...]

_DENIED = {MORE: AT_MOST, LESS: AT_LEAST, EXACT: LESS}
_VAGUE = frozenset(
    """
    much far many lot bit little slightly somewhat even very considerably significantly way
    marginally substantially
""".split()
)
_SCALE_OF_VERB = {"weigh": "heavy", "cost": "expensive"}
_SCALE_OF_NOUN = {"age": "old", "height": "tall", "weight": "heavy", "price": "expensive"}
_SCALE_OF_NOUN |= {"size": "big", "length": "long", "speed": "fast"}
_SEQUENCE = {"before": "early", "after": "late"}
_OWNERS = {"mine": "my", "ours": "our", "yours": "your", "hers": "her", "theirs": "their"}
# With one of these, a comparison has no converse, or is not asserted.
_UNREADABLE = frozenset(
    """
    some any every each all most many few several both either someone anyone everyone something
    anything everything ever often sometimes usually only must shall than as but who
    which because rather more less rank
""".split()
)


class Statement(NamedTuple):
    """That one degree is more than another, than a figure, or than is usual.

    Attributes:
        word: the adjective, in its plain form. It is empty in "the box is 5 kg".
        bound: how `left` lies to the standard, in the direction of `word`.
        rights: each way to read the standard. "He likes tea more than Ann" has two.
        figure: the standard, where that is a quantity.
        margin: the difference, or the factor if `is_ratio`.
        emphasis: words such as "much" or "very".
    """

    word: str
    left: Degree
    bound: str = EXACT
    rights: tuple[Degree, ...] = ()
    figure: Quantity | None = None
    margin: Quantity | None = None
    is_ratio: bool = False
    emphasis: str = ""

    @property
    def is_comparison(self) -> bool:
        """Whether it has a "than" or an "as"."""
        return bool(self.rights or (self.figure and self.bound != EXACT))

    @property
    def is_vague(self) -> bool:
        """Whether its standard is only what is usual, as in "Ann is tall"."""
        return not self.rights and not self.figure


class _Marker(NamedTuple):
    """The words that compare: "less tall", from `start` to `end`, and the "than" at `link`."""

    start: int
    end: int
    link: int
    word: str
    bound: str
    kept: tuple[Term, ...] = ()


def _degree(terms: Clause, has_tense: bool = True) -> Degree:
    """Name a degree. Its tense is left out where a time says the same."""
    has_tense &= not any(_opens_time(terms, place) for place in range(len(terms)))
    keys = [
        term.quantity.figure.lower() if term.quantity else term.key
        for term in terms
        if term.key != "do"
    ]
    keys = ["be" if key in ("weigh", "cost") else key for key in keys]
    is_past = has_tense and any(term.is_past and term.is_finite for term in terms)
    return (*keys, "<past>") if is_past else tuple(keys)


def _is_readable(terms: Clause) -> bool:
    """An "and" may only join two adjectives, since "Tom and Ann" may mean each or their sum."""
    joined = (before for before, term in pairwise(terms) if term.key == "and")
    if has_operator(terms) or any(term.key == "that" and term.tag != "DT" for term in terms):
        return False
    return _UNREADABLE.isdisjoint(keys_of(terms)) and all(term.tag == "JJ" for term in joined)


def _is_plain(terms: Clause) -> bool:
    """Whether it tells of one event or state, and of things in particular."""
    verb = first_verb(terms) or 0
    verbs = [term for term in terms[verb:] if term.is_verb and term.key not in AUXILIARIES]
    has_infinitive = any(
        term.key == "to" and following.is_verb for term, following in pairwise(terms)
    )
    is_one = len(verbs) <= 1 and sum(term.is_finite for term in terms) <= 1 and not has_infinitive
    return is_one and _is_readable(terms)


def _marker_with_than(terms: Clause, link: int) -> _Marker | None:
    for start in reversed(range(link)):
        word, plain = terms[start].word, plain_form(terms[start].word)
        if word in ("more", "less", "fewer"):
            bound = MORE if word == "more" else LESS
            following = plain_form(terms[start + 1].word)
            is_counting = start + 2 < link and terms[start + 2].tag.startswith("NN")
            if following in WORDS and not is_counting and word != "fewer":
                return _Marker(start, start + 2, link, following, bound)
            if following == "time" and start + 2 == link:
                return _Marker(start, link, link, "long", bound)
            return _Marker(start, start + 1, link, MANY, bound)
        if plain != word and word.endswith(("er", "worse")):
            is_noun = terms[start].tag.startswith("NN") and start + 1 < link
            if plain in WORDS and not is_noun:
                return _Marker(start, start + 1, link, plain, MORE)
            if not is_noun:
                return _Marker(
                    start, start + 1, link, MANY, MORE, (terms[start]._replace(key=plain),)
                )
    return None


def _marker_with_as(terms: Clause, link: int) -> _Marker | None:
    words = [term.word for term in terms[:link]]
    if words[-2:-1] == ["same"] and words[-1] in _SCALE_OF_NOUN:
        return _Marker(link - 2, link, link, _SCALE_OF_NOUN[words[-1]], EXACT)
    start = next((n for n, word in enumerate(words[:-1]) if word in ("as", "so")), None)
    if start is None:
        return None
    word = plain_form(words[start + 1])
    if word in WORDS:
        return _Marker(start, start + 2, link, MANY if word == "much" else word, EXACT)
    is_graded = terms[start + 1].tag in ("JJ", "RB", "VBN", "VBG")
    return _Marker(start, start + 1, link, MANY, EXACT) if is_graded else None


def _marker(terms: Clause) -> _Marker | None:
    keys = keys_of(terms)
    if "than" in keys:
        return _marker_with_than(terms, keys.index("than"))
    if "as" in keys:
        return _marker_with_as(terms, len(keys) - 1 - keys[::-1].index("as"))
    place = next((n for n, key in enumerate(keys) if key in _SEQUENCE), 0)
    return _Marker(place, place, place, _SEQUENCE[keys[place]], MORE) if place else None


def _opens_time(terms: Clause, place: int) -> bool:
    return terms[place].key == TIME or relative_time(terms, place) > 0


def _opens_setting(terms: Clause, place: int) -> bool:
    return _opens_time(terms, place) or terms[place].tag in ("IN", "TO")


def _with_noun_of(phrase: Clause, other: Clause) -> Clause:
    """Complete "the red one", "that of Rome", "Ann's" or "mine" from the other phrase."""
    last = phrase[-1]
    if last.word in ("one", "ones") and phrase[1:] and other[-1].tag.startswith("NN"):
        return [*phrase[:-1], other[-1]]
    if keys_of(phrase[:2]) in (["that", "of"], ["those", "of"]) and "of" in keys_of(other):
        return [*other[: keys_of(other).index("of")], *phrase[1:]]
    owner = next((n for n, term in enumerate(other) if term.tag in ("POS", "PRP$")), None)
    if owner is not None and (last.word == "'s" or last.word in _OWNERS):
        return [*phrase[:-1], last._replace(key=_OWNERS.get(last.word, "'s")), *other[owner + 1 :]]
    return [last._replace(key="she")] if keys_of(phrase) == ["her"] else phrase


def _against_setting(left: Clause, standard: Clause) -> tuple[Degree, tuple[Degree, ...]] | None:
    """Read "warmer in May than in June"."""
    is_time = _opens_time(standard, 0)
    for start in reversed(range(len(left))):
        if _opens_time(left, start) if is_time else left[start].key == standard[0].key:
            later = (
                n for n in range(start + 1, len(left)) if _opens_time(left, n) or left[n].is_finite
            )
            right = [*left[:start], *standard, *left[next(later, len(left)) :]]
            return _degree(left), (_degree(right),)
    return None


def _against_noun(
    left: Clause, standard: Clause, verb: int, gap: int
) -> tuple[Degree, tuple[Degree, ...]] | None:
    """Put the standard in the place of the subject, and in that of the noun at `gap`."""
    shared = next((n for n in range(1, len(standard)) if _opens_time(standard, n)), len(standard))
    standard, setting = standard[:shared], standard[shared:]
    has_verb = standard[-1].key in ("be", "do", "have", "can", "will") and standard[-1].word != "'s"
    if has_verb and standard[-1].is_past != left[verb].is_past:
        return None
    standard = standard[:-1] if has_verb else standard
    if not standard or not verb or any(term.is_finite for term in standard[1:-1]):
        return None
    subject, predicate = _with_noun_of(left[:verb], standard), [*left[verb:], *setting]
    rights = [[*_with_noun_of(standard, subject), *predicate]]
    gap = gap if gap < len(left) and not _opens_setting(left, gap) else verb + 1
    if gap > verb and gap < len(left) and not has_verb:
        end = next((n for n in range(gap, len(left)) if _opens_setting(left, n)), len(left))
        rights.append([*left[:gap], *standard, *left[end:], *setting])
    return _degree([*subject, *predicate]), tuple(map(_degree, rights))


def _degrees(left: Clause, standard: Clause, gap: int) -> tuple[Degree, tuple[Degree, ...]] | None:
    """Name the degrees on both sides. The comparing words were taken out of `left` at `gap`."""
    if _opens_setting(standard, 0):
        return _against_setting(left, standard) if _is_plain(left) else None
    verb, own_verb = first_verb(left), first_verb(standard)
    if gap == 0 and verb is None and own_verb:  # "More women than men applied."
        whole = [*left, *standard[own_verb:]]
        return (_degree(whole), (_degree(standard),)) if _is_plain(whole) else None
    if verb is None and gap > 1:  # A tagger takes the verb of "cats sleep more" for a noun.
        verb = gap - 1
    return _against_noun(left, standard, verb, gap) if verb and _is_plain(left) else None


def _without_denial(terms: Clause) -> tuple[Clause, bool]:
    """Take out a "not" that goes with the verb."""
    keys = keys_of(terms)
    if "not" not in keys:
        return terms, False
    place = keys.index("not")
    is_by_verb = any(term.is_verb for term in terms[max(place - 1, 0) : place + 2])
    return ([*terms[:place], *terms[place + 1 :]], True) if is_by_verb and place else (terms, False)


def _with_modifiers(statement: Statement, opening: Clause) -> tuple[Statement, Clause]:
    """Take "much", "at least", "no" or a margin off the end of the words before the marker."""
    keys, size = keys_of(opening), len(opening)
    is_equal = statement.bound == EXACT
    if is_equal and keys[-2:] == ["at", "least"]:
        return statement._replace(bound=AT_LEAST), opening[:-2]
    if keys[-1:] in (["just"], ["exactly"]) and is_equal:
        return statement, opening[:-1]
    if keys[-1:] == ["no"] and not is_equal:
        return statement._replace(bound=_DENIED[statement.bound]), opening[:-1]
    margin = opening[-1].quantity if opening and keys[-1] != TIME else None
    if margin:
        is_ratio = is_equal or opening[-1].tag == "times" or margin.dimension == SHARE
        bound = EXACT if opening[-1].tag == "times" and statement.bound == MORE else statement.bound
        return statement._replace(margin=margin, is_ratio=is_ratio, bound=bound), opening[:-1]
    while size and not is_equal and opening[size - 1].word in _VAGUE:
        size -= 1
    return statement._replace(emphasis=" ".join(keys[size:])), opening[:size]


def _comparison(terms: Clause, marker: _Marker) -> Statement | None:
    blank = Statement(marker.word, (), marker.bound)
    statement, opening = _with_modifiers(blank, terms[: marker.start])
    between, standard = terms[marker.end : marker.link], terms[marker.link + 1 :]
    if marker.word in ("far", "close", "near") and keys_of(between[:1]) in (["to"], ["from"]):
        between = [between[0]._replace(key="from"), *between[1:]]
    verb = opening[-1].key if opening else ""
    if marker.word == MANY and verb in _SCALE_OF_VERB and not between:
        statement = statement._replace(word=_SCALE_OF_VERB[verb])
    if marker.word == "long" and verb in MEASURING:
        opening = [*opening[:-1], opening[-1]._replace(key="be")]
    left = [*opening, *marker.kept, *between]
    if not left or not standard or not _is_readable(standard):
        return None
    figure = standard[0].quantity
    is_figure = len(standard) == 1 or _opens_setting(standard, 1)
    if figure and is_figure and not _opens_time(standard, 0):
        left += standard[1:]
        is_plain = figure.bound == EXACT and not statement.margin and _is_plain(left)
        return statement._replace(left=_degree(left), figure=figure) if is_plain else None
    degrees: tuple[Degree, tuple[Degree, ...]] | None
    if marker.start == marker.link and first_verb(standard) and standard[-1].key != "do":
        is_plain = _is_plain(left) and _is_plain(standard)  # "It opened before the war ended."
        degrees = (_degree(left), (_degree(standard),)) if is_plain else None
    else:
        degrees = _degrees(left, standard, len(opening))
    return statement._replace(left=degrees[0], rights=degrees[1]) if degrees else None


def _measures(terms: Clause) -> list[Statement]:
    """Read "Ann is 170 cm tall", "Ann has 3 cats" or "Ann left at 5 pm"."""
    amounts = [n for n, term in enumerate(terms) if term.quantity and term.key != TIME]
    places = amounts or [n for n, term in enumerate(terms) if term.quantity]
    if len(places) != 1 or not _is_plain(terms):
        return []
    before, term, after = terms[: places[0]], terms[places[0]], terms[places[0] + 1 :]
    word = "old" if term.tag == "age" else ""
    if after and after[0].word in WORDS and not (after[1:] and after[1].tag.startswith("NN")):
        word, after = after[0].word, after[1:]
    elif keys_of(after[:1]) == ["from"] and term.key != TIME:
        word = "far"
    found = [Statement(word, _degree([*before, *after]), figure=term.quantity)]
    is_origin = before[1:] and before[-1].word in ("born", "built", "founded") and not after
    if term.key == TIME and is_origin:  # What came later is younger, or newer.
        left = _degree(before[:-1], has_tense=False)
        found += [Statement(young, left, figure=term.quantity) for young in ("young", "new")]
    return found


def _vague(terms: Clause) -> Statement | None:
    """Read "Ann is tall" or "Ann runs very fast"."""
    word, is_very = plain_form(terms[-1].word), keys_of(terms[-2:-1]) == ["very"]
    left = terms[: -1 - is_very]
    is_comparative = terms[-1].word.endswith(("er", "worse", "more", "less"))
    if word not in WORDS or is_comparative or not first_verb(left) or not _is_plain(left):
        return None
    return Statement(word, _degree(left), MORE, emphasis="very" * is_very)


def read_statements(frame: Clause) -> list[Statement]:
    """Return what a clause says of degrees, or nothing if a word of it is not understood."""
    terms, is_denied = _without_denial(frame)
    if not terms:
        return []
    if marker := _marker(terms):
        statement = _comparison(terms, marker)
    elif quantities_of(terms):
        return [] if is_denied else _measures(terms)
    else:
        statement = _vague(terms)
    if not statement or not is_denied:
        return [statement] if statement else []
    is_sequence = marker is not None and marker.start == marker.link
    is_modified = statement.margin or (statement.emphasis and not statement.is_vague)
    if is_sequence or is_modified or statement.bound not in _DENIED:
        return []
    return [statement._replace(bound=_DENIED[statement.bound])]
