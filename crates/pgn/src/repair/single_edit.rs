//! Repairs for the games of variants: one move replaced, put in or taken out.
//!
//! The search for standard chess knows how its pieces travel and how people play it. This one knows
//! only what is legal, so it ranks by how far the line then replays, and no repair of its is certain.

use std::cmp::Reverse;

use plycheck_chess::{Move, Position};

use super::candidates::{Edit, MOST_POSITIONS, MOST_SHOWN, Repair, Slip};
use super::spelling::Speller;
use super::written::ReplayedLine;

/// How many half-moves before the refused one the slip may lie.
const LOOK_BACK: usize = 24;
/// How many half-moves after it are taken as evidence.
const LOOK_AHEAD: usize = 200;
/// An edit that the next half-moves confirm may be any move; another must be spelled much alike.
const CONFIRMING_PLIES: usize = 4;
/// So many lines use up a game's budget.
const MOST_LINES: usize = 20;

/// The edits that get a line furthest past the word at `failure`, the least first.
pub(super) fn repairs(
    played: &ReplayedLine<'_>,
    failure: usize,
    budget: &mut usize,
) -> Vec<Repair> {
    *budget = budget.saturating_sub(MOST_POSITIONS / MOST_LINES);
    let (words, speller) =
        (&played.line.words, Speller::new(played.game.text, played.game.options));
    // The first word that cannot be played after an edit, or else `end`.
    let stop = |edit: &Edit, end: usize| {
        let mut position = edit.mv.map_or(edit.position, |mv| edit.position.after(mv));
        let is_refused = |&word: &usize| {
            let played = words[word].written.and_then(|it| it.resolve(&position));
            played.map(|(_, after)| position = after).is_none()
        };
        (edit.word + usize::from(edit.slip != Slip::Missing)..end).find(is_refused).unwrap_or(end)
    };
    let unlikeness = |word: usize, position: &Position, mv: Move| {
        let meant = speller.spell(&position.san(mv));
        let letters = differing_letters(&meant, words[word].span.of(played.game.text));
        // Where the rules leave a few moves, as when a capture is compulsory, any may be meant.
        let is_forced = word == failure && position.legal_moves().len() <= MOST_SHOWN;
        if is_forced { letters.min(2) } else { letters }
    };
    let mut trials = Vec::new();
    for word in failure.saturating_sub(LOOK_BACK)..=failure {
        let position = played.positions[word];
        let moves = position.legal_moves().into_iter();
        let ways = moves.flat_map(|mv| [(Slip::Miswritten, Some(mv)), (Slip::Missing, Some(mv))]);
        for (slip, mv) in std::iter::once((Slip::Garbled, None)).chain(ways) {
            let edit = Edit { slip, word, position, mv };
            let reach = stop(&edit, words.len().min(failure + LOOK_AHEAD));
            if reach > failure {
                let replaced = mv.filter(|_| slip == Slip::Miswritten);
                let cost = replaced.map_or(3, |mv| unlikeness(word, &position, mv));
                trials.push((reach, cost + usize::from(word != failure), edit));
            }
        }
    }
    trials.retain(|&(reach, cost, _)| cost <= 2 || reach > failure + CONFIRMING_PLIES);
    trials.sort_by_key(|&(reach, cost, edit)| (Reverse(reach), cost, Reverse(edit.word)));
    let repair = |&(.., edit): &(usize, usize, Edit)| Repair {
        edits: vec![edit],
        stop: Some(stop(&edit, words.len())).filter(|&word| word < words.len()),
        ..Repair::default()
    };
    trials.iter().take_while(|trial| trial.0 == trials[0].0).take(MOST_SHOWN).map(repair).collect()
}

/// What is left of the longer of two moves, without marks, between what they start and end with alike.
fn differing_letters(first: &[u8], second: &[u8]) -> usize {
    let bare = |text: &[u8]| text.iter().copied().filter(|it| !b"+#!?x".contains(it)).collect();
    let [first, second]: [Vec<u8>; 2] = [first, second].map(bare);
    let start = first.iter().zip(&second).take_while(|(a, b)| a == b).count();
    let ends = first[start..].iter().rev().zip(second[start..].iter().rev());
    first.len().max(second.len()) - start - ends.take_while(|(a, b)| a == b).count()
}
