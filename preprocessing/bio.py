"""BIO tags: spans, their alignment, and the best valid tag sequence."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.alignment import align_words
from syntaxbert.preprocessing.rows import Sentence

Span = tuple[str, int, int]  # Role, first word, one past the last word.


def tags_to_spans(tags: Sequence[str]) -> list[Span]:
    """Read spans from tags. An I tag that continues nothing opens a span."""
    spans: list[Span] = []
    for index, tag in enumerate(tags):
        if tag == "O":
            continue
        role = tag[2:]
        if tag[0] == "I" and spans and spans[-1][0] == role and spans[-1][2] == index:
            spans[-1] = (role, spans[-1][1], index + 1)
        else:
            spans.append((role, index, index + 1))
    return spans


def spans_to_tags(spans: Iterable[Span], length: int) -> list[str]:
    """Write spans as tags. A span that overlaps an earlier one keeps its first free stretch."""
    tags = ["O"] * length
    for role, start, end in spans:
        prefix = "B-"
        for index in range(start, end):
            if tags[index] == "O":
                tags[index], prefix = prefix + role, "I-"
            elif prefix == "I-":
                break
    return tags


def roles_of(sentence: Sentence) -> Sentence:
    """Return a sentence's frames and the words that they count, as far as it has them."""
    return {name: value for name, value in sentence.items() if name in ("words", "frames")}


def _letters(words: list[str]) -> list[str]:
    """Drop the apostrophes and hyphens, which our rules respell, as in "dont" and "no-one"."""
    return [re.sub(r"[\W\u02bc]", "", word) for word in words]


def move_frames(sentence: Sentence, words: list[str]) -> list[dict[str, object]]:
    """Carry a sentence's frames over to another tokenisation of it."""
    old_words = sentence["words"]
    spans = align_words(old_words, words) or align_words(_letters(old_words), _letters(words))
    if spans is None:
        raise InputError(
            "its frames are for other words than its parse, so they cannot be aligned. "
            "Correct them, or label the roles again with --srl and --reparse."
        )
    frames: list[dict[str, object]] = []
    for frame in sentence["frames"]:
        old = sorted(tags_to_spans(frame["tags"]), key=lambda span: span[0] != "V")
        moved = [(role, spans[start][0], spans[end - 1][1] + 1) for role, start, end in old]
        predicate, tags = spans[frame["predicate"]][0], spans_to_tags(moved, len(words))
        frames.append({**frame, "predicate": predicate, "tags": tags})
    return frames


def viterbi(scores: np.ndarray, lengths: Sequence[int], tags: Sequence[str]) -> list[list[int]]:
    """Find each sequence's highest-scoring tags, where I-X follows only B-X or I-X.

    Any other tag may follow anything, so a step costs O(tags) and not O(tags squared).

    Args:
        scores: `[sequences, steps, tags]`, summed along a path.
        lengths: each sequence's real number of steps.
    """
    index = {tag: number for number, tag in enumerate(tags)}
    inside = np.array([number for tag, number in index.items() if tag[:2] == "I-"], dtype=int)
    opener = np.array([index.get("B" + tags[number][1:], number) for number in inside], dtype=int)
    count, steps, _ = scores.shape
    running = np.asarray(lengths)[:, None]
    best = scores[:, 0].astype(np.float64)
    best[:, inside] = -np.inf
    back = np.empty(scores.shape, dtype=np.int64)
    for step in range(1, steps):
        previous = np.repeat(best.argmax(1)[:, None], len(tags), axis=1)
        previous[:, inside] = np.where(best[:, opener] >= best[:, inside], opener, inside)
        extended = np.take_along_axis(best, previous, 1) + scores[:, step]
        best = np.where(step < running, extended, best)
        back[:, step] = np.where(step < running, previous, np.arange(len(tags)))
    paths = np.empty((count, steps), dtype=np.int64)
    paths[:, -1] = best.argmax(1)
    for step in range(steps - 1, 0, -1):
        paths[:, step - 1] = back[np.arange(count), step, paths[:, step]]
    return [path[:length].tolist() for path, length in zip(paths, lengths, strict=True)]
