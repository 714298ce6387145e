"""The head of Transformers' own classifier for an encoder: `bert`'s, and one that is kept."""

from copy import copy, deepcopy

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, PreTrainedConfig
from transformers.modeling_outputs import BaseModelOutputWithPoolingAndCrossAttentions as Output


def head_parts(classifier: nn.Module, encoder: nn.Module) -> dict[str, str]:
    """Find the `output` layer of a classifier's head, and any `dense` and `norm` before it."""
    pooler = getattr(encoder, "pooler", None) or nn.Identity()
    inside = set(encoder.modules()) - set(pooler.modules())
    modules = classifier.named_modules()
    *hidden, (output, _) = (
        (path, each) for path, each in modules if hasattr(each, "weight") and each not in inside
    )
    parts = {"dense" if isinstance(each, nn.Linear) else "norm": path for path, each in hidden}
    return parts | {"output": output}


class _GivenStates(nn.Module):
    """Stands for a classifier's encoder, whose states then arrive as `inputs_embeds`."""

    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.pooler = getattr(encoder, "pooler", None)

    def forward(self, *_: object, inputs_embeds: Tensor, **__: object) -> object:
        if isinstance(self.pooler, nn.Linear):  # ALBERT's is no module of its own.
            pooled = self.pooler(inputs_embeds[:, 0]).tanh()
        else:
            pooled = self.pooler(inputs_embeds) if self.pooler else None
        return Output(last_hidden_state=inputs_embeds, pooler_output=pooled)


def _with_part(module: nn.Module, path: str, part: nn.Module) -> nn.Module:
    """Return a shallow copy of a module that has `part` at `path`. Threads share the original."""
    name, _, rest = path.partition(".")
    inner = _with_part(module.get_submodule(name), rest, part) if rest else part
    module = copy(module)
    module._modules = module._modules | {name: inner}
    return module


class StockHead(nn.Module):
    """Runs the stock classifier from the encoder's states up to its output layer.

    The weights are stored as `dense` and `norm`, whatever the encoder's family calls them. Under
    `plain_head` it has none, and gives the mean of the pieces.
    """

    def __init__(self, config: PreTrainedConfig) -> None:
        super().__init__()
        self.paths: dict[str, str] = {}
        self.output_size, self.has_bias, self.is_plain = config.hidden_size, True, config.plain_head
        if self.is_plain:
            return
        with torch.device("meta"):
            stock = AutoModelForSequenceClassification.from_config(
                deepcopy(config.encoder_config), attn_implementation="eager"
            )
        stock.config.pad_token_id = 0  # A decoder finds its last piece in the ids, given the mask.
        self.paths = head_parts(stock, stock.base_model)
        output = self.paths.pop("output")
        self.output_size = stock.get_submodule(output).in_features
        self.has_bias = stock.get_submodule(output).bias is not None
        for name, path in self.paths.items():
            part = deepcopy(stock.get_submodule(path)).to_empty(device=torch.empty(0).device)
            part.to(torch.get_default_dtype()).reset_parameters()
            self.add_module(name, part)
        stock.set_submodule(output, nn.Identity())
        stock.set_submodule(stock.base_model_prefix, _GivenStates(stock.base_model))
        vars(self)["outline"] = stock.eval()  # It has no weights, so it is no submodule.

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Summarise `[batch, pieces, hidden]` states."""
        mask = batch["attention_mask"]
        if self.is_plain:
            return {"pooler_output": (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)}
        stock = vars(self)["outline"]
        for name, path in self.paths.items():
            stock = _with_part(stock, path, getattr(self, name))
        inputs = {"input_ids": mask.long(), "attention_mask": mask, "inputs_embeds": states}
        return {"pooler_output": stock(**inputs, return_dict=True).logits}


class KeptClassifier(StockHead):
    """The whole head of the classifier that a model started from."""

    def __init__(self, config: PreTrainedConfig) -> None:
        super().__init__(config)
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(self.output_size, config.num_labels, self.has_bias)

    def forward(self, states: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Return its `logits`."""
        summary = super().forward(states, batch)["pooler_output"]
        return {"logits": self.output(self.dropout(summary))}
