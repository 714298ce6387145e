"""The two models: an encoder with its readout, and the classifier on top."""

from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel
from transformers.modeling_outputs import SequenceClassifierOutput
from transformers.utils import ModelOutput, can_return_tuple

from .architectures import ARCHITECTURES, LAYER_INPUTS
from .checkpoints import SyntaxBertPreTrainedModel
from .configuration_syntaxbert import LABELS, SyntaxBertConfig
from .packing import run_encoder
from .stock_weights import copy_stock_weights, load_stock_classifier


@dataclass
class SyntaxBertOutput(ModelOutput):
    """What `SyntaxBertModel` returns. Padding is zero throughout.

    Args:
        last_hidden_state: `[batch, pieces, hidden]` from the encoder.
        pooler_output: `[batch, size]`, the vector that is classified.
        word_states: `[batch, words, size]` after the structure layers, premise first.
        coattention: `[batch, premise words, hypothesis words]` affinities, from -1 to 1.
        alignment: for `align`, `[batch, words, words]`: each word's distribution over the words of
            the other sentence.
        reading: for `align`, `[batch, hidden]`: the encoder's own reading of the pair. Scaled by
            the evidence, it is the last part of `pooler_output`.
    """

    last_hidden_state: Tensor | None = None
    pooler_output: Tensor | None = None
    word_states: Tensor | None = None
    coattention: Tensor | None = None
    alignment: Tensor | None = None
    reading: Tensor | None = None


class SyntaxBertModel(SyntaxBertPreTrainedModel):
    """A pretrained encoder, followed by the layers of `config.architecture`."""

    _keys_to_ignore_on_load_unexpected = (r"^classifier\.",)

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder_config)
        if hasattr(self.encoder, "pooler"):
            self.encoder.pooler = None  # Unused parameters break distributed training.
        self.readout: Any = ARCHITECTURES[config.architecture].readout(config)
        self.required_inputs = [name for each in config.input_groups for name in LAYER_INPUTS[each]]
        if config.uses_words:
            self.required_inputs += ["word_ids", "word_sides"]
        self.post_init()

    def get_input_embeddings(self) -> nn.Module:
        """Return the encoder's wordpiece embeddings."""
        return self.encoder.get_input_embeddings()

    def set_input_embeddings(self, value: nn.Module) -> None:
        """Replace the encoder's wordpiece embeddings."""
        self.encoder.set_input_embeddings(value)

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        **structure: Tensor | None,
    ) -> SyntaxBertOutput:
        """Encode a batch. `SyntaxBertForSequenceClassification.forward` lists the structure."""
        missing = [name for name in self.required_inputs if structure.get(name) is None]
        if missing:
            raise ValueError(
                f'The "{self.config.architecture}" model needs {", ".join(missing)}, which a '
                "tokenizer does not give. Make its inputs with AutoProcessor, or call "
                'pipeline("syntax-nli", model=...).'
            )
        if attention_mask is None:
            attention_mask = torch.ones_like(input_ids)
        states = run_encoder(
            self.encoder, input_ids, attention_mask, token_type_ids, pack=self.config.pack_rows
        )
        batch = {"attention_mask": attention_mask, **structure}
        if ARCHITECTURES[self.config.architecture].reads_embeddings:
            batch["embeddings"] = self.get_input_embeddings()(input_ids).detach()
        return SyntaxBertOutput(last_hidden_state=states, **self.readout(states, batch))


def nli_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, where p(non-entailment) = p(neutral) + p(contradiction) (equation 18)."""
    log_probabilities = logits.float().log_softmax(-1)
    non_entailment = log_probabilities[:, 1:].logsumexp(-1, keepdim=True)
    scores = torch.cat([log_probabilities, non_entailment], dim=-1)
    # A sum over a count, so that a batch without labels gives 0 and not NaN.
    return nn.functional.nll_loss(scores, labels, reduction="sum") / (labels >= 0).sum().clamp(1)


class SyntaxBertForSequenceClassification(SyntaxBertPreTrainedModel):
    """Classifies a pair as entailment, neutral or contradiction."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__(config)
        self.syntaxbert = SyntaxBertModel(config)
        self.dropout = nn.Dropout(config.dropout)
        self.classifier = nn.Linear(self.syntaxbert.readout.output_size, len(LABELS))
        self.post_init()

    @classmethod
    def from_encoder(cls, name_or_path: str, **settings: Any) -> Self:
        """Put new layers on a pretrained encoder.

        `bert` also takes over the checkpoint's classifier, if its labels have NLI names.

        Args:
            settings: fields of `SyntaxBertConfig`, and `attn_implementation`.
        """
        config = SyntaxBertConfig(
            encoder_config=AutoConfig.from_pretrained(name_or_path), **settings
        )
        stock, missing = load_stock_classifier(name_or_path)
        model = cls(config)
        copy_stock_weights(stock, missing, model)
        return model

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        word_ids: Tensor | None = None,
        word_sides: Tensor | None = None,
        heads: Tensor | None = None,
        deprels: Tensor | None = None,
        node_starts: Tensor | None = None,
        node_ends: Tensor | None = None,
        node_parents: Tensor | None = None,
        node_types: Tensor | None = None,
        role_tags: Tensor | None = None,
        labels: Tensor | None = None,
        lemmas: Tensor | None = None,
        word_kinds: Tensor | None = None,
        polarities: Tensor | None = None,
        stances: Tensor | None = None,
        link_words: Tensor | None = None,
        link_governors: Tensor | None = None,
        link_roles: Tensor | None = None,
    ) -> SequenceClassifierOutput:
        """Classify a batch. Words and constituents count from 0, through premise then hypothesis.

        Args:
            word_ids: `[batch, pieces]` each piece's word, -1 for special tokens and padding.
            word_sides: `[batch, words]` 0 in the premise, 1 in the hypothesis, -1 for padding.
            heads: `[batch, words]` each word's head, -1 for a root. `deprels` holds the label ids.
            node_starts: `[batch, nodes]` each constituent's first word, -1 for padding.
            node_ends: its last word. `node_parents` is -1 for a root. `node_types` holds ids.
            role_tags: `[batch, words, frames]` tag ids, 0 in a padding frame.
            labels: `[batch]` 0 entailment, 1 neutral, 2 contradiction, 3 non-entailment, or -100.
            lemmas: `[batch, words]` numbers that are equal for forms of one word.
            word_kinds: `[batch, words]` ids, as are `polarities` and `stances`.
            link_words: `[batch, links]` the word that plays a role, -1 for padding.
            link_governors: the word that it plays the role for. `link_roles` holds ids.
        """
        output = self.syntaxbert(
            input_ids,
            attention_mask,
            token_type_ids,
            word_ids=word_ids,
            word_sides=word_sides,
            heads=heads,
            deprels=deprels,
            node_starts=node_starts,
            node_ends=node_ends,
            node_parents=node_parents,
            node_types=node_types,
            role_tags=role_tags,
            lemmas=lemmas,
            word_kinds=word_kinds,
            polarities=polarities,
            stances=stances,
            link_words=link_words,
            link_governors=link_governors,
            link_roles=link_roles,
            return_dict=True,
        )
        logits = self.classifier(self.dropout(output.pooler_output))
        if labels is None:
            return SequenceClassifierOutput(logits=logits)
        loss = nli_loss(logits, labels)
        if self.training and output.reading is not None:
            # Otherwise the evidence, which learns faster, leaves the encoder little to learn from.
            weight = self.classifier.weight[:, -output.reading.shape[1] :]
            alone = nn.functional.linear(output.reading, weight, self.classifier.bias)
            loss = loss + self.config.reading_loss * nli_loss(alone, labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)
