"""`graft`'s features: the base's own input, and the evidence of the parses."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig
from syntaxbert.modeling_syntaxbert.frozen_base import QUESTIONS
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.meaning.reading import Reading
from syntaxbert.preprocessing.phenomena.evidence import Evidence, find_evidence
from syntaxbert.preprocessing.phenomena.phenomenon import Clue
from syntaxbert.preprocessing.phenomena.selection import SWITCHED_OFF, focus, obstacles, select
from syntaxbert.preprocessing.phenomena.versions import phenomena_of
from syntaxbert.preprocessing.rows import SIDES, Row
from syntaxbert.preprocessing.stock_features import StockFeaturizer

# What the head reads beside the base's answers, each with its axis and its padding.
HEAD_INPUTS = {"clues": ("clues", 0), "probed": ("pair", 0), "obstacle": ("pair", 0)}


class Case(NamedTuple):
    """A pair, with its evidence or with the reason why the base's answer stands."""

    pair: tuple[str, str]
    base_stands: str | None = None
    evidence: Evidence | None = None

    @property
    def questions(self) -> list[tuple[str, str]]:
        """What the base is asked: the pair, and any probe in both directions."""
        if not (probe := self.evidence and self.evidence.probe):
            return [self.pair]
        return [self.pair, (probe.specific, probe.general), (probe.general, probe.specific)]


class GraftFeaturizer(StockFeaturizer):
    """Adds the clues that the head reads."""

    def __init__(self, tokenizer: Any, config: SyntaxBertConfig) -> None:
        super().__init__(tokenizer, config)
        self.phenomena = phenomena_of(config.meaning_version)
        self.obstacles = obstacles(self.phenomena)
        self.values = {value: number for number, value in enumerate(config.evidence_vocabulary)}

    def _obstacle(self, row: Row) -> str | None:
        config = self.config
        if not config.correction:
            return SWITCHED_OFF
        return select(row["premise"], row["hypothesis"], config.meaning_version, config.max_words)

    def needs_layers(self, row: Row) -> bool:
        """Whether the parses could change the answer. Other rows are not parsed at all."""
        return self._obstacle(row) is None

    def examine(self, row: Row) -> Case:
        """Select, and find the evidence of an annotated row, under any control."""
        pair, version = self.pair(row), self.config.meaning_version
        if (obstacle := self._obstacle(row)) or not self.config.use_evidence:
            return Case(pair, obstacle)
        premise, hypothesis = (self.as_read(row, side) for side in SIDES)
        readings = Reading(focus(premise, hypothesis), version), Reading(hypothesis, version)
        return Case(pair, evidence=find_evidence(*readings, self.phenomena))

    def clue_ids(self, clues: Iterable[Clue]) -> list[int]:
        """Number the values of the distinct clues, `clue_width` to each."""
        width, ids = self.config.clue_width, []
        for clue in dict.fromkeys(tuple(each.items()) for each in clues):
            if len(clue) > width:
                raise InputError(
                    f"A clue has {len(clue)} fields, and the head reads {width}: {dict(clue)}. "
                    "Split it in two, or train a head with a larger clue_width."
                )
            ids += [self.values[f"{field}={value}"] for field, value in clue]
            ids += [0] * (width - len(clue))
        return ids or [0] * width

    def head_inputs(self, case: Case) -> Row:
        """Return a case's `HEAD_INPUTS`."""
        return {
            "clues": self.clue_ids(case.evidence.clues if case.evidence else ()),
            "probed": [int(len(case.questions) > 1)],
            "obstacle": [self.obstacles.index(case.base_stands)],
        }

    def __call__(self, row: Row) -> tuple[dict[str, Any], Counter[str]]:
        """Return the row's features, and counts for `report_notes`."""
        features, notes = super().__call__(row)
        case = self.examine(row)
        for prefix, probe in zip(QUESTIONS[1:], case.questions[1:], strict=False):
            features |= self._encode(*probe, prefix)
        features |= self.head_inputs(case)
        features["is_natural"] = [int(not row.get("transform"))]
        return features, notes
