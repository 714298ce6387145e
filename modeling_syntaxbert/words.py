"""From wordpieces to words.

The structure layers work on a flat list of the batch's real words, so padding costs them nothing.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .configuration_syntaxbert import SyntaxBertConfig
from .layout import Sizes, places, sizes_of


class Words(NamedTuple):
    """The real words of a batch, row by row, each premise before its hypothesis.

    Attributes:
        cells: `[words]` index into a flattened `[batch, words]` input.
        rows: `[words]` each word's row. `sides` is 0 or 1, and `positions` counts within the side.
        offsets: `[batch]` index of each row's first word.
        lengths: `[batch, 2]` words on each side.
        pieces: `[pieces]` index into the flattened `[batch, pieces]` of each piece of a word.
        piece_words: `[pieces]` the word of each of those.
        sizes: the counts that the collator gave. `width` is that of the `[batch, words]` inputs.
    """

    cells: Tensor
    rows: Tensor
    sides: Tensor
    positions: Tensor
    offsets: Tensor
    lengths: Tensor
    pieces: Tensor
    piece_words: Tensor
    sizes: Sizes = Sizes()
    width: int = 0

    @property
    def sentences(self) -> Tensor:
        """`[words]` each word's sentence, as an index into the flattened `lengths`."""
        return 2 * self.rows + self.sides

    def longest(self, side: int) -> int:
        """Return a number of words that no text on that side exceeds."""
        known = (self.sizes.longest_premise, self.sizes.longest_hypothesis)[side]
        if known is not None:
            return known
        return self.width if torch.compiler.is_compiling() else int(self.lengths[:, side].max())


def find_words(word_ids: Tensor, word_sides: Tensor, sizes: Sizes | None = None) -> Words:
    """Index the real words, given `[batch, pieces]` word ids and `[batch, words]` sides."""
    sizes = sizes or Sizes()
    width = word_sides.shape[1]
    lengths = torch.stack([(word_sides == side).sum(1) for side in (0, 1)], dim=1)
    offsets = lengths.sum(1).cumsum(0) - lengths.sum(1)
    count = sizes.premise_words and sizes.premise_words + (sizes.hypothesis_words or 0)
    cells = places(word_sides >= 0, count)
    pieces = places(word_ids >= 0, sizes.pieces)
    rows = cells // width
    sides = word_sides.flatten()[cells]
    return Words(
        cells=cells,
        rows=rows,
        sides=sides,
        positions=cells - rows * width - sides * lengths[:, 0][rows],
        offsets=offsets,
        lengths=lengths,
        pieces=pieces,
        piece_words=(word_ids + offsets[:, None]).flatten()[pieces],
        sizes=sizes,
        width=width,
    )


def words_of(batch: dict[str, Tensor]) -> Words:
    """Index a batch's real words, by the collator's counts if it has them."""
    return find_words(batch["word_ids"], batch["word_sides"], sizes_of(batch))


def sum_into(values: Tensor, index: Tensor, count: int) -> Tensor:
    """Add `[items, ...]` values into `[count, ...]`, each at its index."""
    return values.new_zeros(count, *values.shape[1:]).index_add_(0, index, values)


def max_into(values: Tensor, index: Tensor, count: int) -> Tensor:
    """Take the maximum of the `[items, width]` values that share an index."""
    result = values.new_zeros(count, values.shape[1])
    spread = index[:, None].expand_as(values)
    return result.scatter_reduce(0, spread, values, "amax", include_self=False)


def pad_words(states: Tensor, words: Words, shape: torch.Size) -> Tensor:
    """Lay `[words, hidden]` out as `[batch, words, hidden]`, zero for padding."""
    return sum_into(states, words.cells, shape[0] * shape[1]).unflatten(0, shape)


def word_states(states: Tensor, batch: dict[str, Tensor]) -> Tensor:
    """Average `[batch, pieces, hidden]` states into `[batch, words, hidden]`, zero for padding."""
    words = torch.arange(batch["word_sides"].shape[1], device=states.device)
    members = (batch["word_ids"][:, None] == words[:, None]).to(states.dtype)
    return members @ states / members.sum(-1, keepdim=True).clamp(min=1)


def mean_of_pieces(pieces: Tensor, words: Words) -> Tensor:
    """Map the `[pieces, size]` states of `words.pieces` to `[words, size]`."""
    sizes = sum_into(torch.ones_like(pieces[:, :1]), words.piece_words, words.cells.shape[0])
    return sum_into(pieces, words.piece_words, words.cells.shape[0]) / sizes.clamp(min=1)


class WordPooling(nn.Module):
    """Average each word's pieces, or convolve over them at width 3 and take the maximum."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__()
        size = config.word_size
        self.convolution = nn.Linear(3 * size, size) if config.word_pooling == "conv" else None

    def forward(self, states: Tensor, words: Words) -> Tensor:
        """Map `[batch, pieces, hidden]` to `[words, hidden]`."""
        return self.pool(states.flatten(0, 1).index_select(0, words.pieces), words)

    def pool(self, pieces: Tensor, words: Words) -> Tensor:
        """Map the `[pieces, size]` states of `words.pieces` to `[words, size]`."""
        owners = words.piece_words
        if self.convolution is None:
            return mean_of_pieces(pieces, words)
        same_word = (owners[1:] == owners[:-1])[:, None]
        before = nn.functional.pad(pieces[:-1] * same_word, (0, 0, 1, 0))
        after = nn.functional.pad(pieces[1:] * same_word, (0, 0, 0, 1))
        windows = torch.cat([before, pieces, after], dim=-1)
        return max_into(self.convolution(windows).relu(), owners, words.cells.shape[0])


class LabelEmbedding(nn.Embedding):
    """An embedding that states its own initial standard deviation."""

    def __init__(self, count: int, size: int, *, std: float) -> None:
        super().__init__(count, size)
        self.std = std

    def table(self, device: torch.device) -> Tensor:
        """Return every row. Offloaded weights are there only while their module is called."""
        return self(torch.arange(self.num_embeddings, device=device))


class Gain(nn.Module):
    """A learned factor for each feature. It starts at `start`."""

    def __init__(self, size: int, *, start: float) -> None:
        super().__init__()
        self.start = start
        self.weight = nn.Parameter(torch.full([size], start))

    def forward(self, values: Tensor) -> Tensor:
        """Scale `[..., size]` values."""
        return self.weight * values


class Dense(nn.Linear):
    """A linear layer that starts with variance 1 / inputs. The usual 0.02 suits only wide ones."""


class ZeroLinear(nn.Linear):
    """A linear layer that starts at zero."""
