//! An illegal move that nobody noticed. In rapid and blitz it stands once the opponent has replied
//! (Article A.5.2), so the record may be right as it is.

use super::written::ReplayedLine;

/// If the main line stops at a move that only disregards a check or a castling right, and replays to
/// its end with that move made: how many half-moves follow it.
pub(super) fn replays_past_illegal_move(played: &ReplayedLine<'_>) -> Option<usize> {
    let failure = played.failure().filter(|_| played.is_main)?;
    let rest = &played.line.words[failure..];
    let mut position = played.positions[failure];
    // For each side, whether it may go on overlooking a check.
    let mut is_unaware = [false; 2];
    is_unaware[position.turn() as usize] = true;
    for word in rest {
        let (written, mover) = (word.written?, position.turn());
        let overlooked =
            || written.pseudo_legal_move(&position).filter(|_| is_unaware[mover as usize]);
        let mv = written.resolve(&position).map(|(mv, _)| mv).or_else(overlooked)?;
        if !mv.is_null() && mv.to() == position.king(!mover) {
            return None;
        }
        position = position.after(mv);
        is_unaware[mover as usize] =
            position.attackers(position.king(mover), !mover, position.occupied()).has_any();
    }
    Some(rest.len() - 1).filter(|&later| later > 0)
}
