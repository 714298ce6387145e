"""A new pair from any labelled one, whose label follows by logic."""

import random
from collections.abc import Sequence

from syntaxbert.augmentation import edits
from syntaxbert.augmentation.grammar import SUBJECTS, is_plain
from syntaxbert.augmentation.material import ENTAILED, GRAMMATICAL, NOT_ENTAILED, Material, NewPair
from syntaxbert.augmentation.phrases import Phrase, need, read_phrase, word, write_sentence
from syntaxbert.preprocessing.meaning.parse import lemma
from syntaxbert.preprocessing.rows import Sentence

EXTENDED, DENIED, OPPOSED, REPEATED = "extended", "denied", "opposed", "repeated"
_KINDS = {EXTENDED: 4, DENIED: 2, OPPOSED: 4, REPEATED: 1}  # How often each is tried.
NEGATIVE_SHARE = 0.7  # Of the clauses that extend a pair.
_COLUMNS = ("words", "xpos", "heads", "deprels")
_IT_IS = word("it/PRP", "expl"), word("is/VBZ", "cop")
_DENIALS = (
    word("false/JJ", "root").prepend(*_IT_IS),
    word("true/JJ", "root").prepend(*_IT_IS, word("not/RB", "advmod")),
)


def _statement(sentence: Sentence) -> Sentence:
    """Return a single statement without its full stop."""
    length = len(sentence["words"]) - (sentence["words"][-1] == ".")
    part = {name: sentence[name][:length] for name in _COLUMNS}
    need(part["heads"].count(0) == 1 and max(part["heads"]) <= length and "." not in part["xpos"])
    root = part["heads"].index(0) + 1
    below = {
        label for head, label in zip(part["heads"], part["deprels"], strict=True) if head == root
    }
    need(below.intersection(SUBJECTS) and {"VBZ", "VBP", "VBD", "MD"}.intersection(part["xpos"]))
    return part | {"text": sentence["text"].strip().removesuffix(".").strip()}


def _attached(
    main: Sentence, links: Sequence[tuple[str, str, str]], other: Sentence, relation: str
) -> Sentence:
    """Return "MAIN LINKS OTHER.", given each linking word with its tag and relation."""
    text, (first, *rest) = other["text"], other["words"]
    if first != "I" and not other["xpos"][0].startswith("NNP"):
        text, first = text.replace(first, first.lower(), 1), first.lower()
    words, xpos, deprels = zip(*links, strict=True)
    offset = len(main["words"]) + len(links)
    root, own_root = main["heads"].index(0) + 1, offset + other["heads"].index(0) + 1
    heads = [head + offset if head else root for head in other["heads"]]
    labels = zip(other["heads"], other["deprels"], strict=True)
    relations = [label if head else relation for head, label in labels]
    return {
        "text": main["text"] + f" {' '.join(words)} ".replace(" ,", ",") + f"{text}.",
        "words": [*main["words"], *words, first, *rest, "."],
        "xpos": [*main["xpos"], *xpos, *other["xpos"], "."],
        "heads": [*main["heads"], *[own_root] * len(links), *heads, root],
        "deprels": [*main["deprels"], *deprels, *relations, "punct"],
    }


def _extended(pair: NewPair, clause: Phrase, generator: random.Random) -> list[Sentence]:
    """Join one unrelated clause to both sides. Its "not" must not be taken for theirs."""
    used = {lemma(each.lower()) for side in pair[:2] for each in side["words"]}
    need(clause.lemmas() & used <= GRAMMATICAL)
    if generator.random() < NEGATIVE_SHARE:
        clause = edits.denied(Material(clause, None, generator), clause)
    other, is_first = write_sentence(clause, full_stop=False), generator.random() < 0.5
    links = [(",", ",", "punct"), (generator.choice(["and", "but"]), "CC", "cc")]
    links = links[generator.randrange(2) :]
    sides = [_statement(each) for each in pair[:2]]
    if is_first:
        return [_attached(other, links, each, "conj") for each in sides]
    return [_attached(each, links, other, "conj") for each in sides]


def compose(pair: NewPair, clause: Phrase | None, generator: random.Random) -> NewPair:
    """Extend a pair by `clause`, deny and exchange its sides, oppose it, or repeat its premise."""
    (kind,) = generator.choices(list(_KINDS), list(_KINDS.values()))
    if kind == REPEATED:
        return NewPair(pair.premise, pair.premise, ENTAILED, kind)
    need(pair.label)
    label = ENTAILED if pair.label == ENTAILED else NOT_ENTAILED
    if kind == OPPOSED:  # What entails a statement does not entail its denial.
        claim = read_phrase(pair.hypothesis)
        need(label == ENTAILED and is_plain(claim))
        denial = edits.denied(Material(claim, None, generator), claim)
        return NewPair(pair.premise, write_sentence(denial, full_stop=True), NOT_ENTAILED, kind)
    if kind == DENIED:
        need(pair.rule)  # People's labels are too loose to hold in reverse.
        opening = write_sentence(generator.choice(_DENIALS), full_stop=False)
        that = [("that", "IN", "mark")]
        premise, hypothesis = (
            _attached(opening, that, _statement(each), "ccomp") for each in pair[:2]
        )
        return NewPair(hypothesis, premise, label, kind)
    need(clause)
    assert clause
    premise, hypothesis = _extended(pair, clause, generator)
    return NewPair(premise, hypothesis, label, kind)
