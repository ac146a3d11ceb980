//! The names of the files of a split.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use plycheck_io::Packing;
use plycheck_pgn::reader::{HeaderEntry, Reader};

/// The most characters that a tag's value adds to a name, before any number.
const LONGEST: usize = 50;

/// For each of some different values, a different part of a file name, which can name no other
/// folder. Labels differ in more than letter case, which many disks ignore.
pub(crate) fn labels(values: &[&str]) -> Vec<String> {
    let spellings: Vec<Vec<char>> = values.iter().map(|value| spelling(value)).collect();
    let start = |letters: &[char]| String::from_iter(letters.iter().take(LONGEST));
    let mut sharers = FxHashMap::<String, usize>::default();
    for letters in &spellings {
        *sharers.entry(start(letters).to_lowercase()).or_default() += 1;
    }
    let mut uses = FxHashMap::<String, usize>::default();
    let label = |letters: &Vec<char>| {
        let mut label = start(letters);
        // Long values that start alike mostly differ at the end.
        if letters.len() > LONGEST && sharers[&label.to_lowercase()] > 1 {
            let (head, tail) = (&letters[..LONGEST / 2], &letters[letters.len() - LONGEST / 2..]);
            label = format!("{}--{}", String::from_iter(head), String::from_iter(tail));
        }
        let uses = uses.entry(label.to_lowercase()).or_default();
        *uses += 1;
        if *uses == 1 { label } else { format!("{label}-{uses}") }
    };
    spellings.iter().map(label).collect()
}

fn spelling(value: &str) -> Vec<char> {
    let words = value.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "unknown".into() } else { words.join("_") }.chars().collect()
}

/// What stands before the label and after it: `out-` and `.pgn.zst` for `out.pgn.zst`.
fn affixes(path: &Path) -> (OsString, OsString) {
    let (mut stem, mut ending) = (path.to_owned(), OsString::new());
    for _ in 0..1 + usize::from(Packing::of(path).is_some()) {
        if let Some(extension) = stem.extension() {
            ending = [".".as_ref(), extension, &ending].into_iter().collect();
            stem.set_extension("");
        }
    }
    let mut start = stem.file_name().unwrap_or_default().to_owned();
    start.push("-");
    (start, ending)
}

/// `out-LABEL.pgn.zst` for `out.pgn.zst`.
pub(crate) fn labelled(path: &Path, label: &str) -> PathBuf {
    let (start, ending) = affixes(path);
    path.with_file_name([&*start, label.as_ref(), &*ending].into_iter().collect::<OsString>())
}

/// The files beside `path` that are named like its parts, with their labels, but for those `written`.
pub(crate) fn other_parts(
    path: &Path,
    written: &[String],
) -> impl Iterator<Item = (String, PathBuf)> {
    let (start, ending) = affixes(path);
    let (start, ending) = (start.to_string_lossy(), ending.to_string_lossy());
    let written: FxHashSet<String> = written.iter().map(|label| label.to_lowercase()).collect();
    let label_of = |entry: std::fs::DirEntry| {
        let name = entry.file_name();
        let label = name.to_str()?.strip_prefix(&*start)?.strip_suffix(&*ending)?;
        (!written.contains(&label.to_lowercase())).then(|| label.to_owned())
    };
    let entries = std::fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
    let labels: BTreeSet<String> = entries.filter_map(label_of).collect();
    labels.into_iter().map(|label| (label.clone(), labelled(path, &label)))
}

/// Whether a split by `tag` would have put the first game of the file at `path` under `label`.
pub(crate) fn could_be_part(path: &Path, label: &str, tag: &str) -> bool {
    let Ok(text) = plycheck_io::open(path) else { return false };
    let mut headers = Reader::new(text).headers().map_while(Result::ok);
    let first = headers.find_map(|entry| match entry {
        HeaderEntry::Game(header) => Some(header.tag(tag).unwrap_or_default()),
        _ => None,
    });
    let start = |value: String| String::from_iter(spelling(&value).iter().take(LONGEST / 2));
    first.is_some_and(|value| label.to_lowercase().starts_with(&start(value).to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_are_spelt_alike_get_files_of_their_own() {
        let long = "World Rapid and Blitz Team Championship 2024 Final Stage";
        let (a, b, other) = (format!("{long} A"), format!("{long} B"), "x".repeat(60));
        assert_eq!(
            labels(&["180+2", "180-2", "", "*", "Unknown", "../../etc", &a, &b, &other]),
            [
                "180_2",
                "180_2-2",
                "unknown",
                "unknown-2",
                "Unknown-3",
                "etc",
                "World_Rapid_and_Blitz_Tea--onship_2024_Final_Stage_A",
                "World_Rapid_and_Blitz_Tea--onship_2024_Final_Stage_B",
                &other[..50],
            ]
        );
    }

    #[test]
    fn a_label_goes_before_the_format_and_the_packing() {
        for (path, part) in
            [("a/out.pgn.zst", "a/out-1.pgn.zst"), ("v1.2.pgn", "v1.2-1.pgn"), ("out", "out-1")]
        {
            assert_eq!(labelled(Path::new(path), "1"), Path::new(part));
        }
    }
}
