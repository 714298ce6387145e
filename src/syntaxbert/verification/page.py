"""The page of `syntaxbert verify`."""

from collections.abc import Sequence

from syntaxbert.pages.render import page
from syntaxbert.preprocessing.rows import Row

TITLE = "Answers checked against their sources"


def verification_page(
    pairs: Sequence[tuple[Sequence[str], str]],
    lines: Sequence[Row],
    threshold: float,
    names: Sequence[str] = (),
) -> str:
    """Show each answer with its claims marked, the least supported first.

    The page quotes the evidence and the text around it, so it does not grow with the sources.

    Args:
        names: what to call the documents, in place of their numbers.
    """
    answers = [
        {"documents": documents, "answer": answer, **line}
        for (documents, answer), line in zip(pairs, lines, strict=True)
    ]
    answers.sort(key=lambda answer: answer["scores"]["entailment"])
    return page("verify.html", title=TITLE, answers=answers, threshold=threshold, names=names)
