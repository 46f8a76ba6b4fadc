"""A plug-in for pytest. With `--lockstep`, or `lockstep = true` in its settings, tests have Lockstep as a GPU."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    meaning = "run CUDA on the CPU, with Lockstep"
    parser.addoption("--lockstep", action="store_true", help=meaning)
    parser.addini("lockstep", meaning, type="bool", default=False)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    if early_config.known_args_namespace.lockstep or early_config.getini("lockstep"):
        try:
            import lockstep  # noqa: F401
        except ImportError as error:
            raise pytest.UsageError(
                f"{error}. Another plug-in has imported it, so run `lockstep python -m pytest`"
            ) from error
