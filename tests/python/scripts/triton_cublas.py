"""The binding of cuBLAS that Triton's tutorials compare with, which opens that library from C++."""

import torch
from triton._C.libtriton import nvidia

blas = nvidia.cublas.CublasLt(torch.empty(1 << 20, device="cuda", dtype=torch.uint8))
a, b = (torch.randint(-3, 4, (32, 64), device="cuda").half() for _ in range(2))
c = torch.empty(32, 32, device="cuda", dtype=torch.half)
blas.matmul(a, b, c)
assert torch.equal(c, a @ b.T)
print("ok")
