//! How one player's or team's tie-breaks come about, opponent by opponent.

use plycheck_chess::notation::list;
use plycheck_event::{Encounter, Points, StandingsLine, Term, TermBasis, TieBreak, Tournament};
use plycheck_export::PageTable;
use plycheck_query::matching::{Player, fold};

use super::cells::{cell, known, table, tie_break_text};
use super::standings::{adjustments, order};
use crate::failure::Failure;

/// A longer list of those whom a name fits is cut short.
const MOST_LISTED: usize = 8;

/// The line of someone whom the tie-breaks rank.
pub struct Explained<'a> {
    pub line: &'a StandingsLine,
    /// Everyone's, by index.
    pub names: Vec<&'a str>,
}

impl<'a> Explained<'a> {
    /// `who` is a start number or a name.
    pub fn find(event: &'a Tournament, who: &str) -> Result<Explained<'a>, Failure> {
        let (noun, lines, (numbers, names)): (_, _, (Vec<u32>, Vec<&str>)) = match &event.teams {
            Some(teams) if event.is_team_event => (
                "team",
                &teams.standings,
                teams.teams.iter().map(|it| (it.number, &*it.name)).unzip(),
            ),
            _ => (
                "player",
                &event.standings,
                event.players.iter().map(|it| (it.number, &*it.name)).unzip(),
            ),
        };
        let all = |fits: &dyn Fn(usize) -> bool| {
            (0..names.len()).filter(|&at| fits(at)).collect::<Vec<_>>()
        };
        let mut found = all(&|at| who.parse() == Ok(numbers[at]) || fold(names[at]) == fold(who));
        if let Some(player) = who.parse::<Player>().ok().filter(|_| found.is_empty()) {
            found = all(&|at| player.matches(names[at]));
        }
        if found.len() > 1 {
            let listed = found
                .iter()
                .take(MOST_LISTED)
                .map(|&at| format!("{} for {}", numbers[at], names[at]));
            return Err(Failure::usage(format!(
                "`{who}` fits several; give a start number, such as {}",
                list(listed, "or")
            )));
        }
        let line = lines.iter().find(|line| found.contains(&line.index));
        let line = line.ok_or_else(|| {
            Failure::usage(format!("no {noun} has the name or start number `{who}`"))
        })?;
        Ok(Explained { line, names })
    }

    pub fn table(&self, event: &Tournament) -> PageTable {
        let Explained { line, names } = self;
        let columns = || event.tie_breaks.iter().zip(&line.tie_breaks);
        let row = |(at, met): (usize, &Encounter)| {
            let terms =
                || columns().map(|(by, it)| (by, it.terms.iter().find(|it| it.encounter == at)));
            let shown = |(by, term): (&TieBreak, Option<&Term>)| {
                known(term.map(|term| match tie_break_text(by, term.value) {
                    text if term.is_cut => format!("({text})"),
                    text => text,
                }))
            };
            let mut row = vec![known(met.round), known(met.opponent.map(|it| names[it]))];
            row.extend([cell(met.result.name()), cell(met.points)]);
            row.extend(terms().map(shown));
            row.push(known(terms().find_map(|(_, term)| term?.basis).map(|basis| basis.note().0)));
            row
        };
        let mut rows: Vec<_> = line.encounters.iter().enumerate().map(row).collect();
        let mut totals = vec![cell(""), cell("Total"), cell(""), cell(line.points)];
        totals.extend(columns().map(|(by, it)| known(it.total.map(|it| tie_break_text(by, it)))));
        totals.push(cell(""));
        rows.push(totals);

        let codes: Vec<String> = event.tie_breaks.iter().map(TieBreak::to_string).collect();
        let mut headings = vec!["Round", "Opponent", "Result", "Points"];
        headings.extend(codes.iter().map(String::as_str).chain(["Note"]));
        let mut notes = Vec::from_iter(order(event));
        notes.extend(adjustments(event).filter(|_| line.adjustment != Points::ZERO));
        let terms = || line.tie_breaks.iter().flat_map(|value| &value.terms);
        notes.extend(
            terms().any(|term| term.is_cut).then(|| "A value in brackets is left out.".into()),
        );
        for (word, meaning) in terms().filter_map(|term| term.basis).map(TermBasis::note) {
            let note = format!("{word}: {meaning}.");
            notes.extend((!notes.contains(&note)).then_some(note));
        }
        notes.extend(event.tie_breaks.iter().map(|by| format!("{by}: {}.", by.meaning())));
        let caption = format!("{}: rank {}", names[line.index], line.rank);
        PageTable { note: notes.join("\n"), lead_columns: 2, ..table(&caption, &headings, rows) }
    }
}
