"""The two models: an encoder with its readout, and the classifier on top."""

from dataclasses import dataclass, fields
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import SequenceClassifierOutput
from transformers.utils import ModelOutput, can_return_tuple

from .architectures import ARCHITECTURES, LAYER_INPUTS
from .backbone import Backbone
from .checkpoints import SyntaxBertPreTrainedModel
from .configuration_syntaxbert import SyntaxBertConfig
from .losses import nli_loss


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
        details: whatever else the readout returned, by name.
    """

    last_hidden_state: Tensor | None = None
    pooler_output: Tensor | None = None
    word_states: Tensor | None = None
    coattention: Tensor | None = None
    alignment: Tensor | None = None
    reading: Tensor | None = None
    details: dict[str, Tensor] | None = None


@dataclass
class SyntaxBertClassifierOutput(SequenceClassifierOutput):
    """The stock output, and two more fields.

    Args:
        details: the tensors, one row per pair, that the architecture adds to its predictions.
        readout: with `output_readout=True`, all that `SyntaxBertModel` returned.
    """

    details: dict[str, Tensor] | None = None
    readout: SyntaxBertOutput | None = None


class SyntaxBertModel(SyntaxBertPreTrainedModel):
    """A pretrained encoder, followed by the layers of `config.architecture`."""

    _keys_to_ignore_on_load_unexpected = (r"^classifier\.",)

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__(config)
        definition = config.definition
        self.encoder: Any = definition.backbone.build(config)
        self.readout: Any = definition.readout(config)
        if not hasattr(self.readout, "output_size"):
            raise ValueError(
                f'The readout of "{config.architecture}" has no output_size. Set it to the width '
                "of its pooler_output."
            )
        names = [name for group in config.input_groups for name in LAYER_INPUTS.get(group, ())]
        has_words = config.uses_words and not definition.featurizer
        names += [*definition.inputs, *(["word_ids", "word_sides"] if has_words else [])]
        self.required_inputs = list(dict.fromkeys(names))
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
        definition = self.config.definition
        batch: dict[str, Any] = {
            "input_ids": input_ids,
            "attention_mask": attention_mask,
            "token_type_ids": token_type_ids,
            **structure,
        }
        states = definition.backbone.run(self.encoder, batch, self.config)
        if definition.reads_embeddings:
            batch["embeddings"] = self.get_input_embeddings()(input_ids).detach()
        details = self.readout(states, batch)
        if not isinstance(details, dict) or "pooler_output" not in details:
            raise ValueError(
                f'The readout of "{self.config.architecture}" must return a dict with '
                '"pooler_output".'
            )
        details = {"last_hidden_state": states, **details}
        named = {each.name: details.pop(each.name, None) for each in fields(SyntaxBertOutput)[:-1]}
        return SyntaxBertOutput(**named, details=details or None)


class SyntaxBertForSequenceClassification(SyntaxBertPreTrainedModel):
    """Classifies a pair as entailment, neutral or contradiction."""

    label_smoothing = 0.0

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__(config)
        self.syntaxbert = SyntaxBertModel(config)
        size = self.syntaxbert.readout.output_size
        self.dropout = nn.Dropout(config.dropout) if size else nn.Identity()
        self.classifier: Any = nn.Linear(size, len(config.labels)) if size else nn.Identity()
        self.post_init()

    @classmethod
    def from_encoder(cls, name_or_path: str, **settings: Any) -> Self:
        """Put new layers on a pretrained encoder.

        `bert` also takes over the checkpoint's classifier, if its labels have NLI names.

        Args:
            settings: fields of `SyntaxBertConfig`, and `attn_implementation`.
        """
        definition = ARCHITECTURES.get(settings.get("architecture", SyntaxBertConfig.architecture))
        backbone = definition.backbone if definition else Backbone()  # The config names the fault.
        return backbone.start(cls, name_or_path, **settings)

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
        output_readout: bool = False,
        **derived: Tensor,
    ) -> SyntaxBertClassifierOutput:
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
            output_readout: also return the word states, alignments and the like.
            derived: the architecture's own `inputs`.
        """
        if unknown := sorted(set(derived) - set(self.config.definition.inputs)):
            raise TypeError(f"forward() got an unexpected keyword argument '{unknown[0]}'")
        batch = {
            "input_ids": input_ids,
            "attention_mask": attention_mask,
            "token_type_ids": token_type_ids,
            "word_ids": word_ids,
            "word_sides": word_sides,
            "heads": heads,
            "deprels": deprels,
            "node_starts": node_starts,
            "node_ends": node_ends,
            "node_parents": node_parents,
            "node_types": node_types,
            "role_tags": role_tags,
            "lemmas": lemmas,
            "word_kinds": word_kinds,
            "polarities": polarities,
            "stances": stances,
            "link_words": link_words,
            "link_governors": link_governors,
            "link_roles": link_roles,
            **derived,
        }
        output, definition = self.syntaxbert(**batch, return_dict=True), self.config.definition
        logits = self.classifier(self.dropout(output.pooler_output))
        loss = None if labels is None else nli_loss(logits, labels, self.label_smoothing)
        if loss is not None and self.training and definition.extra_loss:
            loss = loss + definition.extra_loss(self, output, {**batch, "labels": labels})
        return SyntaxBertClassifierOutput(
            loss=loss,
            logits=logits,
            details=output.details if definition.describe else None,
            readout=output if output_readout else None,
        )
