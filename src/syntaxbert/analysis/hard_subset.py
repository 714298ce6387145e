"""The rows that a hypothesis-only classifier gets wrong (thesis Table 13).

The thesis uses a BiLSTM over GloVe. This is logistic regression on words and word pairs, which
needs no download and no GPU.
"""

import random
from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.rows import Row


def split_by_premise(rows: Sequence[Row], seed: int) -> tuple[list[int], list[int]]:
    """Return the indices of two halves that share no premise."""
    keys = [" ".join(row["premise"].casefold().split()) for row in rows]
    premises = sorted(set(keys))
    first = set(random.Random(seed).sample(premises, len(premises) // 2))
    return (
        [number for number, key in enumerate(keys) if key in first],
        [number for number, key in enumerate(keys) if key not in first],
    )


def hard_rows(rows: Sequence[Row], seed: int = 0) -> list[Row]:
    """Train on each half, and keep the rows of the other half that it mislabels."""
    halves, wrong = split_by_premise(rows, seed), []
    for seen, unseen in (halves, halves[::-1]):
        if len({rows[number]["label"] for number in seen}) < 2 or not unseen:
            raise InputError("Each half needs at least two different labels. Give more rows.")
        features = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|\S")
        classifier = make_pipeline(features, LogisticRegression(max_iter=1000))
        classifier.fit([rows[n]["hypothesis"] for n in seen], [rows[n]["label"] for n in seen])
        guesses = classifier.predict([rows[number]["hypothesis"] for number in unseen])
        wrong += [n for n, guess in zip(unseen, guesses, strict=True) if guess != rows[n]["label"]]
    return [rows[number] for number in sorted(wrong)]
