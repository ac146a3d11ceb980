//! The rules of the variants, against shakmaty, and their games through the reader.

use std::collections::HashSet;

use plycheck::{
    Action, Code, DrawRule, Ending, Entry, Game, Move, Position, Reader, Report, Status, Variant,
};
use shakmaty::fen::Fen;
use shakmaty::san::{San, SanPlus};
use shakmaty::variant::{self, VariantPosition};
use shakmaty::{CastlingMode, EnPassantMode, Position as _};

fn theirs(variant: Variant) -> VariantPosition {
    VariantPosition::new(variant::Variant::from_uci(variant.uci_name()).unwrap())
}

/// In Crazyhouse they write a pocket in another order, and restart the clock at a pawn's drop.
fn comparable(fen: &str) -> String {
    let Some((board, rest)) = fen.split_once('[') else { return fen.to_owned() };
    let (pockets, rest) = rest.split_once(']').unwrap();
    let (mut letters, mut fields) =
        (Vec::from_iter(pockets.chars()), Vec::from_iter(rest.split(' ')));
    letters.sort_unstable();
    fields.remove(4);
    format!("{board}[{}]{}", String::from_iter(letters), fields.join(" "))
}

fn is_rare(mv: &Move) -> bool {
    mv.is_castling() || mv.is_en_passant() || mv.promotion().is_some()
}

/// Plays one random game in both libraries, and gives its last position.
fn compare_one_game(variant: Variant, random: &mut fastrand::Rng) -> Position {
    let (mut ours, mut theirs) = (Position::start_of(variant), theirs(variant));
    let uci = |mv: &shakmaty::Move| mv.to_uci(CastlingMode::Standard).to_string();
    for _ in 0..250 {
        let fen = Fen::from_position(&theirs, EnPassantMode::Legal).to_string();
        assert_eq!(comparable(&ours.fen()), comparable(&fen));
        assert_eq!(Position::from_fen(&fen, variant).map(|read| read.key()), Ok(ours.key()));
        assert_eq!(ours.is_check(), theirs.is_check(), "{fen}");
        let (mut moves, mut expected) = (ours.legal_moves(), theirs.legal_moves().to_vec());
        moves.sort_by_cached_key(|&mv| ours.uci(mv));
        expected.sort_by_cached_key(uci);
        let texts: Vec<_> = moves.iter().map(|&mv| ours.uci(mv)).collect();
        assert_eq!(texts, expected.iter().map(uci).collect::<Vec<_>>(), "{fen}");
        let Some(any) = random.choice(0..moves.len()) else {
            let outcome = ours.mate_or_stalemate().unwrap().outcome(ours.turn());
            assert_eq!(outcome.as_str(), theirs.outcome().as_str(), "{fen}");
            break;
        };
        // A text that names no legal move is refused with a cause.
        let to = format!("{}{}", random.char('a'..='h'), random.char('1'..='8'));
        let text = random.choice(["", "N", "B", "R", "Q", "N@", "P@"]).unwrap().to_owned() + &to;
        let fits = |text: &str| text.parse::<San>().ok()?.to_move(&theirs).ok();
        let named = fits(&text)
            .or_else(|| fits(&text.replace(&to, &format!("x{to}"))).filter(|_| text != to));
        let read = ours.parse_move(&text);
        assert_eq!(
            read.clone().ok().map(|mv| ours.uci(mv)),
            named.as_ref().map(uci),
            "{text} in {fen}"
        );
        assert!(read.err().is_none_or(|error| !error.to_string().is_empty()));

        let choice = moves.iter().position(is_rare).filter(|_| random.bool()).unwrap_or(any);
        let (mv, san) = (moves[choice], ours.san(moves[choice]));
        let their_san = SanPlus::from_move(theirs.clone(), expected[choice]).to_string();
        assert_eq!(san.trim_start_matches('P'), their_san, "{fen}");
        for text in [&san, &their_san, &texts[choice]] {
            assert_eq!(ours.parse_move(text), Ok(mv), "{text} in {fen}");
        }
        ours = ours.play(mv).unwrap();
        theirs.play_unchecked(expected[choice]);
    }
    ours
}

#[test]
fn random_games_agree_with_shakmaty_move_for_move() {
    let games = std::env::var("PLYCHECK_RANDOM_GAMES").map_or(12, |games| games.parse().unwrap());
    let (mut random, mut endings) = (fastrand::Rng::with_seed(31), HashSet::new());
    for &variant in &Variant::ALL[1..] {
        for _ in 0..games {
            endings.extend(compare_one_game(variant, &mut random).mate_or_stalemate());
        }
    }
    assert!(endings.len() >= 7, "{endings:?}");
}

fn report(pgn: &str) -> Report {
    let Some(Ok(Entry::Game(record))) = Reader::new(pgn.as_bytes()).next() else { panic!("{pgn}") };
    record.report().clone()
}

fn codes(report: &Report) -> Vec<Code> {
    report.findings.iter().map(|it| it.code).filter(|&code| code != Code::MissingTag).collect()
}

#[test]
fn a_result_is_held_against_the_variants_own_ending() {
    let game = |result| format!("[Variant \"Atomic\"] 1. Nf3 a6 2. Ne5 a5 3. Nxf7 {result}");
    let won = report(&game("1-0"));
    assert_eq!((codes(&won), won.ending), (vec![], Some(Ending::KingExploded)));
    assert_eq!(
        report(&game("0-1")).errors().next().unwrap().message,
        "the result is 0-1, but after 3. Nxf7# Black's king has been blown up, which makes it 1-0"
    );
}

#[test]
fn bare_kings_are_dead_only_where_they_cannot_win() {
    for (label, is_dead) in
        [("Three-check", true), ("King of the Hill", false), ("Antichess", false)]
    {
        let pgn = format!("[Variant \"{label}\"][FEN \"k7/8/8/8/8/8/8/K7 w - - 0 1\"] 1. Kb1 1-0");
        assert_eq!(report(&pgn).has(Code::WinnerCannotMate), is_dead, "{label}");
        assert_eq!(report(&pgn).ending == Some(Ending::DeadPosition), is_dead, "{label}");
    }
}

#[test]
fn crazyhouse_repeats_across_captures_and_has_no_limit_of_moves() {
    let tags = "[Variant \"Crazyhouse\"][FEN \"r3k3/8/8/8/8/8/8/1R2K3[Pp] w - - 0 1\"]";
    let exchange = "P@a4 Rxa4 Rb2 P@b3 Rxb3 Ra8 Rb1 Kd8 Kd1 Kd7 Ke1 Ke8 ";
    let game: Game = format!("{tags} {} *", exchange.repeat(2)).parse().unwrap();
    let claims = game.draw_claims(game.main_line().last().unwrap());
    assert_eq!((claims[0].rule, claims[0].declared), (DrawRule::Threefold, None));
    let fivefold = report(&format!("{tags} {} *", exchange.repeat(4)));
    assert_eq!(fivefold.ending, Some(Ending::FivefoldRepetition));
    let claim = fivefold.findings.iter().find_map(|finding| finding.claim.as_ref()).unwrap();
    assert_eq!(claim.occurrences, [0, 12]);

    let quiet = |label| {
        report(&format!("[Variant \"{label}\"][FEN \"r3k3/8/8/8/8/8/8/1R2K3 w - - 149 99\"] Kd1 *"))
    };
    assert_eq!(quiet("Crazyhouse").ending, None);
    assert_eq!(quiet("Atomic").ending, Some(Ending::SeventyFiveMoves));
}

#[test]
fn a_slip_gets_a_suggestion_that_mends_the_game() {
    for (moves, action, ply, san) in [
        ("1. e4 d5 2. exd5 Qxd5 3. N@e4 Qxe4+ 4. Be2 P@f3 5. Nxf3 *", Action::Replace, 4, "P@e4"),
        (
            "1. e4 d5 2. exd5 Qxd5 Qxd5 3. P@e4 Qxe4+ 4. Be2 P@f3 5. Nxf3 *",
            Action::Delete,
            4,
            "Qxd5",
        ),
        ("1. e4 d5 2. exd5 3. P@e4 Qxe4+ 4. Be2 P@f3 5. Nxf3 *", Action::Insert, 3, "Qxd5"),
    ] {
        let mut game = {
            let pgn = format!("[Variant \"Crazyhouse\"] {moves}");
            let Some(Ok(Entry::Game(record))) = Reader::new(pgn.as_bytes()).next() else {
                panic!()
            };
            record.game()
        };
        let findings = game.check().findings;
        let (node, finding) = findings.iter().find(|(_, it)| it.is_error()).unwrap();
        let best = &finding.suggestions[0];
        assert_eq!((best.action, best.ply, &best.san[..]), (action, ply, san), "{moves}");
        assert!(game.apply(*node, best));
        assert_eq!(game.check().status, Status::Valid, "{game}");
    }
}

#[test]
fn a_game_is_written_with_lichesss_label_and_needs_no_fen_for_its_usual_start() {
    let game: Game = "[Variant \"racingkings\"] 1. Kh3 *".parse().unwrap();
    assert_eq!((game.tag("Variant"), game.tag("FEN")), (Some("Racing Kings"), None));
    assert!(
        Game::new(Position::start_of(Variant::Horde)).to_string().contains("[Variant \"Horde\"]")
    );
}
