//! The tag section: the roster, impossible values, quoting and the start position.

use super::moves::MoveChecks;
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, Span};
use crate::grammar::{
    Date, Forfeit, Quoting, Tag, TagName, is_placeholder, outcome_value, rating_value,
};
use crate::replay::{Laws, Start};
use plycheck_chess::Outcome;
use plycheck_chess::notation::list;

/// The tags whose values are checked, as bits.
const WITH_SYNTAX: u32 = 1 << TagName::Date as u32
    | 1 << TagName::EventDate as u32
    | 1 << TagName::UtcDate as u32
    | 1 << TagName::WhiteElo as u32
    | 1 << TagName::BlackElo as u32
    | 1 << TagName::Result as u32
    | 1 << TagName::SetUp as u32;

/// What the other checks need from the tags.
pub(super) struct TagFacts {
    pub result: Option<(Outcome, Span)>,
    pub forfeit: Option<Forfeit>,
    pub laws: Laws,
}

/// What was worked out for the last game's tags, and is likely to hold for the next one's.
#[derive(Default)]
pub(super) struct LastTags {
    date: LastDate,
    /// The tags of the roster that it lacked, as bits, and the message that says so.
    missing: (u32, String),
}

/// The last date in the standard's form, which the next game or tag is likely to repeat.
#[derive(Default)]
struct LastDate([u8; 10], Option<Date>);

impl LastDate {
    #[inline]
    fn parse(&mut self, value: &[u8]) -> Option<Date> {
        let Ok(text) = <[u8; 10]>::try_from(value) else { return Date::parse(value) };
        if text != self.0 {
            *self = LastDate(text, Date::parse(value));
        }
        self.1
    }
}

#[inline]
pub(super) fn check(
    tags: &[Tag],
    start: &Start,
    last: &mut LastTags,
    checks: &mut MoveChecks<'_>,
) -> TagFacts {
    let (mut result, mut date, mut present) = (None, None, 0u32);
    let mut forfeit = None;
    for tag in tags {
        present |= 1 << tag.known as u32;
        if tag.quoting != Quoting::Sound {
            let fault = match tag.quoting {
                Quoting::Unescaped => "has a quote or backslash that is not escaped with \\",
                Quoting::SpacedName => "has a space in its name, which is read as _",
                _ => "is not enclosed as in [Name \"value\"]",
            };
            checks.bad_tag(tag, fault);
        }
        if WITH_SYNTAX >> tag.known as u32 & 1 == 0 {
            continue;
        }
        let value = tag.value.of(checks.text);
        match tag.known {
            TagName::Date | TagName::EventDate | TagName::UtcDate if !is_placeholder(value) => {
                let parsed = last.date.parse(value);
                if tag.known == TagName::Date {
                    date = parsed;
                }
                if parsed.is_none() {
                    checks.bad_tag(tag, "is not a day of the calendar, written year.month.day");
                } else if !matches!(value, [_, _, _, _, b'.', _, _, b'.', _, _]) {
                    checks
                        .odd_tag(tag, "is not in the form 2024.03.09, with ?? for what is unknown");
                }
            }
            TagName::WhiteElo | TagName::BlackElo
                if !matches!(value, [b'1'..=b'3', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'])
                    && rating_value(value).is_none()
                    && !is_placeholder(value) =>
            {
                checks.bad_tag(tag, "is not a rating");
            }
            TagName::Result if !is_placeholder(value) => match outcome_value(value) {
                None if let Some(found) = Forfeit::parse(value) => {
                    forfeit = Some(found);
                    result =
                        Some((found.outcome(), tag.value)).filter(|_| found != Forfeit::Double);
                    let fault = format!("is a forfeit, for which PGN has only {}", found.outcome());
                    checks.bad_tag(tag, &fault);
                }
                None => checks.bad_tag(tag, "is none of 1-0, 0-1, 1/2-1/2 and *"),
                Some(outcome) => {
                    result = Some((outcome, tag.value));
                    if value != outcome.as_str().as_bytes() {
                        checks.odd_tag(tag, &format!("is written {outcome} in strict PGN"));
                    }
                }
            },
            TagName::SetUp if value == b"1" && Tag::find(tags, TagName::Fen).is_none() => {
                checks.bad_tag(
                    tag,
                    "promises a FEN tag, but there is none; the standard position is used",
                );
            }
            _ => {}
        }
    }
    check_roster(tags, present, last, checks);
    check_start(tags, start, checks);
    if let Some(position) = start.position().filter(|_| present & 1 << TagName::Fen as u32 != 0) {
        super::operations::check(tags, position, checks);
    }
    TagFacts { result, forfeit, laws: Laws::on(date) }
}

#[inline]
fn check_roster(tags: &[Tag], present: u32, last: &mut LastTags, checks: &mut MoveChecks<'_>) {
    let missing = TagName::ROSTER.iter().fold(0, |bits, &name| bits | 1 << name as u32) & !present;
    if missing == 0 {
        return;
    }
    // Whole archives lack the same tag in every game.
    if missing != last.missing.0 {
        let names = TagName::ROSTER.into_iter().filter(|&name| missing & 1 << name as u32 != 0);
        let names = list(names.filter_map(TagName::spelling), "or");
        last.missing = (missing, format!("the game has no {names} tag"));
    }
    let end = tags.first().map_or(0, |tag| tag.name.end);
    checks.add(Finding::new(Code::MissingTag, Span { start: 0, end }, last.missing.1.clone()));
}

fn check_start(tags: &[Tag], start: &Start, checks: &mut MoveChecks<'_>) {
    match start {
        Start::Playable(fen) => {
            if let Some(tag) = fen.void_castling.then(|| Tag::find(tags, TagName::Fen)).flatten() {
                checks.odd_tag(
                    tag,
                    "gives a castling right whose king or rook is not in place; it is ignored",
                );
            }
        }
        Start::InvalidFen(tag, error) => {
            checks.add(Finding::new(Code::InvalidFen, tag.value, error.sentence()));
        }
        Start::OtherVariant(tag, cause) => {
            let label = checks.quote(tag.value);
            let message = format!("the variant `{label}` {cause}, so the game is skipped");
            checks.add(Finding::new(Code::UnsupportedVariant, tag.value, message));
        }
    }
}

impl MoveChecks<'_> {
    #[cold]
    fn bad_tag(&mut self, tag: &Tag, fault: &str) {
        self.report_tag(Code::BadTag, tag, fault);
    }

    #[cold]
    fn odd_tag(&mut self, tag: &Tag, fault: &str) {
        if self.is_first(Code::NonstandardNotation) {
            self.report_tag(Code::NonstandardNotation, tag, fault);
        }
    }

    fn report_tag(&mut self, code: Code, tag: &Tag, fault: &str) {
        let message =
            format!("the {} tag `{}` {fault}", self.quote(tag.name), self.quote(tag.value));
        let name = String::from_utf8_lossy(tag.name.of(self.text)).replace(' ', "_");
        self.add(Finding::new(code, tag.value, message).about_tag(name));
    }
}
