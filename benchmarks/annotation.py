"""`python -m benchmarks.annotation FILE [--archive A]`: our overhead beside the bare annotators."""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import spacy

from benchmarks.timing import alternate, ratio, seconds
from syntaxbert.commands import annotate
from syntaxbert.pages.tables import Table
from syntaxbert.preprocessing.annotators.allennlp_native import NativeAllenNlpLabeller
from syntaxbert.preprocessing.annotators.allennlp_process import AllenNlpProcessLabeller
from syntaxbert.preprocessing.annotators.base import RoleLabeller
from syntaxbert.preprocessing.annotators.spacy_parser import DEFAULT_MODEL, SpacyParser
from syntaxbert.preprocessing.readers.json_files import read_json
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import SIDES

ROUNDS = 3


def parsing(path: str) -> Table:
    """Time the whole `annotate` command, file to file, against spaCy on the distinct sentences."""
    texts = sorted({row[side] for _, row in Source(path) for side in SIDES}, key=len)

    def bare(load: Callable[[], Any], _: int) -> float:
        return seconds(lambda: sum(1 for _ in load().pipe(texts, batch_size=256)))

    with tempfile.TemporaryDirectory() as folder:
        reruns = []

        def ours(number: int) -> float:
            flags = [
                path,
                f"{folder}/out.jsonl",
                "--parser",
                "spacy",
                "--cache_dir",
                f"{folder}/{number}",
            ]
            first, second = (seconds(partial(annotate.main, flags)) for _ in range(2))
            reruns.append(second)
            return first

        contenders: dict[str, Any] = {
            "bare": partial(bare, SpacyParser(None, 1).load),
            "ours": ours,
        }
        contenders["whole"] = partial(bare, partial(spacy.load, DEFAULT_MODEL))
        times = alternate(contenders, ROUNDS)
    rows = [
        ["first run / spaCy's tagger and parser alone", ratio(times["bare"], times["ours"])],
        ["first run / spaCy as it loads by default", ratio(times["whole"], times["ours"])],
        ["second run / first run", ratio(times["ours"], reruns[1:])],
    ]
    return Table(f"Annotating {len(texts):,} distinct sentences", ["Speed", "Ratio"], rows)


def labelling(path: str, archive: str) -> Table:
    """Time the native loader against AllenNLP, both loaded, on 300 sentences of a treebank."""
    sentences = [sentence for _, sentence in read_json(Path(path))][:300]
    sentences.sort(key=lambda sentence: len(sentence["words"]))  # As the cache gives them to both.

    def timed(labeller: RoleLabeller, _: int) -> float:
        return seconds(partial(labeller.label, sentences))

    labellers = {
        "native": NativeAllenNlpLabeller(archive),
        "real": AllenNlpProcessLabeller(archive),
    }
    times = alternate({name: partial(timed, each) for name, each in labellers.items()}, ROUNDS)
    rows = [["native / AllenNLP", ratio(times["real"], times["native"])]]
    return Table(f"Labelling {len(sentences)} sentences", ["Speed", "Ratio"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="Raw pairs, or with --archive a treebank.")
    parser.add_argument("--archive", help="Compare the two ways to run this AllenNLP archive.")
    flags = parser.parse_args()
    print(
        (labelling(flags.file, flags.archive) if flags.archive else parsing(flags.file)).markdown()
    )
