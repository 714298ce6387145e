"""Monotonicity, composed down the dependency tree.

A word is upward if the sentence stays true when the word is made more general, and downward if it
stays true when the word is made more specific. Operators take scope in the order of the words.
"""

from math import prod
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.lexicon import (
    CONDITIONALS,
    DOWN,
    DOWNWARD_ADVERBS,
    DOWNWARD_CONDITIONALS,
    DOWNWARD_PREDICATES,
    DOWNWARD_PREPOSITIONS,
    FREE_CHOICE,
    NEITHER,
    PRONOUNS,
    QUANTIFIERS,
    SINGLING_OUT,
    UP,
    VERIDICAL_SUBORDINATORS,
)
from syntaxbert.preprocessing.meaning.parse import SUBJECTS, Parse

NAMES = {UP: "upward", DOWN: "downward", NEITHER: "neither"}
_LONGEST = max(map(len, QUANTIFIERS))
_BEFORE_NOUN = ("det", "amod", "nummod", "compound", "advmod", "fixed", "case")
_PARTICIPANTS = ("nsubj", "obj", "iobj", "obl")
_FUNCTION_WORDS = ("det", "case", "mark", "cc", "punct", "expl")


class Quantifier(NamedTuple):
    """A quantifier's own words, and its effects on its noun phrase and on the clause."""

    words: range
    restrictor: int
    body: int


def _noun_of(parse: Parse, last: int) -> int | None:
    """Return the head of the phrase that a quantifier, ending at `last`, opens."""
    following = parse.words[last + 1] if last + 1 < len(parse.words) else "of"
    stands_alone = parse.base[last] in ("nsubj", "obj") and parse.xpos[last] != "RBS"
    if following == "of" or parse.words[last] in PRONOUNS or stands_alone:
        return last
    word = last + 1
    while parse.heads[word] > word and (
        parse.base[word] in _BEFORE_NOUN or parse.labels[word] == "nmod:poss"
    ):
        if parse.is_verb(parse.heads[word]) and parse.base[word] == "advmod":
            return None
        word = parse.heads[word]
    return word if parse.is_nominal(word) or parse.base[word] in ("nsubj", "obj") else None


def find_quantifiers(parse: Parse) -> dict[int, Quantifier]:
    """Map nouns to their quantifiers. These are matched by spelling, as parses of them vary."""
    found: dict[int, Quantifier] = {}
    start = 0
    while start < len(parse.words):
        phrases = (tuple(parse.words[start : start + size]) for size in range(_LONGEST, 0, -1))
        phrase = next((each for each in phrases if each in QUANTIFIERS), ())
        end = start + max(len(phrase), 1)
        is_idiom = phrase == ("all",) and parse.words[start - 1] in ("at", "after")
        is_idiom |= phrase == ("both",) and parse.labels[start] == "cc:preconj"
        if phrase and not is_idiom and (noun := _noun_of(parse, end - 1)) is not None:
            found.setdefault(noun, Quantifier(range(start, end), *QUANTIFIERS[phrase]))
        start = end
    return found


class Polarity:
    """Marks one sentence.

    Attributes:
        words: UP, DOWN or NEITHER for each word.
        phrases: the same for the whole phrase that each word heads.
    """

    def __init__(self, parse: Parse) -> None:
        self.parse, self.quantifiers = parse, find_quantifiers(parse)
        self.in_quantifier = {word for each in self.quantifiers.values() for word in each.words}
        self.words, self.phrases = [UP] * len(parse.words), [UP] * len(parse.words)
        for word in parse.top_down():
            self._mark(word)

    def is_negation(self, word: int) -> bool:
        """Whether the word is a downward adverb, and not part of a quantifier or of "not only"."""
        parse, following = self.parse, self.parse.words[word + 1 : word + 2]
        if word in self.in_quantifier or following in (["only"], ["just"]):
            return False
        if parse.words[word] == "longer":
            return parse.words[word - 1] == "no"
        is_link = parse.words[word] == "nor" and "neither" in parse.words[:word]
        return parse.words[word] in DOWNWARD_ADVERBS and not is_link

    def scope_effect(self, word: int) -> int:
        """Return what a dependent does to its head, and to the dependents after it."""
        parse = self.parse
        if self.is_negation(word):
            return DOWN
        if word in self.quantifiers and parse.base[word] in _PARTICIPANTS:
            return self.quantifiers[word].body
        if parse.base[word] in _PARTICIPANTS and "neither" in parse.spelled(word, "cc:preconj"):
            return DOWN
        return UP

    def _opening_effect(self, head: int) -> int:
        """Return what a preposition or subordinator does to the phrase that it opens."""
        parse, openers = self.parse, self.parse.introducers(head)
        if parse.opens_condition(head):
            return UP  # The clause below it is marked.
        if openers & DOWNWARD_PREPOSITIONS:
            return DOWN
        if parse.base[head] == "ccomp" and not parse.opens_condition(parse.heads[head]):
            return NEITHER if openers & {"if", "whether"} else UP
        if "before" in openers and parse.base[head] == "advcl":
            return DOWN
        is_habit = "when" in openers and parse.xpos[head] != "VBD" and parse.base[head] == "advcl"
        return DOWN if is_habit or openers & DOWNWARD_CONDITIONALS else UP

    def _restrictor_effect(self, head: int, context: int) -> int:
        parse = self.parse
        if head in self.quantifiers:
            return self.quantifiers[head].restrictor
        if {parse.words[head], *parse.spelled(head, "det")} & FREE_CHOICE:
            return DOWN if context == UP else UP
        adjectives = parse.children(head, "amod")
        picks_one = any(
            parse.xpos[word] == "JJS" or parse.words[word] in SINGLING_OUT for word in adjectives
        )
        return NEITHER if picks_one else UP

    def _complement_effect(self, head: int, word: int) -> int:
        parse = self.parse
        openers = parse.introducers(word)
        is_complement = parse.base[word] in ("ccomp", "xcomp", "obj", "csubj") or (
            parse.base[word] in ("advcl", "obl", "nmod", "acl") and openers & {"from", "of", "to"}
        )
        if not is_complement:
            return UP
        if "to" in openers and (parse.lemmas[head] == "forget" or self._is_excess(head, word)):
            return DOWN
        return DOWN if parse.lemmas[head] in DOWNWARD_PREDICATES else UP

    def _is_excess(self, head: int, word: int) -> bool:
        """Whether the word is the verb of "too tired to run"."""
        return self.parse.is_verb(word) and "too" in self.parse.spelled(head, "advmod")

    def stands_apart(self, word: int) -> bool:
        """Whether a dependent is a clause outside the scope of its head's operators."""
        parse = self.parse
        if parse.base[word] == "advcl":
            openers = CONDITIONALS | VERIDICAL_SUBORDINATORS | {"before"}
            return bool(parse.introducers(word) & openers)
        is_clause = parse.base[word] == "conj" and parse.has_subject(word)
        return is_clause or parse.base[word] == "parataxis"

    def _mark(self, head: int) -> None:
        """Mark the head's own word, and the phrases of its dependents."""
        parse, below = self.parse, self.parse.below[head]
        outer = self.phrases[head] * self._opening_effect(head)
        effects = {word: self.scope_effect(word) for word in below}
        inner = outer * prod(effects.values())
        own = self.words[head] = inner * self._restrictor_effect(head, inner)
        for word in below:
            scoped = outer * prod(effect for other, effect in effects.items() if other < word)
            if self.stands_apart(word):
                context = outer
            elif parse.base[word] == "conj":
                context = self._conjunct_context(head, word, outer, effects)
            elif parse.base[word] in _FUNCTION_WORDS:
                context = self.phrases[head] if parse.base[word] in ("case", "mark") else scoped
                context = own if parse.base[word] == "cc" else context
            elif (
                parse.labels[word] in SUBJECTS
                or parse.base[word] in ("obj", "iobj")
                or effects[word] != UP
                or word in self.quantifiers
                or (word in self.in_quantifier and word < head)
            ):
                context = own if parse.base[word] == "nmod" else scoped
            else:
                context = own
            self.phrases[word] = context * self._complement_effect(head, word)

    def _conjunct_context(self, head: int, word: int, outer: int, effects: dict[int, int]) -> int:
        """A conjunct shares the operators of the first one, unless it brings its own."""
        parse = self.parse
        if parse.is_verb(word) or parse.children(word, "cop"):
            shared = (
                effect
                for other, effect in effects.items()
                if parse.labels[other] in SUBJECTS or (other < head and not parse.is_finite(word))
            )
            return outer * prod(shared)
        stands_alone = word in self.quantifiers or parse.children(
            word, "det", "nummod", "nmod:poss"
        )
        if stands_alone and "nor" not in parse.spelled(word, "cc"):
            return outer * prod(effects.values())
        return self.words[head]
