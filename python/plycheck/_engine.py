"""UCI engines, and the built-in one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import TYPE_CHECKING, Any

from . import _native
from ._input import Path
from ._native import Game, Node, Position
from ._values import EngineLine

if TYPE_CHECKING:
    import pyarrow
    from typing_extensions import Self

# A position, the one at a node or at the end of a game, or a FEN.
Place = Position | Node | Game | str
EngineOptions = Mapping[str, str | int | bool | None]


def _spelled(options: EngineOptions | None) -> list[str]:
    return [name if it is None else f"{name}={it}" for name, it in (options or {}).items()]


class Engine:
    """A running engine: the UCI `program`, or "builtin". The default is Stockfish, if it is there.

    `options` are such as `{"Hash": 256}`. Close it, or use it in `with`.
    """

    def __init__(self, program: Path | None = None, options: EngineOptions | None = None) -> None:
        self._engine = _native.Engine(program, _spelled(options))

    @property
    def name(self) -> str:
        """What it calls itself."""
        return self._engine.name

    @property
    def options(self) -> dict[str, str]:
        """The options that it offers, with their defaults."""
        return dict(self._engine.options)

    def analyse(
        self,
        position: Place,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        lines: int = 1,
    ) -> list[EngineLine]:
        """Its best lines, best first; none if there is no legal move. `time` is in seconds."""
        return self._engine.analyse(position, (depth, nodes, time), lines)

    def best_move(
        self,
        position: Place,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
    ) -> str:
        """The move that it would play, in SAN. Raises ValueError if there is none."""
        for line in self.analyse(position, depth=depth, nodes=nodes, time=time):
            return line.moves[0]
        raise ValueError("there is no legal move")

    def new_game(self) -> None:
        """Has it forget its searches, so that the next ones do not depend on them."""
        self._engine.new_game()

    def close(self) -> None:
        """Ends its process."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Engine {self.name}>"


class EnginePool:
    """An engine for each of `threads` cores, all of which search to one limit.

    Each search starts afresh, so to a depth or a count of nodes no answer depends on the others.
    """

    def __init__(
        self,
        program: Path | None = None,
        options: EngineOptions | None = None,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        time: float | None = None,
        threads: int | None = None,
    ) -> None:
        self._pool = _native.EnginePool(program, _spelled(options), (depth, nodes, time), threads)

    def analyse(self, positions: Iterable[Place], *, lines: int = 1) -> list[list[EngineLine]]:
        """The best lines of each position, in the positions' order."""
        if isinstance(positions, str):
            raise TypeError("give several positions, and not one FEN")
        return self._pool.analyse(list(positions), lines)

    def evaluate(self, rows: Any, column: str = "fen") -> pyarrow.Table:
        """A table, a frame or a batch, with what the engines make of the FEN in each row.

        It gains `engine_eval`, `engine_mate`, `engine_depth`, `engine_san` and `engine_uci`, which
        are null without a FEN or a legal move. A FEN that stands in several rows is searched once.
        The column `variant`, if there is one, says by which rules.
        """
        import pyarrow

        table = pyarrow.table(rows)
        variants = table["variant"].to_pylist() if "variant" in table.column_names else repeat(None)
        keys = list(zip(table[column].to_pylist(), variants, strict=False))
        distinct = [key for key in dict.fromkeys(keys) if key[0] is not None]
        positions = (Position(fen, variant=variant) for fen, variant in distinct)
        answers = zip(distinct, self.analyse(positions), strict=True)
        best = {
            key: (line.eval, line.mate, line.depth, line.moves[0], line.uci[0])
            for key, lines in answers
            for line in lines
        }
        real, whole, text = pyarrow.float64(), pyarrow.int64(), pyarrow.large_string()
        types = {"eval": real, "mate": whole, "depth": whole, "san": text, "uci": text}
        for at, (name, kind) in enumerate(types.items()):
            cells = [best[key][at] if key in best else None for key in keys]
            table = table.append_column(f"engine_{name}", pyarrow.array(cells, kind))
        return table

    def close(self) -> None:
        """Ends their processes."""
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<EnginePool of {self._pool.description}>"
