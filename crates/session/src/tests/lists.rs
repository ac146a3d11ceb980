//! Finding and opening games.

use super::*;

/// 45 games, of which every third is a Sicilian.
fn round() -> TestSession {
    let game = |n| {
        let moves = if n % 3 == 0 { "1. e4 c5 2. Nf3 d6 *" } else { "1. d4 d5 *" };
        board(n, &format!("White{n}, A."), "Black, B.", moves)
    };
    TestSession::with((1..=45).map(game).collect::<String>())
}

fn page(reply: Reply) -> GamePage {
    let page = |part| if let ReplyPart::Games(page) = part { Some(*page) } else { None };
    reply.parts.into_iter().find_map(page).unwrap()
}

#[test]
fn a_list_comes_a_page_at_a_time() {
    let mut test = round();
    let pages = ["games", "more", "more"].map(|line| page(test.run(line)));
    assert_eq!(
        pages.map(|page| (page.rows[0].number, page.rows.len())),
        [(1, 20), (21, 20), (41, 5)]
    );
    assert!(matches!(test.refused("more"), CommandError::NoMoreGames));
}

#[test]
fn a_found_game_opens_at_the_match_and_the_matches_are_exported() {
    let mut test = round();
    let found = page(test.run("find reaches(move(\"Nf3\"))"));
    let first = &found.rows[0];
    assert_eq!((found.total, first.number, &*first.round), (15, 3, "5.3"));
    assert_eq!(first.at.as_deref(), Some("2. Nf3"));
    test.run("export @all.pgn / game 6");
    assert_eq!(test.label(), "2. Nf3");
    test.run(
        "export @one.pgn / export matches @again.pgn / games white1 / export matches @named.pgn",
    );
    let games = |name| test.read(name).matches("[Event").count();
    assert_eq!(["all.pgn", "one.pgn", "again.pgn", "named.pgn"].map(games), [15, 1, 15, 11]);
}

#[test]
fn find_alone_seeks_the_position_on_the_board() {
    let mut test = round();
    assert_eq!(page(test.run("new blank / e4 c5 / find")).total, 15);
    test.run("game 45");
    assert_eq!(test.label(), "1... c5");
}

#[test]
fn a_long_typed_game_is_not_dropped_for_a_match_unasked() {
    let mut test = round();
    test.run("new blank / a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6 a4 a5 b4 b5 c4 c5");
    test.run("find reaches(move(\"Nf3\"))");
    assert!(matches!(test.refused("game 3"), CommandError::Asks(Question::Discard)));
}

#[test]
fn a_game_opens_by_its_board_or_by_a_player() {
    let mut test = round();
    for (line, round) in [("game 5.12", "5.12"), ("game 5.1", "5.1"), ("game white44", "5.44")] {
        test.run(line);
        assert_eq!(test.session.game().tag("Round"), Some(round));
    }
    assert!(
        matches!(test.refused("game black"), CommandError::WhichGame(page) if page.total == 45)
    );
    assert!(matches!(test.refused("game 6.1"), CommandError::NoMatch(_)));
}
