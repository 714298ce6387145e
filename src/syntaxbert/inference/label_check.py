"""Try a classifier on plain pairs, to catch labels that are named in the wrong order."""

from syntaxbert.core.errors import InputError
from syntaxbert.inference.classifier_base import ClassifierBase

SURE = 0.7
PLAIN_PAIRS = {
    "entailment": [
        ("A man is playing a guitar on a stage.", "A man is playing a guitar."),
        ("Two children are eating apples in the kitchen.", "Two children are eating."),
        ("The shop opened in the spring.", "The shop opened in the spring."),
    ],
    "neutral": [
        ("A man is playing a guitar.", "A tall man is playing a song for his sister."),
        ("Two children are eating.", "Two brothers are eating before their football match."),
        ("The shop opened in the spring.", "The shop opened in the spring and sells old books."),
    ],
    "contradiction": [
        ("A man is playing a guitar on a stage.", "Nobody is playing a guitar."),
        ("Two children are eating apples in the kitchen.", "The children are not eating anything."),
        ("The shop opened in the spring.", "The shop never opened."),
    ],
}


def _sure_answer(base: ClassifierBase, kind: str) -> str | None:
    """Return the label that the base surely gives every plain pair of a kind, if there is one."""
    least = base(PLAIN_PAIRS[kind]).softmax(-1).amin(0)
    return base.labels[int(least.argmax())] if least.max() >= SURE else None


def check_labels(base: ClassifierBase) -> None:
    """Refuse a base that surely tells the kinds apart, and calls them by each other's names."""
    entailed = _sure_answer(base, "entailment")
    contradicted = _sure_answer(base, "contradiction")
    if entailed is None or contradicted in (None, entailed):
        return
    if entailed == "entailment" and contradicted != "neutral":
        return
    # A weak model may call a contradiction neutral. Only a swap is a matter of names.
    if entailed == "entailment" and _sure_answer(base, "neutral") != "contradiction":
        return
    is_two_way = len(base.labels) == 2
    meanings = {entailed: "entailment", contradicted: base.labels[-1]}
    named = base.model.config.base_labels.split(",")
    right = ",".join(meanings.get(label, "neutral") for label in named)
    opposite = "does not follow" if is_two_way else "is contradicted"
    raise InputError(
        f"With its outputs read as {', '.join(named)}, it answers {entailed} where the hypothesis "
        f"plainly follows, and {contradicted} where it {opposite}. Pass --base_labels {right}. "
        "If the names are right as they are, pass --skip_label_check."
    )
