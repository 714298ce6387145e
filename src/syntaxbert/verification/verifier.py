"""`syntaxbert.Verifier`: find the claims, choose their evidence, ask the base, check, explain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from transformers import PreTrainedTokenizerBase

import syntaxbert.architectures  # noqa: F401
from syntaxbert.core.errors import located
from syntaxbert.inference.loading import load_base
from syntaxbert.inference.prediction import check_finite
from syntaxbert.inference.runtimes import find_device
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.rows import Record, Row, get_side, in_chunks
from syntaxbert.reasoning.reading import Reading
from syntaxbert.verification.claims import PRONOUN, Claim, find_claims, resolve
from syntaxbert.verification.figures import compare_figures
from syntaxbert.verification.inputs import THRESHOLD, Checked, Documents, check_threshold, checked
from syntaxbert.verification.sources import Passage, Sources, join
from syntaxbert.verification.structure import compare_clauses, compare_speakers
from syntaxbert.verification.support import find_novelty, support
from syntaxbert.verification.terms import terms

_FAULT = 0.25  # What a fault multiplies a claim's score by.
_ROWS_PER_STEP, _SENTENCES_HELD = 256, 50_000


class Case(NamedTuple):
    """A claim of the answer in row number `row`, and its evidence, best first."""

    row: int
    claim: Claim
    sources: Sources
    evidence: list[Passage]


def _steps(rows: Sequence[Checked]) -> Iterator[list[tuple[int, Sources]]]:
    """Yield rows' numbers in order with their indexed documents. Few indexes are held at a time."""
    held: dict[tuple[str, ...], Sources] = {}
    size = 0
    for numbers in in_chunks(range(len(rows)), _ROWS_PER_STEP, first=16):
        step: list[tuple[int, Sources]] = []
        for number in numbers:
            if (documents := rows[number][0]) not in held:
                if size > _SENTENCES_HELD:
                    yield step
                    step, held, size = [], {}, 0
                held[documents] = Sources(documents)
                size += len(held[documents].passages)
            step.append((number, held[documents]))
        yield step


class Verifier:
    """Checks answers against their sources. See docs/verify.md.

    Args:
        model: a stock NLI classifier, as `graft` takes it, or one of our checkpoints.
        threshold: the lowest score that counts as supported.
        structure: False leaves out the checks of roles, figures, negations, hedges and speakers.
        parser: spacy, the default, or stanza. `parser_model` names its model.
        settings: the serving settings, such as `device` and `int8`, and `base_labels`.
    """

    def __init__(
        self,
        model: object,
        tokenizer: PreTrainedTokenizerBase | None = None,
        *,
        threshold: float = THRESHOLD,
        structure: bool = True,
        parser: str | None = None,
        parser_model: str | None = None,
        **settings: Any,
    ) -> None:
        check_threshold(threshold)
        self.threshold, self.structure = threshold, structure
        options = AnnotationOptions(parser=parser, parser_model=parser_model)
        self.base = load_base(model, tokenizer, options=options, **settings)
        own = replace(options, parser=parser or "spacy")
        self.annotation = Annotation(["dependencies"], own).place(
            find_device(settings.get("device"))
        )

    def __call__(self, documents: Documents, answer: str) -> Row:
        """Check one answer against a document, or against a list of them."""
        return self.batch([(documents, answer)])[0]

    def batch(self, pairs: Iterable[tuple[Documents, str]]) -> list[Row]:
        """Check each `(documents, answer)`. Documents that nearby answers share are read once."""
        rows = []
        for number, pair in enumerate(pairs, 1):
            with located(f"Row {number}"):
                rows.append(checked(pair))
        return list(self.lines(rows))

    def lines(self, rows: Sequence[Checked]) -> Iterator[Row]:
        """Yield the line of each row that was `checked`, in order, as soon as it is done."""
        for step in _steps(rows):
            claims: dict[int, list[Row]] = {number: [] for number, _ in step}
            cases = [
                Case(number, claim, sources, self._evidence(claim, sources))
                for number, sources in step
                for claim in self._claims(rows[number][1], sources)
            ]
            for case, verdict in zip(cases, self._judge(cases), strict=True):
                start, end = case.claim.start, case.claim.end
                text = rows[case.row][1][start:end]
                claims[case.row].append({"text": text, "start": start, "end": end, **verdict})
            yield from (self._line(number + 1, own) for number, own in claims.items())

    def _read(self, texts: Iterable[str]) -> dict[str, Reading]:
        records = [Record("A sentence", {"premise": text}) for text in dict.fromkeys(texts)]
        parsed = (get_side(row, "premise") for _, row in self.annotation(records))
        return {each["text"]: Reading(each) for each in parsed}

    def _claims(self, answer: str, sources: Sources) -> list[Claim]:
        """Find the claims, and make each stand alone."""
        claims: list[Claim] = []
        for claim in find_claims(answer):
            statement = claim.statement
            # A label that the sources know says what the claim is about. Another is a heading.
            if claim.label and all(map(sources.mentions, terms(claim.label))):
                statement = claim.label + statement
            elif claims and PRONOUN.match(statement):
                (before,) = self._read([claims[-1].statement]).values()
                statement = resolve(statement, before, sources)
            claims.append(claim._replace(statement=statement))
        return claims

    def _evidence(self, claim: Claim, sources: Sources) -> list[Passage]:
        """Choose a claim's evidence, and drop the least useful while the model lacks room."""
        evidence = sources.cover(claim.statement)
        while len(evidence) > 1 and not self.base.fits(join(evidence), claim.statement):
            evidence.pop()
        return evidence

    def _judge(self, cases: Sequence[Case]) -> list[Row]:
        if not cases:
            return []
        questions = [(join(case.evidence), case.claim.statement) for case in cases]
        distinct = list(dict.fromkeys(questions))
        logits = self.base(distinct)
        check_finite(logits)
        answers = dict(zip(distinct, logits.tolist(), strict=True))
        texts = [case.claim.statement for case in cases]
        texts += [passage.sentence.text for case in cases for passage in case.evidence]
        readings = self._read(texts) if self.structure else {}
        return [
            self._verdict(case, answers[question], readings)
            for case, question in zip(cases, questions, strict=True)
        ]

    def _verdict(self, case: Case, logits: list[float], readings: dict[str, Reading]) -> Row:
        statement, evidence = case.claim.statement, case.evidence
        restated, figures = compare_figures(statement, [passage.text for passage in evidence])
        novelty, unseen = find_novelty(statement, case.sources, evidence[0], restated)
        reasons = []
        if self.structure:
            parsed = [readings[passage.sentence.text] for passage in evidence]
            reasons += figures + compare_clauses(readings[statement], parsed)
            reasons += compare_speakers(statement, evidence, case.sources)
        if not self.base.fits(join(evidence), statement):
            reasons.append("The claim and its evidence are too long for the model to read whole.")
        score = support(logits, novelty) * (_FAULT if reasons else 1)
        if score < self.threshold and not reasons:
            reasons = self._doubts(logits, unseen)
        spans = sorted((each.source, each.sentence.start, each.sentence.end) for each in evidence)
        return {
            "label": self._label(score),
            "score": score,
            "evidence": [
                dict(zip(("source", "start", "end"), span, strict=True)) for span in spans
            ],
            "reasons": list(dict.fromkeys(reasons)),
        }

    def _doubts(self, logits: list[float], unseen: list[str]) -> list[str]:
        """Say why a claim without a fault in its structure falls short."""
        reasons = []
        if unseen:
            reasons.append(f"No source mentions {', '.join(f'“{word}”' for word in unseen)}.")
        answer = self.base.labels[logits.index(max(logits))]
        if answer == "contradiction":
            reasons.append("The model finds that the evidence contradicts this.")
        elif answer != "entailment":
            reasons.append("The model does not find this in the evidence.")
        return reasons or ["The evidence supports this only weakly."]

    def _label(self, score: float) -> str:
        return "entailment" if score >= self.threshold else "non-entailment"

    def _line(self, number: int, claims: list[Row]) -> Row:
        score = min((claim["score"] for claim in claims), default=1.0)
        scores = {"entailment": score, "non-entailment": 1 - score}
        return {"id": number, "label": self._label(score), "scores": scores, "claims": claims}
