//! Selecting games and counting them, from the command line.

use serde_json::json;

use crate::common::{Sandbox, fixture};

const GAMES: u32 = 300;

/// Game N has the round N, and every third is drawn.
fn numbered_games() -> Sandbox {
    let game = |number: u32| {
        let result = if number.is_multiple_of(3) { "1/2-1/2" } else { "1-0" };
        let (name, rating) = (number % 7, 2000 + number);
        format!(
            "[Round \"{number}\"][White \"Player {name}\"][WhiteElo \"{rating}\"]\
             [Result \"{result}\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 {result}\n\n"
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", (1..=GAMES).map(game).collect::<String>());
    sandbox
}

/// The rounds of the selected games, which must not depend on how the work is shared out.
fn rounds(sandbox: &Sandbox, flags: &[&str]) -> Vec<u32> {
    let run = |work: &[&str]| {
        let words = [&["export", "a.pgn", "--to", "csv", "--columns", "round"], flags, work];
        let run = sandbox.run(&words.concat()).exits(0);
        (run.out, run.err)
    };
    let alone = run(&["--threads", "1"]);
    assert_eq!(alone, run(&["--threads", "3", "--chunk-bytes", "1000"]), "{flags:?}");
    alone.0.lines().skip(1).map(|line| line.parse().unwrap()).collect()
}

#[test]
fn the_limit_takes_the_first_matches() {
    let sandbox = numbered_games();
    let draws = |limit| rounds(&sandbox, &["--result", "1/2-1/2", "--limit", limit]);
    assert_eq!(draws("17"), (1..=17).map(|n| 3 * n).collect::<Vec<_>>());
    assert_eq!(draws("1000").len(), 100);
    assert!(draws("0").is_empty());
    assert_eq!(
        rounds(&sandbox, &["--games", "7,150..152", "--where", "game != 151"]),
        [7, 150, 152]
    );
}

#[test]
fn reading_stops_when_no_more_can_match() {
    let sandbox = numbered_games();
    for flags in [["--limit", "5"], ["--games", "2..5"], ["--where", "game < 6"]] {
        let words = [&["export", "a.pgn", "missing.pgn", "--to", "uci"], &flags[..]].concat();
        sandbox.run(&words).reports(0, &["Read 5 games"]);
    }
}

#[test]
fn reading_goes_on_for_the_games_that_do_not_match() {
    let sandbox = numbered_games();
    sandbox.run(&["export", "a.pgn", "--games", "2", "--non-matches", "rest.pgn"]).exits(0);
    assert_eq!(sandbox.read("rest.pgn").matches("[Round ").count(), GAMES as usize - 1);
}

#[test]
fn a_sample_follows_its_seed_and_its_share() {
    let sandbox = numbered_games();
    let sample = |share, seed| rounds(&sandbox, &["--sample", share, "--seed", seed]);
    let (tenth, half) = (sample("0.1", "1"), sample("50%", "1"));
    assert!((15..=45).contains(&tenth.len()) && (120..=180).contains(&half.len()));
    assert!(tenth.iter().all(|round| half.contains(round)));
    assert_ne!(tenth, sample("0.1", "2"));
    assert_eq!(sample("1", "1").len(), GAMES as usize);
    sandbox.run(&["stats", "a.pgn", "--sample", "10"]).reports(2, &["from 0 to 1"]);
}

#[test]
fn every_command_that_reads_many_games_takes_a_query() {
    let sandbox = numbered_games();
    for command in [
        "verify",
        "export",
        "stats",
        "index --db a.db",
        "explore",
        "tree",
        "games",
        "novelty --db a.db",
        "prepare --player Player",
        "puzzles",
        "annotate",
        "review --player Player",
        "event",
    ] {
        let words: Vec<&str> = command.split(' ').chain(["a.pgn", "--where", "plys > 3"]).collect();
        sandbox.run(&words).reports(2, &["did you mean `plies`?\n  plys > 3\n  ^^^^\n"]);
    }
}

#[test]
fn the_explorers_limit_counts_only_the_games_that_pass_its_filter() {
    let sandbox = numbered_games();
    sandbox.run(&["index", "a.pgn", "--db", "a.db"]).exits(0);
    for source in ["a.pgn", "--db=a.db"] {
        let flags = ["explore", source, "--player", "Player 3", "--limit", "4", "--format", "json"];
        let found = sandbox.run(&flags).exits(0).summary();
        assert_eq!((&found["games"], &found["moves"][0]["draws"]), (&json!(4), &json!(2)));
    }
}

#[test]
fn a_tag_that_no_game_has_is_mentioned() {
    let sandbox = numbered_games();
    let said = |query| sandbox.run(&["stats", "a.pgn", "--where", query]).exits(0).err;
    assert!(said("round < 0 and WhiteEol > 2000").contains("WhiteEol; did you mean `WhiteElo`?"));
    assert!(said("Plies > 3").contains("did you mean `plies`?"));
    assert_eq!(said("has(BlackElo)"), "No game has the tag BlackElo.\n");
    assert_eq!(said("round < 0 and WHITEELO > 2000"), "");
}

#[test]
fn statistics_add_up_on_any_number_of_threads() {
    let sandbox = numbered_games();
    let stats = |flags: &[&str]| {
        let words = [&["stats", "a.pgn", "--format", "json"], flags].concat();
        let shared_out = [&words[..], &["--threads", "3", "--chunk-bytes", "1000"]].concat();
        let counts = sandbox.run(&words).exits(0).summary();
        assert_eq!(counts, sandbox.run(&shared_out).summary());
        counts
    };
    let draws = json!({
        "key": "1/2-1/2", "games": 100, "white": 0, "draws": 100, "black": 0,
        "average_elo": 2152, "average_plies": 5.0,
    });
    assert_eq!(stats(&["--by", "result"])["groups"][1], draws);
    assert_eq!(stats(&["--by", "game", "--where", "round > 298"])["groups"][0]["key"], 299);
    assert_eq!(stats(&["--by", "Site"])["groups"][0]["key"], json!(null));

    let all = stats(&["--limit", "100"]);
    assert_eq!((&all["games"], &all["players"]), (&json!(100), &json!(7)));
    assert_eq!(all["openings"][0]["key"], "Ruy Lopez");
    let first = json!({"name": "Player 1", "games": 15, "wins": 10, "draws": 5, "losses": 0});
    assert_eq!(all["top_players"][0], first);
    sandbox.run(&["stats", &fixture("broken.pgn")]).prints(1, &["invalid"]);
    sandbox.run(&["stats", "a.pgn", "--by", "yaer"]).reports(2, &["did you mean `year`?"]);
}

#[test]
fn the_manuals_queries_are_sound() {
    let blocks = include_str!("../../docs/queries.md").split("```query").skip(1);
    let queries: Vec<&str> = blocks.filter_map(|block| block.split("```").next()).collect();
    assert!(queries.len() >= 5);
    for query in queries {
        Sandbox::new().run(&["stats", &fixture("sample.pgn"), "--where", query]).exits(0);
    }
}
