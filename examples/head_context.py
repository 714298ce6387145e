"""An architecture from outside the package: each word also sees its head, and its own depth.

syntaxbert train sick_minilm --plugins examples/head_context.py --architecture head_context ...
"""

from typing import Any

import torch
from torch import Tensor, nn

import syntaxbert


class HeadContext(nn.Module):
    def __init__(self, config: syntaxbert.SyntaxBertConfig) -> None:
        super().__init__()
        self.output_size = 2 * config.context_size
        self.depths = nn.Embedding(config.max_words, config.context_size)
        self.mix = nn.Linear(2 * config.hidden_size, config.context_size)

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        words = syntaxbert.word_states(states, batch)
        heads = batch["heads"][..., None]  # -1 for a root, which then sees zeros.
        above = words.take_along_dim(heads.clamp(min=0), dim=1) * (heads >= 0)
        mixed = (self.mix(torch.cat([words, above], -1)) + self.depths(batch["depths"])).relu()
        sides = [(mixed * (batch["word_sides"] == side)[..., None]).amax(1) for side in (0, 1)]
        return {"pooler_output": torch.cat(sides, -1), "word_states": mixed}


def depths(
    premise: dict[str, Any], hypothesis: dict[str, Any], config: syntaxbert.SyntaxBertConfig
) -> dict[str, Any]:
    def depth(heads: list[int], head: int) -> int:
        return 1 + depth(heads, heads[head - 1]) if head else 0

    both = (premise["heads"], hypothesis["heads"])
    return {"depths": [depth(heads, head) for heads in both for head in heads]}


syntaxbert.register_architecture(
    "head_context",
    HeadContext,
    layers=("dependencies",),
    settings={"context_size": 128},
    inputs={"depths": ("words", 0)},
    derive=depths,
    card="Each word is joined with its head and its depth, and each sentence is max-pooled.",
)
