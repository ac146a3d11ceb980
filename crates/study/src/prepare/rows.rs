//! The lines of a report on an opponent, as positions to put on a board.

use plycheck_chess::Move;

use super::{Preparation, SidePreparation, record};
use crate::ReportRow;

impl Preparation {
    /// For each side the main lines, the changes and the weakest lines, from the reader's side.
    pub fn rows(&self) -> Vec<ReportRow> {
        self.sides.iter().flat_map(|report| self.rows_of(report)).collect()
    }

    fn rows_of(&self, report: &SidePreparation) -> Vec<ReportRow> {
        let row = |moves: &[Move], note| {
            let mut line = self.line.clone();
            moves.iter().for_each(|&mv| line.push(mv));
            ReportRow { line, side: !report.side, note }
        };
        let record = |tally| {
            format!("They had this with {} in {}.", report.side, record(tally, report.side))
        };
        let (mut rows, mut moves) = (Vec::new(), Vec::new());
        for branch in &report.tree.rows {
            moves.truncate(branch.depth);
            moves.push(branch.played.mv);
            rows.push(row(&moves, record(&branch.played.tally)));
        }
        for change in &report.changes {
            let [new, old] = [change.new, change.old].map(|it| change.line.end.numbered_san(it.mv));
            let note = format!("They have played {new} since {}, and {old} before.", change.since);
            rows.push(row(&[&change.line.moves[..], &[change.new.mv]].concat(), note));
        }
        rows.extend(report.weakest.iter().map(|line| row(&line.moves, record(&line.tally))));
        rows
    }
}
