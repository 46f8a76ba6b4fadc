"""Completes `torch._C`, before `torch.cuda` is imported.

A CUDA build has bindings, which call the backend as they would its own libraries. A CPU build gets them from here.
"""

import ctypes
import functools
import os
import uuid
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

import torch

from . import graphs, runtime

_CUDA = 1  # Of c10::DeviceType.

# With their numbers in cudaDeviceAttr.
_ATTRIBUTES = {
    "max_threads_per_block": 1,
    "shared_memory_per_block": 8,
    "warp_size": 10,
    "clock_rate": 13,
    "multi_processor_count": 16,
    "is_integrated": 18,
    "pci_bus_id": 33,
    "pci_device_id": 34,
    "memory_clock_rate": 36,
    "memory_bus_width": 37,
    "L2_cache_size": 38,
    "max_threads_per_multi_processor": 39,
    "pci_domain_id": 50,
    "major": 75,
    "minor": 76,
    "shared_memory_per_multiprocessor": 81,
    "regs_per_multiprocessor": 82,
    "is_multi_gpu_board": 84,
    "shared_memory_per_block_optin": 97,
}


class _CudaDeviceProperties(SimpleNamespace):
    pass


def _stream_class(C: Any) -> type:
    class _CudaStreamBase(C.Stream):
        def __new__(cls, priority: int = 0, stream_ptr: int | None = None, **identity: int) -> Any:
            if stream_ptr is not None:
                identity = {"stream_id": stream_ptr, "device_index": C._cuda_getDevice(), "device_type": _CUDA}
            return super().__new__(cls, **identity) if identity else super().__new__(cls, "cuda", priority=priority)

        @property
        def cuda_stream(self) -> int:
            return self.stream_id

        @property
        def priority(self) -> int:
            priority = ctypes.c_int()
            runtime.call("cudaStreamGetPriority", self.stream_id, ctypes.byref(priority))
            return priority.value

        @staticmethod
        def priority_range() -> tuple[int, int]:
            return 0, -3

    return _CudaStreamBase


def _event_class(C: Any) -> type:
    class _CudaEventBase(C.Event):
        def __new__(cls, external: bool = False, **flags: bool) -> Any:
            event = super().__new__(cls, "cuda", **flags)
            event._is_timed = flags.get("enable_timing", False)
            return event

        def elapsed_time(self, end: Any) -> float:
            if not (self._is_timed and end._is_timed and self.event_id and end.event_id):
                raise ValueError("Both events must be created with argument 'enable_timing=True', and be recorded.")
            milliseconds = ctypes.c_float()
            runtime.call("cudaEventElapsedTime", ctypes.byref(milliseconds), self.event_id, end.event_id)
            return milliseconds.value

        @property
        def cuda_event(self) -> int:
            return self.event_id

    return _CudaEventBase


def _memory_info(device: int) -> tuple[int, int]:
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    with torch.cuda.device(device):
        runtime.call("cudaMemGetInfo", ctypes.byref(free), ctypes.byref(total))
    return free.value, total.value


def _bindings(C: Any, backend: ctypes.CDLL) -> dict[str, Any]:
    """No two names share a function, which Dynamo would not allow."""
    backend.lockstep_device_name.restype = ctypes.c_char_p
    backend.lockstep_blas_handle.restype = ctypes.c_void_p
    backend.lockstep_current_stream.restype = ctypes.c_int64
    forks = SimpleNamespace(is_poisoned=False, is_bad=False)
    os.register_at_fork(after_in_child=lambda: setattr(forks, "is_bad", forks.is_poisoned))

    def count_devices() -> int:
        forks.is_poisoned = True
        count = ctypes.c_int()
        runtime.status("cudaGetDeviceCount", ctypes.byref(count))
        return count.value

    @functools.cache
    def properties(device: int) -> _CudaDeviceProperties:
        numbers = {name: runtime.ask("cudaDeviceGetAttribute", number, device) for name, number in _ATTRIBUTES.items()}
        name = backend.lockstep_device_name(device).decode()
        return _CudaDeviceProperties(
            name=name, gcnArchName=name, total_memory=_memory_info(device)[1], uuid=uuid.UUID(int=device), **numbers
        )

    def initialize() -> None:
        if not count_devices():
            raise RuntimeError("No CUDA GPUs are available")
        torch.cuda.default_generators = tuple(torch.Generator(f"cuda:{index}") for index in range(count_devices()))
        for generator in torch.cuda.default_generators:
            generator.seed()
            backend.lockstep_make_default(ctypes.c_void_p(generator._cdata))
        torch.cuda._get_device_properties = properties

    def set_device(device: int) -> None:
        torch.cuda._lazy_init()
        runtime.call("cudaSetDevice", device)

    def exchange_device(device: int) -> int:
        if device < 0:
            return -1
        old = runtime.ask("cudaGetDevice")
        set_device(device)
        return old

    def raw_stream(device: int) -> int:
        # The backend must not throw.
        runtime.ask("cudaDeviceGetAttribute", _ATTRIBUTES["major"], device)
        return backend.lockstep_current_stream(device)

    def set_stream(stream_id: int, device_index: int, device_type: int) -> None:
        set_device(device_index)
        backend.lockstep_set_stream(ctypes.c_int64(stream_id), device_index)

    cudart = SimpleNamespace(
        cudaError=SimpleNamespace(success=0),
        cudaGetErrorString=runtime.describe,
        cudaMemGetInfo=_memory_info,
        **{
            name: functools.partial(runtime.status, name)
            for name in ("cudaProfilerStart", "cudaProfilerStop", "cudaHostRegister", "cudaHostUnregister")
        },
    )
    return {
        "_cudart": cudart,
        "_CudaStreamBase": _stream_class(C),
        "_CudaEventBase": _event_class(C),
        "_CudaDeviceProperties": _CudaDeviceProperties,
        "_cuda_init": initialize,
        "_cuda_isInBadFork": lambda: forks.is_bad,
        "_cuda_getCompiledVersion": lambda: 13000,
        "_cuda_getDeviceCount": count_devices,
        "_cuda_getDevice": lambda: runtime.ask("cudaGetDevice"),
        "_cuda_setDevice": set_device,
        "_cuda_exchangeDevice": exchange_device,
        "_cuda_maybeExchangeDevice": lambda device: exchange_device(device),
        "_cuda_hasPrimaryContext": lambda device: torch.cuda.is_initialized(),
        "_cuda_canDeviceAccessPeer": lambda device, peer: bool(runtime.ask("cudaDeviceCanAccessPeer", device, peer)),
        "_cuda_synchronize": lambda: runtime.call("cudaDeviceSynchronize"),
        "_cuda_sleep": lambda cycles: backend.lockstep_sleep(ctypes.c_int64(cycles)),
        "_cuda_getCurrentRawStream": raw_stream,
        "_cuda_getCurrentStream": lambda device: (raw_stream(device), device, _CUDA),
        "_cuda_getDefaultStream": lambda device: (0, device, _CUDA),
        "_cuda_getStreamFromExternal": lambda stream, device: (stream, device, _CUDA),
        "_cuda_setStream": set_stream,
        "_cuda_isCurrentStreamCapturing": graphs.is_capturing,
        "_cuda_getCurrentBlasHandle": lambda: backend.lockstep_blas_handle(),
        "_cuda_memoryStats": lambda device: C._accelerator_getDeviceStats(device),
        "_cuda_resetPeakMemoryStats": lambda device: C._accelerator_resetPeakStats(device),
        "_cuda_resetAccumulatedMemoryStats": lambda device: C._accelerator_resetAccumulatedStats(device),
        "_cuda_getAllocatorBackend": lambda: "native",
        "_cuda_cudaCachingAllocator_is_enabled": lambda: True,
        "_cuda_emptyCache": lambda: None,
        "_cuda_clearCublasWorkspaces": lambda: None,
        "_cuda_attach_out_of_memory_observer": lambda observer: None,
    }


def _refuse_the_rest(name: str) -> Callable[..., Any]:
    if not name.startswith("_cuda_") or name[len("_cuda_")].isupper():
        raise AttributeError(f"module 'torch._C' has no attribute '{name}'")

    def refuse(*_: Any, **__: Any) -> None:
        raise NotImplementedError(f"Lockstep does not implement PyTorch's {name}")

    return refuse


def complete(module: ModuleType, backend: ctypes.CDLL) -> None:
    C: Any = module
    if not C._has_cuda:
        vars(C).update(_bindings(C, backend), __getattr__=_refuse_the_rest, _has_cuda=True)
        C._dynamo.guards._empty_strided_cuda = lambda sizes, strides, dtype: torch.empty_strided(
            sizes, strides, dtype=dtype, device="cuda"
        )
    backend.lockstep_begin_capture.restype = ctypes.c_void_p
    graphs.Graph.backend = backend
    vars(C).update(
        _CUDAGraph=graphs.Graph,
        _graph_pool_handle=graphs.pool_handle,
        _cuda_getArchFlags=lambda: "sm_70 sm_75 sm_80 sm_86 sm_89 sm_90",
        _cuda_ipc_collect=lambda: None,
        _host_emptyCache=lambda: None,
        _has_cudnn=False,
        _has_cusparselt=False,
        _has_magma=False,
    )
