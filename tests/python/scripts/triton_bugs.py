"""Mistakes that a GPU hides, each beside its cure. The arguments name one, and `cured` asks for the cure."""

import sys

import torch
import triton
import triton.language as tl


@triton.jit
def accumulate(x, total, n, WIDTH: tl.constexpr):
    i = tl.program_id(0) * WIDTH + tl.arange(0, WIDTH)
    tl.store(total + i, tl.load(total + i, i < n) + tl.load(x + i, i < n), i < n)


def uninitialized(cured):
    x = torch.ones(1000, device="cuda")
    total = torch.zeros_like(x) if cured else torch.empty_like(x)
    accumulate[(4,)](x, total, 1000, 256)
    return total.sum().item()


def race(cured):
    x, total, side = torch.ones(1000, device="cuda"), torch.zeros(1000, device="cuda"), torch.cuda.Stream()
    torch.cuda.synchronize()
    x.mul_(2)
    if cured:
        side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        accumulate[(4,)](x, total, 1000, 256)
    torch.cuda.synchronize()
    return total.sum().item()


for name in sys.argv[1:]:
    if name != "cured":
        globals()[name]("cured" in sys.argv)
print("ok")
