"""Co-attention between premise and hypothesis: thesis equations 10 to 16."""

import torch
from torch import Tensor, nn

from .layout import places
from .words import Words, sum_into


class Side:
    """Moves one side's words between the flat list and a padded `[batch, words, ...]` grid."""

    def __init__(self, words: Words, side: int) -> None:
        self.shape = (words.lengths.shape[0], words.longest(side))
        self.members = places(words.sides == side, words.sizes[side])
        self.rows = words.rows[self.members]
        self.cells = self.rows * self.shape[1] + words.positions[self.members]

    def pad(self, values: Tensor, fill: float = 0.0) -> Tensor:
        """Map `[side's words, ...]` to the grid."""
        grid = values.new_full((self.shape[0] * self.shape[1], *values.shape[1:]), fill)
        return grid.index_copy_(0, self.cells, values).unflatten(0, self.shape)

    def unpad(self, grid: Tensor) -> Tensor:
        """Map the grid to `[side's words, ...]`."""
        return grid.flatten(0, 1).index_select(0, self.cells)

    def summarise(self, states: Tensor, scores: Tensor) -> Tensor:
        """Average each row's states under the softmax of their `[side's words, 1]` scores."""
        weights = self.unpad(self.pad(scores, torch.finfo(scores.dtype).min).softmax(1))
        return sum_into(weights * states, self.rows, self.shape[0])


class CoAttention(nn.Module):
    """Summarise each sentence in the light of the other.

    C = tanh(A W_c B^T / sqrt(hidden))
    a = softmax(w_a . tanh(W_a A + C W_b B)) A, and likewise b with C^T.

    A single text takes both parts.
    """

    def __init__(self, size: int, single_text: bool = False) -> None:
        super().__init__()
        self.single_text = single_text
        self.affinity = nn.Linear(size, size, bias=False)
        self.premise = nn.Linear(size, size, bias=False)
        self.hypothesis = nn.Linear(size, size, bias=False)
        self.premise_score = nn.Linear(size, 1, bias=False)
        self.hypothesis_score = nn.Linear(size, 1, bias=False)

    def forward(self, states: Tensor, words: Words) -> tuple[Tensor, Tensor]:
        """Compare the two sides of `[words, hidden]` states.

        Returns:
            [a, b, |a - b|, a * b] as `[batch, 4 * hidden]`, and C as
            `[batch, premise words, hypothesis words]`, zero for padding.
        """
        left = Side(words, 0)
        right = left if self.single_text else Side(words, 1)
        premise = states.index_select(0, left.members)
        hypothesis = states.index_select(0, right.members)
        scores = left.pad(premise) @ right.pad(self.affinity(hypothesis)).mT
        affinity = torch.tanh(scores * states.shape[-1] ** -0.5)
        own_left, own_right = self.premise(premise), self.hypothesis(hypothesis)
        seen_left = torch.tanh(own_left + left.unpad(affinity @ right.pad(own_right)))
        seen_right = torch.tanh(own_right + right.unpad(affinity.mT @ left.pad(own_left)))
        first = left.summarise(premise, self.premise_score(seen_left))
        second = right.summarise(hypothesis, self.hypothesis_score(seen_right))
        return torch.cat([first, second, (first - second).abs(), first * second], dim=-1), affinity
