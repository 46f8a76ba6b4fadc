"""Triton's stock back end for NVIDIA, without the tools, the headers and the math library that its wheel brings."""

import functools
import math
import os
import re
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import _cache, _imports, _libraries, _tree

VERSIONS = ("3.9",)

# A GPU's times are the same in each repetition here, so more would only be slow.
_REPETITIONS = 3
_LEAD_IN_CYCLES = 500_000_000

_INLINE_ASSEMBLY = re.compile(r"// begin inline asm.*?// end inline asm", re.DOTALL)
_SOURCE_LINE = re.compile(r"^\s*\.loc\s.*", re.MULTILINE)


def adapt() -> None:
    _imports.require_version("triton", VERSIONS)
    _libraries.load("cuda")
    os.environ.update(TRITON_LIBDEVICE_PATH=str(_tree.LIBDEVICE), TRITON_LIBCUDA_PATH=str(_tree.LIBRARIES))
    os.environ.update(TRITON_CUPTI_LIB_PATH=str(_tree.LIBRARIES), TRITON_CUPTI_LIB_BLACKWELL_PATH=str(_tree.LIBRARIES))
    _take_the_name_of_cublas()
    _imports.after("triton.knobs", _use_our_tools)
    _imports.after("triton.backends.nvidia.compiler", _skip_the_assembler)
    _imports.after("triton.backends.nvidia.driver", _use_our_headers)
    if _is_on_gpus_clock():
        _imports.after("triton.testing", _repeat_less)
    else:
        _imports.after("triton.runtime.autotuner", _take_the_first_that_fits)


def _take_the_name_of_cublas() -> None:
    """Triton's C++ opens libcublas.so, for which the loader would look in the system's folders."""

    def build(folder: Path) -> None:
        (folder / "empty.c").touch()
        _cache.compile_library(folder / "libcublas.so", folder / "empty.c", "-Xlinker=--no-as-needed", "-lcublas")

    _libraries.load_stand_in(_cache.folder("cublas", [], build) / "libcublas.so")


def _is_on_gpus_clock() -> bool:
    return os.environ.get("LOCKSTEP_CLOCK") == "gpu"


def _use_our_tools(knobs: ModuleType) -> None:
    def find(tool: Any, _: str | None) -> Any:
        if not tool.binary.startswith("ptxas"):
            raise RuntimeError(f"Lockstep has no {tool.binary}, since it makes no code for a GPU; see the kernel's PTX")
        return knobs.NvidiaTool.from_path(str(_tree.TOOLS / "ptxas"))

    knobs.env_nvidia_tool.transform = find


def _skip_the_assembler(compiler: ModuleType) -> None:
    def make_cubin(_: Any, ptx: str, *__: Any) -> bytes:
        # LLVM counts the lines of inline assembly as lines of the source.
        fixed = _INLINE_ASSEMBLY.sub(lambda lines: _SOURCE_LINE.sub("", lines[0]), ptx)
        # Lockstep's cubin is PTX. The assembler's version, which names Lockstep, keeps it apart in Triton's cache.
        return fixed.encode() + b"\0"

    compiler.CUDABackend.make_cubin = make_cubin


def _use_our_headers(driver: ModuleType) -> None:
    driver.include_dirs[:] = [str(_tree.HEADERS)]
    if not _is_on_gpus_clock():
        # No cache of a GPU's needs clearing, and to write 256 MB takes longer than most kernels.
        driver.CudaDriver.clear_cache = lambda self, cache: None


def _take_the_first_that_fits(autotuner: ModuleType) -> None:
    """Times on a CPU say nothing of a GPU's, so the other configurations are not compiled."""
    bench, prune = autotuner.Autotuner._bench, autotuner.Autotuner.prune_configs

    def start(tuner: Any, *arguments: Any) -> Any:
        tuner._has_one_that_fits = False
        tuner.do_bench = lambda kernel_call, quantiles: (kernel_call(), [0.0] * len(quantiles))[1]
        # Or a real GPU could be given this choice.
        tuner.cache_results = False
        return prune(tuner, *arguments)

    def try_once(tuner: Any, *arguments: Any, **keywords: Any) -> list[float]:
        times = [math.inf] * 3 if tuner._has_one_that_fits else bench(tuner, *arguments, **keywords)
        tuner._has_one_that_fits |= times[0] != math.inf
        return times

    autotuner.Autotuner.prune_configs, autotuner.Autotuner._bench = start, try_once


def _repeat_less(testing: ModuleType) -> None:
    @functools.wraps(testing.do_bench)
    def do_bench(
        fn: Any,
        warmup: int = 25,
        rep: int = 100,
        grad_to_none: Any = None,
        quantiles: Any = None,
        return_mode: str = "mean",
    ) -> Any:
        driver = testing.runtime.driver.active
        device, cache = driver.get_device_interface(), driver.get_empty_cache_for_benchmark()
        fn()
        times = []
        for _ in range(_REPETITIONS):
            for tensor in grad_to_none or ():
                tensor.grad = None
            start, end = device.Event(enable_timing=True), device.Event(enable_timing=True)
            # On a GPU the host runs ahead of a long series, so that its own time does not count.
            device._sleep(_LEAD_IN_CYCLES)
            driver.clear_cache(cache)
            start.record()
            fn()
            end.record()
            device.synchronize()
            times.append(start.elapsed_time(end))
        return testing._summarize_statistics(times, quantiles, return_mode)

    testing.do_bench = do_bench  # type: ignore[attr-defined]
