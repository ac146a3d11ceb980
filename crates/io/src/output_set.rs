//! All the files that one run writes, which appear together or not at all.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::addition::Addition;
use crate::batch::{Batch, LossFlag};
use crate::error::{WriteErrorKind, cannot_write};
use crate::lock::FileLock;
use crate::output::{Output, Replacement, temporary_beside, unfinished};
use crate::packing::Packing;
use crate::paths::{self, FileId, FileVersion, file_id};
use crate::signature::is_database;

/// Formats that people ask for and that are not written. A file of that name would not open.
const FOREIGN_FORMATS: [&str; 26] = [
    "pdf", "xlsx", "xls", "ods", "docx", "doc", "odt", "rtf", "epub", "tex", "xml", "png", "jpg",
    "jpeg", "webp", "mp4", "cbh", "cbv", "si4", "si5", "feather", "arrow", "tsv", "npy", "sqlite",
    "tar",
];
/// Formats that some command writes, and that are not PGN.
const OWN_FORMATS: [&str; 15] = [
    "json", "jsonl", "ndjson", "csv", "parquet", "html", "htm", "svg", "gif", "epd", "fen", "bin",
    "trf", "san", "uci",
];

/// The files that a run reads, and so must not write.
#[derive(Default)]
pub struct Protected {
    files: BTreeSet<FileId>,
    stdin: Option<same_file::Handle>,
}

impl Protected {
    /// The files that `paths` stand for.
    pub fn new(paths: &[PathBuf]) -> Protected {
        let mut protected = Protected::default();
        for input in paths::expand(paths).into_iter().flatten() {
            match input.is_stdin() {
                true => protected.stdin = same_file::Handle::stdin().ok(),
                false => protected.files.extend(file_id(&input.path)),
            }
        }
        protected
    }

    /// Whether `path` leads to one of them.
    pub fn holds(&self, path: &Path) -> bool {
        file_id(path).is_some_and(|file| self.files.contains(&file))
            || (self.stdin.is_some() && self.stdin == same_file::Handle::from_path(path).ok())
    }
}

/// Owns every file of a run. Each is written under a temporary name, and [`OutputSet::commit`] puts
/// all in place at once. If some input was lost, it does so only where none of them exists yet, so
/// that a cut-off download can be salvaged and never costs what an earlier run wrote.
#[derive(Default)]
pub struct OutputSet {
    inputs: Vec<PathBuf>,
    protected: OnceCell<Protected>,
    /// Inputs that may be appended to, and not replaced.
    references: Protected,
    loss: LossFlag,
    closed: Vec<Replacement>,
    /// The files that are extended, as they were when their bytes were copied.
    extended: Vec<(PathBuf, Option<FileVersion>)>,
    obsolete: Vec<PathBuf>,
    lock: Option<FileLock>,
}

impl OutputSet {
    /// For a run that reads `batch`, or clones of it.
    pub fn new(batch: &Batch) -> OutputSet {
        OutputSet { inputs: batch.paths.clone(), loss: batch.loss.clone(), ..OutputSet::default() }
    }

    /// Keeps further files that the run reads from being replaced.
    pub fn protecting(self, references: &[PathBuf]) -> OutputSet {
        OutputSet { references: Protected::new(references), ..self }
    }

    /// Keeps other writers of `path` waiting until the commit. Take it before reading that file.
    pub fn lock(&mut self, path: &Path) -> io::Result<()> {
        self.lock = Some(FileLock::acquire(path)?);
        Ok(())
    }

    /// Whether `path` is one of the files that the run reads.
    pub fn is_input(&self, path: &Path) -> bool {
        self.reads(path) || self.references.holds(path)
    }

    fn reads(&self, path: &Path) -> bool {
        path.is_file() && self.protected.get_or_init(|| Protected::new(&self.inputs)).holds(path)
    }

    /// Starts a file.
    pub fn create(&self, path: &Path) -> io::Result<Output> {
        match self.is_input(path) {
            true => Err(WriteErrorKind::IsInput),
            false => require_no_database(path).and_then(|()| self.open(path, false)),
        }
        .map_err(|kind| cannot_write(path, kind))
    }

    /// Starts a file that can only hold PGN.
    pub fn create_pgn(&self, path: &Path) -> io::Result<Output> {
        match named_among(path, &OWN_FORMATS) {
            Some(extension) => Err(cannot_write(path, WriteErrorKind::OnlyPgn(extension))),
            None => self.create(path),
        }
    }

    /// Starts the one kind of file that may replace a database.
    pub fn create_database(&self, path: &Path) -> io::Result<Output> {
        let other_format = named_among(path, &OWN_FORMATS).or(named_among(path, &["pgn"]));
        match other_format.filter(|_| !is_database(path)) {
            _ if self.is_input(path) => Err(WriteErrorKind::IsInput),
            Some(extension) => Err(WriteErrorKind::OnlyDatabase(extension)),
            None => self.open(path, false),
        }
        .map_err(|kind| cannot_write(path, kind))
    }

    /// Adds to a database that starts with `header`, from the offset `end` on. That is committed by
    /// itself, and not with the files of this set.
    pub fn add_to_database(&self, path: &Path, header: &[u8], end: u64) -> io::Result<Addition> {
        match self.is_input(path) {
            true => Err(WriteErrorKind::IsInput),
            false => paths::require_all(&self.inputs).map_err(WriteErrorKind::MissingInput),
        }
        .and_then(|()| Addition::open(path, header, end, self.loss.clone()))
        .map_err(|kind| cannot_write(path, kind))
    }

    /// Starts a file with the bytes that `path` holds. A packed file gains a frame.
    pub fn append(&mut self, path: &Path) -> io::Result<Output> {
        self.extended.push((path.to_owned(), FileVersion::of(path)));
        match self.reads(path) {
            true => Err(WriteErrorKind::IsInput),
            false => require_no_database(path).and_then(|()| self.open(path, true)),
        }
        .map_err(|kind| cannot_write(path, kind))
    }

    fn open(&self, path: &Path, keeps_contents: bool) -> Result<Output, WriteErrorKind> {
        match (Packing::of(path), named_among(path, &FOREIGN_FORMATS)) {
            _ if path.as_os_str() == "-" => return Err(WriteErrorKind::StandardOutput),
            (Some(Packing::Zip), _) => return Err(WriteErrorKind::Packing(".zip")),
            (Some(Packing::Unknown(extension)), _) => {
                return Err(WriteErrorKind::Packing(extension));
            }
            (_, Some(extension)) => return Err(WriteErrorKind::ForeignFormat(extension)),
            _ => {}
        }
        // The commit would be refused, so a misspelt name need not cost the whole run.
        if path.is_file() {
            paths::require_all(&self.inputs).map_err(WriteErrorKind::MissingInput)?;
        }
        Output::open(path, keeps_contents)
    }

    /// Takes back a file that is whole. It holds no handle from then on.
    pub fn close(&mut self, output: Output) -> io::Result<()> {
        self.closed.extend(output.close()?);
        Ok(())
    }

    /// Has the commit remove a file that an earlier run left.
    pub fn remove(&mut self, path: PathBuf) {
        self.obsolete.push(path);
    }

    /// Says that the run was stopped, or lost input in a way that its batch does not know of.
    pub fn mark_incomplete(&self) {
        self.loss.set();
    }

    /// Closes the last file, and commits.
    pub fn commit_with(mut self, output: Output) -> io::Result<()> {
        self.close(output)?;
        self.commit()
    }

    /// Puts all the closed files in place. After an error, or without this, every file that was
    /// there before is as it was.
    pub fn commit(self) -> io::Result<()> {
        let targets = || self.closed.iter().map(|file| &file.target).chain(&self.obsolete);
        if let Some(path) = targets().find(|path| self.loss.is_set() && path.exists()) {
            return Err(cannot_write(path, WriteErrorKind::Incomplete));
        }
        if let Some((path, _)) =
            self.extended.iter().find(|(path, old)| FileVersion::of(path) != *old)
        {
            return Err(cannot_write(path, WriteErrorKind::Changed));
        }
        let mut unfinished = unfinished();
        let needs_undo = targets().nth(1).is_some();
        let replaced = self.closed.into_iter().map(|file| (file.target, Some(file.temporary)));
        let mut undos = Vec::new();
        for (target, new) in replaced.chain(self.obsolete.into_iter().map(|path| (path, None))) {
            undos.extend(needs_undo.then(|| Undo::of(&target)));
            let done = match new {
                Some(new) => {
                    unfinished.remove(&*new);
                    new.persist(&target).map_err(|failure| failure.error)
                }
                None => fs::remove_file(&target),
            };
            if let Err(error) = done {
                undos.into_iter().for_each(Undo::apply);
                return Err(cannot_write(&target, error));
            }
        }
        Ok(())
    }
}

/// How to take back the change to one file, if a later one fails: Windows does not replace a table
/// that is open in a spreadsheet, say.
enum Undo {
    Remove(PathBuf),
    Restore(TempPath, PathBuf),
    /// The disk has no hard links.
    Impossible,
}

impl Undo {
    fn of(target: &Path) -> Undo {
        match temporary_beside(target, |link| fs::hard_link(target, link)) {
            Ok(((), old)) => Undo::Restore(old, target.to_owned()),
            Err(_) if target.exists() => Undo::Impossible,
            Err(_) => Undo::Remove(target.to_owned()),
        }
    }

    /// The first error is the one to report, so its own are dropped.
    fn apply(self) {
        match self {
            Undo::Remove(path) => drop(fs::remove_file(path)),
            Undo::Restore(old, path) => drop(old.persist(path)),
            Undo::Impossible => {}
        }
    }
}

/// A database may be the only copy of its games, and a file that is only named like one would not open.
fn require_no_database(path: &Path) -> Result<(), WriteErrorKind> {
    match named_among(path, &["db"]) {
        _ if is_database(path) => Err(WriteErrorKind::IsDatabase),
        Some(_) => Err(WriteErrorKind::NamedDatabase),
        None => Ok(()),
    }
}

fn named_among(path: &Path, formats: &[&'static str]) -> Option<&'static str> {
    let extension = Packing::inner_extension(path)?;
    formats.iter().copied().find(|format| *format == extension)
}

/// Writes `bytes` as the whole of a file, which appears at once.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let files = OutputSet::default();
    let mut output = files.create(path)?;
    output.write_all(bytes)?;
    files.commit_with(output)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(folder: &Path) -> Vec<(String, String)> {
        let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let named = |path: PathBuf| {
            let text = fs::read_to_string(&path).unwrap_or_default();
            (path.file_name().unwrap().to_string_lossy().into_owned(), text)
        };
        BTreeSet::from_iter(entries.map(named)).into_iter().collect()
    }

    #[test]
    fn a_file_that_cannot_be_put_in_place_takes_the_others_back() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["a", "b", "c"].map(|name| folder.path().join(name));
        fs::write(&old, "old").unwrap();
        let mut files = OutputSet::default();
        for path in [&old, &new, &blocked] {
            let mut output = files.create(path).unwrap();
            output.write_all(b"new").unwrap();
            files.close(output).unwrap();
        }
        fs::create_dir(&blocked).unwrap();
        assert!(files.commit().is_err());
        assert_eq!(contents(folder.path()), [("a".into(), "old".into()), ("c".into(), "".into())]);
    }

    #[test]
    fn a_file_that_someone_else_extended_meanwhile_keeps_their_text() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        let mut files = OutputSet::default();
        let output = files.append(&path).unwrap();
        fs::write(&path, "old, and theirs").unwrap();
        assert!(files.commit_with(output).is_err());
        assert_eq!(contents(folder.path()), [("a".into(), "old, and theirs".into())]);
    }

    #[test]
    fn writers_that_start_with_no_file_lose_no_change() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let add_one = || {
            let mut files = OutputSet::default();
            files.lock(&path).unwrap();
            let mut output = files.append(&path).unwrap();
            output.write_all(b"x").unwrap();
            files.commit_with(output).unwrap();
        };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| (0..5).for_each(|_| add_one()));
            }
        });
        assert_eq!(contents(folder.path()), [("a".into(), "x".repeat(40))]);
    }
}
