//! A second opinion: pgn-reader and shakmaty replay the main line too.
//!
//! They drop tokens that they do not know, so only games in strict notation are compared.

use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::fen::Fen;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{CastlingMode, EnPassantMode, Position as _, PositionError};

use super::{Report, Status};
use crate::finding::{Code, Finding, FindingExt, Span};
use crate::grammar::Quoting;
use crate::report::ReportExt;
use plycheck_chess::Position;
use plycheck_chess::notation::count;

/// How far a main line replays, and to where.
#[derive(Debug, PartialEq, Eq)]
struct Opinion {
    plies: u32,
    fen: String,
    /// Whether a move was refused there.
    stopped: bool,
}

impl Opinion {
    /// In Crazyhouse they write the pockets in another order, and restart the clock at a pawn's drop.
    fn new(plies: u32, mut fen: String, stopped: bool) -> Opinion {
        if let Some((board, rest)) = fen.split_once('[')
            && let Some((pockets, rest)) = rest.split_once(']')
        {
            let mut letters = Vec::from_iter(pockets.chars());
            letters.sort_unstable();
            let state = Vec::from_iter(rest.split_whitespace().take(3)).join(" ");
            fen = format!("{board}[{}] {state}", String::from_iter(letters));
        }
        Opinion { plies, fen, stopped }
    }

    fn describe(&self) -> String {
        let sequel = if self.stopped { " and refuses the next" } else { "" };
        format!("{} to {}{sequel}", count(self.plies, "half-move"), self.fen)
    }
}

/// Adds a finding if the second opinion on the game in `text` differs from `report`.
pub fn cross_check(text: &[u8], report: &mut Report) {
    let beyond_them =
        [Code::Syntax, Code::LimitExceeded, Code::NonstandardNotation, Code::NullMove];
    let Some(position) = report.final_position else { return };
    if report.status == Status::Skipped || beyond_them.into_iter().any(|code| report.has(code)) {
        return;
    }
    if report.tags.iter().any(|tag| tag.quoting != Quoting::Sound) {
        return;
    }
    let Some(theirs) = second_opinion(text, &position) else { return };
    let ours = Opinion::new(report.plies, position.fen(), !report.complete);
    // They refuse a move with a false `x`, which is only a note here.
    let over_a_mark = theirs.stopped && report.has(Code::WrongMark) && theirs.plies < ours.plies;
    if ours != theirs && !over_a_mark {
        let message =
            format!("plycheck replays {}, but pgn-reader {}", ours.describe(), theirs.describe());
        let finding = Finding::new(Code::CrossCheck, Span::default(), message);
        report.add(finding.at_ply(ours.plies.min(theirs.plies)));
    }
}

/// `None` if pgn-reader cannot read the game, or shakmaty does not play from its start.
fn second_opinion(text: &[u8], ours: &Position) -> Option<Opinion> {
    // A blank line would end the game for them.
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let joined = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(&b'\n');
    let variant = Variant::from_uci(ours.variant().uci_name()).unwrap_or_default();
    let mut replay = SecondReplay(variant, CastlingMode::from_chess960(ours.is_chess960()));
    Reader::new(&joined[..]).read_game(&mut replay).ok()??
}

struct SecondReplay(Variant, CastlingMode);

fn verdict(position: &VariantPosition, plies: u32, stopped: bool) -> Option<Opinion> {
    let fen = Fen::from_position(position, EnPassantMode::Legal).to_string();
    Some(Opinion::new(plies, fen, stopped))
}

impl Visitor for SecondReplay {
    type Tags = VariantPosition;
    type Movetext = (VariantPosition, u32);
    type Output = Option<Opinion>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output, VariantPosition> {
        Continue(VariantPosition::new(self.0))
    }

    fn tag(
        &mut self,
        start: &mut VariantPosition,
        name: &[u8],
        value: RawTag<'_>,
    ) -> ControlFlow<Self::Output> {
        if name.eq_ignore_ascii_case(b"FEN") {
            let position = Fen::from_ascii(value.as_bytes()).ok().and_then(|fen| {
                VariantPosition::from_setup(self.0, fen.into_setup(), self.1)
                    .or_else(PositionError::ignore_too_much_material)
                    .ok()
            });
            *start = position.map_or(Break(None), Continue)?;
        }
        Continue(())
    }

    fn begin_movetext(
        &mut self,
        start: VariantPosition,
    ) -> ControlFlow<Self::Output, (VariantPosition, u32)> {
        Continue((start, 0))
    }

    fn san(
        &mut self,
        (position, plies): &mut (VariantPosition, u32),
        san: SanPlus,
    ) -> ControlFlow<Self::Output> {
        let Ok(mv) = san.san.to_move(position) else {
            return Break(verdict(position, *plies, true));
        };
        position.play_unchecked(mv);
        *plies += 1;
        Continue(())
    }

    fn end_game(&mut self, (position, plies): (VariantPosition, u32)) -> Self::Output {
        verdict(&position, plies, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{Options, Verifier};

    /// Whether the report on `ours` is contradicted by the second opinion on `theirs`.
    fn differ(ours: &str, theirs: &str) -> bool {
        let mut verifier = Verifier::new(Options::default());
        verifier.game(ours.as_bytes(), &mut ());
        cross_check(theirs.as_bytes(), &mut verifier.report);
        verifier.report.has(Code::CrossCheck)
    }

    #[test]
    fn both_agree_on_legal_and_illegal_games() {
        for game in [
            "[Event \"?\"]\r\n\r\n1. e4 (1. d4 d5) e5 {open}\r\n\r\n2. Nf3 *",
            "1. d4 e6 2. Nc3 Bb4 3. Ne4 *",
            "[FEN \"4k3/8/8/8/8/8/8/1R2K1R1 w GB - 0 1\"]\n1. O-O-O Ke7 *",
            "1. e4 e5 2. Nxf3 *",
            "[Variant \"Crazyhouse\"]\n1. e4 d5 2. exd5 Qxd5 3. Nc3 Qxd2+ 4. Bxd2 P@e4 *",
            "[Variant \"Three-check\"]\n1. e4 d5 2. Bb5+ c6 *",
            "1. e2-e4 e7-e5 *",
            "[Event \"The \"Spring\" Cup\"]\n[Site \"?\"]\n\n1. e4 *",
        ] {
            assert!(!differ(game, game), "{game}");
        }
    }

    #[test]
    fn a_different_position_or_verdict_is_reported() {
        assert!(differ("1. e4 e5 *", "1. e4 e6 *"));
        assert!(differ("1. e4 e5 *", "1. e4 e5 2. Ke3 *"));
        assert!(differ("1. e4 e4 *", "1. e4 e5 *"));
        let atomic = |moves| format!("[Variant \"Atomic\"]\n1. e4 d5 2. {moves} *");
        assert!(
            differ(&atomic("exd5"), &atomic("e5")) && !differ(&atomic("exd5"), &atomic("exd5"))
        );
    }
}
