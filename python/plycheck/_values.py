"""The small values that the compiled half answers with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from ._native import Position, TagEditor

if TYPE_CHECKING:
    from typing_extensions import Self


class Outcome(NamedTuple):
    """How a game ends on the board: "1-0" by "checkmate" for "white", say."""

    result: str
    ending: str
    winner: str | None


class DrawClaim(NamedTuple):
    """A claim by "threefold" or "fifty-moves". `move` is the one to declare, if it needs one."""

    rule: str
    move: str | None


class Move(NamedTuple):
    """A legal move. Pieces are FEN letters, a drop has no `from_square`, and castling is the king's."""

    san: str
    uci: str
    from_square: str | None
    to_square: str
    piece: str
    captured: str | None
    promotion: str | None
    is_castling: bool
    is_en_passant: bool


class Opening(NamedTuple):
    """A named position."""

    eco: str
    name: str


class EngineLine(NamedTuple):
    """One of an engine's best lines. Either `eval`, in pawns, or `mate` is set; both are for White."""

    eval: float | None
    mate: int | None
    depth: int
    moves: list[str]
    uci: list[str]


class BookMove(NamedTuple):
    """A move of a book, and how often it is chosen beside the others."""

    san: str
    uci: str
    weight: int


class TablebaseMove(NamedTuple):
    """A move, and for its side "win", "draw" or "loss", or None where a table is missing."""

    san: str
    uci: str
    result: str | None
    dtz: int | None


class Tags(dict[str, str]):
    """A game's tags. Each change is made to the game too, or raises ValueError. A copy is a dict."""

    __slots__ = ("_editor",)
    _editor: TagEditor

    def __setitem__(self, name: str, value: str | int) -> None:
        if not isinstance(value, (str, int)):
            raise TypeError(f"a tag is a text or a whole number, not {type(value).__name__}")
        written = self._editor.set(name, str(value))
        # A game has one tag of a name, in whatever letter case.
        super().__setitem__(next((it for it in self if it.lower() == name.lower()), name), written)

    def __delitem__(self, name: str) -> None:
        if name in self:
            self._editor.remove(name)
        super().__delitem__(name)

    def update(self, other: Any = (), /, **more: Any) -> None:
        for name, value in dict(other, **more).items():
            self[name] = value

    def __ior__(self, other: Any, /) -> Self:  # type: ignore[override, misc]
        self.update(other)
        return self

    def setdefault(self, name: str, value: str = "?", /) -> str:
        if name not in self:
            self[name] = value
        return self.get(name, value)

    def pop(self, name: str, /, *default: Any) -> Any:
        if name in self:
            self._editor.remove(name)
        return super().pop(name, *default)

    def popitem(self) -> tuple[str, str]:
        name = next(reversed(self), "")
        return name, self.pop(name)

    def clear(self) -> None:
        for name in list(self):
            del self[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def tags_of(editor: TagEditor, pairs: Iterable[tuple[str, str]]) -> Tags:
    tags = Tags(pairs)
    tags._editor = editor
    return tags


def restore_position(fen: str, chess960: bool, variant: str, moves: list[str]) -> Position:
    position = Position(fen, chess960=chess960, variant=variant)
    for move in moves:
        position = position.play(move)
    return position
