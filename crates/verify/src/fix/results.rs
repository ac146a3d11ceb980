//! Makes the Result tag and the closing marker agree with the board and with each other.

use plycheck_chess::Outcome;
use plycheck_pgn::check::Verifier;
use plycheck_pgn::finding::{Code, Span};
use plycheck_pgn::grammar::{Event, Tag, TagName, outcome_value};
use plycheck_pgn::internal::ReportExt;
use plycheck_pgn::repair::Splice;
use plycheck_pgn::replay::{Location, Observer};

use super::change::{Change, TextEdit};

#[derive(Default)]
struct GameClosing {
    marker: Option<(Outcome, Span)>,
    /// Where the last comment ends.
    comment_end: u32,
}

impl Observer for GameClosing {
    fn event(&mut self, event: Event, at: Location) {
        match event {
            Event::Marker(outcome) => self.marker = Some((outcome, at.span)),
            Event::Comment => self.comment_end = at.span.end,
            _ => {}
        }
    }
}

/// Mate and stalemate decide. Without them a known result replaces `*`, and two known results that
/// differ are left alone, since nothing says which is right.
pub(super) fn corrections(text: &[u8], verifier: &mut Verifier) -> Vec<TextEdit> {
    let mut closing = GameClosing::default();
    verifier.game(text, &mut closing);
    let report = &verifier.report;
    let Some(end) = report.final_position.filter(|_| report.complete) else { return Vec::new() };
    let tag = Tag::find(report.tags(), TagName::Result)
        .and_then(|tag| Some((outcome_value(tag.value.of(text))?, tag.value)));
    let mut stated = [tag, closing.marker].into_iter().flatten().map(|(outcome, _)| outcome);
    let mut known = stated.by_ref().filter(|&outcome| outcome != Outcome::Unknown);
    let due = match (end.mate_or_stalemate(), known.next(), known.next()) {
        (Some(ending), Some(first), second)
            if ending.allows(first, end.turn()) && second.is_none_or(|second| second == first) =>
        {
            first
        }
        (Some(ending), ..) => ending.outcome(end.turn()),
        (None, Some(first), Some(second)) if first != second => return Vec::new(),
        (None, known, _) => known.unwrap_or(Outcome::Unknown),
    };

    let mut edits = Vec::new();
    let mut push = |change, splice| {
        edits.push(TextEdit { change, splices: vec![splice] });
    };
    let tag = tag.filter(|&(old, _)| old != due);
    if let Some((old, span)) = tag {
        push(Change::ResultTag(old, due), Splice::replace(span, due.as_str()));
    }
    let marker = closing.marker.filter(|&(old, _)| old != due);
    let note = tag.or(marker).map(|(old, _)| format!("{{plycheck: the result was {old}}} "));
    let closed = format!("{}{due}", note.as_deref().unwrap_or_default());
    match closing.marker {
        Some((old, span)) if note.is_some() => {
            let change = if old == due { Change::OldResultKept } else { Change::Marker(old, due) };
            push(change, Splice::replace(span, closed));
        }
        // A `;` comment runs to the end of its line, and would swallow the marker.
        None if report.has(Code::MissingResult) && closing.comment_end < text.len() as u32 => {
            let splice = Splice::insert(text.len() as u32, format!(" {closed}"));
            push(Change::NewMarker(due), splice);
        }
        _ => {}
    }
    edits
}
