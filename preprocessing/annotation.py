"""Rows to annotated rows: compute the layers that are missing, or that no longer fit."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from typing import Self

from tqdm.auto import tqdm

from syntaxbert.core.errors import InputError, located, worded
from syntaxbert.core.escaping import printable
from syntaxbert.core.flags import flag
from syntaxbert.preprocessing.annotators.base import RoleLabeller, segments
from syntaxbert.preprocessing.annotators.registry import PARSERS, get_labeller, get_parser
from syntaxbert.preprocessing.batches import BatchRunner
from syntaxbert.preprocessing.bio import move_frames, roles_of
from syntaxbert.preprocessing.cache import AnnotationCache, default_cache_dir
from syntaxbert.preprocessing.provenance import (
    PARSED_COLUMNS,
    check_shape,
    has_outdated_parse,
    language_of,
    parser_of,
    stale_layers,
    text_digest,
    with_resources,
    without_layers,
)
from syntaxbert.preprocessing.rows import (
    ENGLISH,
    LATEST_VERSION,
    TRAINING_VERSION,
    Record,
    Row,
    Sentence,
    check_lists,
    get_side,
    in_chunks,
    missing_layers,
    set_side,
    sides_of,
    source_of,
)

logger = logging.getLogger("syntaxbert")

ROWS_PER_CHUNK = 4000
_OTHER_TEXT = "had a parse of another text"
_OTHER_RULES = "had a parse by another version of the rules"


@dataclass(kw_only=True)
class AnnotationOptions:
    """Which annotators to use, and how."""

    parser: str | None = flag("stanza (the default) or spacy.")
    parser_model: str | None = flag("The parser's model, as a name or a folder.")
    language: str | None = flag("Of the text, such as nl. By default the model's, or en.")
    srl: str | None = flag(
        "Role labeller: allennlp[:ARCHIVE], allennlp-process[:ARCHIVE], rules, or a "
        "train-srl folder."
    )
    reparse: bool = flag("Replace the layers that rows have.", False)
    num_proc: int = flag("Processes that annotate and featurise.", 1)
    cache_dir: str | None = flag("Where to cache parses. Prediction keeps none without it.")
    meaning_version: int | None = flag(
        "Version of the linguistic rules: 1, or the model's or checkpoint's own."
    )

    def __post_init__(self) -> None:
        self.language = self.language and self.language.lower()
        if self.language and not re.fullmatch(r"(?!en-)[a-z]{2,3}(-[a-z]+)?", self.language):
            raise InputError(f'--language is "{self.language}". Give a code, such as en or nl.')

    def need_english(self, feature: str) -> None:
        """Refuse another language, for a feature whose rules are English."""
        if self.language not in (None, ENGLISH):
            raise InputError(f'{feature} needs English, and the language is "{self.language}".')

    def with_default_cache(self) -> Self:
        """Keep a cache even where none is named, as training does. Inference must not."""
        return replace(self, cache_dir=self.cache_dir or str(default_cache_dir()))

    def for_training_files(self) -> Self:
        """Parse as training would, by a new model's rules and through its cache."""
        version = TRAINING_VERSION if self.meaning_version is None else self.meaning_version
        return replace(self.with_default_cache(), meaning_version=version)

    def following(self, sources: Mapping[str, Iterable[str]], named: Self) -> Self:
        """Take the annotators that made the training rows, so that raw text is read alike.

        Args:
            sources: the annotators of each layer.
            named: the user's own options, whose choices stand.
        """
        options = self
        every_source = chain.from_iterable(sources.values())
        parsers = set(filter(None, map(parser_of, every_source)))
        if len(parsers) == 1 and not (named.parser or named.parser_model):
            parser, model = parsers.pop()
            options = replace(options, parser=parser, parser_model=model)
        labellers = {source.partition(" ")[0] for source in sources.get("frames", ())}
        if labellers == {"rules"} and not named.srl:
            options = replace(options, srl="rules")
        return options

    def as_stored(self, sources: Iterable[str] = ()) -> dict[str, str | None]:
        """Return the annotators as a checkpoint records them, given those that made its rows."""
        model = self.parser_model
        if self.parser == "stanza":
            model = with_resources(model, sources)
        if model and self.parser in PARSERS:
            model = get_parser(self.parser, model, LATEST_VERSION, self.language).stored_model()
        return {"parser": self.parser, "parser_model": model, "srl": self.srl}


def mixed_sources(sources: Mapping[str, Mapping[str, Iterable[str]]]) -> Iterator[str]:
    """Tell of each layer that has several sources. `sources` maps set to layer to annotators."""
    for layer in sorted({layer for layers in sources.values() for layer in layers}):
        found = {name: sorted(each[layer]) for name, each in sources.items() if each.get(layer)}
        if len({source for names in found.values() for source in names}) > 1:
            detail = "; ".join(f"{name}: {', '.join(names)}" for name, names in found.items())
            yield f"Mixed parsers or labellers for the {layer} layer ({detail})."


def warn_if_mixed(sources: Mapping[str, Mapping[str, Iterable[str]]]) -> None:
    """Log what `mixed_sources` finds."""
    for message in mixed_sources(sources):
        logger.warning(worded(f"{message} Pass --reparse to use one throughout."))


@dataclass
class _Job:
    """One side of a row.

    Attributes:
        place: such as "pairs.tsv, row 3: premise".
        fault: why layers that it came with were dropped, if they were.
        framed: the side as it came, if its frames must be carried over to new words.
    """

    place: str
    sentence: Sentence
    fault: str | None = None
    framed: Sentence | None = None


class Annotation:
    """Brings rows up to a set of layers: words, dependencies, tree or frames.

    Any number of threads may call one. If `options` name no `meaning_version`, the newest rules
    make what is missing, and what older rules made is kept.

    Args:
        wanted: given by a model, to tell the rows that it reads. The others pass through. A model
            needs only its own layers, by its own rules, where a file must lose nothing.
        words_read: if given, a long side gets frames only for about this many of its first words.
            Each frame has a tag for every word, so all of them would take quadratic room.
        needs_tree: False does without a tree where the parser has none for its language.
    """

    def __init__(
        self,
        layers: Sequence[str],
        options: AnnotationOptions,
        wanted: Callable[[Row], bool] | None = None,
        words_read: int | None = None,
        needs_tree: bool = True,
    ) -> None:
        if options.num_proc < 1:
            raise InputError(f"--num_proc must be 1 or more, and is {options.num_proc}.")
        self.layers, self.options = layers, options
        self.wanted, self.words_read, self.needs_tree = wanted, words_read, needs_tree
        self.device: str | None = None
        self.parsed_layers = ["words", *(layer for layer in layers if layer != "frames")]
        self.cache = AnnotationCache(options.cache_dir)
        if layers or PARSERS:  # The checkpoint of a model that reads no layer carries no parser.
            named = options.meaning_version
            version = LATEST_VERSION if named is None else named
            self.parser = get_parser(
                options.parser, options.parser_model, version, options.language
            )

    @cached_property
    def labeller(self) -> RoleLabeller:
        """The role labeller. It need not exist unless some row lacks frames."""
        self.options.need_english("A role labeller")
        labeller = get_labeller(self.options.srl)
        labeller.device = self.device
        return labeller

    def place(self, device: str | None) -> Self:
        """Have the annotators that are yet to load take the device that the user chose, if any."""
        self.device = device or self.device
        for annotator in filter(None, map(vars(self).get, ("parser", "labeller"))):
            annotator.device = self.device
        return self

    def used(self) -> dict[str, str]:
        """Return the signature of the parser and of the labeller, if they have been asked."""
        loaded = {role: vars(self)[role] for role in ("parser", "labeller") if role in vars(self)}
        return {role: each.signature for role, each in loaded.items() if "signature" in vars(each)}

    def is_renamed(self, source: str, earlier: Sequence[str]) -> bool:
        """Whether `source` is the parser in use, which `earlier` holds under a former name."""
        is_in_use = source == vars(self.parser).get("signature")  # Without loading it to ask.
        return is_in_use and any(map(self.parser.answers_to, earlier))

    def __call__(
        self, records: Iterable[Record], total: int | None = None, name: str | None = None
    ) -> Iterator[Record]:
        """Yield annotated copies of the rows, in order. With a `name`, show a progress bar."""
        if not self.layers:
            yield from records
            return
        bar = tqdm(total=total, desc=printable(name), unit=" rows", delay=0.2) if name else None
        runner = BatchRunner(self.cache, self.options.num_proc, bar)
        faults: dict[str, list[str]] = {}
        try:
            for chunk in in_chunks(records, ROWS_PER_CHUNK * self.options.num_proc):
                yield from self._annotate_chunk(chunk, runner, faults)
        finally:
            runner.close()
        for fault, places in faults.items():
            level = logging.WARNING if fault == _OTHER_TEXT else logging.INFO
            others = f" So were {len(places) - 1:,} more sides." if places[1:] else ""
            logger.log(level, f"{places[0]} {fault}, and was parsed again.{others}")

    def _annotate_chunk(
        self, chunk: list[Record], runner: BatchRunner, faults: dict[str, list[str]]
    ) -> Iterator[Record]:
        wanted = [not self.wanted or self.wanted(row) for _, row in chunk]
        jobs = [
            self._start(f"{place}: {side}", get_side(row, side))
            for place, row in compress(chunk, wanted)
            for side in sides_of(row)
        ]
        self._add_parses(jobs, runner)
        for job in jobs:
            self._carry_frames(job)
            if job.fault:
                faults.setdefault(job.fault, []).append(job.place)
        if "frames" in self.layers:
            self._add_frames([job for job in jobs if "frames" not in job.sentence], runner)
        runner.count_rows(len(chunk))
        sentences = (job.sentence for job in jobs)
        for (place, row), is_wanted in zip(chunk, wanted, strict=True):
            row = dict(row)
            for side in sides_of(row) if is_wanted else ():
                set_side(row, side, next(sentences))
            yield Record(place, row)

    def _start(self, place: str, given: Sentence) -> _Job:
        """Decide which of the layers that a side came with can stay."""
        bare = {"text": given["text"]}
        if len(given) == 1:
            return _Job(place, bare)
        is_for_model = self.wanted is not None
        keeps_frames = "frames" in self.layers or not is_for_model
        framed = given if "frames" in given and keeps_frames else None
        if self.options.reparse:
            return _Job(place, bare, framed=None if self.options.srl else framed)
        check_shape(given, place + "_")
        if has_outdated_parse(given, place):
            return _Job(place, bare, _OTHER_TEXT)
        for language in filter(None, map(language_of, map(str, given.get("sources", {}).values()))):
            if language != self.parser.language:
                raise InputError(
                    f'{place} was parsed as "{language}", and the language is '
                    f'"{self.parser.language}". For a new model, pass --language {language}.'
                )
        if "sources" not in given or self.options.meaning_version is None:
            return _Job(place, given)
        if stale := stale_layers(given, self.parser.conversion, newer_too=is_for_model):
            framed = framed if "words" in stale else None
            return _Job(place, without_layers(given, stale), _OTHER_RULES, framed)
        return _Job(place, given)

    def _needed(self, job: _Job) -> list[str]:
        """List the parser's layers that a side lacks, counting those that the labeller reads."""
        layers = list(self.parsed_layers)
        if "frames" in self.layers and "frames" not in job.sentence and not job.framed:
            with located(job.place):
                needs = self.labeller.needs
            layers += [layer for layer, names in PARSED_COLUMNS.items() if names[0] in needs]
        return missing_layers(job.sentence, layers)

    def _add_parses(self, jobs: list[_Job], runner: BatchRunner) -> None:
        waiting = [job for job in jobs if self._needed(job)]
        if not waiting:
            return
        for job in waiting:
            if len(job.sentence) > 1:
                check_lists(job.sentence, job.place + "_")
        lacking = " or ".join(missing_layers(waiting[0].sentence, self.layers)) or "parse"
        need = waiting[0].fault or f"has no {lacking}"
        sentences, places = [job.sentence for job in waiting], [job.place for job in waiting]
        parses = runner.run(self.parser, sentences, places, need)
        for job, sentence, parse in zip(waiting, sentences, parses, strict=True):
            sources = dict(sentence.get("sources", ()))
            if "words" not in sentence:
                sources["text"] = text_digest(sentence["text"])
            for layer in missing_layers(sentence, ["xpos", *self._needed(job)]):
                if layer != "tree" or layer in parse:
                    sources[layer] = self.parser.signature
                    sentence.update({name: parse[name] for name in PARSED_COLUMNS[layer]})
                elif self.needs_tree:
                    raise InputError(
                        f"{job.place} has no tree, and this parser gives none for "
                        f'"{self.parser.language}". Give rows with trees, or use dep.'
                    )
            sentence["sources"] = sources

    def _carry_frames(self, job: _Job) -> None:
        """Move the frames that a side came with to its new words."""
        if job.framed is None:
            return
        check_lists(roles_of(job.framed), job.place + "_")
        with located(job.place):
            job.sentence["frames"] = move_frames(job.framed, job.sentence["words"])
        job.sentence["sources"]["frames"] = source_of(job.framed, "frames")

    def _start_of(self, sentence: Sentence) -> Sentence:
        """Return what the labeller reads, in whole segments, as far as `words_read` reaches."""
        words = sentence["words"]
        reach = min(len(words), self.words_read or len(words))
        end = next(part.stop for part in segments(words) if part.stop >= reach)
        return {name: sentence[name][:end] for name in self.labeller.needs}

    def _add_frames(self, jobs: list[_Job], runner: BatchRunner) -> None:
        if not jobs:
            return
        for job in jobs:
            check_lists(job.sentence, job.place + "_")
        starts = [self._start_of(job.sentence) for job in jobs]
        results = runner.run(self.labeller, starts, [job.place for job in jobs], "has no frames")
        for job, start, result in zip(jobs, starts, results, strict=True):
            sentence = job.sentence
            rest = ["O"] * (len(sentence["words"]) - len(start["words"]))
            frames = [{**frame, "tags": frame["tags"] + rest} for frame in result["frames"]]
            sources = {**sentence.get("sources", {}), "frames": self.labeller.signature}
            sentence.update(frames=frames, sources=sources)
