"""Derive a Penn-style constituency tree from Universal Dependencies.

Each word projects a phrase over its dependents. Verbs add a VP for each auxiliary, then S and
SBAR; nouns add an outer NP for what follows them, and a PP for their preposition.
"""

from collections.abc import Sequence

from syntaxbert.preprocessing.annotators.arcs import Arcs
from syntaxbert.preprocessing.trees import escape

Item = tuple[int, str]  # A dependent, or the head itself, with its bracketed text.

SUBJECTS = ("nsubj", "csubj", "expl")
BARE = {"aux", "cop", "case", "mark", "det", "cc", "punct", "fixed", "flat", "goeswith"}
BARE_IF_ALONE = {"amod", "compound", "nummod", "nmod:poss", "nmod:desc"}
AFTER_NOUN = {"nmod", "acl", "appos", "obl", "advcl", "parataxis", "list"}
PHRASES = {"JJ": "ADJP", "RB": "ADVP", "RP": "PRT", "UH": "INTJ", "IN": "PP", "TO": "PP"}


def wrap(label: str, items: Sequence[Item], head: int) -> list[Item]:
    """Put items under one node."""
    return [(head, f"({label} {' '.join([text for _, text in items])})")]


def make_projective(arcs: Arcs) -> None:
    """Lift each crossing arc to the head's head until none crosses."""
    for word in arcs.top_down():
        while (head := arcs.heads[word]) >= 0 and arcs.heads[head] >= 0:
            low, high = sorted((word, head))
            if all(_descends(arcs, between, head) for between in range(low + 1, high)):
                break
            arcs.attach(word, arcs.heads[head])


def _descends(arcs: Arcs, word: int, ancestor: int) -> bool:
    while word >= 0 and word != ancestor:
        word = arcs.heads[word]
    return word == ancestor


def is_projective(arcs: Arcs) -> bool:
    """Whether every subtree is an unbroken stretch of words."""
    sizes = [1] * len(arcs.words)
    for word in reversed(arcs.top_down()):
        if arcs.heads[word] >= 0:
            sizes[arcs.heads[word]] += sizes[word]
    spans = zip(arcs.extents(), sizes, strict=True)
    return all(last - first + 1 == size for (first, last), size in spans)


class Deriver:
    """Builds the phrases of one sentence, from the leaves up."""

    def __init__(self, arcs: Arcs) -> None:
        self.arcs = arcs
        self.base = [label.partition(":")[0] for label in arcs.labels]

    def phrase(self, head: int, items: list[Item]) -> str:
        """Return the phrase of `head`, given its own preterminal and its dependents' phrases."""
        arcs, label = self.arcs, self.arcs.labels[head]
        if len(items) == 1 and (self.base[head] in BARE or arcs.words[head] in ("not", "n't")):
            return items[0][1]
        if len(items) == 1 and label in BARE_IF_ALONE:
            return items[0][1]
        roles = {self.base[word] for word, _ in items if word != head}
        if self.base[head] in ("case", "mark", "cc") and roles == {"fixed"}:
            return " ".join(text for _, text in items)
        # A conjunction, with the comma before it, stands outside the conjunct that it hangs from.
        count = 0
        while label == "conj" and items[count][0] < head and self.is_a(items[count], "cc", "punct"):
            count += 1
        clause = roles & {"cop", *SUBJECTS} or (arcs.is_verb(head) and label not in BARE_IF_ALONE)
        built = (self.clause if clause else self.non_clause)(head, items[count:])
        return " ".join(text for _, text in items[:count] + built)

    def is_a(self, item: Item, *relations: str) -> bool:
        """Whether the item's base relation is one of these."""
        return self.base[item[0]] in relations

    def split(self, head: int, items: list[Item], *relations: str) -> int:
        """Return the index of the first item after the head that has one of these relations."""
        for number, (word, _) in enumerate(items):
            if word > head and self.base[word] in relations:
                return number
        return len(items)

    def non_clause(self, head: int, items: list[Item]) -> list[Item]:
        """Build a noun, adjective or adverb phrase, inside its PP if it has a preposition."""
        tag = self.arcs.xpos[head]
        label = PHRASES.get(tag[:2], "ADJP" if self.arcs.is_verb(head) else "NP")
        if tag[0] == "W":
            label = "WHADVP" if tag == "WRB" else "WHNP"
        cases = [n for n, item in enumerate(items) if item[0] < head and self.is_a(item, "case")]
        start = cases[-1] + 1 if cases else 0
        outside, items = items[:start], items[start:]
        if self.base[head] in ("compound", "nummod") and label == "NP":
            label = "NML" if self.base[head] == "compound" else "QP"
        ends = (self.split(head, items, "conj"), self.split(head, items, *AFTER_NOUN))
        end = min(ends) if label == "NP" else len(items)
        simple = all(text.count("(") <= 3 and "(NP" not in text for _, text in items[end:])
        if end < len(items) and not (simple and ends[0] < ends[1]):
            items = wrap(label, items[:end], head) + items[end:]
        items = wrap(label, items, head)
        return wrap("PP", outside + items, head) if outside else items

    def clause(self, head: int, items: list[Item]) -> list[Item]:
        """Build the verb phrases, the clause, and the SBAR or PP that introduces it."""
        arcs = self.arcs
        position = next(number for number, (word, _) in enumerate(items) if word == head)

        def has_subject(word: int) -> bool:
            return any(self.base[child] in SUBJECTS for child in arcs.below[word])

        end = len(items)
        while end - 1 > position and self.is_a(items[end - 1], "punct"):
            end -= 1
        final, items = items[end:], items[:end]
        joined = [n for n in range(position + 1, end) if self.is_a(items[n], "conj", "parataxis")]
        end = next((n for n in joined if has_subject(items[n][0])), end)
        clauses, items = items[end:], items[:end]

        start, items = self.verb_phrase(head, items, position)
        if self.base[head] == "conj" and not has_subject(head) and not clauses:
            return items + final
        opener = 0
        if self.base[head] != "root":
            marks = [n for n in range(start) if self.is_a(items[n], "mark", "case")]
            opener = marks[-1] + 1 if marks else int(start > 0 and items[0][1].startswith("(WH"))
        outside, items = items[:opener], items[opener:]
        participle = arcs.xpos[head] in ("VBG", "VBN") and not items[0][1].startswith("(VP (TO")
        if self.base[head] == "acl" and participle and not (opener or start or clauses):
            return items + final
        if clauses:
            items = wrap("S", items, head) + clauses
        items = wrap("S", items + final, head)
        if outside:
            return wrap("SBAR" if has_subject(head) else "PP", outside + items, head)
        finite = self.base[head] == "ccomp" or arcs.labels[head] == "acl:relcl"
        return wrap("SBAR", items, head) if finite else items

    def verb_phrase(self, head: int, items: list[Item], position: int) -> tuple[int, list[Item]]:
        """Fold the predicate into one VP. Return its index, and the items with it in place."""
        arcs = self.arcs
        subjects = [n for n in range(position) if self.is_a(items[n], *SUBJECTS)]
        auxiliaries = [
            number
            for number in range(subjects[-1] + 1 if subjects else 0, position)
            if self.is_a(items[number], "aux", "cop") or arcs.xpos[items[number][0]] == "TO"
        ]
        start = position
        if arcs.is_verb(head):
            end = self.split(head, items, "conj")
            inner = wrap("VP", items[start:end], head)
            inner = wrap("VP", inner + items[end:], head) if items[end:] else inner
        else:
            start = max([-1, *auxiliaries, *subjects, *self.cops(items, position)]) + 1
            while start < position and arcs.words[items[start][0]] in ("not", "n't"):
                start += 1
            end = self.split(head, items, "advcl", "parataxis", *SUBJECTS)
            inner = self.non_clause(head, items[start:end]) + items[end:]
        for number in reversed(auxiliaries):
            inner, start = wrap("VP", items[number:start] + inner, head), number
        return start, items[:start] + inner

    def cops(self, items: list[Item], position: int) -> list[int]:
        """Return the indices of the copulas and subordinators before the head."""
        return [n for n in range(position) if self.is_a(items[n], "cop", "mark")]


def derive_tree(
    words: Sequence[str], xpos: Sequence[str], heads: Sequence[int], deprels: Sequence[str]
) -> str:
    """Return the bracketed tree, without a ROOT node, of a sentence that has a single root."""
    arcs = Arcs(words, xpos, [head - 1 for head in heads], deprels)
    while not is_projective(arcs):
        make_projective(arcs)
    deriver = Deriver(arcs)
    phrases: dict[int, str] = {}
    for word in reversed(arcs.top_down()):
        own = (word, f"({escape(xpos[word])} {escape(words[word]).strip() or '_'})")
        items = sorted([own] + [(child, phrases[child]) for child in arcs.below[word]])
        phrases[word] = deriver.phrase(word, items)
    return " ".join(phrases[root] for root in arcs.below[-1])
