//! `replay`: one game, move by move.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use plycheck_chess::Color;
use plycheck_chess::notation::count;
use plycheck_io::NoSuchGameError;
use plycheck_pgn::check::Status;
use plycheck_pgn::finding::Finding;
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::grammar::printable;
use plycheck_pgn::reader::Record;
use plycheck_query::matching::Range;
use plycheck_query::{Query, Selection, openings};

use crate::args::{Reading, game_number};
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::terminal::{Theme, View, brief};
use crate::verify::describe;

#[derive(Args)]
pub struct ReplayArgs {
    /// A PGN file, a database, or - for standard input
    path: PathBuf,
    /// Which game, counted from 1 [default: the first]
    #[arg(long, value_name = "N", value_parser = game_number)]
    game: Option<u64>,
    /// Show only the position after N half-moves, with its FEN
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
    /// Put Black at the bottom
    #[arg(long)]
    flip: bool,
    #[command(flatten)]
    reading: Reading,
}

impl ReplayArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let (wanted, mut found) = (self.game.unwrap_or(1), None);
        // Reading one game further tells whether there is a choice.
        let last = wanted.saturating_add(self.game.is_none().into());
        let batch = self.reading.batch(vec![self.path]);
        let query = Query::numbered((wanted..=last).map(Range::from));
        let sifted = Selection::from(query).each_record(&batch, console, |_, record, hit, _| {
            found = found.take().or((hit.number == wanted).then_some(record));
            Ok::<_, Failure>(ControlFlow::Continue(()))
        })?;
        let games = sifted.read;
        let record = found.ok_or(NoSuchGameError { wanted, games })?;
        if let Some(ply) = self.ply.filter(|&ply| ply > record.report().plies) {
            let plies = count(record.report().plies, "half-move");
            return Err(Failure::usage(format!(
                "there is no ply {ply}: the game replays for {plies}"
            )));
        }
        let side = if self.flip { Color::Black } else { Color::White };
        Playback { ply: self.ply, side, theme: console.theme }.write(&record, out)?;
        if games > wanted {
            out.flush()?;
            console.remark("This was the first of several games; --game N picks another.");
        }
        Ok(Verdict::passed_if(record.report().status != Status::Invalid))
    }
}

struct Playback {
    /// Show only the position after this many half-moves.
    ply: Option<u32>,
    /// The side at the bottom of the board.
    side: Color,
    theme: Theme,
}

impl Playback {
    fn write(&self, record: &Record, out: &mut dyn Write) -> io::Result<()> {
        let (game, report) = (record.game(), record.report());
        writeln!(out, "{}", self.theme.bold(describe(record)))?;
        let mut findings: Vec<&Finding> = report.findings.iter().collect();
        findings.sort_by_key(|finding| finding.ply);
        let mut findings = findings.into_iter().peekable();
        while let Some(finding) = findings.next_if(|finding| finding.ply.is_none()) {
            self.write_finding(finding, out)?;
        }
        for node in game.played_line() {
            let ply = game.ply(node);
            let shown = self.ply.is_none_or(|only| only == ply);
            if shown {
                self.write_position(&game, node, out)?;
            }
            // A side line's plies may run past the end of the main line.
            while let Some(finding) =
                findings.next_if(|finding| finding.ply == Some(ply) || ply == report.plies)
            {
                if shown {
                    self.write_finding(finding, out)?;
                }
            }
        }
        findings.try_for_each(|finding| self.write_finding(finding, out))?;
        if self.ply.is_some() || report.final_position.is_none() {
            return Ok(());
        }
        let plies = count(report.plies, "half-move");
        let closing = match report.ending {
            _ if !report.complete => {
                format!("The replay stops after {plies}. The result given is {}.", report.result)
            }
            Some(ending) => format!("{} after {plies}, by {}.", report.result, ending.describe()),
            None => {
                let how = game.known_tag("Termination").map(|how| format!(" ({})", printable(how)));
                format!(
                    "{} after {plies}{}; the board itself had not ended the game.",
                    report.result,
                    how.unwrap_or_default()
                )
            }
        };
        writeln!(out, "\n{}", self.theme.bold(closing))
    }

    fn write_position(&self, game: &Game, node: NodeId, out: &mut dyn Write) -> io::Result<()> {
        let position = game.position(node);
        let heading = if node == Game::START { "Start".to_owned() } else { game.label(node) };
        let opening =
            if self.ply.is_some() { openings::at(game, node) } else { openings::of(position) };
        writeln!(
            out,
            "\n{}{}",
            self.theme.bold(heading),
            opening.map(|opening| format!("   {opening}")).unwrap_or_default()
        )?;
        write!(
            out,
            "{}",
            View::after(position, game.move_at(node)).seen_by(self.side).text(self.theme)
        )?;
        for comment in game.comments(node) {
            writeln!(
                out,
                "{}",
                self.theme
                    .dim(printable(&comment.split_whitespace().collect::<Vec<_>>().join(" ")))
            )?;
        }
        if self.ply.is_some() {
            writeln!(out, "{}", position.fen())?;
        }
        Ok(())
    }

    fn write_finding(&self, finding: &Finding, out: &mut dyn Write) -> io::Result<()> {
        let side_line = if finding.variation { ", in a side line" } else { "" };
        writeln!(
            out,
            "{} {}",
            brief(finding, self.theme),
            self.theme.dim(format_args!("(line {}{side_line})", finding.line))
        )?;
        finding
            .suggestions
            .iter()
            .take(3)
            .try_for_each(|suggestion| writeln!(out, "  help: {}", suggestion.message))
    }
}
