"""The dictionaries that are the same as in the program's JSON."""

from __future__ import annotations

from typing import Any, TypedDict

from ._native import Game


class Summary(TypedDict):
    """How many games and findings of each kind there were."""

    type: str
    files: int
    games: int
    valid: int
    invalid: int
    skipped: int
    plies: int
    results: dict[str, int]
    endings: dict[str, int]
    findings: dict[str, int]


class Suggestion(TypedDict, total=False):
    """A repair. `then` is a further edit that belongs with it."""

    ply: int
    action: str
    move: str
    message: str
    then: Suggestion


class Finding(TypedDict, total=False):
    """Something that a check found. It has no `line` and `column` in an edited game."""

    code: str
    severity: str
    message: str
    line: int
    column: int
    ply: int
    variation: bool
    move: str
    reason: str
    side: str
    rule: str
    chances: int
    occurrences: list[int]
    suggestions: list[Suggestion]


class Totals(TypedDict):
    """The counts of some games."""

    games: int
    white: int
    draws: int
    black: int
    average_elo: int | None
    average_plies: float | None


class Group(Totals):
    """The games that have one value, or lie in one band."""

    key: int | str | None


class PlayerScore(TypedDict):
    """How a player has done."""

    name: str
    games: int
    wins: int
    draws: int
    losses: int


class Statistics(Totals, total=False):
    """With `by` it has `groups`, and without it the keys after that."""

    invalid: int
    skipped: int
    by: str
    groups: list[Group]
    players: int
    top_players: list[PlayerScore]
    years: list[Group]
    ratings: list[Group]
    lengths: list[Group]
    openings: list[Group]


class NamedOpening(TypedDict):
    """A named position."""

    eco: str
    name: str


class ExploredMove(TypedDict):
    """A move that has been played in a position."""

    san: str
    uci: str
    games: int
    white: int
    draws: int
    black: int
    average_elo: int | None
    last_year: int | None
    opening: NamedOpening | None


class ListedGame(TypedDict):
    """A game that reaches a position."""

    white: str
    black: str
    white_elo: int | None
    black_elo: int | None
    result: str
    year: int | None
    date: str | None
    event: str | None
    game: int
    ply: int
    next: str | None


class MoveOrder(TypedDict):
    """One way to a position."""

    moves: str
    games: int


class Exploration(TypedDict):
    """All that the explorer knows of a position."""

    fen: str
    opening: NamedOpening | None
    games: int
    moves: list[ExploredMove]
    top_games: list[ListedGame]
    move_orders: list[MoveOrder]


class Standing(TypedDict):
    """A player's line in the standings."""

    rank: int
    number: int
    name: str
    title: str | None
    rating: int | None
    fide_id: int | None
    federation: str | None
    team: str | None
    points: float
    games: int
    tiebreaks: dict[str, float | None]
    sonneborn_berger: float
    buchholz: float
    wins: int
    draws: int
    losses: int
    performance: int | None
    rating_change: float | None
    k_factor: int | None
    results: list[dict[str, Any]]


class EventFinding(Finding, total=False):
    """A finding in a tournament, and the games that it is about."""

    games: list[int]
    player: str
    file: str


class Event(TypedDict, total=False):
    """A tournament. `teams`, `matches` and `match` are there only if it has such."""

    event: str | None
    system: str
    partial: bool
    tiebreaks: list[str]
    tiebreak_source: str
    tiebreak_rules: str
    standings: list[Standing]
    teams: list[dict[str, Any]]
    matches: list[dict[str, Any]]
    match: dict[str, Any]
    rounds: list[dict[str, Any]]
    findings: list[EventFinding]


class Alternative(TypedDict):
    """Another move that a cell may stand for."""

    san: str
    confidence: float


class ReadMove(Alternative):
    """A move that was read from scoresheets, and what each has for it."""

    ply: int
    written: list[str | None]
    doubtful: bool
    disputed: bool
    alternatives: list[Alternative]


class Transcription(TypedDict):
    """What was read from a game's scoresheets. Only `game` is not in the program's JSON."""

    game: Game | None
    sheets: list[str]
    error: str | None
    fits: bool
    tags: dict[str, str]
    result: str | None
    moves: list[ReadMove]
    dropped: list[dict[str, Any]]
    notes: list[str]
