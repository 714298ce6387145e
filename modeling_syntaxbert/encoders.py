"""What differs between the supported encoder families. A new family is one entry."""

from dataclasses import dataclass, replace

from transformers import PreTrainedConfig


@dataclass(frozen=True, kw_only=True)
class EncoderFamily:
    """How to pack rows for an encoder, and how its stock classifier is built.

    Attributes:
        packing: how rows that share a sequence are kept apart. "mask" is a block mask, "windows"
            adds a sliding-window mask, and "layers" gives the mask to the layer stack directly.
            None runs the padded batch.
        variable_length: flash attention finds the rows from their position ids.
        offset_positions: positions start after the padding id, as in RoBERTa.
        dense: the stock classifier's hidden layer. `output` and `norm` name its other modules.
        activation: that layer's activation, or the config field that names it.
    """

    packing: str | None = "mask"
    variable_length: bool = False
    offset_positions: bool = False
    dense: str = "classifier.dense"
    output: str = "classifier.out_proj"
    norm: str | None = None
    activation: str = "tanh"


_ROBERTA = EncoderFamily(variable_length=True, offset_positions=True)
FAMILIES = {
    "bert": EncoderFamily(variable_length=True, dense="bert.pooler.dense", output="classifier"),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "electra": EncoderFamily(variable_length=True, activation="gelu"),
    "distilbert": EncoderFamily(dense="pre_classifier", output="classifier", activation="relu"),
    "deberta-v2": EncoderFamily(
        packing="layers", dense="pooler.dense", output="classifier", activation="pooler_hidden_act"
    ),
    "modernbert": EncoderFamily(
        packing="windows",
        dense="head.dense",
        output="classifier",
        norm="head.norm",
        activation="classifier_activation",
    ),
}


def family_of(encoder_config: PreTrainedConfig) -> EncoderFamily:
    """Return the encoder's family, or raise a ValueError that lists the supported ones."""
    if encoder_config.model_type not in FAMILIES:
        raise ValueError(
            f'Encoders of type "{encoder_config.model_type}" are not supported. '
            f"Choose one of type {', '.join(FAMILIES)}."
        )
    if getattr(encoder_config, "conv_kernel_size", 0) > 0:
        # DeBERTa-v2's convolution would read across the border between two packed rows.
        return replace(FAMILIES[encoder_config.model_type], packing=None)
    return FAMILIES[encoder_config.model_type]


def first_position(encoder_config: PreTrainedConfig) -> int:
    """Return the position id of a row's first piece."""
    return encoder_config.pad_token_id + 1 if family_of(encoder_config).offset_positions else 0
