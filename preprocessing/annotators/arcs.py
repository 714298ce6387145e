"""A dependency tree that rules can query and rewire."""

from collections.abc import Sequence

BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m", "s", "m", "r"}


class Arcs:
    """Words count from 0 here, and a root's head is -1."""

    def __init__(
        self, words: Sequence[str], xpos: Sequence[str], heads: Sequence[int], labels: Sequence[str]
    ) -> None:
        self.words = [word.lower().replace("\u2019", "'") for word in words]
        self.xpos, self.heads, self.labels = xpos, list(heads), list(labels)
        # The extra list at the end, index -1, holds the roots.
        self.below: list[list[int]] = [[] for _ in range(len(words) + 1)]
        for word, head in enumerate(heads):
            self.below[head].append(word)

    def children(self, head: int, *labels: str) -> list[int]:
        """Return the dependents that have one of `labels`, in sentence order."""
        return [word for word in self.below[head] if self.labels[word] in labels]

    def having(self, *labels: str) -> list[int]:
        """Return the words that have one of `labels`."""
        return [word for word, label in enumerate(self.labels) if label in labels]

    def attach(self, word: int, head: int, label: str | None = None) -> None:
        """Move a word under another head."""
        self.below[self.heads[word]].remove(word)
        self.below[head].append(word)
        self.below[head].sort()
        self.heads[word], self.labels[word] = head, label or self.labels[word]

    def promote(self, word: int, label: str, keep: Sequence[str] = ()) -> None:
        """Put a word in its head's place. The head becomes its dependent, with `label`.

        The head's other dependents move to the word too, except those labelled one of `keep`.
        """
        head = self.heads[word]
        self.attach(word, self.heads[head], self.labels[head])
        for other in list(self.below[head]):
            if self.labels[other] not in keep:
                self.attach(other, word)
        self.attach(head, word, label)

    def top_down(self) -> list[int]:
        """Return the words, each after its head."""
        order = list(self.below[-1])
        for word in order:
            order += self.below[word]
        return order

    def extents(self) -> list[tuple[int, int]]:
        """Return the first and last word of each word's subtree."""
        spans = [(word, word) for word in range(len(self.words))]
        for word in reversed(self.top_down()):
            if (head := self.heads[word]) >= 0:
                spans[head] = (
                    min(spans[head][0], spans[word][0]),
                    max(spans[head][1], spans[word][1]),
                )
        return spans

    def is_verb(self, word: int) -> bool:
        """Whether the word is a verb or a modal."""
        return self.xpos[word].startswith(("VB", "MD"))

    def is_nominal(self, word: int) -> bool:
        """Whether the word can head a noun phrase."""
        return self.xpos[word].startswith(("NN", "PRP", "CD", "DT", "WP", "WDT", "$", "ADD", "EX"))
