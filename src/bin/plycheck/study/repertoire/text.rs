//! The report on a repertoire as tables.

use plycheck::Move;
use plycheck_chess::notation::{count, list};
use plycheck_pgn::grammar::printable;
use plycheck_pgn::replay::Line;
use plycheck_study::ReportRow;
use plycheck_study::repertoire::{
    Departure, Deviation, GameOrigin, LeftBy, MOST_LOOKUPS, UnsoundMove,
};

use super::RepertoireReport;
use crate::numbered_rows::NumberedRows;
use crate::openings::show::percent;
use crate::study::show::{game_numbers, moves, place, section};
use crate::terminal::{Table, Theme};

impl RepertoireReport {
    /// With the first `rows` of each list.
    pub fn text(&self, rows: usize, numbered: &mut NumberedRows, theme: Theme) -> String {
        let (side, positions) = (self.repertoire.side().name(), self.repertoire.positions());
        let mut text = format!("A repertoire for {side} with {}.\n", count(positions, "position"));
        text.extend(self.workload.map(|due| format!("{due}\n")));
        text += &self.gaps(rows, numbered, theme);
        text += &self.conflicts(rows, numbered, theme);
        if let Some((engine, unsound)) = &self.unsound {
            text += &self.unsound_moves(engine, unsound, rows, numbered, theme);
        }
        if let Some(departures) = &self.departures {
            text += &self.deviations(departures, rows, numbered, theme);
        }
        text
    }

    fn row(&self, line: Line, note: String) -> ReportRow {
        ReportRow { line, side: self.repertoire.side(), note }
    }

    /// Where the player is to move.
    fn deviation_row(&self, deviation: &Deviation) -> ReportRow {
        let (mut line, games) =
            (self.repertoire.line(deviation.position_id), count(deviation.games.len(), "game"));
        let Some(mv) = deviation.played else {
            return self.row(line, format!("Your line or the game ended here in {games}."));
        };
        let played = line.end.numbered_san(mv);
        if deviation.left_by == LeftBy::Player {
            let prepared = list(self.expected(deviation.position_id, &line.end), "or");
            return self.row(
                line,
                format!("You played {played} in {games}, and had prepared {prepared}."),
            );
        }
        line.push(mv);
        self.row(line, format!("You met {played} in {games}, and have no answer to it."))
    }

    fn gaps(&self, rows: usize, numbered: &mut NumberedRows, theme: Theme) -> String {
        let mut table = Table::new(&[">Row", ">Chance", ">Games", "Unanswered reply"]).wrapping();
        let Some(coverage) = &self.coverage else {
            return section("Gaps: name a database with --db to find them", &table, (0, 0), theme);
        };
        for gap in coverage.gaps.iter().take(rows) {
            let row = self.repertoire.gap_row(gap);
            let ending =
                if gap.line_ends { theme.dim(" (the line ends here)") } else { String::new() };
            let reply = moves(&row.line) + &ending;
            table.row([numbered.add(row), percent(gap.chance), count(gap.games, ""), reply]);
        }
        let (gaps, covered) = (count(coverage.gaps.len(), ""), percent(coverage.covered));
        let title = format!("Gaps: {gaps}; {covered} of games stay in it to the end of a line");
        let mut text = section(&title, &table, (rows, coverage.gaps.len()), theme);
        if coverage.unexamined > 0.0 {
            let (most, rest) = (count(MOST_LOOKUPS, "position"), percent(coverage.unexamined));
            text += &format!(
                "  Only the likeliest {most} were looked up; {rest} of games go past them.\n"
            );
        }
        text
    }

    fn conflicts(&self, rows: usize, numbered: &mut NumberedRows, theme: Theme) -> String {
        let mut table = Table::new(&[">Row", "Moves", "After"]).wrapping();
        for conflict in self.repertoire.conflicts().take(rows) {
            let line = self.repertoire.line(conflict.position_id);
            let given = |&(mv, GameOrigin { file, game }): &(Move, GameOrigin<'_>)| {
                let file = file.map(|file| format!("{}, ", printable(file))).unwrap_or_default();
                format!("{} ({file}game {game})", line.end.numbered_san(mv))
            };
            let choice = list(conflict.moves.iter().map(given), "or");
            let row = self.row(line.clone(), format!("Your repertoire has {choice}."));
            table.row([numbered.add(row), choice, place(&line)]);
        }
        let total = self.repertoire.conflicts().count();
        section(&format!("Conflicts: {}", count(total, "")), &table, (rows, total), theme)
    }

    fn unsound_moves(
        &self,
        engine: &str,
        unsound: &[UnsoundMove],
        rows: usize,
        numbered: &mut NumberedRows,
        theme: Theme,
    ) -> String {
        let mut table =
            Table::new(&[">Row", "Move", ">Score", "Better", ">Score~", "After"]).wrapping();
        for UnsoundMove { position_id, mv, before, after, verdict } in unsound.iter().take(rows) {
            let line = self.repertoire.line(*position_id);
            let cost =
                verdict.consequence.as_ref().map(|cost| format!(" {cost}")).unwrap_or_default();
            let note = format!(
                "Your repertoire has {}. {}",
                line.end.numbered_san(*mv),
                verdict.sentence(&line.end)
            );
            table.row([
                numbered.add(self.row(line.clone(), note)),
                format!("{}{}{cost}", line.end.numbered_san(*mv), verdict.grade.sign()),
                format!("{after:+}"),
                verdict.better.first().map(|&mv| line.end.san(mv)).unwrap_or_default(),
                format!("{before:+}"),
                place(&line),
            ]);
        }
        let title = format!("Unsound moves: {}, by {engine}", count(unsound.len(), ""));
        section(&title, &table, (rows, unsound.len()), theme)
    }

    fn deviations(
        &self,
        departures: &[Departure],
        rows: usize,
        numbered: &mut NumberedRows,
        theme: Theme,
    ) -> String {
        let deviations = self.repertoire.deviations(departures);
        let total = count(departures.len(), "game");
        let mut text = String::new();
        for (left_by, title, last_columns) in [
            (LeftBy::Player, "You left it in", ["Played", "Prepared"]),
            (LeftBy::Opponent, "The opponent left it in", ["Played", "Prepared for"]),
            (LeftBy::Nobody, "The line or the game ended first in", ["", ""]),
        ] {
            let groups: Vec<_> = deviations.iter().filter(|it| it.left_by == left_by).collect();
            let [played, prepared] = last_columns;
            let mut table =
                Table::new(&[">Row", ">Games", ">Score", "Numbers~", played, prepared, "After"])
                    .wrapping();
            for group in groups.iter().take(rows) {
                let line = self.repertoire.line(group.position_id);
                let expected =
                    group.played.map(|_| list(self.expected(group.position_id, &line.end), "or"));
                table.row([
                    numbered.add(self.deviation_row(group)),
                    count(group.games.len(), ""),
                    group.score.map_or("-".into(), percent),
                    game_numbers(group.games.iter().copied()),
                    group.played.map(|mv| line.end.numbered_san(mv)).unwrap_or_default(),
                    expected.unwrap_or_default(),
                    place(&line),
                ]);
            }
            let games = count(groups.iter().map(|group| group.games.len()).sum::<usize>(), "");
            text += &section(
                &format!("{title} {games} of {total}"),
                &table,
                (rows, groups.len()),
                theme,
            );
        }
        text
    }
}
