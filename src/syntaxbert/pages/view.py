"""One prediction with its evidence, for a terminal, a file or a notebook."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any

from torch import Tensor

import syntaxbert.architectures  # noqa: F401
from syntaxbert.core.errors import InputError
from syntaxbert.inference.ablation import TooLongToExplainError
from syntaxbert.inference.inputs import as_records
from syntaxbert.inference.loading import load_pipeline
from syntaxbert.inference.pipeline import SyntaxNliPipeline
from syntaxbert.pages.drawing import Marked, draw_alignment, draw_constituents, draw_dependencies
from syntaxbert.pages.render import page
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.bio import tags_to_spans
from syntaxbert.preprocessing.meaning.marks import Marks, mark_sentence
from syntaxbert.preprocessing.rows import SIDES, Record, Row, Sentence, get_side, sides_of

logger = logging.getLogger("syntaxbert")

ARROWS = {"upward": "↑", "downward": "↓", "neither": "="}

Matrix = list[list[float]]


def describe_frames(sentence: Sentence, marked: Marked = ()) -> list[str]:
    """Write each frame as "[ARG0: the owl] [V: sleeps]", with a star after a marked role."""
    words, lines = sentence["words"], []
    for frame in sentence["frames"]:
        spans = tags_to_spans(frame["tags"])
        roles = [
            f"[{role}: {' '.join(words[start:end])}]{'*' * ((role, start, end - 1) in marked)}"
            for role, start, end in spans
        ]
        lines.append(" ".join(roles) or f"{words[frame['predicate']]}: no roles")
    return lines


_DRAWINGS = {
    "arcs": ("heads", draw_dependencies),
    "drawing": ("tree", draw_constituents),
    "roles": ("frames", describe_frames),
}


def marks_of(sentence: Sentence, version: int | None) -> Marks | None:
    """Return the polarity and stance of a sentence that has tags and dependencies."""
    if not version or not all(sentence.get(name) for name in ("words", "xpos", "heads", "deprels")):
        return None
    return mark_sentence(
        sentence["words"], sentence["xpos"], sentence["heads"], sentence["deprels"], version=version
    )


@dataclass
class View:
    """What the model saw and said. A notebook renders it.

    Attributes:
        scores: the labels with their probabilities, best first, as the pipeline gives them.
        meaning_version: of the polarity that the model reads, if it reads any.
        reasons: the evidence for the best label.
        coattention: `[premise words, hypothesis words]` affinities, for con, dep and dc.
        weights: `[hypothesis words, premise words]` alignment, for align and `compare_words`.
    """

    scores: list[Row]
    sentences: dict[str, Sentence]
    meaning_version: int | None
    reasons: list[Row] = field(default_factory=list)
    coattention: Matrix | None = None
    weights: Matrix | None = None

    @property
    def alignment(self) -> list[list[str]] | None:
        """Each hypothesis word that the model read, its likeliest premise word, and the weight."""
        if not self.weights:
            return None
        premise, hypothesis = (self.sentences[side]["words"] for side in SIDES)
        return [
            [word, premise[row.index(max(row))], f"{max(row):.2f}"]
            for word, row in zip(hypothesis, self.weights, strict=False)
        ]

    @property
    def title(self) -> str:
        """The answer, and what became of any base's."""
        best = self.scores[0]
        title = f"Prediction: {best['label']}"
        if base_scores := best.get("base_scores"):
            base_label = max(base_scores, key=base_scores.get)
            is_same = base_label == best["label"]
            title += ", as the base says" if is_same else f", changed from {base_label}"
        return title

    @property
    def remarks(self) -> list[str]:
        """Why the base's answer stands, and whether the text was cut."""
        best, remarks = self.scores[0], []
        if best.get("base_stands"):
            remarks.append(f"The base's answer stands: {best['base_stands'].rstrip('.')}.")
        if best.get("truncated"):
            remarks.append("The text was cut to fit the model.")
        return remarks

    def score_table(self) -> Table:
        """Return each label's score, beside any base's."""
        header = ["Label", "Probability" if len(self.scores) > 1 else "Value"]
        rows = [[each["label"], f"{each['score']:.3f}"] for each in self.scores]
        table = Table(
            ". ".join([self.title, " ".join(self.remarks)]).removesuffix(". "), header, rows
        )
        if base_scores := self.scores[0].get("base_scores"):
            table.add_column("Base", [f"{base_scores[each['label']]:.3f}" for each in self.scores])
        return table

    def _reason_table(self) -> Table:
        rows = []
        for reason in self.reasons:
            without = reason.get("score_without")
            rows.append([reason["text"], "-" if without is None else f"{without:.3f}"])
        return Table("Reasons", ["Evidence", "Score without it"], rows).trimmed()

    def _layer_tables(self, side: str, sentence: Sentence) -> Iterator[Table]:
        if "heads" in sentence:
            names = ["ROOT", *sentence["words"]]
            arcs = zip(sentence["words"], sentence["deprels"], sentence["heads"], strict=True)
            rows = [[word, label, names[head]] for word, label, head in arcs]
            yield Table(f"Dependencies of the {side}", ["Word", "Relation", "Head"], rows)
        if marks := marks_of(sentence, self.meaning_version):
            marked = zip(sentence["words"], marks.polarities, marks.stances, strict=True)
            rows = [list(each) for each in marked]
            yield Table(f"Polarity of the {side}", ["Word", "Polarity", "Stance"], rows)
        if "tree" in sentence:
            yield Table(f"Tree of the {side}", ["Brackets"], [[sentence["tree"]]])
        if "frames" in sentence:
            rows = [[each] for each in describe_frames(sentence, self._marked(side)) or ["none"]]
            yield Table(f"Roles in the {side}", ["Frame"], rows)

    def tables(self) -> list[Table]:
        """Return the scores, the reasons, each side's layers, and the words' affinities."""
        tables = [self.score_table()]
        if self.reasons:
            tables.append(self._reason_table())
        for side, sentence in self.sentences.items():
            tables += self._layer_tables(side, sentence)
        if self.coattention:
            premise, hypothesis = (self.sentences[side]["words"] for side in SIDES)
            cells = zip(premise, self.coattention, strict=False)
            rows = [[word, *(f"{each:.2f}" for each in row)] for word, row in cells]
            header = ["", *hypothesis[: len(self.coattention[0])]]
            tables.append(Table("Co-attention", header, rows))
        if self.alignment:
            tables.append(Table("Alignment", ["Hypothesis", "Premise", "Weight"], self.alignment))
        return tables

    def _marked(self, side: str) -> Marked:
        own = [reason for reason in self.reasons if "words" in reason and reason["side"] == side]
        return {(reason["label"], *reason["words"]) for reason in own}

    def _alignment_drawing(self) -> str | None:
        if not self.weights:
            return None
        premise, hypothesis = (self.sentences[side]["words"] for side in SIDES)
        read = premise[: len(self.weights[0])], hypothesis[: len(self.weights)]
        return draw_alignment(*read, self.weights)

    def _side_parts(self, side: str) -> Row:
        sentence, marked = self.sentences[side], self._marked(side)
        drawn = {
            name: draw(sentence, marked) if column in sentence else None
            for name, (column, draw) in _DRAWINGS.items()
        }
        return sentence | drawn | {"marks": marks_of(sentence, self.meaning_version)}

    def html(self) -> str:
        """Return a self-contained page."""
        return page(
            "view.html",
            title=self.title,
            view=self,
            sides={side: self._side_parts(side) for side in self.sentences},
            alignment_drawing=self._alignment_drawing(),
            arrows=ARROWS,
        )

    def _repr_html_(self) -> str:
        return self.html()


def _annotated(pipeline: SyntaxNliPipeline, pair: Row | str | tuple, srl: str | None) -> Row:
    """Return the pair with the layers that the model reads. Raw text gets both of a parser's."""
    processor = pipeline.processor
    layers, options = list(processor.annotation.layers), processor.options
    if srl and "frames" not in layers:
        layers.append("frames")
        options = replace(options, srl=srl)
    if processor.config.uses_words and not isinstance(pair, dict):
        layers += ["dependencies", "tree"]
    records = as_records([pair], processor.config.text_columns)
    annotation = Annotation(layers, options, needs_tree=False)
    ((_, row),) = annotation.place(processor.annotation.device)(records)
    return row


def _word_matrices(pipeline: SyntaxNliPipeline, row: Row) -> tuple[Matrix | None, Matrix | None]:
    """Return the co-attention and the alignment weights, where the model's readout has them."""
    processor = pipeline.processor
    reads_words = processor.config.uses_words and processor.config.definition.backbone.gives_states
    if not reads_words or SIDES[1] not in row:
        return None, None
    inputs = processor.collator(list(processor.featurize([Record("the pair", row)])))
    readout: dict[str, Tensor] = pipeline.forward(inputs, output_readout=True)["readout"]
    coattention = readout["coattention"][0].tolist() if "coattention" in readout else None
    if "alignment" not in readout:
        return coattention, None
    sides = inputs["word_sides"][0]
    return coattention, readout["alignment"][0][sides == 1][:, sides == 0].tolist()


def show(
    model: str | SyntaxNliPipeline,
    premise: str | Row,
    hypothesis: str | None = None,
    **options: Any,
) -> View:
    """Predict one pair, and gather the layers that the model read.

    Args:
        model: a checkpoint, or a pipeline.
        premise: text, with `hypothesis`. Alone, it is a row, which may be annotated.
        options: for a checkpoint, such as `parser`, `device` or `trust_remote_code`. An `srl`
            also adds roles to the view of a model that reads none.
    """
    names = [each.name for each in fields(AnnotationOptions) if each.name in options]
    annotation = AnnotationOptions(**{name: options.pop(name) for name in names})
    if isinstance(model, SyntaxNliPipeline):
        if unused := sorted({*names, *options} - {"srl"}):
            raise InputError(f"A pipeline has its own settings. Drop {unused[0]}, or set it there.")
        pipeline = model
    else:
        pipeline = load_pipeline(str(model), annotation, **options)
    config = pipeline.processor.config
    pair = premise if hypothesis is None else (premise, hypothesis)
    try:
        (scores,) = pipeline([pair], top_k=None, explain=bool(config.definition.explain))
    except TooLongToExplainError as error:
        logger.warning(f"{error} This view has none.")
        (scores,) = pipeline([pair], top_k=None)
    row = _annotated(pipeline, pair, annotation.srl)
    return View(
        scores,
        {side: get_side(row, side) for side in sides_of(row)},
        config.meaning_version if config.architecture in ("align", "graft") else None,
        scores[0].get("reasons", []),
        *_word_matrices(pipeline, row),
    )
