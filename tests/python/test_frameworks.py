"""Numba, tinygrad, CuPy and notebooks."""

import pytest


def test_numba(script):
    assert script("numba_kernels.py") == "ok\n"


def test_check_names_numbas_lines(lockstep):
    result = lockstep("check", "numba_overrun.py")
    assert result.returncode == 1
    assert "numba_overrun.py:9: read" in result.stderr and "numba_overrun.py:12: 400 bytes allocated" in result.stderr


@pytest.mark.parametrize("device", ["CUDA", "CUDA:PTX"])
def test_tinygrad(script, device):
    assert script("tinygrad_ops.py", DEV=device) == "ok\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cupy_kernels.py", "notebook_magic.py"])
def test_others(script, name):
    assert script(name) == "ok\n"
