"""SemBERT and LingBERT (Liu, Jindal and Li, section 3)."""

from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn

from .configuration_syntaxbert import SyntaxBertConfig
from .word_comparison import WordComparison, WordInput
from .words import LabelEmbedding, Words, max_into, pad_words, sum_into, words_of


class RoleReadout(nn.Module):
    """Word pooling, fusion with the role tags, then a dense layer over the maximum across words.

    The paper classifies `[CLS]`, whose tag is always O, so no tag could reach the output that way.
    """

    def __init__(self, config: SyntaxBertConfig, *, word_size: int) -> None:
        super().__init__()
        self.compare_words = config.compare_words
        self.pooling = WordInput(config)
        self.tags = LabelEmbedding(len(config.role_vocabulary), config.role_size, std=1.0)
        if self.compare_words:
            self.comparison = WordComparison(word_size, config.word_size)
            self.output_size = self.comparison.output_size
        else:
            self.dense = nn.Linear(word_size, config.word_size)
            self.output_size = config.word_size

    def fuse(self, states: Tensor, tags: Tensor, words: Words) -> Tensor:
        """Join `[words, hidden]` states and `[words, frames]` tags, where 0 is a padding frame."""
        raise NotImplementedError

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Summarise `[batch, pieces, hidden]` states."""
        words = words_of(batch)
        tags = batch["role_tags"].flatten(0, 1).index_select(0, words.cells)
        pooled, alignment = self.pooling(states, batch, words)
        fused = self.fuse(pooled, tags, words)
        if self.compare_words:
            return self.comparison(fused, alignment, words)
        return {
            "pooler_output": self.dense(max_into(fused, words.rows, len(words.lengths))).tanh(),
            "word_states": pad_words(fused, words, batch["word_sides"].shape),
        }


def _full_precision(device: torch.device) -> AbstractContextManager[object]:
    if not torch.amp.is_autocast_available(device.type):
        return nullcontext()
    return torch.autocast(device.type, enabled=False)


@torch.compiler.disable
def read_frames(gru: nn.GRU, embedded: Tensor, tags: Tensor, words: Words) -> Tensor:
    """Run `gru` along each real frame of each sentence.

    Args:
        embedded: `[words, frames, size]`.

    Returns:
        `[words, frames, 2 * size]`, zero for padding frames.
    """
    steps = max(words.longest(0), words.longest(1))
    size = gru.hidden_size
    sentences = words.sentences
    lengths = words.lengths.flatten()
    # Each sentence is laid out twice, flush left for the forward direction and flush right for the
    # backward one. Neither then meets padding first, and no length has to be read back.
    left = (words.positions * len(lengths) + sentences) * 2
    right = left + (steps - lengths[sentences]) * len(lengths) * 2 + 1
    grid = sum_into(embedded.repeat(2, 1, 1), torch.cat([left, right]), steps * len(lengths) * 2)
    sequences = grid.view(steps, -1, grid.shape[-1])
    # Autocast on a GPU gives cuDNN's GRU fp16, even where it was asked for bf16.
    with _full_precision(sequences.device):
        read, _ = gru(sequences.to(gru.all_weights[0][0].dtype))
    read = read.reshape(*grid.shape[:2], 2 * size)
    forward = read[..., :size].index_select(0, left)
    backward = read[..., size:].index_select(0, right)
    return torch.cat([forward, backward], dim=-1) * (tags > 0)[..., None]


class SemBertReadout(RoleReadout):
    """Tags pass through a BiGRU per frame, are merged across frames, and are joined to the word."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        size = config.role_size
        super().__init__(config, word_size=config.word_size + size)
        self.gru = nn.GRU(size, size, bidirectional=True)
        self.merge = nn.Linear(config.num_frames * 2 * size, size)

    def fuse(self, states: Tensor, tags: Tensor, words: Words) -> Tensor:
        """Return `[words, hidden + role_size]`."""
        frames = read_frames(self.gru, self.tags(tags), tags, words)
        return torch.cat([states, self.merge(frames.flatten(1))], dim=-1)


class LingBertReadout(RoleReadout):
    """The word meets its tag in each frame, GELU(W [word, tag] + b), and frames are averaged."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        size = config.word_size
        super().__init__(config, word_size=size)
        # W, in two halves, so that a word is multiplied once and not once per frame.
        self.word_interaction = nn.Linear(size, size)
        self.tag_interaction = nn.Linear(config.role_size, size, bias=False)

    def fuse(self, states: Tensor, tags: Tensor, words: Words) -> Tensor:
        """Return `[words, hidden]`."""
        joined = self.word_interaction(states)[:, None] + self.tag_interaction(self.tags(tags))
        real = (tags > 0).to(joined.dtype)
        shares = real / real.sum(1, keepdim=True)
        return (nn.functional.gelu(joined) * shares[..., None]).sum(1)
