import os
import signal
import time

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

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
