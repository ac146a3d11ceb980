//! Swisses, knockouts, matches and team events, from their games.

use super::*;

fn ranks(event: &Tournament) -> String {
    let line = |line: &StandingsLine| format!("{}{}", line.rank, event.players[line.index].name);
    event.standings.iter().map(line).collect::<Vec<_>>().join(" ")
}

fn as_swiss(lines: &str) -> Tournament {
    let options = EventOptions { system: Some(PairingSystem::Swiss), ..EventOptions::default() };
    try_event(lines, options).unwrap()
}

#[test]
fn a_bye_is_no_player_in_any_wording() {
    for bye in ["BYE", "Half point bye", "bye (1/2)", "descansa", "spielfrei", "not paired", "---"]
    {
        assert_eq!(scores(&event(&format!("1|A|{bye}|1/2-1/2|"))), [("A", 0.5)], "{bye}");
    }
    assert_eq!(scores(&event("1|A|Half-point bye|*|")), [("A", 0.5)]);
    for name in ["Bye, Anders", "Bye, A.", "Point"] {
        assert_eq!(event(&format!("1|A|{name}|1-0")).players.len(), 2, "{name}");
    }
}

#[test]
fn a_game_without_an_id_goes_to_the_namesake_who_is_free() {
    let id = |id| format!("[WhiteFideId \"{id}\"]");
    let lines = format!(
        "1|S|A|1-0|e4|{0}\n1|S|B|0-1|e4|{1}\n2|S|C|1-0|e4|{0}\n2|S|A|1/2-1/2",
        id(7),
        id(8)
    );
    let event = event(&lines);
    let smiths: Vec<_> = scores(&event).into_iter().filter(|it| it.0 == "S").collect();
    assert_eq!(
        (smiths, flagged(&event, Code::PairedTwice).len()),
        (vec![("S", 2.0), ("S", 0.5)], 0)
    );
    let mistyped = super::event(&format!("1|S|A|1-0|e4|{}\n2|S|B|1-0|e4|{}", id(7), id(8)));
    assert_eq!(flagged(&mistyped, Code::InconsistentPlayer), [[1, 2]]);
}

#[test]
fn a_swiss_has_no_second_meeting_and_no_colour_three_times() {
    let event = as_swiss("1|A|B|1-0\n1|C|D|+/-|\n2|A|C|1-0\n2|D|B|1-0\n3|A|B|1-0\n3|D|C|1-0");
    assert_eq!(messages(&event, Code::RepeatedPairing), ["A meets B in rounds 1 and 3"]);
    assert_eq!(flagged(&event, Code::RepeatedColour), [[1, 3, 5], [1, 4, 5]]);
    // The game of round 3 may only be missing from the broadcast.
    let gap = as_swiss("1|A|B|1-0\n2|A|C|1-0\n3|B|C|1-0\n4|A|D|1-0");
    assert_eq!(flagged(&gap, Code::RepeatedColour).len(), 0);
}

#[test]
fn a_knockout_is_ranked_by_how_far_each_came() {
    let two_games = |round, winner, loser, first| {
        format!("{round}.1|{winner}|{loser}|{first}|e4\n{round}.2|{loser}|{winner}|1/2-1/2|d4\n")
    };
    let first_round = ["AH", "BG", "CF", "DE"].map(|it| two_games(1, &it[..1], &it[1..], "1-0"));
    let semi_finals =
        first_round.concat() + &two_games(2, "D", "A", "1-0") + &two_games(2, "B", "C", "1-0");
    let all = semi_finals.clone() + &two_games(3, "D", "B", "1-0") + &two_games(3, "C", "A", "1-0");
    assert_eq!(ranks(&event(&semi_finals)), "1B 1D 3A 3C 5E 5F 5G 5H");
    let event = event(&all);
    assert_eq!(
        (event.system, event.matches.len(), event.is_partial),
        (PairingSystem::Knockout, 8, false)
    );
    assert_eq!(ranks(&event), "1D 2B 3C 4A 5E 5F 5G 5H");
    let single = "1|A|H|1-0\n1|B|G|1-0\n1|C|F|1-0\n1|D|E|1-0\n2|A|D|0-1\n2|B|C|1-0\n3|D|B|1-0";
    assert_eq!(ranks(&super::event(single)), "1D 2B 3A 3C 5E 5F 5G 5H");
}

#[test]
fn equal_games_of_a_match_all_count_but_a_copy_of_a_round_does_not() {
    for round in ["1", "?"] {
        let event = event(&format!("{round}|A|B|1-0\n{round}|B|A|1-0\n").repeat(3));
        assert_eq!((scores(&event), event.findings.len()), (vec![("A", 3.0), ("B", 3.0)], 0));
        assert_eq!(event.match_statistics.unwrap().pentanomial, [0, 0, 3, 0, 0]);
    }
    let twice = event(&"1|A|B|1-0\n2|B|A|1-0\n".repeat(2));
    assert_eq!(flagged(&twice, Code::DuplicateGame), [[1, 3], [2, 4]]);
}

#[test]
fn a_win_without_moves_is_a_forfeit_in_a_match_that_has_moves() {
    let score = |first| event(&format!("1|A|B|1-0|{first}\n2|B|A|0-1|")).pairings[1].score.as_str();
    assert_eq!([score("e4"), score("")], ["-/+", "0-1"]);
}

#[test]
fn a_match_has_the_figures_that_fastchess_prints() {
    let pairs = [
        ("0-1", "1-0", 4),
        ("0-1", "1/2-1/2", 3),
        ("1-0", "1-0", 18),
        ("1-0", "1/2-1/2", 6),
        ("1-0", "0-1", 29),
    ];
    let pairs = pairs.iter().flat_map(|&(first, second, times)| vec![(first, second); times]);
    // All the first games end before any of the second.
    let (first, second): (String, String) = (1..)
        .zip(pairs)
        .map(|(round, (first, second))| {
            (format!("{round}|A|B|{first}\n"), format!("{round}|B|A|{second}\n"))
        })
        .unzip();
    let figures = event(&(first + &second)).match_statistics.unwrap();
    assert_eq!(figures.pentanomial, [4, 3, 18, 6, 29]);
    assert_eq!(
        format!("{:.2} {:.2} {:.2}", figures.elo, figures.elo_error, figures.los),
        "164.79 69.89 100.00"
    );
    // Two wins and a loss are 0.61 standard errors above a half.
    let unpaired = event("1|A|B|1-0\n2|A|B|1-0\n3|A|B|0-1").match_statistics.unwrap();
    assert_eq!(format!("{:.1} {:.0}", unpaired.elo, unpaired.los), "120.4 73");
}

#[test]
fn teams_score_by_matches_unless_the_tags_only_name_clubs() {
    let game = |round: &str, white: &str, black: &str, result: &str| {
        let teams = format!("[WhiteTeam \"{}\"][BlackTeam \"{}\"]", &white[..1], &black[..1]);
        format!("{round}|{white}|{black}|{result}|e4|{teams}\n")
    };
    let first = [
        game("1.1", "A1", "B1", "1-0"),
        game("1.2", "B2", "A2", "1/2-1/2"),
        game("1.3", "C1", "D1", "1-0"),
    ];
    let league = event(&(first.concat() + &game("1.4", "D2", "C2", "0-1")));
    let teams = league.teams.as_ref().unwrap();
    let line = |line: &StandingsLine| {
        let Team { name, match_points, game_points, board_points, .. } = &teams.teams[line.index];
        format!("{name} {match_points} {game_points} {}", board_points[1])
    };
    let lines: Vec<String> = teams.standings.iter().map(line).collect();
    assert_eq!(lines, ["C 2.0 2.0 1.0", "A 2.0 1.5 0.5", "B 0.0 0.5 0.5", "D 0.0 0.0 0.0"]);
    assert!(league.is_team_event && teams.matches.len() == 2);
    assert!(!event(&(first.concat() + &game("1.4", "D2", "A3", "0-1"))).is_team_event);
}

#[test]
fn several_events_are_named_and_the_parts_of_one_are_not() {
    let events = |first: &str, second: &str| {
        let lines = format!("1|A|B|1-0|e4|{first}\n1|C|D|1-0|e4|{second}");
        try_event(&lines, EventOptions::default()).err().map(|error| error.to_string())
    };
    let named =
        |first, second| events(&format!("[Event \"{first}\"]"), &format!("[Event \"{second}\"]"));
    let refusal = "the games are of 2 events: `Open A` (1 game) and `Open B` (1 game)";
    assert_eq!(named("Open A", "Open B").as_deref(), Some(refusal));
    for (first, second) in [
        ("Open", "OPEN"),
        ("Open R1", "Open, round 2"),
        ("Round 1: A - B", "Round 1: C - D"),
        ("Open", "?"),
    ] {
        assert_eq!(named(first, second), None, "{first}");
    }
    assert!(events("[Section \"A\"]", "[Section \"B\"]").is_some());
    assert!(
        events("[Date \"2002.02.22\"]", "[Date \"2003.02.22\"]").unwrap().contains("Open, 2003")
    );
    assert_eq!(events("[Date \"2002.12.28\"]", "[Date \"2003.01.10\"]"), None);
}
