"""Scoresheets, as people type them."""

from __future__ import annotations

import os

from . import _native
from ._input import Path, request
from ._records import Transcription


def _given(sheet: Path | bytes) -> str | bytes:
    is_text = isinstance(sheet, str) and ("\n" in sheet or sheet.lstrip().startswith("1. "))
    if isinstance(sheet, str) and is_text and not os.path.exists(sheet):
        return sheet.encode()
    return sheet if isinstance(sheet, bytes) else os.path.expanduser(sheet)


def transcribe(
    sheet: Path | bytes,
    other: Path | bytes | None = None,
    *,
    language: str = "en",
    encoding: str | None = None,
) -> Transcription:
    """Reads one sheet, or both players' sheets of a game. Each is a path, or rows as text.

    The answer is that of `transcribe --format json`, and its `game` is None if no game fits.
    """
    reading = request([], None, {"language": language, "encoding": encoding})
    return _native.transcribe(reading, _given(sheet), None if other is None else _given(other))


def transcribe_folder(
    folder: Path, *, language: str = "en", encoding: str | None = None, threads: int | None = None
) -> list[Transcription]:
    """Pairs the sheets of a folder and reads each game. One that cannot be read has an `error`."""
    reading = request([], None, {"language": language, "encoding": encoding, "threads": threads})
    return _native.transcribe_folder(reading, os.path.expanduser(folder))
