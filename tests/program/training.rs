//! The lesson, puzzles, drills and worksheets.

use crate::common::games::read;
use crate::common::{Sandbox, fixture};
use crate::repl::transcript;
use insta::assert_snapshot;
use plycheck::{Game, Position, Status};

/// By plain minimax, apart from the solver.
fn mates_in(position: &Position, moves: u32) -> bool {
    let after = |position: &Position| {
        position.legal_moves().into_iter().map(|mv| position.play(mv).unwrap()).collect::<Vec<_>>()
    };
    let lost = |next: &Position| {
        next.is_checkmate()
            || (moves > 1
                && !next.is_stalemate()
                && after(next).iter().all(|reply| mates_in(reply, moves - 1)))
    };
    moves > 0 && after(position).iter().any(lost)
}

/// The solver's moves of every exercise in a file, one to a line.
fn answers(file: &str) -> (usize, String) {
    let games: Vec<Game> = read(file)
        .iter()
        .inspect(|record| assert_eq!(record.report().status, Status::Valid))
        .map(|record| record.game())
        .collect();
    let line = |game: &Game, node| {
        game.position(game.parent(node).unwrap()).san(game.move_at(node).unwrap()) + "\n"
    };
    (
        games.len(),
        games
            .iter()
            .flat_map(|game| game.main_line().step_by(2).map(move |node| line(game, node)))
            .collect(),
    )
}

#[test]
fn the_lesson_plays_through() {
    let sandbox = Sandbox::new();
    let (steps, script) = answers(&sandbox.run(&["learn", "--print"]).out);
    assert!(steps >= 15);
    sandbox.feed(&["learn"], script).prints(0, &[&format!("You solved {steps} of {steps} steps")]);
    assert_snapshot!(transcript(&sandbox, &["learn"], &["e5", "d4", "hint", "e4", "stop"]));
}

#[test]
fn a_coachs_lesson_has_its_own_answers_and_objections() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.pgn",
        "[Event \"Centre\"] {Take it.} 1. e4 (1. d4 {Also good.}) (1. h4? {Too far out.}) *",
    );
    assert_snapshot!(transcript(&sandbox, &["learn", "mine.pgn"], &["h4", "d4"]));
}

#[test]
fn the_built_in_puzzles_are_many_varied_and_what_they_claim() {
    let file = plycheck_study::PUZZLES;
    for game in read(file).iter().map(|record| record.game()) {
        let (start, moves) =
            (game.position(Game::START), game.main_line().count().div_ceil(2) as u32);
        // Plain minimax is too slow for the longer ones, which the solver proves below.
        if game.position(game.main_line().last().unwrap()).is_checkmate() && moves <= 2 {
            assert!(mates_in(start, moves) && !mates_in(start, moves - 1), "{game}");
        }
    }
    for theme in ["mateIn1", "mateIn3", "fork", "pin", "discoveredAttack", "sacrifice", "endgame"] {
        assert!(file.matches(theme).count() >= 3, "{theme}");
    }
    let ((total, script), sandbox) = (answers(file), Sandbox::new());
    assert!(total >= 100);
    sandbox.write("all.pgn", file);
    sandbox
        .feed(&["solve", "all.pgn"], script)
        .prints(0, &[&format!("You solved {total} of {total} puzzles")]);
    sandbox
        .feed(&["solve", "--theme", "fork"], "skip\n")
        .prints(0, &["solved all of these before", "fork"]);
}

#[test]
fn lichess_puzzles_are_chosen_by_theme_and_level_and_remembered() {
    let sandbox = Sandbox::new();
    let table = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags\n\
        a,r3k3/7p/8/3N4/8/8/7P/4K3 b - - 0 1,h7h6 d5c7 e8d7 c7a8,2000,80,90,9,fork short,,\n\
        b,r3k3/7p/8/3N4/8/8/7P/4K3 b - - 0 1,h7h5 d5c7 e8d7 c7a8,1000,80,90,9,fork short,,\n\
        c,7k/6pp/8/8/8/8/8/R3K3 b - - 0 1,h8g8 a1a9,1000,80,90,9,mateIn1,,\n";
    sandbox.write("db.csv", table);
    assert!(sandbox.command("gzip").arg("db.csv").status().unwrap().success());
    let solve =
        |flags: &[&str], script| sandbox.feed(&[&["solve", "db.csv.gz"], flags].concat(), script);
    solve(&[], "Nc7+\nNxa8\n")
        .prints(0, &["on line 4", "Black has played h5.", "Your level: 1100 (+100)."]);
    solve(&["--theme", "Fork"], "skip\n")
        .prints(0, &["played h6.", "The answer was 2. Nc7+ Kd7 3. Nxa8.", "That was the last."]);
    solve(&["--theme", "pin"], "").reports(2, &["the themes are: fork, mateIn1, short"]);
    let taken = sandbox.run(&["puzzles", "db.csv.gz", "--rating", "1500.."]);
    taken.prints(0, &["[PuzzleId \"a\"]"]).reports(0, &["Took 1 puzzle"]);
}

#[test]
fn a_drill_is_remembered_and_a_line_can_be_added() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "1. e4 {Best by test.} e5 2. Nf3 (2. Ke2? {Never.}) *");
    let due = || sandbox.run(&["repertoire", "a.pgn", "--format", "json"]).summary()["due"].clone();
    assert_snapshot!(transcript(&sandbox, &["drill", "a.pgn"], &["e4", "Ke2", "Nf3"]));
    assert_eq!(due(), 1);
    sandbox
        .repl("drill a.pgn\nNf3\n")
        .prints(0, &["After 1. e4 e5:", "Nothing is due; the next position will be in 18 hours."]);
    assert_eq!(due(), 0);
    let added =
        sandbox.repl("e4 c5 c3\nrepertoire add a.pgn\nrepertoire add\nundo\ndrill here\nc3\n");
    added.prints(
        0,
        &["2 new half-moves", "has this line already", "1 of 1 position", "You knew 1 of 1 move"],
    );
    sandbox.repl("e4 e5 Ke2\nrepertoire add a.pgn\n").reports(1, &["marks 2. Ke2 as a mistake"]);
    sandbox
        .write("b.pgn", "1. e4 (1. d4) *")
        .repl("drill b.pgn\n")
        .reports(1, &["could be either side's"]);
}

#[test]
fn the_engine_finds_a_repertoires_unsound_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "1. e4 e5 2. Nf3 Nc6 3. Nxe5 *");
    let run = sandbox.run(&["repertoire", "a.pgn", "--check", "--depth", "2"]);
    run.prints(0, &["Unsound moves: 1,", "3. Nxe5?? loses a knight for a pawn"]);
}

#[test]
fn a_worksheet_spreads_its_puzzles_evenly_and_keeps_text_as_text() {
    let sandbox = Sandbox::new();
    let puzzle = "[FEN \"r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1\"] {<b>Mate.} 1... Ra1# *\n\n";
    let page = sandbox.feed(&["export", "--to", "worksheet"], puzzle.repeat(13)).exits(0).out;
    let (sheets, answers) = page.split_once("<section class=\"answers\">").unwrap();
    let diagrams =
        sheets.split("<section").skip(1).map(|sheet| sheet.matches("Black to move").count());
    assert_eq!(diagrams.collect::<Vec<_>>(), [7, 6]);
    assert!(sheets.contains("&lt;b&gt;Mate.") && !sheets.contains("Ra1"));
    assert_eq!(answers.matches("1... Ra1#").count(), 13);
}

#[test]
fn any_mate_that_is_as_fast_solves_a_puzzle() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "[FEN \"7k/8/8/8/8/8/R7/1R2K3 w - - 0 1\"] 1. Ra7 Kg8 2. Rb8# *");
    assert_snapshot!(transcript(&sandbox, &["solve", "a.pgn"], &["Kd2", "Rb7", "Ra8"]));
}

#[test]
fn mates_played_and_missed_are_mined() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["puzzles", &fixture("sample.pgn"), "--player", "morphy"])
        .prints(0, &["{White mates in 2.} 16. Qb8+ Nxb8 17. Rd8#"])
        .reports(0, &["Found 1 puzzle"]);
    sandbox
        .feed(&["puzzles", "--missed"], "1. f3 e5 2. g4 d5 3. e4 *")
        .prints(0, &["2... Qh4# {In the game, 2... d5 missed it.}"])
        .reports(0, &["Found 1 puzzle"]);
}
