"""Turn `compare`'s inputs into runs: finished runs, models that it scores, and predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from syntaxbert.core.errors import InputError, check_names
from syntaxbert.core.escaping import printable
from syntaxbert.core.flags import flag
from syntaxbert.evaluation.comparison import find_runs
from syntaxbert.evaluation.metrics import TWO_WAY_RULES, Prediction, as_two_way
from syntaxbert.evaluation.outcomes import (
    FILE_NAME,
    Run,
    answers,
    having,
    read_run,
    score_rows,
    set_outcomes,
    shown_rows,
)
from syntaxbert.evaluation.predictions import check_ids, join_predictions, seen_in
from syntaxbert.evaluation.seen import OverlapOption, Seen, check_choice, choose_rows, seen_by
from syntaxbert.inference.options import LoadingOptions, model_settings
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.pair_keys import pair_key
from syntaxbert.preprocessing.readers.labels import check_label_maps
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import SIDES, Row
from syntaxbert.preprocessing.sampling import at_places
from syntaxbert.preprocessing.tasks import Task


@dataclass(kw_only=True)
class ScoringOptions(OverlapOption, LoadingOptions):
    """How to score models and files of predictions, where nothing is trained."""

    eval_sets: list[str] | None = flag("NAME, PATH or NAME=PATH.")
    max_eval_samples: int | None = flag("Score a fixed sample of each, with the labels' shares.")
    two_way_rule: str = field(default="sum", metadata={"choices": TWO_WAY_RULES})
    metric_name: str | None = None
    prediction_column: str | None = None


class Input(NamedTuple):
    """One of `compare`'s inputs: the name that it was given, and a path or a Hub id."""

    name: str
    target: str

    @classmethod
    def parse(cls, spec: str) -> "Input":
        """Read PATH or NAME=PATH."""
        name, _, target = ("", "", spec) if Path(spec).exists() else spec.rpartition("=")
        return cls(name, target)

    def run_folders(self) -> list[Path]:
        """Return the finished runs that it stands for. A model or a file stands for none."""
        path = Path(self.target)
        if not path.is_dir():
            return []
        is_bare_model = (path / "config.json").exists() and not any(path.rglob(FILE_NAME))
        return [] if is_bare_model else find_runs([self.target])


class Contenders:
    """Scores every input on the same rows, which none of them trained on.

    Attributes:
        left_out: for each set, how many rows a run trained on.
    """

    def __init__(
        self,
        inputs: Sequence[str],
        scoring: ScoringOptions,
        reading: ReadOptions,
        annotation: AnnotationOptions,
    ) -> None:
        self.inputs = [Input.parse(spec) for spec in inputs]
        self.scoring, self.annotation = scoring, annotation
        if scoring.max_eval_samples is not None and scoring.max_eval_samples < 1:
            raise InputError("--max_eval_samples must be 1 or more.")
        sources = [Source(spec, reading) for spec in scoring.eval_sets or ()]
        self.sources = {source.name: source for source in sources}
        if len(self.sources) < len(sources):
            raise InputError("Two of --eval_sets have one name. Give each as NAME=PATH.")
        self.rows: dict[str, list[Row]] = {}
        for name, source in self.sources.items():
            source.is_alone = False
            self.rows[name] = source.rows()
            check_ids((str(row["id"]) for row in self.rows[name] if row["label"]), source.title)
        check_label_maps(sources)
        self.places: dict[str, set[int]] = {}
        self.left_out: dict[str, int] = {}
        self._choose_rows()

    def _seen_by_any(self) -> Seen:
        seen = Seen()
        for each in self.inputs:
            if Path(each.target).is_file():
                seen |= seen_in(each.target, chain.from_iterable(self.rows.values()))
            else:
                for model in each.run_folders() or [Path(each.target)]:
                    seen |= seen_by(model)
        return seen

    def _choose_rows(self) -> None:
        seen = self._seen_by_any() if self.sources and self.scoring.drops_overlap else Seen()
        for name, rows in self.rows.items():
            choice = choose_rows(rows, seen, self.scoring.max_eval_samples)
            check_choice(choice, self.sources[name].title, "A compared run")
            self.places[name] = {place for place in choice.places if choice.labels[place]}
            if choice.left_out:
                self.left_out[name] = choice.left_out

    def _scored_rows(self, name: str) -> list[Row]:
        return list(at_places(self.rows[name], self.places[name]))

    def runs(self) -> list[Run]:
        """Return the runs, in order. Files that are given one name make one run."""
        runs: dict[Path | str, Run] = {}
        for each in self.inputs:
            if folders := each.run_folders():
                for folder in folders:
                    run = runs[folder.resolve()] = self._completed(read_run(folder))
                    run["system"] = each.name or run["system"]
                continue
            if not self.sources:
                raise InputError(
                    f"{each.target} is not a finished run. To score a model or a file of "
                    "predictions, give the gold rows with --eval_sets."
                )
            path = Path(each.target)
            system, _, only_set = each.name.partition(":")
            system = system or (path.name.split(".")[0] if path.is_file() else path.resolve().name)
            run = runs.setdefault(system, _given_run(system, each.target))
            if path.is_file():
                self._add_file(run, path, only_set)
            else:
                self._add_model(run, each.target, list(self.sources))
        scored = {name for run in runs.values() for name in run["sets"]}
        check_names(self.sources, scored, "set that a run was scored on, or can be")
        for name in self.sources:
            _check_same_labels(list(runs.values()), name)
        return list(runs.values())

    def _add(
        self, run: Run, name: str, rows: list[Row], predictions: Sequence[Prediction], task: Task
    ) -> None:
        if name in run["sets"]:
            raise InputError(
                f'Two inputs are both "{run["system"]}" on {name}. Give each as NAME=PATH.'
            )
        rule, metric = self.scoring.two_way_rule, self.scoring.metric_name
        run["sets"][name] = score_rows(rows, predictions, task, rule, metric)[1]
        run.setdefault("rows", {})[name] = shown_rows(rows)

    def _completed(self, run: Run) -> Run:
        """Fit a finished run's scores to --eval_sets, and score its model on the sets it lacks."""
        for name in self.sources.keys() & run["sets"].keys():
            self._narrow(run, name)
        _count_fitted_rows(run)
        lacking = [name for name in self.sources if name not in run["sets"]]
        if lacking and any(run["folder"].glob("model*.safetensors")):
            self._add_model(run, str(run["folder"]), lacking)
        return run

    def _narrow(self, run: Run, name: str) -> None:
        """Lend a run the text of a set that it scored, and keep its answers on the chosen rows."""
        stored, source = run["sets"][name], self.sources[name]
        stored_ids = set(stored["ids"])
        rows = [row for _, row in source.whole() if row["label"] and str(row["id"]) in stored_ids]
        rows.sort(key=lambda row: str(row["id"]))
        if stored["two_way"]:
            rows = as_two_way(rows)
        chosen_ids = {str(row["id"]) for row in self._scored_rows(name)}
        own = set_outcomes(rows, ["-"] * len(rows))
        has_same_text = all(own[key] == stored[key] for key in ("ids", "digest"))
        if not has_same_text or not self._covers(name, stored_ids, chosen_ids):
            raise InputError(
                f"{run['folder']} was scored on other rows of {name} than --eval_sets gives. "
                "To score it again, give that set another name, as NAME=PATH."
            )
        places = {place for place, row in enumerate(rows) if str(row["id"]) in chosen_ids}
        kept = list(at_places(rows, places))
        if len(kept) < len(rows):
            given = [str(each) for each in at_places(answers([run], name)[0], places)]
            task, rule = source.task or Task(), self.scoring.two_way_rule
            run["sets"][name] = score_rows(kept, given, task, rule, stored.get("metric"))[1]
        run.setdefault("rows", {})[name] = shown_rows(kept)

    def _covers(self, name: str, stored_ids: set[str], chosen_ids: set[str]) -> bool:
        """Whether stored answers will do. Unless a sample is asked for, the run's own may serve."""
        if self.scoring.max_eval_samples or self.sources[name].sample_size:
            return chosen_ids <= stored_ids
        return not chosen_ids.isdisjoint(stored_ids)

    def _add_file(self, run: Run, path: Path, only_set: str) -> None:
        """Join predictions to the one set that they were made for."""
        if only_set and only_set not in self.sources:
            raise InputError(f'"{only_set}" is not one of --eval_sets: {", ".join(self.sources)}.')
        fitting, errors, column = {}, [], self.scoring.prediction_column
        for name in [only_set] if only_set else self.sources:
            source, wanted = self.sources[name], self._scored_rows(name)
            try:
                fitting[name] = join_predictions(source, self.rows[name], wanted, path, column)
            except InputError as error:
                errors.append(error)
        if not fitting:
            raise errors[0]
        if len(fitting) > 1:
            raise InputError(
                f"{path} has the ids of both {' and '.join(fitting)}. Give it as SYSTEM:SET=PATH."
            )
        name, lines = fitting.popitem()
        predictions = [line.answer for line in lines]
        task = self.sources[name].task or Task()
        self._add(run, name, self._scored_rows(name), predictions, task)

    def _add_model(self, run: Run, model: str, names: Sequence[str]) -> None:
        import syntaxbert.architectures  # noqa: F401
        from syntaxbert.inference.loading import is_checkpoint, load_pipeline
        from syntaxbert.inference.prediction import prediction

        settings = model_settings(self.scoring)
        if is_checkpoint(model, **settings):
            settings.pop("base_labels", None)
        pipeline = load_pipeline(model, self.annotation, **settings)
        config, run["parameters"] = pipeline.model.config, pipeline.model.num_parameters()
        for name in names:
            source = self.sources[name]
            source.check_neutral_is_clear(row["label"] for row in self.rows[name])
            source.options = source.options.for_model(config.text_columns)
            source.task = Task.of(config)
            records = [each for each in at_places(source, self.places[name]) if each.row["label"]]
            title = printable(f"{run['system']} on {name}")
            outputs = pipeline.answers(records, name=title, total=len(records))
            scores = [prediction(each, config)["scores"] for each in outputs]
            self._add(run, name, [row for _, row in records], scores, source.task)


def _check_same_labels(runs: Sequence[Run], name: str) -> None:
    """Refuse to set a two-way score beside a three-way one."""
    systems = {run["sets"][name]["two_way"]: run["system"] for run in having(runs, name)}
    if len(systems) > 1:
        raise InputError(
            f"{systems[True]} has two labels and {systems[False]} has three, so their scores on "
            f"{name} differ in kind. To score both two-way, pass --label_map "
            f"neutral=non-entailment contradiction=non-entailment, with {name}: before each if it "
            "is a public set."
        )


def _count_fitted_rows(run: Run) -> None:
    """Say where a run scored its own training rows, as --drop_overlap false asks it to."""
    trained = seen_by(run["folder"]).trained
    for name, rows in run.get("rows", {}).items():
        texts = ({side: row[side] for side in SIDES if row[side]} for row in rows.values())
        if count := sum(pair_key(each) in trained for each in texts):
            run.setdefault("cautions", []).append(
                f"{run['system']} trained on {count:,} of the {len(rows):,} rows of {name} that it "
                "is scored on, because drop_overlap is false."
            )


def _given_run(system: str, target: str) -> Run:
    """Return the empty record of a model or a file, which has no seeds."""
    return {
        "system": system,
        "folder": target,
        "is_given": True,
        **dict.fromkeys(("seed", "parameters", "train_runtime")),
        "sets": {},
        "rows": {},
    }
