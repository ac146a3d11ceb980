//! The report on a repertoire as one line of JSON, with every row.

use plycheck_study::repertoire::{Conflict, Departure, Deviation, RepertoireGap, UnsoundMove};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::report::RepertoireReport;
use crate::study::show::moves;
use crate::study::verdict_json::VerdictJson;

/// A list that is made a row at a time, since there may be very many.
struct Rows<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Rows<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl Serialize for RepertoireReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut map, coverage) = (serializer.serialize_map(None)?, self.coverage.as_ref());
        map.serialize_entry("side", self.repertoire.side().name())?;
        map.serialize_entry("positions", &self.repertoire.positions())?;
        map.serialize_entry("due", &self.workload.map(|workload| workload.due))?;
        map.serialize_entry("new", &self.workload.map(|workload| workload.new))?;
        map.serialize_entry("covered", &coverage.map(|coverage| coverage.covered))?;
        map.serialize_entry("unexamined", &coverage.map(|coverage| coverage.unexamined))?;
        let gaps = coverage.map_or(&[][..], |coverage| &coverage.gaps);
        map.serialize_entry("gaps", &Rows(|| gaps.iter().map(|it| self.gap(it))))?;
        let conflicts = || self.repertoire.conflicts().map(|it| self.conflict(it));
        map.serialize_entry("conflicts", &Rows(conflicts))?;
        if let Some((_, unsound)) = &self.unsound {
            map.serialize_entry("unsound", &Rows(|| unsound.iter().map(|it| self.unsound(it))))?;
        }
        if let Some(games) = &self.departures {
            let groups = || self.repertoire.deviations(games).into_iter().map(|it| self.group(it));
            map.serialize_entry("deviations", &Rows(groups))?;
            map.serialize_entry("games", &Rows(|| games.iter().map(|it| self.game(it))))?;
        }
        map.end()
    }
}

#[derive(serde::Serialize)]
struct GapJson {
    line: String,
    fen: String,
    reply: String,
    chance: f64,
    games: u64,
    line_ends: bool,
}

#[derive(serde::Serialize)]
struct ConflictJson<'a> {
    line: String,
    fen: String,
    moves: Vec<String>,
    games: Vec<u32>,
    files: Vec<Option<&'a str>>,
}

#[derive(serde::Serialize)]
struct UnsoundJson {
    line: String,
    #[serde(flatten)]
    verdict: VerdictJson,
}

#[derive(serde::Serialize)]
struct DeviationJson {
    line: String,
    fen: String,
    left_by: &'static str,
    r#move: Option<String>,
    expected: Vec<String>,
    games: Vec<u64>,
    score: Option<f64>,
}

#[derive(serde::Serialize)]
struct DepartureJson {
    game: u64,
    title: String,
    left_by: &'static str,
    r#move: Option<String>,
    expected: Vec<String>,
}

impl RepertoireReport {
    fn gap(&self, gap: &RepertoireGap) -> GapJson {
        let RepertoireGap { position_id, reply, chance, games, line_ends } = *gap;
        let mut line = self.repertoire.line(position_id);
        let (fen, san) = (line.end.fen(), line.end.san(reply));
        line.push(reply);
        GapJson { line: moves(&line), fen, reply: san, chance, games, line_ends }
    }

    fn conflict<'a>(&self, conflict: Conflict<'a>) -> ConflictJson<'a> {
        let (line, given) = (self.repertoire.line(conflict.position_id), conflict.moves.iter());
        ConflictJson {
            line: moves(&line),
            fen: line.end.fen(),
            moves: given.clone().map(|&(mv, _)| line.end.numbered_san(mv)).collect(),
            games: given.clone().map(|(_, origin)| origin.game).collect(),
            files: given.map(|(_, origin)| origin.file).collect(),
        }
    }

    fn unsound(&self, it: &UnsoundMove) -> UnsoundJson {
        let line = self.repertoire.line(it.position_id);
        let verdict = VerdictJson::new(&line.end, it.mv, &it.verdict, [it.before, it.after]);
        UnsoundJson { line: moves(&line), verdict }
    }

    fn group(&self, deviation: Deviation) -> DeviationJson {
        let line = self.repertoire.line(deviation.position_id);
        DeviationJson {
            line: moves(&line),
            fen: line.end.fen(),
            left_by: deviation.left_by.name(),
            r#move: deviation.played.map(|mv| line.end.numbered_san(mv)),
            expected: self.expected(deviation.position_id, &line.end),
            games: deviation.games,
            score: deviation.score,
        }
    }

    fn game(&self, departure: &Departure) -> DepartureJson {
        DepartureJson {
            game: departure.game,
            title: format!("{}, {}", departure.title, departure.result),
            left_by: departure.left_by.name(),
            r#move: departure.played.map(|mv| departure.position.numbered_san(mv)),
            expected: self.expected(departure.position_id, &departure.position),
        }
    }
}
