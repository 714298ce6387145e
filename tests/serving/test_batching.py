from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close
from transformers import pipeline

import syntaxbert
from syntaxbert.inference.loading import load_base
from syntaxbert.inference.prediction import ACCELERATOR_TOKENS, CPU_TOKENS, token_batches
from tests.graft.conftest import stock
from tests.helpers import tiny
from tests.serving.conftest import PAIRS, P


@given(
    st.lists(st.integers(1, 2000), max_size=60),
    st.sampled_from([("cpu", CPU_TOKENS), ("cuda", ACCELERATOR_TOKENS)]),
    st.none() | st.integers(1, 9),
)
def test_batches_hold_every_row_once_and_are_full_within_the_budget(lengths, place, most):
    device, budget = place
    batches = list(token_batches(lengths, torch.device(device), most))
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    for batch in batches:
        longest = max(lengths[row] for row in batch)
        assert len(batch) == 1 or longest * len(batch) <= budget
        assert len(batch) <= (most or len(batch))
        assert batch is batches[-1] or len(batch) == most or longest * (len(batch) + 1) > budget


def test_probes_share_the_pairs_batch_and_batch_size_caps_the_rows(grafted, nli):
    sizes = []
    hook = grafted.syntaxbert.encoder.register_forward_hook(
        lambda module, inputs, output: sizes.append(len(output.logits))
    )
    nli(PAIRS[:2] * 50)
    nli(PAIRS[:2], batch_size=3)
    pipeline("syntax-nli", model=grafted, batch_size=2)(PAIRS[:2])
    syntaxbert.CrossEncoder(grafted).predict(PAIRS[:2], batch_size=3)
    hook.remove()
    assert sizes == [4, 3, 1, 2, 2, 3, 1]


def test_the_pipeline_gives_the_checkpoints_own_logits(grafted, nli):
    expected = grafted(**grafted.processor(PAIRS)).logits.detach()
    found = nli(PAIRS, top_k=None, function_to_apply="none")
    by_label = [{each["label"]: each["score"] for each in row} for row in found]
    logits = [[row[label] for label in grafted.config.labels] for row in by_label]
    assert_close(torch.tensor(logits), expected, atol=1e-5, rtol=0)
    assert [row[0]["truncated"] for row in found] == [False] * 4 + [True, False]


def test_any_nli_model_loads_as_a_base(base, grafted, checkpoint):
    classifier, tokenizer = stock()
    expected = classifier(**tokenizer(P, P, return_tensors="pt")).logits[:, [1, 2, 0]].detach()
    for loaded in (load_base(base), load_base(classifier, tokenizer), load_base(grafted)):
        assert loaded.labels == ("entailment", "neutral", "contradiction")
        assert_close(loaded([(P, P)]), expected)
        assert loaded([]).shape == (0, 3)
        assert loaded.fits(P, P) and not loaded.fits(P * 30, P)
    own = syntaxbert.CrossEncoder(checkpoint).predict([(P, P)], convert_to_tensor=True)
    assert_close(load_base(checkpoint)([(P, P)]), own)


@pytest.mark.parametrize("architecture", ["graft", "dc"])
def test_eight_threads_get_the_answers_of_one(architecture, nli):
    if architecture == "dc":
        model, processor = tiny("dc", parser="spacy")
        nli = syntaxbert.SyntaxNliPipeline(model, processor=processor)
    encoder = syntaxbert.CrossEncoder(nli)
    pairs = [*PAIRS[:4], ("The owl ran. " * 30, P)]

    def work(number):
        pair = pairs[number % len(pairs)]
        limit = 16 if number % 3 else None
        return nli(pair, top_k=None, max_length=limit), encoder.predict(pair).tolist()

    expected = list(map(work, range(15)))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(30))) == expected * 2
