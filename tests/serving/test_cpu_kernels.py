import pytest
import torch
from torch.testing import assert_close

from syntaxbert.modeling_syntaxbert import cpu_kernels


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")
@pytest.mark.parametrize("shape", [(300, 200), (6, 50, 200)])
@pytest.mark.parametrize("bias", [True, False])
def test_linear_layers_give_the_same_values_and_gradients(shape, bias, monkeypatch):
    monkeypatch.setattr(cpu_kernels, "_HAS_WIDE_UNITS", True)
    torch.manual_seed(0)
    layer, values = torch.nn.Linear(200, 700, bias), torch.randn(shape, requires_grad=True)
    expected = layer(values)
    with cpu_kernels.fast_linear_layers(values):
        found = layer(values)
    assert type(found.grad_fn) is not type(expected.grad_fn)
    assert_close(found, expected)
    inputs = [values, *layer.parameters()]
    gradients = (torch.autograd.grad(each.square().mean(), inputs) for each in (found, expected))
    assert_close(*gradients)
