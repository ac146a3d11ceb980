//! The three parts of a game.

use plycheck_chess::{Position, Role};

/// Which part of a game a position belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GamePhase {
    /// The first ten moves, while more than ten pieces remain beside kings and pawns.
    Opening,
    /// What lies between.
    Middlegame,
    /// At most six pieces remain beside kings and pawns.
    Endgame,
}

impl GamePhase {
    /// In their order.
    pub const ALL: [GamePhase; 3] = [GamePhase::Opening, GamePhase::Middlegame, GamePhase::Endgame];

    /// The phase of `position`.
    pub fn of(position: &Position) -> GamePhase {
        match (position.occupied() & !position.by_role(Role::Pawn) & !position.by_role(Role::King))
            .len()
        {
            ..=6 => GamePhase::Endgame,
            11.. if position.move_number() <= 10 => GamePhase::Opening,
            _ => GamePhase::Middlegame,
        }
    }

    /// In lower case.
    pub fn name(self) -> &'static str {
        ["opening", "middlegame", "endgame"][self as usize]
    }
}
