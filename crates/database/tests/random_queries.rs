//! Random queries on random games, against an evaluator that shares nothing with the compiled one:
//! it looks at one square of one position at a time, and tries every ply for a sequence.

use std::ops::ControlFlow;

use fastrand::Rng;
use plycheck_chess::{Color, Move, Position, Square};
use plycheck_pgn::replay::Line;

use plycheck_chess::notation::Language;
use plycheck_database::Indexing;
use plycheck_io::{Batch, Monitor, Notices};
use plycheck_pgn::check::{Options, Verifier};
use plycheck_query::{Hit, Query, Selection};

struct PlainGame {
    text: String,
    rating: Option<u32>,
    plies: Vec<PlainPly>,
}

struct PlainPly {
    ply: usize,
    /// The FEN letter on each square, from a1.
    board: Vec<Option<char>>,
    white_to_move: bool,
    check: bool,
    is_final: bool,
    san: String,
}

fn random_game(rng: &mut Rng) -> PlainGame {
    let mut line = Line::new(Position::default(), []);
    // The lengths straddle the edges of the scan's windows.
    for _ in 0..[0, 1, 62, 63, 64, 65, 127, 128, 150, 200][rng.usize(..10)] {
        let legal: Vec<Move> = line.end.legal_moves().into_iter().collect();
        let captures = legal.iter().filter(|mv| mv.is_capture()).take(4);
        let weighted: Vec<Move> = legal.iter().chain(captures).copied().collect();
        rng.choice(weighted).into_iter().for_each(|mv| line.push(mv));
    }
    let moves: Vec<Move> = line.moves().collect();
    let plies = line.positions_from(0).map(|(ply, position)| PlainPly {
        ply: ply as usize,
        board: (0..64)
            .map(|at| Some(position.piece_at(Square::from_index(at))?.letter()))
            .collect(),
        white_to_move: position.turn() == Color::White,
        check: position.is_check(),
        is_final: ply == line.plies(),
        san: ply
            .checked_sub(1)
            .map(|at| line.position(at).san(moves[at as usize]))
            .unwrap_or_default(),
    });
    let rating = rng.bool().then(|| rng.u32(1000..3000));
    let tag = rating.map(|rating| format!("[WhiteElo \"{rating}\"]")).unwrap_or_default();
    let text = format!("[Event \"?\"]{tag}\n\n{} *", line.start.numbered_line(moves.clone()));
    PlainGame { text, rating, plies: plies.collect() }
}

/// Some text of a query, and its meaning as it stands and with the colours exchanged.
struct QueryWithMeaning<T: ?Sized>(String, Box<PlainTest<T>>);
type PlainTest<T> = dyn Fn(&T, bool) -> bool;
type PlainComparison = fn(&usize, &usize) -> bool;

/// A word for `on` and `count`, and whether it fits a letter on a square.
fn piece_word(rng: &mut Rng) -> (String, impl Fn(&PlainPly, usize, bool) -> bool + use<>) {
    let letter = rng.choice("PPNBRQKppnbrqk".chars().collect::<Vec<_>>()).unwrap();
    let (file, rank) = (rng.usize(..8), rng.usize(..8));
    let (far_file, far_rank) = (rng.usize(file..8), rng.usize(rank..8));
    let name = |file: usize, rank: usize| format!("{}{}", &"abcdefgh"[file..=file], rank + 1);
    let (area, files, ranks) = match rng.u8(..5) {
        0 => (name(file, rank), file..=file, rank..=rank),
        1 => (name(file, rank)[..1].to_owned(), file..=file, 0..=7),
        2 => (name(file, rank)[1..].to_owned(), 0..=7, rank..=rank),
        3 => (name(far_file, rank) + "-" + &name(file, far_rank), file..=far_file, rank..=far_rank),
        _ => (String::new(), 0..=7, 0..=7),
    };
    let fits = move |at: &PlainPly, square: usize, exchanged: bool| {
        let other = if letter.is_uppercase() {
            letter.to_ascii_lowercase()
        } else {
            letter.to_ascii_uppercase()
        };
        let (wanted, rank) = if exchanged { (other, 7 - square / 8) } else { (letter, square / 8) };
        at.board[square] == Some(wanted) && files.contains(&(square % 8)) && ranks.contains(&rank)
    };
    (format!("{letter}{area}"), fits)
}

fn relation(rng: &mut Rng) -> (&'static str, fn(&usize, &usize) -> bool) {
    let all: [(_, PlainComparison); 6] = [
        ("=", usize::eq),
        ("!=", usize::ne),
        ("<", usize::lt),
        ("<=", usize::le),
        (">", usize::gt),
        (">=", usize::ge),
    ];
    all[rng.usize(..6)]
}

fn position_test(rng: &mut Rng) -> QueryWithMeaning<PlainPly> {
    let ((first, fits), (second, also_fits)) = (piece_word(rng), piece_word(rng));
    let ((sign, holds), small, large) = (relation(rng), rng.usize(..4), rng.usize(..140));
    let count = |fits: &dyn Fn(usize) -> bool| (0..64).filter(|&square| fits(square)).count();
    match rng.u8(..9) {
        0 | 1 => QueryWithMeaning(
            format!("on(\"{first} {second}\")"),
            Box::new(move |at, x| {
                count(&|s| fits(at, s, x)) > 0 && count(&|s| also_fits(at, s, x)) > 0
            }),
        ),
        2 | 3 => QueryWithMeaning(
            format!("count(\"{first} {second}\") {sign} {small}"),
            Box::new(move |at, x| {
                holds(&count(&|s| fits(at, s, x) || also_fits(at, s, x)), &small)
            }),
        ),
        4 => QueryWithMeaning(
            format!("count(\"{first}\") - count(\"{second}\") {sign} {small}"),
            Box::new(move |at, x| {
                holds(&count(&|s| fits(at, s, x)), &(count(&|s| also_fits(at, s, x)) + small))
            }),
        ),
        5 => QueryWithMeaning(
            format!("{large} {sign} ply"),
            Box::new(move |at, _| holds(&large, &at.ply)),
        ),
        6 => QueryWithMeaning("turn = \"white\"".into(), Box::new(|at, x| at.white_to_move != x)),
        7 if rng.bool() => QueryWithMeaning("check".into(), Box::new(|at, _| at.check)),
        7 => QueryWithMeaning("final".into(), Box::new(|at, _| at.is_final)),
        _ => {
            let (piece, file, rank) =
                (["N", "B", "K"][small % 3], rng.char('c'..='f'), rng.u8(2..8));
            QueryWithMeaning(
                format!("move(\"{piece}{file}{rank}\")"),
                Box::new(move |at, x| {
                    let square = format!("{file}{}", if x { 9 - rank } else { rank });
                    at.san.starts_with(piece)
                        && at.san.trim_end_matches(['+', '#']).ends_with(&square)
                }),
            )
        }
    }
}

fn logic<T: 'static>(
    rng: &mut Rng,
    depth: u8,
    test: fn(&mut Rng) -> QueryWithMeaning<T>,
) -> QueryWithMeaning<T> {
    if depth == 0 {
        return test(rng);
    }
    let QueryWithMeaning(a, first) = logic(rng, depth - 1, test);
    let QueryWithMeaning(b, second) = logic(rng, depth - 1, test);
    match rng.u8(..5) {
        0 => QueryWithMeaning(
            format!("({a} and {b})"),
            Box::new(move |at, x| first(at, x) && second(at, x)),
        ),
        1 => QueryWithMeaning(
            format!("({a} or {b})"),
            Box::new(move |at, x| first(at, x) || second(at, x)),
        ),
        2 => QueryWithMeaning(format!("not {a}"), Box::new(move |at, x| !first(at, x))),
        3 if depth == 1 => QueryWithMeaning(
            format!("either({a})"),
            Box::new(move |at, x| first(at, x) || first(at, !x)),
        ),
        _ => QueryWithMeaning(a, first),
    }
}

/// Whether streaks of the given truths and lengths follow one another from ply `from` on.
fn has_sequence(streaks: &[(Vec<bool>, usize)], from: usize) -> bool {
    let [(met, length), rest @ ..] = streaks else { return true };
    let fits =
        |start: usize| met.get(start..start + length).is_some_and(|run| !run.contains(&false));
    (from..met.len()).any(|start| fits(start) && has_sequence(rest, start + length))
}

fn game_test(rng: &mut Rng) -> QueryWithMeaning<PlainGame> {
    let ((sign, holds), bound) = (relation(rng), rng.usize(..150));
    match rng.u8(..6) {
        0 => QueryWithMeaning(
            format!("plies {sign} {bound}"),
            Box::new(move |game, _| holds(&(game.plies.len() - 1), &bound)),
        ),
        1 => QueryWithMeaning(
            format!("WhiteElo {sign} 2000"),
            Box::new(move |game, _| {
                game.rating.map_or(sign == "!=", |elo| holds(&(elo as usize), &2000))
            }),
        ),
        _ => {
            let mut streaks = Vec::new();
            for _ in 0..rng.u8(1..=2) {
                let (depth, length) = (rng.u8(..3), [1, 1, 2, 10, 63, 70][rng.usize(..6)]);
                streaks.push((logic(rng, depth, position_test), length));
            }
            let texts: Vec<String> =
                streaks.iter().map(|(test, length)| format!("{} for {length}", test.0)).collect();
            let meaning = move |game: &PlainGame, x| {
                let truths = |test: &QueryWithMeaning<PlainPly>| {
                    game.plies.iter().map(|at| test.1(at, x)).collect()
                };
                let streaks: Vec<_> =
                    streaks.iter().map(|(test, length)| (truths(test), *length)).collect();
                has_sequence(&streaks, 0)
            };
            QueryWithMeaning(format!("reaches({})", texts.join(" then ")), Box::new(meaning))
        }
    }
}

/// The numbers of the games of `database` that meet `query`, with the ply at which each does.
fn stored_hits(query: &Query, database: &Batch) -> Vec<Hit> {
    let mut hits = Vec::new();
    let take = |_: &str, _, hit, _: &mut dyn Monitor| {
        hits.push(hit);
        Ok::<_, ()>(ControlFlow::Continue(()))
    };
    Selection::from(query.clone()).each_record(database, &mut Notices::default(), take).unwrap();
    hits
}

#[test]
fn the_compiled_query_agrees_with_a_plain_evaluator() {
    const QUERIES: usize = 200;
    let mut rng = Rng::with_seed(15);
    let games: Vec<PlainGame> = (0..12).map(|_| random_game(&mut rng)).collect();
    let folder = tempfile::tempdir().unwrap();
    let batch = |name| Batch {
        threads: 1,
        ..plycheck_database::batch(vec![folder.path().join(name)], Options::default())
    };
    let texts: Vec<&str> = games.iter().map(|game| game.text.as_str()).collect();
    std::fs::write(folder.path().join("a.pgn"), texts.join("\n\n")).unwrap();
    let indexing = Indexing { path: folder.path().join("a.db"), ..Indexing::default() };
    assert_eq!(indexing.run(&batch("a.pgn"), &mut Notices::default()).unwrap().games, 12);
    let (mut verifier, mut matches) = (Verifier::new(Options::default()), 0);
    for _ in 0..QUERIES {
        let depth = rng.u8(..3);
        let QueryWithMeaning(text, meaning) = logic(&mut rng, depth, game_test);
        let query = Query::parse(&text, Language::English).unwrap();
        let (mut matcher, mut hits) = (query.matcher(), Vec::new());
        for (game, number) in games.iter().zip(1..) {
            let hit = matcher.check(&mut verifier, game.text.as_bytes(), number);
            assert_eq!(hit.is_some(), meaning(game, false), "{text}\n{}", game.text);
            hits.extend(hit);
        }
        assert_eq!(stored_hits(&query, &batch("a.db")), hits, "{text}");
        matches += hits.len();
    }
    let asked = QUERIES * games.len();
    assert!((asked / 5..asked * 4 / 5).contains(&matches), "{matches} of {asked} is too one-sided");
}
