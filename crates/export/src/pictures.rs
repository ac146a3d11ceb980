//! Gathers the games for a picture or a page, and hands them to the painter.

use std::path::Path;

use plycheck_chess::Color;
use plycheck_chess::notation::list;
use plycheck_pgn::check::Status;
use plycheck_pgn::finding::{Code, Finding};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::reader::Record;
use plycheck_pgn::write::{FlatGame, Style};

use super::text::{self, Origin};
use super::{DrawnGame, Export, ExportError, PageContent, Painter, Picture, Target, rows};
use plycheck_io::{Batch, FileFinding, InputFindings};

#[derive(Default)]
pub(crate) struct PictureGames {
    page_content: PageContent,
    plies: usize,
    text_bytes: usize,
    selected: u64,
    /// How many of the selected games are on the page. Past the limits they are only counted.
    fitting: u64,
}

impl PictureGames {
    /// Takes the next selected game, which met the query after `matched` half-moves.
    pub fn add(
        &mut self,
        export: &Export,
        file: &str,
        record: impl FnOnce() -> Record,
        matched: Option<u32>,
    ) -> Result<(), ExportError> {
        self.selected += 1;
        if self.fitting + 1 < self.selected {
            return Ok(());
        }
        export.edits.apply(DrawnGame::of(file, &record()), matched, |part| {
            self.plies += part.game.nodes().count();
            self.text_bytes += text_bytes(&part.game);
            if self.is_within_size() {
                self.page_content.drawn_games.push(part);
            }
        });
        let games = self.page_content.drawn_games.len();
        if matches!(export.target, Target::Svg | Target::Gif) && games > 1 {
            return Err(ExportError::SeveralGames);
        }
        self.fitting += u64::from(games <= PageContent::MOST_GAMES && self.is_within_size());
        Ok(())
    }

    fn is_within_size(&self) -> bool {
        self.plies <= PageContent::MOST_PLIES && self.text_bytes <= PageContent::MOST_TEXT_BYTES
    }

    /// Takes note of what may have cost a file some games.
    pub fn add_faults(&mut self, faults: &InputFindings) {
        const MOST: usize = 20;
        let doubts = faults.doubts.iter().take(MOST.saturating_sub(self.page_content.faults.len()));
        for FileFinding { file, finding } in faults.errors.iter().chain(doubts) {
            self.page_content.faults.push((file.clone(), Finding::clone(finding)));
        }
    }

    pub fn draw(
        self,
        export: &Export,
        batch: &Batch,
        painter: Painter,
    ) -> Result<Vec<u8>, ExportError> {
        let PictureGames { mut page_content, selected, fitting, .. } = self;
        match fitting {
            _ if fitting == selected => {}
            0 => return Err(ExportError::GameTooLong),
            _ => return Err(ExportError::PageFull { selected, fitting }),
        }
        let is_whole = |drawn: &DrawnGame| drawn.game.tag("FEN").is_none();
        if export.target == Target::Worksheet
            && (selected == 0 || page_content.drawn_games.iter().any(is_whole))
        {
            return Err(ExportError::NoPuzzle);
        }
        let game = &page_content.drawn_games.first().ok_or(ExportError::NothingToDraw)?.game;
        let picture = match export.target {
            Target::Svg => Picture::Diagram(game, diagram_node(game, export.ply)?),
            Target::Gif => Picture::Animation(game),
            Target::Worksheet => {
                let name =
                    export.output.as_deref().and_then(Path::file_stem).filter(|&name| name != "-");
                page_content.title =
                    name.map_or("Puzzles".into(), |name| name.to_string_lossy().into());
                Picture::Worksheet(&page_content)
            }
            _ => {
                page_content.title = if page_content.drawn_games.len() > 1 {
                    file_names(batch)
                } else {
                    game.title()
                };
                Picture::Page(&page_content)
            }
        };
        painter(picture, export.side()).map_err(ExportError::Painter)
    }
}

fn text_bytes(game: &Game) -> usize {
    let nodes = std::iter::once(Game::START).chain(game.nodes());
    let texts = nodes.flat_map(|node| game.comments(node)).chain(game.tags().map(|(_, it)| it));
    texts.map(str::len).sum()
}

fn file_names(batch: &Batch) -> String {
    const SHOWN: usize = 3;
    let names = batch.paths.iter().filter_map(|path| path.file_name()).filter(|&name| name != "-");
    let mut names: Vec<String> = names.map(|name| name.to_string_lossy().into_owned()).collect();
    if names.len() > SHOWN + 1 {
        let others = names.split_off(SHOWN).len();
        names.push(format!("{others} more"));
    }
    if names.is_empty() { "Games".into() } else { list(names, "and") }
}

fn diagram_node(game: &Game, ply: Option<u32>) -> Result<NodeId, ExportError> {
    let end = game.end_of(Game::START);
    let node = ply.map_or(Some(end), |ply| game.played_line().nth(ply as usize));
    node.ok_or(ExportError::NoSuchPly { plies: game.ply(end) })
}

/// A whole file of one game. A diagram shows `node`, and every picture has `side` at the bottom.
pub fn render(
    target: Target,
    drawn: &DrawnGame,
    node: NodeId,
    side: Color,
    painter: Painter,
) -> Result<Vec<u8>, ExportError> {
    let game = &drawn.game;
    let paint = |picture| painter(picture, side).map_err(ExportError::Painter);
    match target {
        Target::Svg => paint(Picture::Diagram(game, node)),
        Target::Gif => paint(Picture::Animation(game)),
        Target::Worksheet => {
            let mut puzzle = drawn.clone();
            puzzle.game.start_at(node);
            painter(Picture::Worksheet(&PageContent::of(puzzle)), side)
                .map_err(ExportError::Painter)
        }
        Target::Html => paint(Picture::Page(&PageContent::of(drawn.clone()))),
        Target::Book if game.position(Game::START).is_variant() => Err(ExportError::VariantInBook),
        Target::Book => {
            let mut out = Vec::new();
            super::book::write_one(&FlatGame::of(game), &mut out)?;
            Ok(out)
        }
        _ if let Some(format) = target.table_format() => {
            rows::file_of(format, drawn, status(drawn))
        }
        _ => {
            let origin = Origin { status: status(drawn), control: game.time_control() };
            let mut out = Vec::new();
            text::write(target, &Style::EXPORT, &FlatGame::of(game), origin, &mut out);
            Ok(out)
        }
    }
}

fn status(drawn: &DrawnGame) -> Status {
    let findings = || drawn.findings.iter().map(|(_, finding)| finding);
    if findings().any(Finding::is_error) {
        Status::Invalid
    } else if findings().any(|finding| finding.code == Code::UnsupportedVariant) {
        Status::Skipped
    } else {
        Status::Valid
    }
}
