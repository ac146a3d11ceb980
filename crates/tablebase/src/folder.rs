//! The tables of some folders, each opened when it is first needed.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use crate::error::{ProbeError, TableError, TableErrorKind};
use crate::material::Material;
use crate::table::{Table, TableKind};

/// Syzygy tables, which clones and threads share. The default has none, and knows no position.
#[derive(Clone, Default)]
pub struct Tablebases(Option<Arc<TableFiles>>);

#[derive(Default)]
struct TableFiles {
    folders: OsString,
    files: FxHashMap<(Material, TableKind), TableFile>,
    most_men: u32,
    /// What has been wrong with tables since that was last asked.
    errors: Mutex<Vec<TableError>>,
}

struct TableFile {
    path: PathBuf,
    table: OnceLock<Result<Table, TableErrorKind>>,
}

impl fmt::Debug for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tablebases").field(&self.folders()).finish()
    }
}

fn named_like_table(path: &Path) -> Option<(Material, TableKind)> {
    let extension = path.extension()?;
    let kind = TableKind::ALL.into_iter().find(|it| extension.eq_ignore_ascii_case(it.extension()));
    Some((Material::parse(path.file_stem()?.to_str()?)?.normalized(), kind?))
}

impl Tablebases {
    /// The tables in a folder and in those directly inside it. Several folders are joined as in
    /// `PATH`.
    ///
    /// # Errors
    /// If a folder cannot be read or has no table.
    pub fn open(folders: impl AsRef<OsStr>) -> Result<Tablebases, TableError> {
        let mut found = TableFiles { folders: folders.as_ref().into(), ..TableFiles::default() };
        for folder in std::env::split_paths(&folders) {
            let wrong = |kind| TableError { path: folder.clone(), kind };
            folder.read_dir().map_err(|error| wrong(error.into()))?;
            let walk = WalkDir::new(&folder).max_depth(2).follow_links(true).sort_by_file_name();
            let paths = walk.into_iter().flatten().map(walkdir::DirEntry::into_path);
            let mut tables =
                paths.filter_map(|path| Some((named_like_table(&path)?, path))).peekable();
            tables.peek().ok_or_else(|| wrong(TableErrorKind::NoTables))?;
            for (name, path) in tables {
                found.most_men = found.most_men.max(name.0.men() as u32);
                found.files.entry(name).or_insert(TableFile { path, table: OnceLock::new() });
            }
        }
        Ok(Tablebases(Some(Arc::new(found))))
    }

    /// The folders as they were named, if there are any.
    pub fn folders(&self) -> Option<&OsStr> {
        self.0.as_ref().map(|found| &*found.folders)
    }

    /// Whether there are no tables.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// How many men the largest table has, kings included.
    #[inline]
    pub fn most_men(&self) -> u32 {
        self.0.as_ref().map_or(0, |found| found.most_men)
    }

    /// The tables that have turned out to be unusable since the last call.
    pub fn take_errors(&self) -> Vec<TableError> {
        let Some(found) = &self.0 else { return Vec::new() };
        let mut errors = found.errors.lock().unwrap_or_else(PoisonError::into_inner);
        errors.sort_by(|a, b| a.path.cmp(&b.path));
        std::mem::take(&mut errors)
    }

    /// What `read` finds in a table. If it finds nothing, the table is damaged.
    pub(crate) fn read<T>(
        &self,
        material: Material,
        kind: TableKind,
        read: impl FnOnce(&Table) -> Option<T>,
    ) -> Result<T, ProbeError> {
        let (found, named) =
            (self.0.as_ref().ok_or(ProbeError::NoTablebases)?, material.normalized());
        let missing = || ProbeError::Missing(format!("{named}.{}", kind.extension()));
        let TableFile { path, table } = found.files.get(&(named, kind)).ok_or_else(missing)?;
        let kind = match table.get_or_init(|| Table::open(path, named, kind)).as_ref().map(read) {
            Ok(Some(value)) => return Ok(value),
            Ok(None) => TableErrorKind::Damaged,
            Err(kind) => kind.clone(),
        };
        let error = TableError { path: path.clone(), kind };
        let mut errors = found.errors.lock().unwrap_or_else(PoisonError::into_inner);
        if !errors.contains(&error) {
            errors.push(error.clone());
        }
        Err(error.into())
    }
}
