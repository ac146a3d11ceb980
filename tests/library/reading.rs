//! The ways into the library agree with each other.

use plycheck::{Code, Entry, Game, HeaderEntry, Reader};

use crate::games::{random_file, read};

/// Long enough for several chunks, with a title and a broken game in the last.
fn long_file() -> String {
    format!(
        "{}\nRound two\n\n[White \"É\"]\n1. e4 e5 2. Nf4 Nc6 *\n",
        random_file(6, 40).repeat(12)
    )
}

#[test]
fn headers_are_those_of_the_records() {
    let file = long_file();
    let (records, mut strays) = (read(&file), 0);
    let mut records = records.iter();
    for entry in Reader::new(file.as_bytes()).headers() {
        let HeaderEntry::Game(header) = entry.unwrap() else {
            strays += 1;
            continue;
        };
        let record = records.next().unwrap();
        assert_eq!((header.number(), header.line()), (record.number(), record.line()));
        assert_eq!((header.offset(), header.bytes()), (record.offset(), record.bytes()));
        assert!(header.tags().any(|(name, _)| name == "White"));
        assert!(header.tags().all(|(name, value)| record.tag(&name) == Some(value)));
        if records.len() < 3 {
            assert_eq!(header.check().report().findings, record.report().findings);
        }
    }
    assert_eq!((records.len(), strays), (0, 1));
}

#[test]
fn byte_ranges_count_from_the_start_of_the_file() {
    let (file, mut marked) = (long_file(), Vec::new());
    assert!(file.len() > 300_000);
    for entry in Reader::new(file.as_bytes()).without_suggestions() {
        let findings = match entry.unwrap() {
            Entry::Game(record) => record.report().findings.clone(),
            Entry::Finding(finding) => vec![*finding],
            _ => continue,
        };
        let wanted =
            findings.iter().filter(|it| matches!(it.code, Code::StrayText | Code::IllegalMove));
        marked.extend(wanted.map(|finding| finding.byte_range()));
    }
    let texts: Vec<_> = marked.iter().map(|at| &file[at.start as usize..at.end as usize]).collect();
    assert_eq!(texts, ["Round two", "Nf4"]);
}

#[test]
fn a_string_must_be_one_valid_game() {
    for (text, code, line) in [
        ("", Code::NotPgn, 1),
        ("A title\n1. e4 *", Code::NotPgn, 1),
        ("\n\n1. e4\ne4 *", Code::IllegalMove, 4),
        ("1. e4 *\n1. d4 *", Code::StrayText, 2),
        ("1. e4 * and more", Code::StrayText, 1),
        ("[Variant \"Bughouse\"] 1. e4 *", Code::UnsupportedVariant, 1),
    ] {
        let error = text.parse::<Game>().unwrap_err();
        assert_eq!((error.finding().code, error.finding().line), (code, line), "{text}");
    }
    assert!("\u{FEFF}[White \"É\"]\n\n1. e4\n\n".parse::<Game>().is_ok());
}
