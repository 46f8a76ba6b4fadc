"""The operators that PyTorch uses only on a GPU, or otherwise there, in terms of those that the CPU has."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

aten = torch.ops.aten
_kernels: dict[str, Callable[..., Any]] = {}
_library = torch.library.Library("aten", "IMPL")


def register() -> None:
    for name, kernel in _kernels.items():
        _library.impl(name, kernel, "CUDA")


def _kernel(name: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return lambda function: _kernels.setdefault(name, function)


def _wide(tensor: Tensor) -> Tensor:
    return tensor.float() if tensor.dtype in (torch.half, torch.bfloat16) else tensor


@_kernel("native_dropout")
def _dropout(x: Tensor, p: float, train: bool | None) -> tuple[Tensor, Tensor]:
    """The CPU's would draw from the CPU's generator."""
    if train is False:
        return x.clone(), torch.ones_like(x, dtype=torch.bool)
    kept = torch.empty_like(x, dtype=torch.bool).bernoulli_(1 - p)
    return (_wide(x) * kept * (0 if p == 1 else 1 / (1 - p))).to(x.dtype), kept


def _softmax(into: Any, x: Tensor, dim: int, half_to_float: bool) -> Tensor:
    x = x.float() if half_to_float else x
    return into(x, dim, False, out=x.new_empty(x.shape))


def _softmax_backward(into: Any, gradient: Tensor, output: Tensor, dim: int, dtype: torch.dtype) -> Tensor:
    return into(gradient, output, dim, gradient.dtype, gradient.new_empty(gradient.shape)).to(dtype)


_kernels["_softmax"] = functools.partial(_softmax, aten._softmax.out)
_kernels["_log_softmax"] = functools.partial(_softmax, aten._log_softmax.out)
_kernels["_softmax_backward_data"] = functools.partial(
    _softmax_backward, lambda *given: aten._softmax_backward_data.out(*given[:-1], grad_input=given[-1])
)
_kernels["_log_softmax_backward_data"] = functools.partial(
    _softmax_backward, lambda *given: aten._log_softmax_backward_data.out(*given[:-1], out=given[-1])
)
for _library_name in ("cudnn", "miopen"):
    _kernels[f"_use_{_library_name}_ctc_loss"] = _kernels[f"_use_{_library_name}_ctc_loss.Tensor"] = lambda *_: False


def _product(product: Any, count: int, *given: Any, **scales: Any) -> Tensor:
    """One that is given the type of its result."""
    return product(*map(_wide, given[:count]), **scales).to(given[count])


for _name, _count in (("mm", 2), ("bmm", 2), ("addmm", 3), ("baddbmm", 3)):
    _kernels[f"{_name}.dtype"] = functools.partial(_product, getattr(torch, _name), _count)


def _biased(gates: Tensor, bias: Tensor | None) -> Tensor:
    return gates if bias is None else gates + bias


@_kernel("_thnn_fused_lstm_cell")
def _lstm_cell(
    inputs: Tensor, hidden: Tensor, cell: Tensor, input_bias: Tensor | None = None, hidden_bias: Tensor | None = None
) -> tuple[Tensor, Tensor, Tensor]:
    i, f, g, o = (_biased(inputs, input_bias) + _biased(hidden, hidden_bias)).chunk(4, 1)
    i, f, g, o = i.sigmoid(), f.sigmoid(), g.tanh(), o.sigmoid()
    cell = f * cell + i * g
    return o * cell.tanh(), cell, torch.cat([i, f, g, o], 1)


@_kernel("_thnn_fused_lstm_cell_backward_impl")
def _lstm_cell_backward(
    d_hidden: Tensor | None, d_cell: Tensor | None, old: Tensor, cell: Tensor, saved: Tensor, has_bias: bool
) -> tuple[Tensor, Tensor, Tensor | None]:
    i, f, g, o = saved.chunk(4, 1)
    d_hidden = torch.zeros_like(cell) if d_hidden is None else d_hidden
    squashed = cell.tanh()
    d = _biased(d_hidden * o * (1 - squashed**2), d_cell)
    gates = torch.cat(
        [d * g * i * (1 - i), d * old * f * (1 - f), d * i * (1 - g**2), d_hidden * squashed * o * (1 - o)], 1
    )
    return gates, d * f, gates.sum(0) if has_bias else None


@_kernel("_thnn_fused_gru_cell")
def _gru_cell(
    inputs: Tensor, hidden: Tensor, old: Tensor, input_bias: Tensor | None = None, hidden_bias: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    input_r, input_z, input_n = _biased(inputs, input_bias).chunk(3, 1)
    hidden_r, hidden_z, hidden_n = _biased(hidden, hidden_bias).chunk(3, 1)
    r, z = (input_r + hidden_r).sigmoid(), (input_z + hidden_z).sigmoid()
    n = (input_n + r * hidden_n).tanh()
    return n + z * (old - n), torch.cat([r, z, n, old, hidden_n], 1)


@_kernel("_thnn_fused_gru_cell_backward")
def _gru_cell_backward(d: Tensor, saved: Tensor, has_bias: bool) -> tuple[Tensor | None, ...]:
    r, z, n, old, hidden_n = saved.chunk(5, 1)
    d_n = d * (1 - z) * (1 - n**2)
    d_r, d_z = d_n * hidden_n * r * (1 - r), d * (old - n) * z * (1 - z)
    inputs, hidden = torch.cat([d_r, d_z, d_n], 1), torch.cat([d_r, d_z, d_n * r], 1)
    return inputs, hidden, d * z, *((inputs.sum(0), hidden.sum(0)) if has_bias else (None, None))
