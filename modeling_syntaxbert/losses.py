"""The loss over three-way and two-way labels."""

import torch
from torch import Tensor, nn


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
