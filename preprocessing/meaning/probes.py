"""Questions for the base model about a replaced phrase.

A stock model knows that an owl is a bird, but applies that as if every context were upward. Where a
pair differs in one phrase and holds an operator, the base is asked about the two phrases alone.
"""

from typing import NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import DOWN, UP
from syntaxbert.preprocessing.meaning.overlap import LONGEST_REPLACEMENT, differing_spans
from syntaxbert.preprocessing.meaning.reading import Reading

_PLAIN_KINDS = {"noun", "verb", "adjective", "adverb", "preposition", "grammar", "other"}
_PLAIN_KINDS |= {"pronoun", "polarity item"}
_BEFORE_NOUN = ("amod", "compound")


class Probe(NamedTuple):
    """If the pair is an entailment, then `specific` entails `general`, as plain sentences.

    Attributes:
        polarity: of the place where the phrase was replaced.
        spans: the words that were asked about, in the premise and in the hypothesis.
    """

    specific: str
    general: str
    polarity: int
    spans: tuple[list[int], list[int]]


def _phrase(reading: Reading, span: list[int]) -> tuple[int, list[int]]:
    """Return the span's top word, and its words with the noun that they modify."""
    parse = reading.parse
    top = next(word for word in parse.top_down() if word in span and reading.is_content(word))
    while parse.base[top] in _BEFORE_NOUN and parse.heads[top] > top:
        top = parse.heads[top]
    first, last = min(span[0], top), max(span[-1], top)
    while first and parse.base[first - 1] == "compound" and first <= parse.heads[first - 1] <= last:
        first -= 1
    while first < top and parse.base[first] in ("det", "aux", "aux:pass", "cop", "punct"):
        first += 1
    return top, list(range(first, last + 1))


def _plainly(reading: Reading, top: int, words: list[int]) -> str:
    """Put a phrase in a sentence that asserts it and nothing else."""
    parse, tag = reading.parse, reading.parse.xpos[top]
    is_name = [parse.xpos[word].startswith("NNP") for word in words]
    spelt = [
        reading.spellings[word] if named else parse.words[word]
        for word, named in zip(words, is_name, strict=True)
    ]
    if tag.startswith("VB"):
        spelt[words.index(top)] = parse.lemmas[top]
        return f"They {' '.join(spelt)}."
    text = " ".join(spelt)
    if tag.startswith("RB") or parse.base[words[0]] in ("case", "mark"):
        return f"It happened {text}."
    if tag.startswith("JJ"):
        return f"It is {text}."
    if tag in ("NNS", "NNPS"):
        return f"There are {text}."
    article = "" if tag != "NN" else "an " if text[0] in "aeiou" else "a "
    return f"There is {article}{text}."


def find_probe(premise: Reading, hypothesis: Reading) -> Probe | None:
    """Return the question to ask, if one phrase was replaced in a sentence with an operator."""
    both = (premise, hypothesis)
    if set(premise.polarity.words) == {UP} or set(hypothesis.polarity.words) == {UP}:
        return None
    places = [[n for n in range(len(each.keys)) if each.is_content(n)] for each in both]
    keys = [[each.keys[n] for n in own] for each, own in zip(both, places, strict=True)]
    spans = [
        [own[n] for n in span] for own, span in zip(places, differing_spans(*keys), strict=True)
    ]
    for reading, span in zip(both, spans, strict=True):
        kinds = {reading.marks.kinds[word] for word in span}
        if not span or span[-1] - span[0] >= LONGEST_REPLACEMENT or not kinds <= _PLAIN_KINDS:
            return None
    old, new = ({each.keys[n] for n in span} for each, span in zip(both, spans, strict=True))
    if old <= set(hypothesis.keys) and new <= set(premise.keys):
        return None  # Words moved, and none was replaced.
    phrases = [_phrase(reading, span) for reading, span in zip(both, spans, strict=True)]
    texts = [_plainly(reading, *phrase) for reading, phrase in zip(both, phrases, strict=True)]
    polarity = premise.polarity.words[phrases[0][0]]
    specific, general = texts[::-1] if polarity == DOWN else texts
    return Probe(specific, general, polarity, (phrases[0][1], phrases[1][1]))
