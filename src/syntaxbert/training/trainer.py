"""The Trainer of a run, and the metric that it selects checkpoints by."""

import logging
from functools import partial
from typing import Any

from transformers import EarlyStoppingCallback, SchedulerType

from syntaxbert.core.errors import InputError
from syntaxbert.inference.processor import SyntaxBertProcessor
from syntaxbert.modeling_syntaxbert import SyntaxBertConfig, SyntaxBertForSequenceClassification
from syntaxbert.modeling_syntaxbert.packing import FAMILIES
from syntaxbert.preprocessing.tasks import Task
from syntaxbert.training.arguments import Arguments
from syntaxbert.training.data import RunData
from syntaxbert.training.saving import SavingTrainer
from syntaxbert.training.scoring import EveryRowTrainer, main_metric, trainer_metrics
from syntaxbert.training.sources import VALIDATION
from syntaxbert.training.state_cache import collate_with_states

logger = logging.getLogger("syntaxbert")


class NliTrainer(EveryRowTrainer, SavingTrainer):
    """Leaves label smoothing to the model, and groups by length quickly."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # The stock smoother would replace the model's loss, with its extra terms and two-way rule.
        self.label_smoother = None
        self.model.label_smoothing = self.args.label_smoothing_factor

    def _get_train_sampler(self, *args: Any) -> Any:
        sampler = super()._get_train_sampler(*args)
        if hasattr(sampler, "lengths"):  # A column of `datasets` takes 0.2 ms for each item.
            sampler.lengths = list(sampler.lengths)
        return sampler


def _rates(arguments: Arguments, milestones: list[float] | None) -> str:
    run, training = arguments.run, arguments.training
    kind = SchedulerType(training.lr_scheduler_type).value
    steps = training.warmup_steps
    warm_up = f"{steps:.0%} of the" if 0 < steps < 1 else f"{steps:g}"
    schedule = f"a {kind} schedule with warm-up over {warm_up} steps"
    if run.head_learning_rate is None:
        return f"Every layer learns at {training.learning_rate:g}, on {schedule}."
    epochs = ", ".join(f"{each:g}" for each in milestones or ())
    own = f"times {run.head_decay:g} after epoch {epochs}" if epochs else "on the same schedule"
    return (
        f"The encoder learns at {training.learning_rate:g}, on {schedule}. The new layers learn "
        f"at {run.head_learning_rate:g}, {own}."
    )


def build_trainer(
    arguments: Arguments,
    model: SyntaxBertForSequenceClassification,
    processor: SyntaxBertProcessor,
    data: RunData,
) -> NliTrainer:
    """Hand everything to the Trainer."""
    run, validation = arguments.run, data.evaluation.get(VALIDATION)
    metrics = partial(
        trainer_metrics,
        rule=arguments.data.two_way_rule,
        labels=model.config.answers,
        task=Task.of(model.config),
    )
    milestones = (run.head_milestones or [1]) if run.head_schedule == "step" else None
    config, patience = model.config, run.early_stopping_patience
    if data.train:
        logger.info(_rates(arguments, milestones))
    # Layers above those that are read may get no gradient, nor may parts of an unknown encoder.
    is_unknown = config.encoder_config.model_type not in FAMILIES
    if (config.encoder_layers or is_unknown) and not config.freeze_encoder:
        arguments.training.ddp_find_unused_parameters = True
    try:
        return NliTrainer(
            model=model,
            args=arguments.training,
            train_dataset=data.train.features if data.train else None,
            eval_dataset=validation.by_length()[0] if validation else None,
            data_collator=partial(collate_with_states, processor.collator),
            processing_class=processor,
            compute_metrics=metrics,
            callbacks=[EarlyStoppingCallback(patience)] if patience else None,
            head_learning_rate=run.head_learning_rate,
            head_milestones=milestones,
            head_decay=run.head_decay,
        )
    except (RuntimeError, ValueError, OSError) as error:  # Such as a logger that is not installed.
        raise InputError(f"The Trainer could not start: {error}") from None


def choose_metrics(arguments: Arguments, config: SyntaxBertConfig) -> None:
    """Check the metrics that were named against the task, and select checkpoints by one of its."""
    training, metric = arguments.training, main_metric(config, arguments.data.metric_name)
    best = str(training.metric_for_best_model or "loss").removeprefix("eval_")
    if best == "accuracy" and config.is_regression:
        training.metric_for_best_model = metric
    elif best != "loss":
        main_metric(config, best)
