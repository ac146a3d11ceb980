//! The rules, against the published perft counts and against shakmaty.

use plycheck::{Position, Reason};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

#[test]
fn perft_matches_the_published_counts() {
    for (fen, depth, nodes) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6, 11_030_083),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 4, 3_894_594),
        ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 4, 326_672),
        ("2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9", 4, 667_366),
        ("b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9", 4, 273_318),
    ] {
        assert_eq!(fen.parse::<Position>().unwrap().perft(depth), nodes, "{fen}");
    }
}

#[test]
fn random_games_agree_with_shakmaty_move_for_move() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut special = [0; 3];
    for game in 0..300 {
        let (mut ours, mode) = match game % 2 {
            0 => (Position::default(), CastlingMode::Standard),
            _ => (Position::chess960(random.u16(..960)).unwrap(), CastlingMode::Chess960),
        };
        let mut theirs: Chess = ours.fen().parse::<Fen>().unwrap().into_position(mode).unwrap();
        for _ in 0..160 {
            assert_eq!(ours.fen(), Fen::from_position(&theirs, EnPassantMode::Legal).to_string());
            assert_eq!(
                (ours.is_check(), ours.is_checkmate(), ours.is_stalemate()),
                (theirs.is_check(), theirs.is_checkmate(), theirs.is_stalemate())
            );
            let (mut moves, mut expected) = (ours.legal_moves(), theirs.legal_moves().to_vec());
            moves.sort_by_cached_key(|&mv| ours.uci(mv));
            expected.sort_by_cached_key(|mv| mv.to_uci(mode).to_string());
            let texts: Vec<_> = moves.iter().map(|&mv| (ours.uci(mv), ours.san(mv))).collect();
            let both = |&mv: &shakmaty::Move| {
                (mv.to_uci(mode).to_string(), SanPlus::from_move(theirs.clone(), mv).to_string())
            };
            assert_eq!(texts, expected.iter().map(both).collect::<Vec<_>>(), "{}", ours.fen());
            for (&mv, (uci, san)) in moves.iter().zip(&texts) {
                assert_eq!(
                    (ours.parse_move(uci), ours.parse_move(san)),
                    (Ok(mv), Ok(mv)),
                    "{san} in {}",
                    ours.fen()
                );
            }
            // Chance alone would seldom castle or take en passant.
            let rare = moves
                .iter()
                .position(|mv| mv.is_castling() || mv.is_en_passant())
                .filter(|_| random.bool());
            let Some(choice) = rare.or(random.choice(0..moves.len())) else { break };
            let mv = moves[choice];
            for (total, is) in special.iter_mut().zip([
                mv.is_castling(),
                mv.is_en_passant(),
                mv.promotion().is_some(),
            ]) {
                *total += u32::from(is);
            }
            ours = ours.play(mv).unwrap();
            theirs.play_unchecked(expected[choice]);
        }
    }
    assert!(special.iter().all(|&total| total > 30), "{special:?}");
}

#[test]
fn every_written_move_is_accepted_or_refused_as_shakmaty_would() {
    let mut random = fastrand::Rng::with_seed(3);
    let (mut position, mut reasons) = (Position::default(), std::collections::HashSet::new());
    for _ in 0..1500 {
        let theirs: Chess =
            position.fen().parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        for _ in 0..40 {
            let (file, rank) = (random.u8(0..8), random.char('1'..='8'));
            let to = format!("{}{rank}", char::from(b'a' + file));
            let text = match random.choice(["", "N", "B", "R", "Q", "K", "pawn", "O"]).unwrap() {
                "O" => ["O-O", "O-O-O"][random.usize(..2)].to_owned(),
                "pawn" => format!("{}x{to}", char::from(b'a' + (file ^ 1))),
                letter => format!("{letter}{to}"),
            };
            // shakmaty insists on the x, which we only remark on.
            let fits = |text: &str| text.parse::<shakmaty::san::San>().ok()?.to_move(&theirs).ok();
            let marked = text
                .starts_with(['N', 'B', 'R', 'Q', 'K'])
                .then(|| fits(&format!("{}x{to}", &text[..1])))
                .flatten();
            let expected =
                fits(&text).or(marked).map(|mv| mv.to_uci(CastlingMode::Standard).to_string());
            let ours = position.parse_move(&text);
            reasons.extend(ours.as_ref().err().and_then(|error| error.reason()));
            assert_eq!(
                ours.ok().map(|mv| position.uci(mv)),
                expected,
                "{text} in {}",
                position.fen()
            );
        }
        let next = random.choice(position.legal_moves()).filter(|_| position.move_number() < 70);
        position = next.and_then(|mv| position.play(mv)).unwrap_or_default();
    }
    assert!(reasons.len() >= 10, "{reasons:?}");
}

#[test]
fn refusals_name_the_pieces_and_squares() {
    for (fen, text, reason, cause) in [
        (
            "k4r2/8/8/8/8/8/8/4K2R w K - 0 1",
            "O-O",
            Reason::CastlingThroughCheck,
            "the king would cross f1, which the rook on f8 attacks",
        ),
        (
            "k5r1/8/8/8/8/8/8/4K2R w K - 0 1",
            "e1g1",
            Reason::CastlingIntoCheck,
            "the king would land on g1, which the rook on g8 attacks",
        ),
        (
            "k7/8/8/KPp4r/8/8/8/8 w - c6 0 1",
            "bxc6",
            Reason::Pinned,
            "taking en passant would uncover the king on a5 to the rook on h5",
        ),
        (
            "k7/8/8/4p3/4P3/8/8/K7 w - - 0 1",
            "e5",
            Reason::PathBlocked,
            "the pawn on e4 is blocked by the pawn on e5: pawns capture only diagonally",
        ),
        (
            "8/8/8/2k5/8/2K5/8/8 w - - 0 1",
            "Kc4",
            Reason::IntoCheck,
            "on c4 the king would stand next to the king on c5",
        ),
        (
            "7k/P7/8/8/8/8/8/K7 w - - 0 1",
            "a8=K",
            Reason::PromotionInvalid,
            "a pawn becomes a queen, rook, bishop or knight, never a king",
        ),
    ] {
        let error = fen.parse::<Position>().unwrap().parse_move(text).unwrap_err();
        assert_eq!((error.reason(), &error.to_string()[..]), (Some(reason), cause));
    }
}

#[test]
fn a_castling_rook_cannot_shield_its_king_in_chess960() {
    let position: Position = "7k/8/8/8/8/8/8/qR2K3 w B - 0 1".parse().unwrap();
    assert_eq!(position.parse_move("O-O-O").unwrap_err().reason(), Some(Reason::CastlingIntoCheck));
    assert_eq!(
        Position::chess960(0).unwrap().fen(),
        "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"
    );
    assert_eq!(Position::chess960(518).unwrap().fen(), Position::default().fen());
}

#[test]
fn a_bad_fen_is_refused_with_its_fault() {
    for (fen, fault) in [
        ("", "it is empty"),
        ("8/8/8/8/8/8/8 w", "it has 7 ranks, not 8"),
        ("k7/9/8/8/8/8/8/K7 w", "rank 7 has 9 squares, not 8"),
        ("k7/8/8/8/8/8/8/K7", "it does not say whose move it is (w or b)"),
        ("k7/8/8/8/8/8/8/8 w", "White has no king"),
        ("kk6/8/8/8/8/8/8/K7 w", "Black has 2 kings"),
        ("k6P/8/8/8/8/8/8/K7 w", "a pawn cannot stand on h8"),
        ("k7/8/8/8/8/8/8/K7 w - e9", "`e9` is not an en passant square"),
        ("k7/8/8/8/8/8/8/K7 w - - x 1", "`x` is not a half-move clock"),
        ("k6R/8/8/8/8/8/8/K7 w", "Black is in check from h8, but it is White's move"),
    ] {
        assert_eq!(fen.parse::<Position>().unwrap_err().to_string(), fault);
    }
}
