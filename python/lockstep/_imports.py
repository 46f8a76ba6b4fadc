"""Runs a function when a module is imported, or puts another module in its place."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from types import ModuleType

Hook = Callable[[ModuleType], object]

_before: dict[str, list[Hook]] = defaultdict(list)
_after: dict[str, list[Hook]] = defaultdict(list)
_replacements: dict[str, Hook] = {}
_redirections: dict[str, str] = {}


def before(name: str, hook: Hook) -> None:
    """The hook gets the module when it is still empty."""
    _before[name].append(hook)


def after(name: str, hook: Hook) -> None:
    _after[name].append(hook)


def replace(name: str, fill: Hook) -> None:
    """The module's own file is never opened."""
    _replacements[name] = fill


def refuse_vendors(name: str) -> None:
    """For a module that has NVIDIA's runtime linked in."""

    def refuse(_: ModuleType) -> None:
        raise ImportError(f"{name} holds NVIDIA's runtime, which Lockstep does not load")

    replace(name, refuse)


def redirect(name: str, extension: os.PathLike[str]) -> None:
    """As `replace`, with a compiled module."""
    _redirections[name] = os.fspath(extension)


def require_version(distribution: str, supported: Sequence[str]) -> str:
    """Each of `supported` is a major and a minor version. Gives the whole of the one that is installed."""
    from importlib import metadata

    try:
        found = metadata.version(distribution)
    except metadata.PackageNotFoundError:
        found = "(not installed)"
    if ".".join(found.split(".")[:2]) not in supported:
        raise ImportError(
            f"Lockstep does not support {distribution} {found}, only {', '.join(supported)}. "
            f"Install one with: pip install '{distribution}=={supported[-1]}.*'"
        )
    return found


class _Replacement:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        _replacements[module.__name__](module)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in _replacements:
            return ModuleSpec(name, _Replacement())  # type: ignore[arg-type]
        if file := _redirections.get(name):
            return ModuleSpec(name, ExtensionFileLoader(name, file), origin=file)
        if name not in _before and name not in _after:
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, specs), None)
        # Another finder may have asked this one in turn.
        if spec is None or spec.loader is None or "exec_module" in vars(spec.loader):
            return spec
        execute = spec.loader.exec_module

        def exec_module(module: ModuleType) -> None:
            for hook in _before.get(name, ()):
                hook(module)
            _before.pop(name, None)
            execute(module)
            for hook in _after.get(name, ()):
                hook(module)

        vars(spec.loader).update(exec_module=exec_module)
        return spec


sys.meta_path.insert(0, _Finder())
