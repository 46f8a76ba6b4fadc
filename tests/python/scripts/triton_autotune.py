"""Prints the time in microseconds that Triton's autotuner finds for each configuration, and which one it chooses."""

import torch
import triton
import triton.language as tl


@triton.autotune(
    [triton.Config({"WIDTH": width}, num_warps=warps) for width, warps in ((32, 1), (128, 4), (1024, 4))], []
)
@triton.jit
def add(a, b, out, n, WIDTH: tl.constexpr):
    i = tl.program_id(0) * WIDTH + tl.arange(0, WIDTH)
    tl.store(out + i, tl.load(a + i, i < n) + tl.load(b + i, i < n), i < n)


@triton.autotune([triton.Config({"ROWS": r, "COLUMNS": c}) for r, c in ((1, 128), (128, 1), (32, 32))], [])
@triton.jit
def transpose(x, out, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    j = tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS)[None, :]
    tl.store(out + j * n + i, tl.load(x + i * n + j))


@triton.autotune([triton.Config({"TILE": tile}) for tile in (16, 32, 64)], [])
@triton.jit
def product(a, b, c, n, TILE: tl.constexpr):
    i = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    j = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, n, 32):
        k = start + tl.arange(0, 32)
        total = tl.dot(tl.load(a + i * n + k[None, :]), tl.load(b + k[:, None] * n + j), total)
    tl.store(c + i * n + j, total)


n = 1024
x = torch.randn(2 * n, 2 * n, device="cuda")
out, halves = torch.empty_like(x), x[:n, :n].half().contiguous()
add[lambda meta: (x.numel() // meta["WIDTH"],)](x, x, out, x.numel())
transpose[lambda meta: (2 * n // meta["ROWS"], 2 * n // meta["COLUMNS"])](x, out, 2 * n)
assert torch.equal(out, x.T)
product[lambda meta: (n // meta["TILE"],) * 2](halves, halves, out, n)
for kernel in (add, transpose, product):
    times = [round(1000 * quantiles[0], 1) for quantiles in kernel.configs_timings.values()]
    print(kernel.base_fn.__name__, kernel.configs.index(kernel.best_config), *times)
