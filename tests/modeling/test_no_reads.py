"""A forward pass that never waits on the host, and graphs for export."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from tests.helpers import ARCHITECTURES, pairs, random_rows, tiny


def collated(processor, rows):
    return processor.collator([processor.featurizer(row)[0] for row in rows])


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_no_value_is_read_back(architecture):
    """A tensor on the meta device has no values, so any read fails."""
    model, processor = tiny(architecture)
    batch = {name: each.to("meta") for name, each in collated(processor, pairs(8)).items()}
    assert model.to("meta").train()(**batch).logits.shape == (8, 3)
    with pytest.raises((RuntimeError, NotImplementedError)):
        model(**{name: batch[name] for name in processor(pairs(8)) if name in batch})


@pytest.mark.parametrize("architecture", ["dc", "sembert"])
@given(rows=st.lists(random_rows(), min_size=1, max_size=5), data=st.data())
def test_a_measured_batch_can_be_reordered_cut_and_repeated(architecture, rows, data):
    model, processor = tiny(architecture)
    chosen = st.lists(st.sampled_from(range(len(rows))), min_size=1).filter(
        lambda each: len(each) != len(rows)
    )
    order = data.draw(st.permutations(range(len(rows))) | chosen)
    batch = {name: each[order] for name, each in collated(processor, rows).items()}
    assert_close(model(**batch).logits, model(**processor(rows)).logits[order], atol=1e-4, rtol=0)


@pytest.mark.parametrize("architecture", ["bert", "dc"])
def test_export_with_a_dynamic_batch_and_length(architecture):
    model, processor = tiny(architecture)
    first, second = (
        dict(processor([row | {"label": None} for row in rows])) for rows in (pairs(3), pairs(7, 1))
    )
    shapes = {name: [torch.export.Dim.DYNAMIC] * 2 for name in first}
    exported = torch.export.export(model, (), first, dynamic_shapes=shapes).module()
    assert first["input_ids"].shape[1] != second["input_ids"].shape[1]
    assert_close(exported(**second).logits, model(**second).logits, atol=1e-4, rtol=0)
