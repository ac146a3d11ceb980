//! The page for the public: the tables, and every game.

use plycheck::{Color, Finding};
use plycheck_chess::notation::count;
use plycheck_event::{EventGame, Tournament};
use plycheck_export::{PageContent, PagePlayer, PageRecord, PageTable, Picture};
use plycheck_pgn::internal::RecordExt;

use crate::failure::Failure;

/// A game shows those of its findings that `is_shown`.
pub fn bulletin(
    event: &Tournament,
    title: Option<&str>,
    tables: Vec<PageTable>,
    is_shown: impl Fn(&Finding) -> bool,
) -> Result<Vec<u8>, Failure> {
    let plies: usize = event.games.iter().map(|game| game.record.report().plies as usize).sum();
    if event.games.len() > PageContent::MOST_GAMES || plies > PageContent::MOST_PLIES {
        return Err(Failure::usage(format!(
            "a bulletin holds at most {} and {}; publish one section at a time, or the tables alone as CSV or text",
            count(PageContent::MOST_GAMES, "game"),
            count(PageContent::MOST_PLIES, "half-move"),
        )));
    }
    let record = |game: &EventGame| {
        let mut record = game.record.clone();
        record.report_mut().findings.retain(&is_shown);
        PageRecord { file: game.file.clone(), record, tags: event.reported_tags(game) }
    };
    let mut players: Vec<PagePlayer> = event
        .players
        .iter()
        .map(|it| PagePlayer { name: it.name.clone(), games: Vec::new() })
        .collect();
    for line in &event.standings {
        players[line.index].games = line.encounters.iter().filter_map(|met| met.game).collect();
    }
    let content = PageContent {
        title: title.unwrap_or("Tournament bulletin").to_owned(),
        tables,
        players,
        records: event.games.iter().map(record).collect(),
        ..PageContent::default()
    };
    plycheck_web::paint(Picture::Page(&content), Color::White).map_err(Failure::usage)
}
