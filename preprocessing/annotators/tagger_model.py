"""The network behind `syntaxbert train-srl`."""

from collections.abc import Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModel, PreTrainedConfig, PreTrainedModel

from syntaxbert.preprocessing.bio import viterbi
from syntaxbert.preprocessing.wordpieces import WordTokenizer

MAX_DISTANCE = 16
IGNORE = -100


class RoleTaggerConfig(PreTrainedConfig):
    """Settings of a `RoleTagger`."""

    model_type = "syntaxbert-srl"
    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}
    has_no_defaults_at_init = True

    encoder_config: Any = None
    tags: list[str] | None = None
    lstm_size: int = 160
    lstm_layers: int = 2
    dropout: float = 0.1
    format_version: int = 1

    def __post_init__(self, **kwargs: Any) -> None:
        if isinstance(self.encoder_config, dict):
            self.encoder_config = AutoConfig.for_model(**self.encoder_config)
        super().__post_init__(**kwargs)


class BidirectionalLayer(nn.Module):
    """A BiLSTM that ignores padding without packed sequences, which are slow on a CPU."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_size, size, batch_first=True)
        self.leftward = nn.LSTM(input_size, size, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Map `[frames, words, input_size]` to `[frames, words, 2 * size]`."""
        rows = torch.arange(len(states), device=states.device)[:, None]
        steps = torch.arange(states.shape[1], device=states.device)
        mirror = (lengths[:, None] - 1 - steps) % states.shape[1]
        leftward = self.leftward(states[rows, mirror])[0][rows, mirror]
        return torch.cat([self.rightward(states)[0], leftward], dim=-1)


class RoleTagger(PreTrainedModel):
    """Finds predicates and tags their arguments.

    The encoder reads a sentence once. A small BiLSTM then reads it once for each predicate.
    """

    config: RoleTaggerConfig
    base_model_prefix = "tagger"
    _supports_sdpa = True

    def __init__(self, config: RoleTaggerConfig) -> None:
        super().__init__(config)
        self.tags = list(config.tags or ())
        hidden, size = config.encoder_config.hidden_size, config.lstm_size
        self.encoder = AutoModel.from_config(config.encoder_config)
        if hasattr(self.encoder, "pooler"):
            self.encoder.pooler = None
        self.norm = nn.LayerNorm(hidden)
        self.dropout = nn.Dropout(config.dropout)
        self.is_predicate = nn.Linear(hidden, 1)
        self.as_word = nn.Linear(hidden, 2 * size)
        self.as_predicate = nn.Linear(hidden, 2 * size)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, 2 * size)
        self.distance_norm = nn.LayerNorm(2 * size)
        self.layers = nn.ModuleList(
            BidirectionalLayer(2 * size, size) for _ in range(config.lstm_layers)
        )
        self.output_norm = nn.LayerNorm(2 * size)
        self.output = nn.Linear(2 * size, len(self.tags))
        self.post_init()

    def encode(self, input_ids: Tensor, attention_mask: Tensor, first_pieces: Tensor) -> Tensor:
        """Return `[sentences, words, hidden]`, each word being its first piece."""
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        rows = torch.arange(len(states), device=states.device)[:, None]
        return self.dropout(self.norm(states[rows, first_pieces]))

    def tag_scores(self, words: Tensor, lengths: Tensor, predicates: Tensor) -> Tensor:
        """Return `[frames, words, tags]`, a frame for each true cell of `predicates`, in order."""
        sentence, position = predicates.nonzero(as_tuple=True)
        offsets = torch.arange(words.shape[1], device=words.device) - position[:, None]
        distance = self.distance_norm(self.distance.weight)
        states = (
            self.as_word(words)[sentence]
            + self.as_predicate(words[sentence, position])[:, None]
            + 0.5 * distance[offsets.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE]
        )
        for layer in self.layers:
            states = 0.5 * states + layer(states, lengths[sentence])
        return self.output(self.dropout(self.output_norm(states)))

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, first_pieces: Tensor, labels: Tensor
    ) -> dict[str, Tensor]:
        """Compute the training loss.

        Args:
            first_pieces: `[sentences, words]` position of each word's first piece, -1 for padding.
            labels: `[sentences, predicate word, words]` tag ids, `IGNORE` outside frames.
        """
        real = first_pieces >= 0
        predicates = labels[:, :, 0] != IGNORE
        words = self.encode(input_ids, attention_mask, first_pieces)
        found = self.is_predicate(words).squeeze(-1)
        loss = binary_cross_entropy_with_logits(found[real], predicates[real].float())
        if predicates.any():
            scores = self.tag_scores(words, real.sum(1), predicates)
            loss = loss + cross_entropy(scores.flatten(0, 1), labels[predicates].flatten())
        return {"loss": loss}

    @torch.inference_mode()
    def label(
        self, batch: dict[str, Tensor], predicates: Sequence[Sequence[int]] | None = None
    ) -> list[list[dict[str, Any]]]:
        """Return each sentence's frames, for the given predicates or else for those it finds."""
        batch = {name: tensor.to(self.device) for name, tensor in batch.items()}
        real = batch["first_pieces"] >= 0
        words = self.encode(**batch)
        chosen = (self.is_predicate(words).squeeze(-1) > 0) & real
        if predicates is not None:
            chosen = torch.zeros_like(real)
            for sentence, positions in enumerate(predicates):
                chosen[sentence, list(positions)] = True
        frames: list[list[dict[str, Any]]] = [[] for _ in words]
        if chosen.any():
            places = chosen.nonzero().tolist()
            lengths = real.sum(1)
            scores = self.tag_scores(words, lengths, chosen).float().log_softmax(-1).cpu().numpy()
            sizes = lengths.tolist()
            paths = viterbi(scores, [sizes[sentence] for sentence, _ in places], self.tags)
            for (sentence, position), path in zip(places, paths, strict=True):
                frames[sentence].append(
                    {"predicate": position, "tags": [self.tags[tag] for tag in path]}
                )
        return frames


def encode_sentences(
    tokenizer: WordTokenizer, sentences: Sequence[Sequence[str]], config: RoleTaggerConfig
) -> dict[str, Tensor]:
    """Pad sentences into a batch. Words lose their last pieces if a sentence would not fit."""
    room = config.encoder_config.max_position_embeddings - 2 - tokenizer.num_special
    ids, firsts = [], []
    for words in sentences:
        pieces = tokenizer.split(words)
        if sum(map(len, pieces)) > room:
            pieces = [word[: max(1, room // len(words))] for word in pieces]
        encoded = tokenizer.assemble(pieces)
        ids.append(torch.tensor(encoded["input_ids"]))
        firsts.append(torch.tensor([encoded["word_ids"].index(word) for word in range(len(words))]))
    return {
        "input_ids": pad_sequence(ids, True, config.encoder_config.pad_token_id or 0),
        "attention_mask": pad_sequence([torch.ones_like(row) for row in ids], True),
        "first_pieces": pad_sequence(firsts, True, -1),
    }
