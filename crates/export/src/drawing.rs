//! Games with their findings, as the data from which pictures and pages are made.

use std::sync::Arc;

use plycheck_chess::Color;
use plycheck_pgn::check::Verifier;
use plycheck_pgn::finding::Finding;
use plycheck_pgn::game::{Game, GameBuilder, NodeId};
use plycheck_pgn::internal::{FindingExt, GameExt, RecordExt};
use plycheck_pgn::reader::Record;
use rustc_hash::FxHashSet;

/// A game to be shown, with each finding at its move.
#[derive(Clone, Debug)]
pub struct DrawnGame {
    /// The file that it came from, if any.
    pub file: Option<Arc<str>>,
    /// Which game of that file it is, from 1.
    pub number: u64,
    /// The game.
    pub game: Game,
    /// Its findings, whose lines are those of the file.
    pub findings: Vec<(NodeId, Finding)>,
}

/// What one page shows.
#[derive(Clone, Debug, Default)]
pub struct PageContent {
    /// The page's heading.
    pub title: String,
    /// Tables that stand above the games.
    pub tables: Vec<PageTable>,
    /// The games.
    pub drawn_games: Vec<DrawnGame>,
    /// More games, after those. Each is a tree only while it is written, so thousands cost little.
    pub records: Vec<PageRecord>,
    /// Those whose names in the tables lead to their games.
    pub players: Vec<PagePlayer>,
    /// What was wrong with the files beside their games, each with its file.
    pub faults: Vec<(String, Finding)>,
}

/// A game of a page, still as text.
#[derive(Clone, Debug)]
pub struct PageRecord {
    /// The file that it came from.
    pub file: String,
    /// Its text and its findings.
    pub record: Record,
    /// Tags to set in it.
    pub tags: Vec<(String, String)>,
}

/// A player on a page.
#[derive(Clone, Debug)]
pub struct PagePlayer {
    /// The name.
    pub name: String,
    /// The games, as indices among those of the page.
    pub games: Vec<usize>,
}

/// A table on a page.
#[derive(Clone, Debug, Default)]
pub struct PageTable {
    /// Its heading.
    pub caption: String,
    /// Some lines under the heading, or nothing.
    pub note: String,
    /// The headings of the columns.
    pub headings: Vec<String>,
    /// The cells, row by row. A column of numbers is set flush right.
    pub rows: Vec<Vec<PageCell>>,
    /// The columns that a narrow screen does without.
    pub minor_columns: Vec<usize>,
    /// How many columns name a row: none, or a number and a name. They stay in view when the rest
    /// scrolls, and are repeated where a wide table is printed in parts.
    pub lead_columns: usize,
    /// Whether the table shows only once its heading is clicked.
    pub is_folded: bool,
}

/// A cell of a [`PageTable`].
#[derive(Clone, Debug, Default)]
pub struct PageCell {
    /// What it says.
    pub text: String,
    /// The game that each of its words links to, as an index among those of the page.
    pub games: Vec<Option<usize>>,
    /// Whom it names, as an index into [`PageContent::players`].
    pub player: Option<usize>,
}

/// Something to draw.
#[derive(Clone, Copy, Debug)]
pub enum Picture<'a> {
    /// One position, as SVG.
    Diagram(&'a Game, NodeId),
    /// A main line, as a GIF.
    Animation(&'a Game),
    /// A page of HTML.
    Page(&'a PageContent),
    /// Each game's first position as a puzzle, in HTML for printing.
    Worksheet(&'a PageContent),
}

/// Why a [`Painter`] drew nothing.
pub type PainterError = Box<dyn std::error::Error + Send + Sync>;

/// Draws a picture with the given side at the bottom. This crate has no artwork, so it is handed one.
pub type Painter = fn(Picture<'_>, Color) -> Result<Vec<u8>, PainterError>;

impl PageContent {
    /// The most games that one page holds.
    pub const MOST_GAMES: usize = 5_000;
    /// The most half-moves that one page holds, side lines included. Each takes about 150 bytes.
    pub const MOST_PLIES: usize = 400_000;
    /// The most bytes of tags and comments that an export puts on one page.
    pub const MOST_TEXT_BYTES: usize = 32 << 20;

    /// A page with one game.
    pub fn of(drawn_game: DrawnGame) -> PageContent {
        PageContent {
            title: drawn_game.game.title(),
            drawn_games: vec![drawn_game],
            ..PageContent::default()
        }
    }
}

impl From<String> for PageCell {
    fn from(text: String) -> PageCell {
        PageCell { text, ..PageCell::default() }
    }
}

impl PageRecord {
    /// The game, with those tags.
    pub fn drawn(&self) -> DrawnGame {
        let mut drawn = DrawnGame::of(&self.file, &self.record);
        self.tags.iter().for_each(|(name, value)| _ = drawn.game.set_tag(name, value));
        drawn
    }
}

impl DrawnGame {
    /// A game that comes from no file.
    pub fn new(game: Game, findings: Vec<(NodeId, Finding)>) -> DrawnGame {
        DrawnGame { file: None, number: 1, game, findings }
    }

    /// A game as it stands in `file`.
    pub fn of(file: &str, record: &Record) -> DrawnGame {
        let (mut builder, mut verifier) = (GameBuilder::new(), Verifier::new(record.options()));
        verifier.game(record.bytes(), &mut builder);
        let mut findings = written_at(&builder, &record.report().findings);
        let game = builder.finish(&record.decoder(), &verifier);
        for (node, finding) in &mut findings {
            *node = game.node_of(finding, *node);
        }
        DrawnGame { file: Some(file.into()), number: record.number(), game, findings }
    }

    /// Moves the findings whose moves have left the game to the nearest that are still there.
    pub(crate) fn reseat_findings(&mut self) {
        if self.findings.is_empty() {
            return;
        }
        let present: FxHashSet<NodeId> = self.game.nodes().collect();
        for (node, _) in &mut self.findings {
            let mut back = std::iter::successors(Some(*node), |&node| self.game.parent(node));
            *node = back.find(|node| present.contains(node)).unwrap_or(Game::START);
        }
    }
}

/// Each finding with the move at which it is written.
pub(crate) fn written_at(builder: &GameBuilder, findings: &[Finding]) -> Vec<(NodeId, Finding)> {
    findings
        .iter()
        .map(|finding| (builder.node_at(finding.span().start), finding.clone()))
        .collect()
}
