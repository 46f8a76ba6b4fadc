"""What `torch.cuda.CUDAGraph` is derived from."""

import ctypes
import itertools
from typing import Any

import torch

from . import runtime

_MODES = {"global": 0, "thread_local": 1, "relaxed": 2}
_pool_numbers = itertools.count(1)


def pool_handle() -> tuple[int, int]:
    """Graphs never reuse memory here, so to share a pool changes nothing."""
    return 0, next(_pool_numbers)


def is_capturing() -> bool:
    status = ctypes.c_int()
    runtime.call("cudaStreamIsCapturing", torch.cuda.current_stream().cuda_stream, ctypes.byref(status))
    return status.value != 0


class _Capture:
    """Owns a graph, and the memory that was allocated while it was captured."""

    def __init__(self, backend: ctypes.CDLL) -> None:
        self.graph = self.executable = 0
        self._backend, self._memory = backend, ctypes.c_void_p(backend.lockstep_begin_capture())

    def __del__(self) -> None:
        for destroy, handle in (("cudaGraphExecDestroy", self.executable), ("cudaGraphDestroy", self.graph)):
            if handle:
                runtime.status(destroy, handle)
        self._backend.lockstep_release_pool(self._memory)


class Graph:
    backend: ctypes.CDLL
    _capture: _Capture | None = None
    _is_kept: bool

    def __new__(cls, keep_graph: bool = False, *_: Any, **__: Any) -> "Graph":
        graph = super().__new__(cls)
        graph._is_kept = keep_graph
        return graph

    @property
    def _captured(self) -> _Capture:
        if not self._capture:
            raise RuntimeError("This CUDAGraph has had no successful capture.")
        return self._capture

    @property
    def _has_graph_exec(self) -> bool:
        return bool(self._capture and self._capture.executable)

    def capture_begin(self, pool: tuple[int, int] | None = None, capture_error_mode: str = "global") -> None:
        if self._capture:
            raise RuntimeError("This CUDAGraph instance already owns a captured graph. Create a new instance.")
        self._stream = torch.cuda.current_stream().cuda_stream
        if not self._stream:
            raise RuntimeError("CUDA graphs must be captured on a non-default stream.")
        self._pool = pool or pool_handle()
        runtime.call("cudaStreamBeginCapture", self._stream, _MODES[capture_error_mode])
        self._capture = _Capture(self.backend)

    def capture_end_pre(self) -> None:
        self.backend.lockstep_end_capture()
        graph = ctypes.c_void_p()
        runtime.call("cudaStreamEndCapture", self._stream, ctypes.byref(graph))
        self._captured.graph = graph.value or 0

    def capture_end_post(self) -> None:
        """The graph is kept in any case."""

    def capture_end(self) -> None:
        Graph.capture_end_pre(self)
        if not self._is_kept:
            Graph.instantiate(self)

    def instantiate(self) -> None:
        capture = self._captured
        if capture.executable:
            runtime.call("cudaGraphExecDestroy", capture.executable)
        capture.executable = runtime.ask("cudaGraphInstantiate", capture.graph, 0)

    def replay(self) -> None:
        if not self._captured.executable:
            Graph.instantiate(self)
        runtime.call("cudaGraphLaunch", self._captured.executable, torch.cuda.current_stream().cuda_stream)

    def reset(self) -> None:
        self._capture = None

    def pool(self) -> tuple[int, int]:
        return self._pool

    def pools(self) -> list[tuple[int, int]]:
        return [self._pool]

    def raw_cuda_graph(self) -> int:
        return self._captured.graph

    def raw_cuda_graph_exec(self) -> int:
        return self._captured.executable

    def register_generator_state(self, generator: "torch.Generator") -> None:
        """An operator draws its numbers when it is replayed, from any generator."""

    def _get_rng_state_buffers(self) -> list[Any]:
        return []
