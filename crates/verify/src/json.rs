//! The JSON Lines format.

use serde::Serialize;

use plycheck_pgn::check::Report;
use plycheck_pgn::finding::{Code, Finding, Span, Suggestion};
use plycheck_pgn::grammar::{Decoder, Encoding, Tag, TagName, find_byte};

/// A finding as every JSON format gives it.
#[derive(Serialize)]
pub struct FindingJson<'a> {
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
        let Suggestion { ply, action, san, then, message, .. } = suggestion;
        let then = then.as_deref().map(|then| Box::new(then.into()));
        SuggestionJson { ply: *ply, action: action.name(), san, then, message }
    }
}

/// Writing to a vector cannot fail, and every key here is a string.
fn push(text: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    let _ = serde_json::to_writer(text, value);
}

#[inline(always)]
fn needs_escape(byte: u8) -> bool {
    (byte < b' ') | (byte == b'"') | (byte == b'\\')
}

fn push_str(text: &mut Vec<u8>, value: &str) {
    if value.bytes().fold(false, |any, byte| any | needs_escape(byte)) {
        return push(text, value);
    }
    text.push(b'"');
    text.extend_from_slice(value.as_bytes());
    text.push(b'"');
}

/// Appends a game's record, and returns the offset at which its number is to go.
pub(crate) fn push_game(
    text: &mut Vec<u8>,
    file: &str,
    line: u64,
    game: &[u8],
    encoding: Option<Encoding>,
    report: &Report,
) -> usize {
    text.extend_from_slice(br#"{"type":"game","file":"#);
    push_str(text, file);
    text.extend_from_slice(br#","game":"#);
    let number_at = text.len();
    text.extend_from_slice(br#","line":"#);
    push(text, &line);
    text.extend_from_slice(br#","tags":{"#);
    let decoder = Decoder::new(game, encoding);
    for tag in &report.tags {
        if push_plain_tag(text, game, tag).is_none() {
            push_str(text, &decoder.name(tag));
            text.push(b':');
            push_str(text, &decoder.value(tag));
            text.push(b',');
        }
    }
    text.pop_if(|last| *last == b',');
    text.extend_from_slice(br#"},"status":""#);
    text.extend_from_slice(report.status.name().as_bytes());
    text.extend_from_slice(br#"","result":""#);
    text.extend_from_slice(report.result.as_str().as_bytes());
    text.extend_from_slice(br#"","plies":"#);
    push(text, &report.plies);
    text.extend_from_slice(br#","final_fen":"#);
    match report.final_position {
        Some(position) => push_str(text, &position.fen()),
        None => text.extend_from_slice(b"null"),
    }
    text.extend_from_slice(br#","ending":"#);
    push(text, &report.ending.map(|ending| ending.name()));
    text.extend_from_slice(br#","findings":["#);
    for finding in &report.findings {
        push_finding(text, finding);
        text.push(b',');
    }
    text.pop_if(|last| *last == b',');
    text.extend_from_slice(b"]}\n");
    number_at
}

/// Whole archives have the same bare note on every game, so that kind is written directly.
fn push_finding(text: &mut Vec<u8>, finding: &Finding) {
    if finding.code != Code::MissingTag {
        return push(text, &FindingJson::from(finding));
    }
    text.extend_from_slice(br#"{"code":"missing-tag","severity":""#);
    text.extend_from_slice(finding.severity.name().as_bytes());
    text.extend_from_slice(br#"","message":"#);
    push_str(text, &finding.message);
    text.extend_from_slice(br#","line":"#);
    push(text, &finding.line);
    text.extend_from_slice(br#","column":"#);
    push(text, &finding.column);
    text.push(b'}');
}

/// Tags are most of a record, and nearly all are short, plain ASCII. Copying fixed sizes and
/// cutting back is several times as quick as copying what is needed.
#[inline]
fn push_plain_tag(text: &mut Vec<u8>, game: &[u8], tag: &Tag) -> Option<()> {
    const NAME: usize = 16;
    const VALUE: usize = 64;
    static SPELLINGS: [[u8; NAME]; TagName::SPELLINGS.len()] = {
        let (mut table, mut i) = ([[0; NAME]; _], 0);
        while i < TagName::SPELLINGS.len() {
            let name = TagName::SPELLINGS[i].0.as_bytes();
            table[i].split_at_mut(name.len()).0.copy_from_slice(name);
            i += 1;
        }
        table
    };
    let from = |span: Span| game.get(span.start as usize..);
    let (name_length, length) = (tag.name.range().len(), tag.value.range().len());
    let name = SPELLINGS.get(tag.known as usize).or(from(tag.name)?.first_chunk::<NAME>())?;
    let value = from(tag.value)?.first_chunk::<VALUE>()?;
    let plain_length = find_byte(value, |byte| needs_escape(byte) | !byte.is_ascii())?;
    if name_length > NAME || length > plain_length || length > VALUE {
        return None;
    }
    let start = text.len();
    text.extend_from_slice(&[b'"'; NAME + VALUE + 6]);
    let room = text.last_chunk_mut::<{ NAME + VALUE + 6 }>()?;
    room[1..][..NAME].copy_from_slice(name);
    room[1 + name_length..][..3].copy_from_slice(b"\":\"");
    room[4 + name_length..][..VALUE].copy_from_slice(value);
    room[4 + name_length + length..][..2].copy_from_slice(b"\",");
    text.truncate(start + name_length + length + 6);
    Some(())
}

pub(crate) fn push_file(text: &mut Vec<u8>, file: &str, finding: &Finding) {
    text.extend_from_slice(br#"{"type":"file","file":"#);
    push(text, file);
    text.extend_from_slice(br#","findings":"#);
    push(text, &[FindingJson::from(finding)]);
    text.extend_from_slice(b"}\n");
}
