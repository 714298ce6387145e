"""`stock`: any NLI classifier as it is, so that the commands can score it."""

from syntaxbert.inference.frozen_runner import FrozenRunner
from syntaxbert.modeling_syntaxbert.architectures import register_architecture
from syntaxbert.modeling_syntaxbert.frozen_base import FrozenBase, StockReadout
from syntaxbert.preprocessing.stock_features import StockFeaturizer

register_architecture(
    "stock",
    StockReadout,
    layers=(),
    settings={"base_labels": ""},
    inputs={"base_answers": ("answers", 0.0)},
    backbone=FrozenBase(),
    featurizer=StockFeaturizer,
    runner=FrozenRunner,
)
