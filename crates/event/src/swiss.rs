//! Pairings that the rules of a Swiss forbid (C.04.1).

use plycheck_chess::notation::list;
use plycheck_pgn::finding::Code;
use rustc_hash::FxHashMap;

use crate::encounter::{Encounter, RoundResult};
use crate::entrant::Entrant;
use crate::finding::EventFinding;

/// Without a report, a round in which a player has no game may be one that was not recorded.
pub(crate) fn check(
    rows: &[Vec<Encounter>],
    players: &[Entrant],
    has_report: bool,
) -> Vec<EventFinding> {
    let mut findings = Vec::new();
    for (player, row) in rows.iter().enumerate() {
        let name = &players[player].name;
        let mut warn = |code, games: &[&Encounter], fault: String| {
            let rounds = list(games.iter().filter_map(|met| met.round), "and");
            let games = games.iter().filter_map(|met| met.game).collect();
            let finding =
                EventFinding::across(code, games, format!("{name} {fault} in rounds {rounds}"));
            findings.push(EventFinding { player: Some(player), ..finding });
        };
        let is_game = |met: &Encounter| {
            met.opponent.is_some() && met.round.is_some() && !met.result.is_forfeit()
        };
        let mut first_meetings = FxHashMap::default();
        for met in row.iter().filter(|met| is_game(met)) {
            let Some(opponent) = met.opponent.filter(|&opponent| opponent > player) else {
                continue;
            };
            let earlier = first_meetings.insert(opponent, met);
            if let Some(earlier) = earlier.filter(|earlier| earlier.round != met.round) {
                warn(
                    Code::RepeatedPairing,
                    &[earlier, met],
                    format!("meets {}", players[opponent].name),
                );
            }
        }
        let is_unknown = |met: &Encounter| !has_report && met.result == RoundResult::Absent;
        let games: Vec<&Encounter> =
            row.iter().filter(|met| is_game(met) || is_unknown(met)).collect();
        for run in games.chunk_by(|a, b| a.side == b.side && a.round != b.round) {
            if let Some(side) = run[0].side.filter(|_| run.len() >= 3) {
                warn(Code::RepeatedColour, run, format!("has {side} {} times running,", run.len()));
            }
        }
    }
    findings
}
