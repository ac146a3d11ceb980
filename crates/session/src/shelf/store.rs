//! Writing a game into a file, and leaving every other byte as it was.

use std::ops::Range;
use std::path::Path;

use plycheck_database::explorer::Explorer;
use plycheck_export::Target;
use plycheck_io::{FileLock, replace_file};
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::Encoding;
use plycheck_pgn::write::Style;

use super::{GameFile, Whereabouts};
use crate::command::Consent;
use crate::reply::{FileNews, Question, Refusal};
use crate::sheet::Home;

/// Where in a file a game goes.
#[derive(Clone, Copy)]
pub(crate) enum Placing<'a> {
    /// After the last game, the file being read so.
    AtEnd(Options),
    /// In the place of the version that is there.
    Over(&'a Home),
    /// In the place of all that the file holds.
    Alone,
}

/// A file that holds the game.
pub(crate) struct Stored {
    pub file: GameFile,
    pub index: usize,
    pub news: Vec<FileNews>,
}

/// Refuses a name that promises another format.
pub(crate) fn require_pgn_name(path: &Path) -> Result<(), Refusal> {
    match Target::of_path(path) {
        Some(Target::Pgn) | None => Ok(()),
        Some(_) => Err(Refusal::NotPgn(path.to_owned())),
    }
}

/// Writes `game` to `path`. If its text was read by a `guess`, that guess is not made lasting
/// without a word.
pub(crate) fn store(
    game: &Game,
    guess: Option<Encoding>,
    path: &Path,
    placing: Placing<'_>,
    consent: Consent,
) -> Result<Stored, Refusal> {
    if Explorer::is_database(path) {
        return Err(Refusal::IsDatabase(path.to_owned()));
    }
    if !path.exists() {
        require_pgn_name(path)?;
    }
    // The file is read under the lock, so that what others have written to it is kept.
    let _lock = FileLock::acquire(path)?;
    let mut file = match placing {
        Placing::AtEnd(options) | Placing::Over(&Home { options, .. }) if path.is_file() => {
            GameFile::load(path, options)?.0
        }
        _ => GameFile::empty(path),
    };
    let (mut place, mut news) = (None, Vec::new());
    if let Placing::Over(home) = placing {
        match (file.locate(home), consent) {
            (Whereabouts::Intact(index), _) if !home.lacks_changes_to(game) => {
                let news = vec![FileNews::Unchanged(index + 1, path.to_owned())];
                return Ok(Stored { file, index, news });
            }
            (Whereabouts::Intact(index), _) | (Whereabouts::Changed(index), Consent::Given) => {
                place = Some(index);
            }
            (Whereabouts::Changed(_), Consent::Unasked) => {
                return Err(Question::Overwrite(path.to_owned()).into());
            }
            _ => news.extend((file.len() > 0).then_some(FileNews::AddedAtEnd)),
        }
    }
    if let Some(cause) = file.damage {
        return Err(Refusal::Damaged(cause));
    }
    let pgn = Style { language: file.options.language, ..Style::AS_WRITTEN }.pgn(game);
    let text = pgn.trim_end().replace("\r\n", "\n").replace('\n', file.newline());
    let (bytes, encoding) = file.encode(&text, place, guess)?;
    news.extend(guess.filter(|&guess| guess != encoding).map(FileNews::CopiedFromGuess));
    let index = file.put(place, &bytes);
    file.write()?;
    news.insert(0, FileNews::Saved { path: path.to_owned(), number: index + 1, total: file.len() });
    Ok(Stored { file, index, news })
}

impl GameFile {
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
    fn encode(
        &self,
        text: &str,
        place: Option<usize>,
        read_as: Option<Encoding>,
    ) -> Result<(Vec<u8>, Encoding), Refusal> {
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
        let (decoded, is_malformed) = encoding.0.decode_without_bom_handling(old);
        if is_malformed || encoding.encode(&decoded).is_ok_and(|again| *again != *old) {
            return Err(Refusal::WrongEncoding(self.path.clone(), encoding));
        }
        match encoding.encode(text) {
            Ok(bytes) => Ok((bytes.into_owned(), read_as.filter(|_| is_plain).unwrap_or(encoding))),
            Err(fault) => Err(Refusal::Unencodable {
                path: self.path.clone(),
                encoding,
                is_guess: guess.is_some(),
                letter: fault.letter,
            }),
        }
    }

    /// Puts `text` in the place of a game or after the last, and returns its index.
    fn put(&mut self, place: Option<usize>, text: &[u8]) -> usize {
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

    fn write(&mut self) -> Result<(), Refusal> {
        match self.wide {
            Some(wide) => {
                let text = String::from_utf8_lossy(&self.bytes);
                replace_file(&self.path, &[wide.mark(), wide.encode(&text)].concat())?;
            }
            None => replace_file(&self.path, &self.bytes)?,
        }
        self.stamp = crate::sheet::FileStamp::of(&self.path);
        Ok(())
    }
}
