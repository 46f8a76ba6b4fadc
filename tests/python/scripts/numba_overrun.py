"""A Numba kernel with no bounds guard. Alone it prints "ok"."""

import numpy as np
from numba import cuda


@cuda.jit
def double(x):
    x[cuda.grid(1)] *= 2


x = cuda.to_device(np.ones(100, np.float32))
double[1, 128](x)
assert x.copy_to_host().sum() == 200
print("ok")
