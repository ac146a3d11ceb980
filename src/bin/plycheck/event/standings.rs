//! The standings of players and of teams, and the sentences that say how they come about.

use plycheck_chess::notation::{count, list};
use plycheck_event::{
    GameScore, MatchStatistics, PairingSystem, Points, StandingsLine, TeamStandings, TieBreak,
    TieBreakRules, TieBreakSource, Tournament,
};
use plycheck_export::{PageCell, PageTable};
use plycheck_pgn::grammar::printable;

use super::cells::{EventCells, cell, known, table, tie_break_text};

fn tie_break_cells(order: &[TieBreak], line: &StandingsLine) -> Vec<PageCell> {
    let values = order.iter().zip(&line.tie_breaks);
    values.map(|(by, value)| known(value.total.map(|it| tie_break_text(by, it)))).collect()
}

fn tallies(line: &StandingsLine) -> [PageCell; 4] {
    [line.games(), line.wins, line.draws, line.losses].map(cell)
}

pub fn players(cells: EventCells<'_>) -> PageTable {
    let event = cells.event;
    let order = event.player_tie_breaks();
    let row = |line: &StandingsLine| {
        let (player, rating) = (&event.players[line.index], event.figures[line.index].rating);
        let mut row = vec![cell(line.rank), cells.name(line.index)];
        row.extend([known(player.title.as_ref()), known(player.rating)]);
        row.extend(event.teams.is_some().then(|| known(player.team.as_ref())));
        row.push(cell(line.points));
        row.extend(tie_break_cells(order, line));
        row.extend(tallies(line));
        row.push(known(rating.performance.map(|it| format!("{it:.0}"))));
        row.push(known(rating.change.map(|it| format!("{:+.1}", it.value()))));
        row
    };
    let codes: Vec<String> = order.iter().map(TieBreak::to_string).collect();
    let mut headings = vec!["Rank", "Name", "Title", "Rating"];
    headings.extend(event.teams.is_some().then_some("Team"));
    headings.push("Points");
    headings.extend(codes.iter().map(String::as_str));
    headings.extend(["Games", "Won", "Drawn", "Lost", "Perf", "Change"]);
    let note = if event.is_team_event { String::new() } else { note(event) };
    let rows = event.standings.iter().map(row).collect();
    PageTable {
        note,
        lead_columns: 2,
        is_folded: event.is_team_event,
        ..table("Standings", &headings, rows)
    }
}

pub fn teams(event: &Tournament, teams: &TeamStandings) -> PageTable {
    let order: &[TieBreak] = if event.is_team_event { &event.tie_breaks } else { &[] };
    let boards = teams.teams.iter().map(|team| team.board_points.len()).max().unwrap_or(0);
    let row = |line: &StandingsLine| {
        let team = &teams.teams[line.index];
        let mut row = vec![
            cell(line.rank),
            cell(&team.name),
            cell(team.match_points),
            cell(team.game_points),
        ];
        // The two scores have their own columns.
        let values = order.iter().zip(tie_break_cells(order, line));
        row.extend(values.filter(|(by, _)| !by.is_score()).map(|(_, value)| value));
        row.extend(tallies(line).into_iter().skip(1));
        row.extend(
            (0..boards).map(|board| cell(team.board_points.get(board).unwrap_or(&Points::ZERO))),
        );
        row
    };
    let codes = order.iter().filter(|by| !by.is_score()).map(TieBreak::to_string);
    let mut headings = Vec::from(["Rank", "Team", "MP", "GP"].map(String::from));
    headings.extend(codes.chain(["Won", "Drawn", "Lost"].map(String::from)));
    headings.extend((1..=boards).map(|board| format!("Bd{board}")));
    let headings: Vec<&str> = headings.iter().map(String::as_str).collect();
    let score = if teams.is_by_game_points { "game points (GP)" } else { "match points (MP)" };
    let rest = if event.is_team_event { note(event) } else { String::new() };
    let note = format!("Teams are ranked by {score}; Bd is the points on a board. {rest}");
    let rows = teams.standings.iter().map(row).collect();
    PageTable {
        note: note.trim_end().to_owned(),
        lead_columns: 2,
        ..table("Teams", &headings, rows)
    }
}

fn note(event: &Tournament) -> String {
    let open = event.pairings.iter().filter(|pairing| pairing.score == GameScore::Open).count();
    let caution = event.is_partial.then(|| match open {
        0 if event.has_report() => {
            "These standings are partial: rounds are still to be played.".into()
        }
        0 => "These standings are partial: games seem to be missing.".into(),
        open => {
            format!("These standings are partial: no result is known for {}.", count(open, "game"))
        }
    });
    let knockout =
        (event.system == PairingSystem::Knockout).then(|| "Who came further ranks higher.".into());
    let has_ratings = !event.is_team_event && event.players.iter().all(|it| it.rating.is_some());
    let dropped = event.tie_breaks.iter().filter(|by| by.needs_ratings() && !has_ratings);
    let dropped = Some(list(dropped, "and")).filter(|codes| !codes.is_empty());
    let dropped = dropped.map(|codes| format!("Since not all have a rating, C.07 drops {codes}."));
    [caution, knockout, adjustments(event), order(event), dropped]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The penalties and bonuses, without which the results would not add up to the score that ranks.
pub fn adjustments(event: &Tournament) -> Option<String> {
    let teams = event.teams.as_ref().filter(|_| event.is_team_event);
    let named = |line: &StandingsLine| {
        let at = line.index;
        let name = teams.map_or_else(|| &event.players[at].name, |it| &it.teams[at].name);
        format!("{:+.1} for {}", line.adjustment.value(), printable(name))
    };
    let lines = teams.map_or(&event.standings, |teams| &teams.standings).iter();
    let all = list(lines.filter(|line| line.adjustment != Points::ZERO).map(named), "and");
    (!all.is_empty()).then(|| format!("The report assigns {all}, which the points include."))
}

/// Which tie-breaks are used, why, and by which rules.
pub fn order(event: &Tournament) -> Option<String> {
    let source = match (event.tie_break_source, event.system) {
        (TieBreakSource::Asked, _) => "",
        (TieBreakSource::Report, _) => ", as the report says",
        (TieBreakSource::Recommended, PairingSystem::Swiss) => ", as FIDE recommends for a Swiss",
        (TieBreakSource::Recommended, PairingSystem::AllPlayAll) => {
            ", as FIDE recommends for an all-play-all"
        }
        (TieBreakSource::Recommended, _) => "",
    };
    let edition = match event.rules {
        TieBreakRules::August2024 => "August 2024",
        TieBreakRules::March2026 if event.has_date() => "March 2026",
        TieBreakRules::March2026 => "March 2026, since the event has no date",
    };
    let name = |by: &TieBreak| match (by.is_score(), &event.teams) {
        (true, Some(teams)) => String::from(if teams.is_by_game_points { "MP" } else { "GP" }),
        _ => by.to_string(),
    };
    let codes = list(event.tie_breaks.iter().map(name), "and");
    (!codes.is_empty())
        .then(|| format!("Ties are broken by {codes}{source}, under C.07 of {edition}."))
}

/// The figures of a match, in the words of fastchess.
pub fn match_lines(event: &Tournament, figures: &MatchStatistics) -> Vec<String> {
    let MatchStatistics { wins, draws, losses, pentanomial, elo, elo_error, los, .. } = figures;
    let [first, second] = figures.players.map(|player| &event.players[player].name);
    let games = wins + draws + losses;
    let mut lines = vec![format!(
        "{first} vs {second}: Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}"
    )];
    let error = if elo_error.is_finite() { format!(" +/- {elo_error:.2}") } else { String::new() };
    lines.extend(elo.is_finite().then(|| format!("Elo: {elo:.2}{error}")));
    lines.extend((los.is_finite() && games > 1).then(|| format!("LOS: {los:.2} %")));
    lines.extend(
        pentanomial.iter().any(|&pairs| pairs > 0).then(|| format!("Ptnml(0-2): {pentanomial:?}")),
    );
    lines
}
