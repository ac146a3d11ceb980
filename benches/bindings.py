"""Times the Python library beside its peers, on one thread: `python benches/bindings.py FILE.pgn`.

It needs plycheck, pyarrow, chess and rust_pgn_reader_python_binding.
"""

import io
import itertools
import random
import resource
import sys
import time
from collections.abc import Callable

import chess
import chess.pgn
import pyarrow
import rust_pgn_reader_python_binding as peer

import plycheck

ROUNDS = 3
# python-chess would need a quarter of an hour for a large file.
FEW_GAMES = 1000
RANDOM_GAMES = 200
MOST_RANDOM_PLIES = 150
# The peer keeps every position in memory, so it is given the file in parts.
GAMES_A_PART = 5000


def race(title: str, ours: Callable[[], int], theirs: Callable[[], int]) -> None:
    """Runs both in turn, and prints the best rate of each in half-moves a second."""
    best = [0.0, 0.0]
    for _, (index, job) in itertools.product(range(ROUNDS), enumerate([ours, theirs])):
        start = time.perf_counter()
        best[index] = max(best[index], job() / (time.perf_counter() - start))
    print(f"| {title} | {best[0]:,.0f} | {best[1]:,.0f} | {best[0] / best[1]:.1f} |")


def with_variations(path: str) -> str:
    """The first games, with a comment, a glyph and a side line at every eighth half-move."""
    games, choose = (
        list(plycheck.read(path, valid_only=True, limit=FEW_GAMES)),
        random.Random(1).choice,
    )
    for node in (node for game in games for node in game.mainline()[7::8]):
        node.comment, node.nags, side = "A remark on the move", [1], node.parent
        for _ in range(3):
            if side and (moves := side.position.legal_moves()):
                side = side.play(choose(moves))
    return "\n".join(game.pgn for game in games)


def race_trees(pgn: str) -> None:
    """Both read each game and go from node to node, taking its move, comment and glyphs."""

    def ours() -> int:
        seen = []
        for game in plycheck.read(text=pgn, threads=1):
            waiting = list(game.root.variations)
            while waiting:
                node = waiting.pop()
                seen.append(bool(node.uci) + len(node.comment) + len(node.nags))
                waiting += node.variations
        return len(seen)

    def theirs() -> int:
        seen, file = [], io.StringIO(pgn)
        while game := chess.pgn.read_game(file):
            waiting = list(game.variations)
            while waiting:
                node = waiting.pop()
                seen.append(bool(node.move.uci()) + len(node.comments) + len(node.nags))
                waiting += node.variations
        return len(seen)

    assert ours() == theirs()
    race("Reading and walking trees, against python-chess", ours, theirs)


def race_playing() -> None:
    """Random games. python-chess lists and pushes its own moves, and so spells none."""

    def ours() -> int:
        plies, choose = 0, random.Random(1).choice
        for _ in range(RANDOM_GAMES):
            position = plycheck.Position()
            for _ in range(MOST_RANDOM_PLIES):
                if not (moves := position.legal_moves()):
                    break
                position, plies = position.play(choose(moves)), plies + 1
        return plies

    def theirs() -> int:
        plies, choose = 0, random.Random(1).choice
        for _ in range(RANDOM_GAMES):
            board = chess.Board()
            for _ in range(MOST_RANDOM_PLIES):
                if not (moves := list(board.legal_moves)):
                    break
                board.push(choose(moves))
                plies += 1
        return plies

    race("`legal_moves` and `play`, against python-chess", ours, theirs)


def main(path: str) -> None:
    def our_rows(copies: int = 1) -> int:
        return sum(map(len, plycheck.moves([path] * copies, "game,board,uci", threads=1)))

    for copies in (1, 10):
        rows, peak = our_rows(copies), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"Peak memory after streaming {rows:,} rows: {peak >> 10} MiB")

    # The peer takes games that are already apart and in memory, which is not counted against it.
    texts = pyarrow.array([game.pgn for game in plycheck.read(path)])
    parts = [texts.slice(at, GAMES_A_PART) for at in range(0, len(texts), GAMES_A_PART)]

    def peer_rows() -> int:
        parsed = (peer.parse_games(pyarrow.chunked_array([part]), num_threads=1) for part in parts)
        return sum(games.num_moves for games in parsed)

    def our_games() -> int:
        return sum(len(game.moves) for game in plycheck.read(path, limit=FEW_GAMES, threads=1))

    def python_chess_games() -> int:
        with open(path, encoding="utf-8", errors="replace") as file:
            games = (chess.pgn.read_game(file) for _ in range(FEW_GAMES))
            return sum(len(list(game.mainline_moves())) for game in games if game)

    print("| Half-moves a second | plycheck | The peer | Ratio |\n|---|--:|--:|--:|")
    race("`moves`, against rust_pgn_reader_python_binding", our_rows, peer_rows)
    race("`read` with every move, against python-chess", our_games, python_chess_games)
    race_trees(with_variations(path))
    race_playing()


if __name__ == "__main__":
    main(sys.argv[1])
