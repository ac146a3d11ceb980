//! Reports: as they are saved, ranked, held against games and written.

use super::*;

const SWISS: &str = include_str!("../../../../fixtures/reports/swiss.trf");
const ROUND_ROBIN: &str = include_str!("../../../../fixtures/reports/round-robin.trf");
const LEAGUE: &str = include_str!("../../../../fixtures/reports/league.trf");

fn options(report: impl AsRef<[u8]>) -> EventOptions {
    let report = TournamentReport::parse("a.trf", report.as_ref(), None).unwrap();
    EventOptions { report: Some(report), ..EventOptions::default() }
}

fn ranked(report: impl AsRef<[u8]>) -> Tournament {
    Tournament::new(Vec::new(), Vec::new(), options(report)).unwrap()
}

fn written(event: &Tournament) -> Vec<u8> {
    event.to_report(event.name()).unwrap()
}

#[test]
fn every_value_and_rank_is_that_of_fides_checker() {
    let answers = include_str!("../../../../fixtures/reports/tiebreaks.tsv");
    let mut rows = answers.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let order = TieBreak::parse_list(&rows.next().unwrap()[5..].join(",")).unwrap();
    assert_eq!(rows.clone().count(), 25);
    for row in rows {
        let report =
            if row[0] == "swiss" { SWISS } else { ROUND_ROBIN }.replace("2026/03/14", row[1]);
        let options = EventOptions { tie_breaks: Some(order.clone()), ..options(report) };
        let event = Tournament::new(Vec::new(), Vec::new(), options).unwrap();
        let is_meant =
            |line: &&StandingsLine| row[2].parse() == Ok(event.players[line.index].number);
        let line = event.standings.iter().find(is_meant).unwrap();
        let mut ours = vec![Some(line.rank as f64), Some(line.points.value())];
        ours.extend(line.tie_breaks.iter().map(|value| value.total.map(Points::value)));
        let theirs: Vec<Option<f64>> = row[3..].iter().map(|value| value.parse().ok()).collect();
        assert_eq!(ours, theirs, "{:?}", &row[..3]);
    }
}

#[test]
fn a_report_is_the_same_however_it_is_saved() {
    let report = SWISS.replace("Player, B.", "Müller, B.").replace("Player, C.", "Pérez, Cé.");
    let clean = written(&ranked(&report));
    let utf16: Vec<u8> =
        format!("\u{feff}{report}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let old_byes = report.replace("0000 - H", "     - =").replace("  0000 - Z  0000 - Z", "");
    let forms: [Vec<u8>; 10] = [
        report.replace("  ", "\u{a0} ").replace(", ", ",\u{a0}").into(),
        report.replace('\n', "\r").into(),
        report.replace('\n', "   \r\n\r\n").into(),
        format!("\u{feff}DDD-SSSS sTTT NNN\n{report}\u{1a}").into(),
        encoding_rs::WINDOWS_1252.encode(&report).0.into(),
        utf16,
        report.replace("Müller, B. ", "Müller, B.").replace("Cé.  ", "Cé.").into(),
        report.replace("2026/03/14", "Mar 14, 2026").replace("2026/03/15", "15. 03. 2026").into(),
        report.replace(" FM ", "  f ").replace(" 3.5 ", " 3,5 ").into(),
        old_byes.into(),
    ];
    for (nth, form) in forms.iter().enumerate() {
        assert!(TournamentReport::starts(form), "{nth}");
        assert_eq!(written(&ranked(form)), clean, "{nth}");
    }
}

#[test]
fn a_bad_line_is_named_with_its_place() {
    for (from, to, message) in [
        ("2310", "23l0", "a.trf:9:49: `23l0` is not a rating"),
        ("5 w 1     4", "5 w Y     4", "a.trf:9:99: `Y` is not the result of a game"),
        ("5 w 1     4", "5 b 1     4", "a.trf:9:97: the opponent, in line 13, has the same colour"),
        ("5 w 1     4", "6 w 1     4", "a.trf:9:92: the opponent, in line 14, is not paired"),
        (" 5 w 1     4", "55 w 1     4", "a.trf:9:92: nobody has the start number 55"),
        ("Player, B.", "Player, Bo.", "a.trf:10:53: this column must be blank"),
        ("001    2", "001    1", "a.trf:10:5: the start number 1 is given twice"),
        ("142 5", "162  W one", "a.trf:7:6: `W one` is not a result and its points"),
        ("001 ", "0\x000\x001\0 \0", "a.trf:1:1: this seems to be UTF-16"),
        ("001 ", "", "a.trf:1:1: this is no tournament report"),
    ] {
        let error =
            TournamentReport::parse("a.trf", SWISS.replace(from, to).as_bytes(), None).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
    }
}

#[test]
fn the_totals_show_a_way_of_scoring_or_a_slip() {
    let half_byes =
        SWISS.replace(" 2.5          4 w 0", " 2.0          4 w 0").replace(" 1.5 ", " 1.0 ");
    let event = ranked(half_byes);
    assert!(scores(&event).contains(&("Player, H.", 2.0)) && event.findings.is_empty());
    let slip = ranked(SWISS.replace(" 4.0 ", " 4.5 "));
    let message = "Player, A. has 4.5 points, but the results give 4.0, and those count";
    assert_eq!(messages(&slip, Code::InconsistentReport), [message]);
    let football = ranked(SWISS.replace("142 5", "XXS W=3 D=1"));
    assert_eq!(scores(&football)[0], ("Player, A.", 11.0));
}

#[test]
fn a_round_that_is_only_paired_changes_no_standings() {
    let line = |line: &str| match line.get(..8) {
        Some("001    1") => format!("{line}     7 w\n"),
        Some("001    7") => format!("{line}     1 b\n"),
        Some("001    9") => format!("{line}  0000 - U\n"),
        _ => format!("{line}\n"),
    };
    let [before, after] = [SWISS.to_owned(), SWISS.lines().map(line).collect()].map(ranked);
    let values =
        |event: &Tournament| event.figures.iter().map(|it| it.buchholz).collect::<Vec<_>>();
    assert_eq!((scores(&before), values(&before)), (scores(&after), values(&after)));
    assert_eq!((before.is_partial, after.is_partial), (false, true));
}

#[test]
fn each_game_is_held_against_the_report() {
    let games = r#"
        1|Player, A.|PLAYER E|1-0
        1|Player, B.|Player, F.|0-1
        2|Player, C.|Player, G.|1-0
        1|Player, H.|Player, D.|1-0
        2|Player, A.|Player, I.|1-0
        2|Player, B.|Nobody, N.|0-1
        3|Player, G.|Player, B.|0-1|
        4|Player, C.|bye|1/2-1/2|
        5|Someone|Player, F.|1-0|e4|[WhiteFideId "1"][BlackElo "1807"]"#;
    let event = try_event(games, options(SWISS)).unwrap();
    let due = [
        "no one player of the report is `Nobody, N.`; in that round it pairs Player, B. with Player, C.",
        "the report has the colours reversed and the result 1-0, not 0-1",
        "the report has it in round 1",
        "the report has the result 0-1, not 1-0",
        "the report has no such game; in that round it pairs Player, A. with Player, D. and Player, I. with nobody",
    ];
    assert_eq!(messages(&event, Code::ReportMismatch), due);
    assert_eq!(flagged(&event, Code::InconsistentPlayer), [[9], [9]]);
    assert_eq!(messages(&event, Code::MissingGames).len(), 4);
    assert_eq!(scores(&event), scores(&ranked(SWISS)));
    let filled = event.filled_pgn(&event.games[8]);
    assert!(filled.starts_with(r#"[WhiteFideId "1"][BlackElo "1870"]"#), "{filled}");
    assert!(
        filled.contains("[WhiteElo \"2310\"]\n[WhiteTitle \"FM\"]\n[BlackFideId \"6\"]\n\ne4"),
        "{filled}"
    );
}

#[test]
fn a_written_report_reads_back_the_same() {
    let games = ["1.1|A|B|1-0\n1.2|B|A|1/2-0", FOUR_PLAYERS, "1|A|B|+/-|\n1|Č|bye|1-0|\n3|B|Č|*"];
    for event in games.map(event).into_iter().chain([SWISS, ROUND_ROBIN, LEAGUE].map(ranked)) {
        let again = ranked(written(&event));
        let lines = |event: &Tournament| {
            event.standings.iter().map(|it| (it.rank, it.points)).collect::<Vec<_>>()
        };
        assert_eq!(lines(&again), lines(&event));
        assert_eq!(written(&again), written(&event));
    }
    assert!(event("1|A|B|1-0\n1|A|C|1-0").to_report(None).is_err());
}

#[test]
fn a_penalty_counts_from_its_round_and_leaves_the_opponents_tie_breaks() {
    for record in ["299          -1.0    3    1", "299        -1.0   3    1"] {
        let report = format!("{}{record}\n", SWISS.replace(" 4.0 ", " 3.0 "));
        let event = ranked(&report);
        let due = [("Player, B.", 3.5), ("Player, C.", 3.5), ("Player, A.", 3.0)];
        assert_eq!((&scores(&event)[..3], event.findings.len()), (&due[..], 0), "{record}");
        assert_eq!(event.figures[1].buchholz, ranked(SWISS).figures[1].buchholz);
        let again = ranked(written(&event));
        assert_eq!((scores(&again), again.findings.len()), (scores(&event), 0));
        let earlier = EventOptions { last_round: Some(2), ..options(&report) };
        let earlier = Tournament::new(Vec::new(), Vec::new(), earlier).unwrap();
        assert!(scores(&earlier).contains(&("Player, A.", 1.5)));
    }
    let cheaper_forfeits = ranked(format!("{SWISS}299 +         0.5\n"));
    assert!(scores(&cheaper_forfeits).contains(&("Player, B.", 3.0)));
}

#[test]
fn teams_get_their_special_points_and_are_held_against_their_totals() {
    let totals = |event: &Tournament| {
        let teams = event.teams.iter().flat_map(|it| &it.teams);
        teams.map(|it| [it.match_points, it.game_points].map(Points::value)).collect::<Vec<_>>()
    };
    assert_eq!(totals(&ranked(LEAGUE)), [[5.0, 4.0], [7.0, 4.5], [4.0, 3.0], [0.0, 0.5]]);
    let north = format!("North{:41}", "");
    let stated = LEAGUE.replace(&format!("{north}{:6}", ""), &format!("{north}   3.0"));
    let message = "North has 3.0 match points, but the results give 5.0, and those count";
    assert_eq!(messages(&ranked(&stated), Code::InconsistentReport), [message]);
    let event = ranked(stated + "299    -2.0  -0.5  000    1\n299 +   2.0   1.5\n");
    assert_eq!(totals(&event), [[3.0, 3.5], [6.0, 4.0], [4.0, 3.0], [0.0, 0.5]]);
    assert!(event.findings.is_empty(), "{:?}", event.findings);
}

#[test]
fn a_changed_order_of_boards_moves_the_points_between_them() {
    let boards = |report: &str| {
        let north = &ranked(report).teams.unwrap().teams[0];
        north.board_points.iter().map(|points| points.value()).collect::<Vec<_>>()
    };
    assert_eq!(boards(LEAGUE), [1.5, 2.5]);
    assert_eq!(boards(&format!("{LEAGUE}300   3   1   3    2    1\n")), [2.5, 1.5]);
    assert_eq!(boards(&format!("{LEAGUE}300   1   1   4 0000    1    2\n")), [0.5, 2.5, 1.0]);
}

#[test]
fn the_clubs_of_an_individual_event_make_no_team_event() {
    let clubs =
        format!("013 {:32}   1    4    7\n013 {:32}   2    5\n013 {:32}   3    6\n", "X", "Y", "Z");
    let event = ranked(format!("{SWISS}{clubs}"));
    assert!(!event.is_team_event && event.tie_breaks == ranked(SWISS).tie_breaks);
}

#[test]
fn a_teams_name_in_any_script_leaves_the_written_columns_in_place() {
    let nicknamed =
        LEAGUE.replace(&format!("{:38}", "South"), &format!("{:33}ΘΨΧΦΘ", "ΘΕΟΔΩΡΑΚΗΣ"));
    for (report, name) in [(nicknamed, "ThEODORAKES"), (LEAGUE.replace("South ", "Søuth"), "Søuth")]
    {
        let again = ranked(written(&ranked(report)));
        let team = &again.teams.as_ref().unwrap().teams[2];
        assert_eq!(
            (team.name.to_uppercase(), team.game_points.value()),
            (name.to_uppercase(), 3.0)
        );
    }
}
