"""Storages on the device, which a CPU build's bindings refuse to make or to resize."""

import ctypes
from typing import Any

import torch


def allow(backend: ctypes.CDLL) -> None:
    storage: Any = torch.UntypedStorage
    new, resize = storage.__new__, storage.resize_

    def new_anywhere(cls: type, *content: Any, **options: Any) -> Any:
        device = options.get("device")
        if device is None or torch.device(device).type != "cuda":
            return new(cls, *content, **options)
        (given,) = content or (0,)
        make = torch.empty if isinstance(given, int) else torch.tensor
        return make(given, dtype=torch.uint8, device=device).untyped_storage()

    def resize_anywhere(self: Any, size: int) -> Any:
        if self.device.type != "cuda":
            return resize(self, size)
        if size < 0 or not backend.lockstep_resize_storage(ctypes.c_void_p(self._cdata), ctypes.c_size_t(size)):
            raise RuntimeError(f"This storage cannot be resized to {size} bytes")
        return self

    storage.__new__, storage.resize_ = staticmethod(new_anywhere), resize_anywhere
