//! `event`, `watch` and `verify --clocks`: their formats, files and exit statuses.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{BINARY, Sandbox, fixture};

fn game(round: &str, white: &str, black: &str, moves: &str, result: &str) -> String {
    format!(
        "[Event \"Open\"]\n[Site \"?\"]\n[Date \"2024.03.09\"]\n[Round \"{round}\"]\n\
         [White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{moves} {result}\n\n"
    )
}

#[test]
fn json_has_the_standings_and_numbers_games_through_all_files() {
    let event =
        Sandbox::new().run(&["event", "--format", "json", &fixture("event")]).exits(0).summary();
    insta::assert_snapshot!(format!("{event:#}").replace(&fixture(""), ""));
    let in_small_chunks = ["event", "--format=json", "--chunk-bytes=64", "--threads=3"];
    let again = Sandbox::new().run(&[&in_small_chunks[..], &[&fixture("event")]].concat());
    assert_eq!(again.exits(0).summary(), event);
}

#[test]
fn the_exit_status_follows_the_findings_that_are_not_ignored() {
    let (sandbox, rounds) = (Sandbox::new(), fixture("event"));
    insta::assert_snapshot!(
        sandbox.run(&["event", &rounds]).exits(0).out.replace(&fixture(""), "")
    );
    sandbox.run(&["event", "--strict", "--level", "error", &rounds]).prints(1, &["No findings"]);
    let codes = "clock-jump,unscored-ending,inconsistent-player,missed-draw-claim";
    sandbox.run(&["event", "--strict", "--ignore", codes, &rounds]).prints(0, &["No findings"]);
    let twice = game("1.1", "A", "B", "1. e4", "1-0") + &game("1.2", "C", "A", "1. d4", "1-0");
    sandbox.feed(&["event"], twice).prints(1, &["A is paired more than once in round 1"]);
    sandbox.feed(&["event"], "").reports(2, &["there is no game"]);
    sandbox
        .run(&["event", &rounds, "absent.pgn"])
        .prints(2, &["Standings"])
        .reports(2, &["absent.pgn"]);
}

#[test]
fn names_stay_text_in_a_spreadsheet_a_page_and_a_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", game("1.1", "=1+1", "<script>x\u{1b}[2J", "1. e4", "1-0"));
    sandbox.run(&["event", "a.pgn", "-o", "standings.csv"]).reports(0, &["Wrote standings.csv"]);
    insta::assert_snapshot!(sandbox.read("standings.csv"));
    sandbox.run(&["event", "a.pgn", "-o", "bulletin.html"]).exits(0);
    let page = sandbox.read("bulletin.html");
    assert!(page.contains("Standings") && !page.contains("<script>x"));
    assert!(!sandbox.run(&["event", "a.pgn"]).prints(0, &["<script>x"]).out.contains('\u{1b}'));
    sandbox.run(&["event", "a.pgn", "-o", "a.pdf"]).reports(2, &["`.pdf` is not written"]);
    sandbox
        .run(&["event", "a.pgn", "--format", "text", "-o", "a.pgn"])
        .reports(2, &["also an input"]);
}

#[test]
fn a_bulletin_has_the_arbiters_warnings_only_on_request() {
    let (sandbox, rounds) = (Sandbox::new(), fixture("event"));
    let published = |flags: &[&str]| {
        let page = sandbox.run(&[&["event", &rounds, "--format", "html"], flags].concat());
        let page = page.prints(0, &["Standings", "Player, B."]).out;
        ["2 ratings", "clock goes from"].map(|warning| page.contains(warning))
    };
    assert_eq!(published(&[]), [false; 2]);
    assert_eq!(published(&["--show", "standings,findings"]), [true; 2]);
}

#[test]
fn a_report_is_ranked_explained_and_written() {
    let (sandbox, swiss) = (Sandbox::new(), fixture("reports/swiss.trf"));
    let printed = |flags: &[&str]| sandbox.run(&[&["event", &swiss], flags].concat()).exits(0).out;
    insta::assert_snapshot!(
        printed(&["--show", "standings,crosstable", "--explain", "Player, H."])
            + &printed(&[
                "--show=standings",
                "--after-round=2",
                "--tiebreaks=aro",
                "--k-factor=10"
            ])
            + &printed(&["--format", "trf"]).replace('\r', "")
    );
    let json: Value = serde_json::from_str(&printed(&["--format=json", "--explain=2"])).unwrap();
    let forfeit =
        json!({"round": 3, "opponent": "Player, G.", "value": 1.0, "cut": true, "note": "capped"});
    assert_eq!(json["explanation"]["terms"]["BH/C1"][2], forfeit);
    assert_eq!(
        json["standings"][1]["tiebreaks"],
        json!({"BH/C1": 12.5, "BH": 13.5, "SB": 8.0, "DE": 0.0})
    );
    assert!(printed(&["--system", "round-robin"]).contains("5 rounds, all play all"));
}

#[test]
fn a_report_is_known_under_any_name_and_refused_with_a_cause() {
    let (sandbox, report) =
        (Sandbox::new(), std::fs::read_to_string(fixture("reports/swiss.trf")).unwrap());
    let standings = sandbox.feed(&["event"], &report).prints(0, &["Spring open: 9 players"]).out;
    assert_eq!(
        sandbox.write("FIDE_Export.TXT", &report).run(&["event", "FIDE_Export.TXT"]).out,
        standings
    );
    sandbox.write("a.trf", &report).write("bad.trf", report.replace("2310", "23l0"));
    sandbox.write("odd.trf", report.replace("BH/C1", "XYZ"));
    for (words, cause) in [
        ("bad.trf", "bad.trf:9:49: `23l0` is not a rating"),
        ("odd.trf", "odd.trf:8: `XYZ` is no tie-break"),
        ("absent.trf", "absent.trf"),
        ("a.trf odd.trf", "both reports"),
        ("a.trf -o a.trf", "also an input"),
        ("a.trf -o a.pgn", "both the report and the games"),
        ("a.trf --player A", "--after-round"),
        ("a.trf --tiebreaks GPTS", "no team event"),
        ("a.trf --explain Player", "fits several"),
        ("a.trf --explain 10", "no player has"),
    ] {
        sandbox
            .run(&Vec::from_iter(["event"].into_iter().chain(words.split(' '))))
            .reports(2, &[cause]);
    }
    sandbox.run(&["event", "odd.trf", "--tiebreaks", "BH"]).exits(0);
}

#[test]
fn what_bears_on_the_standings_is_said_whatever_is_written() {
    let (sandbox, report) =
        (Sandbox::new(), std::fs::read_to_string(fixture("reports/swiss.trf")).unwrap());
    sandbox.write("a.trf", format!("{report}299          -1.0    3    1\n"));
    let slip = "a.trf:9:1: warning[inconsistent-report]: Player, A. has 4.0 points";
    sandbox.run(&["event", "a.trf", "-o", "a.html"]).reports(0, &[slip]);
    assert!(sandbox.read("a.html").contains("The report assigns -1.0 for Player, A."));
    let latin = report.replace("Player, B.", "Müller, B.");
    sandbox.write("b.trf", latin.chars().map(|letter| letter as u8).collect::<Vec<u8>>());
    sandbox.run(&["event", "b.trf"]).prints(0, &["Müller, B."]).reports(0, &["which is a guess"]);
}

#[test]
fn teams_knockouts_and_matches_have_their_own_tables() {
    let sandbox = Sandbox::new();
    let league = sandbox.run(&["event", &fixture("reports/league.trf"), "--show", "teams,matches"]);
    let two_games = |round: u32, winner: &str, loser: &str| {
        game(&format!("{round}.1"), winner, loser, "1. e4", "1-0")
            + &game(&format!("{round}.2"), loser, winner, "1. d4", "1/2-1/2")
    };
    let cup = [two_games(1, "A", "D"), two_games(1, "B", "C"), two_games(2, "B", "A")].concat();
    let duel = [two_games(1, "A", "B"), two_games(2, "B", "A"), two_games(3, "A", "B")].concat();
    let [cup, duel] = [cup, duel].map(|games| sandbox.feed(&["event"], games).exits(0).out);
    insta::assert_snapshot!(league.exits(0).out + &cup + &duel);
}

#[test]
fn several_events_are_one_only_on_request() {
    let games = game("1", "A", "B", "1. e4", "1-0")
        + &game("1", "C", "D", "1. e4", "1-0").replace("Open", "Blitz");
    let sandbox = Sandbox::new();
    sandbox.feed(&["event"], &games).reports(2, &["`Open` (1 game) and `Blitz` (1 game)"]);
    sandbox.feed(&["event", "--tag", "Event=Blitz"], &games).prints(0, &["2 players"]);
    sandbox.feed(&["event", "--one-event"], &games).prints(0, &["4 players"]);
}

#[test]
fn verify_checks_clocks_only_on_request() {
    let (sandbox, round) = (Sandbox::new(), fixture("event/round1.pgn"));
    sandbox.run(&["verify", "--strict", &round]).exits(0);
    sandbox.run(&["verify", "--strict", "--clocks", &round]).prints(1, &["warning[clock-jump]"]);
}

#[test]
fn a_round_that_is_replayed_into_a_watched_file_raises_each_alert_once() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(BINARY);
    command.args(["watch", "--format", "json", "live.pgn"]);
    let mut watcher = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut alerts = BufReader::new(watcher.stdout.take().unwrap()).lines();
    let boards =
        ["f3 e5 g4 Qh4#", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O-O"];
    let mut said = Vec::new();
    for ply in 0..=9 {
        let shown = |(board, moves): (u32, &str)| {
            let moves = moves.split(' ').take(ply).collect::<Vec<_>>().join(" ");
            game(&format!("2.{board}"), &format!("W{board}"), &format!("B{board}"), &moves, "*")
        };
        sandbox.write("live.pgn", (1..).zip(boards).map(shown).collect::<String>());
        if [4, 7, 9].contains(&ply) {
            let alert: Value = serde_json::from_str(&alerts.next().unwrap().unwrap()).unwrap();
            said.push(json!(
                ["type", "code", "round", "white", "black", "ply"].map(|key| &alert[key])
            ));
        }
    }
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    let due = json!([
        ["alert", "game-over", "2.1", "W1", "B1", 4],
        ["alert", "claim-available", "2.2", "W2", "B2", 7],
        ["alert", "illegal-move", "2.3", "W3", "B3", 8],
    ]);
    assert_eq!((json!(said), alerts.count()), (due, 0));
}

#[test]
fn a_single_look_shows_the_boards_and_ends() {
    let sandbox = Sandbox::new();
    let look = sandbox.run(&["watch", "--once", &fixture("event/round3.pgn")]);
    let json = sandbox.run(&["watch", "--once", "--format=json", &fixture("event/round3.pgn")]);
    let (text, json) = (look.exits(1).out, json.exits(1).out);
    let is_time = |word: &&str| word.len() == 8 && word.split(':').count() == 3;
    let stamp = text.lines().last().unwrap().split(' ').next().filter(is_time).unwrap();
    let first: Value = serde_json::from_str(json.lines().next().unwrap()).unwrap();
    let moment = first["time"].as_str().filter(|time| time.len() == 25).unwrap();
    let [text, json] =
        [text.replace(&format!("\n{stamp} "), "\nTIME "), json.replace(moment, "TIME")];
    insta::assert_snapshot!(text + &json);
    sandbox.run(&["watch", "--once", "absent.pgn"]).reports(2, &["absent.pgn"]);
    sandbox.run(&["watch", "-"]).reports(2, &["files and folders"]);
}
