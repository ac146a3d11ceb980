import os
import random
import subprocess
import sys
from pathlib import Path

import chess
import chess.pgn
import pytest

FIXTURES = Path(__file__).parents[2] / "fixtures"
PROGRAM = os.environ.get("PLYCHECK_BINARY") or Path(sys.executable).with_name("plycheck")


def random_game(rng, number):
    board = chess.Board.from_chess960_pos(rng.randrange(960)) if number % 5 == 0 else chess.Board()
    game = node = chess.pgn.Game()
    game.setup(board)
    game.headers.update(Round=str(number), WhiteElo=str(1500 + number))
    game.headers["Date"] = f"2024.02.{number:02}" if number < 30 else "2024.??.??"
    while board.ply() < 120 and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
        node = node.add_variation(board.peek())
        node.set_clock(600 - board.ply())
    game.headers["Result"] = board.result()
    return game


@pytest.fixture(scope="session")
def played():
    rng = random.Random(1)
    return [random_game(rng, number) for number in range(1, 61)]


@pytest.fixture(scope="session")
def pgn(played, tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "random.pgn"
    path.write_text("".join(f"{game}\n\n" for game in played))
    return path


@pytest.fixture(scope="session")
def endless(pgn):
    """More games than any test waits for."""
    return [pgn] * 20_000


@pytest.fixture
def broken():
    return FIXTURES / "broken.pgn"


@pytest.fixture(scope="session")
def fixtures():
    return FIXTURES


@pytest.fixture(scope="session")
def program():
    """Runs the command of the wheel, and returns what it prints."""

    def run(*arguments):
        done = subprocess.run([PROGRAM, *map(str, arguments)], check=False, capture_output=True)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout.decode()

    return run
