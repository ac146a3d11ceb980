"""What has been played in a position."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from ._engine import Place
from ._input import Options, Source, request
from ._native import Game, Position
from ._records import Exploration

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Explorer:
    """The valid games of a database, by position. Other input is indexed first, in a temporary file.

    Without any, it knows the named lines.
    """

    def __init__(
        self, paths: Source | None = None, where: str | None = None, **options: Unpack[Options]
    ) -> None:
        source = [] if paths is None and "text" not in options else paths
        self._explorer = request(source, where, options).explorer()

    def explore(self, position: Place | None = None) -> Exploration:
        """The moves played in a position or at the start, as `explore --format json` has them."""
        return self._explorer.explore(Position() if position is None else position)

    def games(
        self,
        position: Place,
        *,
        sort: Literal["rating", "date"] = "rating",
        limit: int | None = 100,
    ) -> list[Game]:
        """The games that reach a position, the highest rated or the newest first."""
        return self._explorer.games(position, sort, limit)
