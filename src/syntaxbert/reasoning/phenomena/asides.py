"""Words that stand beside the claim: discourse words, emphasis, and remarks set off by commas.

No "not" reaches them, so they are taken out before the sentences are compared.
"""

from collections.abc import Iterator, Sequence

from syntaxbert.preprocessing.meaning.lexicon import DOWN
from syntaxbert.reasoning.phenomenon import Contrast, Phenomenon
from syntaxbert.reasoning.reading import Reading, content
from syntaxbert.reasoning.stretch import all_of, phrase_of

MAY_BE_ASIDE = "the words that are left out may be an aside"
_ADVERBIALS = ("advmod", "obl", "discourse", "vocative", "parataxis")
_OPERATORS = ("negation", "hedge", "universal", "proportion")


def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(phrase.split()) for phrase in text.split(","))


# These add no claim, wherever they stand.
_EMPTY = _phrases(
    """nevertheless, nonetheless, moreover, furthermore, please, actually, indeed, whatsoever,
    anyway, incidentally, in fact, of course, by the way, to be honest, to be fair, to be clear"""
)
# These add none where a comma or the sentence's edge sets them off.
_SET_OFF = _phrases(
    """however, though, well, oh, ok, okay, yes, yeah, no, sorry, thanks, thank you, hi, hello, so,
    but, and, yet, still, also, besides, meanwhile, instead, therefore, thus, consequently, frankly,
    honestly, obviously, clearly, naturally, basically, at all, after all, in short, in any case,
    in the end, in addition, as a result, for example, for instance, on the other hand, you know,
    as you know, i am afraid, i am sorry, needless to say, in other words, either, too, as well,
    in the least, in the slightest, one bit, that said, even so, fyi, note, look, listen"""
)
_OPENING = _phrases("but, and, so, yet")
_CLOSING = _phrases("at all, either, too, as well, though, in the least, in the slightest, one bit")
# These claim that the speaker feels so, which the hypothesis may leave out but not add.
_FEELINGS = _phrases(
    """unfortunately, fortunately, sadly, luckily, thankfully, regrettably, surprisingly, oddly,
    strangely, happily, interestingly, ironically, curiously, amazingly, annoyingly, importantly,
    unsurprisingly, predictably, understandably, as expected, as usual, to my surprise, alas"""
)
# The same goes for these, which say that a state may change or has changed.
_FOR_NOW = _phrases(
    "yet, so far, anymore, any more, any longer, currently, at the moment, at present, right now"
)
_OF_MANNER = _phrases("sadly, happily, oddly, strangely, curiously, amazingly, surprisingly")
_LONGEST = max(map(len, _EMPTY | _SET_OFF | _FEELINGS))
_FIRST_WORDS = {phrase[0] for phrase in _EMPTY | _SET_OFF | _FEELINGS | _FOR_NOW} | {"even"}
_EDGES = (",", "(", ")", "-", "--", "\u2014", "\u2013", ":", ";", ".", "!", "?")


def _is_aside(phrase: tuple[str, ...], opens: bool, closes: bool, is_first: bool) -> bool:
    if phrase in _EMPTY or (phrase in _FEELINGS and phrase not in _OF_MANNER):
        return True
    if phrase in _SET_OFF | _FEELINGS and opens and closes:
        return True
    is_opening = phrase in _OPENING | _FEELINGS or phrase == ("however",)
    return (is_opening and is_first) or (phrase in _CLOSING and closes)


def _discourse_words(reading: Reading, is_premise: bool) -> Iterator[range]:
    whole = all_of(reading)
    spelt = dict(zip(whole.places, whole.words, strict=True))
    for start in (place for place, word in spelt.items() if word in _FIRST_WORDS):
        for end in range(start + 1, min(start + _LONGEST, whole.places[-1] + 1) + 1):
            phrase = tuple(spelt[place] for place in range(start, end))
            if phrase in _FEELINGS and not is_premise:
                continue
            if phrase == ("please",) and reading.parse.has_subject(start):
                continue
            opens, closes = (spelt.get(place, ".") in _EDGES for place in (start - 1, end))
            is_first = start == whole.places[0] and reading.parse.xpos[end - 1] != "WRB"
            is_emphasis = phrase == ("even",) and spelt.get(start - 1) in ("not", "never")
            is_for_now = phrase in _FOR_NOW and (closes or phrase == ("currently",))
            if ((is_emphasis or is_for_now) and is_premise) or _is_aside(
                phrase, opens, closes, is_first
            ):
                yield range(start, end)


def _remarks(premise: Reading, hypothesis: Reading) -> Iterator[range]:
    """Yield the appositives and relative clauses between commas, on which the claim draws not."""
    parse, wanted = premise.parse, content(hypothesis.spellings)
    for head in parse.having("appos", "acl:relcl"):
        remark = phrase_of(premise, head)
        if not remark or parse.heads[head] in premise.polarity.quantifiers:
            continue
        span = range(remark.places[0], remark.places[-1] + 1)
        edges = parse.words[span.start - 1], "".join(parse.words[span.stop : span.stop + 1]) or "."
        elsewhere = content(parse.words[: span.start] + parse.words[span.stop :])
        is_drawn_on = (content(remark.words) - elsewhere) & wanted
        if span.start and set(edges) <= set(_EDGES) and not is_drawn_on:
            yield span


def _afterthoughts(premise: Reading, hypothesis: Reading) -> Iterator[range]:
    """Yield a last clause after ", and" or ", but", on which the claim draws not."""
    parts = all_of(premise).match(r"(?P<main>.+) , (?P<last>(?:and|but) [^,]+)")
    if not parts or {"if", "unless", "only", "not"} & set(parts["last"].words[:2]):
        return
    main, last, parse = parts["main"], parts["last"], premise.parse
    is_clause = any(parse.base[at] == "conj" and parse.has_subject(at) for at in last.places)
    is_drawn_on = (content(last.words) - content(main.words)) & content(hypothesis.spellings)
    is_shared = {"if", "unless"} & set(last.words) or {"and", "but"} & set(hypothesis.parse.words)
    if is_clause and not (is_drawn_on or is_shared):
        yield range(last.places[0], last.places[-1] + 1)


def with_commas(reading: Reading, spans: list[range]) -> set[int]:
    """Return the words of some spans, and the commas and brackets around them."""
    words = reading.parse.words
    found = {place for span in spans for place in span}
    beside = {place for span in spans for place in (span.start - 1, span.stop)}
    inside = beside & set(range(len(words)))
    return found | {place for place in inside if words[place] in (",", "(", ")", ":")}


def _spelt(reading: Reading, span: range) -> tuple[str, ...]:
    return tuple(reading.parse.words[span.start : span.stop])


def _ignores(premise: Reading, hypothesis: Reading) -> tuple[set[int], set[int]]:
    first = list(_discourse_words(premise, is_premise=True))
    second = list(_discourse_words(hypothesis, is_premise=False))
    # What the hypothesis repeats stays in the premise.
    said = f" {all_of(hypothesis).text} "
    repeated = {each for each in _FEELINGS | _FOR_NOW if f" {' '.join(each)} " in said}
    first = [span for span in first if _spelt(premise, span) not in repeated]
    if "even" in hypothesis.parse.words:
        first = [span for span in first if _spelt(premise, span) != ("even",)]
    first += [*_remarks(premise, hypothesis), *_afterthoughts(premise, hypothesis)]
    return with_commas(premise, first), with_commas(hypothesis, second)


def _stands_apart(reading: Reading, words: Sequence[int]) -> bool:
    """Whether an adverbial comes before the negation, or between commas."""
    parse = reading.parse
    top = next(word for word in parse.top_down() if word in words)
    head, phrase = parse.heads[top], phrase_of(reading, top).places
    if parse.base[top] not in _ADVERBIALS or head < 0 or not phrase:
        return False
    denials = (word for word in parse.below[head] if reading.polarity.scope_effect(word) == DOWN)
    edges = [".", *parse.words, "."]
    is_set_off = edges[phrase[0]] in _EDGES and edges[phrase[-1] + 2] in _EDGES
    return is_set_off or phrase[-1] < min(denials, default=-1)


def _doubt(contrast: Contrast) -> str | None:
    """No list holds every aside, so their place must tell the rest."""
    for clue, (words, _), *_ in contrast.differences:
        is_dropped = clue["type"] == "phrase" and words and clue["replaced"] == "no"
        is_needed = is_dropped and clue["need"] != "spare" and clue["kind"] not in _OPERATORS
        if is_needed and _stands_apart(contrast.premise, words):
            return MAY_BE_ASIDE
    return None


PHENOMENON = Phenomenon(obstacles=(MAY_BE_ASIDE,), ignores=_ignores, doubt=_doubt)
