"""Every setting that changes the logits."""

from typing import Any, ClassVar

from transformers import AutoConfig, BertConfig, PreTrainedConfig

from .architectures import ARCHITECTURES
from .bundling import IS_REMOTE_CODE
from .encoders import first_position
from .vocabularies import (
    LABEL_SETS,
    LINK_ROLES,
    POLARITIES,
    STANCES,
    UNKNOWN,
    WORD_KINDS,
    constituent_labels,
    dependency_clusters,
    role_tags,
)

FORMAT_VERSION = 1
LABELS = ("entailment", "neutral", "contradiction")
CONTROLS = ("none", "random", "chain", "unlabelled")
CHOICES = {
    "architecture": tuple(ARCHITECTURES),
    "dependency_labels": LABEL_SETS,
    "graph_order": ("con_first", "dep_first"),
    "word_pooling": ("mean", "conv"),
    "structure_control": CONTROLS,
}
MINIMA = {
    "num_graph_layers": 0,
    "num_frames": 1,
    "role_size": 1,
    "max_words": 1,
    "max_length": 8,
    "reading_loss": 0,
}
AUTO_MAP = {
    "AutoConfig": "configuration_syntaxbert.SyntaxBertConfig",
    "AutoModel": "modeling_syntaxbert.SyntaxBertModel",
    "AutoModelForSequenceClassification": "modeling_syntaxbert.SyntaxBertForSequenceClassification",
}
PIPELINES = {
    "syntax-nli": {
        "impl": "syntaxbert_pipeline.SyntaxNliPipeline",
        "pt": ["AutoModelForSequenceClassification"],
    }
}


class SyntaxBertConfig(PreTrainedConfig):
    """Settings of a SyntaxBERT model.

    Args:
        encoder_config: the pretrained encoder's own config.
        architecture: bert, con, dep, dc, sembert, lingbert or align.
        num_graph_layers: depth of the graph stack. Zero leaves word pooling and co-attention.
        dependency_labels: fine, mid, coarse or none.
        graph_order: for dc, con_first or dep_first.
        carry: for dc, the constant in g * con + (carry - g) * dep.
        num_frames: role frames kept for each sentence.
        role_size: width of role tag embeddings.
        comparison_size: for align, the width of each piece of evidence.
        reading_loss: for align, the weight in training of the loss of the encoder's reading alone.
            Zero also gives the reading's layers the head's learning rate.
        word_pooling: mean, or SemBERT's conv.
        dropout: in the new layers. By default, the encoder's hidden dropout.
        max_words: words kept for each side.
        max_length: wordpieces kept for each pair. By default, the encoder's limit.
        structure_control: none, or the control that replaces the true structure.
        control_seed: seed of the random control and of `shuffle_words`.
        shuffle_words: permute each side's words, leaving the structure where it was.
        pack_rows: run the encoder on packed rows. It changes the speed and not the result.
        parser: the parser for raw text, with `parser_model`. `srl` is the role labeller.
        layer_sources: where each layer of the training rows came from.
    """

    model_type = "syntaxbert"
    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}
    polarity_vocabulary: ClassVar[tuple[str, ...]] = POLARITIES
    stance_vocabulary: ClassVar[tuple[str, ...]] = STANCES

    encoder_config: Any = None
    architecture: str = "dc"
    num_graph_layers: int = 1
    dependency_labels: str = "fine"
    graph_order: str = "con_first"
    carry: float = 0.0
    num_frames: int = 3
    role_size: int = 10
    word_pooling: str = "mean"
    dropout: Any = None
    max_words: int = 100
    max_length: Any = None
    structure_control: str = "none"
    control_seed: int = 0
    shuffle_words: bool = False
    pack_rows: bool = True
    parser: str = "stanza"
    parser_model: str | None = None
    srl: str | None = None
    layer_sources: dict[str, list[str]] | None = None
    dependency_vocabulary: Any = None
    constituent_vocabulary: Any = None
    role_vocabulary: Any = None
    comparison_size: int = 64
    reading_loss: float = 1.0
    link_vocabulary: Any = None
    kind_vocabulary: Any = None
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {self.format_version}, and this code reads up "
                f"to {FORMAT_VERSION}. Upgrade syntaxbert."
            )
        if isinstance(self.encoder_config, dict):
            self.encoder_config = AutoConfig.for_model(**self.encoder_config)
        encoder = self.encoder_config = self.encoder_config or BertConfig()
        if self.dropout is None:
            names = ("hidden_dropout_prob", "dropout", "classifier_dropout")
            self.dropout = next(getattr(encoder, name) for name in names if hasattr(encoder, name))
        limit = encoder.max_position_embeddings - first_position(encoder)
        self.max_length = limit if self.max_length is None else self.max_length
        if self.max_length > limit:
            raise ValueError(f"max_length is {self.max_length}. The encoder takes {limit} at most.")
        self.check_settings()
        self.dependency_vocabulary = self.dependency_vocabulary or dependency_clusters(
            self.dependency_labels
        )
        self.constituent_vocabulary = self.constituent_vocabulary or constituent_labels()
        self.role_vocabulary = self.role_vocabulary or role_tags()
        if "meaning" in self.input_groups:
            self.link_vocabulary = self.link_vocabulary or list(LINK_ROLES)
            self.kind_vocabulary = self.kind_vocabulary or list(WORD_KINDS)
        self.id2label: Any = getattr(self, "id2label", None) or dict(enumerate(LABELS))
        super().__post_init__(**kwargs)
        if self.id2label != dict(enumerate(LABELS)) or kwargs.get("num_labels", 3) != 3:
            raise ValueError(f"The labels are always {', '.join(LABELS)}, in that order.")
        self.label2id = {label: number for number, label in enumerate(LABELS)}
        self.auto_map = dict(AUTO_MAP)
        if not IS_REMOTE_CODE:
            # With this entry, `pipeline` would insist on remote code though ours is installed.
            self.__dict__.pop("custom_pipelines", None)

    def check_settings(self) -> None:
        """Raise a ValueError for a setting that is out of range or does not fit the others."""
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(
                    f'{name} "{getattr(self, name)}" is not one of {", ".join(choices)}.'
                )
        for name, least in MINIMA.items():
            if getattr(self, name) < least:
                raise ValueError(f"{name} is {getattr(self, name)}. It must be {least} or more.")
        if ARCHITECTURES[self.architecture].derived and self.num_graph_layers != 1:
            raise ValueError(f"{self.architecture} has no graph layers. Drop num_graph_layers.")
        if self.structure_control != "none" and not self.layers:
            raise ValueError("This model reads no structure, so it takes no structure control.")
        if self.structure_control == "chain" and self.layers == ("frames",):
            raise ValueError('Roles have no "chain" control. Use "random" or "unlabelled".')

    def to_dict(self) -> dict[str, Any]:
        """Add the entry that lets `pipeline` find the bundled code."""
        return {**super().to_dict(), "custom_pipelines": PIPELINES}

    @property
    def hidden_size(self) -> int:
        """Width of the encoder and of the graph layers."""
        return self.encoder_config.hidden_size

    @property
    def uses_words(self) -> bool:
        """Whether wordpieces are pooled into words."""
        return bool(ARCHITECTURES[self.architecture].layers)

    @property
    def layers(self) -> tuple[str, ...]:
        """The annotation layers that the model reads: dependencies, xpos, tree or frames."""
        layers = ARCHITECTURES[self.architecture].layers
        return layers if self.num_graph_layers or "frames" in layers else ()

    @property
    def input_groups(self) -> tuple[str, ...]:
        """The entries of `LAYER_INPUTS` that the model takes."""
        derived = ARCHITECTURES[self.architecture].derived
        return (derived,) if derived else self.layers

    @property
    def arc_labels(self) -> list[str]:
        """The dependency labels that have an embedding, in id order."""
        return [UNKNOWN, *sorted(set(self.dependency_vocabulary.values()) - {UNKNOWN})]
