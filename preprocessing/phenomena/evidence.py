"""The second stage: let each phenomenon look at two parsed sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from syntaxbert.preprocessing.meaning.reading import Reading
from syntaxbert.preprocessing.phenomena.phenomenon import (
    Clue,
    Contrast,
    Difference,
    Phenomenon,
    Probe,
)


class Reason(NamedTuple):
    """A statement, and the differences that it stands for."""

    text: str
    differences: list[Difference]


class Evidence(NamedTuple):
    """What each phenomenon found in a pair."""

    contrast: Contrast
    findings: list[tuple[Phenomenon, list[Difference]]]

    @property
    def probe(self) -> Probe | None:
        """What the base is to be asked, beside the pair itself."""
        return self.contrast.probe

    @property
    def differences(self) -> list[Difference]:
        """All that was found, in the order of the phenomena."""
        return self.contrast.differences

    @property
    def clues(self) -> list[Clue]:
        """The distinct clues."""
        return list({tuple(each.clue.items()): each.clue for each in self.differences}.values())

    def reasons(self) -> list[Reason]:
        """Gather the differences into reasons, and put each in plain words."""
        reasons = []
        for phenomenon, found in self.findings:
            if not phenomenon.reason:
                continue
            groups: dict[object, list[Difference]] = {}
            for difference in found:
                groups.setdefault(difference.about, []).append(difference)
            for group in groups.values():
                reasons.append(Reason(phenomenon.reason(group, self.contrast), group))
        return reasons


def find_evidence(
    premise: Reading, hypothesis: Reading, phenomena: Sequence[Phenomenon]
) -> Evidence:
    """Return the probe and the differences."""
    contrast, findings = Contrast(premise, hypothesis), []
    for phenomenon in phenomena:
        if phenomenon.probe and not contrast.probe:
            contrast.probe = phenomenon.probe(premise, hypothesis)
        if phenomenon.find:
            found = list(phenomenon.find(contrast))
            contrast.differences += found
            findings.append((phenomenon, found))
    return Evidence(contrast, findings)
