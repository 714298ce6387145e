"""Study a file's parses, what a model uses of them, its predictions, or the file itself."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from syntaxbert.analysis import studies
from syntaxbert.analysis.agreement import parser_agreement
from syntaxbert.analysis.studies import Findings, count_operators
from syntaxbert.commands import analyze_model
from syntaxbert.commands.flags import Parser, collect, nli_options, print_report
from syntaxbert.core.errors import InputError
from syntaxbert.core.outputs import claim_output, holding, rows_with
from syntaxbert.core.writing import check_jsonl_name, note_input, write_jsonl
from syntaxbert.evaluation.metrics import as_predicted
from syntaxbert.evaluation.predictions import join_predictions, without_trained
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.annotation import Annotation, AnnotationOptions
from syntaxbert.preprocessing.features import Vocabulary, relation_forms
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import SIDES, Row, get_side


def parsed(
    flags: argparse.Namespace, path: str, layers: Sequence[str], reparse: bool = False
) -> list[Row]:
    """Read a file, and add the layers that it lacks."""
    options = collect(AnnotationOptions, flags).for_training_files()
    options = replace(options, reparse=options.reparse or reparse)
    source = Source(path, nli_options(flags))
    total = source.survey(check_structure=not options.reparse)
    return [row for _, row in Annotation(layers, options)(source, total, "Annotating")]


def similarity(flags: argparse.Namespace) -> Findings:
    """FILE: the subtree kernel between premise and hypothesis, by gold label."""
    note_input(flags.file)
    claim_output(flags.plot, holding(f".*{studies.PLOT_MARK}"), flags.overwrite)
    return studies.similarity_by_label(parsed(flags, flags.file, ["tree"]), flags.plot)


def subcases(flags: argparse.Namespace) -> Findings:
    """FILE: how alike the trees within each subcase are."""
    return studies.agreement_within(parsed(flags, flags.file, ["tree"]), flags.by)


def parsers(flags: argparse.Namespace) -> Findings:
    """FILE [OTHER]: agreement of FILE's parses with OTHER's, or with those of --parser."""
    layers = ["dependencies", "tree"]
    first = parsed(flags, flags.file, layers)
    second = parsed(flags, flags.other or flags.file, layers, reparse=not flags.other)
    theirs = {row[side]: get_side(row, side) for row in second for side in SIDES}
    own = {row[side]: get_side(row, side) for row in first for side in SIDES}
    if odd := sorted(own.keys() ^ theirs.keys()):
        raise InputError(
            f'{len(odd):,} sentences are in only one of the files, such as "{odd[0][:60]}". '
            "Give two annotations of one file."
        )
    scores = parser_agreement((sentence, theirs[text]) for text, sentence in own.items())
    return {"agreement": {name: {"n": len(own), "score": each} for name, each in scores.items()}}


def accuracy(flags: argparse.Namespace) -> Findings:
    """FILE PREDICTIONS: accuracy by tree similarity and by premise length."""
    if not flags.other:
        raise InputError("Give the predictions too: syntaxbert analyze accuracy FILE PREDICTIONS.")
    rows = parsed(flags, flags.file, ["tree"])
    labelled = [row for row in rows if row["label"]]
    joined = join_predictions(Source(flags.file, nli_options(flags)), rows, labelled, flags.other)
    scored, lines = without_trained(labelled, joined)
    predictions = [line.answer for line in lines]
    return studies.accuracy_by_shape(as_predicted(scored, predictions), predictions)


def operators(flags: argparse.Namespace) -> Findings:
    """FILE: counts of downward-monotone operators."""
    rows = Source(flags.file, nli_options(flags)).rows()
    return {"operators": count_operators(f"{row['premise']}\n{row['hypothesis']}" for row in rows)}


def labels(flags: argparse.Namespace) -> Findings:
    """FILE: how frequent each dependency label is, in the fine, mid and coarse sets."""
    from syntaxbert.modeling_syntaxbert.vocabularies import UNKNOWN, dependency_clusters

    rows = parsed(flags, flags.file, ["dependencies"])
    relations = Counter(each for row in rows for side in SIDES for each in row[f"{side}_deprels"])
    findings: Findings = {}
    for name in ("fine", "mid", "coarse"):
        clusters, counts = dependency_clusters(name), Counter[str]()
        ids = Vocabulary({relation: n for n, relation in enumerate(clusters)}, relation_forms)
        names = [*clusters.values(), UNKNOWN]  # An unknown relation has the id -1.
        for relation, count in relations.items():
            counts[names[ids[relation]]] += count
        findings[name] = {label: {"n": count} for label, count in counts.most_common()}
    return findings


def hard(flags: argparse.Namespace) -> Findings:
    """FILE OUT: write the rows that a hypothesis-only classifier gets wrong."""
    from syntaxbert.analysis.studies import hard_rows

    if not flags.other:
        raise InputError("Give the file to write too: syntaxbert analyze hard FILE OUT.")
    source = Source(flags.file, nli_options(flags), "train")
    check_jsonl_name(flags.other)
    claim_output(flags.other, rows_with("is_hard"), flags.overwrite)
    rows = [row for row in source.rows() if row["label"]]
    kept = hard_rows(rows, flags.seed)
    write_jsonl(flags.other, (row | {"is_hard": True} for row in kept))
    summary = {"n": len(rows), "hard": len(kept), "accuracy": 1 - len(kept) / len(rows)}
    return {"hard_subset": {"hypothesis_only": summary}}


STUDIES = {
    each.__name__: each
    for each in (similarity, subcases, parsers, accuracy, operators, labels, hard)
}
_TAKEN_BY = {
    "other": ("parsers", "accuracy", "hard"),
    "by": ("subcases",),
    "plot": ("similarity",),
    "seed": ("hard",),
}


def as_table(title: str, rows: dict[str, dict[str, float | None]]) -> Table:
    """Lay out one table of findings."""

    def cell(value: float | None) -> str:
        return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.4f}"

    header = ["", *next(iter(rows.values()), ())]
    return Table(title, header, [[name, *map(cell, row.values())] for name, row in rows.items()])


def main(argv: Sequence[str]) -> None:
    """Run one study."""
    if argv[:1] == ["model"]:
        analyze_model.main(argv[1:])
        return
    listed = {"model": analyze_model, **STUDIES}
    listing = "\n".join(f"  {name} {each.__doc__}" for name, each in listed.items())
    parser = Parser("analyze", f"{__doc__}\n\n{listing}", AnnotationOptions, ReadOptions)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("other", nargs="?", metavar="OTHER")
    parser.add_argument("--by", default="subcase", help="subcases: the column that groups rows.")
    parser.add_argument("--plot", metavar="PNG", help="similarity: draw the distributions.")
    parser.add_argument("--seed", type=int, default=0, help="hard: the seed of the two halves.")
    parser.add_json()
    parser.add_overwrite()
    flags = parser.parse_args(argv)
    for name, takers in _TAKEN_BY.items():
        if getattr(flags, name) != parser.get_default(name) and flags.study not in takers:
            raise InputError(f"{flags.study} does not use {getattr(flags, name)}. Drop it.")
    findings = STUDIES[flags.study](flags)
    print_report(flags, findings, map(as_table, findings, findings.values()))
