"""Labels by name."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from syntaxbert.core.errors import InputError, check_names
from syntaxbert.preprocessing.dataset_registry import NamedSet
from syntaxbert.preprocessing.numerals import decimal_mark, is_numeral
from syntaxbert.preprocessing.readers.columns import ALIASES, SPELLINGS, squash
from syntaxbert.preprocessing.rows import LABELS, Row
from syntaxbert.preprocessing.tasks import (
    MISSING_NUMBERS,
    MISSING_WORDS,
    NLI,
    REGRESSION,
    Task,
    class_key,
)

NAMES = {
    **{squash(label): label for label in LABELS},
    **{label[0]: label for label in LABELS[:3]},
    **dict.fromkeys(("notentailment", "unsupported", "notsupported"), "non-entailment"),
    **dict.fromkeys(("supports", "supported"), "entailment"),
    **dict.fromkeys(("notenoughinfo", "notenoughinformation", "nei"), "neutral"),
    **dict.fromkeys(("refutes", "refuted"), "contradiction"),
}
UNLABELLED = ("", "-1", "hidden", "nan", *MISSING_WORDS)
MIN_TWO_WAY_ROWS = 10  # Fewer may lack a contradiction by chance.
_CODE = re.compile("[A-Z]{2,5}")  # Beside EU and APAC, NA may be a region.
_LABEL_LIKE = re.compile(
    "label|judge?ment|gold|truth|^y?true|^(class|target|verdict|relation|answer|actual|expected|y)$"
)
_NOT_GOLD = re.compile("pred|model|^original")  # The last is a column that a flag has set aside.
_SHORT_CODE = re.compile(r"\d{0,2}|true|false|yes|no|none")


class LabelReader:
    """Turns what a file says into one of the four labels, or None."""

    def __init__(self, label_map: Sequence[str] | None = None) -> None:
        self.mapping: dict[str, str | None] = dict.fromkeys(UNLABELLED)
        self.seen: dict[str, str | None] = {}
        for written, meant in pairs_of(label_map).items():
            if squash(meant) not in (*NAMES, "none"):
                raise InputError(
                    f'--label_map "{written}={meant}" must be VALUE=LABEL, where LABEL is one of '
                    f"{', '.join(LABELS)} or none."
                )
            self.mapping[written] = NAMES.get(squash(meant))

    def __call__(self, value: Any) -> str | None:
        """Return the label, or raise an error that gives the flag to map it."""
        if value is None:
            return None
        if isinstance(value, str) and value in self.seen:
            return self.seen[value]
        return self.seen.setdefault(str(value), self._read(value))

    def _read(self, value: Any) -> str | None:
        plain = class_key(value)
        if plain in self.mapping:
            return self.mapping[plain]
        if squash(plain) in NAMES:
            return NAMES[squash(plain)]
        if plain.lstrip("-").isdigit():
            raise InputError(
                f"label {plain} is a bare number, and data sets number their labels differently. "
                "Map the numbers, as in --label_map 0=entailment 1=neutral 2=contradiction. "
                "For a public set, or one of several, put its name first: dev:0=entailment."
            )
        shown = repr(str(value)[:60])[1:-1]  # On one line, whatever it holds.
        raise InputError(
            f'label "{shown}" is not one of {", ".join(LABELS)}. '
            f"Map it with --label_map {shown}=LABEL."
        )


def may_be_two_way(labels: Iterable[str | None]) -> bool:
    """Whether labels are entailment and neutral alone, as SciTail writes its two."""
    counts = Counter(filter(None, labels))
    return counts.keys() == {"entailment", "neutral"} and counts.total() >= MIN_TWO_WAY_ROWS


def other_label_columns(raw: Row, mapping: Mapping[str, str], kind: str) -> list[str]:
    """Return the columns of a row that may be its gold labels, but were not taken for them."""
    found = []
    for name, role in mapping.items():
        key, cell = squash(name), squash(str(raw[name])[:40])
        is_familiar = key in SPELLINGS and "label" in mapping.values()
        if role in ALIASES or is_familiar or _NOT_GOLD.search(key):
            continue
        may_hold_labels = kind != NLI or cell in NAMES or _SHORT_CODE.fullmatch(cell)
        if (_LABEL_LIKE.search(key) and may_hold_labels) or (len(cell) > 1 and cell in NAMES):
            found.append(name)
    return found


def check_same_labels(raw: Row, used: str, other: str, partners: dict[object, str]) -> None:
    """Refuse a second column of labels, unless it only spells the first another way.

    Args:
        partners: what each cell of either column has stood beside so far.
    """
    ours, theirs = class_key(raw[used]), class_key(raw[other])
    meanings = {NAMES.get(squash(each)) for each in (ours, theirs)} - {None}
    if theirs in (*UNLABELLED, "none"):
        return
    is_steady = partners.setdefault((used, ours, other), theirs) == theirs
    is_steady &= partners.setdefault((other, theirs), ours) == ours
    if len(meanings) > 1 or not is_steady:
        raise InputError(
            f'the gold label may be the column "{used}" or the column "{other}", and they differ. '
            "Choose with --label_column."
        )


def _mapping(label_map: Sequence[str] | None) -> dict[str, str | None]:
    pairs = pairs_of(label_map).items()
    return {key: None if meant.casefold() == "none" else meant for key, meant in pairs}


def _means_missing(label: str, others: Collection[str]) -> bool | None:
    """Whether a label such as -1 or NA marks a missing one, beside `others`. None if unclear."""
    key = class_key(label)
    if key in MISSING_WORDS:
        if key == "-":
            return "+" not in others
        return None if label == "NA" and others and all(map(_CODE.fullmatch, others)) else True
    if not others or not all(map(is_numeral, others)):
        return True
    is_signed = set(map(class_key, others)) in ({"1"}, {"+1"}) and key == "-1"
    if is_signed or any(each.startswith("-") for each in others):
        return False
    return None


def without_missing(labels: Collection[str], label_map: Sequence[str] | None) -> set[str]:
    """Leave out what a column writes for a missing label, unless `label_map` has kept it."""
    kept = set(_mapping(label_map).values())
    suspects = {each for each in labels if class_key(each) in MISSING_WORDS | MISSING_NUMBERS}
    others = set(labels) - (suspects - kept)
    real = set(others)
    for label in sorted(suspects - kept):
        is_missing = _means_missing(label, others)
        if is_missing is None:
            raise InputError(
                f'the label "{label}" may mark a row as unlabelled, or be a label like the others. '
                f"Pass --label_map={label}=none for the first, or --label_map={label}={label} for "
                "the second."
            )
        if not is_missing:
            real.add(label)
    return real


def task_reader(
    task: Task | None, label_map: Sequence[str] | None, column: Callable[[], Collection[str]]
) -> Callable[[Any], str | None]:
    """Return a reader of a task's labels. Without a task, labels are only mapped and stripped.

    Args:
        column: gives every label that is not missing. Values are read in the light of them all.
    """
    if task and task.kind == NLI:
        return LabelReader(label_map)
    mapping = _mapping(label_map)
    values = column() if task and task.kind == REGRESSION else None
    mark = decimal_mark(values) if values else None

    def read(value: Any) -> str | None:
        if isinstance(value, list | dict):
            raise InputError(
                "has several labels. Commands take one; Python takes multi-label tasks."
            )
        if mapping:
            value = mapping.get(class_key(value), value)
        text = "" if value is None else " ".join(str(value).split())
        if text.casefold() in ("", "nan") or (values is not None and text not in values):
            return None
        return task.spell(text, mark) if task else text

    return read


if TYPE_CHECKING:
    from syntaxbert.preprocessing.readers.source import Source

PREDICTIONS = "predictions"  # The name by which an entry serves files of predictions.


def pairs_of(label_map: Sequence[str] | None) -> dict[str, str]:
    """Map each value to its label. A set's name holds for the pairs that commas join to it."""
    pairs: dict[str, str] = {}
    for entry in label_map or ():
        scope = "".join(re.findall(r"^[^:=]+:", entry))
        for pair in entry.split(","):
            written, equals, meant = pair.rpartition("=")
            if not equals:
                raise InputError(f'--label_map "{pair}" must be VALUE=LABEL, or VALUE=none.')
            key = class_key(written if ":" in written else scope + written)
            if pairs.setdefault(key, meant) != meant:
                raise InputError(f'--label_map has "{written}" twice. Write SET: before each.')
    return pairs


class LabelMap:
    """--label_map as one set sees it.

    Args:
        names: those by which an entry may name the set.
        public: the set's rules, if it is a public one. No bare entry changes those.
        is_copy: whether it may be numbered otherwise than the public set.

    Attributes:
        overruled: the bare entries that would have changed the rules.
        read: the label that each value of the set was given, as its rows were read.
    """

    def __init__(
        self,
        entries: Sequence[str] | None,
        names: Sequence[str],
        public: NamedSet | None = None,
        is_copy: bool = False,
    ) -> None:
        self.names, self.pairs = names, pairs_of(entries)
        prefixes = tuple(f"{name.casefold()}:" for name in names)
        scoped = [key for key in self.pairs if key.startswith(prefixes)]
        self.own = {class_key(key.partition(":")[2]): self.pairs[key] for key in scoped}
        self.bare = {key: meant for key, meant in self.pairs.items() if key not in self.own}
        self.numbers = pairs_of(public.label_map) if public else {}
        fixed = self.numbers | {label: label for label in LABELS if public}
        self.overruled = {
            key: self.bare.pop(key) for key in fixed if self.bare.get(key, fixed[key]) != fixed[key]
        }
        if is_copy:
            self.numbers = {}
        self.read: dict[str, str | None] = {}

    @property
    def entries(self) -> list[str]:
        """The pairs that serve the set, without its name."""
        return [f"{key}={meant}" for key, meant in (self.numbers | self.bare | self.own).items()]

    @property
    def says_three_way(self) -> bool:
        """Whether it shows that this very set's neutral is one of three labels."""
        is_kept = (self.bare | self.own).get("neutral") == "neutral"
        return is_kept or "contradiction" in self.own.values()


def check_label_maps(sources: Sequence["Source"]) -> None:
    """Refuse an entry that names no set, and a bare one that may be meant for only some of them.

    Call it once their rows have been read.
    """
    maps = {source.title: source.label_map for source in sources}
    is_nli = all(source.task and source.task.kind == NLI for source in sources)
    values = {value for each in maps.values() for value in each.read}
    keys = {key for each in maps.values() for key in each.pairs} - values
    names = [name.casefold() for each in maps.values() for name in each.names]
    scopes = sorted(key.partition(":")[0] for key in keys if ":" in key)
    check_names(scopes, [*names, PREDICTIONS], "set here, for --label_map")
    changed = {
        title: set(each.read.values()) - {None}
        for title, each in maps.items()
        if any(map(each.read.get, each.bare.keys() - each.numbers.keys()))
        if not any(map(each.read.get, each.own))  # The user has looked at such a set.
    }
    for title, labels in changed.items() if is_nli and len(maps) > 1 else ():
        is_mixed = "non-entailment" in labels and bool(labels - {"entailment", "non-entailment"})
        if is_mixed or any(labels != others for others in changed.values()):
            raise InputError(
                f"--label_map may not be meant for all of {', '.join(maps)}. Put a set's name "
                f"before each entry, as in {maps[title].names[0]}:VALUE=LABEL."
            )
    for title, each in () if changed else maps.items():
        if value := min(each.overruled.keys() & each.read.keys(), default=None):
            raise InputError(
                f'{title} is a public set, whose own rules read "{value}". Say what the entry '
                f"is for: in --label_map, put {each.names[0]}: or {PREDICTIONS}: before it."
            )
