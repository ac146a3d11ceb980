"""How the compiled half warns."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar

from ._native import InputWarning

# A Dask task sets this, so that its warnings reach the client and not only the worker's log.
emit: ContextVar[Callable[[str, type[Warning]], None]] = ContextVar("emit", default=warnings.warn)


def warn(message: str) -> None:
    emit.get()(message, InputWarning)
