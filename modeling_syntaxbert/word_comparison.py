"""`compare_words`: align the words before the structure layers, and compare them after.

The papers' readouts pool each sentence to one vector first, which loses who did what.
"""

import torch
from torch import Tensor, nn

from .words import Dense, Words, max_into, pad_words, sum_into

SHARPNESS = 20.0


def align_words(states: Tensor, word_sides: Tensor) -> Tensor:
    """Give each word a distribution over the other side's words: softmax(20 * cosine).

    Args:
        states: `[batch, words, hidden]`.
        word_sides: `[batch, words]` 0, 1, or -1 for padding.

    Returns:
        `[batch, words, words]`, zero for padding.
    """
    directions = nn.functional.normalize(states.float(), dim=-1)
    scores = SHARPNESS * (directions @ directions.mT).float()
    is_across = word_sides[:, :, None] + word_sides[:, None, :] == 1
    scores = scores.masked_fill(~is_across, torch.finfo(scores.dtype).min)
    return scores.softmax(-1) * is_across


class WordComparison(nn.Module):
    """Compare each word a with its aligned mix b, then take each side's maximum and mean.

    c = ReLU(W [a, b, |a - b|, a * b] + bias)
    """

    def __init__(self, word_size: int, hidden_size: int) -> None:
        super().__init__()
        self.output_size = 4 * hidden_size
        self.norm = nn.LayerNorm(word_size)
        self.dense = Dense(4 * word_size, hidden_size)

    def forward(
        self, before: Tensor, after: Tensor, words: Words, word_sides: Tensor
    ) -> dict[str, Tensor]:
        """Return a readout's output, given the `[words, size]` states around its layers."""
        alignment = align_words(pad_words(before, words, word_sides.shape), word_sides)
        own = self.norm(after)
        padded = pad_words(own, words, word_sides.shape)
        mixes = alignment.to(padded.dtype) @ padded
        aligned = mixes.flatten(0, 1).index_select(0, words.cells)
        features = torch.cat([own, aligned, (own - aligned).abs(), own * aligned], dim=-1)
        compared = self.dense(features).relu()

        lengths = words.lengths.view(-1, 1)
        highest = max_into(compared, words.sentences, lengths.shape[0])
        mean = sum_into(compared, words.sentences, lengths.shape[0]) / lengths.clamp(min=1)
        return {
            "pooler_output": torch.cat([highest, mean], dim=-1).view(-1, self.output_size),
            "word_states": padded,
            "alignment": alignment,
        }
