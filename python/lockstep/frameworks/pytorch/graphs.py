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


class Graph:
    backend: ctypes.CDLL
    _graph = _executable = 0
    _memory: ctypes.c_void_p | None = None
    _is_kept: bool

    def __new__(cls, keep_graph: bool = False, *_: Any) -> "Graph":
        graph = super().__new__(cls)
        graph._is_kept = keep_graph
        return graph

    def __init_subclass__(cls) -> None:
        if (own := vars(cls).get("__del__")) is not None:
            cls.__del__ = lambda self: (own(self), Graph.reset(self))  # type: ignore[method-assign, assignment]

    def __del__(self) -> None:
        Graph.reset(self)

    @property
    def _has_graph_exec(self) -> bool:
        return self._executable != 0

    def capture_begin(self, pool: tuple[int, int] | None = None, capture_error_mode: str = "global") -> None:
        if self._graph:
            raise RuntimeError("This CUDAGraph instance already owns a captured graph. Create a new instance.")
        self._stream = torch.cuda.current_stream().cuda_stream
        if not self._stream:
            raise RuntimeError("CUDA graphs must be captured on a non-default stream.")
        self._pool = pool or pool_handle()
        runtime.call("cudaStreamBeginCapture", self._stream, _MODES[capture_error_mode])
        self._memory = ctypes.c_void_p(self.backend.lockstep_begin_capture())

    def capture_end_pre(self) -> None:
        self.backend.lockstep_end_capture()
        graph = ctypes.c_void_p()
        runtime.call("cudaStreamEndCapture", self._stream, ctypes.byref(graph))
        self._graph = graph.value or 0

    def capture_end_post(self) -> None:
        """The graph is kept in any case."""

    def capture_end(self) -> None:
        Graph.capture_end_pre(self)
        if not self._is_kept:
            Graph.instantiate(self)

    def instantiate(self) -> None:
        if not self._graph:
            raise RuntimeError("Called CUDAGraph::replay without a preceding successful capture.")
        if self._executable:
            runtime.call("cudaGraphExecDestroy", self._executable)
        self._executable = runtime.ask("cudaGraphInstantiate", self._graph, 0)

    def replay(self) -> None:
        if not self._executable:
            Graph.instantiate(self)
        runtime.call("cudaGraphLaunch", self._executable, torch.cuda.current_stream().cuda_stream)

    def reset(self) -> None:
        for destroy, handle in (("cudaGraphExecDestroy", self._executable), ("cudaGraphDestroy", self._graph)):
            if handle:
                runtime.status(destroy, handle)
        if self._memory:
            self.backend.lockstep_release_pool(self._memory)
        self._graph = self._executable = 0
        self._memory = None

    def pool(self) -> tuple[int, int]:
        return self._pool

    def pools(self) -> list[tuple[int, int]]:
        return [self._pool]

    def raw_cuda_graph(self) -> int:
        return self._graph

    def raw_cuda_graph_exec(self) -> int:
        return self._executable

    def register_generator_state(self, generator: "torch.Generator") -> None:
        """An operator draws its numbers when it is replayed, from any generator."""

    def _get_rng_state_buffers(self) -> list[Any]:
        return []
