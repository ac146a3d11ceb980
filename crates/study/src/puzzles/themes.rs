//! What kind of puzzle a solution makes, in the words that Lichess uses for its themes.

use plycheck_chess::{Bitboard, Move, Position, Rank, Role, Square, attacks};

use crate::material::{captured, lead};
use crate::phase::GamePhase;

/// Every theme that mining can give.
pub const MINED_THEMES: [&str; 24] = [
    "mate",
    "mateIn1",
    "mateIn2",
    "mateIn3",
    "backRankMate",
    "smotheredMate",
    "advantage",
    "equality",
    "onlyMove",
    "fork",
    "pin",
    "skewer",
    "discoveredAttack",
    "doubleCheck",
    "deflection",
    "attraction",
    "capturingDefender",
    "trappedPiece",
    "hangingPiece",
    "sacrifice",
    "promotion",
    "opening",
    "middlegame",
    "endgame",
];

/// Whether two names differ only in case and in what parts their words, as `mateIn2` and `mate-in-2` do.
pub fn same_words(first: &str, second: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(first).eq(letters(second))
}

/// A move of the solver's, the defence, and the solver's next move, each with its position.
struct MoveTriple<'a> {
    positions: &'a [Position],
    attack: Move,
    defence: Move,
    follow_up: Move,
}

/// The themes of a solution that starts at `start` and ends with the solver's move.
pub(super) fn of(start: &Position, line: &[Move]) -> Vec<&'static str> {
    let mut positions = vec![*start];
    line.iter().for_each(|&mv| positions.push(positions[positions.len() - 1].after(mv)));
    let (solver, end) = (start.turn(), positions[line.len()]);
    let mut themes = Vec::new();
    if end.is_checkmate() {
        themes.push("mate");
        themes.extend(["mateIn1", "mateIn2", "mateIn3"].get(line.len() / 2));
        themes.extend(mating_pattern(&end));
    } else {
        themes.push("advantage");
        themes.extend((line.len() == 1 && line[0].is_capture()).then_some("hangingPiece"));
    }
    for ply in (0..line.len().saturating_sub(2)).step_by(2) {
        let (attack, defence, follow_up) = (line[ply], line[ply + 1], line[ply + 2]);
        let motif = MoveTriple { positions: &positions[ply..], attack, defence, follow_up }.motif();
        themes.extend(motif.filter(|motif| !themes.contains(motif)));
    }
    // A piece that is taken and at once taken back for is traded, not given.
    let is_sacrifice = |ply: usize| {
        lead(&positions[ply], solver) <= lead(start, solver) - 2
            && line[ply].to() != line[ply - 1].to()
    };
    let general = [
        ("doubleCheck", positions.iter().skip(1).step_by(2).any(|it| it.checkers().has_several())),
        ("sacrifice", (2..line.len()).step_by(2).any(is_sacrifice)),
        ("promotion", line.iter().step_by(2).any(|mv| mv.promotion().is_some())),
        (GamePhase::of(start).name(), true),
    ];
    themes.extend(general.into_iter().filter(|theme| theme.1).map(|theme| theme.0));
    themes
}

fn mating_pattern(end: &Position) -> Option<&'static str> {
    let king = end.king(end.turn());
    let (ring, home) =
        (attacks::on_empty_board(Role::King, king), end.turn().relative_rank(Rank::First));
    let (home, checkers) = (Bitboard::rank(home), end.checkers());
    let open = ring & !end.ours();
    if open.is_empty() && (checkers & end.by_role(Role::Knight)).has_any() {
        return Some("smotheredMate");
    }
    let is_along_the_rank = home.contains(king) && (checkers & home).has_any();
    (is_along_the_rank && (open & !home).is_empty()).then_some("backRankMate")
}

/// What the piece on `square` attacks.
fn reach(position: &Position, square: Square) -> Bitboard {
    position.piece_at(square).map_or(Bitboard::EMPTY, |piece| {
        attacks::of(piece.role, piece.color, square, position.occupied())
    })
}

impl MoveTriple<'_> {
    fn motif(&self) -> Option<&'static str> {
        let MoveTriple { positions: &[start, attacked, answered, ..], attack, defence, follow_up } =
            *self
        else {
            return None;
        };
        let (target, path) = (follow_up.to(), attacks::between(follow_up.from(), follow_up.to()));
        let is_retaken = defence.to() == attack.to();
        if is_retaken && defence.role() == Role::King && answered.after(follow_up).is_check() {
            return Some("attraction");
        }
        let is_discovered =
            (attacked.checkers() & !attack.to().bit()).has_any() && !attack.is_castling();
        if is_discovered || (follow_up.is_capture() && path.contains(attack.from())) {
            return Some("discoveredAttack");
        }
        let was_guarded_from = |square| reach(&start, square).contains(target);
        let is_lured =
            was_guarded_from(defence.from()) && !reach(&answered, defence.to()).contains(target);
        if is_lured && is_retaken && target != attack.to() {
            return Some("deflection");
        }
        captured(&answered, follow_up).filter(|&victim| victim != Role::Pawn)?;
        let is_same_piece = follow_up.from() == attack.to();
        if is_same_piece && path.contains(defence.from()) {
            Some("skewer")
        } else if is_same_piece && targets(&attacked, attack.to()).has_several() {
            Some("fork")
        } else if attack.is_capture() && was_guarded_from(attack.to()) && target != attack.to() {
            Some("capturingDefender")
        } else if is_pinned(&attacked, target) || is_pinned(&attacked, defence.from()) {
            Some("pin")
        } else if target == defence.to() && targets(&attacked, attack.to()) == defence.from().bit()
        {
            (!attacked.is_check()).then_some("trappedPiece")
        } else {
            is_lured.then_some("deflection")
        }
    }
}

/// The pieces of the side to move that the one on `attacker` threatens to win, the king among them.
fn targets(position: &Position, attacker: Square) -> Bitboard {
    let worth = |square| position.role_at(square).map_or(0, Role::worth);
    let is_target = |&square: &Square| {
        square == position.king(position.turn())
            || worth(square) > worth(attacker)
            || position.attackers(square, position.turn(), position.occupied()).is_empty()
    };
    (reach(position, attacker) & position.ours() & !position.by_role(Role::Pawn))
        .filter(is_target)
        .collect()
}

/// Whether the piece on `square`, of the side to move, screens its king or its queen.
fn is_pinned(position: &Position, square: Square) -> bool {
    let mut precious =
        position.ours() & (position.by_role(Role::King) | position.by_role(Role::Queen));
    precious.any(|behind| {
        let mut aiming = position.sliders_aimed_at(behind) & position.theirs();
        aiming.any(|slider| attacks::between(behind, slider) & position.occupied() == square.bit())
    })
}

/// A rough rating for a puzzle that nobody has rated, from what makes people find one hard.
pub(super) fn difficulty(start: &Position, line: &[Move]) -> u16 {
    let is_quiet =
        line.first().is_some_and(|&key| !key.is_capture() && !start.after(key).is_check());
    let points = [
        300 * (line.len() / 2).min(4),
        5 * start.legal_moves().len(),
        250 * usize::from(is_quiet),
        250 * usize::from(of(start, line).contains(&"sacrifice")),
    ];
    550 + points.iter().sum::<usize>() as u16
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::game;

    fn themes(fen: &str, moves: &str) -> String {
        let game = game(&format!("[FEN \"{fen} w - - 0 1\"] {moves} *"));
        let line: Vec<Move> = game.main_line().map(|node| game.move_at(node).unwrap()).collect();
        let themes = of(&game.positions().next().unwrap(), &line);
        assert!(themes.iter().all(|theme| MINED_THEMES.contains(theme)));
        themes[1..themes.len() - 1].join(" ")
    }

    #[test]
    fn the_textbook_cases_have_their_names() {
        assert_eq!(themes("r3k3/8/8/3N4/8/8/8/4K3", "Nc7+ Kd7 Nxa8"), "fork");
        assert_eq!(themes("q3k3/8/8/8/8/8/8/4K2R", "Rh8+ Kd7 Rxa8"), "skewer");
        assert_eq!(themes("4k3/8/8/4n3/8/8/5P2/4R1K1", "f4 Kd7 fxe5"), "pin");
        assert_eq!(
            themes("3q2k1/7p/8/8/8/3B4/8/3R2K1", "Bxh7+ Kxh7 Rxd8"),
            "discoveredAttack sacrifice"
        );
        assert_eq!(themes("6k1/5ppp/8/8/8/8/8/R3K3", "Ra8#"), "mateIn1 backRankMate");
        assert_eq!(themes("6rk/6pp/8/6N1/8/8/8/4K3", "Nf7#"), "mateIn1 smotheredMate");
    }
}
