from copy import deepcopy

import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModelForSequenceClassification

from syntaxbert.modeling_syntaxbert.near_positions import NearAttention, use_near_positions
from tests.helpers import encoder_config


@pytest.mark.parametrize(
    ("settings", "is_switched"),
    [
        ({"position_buckets": 32, "share_att_key": True}, True),
        ({"position_buckets": -1, "max_relative_positions": 20}, True),
        ({"position_buckets": 32, "max_relative_positions": 20}, False),
        ({"relative_attention": False}, False),
    ],
)
def test_deberta_gives_the_stock_logits_at_every_length(settings, is_switched):
    torch.manual_seed(0)
    config = encoder_config("deberta-v2", **settings)
    stock = AutoModelForSequenceClassification.from_config(config).eval()
    use_near_positions(near := deepcopy(stock))
    assert any(isinstance(each, NearAttention) for each in near.modules()) == is_switched
    for length in (1, 2, 15, 16, 17, 19, 20, 21, 31, 32, 33, 96):
        ids = torch.randint(1, config.vocab_size, (2, length))
        with torch.no_grad():
            assert_close(near(ids).logits, stock(ids).logits)
