"""A Trainer that stops when the loss is no number."""

from typing import Any

import torch

from syntaxbert.core.errors import InputError
from syntaxbert.training.optimization import TwoRateTrainer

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
