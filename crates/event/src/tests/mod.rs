//! Small events, each with one thing to find.

mod kinds;
mod reports;

use super::*;
use plycheck_io::{Batch, Notices};
use plycheck_pgn::finding::Code;
use plycheck_query::Selection;

/// Each line is `round|White|Black|result|moves|more tags`, and may stop after the result.
fn event(lines: &str) -> Tournament {
    try_event(lines, EventOptions::default()).unwrap()
}

fn try_event(lines: &str, options: EventOptions) -> Result<Tournament, EventError> {
    let game = |line: &str| {
        let mut fields = line.trim().split('|');
        let [round, white, black, result] = [(); 4].map(|()| fields.next().unwrap());
        let (moves, tags) = (fields.next().unwrap_or("e4"), fields.next().unwrap_or_default());
        format!(
            "{tags}[Event \"Open\"][Site \"?\"][Date \"2024.03.09\"][Round \"{round}\"][White \"{white}\"]\
             [Black \"{black}\"][Result \"{result}\"]\n\n{moves} {result}\n\n"
        )
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, lines.trim().lines().map(game).collect::<String>()).unwrap();
    let batch = Batch::new(vec![file.path().into()], Default::default());
    Tournament::read(&batch, &Selection::default(), options, &mut Notices::default())
}

fn flagged(event: &Tournament, code: Code) -> Vec<Vec<u64>> {
    let found = event.findings.iter().filter(|found| found.finding.code == code);
    found.map(|found| found.games.iter().map(|&at| event.games[at].number).collect()).collect()
}

fn messages(event: &Tournament, code: Code) -> Vec<&str> {
    let found = event.findings.iter().filter(|found| found.finding.code == code);
    found.map(|found| found.finding.message.as_str()).collect()
}

fn scores(event: &Tournament) -> Vec<(&str, f64)> {
    let lines = event.standings.iter();
    lines.map(|line| (event.players[line.index].name.as_str(), line.points.value())).collect()
}

const FOUR_PLAYERS: &str = "
    1.1|A|B|1-0
    1.2|C|D|1/2-1/2
    2.1|B|C|1-0
    2.2|D|A|1-0
    3.1|A|C|1/2-1/2
    3.2|B|D|1/2-1/2";

#[test]
fn an_all_play_all_is_ranked_by_the_direct_encounter_first() {
    let event = event(FOUR_PLAYERS);
    assert_eq!((event.system, event.is_partial), (PairingSystem::AllPlayAll, false));
    assert_eq!(scores(&event), [("D", 2.0), ("A", 1.5), ("B", 1.5), ("C", 1.0)]);
    let line =
        |line: &StandingsLine| (line.rank, event.figures[line.index].sonneborn_berger.value());
    let lines: Vec<_> = event.standings.iter().map(line).collect();
    assert_eq!(lines, [(1, 2.75), (2, 2.0), (3, 2.0), (4, 1.75)]);
    assert!(event.findings.is_empty(), "{:?}", event.findings);
}

#[test]
fn forfeits_and_byes_score_and_an_open_game_does_not() {
    let event = event("1.1|A|B|+--|\n1.2|C|D|-:+|\n1.3|E|F|0-0|\n1.4|G|bye|1-0|\n1.5|H|I|*");
    let mut scorers = scores(&event)[..3].to_vec();
    scorers.sort_by_key(|scorer| scorer.0);
    assert_eq!(scorers, [("A", 1.0), ("D", 1.0), ("G", 1.0)]);
    let games: usize = event.standings.iter().map(StandingsLine::games).sum();
    assert_eq!((event.players.len(), games, event.is_partial), (9, 7, true));
    assert!(event.findings.is_empty(), "{:?}", event.findings);
}

#[test]
fn a_copy_counts_once_and_the_last_scored_version_counts() {
    let event = event(
        "1.1|A|B|1-0\n1|A|B|1-0\n1.2|C|D|1-0\n1.2|C|D|0-1\n1.2|C|D|*\n1.3|E|F|1-0\n1.3|F|E|1-0",
    );
    assert_eq!(flagged(&event, Code::DuplicateGame), [[1, 2]]);
    assert_eq!(flagged(&event, Code::ConflictingCopies), [vec![3, 4, 5], vec![6, 7]]);
    assert_eq!(flagged(&event, Code::PairedTwice).len(), 0);
    assert_eq!(scores(&event)[..4], [("D", 1.0), ("A", 1.0), ("F", 1.0), ("B", 0.0)]);
}

#[test]
fn the_games_of_a_knockout_match_are_no_copies() {
    let event =
        event("1.1|A|B|1-0|e4\n1.2|B|A|1-0|d4\n1.3|A|B|1-0|c4\n1.1|C|D|1-0\n1.2|D|C|0-1|d4");
    assert_eq!(flagged(&event, Code::ConflictingCopies).len(), 0);
    assert_eq!(scores(&event), [("A", 2.0), ("C", 2.0), ("B", 1.0), ("D", 0.0)]);
}

#[test]
fn without_rounds_only_an_exact_copy_is_one() {
    let event = event("?|A|B|1-0|e4\n?|A|B|0-1|d4\n?|A|C|1-0\n?|A|B|1-0|e4");
    assert_eq!(flagged(&event, Code::DuplicateGame), [[1, 4]]);
    assert_eq!(event.findings.len(), 1);
}

#[test]
fn nobody_sits_at_two_boards_or_plays_alone() {
    let event = event("1.1|A|B|1-0\n1.2|C|A|1-0\n1.3|D|D|1-0");
    assert_eq!(flagged(&event, Code::PairedTwice), [vec![3], vec![1, 2]]);
    assert!(scores(&event).contains(&("D", 0.0)));
}

#[test]
fn two_spellings_are_one_player_only_on_evidence() {
    let id = |id| format!("[WhiteFideId \"{id}\"]");
    for (first, second, rounds, tags, is_one) in [
        ("Müller, Hans", "Hans MULLER", [1, 2], [String::new(), String::new()], true),
        ("Muller, Hans", "Muller, H.", [1, 2], [String::new(), String::new()], true),
        ("Muller, Hans", "Mueller, Hans", [1, 2], [String::new(), String::new()], true),
        ("Müller, Jürgen", "Mueller, Juergen", [1, 2], [String::new(), String::new()], true),
        ("Muller, Hans", "Smith, Hans", [1, 2], [id(7), id(7)], true),
        ("Muller, Hans", "Smith, Hans", [1, 1], [id(7), id(7)], false),
        ("Muller, Hans", "Mueller, Hans", [1, 1], [String::new(), String::new()], false),
        ("Muller, Hans", "Mueller, Hans", [1, 2], [id(7), id(8)], false),
        ("Muller, Hans", "Muller, Heinz", [1, 2], [String::new(), String::new()], false),
        ("Muller, Hans", "muller", [1, 2], [String::new(), String::new()], true),
        ("Muller, Hans", "muller", [1, 1], [String::new(), String::new()], false),
        ("Smith, John", "Smith, John", [1, 1], [id(7), id(8)], false),
        ("Wang, Yang", "Yang, Wang", [1, 1], [id(7), id(8)], false),
        ("White, A.", "White, B.", [1, 2], [id(0), id(0)], false),
    ] {
        let event = event(&format!(
            "{}|{first}|X|1-0|e4|{}\n{}|{second}|Y|1-0|e4|{}",
            rounds[0], tags[0], rounds[1], tags[1]
        ));
        let found = flagged(&event, Code::InconsistentPlayer).len();
        let expected = if is_one { (3, 1) } else { (4, 0) };
        assert_eq!((event.players.len(), found), expected, "{first} and {second}");
    }
}

#[test]
fn a_player_with_two_ratings_keeps_the_usual_one() {
    let rated = |round, rating| format!("{round}|A|B{round}|1-0|e4|[WhiteElo \"{rating}\"]\n");
    let event =
        event(&[rated(1, "1803"), rated(2, "1804"), rated(3, "1804"), rated(4, "?")].concat());
    assert_eq!(event.players[0].rating, Some(1804));
    assert_eq!(flagged(&event, Code::InconsistentPlayer), [[1, 2]]);
}

#[test]
fn missing_rounds_boards_and_pairings_are_named() {
    let causes = |lines: &str| {
        let event = event(lines);
        assert!(event.is_partial);
        messages(&event, Code::MissingGames).join("\n")
    };
    let without = |line| FOUR_PLAYERS.replace(line, "");
    let lacks_board = causes(&without("\n    2.1|B|C|1-0"));
    assert!(lacks_board.contains("round 2 has no game on board 1"), "{lacks_board}");
    assert!(causes(&without("\n    2.2|D|A|1-0")).contains("1 pairing: A against D"));
    assert!(causes("1|A|B|1-0\n5|B|A|1-0").contains("no game of rounds 2 to 4"));
    let thin = causes("1|A|B|1-0\n1|C|D|1-0\n1|E|F|1-0\n2|A|C|1-0");
    assert!(thin.starts_with("only 2 of the 6 players have a game in round 2"), "{thin}");
    let numbered_on = FOUR_PLAYERS.replace("2.1", "2.3").replace("2.2", "2.4");
    assert!(!event(&numbered_on).is_partial);
}

#[test]
fn an_unscored_mate_and_impossible_tags_are_flagged() {
    let event = event(
        r#"1.1|A|B|*|f3 e5 g4 Qh4#
           1.2|C|D|1-0|e4 e5|[PlyCount "3"]
           1.3|E|F|1-0|d4 d5|[ECO "B20"]
           1.4|G|H|1-0|e4 c5|[ECO "F20"]
           1.5|I|J|1-0|Nf3 c5 e4|[ECO "B27"][PlyCount "3"]"#,
    );
    assert_eq!(flagged(&event, Code::UnscoredEnding), [[1]]);
    assert_eq!(flagged(&event, Code::BadTag), [[2], [3], [4]]);
}

#[test]
fn a_correction_that_is_taken_back_does_not_count() {
    assert_eq!(scores(&event("1|A|B|1-0\n1|A|B|0-1\n1|A|B|1-0")), [("A", 1.0), ("B", 0.0)]);
}

#[test]
fn a_forfeit_is_known_by_a_tag_or_a_comment_too() {
    for (game, score) in [
        (r#"1-0||[OriginalResult "+/-"]"#, "+/-"),
        (r#"*||[OriginalResult "0-0"]"#, "-/-"),
        (r#"0-1||[OriginalResult "+/-"]"#, "0-1"),
        (r#"0-1||[Termination "Unplayed"]"#, "-/+"),
        (r#"1-0|e4|[Termination "abandoned"]"#, "+/-"),
        ("1-0|{White wins by default}", "+/-"),
        (r#"1-0|e4 e5|[Termination "abandoned"]"#, "1-0"),
        (r#"1-0||[Annotator "default"]"#, "1-0"),
    ] {
        assert_eq!(event(&format!("1|A|B|{game}")).games[0].score.as_str(), score, "{game}");
    }
}

#[test]
fn half_a_point_against_none_scores_as_written() {
    let event = event("1|A|B|1/2-0\n1|C|D|0-1/2");
    assert_eq!(scores(&event), [("A", 0.5), ("D", 0.5), ("B", 0.0), ("C", 0.0)]);
    assert!(!event.games.iter().any(|game| game.score.is_forfeit()));
}

#[test]
fn names_past_the_limit_are_one_player_only_if_they_are_the_same() {
    let name = "abcde ".repeat(30);
    let event = event(&format!("1|{name}xxxxx|A|1-0\n2|{name}xxxxy|B|1-0\n3|{name}XXXXX|C|1-0"));
    assert_eq!(event.players.len(), 5);
}

#[test]
fn every_code_that_an_opening_is_named_with_fits_its_moves() {
    let volumes = concat!(env!("CARGO_MANIFEST_DIR"), "/../query/data/openings");
    let read = |volume| std::fs::read_to_string(format!("{volumes}/{volume}.tsv")).unwrap();
    let volumes = ["a", "b", "c", "d", "e"].map(read);
    let game = |row: &str| {
        format!("?|?|?|*|{}|[ECO \"{}\"]\n", row.rsplit('\t').next().unwrap(), &row[..3])
    };
    let event =
        event(&String::from_iter(volumes.iter().flat_map(|it| it.lines().skip(1)).map(game)));
    assert!(event.games.len() > 3000);
    assert_eq!(messages(&event, Code::BadTag), [""; 0]);
}
