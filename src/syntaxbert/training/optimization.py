"""Two learning rates with their own schedules, and a stop when the loss is no number."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import torch
from torch.optim.lr_scheduler import LambdaLR
from transformers import Trainer, get_scheduler

from syntaxbert.core.errors import InputError


class TwoRateTrainer(Trainer):
    """The stock Trainer, with a second learning rate for everything outside the encoder.

    Args:
        head_learning_rate: rate of the new layers. None gives them the encoder's rate and schedule.
            A readout's `slow_layers` always have those.
        head_milestones: epochs after which that rate is multiplied by `head_decay`. None gives
            the new layers the encoder's schedule, at their own rate.
    """

    lr_scheduler: Any

    def __init__(
        self,
        *args: Any,
        head_learning_rate: float | None = None,
        head_milestones: Sequence[float] | None = None,
        head_decay: float = 0.1,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.head_learning_rate = head_learning_rate
        self.head_milestones = head_milestones
        self.head_decay = head_decay

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        """Split each of the stock groups into the encoder's parameters and the new ones."""
        if self.optimizer is not None or self.head_learning_rate is None:
            return super().create_optimizer(model)
        optimizer = super().create_optimizer(model)
        ours: Any = self.accelerator.unwrap_model(self.model)
        if hasattr(ours, "pretrained_parameters"):
            slow = set(ours.pretrained_parameters())
        else:
            slow = set(ours.base_model.encoder.parameters())
        for group in list(optimizer.param_groups):
            new = [each for each in group["params"] if each not in slow]
            group["params"] = [each for each in group["params"] if each in slow]
            optimizer.add_param_group(
                {**group, "params": new, "lr": self.head_learning_rate, "family": "head"}
            )
        return optimizer

    def create_scheduler(
        self, num_training_steps: int, optimizer: torch.optim.Optimizer | None = None
    ) -> Any:
        """Keep the stock schedule for the encoder, and step the new layers' rate down."""
        milestones = self.head_milestones
        if self.lr_scheduler is not None or self.head_learning_rate is None or milestones is None:
            return super().create_scheduler(num_training_steps, optimizer)
        optimizer = optimizer or self.optimizer
        stock = get_scheduler(
            self.args.lr_scheduler_type,
            optimizer,
            self.args.get_warmup_steps(num_training_steps),
            num_training_steps,
            self.args.lr_scheduler_kwargs,
        )
        if not isinstance(stock, LambdaLR):
            raise InputError(
                f"--lr_scheduler_type {self.args.lr_scheduler_type} cannot share an optimiser with "
                "a second schedule. Choose another, or pass --head_schedule encoder."
            )
        batches = len(self.get_train_dataloader())
        steps_per_epoch = ceil(batches / self.args.gradient_accumulation_steps)

        def head_factor(step: int) -> float:
            return self.head_decay ** sum(step >= epoch * steps_per_epoch for epoch in milestones)

        factors: list[Callable[[int], float]] = [
            head_factor if group.get("family") == "head" else factor
            for group, factor in zip(optimizer.param_groups, stock.lr_lambdas, strict=True)
        ]
        self.lr_scheduler = LambdaLR(optimizer, factors)
        self._created_lr_scheduler = True
        return self.lr_scheduler


PATIENCE = 20  # Batches in a row. Under fp16 a few overflows are normal, and their steps skipped.


class FiniteTrainer(TwoRateTrainer):
    """Counts non-finite losses on the device, and reads the count back only now and then."""

    _streak: Any = 0
    _batches = 0
    _last_batch: Any = None

    def _check(self, is_sound: Any) -> None:
        if not is_sound:
            raise InputError(
                f"Training diverged: by step {self.state.global_step} the loss was not finite, so "
                "the run is not finished. Lower --learning_rate or --head_learning_rate."
            )

    def training_step(self, model: Any, inputs: Any, *args: Any, **kwargs: Any) -> torch.Tensor:
        """Take the stock step, and stop if the loss stays non-finite."""
        self._last_batch, self._batches = dict(inputs), self._batches + 1
        loss = super().training_step(model, inputs, *args, **kwargs)
        self._streak = (self._streak + 1) * ~loss.detach().isfinite().all()
        if self._batches % PATIENCE == 0:
            self._check(self._streak < PATIENCE)
        return loss

    def check_weights(self) -> None:
        """Stop unless the weights give a finite loss, so that what is saved stays usable."""
        if self._last_batch is not None:
            was_training = self.model.training
            with torch.no_grad():
                loss = self.compute_loss(self.model.eval(), self._prepare_inputs(self._last_batch))
            self.model.train(was_training)
            self._check(loss.isfinite().all())
