"""`syntaxbert.Verifier`: find the claims, choose their evidence, ask the base, check, explain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from transformers import PreTrainedTokenizerBase

import syntaxbert.architectures  # noqa: F401
from syntaxbert.core.errors import located
from syntaxbert.inference.loading import load_base
from syntaxbert.inference.prediction import check_finite
from syntaxbert.inference.runtimes import find_device
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.rows import Record, Row, get_side, in_chunks
from syntaxbert.reasoning.reading import Reading
from syntaxbert.verification.claims import Answer, Claim
from syntaxbert.verification.figures import compare_figures
from syntaxbert.verification.inputs import THRESHOLD, Checked, Documents, check_threshold, checked
from syntaxbert.verification.places import compare_places
from syntaxbert.verification.questions import what_is_asked
from syntaxbert.verification.sources import Passage, Sources, join
from syntaxbert.verification.structure import compare_clauses
from syntaxbert.verification.support import find_signs
from syntaxbert.verification.verdicts import Finding, as_line

Pair = tuple[str, str]
Given = tuple[Documents, str] | tuple[Documents, str, str | None]

_PARSED = 2  # The sentences of the evidence whose clauses a claim may have reused.
_ROWS_PER_STEP, _SENTENCES_HELD = 256, 50_000


@dataclass
class Case:
    """A claim of an answer, and its evidence, best first."""

    answer: Answer
    claim: Claim
    evidence: list[Passage]

    @cached_property
    def figures(self) -> tuple[dict[str, str], list[str]]:
        """The claim's figures that its evidence restates, and the faults of the others."""
        texts = [passage.heading + passage.text for passage in self.evidence]
        return compare_figures(self.claim.statement, texts)

    @cached_property
    def pair(self) -> Pair:
        """What the model is asked. It would take "$4.10" and "$4.1" for a contradiction."""
        statement = self.claim.statement
        for claimed, given in self.figures[0].items():
            if statement.count(claimed) == 1:
                statement = statement.replace(claimed, given)
        return join(self.evidence), statement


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
        structure: False leaves out the checks of roles, figures, hedges, conditions and layout.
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
        AnnotationOptions(language=self.base.model.config.language).need_english("verify")
        own = replace(options, parser=parser or "spacy")
        self.annotation = Annotation(["dependencies"], own).place(
            find_device(settings.get("device"))
        )

    def __call__(self, documents: Documents, answer: str, question: str | None = None) -> Row:
        """Check one answer against a document, or against a list of them."""
        return self.batch([(documents, answer, question)])[0]

    def batch(self, pairs: Iterable[Given]) -> list[Row]:
        """Check each `(documents, answer)` or `(documents, answer, question)`."""
        rows = []
        for number, pair in enumerate(pairs, 1):
            with located(f"Row {number}"):
                rows.append(checked(pair))
        return list(self.lines(rows))

    def lines(self, rows: Sequence[Checked]) -> Iterator[Row]:
        """Yield the line of each row that was `checked`, in order, as soon as it is done."""
        for number, (answer, findings) in enumerate(self.findings(rows), 1):
            yield {"id": number, **as_line(answer, findings, self.threshold)}

    def findings(self, rows: Sequence[Checked]) -> Iterator[tuple[Answer, list[Finding]]]:
        """Yield each answer with what was found for its claims, before anything is weighed."""
        for step in _steps(rows):
            read = cache(self._read)
            answers = [
                Answer(rows[number].answer, what_is_asked(rows[number].question), sources, read)
                for number, sources in step
            ]
            cases = [[self._case(answer, claim) for claim in answer.claims] for answer in answers]
            logits = self._ask(case.pair for own in cases for case in own if case.evidence)
            for answer, own in zip(answers, cases, strict=True):
                yield answer, [self._finding(case, logits) for case in own]

    def _read(self, text: str) -> Reading:
        ((_, row),) = self.annotation([Record("A sentence", {"premise": text})])
        return Reading(get_side(row, "premise"))

    def _case(self, answer: Answer, claim: Claim) -> Case:
        """Choose a claim's evidence, and drop the least useful while the model lacks room."""
        wanted = claim.statement
        if claim.is_reply:  # A "yes" rests on the reason that follows it.
            later = (each.statement for each in answer.claims if each.start > claim.start)
            wanted += " " + next(later, "")
        case = Case(answer, claim, answer.sources.cover(wanted, answer.question))
        while len(case.evidence) > 1 and not self.base.fits(*case.pair):
            case = replace(case, evidence=case.evidence[:-1])
        return case

    def _ask(self, pairs: Iterable[Pair]) -> dict[Pair, list[float]]:
        if not (distinct := list(dict.fromkeys(pairs))):
            return {}
        logits = self.base(distinct)
        check_finite(logits)
        return dict(zip(distinct, logits.tolist(), strict=True))

    def _finding(self, case: Case, logits: dict[Pair, list[float]]) -> Finding:
        answer, claim, evidence = case.answer, case.claim, case.evidence
        faults = answer.sources.false_references(answer.text[claim.start : claim.end])
        if not evidence:
            return Finding(claim, [], faults, None, [])
        restated, figures = case.figures
        if self.structure:
            prose = (each.sentence for each in evidence[:_PARSED] if each.sentence.kind != "cell")
            parsed = [answer.read(sentence.text) for sentence in prose]
            faults += figures + compare_places(claim.statement, evidence)
            faults += compare_clauses(answer.read(claim.statement), parsed)
        if not self.base.fits(*case.pair):
            faults.append("The claim and its evidence are too long for the model to read whole.")
        said, known = answer.read(claim.said), " ".join(restated)
        signs, unseen = find_signs(said, logits[case.pair], answer.sources, evidence[0], known)
        return Finding(claim, evidence, list(dict.fromkeys(faults)), signs, unseen)
