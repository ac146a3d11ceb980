//! Where the game on the board is stored.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plycheck_chess::Move;
use plycheck_io::FileVersion;
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::Encoding;
use plycheck_pgn::write::Style;

/// A file that holds the game.
#[derive(Clone, Debug)]
pub(crate) struct FileLocation {
    pub path: PathBuf,
    /// How the file is read.
    pub options: Options,
    pub index: usize,
    /// Unknown for a recovered game, until its very text is found in the file.
    pub version: Option<Arc<StoredVersion>>,
    pub fingerprint: Fingerprint,
    /// The encoding that the game was read in, if that was a guess.
    pub guess: Option<Encoding>,
    /// The file as it was when it was last looked at.
    pub stamp: Option<FileVersion>,
    /// What the game printed as when it was the same here and there.
    pub pgn: String,
}

impl FileLocation {
    /// Whether `game` has been changed since it was the same here and there.
    pub fn lacks_changes_to(&self, game: &Game) -> bool {
        self.pgn != as_saved(game)
    }
}

/// All that saving keeps of a game, for telling whether it has changed.
pub(crate) fn as_saved(game: &Game) -> String {
    Style::AS_WRITTEN.pgn(game)
}

/// What a game is found by once its file has changed. Recovery files store both hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    /// Of its bytes.
    pub text: u64,
    /// Of its event, round and players, which a later version of it shares.
    pub pairing: u64,
}

/// Tags that tell two games of the same players and round apart.
const DISTINGUISHING_TAGS: [&str; 11] = [
    "Site",
    "Date",
    "UTCDate",
    "Time",
    "UTCTime",
    "StartTime",
    "Board",
    "GameId",
    "GameURL",
    "Link",
    "FEN",
];

/// The game and its neighbours as the file last had them.
#[derive(Debug)]
pub(crate) struct StoredVersion {
    /// The hash of each game's bytes.
    pub file_texts: Vec<u64>,
    tags: [Option<String>; DISTINGUISHING_TAGS.len()],
    moves: Vec<Move>,
    has_round: bool,
}

impl StoredVersion {
    pub fn new(game: &Game, file_texts: Vec<u64>) -> StoredVersion {
        StoredVersion {
            file_texts,
            tags: DISTINGUISHING_TAGS.map(|name| game.known_tag(name).map(str::to_owned)),
            moves: game.main_line().map_while(|node| game.move_at(node)).collect(),
            has_round: game.known_tag("Round").is_some_and(|round| round != "-"),
        }
    }

    /// Whether `game`, which has the same event, round and players and is new in a file of so many
    /// `games`, is a later version of this one. In doubt it is not: a second copy loses nothing.
    pub fn has_become(&self, game: &Game, games: usize) -> bool {
        let later = StoredVersion::new(game, Vec::new());
        let mut tags = self.tags.iter().zip(&later.tags);
        if tags.any(|(old, new)| old.is_some() && new.is_some() && old != new) {
            return false;
        }
        let mut lines = [&self.moves, &later.moves];
        lines.sort_by_key(|moves| moves.len());
        let [shorter, longer] = lines;
        if !self.has_round {
            return longer.starts_with(shorter) && games >= self.file_texts.len();
        }
        // A broadcast also corrects moves, but leaves most of them.
        let longer: HashSet<&Move> = longer.iter().collect();
        4 * shorter.iter().filter(|mv| longer.contains(mv)).count() >= 3 * shorter.len()
    }
}

/// Whether two paths lead to one file, which need not exist.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or_else(|_| {
        std::path::absolute(a).is_ok_and(|a| std::path::absolute(b).is_ok_and(|b| a == b))
    })
}
