"""Texts and open files, as blocks of bytes that each run can read from the start."""

from __future__ import annotations

import copy
import os
import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol, runtime_checkable

_BLOCK = 1 << 20
# An open file up to this size is read at once, so that it may be closed before its games are used.
_READ_AT_ONCE = 8 << 20


@runtime_checkable
class Readable(Protocol):
    """An open file."""

    def read(self, size: int = ..., /) -> str | bytes: ...


@runtime_checkable
class Openable(Protocol):
    """What `fsspec.open` returns: a file that `with` opens."""

    fs: Any
    path: str

    def __enter__(self) -> Any: ...
    def __exit__(self, *exception: object) -> Any: ...


class Stream(NamedTuple):
    """An input without a path. No block is empty."""

    name: str
    blocks: Callable[[], Iterator[bytes]]
    is_text: bool


def _encoded(block: str | bytes) -> bytes:
    return block.encode() if isinstance(block, str) else block


def _blocks(file: Readable) -> Iterator[bytes]:
    while block := file.read(_BLOCK):
        yield _encoded(block)


def of_text(text: str | bytes) -> Stream:
    whole = _encoded(text)

    def blocks() -> Iterator[bytes]:
        return (whole[at : at + _BLOCK] for at in range(0, len(whole), _BLOCK))

    return Stream("<text>", blocks, isinstance(text, str))


def of_openable(closed: Openable) -> Stream:
    def blocks() -> Iterator[bytes]:
        # Each run has a handle of its own.
        with copy.copy(closed) as file:
            yield from _blocks(file)

    return Stream(closed.path, blocks, "b" not in getattr(closed, "mode", "rb"))


def of_file(file: Any) -> Stream:
    """From where it stands. Several runs can share it only if it can seek."""
    name = getattr(file, "path", None) or getattr(file, "name", None)
    name = os.fspath(name) if isinstance(name, (str, os.PathLike)) else "<text>"
    is_text, head, size = isinstance(file.read(0), str), [], 0
    for block in _blocks(file):
        head.append(block)
        if (size := size + len(block)) > _READ_AT_ONCE:
            break
    else:
        return Stream(name, lambda: iter(head), is_text)
    start, lock = file.tell() if getattr(file, "seekable", bool)() else None, threading.Lock()

    def only_once() -> Iterator[bytes]:
        if not lock.acquire(blocking=False):
            raise ValueError(f"{name} has been read, and cannot go back to its start")
        yield from head
        yield from _blocks(file)

    def again() -> Iterator[bytes]:
        yield from head
        place = start
        while True:
            with lock:
                file.seek(place)
                block, place = file.read(_BLOCK), file.tell()
            if not block:
                return
            yield _encoded(block)

    return Stream(name, only_once if start is None else again, is_text)
