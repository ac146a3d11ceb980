use crate::notation::Reason;
use crate::{Color, Ending, Position, Variant};

fn position(variant: Variant, fen: &str) -> Position {
    match fen {
        "" => Position::start_of(variant),
        _ => Position::from_fen(fen, variant).unwrap(),
    }
}

fn played(variant: Variant, fen: &str, moves: &str) -> Position {
    let play = |before: Position, san| before.after(before.parse_move(san).unwrap());
    moves.split_whitespace().fold(position(variant, fen), play)
}

/// The counts are those that python-chess and shakmaty publish.
#[test]
fn perft_matches_the_published_counts() {
    use Variant::*;
    let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 1+1";
    for (variant, fen, depth, nodes) in [
        (Crazyhouse, "2k5/8/8/8/8/8/8/4K3[QRBNPqrbnp] w - -", 2, 75_353),
        (Crazyhouse, "2k5/8/8/8/8/8/8/4K3[Qn] w - -", 4, 932_554),
        (
            Crazyhouse,
            "r1bqk2r/pppp1ppp/2n1p3/4P3/1b1Pn3/2NB1N2/PPP2PPP/R1BQK2R[] b KQkq -",
            3,
            58_057,
        ),
        (Crazyhouse, "4k3/1Q~6/8/8/4b3/8/Kpp5/8/ b - - 0 1", 4, 132_758),
        (ThreeCheck, kiwipete, 3, 97_848),
        (ThreeCheck, "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 1+1", 3, 13_410),
        (RacingKings, "", 4, 296_242),
        (RacingKings, "4brn1/2K2k2/8/8/8/8/8/8 w - -", 6, 265_932),
        (Horde, "", 4, 23_310),
        (Horde, "4k3/pp4q1/3P2p1/8/P3PP2/PPP2r2/PPP5/PPPP4 b - -", 4, 56_539),
        (Horde, "k7/5p2/4p2P/3p2P1/2p2P2/1p2P2P/p2P2P1/2P2P2 w - -", 4, 33_781),
        (Atomic, "", 4, 197_326),
        (Atomic, "rn2kb1r/1pp1p2p/p2q1pp1/3P4/2P3b1/4PN2/PP3PPP/R2QKB1R b KQkq -", 3, 45_237),
        (Atomic, "rn1qkb1r/p5pp/2p5/3p4/N3P3/5P2/PPP4P/R1BQK3 w Qkq -", 4, 714_499),
        (Atomic, "8/8/8/8/8/8/2k5/rR4KR w KQ -", 4, 61_401),
        (Atomic, "r3k1rR/5K2/8/8/8/8/8/8 b kq -", 4, 98_729),
        (Atomic, "Rr2k1rR/3K4/3p4/8/8/8/7P/8 w kq -", 4, 241_478),
        (Antichess, "", 4, 153_299),
        (Antichess, "8/1p6/8/8/8/8/P7/8 w - -", 5, 1),
        (Antichess, "8/2p5/8/8/8/8/P7/8 w - -", 13, 30_873),
    ] {
        assert_eq!(position(variant, fen).perft(depth), nodes, "{variant} {fen}");
    }
}

#[test]
fn a_refusal_names_the_rule_of_the_variant() {
    use Variant::*;
    let pockets = "4k3/8/8/8/8/8/4P3/r3K3[Pn] w - - 0 1";
    for (variant, fen, moves, text, reason, cause) in [
        (
            Crazyhouse,
            pockets,
            "",
            "N@b1",
            Reason::NotInPocket,
            "White has no knight in the pocket, only a pawn",
        ),
        (
            Crazyhouse,
            pockets,
            "",
            "P@b1",
            Reason::DropOnBackRank,
            "a pawn may not be dropped on the first or the last rank",
        ),
        (
            Crazyhouse,
            pockets,
            "",
            "@e2",
            Reason::DropOccupied,
            "a piece is dropped on an empty square, and the pawn on e2 is there",
        ),
        (
            Crazyhouse,
            pockets,
            "",
            "P@e4",
            Reason::InCheck,
            "it leaves the king on e1 in check from the rook on a1",
        ),
        (
            Standard,
            "",
            "",
            "N@f3",
            Reason::NotInPocket,
            "pieces are dropped only in Crazyhouse, and this game is standard chess",
        ),
        (
            Atomic,
            "4k3/8/8/8/8/8/3n4/3QK3 w - - 0 1",
            "",
            "Qxd2",
            Reason::ExplodesOwnKing,
            "the explosion on d2 would blow up White's own king on e1",
        ),
        (
            Atomic,
            "4k3/8/8/8/8/8/3n4/3QK3 w - - 0 1",
            "",
            "Kxd2",
            Reason::KingCannotCapture,
            "in Atomic a king may not capture, since it would blow itself up",
        ),
        (
            Atomic,
            "k3r3/8/8/3p4/4N3/8/8/3QK3 w - - 0 1",
            "",
            "Qxd5",
            Reason::Pinned,
            "the explosion on d5 would uncover the king on e1 to the rook on e8",
        ),
        (
            Antichess,
            "",
            "e4 d5",
            "e5",
            Reason::CaptureCompulsory,
            "a capture is compulsory, and White can play exd5",
        ),
        (
            Antichess,
            "4k3/8/8/8/8/8/8/4K2R w K - 0 1",
            "",
            "O-O",
            Reason::CastlingNoRight,
            "there is no castling in Antichess",
        ),
        (
            RacingKings,
            "",
            "",
            "Nc3",
            Reason::GivesCheck,
            "no move may give check in Racing Kings, and the knight on c3 would attack the king on a2",
        ),
        (
            KingOfTheHill,
            "4k3/8/8/8/8/4K3/8/8 w - - 0 1",
            "Ke4",
            "Ke7",
            Reason::GameOver,
            "the game is over, because White's king has reached the centre",
        ),
    ] {
        let error = played(variant, fen, moves).parse_move(text).unwrap_err();
        assert_eq!((error.reason(), &error.to_string()[..]), (Some(reason), cause));
    }
}

#[test]
fn each_variant_ends_in_its_own_way() {
    use Variant::*;
    let race = "8/1k4K1/8/8/8/8/8/8 w - - 0 1";
    for (variant, fen, moves, ending, result) in [
        (ThreeCheck, "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 +2+0", "Ra8", Ending::ThirdCheck, "1-0"),
        (KingOfTheHill, "8/8/4k3/8/8/8/8/4K3 b - - 0 1", "Kd5", Ending::KingInCentre, "0-1"),
        (RacingKings, race, "Kg8 Kb8", Ending::RaceDrawn, "1/2-1/2"),
        (RacingKings, race, "Kg8 Kb6", Ending::RaceWonByWhite, "1-0"),
        (RacingKings, race, "Kg6 Kb8", Ending::RaceWonByBlack, "0-1"),
        (RacingKings, "8/6K1/k7/8/8/8/8/8 w - - 0 1", "Kg8", Ending::RaceWonByWhite, "1-0"),
        (Horde, "4k3/4P3/8/8/8/8/8/8 b - - 0 1", "Kxe7", Ending::HordeCaptured, "0-1"),
        (Horde, "4k3/8/4P3/8/8/8/8/8 b - - 0 1", "Ke7", Ending::Stalemate, "1/2-1/2"),
        (Atomic, "", "Nf3 a6 Ne5 a5 Nxf7", Ending::KingExploded, "1-0"),
        (Antichess, "8/8/8/3p4/4P3/8/8/8 w - - 0 1", "exd5", Ending::NoPiecesLeft, "0-1"),
        (Antichess, "8/8/8/4p3/8/4P3/8/8 w - - 0 1", "e4", Ending::NoMovesLeft, "0-1"),
    ] {
        let end = played(variant, fen, moves);
        assert_eq!(end.mate_or_stalemate(), Some(ending), "{moves}");
        assert_eq!(ending.outcome(end.turn()).as_str(), result, "{moves}");
        assert!(!end.is_checkmate());
    }
}

#[test]
fn both_spellings_of_a_fen_are_read() {
    for (written, other) in [
        ("4k3/1Q~6/8/8/8/8/8/4K3[RPPn] b - - 0 9", "4k3/1Q~6/8/8/8/8/8/4K3/PnRP b - - 0 9"),
        ("4k3/8/8/8/8/8/8/4K3[] b - - 0 9", "4k3/8/8/8/8/8/8/4K3[-] b - - 0 9"),
        ("4k3/8/8/8/8/8/8/R3K3 w Q - 1+3 4 9", "4k3/8/8/8/8/8/8/R3K3 w Q - 4 9 +2+0"),
    ] {
        assert_eq!(
            [written, other].map(|fen| fen.parse::<Position>().unwrap().fen()),
            [written; 2]
        );
    }
}

#[test]
fn a_fen_must_fit_its_variant() {
    use Variant::*;
    let full = format!("4k3/8/8/8/8/8/8/4K3[{}] w", "P".repeat(64));
    for (variant, fen, cause) in [
        (
            Standard,
            "4k3/8/8/8/8/8/8/4K3[P] w",
            "it is a FEN of Crazyhouse, and this game is standard chess",
        ),
        (
            Atomic,
            "4k3/8/8/8/8/8/8/4K3 w - - 3+3",
            "it is a FEN of Three-check, and this game is Atomic",
        ),
        (Crazyhouse, "4k3/8/8/8/8/8/8/4K3[K] w", "`K` is not a piece for a pocket (QRBNP)"),
        (Crazyhouse, &full, "it has more than 62 pieces beside the kings"),
        (
            ThreeCheck,
            "4k3/8/8/8/8/8/8/4K3 w - - 5+5",
            "`5+5` is not a count of checks, such as 3+3 or +0+0",
        ),
        (ThreeCheck, "4k3/8/8/8/8/8/8/4K3 w - - 0+3", "the game was over before Black's last move"),
        (Horde, "4k3/8/8/8/8/8/8/4K3 w", "White has 1 king"),
        (Horde, "P3k3/8/8/8/8/8/8/8 w", "a pawn cannot stand on a8"),
        (
            RacingKings,
            "8/8/8/8/8/8/k6R/7K b",
            "a king is in check, which Racing Kings never allows",
        ),
    ] {
        assert_eq!(Position::from_fen(fen, variant).unwrap_err().to_string(), cause);
    }
}

#[test]
fn the_same_pieces_make_other_keys_in_other_games() {
    let mut keys: Vec<_> = Variant::ALL.iter().map(|&it| Position::start_of(it).key()).collect();
    for end in ["[P] w", "[p] w", "[N] w", "[] w", "~[] w", " w - - 2+3", " w - - 3+2", " w"] {
        keys.push(format!("4k3/8/8/8/8/8/8/4K2R{end}").parse::<Position>().unwrap().key());
    }
    let all = keys.len();
    keys.sort();
    keys.dedup();
    assert_eq!(keys.len(), all);
}

#[test]
fn too_little_material_is_judged_by_the_variant() {
    use Variant::*;
    for (variant, fen, expected) in [
        (ThreeCheck, "4k3/8/8/8/8/8/8/4KN2 w", [false, true]),
        (KingOfTheHill, "4k3/8/8/8/8/8/8/4K3 w", [false, false]),
        (Crazyhouse, "4k3/8/8/8/8/8/8/4K3 w", [false, false]),
        (Atomic, "4k3/8/8/8/8/8/8/4KR2 w", [true, true]),
        (Atomic, "4kn2/8/8/8/8/8/8/4KN2 w", [false, false]),
        (Atomic, "4k3/8/8/8/8/8/8/4KQ2 w", [false, true]),
        (Antichess, "b7/8/8/8/8/8/8/B7 w", [true, true]),
        (Antichess, "b7/8/8/8/8/8/8/1B6 w", [false, false]),
        (Horde, "4k3/8/8/8/8/8/8/Q7 w", [true, false]),
    ] {
        let position = position(variant, fen);
        assert_eq!(Color::ALL.map(|side| position.lacks_winning_material(side)), expected, "{fen}");
    }
}
