//! The checks on one game that only an arbiter wants: its clocks, its score and its summary tags.

use plycheck_chess::{Color, Outcome, Position, Role};
use plycheck_pgn::check::{GameClocks, Report, Verifier};
use plycheck_pgn::finding::{Code, Finding, Span};
use plycheck_pgn::grammar::{Forfeit, Tag, is_placeholder, quote};
use plycheck_pgn::internal::{FindingExt, ReportExt};
use plycheck_pgn::replay::Line;
use plycheck_query::openings;

/// The pawn moves that define an opening come within so many half-moves, in any order.
const OPENING_PLIES: usize = 40;
/// After 1. e4 and a reply that names an opening, it takes a move this early to make it another.
const TRANSPOSING_PLIES: usize = 12;

/// Adds these findings to the report on the game `text`, which `verifier` has checked last.
pub(crate) fn check_game(text: &[u8], verifier: &mut Verifier) {
    excuse_forfeit(text, &mut verifier.report);
    GameClocks::read(text, verifier).check(text, verifier);
    if verifier.report.complete && verifier.report.final_position.is_some() {
        let findings = [
            unscored_ending(text, verifier),
            wrong_ply_count(text, verifier),
            wrong_eco(text, verifier),
        ];
        findings.into_iter().flatten().for_each(|finding| verifier.report.add(finding));
    }
}

/// Strict PGN cannot write a forfeit, but in an event it is a result like any other.
pub(crate) fn excuse_forfeit(text: &[u8], report: &mut Report) {
    report.findings.retain(|finding| {
        let is_about_form = matches!(finding.code, Code::BadTag | Code::NonstandardNotation);
        !(is_about_form && Forfeit::parse(finding.span().of(text)).is_some())
    });
}

fn unscored_ending(text: &[u8], verifier: &Verifier) -> Option<Finding> {
    let (report, line) = (&verifier.report, &verifier.line);
    let is_open = report.result == Outcome::Unknown && report.forfeit.is_none();
    let ending = report.ending.filter(|_| is_open)?;
    let message = format!(
        "the game has no result, but ended {} by {}, which makes it {}",
        line.when(line.plies()),
        ending.describe(),
        ending.outcome(line.end.turn()),
    );
    let last = text.trim_ascii_end().len();
    let mut finding =
        Finding::new(Code::UnscoredEnding, Span::new(last.saturating_sub(1), last), message);
    finding.ply = Some(line.plies());
    Some(finding)
}

/// The value of the tag called `name`, unless it says that nothing is known.
fn stated(text: &[u8], verifier: &Verifier, name: &str) -> Option<(String, Span)> {
    let span = Tag::named(verifier.report.tags(), text, name)?.value;
    let value = span.of(text).trim_ascii();
    (!is_placeholder(value)).then(|| (quote(value, verifier.options.encoding), span))
}

fn wrong_ply_count(text: &[u8], verifier: &Verifier) -> Option<Finding> {
    let ((value, span), plies) = (stated(text, verifier, "PlyCount")?, verifier.report.plies);
    let message = format!("the PlyCount is `{value}`, but the game has {plies} half-moves");
    (value.parse() != Ok(plies)).then(|| Finding::new(Code::BadTag, span, message))
}

fn wrong_eco(text: &[u8], verifier: &Verifier) -> Option<Finding> {
    let ((value, span), line) = (stated(text, verifier, "ECO")?, &verifier.line);
    let cause = match *value.as_bytes() {
        [volume @ b'A'..=b'E', tens @ b'0'..=b'9', b'0'..=b'9', ..] => {
            let is_judged = line.start == Position::default() && line.plies() >= 2;
            let mut named = line.positions_from(0).filter_map(|(_, it)| openings::of(&it));
            if !is_judged
                || fits_eco(line, volume, tens - b'0')
                || named.any(|opening| value.starts_with(opening.eco))
            {
                return None;
            }
            "does not fit the game's opening moves"
        }
        _ => "is no code from A00 to E99",
    };
    Some(Finding::new(Code::BadTag, span, format!("the ECO `{value}` {cause}")))
}

/// Whether the pawn moves were made without which no order of moves leads to this part of the code.
fn fits_eco(line: &Line, volume: u8, tens: u8) -> bool {
    let within = |plies: usize, side: Color, square: &str| {
        let mut moves = line.moves().take(plies).skip(side as usize).step_by(2);
        moves.any(|mv| mv.role() == Role::Pawn && mv.to().to_string() == square)
    };
    let opens_with_e4 = within(1, Color::White, "e4");
    let is_named = opens_with_e4 && ["e5", "c5"].iter().any(|to| within(2, Color::Black, to));
    let plies = if is_named { TRANSPOSING_PLIES } else { OPENING_PLIES };
    let white = |to: &str| within(OPENING_PLIES, Color::White, to);
    let black = |to: &str| within(plies, Color::Black, to);
    match (volume, tens) {
        (b'A', _) => {
            !opens_with_e4 || ["c4", "g3", "b3", "d3"].into_iter().any(white) || black("f5")
        }
        (b'B', 0) => white("e4"),
        (b'B', 1) => white("e4") && black("c6"),
        (b'B', _) => white("e4") && black("c5"),
        (b'C', 0 | 1) => white("e4") && black("e6"),
        (b'C', _) => white("e4") && black("e5"),
        (b'D', _) => white("d4") && within(OPENING_PLIES, Color::Black, "d5"),
        _ => white("d4") && white("c4"),
    }
}
