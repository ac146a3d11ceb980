//! What a worker makes of a chunk.

use std::ops::Range;

use plycheck_chess::Position;
use plycheck_chess::notation::Language;
use plycheck_pgn::check::{Report, Status, Verifier};
use plycheck_pgn::finding::{Code, Finding, Span};
use plycheck_pgn::game::{Game, GameBuilder};
use plycheck_pgn::grammar::{Decoder, without_tags};
use plycheck_pgn::input::{Content, GameText, Walk};
use plycheck_pgn::internal::{FindingExt, ReportExt};
use plycheck_pgn::time_control::TimeControl;
use plycheck_pgn::write::FlatGame;

use super::cleaning::summary_after_edits;
use super::drawing::written_at;
use super::text::{self, Origin};
use super::{DrawnGame, Export, ExportError, Split, Target, book, rows};
use crate::table::{RowBatch, RowKind, RowSource, RowsTooLargeError, TableLayout};
use plycheck_io::InputFindings;
use plycheck_query::dedupe::Identity;
use plycheck_query::{ChunkSelector, GameSummary, Hit, SelectedItem};

pub(crate) struct Converted {
    /// The text of all the games that are written.
    pub text: Vec<u8>,
    pub games: Vec<Handled>,
    pub faults: InputFindings,
    pub has_match_at_move: bool,
    /// Whether a game for a book starts from the usual array.
    pub has_usual_start: bool,
}

/// One game of a chunk.
pub(crate) struct Handled {
    /// Its place among the chunk's games, and among its bytes.
    pub index: u64,
    pub source: Range<usize>,
    pub fate: Disposal,
    /// Its first error, or why it was not replayed.
    pub complaint: Option<Box<Finding>>,
}

pub(crate) enum Disposal {
    Filtered,
    Rejected,
    /// For a picture, with the ply at which it met the query.
    Shown(Option<u32>),
    Written {
        text: Range<usize>,
        /// The value of the tag that games are split by.
        label: Option<String>,
        identity: Option<Box<Identity>>,
    },
}

struct Converter<'a> {
    export: &'a Export,
    flat_game: FlatGame,
    /// The cells of the game in hand, if a table is written.
    rows: Option<RowBatch<'a>>,
    out: Vec<u8>,
    /// Reads a game again, for the few that have to become trees.
    second_reader: Option<Verifier>,
}

/// What the formats say of a game beside its flat game.
#[derive(Clone, Copy)]
struct Provenance<'a> {
    origin: Origin,
    file: &'a str,
    hit: Hit,
    game_summary: GameSummary,
}

pub(crate) fn chunk(
    export: &Export,
    layout: Option<&TableLayout>,
    selector: &mut ChunkSelector<'_, '_>,
) -> Converted {
    selector.walk.verifier.words_claims = export.edits.need_tree();
    let out = Vec::with_capacity(selector.walk.chunk.bytes().len() * export.growth() * 9 / 8);
    let one_table = layout.filter(|_| export.split.is_none());
    let flat_game = one_table.map(TableLayout::flat_game).unwrap_or_default();
    let rows = layout.map(TableLayout::batch);
    let mut converter = Converter { export, flat_game, rows, out, second_reader: None };
    let (mut games, mut faults) = (Vec::new(), InputFindings::default());
    let (mut has_match_at_move, mut has_usual_start, mut gap_start) = (false, false, 0);
    loop {
        converter.flat_game.clear();
        let (game, fate) = match selector.next_observed(&mut converter.flat_game) {
            None => break,
            Some(SelectedItem::Finding(finding)) => {
                faults.add(selector.walk.file, &finding);
                continue;
            }
            Some(SelectedItem::Passed(game)) if export.side_files.non_matches.is_none() => {
                gap_start = game.range().end;
                continue;
            }
            Some(SelectedItem::Passed(game)) => (game, Disposal::Filtered),
            Some(SelectedItem::Match(game, hit)) => {
                has_match_at_move |= hit.ply.is_some();
                let fate = converter.game(selector.walk, &game, gap_start, hit);
                if matches!(fate, Disposal::Filtered | Disposal::Rejected) {
                    selector.decline();
                } else if export.target == Target::Book {
                    has_usual_start |= selector.walk.verifier.line.start == Position::default();
                }
                (game, fate)
            }
        };
        let is_selected = !matches!(fate, Disposal::Filtered);
        let complaint = is_selected.then(|| complaint(selector.walk, &game)).flatten();
        games.push(Handled { index: game.index, source: game.range(), fate, complaint });
        gap_start = game.range().end;
    }
    // The comments that close a file go with its last game.
    if let Some(Handled { source, fate: Disposal::Written { text, .. }, .. }) = games.last_mut()
        && source.end == gap_start
    {
        converter.write_comment_lines(selector.walk, gap_start..selector.walk.chunk.bytes().len());
        text.end = converter.out.len();
    }
    Converted { text: converter.out, games, faults, has_match_at_move, has_usual_start }
}

fn complaint<'a>(walk: &mut Walk<'a>, game: &GameText<'a>) -> Option<Box<Finding>> {
    if walk.verifier.report.status == Status::Valid {
        return None;
    }
    walk.locate(game);
    let report = &walk.verifier.report;
    let variant = || report.findings.iter().find(|found| found.code == Code::UnsupportedVariant);
    report.errors().next().or_else(variant).cloned().map(Box::new)
}

impl Converter<'_> {
    fn game<'a>(
        &mut self,
        walk: &mut Walk<'a>,
        game: &GameText<'a>,
        gap_start: usize,
        hit: Hit,
    ) -> Disposal {
        if self.export.target == Target::Book && walk.verifier.line.start.is_variant() {
            let (report, cause) =
                (&mut walk.verifier.report, ExportError::VariantInBook.to_string());
            report.status = Status::Skipped;
            report.add(Finding::new(Code::UnsupportedVariant, Span::default(), cause));
            return Disposal::Rejected;
        }
        let (export, report, matched) = (self.export, &walk.verifier.report, hit.ply);
        if walk.chunk.content == Content::Oversized || self.rejects(report) {
            return Disposal::Rejected;
        }
        if !export.edits.cut.fits(report.plies, matched) {
            return if report.status == Status::Valid {
                Disposal::Filtered
            } else {
                Disposal::Rejected
            };
        }
        // A study's introduction, say, is no puzzle.
        if export.target == Target::Worksheet
            && export.edits.cut.from.is_none()
            && walk.verifier.line.start == Position::default()
        {
            return Disposal::Filtered;
        } else if export.target.is_picture() {
            return Disposal::Shown(matched);
        }
        let (decoder, start) = (walk.decoder(game), self.out.len());
        self.write_comment_lines(walk, gap_start..game.offset);
        let reads_clocks = export.target == Target::Json || export.table.rows == RowKind::Moves;
        let control = reads_clocks.then(|| TimeControl::from_tags(game.text, report.tags()));
        let origin = Origin { status: report.status, control: control.flatten() };
        let game_summary =
            self.rows.is_some().then(|| GameSummary::brief(walk.verifier, game.text));
        let from = Provenance {
            origin,
            file: walk.file_name,
            hit,
            game_summary: game_summary.unwrap_or_default(),
        };
        let is_one_book = export.target == Target::Book && self.split_tag().is_none();
        let written = if is_one_book && let Some(plies) = book::plain_depth(&export.edits) {
            let Verifier { line, report, .. } = &*walk.verifier;
            export.book.push_line(
                line.start,
                line.moves().take(plies),
                report.result,
                &mut self.out,
            );
            Ok(None)
        } else if !export.edits.need_tree() && self.flat_game.finish(&decoder, walk.verifier) {
            self.write_line(from)
        } else {
            self.write_tree(&decoder, walk.verifier, from)
        };
        let Ok(label) = written else {
            self.out.truncate(start);
            let refusal =
                Finding::new(Code::LimitExceeded, Span::default(), RowsTooLargeError.to_string());
            walk.verifier.report.add(refusal);
            return Disposal::Rejected;
        };
        let identity = export.dedupes().then(|| Box::new(Identity::of(&decoder, walk.verifier)));
        Disposal::Written { text: start..self.out.len(), label, identity }
    }

    /// Copies the lines between two games that start with `;`, unless `gap` holds a game.
    fn write_comment_lines(&mut self, walk: &Walk<'_>, gap: Range<usize>) {
        let Export { target, edits, style, .. } = self.export;
        let text = walk.chunk.bytes().get(gap).unwrap_or_default();
        if *target != Target::Pgn || edits.strip.comments || text.trim_ascii().is_empty() {
            return;
        }
        let mut lines = Vec::new();
        if walk.verifier.parser.gap_with_lines(text, |line| lines.push(line)).end < text.len() {
            return;
        }
        for line in lines.into_iter().filter(|line| line[0] == b';' || style.keeps_lines) {
            let line = Decoder::new(line, walk.chunk.encoding).decode(line);
            let rest = without_tags(&line, |name| edits.tags.removes(name));
            if rest.as_ref().is_none_or(|rest| rest.len() > 1) {
                let line = rest.as_deref().unwrap_or(&line).trim_end_matches(|end| end <= ' ');
                self.out.extend(line.bytes().chain([b'\n']));
            }
        }
    }

    fn rejects(&self, report: &Report) -> bool {
        let Export { target, valid_only, side_files, edits, .. } = self.export;
        report.status != Status::Valid
            && (*valid_only
                || side_files.rejects.is_some()
                || (!target.holds_any_game() && report.final_position.is_none())
                // Such a game can only be copied, and the copy would have what was to be left out.
                || (report.has(Code::LimitExceeded) && edits.rewrite_any_game()))
    }

    /// The tag that games are split by.
    fn split_tag(&self) -> Option<&str> {
        match &self.export.split {
            Some(Split::ByTag(name)) => Some(name),
            Some(Split::Every(_)) | None => None,
        }
    }

    /// Writes the game whose replay the flat game has seen, and returns its label.
    fn write_line(&mut self, from: Provenance<'_>) -> Result<Option<String>, RowsTooLargeError> {
        self.export.edits.strip.apply_to_line(&mut self.flat_game);
        self.write_flat_game(from)?;
        Ok(self.split_tag().and_then(|name| self.flat_game.tag(name)).map(str::to_owned))
    }

    fn write_flat_game(&mut self, from: Provenance<'_>) -> Result<(), RowsTooLargeError> {
        let (Provenance { origin, file, hit, game_summary }, flat_game) = (from, &self.flat_game);
        if self.export.target == Target::Book {
            self.export.book.push_game(flat_game, &mut self.out);
            return Ok(());
        }
        let Some(batch) = &mut self.rows else {
            text::write(self.export.target, &self.export.style, flat_game, origin, &mut self.out);
            return Ok(());
        };
        let source = RowSource { flat_game, file, hit, game_summary, control: origin.control };
        rows::write(batch, &source, &mut self.out)
    }

    /// Writes the game that `first` has checked by way of its tree, and returns its label.
    fn write_tree(
        &mut self,
        decoder: &Decoder<'_>,
        first: &Verifier,
        from: Provenance<'_>,
    ) -> Result<Option<String>, RowsTooLargeError> {
        let (export, report) = (self.export, &first.report);
        let split_tag = self.split_tag().map(str::to_owned);
        let label_of = |game: &Game| game.tag(split_tag.as_ref()?).map(str::to_owned);
        let verifier = self.second_reader.get_or_insert_with(|| Verifier::new(first.options));
        let mut builder = GameBuilder::new();
        verifier.game(decoder.text, &mut builder);
        let needs_marker = builder.needs_marker() && !report.has(Code::LimitExceeded);
        let findings = written_at(&builder, &report.findings);
        let game = builder.finish(decoder, verifier);
        let mut label = label_of(&game);

        if export.target == Target::Pgn && is_copied(export, report) {
            // Without a marker, the next game could run into this one.
            let marker = if needs_marker { ["\n", report.result.as_str()] } else { [""; 2] };
            for part in [&decoder.decode(decoder.text), marker[0], marker[1], "\n\n"] {
                self.out.extend_from_slice(part.as_bytes());
            }
            return Ok(label);
        }
        let (mut is_first, mut written) = (true, Ok(()));
        export.edits.apply(DrawnGame::new(game, findings), from.hit.ply, |part| {
            // A tag may have been added, or left out, for the very purpose of splitting.
            if std::mem::take(&mut is_first) {
                label = label_of(&part.game).or(label.take());
            }
            self.flat_game.read_tree(&part.game);
            let end = report.final_position.as_ref();
            let game_summary = summary_after_edits(from.game_summary, end, &self.flat_game);
            written =
                written.and_then(|()| self.write_flat_game(Provenance { game_summary, ..from }));
        });
        written.map(|()| label)
    }
}

/// Whether a game is copied as it is written, instead of being written anew.
fn is_copied(Export { edits, style, .. }: &Export, report: &Report) -> bool {
    let is_marked = edits.adds_comments() && report.status == Status::Invalid;
    let is_changed = is_marked || edits.rewrite_any_game() || style.language != Language::English;
    report.status != Status::Valid && (report.has(Code::LimitExceeded) || !is_changed)
}
