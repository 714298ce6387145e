"""The head may overrule the base only if the rules account for every difference."""

from syntaxbert.reasoning.phenomenon import Contrast, Phenomenon

UNCLAIMED = {
    "phrase": "the pair turns on what some words mean",
    "link": "the sentences are built differently, in a way that no rule covers",
}
OTHER = "the sentences differ in a way that no rule covers"


def _doubt(contrast: Contrast) -> str | None:
    if not contrast.unclaimed:
        return None
    return UNCLAIMED.get(contrast.unclaimed[0].clue["type"], OTHER)


PHENOMENON = Phenomenon(obstacles=(*UNCLAIMED.values(), OTHER), doubt=_doubt)
