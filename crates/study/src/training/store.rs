//! The file that keeps the progress of the user and of their pupils.
//!
//! It is JSON with a version. Every change reads it afresh under a lock and replaces it whole, so
//! that two programs at once lose nothing of each other's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use plycheck_io::{FileLock, replace_file};
use plycheck_query::matching::fold;
use serde::{Deserialize, Serialize};

use super::progress::{RepertoireFile, TrainingProgress};
use crate::error::ProgressError;

const FILE_NAME: &str = "progress.json";
const VERSION: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct ProgressFile {
    version: u32,
    #[serde(flatten)]
    own: TrainingProgress,
    #[serde(default)]
    pupils: BTreeMap<String, TrainingProgress>,
}

impl ProgressFile {
    fn read(path: &Path) -> Result<ProgressFile, ProgressError> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        #[derive(Deserialize)]
        struct OnlyInVersion1 {
            repertoire: Option<RepertoireFile>,
        }
        let bytes = match fs::read(path) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Err(cause) => return Err(ProgressError::Unreadable { path: path.to_owned(), cause }),
        };
        let damaged = |cause| ProgressError::Damaged { path: path.to_owned(), cause };
        let Head { version } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if !(1..=VERSION).contains(&version) {
            return Err(ProgressError::Newer { path: path.to_owned(), version });
        }
        let mut file: ProgressFile = serde_json::from_slice(&bytes).map_err(damaged)?;
        if version == 1 {
            let OnlyInVersion1 { repertoire } = serde_json::from_slice(&bytes).map_err(damaged)?;
            file.own.repertoires.extend(repertoire);
            file.own.recover_missed_puzzles();
        }
        Ok(file)
    }

    /// How the file spells a pupil's name.
    fn spelling(&self, name: &str) -> Option<&String> {
        self.pupils.keys().find(|known| fold(known) == fold(name))
    }

    fn learner(&mut self, pupil: Option<&str>) -> &mut TrainingProgress {
        let Some(name) = pupil else { return &mut self.own };
        let name = self.spelling(name).map_or(name, String::as_str).to_owned();
        self.pupils.entry(name).or_default()
    }
}

/// One learner's progress, and the file that keeps it.
pub struct ProgressStore {
    path: Option<PathBuf>,
    file: ProgressFile,
    /// `None` for the user.
    pupil: Option<String>,
    save_error: Option<ProgressError>,
    has_failed: bool,
}

impl ProgressStore {
    /// Reads the file in `folder`, if there is one. Without a folder, nothing outlasts the store.
    pub fn open(folder: Option<&Path>) -> Result<ProgressStore, ProgressError> {
        let path = folder.map(|folder| folder.join(FILE_NAME));
        let file = path.as_deref().map(ProgressFile::read).transpose()?.unwrap_or_default();
        Ok(ProgressStore { path, file, pupil: None, save_error: None, has_failed: false })
    }

    /// The store of this pupil, who may be new, or else of the user.
    pub fn for_pupil(mut self, name: Option<&str>) -> ProgressStore {
        let name = name.map(str::trim);
        self.file.learner(name);
        self.pupil = name.and_then(|name| self.file.spelling(name)).cloned();
        self
    }

    /// Whose it is, if not the user's.
    pub fn pupil(&self) -> Option<&str> {
        self.pupil.as_deref()
    }

    /// Every pupil with their progress, by name.
    pub fn pupils(&self) -> impl Iterator<Item = (&str, &TrainingProgress)> {
        self.file.pupils.iter().map(|(name, progress)| (name.as_str(), progress))
    }

    /// Whether there is a pupil of this name, in any letter case and with or without accents.
    pub fn has_pupil(&self, name: &str) -> bool {
        self.file.spelling(name.trim()).is_some()
    }

    /// Takes in what others have saved since, if the file can still be read.
    pub fn reload(&mut self) {
        if let Some(Ok(file)) = self.path.as_deref().map(ProgressFile::read) {
            self.file = file;
            self.file.learner(self.pupil.as_deref());
        }
    }

    /// Writes the learner into the file, though they may have done nothing yet.
    pub fn enrol(&mut self) {
        self.update(|_| {});
    }

    /// Deletes all that is kept about a pupil.
    pub fn remove_pupil(&mut self, name: &str) {
        self.update_file(|file| file.pupils.retain(|known, _| fold(known) != fold(name.trim())));
    }

    /// As it stood at the last change.
    pub fn progress(&self) -> &TrainingProgress {
        let pupil = self.pupil.as_deref().and_then(|name| self.file.spelling(name));
        pupil.and_then(|name| self.file.pupils.get(name)).unwrap_or(&self.file.own)
    }

    /// Puts a repertoire on the learner's list, or at its end, and says whether it is new there.
    pub fn add_repertoire(&mut self, added: &RepertoireFile) -> bool {
        let is_other = |known: &RepertoireFile| !known.is_at(&added.path);
        let is_new = self.progress().repertoires.iter().all(is_other);
        // A name that is not Unicode has no form in JSON.
        let path = std::path::absolute(&added.path).ok().filter(|path| path.to_str().is_some());
        let Some(added) = path.map(|path| RepertoireFile { path, ..*added }) else { return false };
        if self.progress().repertoires.last() != Some(&added) {
            self.update(|progress| {
                progress.repertoires.retain(is_other);
                progress.repertoires.push(added.clone());
            });
        }
        is_new
    }

    /// Takes a repertoire off the list, by its path or else by its file's name, and returns its path.
    pub fn remove_repertoire(&mut self, path: &Path) -> Option<PathBuf> {
        let known = &self.progress().repertoires;
        let by_name = || known.iter().rfind(|known| known.path.ends_with(path));
        let path = known.iter().find(|known| known.is_at(path)).or_else(by_name)?.path.clone();
        self.update(|progress| progress.repertoires.retain(|known| known.path != path));
        Some(path)
    }

    /// Why progress could not be saved, if that has happened since the last call.
    pub fn take_save_error(&mut self) -> Option<ProgressError> {
        self.save_error.take()
    }

    /// Changes the learner's progress and saves it.
    pub(super) fn update(&mut self, mut change: impl FnMut(&mut TrainingProgress)) {
        let pupil = self.pupil.clone();
        self.update_file(|file| change(file.learner(pupil.as_deref())));
    }

    /// If saving fails the training goes on, and the first error is kept.
    fn update_file(&mut self, mut change: impl FnMut(&mut ProgressFile)) {
        match self.path.as_deref().map(|path| change_file(path, &mut change)) {
            Some(Ok(file)) => self.file = file,
            unsaved => {
                change(&mut self.file);
                if let Some(Err(save_error)) = unsaved
                    && !std::mem::replace(&mut self.has_failed, true)
                {
                    self.save_error = Some(save_error);
                }
            }
        }
    }
}

fn change_file(
    path: &Path,
    change: impl FnOnce(&mut ProgressFile),
) -> Result<ProgressFile, ProgressError> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let _lock = FileLock::acquire(path)?;
    let mut file = ProgressFile { version: VERSION, ..ProgressFile::read(path)? };
    change(&mut file);
    replace_file(path, &serde_json::to_vec(&file).map_err(io::Error::from)?)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use plycheck_chess::{Color, Position};

    use super::*;
    use crate::games::games_of;
    use crate::puzzles::Puzzle;
    use crate::testing::repertoire;
    use crate::training::Workload;

    const VERSION_1: &str = include_str!("../../../../fixtures/formats/progress-1.json");
    const VERSION_2: &str = include_str!("../../../../fixtures/formats/progress-2.json");

    fn opened(text: &str) -> (ProgressStore, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(FILE_NAME), text).unwrap();
        (ProgressStore::open(Some(folder.path())).unwrap(), folder)
    }

    fn then() -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000)
    }

    #[test]
    fn each_format_opens_whole_and_outlasts_a_change() {
        for sample in [VERSION_1, VERSION_2] {
            let (mut store, folder) = opened(sample);
            store.enrol();
            let store = ProgressStore::open(Some(folder.path())).unwrap();
            let lines = [repertoire("1. e4 e5 2. Nf3 Nc6 3. Bb5 *", Some(Color::White))];
            let (progress, next) = (store.progress(), Some(Duration::from_secs(3600)));
            let workload = Workload { positions: 3, due: 2, new: 1, next };
            assert_eq!((progress.workload(&lines, then()), progress.rating()), (workload, 1100));
            assert!(progress.has_solved(&"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1".parse().unwrap()));
        }
    }

    #[test]
    fn format_1_keeps_its_repertoire_and_its_missed_puzzles_fall_due() {
        let missed = games_of(crate::PUZZLES)[0].positions().next().unwrap().epd();
        let more = format!(
            r#""repertoire":{{"path":"/a.pgn","side":"black"}},"puzzles":{{"{missed}":false,"#
        );
        let (store, _folder) = opened(&VERSION_1.replace(r#""puzzles":{"#, &more));
        let last = RepertoireFile { path: "/a.pgn".into(), side: Some(Color::Black) };
        assert_eq!(store.progress().repertoires(), [last]);
        assert_eq!(store.progress().due(&[], then()).puzzles, 1);
    }

    #[test]
    fn format_2_is_written_back_as_it_was_and_keeps_pupils_apart() {
        let (mut store, folder) = opened(VERSION_2);
        store.enrol();
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        let written = fs::read_to_string(folder.path().join(FILE_NAME)).unwrap();
        assert_eq!(json(&written), json(VERSION_2));
        assert_eq!(store.progress().due(&[], then()).mistakes, 1);
        let pupil = store.for_pupil(Some("zoe"));
        let due = pupil.progress().due(&[], then());
        assert_eq!((pupil.pupil(), due.mistakes, due.puzzles), (Some("Zoë"), 0, 1));
    }

    #[test]
    fn writers_at_the_same_time_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let open = || ProgressStore::open(Some(folder.path())).unwrap();
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let mut store = open();
                scope.spawn(move || {
                    for position in (0..5).filter_map(|at| Position::chess960(5 * writer + at)) {
                        let puzzle = Puzzle { game: plycheck_pgn::game::Game::new(position) };
                        store.update(|progress| _ = progress.record_puzzle(&puzzle, None, true));
                    }
                });
            }
        });
        assert_eq!(open().progress().puzzles.len(), 20);
    }

    #[test]
    fn a_file_that_is_damaged_or_newer_is_named_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = ProgressStore::open(Some(folder.path())).unwrap();
        let first = store.progress().rating();
        for (text, message) in [("{\"version\":1,", "is damaged"), ("{\"version\":3}", "newer")] {
            fs::write(folder.path().join(FILE_NAME), text).unwrap();
            let error = ProgressStore::open(Some(folder.path())).err().unwrap();
            assert!(error.to_string().contains(message), "{error}");
            store.update(|progress| progress.rating += 1);
            assert_eq!(fs::read_to_string(folder.path().join(FILE_NAME)).unwrap(), text);
        }
        assert!(store.take_save_error().is_some());
        assert_eq!(store.progress().rating(), first + 2);
    }
}
