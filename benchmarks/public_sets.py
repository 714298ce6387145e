"""The public sets of the headline table, and how to find a user's copies of them."""

from dataclasses import dataclass, field
from pathlib import Path

from syntaxbert.core.errors import InputError
from syntaxbert.preprocessing.dataset_registry import DATASETS
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Row


@dataclass(frozen=True)
class PublicSet:
    """A set, which may also be given in the row format as NAME.jsonl or NAME.jsonl.gz.

    Attributes:
        name: such a file's name, without its ending.
        size: the labelled rows of the copy that the published table was measured on.
        files: each way in which the authors publish it, as the files that make it up.
        options: how to read the authors' files.
        registered: its name in `DATASETS`, by which it is loaded where there is no file.
    """

    title: str
    name: str
    size: int
    published: str
    files: tuple[tuple[str, ...], ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    registered: str | None = None

    def sources(self, folder: Path) -> list[Source]:
        """Find the set anywhere under `folder`, or else by its registered name."""
        ways = [(names, self.options) for names in self.files]
        ways += [((self.name + ending,), ReadOptions()) for ending in (".jsonl", ".jsonl.gz")]
        for names, options in ways:
            paths = [min(folder.rglob(name), default=None) for name in names]
            if all(paths):
                return [Source(str(path), options) for path in paths]
        if self.registered in DATASETS:
            return [Source(str(self.registered))]
        wanted = " or ".join(" + ".join(names) for names, _ in ways)
        raise InputError(f"{folder} holds no {wanted}.")

    def rows(self, folder: Path) -> list[Row]:
        """Return the labelled rows."""
        return [row for source in self.sources(folder) for _, row in source if row["label"]]


PUBLIC_SETS = (
    PublicSet(
        "HANS",
        "hans",
        30_000,
        "https://github.com/tommccoy1/hans",
        (("heuristics_evaluation_set.txt",), ("heuristics_evaluation_set.jsonl",)),
        registered="hans",
    ),
    PublicSet(
        "MED", "med", 5_382, "https://github.com/verypluming/MED", (("MED.tsv",),), registered="med"
    ),
    PublicSet(
        "MultiNLI matched",
        "mnli_dev_matched",
        9_815,
        "https://cims.nyu.edu/~sbowman/multinli",
        (("multinli_1.0_dev_matched.jsonl",), ("multinli_1.0_dev_matched.txt",)),
        registered="mnli_matched",
    ),
    PublicSet(
        "Breaking NLI",
        "breaking_nli",
        8_193,
        "https://github.com/BIU-NLP/Breaking_NLI",
        (("breaking_nli_dataset/data/dataset.jsonl",),),
        registered="breaking_nli",
    ),
    PublicSet(
        "ConjNLI",
        "conjnli_dev",
        623,
        "https://github.com/swarnaHub/ConjNLI",
        (("conj_dev.tsv",),),
        ReadOptions(columns=["premise,hypothesis,label"]),
    ),
    PublicSet(
        "GLUE diagnostic",
        "glue_diagnostic",
        1_104,
        "https://gluebenchmark.com/diagnostics",
        (("diagnostic-full.tsv",),),
    ),
    PublicSet(
        "WANLI",
        "wanli_test",
        5_000,
        "https://github.com/alisawuffles/wanli",
        (("wanli/test.jsonl",),),
        registered="wanli",
    ),
    PublicSet(
        "PAWS",
        "paws_dev",
        8_000,
        "https://github.com/google-research-datasets/paws",
        (("final/dev.tsv",),),
        ReadOptions(label_map=["1=entailment", "0=non-entailment"]),
    ),
    PublicSet(
        "NOPE",
        "nope",
        2_725,
        "https://github.com/nyu-mll/nope",
        (("nli_corpus.main.jsonl", "nli_corpus.adv.jsonl"),),
    ),
    PublicSet(
        "Stress test, numerical",
        "stress_numerical",
        2_551,
        "https://abhilasharavichander.github.io/NLI_StressTest",
        (("multinli_0.9_quant_hard.jsonl",),),
    ),
    PublicSet(
        "Temporal expressions",
        "temporal_expressions",
        3_000,
        "https://github.com/kunalkukreja21/temporal-expressions-evaluation-lm",
        (("cs1_test.csv", "cs2_test.csv", "cs3-test.csv"),),
    ),
    PublicSet("CAD", "cad", 255, "https://github.com/izumi-h/ccgcomp, as XML to convert"),
)
