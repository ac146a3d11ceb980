//! All the selected games of a chunk as one batch, for a program that takes the columns as they are.

use plycheck_pgn::check::{Report, Status};
use plycheck_pgn::finding::{Code, Finding, Span};
use plycheck_pgn::input::{Content, GameText};
use plycheck_pgn::internal::{FindingExt, ReportExt};
use plycheck_pgn::time_control::TimeControl;
use plycheck_pgn::write::FlatGame;

use super::column::{ColumnSpec, RowKind};
use super::layout::TableLayout;
use super::parts::RowParts;
use super::rows::{RowBatch, RowSource, RowsTooLargeError};
use crate::cleaning::{Cleaning, summary_after_edits, walk_record};
use plycheck_io::{FileFinding, InputFindings};
use plycheck_query::{ChunkSelector, GameSummary, Hit, SelectedItem};

/// What a chunk gives a table.
pub struct GatheredRows<'l> {
    /// The rows.
    pub rows: RowBatch<'l>,
    /// What is wrong beside the games, and each game that is too large for rows.
    pub findings: InputFindings,
    /// In a table of moves, the reason for each game whose main line has moves without a row.
    pub incomplete: Vec<FileFinding>,
}

impl TableLayout {
    /// The rows of the games that `selector` selects and `cleaning` leaves, each as far as it replays.
    pub fn gather(
        &self,
        selector: &mut ChunkSelector<'_, '_>,
        cleaning: &Cleaning,
    ) -> GatheredRows<'_> {
        let (mut batch, mut findings) = (self.batch(), InputFindings::default());
        let mut incomplete = Vec::new();
        let mut flat_game = (self.used_columns().any(ColumnSpec::needs_text)
            && !cleaning.has_edits())
        .then(|| self.flat_game());
        loop {
            let pick = match &mut flat_game {
                Some(flat_game) => {
                    flat_game.clear();
                    selector.next_observed(flat_game)
                }
                None => selector.next(),
            };
            let (text, hit) = match pick {
                None => return GatheredRows { rows: batch, findings, incomplete },
                Some(SelectedItem::Match(text, hit)) => (text, hit),
                Some(SelectedItem::Passed(_)) => continue,
                Some(SelectedItem::Finding(finding)) => {
                    findings.add(selector.walk.file, &finding);
                    continue;
                }
            };
            if !cleaning.keeps(selector, &text, hit, &mut findings) {
                continue;
            }
            let added = match &mut flat_game {
                _ if selector.walk.chunk.content == Content::Oversized => Err(RowsTooLargeError),
                Some(flat_game) => batch.add_transcribed(selector, &text, hit, flat_game),
                None if cleaning.has_edits() => batch.add_edited(selector, &text, hit, cleaning),
                None => batch.add_replayed(selector, &text, hit),
            };
            if let Err(too_large) = added {
                let walk = &mut *selector.walk;
                walk.verifier.report.add(Finding::from(too_large));
                walk.locate(&text);
                let mut errors = walk.verifier.report.errors();
                let refusal = errors.find(|finding| finding.code == Code::LimitExceeded);
                refusal.into_iter().for_each(|finding| findings.add(walk.file, finding));
            } else if self.rows == RowKind::Moves && is_incomplete(&selector.walk.verifier.report) {
                selector.walk.locate(&text);
                let report = &selector.walk.verifier.report;
                let variant = report.findings.iter().find(|it| it.code == Code::UnsupportedVariant);
                let reason = variant.or(report.errors().find(|error| !error.variation));
                incomplete.extend(reason.map(|it| FileFinding::new(selector.walk.file, it)));
            }
        }
    }
}

fn is_incomplete(report: &Report) -> bool {
    report.status != Status::Valid && !report.complete
}

impl From<RowsTooLargeError> for Finding {
    fn from(too_large: RowsTooLargeError) -> Finding {
        Finding::new(Code::LimitExceeded, Span::default(), too_large.to_string())
    }
}

impl RowBatch<'_> {
    /// Adds the game whose replay `flat game` has just seen.
    fn add_transcribed<'w>(
        &mut self,
        selector: &mut ChunkSelector<'_, 'w>,
        text: &GameText<'w>,
        hit: Hit,
        flat_game: &mut FlatGame,
    ) -> Result<(), RowsTooLargeError> {
        let walk = &mut *selector.walk;
        if !flat_game.finish(&walk.decoder(text), walk.verifier) {
            flat_game.read_tree(&plycheck_pgn::game::read_game(text.text, walk.verifier));
        }
        let control = TimeControl::from_tags(text.text, walk.verifier.report.tags());
        let game_summary = GameSummary::brief(walk.verifier, text.text);
        self.add(&RowSource { flat_game, file: walk.file_name, hit, game_summary, control })
    }

    /// Adds all that the game which has just been checked becomes.
    fn add_edited<'w>(
        &mut self,
        selector: &mut ChunkSelector<'_, 'w>,
        text: &GameText<'w>,
        hit: Hit,
        cleaning: &Cleaning,
    ) -> Result<(), RowsTooLargeError> {
        let walk = &mut *selector.walk;
        let control = TimeControl::from_tags(text.text, walk.verifier.report.tags());
        let checked = GameSummary::brief(walk.verifier, text.text);
        let record = walk_record(walk, text);
        cleaning.edited(&record, hit).iter().try_for_each(|game| {
            let (flat_game, end) = (&FlatGame::of(game), record.report().final_position.as_ref());
            let game_summary = summary_after_edits(checked, end, flat_game);
            self.add(&RowSource { flat_game, file: walk.file_name, hit, game_summary, control })
        })
    }

    /// Adds the game that has just been checked, where no column needs its text.
    fn add_replayed(
        &mut self,
        selector: &mut ChunkSelector<'_, '_>,
        text: &GameText<'_>,
        hit: Hit,
    ) -> Result<(), RowsTooLargeError> {
        let file = selector.walk.file_name;
        let game = selector.game(text, hit);
        let (line, end) = (game.line(), game.report().final_position.as_ref());
        self.add_parts(&RowParts {
            game: &game,
            file,
            match_ply: hit.ply,
            ends: end.map(|end| [&line.start, end]),
            moves: &line.moves().collect::<Vec<_>>(),
            flat_game: &FlatGame::default(),
            control: None,
        })
    }
}
