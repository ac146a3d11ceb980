import gzip
import os
import re
import signal
import time
import zipfile
from pathlib import Path

import pandas
import pyarrow
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from pyarrow import parquet

import plycheck
import plycheck.dask


@pytest.fixture
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(dashboard_address=None, **options) as cluster, Client(cluster) as client:
        yield client


def dying_once(marker):
    """Kills the first worker that starts a third task, so that it holds finished results."""

    class Dying(WorkerPlugin):
        started = 0

        def transition(self, key, start, finish, **_):
            self.started += finish == "executing"
            if self.started == 3 and not marker.exists():
                marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)

    return Dying()


def test_a_killed_worker_loses_no_game_from_the_summary(client, pgn, broken, tmp_path):
    paths = [pgn, broken] * 3
    client.register_plugin(dying_once(tmp_path / "killed"))
    assert plycheck.dask.verify(paths, shards=4) == plycheck.verify(paths)
    assert (tmp_path / "killed").exists()


def test_a_killed_worker_loses_and_repeats_no_row(client, pgn, tmp_path):
    columns, where = ["game", "ply", "uci"], "WhiteElo > 1505"
    client.register_plugin(dying_once(tmp_path / "killed"))
    frame = plycheck.dask.moves(pgn, columns, where, shards=12)
    assert frame.npartitions == 12
    rows = frame.compute().sort_values(["game", "ply"], ignore_index=True)
    assert rows.values.tolist() == plycheck.moves(pgn, columns, where).to_pandas().values.tolist()
    assert (tmp_path / "killed").exists()


@pytest.mark.parametrize("where", [None, "game > 58 and game < 64"])
def test_game_counts_through_all_the_files(client, pgn, broken, where):
    paths, columns = [pgn, broken, pgn], ["game", "id", "file"]
    rows = plycheck.dask.games(paths, columns, where, shards=2).compute().sort_values("game")
    expected = plycheck.games(paths, columns, where).to_pandas()
    assert len(expected) == (5 if where else 122)
    assert rows.values.tolist() == expected.values.tolist()


def every_column(program, of_moves):
    """Those that the program's help lists, and some tags."""
    text = " ".join(program("export", "--help").split())
    game, move = re.search(r"any Tag; (.*?)\. Of a move, also: (.*?)\.", text).groups()
    return ["Round", "WhiteElo", *game.split(", "), *(move.split(", ") if of_moves else [])]


def in_order(table, columns):
    rows = [tuple(row.values()) for row in table.select(columns).to_pylist()]
    return sorted(rows, key=repr)


@pytest.mark.filterwarnings("ignore::plycheck.InputWarning")
@pytest.mark.parametrize("kind", ["games", "moves"])
def test_every_column_is_as_on_one_machine_and_is_exported_through_a_loss(
    client, program, fixtures, pgn, broken, tmp_path, monkeypatch, kind
):
    monkeypatch.chdir(tmp_path)
    os.mkdir("in")
    plycheck.write(plycheck.read(pgn, limit=4), "in/a.pgn")
    Path("in/b.pgn.gz").write_bytes(gzip.compress((fixtures / "sample.pgn").read_bytes()))
    with zipfile.ZipFile("in/c.zip", "w") as archive:
        archive.write(broken, "broken.pgn")
        archive.writestr(
            "ending.pgn", '[FEN "8/8/8/4k3/8/8/8/R3K3 w - -"] 1. Ra5+ {[%eval 9.1,7]} *'
        )
    columns = every_column(program, kind == "moves")
    options = {"where": "reaches(ply = 1)", "syzygy": fixtures / "syzygy"}
    expected = getattr(plycheck, kind)("in", columns, **options).to_arrow()
    client.register_plugin(dying_once(tmp_path / "killed"))
    frame = getattr(plycheck.dask, kind)("in", columns, shards=2, **options)
    frame.to_parquet(tmp_path / "out", write_index=False)
    assert (tmp_path / "killed").exists() and len(columns) > 20
    frames = [frame.compute(), pandas.read_parquet(tmp_path / "out")]
    for table in [parquet.read_table(tmp_path / "out"), *map(pyarrow.Table.from_pandas, frames)]:
        assert in_order(table, columns) == in_order(expected, columns)


def test_a_shard_that_seeks_names_its_file_as_it_was_given(client, tmp_path):
    path = tmp_path / "large.pgn"
    path.write_text(f'[Event "{"x" * 200}"]\n\n1. e4 {{{"word " * 20_000}}} *\n\n' * 50)
    assert list(plycheck.dask.games(path, "file", shards=2).compute()["file"]) == [str(path)] * 50


def test_wide_rows_make_more_partitions_also_where_a_shard_cannot_seek(tmp_path):
    path = tmp_path / "a.pgn.gz"
    path.touch()
    os.truncate(path, 20 << 20)
    assert plycheck.dask.games(path).npartitions == 2
    assert plycheck.dask.moves(path, "ply").npartitions == 2
    assert plycheck.dask.moves(path, "board,legal").npartitions == 12
    os.truncate(path, 200 << 20)
    with pytest.warns(plycheck.InputWarning, match="repack it with pzstd"):
        assert plycheck.dask.moves(path, "board,legal").npartitions == 64


def test_copies_are_sought_in_all_the_files(client, fixtures, pgn):
    paths, columns = [fixtures / "sample.pgn", pgn, fixtures / "sample.pgn"], ["game", "ply", "san"]
    options = {"dedupe": True, "to_ply": 9, "row_where": "ply > 2", "row_sample": 0.5}
    rows = plycheck.dask.moves(paths, columns, shards=2, **options).compute()
    expected = plycheck.moves(paths, columns, **options).to_pandas()
    assert sorted(rows.values.tolist()) == expected.values.tolist() and rows["game"].max() == 63


def test_a_changed_file_gives_its_new_rows(client, tmp_path):
    path = tmp_path / "live.pgn"
    path.write_text("1. e4 *")
    old = plycheck.dask.moves(path, "san").persist()
    assert list(old.compute()["san"]) == ["e4"]
    path.write_text("1. d4 *")
    assert list(plycheck.dask.moves(path, "san").compute()["san"]) == ["d4"]


def test_a_warning_reaches_the_client(client, broken, recwarn):
    plycheck.dask.moves(broken).compute()
    # It travels apart from the rows.
    for _ in range(2000):
        if any("have no rows" in str(warning.message) for warning in recwarn):
            break
        time.sleep(0.01)
    assert "illegal-move" in str(recwarn.pop(plycheck.InputWarning).message)


def test_a_limit_is_refused_since_no_partition_can_keep_it(pgn):
    with pytest.raises(TypeError, match="limit"):
        plycheck.dask.games(pgn, limit=3)
