//! What a recovery file holds.
//!
//! It is PGN after two `%` lines, so any program can read the game. The first line names the
//! format. In format 1 the second is the cursor's route; in format 2 it is a JSON object.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use plycheck_chess::Color;
use plycheck_pgn::check::{Options, Verifier};
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::write::Style;
use plycheck_study::engine::Level;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::current_game::{CurrentGame, FileLocation, Fingerprint};

const HEADING: &str = "% plycheck recovery ";
const VERSION: u32 = 2;

/// A recovery file that cannot be used, and is left as it is.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecoveryError {
    /// Its format is a later one.
    #[error("{} is from a newer plycheck and is left as it is.", .0.display())]
    Newer(PathBuf),
    /// It is cut short, altered or unreadable.
    #[error("The recovery file {} is damaged. What is left of its game is PGN.", .0.display())]
    Damaged(PathBuf),
}

/// An unsaved game, and what the session knew about it.
pub(crate) struct StoredGame {
    pub current: CurrentGame,
    pub opponent: Option<(Level, Color)>,
}

#[derive(Default, Serialize, Deserialize)]
struct RecoveryHeader {
    /// The continuation taken at each step to the cursor.
    cursor: Vec<usize>,
    flipped: bool,
    opponent: Option<StoredOpponent>,
    files: Vec<StoredLocation>,
    /// Of the PGN.
    checksum: String,
}

#[derive(Serialize, Deserialize)]
struct StoredOpponent {
    level: String,
    side: String,
}

#[derive(Serialize, Deserialize)]
struct StoredLocation {
    path: StoredPath,
    language: String,
    encoding: Option<String>,
    guess: Option<String>,
    index: usize,
    text: String,
    pairing: String,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredPath {
    Text(String),
    NotUnicode(OsString),
}

pub(super) fn write(current: &CurrentGame, opponent: Option<(Level, Color)>) -> String {
    let pgn = Style::AS_WRITTEN.pgn(&current.game);
    let header = RecoveryHeader {
        cursor: current.game.route(current.cursor),
        flipped: current.side == Color::Black,
        opponent: opponent.map(|(level, side)| StoredOpponent {
            level: level.name().into(),
            side: side.name().into(),
        }),
        files: current.locations.iter().map(StoredLocation::of).collect(),
        checksum: hex(xxh3_64(pgn.as_bytes())),
    };
    // Nothing in it can fail to be written as JSON.
    let header = serde_json::to_string(&header).unwrap_or_default();
    format!("{HEADING}{VERSION}\n% {header}\n{pgn}")
}

pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<StoredGame, RecoveryError> {
    let damaged = || RecoveryError::Damaged(path.to_owned());
    let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let version =
        str::from_utf8(first_line).ok().and_then(|line| line.strip_prefix(HEADING)?.parse().ok());
    match version {
        Some(version @ 1..=VERSION) => read_known(bytes, version).ok_or_else(damaged),
        Some(1..) => Err(RecoveryError::Newer(path.to_owned())),
        _ => Err(damaged()),
    }
}

fn read_known(bytes: &[u8], version: u32) -> Option<StoredGame> {
    let (_, rest) = str::from_utf8(bytes).ok()?.split_once('\n')?;
    let (line, pgn) = rest.split_once('\n')?;
    let game = plycheck_pgn::game::read_game_as_written(
        pgn.as_bytes(),
        &mut Verifier::new(Options::utf8()),
    );
    let kept: RecoveryHeader = if version == 1 {
        let route = line.strip_prefix("% cursor")?.split_whitespace();
        let cursor = route.map(|choice| choice.parse().ok()).collect::<Option<_>>()?;
        let is_whole = pgn.strip_suffix('\n')?.ends_with(game.marker().as_str());
        is_whole.then_some(RecoveryHeader { cursor, ..RecoveryHeader::default() })?
    } else {
        let kept: RecoveryHeader = serde_json::from_str(line.strip_prefix("% ")?).ok()?;
        (kept.checksum == hex(xxh3_64(pgn.as_bytes()))).then_some(kept)?
    };
    let mut current =
        CurrentGame::new(game, if kept.flipped { Color::Black } else { Color::White });
    current.mark_unsaved();
    current.is_closed = false;
    current.cursor = current.game.follow_route(&kept.cursor);
    current.locations =
        kept.files.into_iter().map(StoredLocation::into_location).collect::<Option<_>>()?;
    let opponent = match kept.opponent {
        Some(StoredOpponent { level, side }) => Some((level.parse().ok()?, side.parse().ok()?)),
        None => None,
    };
    Some(StoredGame { current, opponent })
}

impl StoredLocation {
    fn of(location: &FileLocation) -> StoredLocation {
        let path = std::path::absolute(&location.path).unwrap_or_else(|_| location.path.clone());
        StoredLocation {
            path: path
                .into_os_string()
                .into_string()
                .map_or_else(StoredPath::NotUnicode, StoredPath::Text),
            language: location.options.language.code().into(),
            encoding: location.options.encoding.map(|encoding| encoding.name().into()),
            guess: location.guess.map(|encoding| encoding.name().into()),
            index: location.index,
            text: hex(location.fingerprint.text),
            pairing: hex(location.fingerprint.pairing),
        }
    }

    fn into_location(self) -> Option<FileLocation> {
        let hash = |text: &str| u64::from_str_radix(text, 16).ok();
        let encoding = |name: Option<String>| name.map(|name| name.parse()).transpose().ok();
        let mut options = Options::default().with_encoding(encoding(self.encoding)?);
        options.language = self.language.parse().ok()?;
        Some(FileLocation {
            path: match self.path {
                StoredPath::Text(text) => PathBuf::from(text),
                StoredPath::NotUnicode(name) => PathBuf::from(name),
            },
            options,
            index: self.index,
            version: None,
            fingerprint: Fingerprint { text: hash(&self.text)?, pairing: hash(&self.pairing)? },
            guess: encoding(self.guess)?,
            // Nothing is known of the file as it is now, and the game differs from the one there.
            stamp: None,
            pgn: String::new(),
        })
    }
}

/// JSON's numbers do not hold 64 bits in every reader.
fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
