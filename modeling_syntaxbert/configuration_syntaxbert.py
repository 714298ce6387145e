"""Every setting that changes the logits."""

from copy import deepcopy
from typing import Any, ClassVar

from transformers import AutoConfig, BertConfig, PreTrainedConfig

from .architectures import ARCHITECTURES, Architecture
from .bundling import ENTRY, IS_REMOTE_CODE
from .vocabularies import (
    LABEL_SETS,
    LABELS,
    POLARITIES,
    STANCES,
    TWO_WAY,
    UNKNOWN,
    constituent_labels,
    dependency_clusters,
    role_tags,
)

FORMAT_VERSION = 1
CONTROLS = ("none", "random", "chain", "unlabelled")
CHOICES: dict[str, Any] = {
    "architecture": ARCHITECTURES.keys(),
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
    "meaning_version": 1,
}
AUTO_MAP = {
    "AutoConfig": f"{ENTRY}.SyntaxBertConfig",
    "AutoModel": f"{ENTRY}.SyntaxBertModel",
    "AutoModelForSequenceClassification": f"{ENTRY}.SyntaxBertForSequenceClassification",
}
PIPELINES = {
    "syntax-nli": {
        "impl": f"{ENTRY}.SyntaxNliPipeline",
        "pt": ["AutoModelForSequenceClassification"],
    }
}


class SyntaxBertConfig(PreTrainedConfig):
    """Settings of a SyntaxBERT model.

    Args:
        encoder_config: the pretrained encoder's own config.
        architecture: a registered name. Its own `settings` are fields too.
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
        meaning_version: the version of the linguistic rules and of the parser conversion. It is 1
            unless the architecture asks for another.
        plugin: whether the architecture comes from outside the package.
        two_way: it was trained on entailment and non-entailment alone, and predicts those two.
        run_identity: what the run that wrote it was, for resuming and comparing.
    """

    model_type = "syntaxbert"
    has_no_defaults_at_init = (
        True  # A checkpoint carries its own architecture, and not the default.
    )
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
    meaning_version: Any = None
    plugin: bool = False
    two_way: bool = False
    run_identity: Any = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {self.format_version}, and this code reads up "
                f"to {FORMAT_VERSION}. Upgrade syntaxbert."
            )
        if isinstance(self.encoder_config, dict):
            self.encoder_config = AutoConfig.for_model(**self.encoder_config)
        self.encoder_config = self.encoder_config or BertConfig()
        self.id2label: Any = getattr(self, "id2label", None) or dict(enumerate(LABELS))
        given_labels = len(self.id2label)
        super().__post_init__(**kwargs)
        self.label2id = {label: number for number, label in self.id2label.items()}
        self.auto_map = dict(AUTO_MAP)
        if not IS_REMOTE_CODE:
            # With this entry, `pipeline` would insist on remote code though ours is installed.
            self.__dict__.pop("custom_pipelines", None)
        if self.plugin and self.architecture not in ARCHITECTURES:
            return  # The file holds every setting. The model's loader asks for the code.
        self._fill_defaults()
        self.check_settings()
        label_sets = self.definition.backbone.label_sets
        if self.labels not in label_sets or kwargs.get("num_labels", given_labels) != given_labels:
            listed = " or ".join(", ".join(labels) for labels in label_sets)
            raise ValueError(f"The labels are always {listed}, in that order.")

    def _fill_defaults(self) -> None:
        encoder, definition = self.encoder_config, self.definition
        for name, default in definition.settings.items():
            if getattr(type(self), name, None) is not None:
                raise ValueError(
                    f'"{self.architecture}" has a setting "{name}", as every model does. Rename it.'
                )
            if getattr(self, name, None) is None:
                setattr(self, name, deepcopy(default))
        if self.meaning_version is None:
            self.meaning_version = 1
        if self.dropout is None:
            names = ("hidden_dropout_prob", "dropout", "classifier_dropout")
            self.dropout = next((getattr(encoder, n) for n in names if hasattr(encoder, n)), 0.0)
        limit = definition.backbone.limit(encoder)
        self.max_length = limit if self.max_length is None else self.max_length
        if self.max_length > limit:
            raise ValueError(f"max_length is {self.max_length}. The encoder takes {limit} at most.")
        if self.dependency_labels in LABEL_SETS and not self.dependency_vocabulary:
            self.dependency_vocabulary = dependency_clusters(self.dependency_labels)
        self.constituent_vocabulary = self.constituent_vocabulary or constituent_labels()
        self.role_vocabulary = self.role_vocabulary or role_tags()
        self.plugin = definition.is_plugin

    def check_settings(self) -> None:
        """Raise a ValueError for a setting that is out of range or does not fit the others."""
        definition = self.definition
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(
                    f'{name} "{getattr(self, name)}" is not one of {", ".join(choices)}.'
                )
        for name, least in MINIMA.items():
            if getattr(self, name) < least:
                raise ValueError(f"{name} is {getattr(self, name)}. It must be {least} or more.")
        has_no_depth = definition.derived or (definition.is_plugin and not definition.graph_stack)
        if has_no_depth and self.num_graph_layers != 1:
            raise ValueError(f"{self.architecture} has no graph layers. Drop num_graph_layers.")
        if self.structure_control != "none" and not self.layers:
            raise ValueError("This model reads no structure, so it takes no structure control.")
        if self.structure_control == "chain" and self.layers == ("frames",):
            raise ValueError('Roles have no "chain" control. Use "random" or "unlabelled".')

    def to_dict(self) -> dict[str, Any]:
        """Add the entries that let the Auto classes and `pipeline` find the bundled code."""
        return {**super().to_dict(), "auto_map": dict(AUTO_MAP), "custom_pipelines": PIPELINES}

    @property
    def definition(self) -> Architecture:
        """What was registered under the architecture's name."""
        if self.architecture in ARCHITECTURES:
            return ARCHITECTURES[self.architecture]
        fix = "Load your own with --plugins FILE, or import its file."
        if self.plugin:
            fix = (
                "To run the code that the checkpoint carries, pass --trust_remote_code, or "
                f"trust_remote_code=True in Python. {fix}"
            )
        raise ValueError(
            f'architecture "{self.architecture}" is not one of {", ".join(ARCHITECTURES)}. {fix}'
        )

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels, in the order of the logits."""
        return tuple(label for _, label in sorted(self.id2label.items()))

    @property
    def answers(self) -> tuple[str, ...]:
        """The labels that its predictions score."""
        return TWO_WAY if self.two_way else self.labels

    @property
    def hidden_size(self) -> int:
        """Width of the encoder and of the graph layers."""
        return self.encoder_config.hidden_size

    @property
    def uses_words(self) -> bool:
        """Whether wordpieces are pooled into words."""
        return bool(self.definition.layers)

    @property
    def layers(self) -> tuple[str, ...]:
        """The annotation layers that the model reads: dependencies, xpos, tree or frames."""
        is_off = self.definition.graph_stack and not self.num_graph_layers
        return () if is_off else self.definition.layers

    @property
    def input_groups(self) -> tuple[str, ...]:
        """The entries of `LAYER_INPUTS` that the model takes."""
        derived = self.definition.derived
        return (derived,) if derived else self.layers

    @property
    def arc_labels(self) -> list[str]:
        """The dependency labels that have an embedding, in id order."""
        return [UNKNOWN, *sorted(set(self.dependency_vocabulary.values()) - {UNKNOWN})]
