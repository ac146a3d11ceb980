//! The report on a repertoire as one line of JSON, with every row.

use std::io::{self, Write};

use plycheck_study::repertoire::{Conflict, Departure, Deviation, RepertoireGap, UnsoundMove};
use serde_json::{Value, json};

use super::RepertoireReport;
use crate::study::show::moves;
use crate::study::write_rows;

impl RepertoireReport {
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let (side, positions) = (self.repertoire.side().name(), self.repertoire.positions());
        write!(out, r#"{{"side":"{side}","positions":{positions}"#)?;
        let due = json!(self.workload.map(|workload| workload.due));
        let new = json!(self.workload.map(|workload| workload.new));
        let covered = json!(self.coverage.as_ref().map(|coverage| coverage.covered));
        write!(out, r#","due":{due},"new":{new},"covered":{covered}"#)?;
        let unexamined = json!(self.coverage.as_ref().map(|coverage| coverage.unexamined));
        write!(out, r#","unexamined":{unexamined}"#)?;
        let gaps = self.coverage.iter().flat_map(|coverage| &coverage.gaps);
        write_rows(out, "gaps", gaps.map(|gap| self.gap(gap)))?;
        write_rows(out, "conflicts", self.repertoire.conflicts().map(|it| self.conflict(&it)))?;
        if let Some((_, unsound)) = &self.unsound {
            write_rows(out, "unsound", unsound.iter().map(|it| self.unsound_move(it)))?;
        }
        if let Some(departures) = &self.departures {
            let deviations = self.repertoire.deviations(departures);
            write_rows(out, "deviations", deviations.iter().map(|it| self.deviation(it)))?;
            write_rows(out, "games", departures.iter().map(|it| self.departure(it)))?;
        }
        writeln!(out, "}}")
    }

    fn gap(&self, gap: &RepertoireGap) -> Value {
        let mut line = self.repertoire.line(gap.position_id);
        let position = line.end;
        line.push(gap.reply);
        json!({
            "line": moves(&line),
            "fen": position.fen(),
            "reply": position.san(gap.reply),
            "chance": gap.chance,
            "games": gap.games,
            "line_ends": gap.line_ends,
        })
    }

    fn conflict(&self, conflict: &Conflict<'_>) -> Value {
        let (line, given) = (self.repertoire.line(conflict.position_id), conflict.moves.iter());
        json!({
            "line": moves(&line),
            "fen": line.end.fen(),
            "moves": Value::from_iter(given.clone().map(|&(mv, _)| line.end.numbered(mv))),
            "games": Value::from_iter(given.clone().map(|(_, origin)| origin.game)),
            "files": Value::from_iter(given.map(|(_, origin)| origin.file)),
        })
    }

    fn unsound_move(&self, unsound: &UnsoundMove) -> Value {
        let (line, verdict) = (self.repertoire.line(unsound.position_id), &unsound.verdict);
        json!({
            "line": moves(&line),
            "fen": line.end.fen(),
            "move": line.end.numbered(unsound.mv),
            "verdict": verdict.grade.name().to_lowercase(),
            "consequence": verdict.consequence.as_ref().map(ToString::to_string),
            "better": verdict.better.first().map(|&mv| line.end.san(mv)),
            "eval_before": unsound.before.to_string(),
            "eval_after": unsound.after.to_string(),
        })
    }

    fn deviation(&self, deviation: &Deviation) -> Value {
        let line = self.repertoire.line(deviation.position_id);
        json!({
            "line": moves(&line),
            "fen": line.end.fen(),
            "left_by": deviation.left_by.name(),
            "move": deviation.played.map(|mv| line.end.numbered(mv)),
            "expected": self.expected(deviation.position_id, &line.end),
            "games": deviation.games,
            "score": deviation.score,
        })
    }

    fn departure(&self, departure: &Departure) -> Value {
        json!({
            "game": departure.game,
            "title": format!("{}, {}", departure.title, departure.result),
            "left_by": departure.left_by.name(),
            "move": departure.played.map(|mv| departure.position.numbered(mv)),
            "expected": self.expected(departure.position_id, &departure.position),
        })
    }
}
