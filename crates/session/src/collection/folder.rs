//! The PGN files of one folder, for a front end that may name no path.

use std::path::{Path, PathBuf};

use plycheck_export::Target;

/// Hidden files are left out, and so are links, which may lead out of the folder.
pub(super) fn pgn_names(folder: &Path) -> Vec<String> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.starts_with('.') && name.to_lowercase().contains(".pgn"))
        .filter(|name| Target::of_path(Path::new(name)) == Some(Target::Pgn))
        .collect();
    names.sort_by_cached_key(|name| name.to_lowercase());
    names
}

/// `stem.pgn` in `folder`, or else the first of `stem-2.pgn` and so on that does not exist.
pub(crate) fn free_pgn_name(folder: &Path, stem: &str) -> PathBuf {
    let (mut path, mut number) = (folder.join(format!("{stem}.pgn")), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = folder.join(format!("{stem}-{number}.pgn"));
    }
    path
}
