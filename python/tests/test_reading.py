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

import fsspec
import pyarrow
import pytest
from pyarrow import parquet

import plycheck


def test_the_summary_is_that_of_the_program_in_the_wheel(program, pgn, broken):
    summary = plycheck.verify([pgn, broken])
    assert summary == json.loads(program("verify", "--quiet", "--format", "json", pgn, broken))
    assert (summary["games"], summary["invalid"]) == (62, 2)
    assert plycheck.verify(broken, ignore="illegal-move")["findings"] == {}


def test_a_broken_game_is_data(broken):
    game = next(plycheck.read(broken))
    assert (game.status, game.moves) == ("invalid", ["d4", "e6", "Nc3", "Bb4"])
    [finding] = game.findings
    assert (finding["code"], finding["reason"], finding["line"]) == ("illegal-move", "pinned", 9)
    assert finding["suggestions"][0]["move"] == "e4"
    assert game.pgn in broken.read_text()


def test_every_kind_of_input_gives_the_same_games(program, pgn, tmp_path):
    text, packed, database = pgn.read_text(), tmp_path / "in" / "a.pgn.gz", tmp_path / "a.db"
    packed.parent.mkdir()
    packed.write_bytes(gzip.compress(text.encode()))
    program("index", pgn, "--db", database)
    expected = [game.pgn for game in plycheck.read(str(pgn))]
    assert len(expected) == 60
    for source in [packed, packed.parent, database, text, text.encode(), io.StringIO(text)]:
        assert [game.pgn for game in plycheck.read(source)] == expected
    assert next(plycheck.read(text="e4 e5 Sf3", language="de")).moves == ["e4", "e5", "Nf3"]


def test_fsspecs_files_are_read_open_or_not_and_packed_or_not(pgn):
    expected = list(plycheck.read(pgn))
    with fsspec.open("memory://in/a.pgn.gz", "wb", compression="gzip") as file:
        assert plycheck.write(expected[:25], file) == 25
    with pyarrow.CompressedOutputStream(
        fsspec.open("memory://in/b.pgn.zst", "wb").open(), "zstd"
    ) as file:
        plycheck.write(expected[25:], file)
    files = fsspec.open_files("memory://in/*")
    assert list(plycheck.read(files)) == expected
    rows = plycheck.games(files, "file,game", limit=26)
    for _ in range(2):
        assert rows.to_arrow().to_pylist()[-1] == {"file": "/in/b.pgn.zst", "game": 26}
    for mode in ["rb", "rt"]:
        with fsspec.open("memory://in/a.pgn.gz", mode, compression="infer") as file:
            games = plycheck.read(file)
        assert list(games) == expected[:25]
    with pytest.raises(FileNotFoundError):
        list(plycheck.read(fsspec.open("memory://in/absent.pgn")))
    with pytest.raises(ValueError, match="fsspec.open"):
        plycheck.read("memory://in/a.pgn.gz")


class Pipe:
    """The same games over and over, and then perhaps an error."""

    def __init__(self, games, times, error=None):
        self.games, self.times, self.error = games, times, error

    def read(self, size=-1):
        self.times -= bool(size)
        if self.times < 0 and self.error:
            raise self.error
        return self.games if size and self.times >= 0 else b""


def test_a_large_open_file_is_streamed(pgn, monkeypatch):
    monkeypatch.setattr(plycheck._streams, "_READ_AT_ONCE", 1000)
    monkeypatch.setattr(plycheck._streams, "_BLOCK", 700)
    assert len(list(plycheck.read(Pipe(pgn.read_bytes(), 10**12), limit=70))) == 70
    for mode in ["rb", "r"]:
        with open(pgn, mode) as file:
            rows = plycheck.games(file, "id", dedupe=True)
            assert rows.to_arrow() == rows.to_arrow() == plycheck.games(pgn, "id").to_arrow()
    with pytest.raises(ValueError, match="cannot go back"):
        list(plycheck.read(Pipe(pgn.read_bytes(), 2), dedupe=True))
    with pytest.raises(plycheck.InputError, match="gone"):
        list(plycheck.read(Pipe(pgn.read_bytes(), 2, TimeoutError("gone"))))


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--valid-only --limit 4", {"valid_only": True, "limit": 4}),
        ("--dedupe --valid-only", {"dedupe": True, "valid_only": True}),
        (
            "--valid-only --from-ply 30 --to-ply -2",
            {"valid_only": True, "from_ply": 30, "to_ply": -2},
        ),
        (
            "--valid-only --strip comments,nags --set-tag Round=7 --rename-tag Site=Place --add-opening",
            {
                "valid_only": True,
                "strip": ["comments", "nags"],
                "set_tag": {"Round": 7},
                "rename_tag": {"Site": "Place"},
                "add_opening": True,
            },
        ),
        (
            "--valid-only --split-variations --add-fen last --add-ply-count",
            {
                "valid_only": True,
                "split_variations": True,
                "add_fen": "last",
                "add_ply_count": True,
            },
        ),
    ],
)
def test_games_and_rows_are_those_of_export(program, fixtures, tmp_path, flags, options):
    paths = [
        fixtures / name for name in ["sample.pgn", "broken.pgn", "sample.pgn", "repertoire.pgn"]
    ]
    games = list(plycheck.read(paths, **options))
    assert games and games == list(plycheck.read(text=program("export", *paths, *flags.split())))
    for table in [plycheck.games, plycheck.moves]:
        path = tmp_path / f"{table.__name__}.parquet"
        program("export", *paths, *flags.split(), "--rows", table.__name__, "-o", path)
        assert (
            table(paths, **options).to_arrow().to_pylist() == parquet.read_table(path).to_pylist()
        )


def test_every_flag_that_changes_games_is_a_keyword(program):
    text = program("export", "--help")
    sections = re.findall(
        r"^(?:Changing|Leaving).*?:\n(.*?)(?=^\S|\Z)", text, re.DOTALL | re.MULTILINE
    )
    flags = set(re.findall(r"^ {2,6}--([a-z-]+)", "".join(sections), re.MULTILINE))
    keywords = {name.replace("_", "-") for name in plycheck._input.ExportOptions.__annotations__}
    about_files = {
        "rejects",
        "duplicates",
        "non-matches",
        "line-width",
        "keep-lines",
        "to-language",
    }
    assert flags - keywords == about_files


def test_copies_are_sought_in_masters_and_across_shards(pgn, broken):
    assert [game.file for game in plycheck.read([pgn, broken], master=pgn)] == [str(broken)] * 2
    shards = [plycheck.read([pgn, pgn], dedupe=True, shard=(k, 3)) for k in (1, 2, 3)]
    assert sorted(game.number for games in shards for game in games) == list(range(1, 61))


def test_the_options_select_as_the_flags_do(pgn):
    def numbers(where=None, **options):
        return [game.number for game in plycheck.read(pgn, where, **options)]

    assert numbers("WhiteElo > 1550", limit=3) == [51, 52, 53]
    assert sorted(numbers(shard="1/2") + numbers(shard=(2, 2))) == list(range(1, 61))
    sample = numbers(sample=0.5, seed=3)
    assert 15 < len(sample) < 45 and sample == numbers(sample=0.5, seed=3, threads=1)


def test_every_flag_that_selects_games_is_a_keyword(program, pgn):
    text = program("stats", "--help")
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
        plycheck.stats,
        plycheck.Explorer,
        lambda paths: next(plycheck.read(paths, dedupe=True)),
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
