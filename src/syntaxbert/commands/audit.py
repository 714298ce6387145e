"""Find where an NLI model fails, on minimal pairs that are made from your own sentences."""

import json
import logging
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from syntaxbert.audit.minimal_pairs import make_pairs, read_sentences
from syntaxbert.audit.report import audit_page, audit_tables, summarise
from syntaxbert.commands.flags import Parser, collect, note_checkpoint
from syntaxbert.console import collect_seldom
from syntaxbert.pages.tables import print_tables
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.rows import MEANING_VERSIONS, Row
from syntaxbert.preprocessing.writing import check_output, write_text

logger = logging.getLogger("syntaxbert")


def _pipeline(flags: Any, options: AnnotationOptions) -> Any:
    from syntaxbert import SyntaxBertProcessor, SyntaxNliPipeline, graft
    from syntaxbert.inference.loading import load_pipeline

    if flags.graft:
        model = graft(flags.checkpoint, base_labels=flags.base_labels)
        processor = SyntaxBertProcessor(model.processor.tokenizer, model.config, options)
        return SyntaxNliPipeline(model, processor=processor, device=flags.device)
    given = {k: v for k in ("base_labels", "trust_remote_code") if (v := getattr(flags, k))}
    pipeline = load_pipeline(flags.checkpoint, options, flags.device, **given)
    if not pipeline.model.config.is_nli or pipeline.model.config.single_text:
        raise InputError(f"{flags.checkpoint} is no NLI model. Give one that reads pairs.")
    return pipeline


def _entailment(answers: list[Row]) -> Row:
    """Return one pair's probability of entailment. A graft gives its base's too."""
    own = next(each for each in answers if each["label"] == "entailment")
    if "base_scores" in own:
        return {"model": own["base_scores"]["entailment"], "graft": own["score"]}
    return {"model": own["score"]}


def main(argv: Sequence[str]) -> None:
    """Make the pairs, score them, and report by construction."""
    parser = Parser("audit", __doc__, AnnotationOptions, ReadOptions)
    parser.add_checkpoint()
    parser.add_argument("file", metavar="FILE", help="A .txt file of sentences, or any table.")
    parser.add_argument("--graft", action="store_true", help="Put the grafted model beside it.")
    parser.add_argument("--html", metavar="PAGE", help="Also write a page.")
    parser.add_argument("--json", action="store_true", help="Print JSON and not tables.")
    parser.add_argument("--max_pairs", type=int, default=200, help="For each construction (200).")
    parser.add_argument("--max_sentences", type=int, default=5000, help="Sample this many (5000).")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", help="By default, a GPU if there is one.")
    flags = parser.parse_args(argv)
    collect_seldom()
    if min(flags.max_pairs, flags.max_sentences) < 2:
        raise InputError("--max_pairs and --max_sentences must be 2 or more.")
    sentences = read_sentences(flags.file, collect(ReadOptions, flags))
    note_checkpoint(flags.checkpoint)
    check_output(flags.html)
    options = collect(AnnotationOptions, flags)
    pipeline = _pipeline(flags, options)
    own = replace(options, parser=options.parser or "spacy", meaning_version=MEANING_VERSIONS[-1])
    sample = random.Random(flags.seed).sample(sentences, min(len(sentences), flags.max_sentences))
    made = make_pairs(sample, own, flags.seed)
    rows = [row for pairs in made.values() for row in pairs[: flags.max_pairs]]
    if not rows:
        raise InputError(f"{flags.file} gave no pairs. Give English statements, one to a line.")
    logger.info(f"Scoring {len(rows):,} pairs.")
    answers = pipeline([(row["premise"], row["hypothesis"]) for row in rows], top_k=None)
    rows = [row | _entailment(each) for row, each in zip(rows, answers, strict=True)]
    name = (
        Path(flags.checkpoint).resolve().name
        if Path(flags.checkpoint).exists()
        else flags.checkpoint
    )
    report = summarise(name, len(sample), {key: len(each) for key, each in made.items()}, rows)
    if len(sample) < len(sentences):
        report["notes"].insert(
            0, f"The sentences are a random sample of the file's {len(sentences):,}."
        )
    if flags.html:
        write_text(flags.html, audit_page(report))
    if flags.json:
        print(json.dumps(report, indent=2))
    else:
        print_tables(audit_tables(report))
        print(*report["notes"], sep="\n")
