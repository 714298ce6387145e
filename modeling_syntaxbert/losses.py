"""The loss of each kind of task. Rows without a label add nothing to it."""

import torch
from torch import Tensor, nn

from .configuration_syntaxbert import SyntaxBertConfig
from .vocabularies import MULTI_LABEL


def nli_loss(logits: Tensor, labels: Tensor, smoothing: float = 0.0) -> Tensor:
    """Cross-entropy, where p(non-entailment) = p(neutral) + p(contradiction) (equation 18).

    With two logits, every label but entailment counts as the second.
    """
    log_probabilities = logits.float().log_softmax(-1)
    non_entailment = log_probabilities[:, 1:].logsumexp(-1, keepdim=True)
    scores = torch.cat([log_probabilities, non_entailment], dim=-1)
    total = nn.functional.nll_loss(scores, labels.clamp(max=logits.shape[1]), reduction="sum")
    if smoothing:
        uniform = -(log_probabilities.mean(-1) * (labels >= 0)).sum()
        total = (1 - smoothing) * total + smoothing * uniform
    # A sum over a count, so that a batch without labels gives 0 and not NaN.
    return total / (labels >= 0).sum().clamp(1)


def task_loss(
    logits: Tensor, labels: Tensor, config: SyntaxBertConfig, smoothing: float = 0.0
) -> Tensor:
    """Choose the loss as stock models do. An unlabelled row has -100 as a class, NaN as a value."""
    logits = logits.float()
    if config.problem_type is None and not config.is_regression and labels.shape == logits.shape:
        config.problem_type = MULTI_LABEL
    if config.is_regression or config.problem_type == MULTI_LABEL:
        values = labels.reshape(logits.shape).float()
        distance = nn.MSELoss if config.is_regression else nn.BCEWithLogitsLoss
        errors = distance(reduction="none")(logits, values.nan_to_num()) * ~values.isnan()
        return errors.sum() / (~values.isnan()).sum().clamp(1)
    if labels.is_floating_point():
        raise ValueError("The labels are floats. For regression, make the model with num_labels=1.")
    labels = labels.flatten()
    if config.is_nli:
        return nli_loss(logits, labels, smoothing)
    total = nn.functional.cross_entropy(logits, labels, reduction="sum", label_smoothing=smoothing)
    return total / (labels >= 0).sum().clamp(1)
