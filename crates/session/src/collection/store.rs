//! Writing a game into a file, and leaving every other byte as it was.

use std::ops::Range;
use std::path::Path;

use plycheck_database::explorer::Explorer;
use plycheck_export::Target;
use plycheck_io::{FileLock, FileVersion, replace_file};
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::Encoding;
use plycheck_pgn::write::Style;

use super::{GameFile, GameLookup};
use crate::command::Consent;
use crate::current_game::FileLocation;
use crate::reply::{CommandError, FileMessage, Question};

/// Where in a file a game goes.
#[derive(Clone, Copy)]
pub(crate) enum SaveMode<'a> {
    /// After the last game, the file being read so.
    AtEnd(Options),
    /// In the place of the version that is there.
    Over(&'a FileLocation),
    /// In the place of all that the file holds.
    Alone,
}

/// A file that holds the game.
pub(crate) struct SavedFile {
    pub file: GameFile,
    pub index: usize,
    pub message: Vec<FileMessage>,
}

/// Refuses a name that promises another format.
pub(crate) fn require_pgn_name(path: &Path) -> Result<(), CommandError> {
    match Target::of_path(path) {
        Some(Target::Pgn) | None => Ok(()),
        Some(_) => Err(CommandError::NotPgn(path.to_owned())),
    }
}

/// Whether replacing `path` would lose anything.
pub(crate) fn holds_bytes(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}

/// Writes `game` to `path`. If its text was read by a `guess`, that guess is not made lasting
/// without a word.
pub(crate) fn store(
    game: &Game,
    guess: Option<Encoding>,
    path: &Path,
    mode: SaveMode<'_>,
    consent: Consent,
) -> Result<SavedFile, CommandError> {
    if Explorer::is_database(path) {
        return Err(CommandError::IsDatabase(path.to_owned()));
    }
    if !path.exists() {
        require_pgn_name(path)?;
    }
    // The file is read under the lock, so that what others have written to it is kept.
    let _lock = FileLock::acquire(path)?;
    let mut file = match mode {
        SaveMode::Alone if consent != Consent::Given && holds_bytes(path) => {
            return Err(Question::ReplaceFile(path.to_owned()).into());
        }
        SaveMode::AtEnd(options) | SaveMode::Over(&FileLocation { options, .. })
            if path.is_file() =>
        {
            GameFile::load(path, options)?.0
        }
        _ => GameFile::empty(path),
    };
    let (mut place, mut message) = (None, Vec::new());
    if let SaveMode::Over(location) = mode {
        match (file.locate(location), consent) {
            (GameLookup::Intact(index), _) if !location.lacks_changes_to(game) => {
                let message = vec![FileMessage::Unchanged(index + 1, path.to_owned())];
                return Ok(SavedFile { file, index, message });
            }
            (GameLookup::Intact(index), _) | (GameLookup::Changed(index), Consent::Given) => {
                place = Some(index);
            }
            (GameLookup::Changed(_), Consent::Unasked) => {
                return Err(Question::Overwrite(path.to_owned()).into());
            }
            _ => message.extend((file.len() > 0).then_some(FileMessage::AddedAtEnd)),
        }
    }
    if let Some(cause) = file.damage {
        return Err(CommandError::Damaged(cause));
    }
    let (bytes, encoding) = file.encode(&file.written(game), place, guess)?;
    message.extend(guess.filter(|&guess| guess != encoding).map(FileMessage::CopiedFromGuess));
    let index = file.put(place, &bytes);
    file.write()?;
    message.insert(
        0,
        FileMessage::Saved { path: path.to_owned(), number: index + 1, total: file.len() },
    );
    Ok(SavedFile { file, index, message })
}

/// Writes a copy of `original` in UTF-8 to `path`, with `game` in the place of its unchanged
/// version or else at the end.
pub(crate) fn store_in_utf8(
    game: &Game,
    original: &GameFile,
    location: Option<&FileLocation>,
    path: &Path,
) -> Result<SavedFile, CommandError> {
    if let Some(cause) = &original.damage {
        return Err(CommandError::Damaged(cause.clone()));
    }
    let _lock = FileLock::acquire(path)?;
    let mut file = original.in_utf8(path)?;
    let place = match location.map(|location| original.locate(location)) {
        Some(GameLookup::Intact(index)) => Some(index),
        _ => None,
    };
    let index = file.put(place, file.written(game).as_bytes());
    file.write()?;
    let mut message = vec![
        FileMessage::Saved { path: path.to_owned(), number: index + 1, total: file.len() },
        FileMessage::Converted(original.path.clone()),
    ];
    message.extend((location.is_some() && place.is_none()).then_some(FileMessage::AddedAtEnd));
    message.extend(original.guess(&original.bytes).map(FileMessage::CopiedFromGuess));
    Ok(SavedFile { file, index, message })
}

impl GameFile {
    /// The game with this file's piece letters and line ends.
    pub(super) fn written(&self, game: &Game) -> String {
        let pgn = Style { language: self.options.language, ..Style::AS_WRITTEN }.pgn(game);
        pgn.trim_end().replace("\r\n", "\n").replace('\n', self.newline())
    }

    /// Each game is decoded by itself, since a joined file has some in UTF-8 already.
    fn in_utf8(&self, path: &Path) -> Result<GameFile, CommandError> {
        let encoding = self.encoding.unwrap_or(Encoding::UTF_8);
        let mut copy =
            GameFile { options: self.options.with_encoding(None), ..GameFile::empty(path) };
        let mut append = |range: Range<usize>| {
            let (part, start) = (&self.bytes[range], copy.bytes.len());
            let text = str::from_utf8(part).ok().map(Into::into).or_else(|| encoding.decode(part));
            let text =
                text.ok_or_else(|| CommandError::WrongEncoding(self.path.clone(), encoding))?;
            copy.bytes.extend(text.bytes());
            Ok::<_, CommandError>(start..copy.bytes.len())
        };
        let mut end = 0;
        for game in &self.games {
            append(end..game.start)?;
            copy.games.push(append(game.clone())?);
            end = game.end;
        }
        append(end..self.bytes.len())?;
        Ok(copy)
    }

    fn newline(&self) -> &'static str {
        let start = &self.bytes[..self.bytes.len().min(4096)];
        match memchr::memchr2(b'\r', b'\n', start).map(|at| &self.bytes[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// `text` in the encoding of the game that it replaces, or else in that of the file. So the
    /// bytes of a name stay as they were, even where the guess at them is wrong.
    pub(super) fn encode(
        &self,
        text: &str,
        place: Option<usize>,
        read_as: Option<Encoding>,
    ) -> Result<(Vec<u8>, Encoding), CommandError> {
        if self.bytes.is_empty() {
            let as_read =
                read_as.and_then(|guess| Some((guess.encode(text).ok()?.into_owned(), guess)));
            return Ok(as_read.unwrap_or_else(|| (text.into(), Encoding::UTF_8)));
        }
        let old = place.map_or(&[][..], |index| self.text(index));
        let model = if old.is_ascii() { &self.bytes } else { old };
        let (is_plain, guess) = (text.is_ascii() && old.is_ascii(), self.guess(model));
        let is_utf8 = !model.is_ascii() && str::from_utf8(model).is_ok();
        let encoding = self.encoding.filter(|_| !is_utf8).unwrap_or(Encoding::UTF_8);
        let changes = |decoded: &str| encoding.encode(decoded).is_ok_and(|again| *again != *old);
        if encoding.decode(old).as_deref().is_none_or(changes) {
            return Err(CommandError::WrongEncoding(self.path.clone(), encoding));
        }
        match encoding.encode(text) {
            Ok(bytes) => Ok((bytes.into_owned(), read_as.filter(|_| is_plain).unwrap_or(encoding))),
            Err(fault) => Err(CommandError::Unencodable {
                path: self.path.clone(),
                encoding,
                is_guess: guess.is_some(),
                letter: fault.letter,
            }),
        }
    }

    /// Puts `text` in the place of a game or after the last, and returns its index.
    pub(super) fn put(&mut self, place: Option<usize>, text: &[u8]) -> usize {
        let index = place.unwrap_or_else(|| self.make_room());
        let Range { start, end } = self.games[index];
        self.bytes.splice(start..end, text.iter().copied());
        let moved = |offset: usize| offset + text.len() - (end - start);
        self.games[index].end = start + text.len();
        for later in &mut self.games[index + 1..] {
            *later = moved(later.start)..moved(later.end);
        }
        index
    }

    /// Adds an empty game after a blank line.
    fn make_room(&mut self) -> usize {
        let newline = self.newline();
        let blank_line = newline.repeat(2);
        while !self.bytes.is_empty() && !self.bytes.ends_with(blank_line.as_bytes()) {
            self.bytes.extend(newline.bytes());
        }
        self.games.push(self.bytes.len()..self.bytes.len());
        self.bytes.extend(newline.bytes());
        self.games.len() - 1
    }

    pub(super) fn write(&mut self) -> Result<(), CommandError> {
        match self.wide {
            Some(wide) => {
                let text = String::from_utf8_lossy(&self.bytes);
                replace_file(&self.path, &[wide.mark(), wide.encode(&text)].concat())?;
            }
            None => replace_file(&self.path, &self.bytes)?,
        }
        self.stamp = FileVersion::of(&self.path);
        Ok(())
    }
}
