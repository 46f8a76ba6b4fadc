"""CUDA without a GPU, for Python. Importing this makes Lockstep the CUDA of this process and of its children.

It must come before PyTorch, Triton, Numba and their kin. No CUDA call is made until the program makes one.
"""

from . import _activation

_activation.activate()
