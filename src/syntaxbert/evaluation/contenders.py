"""What `compare` takes beside finished runs: models that it scores, and files of predictions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from syntaxbert.evaluation.comparison import find_runs
from syntaxbert.evaluation.outcomes import (
    FILE_NAME,
    Run,
    read_run,
    score_rows,
    set_outcomes,
    shown_rows,
)
from syntaxbert.evaluation.predictions import join_by_id
from syntaxbert.preprocessing.annotation import AnnotationOptions
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.escaping import printable
from syntaxbert.preprocessing.readers.options import ReadOptions
from syntaxbert.preprocessing.readers.source import Source
from syntaxbert.preprocessing.rows import Record, Row
from syntaxbert.preprocessing.tasks import Task


class Contenders:
    """Turns each of `compare`'s inputs into runs.

    Args:
        specs: the sets to score on, as in --eval_sets.
        flags: `two_way_rule`, `metric_name`, `max_eval_samples`, `prediction_column`, `base_labels`
            and `trust_remote_code`.
    """

    def __init__(
        self, specs: Sequence[str], reading: ReadOptions, options: AnnotationOptions, flags: Any
    ) -> None:
        self.options, self.flags = options, flags
        self.sources = {each.name: each for each in (Source(spec, reading) for spec in specs)}
        if len(self.sources) < len(specs):
            raise InputError("Two of --eval_sets have one name. Give each as NAME=PATH.")
        self.rows = {name: source.rows() for name, source in self.sources.items()}

    def runs(self, inputs: Sequence[str]) -> list[Run]:
        """Return the runs, in order. Files that are given one name make one run."""
        runs: dict[Any, Run] = {}
        for spec in inputs:
            name, _, target = ("", "", spec) if Path(spec).exists() else spec.rpartition("=")
            path = Path(target)
            has_runs = path.is_dir() and any(path.rglob(FILE_NAME))
            if has_runs or (path.is_dir() and not (path / "config.json").exists()):
                for folder in find_runs([target]):
                    run = runs[folder.resolve()] = self._completed(read_run(folder))
                    run["system"] = name or run["system"]
                continue
            if not self.sources:
                raise InputError(
                    f"{target} is not a finished run. To score a model or a file of predictions, "
                    "give the gold rows with --eval_sets."
                )
            system, _, only = name.partition(":")
            system = system or (path.name.split(".")[0] if path.is_file() else path.resolve().name)
            blank: Run = {"system": system, "seed": None, "is_given": True, "folder": target}
            blank |= {"parameters": None, "train_runtime": None, "sets": {}, "rows": {}}
            run = runs.setdefault(system, blank)
            if path.is_file():
                self._add_file(run, path, only)
            else:
                self._add_model(run, target, list(self.sources))
        return list(runs.values())

    def _add(self, run: Run, name: str, rows: list[Row], predictions: Any, task: Task) -> None:
        if name in run["sets"]:
            raise InputError(
                f'Two inputs are both "{run["system"]}" on {name}. Give each as NAME=PATH.'
            )
        rule, metric = self.flags.two_way_rule, self.flags.metric_name
        run["sets"][name] = score_rows(rows, predictions, task, rule, metric)[1]
        run.setdefault("rows", {})[name] = shown_rows(rows)

    def _completed(self, run: Run) -> Run:
        """Score a finished run's model on the sets that it lacks, and lend it the others' text."""
        lacking = [name for name in self.sources if name not in run["sets"]]
        if lacking and any(run["folder"].glob("model*.safetensors")):
            self._add_model(run, str(run["folder"]), lacking)
        for name in self.sources.keys() & run["sets"].keys():
            rows = [row for row in self.rows[name][: self.flags.max_eval_samples] if row["label"]]
            own = set_outcomes(rows, ["-"] * len(rows))
            if any(own[key] != run["sets"][name][key] for key in ("ids", "digest")):
                raise InputError(
                    f"{run['folder']} was scored on other rows of {name} than --eval_sets gives. "
                    "To score it again, give that set another name, as NAME=PATH."
                )
            run.setdefault("rows", {})[name] = shown_rows(rows)
        return run

    def _add_file(self, run: Run, path: Path, only: str) -> None:
        """Join predictions to the one set whose ids they have."""
        if only and only not in self.sources:
            raise InputError(f'"{only}" is not one of --eval_sets: {", ".join(self.sources)}.')
        fitting, errors = {}, []
        for name in [only] if only else self.sources:
            source, column = self.sources[name], self.flags.prediction_column
            try:
                fitting[name] = join_by_id(self.rows[name], source.title, path, column, source.task)
            except InputError as error:
                errors.append(error)
        if not fitting:
            raise errors[0]
        if len(fitting) > 1:
            raise InputError(
                f"{path} has the ids of both {' and '.join(fitting)}. Give it as SYSTEM:SET=PATH."
            )
        for name, (rows, predictions) in fitting.items():
            count = sum(
                bool(row["label"]) for row in self.rows[name][: self.flags.max_eval_samples]
            )
            self._add(
                run, name, rows[:count], predictions[:count], self.sources[name].task or Task()
            )

    def _add_model(self, run: Run, model: str, names: Sequence[str]) -> None:
        from syntaxbert.inference.loading import is_checkpoint, load_pipeline
        from syntaxbert.inference.prediction import prediction

        key = "trust_remote_code" if is_checkpoint(model) else "base_labels"
        pipeline = load_pipeline(model, self.options, **{key: getattr(self.flags, key)})
        config, run["parameters"] = pipeline.model.config, pipeline.model.num_parameters()
        for name in names:
            source = self.sources[name]
            source.options, source.task = (
                source.options.for_model(config.text_columns),
                Task.of(config),
            )
            records: list[Record] = list(source)[: self.flags.max_eval_samples]
            records = [each for each in records if each.row["label"]]
            title = printable(f"{run['system']} on {name}")
            features = pipeline.preprocess(records, total=len(records), name=title)
            scores = [prediction(each, config)["scores"] for each in pipeline.outputs(features)]
            self._add(run, name, [row for _, row in records], scores, source.task)
