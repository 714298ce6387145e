"""Every setting that changes the logits."""

from collections.abc import Iterable
from copy import copy, deepcopy
from typing import Any, ClassVar, Self

from transformers import CONFIG_MAPPING, AutoConfig, BertConfig, PreTrainedConfig

from syntaxbert.core.errors import check_names

from .architectures import ARCHITECTURES, Architecture
from .bundling import ENTRY, IS_REMOTE_CODE, is_plugin
from .publishing import PublicPush
from .stock_labels import read_base_labels
from .vocabularies import (
    LABEL_SETS,
    LABELS,
    MULTI_LABEL,
    POLARITIES,
    SINGLE_LABEL,
    STANCES,
    TWO_WAY,
    UNKNOWN,
    constituent_labels,
    dependency_clusters,
    role_tags,
)

FORMAT_VERSION = 1
GRAFT_MAX_WORDS = 100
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
    "graph_size": 1,
    "fidelity_loss": 0,
    "margin": 0,
}
_FILLED_IN = ("max_words", "graph_order", "carry")  # Their defaults depend on other settings.
_OF_SOME_ARCHITECTURES = ("compare_words", "graph_size", "encoder_layers")
_STOCK_SETTINGS = ("attn_implementation", "model_type", "name_or_path", "torch_dtype")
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


class SyntaxBertConfig(PublicPush, PreTrainedConfig):
    """Settings of a SyntaxBERT model.

    Args:
        encoder_config: the pretrained encoder's own config.
        architecture: a registered name. Its own `settings` are fields too.
        num_graph_layers: depth of the graph stack. Zero leaves word pooling and co-attention.
        dependency_labels: fine, mid, coarse or none.
        graph_order: for dc, con_first as in the thesis, or dep_first as under `compare_words`.
        carry: for dc, the constant in g * con + (carry - g) * dep. By default the thesis's 0,
            and 1 under `compare_words`.
        num_frames: role frames kept for each sentence.
        role_size: width of role tag embeddings.
        comparison_size: for align, the width of each piece of evidence.
        reading_loss: for align, the weight in training of the loss of the encoder's reading alone.
            Zero also gives the reading's layers the head's learning rate.
        word_pooling: mean, or SemBERT's conv.
        dropout: in the new layers. By default the encoder's hidden dropout, and none under
            `compare_words`.
        max_words: words kept for each side. By default only `max_length` cuts. A graft leaves
            longer sides to its base, by default those past 100 words.
        max_length: wordpieces kept for each pair. By default, the encoder's limit.
        structure_control: none, or the control that replaces the true structure.
        control_seed: seed of the random control and of `shuffle_words`.
        shuffle_words: permute each side's words, leaving the structure where it was.
        pack_rows: run the encoder on packed rows. It changes the speed and not the result.
        parser: the parser for raw text, with `parser_model`. `srl` is the role labeller.
        language: of its text, as a code such as nl. Raw text goes to a parser of that language.
        layer_sources: where each layer of the training rows came from.
        meaning_version: the version of the linguistic rules and of the parser conversion. It is 1
            unless the architecture asks for another.
        plugin: whether the architecture comes from outside the package.
        two_way: it was trained on entailment and non-entailment alone, and predicts those two.
        merged_logits: its classifier has three outputs, and the last two make one logit.
        run_identity: what the run that wrote it was, for resuming and comparing.
        text_columns: the data's columns of text. With one, the model reads single texts.
        keep_classifier: add the new layers' logits to those of the classifier that it started from.
        compare_words: for the papers' five, align the words before the structure layers and
            compare them one by one after, in place of the paper's readout.
        freeze_encoder: train only the new layers. On a stock NLI classifier, the papers' five then
            correct its logits.
        encoder_layers: for the papers' five, the encoder's layers that they read, from 1, or as
            first, middle and last. By default the last.
        graph_size: their width. By default the encoder's.

    `num_labels`, `id2label` and `problem_type` are as in stock models. The default is NLI.
    """

    model_type = "syntaxbert"
    has_no_defaults_at_init = (
        True  # A checkpoint carries its own architecture, and not the default.
    )
    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}
    polarity_vocabulary: ClassVar[tuple[str, ...]] = POLARITIES
    stance_vocabulary: ClassVar[tuple[str, ...]] = STANCES
    compare_words: ClassVar[bool | None] = None  # A setting of the architectures that have it.
    encoder_layers: ClassVar[Any] = None  # Likewise, as are the next two.
    graph_size: ClassVar[int | None] = None
    base_labels: ClassVar[Any] = None
    # The type of the encoder's weights in ONNX, and the classes that a frozen base brings with it.
    exported: ClassVar[str | None] = None
    base_code: ClassVar[dict[str, str] | None] = None
    plain_head: ClassVar[bool] = False  # The encoder has no stock head that we can run.

    encoder_config: Any = None
    architecture: str = "dc"
    num_graph_layers: int = 1
    dependency_labels: str = "fine"
    graph_order: Any = None
    carry: Any = None
    num_frames: int = 3
    role_size: int = 10
    word_pooling: str = "mean"
    dropout: Any = None
    max_words: Any = None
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
    merged_logits: bool = False
    run_identity: Any = None
    text_columns: list[str] | None = None
    keep_classifier: bool = False
    freeze_encoder: bool = False
    language: str = "en"

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This checkpoint has format version {self.format_version}, and this code reads up "
                f"to {FORMAT_VERSION}. Upgrade syntaxbert."
            )
        if isinstance(self.encoder_config, dict):
            # Such a base's own class waits for the model's loader, or is never needed.
            has_own_class = kwargs.get("base_code") or kwargs.get("exported")
            is_known = self.encoder_config.get("model_type") in CONFIG_MAPPING
            make = PreTrainedConfig if has_own_class and not is_known else AutoConfig.for_model
            self.encoder_config = make(**self.encoder_config)
        self.encoder_config = self.encoder_config or BertConfig()
        self.id2label: Any = self._choose_labels(kwargs.pop("num_labels", None))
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
        if "auto_map" not in kwargs:  # A saved config may hold anything.
            known = [*dir(type(self)), *_STOCK_SETTINGS, *self.definition.settings]
            check_names(kwargs, known, f"setting of {self.architecture}")

    def _choose_labels(self, count: int | None) -> dict[Any, str]:
        named = self.id2label or {n: label for label, n in (self.label2id or {}).items()}
        if named and (count not in (None, len(named)) or len(set(named.values())) < len(named)):
            raise ValueError(f"id2label must name {count or len(named)} different labels.")
        count = (1 if self.problem_type == "regression" else None) if count is None else count
        if named or (count in (None, len(LABELS)) and self.problem_type in (None, SINGLE_LABEL)):
            return named or dict(enumerate(LABELS))
        if not count or count < 1:
            raise ValueError("Give num_labels, as 1 or more.")
        return {number: f"LABEL_{number}" for number in range(count)}

    def _fill_defaults(self) -> None:
        encoder, definition = self.encoder_config, self.definition
        for name, default in definition.settings.items():
            if name in _FILLED_IN or getattr(type(self), name, None) is not None:
                raise ValueError(
                    f'"{self.architecture}" has a setting "{name}", as every model does. Rename it.'
                )
            if getattr(self, name, None) is None:
                setattr(self, name, deepcopy(default))
        self.update(definition.installed)
        if self.meaning_version is None:
            self.meaning_version = 1
        if self.max_words is None and definition.backbone.is_frozen:
            self.max_words = GRAFT_MAX_WORDS
        if self.encoder_layers or self.graph_size is not None or self.corrects_base:
            self.update({"encoder_layers": self.layer_numbers(self.encoder_layers or ["last"])})
        # These two let dc start as dep, which learns steadily under compare_words.
        if self.graph_order is None:
            self.graph_order = "dep_first" if self.compare_words else "con_first"
        if self.carry is None:
            self.carry = 1.0 if self.compare_words else 0.0
        if self.dropout is None and self.compare_words:
            self.dropout = 0.0  # It would make equal words differ.
        if self.dropout is None:
            names = ("hidden_dropout_prob", "dropout", "classifier_dropout")
            rates = (getattr(encoder, name) for name in names if hasattr(encoder, name))
            self.dropout = next(rates, None) or 0.0
        if self.dependency_labels in LABEL_SETS and not self.dependency_vocabulary:
            self.dependency_vocabulary = dependency_clusters(self.dependency_labels)
        self.constituent_vocabulary = self.constituent_vocabulary or constituent_labels()
        self.role_vocabulary = self.role_vocabulary or role_tags()
        self.plugin = is_plugin(definition.source)

    def layer_numbers(self, names: Iterable[int | str]) -> list[int]:
        """Return the encoder's layers that these stand for, each once and in order."""
        depth = self.encoder_config.num_hidden_layers
        known = {str(number): number for number in range(1, depth + 1)}
        known |= {"first": 1, "middle": (depth + 1) // 2, "last": depth}
        if unknown := [name for name in names if str(name) not in known]:
            raise ValueError(
                f"encoder_layers has {unknown[0]}. Give 1 to {depth}, or first, middle or last."
            )
        return sorted({known[str(name)] for name in names})

    def check_settings(self) -> None:
        """Raise a ValueError for a setting that is out of range or does not fit the others."""
        definition = self.definition
        limit = definition.backbone.limit(self.encoder_config)
        self.max_length = limit if self.max_length is None else self.max_length
        self.max_words = self.max_length if self.max_words is None else self.max_words
        if self.max_length > limit:
            raise ValueError(f"max_length is {self.max_length}. The encoder takes {limit} at most.")
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(
                    f'{name} "{getattr(self, name)}" is not one of {", ".join(choices)}.'
                )
        for name, least in MINIMA.items():
            if (value := getattr(self, name, None)) is not None and value < least:
                raise ValueError(f"{name} is {value}. It must be {least} or more.")
        has_no_depth = definition.derived or (self.plugin and not definition.graph_stack)
        if has_no_depth and self.num_graph_layers != 1:
            raise ValueError(f"{self.architecture} has no graph layers. Drop num_graph_layers.")
        if self.structure_control != "none" and not self.layers:
            raise ValueError("This model reads no structure, so it takes no structure control.")
        if self.structure_control == "chain" and self.layers == ("frames",):
            raise ValueError('Roles have no "chain" control. Use "random" or "unlabelled".')
        if definition.needs_english and self.language != "en":
            raise ValueError(f'{self.architecture} needs English, and not "{self.language}".')
        if len(self.text_columns or "a") > 2:
            raise ValueError("text_columns must name one column of text, or two.")
        if self.single_text and (definition.derive or definition.featurizer):
            raise ValueError(f"{self.architecture} compares two texts. Give two text columns.")
        for name in _OF_SOME_ARCHITECTURES:
            if getattr(self, name) and name not in definition.settings:
                raise ValueError(f"{self.architecture} has no setting {name}. Drop it.")
        if self.corrects_base and not self.freeze_encoder:
            raise ValueError("Its layers correct a frozen classifier. Keep freeze_encoder on.")
        if self.compare_words and self.single_text:
            raise ValueError("compare_words aligns two texts. Give two text columns, or drop it.")
        if definition.backbone.label_sets and not self.is_nli:
            listed = " or ".join(", ".join(labels) for labels in definition.backbone.label_sets)
            raise ValueError(f"The labels of {self.architecture} are {listed}, in that order.")

    def merge_logits(self, merged: bool) -> None:
        """Make a three-way classifier answer with two logits, or with its three again."""
        self.merged_logits = merged
        self.id2label = dict(enumerate(TWO_WAY if merged else LABELS))
        self.label2id = {label: number for number, label in self.id2label.items()}

    def unmerged(self) -> Self:
        """Return the config with one label for each of the classifier's outputs."""
        if not self.is_merged:
            return self
        config = copy(self)
        config.merge_logits(False)
        return config

    def to_dict(self) -> dict[str, Any]:
        """Add the entries that let the Auto classes and `pipeline` find the bundled code."""
        return {**super().to_dict(), "auto_map": dict(AUTO_MAP), "custom_pipelines": PIPELINES}

    def _get_generation_parameters(self) -> dict[str, Any]:
        """Transformers 5.17 takes `max_length` for a setting of generation, and refuses to save."""
        return {}

    def to_diff_dict(self) -> dict[str, Any]:
        """Always name the labels. The stock file leaves out two unnamed ones, as its default."""
        return super().to_diff_dict() | {"id2label": self.id2label, "label2id": self.label2id}

    @property
    def definition(self) -> Architecture:
        """What was registered under the architecture's name."""
        if self.architecture in ARCHITECTURES:
            definition = ARCHITECTURES[self.architecture]
            return definition.correcting() if self.base_labels else definition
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
    def corrects_base(self) -> bool:
        """Whether it is one of the papers' five, on a frozen NLI classifier."""
        return bool(self.base_labels and self.definition.on_classifier)

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels, in the order of the logits."""
        return tuple(label for _, label in sorted(self.id2label.items()))

    @property
    def unclear_ids(self) -> tuple[int, ...]:
        """The class numbers that the NLI classifier which it started from reads otherwise."""
        try:
            theirs = read_base_labels(self.encoder_config, self.base_labels)
        except ValueError:  # It started from no such classifier.
            return ()
        both = enumerate(zip(theirs, self.labels, strict=False))
        return tuple(number for number, (their, own) in both if their != own)

    @property
    def is_nli(self) -> bool:
        """Whether the task is NLI, with its two-way rule."""
        return self.labels in (LABELS, TWO_WAY) and self.problem_type in (None, SINGLE_LABEL)

    @property
    def is_merged(self) -> bool:
        """Whether `merged_logits` applies. New labels, given as it loads, end that."""
        return self.merged_logits and self.labels == TWO_WAY

    @property
    def is_regression(self) -> bool:
        """Whether the logits are the predicted values themselves."""
        is_single = len(self.id2label) == 1 and self.problem_type != MULTI_LABEL
        return is_single or self.problem_type == "regression"

    @property
    def single_text(self) -> bool:
        """Whether it reads one text, and not a pair."""
        return len(self.text_columns or ()) == 1

    @property
    def answers(self) -> tuple[str, ...]:
        """The labels that its predictions score."""
        return TWO_WAY if self.two_way and self.is_nli else self.labels

    @property
    def hidden_size(self) -> int:
        """Width of the encoder."""
        return self.encoder_config.hidden_size

    @property
    def word_size(self) -> int:
        """Width of the structure layers."""
        return self.graph_size or self.hidden_size

    @property
    def vocab_size(self) -> int:
        """The number of the encoder's wordpieces."""
        return self.encoder_config.vocab_size

    @vocab_size.setter
    def vocab_size(self, size: int) -> None:
        self.encoder_config.vocab_size = size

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
