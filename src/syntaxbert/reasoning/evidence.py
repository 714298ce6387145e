"""The second stage: let each phenomenon look at two parsed sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from syntaxbert.reasoning.phenomenon import Clue, Contrast, Difference, Phenomenon, Probe, Proof
from syntaxbert.reasoning.reading import Reading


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
                if text := phenomenon.reason(group, self.contrast):
                    reasons.append(Reason(text, group))
        return reasons


def restate(
    premise: Reading, hypothesis: Reading, phenomena: Sequence[Phenomenon]
) -> tuple[Reading, Reading]:
    """Take out the words that do not bear on the answer."""
    for phenomenon in phenomena:
        if phenomenon.ignores:
            first, second = phenomenon.ignores(premise, hypothesis)
            premise, hypothesis = premise.without(first), hypothesis.without(second)
    return premise, hypothesis


def find_proof(
    premise: Reading, hypothesis: Reading, provers: Sequence[Phenomenon]
) -> Proof | None:
    """Return the first answer that follows by rule."""
    proofs = (each.prove(premise, hypothesis) for each in provers if each.prove)
    return next(filter(None, proofs), None)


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
    for phenomenon, found in findings:
        if understands := phenomenon.understands:
            contrast.unclaimed += [each for each in found if not understands(each, contrast)]
    return Evidence(contrast, findings)


def find_doubt(evidence: Evidence, phenomena: Sequence[Phenomenon]) -> str | None:
    """Return the first reason why the head should not weigh this evidence."""
    doubts = (each.doubt(evidence.contrast) for each in phenomena if each.doubt)
    return next(filter(None, doubts), None)
