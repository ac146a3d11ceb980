//! A game's result, held against what the tablebases say of its final position.

use plycheck_chess::Outcome;
use plycheck_pgn::check::{Status, Verifier};
use plycheck_pgn::finding::{Code, Finding, Span};
use plycheck_pgn::grammar::Tag;
use plycheck_pgn::internal::{FindingExt, ReportExt};
use plycheck_tablebase::{ForcedResult, Tablebases};

/// What a Termination tag or a closing comment says where the players did not choose the result.
const IMPOSED: [&str; 14] = [
    "on time",
    "out of time",
    "timeout",
    "forfeit",
    "flag",
    "zeit",
    "abandon",
    "adjudicat",
    "disconnect",
    "stall",
    "infraction",
    "illegal",
    "unterminated",
    "emergency",
];

/// Notes a resignation or an agreed draw that gave something away, in the game just checked.
pub(crate) fn check(text: &[u8], verifier: &mut Verifier, tablebases: &Tablebases) {
    let (report, line) = (&verifier.report, &verifier.line);
    let is_open = report.status == Status::Valid && report.ending.is_none() && line.plies() > 0;
    if !is_open || !tablebases.may_have(&line.end) || is_imposed(text, verifier) {
        return;
    }
    let Ok(for_mover) = tablebases.result(&line.end) else { return };
    let for_side = |side| if side == line.end.turn() { for_mover } else { -for_mover };
    let when = line.when(line.plies());
    let (code, message) = match report.result {
        Outcome::Win(winner) if for_side(winner) != ForcedResult::Win => {
            let state = if for_mover == ForcedResult::Draw { "drawn" } else { "won" };
            let message = format!("{} resigned {when}, in an ending that is {state}", !winner);
            (Code::NeedlessResignation, message + " by the tablebases")
        }
        Outcome::Draw
            if for_mover != ForcedResult::Draw && line.claims(verifier.laws).is_empty() =>
        {
            let winner =
                if for_mover == ForcedResult::Win { line.end.turn() } else { !line.end.turn() };
            let message = format!("a draw was agreed {when}, in an ending that {winner} wins");
            (Code::DrawInWonEnding, message + " by the tablebases")
        }
        _ => return,
    };
    let marker = text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |at| at + 1);
    let mut finding = Finding::new(code, Span::new(marker, text.len()), message);
    finding.ply = Some(line.plies());
    verifier.report.add(finding);
}

/// Whether the clock, an arbiter or the Laws made the result.
fn is_imposed(text: &[u8], verifier: &Verifier) -> bool {
    let termination = Tag::named(verifier.report.tags(), text, "Termination");
    let closing = verifier.line.steps.last().and_then(|last| text.get(last.offset as usize..));
    let says_so = |remark: &[u8]| {
        let remark = String::from_utf8_lossy(remark).to_lowercase();
        remark == "time" || IMPOSED.iter().any(|words| remark.contains(words))
    };
    termination.map(|tag| tag.value.of(text)).into_iter().chain(closing).any(says_so)
        || [Code::WinnerCannotMate, Code::PlayAfterEnd]
            .iter()
            .any(|&code| verifier.report.has(code))
}
