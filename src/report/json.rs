//! The JSON Lines format.

use std::io::{self, Write};

use serde::Serialize;
use serde::ser::Serializer;

use super::Summary;
use crate::check::{Report, Status};
use crate::finding::{Finding, Suggestion};
use crate::pgn::{Decoder, Tag};

#[derive(Serialize)]
pub(crate) struct FindingJson<'a> {
    code: &'static str,
    severity: &'static str,
    message: &'a str,
    line: u64,
    column: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    ply: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    variation: bool,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    move_text: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chances: Option<u32>,
    #[serde(skip_serializing_if = "<[u32]>::is_empty")]
    occurrences: &'a [u32],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    suggestions: Vec<SuggestionJson<'a>>,
}

#[derive(Serialize)]
struct SuggestionJson<'a> {
    ply: u32,
    action: &'static str,
    #[serde(rename = "move")]
    san: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    then: Option<Box<SuggestionJson<'a>>>,
    #[serde(skip_serializing_if = "str::is_empty")]
    message: &'a str,
}

impl<'a> From<&'a Finding> for FindingJson<'a> {
    fn from(finding: &'a Finding) -> FindingJson<'a> {
        let claim = finding.claim.as_ref();
        FindingJson {
            code: finding.code.name(),
            severity: finding.severity.name(),
            message: &finding.message,
            line: finding.line,
            column: finding.column,
            ply: finding.ply,
            variation: finding.variation,
            move_text: finding.move_text.as_deref(),
            reason: finding.reason.map(|reason| reason.name()),
            side: claim.map(|claim| claim.side.name()),
            rule: claim
                .map(|claim| claim.rule.name())
                .or(finding.ended_by.map(|ending| ending.name())),
            chances: claim.map(|claim| claim.chances),
            occurrences: claim.map_or(&[], |claim| &claim.occurrences),
            suggestions: finding.suggestions.iter().map(Into::into).collect(),
        }
    }
}

impl<'a> From<&'a Suggestion> for SuggestionJson<'a> {
    fn from(suggestion: &'a Suggestion) -> SuggestionJson<'a> {
        let Suggestion { ply, action, san, then, message } = suggestion;
        let then = then.as_deref().map(|then| Box::new(then.into()));
        SuggestionJson { ply: *ply, action: action.name(), san, then, message }
    }
}

/// Writing to a vector cannot fail, and every key here is a string.
fn push(text: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    let _ = serde_json::to_writer(text, value);
}

/// Appends a game's record, and returns the offset at which its number is to go.
pub(super) fn push_game(
    text: &mut Vec<u8>,
    file: &str,
    line: u64,
    decoder: &Decoder<'_>,
    report: &Report,
) -> usize {
    text.extend_from_slice(br#"{"type":"game","file":"#);
    push(text, file);
    text.extend_from_slice(br#","game":"#);
    let number_at = text.len();
    text.extend_from_slice(br#","line":"#);
    push(text, &line);
    text.extend_from_slice(br#","tags":{"#);
    for tag in &report.tags {
        push_tag(text, decoder, tag);
    }
    text.pop_if(|last| *last == b',');
    text.extend_from_slice(br#"},"status":""#);
    text.extend_from_slice(report.status.name().as_bytes());
    text.extend_from_slice(br#"","result":""#);
    text.extend_from_slice(report.result.as_str().as_bytes());
    text.extend_from_slice(br#"","plies":"#);
    push(text, &report.plies);
    text.extend_from_slice(br#","final_fen":"#);
    push(text, &report.final_position.map(|position| position.fen()));
    text.extend_from_slice(br#","ending":"#);
    push(text, &report.ending.map(|ending| ending.name()));
    text.extend_from_slice(br#","findings":"#);
    let _ = serde_json::Serializer::new(&mut *text)
        .collect_seq(report.findings.iter().map(FindingJson::from));
    text.extend_from_slice(b"}\n");
    number_at
}

/// Tags are most of a record, and nearly all are plain ASCII that can be copied as it stands.
#[inline]
fn push_tag(text: &mut Vec<u8>, decoder: &Decoder<'_>, tag: &Tag) {
    let value = tag.value.of(decoder.text);
    text.push(b'"');
    text.extend_from_slice(tag.known.spelling().map_or(tag.name.of(decoder.text), str::as_bytes));
    if value.iter().fold(true, |plain, byte| {
        plain & matches!(byte, b' '..=b'~') & !matches!(byte, b'"' | b'\\')
    }) {
        text.extend_from_slice(b"\":\"");
        text.extend_from_slice(value);
        text.extend_from_slice(b"\",");
    } else {
        text.extend_from_slice(b"\":");
        push(text, &decoder.value(tag));
        text.push(b',');
    }
}

pub(super) fn push_file(text: &mut Vec<u8>, file: &str, finding: &Finding) {
    text.extend_from_slice(br#"{"type":"file","file":"#);
    push(text, file);
    text.extend_from_slice(br#","findings":"#);
    push(text, &[FindingJson::from(finding)]);
    text.extend_from_slice(b"}\n");
}

pub(super) fn write_summary(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let counts = |pairs: &mut dyn Iterator<Item = (&str, u64)>| -> serde_json::Map<_, _> {
        pairs.map(|(name, total)| (name.to_owned(), total.into())).collect()
    };
    let record = serde_json::json!({
        "type": "summary",
        "files": summary.files,
        "games": summary.games(),
        "valid": summary.with_status(Status::Valid),
        "invalid": summary.with_status(Status::Invalid),
        "skipped": summary.with_status(Status::Skipped),
        "plies": summary.plies,
        "results": counts(&mut summary.results()),
        "endings": counts(&mut summary.endings()),
        "findings": counts(&mut summary.findings()),
    });
    writeln!(out, "{record}")
}
