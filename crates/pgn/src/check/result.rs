//! The result, held against the closing marker and against the board.

use super::replayed::ReplayedGame;
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, Span};
use crate::grammar::{Forfeit, Tag, outcome_value};
use crate::replay::winnable;
use plycheck_chess::{Bitboard, Ending, Outcome, Role};

pub(super) fn check_marker(
    record: &ReplayedGame<'_>,
    tag: Option<(Outcome, Span)>,
    marker: Option<(Outcome, Span)>,
    findings: &mut Vec<Finding>,
) {
    match (tag, marker) {
        (Some((tag, _)), Some((marker, span))) if tag != marker => {
            let message = format!("the Result tag says {tag}, but the moves close with {marker}");
            findings.push(Finding::new(Code::ResultMismatch, span, message));
        }
        // Where the text is broken, that is what lost the marker.
        (_, None)
            if !findings
                .iter()
                .any(|finding| matches!(finding.code, Code::Syntax | Code::LimitExceeded)) =>
        {
            let end = Span::new(record.text.len(), record.text.len());
            let last_word = record.text.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
            let cause = match outcome_value(last_word) {
                Some(_) => "; its result is in a comment, since ; runs to the end of the line",
                None => "",
            };
            let message = format!("the game does not close with 1-0, 0-1, 1/2-1/2 or *{cause}");
            findings.push(Finding::new(Code::MissingResult, end, message));
        }
        _ => {}
    }
}

/// The forfeit that the tags or comments name in a game in which a player never moved.
#[cold]
pub(super) fn named_forfeit(text: &[u8], tags: &[Tag], result: Outcome) -> Option<Forfeit> {
    let named = ["Termination", "OriginalResult"].map(|name| Tag::named(tags, text, name));
    let movetext = text.get(tags.last().map_or(0, |tag| tag.value.range().end)..)?;
    let mut pieces = movetext.split(|byte| b"{}".contains(byte));
    // A score such as `+/-` may stand before the closing marker, and is then kept as a comment.
    let score =
        pieces.next()?.split(u8::is_ascii_whitespace).find(|word| Forfeit::parse(word).is_some());
    let comments = pieces.step_by(2).chain(score);
    let mut remarks = named.into_iter().flatten().map(|tag| tag.value.of(text)).chain(comments);
    remarks.find_map(|remark| Forfeit::named_in(remark, result))
}

/// Checks the result against the final position, and returns the ending that the board alone shows.
pub(super) fn check_board(
    record: &ReplayedGame<'_>,
    findings: &mut Vec<Finding>,
) -> Option<Ending> {
    let (end, result) = (&record.line.end, record.result);
    let to_move = end.turn();
    let mut report = |code, marked: Bitboard, message: String| {
        findings.push(
            Finding::new(code, record.result_span, message)
                .at_ply(record.line.plies())
                .showing(end, marked),
        );
    };
    if let Some(ending) = end.mate_or_stalemate() {
        let due = ending.outcome(to_move);
        if record.complete && result != Outcome::Unknown && !ending.allows(result, to_move) {
            let when = record.line.when(record.line.plies());
            let state = ending.clause(to_move);
            let message =
                format!("the result is {result}, but {when} {state}, which makes it {due}");
            let marked = end.checkers() | end.pieces(to_move, Role::King);
            report(Code::ResultContradictsBoard, marked, message);
        }
        return Some(ending);
    }
    let dead = match result.winner().filter(|_| record.complete) {
        Some(winner) if winnable::cannot_mate(end, winner) => {
            let message = match end.is_variant() {
                true => format!(
                    "the result is {result}, but {winner} lacks the material to win a game of {}",
                    end.variant()
                ),
                false => format!(
                    "the result is {result}, but no series of legal moves lets {winner} mate, so the game is a draw \
                     even if {} resigned or ran out of time (Articles 5.1.2, 5.2.2 and 6.9)",
                    !winner
                ),
            };
            report(Code::WinnerCannotMate, Bitboard::EMPTY, message);
            winnable::cannot_mate(end, !winner)
        }
        Some(_) => false,
        None => winnable::is_dead(end),
    };
    dead.then_some(Ending::DeadPosition)
}
