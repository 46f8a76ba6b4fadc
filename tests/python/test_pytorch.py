import re

import pytest
from conftest import SCRIPTS


def test_device(script):
    assert script("torch_device.py") == "ok\n"


def test_edges_are_a_gpus(script):
    pairs = zip(
        script("torch_edges.py").splitlines(), (SCRIPTS / "torch_edges.expected").read_text().splitlines(), strict=True
    )
    # docs/python.md has this difference.
    assert [ours for ours, gpus in pairs if ours != gpus] == ["integer division by zero: RuntimeError"]


def test_triton(script):
    assert script("triton_kernels.py") == "ok\n"


def test_triton_has_our_cublas(script):
    assert script("triton_cublas.py") == "ok\n"


def test_check_finds_a_missing_mask(lockstep):
    result = lockstep("check", "triton_overrun.py")
    assert result.returncode == 1 and "1 finding" in result.stderr
    assert "read of element 1000 of 1000 in a tensor of float32[1000]" in result.stderr
    assert "triton_overrun.py:15: read" in result.stderr


def test_check_finds_what_is_hidden(lockstep):
    found = lockstep("check", "triton_bugs.py", "--", "uninitialized", "race").stderr
    assert re.findall(r"^([a-z-]+): ", found, re.MULTILINE) == ["uninitialized", "race"]
    cured = lockstep("check", "triton_bugs.py", "--", "uninitialized", "race", "cured")
    assert cured.returncode == 0, cured.stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", ["torch_load_inline.py", "torch_compile.py"])
def test_compiled_kernels(script, name):
    assert script(name) == "ok\n"


@pytest.mark.slow
def test_only_sparse_operators_are_missing(script):
    *failures, _ = script("torch_operators.py").splitlines()
    assert [each for each in failures if not re.search("sparse|jiterator", each)] == []


@pytest.mark.slow
def test_autotuner_chooses_as_a_gpu(lockstep):
    def choices(text):
        return [line.split()[:2] for line in text.splitlines()]

    ours = lockstep("run", "--clock", "gpu", "--gpu", "h200", "triton_autotune.py").stdout
    assert choices(ours) == choices((SCRIPTS / "triton_autotune.expected").read_text())
