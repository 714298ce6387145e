"""Which entries of --label_map serve which set."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from syntaxbert.core.errors import InputError, check_names
from syntaxbert.preprocessing.dataset_registry import NamedSet
from syntaxbert.preprocessing.rows import LABELS
from syntaxbert.preprocessing.tasks import NLI, class_key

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
