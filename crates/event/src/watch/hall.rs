//! What shows only when the boards are held against each other.

use std::collections::BTreeMap;

use plycheck_pgn::finding::Code;

use super::board::{BoardCondition, BoardKey, LiveBoard};
use super::clocks::is_other_start;
use crate::game::GameScore;
use crate::names::is_bye;

/// Fewer boards cannot outvote one.
const FEWEST_COMPARED: usize = 4;

/// For the boards that have stood long enough to be believed.
pub(super) fn conditions(
    boards: &BTreeMap<&BoardKey, &LiveBoard>,
) -> Vec<(BoardKey, BoardCondition)> {
    let mut seats = BTreeMap::<_, Vec<(&BoardKey, usize)>>::new();
    let mut starts = BTreeMap::<_, Vec<_>>::new();
    for (&key, board) in boards {
        for side in (0..2).filter(|&side| !is_bye(&board.title.players[side])) {
            // Without rounds, only games that go on at once are known to clash.
            if key.round.is_some() || board.score == GameScore::Open {
                seats.entry((key.round, &key.players[side])).or_default().push((key, side));
            }
        }
        starts.entry(key.round).or_default().extend(board.unchecked_start.map(|it| (it, key)));
    }
    let mut found = Vec::new();
    for seats in seats.values() {
        for &(key, side) in seats {
            let id = boards[key].fide_ids[side];
            let clashes = |&&(other, at): &&(&BoardKey, usize)| {
                let is_namesake = id.zip(boards[other].fide_ids[at]).is_some_and(|(a, b)| a != b);
                let is_same_game = other == key && at != side;
                !is_namesake && (is_same_game || other.players[1 - at] != key.players[1 - side])
            };
            // One alert is enough for two boards: that of the later.
            let earlier = seats.iter().take_while(|&&seat| seat != (key, side)).find(clashes);
            let Some(&(other, at)) = earlier else { continue };
            let (name, title) = (&boards[key].title.players[side], &boards[other].title);
            let message = match other == key {
                true => format!("{name} has both colours"),
                false => format!(
                    "{name} is also at board {}, against {}",
                    title.label,
                    title.players[1 - at]
                ),
            };
            found.push((key.clone(), BoardCondition::lasting(Code::PairedTwice, side, message)));
        }
    }
    for starts in starts.values_mut().filter(|starts| starts.len() >= FEWEST_COMPARED) {
        starts.sort_unstable();
        let usual = starts[starts.len() / 2].0;
        let odd: Vec<_> =
            starts.iter().filter(|(first, _)| is_other_start(*first, usual)).collect();
        for &&(first, key) in odd.iter().filter(|_| 4 * odd.len() <= starts.len()) {
            let message = format!(
                "a clock shows {first} after the first move, and most in the round about {usual}; check its setting (Article 6.10)"
            );
            found.push((key.clone(), BoardCondition::lasting(Code::WrongTimeControl, 0, message)));
        }
    }
    found
}
