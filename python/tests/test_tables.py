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
