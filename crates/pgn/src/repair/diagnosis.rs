//! The findings that say why a line is broken where no slip of the pen is to blame.

use plycheck_chess::notation::{count, move_label};

use super::gaps::{NumberGap, gaps};
use super::overlooked::replays_past_illegal_move;
use super::written::{ReplayedLine, WrittenGame};
use crate::finding::FindingExt;
use crate::finding::{Code, Finding};
use crate::grammar::{MoveNumber, MoveSource, Parser, quote};
use crate::options::Options;
use crate::report::Report;

/// Whether it is about a move, or a word in the place of one, that stopped its line.
pub fn stops_line(finding: &Finding) -> bool {
    finding.is_refused_move() || (finding.code == Code::Syntax && finding.move_text.is_some())
}

/// Whether [`diagnose`] may have something to add to this finding.
#[inline]
pub(crate) fn needs_diagnosis(finding: &Finding) -> bool {
    finding.code == Code::WrongMoveNumber || stops_line(finding)
}

/// Adds `missing-moves` and `illegal-move-stood` to the report on the game `text`, whose tags it
/// holds.
#[cold]
pub(crate) fn diagnose(
    text: &[u8],
    moves: impl MoveSource,
    parser: &mut Parser,
    options: Options,
    report: &mut Report,
) {
    let game = WrittenGame::collect(text, &report.tags, options, |collector| {
        moves.show(parser, text, collector);
    });
    let Some(game) = game.filter(|game| !game.start.is_variant()) else { return };
    let (findings, mut has_gap) = (&mut report.findings, false);
    for played in game.played_lines() {
        findings.extend(move_that_stood(&played));
        if !has_gap && let Some(gap) = gaps(&played).next() {
            findings.push(missing_moves(&played, gap));
            has_gap = true;
        }
    }
}

fn missing_moves(played: &ReplayedLine<'_>, gap: NumberGap) -> Finding {
    let shown = |number: MoveNumber| number.number;
    let skip = match gap.before {
        Some((_, before)) => format!("skip from {} to {}", shown(before), shown(gap.number)),
        None => format!("start at {}", shown(gap.number)),
    };
    let lost = count(gap.half_moves, "half-move");
    let is_broken = played.failure().is_some();
    let message = match is_broken {
        true => format!("the numbers {skip}, so {lost} seem to be missing"),
        false => format!("the numbers {skip}, so {lost} may be missing, though the rest replays"),
    };
    let finding = Finding::new(Code::MissingMoves, gap.span, message);
    let finding = Finding { variation: !played.is_main, ..finding };
    finding.at_ply(played.ply + gap.word as u32).warning_if(is_broken)
}

fn move_that_stood(played: &ReplayedLine<'_>) -> Option<Finding> {
    let (later, failure) = (replays_past_illegal_move(played)?, played.failure()?);
    let span = played.line.words[failure].span;
    let text = quote(span.of(played.game.text), played.game.options.encoding);
    let message = format!(
        "{} may have stood: the remaining {} can be played after it, and in rapid and blitz an \
         illegal move can stand once the opponent has replied (Article A.5.2)",
        move_label(&played.positions[failure], &text),
        count(later, "half-move"),
    );
    let finding = Finding::new(Code::IllegalMoveStood, span, message).at_ply(failure as u32);
    Some(Finding { move_text: Some(text), ..finding })
}
