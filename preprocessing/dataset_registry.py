"""Public data sets by name. A new one is one entry."""

from dataclasses import dataclass, field, replace

THREE_WAY = ("0=entailment", "1=neutral", "2=contradiction")
PARQUET = "refs/convert/parquet"


@dataclass(frozen=True)
class NamedSet:
    """Where a set is on the Hub, and how to read it.

    Attributes:
        splits: the Hub's split for each of train, validation and test that has labels.
        label_map: what its numbers mean, where the Hub does not name them.
        two_way: its "neutral" means non-entailment.
        swapped: the Hub's premise column holds the hypothesis, and the other way round.
        numbered: its own ids repeat, so rows are numbered instead.
        for_training: False for the sets that exist to be scored on.
        unused: columns that are left out.
    """

    hub_id: str
    splits: dict[str, str] = field(
        default_factory=lambda: {name: name for name in ("train", "validation", "test")}
    )
    revision: str | None = None
    label_map: tuple[str, ...] = THREE_WAY
    two_way: bool = False
    swapped: bool = False
    numbered: bool = False
    for_training: bool = True
    unused: tuple[str, ...] = ()


_MNLI = NamedSet(
    "nyu-mll/multi_nli",
    {"train": "train", "validation": "validation_matched"},
    numbered=True,
    # They are an older parser's, and no other set that is trained or scored beside it has them.
    unused=("premise_parse", "hypothesis_parse"),
)
_ROUNDS = {"train": "train", "validation": "dev", "test": "test"}
DATASETS = {
    "snli": NamedSet("stanfordnlp/snli"),
    "mnli": _MNLI,
    "mnli_matched": replace(_MNLI, splits={"validation": "validation_matched"}),
    "mnli_mismatched": replace(_MNLI, splits={"validation": "validation_mismatched"}),
    "anli": NamedSet(
        "facebook/anli",
        {use: "+".join(f"{name}_r{n}" for n in (1, 2, 3)) for use, name in _ROUNDS.items()},
    ),
    "sick": NamedSet("RobZamp/sick", revision=PARQUET),
    "hans": NamedSet(
        "jhu-cogsci/hans",
        {"test": "validation"},
        revision=PARQUET,
        label_map=("0=entailment", "1=non-entailment"),
        for_training=False,
    ),
    "med": NamedSet(
        "tasksource/monotonicity-entailment",
        {"test": "*"},
        label_map=(),
        two_way=True,
        for_training=False,
    ),
    "help": NamedSet("tasksource/help-nli", {"train": "train"}, label_map=(), two_way=True),
    "wanli": NamedSet("alisawuffles/WANLI", {"train": "train", "test": "test"}),
    "lingnli": NamedSet("tasksource/lingnli", {"train": "train", "validation": "validation"}),
    "fever": NamedSet(
        "pietrolesci/nli_fever",
        {"train": "train", "validation": "dev"},
        swapped=True,
        numbered=True,
    ),
    "breaking_nli": NamedSet("pietrolesci/breaking_nli", {"test": "full"}, for_training=False),
}
_OTHER_NAMES = {
    "multinli": "mnli",
    "fevernli": "fever",
    "nlifever": "fever",
    "breaking": "breaking_nli",
}


def find_set(name: str) -> str | None:
    """Return the registered name for a name in any spelling, or for a Hub id."""

    def plain(text: str) -> str:
        return text.lower().replace("-", "").replace("_", "")

    names = {plain(each.hub_id): key for key, each in reversed(DATASETS.items())}
    return {**names, **_OTHER_NAMES, **{plain(key): key for key in DATASETS}}.get(plain(name))
