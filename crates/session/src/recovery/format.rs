//! What a recovery file holds.
//!
//! It is PGN after two `%` lines, so any program can read the game. The first line names the
//! format. In format 1 the second is the cursor's route; in format 2 it is a JSON object.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use plycheck_chess::Color;
use plycheck_pgn::check::{Options, Verifier};
use plycheck_pgn::game::Game;
use plycheck_pgn::write::Style;
use plycheck_study::engine::Level;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::sheet::{Fingerprint, Home, Scoresheet};

const HEADING: &str = "% plycheck recovery ";
const VERSION: u32 = 2;

/// A recovery file that cannot be used, and is left as it is.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unrecoverable {
    /// Its format is a later one.
    #[error("{} is from a newer plycheck and is left as it is.", .0.display())]
    Newer(PathBuf),
    /// It is cut short, altered or unreadable.
    #[error("The recovery file {} is damaged. What is left of its game is PGN.", .0.display())]
    Damaged(PathBuf),
}

/// An unsaved game, and what the session knew about it.
pub(super) struct KeptGame {
    pub sheet: Scoresheet,
    pub opponent: Option<(Level, Color)>,
}

#[derive(Default, Serialize, Deserialize)]
struct Circumstances {
    /// The continuation taken at each step to the cursor.
    cursor: Vec<usize>,
    flipped: bool,
    opponent: Option<KeptOpponent>,
    files: Vec<KeptHome>,
    /// Of the PGN.
    checksum: String,
}

#[derive(Serialize, Deserialize)]
struct KeptOpponent {
    level: String,
    side: String,
}

#[derive(Serialize, Deserialize)]
struct KeptHome {
    path: KeptPath,
    language: String,
    encoding: Option<String>,
    guess: Option<String>,
    index: usize,
    text: String,
    pairing: String,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum KeptPath {
    Text(String),
    NotUnicode(OsString),
}

pub(super) fn write(sheet: &Scoresheet, opponent: Option<(Level, Color)>) -> String {
    let pgn = Style::AS_WRITTEN.pgn(&sheet.game);
    let circumstances = Circumstances {
        cursor: sheet.game.route(sheet.cursor),
        flipped: sheet.side == Color::Black,
        opponent: opponent.map(|(level, side)| KeptOpponent {
            level: level.name().into(),
            side: side.name().into(),
        }),
        files: sheet.homes.iter().map(KeptHome::of).collect(),
        checksum: hex(xxh3_64(pgn.as_bytes())),
    };
    // Nothing in it can fail to be written as JSON.
    let circumstances = serde_json::to_string(&circumstances).unwrap_or_default();
    format!("{HEADING}{VERSION}\n% {circumstances}\n{pgn}")
}

pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<KeptGame, Unrecoverable> {
    let damaged = || Unrecoverable::Damaged(path.to_owned());
    let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let version =
        str::from_utf8(first_line).ok().and_then(|line| line.strip_prefix(HEADING)?.parse().ok());
    match version {
        Some(version @ 1..=VERSION) => read_known(bytes, version).ok_or_else(damaged),
        Some(1..) => Err(Unrecoverable::Newer(path.to_owned())),
        _ => Err(damaged()),
    }
}

fn read_known(bytes: &[u8], version: u32) -> Option<KeptGame> {
    let (_, rest) = str::from_utf8(bytes).ok()?.split_once('\n')?;
    let (line, pgn) = rest.split_once('\n')?;
    let game = Game::read_as_written(pgn.as_bytes(), &mut Verifier::new(Options::utf8()));
    let kept: Circumstances = if version == 1 {
        let route = line.strip_prefix("% cursor")?.split_whitespace();
        let cursor = route.map(|choice| choice.parse().ok()).collect::<Option<_>>()?;
        let is_whole = pgn.strip_suffix('\n')?.ends_with(game.marker().as_str());
        is_whole.then_some(Circumstances { cursor, ..Circumstances::default() })?
    } else {
        let kept: Circumstances = serde_json::from_str(line.strip_prefix("% ")?).ok()?;
        (kept.checksum == hex(xxh3_64(pgn.as_bytes()))).then_some(kept)?
    };
    let mut sheet = Scoresheet::new(game, if kept.flipped { Color::Black } else { Color::White });
    sheet.mark_unsaved();
    sheet.is_closed = false;
    sheet.cursor = sheet.game.follow_route(&kept.cursor);
    sheet.homes = kept.files.into_iter().map(KeptHome::into_home).collect::<Option<_>>()?;
    let opponent = match kept.opponent {
        Some(KeptOpponent { level, side }) => Some((level.parse().ok()?, side.parse().ok()?)),
        None => None,
    };
    Some(KeptGame { sheet, opponent })
}

impl KeptHome {
    fn of(home: &Home) -> KeptHome {
        let path = std::path::absolute(&home.path).unwrap_or_else(|_| home.path.clone());
        KeptHome {
            path: path
                .into_os_string()
                .into_string()
                .map_or_else(KeptPath::NotUnicode, KeptPath::Text),
            language: home.options.language.code().into(),
            encoding: home.options.encoding.map(|encoding| encoding.name().into()),
            guess: home.guess.map(|encoding| encoding.name().into()),
            index: home.index,
            text: hex(home.fingerprint.text),
            pairing: hex(home.fingerprint.pairing),
        }
    }

    fn into_home(self) -> Option<Home> {
        let hash = |text: &str| u64::from_str_radix(text, 16).ok();
        let encoding = |name: Option<String>| name.map(|name| name.parse()).transpose().ok();
        let mut options = Options::default().with_encoding(encoding(self.encoding)?);
        options.language = self.language.parse().ok()?;
        Some(Home {
            path: match self.path {
                KeptPath::Text(text) => PathBuf::from(text),
                KeptPath::NotUnicode(name) => PathBuf::from(name),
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
