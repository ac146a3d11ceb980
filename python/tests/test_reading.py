import gzip
import io
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import plycheck

PROGRAM = Path(sys.executable).with_name("plycheck")


def test_the_summary_is_that_of_the_program_in_the_wheel(pgn, broken):
    command = [PROGRAM, "verify", "--quiet", "--format", "json", pgn, broken]
    summary = plycheck.verify([pgn, broken])
    assert summary == json.loads(subprocess.run(command, check=False, capture_output=True).stdout)
    assert (summary["games"], summary["invalid"]) == (62, 2)
    assert plycheck.verify(broken, ignore="illegal-move")["findings"] == {}


def test_a_broken_game_is_data(broken):
    game = next(plycheck.read(broken))
    assert (game.status, game.moves) == ("invalid", ["d4", "e6", "Nc3", "Bb4"])
    [finding] = game.findings
    assert (finding["code"], finding["reason"], finding["line"]) == ("illegal-move", "pinned", 9)
    assert finding["suggestions"][0]["move"] == "e4"
    assert game.pgn in broken.read_text()


def test_every_kind_of_input_gives_the_same_games(pgn, tmp_path):
    text, packed, database = pgn.read_text(), tmp_path / "in" / "a.pgn.gz", tmp_path / "a.db"
    packed.parent.mkdir()
    packed.write_bytes(gzip.compress(text.encode()))
    subprocess.run([PROGRAM, "index", pgn, "--db", database], check=True, capture_output=True)
    expected = [game.pgn for game in plycheck.read(str(pgn))]
    assert len(expected) == 60
    for source in [packed, packed.parent, database, text, text.encode(), io.StringIO(text)]:
        assert [game.pgn for game in plycheck.read(source)] == expected
    assert next(plycheck.read(text="e4 e5 Sf3", language="de")).moves == ["e4", "e5", "Nf3"]


def test_the_options_select_as_the_flags_do(pgn):
    def numbers(where=None, **options):
        return [game.number for game in plycheck.read(pgn, where, **options)]

    assert numbers("WhiteElo > 1550", limit=3) == [51, 52, 53]
    assert sorted(numbers(shard="1/2") + numbers(shard=(2, 2))) == list(range(1, 61))
    sample = numbers(sample=0.5, seed=3)
    assert 15 < len(sample) < 45 and sample == numbers(sample=0.5, seed=3, threads=1)


def test_every_flag_that_selects_games_is_a_keyword(pgn):
    text = subprocess.check_output([PROGRAM, "stats", "--help"], text=True)
    section = re.search(r"^Select.*?:\n(.*?)(?=^\S|\Z)", text, re.DOTALL | re.MULTILINE)[1]
    flags = set(re.findall(r"^ {2,6}(?:-\w, )?--([a-z-]+)", section, re.MULTILINE))
    keywords = {name.replace("_", "-") for name in plycheck._input.Options.__annotations__}
    assert len(flags) > 20 and flags - keywords == {"where"}
    games = plycheck.read(pgn, tag=["Round=2", "Round=7", "Round=9"], game="1..8")
    assert [game.number for game in games] == [2, 7]
    with pytest.raises(ValueError, match="`time_control`: "):
        plycheck.read(pgn, time_control="slow")
    with pytest.raises(TypeError, match="`rating` takes"):
        plycheck.read(pgn, rating=(2500, 2700))


def test_mistakes_are_raised_by_the_call_that_made_them(pgn):
    with pytest.raises(FileNotFoundError) as caught:
        plycheck.read("1.pgn")
    assert caught.value.filename == "1.pgn"
    with pytest.raises(plycheck.QueryError, match=r"(?s)did you mean `plies`.*\^\^\^\^"):
        plycheck.games(pgn, where="plys > 3")
    for options in [{"shard": "3/2"}, {"sample": 2}, {"language": "xx"}, {"columns": ["sna"]}]:
        with pytest.raises(ValueError):
            plycheck.moves(pgn, **options)
    with pytest.raises(TypeError, match="limt"):
        plycheck.verify(pgn, limt=3)


def test_a_cut_off_file_is_raised_after_the_games_that_can_be_read(pgn, broken, tmp_path):
    cut = tmp_path / "cut.pgn.gz"
    cut.write_bytes(gzip.compress(pgn.read_bytes())[:20_000])
    files = []
    with pytest.raises(plycheck.InputError, match="cut off"):
        for game in plycheck.read([cut, broken]):
            files.append(game.file)
    assert files[0] == str(cut) and files[-1] == str(broken)
    with pytest.raises((OSError, ValueError), match="cut off"):
        plycheck.games(cut).to_arrow()


def test_a_message_names_a_keyword_and_no_flag():
    [game] = plycheck.read("1. e4 e5 2. Sf3 Sc6 *")
    assert any('pass language="de"' in finding["message"] for finding in game.findings)
    with pytest.raises(plycheck.InputError, match='pass encoding="utf-16le"'):
        list(plycheck.read('[Event "x"]\n\n1. d4 d5 *\n'.encode("utf-16le")))


def test_a_guessed_encoding_is_a_warning():
    with pytest.warns(plycheck.InputWarning, match="windows-1252.*`encoding=`"):
        [game] = plycheck.read('[White "Müller"]\n\n1. e4 *'.encode("latin-1"))
    assert game.tags["White"] == "Müller"


@pytest.mark.parametrize(
    "job",
    [
        plycheck.verify,
        lambda paths: list(plycheck.read(paths, "plies > 999")),
        lambda paths: plycheck.games(paths, "plies").to_arrow(),
        lambda paths: list(plycheck.moves(paths, "san", where="plies > 999")),
    ],
)
def test_ctrl_c_from_another_thread_stops_a_run(endless, job):
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        job(endless)


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
def test_a_dropped_iterator_ends_its_threads(endless):
    before = set(os.listdir("/proc/self/task"))
    games = plycheck.read(endless, threads=3)
    next(games)
    started = set(os.listdir("/proc/self/task")) - before
    assert len(started) >= 3
    del games
    for _ in range(2000):
        time.sleep(0.01)
        if not started & set(os.listdir("/proc/self/task")):
            return
    pytest.fail("the threads are still running")


def test_an_unfinished_stream_does_not_spoil_the_exit(pgn):
    script = "import plycheck, sys; rows = iter(plycheck.moves([sys.argv[1]] * 999)); next(rows)"
    done = subprocess.run([sys.executable, "-c", script, pgn], check=False, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
