//! A file of games held in memory. Only the game that is opened is built into a tree.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plycheck_chess::notation::Language;
use plycheck_io::{Batch, FileVersion, Notice, Notices, is_epd, skim};
use plycheck_pgn::check::{Options, Status, Verifier};
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::{Decoder, Encoding, MAX_GAME_BYTES, Parser, Tag, TagName};
use plycheck_pgn::input::{Content, WideEncoding};
use plycheck_study::StudyError::{EmptyRepertoire, NoGames};
use xxhash_rust::xxh3::xxh3_64;

use crate::current_game::{FileLocation, Fingerprint, StoredVersion, as_saved};
use crate::reply::CommandError;

/// Names are offered from this many games at most, so that a huge file does not hold up the prompt.
const MOST_GAMES_FOR_NAMES: usize = 20_000;
/// This many games settle whether a file has English letters.
const GAMES_FOR_LETTERS: usize = 20;

pub(crate) struct GameFile {
    pub path: PathBuf,
    /// How it was read.
    pub options: Options,
    pub stamp: Option<FileVersion>,
    /// Why a part of it cannot be read. Writing it back would lose that part.
    pub(super) damage: Option<String>,
    /// All of the file, unpacked, and in UTF-8 if it is in a wide encoding.
    pub(super) bytes: Vec<u8>,
    pub(super) games: Vec<Range<usize>>,
    /// The encoding of `bytes` where they are not UTF-8, as named or guessed.
    pub(super) encoding: Option<Encoding>,
    pub(super) wide: Option<WideEncoding>,
}

/// What has become of a game in a file that may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameLookup {
    Intact(usize),
    Changed(usize),
    Gone,
}

/// The tags of one game.
pub(crate) struct GameTags<'a> {
    decoder: Decoder<'a>,
    tags: Vec<Tag>,
}

impl<'a> GameTags<'a> {
    pub fn read(text: &'a [u8], encoding: Option<Encoding>, parser: &mut Parser) -> GameTags<'a> {
        let mut tags = Vec::new();
        parser.head(text, &mut tags);
        GameTags { decoder: Decoder::new(text, encoding), tags }
    }

    /// Empty if there is no such tag.
    pub fn get(&self, name: TagName) -> String {
        self.decoder.find(&self.tags, name).unwrap_or_default().into_owned()
    }

    /// The same for a tag that the standard does not name.
    pub fn named(&self, name: &str) -> String {
        let is_named = |tag: &&Tag| self.decoder.name(tag).eq_ignore_ascii_case(name);
        self.tags
            .iter()
            .find(is_named)
            .map(|tag| self.decoder.value(tag).into_owned())
            .unwrap_or_default()
    }

    fn pairing(&self) -> u64 {
        let names = [TagName::Event, TagName::Round, TagName::White, TagName::Black];
        // A tag that was missing is written as `?` when the game is saved.
        xxh3_64(names.map(|name| self.get(name).replace('?', "")).join("\n").as_bytes())
    }
}

/// The session's own input is the user's typing.
pub(crate) fn require_named_file(path: &Path) -> Result<(), CommandError> {
    if path.as_os_str() == "-" { Err(CommandError::StandardInput) } else { Ok(()) }
}

/// Runs `read`, and returns what came up with its result. If it fails after input was lost, or finds
/// nothing because of faults, those are the better cause.
pub(crate) fn reading<T, E: Into<CommandError>>(
    read: impl FnOnce(&mut Notices) -> Result<T, E>,
) -> Result<(T, Vec<Notice>), CommandError> {
    let mut notices = Notices::default();
    let error = match read(&mut notices) {
        Ok(found) => return Ok((found, notices.0)),
        Err(error) => error.into(),
    };
    let is_empty = matches!(error, CommandError::Study(NoGames | EmptyRepertoire));
    let is_cause = |it: &Notice| it.is_failure() || (is_empty && matches!(it, Notice::Finding(_)));
    Err(if notices.0.iter().any(is_cause) { CommandError::Unreadable(notices.0) } else { error })
}

impl GameFile {
    /// A file that has no games yet. It gets the standard's piece letters.
    pub fn empty(path: &Path) -> GameFile {
        GameFile {
            path: path.to_owned(),
            options: Options::default(),
            stamp: FileVersion::of(path),
            damage: None,
            bytes: Vec::new(),
            games: Vec::new(),
            encoding: None,
            wide: None,
        }
    }

    /// The file at `path`, and all that came up in reading it.
    pub fn load(path: &Path, options: Options) -> Result<(GameFile, Vec<Notice>), CommandError> {
        require_named_file(path)?;
        let mut file = GameFile { options, encoding: options.encoding, ..GameFile::empty(path) };
        let mut notices = Notices::default();
        Batch::new(vec![path.to_owned()], options).run(&mut notices, skim, |done, monitor| {
            let (base, (games, faults)) = (file.bytes.len(), done.output);
            file.games.extend(games.into_iter().map(|game| base + game.start..base + game.end));
            file.bytes.extend_from_slice(done.chunk.bytes());
            faults.refuse(monitor);
            if done.chunk.content == Content::Oversized {
                monitor.notice(Notice::TooLong { file: done.file.into(), game: file.len() as u64 });
            }
            (file.encoding, file.wide) = (done.chunk.encoding, done.chunk.wide);
            Ok::<_, CommandError>(())
        })?;
        file.damage = notices.0.iter().find(|notice| notice.is_failure()).map(Notice::to_string);
        if file.games.is_empty() && file.damage.is_some() {
            return Err(CommandError::Unreadable(notices.0));
        }
        if is_epd(path) {
            file.damage = Some("it is EPD, which holds no games".into());
        }
        if file.has_english_letters() {
            file.options.language = Language::English;
        }
        Ok((file, notices.0))
    }

    /// Someone who types German letters still keeps files in the standard's, and adding the one
    /// kind to the other would spoil the file.
    fn has_english_letters(&self) -> bool {
        let valid_in = |language| {
            let mut options = self.reading();
            options.language = language;
            let mut verifier = Verifier::new(options);
            let texts = (0..self.len().min(GAMES_FOR_LETTERS)).map(|index| self.text(index));
            let is_valid = |text: &&[u8]| {
                verifier.game(text, &mut ());
                verifier.report.status == Status::Valid
            };
            texts.filter(is_valid).count()
        };
        let named = self.options.language;
        named == Language::English || {
            let english = valid_in(Language::English);
            english == self.len().min(GAMES_FOR_LETTERS) || english > valid_in(named)
        }
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// How the games' texts are read.
    pub fn reading(&self) -> Options {
        self.options.with_encoding(self.encoding)
    }

    pub fn text(&self, index: usize) -> &[u8] {
        self.games.get(index).map_or(&[], |range| &self.bytes[range.clone()])
    }

    pub fn game(&self, index: usize) -> Result<Game, CommandError> {
        // The start of a game beyond the limit is all that was read of it.
        if self.text(index).len() > MAX_GAME_BYTES - 8192 {
            return Err(CommandError::TooLong(index + 1));
        }
        Ok(plycheck_pgn::game::read_game_as_written(
            self.text(index),
            &mut Verifier::new(self.reading()),
        ))
    }

    /// The tags of every game.
    pub fn all_tags(&self) -> impl Iterator<Item = GameTags<'_>> {
        let mut parser = Parser::new(self.options.language);
        (0..self.len())
            .map(move |index| GameTags::read(self.text(index), self.encoding, &mut parser))
    }

    pub(super) fn players(&self) -> BTreeSet<String> {
        let all_tags = self.all_tags().take(MOST_GAMES_FOR_NAMES);
        let names = all_tags.flat_map(|head| [head.get(TagName::White), head.get(TagName::Black)]);
        names.filter(|name| !matches!(name.as_str(), "" | "?")).collect()
    }

    /// The encoding of `text`, if it has to be guessed and is not UTF-8.
    pub(super) fn guess(&self, text: &[u8]) -> Option<Encoding> {
        let is_guess = self.options.encoding.is_none() && self.wide.is_none();
        self.encoding.filter(|_| is_guess && str::from_utf8(text).is_err())
    }

    /// This file as the location of `game`, which it has at `index`.
    pub fn location(&self, index: usize, game: &Game) -> FileLocation {
        let text = self.text(index);
        let head = GameTags::read(text, self.encoding, &mut Parser::new(self.options.language));
        FileLocation {
            path: self.path.clone(),
            options: self.options,
            index,
            version: Some(Arc::new(StoredVersion::new(game, self.text_hashes().collect()))),
            fingerprint: Fingerprint { text: xxh3_64(text), pairing: head.pairing() },
            guess: self.guess(text),
            stamp: self.stamp.clone(),
            pgn: as_saved(game),
        }
    }

    fn text_hashes(&self) -> impl Iterator<Item = u64> {
        (0..self.len()).map(|index| xxh3_64(self.text(index)))
    }

    /// Looks for the game that this file held.
    pub fn locate(&self, location: &FileLocation) -> GameLookup {
        let mut places = std::iter::once(location.index).chain(0..self.len());
        let is_intact = |&index: &usize| xxh3_64(self.text(index)) == location.fingerprint.text;
        if let Some(index) = places.find(is_intact) {
            return GameLookup::Intact(index);
        }
        let Some(version) = &location.version else { return GameLookup::Gone };
        // A game that was there beside it is another one, however alike they are.
        let others: HashSet<u64> = version.file_texts.iter().copied().collect();
        let is_version = |(index, (head, text)): &(usize, (GameTags<'_>, u64))| {
            head.pairing() == location.fingerprint.pairing
                && !others.contains(text)
                && self.game(*index).is_ok_and(|game| version.has_become(&game, self.len()))
        };
        let mut versions = self.all_tags().zip(self.text_hashes()).enumerate().filter(is_version);
        match (versions.next(), versions.next()) {
            (Some((only, _)), None) => GameLookup::Changed(only),
            _ => GameLookup::Gone,
        }
    }
}
