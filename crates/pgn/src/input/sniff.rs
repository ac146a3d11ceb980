//! Says what a file that is not PGN may be.

use crate::options::OptionSpelling;

/// What the file is, if it starts with binary data.
pub(super) fn binary(bytes: &[u8], spelling: OptionSpelling) -> Option<String> {
    const SIGNATURES: [(&[u8], &str); 13] = [
        (
            b"\x28\xB5\x2F\xFD",
            "is packed with zstd; give it a name that ends in .zst, or unpack it",
        ),
        (b"\x1F\x8B", "is packed with gzip; give it a name that ends in .gz, or unpack it"),
        (b"BZh91AY", "is packed with bzip2; give it a name that ends in .bz2, or unpack it"),
        (
            b"PK\x03\x04",
            "is a zip archive or an office document; an archive needs a name that ends in .zip",
        ),
        (b"\xFD7zXZ", "is packed with xz; unpack it first"),
        (b"7z\xBC\xAF", "is a 7-Zip archive; unpack it first"),
        (b"Rar!", "is a RAR archive; unpack it first"),
        (b"%PDF-", "is a PDF document; save the games as plain text"),
        (b"{\\rtf", "is rich text (RTF); save it as plain text"),
        (
            b"SQLite format",
            "is an SQLite database, perhaps an old one of plycheck's; a database must be a file of its own, and not packed",
        ),
        (b"\x89Plyc", "is a database, which must be a file of its own, and not packed"),
        (b"PAR1\x15", "is a Parquet table, which cannot be read as games"),
        (b"Scid", "may be a Scid database; export it as PGN from Scid"),
    ];
    let start = &bytes[..bytes.len().min(1024)];
    let controls = start.iter().filter(|&&byte| matches!(byte, 1..=8 | 14..=25 | 28..=31)).count();
    let signed = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature));
    let wide = |parity| {
        start.len() >= 8 && start.iter().skip(parity).step_by(2).take(8).all(|&byte| byte == 0)
    };
    let unmarked = |name| {
        format!("may be UTF-16 without a byte order mark; {}", spelling.advice("encoding", &[name]))
    };
    match signed {
        Some((b"Scid", _)) if controls == 0 => None,
        Some((_, kind)) => Some(kind.to_string()),
        None if wide(1) && !wide(0) => Some(unmarked("utf-16le")),
        None if wide(0) && !wide(1) => Some(unmarked("utf-16be")),
        None => (controls > 2 + start.len() / 50)
            .then(|| "starts with binary data; it may be packed, or a ChessBase file that must be exported as PGN".into()),
    }
}

/// Whether there is a game's tag in `bytes`, in any letter case, and in UTF-16 too.
pub fn holds_tags(bytes: &[u8]) -> bool {
    let plain: Vec<u8> =
        bytes.iter().filter(|&&byte| byte != 0).map(u8::to_ascii_lowercase).collect();
    [b"[event \"", b"[white \""].iter().any(|tag| memchr::memmem::find(&plain, *tag).is_some())
}

/// What a text that holds no game may be.
pub(super) fn gameless(bytes: &[u8]) -> &'static str {
    let start = bytes[..bytes.len().min(1024)].to_ascii_lowercase();
    let has = |text: &[u8]| memchr::memmem::find(&start, text).is_some();
    if has(b"<html") || has(b"<!doctype") {
        "is a web page and holds no game; the download may have failed"
    } else if has(b"git-lfs") {
        "is a Git LFS pointer and holds no game; run `git lfs pull`"
    } else if has(b"{\"") {
        "holds no game; it looks like JSON"
    } else {
        "holds no game: it has no tag like [Event \"…\"] and no moves like 1. e4"
    }
}
