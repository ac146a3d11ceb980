import copy
import io
import json
import pickle
from xml.etree import ElementTree

import pytest

import plycheck
from plycheck import Game, Position

ANNOTATED = """[White "Ann"]
[TimeControl "60+1"]

{Before} 1. e4 {[%clk 0:01:00] Sound} 1... e5 ({Or} 1... c5 $5 {[%eval 0.3,20]} 2. Nf3) 2. Qh5 $2
{[%clk 0:00:55] [%eval #-9]} *
"""


def movetext(game):
    return " ".join(game.pgn.split("\n\n")[1].split())


@pytest.fixture
def game():
    return next(plycheck.read(text=ANNOTATED))


def test_a_tree_is_walked_in_the_order_of_pgn(game):
    seen = [(it.san, it.ply, it.is_mainline, it.comment, it.nags) for it in game.walk()]
    assert seen == [
        ("e4", 1, True, "Sound", ()),
        ("e5", 2, True, "", ()),
        ("c5", 2, False, "", (5,)),
        ("Nf3", 3, False, "", ()),
        ("Qh5", 3, True, "", (2,)),
    ]
    main, side = game.root.next.variations
    assert (game.root.comment, side.comment_before, side.eval, side.depth) == (
        "Before",
        "Or",
        0.3,
        20,
    )
    assert (game.end.clock, game.end.spent, game.end.eval, game.end.mate) == (55, 6, None, -9)
    assert game.mainline() == game.end.path() == [main.parent, main, main.next]
    assert side.end.position == Game("e4 c5 Nf3").positions[-1] and side.game is game
    assert (game.root.san, game.root.parent, game.end.next) == (None, None, None)


def test_every_edit_reaches_the_pgn_and_the_verdict(game):
    first, side = game.root.next, game.root.next.variations[1]
    first.comment, first.eval, side.nags, side.eval = "Best", 0.25, [14, 1], None
    side.promote()
    first.variations[1].next.remove()
    game.end.play_line("d6 3. d4 {Open} (3. c3)").clock = 12.5
    assert movetext(game) == (
        "{Before} 1. e4 {[%eval 0.25] [%clk 0:01:00] Best} {Or} 1... c5 $1 $14 (1... e5) 2. Nf3 d6 "
        "3. d4 {Open} {[%clk 0:00:12.5]} (3. c3) *"
    )
    assert (game.moves[-1], game.plies, game.opening.eco) == ("d4", 5, "B50")
    mated = Game(["f3", "e5", "g4", "Qh4"])
    mated.result = "1-0"
    assert (mated.status, mated.ending, mated.tags["Result"]) == ("invalid", "checkmate", "1-0")
    assert [(it["code"], "line" in it) for it in mated.findings] == [
        ("result-contradicts-board", False)
    ]


def test_each_way_to_change_the_tags_changes_the_game(game):
    tags, before = game.tags, game.id
    tags["white"] = "Bob"
    tags.update({"Result": "0-1"}, WhiteElo=1900)
    tags |= {"A": "1", "B": "2"}
    tags.setdefault("C", "3")
    del tags["TimeControl"]
    assert (tags.popitem(), tags.pop("A")) == (("C", "3"), "1")
    assert tags == {"White": "Bob", "Result": "0-1", "WhiteElo": "1900", "B": "2"}
    saved = next(plycheck.read(text=game.pgn))
    assert {name: it for name, it in saved.tags.items() if "?" not in it} == json.loads(
        json.dumps(tags)
    )
    assert before != game.id == saved.id and game.result == "0-1"
    tags.clear()
    assert game.pgn.split("\n\n")[0] == Game().pgn.split("\n\n")[0]


def test_an_edit_that_cannot_be_made_is_raised_and_changes_nothing(game):
    before = game.pgn, dict(game.tags)
    for kind, edit in [
        (ValueError, lambda: game.tags.update(Result="won")),
        (ValueError, lambda: game.tags.update(FEN=Position().play("e4").fen)),
        (ValueError, lambda: game.tags.update({"No name": "x"})),
        (TypeError, lambda: game.tags.update(White=None)),
        (plycheck.MoveError, lambda: game.end.play("Ke3")),
        (plycheck.MoveError, lambda: game.end.play_line("Nc6 Bc4 Ke5")),
        (ValueError, game.root.remove),
        (ValueError, lambda: setattr(game.end, "nags", [1, 256])),
        (ValueError, lambda: setattr(game.end, "clock", float("nan"))),
        (ValueError, lambda: game.end.set_command("cal", "x] [%clk 1")),
        (AttributeError, lambda: game.end.nags.append(1)),
    ]:
        with pytest.raises(kind):
            edit()
    assert (game.pgn, game.tags) == before
    with pytest.raises(ValueError, match="depend on"):
        del Game(start=Position.from_chess960(1)).tags["FEN"]


def test_text_stays_text_in_a_tag_and_a_comment():
    game = Game("e4", tags={"Event": 'a"]\n[Site "b\\'})
    game.end.comment = '} 1-0\n\n[Event "x"] 1. d4'
    [saved] = plycheck.read(text=game.pgn)
    assert (saved.status, saved.moves, saved.result, saved.tags["Site"]) == (
        "valid",
        ["e4"],
        "*",
        "?",
    )


def test_a_broken_game_keeps_the_moves_that_do_not_replay(broken):
    game = next(plycheck.read(broken))
    game.tags["Event"] = "Edited"
    assert [node.san for node in game.walk()] == game.moves == ["d4", "e6", "Nc3", "Bb4"]
    assert "3. Ne4" in game.pgn and game.status == "invalid"
    [no_start] = plycheck.read(text='[FEN "nonsense"] 1. e4 *')
    with pytest.raises(ValueError, match="no position"):
        no_start.root.play("d4")


def test_games_compare_hash_and_pickle(game, broken):
    [german] = plycheck.read(
        '[White "Müller"]\n\n1. Sf3 *'.encode("latin-1"), language="de", encoding="latin1"
    )
    built = Game("Nf3", start=Position(variant="atomic"), tags={"Round": 3})
    for original in [game, german, built, *plycheck.read(broken)]:
        twin = pickle.loads(pickle.dumps(original))
        assert twin == original and hash(twin) == hash(original)
        for name in ["tags", "moves", "findings", "file", "number", "line", "id", "status"]:
            assert getattr(twin, name) == getattr(original, name)
    changed = copy.copy(game)
    changed.end.comment = "Other"
    assert changed != game == Game.from_pgn(ANNOTATED) and game.end.comment == ""
    assert type(pickle.loads(pickle.dumps(game.tags))) is dict


def test_a_notebook_gets_a_board(game):
    for shown in [game, game.end, Position()]:
        assert ElementTree.fromstring(shown._repr_svg_()).tag.endswith("svg")
    position = game.end.position
    assert len({position.svg(), position.svg(flip=True), position.svg(marks=["e2e4", "Rd5"])}) == 3
    with pytest.raises(ValueError, match="no mark"):
        position.svg(marks=["e9"])


@pytest.mark.parametrize("name", ["out.pgn", "out.pgn.zst", "out.db"])
def test_written_games_are_read_back(pgn, tmp_path, name):
    games, path = list(plycheck.read(pgn)), tmp_path / name
    assert plycheck.write(iter(games[:50]), path) == 50
    assert plycheck.write(games[50:], path, append=True) == 10
    assert list(plycheck.read(path)) == games
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_a_failed_write_leaves_the_file_as_it_was(game, tmp_path):
    def failing():
        yield Game("d4")
        raise KeyError("no more")

    path = tmp_path / "out.pgn"
    plycheck.write(game, path)
    with pytest.raises(KeyError):
        plycheck.write(failing(), path)
    with pytest.raises(TypeError):
        plycheck.write(["1. e4 *"], path)
    with pytest.raises(FileNotFoundError):
        plycheck.write(game, tmp_path / "absent" / "out.pgn")
    assert list(plycheck.read(path)) == [game]
    assert plycheck.write([], path) == 0 and path.read_text() == ""


def test_broken_games_are_written_apart_and_as_they_were(tmp_path):
    games = [next(plycheck.read(text=text)) for text in ["1. e4 Ke7 2. d4", "1. d4 Kd7"]]
    with pytest.warns(plycheck.InputWarning, match="illegal-move"):
        assert plycheck.write(games, tmp_path / "out.pgn") == 2
    text = io.StringIO()
    plycheck.write(games, text)
    for source in [tmp_path / "out.pgn", text.getvalue()]:
        assert [game.moves for game in plycheck.read(source)] == [["e4"], ["d4"]]
