//! Puts a page together from the files in `assets`, under a policy that lets nothing else in.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::{PIECES, escape};

/// The texts of some files in one folder of `assets`.
macro_rules! assets {
    ($folder:literal: $($file:literal),+) => {
        &[$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $folder, "/", $file))),+]
    };
}
pub(crate) use assets;

const COMMON_STYLES: &[&str] = assets!("common": "page.css", "board.css", "screens.css");
const COMMON_SCRIPTS: &[&str] = assets!("common": "dom.js", "words.js", "board.js", "game-tree.js", "moves.js", "board-area.js");

/// What one page adds to the board that all have.
pub(crate) struct Page<'a> {
    pub title: &'a str,
    pub body: &'static str,
    pub style: &'static str,
    /// Modules, each after those that it imports.
    pub scripts: &'static [&'static str],
    /// Where the script may send requests, as a source of a Content Security Policy.
    pub connects_to: &'static str,
}

impl Page<'_> {
    /// The text before and after the JSON, if any, that the script finds in the element `data`.
    pub fn frame(&self) -> [String; 2] {
        let style = COMMON_STYLES.concat() + self.style;
        let script = joined(COMMON_SCRIPTS.iter().chain(self.scripts));
        let policy = format!(
            "default-src 'none'; script-src {}; style-src {}; connect-src {}; img-src data:; \
             base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
            fingerprint(&script),
            fingerprint(&style),
            self.connects_to,
        );
        let (title, body) = (escape(self.title), self.body);
        let head = format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<div class="unseen" aria-hidden="true">{PIECES}</div>
<noscript>This page needs JavaScript to show its board.</noscript>
{body}<script type="application/json" id="data">"#
        );
        [head, format!("</script>\n<script type=\"module\">{script}</script>\n</body>\n</html>\n")]
    }
}

/// In JSON a `<` can only stand in a string, and without it nothing can end the element.
pub(super) fn embedded(json: &str) -> String {
    json.replace('<', "\\u003c")
}

/// Modules as one: what each imports stands above it then.
fn joined<'a>(modules: impl Iterator<Item = &'a &'a str>) -> String {
    let lines = modules.flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

/// A browser hashes the text after it has made every line end a line feed.
fn fingerprint(source: &str) -> String {
    format!("'sha256-{}'", STANDARD.encode(Sha256::digest(source.replace("\r\n", "\n"))))
}
