//! The numbered rows of a report, each of which can be put on a board.
//!
//! The last report's rows are kept as PGN, so that another run of the program can open them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use plycheck_chess::Color;
use plycheck_io::replace_file;
use plycheck_pgn::game::Game;
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::replay::Line;

use crate::games::{SIDE_TAG, games_of};

const FILE_NAME: &str = "report.pgn";
const FIRST_LINE: &str = "% plycheck report 1";
const NOTE_TAG: &str = "Note";

/// A position that a report points at.
#[derive(Clone, Debug)]
pub struct ReportRow {
    /// The moves that lead to it.
    pub line: Line,
    /// The reader's side.
    pub side: Color,
    /// What the report says about it, as a sentence.
    pub note: String,
}

/// Why the last report's rows cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the last report in {}: {cause}", path.display())]
pub struct ReportRowsError {
    path: PathBuf,
    cause: io::Error,
}

impl ReportRow {
    /// Its moves as a game with no tags.
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.line.start);
        self.line.moves().fold(Game::START, |node, mv| game.follow(node, mv));
        game
    }

    /// Keeps `rows` in `folder`, in the place of the last report's.
    pub fn save_all(rows: &[ReportRow], folder: &Path) -> io::Result<()> {
        let mut text = format!("{FIRST_LINE}\n");
        for row in rows {
            let mut game = row.game();
            game.set_tag(SIDE_TAG, row.side.name());
            game.set_tag(NOTE_TAG, &row.note);
            text += &format!("\n{game}");
        }
        fs::create_dir_all(folder)?;
        replace_file(&folder.join(FILE_NAME), text.as_bytes())
    }

    /// The rows that were last kept in `folder`; none if there has been no report.
    pub fn load_all(folder: &Path) -> Result<Vec<ReportRow>, ReportRowsError> {
        let path = folder.join(FILE_NAME);
        match fs::read_to_string(&path).and_then(|text| parse(&text)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => read.map_err(|cause| ReportRowsError { path, cause }),
        }
    }
}

fn parse(text: &str) -> io::Result<Vec<ReportRow>> {
    let row = |game: &Game| {
        let end = game.end_of(Game::START);
        Some(ReportRow {
            line: game.next(end).is_none().then(|| game.line_to(end))?,
            side: game.tag(SIDE_TAG)?.parse().ok()?,
            note: game.tag(NOTE_TAG)?.to_owned(),
        })
    };
    let games = text.split_once('\n').filter(|(first, _)| first.trim_end() == FIRST_LINE);
    games
        .and_then(|(_, games)| games_of(games).iter().map(row).collect())
        .ok_or_else(|| io::Error::other("it is damaged, or needs a newer plycheck"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_opens_whole_and_is_what_is_written() {
        let sample = include_str!("../../../fixtures/formats/report-1.pgn");
        let (rows, folder) = (parse(sample).unwrap(), tempfile::tempdir().unwrap());
        assert_eq!((rows[0].line.plies(), rows[0].side), (2, Color::White));
        assert_eq!(rows[0].note, "A \"gap\".");
        ReportRow::save_all(&rows, folder.path()).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join(FILE_NAME)).unwrap(), sample);
        assert!(parse(&sample.replace("report 1", "report 2")).is_err());
        assert!(parse(&sample.replace("c5", "c4")).is_err());
    }
}
