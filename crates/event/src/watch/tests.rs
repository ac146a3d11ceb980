//! Broadcasts, written into a watched folder a step at a time. The clock is the tests' own.

use std::time::Duration;

use plycheck_chess::{Color, Position};
use plycheck_pgn::finding::{Code, Severity};

use super::*;

const SHUFFLE: &str = "Nf3 Nf6 Ng1 Ng8 ";

/// As a live broadcast writes it, with a clock after every move.
fn game(board: usize, moves: &str, result: &str) -> String {
    let mut text = format!(
        "[Event \"Open\"]\n[Site \"?\"]\n[Date \"2025.04.12\"]\n[Round \"3.{board}\"]\n\
         [White \"White {board}\"]\n[Black \"Black {board}\"]\n[Result \"{result}\"]\n\
         [TimeControl \"90+30\"]\n\n"
    );
    for (ply, word) in moves.split_whitespace().enumerate() {
        let (dots, left) = ([".", "..."][ply % 2], 5400 - 10 * ply);
        let clock = format!("{}:{:02}:{:02}", left / 3600, left / 60 % 60, left % 60);
        text +=
            &format!("{}{dots} {word} {{ [%clk {clock}] }}{}", ply / 2 + 1, [" ", "\n"][ply % 2]);
    }
    format!("{text}{result}\n\n")
}

struct Broadcast {
    folder: tempfile::TempDir,
    watcher: Watcher,
    now: Instant,
}

impl Broadcast {
    /// `watched` is a file's name, or empty for the folder.
    fn new(watched: &str) -> Broadcast {
        let folder = tempfile::tempdir().unwrap();
        let watcher = Watcher::new(vec![folder.path().join(watched)], Options::default());
        Broadcast { folder, watcher, now: Instant::now() }
    }

    fn write(&mut self, name: &str, text: &str) -> &mut Broadcast {
        std::fs::write(self.folder.path().join(name), text).unwrap();
        self
    }

    fn remove(&mut self, name: &str) -> &mut Broadcast {
        std::fs::remove_file(self.folder.path().join(name)).unwrap();
        self
    }

    /// Polls once a second, and returns the board, code and ply of each alert that is no mere note.
    fn wait(&mut self, seconds: u32) -> Vec<(u32, Code, u32)> {
        let mut alerts = Vec::new();
        for _ in 0..seconds {
            self.now += Duration::from_secs(1);
            alerts.extend(self.watcher.poll(self.now).unwrap());
        }
        let grave = alerts.iter().filter(|alert| alert.finding.severity > Severity::Note);
        grave
            .map(|it| (it.board.label.board[0], it.finding.code, it.finding.ply.unwrap_or(0)))
            .collect()
    }

    fn plies(&self) -> Vec<u32> {
        self.watcher.boards().iter().map(|board| board.plies).collect()
    }
}

#[test]
fn a_round_is_followed_move_by_move() {
    let boards = [
        (SHUFFLE.repeat(4) + "e4", "*"),
        ("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#".into(), "1-0"),
        ("d4 e6 Nc3 Bb4 Ne4 d5 Ng3".into(), "*"),
        ("f3 e5 g4 Qh4#".into(), "1/2-1/2"),
        ("e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3 e5 Nb3 Be6".into(), "1/2-1/2"),
    ];
    let (mut broadcast, mut alerts) = (Broadcast::new("live.pgn"), Vec::new());
    let mut rng = fastrand::Rng::with_seed(3);
    for ply in 0..=18 {
        let shown = |(board, (moves, result)): (usize, &(String, &str))| {
            let moves: Vec<&str> = moves.split_whitespace().collect();
            let result = if ply > moves.len() { result } else { "*" };
            game(board, &moves[..ply.min(moves.len())].join(" "), result)
        };
        let text: String = (1..).zip(&boards).map(shown).collect();
        alerts.extend(broadcast.write("live.pgn", &text[..rng.usize(..text.len())]).wait(2));
        alerts.extend(broadcast.write("live.pgn", &text).wait(2));
        assert_eq!(broadcast.plies()[4], ply.min(14) as u32);
    }
    let claims = (7..=10).map(|ply| (1, Code::ClaimAvailable, ply));
    let mut due: Vec<_> = claims.collect();
    due.extend([
        (1, Code::GameOver, 16),
        (2, Code::GameOver, 7),
        (3, Code::IllegalMove, 4),
        (4, Code::ResultContradictsBoard, 4),
        (4, Code::GameOver, 4),
    ]);
    alerts.sort();
    due.sort();
    assert_eq!(alerts, due);
    let last = broadcast.watcher.boards()[4];
    assert_eq!(last.last_move.as_deref(), Some("7... Be6"));
    assert_eq!(last.clocks[Color::Black as usize].unwrap().to_string(), "1:27:50");
}

#[test]
fn a_file_that_is_cut_anywhere_raises_nothing_and_loses_no_board() {
    let text = game(1, "e4 e5", "*") + &game(2, "d4 d5 Nc3 Nc6 Bf4 Bf5 Qd2 Qd7 O-O-O", "1/2-1/2");
    let mut broadcast = Broadcast::new("live.pgn");
    assert_eq!(broadcast.write("live.pgn", &text).wait(2), []);
    for length in 0..text.len() {
        assert_eq!(broadcast.write("live.pgn", &text[..length]).wait(2), [], "{}", &text[..length]);
        assert_eq!(broadcast.plies(), [2, 9], "{}", &text[..length]);
        broadcast.write("live.pgn", &text).wait(1);
    }
}

#[test]
fn new_text_joined_to_old_for_a_moment_raises_nothing() {
    let (old, new) = (game(1, "e4 e5 Nf3", "*"), game(1, "e4 e5 Bc4 Nf6", "*"));
    let torn = old.replace("Nf3", "Bf3");
    let mut broadcast = Broadcast::new("live.pgn");
    let phantom = game(2, &SHUFFLE.repeat(2), "*");
    for text in [old, torn + &phantom, new] {
        assert_eq!(broadcast.write("live.pgn", &text).wait(1), []);
    }
    assert_eq!((broadcast.plies(), broadcast.wait(5)), (vec![4], vec![]));
}

#[test]
fn moves_may_be_taken_back_and_only_another_fault_is_news() {
    let mut broadcast = Broadcast::new("live.pgn");
    for (moves, is_news) in
        [("e4 Ke6", true), ("e4", false), ("e4 Ke6 d4", false), ("e4 e5", false), ("e4 Qd6", true)]
    {
        let alerts = broadcast.write("live.pgn", &game(1, moves, "*")).wait(2);
        assert_eq!(alerts, Vec::from_iter(is_news.then_some((1, Code::IllegalMove, 1))), "{moves}");
        let holds = broadcast.watcher.boards()[0].findings().any(Finding::is_error);
        assert_eq!(holds, moves.contains('6'), "{moves}");
    }
}

#[test]
fn a_file_may_come_late_vanish_and_be_replaced_by_the_next_round() {
    let (mut broadcast, mate) = (Broadcast::new("live.pgn"), game(1, "f3 e5 g4 Qh4#", "*"));
    assert_eq!((broadcast.wait(2), broadcast.watcher.troubles().count()), (vec![], 1));
    assert_eq!(broadcast.write("live.pgn", &mate).wait(2), [(1, Code::GameOver, 4)]);
    assert_eq!((broadcast.remove("live.pgn").wait(60), broadcast.plies()), (vec![], vec![4]));
    assert_eq!(broadcast.write("live.pgn", &mate).wait(2), []);
    assert_eq!(broadcast.watcher.troubles().count(), 0);
    let next_round = mate.replace("3.1", "4.1");
    assert_eq!(broadcast.write("live.pgn", &next_round).wait(10), [(1, Code::GameOver, 4)]);
    assert_eq!(broadcast.plies(), [4]);
}

#[test]
fn a_game_is_known_in_any_file_of_a_folder_and_on_any_board() {
    let (mut broadcast, broken) = (Broadcast::new(""), game(1, "e4 Ke6", "*"));
    assert_eq!(broadcast.write("a.pgn", &broken).wait(2), [(1, Code::IllegalMove, 1)]);
    let both = game(2, "d4 d5", "*") + &broken.replace("3.1", "3.7");
    assert_eq!(broadcast.write("b.pgn", &both).wait(2), []);
    assert_eq!(broadcast.plies().len(), 2);
    assert_eq!((broadcast.remove("b.pgn").wait(10), broadcast.plies()), (vec![], vec![1]));
    assert_eq!(broadcast.watcher.files.len(), 1);
}

#[test]
fn a_writer_that_closes_no_game_is_followed_too() {
    let mut broadcast = Broadcast::new("live.pgn");
    let text = (game(1, "e4", "*") + &game(2, "f3 e5 g4 Qh4#", "*")).replace("*\n\n", "\n\n");
    assert_eq!(broadcast.write("live.pgn", &text).wait(2), [(2, Code::GameOver, 4)]);
}

#[test]
fn the_fifty_move_claim_is_raised_once_for_each_side() {
    let start: Position = "4k3/8/8/8/8/8/8/R3K3 w - - 98 1".parse().unwrap();
    let (moves, mut alerts) = (["Ra2", "Kd8", "Ra3", "Kc8", "Ra4", "Kb8"], Vec::new());
    let mut broadcast = Broadcast::new("live.pgn");
    for ply in 0..=moves.len() {
        let text = format!("[FEN \"{}\"]\n{}", start.fen(), game(1, &moves[..ply].join(" "), "*"));
        alerts.extend(broadcast.write("live.pgn", &text).wait(1));
    }
    assert_eq!(alerts, [(1, Code::ClaimAvailable, 1), (1, Code::ClaimAvailable, 2)]);
}

#[test]
fn a_missed_claim_is_raised_once_it_has_cost_the_game() {
    let (mut broadcast, moves) = (Broadcast::new("a.pgn"), SHUFFLE.repeat(2) + "e4 e5");
    assert_eq!(broadcast.write("a.pgn", &game(1, &moves, "*")).wait(3), []);
    let alerts = broadcast.write("a.pgn", &game(1, &moves, "1-0")).wait(3);
    assert_eq!(alerts, [(1, Code::MissedDrawClaim, 7)]);
}

#[test]
fn a_flag_falls_on_the_clock_or_in_a_long_silence() {
    let (mut broadcast, text) = (Broadcast::new("a.pgn"), game(1, "e4 e5 Nf3 Nc6", "*"));
    let fallen = text.replace("1:29:30", "0:00:00");
    assert_eq!(broadcast.write("a.pgn", &fallen.replace('*', "1-0")).wait(3), []);
    assert_eq!(broadcast.write("a.pgn", &fallen).wait(3), [(1, Code::FlagFall, 4)]);
    let mut broadcast = Broadcast::new("a.pgn");
    assert_eq!(broadcast.write("a.pgn", &text.replace("1:29:40", "0:00:20")).wait(50), []);
    assert_eq!(broadcast.wait(100), [(1, Code::FlagFall, 4)]);
}

#[test]
fn a_clock_is_held_against_the_time_control_or_else_the_other_boards() {
    let alerts = |text: String| Broadcast::new("a.pgn").write("a.pgn", &text).wait(3);
    let wrong = [(1, Code::WrongTimeControl, 0)];
    let opening = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Na5 Bc2 c5 d4 Qc7";
    assert_eq!(alerts(game(1, "e4 e5", "*").replace("clk 1:", "clk 0:")), wrong);
    assert_eq!(alerts(game(1, "e4 e5", "*").replace("90+30", "900+10")), wrong);
    assert_eq!(alerts(game(1, opening, "*")), wrong);
    // White came late; and slow players have an increment too.
    assert_eq!(alerts(game(1, "e4 e5", "*").replace("1:30:00", "1:01:00")), []);
    assert_eq!(alerts(game(1, opening, "*").replace("1:30:00", "1:30:25")), []);
    let others: String = (2..=4).map(|board| game(board, "e4 e5", "*")).collect();
    let hall = game(1, "e4 e5", "*").replace("clk 1:", "clk 0:") + &others;
    assert_eq!(alerts(hall.replace("90+30", "?")), wrong);
}

#[test]
fn a_player_at_two_boards_is_news_but_a_corrected_name_is_not() {
    let (mut broadcast, first) = (Broadcast::new("a.pgn"), game(1, "e4", "*"));
    assert_eq!(broadcast.write("a.pgn", &first).wait(3), []);
    assert_eq!(broadcast.write("a.pgn", &first.replace("Black 1", "Black One")).wait(9), []);
    let second = game(2, "d4", "*").replace("Black 2", "White 1");
    assert_eq!(broadcast.write("a.pgn", &(first + &second)).wait(9), [(2, Code::PairedTwice, 0)]);
}
