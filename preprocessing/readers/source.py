"""Any input to rows in the project's format."""

import ast
import json
import logging
import pickle
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from syntaxbert.preprocessing.bio import move_frames, roles_of
from syntaxbert.preprocessing.dataset_registry import DATASETS, NamedSet, find_set
from syntaxbert.preprocessing.errors import InputError, located
from syntaxbert.preprocessing.limits import MAX_LINE
from syntaxbert.preprocessing.numerals import decimal_mark
from syntaxbert.preprocessing.readers.allennlp_json import read_prediction
from syntaxbert.preprocessing.readers.columns import (
    match_columns,
    no_columns,
    refuse_rival_premises,
    squash,
    unused_labels,
)
from syntaxbert.preprocessing.readers.conllu_files import index_parses, text_key
from syntaxbert.preprocessing.readers.data_sets import read_dataset
from syntaxbert.preprocessing.readers.files import READERS, RawRows, read_file, readable
from syntaxbert.preprocessing.readers.labels import (
    may_be_two_way,
    says_three_way,
    task_reader,
    without_missing,
)
from syntaxbert.preprocessing.readers.options import DocumentOptions, ModelColumns, ReadOptions
from syntaxbert.preprocessing.rows import (
    FORMAT_VERSION,
    MAX_CHARACTERS,
    SIDES,
    STRUCTURE_COLUMNS,
    Record,
    Row,
    Sentence,
    check_lists,
    check_text,
    get_side,
    is_blank,
    read_tree,
    set_side,
)
from syntaxbert.preprocessing.sampling import at_places, fair_sample, split_sample_size
from syntaxbert.preprocessing.tasks import NLI, Task
from syntaxbert.preprocessing.writing import note_input

logger = logging.getLogger("syntaxbert")


class Source:
    """Rows that can be read any number of times, without holding them in memory.

    Args:
        spec: a path, a registered name or a Hub id. `NAME=` may come before it, and `:SPLIT` or
            `:SUBSET:SPLIT` after it, and last `@N` for a sample.
        use: train, validation, test or any. It picks the split when `spec` names none.
        documents: read claims against documents. Each side stays as it is given, at any length,
            and the premise may be a list of sources or a record.
    """

    def __init__(
        self,
        spec: str,
        options: ReadOptions | None = None,
        use: str = "any",
        *,
        documents: bool = False,
    ) -> None:
        self.options, self.use, self.documents = options or ReadOptions(), use, documents
        if documents and not isinstance(self.options, ModelColumns):
            self.options = DocumentOptions(**vars(self.options))
        spec, self.sample_size = split_sample_size(spec)
        name, equals, target = spec.partition("=")
        if not equals or Path(spec).exists():
            name, target = "", spec
        self.location, *selectors = [target] if Path(target).exists() else target.split(":")
        self.split = selectors[-1] if selectors else None
        self.subset = selectors[0] if len(selectors) > 1 else None
        is_local = Path(self.location).exists()
        if is_local and not name:
            self._refuse_if_also_a_set(self.location)
        key = find_set(name if is_local else self.location)
        self.known: NamedSet | None = DATASETS[key] if key else None
        self.name = name or key or Path(self.location).name.split(".")[0]
        self.title = self.location if is_local else spec
        if key and not is_local:
            self.location = self._local_copy(key) or DATASETS[key].hub_id
        elif not is_local and not _is_hub_id(self.location):
            raise InputError(
                f"{self.location} does not exist. Give a file, a folder, a Hub id such as "
                f"owner/name, or one of {', '.join(DATASETS)}."
            )
        self.skipped: list[str] = []
        self._unused: set[str] = set()
        self._is_augmented = False
        note_input(self.location, *(self.options.conllu or ()))

    def _refuse_if_also_a_set(self, path: str) -> None:
        if key := find_set(path):
            public = key if "/" in path else DATASETS[key].hub_id
            raise InputError(
                f'"{path}" is both a path here and the name of a public data set. Write ./{path} '
                f"for your own data, {key}=./{path} for a copy of that set, or {public} for the "
                "set itself."
            )

    def _local_copy(self, key: str) -> str | None:
        if not self.options.data_dir:
            return None
        folder, base = Path(self.options.data_dir), key.partition("_")[0]
        copies = [folder / key, *sorted(folder.glob(f"{key}.*")), folder / base]
        copy = next((path for path in copies if path.exists()), None)
        if copy is None:
            raise InputError(f"--data_dir {folder} has no copy of {key}. Add {folder / key}.")
        return str(copy)

    @property
    def is_file(self) -> bool:
        """Whether the rows come from one file, which has no splits."""
        return Path(self.location).exists() and not Path(self.location).is_dir()

    def chosen_split(self) -> str | None:
        """Return the split of a data set that the rows come from."""
        if self.known is None:
            return self.split or (None if self.use == "any" else self.use)
        splits = self.known.splits
        # An evaluation set is its test split, or its validation split where that is all there is.
        uses = ("test", "validation", "train") if self.use == "any" else (self.use,)
        split = splits.get(self.split, self.split) if self.split else None
        return split or next((splits[use] for use in uses if use in splits), self.use)

    def raw_rows(self) -> RawRows:
        """Yield the rows as they are stored."""
        if self.is_file:
            return read_file(Path(self.location), self.options)
        known = self.known or NamedSet("")
        revision = None if Path(self.location).exists() else known.revision
        rows = read_dataset(
            self.location, self.chosen_split(), self.options, revision=revision, subset=self.subset
        )
        return ((n, {k: v for k, v in row.items() if k not in known.unused}) for n, row in rows)

    @cached_property
    def parses(self) -> dict[str, Sentence]:
        """The parses that --conllu gives."""
        with readable("--conllu"):
            return index_parses(self.options.conllu or ())

    @cached_property
    def task(self) -> Task | None:
        """What the labels mean. It may be set, and None takes any label as it is written."""
        if self.options.problem_type and not self.options.text_columns:
            raise InputError("--problem_type is for a task other than NLI. Add --text_columns.")
        if not self.options.text_columns:
            return Task()
        labels = self.written_labels()
        with located(self.title):
            return Task.infer(labels, self.options.problem_type)

    def written_labels(self) -> set[str]:
        """Return every label, as it is written or mapped, but none that stands for no label."""
        labels = {row["label"] for _, row in self._read(None)} - {None}
        with located(self.title):
            return without_missing(labels, self.options.label_map)

    def _values(self) -> set[str]:
        """Return the labels of a regression, unless they leave their decimal mark unclear."""
        values = self.written_labels()
        with located(self.title):
            decimal_mark(values)
        return values

    @cached_property
    def _sampled(self) -> set[int]:
        labels = [row["label"] for _, row in self.whole()]
        return fair_sample(labels, self.sample_size or len(labels))

    def whole(self) -> Iterator[Record]:
        """Yield every row, whatever `@N` asks for."""
        return self._read(self.task)

    def __iter__(self) -> Iterator[Record]:
        return at_places(self.whole(), self._sampled) if self.sample_size else self.whole()

    def _read(self, task: Task | None) -> Iterator[Record]:
        known, options, sides = self.known or NamedSet(""), self.options, self.options.sides
        is_nli = bool(task and task.kind == NLI)
        is_own = self.known and not self.is_file and (is_nli or not options.label_column)
        own_labels = known.label_map if is_own else ()
        read_label = task_reader(task, [*own_labels, *(options.label_map or ())], self._values)
        if known.numbered and not self.is_file:
            options = replace(options, id_column=options.id_column or "none")
        layouts: dict[tuple[str, ...], tuple[dict[str, str], bool]] = {}
        swapped = known.swapped and not (self.is_file or options.text_columns)
        self.skipped = []
        listing: set[str] = set()  # The side whose cells may spell a list of sentences.
        count = 0
        for count, (line, raw) in enumerate(self.raw_rows(), 1):
            place = f"{self.title}, row {count}"
            if line and line != count:
                place += f" (line {line})"
            try:
                if (names := tuple(raw)) not in layouts:
                    layouts[names] = self._layout(names, options, first=count == 1)
                    self._warn_of_unused_labels(raw, layouts[names][0])
                    listing |= {
                        role for k, role in layouts[names][0].items() if squash(k) == "evidence"
                    }
                mapping, two_way = layouts[names]
                row = {mapping[name]: value for name, value in raw.items()}
                if self.documents:
                    row = _as_document(row)
                for side in () if self.documents else sides:
                    if isinstance(row.get(side), list) or side in listing:
                        row[side] = _joined(row.get(side))
                if swapped:
                    row["premise"], row["hypothesis"] = row["hypothesis"], row["premise"]
                if options.skip_blank and any(is_blank(str(row.get(s) or "")) for s in sides):
                    self.skipped.append(str(count))
                    continue
                label = read_label(row.get("label"))
                # MED and HELP write "neutral" for non-entailment.
                two_way = two_way or "_monotone" in str(row.get("genre"))
                if is_nli and two_way and label == "neutral":
                    label = "non-entailment"
                row = self._finish(row, count, label)
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            yield Record(place, row)
        if count == len(self.skipped):
            raise InputError(
                f"{self.title} is empty: it has no rows to read. Give at least one pair."
            )

    def _warn_of_unused_labels(self, raw: Row, mapping: dict[str, str]) -> None:
        if self.options.label_column:
            return
        used = next((name for name, role in mapping.items() if role == "label"), None)
        for name in sorted(set(unused_labels(raw, mapping)) - self._unused):
            self._unused.add(name)
            instead = f'"{used}" was used' if used else "the rows are read as unlabelled"
            logger.warning(
                f'{self.title}: the column "{name}" looks like labels, but {instead}. To use it, '
                "name it with --label_column."
            )

    def _layout(
        self, names: tuple[str, ...], options: ReadOptions, first: bool
    ) -> tuple[dict[str, str], bool]:
        mapping = match_columns(names, options)
        named = {"label": options.label_column, "id": options.id_column}
        wanted = [role for role, column in named.items() if column and column != "none"]
        absent = [role for role in (*options.sides, *wanted) if role not in mapping.values()]
        if first and absent:
            raise no_columns(names, " and ".join(absent), options)
        refuse_rival_premises(names, options)
        self._is_augmented |= {"transform", "rule", "format_version"} <= set(names)
        is_help = "orisentence" in map(squash, names)
        return mapping, is_help or bool(self.known and self.known.two_way)

    def _finish(self, row: Row, count: int, label: str | None) -> Row:
        """Check the text, decode the structure columns, and put the four main columns first."""
        version = row.get("format_version")
        if version and str(version) not in map(str, range(1, FORMAT_VERSION + 1)):
            raise InputError(
                f"has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade syntaxbert."
            )
        for name in STRUCTURE_COLUMNS.intersection(row):
            if isinstance(value := row.get(name), str) and not (value and name.endswith("tree")):
                try:
                    row[name] = json.loads(value or "null")
                except (ValueError, RecursionError):
                    raise InputError(f"{name} must be a JSON list. Correct it.") from None
                if row[name] is None:
                    del row[name]
        sides = self.options.sides
        for side in () if self.documents else sides:
            check_text(row.get(side), side if sides == SIDES else "the text")
            row[side] = row[side].strip()
            if self.options.conllu or f"{side}_srl" in row:
                self._import_layers(row, side)
        row.update(id=count if row.get("id") in (None, "") else row["id"], label=label)
        return dict.fromkeys(("id", *sides, "label")) | row

    def _import_layers(self, row: Row, side: str) -> None:
        """Add the parse from --conllu and AllenNLP's frames, on one list of words."""
        sentence = get_side(row, side)
        roles = roles_of(sentence)
        if prediction := row.pop(f"{side}_srl", None):
            roles = read_prediction(prediction, f"{side}_srl")
            sentence.setdefault("words", roles["words"])
        if self.options.conllu:
            if (parse := self.parses.get(text_key(row[side]))) is None:
                raise InputError(
                    f"the {side} is not among the sentences of --conllu. Add its parse, with a "
                    '"# text = " line.'
                )
            sentence.pop("xpos", None)
            sources = sentence.pop("sources", None)
            sentence |= parse
            # What the file gives is the user's own, whoever made the layers that it replaces.
            staying = {"frames", "tree"} - parse.keys()
            if isinstance(sources, dict):
                sentence["sources"] = {k: v for k, v in sources.items() if k in staying}
        if "frames" in roles:
            same = roles["words"] == sentence["words"]
            sentence["frames"] = roles["frames"] if same else move_frames(roles, sentence["words"])
        set_side(row, side, sentence)

    def check_neutral_is_clear(self, labels: Iterable[str | None]) -> None:
        """Refuse to train or score on a set whose neutral may mean non-entailment."""
        is_three_way = self.known or self._is_augmented or says_three_way(self.options.label_map)
        if is_three_way or not may_be_two_way(labels):
            return
        raise InputError(
            f"{self.title} has entailment and neutral, and no contradiction. Does its neutral mean "
            "non-entailment? If so, pass --label_map neutral=non-entailment, or if other sets are "
            "three-way, convert this one with `syntaxbert read` and that flag. If an answer of "
            "contradiction is wrong there, pass --label_map neutral=neutral."
        )

    def report(self, labels: Counter[str | None]) -> None:
        """Log the label counts of a finished pass, and the rows that it skipped."""
        rows, unlabelled = labels.total(), labels[None]
        logger.info(f"{self.title}: {rows:,} rows, of which {unlabelled:,} are unlabelled.")
        if self.use == "train":
            self.check_neutral_is_clear(labels.elements())
        if self.skipped:
            logger.warning(
                f"{self.title}: skipped {len(self.skipped):,} rows with blank text: "
                f"row {', '.join(self.skipped)}."
            )

    def survey(self, check_structure: bool = False) -> int:
        """Count the rows. Reading them all lets a bad one stop a run before its slow steps."""
        labels: Counter[str | None] = Counter()
        for place, row in self:
            labels[row["label"]] += 1
            has_structure = check_structure and STRUCTURE_COLUMNS.intersection(row)
            for side in self.options.sides if has_structure else ():
                if len(sentence := get_side(row, side)) > 1:
                    check_lists(sentence, f"{place}: {side}_")
                if "tree" in sentence:
                    read_tree(sentence, f"{place}: {side}_")
        self.report(labels)
        return labels.total()

    @contextmanager
    def checked(self) -> Iterator[tuple[Iterator[Record], list[Any]]]:
        """Read and check the input once. Give its rows, from a temporary file, and their ids."""
        ids, labels = [], Counter[str | None]()
        with tempfile.TemporaryFile() as spool:
            for record in self:
                pickle.dump(record, spool)
                ids.append(record.row["id"])
                labels[record.row["label"]] += 1
            self.report(labels)
            spool.seek(0)
            yield (pickle.load(spool) for _ in ids), ids

    def rows(self) -> list[Row]:
        """Read every row into memory."""
        rows = [row for _, row in self]
        self.report(Counter(row["label"] for row in rows))
        return rows


def _listed(text: Any, longest: int) -> Any:
    """Return the list of strings that a table's cell spells, or else the cell itself."""
    if isinstance(text, str) and re.fullmatch(r"""\[\s*(["'].*["']\s*)?\]""", text, re.DOTALL):
        for read in (json.loads, ast.literal_eval) if len(text) <= longest else ():
            with suppress(ValueError, SyntaxError, RecursionError):
                return read(text)
    return text


def _as_document(row: Row) -> Row:
    """Strip every cell but the two sides, and undo the spelling of a list of sources."""
    others = {k: v.strip() for k, v in row.items() if isinstance(v, str) and k not in SIDES}
    return row | others | {SIDES[0]: _listed(row.get(SIDES[0]), MAX_LINE)}


def _joined(text: Any) -> Any:
    """Join evidence that is given as a list of sentences, or as such a list in a table's cell."""
    sentences = _listed(text, 2 * MAX_CHARACTERS)
    if not isinstance(sentences, list):
        return text
    if not all(isinstance(each, str) for each in sentences):
        raise InputError(
            "its text is a list that holds more than sentences, such as FEVER's pointers to pages. "
            "Give the sentences themselves."
        )
    return " ".join(each.strip() for each in sentences if each.strip())


def _is_hub_id(location: str) -> bool:
    is_file_name = location.lower().endswith((*READERS, ".gz", ".txt"))
    return bool(re.fullmatch(r"\w[\w.-]*/[\w.-]+", location)) and not is_file_name
