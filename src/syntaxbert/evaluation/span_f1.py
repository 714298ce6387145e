"""Span precision, recall and F1 for semantic roles."""

from collections.abc import Sequence
from typing import Any

from syntaxbert.preprocessing.bio import tags_to_spans

Frames = Sequence[Sequence[dict[str, Any]]]  # Each sentence's frames.


def span_f1(gold: Frames, predicted: Frames) -> dict[str, float]:
    """Score arguments: one is right if its predicate, role and both ends are. V is not counted."""

    def arguments(sentences: Frames) -> set[tuple[Any, ...]]:
        return {
            (number, frame["predicate"], *span)
            for number, frames in enumerate(sentences)
            for frame in frames
            for span in tags_to_spans(frame["tags"])
            if span[0] not in ("V", "C-V")
        }

    expected, found = arguments(gold), arguments(predicted)
    right = len(expected & found)
    return {
        "precision": right / max(len(found), 1),
        "recall": right / max(len(expected), 1),
        "f1": 2 * right / max(len(found) + len(expected), 1),
    }
