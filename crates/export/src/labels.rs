//! The names of the files of a split.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use plycheck_io::Packing;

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

/// The files beside `path` that are named like its parts, with a label that `could_be` one and is
/// not among those `written`.
pub(crate) fn stale(path: &Path, written: &[String], could_be: fn(&str) -> bool) -> Vec<PathBuf> {
    let (start, ending) = affixes(path);
    let (start, ending) = (start.to_string_lossy(), ending.to_string_lossy());
    let written: FxHashSet<&str> = written.iter().map(String::as_str).collect();
    let is_stale = |name: &OsString| {
        let name = name.to_string_lossy();
        let label = name.strip_prefix(&*start).and_then(|rest| rest.strip_suffix(&*ending));
        label.is_some_and(|label| could_be(label) && !written.contains(label))
    };
    let entries = std::fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
    let names: BTreeSet<_> = entries.map(|entry| entry.file_name()).filter(is_stale).collect();
    names.into_iter().map(|name| path.with_file_name(name)).collect()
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
