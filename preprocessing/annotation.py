"""Rows to annotated rows: compute the layers that are missing, each distinct sentence once."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, islice

from tqdm.auto import tqdm

from syntaxbert.preprocessing.annotators.base import Annotator, RoleLabeller
from syntaxbert.preprocessing.annotators.registry import PARSERS, get_labeller, get_parser
from syntaxbert.preprocessing.bio import move_frames, roles_of
from syntaxbert.preprocessing.cache import AnnotationCache, cache_key
from syntaxbert.preprocessing.errors import InputError, located
from syntaxbert.preprocessing.escaping import printable
from syntaxbert.preprocessing.rows import (
    Record,
    Row,
    Sentence,
    check_lists,
    get_side,
    missing_layers,
    read_tree,
    set_side,
    sides_of,
    source_of,
)
from syntaxbert.preprocessing.workers import Workers

logger = logging.getLogger("syntaxbert")

ROWS_PER_CHUNK = 4000
PARSED_COLUMNS = {
    "words": ("words",),
    "xpos": ("xpos",),
    "dependencies": ("heads", "deprels"),
    "tree": ("tree",),
}

Job = tuple[str, Sentence]  # "pairs.tsv, row 3: premise", and that side.


@dataclass(kw_only=True)
class AnnotationOptions:
    """Which annotators to use, and how."""

    parser: str | None = field(default=None, metadata={"help": "stanza (the default) or spacy."})
    parser_model: str | None = field(
        default=None, metadata={"help": "The parser's model, as a name or a folder."}
    )
    srl: str | None = field(
        default=None,
        metadata={
            "help": "Role labeller: allennlp[:ARCHIVE], allennlp-process[:ARCHIVE], rules, or a "
            "train-srl folder."
        },
    )
    reparse: bool = field(default=False, metadata={"help": "Replace the layers that rows have."})
    num_proc: int = field(default=1, metadata={"help": "Processes that annotate and featurise."})
    cache_dir: str | None = field(default=None, metadata={"help": "The annotation cache's folder."})
    meaning_version: int | None = field(
        default=None,
        metadata={
            "help": "Version of the linguistic rules: 1, or the model's or checkpoint's own."
        },
    )


def warn_if_mixed(sources: Mapping[str, Mapping[str, Iterable[str]]]) -> None:
    """Warn about each layer that has several sources. `sources` maps set to layer to annotators."""
    for layer in sorted({layer for layers in sources.values() for layer in layers}):
        found = {name: sorted(each[layer]) for name, each in sources.items() if each.get(layer)}
        if len({source for names in found.values() for source in names}) > 1:
            detail = "; ".join(f"{name}: {', '.join(names)}" for name, names in found.items())
            logger.warning(
                f"Mixed parsers or labellers for the {layer} layer ({detail}). That confounds "
                "results. Pass --reparse to use one throughout."
            )


class Annotation:
    """Brings rows up to a set of layers: words, dependencies, tree or frames.

    Args:
        wanted: if given, the rows for which it is false pass through as they are.
    """

    def __init__(
        self,
        layers: Sequence[str],
        options: AnnotationOptions,
        wanted: Callable[[Row], bool] | None = None,
    ) -> None:
        if options.num_proc < 1:
            raise InputError(f"--num_proc is {options.num_proc}. It must be 1 or more.")
        self.layers, self.options, self.wanted = layers, options, wanted
        self.parsed_layers = ["words", *(layer for layer in layers if layer != "frames")]
        self.cache = AnnotationCache(options.cache_dir)
        self.workers = Workers(options.num_proc)
        if layers or PARSERS:  # The checkpoint of a model that reads no layer carries no parser.
            version = 1 if options.meaning_version is None else options.meaning_version
            self.parser = get_parser(options.parser, options.parser_model, version)

    @cached_property
    def labeller(self) -> RoleLabeller:
        """The role labeller. It need not exist unless some row lacks frames."""
        return get_labeller(self.options.srl)

    def is_renamed(self, source: str, earlier: Sequence[str]) -> bool:
        """Whether `source` is our parser in use, which `earlier` holds under its former name."""
        is_ours = vars(self.parser).get("signature") == source
        return is_ours and self.parser.former_signature in earlier

    def __call__(
        self, records: Iterable[Record], total: int | None = None, name: str | None = None
    ) -> Iterator[Record]:
        """Yield annotated copies of the rows, in order. With a `name`, show a progress bar."""
        stream = iter(records)
        try:
            with tqdm(
                total=total, desc=printable(name or ""), unit=" rows", disable=not name, delay=0.2
            ) as bar:
                while chunk := list(islice(stream, ROWS_PER_CHUNK * self.workers.count)):
                    yield from self._annotate_chunk(chunk, bar) if self.layers else chunk
        finally:
            self.workers.close()

    def _annotate_chunk(self, chunk: list[Record], bar: tqdm) -> Iterator[Record]:
        wanted = [not self.wanted or self.wanted(row) for _, row in chunk]
        chosen = compress(chunk, wanted)
        jobs = [
            (f"{place}: {side}", get_side(row, side))
            for place, row in chosen
            for side in sides_of(row)
        ]
        done = bar.n + len(chunk)
        if self.options.reparse:
            jobs = self._reparse(jobs, bar)
        else:
            self._add_parses(jobs, jobs, bar)
        if "frames" in self.layers:
            self._add_frames([job for job in jobs if "frames" not in job[1]], bar)
        bar.update(done - bar.n)
        sentences = (sentence for _, sentence in jobs)
        for (place, row), is_wanted in zip(chunk, wanted, strict=True):
            row = dict(row)
            for side in sides_of(row) if is_wanted else ():
                set_side(row, side, next(sentences))
            yield Record(place, row)

    def _reparse(self, old: list[Job], bar: tqdm) -> list[Job]:
        """Start again from the text. Frames are carried over, unless a labeller is named."""
        jobs = [(place, {"text": sentence["text"]}) for place, sentence in old]
        self._add_parses(jobs, jobs if self.options.srl else old, bar)
        for (place, sentence), (_, before) in zip(jobs, old, strict=True):
            if "frames" in before and not self.options.srl:
                check_lists(roles_of(before), place + "_")
                with located(place):
                    sentence["frames"] = move_frames(before, sentence["words"])
                sentence["sources"]["frames"] = source_of(before, "frames")
        return jobs

    def _add_parses(self, jobs: list[Job], frame_holders: list[Job], bar: tqdm) -> None:
        """Fill in the parser's layers. `frame_holders` shows which sentences have frames."""
        waiting = []
        for (place, sentence), (_, holder) in zip(jobs, frame_holders, strict=True):
            needed = self._needed(place, sentence, "frames" in holder)
            if needed and len(sentence) > 1:
                check_lists(sentence, place + "_")
                if "tree" in sentence and "words" not in sentence:
                    tree = read_tree(sentence, place + "_")
                    sentence.update(words=tree.leaves, xpos=tree.tags)
                    needed = missing_layers(sentence, needed)
            if needed:
                waiting.append(((place, sentence), needed))
        parses = self._compute(self.parser, [job for job, _ in waiting], self.layers, bar)
        for ((_, sentence), needed), parse in zip(waiting, parses, strict=True):
            sources = sentence["sources"] = dict(sentence.get("sources", ()))
            for layer in missing_layers(sentence, ["xpos", *needed]):
                sources[layer] = self.parser.signature
                for name in PARSED_COLUMNS[layer]:
                    sentence[name] = parse[name]

    def _needed(self, place: str, sentence: Sentence, has_frames: bool) -> list[str]:
        """List the parser's layers that this sentence lacks, counting those the labeller reads."""
        layers = self.parsed_layers
        if "frames" in self.layers and not has_frames:
            with located(place):
                needs = self.labeller.needs
            layers = layers + [
                layer for layer, names in PARSED_COLUMNS.items() if names[0] in needs
            ]
        return missing_layers(sentence, layers)

    def _add_frames(self, jobs: list[Job], bar: tqdm) -> None:
        if not jobs:
            return
        for place, sentence in jobs:
            check_lists(sentence, place + "_")
        results = self._compute(self.labeller, jobs, ["frames"], bar)
        for (_, sentence), result in zip(jobs, results, strict=True):
            sources = {**sentence.get("sources", {}), "frames": self.labeller.signature}
            sentence.update(result, sources=sources)

    def _compute(
        self, annotator: Annotator, jobs: list[Job], layers: Sequence[str], bar: tqdm
    ) -> list[Sentence]:
        """Look each job up in the cache, and annotate and store the distinct ones not found."""
        if not jobs:
            return []
        lacking = " or ".join(missing_layers(jobs[0][1], layers)) or "parse"
        with located(f"{jobs[0][0]} has no {lacking}, and annotating failed"):
            requests = [annotator.request(sentence) for _, sentence in jobs]
            keys = [cache_key(annotator.signature, request) for request in requests]
            distinct = dict(zip(keys, requests, strict=True))
            found = self.cache.get(distinct, annotator.is_sound)
            if len(found) < len(distinct) and (former := annotator.former_signature):
                old = {cache_key(former, each): k for k, each in distinct.items() if k not in found}
                kept = {old[k]: each for k, each in self.cache.get(old, annotator.is_sound).items()}
                self.cache.put(kept)
                found |= kept
            todo = [key for key in distinct if key not in found]
            todo.sort(key=lambda key: len(distinct[key].get("words") or distinct[key]["text"]))
            size = max(1, min(annotator.batch_size, -(-len(todo) // self.workers.count)))
            batches = [todo[start : start + size] for start in range(0, len(todo), size)]
            outputs = self.workers.map(annotator, [[distinct[key] for key in b] for b in batches])
            for number, (batch, results) in enumerate(zip(batches, outputs, strict=True), 1):
                entries = dict(zip(batch, results, strict=True))
                self.cache.put({key: each for key, each in entries.items() if "error" not in each})
                found.update(entries)
                bar.set_postfix_str(f"batch {number}/{len(batches)}", refresh=False)
                bar.update(0)
        for (place, _), key in zip(jobs, keys, strict=True):
            if "error" in found[key]:
                raise InputError(
                    f"{place} could not be annotated by {annotator.signature} "
                    f"({found[key]['error']}). Correct or remove the row; the others are cached."
                )
        return [found[key] for key in keys]
