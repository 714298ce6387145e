"""The `bert` baseline: the encoder's own stock classifier head."""

from torch import Tensor, nn
from transformers.activations import get_activation

from .configuration_syntaxbert import SyntaxBertConfig
from .encoders import family_of


class FirstTokenReadout(nn.Module):
    """A dense layer over `[CLS]`, or over the mean where ModernBERT's config asks for that."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__()
        encoder = config.encoder_config
        family = family_of(encoder)
        size = self.output_size = config.hidden_size
        self.use_mean = getattr(encoder, "classifier_pooling", "cls") == "mean"
        self.dense = nn.Linear(size, size, bias=getattr(encoder, "classifier_bias", True))
        self.activation = get_activation(getattr(encoder, family.activation, family.activation))
        self.norm = (
            nn.LayerNorm(size, eps=encoder.norm_eps, bias=encoder.norm_bias)
            if family.norm
            else nn.Identity()
        )

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Summarise `[batch, pieces, hidden]` states, which are zero for padding."""
        if self.use_mean:
            summary = states.sum(1) / batch["attention_mask"].sum(1, keepdim=True)
        else:
            summary = states[:, 0]
        return {"pooler_output": self.norm(self.activation(self.dense(summary)))}


class KeptClassifier(FirstTokenReadout):
    """The whole head of the classifier that a model started from."""

    def __init__(self, config: SyntaxBertConfig) -> None:
        super().__init__(config)
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(self.output_size, config.num_labels)

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Return its `logits`."""
        summary = super().forward(states, batch)["pooler_output"]
        return {"logits": self.output(self.dropout(summary))}
