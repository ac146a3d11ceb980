"""Verifies, searches and tabulates chess games in PGN.

>>> import plycheck
>>> [game.moves for game in plycheck.read(text="1. e4 c5 2. Nf3 *")]
[['e4', 'c5', 'Nf3']]

Every function reads `paths`: a file (also .zst, .gz, .bz2, .zip), a folder, a database, or several
of them. In their place it takes `text`, or an open file. `where` is a query, and the other options
are named after the program's flags: all that select games, such as `player`, `time_control`,
`limit` and `sample`, and `shard`, `threads`, `language` and `encoding`.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING

from ._input import Options, Source, request
from ._native import Game, InputError, InputWarning, MoveError, Position, QueryError
from ._records import Finding, Suggestion, Summary
from ._table import Table, boards

if TYPE_CHECKING:
    from typing_extensions import Unpack

__version__ = version("plycheck")
__all__ = [
    "Finding",
    "Game",
    "InputError",
    "InputWarning",
    "MoveError",
    "Position",
    "QueryError",
    "Suggestion",
    "Summary",
    "Table",
    "boards",
    "games",
    "moves",
    "read",
    "verify",
]


def _names(names: str | Iterable[str] | None) -> list[str]:
    return names.split(",") if isinstance(names, str) else list(names or ())


def verify(
    paths: Source | None = None,
    where: str | None = None,
    *,
    ignore: str | Iterable[str] | None = None,
    **options: Unpack[Options],
) -> Summary:
    """Checks every game, and returns the summary that closes `verify --format json`.

    `ignore` names the codes of findings that are not counted.
    """
    summary: Summary = json.loads(request(paths, where, options).verify(_names(ignore)))
    return summary


def read(
    paths: Source | None = None, where: str | None = None, **options: Unpack[Options]
) -> Iterator[Game]:
    """Yields the games in order, the broken ones too.

    If a file is cut off or is not PGN, `InputError` is raised after all the games that can be read.
    """
    return request(paths, where, options).read()


def games(
    paths: Source | None = None,
    columns: str | Iterable[str] | None = None,
    where: str | None = None,
    **options: Unpack[Options],
) -> Table:
    """A table with a row for each game. A column is a tag or a field, as in queries."""
    return Table(request(paths, where, options).table(False, _names(columns)))


def moves(
    paths: Source | None = None,
    columns: str | Iterable[str] | None = None,
    where: str | None = None,
    **options: Unpack[Options],
) -> Table:
    """A table with a row for each move of the main lines.

    It may have any column of a game, and `ply`, `move_number`, `turn`, `san`, `uci`, `fen`,
    `board`, `clock`, `spent`, `eval`, `mate`, `depth`, `nags` and `comment`.
    """
    return Table(request(paths, where, options).table(True, _names(columns)))
