"""Reads, checks, searches, edits and tabulates chess games.

>>> import plycheck
>>> [game.moves for game in plycheck.read(text="1. e4 c5 2. Nf3 *")]
[['e4', 'c5', 'Nf3']]

Every function that reads games takes `paths`: a file (also .zst, .gz, .bz2, .zip), a folder, a
database, or several of them. In their place it takes `text`, or open files, fsspec's too. `where`
is a query, and the other options are named after the program's flags: all that select games, such
as `player`, `time_control`, `limit` and `sample`, and `shard`, `threads`, `language` and `encoding`.
"""

from __future__ import annotations

from collections.abc import Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING, Literal

from . import _native
from ._engine import Engine, EnginePool
from ._explorer import Explorer
from ._input import ExportOptions, Names, Options, Source, cleaning, names, request
from ._native import (
    Book,
    EngineError,
    Game,
    InputError,
    InputWarning,
    MoveError,
    Node,
    Position,
    QueryError,
    Tablebases,
)
from ._records import Event, Exploration, Finding, Statistics, Suggestion, Summary, Transcription
from ._scoresheets import transcribe, transcribe_folder
from ._table import Table, boards, legal_masks
from ._values import BookMove, DrawClaim, EngineLine, Move, Opening, Outcome, TablebaseMove
from ._write import write

if TYPE_CHECKING:
    from typing_extensions import Unpack

__version__ = version("plycheck")
__all__ = [
    "Book",
    "BookMove",
    "DrawClaim",
    "Engine",
    "EngineError",
    "EngineLine",
    "EnginePool",
    "Event",
    "Exploration",
    "Explorer",
    "Finding",
    "Game",
    "InputError",
    "InputWarning",
    "Move",
    "MoveError",
    "Node",
    "Opening",
    "Outcome",
    "Position",
    "QueryError",
    "Statistics",
    "Suggestion",
    "Summary",
    "Table",
    "TablebaseMove",
    "Tablebases",
    "Transcription",
    "boards",
    "event",
    "games",
    "legal_masks",
    "moves",
    "read",
    "stats",
    "transcribe",
    "transcribe_folder",
    "verify",
    "write",
]


def verify(
    paths: Source | None = None,
    where: str | None = None,
    *,
    ignore: Names = None,
    **options: Unpack[Options],
) -> Summary:
    """Checks every game, and returns the summary that closes `verify --format json`.

    `ignore` names the codes of findings that are not counted.
    """
    return request(paths, where, options).verify(names(ignore))


def stats(
    paths: Source | None = None,
    where: str | None = None,
    *,
    by: str | None = None,
    top: int | None = None,
    **options: Unpack[Options],
) -> Statistics:
    """Counts the games as `stats --format json` does, as a whole or grouped `by` a field or tag."""
    return request(paths, where, options).stats(by, top)


def event(
    paths: Source | None = None,
    where: str | None = None,
    *,
    tiebreaks: Names = None,
    system: Literal["swiss", "all-play-all", "knockout", "match"] | None = None,
    after_round: int | None = None,
    k_factor: int | None = None,
    one_event: bool = False,
    **options: Unpack[Options],
) -> Event:
    """A tournament as `event --format json` has it, from games, the path of a FIDE report, or both."""
    codes = None if tiebreaks is None else names(tiebreaks)
    return _native.event(
        request(paths, where, options), codes, system, after_round, k_factor, one_event
    )


def read(
    paths: Source | None = None, where: str | None = None, **options: Unpack[ExportOptions]
) -> Iterator[Game]:
    """Yields the games in order, the broken ones too unless `valid_only` is set.

    If a file is cut off or is not PGN, `InputError` is raised after all the games that can be read.
    """
    changes, others = cleaning(options)
    return request(paths, where, others).read(changes)


def games(
    paths: Source | None = None,
    columns: Names = None,
    where: str | None = None,
    **options: Unpack[ExportOptions],
) -> Table:
    """A table with a row for each game. A column is a tag or a field, as in queries."""
    changes, others = cleaning(options)
    return Table(request(paths, where, others).table(changes, False, names(columns)))


def moves(
    paths: Source | None = None,
    columns: Names = None,
    where: str | None = None,
    *,
    row_where: str | None = None,
    row_sample: float | str | None = None,
    row_seed: int = 0,
    **options: Unpack[ExportOptions],
) -> Table:
    """A table with a row for each move of the main lines.

    It may have any column of a game, and `ply`, `move_number`, `turn`, `mover`, `mover_rating`,
    `opponent_rating`, `mover_result`, `san`, `uci`, `fen`, `board`, `legal`, `key`, `wdl`, `dtz`,
    `clock`, `spent`, `eval`, `mate`, `depth`, `nags` and `comment`. `row_where` is a condition on
    them and on the position, and `row_sample` a random share of the moves.
    """
    changes, others = cleaning(options)
    sample = None if row_sample is None else (str(row_sample), row_seed)
    rows = request(paths, where, others).table(changes, True, names(columns), row_where, sample)
    return Table(rows)
