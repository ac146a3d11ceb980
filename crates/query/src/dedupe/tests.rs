use plycheck_pgn::check::{Options, Verifier};
use plycheck_pgn::grammar::Decoder;

use super::*;

/// The games that are kept, and how many pairs were compared.
fn kept(games: impl IntoIterator<Item = String>) -> (Vec<usize>, u64) {
    let (mut dedupe, mut verifier) = (Dedupe::new(None).unwrap(), Verifier::new(Options::utf8()));
    for text in games {
        verifier.game(text.as_bytes(), &mut ());
        let identity = Identity::of(&Decoder::new(text.as_bytes(), None), &verifier);
        dedupe.add(&identity, text.len()).unwrap();
    }
    dedupe.compare().unwrap();
    let numbers = (0..).zip(&dedupe.games.is_copy).filter(|(_, is_copy)| !**is_copy);
    (numbers.map(|(number, _)| number).collect(), dedupe.games.comparisons)
}

fn game(white: &str, black: &str, more_tags: &str, plies: usize) -> String {
    let pawns =
        (0..16).map(|n| format!("{0}{1} {0}{2}", (b'a' + n % 8) as char, 3 + n / 8, 6 - n / 8));
    let moves: Vec<String> =
        pawns.chain(["Ra2 Ra7 Rb2 Rb7 Rc2 Rc7 Ra2 Ra7 Ra1 Ra8 ".repeat(4)]).collect();
    let moves = moves.join(" ");
    let moves: Vec<&str> = moves.split(' ').take(plies).collect();
    format!("[White \"{white}\"][Black \"{black}\"]{more_tags} {} *", moves.join(" "))
}

#[test]
fn the_fullest_of_any_number_of_copies_is_kept() {
    let copy = |number: usize| {
        let tags = format!("[Date \"2024.03.09\"][Note \"{}\"]", "x".repeat(number));
        game("White, A.", "Black, B.", &tags, 6)
    };
    assert_eq!(kept((0..600).map(|_| copy(0))), (vec![0], 0));
    assert_eq!(kept((0..600).map(copy)), (vec![599], 599));
}

#[test]
fn different_games_with_the_same_moves_are_hardly_compared() {
    const GAMES: usize = 80;
    for plies in [6, 40, 72] {
        let by_name =
            |n| game(&format!("Pupil{n}"), &format!("Guest{n}"), "[Event \"Club\"]", plies);
        let by_year = |n| game("White", "Black", &format!("[Date \"{}.01.01\"]", 1700 + n), plies);
        let by_link =
            |n| game("White", "Black", &format!("[Event \"E\"][Link \"http:{n}\"]"), plies);
        for make in [&by_name as &dyn Fn(usize) -> String, &by_year, &by_link] {
            let (kept, comparisons) = kept((0..GAMES).chain([7, 70]).map(make));
            assert_eq!(kept, (0..GAMES).collect::<Vec<_>>(), "{}", make(0));
            assert!(comparisons < GAMES as u64, "{comparisons} for {}", make(0));
        }
    }
}

#[test]
fn a_respelt_and_a_shortened_copy_are_found_among_many() {
    let same_moves = (0..40).map(|n| game(&format!("Pupil{n}"), &format!("Guest{n}"), "", 40));
    let pair = [
        game("Korchnoi, V.", "Ding Liren", "", 40),
        game("Kortschnoj, Viktor", "Ding, Liren", "[Date \"1999.??.??\"]", 44),
    ];
    assert_eq!(kept(same_moves.chain(pair)).0, (0..40).chain([41]).collect::<Vec<_>>());
}

#[test]
fn a_game_is_not_dropped_for_one_that_is_dropped_in_turn() {
    let tagged = |tags| game("White, A.", "Black, B.", tags, 40);
    let games = [
        "[Date \"2020.01.01\"]",
        "[Note \"of an unknown day\"]",
        "[Date \"2021.01.01\"][Note \"the longest of all\"]",
    ];
    assert_eq!(kept(games.map(tagged)).0, [0, 2]);
}

#[test]
fn a_long_line_that_is_played_again_is_another_game() {
    let played = |black, event, date, round| {
        let tags = format!("[Event \"{event}\"][Date \"2021.{date}\"][Round \"{round}\"]");
        game("Adams, A", black, &tags, 72)
    };
    let games_left = |other| kept([played("Brown, B", "North", "01.20", "1"), other]).0.len();
    for other in [
        played("Clark, C", "South", "07.08", "?"),
        played("Clark, C", "North", "01.20", "?"),
        played("Clark, C", "North", "01.21", "1"),
        played("Brown, B", "North", "01.20", "3"),
        played("Brown, B", "South", "07.08", "1"),
    ] {
        assert_eq!(games_left(other.clone()), 2, "{other}");
    }
    assert_eq!(games_left(played("Green, B", "North Open", "01.20", "1.4")), 1);
    assert_eq!(games_left(played("Brown, Bo", "North", "01.01", "1")), 1);
}

#[test]
fn an_exact_copy_goes_however_few_tags_it_has() {
    let games = [
        "1. e4 e5 *",
        "1.e4\r\ne5 *",
        "1. e4 e5 (1... c5) *",
        "1. e4 e5\n(1... c5) *",
        "1. e4 e5 (1... e6) *",
        "[White \"A\"]\n1. e4 Ke7 *",
        "[White \"A\"]\r\n\r\n1. e4 Ke7 *",
        "[White \"A\"]\n1. e4 Kd7 *",
    ];
    assert_eq!(kept(games.map(String::from)).0, [0, 2, 4, 5, 7]);
}
