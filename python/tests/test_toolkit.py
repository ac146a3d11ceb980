"""Each binding gives what the program gives."""

import gzip
import json
import os
import pickle
import signal
import threading

import chess
import chess.polyglot
import chess.syzygy
import pytest

import plycheck
from plycheck import Game, Position

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


def test_stats_are_the_programs(program, pgn):
    assert plycheck.stats(pgn) == json.loads(program("stats", pgn, "--format", "json"))
    grouped = program("stats", pgn, "--by", "result", "--plies", "50..", "--format", "json")
    assert plycheck.stats(pgn, by="result", plies="50..") == json.loads(grouped)
    with pytest.raises(plycheck.InputError):
        plycheck.stats(gzip.compress(pgn.read_bytes())[:5000])


def test_an_event_is_the_programs(program, fixtures):
    report = min(fixtures.rglob("*.trf"))
    for path in [fixtures / "event", report]:
        said = program(
            "event", path, "--tiebreaks", "SB,WIN", "--after-round", 2, "--format", "json"
        )
        assert plycheck.event(path, tiebreaks=["SB", "WIN"], after_round=2) == json.loads(said)
    with pytest.raises(ValueError, match="XY"):
        plycheck.event(report, tiebreaks="XY")
    with pytest.raises(plycheck.InputError, match="no game"):
        plycheck.event(text="")


def test_a_transcription_is_the_programs(program, fixtures, tmp_path):
    path = fixtures / "scoresheets/board2.txt"
    read = plycheck.transcribe(path)
    assert read.pop("game") == Game.from_pgn(program("transcribe", path))
    assert read == json.loads(program("transcribe", path, "--format", "json"))
    rows = "1. e4 e5\n2. Nf3 Nc6\n3. Bb5 a6\n4. Ba4 Nf6\n"
    both = plycheck.transcribe(rows.replace("Nc6", "?"), rows.encode())
    assert both["game"].moves[3] == "Nc6" and both["moves"][3]["written"] == ["?", "Nc6"]
    (tmp_path / "a.txt").write_text(rows)
    (tmp_path / "b.txt").write_text("\n")
    first, second = plycheck.transcribe_folder(tmp_path)
    assert (first["game"].plies, second["game"], bool(second["error"])) == (8, None, True)
    with pytest.raises(plycheck.InputError):
        plycheck.transcribe(tmp_path / "b.txt")
    with pytest.raises(FileNotFoundError):
        plycheck.transcribe(tmp_path / "absent.txt")


def test_the_explorer_is_the_programs(program, fixtures):
    path = fixtures / "sample.pgn"
    explorer, game = plycheck.Explorer(path), Game("e4 e5")
    said = program("explore", path, "--moves", "e4 e5", "--format", "json")
    assert explorer.explore(game) == json.loads(said)
    found = explorer.games(game.end.position.fen, sort="date")
    assert set(found) == set(plycheck.read(path, position="e4 e5")) != set()
    assert {it.match_ply for it in found} == {2} and len(explorer.games(game, limit=1)) == 1
    assert plycheck.Explorer(path, player="morphy").explore()["games"] == 1
    assert plycheck.Explorer().explore(Game("e4 c5"))["opening"]["eco"] == "B20"
    with pytest.raises(TypeError, match="not int"):
        explorer.explore(3)


def test_a_book_is_read_as_python_chess_reads_it(fixtures, tmp_path):
    path = tmp_path / "book.bin"
    plycheck.write(plycheck.read(fixtures / "event", valid_only=True, to_ply=6), path)
    book = pickle.loads(pickle.dumps(plycheck.Book(path)))
    with chess.polyglot.open_reader(path) as theirs:
        expected = {entry.move.uci(): entry.weight for entry in theirs.find_all(chess.Board())}
    assert {move.uci: move.weight for move in book.moves(Position())} == expected != {}
    chosen = {book.choose(Position(), seed=seed) for seed in range(200)}
    assert chosen == {move.san for move in book.moves(Position())}
    assert book.choose(MATE_IN_ONE) is None
    with pytest.raises(FileNotFoundError):
        plycheck.Book(tmp_path / "absent.bin")


def test_tablebases_are_read_as_python_chess_reads_them(fixtures, tmp_path):
    tables, position = (
        plycheck.Tablebases(fixtures / "syzygy"),
        Position("8/8/8/4k3/8/8/8/R3K3 w - -"),
    )
    with chess.syzygy.open_tablebase(fixtures / "syzygy") as theirs:
        while not position.outcome:
            board = chess.Board(position.fen)
            assert (tables.wdl(position), tables.dtz(position)) == (
                theirs.probe_wdl(board),
                theirs.probe_dtz(board),
            )
            position = position.play(tables.moves(position)[0].san)
    assert position.outcome.winner == "white"
    assert tables.result("8/8/8/4k3/8/8/8/R3K3 w - - 95 90") == "draw"
    with pytest.raises(LookupError, match="up to 3 men"):
        tables.wdl(Position())
    with pytest.raises(FileNotFoundError):
        plycheck.Tablebases(tmp_path / "absent")


@pytest.mark.parametrize("name", ["builtin", None])
def test_an_engine_finds_a_mate(name):
    with plycheck.Engine(name) as engine:
        best, second = engine.analyse(MATE_IN_ONE, depth=3, lines=2)
        assert (best.mate, best.eval, best.moves, best.uci) == (1, None, ["Ra8#"], ["a1a8"])
        assert second.mate != 1
        assert engine.best_move(Game("f3 e5 g4"), nodes=2000) == "Qh4#"
        assert engine.analyse(Position(MATE_IN_ONE).play("Ra8")) == []
        with pytest.raises(TypeError, match="only one"):
            engine.analyse(MATE_IN_ONE, depth=1, time=1)
    with pytest.raises(ValueError, match="closed"):
        engine.analyse(MATE_IN_ONE)


def test_an_engines_faults_are_pythons_own(tmp_path):
    with pytest.raises(FileNotFoundError):
        plycheck.Engine(tmp_path / "absent")
    with pytest.raises(ValueError, match="no option"):
        plycheck.Engine("builtin", {"Hsah": 1})
    with pytest.raises(ValueError, match="one line"):
        plycheck.Engine("builtin", {"Hash": "1\nquit"})
    quitter = tmp_path / "quitter"
    quitter.write_text("#!/bin/sh\n")
    quitter.chmod(0o755)
    with pytest.raises(plycheck.EngineError, match="has quit"):
        plycheck.Engine(quitter)


def test_ctrl_c_stops_a_search_and_leaves_the_engine_usable():
    with plycheck.Engine("builtin") as engine, plycheck.EnginePool("builtin", time=600) as pool:
        for search in [
            lambda: engine.analyse(Position(), time=600),
            lambda: pool.analyse([Position()]),
        ]:
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            with pytest.raises(KeyboardInterrupt):
                search()
        assert engine.best_move(MATE_IN_ONE, depth=2) == "Ra8#"


def test_a_pool_answers_each_row_as_one_engine_would(fixtures):
    rows = plycheck.moves(fixtures / "sample.pgn", "ply,fen,variant", row_where="ply < 20")
    with (
        plycheck.EnginePool("builtin", depth=1, threads=2) as pool,
        plycheck.Engine("builtin") as engine,
    ):
        table = pool.evaluate(rows)
        assert table.select(rows.columns) == rows.to_arrow() and len(table) > 40
        for row in table.to_pylist():
            [line] = engine.analyse(row["fen"], depth=1)
            assert (row["engine_eval"], row["engine_mate"], row["engine_uci"]) == (
                *line[:2],
                line.uci[0],
            )
        ends = pool.evaluate(
            {"end": [None, Position(MATE_IN_ONE).play("Ra8").fen, MATE_IN_ONE]}, "end"
        )
        assert ends["engine_san"].to_pylist() == [None, None, "Ra8#"]
