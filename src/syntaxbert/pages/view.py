"""One prediction with its evidence, for a terminal, a file or a notebook."""

from dataclasses import dataclass, field
from typing import Any

from syntaxbert.inference.loading import load_pipeline
from syntaxbert.inference.pipeline import SyntaxNliPipeline
from syntaxbert.inference.prediction import split_rows
from syntaxbert.inference.processor import as_records
from syntaxbert.pages.drawing import draw_constituents, draw_dependencies
from syntaxbert.pages.render import page
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.bio import tags_to_spans
from syntaxbert.preprocessing.meaning.marks import Marks, mark_sentence
from syntaxbert.preprocessing.rows import SIDES, Record, Sentence, get_side, sides_of


def describe_frames(sentence: Sentence) -> list[str]:
    """Write each frame as "[ARG0: the owl] [V: sleeps]"."""
    words = sentence["words"]
    return [
        " ".join(f"[{role}: {' '.join(words[a:b])}]" for role, a, b in tags_to_spans(frame["tags"]))
        or f"{words[frame['predicate']]}: no roles"
        for frame in sentence["frames"]
    ]


ARROWS = {"upward": "↑", "downward": "↓", "neither": "="}


def marks_of(sentence: Sentence, version: int) -> Marks | None:
    """Return the polarity and stance of a sentence that has tags and dependencies."""
    columns = [sentence.get(name) for name in ("words", "xpos", "heads", "deprels")]
    return mark_sentence(*columns, version=version) if all(columns) else None  # type: ignore[arg-type]


def counterparts(
    weights: list[list[float]], sides: list[int], words: list[list[str]]
) -> list[list[str]]:
    """List each hypothesis word that the model read, its likeliest premise word, and the weight."""
    rows = (row[: sides.count(0)] for row in weights[sides.count(0) :])
    return [
        [word, words[0][row.index(max(row))], f"{max(row):.2f}"]
        for word, row in zip(words[1], rows, strict=False)
    ]


@dataclass
class View:
    """What the model saw and said. A notebook renders it.

    Attributes:
        scores: the labels with their probabilities, best first.
        coattention: `[premise words, hypothesis words]` affinities, for con, dep and dc.
        alignment: for align, each hypothesis word with its counterpart and the weight on that.
        reasons: for align and graft, the evidence without which the best label's score falls.
    """

    scores: list[dict[str, Any]]
    sentences: dict[str, Sentence]
    coattention: list[list[float]] | None
    alignment: list[list[str]] | None
    meaning_version: int
    reasons: list[dict[str, Any]] = field(default_factory=list)

    def tables(self) -> list[Table]:
        """Return the scores, each side's layers, and the affinities."""
        ranked = [[each["label"], f"{each['score']:.3f}"] for each in self.scores]
        header, best = ["Label", "Probability" if ranked[1:] else "Value"], self.scores[0]
        if base := best.get("base_scores"):
            header, ranked = [*header, "Base"], [[*row, f"{base[row[0]]:.3f}"] for row in ranked]
        stands = f" (the base's answer: {best['base_stands']})" if best.get("base_stands") else ""
        cut = ", from text that was cut to fit" if best.get("truncated") else ""
        tables = [Table(f"Prediction: {best['label']}{stands}{cut}", header, ranked)]
        if self.reasons:
            rows = [[each["text"], f"{each['score_without']:.3f}"] for each in self.reasons]
            tables.append(Table("Reasons", ["Evidence", "Score without it"], rows))
        for side, sentence in self.sentences.items():
            if "heads" in sentence:
                names = ["ROOT", *sentence["words"]]
                arcs = zip(sentence["words"], sentence["deprels"], sentence["heads"], strict=True)
                rows = [[word, label, names[head]] for word, label, head in arcs]
                tables.append(
                    Table(f"Dependencies of the {side}", ["Word", "Relation", "Head"], rows)
                )
            if marks := marks_of(sentence, self.meaning_version):
                marked = zip(sentence["words"], marks.polarities, marks.stances, strict=True)
                columns = ["Word", "Polarity", "Stance"]
                tables.append(Table(f"Polarity of the {side}", columns, list(map(list, marked))))
            if "tree" in sentence:
                tables.append(Table(f"Tree of the {side}", ["Brackets"], [[sentence["tree"]]]))
            if "frames" in sentence:
                rows = [[each] for each in describe_frames(sentence) or ["none"]]
                tables.append(Table(f"Roles in the {side}", ["Frame"], rows))
        if self.coattention:
            left, right = (self.sentences[side]["words"] for side in SIDES)
            cells = zip(left, self.coattention, strict=False)
            rows = [[word, *(f"{each:.2f}" for each in row)] for word, row in cells]
            tables.append(Table("Co-attention", ["", *right[: len(rows[0]) - 1]], rows))
        if self.alignment:
            tables.append(Table("Alignment", ["Hypothesis", "Premise", "Weight"], self.alignment))
        return tables

    def _repr_html_(self) -> str:
        sides = {
            side: {
                **sentence,
                "arcs": draw_dependencies(sentence) if "heads" in sentence else None,
                "marks": marks_of(sentence, self.meaning_version),
                "drawing": draw_constituents(sentence) if "tree" in sentence else None,
                "roles": describe_frames(sentence) if "frames" in sentence else None,
            }
            for side, sentence in self.sentences.items()
        }
        return page(
            "view.html",
            title=f"Prediction: {self.scores[0]['label']}",
            scores=self.scores,
            reasons=self.reasons,
            sides=sides,
            heat=self.coattention,
            alignment=self.alignment,
            arrows=ARROWS,
        )

    def html(self) -> str:
        """Return a self-contained page."""
        return self._repr_html_()


def show(
    model: str | SyntaxNliPipeline, premise: Any, hypothesis: Any = None, **options: Any
) -> View:
    """Predict one pair, and gather the layers that the model read.

    Args:
        model: a checkpoint, or a pipeline.
        premise: text, with `hypothesis`. Alone, it is a row, which may be annotated.
        options: `parser`, `parser_model`, `srl` or `trust_remote_code` for a checkpoint. An `srl`
            also adds roles to the view of a model that reads none.
    """
    settings = {k: v for k in ("trust_remote_code", "base_labels") if (v := options.pop(k, None))}
    pipeline = (
        model
        if isinstance(model, SyntaxNliPipeline)
        else load_pipeline(str(model), AnnotationOptions(**options), **settings)
    )
    processor = pipeline.processor
    layers = [*processor.annotation.layers, *(["frames"] if options.get("srl") else [])]
    if processor.config.uses_words and isinstance(premise, str):
        layers += ["dependencies", "tree"]  # The parser gives both anyway.
    pair = premise if hypothesis is None else (premise, hypothesis)
    ((_, row),) = Annotation(layers, processor.options)(
        as_records([pair], processor.config.text_columns)
    )
    (features,) = processor.featurize([Record("the pair", row)])
    inputs = processor.collator([features])
    result, explain = (
        pipeline.forward(inputs, output_readout=True),
        processor.config.definition.explain,
    )
    output, (answer,) = result["readout"], split_rows(result["logits"], result.get("details"))
    answer = answer._replace(truncated=features["truncated"])
    alignment = None
    if "alignment" in output:
        words = [row[f"{side}_words"] for side in SIDES]
        alignment = counterparts(
            output["alignment"][0].tolist(), inputs["word_sides"][0].tolist(), words
        )
    return View(
        pipeline.postprocess(answer, top_k=None),
        {side: get_side(row, side) for side in sides_of(row)},
        output["coattention"][0].tolist() if "coattention" in output and SIDES[1] in row else None,
        alignment,
        processor.config.meaning_version,
        explain(pipeline, row, features, answer) if explain else [],
    )
