import datetime
import subprocess
import sys

import duckdb
import numpy
import pandas
import polars
import pyarrow
import pytest

import plycheck


@pytest.mark.filterwarnings("ignore:No game has the tag BlackElo")
def test_every_library_takes_the_same_table(played, pgn):
    moves = plycheck.moves(pgn, ["game", "White", "BlackElo", "san", "clock"])
    plies = sum(game.end().ply() for game in played)
    arrow = pyarrow.table(moves)
    assert (arrow.num_rows, arrow["BlackElo"].null_count) == (plies, plies)
    assert polars.DataFrame(moves)["san"].to_list() == arrow["san"].to_pylist()
    assert pandas.DataFrame.from_arrow(moves)["clock"].max() == 599
    assert moves.to_pandas()["game"].nunique() == 60
    assert duckdb.sql("select count(*), max(game) from moves").fetchall() == [(plies, 60)]


def test_boards_are_an_array_and_a_batch_is_not_copied(pgn):
    moves = plycheck.moves(pgn, ["board"])
    batches = list(moves)
    assert len(batches) > 1
    first = plycheck.boards(batches[0])
    assert first.ctypes.data == batches[0]["board"].buffers()[1].address
    assert bytes(first[0]) == plycheck.Position().board
    assert numpy.array_equal(plycheck.boards(batches[0].slice(2)), first[2:])
    assert plycheck.boards(moves).shape == (sum(map(len, batches)), 64)


def test_pandas_reads_back_the_boards_that_it_wrote(pgn, tmp_path):
    moves = plycheck.moves(pgn, "board,legal", limit=2)
    moves.to_pandas().to_parquet(tmp_path / "a.parquet")
    frame = pandas.read_parquet(tmp_path / "a.parquet")
    assert numpy.array_equal(plycheck.boards(frame), plycheck.boards(moves))
    assert numpy.array_equal(plycheck.legal_masks(frame), plycheck.legal_masks(moves))


def test_a_criterion_takes_the_values_that_a_frame_gives(fixtures):
    def whites(**options):
        rows = plycheck.games(fixtures / "sample.pgn", "White", **options)
        return rows.to_arrow()["White"].to_pylist()

    names = pandas.Series(["Morphy", "Nobody"])
    for given in [names, names.unique(), names.to_numpy(), iter(names), set(names)]:
        assert whites(player=given) == ["Morphy, Paul"]
    assert whites(position=plycheck.Game("e4 e5 Nf3 d6").end.position) == ["Morphy, Paul"]
    assert len(whites(limit=2.0)) == len(whites(limit=numpy.int64(2))) == 2
    with pytest.raises(TypeError, match="`player` takes a text"):
        whites(player=object())
    with pytest.raises(ValueError, match="`limit`: write a whole number"):
        whites(limit=-1)
    with pytest.raises(TypeError, match="did you mean `valid_only`"):
        whites(valid_onyl=True)


def test_no_match_is_an_empty_table_with_its_columns(pgn):
    nothing = plycheck.moves(pgn, "ply,board", "plies > 999")
    assert nothing.to_arrow().schema.types == [pyarrow.int64(), pyarrow.binary(64)]
    assert plycheck.boards(nothing).shape == (0, 64)


def test_moves_without_rows_are_a_warning(broken):
    with pytest.warns(plycheck.InputWarning) as warned:
        assert plycheck.moves([broken] * 11, "san").to_arrow().num_rows == 11 * 12
    assert "broken.pgn:9:24: error[illegal-move]" in str(warned[0].message)
    assert (len(warned), str(warned[-1].message)) == (
        21,
        "in all, 22 games have moves without rows",
    )


def test_the_default_tables_join_by_id(pgn):
    games, moves = plycheck.games(pgn).to_pandas(), plycheck.moves(pgn).to_pandas()
    plies = dict(zip(games["id"], games["plies"], strict=True))
    assert len(plies) == 60 and moves.groupby("id").size().to_dict() == plies


def test_a_slip_in_a_column_is_named_in_pythons_terms(pgn):
    with pytest.raises(ValueError, match=r"use `plycheck.moves`"):
        plycheck.games(pgn, "san")
    with pytest.warns(plycheck.InputWarning, match="did you mean `plies`"):
        plycheck.games(pgn, "Plies").to_arrow()


@pytest.mark.filterwarnings("ignore:No game has the tag")
def test_a_date_is_a_date_where_its_day_is_known(program, pgn, tmp_path):
    program("export", pgn, "--columns", "date,year", "-o", tmp_path / "a.parquet")
    rows = plycheck.games(pgn, "date,year").to_arrow()
    assert rows.to_pylist()[28:30] == [
        {"date": datetime.date(2024, 2, 29), "year": 2024},
        {"date": None, "year": 2024},
    ]
    assert polars.read_parquet(tmp_path / "a.parquet").equals(polars.DataFrame(rows))
    assert plycheck.moves(pgn, "date").to_arrow()["date"][0].as_py() == datetime.date(2024, 2, 1)


def test_rows_are_chosen_by_a_condition_and_a_sample(pgn):
    def rows(**options):
        table = plycheck.moves(pgn, "id,ply,fen,board,legal,key", **options).to_arrow()
        return [tuple(row.values()) for row in table.to_pylist()]

    every = rows()
    late = [row for row in every if row[1] > 20 and not plycheck.Position(row[2]).is_check]
    assert rows(row_where="move_number > 10 and not check") == late
    sample = rows(row_sample=0.1, row_seed=4)
    assert 0.08 < len(sample) / len(every) < 0.12 and sample != rows(row_sample=0.1)
    shards = [row for k in (1, 2) for row in rows(row_sample="10%", row_seed=4, shard=(k, 2))]
    assert sorted(shards) == sorted(sample) and set(sample) < set(every)
    training, test = rows(sample="..0.8"), rows(sample="0.8..")
    assert sorted(training + test) == sorted(every)
    assert test and not {row[0] for row in training} & {row[0] for row in test}
    with pytest.raises(plycheck.QueryError, match="did you mean `clock`"):
        plycheck.moves(pgn, row_where="clok > 30")


def test_a_mask_has_the_squares_of_each_legal_move(pgn):
    [first, *_] = plycheck.legal_masks(plycheck.moves(pgn, "legal", limit=1))
    assert first.sum() == 20 and first[12, 28] and not first[28, 12]


def test_the_loader_of_the_examples_gives_each_game_to_one_worker(pgn, fixtures, tmp_path):
    packed = tmp_path / "lichess.pgn.zst"
    plycheck.write(plycheck.read(pgn, "plies > 30"), packed)
    command = [sys.executable, fixtures.parent / "examples/loader.py", packed, "3"]
    said = subprocess.check_output(command, text=True)
    rows = plycheck.moves(
        pgn,
        "id",
        "plies > 30",
        sample="..0.9",
        variant="standard",
        row_where="move_number > 10 and not check",
    )
    count = len(rows.to_arrow())
    assert count > 3000
    assert said == f"{count} positions from 3 workers, and {count} moves are in their masks\n"


def test_the_loader_ends_when_a_worker_fails(fixtures, tmp_path):
    command = [sys.executable, fixtures.parent / "examples/loader.py", tmp_path / "missing.pgn"]
    done = subprocess.run(command, check=False, capture_output=True, text=True)
    assert done.returncode == 1 and "No such file or directory" in done.stderr
