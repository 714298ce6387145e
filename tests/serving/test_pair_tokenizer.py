import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from syntaxbert.preprocessing.stock_features import PairTokenizer
from tests.graft.conftest import stock

TEXTS = st.lists(st.sampled_from(["a", "owl", "the", "[SEP]", "</s>", "猫"]), min_size=1).map(
    " ".join
)


@pytest.fixture(scope="module", params=["bert", "roberta"])
def tokenizer(request):
    return stock(request.param)[1]


@settings(max_examples=50)
@given(TEXTS, TEXTS, st.integers(8, 20), st.sampled_from(["left", "right"]))
def test_a_pair_is_cut_as_its_tokenizer_cuts_it(tokenizer, first, second, limit, side):
    tokenizer.truncation_side = side
    expected = tokenizer(first, second, truncation=True, max_length=limit)
    found = PairTokenizer(tokenizer, limit)(first, second)
    assert found.inputs == dict(expected)
    assert found.truncated == (len(tokenizer(first, second).input_ids) > limit)
