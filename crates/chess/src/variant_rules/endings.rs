//! How a variant's games end.

use crate::{
    Bitboard, Color, Ending, Position, Rank, Role, Square, Variant, WINNING_CHECKS, attacks,
};

/// d4, e4, d5 and e5.
const CENTRE: Bitboard = Bitboard(0x18_1800_0000);
const GOAL: Bitboard = Bitboard::rank(Rank::Eighth);

impl Position {
    /// The ending that a variant's own rule declares, whatever moves the pieces have.
    #[inline]
    pub(crate) fn variant_ending(&self) -> Option<Ending> {
        let (has_ended, ending) = match self.variant {
            Variant::Standard | Variant::Crazyhouse => return None,
            Variant::RacingKings => return self.race_ending(),
            Variant::ThreeCheck => {
                (self.checks_given(!self.turn()) >= WINNING_CHECKS, Ending::ThirdCheck)
            }
            Variant::KingOfTheHill => (CENTRE.contains(self.their_king), Ending::KingInCentre),
            Variant::Horde => (self.ours.is_empty(), Ending::HordeCaptured),
            Variant::Atomic => {
                ((self.ours & self.by_role(Role::King)).is_empty(), Ending::KingExploded)
            }
            Variant::Antichess => (self.ours.is_empty(), Ending::NoPiecesLeft),
        };
        has_ended.then_some(ending)
    }

    /// White moves first, so Black has one move in which to draw level.
    #[inline]
    fn race_ending(&self) -> Option<Ending> {
        let can_follow = || {
            let steps = attacks::on_empty_board(Role::King, self.our_king) & GOAL & !self.ours;
            let is_safe = |to| self.attackers(to, Color::White, self.occupied()).is_empty();
            self.turn() == Color::Black && steps.into_iter().any(is_safe)
        };
        match Color::ALL.map(|color| GOAL.contains(self.king(color))) {
            [false, false] => None,
            [true, true] => Some(Ending::RaceDrawn),
            [false, true] => Some(Ending::RaceWonByBlack),
            [true, false] => (!can_follow()).then_some(Ending::RaceWonByWhite),
        }
    }

    /// Whether the material proves that `side` cannot win a variant's game by any series of moves.
    /// It is false in standard chess, which has a solver for that.
    pub fn lacks_winning_material(&self, side: Color) -> bool {
        let kings = self.by_role(Role::King);
        let [own, other] = [side, !side].map(|color| self.by_color(color) & !kings);
        let are_all = |pieces: Bitboard, role| (pieces & !self.by_role(role)).is_empty();
        let shade = |pieces: Bitboard| {
            let light = pieces.map(Square::is_light).reduce(|_, last| last)?;
            pieces.into_iter().all(|square| square.is_light() == light).then_some(light)
        };
        let bishops_never_meet = || {
            are_all(own | other, Role::Bishop)
                && shade(own).zip(shade(other)).is_some_and(|(own, other)| own != other)
        };
        self.variant_ending().is_none()
            && match self.variant {
                Variant::ThreeCheck => own.is_empty(),
                // One piece with no king beside it cannot mate a bare king.
                Variant::Horde => self.by_color(side) == own && own.len() == 1 && other.is_empty(),
                Variant::Antichess => kings.is_empty() && bishops_never_meet(),
                // With nothing to blow up beside the king, it takes a mate.
                Variant::Atomic if other.is_empty() => {
                    let can_queen =
                        (own & (self.by_role(Role::Queen) | self.by_role(Role::Pawn))).has_any();
                    own.len() <= 1 && !can_queen || own.len() == 2 && are_all(own, Role::Knight)
                }
                Variant::Atomic => own.is_empty() || other.len() == 1 && bishops_never_meet(),
                _ => false,
            }
    }
}
