import pytest
import torch
from transformers import AutoConfig, AutoModelForSequenceClassification, RobertaTokenizer

from tests.helpers import LETTERS, encoder_config, tiny_tokenizer

NLI = ("contradiction", "entailment", "neutral")


def stock(kind="bert", labels=NLI):
    """Return a random stock classifier and its tokenizer."""
    torch.manual_seed(0)
    tokenizer, names = tiny_tokenizer(), {"id2label": dict(enumerate(labels))}
    if kind in ("roberta", "bart"):
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *LETTERS, *LETTERS.upper(), *"Ġ.'"]
        tokenizer = RobertaTokenizer(vocab={p: n for n, p in enumerate(pieces)}, merges=[])
        names["pad_token_id"] = 1
    if kind == "bart":
        sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
        sizes = {f"{part}_{k}": v for part in ("encoder", "decoder") for k, v in sizes.items()}
        sizes |= {"vocab_size": 64, "d_model": 16, "max_position_embeddings": 96, "init_std": 0.2}
        config = AutoConfig.for_model(kind, **sizes, **names)
    else:
        config = encoder_config(kind, hidden_dropout_prob=0.3, **names)
    tokenizer.model_max_length = 90
    return AutoModelForSequenceClassification.from_config(config).eval(), tokenizer


def saved(folder, *arguments):
    for part in stock(*arguments):
        part.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    """The folder of a random stock classifier."""
    return saved(tmp_path_factory.mktemp("base"))
