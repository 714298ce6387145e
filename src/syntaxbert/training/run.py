"""One run: load, check, train, score, save."""

import json
import logging
import sys
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from transformers import set_seed

from syntaxbert.console import command_line
from syntaxbert.evaluation.identity import SET_PREFIX, Identity
from syntaxbert.evaluation.outcomes import write_outcomes
from syntaxbert.inference.processor import CHECKPOINT_ANNOTATORS, SyntaxBertProcessor
from syntaxbert.pages.tables import accuracy_table, print_tables
from syntaxbert.preprocessing.errors import InputError
from syntaxbert.preprocessing.rows import LABELS
from syntaxbert.preprocessing.tasks import Task
from syntaxbert.preprocessing.writing import write_json
from syntaxbert.training.arguments import Arguments, parse_arguments
from syntaxbert.training.base_scores import with_base_scores
from syntaxbert.training.card import write_card
from syntaxbert.training.data import VALIDATION, RunData, RunDataLoader
from syntaxbert.training.description import describe
from syntaxbert.training.finite import FiniteTrainer
from syntaxbert.training.identity import (
    annotator_versions,
    check_resume,
    finished_identity,
    identify,
)
from syntaxbert.training.launch import once_per_machine, report_batch
from syntaxbert.training.output_folder import (
    RESULTS_FILE,
    STATE_FILE,
    ReplaceCheckpoints,
    check_no_input_is_replaced,
    check_output_folder,
    own_folder,
    staged,
)
from syntaxbert.training.scoring import (
    EveryRowTrainer,
    main_metric,
    predict,
    score_sets,
    trainer_metrics,
)
from syntaxbert.training.start import keep_reading_loss, load_model

logger = logging.getLogger("syntaxbert")


class NliTrainer(EveryRowTrainer, FiniteTrainer):
    """Leaves label smoothing to the model, and the model card to the run."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The stock smoother would replace the model's loss, with its extra terms and two-way rule.
        self.label_smoother, self.model.label_smoothing = None, self.args.label_smoothing_factor

    def create_model_card(self, *args: Any, **kwargs: Any) -> None:
        """Do nothing: the run has written its card."""


def build_trainer(
    arguments: Arguments, model: Any, processor: SyntaxBertProcessor, data: RunData
) -> NliTrainer:
    """Hand everything to the Trainer."""
    run, validation = arguments.run, data.evaluation.get(VALIDATION)
    try:
        return NliTrainer(
            model=model,
            args=arguments.training,
            train_dataset=data.train.features if data.train else None,
            eval_dataset=validation.by_length()[0] if validation else None,
            data_collator=processor.collator,
            processing_class=processor,
            compute_metrics=partial(
                trainer_metrics,
                rule=arguments.data.two_way_rule,
                labels=model.config.answers,
                task=Task.of(model.config),
            ),
            head_learning_rate=run.head_learning_rate,
            head_milestones=(run.head_milestones or [1]) if run.head_schedule == "step" else None,
            head_decay=run.head_decay,
        )
    except (RuntimeError, ValueError, OSError) as error:  # Such as a logger that is not installed.
        raise InputError(f"The Trainer could not start: {error}") from None


def _is_two_way(model: Any, data: RunData) -> bool:
    """Whether the model will never have learnt to tell neutral from contradiction."""
    if not model.config.is_nli:
        return False
    config, seen = model.config, {LABELS[n] for n in data.train.features.unique("labels")}  # type: ignore[union-attr]
    knows_three = (
        config.definition.backbone.is_frozen
        or config.keep_classifier
        or (config.layer_sources is not None and not config.two_way)
    )
    return not knows_three and seen - {LABELS[0]} == {LABELS[3]}


def _choose_metrics(arguments: Arguments, config: Any) -> None:
    """Check the metrics that were named against the task, and select checkpoints by one of its."""
    training, metric = arguments.training, main_metric(config, arguments.data.metric_name)
    best = str(training.metric_for_best_model or "loss").removeprefix("eval_")
    if best == "accuracy" and config.is_regression:
        training.metric_for_best_model = metric
    elif best != "loss":
        main_metric(config, best)


def run(arguments: Arguments) -> dict[str, float]:
    """Carry a run out, and return what it writes to all_results.json."""
    training, folder = arguments.training, Path(str(arguments.training.output_dir))
    with own_folder(training), tempfile.TemporaryDirectory(prefix="syntaxbert-") as scratch:
        checkpoint = check_output_folder(training, arguments.run.overwrite_output_dir)
        set_seed(training.seed)
        model, processor = load_model(arguments, checkpoint)
        if checkpoint:
            keep_reading_loss(model.config, checkpoint, arguments.model.reading_loss)
        _choose_metrics(arguments, model.config)
        loader = RunDataLoader(arguments, processor, Path(scratch))
        if checkpoint:
            saved, _ = model.config.get_config_dict(checkpoint)
            loader.continue_run(saved.get("run_identity") or {})
        identity = identify(arguments, model, loader)
        check_no_input_is_replaced(folder)
        if checkpoint:
            check_resume(checkpoint, identity, loader)
        earlier = finished_identity(folder, checkpoint, identity) if checkpoint else None
        if earlier is not None and all(k in earlier for k in identity if k.startswith(SET_PREFIX)):
            logger.info(f"{folder} is finished, so there is nothing to resume.")
            return json.loads((folder / RESULTS_FILE).read_text())
        with redirect_stdout(sys.stderr):
            finished = None if earlier is None else folder
            metrics, reports = _carry_out(model, loader, identity, checkpoint, finished)
    if reports and training.process_index == 0:
        print_tables([accuracy_table(f"{model.config.architecture} in {folder}", reports)])
    return metrics


def _carry_out(
    model: Any,
    loader: RunDataLoader,
    identity: Identity,
    checkpoint: str | None,
    finished: Path | None,
) -> tuple[dict[str, float], dict[str, Any]]:
    """Prepare the data, train, score and write. Return the metrics and each set's report."""
    arguments, processor, config = loader.arguments, loader.processor, model.config
    training, folder = arguments.training, Path(str(arguments.training.output_dir))

    def prepare() -> tuple[RunData, Identity]:
        data = loader.load()
        if config.definition.backbone.is_frozen:
            data = with_base_scores(data, model, processor, training)
        return data, annotator_versions(loader)

    data, versions = once_per_machine(training, loader.folder, prepare)
    identity |= versions
    if data.train:
        report_batch(training)
        config.update({key: getattr(processor.options, key) for key in CHECKPOINT_ANNOTATORS})
        config.two_way, config.run_identity = _is_two_way(model, data), identity
        config.layer_sources = {key: sorted(each) for key, each in data.train.sources.items()}
    trainer = build_trainer(arguments, model, processor, data)
    is_writer, old = trainer.is_world_process_zero(), ReplaceCheckpoints(folder)
    if replaces := bool(is_writer and data.train and not checkpoint):
        trainer.add_callback(old)
    trainer.accelerator.wait_for_everyone()
    metrics = trainer.train_to_the_end(finished or checkpoint) if data.train else {}
    if finished:
        earlier = json.loads((finished / RESULTS_FILE).read_text())
        metrics |= {key: value for key, value in earlier.items() if key.startswith("train_")}
    with staged(folder, is_writer) as into:
        if data.train:
            metrics["train_samples"] = len(data.train.features)
            trainer.save_model(str(into), _internal_call=True)  # Or it would push before the card.
            if is_writer:
                trainer.state.save_to_json(str(into / STATE_FILE))
        rule = arguments.data.two_way_rule
        scores, reports, outcomes = score_sets(
            trainer, data.evaluation, rule, into, arguments.data.metric_name
        )
        metrics |= scores
        if data.test:
            metrics |= predict(trainer, data.test, "predict", str(into / "predictions.jsonl"))[2]
        if is_writer:
            data.write_records(into)
            write_json(into / RESULTS_FILE, metrics)
            write_json(into / "breakdowns.json", reports)
            if data.train:
                write_card(
                    arguments,
                    model,
                    data.train_names,
                    metrics,
                    reports,
                    into,
                    loader.sources.evaluation,
                )
            seconds = None if checkpoint else metrics.get("train_runtime")  # Only a whole run's.
            record = {"identity": identity, "train_runtime": seconds, "sets": outcomes}
            write_outcomes(into, describe(arguments, model) | record)
    if replaces:
        old.remove()
    if training.push_to_hub and data.train:
        trainer.push_to_hub()
    return metrics, reports


def main(argv: Sequence[str] | None = None) -> None:
    """Run `[RECIPE] [flags]` as a command."""
    with command_line():
        run(parse_arguments(sys.argv[1:] if argv is None else argv))
