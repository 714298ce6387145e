"""The phenomena of each `meaning_version`, in the order in which they look at a pair.

A released list never changes, and nor does what its files find. A later version lists the files
that it keeps and the ones that it adds.
"""

from syntaxbert.core.errors import InputError
from syntaxbert.reasoning.phenomena import (
    alternations,
    asides,
    choices,
    comparatives,
    concessions,
    conditions,
    coverage,
    embedding,
    focus,
    implicatives,
    language,
    modals,
    modifiers,
    numbers,
    order,
    outline,
    pairings,
    presuppositions,
    quantities,
    renaming,
    reports,
    roles,
    scope,
    spelling,
    symmetry,
    wording,
)
from syntaxbert.reasoning.phenomenon import Phenomenon

PHENOMENA: dict[int, tuple[Phenomenon, ...]] = {
    2: (
        renaming.PHENOMENON,
        wording.PHENOMENON,
        scope.PHENOMENON,
        outline.PHENOMENON,
        numbers.PHENOMENON,
        modifiers.PHENOMENON,
        roles.PHENOMENON,
        embedding.PHENOMENON,
    ),
    3: (
        language.PHENOMENON,
        # These may prove a pair whose wording is too far apart for the head.
        comparatives.PHENOMENON,
        quantities.PHENOMENON,
        presuppositions.PHENOMENON,
        pairings.PHENOMENON,
        wording.PHENOMENON,
        # These take words out, prove an answer, or doubt what the rest find.
        asides.PHENOMENON,
        spelling.PHENOMENON,
        concessions.PHENOMENON,
        choices.PHENOMENON,
        conditions.PHENOMENON,
        order.PHENOMENON,
        focus.PHENOMENON,
        modals.PHENOMENON,
        implicatives.PHENOMENON,
        reports.PHENOMENON,
        symmetry.PHENOMENON,
        alternations.PHENOMENON,
        # These find what the head weighs.
        scope.PHENOMENON,
        outline.PHENOMENON,
        numbers.PHENOMENON,
        modifiers.PHENOMENON,
        roles.PHENOMENON,
        embedding.PHENOMENON,
        coverage.PHENOMENON,
    ),
}


def phenomena_of(version: int) -> tuple[Phenomenon, ...]:
    """Return what a graft of this `meaning_version` looks for."""
    if version not in PHENOMENA:
        raise InputError(f"A graft needs meaning_version 2 or later, and not {version}.")
    return PHENOMENA[version]


def clue_values(version: int) -> list[str]:
    """Return every "field=value" that this version's clues may hold."""
    values = (
        f"{field}={value}"
        for phenomenon in phenomena_of(version)
        for field, choices in phenomenon.fields.items()
        for value in choices
    )
    return list(dict.fromkeys(values))
