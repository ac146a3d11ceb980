//! The JSON Lines format.

use serde::{Serialize, Serializer};

use plycheck_pgn::check::Report;
use plycheck_pgn::finding::{Finding, Suggestion};
use plycheck_pgn::grammar::{Decoder, Tag};
use plycheck_pgn::internal::ReportExt;

/// A finding as every JSON format gives it.
#[derive(Serialize)]
pub struct FindingJson<'a> {
    code: &'static str,
    severity: &'static str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u64>,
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

impl FindingJson<'_> {
    /// For a finding that stands at no one place in a file.
    pub fn without_place(self) -> Self {
        FindingJson { line: None, column: None, ..self }
    }
}

impl<'a> From<&'a Finding> for FindingJson<'a> {
    fn from(finding: &'a Finding) -> FindingJson<'a> {
        let claim = finding.claim.as_ref();
        FindingJson {
            code: finding.code.name(),
            severity: finding.severity.name(),
            message: &finding.message,
            line: Some(finding.line),
            column: Some(finding.column),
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
        let Suggestion { ply, action, san, then, message, .. } = suggestion;
        let then = then.as_deref().map(|then| Box::new(then.into()));
        SuggestionJson { ply: *ply, action: action.name(), san, then, message }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "game")]
struct GameJson<'a, 'd> {
    file: &'a str,
    game: u64,
    line: u64,
    #[serde(serialize_with = "tags")]
    tags: (&'a Decoder<'d>, &'a [Tag]),
    status: &'static str,
    result: &'static str,
    plies: u32,
    final_fen: Option<String>,
    ending: Option<&'static str>,
    #[serde(serialize_with = "findings")]
    findings: &'a [Finding],
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "file")]
struct FileJson<'a> {
    file: &'a str,
    findings: [FindingJson<'a>; 1],
}

fn tags<S: Serializer>((decoder, tags): &(&Decoder<'_>, &[Tag]), to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(tags.iter().map(|tag| (decoder.name(tag), decoder.value(tag))))
}

fn findings<S: Serializer>(findings: &[Finding], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(findings.iter().map(FindingJson::from))
}

fn push_line(text: &mut Vec<u8>, record: &impl Serialize) {
    // Writing to a vector cannot fail, and every key here is a string.
    let _ = serde_json::to_writer(&mut *text, record);
    text.push(b'\n');
}

/// Appends a game's record with a 0 for its number, and returns the offset of that digit.
pub(crate) fn push_game(
    text: &mut Vec<u8>,
    file: &str,
    line: u64,
    decoder: &Decoder<'_>,
    report: &Report,
) -> usize {
    // No string can hold this, since its quotes would be escaped.
    const KEY: &[u8] = br#","game":"#;
    let start = text.len();
    let record = GameJson {
        file,
        game: 0,
        line,
        tags: (decoder, report.tags()),
        status: report.status.name(),
        result: report.result.as_str(),
        plies: report.plies,
        final_fen: report.final_position.map(|position| position.fen()),
        ending: report.ending.map(|ending| ending.name()),
        findings: &report.findings,
    };
    push_line(text, &record);
    let key_at = text[start..].windows(KEY.len()).position(|window| window == KEY);
    start + key_at.unwrap_or_default() + KEY.len()
}

pub(crate) fn push_file(text: &mut Vec<u8>, file: &str, finding: &Finding) {
    push_line(text, &FileJson { file, findings: [finding.into()] });
}
