import io
import pickle
import random

import chess
import chess.pgn
import chess.polyglot
import chess.variant
import pytest

import plycheck


def codes(board):
    pieces = (board.piece_at(square) for square in chess.SQUARES)
    return [piece.piece_type + 6 * (piece.color == chess.BLACK) if piece else 0 for piece in pieces]


def test_each_row_is_what_python_chess_played(played, pgn):
    expected = []
    for number, game in enumerate(played, 1):
        board = game.board()
        for node in game.mainline():
            move = node.move
            row = (board.san(move), board.uci(move), board.fen(), bytes(codes(board)), node.clock())
            expected.append((number, 1500 + number, board.ply() + 1, *row))
            board.push(move)
    table = plycheck.moves(pgn, "game,WhiteElo,ply,san,uci,fen,board,clock").to_arrow()
    assert [tuple(row.values()) for row in table.to_pylist()] == expected


def test_each_game_has_the_same_moves_and_legal_moves(played, pgn):
    for theirs, ours in zip(played, plycheck.read(pgn), strict=True):
        assert ours.tags == dict(theirs.headers)
        assert ours.uci == [move.uci() for move in theirs.mainline_moves()]
        board = theirs.board()
        for position, san in zip(ours.positions, ours.moves, strict=False):
            if board.ply() % 7 == 0:
                assert sorted(position.legal_moves()) == sorted(map(board.san, board.legal_moves))
            board.push_san(san)
            assert position.play(san).fen == board.fen()
        assert ours.positions[-1].is_checkmate == board.is_checkmate()


def names(squares):
    return [chess.square_name(square) for square in sorted(squares)]


def hold_squares(position, board, square):
    name = chess.square_name(square)
    assert position.pieces() == {
        chess.square_name(at): it.symbol() for at, it in board.piece_map().items()
    }
    assert position.attacks(name) == names(board.attacks(square))
    assert position.castling_rights == names(chess.SquareSet(board.clean_castling_rights()))
    for color, side in zip([chess.WHITE, chess.BLACK], ["white", "black"], strict=True):
        assert position.attackers(name, side) == names(board.attackers(color, square))
        for at in (
            chess.SquareSet(board.occupied_co[color]) if position.variant == "standard" else []
        ):
            assert bool(position.pinned_by(chess.square_name(at))) == board.is_pinned(color, at)


def hold_move(position, board, move):
    ours = position.describe(board.uci(move))
    assert (ours.san, ours.is_castling, ours.is_en_passant, bool(ours.captured)) == (
        "P" * (move.drop == chess.PAWN) + board.san(move),
        board.is_castling(move),
        board.is_en_passant(move),
        board.is_capture(move),
    )


VARIANTS = [
    "Crazyhouse",
    "Three-check",
    "King of the Hill",
    "Racing Kings",
    "Horde",
    "Atomic",
    "Antichess",
]


@pytest.mark.parametrize("variant", ["Standard", "Chess960", *VARIANTS])
def test_random_games_have_the_same_positions(variant):
    rng = random.Random(variant)
    for _ in range(4):
        if variant == "Chess960":
            number = rng.randrange(960)
            board, position = (
                chess.Board.from_chess960_pos(number),
                plycheck.Position.from_chess960(number),
            )
        else:
            board, position = (
                chess.variant.find_variant(variant)(),
                plycheck.Position(variant=variant),
            )
        while board.ply() < 150 and not board.is_game_over():
            legal = sorted(board.legal_moves, key=board.uci)
            assert (position.fen, position.is_check) == (board.fen(), board.is_check())
            assert sorted(position.legal_moves(uci=True)) == list(map(board.uci, legal))
            bits = {1 << 64 * move.from_square + move.to_square for move in legal}
            assert int.from_bytes(position.legal, "little") == sum(bits)
            if variant == "Standard":
                assert int(position.key, 16) == chess.polyglot.zobrist_hash(board)
            if board.ply() % 10 == 0:
                hold_squares(position, board, rng.randrange(64))
                assert (
                    pickle.loads(pickle.dumps(position))
                    == eval(repr(position), vars(plycheck))
                    == position
                )
            move = rng.choice(legal)
            hold_move(position, board, move)
            position = position.play(board.san(move))
            board.push(move)
        assert (position.outcome.result if position.outcome else "*") == board.result()


def test_random_shuffles_have_the_same_claims_and_endings():
    rng, seen = random.Random(2), set()
    for clock in [0, 0, 0, 90, 140]:
        fen = f"1n2k3/p7/8/8/8/8/P7/1N2K3 w - - {clock} 80"
        board, game = chess.Board(fen), plycheck.Game(start=plycheck.Position(fen))
        position = game.root.position
        while not board.is_game_over():
            claims = {claim.rule for claim in position.draw_claims()}
            assert ("threefold" in claims) == board.can_claim_threefold_repetition()
            assert ("fifty-moves" in claims) == board.can_claim_fifty_moves()
            for twin in [
                game.end.position,
                game.positions[-1],
                pickle.loads(pickle.dumps(position)),
            ]:
                assert (twin.draw_claims(), twin.outcome) == (position.draw_claims(), None)
            quiet = [move for move in board.legal_moves if not board.is_zeroing(move)]
            back = [
                it
                for it in quiet
                for last in board.move_stack[-2:-1]
                if it.to_square == last.from_square
            ]
            move = rng.choice(back if back and rng.random() < 0.9 else quiet)
            board.push(move)
            position = position.play(game.end.play(move.uci()).san)
            seen |= claims
        assert position.outcome.ending.startswith("fivefold") == (not board.is_seventyfive_moves())
        seen.add(position.outcome.ending)
    assert seen == {"threefold", "fifty-moves", "fivefold-repetition", "seventy-five-moves"}


def our_tree(node):
    notes = (node.uci, node.comment, set(node.nags), node.clock, node.position.fen)
    return notes, [our_tree(child) for child in node.variations]


def their_tree(node):
    words = [word for word in " ".join(node.comments).split() if word.startswith("note")]
    notes = (
        node.move and node.move.uci(),
        " ".join(words),
        node.nags,
        node.clock(),
        node.board().fen(),
    )
    return notes, [their_tree(child) for child in node.variations]


@pytest.mark.parametrize("seed", range(5))
def test_random_edits_make_the_same_tree(seed):
    rng, ours, theirs = random.Random(seed), plycheck.Game(), chess.pgn.Game()
    for step in range(150):
        node, twin = ours.root, theirs
        while node.variations and rng.random() < 0.9:
            index = rng.randrange(len(node.variations))
            node, twin = node.variations[index], twin.variations[index]
        edit = rng.randrange(12) if node.parent else 11
        if edit == 0:
            node.remove()
            twin.parent.remove_variation(twin)
        elif edit == 1:
            node.promote()
            twin.parent.promote_to_main(twin)
        elif edit == 2 and not twin.comments:
            node.comment, node.nags, node.clock = f"note{step}", [2, 18], step + 0.5
            twin.comments, twin.nags = [f"note{step}"], {2, 18}
            twin.set_clock(step + 0.5)
        elif moves := sorted(node.position.legal_moves(uci=True)):
            move = chess.Move.from_uci(node.play(rng.choice(moves)).uci)
            if not twin.has_variation(move):
                twin.add_variation(move)
    expected = their_tree(theirs)
    assert our_tree(ours.root) == expected and len(ours.walk()) > len(ours.mainline())
    assert our_tree(plycheck.Game.from_pgn(str(theirs)).root) == expected
    assert their_tree(chess.pgn.read_game(io.StringIO(ours.pgn))) == expected


def test_a_position_says_why_a_move_is_illegal():
    position = plycheck.Position()
    for move in ["d4", "e7e6", "Nc3", "Bb4"]:
        position = position.play(move)
    assert position.why_illegal("e4") is None
    assert position.why_illegal("Ne4") == "the knight on c3 is pinned by the bishop on b4"
    with pytest.raises(plycheck.MoveError, match="Ne4 is illegal") as caught:
        position.play("Ne4")
    assert caught.value.reason == "pinned"
    assert (position.san("g1f3"), position.uci("Nf3"), position.piece_at("b4")) == (
        "Nf3",
        "g1f3",
        "b",
    )
    assert {position} == {plycheck.Position(position.fen)}
    with pytest.raises(ValueError, match="FEN"):
        plycheck.Position("8/8/8/8/8/8/8/8 w - -")


def test_a_copy_of_a_chess960_position_can_still_castle():
    position = plycheck.Position("1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w GBgb - 0 2")
    assert "O-O" in pickle.loads(pickle.dumps(position)).legal_moves()
