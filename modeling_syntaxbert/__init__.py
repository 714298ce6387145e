"""The configuration and the models. Importing this package registers them with the Auto classes."""

from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

from syntaxbert.modeling_syntaxbert.configuration_syntaxbert import SyntaxBertConfig
from syntaxbert.modeling_syntaxbert.modeling_syntaxbert import (
    SyntaxBertForSequenceClassification,
    SyntaxBertModel,
)

__all__ = ["SyntaxBertConfig", "SyntaxBertForSequenceClassification", "SyntaxBertModel"]

AutoConfig.register(SyntaxBertConfig.model_type, SyntaxBertConfig, exist_ok=True)
AutoModel.register(SyntaxBertConfig, SyntaxBertModel, exist_ok=True)
AutoModelForSequenceClassification.register(
    SyntaxBertConfig, SyntaxBertForSequenceClassification, exist_ok=True
)
