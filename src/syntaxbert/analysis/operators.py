"""Counts of downward-monotone operators: thesis Table 2, after Yanaka et al. (2019)."""

import re
from collections import Counter
from collections.abc import Iterable

OPERATORS = {
    "determiners": "every|all|any|few|no",
    "negation": "not|never|cannot|n't",
    "verbs": "den(?:y|ies|ied|ying)|prohibit(?:s|ed|ing)?|avoid(?:s|ed|ing)?",
    "nouns": "absence of|lack of|prohibition",
    "adverbs": "scarcely|hardly|rarely|seldom",
    "prepositions": "without|except|but",
    "conditionals": "if|when|in case that|provided that|unless",
}
_PATTERN = re.compile(
    r"(?:\b|(?=n't))(?:" + "|".join(f"(?P<{k}>{v})" for k, v in OPERATORS.items()) + r")\b"
)


def count_operators(texts: Iterable[str]) -> dict[str, dict[str, int]]:
    """Count each category's occurrences, and the texts that have one, by spelling alone."""
    occurrences: Counter[str] = Counter()
    holders: Counter[str] = Counter()
    for text in texts:
        found = [
            str(each.lastgroup) for each in _PATTERN.finditer(text.lower().replace("\u2019", "'"))
        ]
        found += ["any operator"] * len(found)
        occurrences.update(found)
        holders.update(set(found))
    names = [*OPERATORS, "any operator"]
    return {name: {"occurrences": occurrences[name], "pairs": holders[name]} for name in names}
