"""Writing games."""

from __future__ import annotations

import codecs
import io
import os
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from . import _native, _streams
from ._input import Path
from ._native import Game


def _texts(games: Game | Iterable[Game]) -> Iterator[str]:
    for game in [games] if isinstance(games, Game) else games:
        if not isinstance(game, Game):
            raise TypeError(f"only a Game can be written, not {type(game).__name__}")
        text = game.pgn
        # A broken game without tags could be read as a part of the one before it.
        yield f"{text}\n" if game.status == "valid" or game.tags else f'[Event "?"]\n\n{text}\n'


def _write_to_open(games: Game | Iterable[Game], file: Any) -> int:
    is_text, count = isinstance(file, (io.TextIOBase, codecs.StreamWriter)), 0
    is_text = is_text or getattr(file, "encoding", None) is not None
    for text in _texts(games):
        file.write(text if is_text else text.encode())
        count += 1
    return count


def write(
    games: Game | Iterable[Game],
    to: Path | IO[str] | IO[bytes] | _streams.Openable,
    *,
    append: bool = False,
) -> int:
    """Writes games to a path or an open file, and returns how many it has gained.

    A path is written as `export -o` writes it: in the format and the packing that its name says, and
    whole or not at all. A database, or a name that ends in `.db`, gains the games that it lacks.
    """
    if hasattr(to, "write"):
        return _write_to_open(games, to)
    if isinstance(to, _streams.Openable):
        if append and "a" not in getattr(to, "mode", ""):
            raise ValueError('to append to this file, open it with the mode "ab"')
        with to as file:
            return _write_to_open(games, file)
    path = os.path.expanduser(to)
    # The system's temporary folder may be small.
    folder = os.path.dirname(os.path.abspath(path))
    # The games are all taken first, so an exception among them leaves the file as it was.
    with tempfile.TemporaryFile(dir=folder if os.access(folder, os.W_OK) else None) as spool:
        _write_to_open(games, spool)
        spool.seek(0)
        return _native.write(_streams.of_file(spool)._replace(name="<games>"), path, append)
