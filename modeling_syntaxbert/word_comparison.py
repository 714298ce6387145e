"""`compare_words`: align the words before the structure layers, and compare them after.

The papers' readouts pool each sentence to one vector first, which loses who did what.
"""

import torch
from torch import Tensor, nn

from .configuration_syntaxbert import SyntaxBertConfig
from .words import (
    Dense,
    LabelEmbedding,
    WordPooling,
    Words,
    max_into,
    mean_of_pieces,
    pad_words,
    sum_into,
)

SHARPNESS = 20.0
USUAL_COSINE, CLOSENESS_SCALE = 0.8, 4.0
_FAR = -1e4  # Stands for the cosine with a word that is not on the other side.


def match_words(states: Tensor, words: Words) -> tuple[Tensor, Tensor]:
    """Compare each word with the other side's words, by the cosine of `[words, size]` states.

    Returns:
        `[batch, words, words]` distributions, softmax(20 * cosine), that are zero for padding,
        and the `[words]` highest cosines.
    """
    shape = torch.Size([words.lengths.shape[0], words.width])
    directions = pad_words(nn.functional.normalize(states.float(), dim=-1), words, shape)
    sides = pad_words(words.sides + 1, words, shape)
    is_across = sides[:, :, None] + sides[:, None, :] == 3
    cosines = (directions @ directions.mT).float().masked_fill(~is_across, _FAR)
    best = cosines.amax(-1).flatten().index_select(0, words.cells)
    return (SHARPNESS * cosines).softmax(-1) * is_across, best


class WordInput(WordPooling):
    """The words that the structure layers start from, and under `compare_words` their alignment.

    With `encoder_layers`, those are projected to `graph_size`. The first of them aligns the words,
    and each word is told how close its best match is.
    """

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__(config)
        self.config = config
        if config.encoder_layers:
            size = config.word_size
            self.projection = Dense(len(config.encoder_layers) * config.hidden_size, size)
            self.norm = nn.LayerNorm(size)
        if config.encoder_layers and config.compare_words:
            self.closeness = LabelEmbedding(2, size, std=1.0)

    def forward(  # type: ignore[override]
        self, states: Tensor, batch: dict[str, Tensor], words: Words
    ) -> tuple[Tensor, Tensor | None]:
        """Return `[words, size]` states, and any alignment."""
        config = self.config
        if not config.encoder_layers:
            pooled = super().forward(states, words)
            return pooled, match_words(pooled, words)[0] if config.compare_words else None
        pieces = batch["layer_states"].flatten(0, 1).index_select(0, words.pieces)
        if self.training and config.corrects_base:
            pieces = pieces.half()  # As the cache keeps them.
        pieces = pieces.to(self.norm.weight.dtype)
        lenders = _lenders(words)
        pooled = self.norm(self.pool(self.projection(pieces), words).index_select(0, lenders))
        if not config.compare_words:
            return pooled, None
        first = mean_of_pieces(pieces[:, : config.hidden_size], words).index_select(0, lenders)
        alignment, best = match_words(first, words)
        closeness = (CLOSENESS_SCALE * (best - USUAL_COSINE)).to(pooled.dtype)
        return pooled + self.closeness(words.sides) * closeness[:, None], alignment


def _lenders(words: Words) -> Tensor:
    """Return each word's number, or for one with no piece, as in "cannot", the one before it."""
    own = torch.zeros_like(words.cells).scatter(0, words.piece_words, words.piece_words)
    return own.cummax(0).values


class WordComparison(nn.Module):
    """Compare each word a with its aligned mix b, then take each side's maximum and mean.

    c = ReLU(W [a, b, |a - b|, a * b] + bias)
    """

    def __init__(self, word_size: int, hidden_size: int) -> None:
        super().__init__()
        self.output_size = 4 * hidden_size
        self.norm = nn.LayerNorm(word_size)
        self.dense = Dense(4 * word_size, hidden_size)

    def forward(self, after: Tensor, alignment: Tensor, words: Words) -> dict[str, Tensor]:
        """Return a readout's output, given the `[words, size]` states after its layers."""
        own = self.norm(after)
        padded = pad_words(own, words, alignment.shape[:2])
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
