//! Draw claims that were missed, and play after an automatic draw.

use super::replayed::ReplayedGame;
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, MissedClaim};
use crate::replay::{DrawClaim, DrawScan, DrawState, Laws, winnable};
use plycheck_chess::notation::{count, list};
use plycheck_chess::{Bitboard, DrawRule, Ending, Move, Outcome};

/// The chances that one side missed under one rule.
struct MissedChances {
    rule: DrawRule,
    first: DrawState,
    declared: Option<Move>,
    chances: u32,
}

/// Reports on the main line, and returns the automatic draw that holds at its end.
pub(super) fn check(
    record: &ReplayedGame<'_>,
    laws: Laws,
    on_board: Option<Ending>,
    in_words: bool,
    scan: &mut DrawScan,
    findings: &mut Vec<Finding>,
) -> Option<Ending> {
    let (line, plies) = (record.line, record.line.plies());
    // The moves before a stalemate may have been forced, and then the position was already dead.
    let mut ended = on_board.map(|ending| match ending {
        Ending::Stalemate | Ending::DeadPosition => {
            (winnable::dead_since(line), Ending::DeadPosition)
        }
        _ => (plies, ending),
    });
    let mut missed: Vec<MissedChances> = Vec::new();
    let mut note = |state: &DrawState, DrawClaim { rule, declared }| {
        let side = state.position.turn();
        let same = |earlier: &&mut MissedChances| {
            earlier.rule == rule && earlier.first.position.turn() == side
        };
        match missed.iter_mut().find(same) {
            Some(earlier) => earlier.chances += 1,
            None => missed.push(MissedChances { rule, first: *state, declared, chances: 1 }),
        }
    };
    let (mut before_last, mut last) = (None, None);
    scan.run(line, |state| {
        if state.ply == plies {
            last = Some(*state);
        }
        if ended.is_some_and(|(ply, _)| ply <= state.ply) {
            return;
        }
        if let Some(ending) = state.ending(laws) {
            ended = Some((state.ply, ending));
            return;
        }
        let has_lost = record.complete && record.result == Outcome::Win(!state.position.turn());
        match plies - state.ply {
            0 if !has_lost => {}
            1 if record.complete => before_last = Some(*state),
            _ => state.claims().for_each(|claim| note(state, claim)),
        }
    });
    let is_won = || on_board.is_some_and(|ending| ending.outcome(line.end.turn()) != Outcome::Draw);
    if let Some(state) = before_last.filter(|_| !is_won()) {
        // A claim is recorded as the move that brings about the position, and then a draw.
        let was_made = |claim: &DrawClaim| {
            record.result == Outcome::Draw && last.is_some_and(|last| last.stands(claim.rule))
        };
        state.claims().filter(|claim| !was_made(claim)).for_each(|claim| note(&state, claim));
    }
    let finding = if in_words { MissedChances::worded_finding } else { MissedChances::finding };
    findings.extend(missed.iter().map(|missed| finding(missed, record)));
    if let Some((ply, ending)) = ended.filter(|&(ply, _)| ply < plies) {
        findings.push(play_after_end(record, ply, ending));
    }
    last?.ending(laws)
}

impl MissedChances {
    fn finding(&self, record: &ReplayedGame<'_>) -> Finding {
        let DrawState { ply, position, .. } = self.first;
        Finding::new(Code::MissedDrawClaim, record.span_at(ply), String::new())
            .at_ply(ply)
            .warning_if(record.result == Outcome::Win(!position.turn()))
    }

    fn worded_finding(&self, record: &ReplayedGame<'_>) -> Finding {
        let MissedChances { rule, first: DrawState { ply, position, .. }, declared, chances } =
            *self;
        let side = position.turn();
        let claimed = declared.map_or(position, |mv| position.after(mv));
        let when = match declared {
            Some(mv) => format!("by declaring {}", position.numbered_san(mv)),
            None => format!("before playing move {}", position.move_number()),
        };
        let (occurrences, ground) = if rule == DrawRule::Threefold {
            let occurrences =
                record.line.occurrences(&claimed, ply + u32::from(declared.is_some()));
            let ground = format!(
                "the same position had stood {}",
                list(occurrences.iter().map(|&ply| record.line.when(ply)), "and")
            );
            (occurrences, ground)
        } else {
            let since = (ply + u32::from(declared.is_some())).checked_sub(claimed.halfmove_clock());
            let ground = match since.filter(|&ply| ply > 0) {
                Some(ply) => format!("no capture or pawn move had come {}", record.line.when(ply)),
                None => "no capture or pawn move had come since before the first move".into(),
            };
            (Vec::new(), ground)
        };
        let lost = record.result == Outcome::Win(!side);
        let sequel = match (chances, lost) {
            (1, false) => String::new(),
            (1, true) => format!("; {side} went on to lose"),
            (_, false) => format!("; {side} missed {chances} such chances"),
            (_, true) => format!("; {side} missed {chances} such chances and went on to lose"),
        };
        let message = format!(
            "{side} could have claimed a draw under {} {when}: {ground}{sequel}",
            rule.describe(declared.is_some())
        );
        let marked = declared.map_or(Bitboard::EMPTY, |mv| mv.from().bit() | mv.to().bit());
        Finding {
            message,
            move_text: declared.map(|mv| position.san(mv)),
            claim: Some(MissedClaim { side, rule, chances, occurrences }),
            ..self.finding(record).showing(&position, marked)
        }
    }
}

fn play_after_end(record: &ReplayedGame<'_>, ply: u32, ending: Ending) -> Finding {
    let won = record.result.winner().is_some();
    let message = format!(
        "the game was drawn {} by {}, but went on for {}{}",
        record.line.when(ply),
        ending.describe(),
        count(record.line.plies() - ply, "half-move"),
        if won { format!(" and is scored {}", record.result) } else { String::new() },
    );
    let finding =
        Finding::new(Code::PlayAfterEnd, record.span_at(ply), message).at_ply(ply).warning_if(won);
    Finding {
        ended_by: Some(ending),
        ..finding.showing(&record.line.position(ply), Bitboard::EMPTY)
    }
}
