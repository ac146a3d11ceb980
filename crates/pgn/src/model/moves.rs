//! How likely each legal move is to be played.
//!
//! A move's appeal is the sum of the weights of its features, and its probability grows exponentially
//! with that. So a piece left hanging costs twice: when it is put there, and each time it is not taken.

use plycheck_chess::notation::CheckMark;
use plycheck_chess::{Bitboard, Color, File, Move, Outcome, Position, Role, Square, attacks};

use super::tables::*;
use super::{Cost, Feature, Model};

/// The share of moves that are played for reasons which the features do not show.
const UNEXPLAINED: f32 = 0.02;
/// For how many half-moves the table of openings is consulted.
pub const OPENING_PLIES: u32 = 24;

/// The opponent's last move, and the mover's own before it.
pub type RecentMoves = [Option<Move>; 2];

/// The columns of [`TRAIT`].
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Trait {
    CastlesShort,
    CastlesLong,
    Queens,
    Underpromotes,
    PushesPassedPawn,
    TakesOpenFile,
    TakesHalfOpenFile,
    ForfeitsCastling,
    GoesBack,
    AttacksLastMover,
    ProtectsHangingPiece,
    BlocksCheck,
}

/// A move, with all that a scoresheet might say of it.
#[derive(Clone, Copy)]
pub struct PossibleMove {
    /// The move.
    pub mv: Move,
    /// The position after it.
    pub after: Position,
    /// The cost of its being played.
    pub cost: Cost,
    pub(crate) check: CheckMark,
    pub(crate) victim: Option<Role>,
    /// Whether another piece of its kind can go there.
    pub(crate) has_rival: bool,
}

impl PossibleMove {
    /// `mv` in `position`, at no cost.
    #[inline]
    pub fn new(position: &Position, mv: Move) -> PossibleMove {
        let after = position.after(mv);
        let check = match after.is_check() {
            false => CheckMark::None,
            true if after.has_legal_move() => CheckMark::Check,
            true => CheckMark::Mate,
        };
        let victim = mv.is_capture().then(|| position.role_at(mv.to()).unwrap_or(Role::Pawn));
        let has_rival = !matches!(mv.role(), Role::Pawn | Role::King)
            && position.disambiguator(mv) != (None, None);
        PossibleMove { mv, after, cost: 0.0, check, victim, has_rival }
    }
}

/// A piece's row in a table.
#[inline]
pub(crate) fn row(role: Role) -> usize {
    [0, 0, 1, 5, 0, 2, 3, 4][role as usize]
}

impl Model {
    /// Replaces `moves` with those of `position`, each with its cost.
    pub fn weigh_moves(
        &self,
        position: &Position,
        recent: RecentMoves,
        moves: &mut Vec<PossibleMove>,
    ) {
        moves.clear();
        let context = MoveContext::new(position, recent);
        // After an illegal move that stood, a king may be there for the taking.
        position.for_each_move(!position.pieces(!position.turn(), Role::King), |mv| {
            let (mut possible, mut appeal) = (PossibleMove::new(position, mv), 0.0);
            context.features(self, &possible, |feature| appeal += self[feature]);
            possible.cost = f32::exp(appeal);
            moves.push(possible);
        });
        let scale = (1.0 - UNEXPLAINED) / moves.iter().map(|it| it.cost).sum::<f32>();
        let floor = UNEXPLAINED / moves.len() as f32;
        moves.iter_mut().for_each(|it| it.cost = -(it.cost * scale + floor).ln());
    }
}

/// The weight for a game that stops in `position` having `result`, if that is a win or a draw.
pub fn result_feature(position: &Position, result: Outcome) -> Option<Feature> {
    let mover = !position.turn();
    let column = match result {
        Outcome::Win(winner) => 2 * usize::from(winner != mover),
        Outcome::Draw => 1,
        _ => return None,
    };
    let lead = |role: Role| {
        let count = |color| position.pieces(color, role).len() as i32;
        role.worth() * (count(mover) - count(!mover))
    };
    let standing = match position.has_legal_move() {
        true => gain_class(Role::ALL.into_iter().map(lead).sum::<i32>() / 2),
        false => 7 + usize::from(!position.is_check()),
    };
    Some(RESULT.at(standing, column))
}

/// Pawns won, in seven classes with none in the middle.
fn gain_class(pawns: i32) -> usize {
    [-3, -1, 0, 1, 2, 4].iter().filter(|&&least| pawns >= least).count()
}

/// The squares that one side attacks.
#[derive(Default)]
struct AttackMap {
    once: Bitboard,
    twice: Bitboard,
    /// For each piece, those that a cheaper one attacks.
    by_cheaper: [Bitboard; 6],
}

impl AttackMap {
    fn of(position: &Position, color: Color) -> AttackMap {
        let mut map = AttackMap::default();
        for role in Role::ALL {
            map.by_cheaper[row(role)] =
                if role == Role::Bishop { map.by_cheaper[1] } else { map.once };
            for square in position.pieces(color, role) {
                let attacked = attacks::of(role, color, square, position.occupied());
                map.twice |= map.once & attacked;
                map.once |= attacked;
            }
        }
        map
    }

    /// From 0 where it is not attacked, to 3 where it hangs and 4 where a cheaper piece attacks it.
    fn danger(&self, role: Role, square: Square, is_defended: bool) -> usize {
        match self.once.contains(square) {
            false => 0,
            true if self.by_cheaper[row(role)].contains(square) => 4,
            true if !is_defended => 3,
            true => 1 + usize::from(self.twice.contains(square)),
        }
    }
}

/// What the moves of one position are all measured against.
pub struct MoveContext<'a> {
    position: &'a Position,
    recent: RecentMoves,
    phase: usize,
    ours: AttackMap,
    theirs: AttackMap,
    /// Our pieces that are attacked and not defended.
    loose: Bitboard,
    /// Those that a cheaper piece attacks.
    chased: Bitboard,
}

impl<'a> MoveContext<'a> {
    /// For the moves of `position`, which `recent` led to.
    pub fn new(position: &'a Position, recent: RecentMoves) -> MoveContext<'a> {
        let us = position.turn();
        let (ours, theirs) = (AttackMap::of(position, us), AttackMap::of(position, !us));
        let men = position.ours() & !position.by_role(Role::King);
        let chased = |all, role| all | men & position.by_role(role) & theirs.by_cheaper[row(role)];
        let chased = Role::ALL.into_iter().fold(Bitboard::EMPTY, chased);
        let phase = match (position.occupied() & !position.by_role(Role::Pawn)).len() {
            ..=8 => 2,
            _ => usize::from(position.half_moves() >= OPENING_PLIES),
        };
        let loose = men & theirs.once & !ours.once;
        MoveContext { position, recent, phase, ours, theirs, loose, chased }
    }

    /// Shows `note` each feature of a move.
    #[inline]
    pub fn features(&self, model: &Model, possible: &PossibleMove, mut note: impl FnMut(Feature)) {
        let (position, mv, after) = (self.position, possible.mv, &possible.after);
        let (us, role, from, to) = (position.turn(), mv.role(), mv.from(), mv.to());
        let mut note_trait = |holds: bool, it: Trait| holds.then(|| note(TRAIT.at(0, it as usize)));
        if let Some(wing) = mv.wing() {
            note_trait(true, wing.pick(Trait::CastlesShort, Trait::CastlesLong));
        }
        let reach = attacks::of(role, us, to, after.occupied());
        let [last, own_last] = self.recent;
        let pawns_on_file = Bitboard::file(to.file()) & position.by_role(Role::Pawn);
        let enters_file = role == Role::Rook && from.file() != to.file();
        let has_rights = (position.castling_rooks() & position.ours()).has_any();
        note_trait(mv.promotion() == Some(Role::Queen), Trait::Queens);
        note_trait(mv.promotion().is_some_and(|new| new != Role::Queen), Trait::Underpromotes);
        note_trait(role == Role::Pawn && is_passed(after, us, to), Trait::PushesPassedPawn);
        note_trait(enters_file && pawns_on_file.is_empty(), Trait::TakesOpenFile);
        note_trait(
            enters_file && (pawns_on_file & position.ours()).is_empty(),
            Trait::TakesHalfOpenFile,
        );
        note_trait(role == Role::King && has_rights && !mv.is_castling(), Trait::ForfeitsCastling);
        note_trait(own_last.is_some_and(|it| (it.to(), it.from()) == (from, to)), Trait::GoesBack);
        note_trait(last.is_some_and(|it| reach.contains(it.to())), Trait::AttacksLastMover);
        note_trait((self.loose & reach).has_any(), Trait::ProtectsHangingPiece);
        note_trait(
            position.is_check() && role != Role::King && !mv.is_capture(),
            Trait::BlocksCheck,
        );

        let (piece, own_view) = (row(role), |square: Square| square.index() ^ us.pick(0, 56));
        let phased = 6 * self.phase + piece;
        note(TARGET.at(phased, own_view(to)));
        note(ORIGIN.at(phased, own_view(from)));
        note(KING_DISTANCE.at(phased, to.distance(position.king(!us)).into()));
        note(MOBILITY.at(piece, ((reach & !position.ours()).len() as usize / 2).min(7)));
        note(DANGER_LEFT.at(piece, self.theirs.danger(role, from, self.ours.once.contains(from))));
        let is_safe = if let Some(victim) = possible.victim {
            let gain = victim.worth() - exchange(after, to, !us, role.worth(), after.occupied());
            let answered = last.filter(|it| it.to() == to);
            note(VICTIM.at(piece, row(victim)));
            note(
                EXCHANGE.at(
                    answered.map_or(0, |it| 1 + usize::from(it.is_capture())),
                    gain_class(gain),
                ),
            );
            gain >= 0
        } else {
            // A piece is itself one of the defenders of where it goes; a pawn that steps is not.
            let defended = if role == Role::Pawn { self.ours.once } else { self.ours.twice };
            let danger = self.theirs.danger(role, to, defended.contains(to));
            note(DANGER_ENTERED.at(piece, danger));
            danger < 3
        };
        let hanging = (self.loose & !reach | self.chased) & !from.bit();
        let is_forcing = mv.is_capture() || possible.check != CheckMark::None;
        note(HANGING.at(is_forcing.into(), best_piece(position, hanging)));
        let is_threatened = |&square: &Square| {
            let worth = position.role_at(square).map_or(0, Role::worth);
            worth > 0 && (worth > role.worth().max(1) || !self.theirs.once.contains(square))
        };
        let threatened = (reach & after.ours()).filter(is_threatened).collect();
        note(THREAT.at(is_safe.into(), best_piece(position, threatened)));
        note(CHECK.at(is_safe.into(), possible.check as usize));
        last.into_iter().for_each(|it| note(NEARNESS.at(0, to.distance(it.to()).into())));
        own_last.into_iter().for_each(|it| note(NEARNESS.at(1, from.distance(it.to()).into())));
        if position.half_moves() < OPENING_PLIES {
            note(OPENING.at(0, model.opening(after)));
        }
    }
}

/// One more than the row of the best piece on `squares`, or 0 if they are none.
#[inline]
fn best_piece(position: &Position, squares: Bitboard) -> usize {
    squares
        .filter_map(|square| position.role_at(square))
        .map(|role| 1 + row(role))
        .max()
        .unwrap_or(0)
}

fn is_passed(position: &Position, color: Color, pawn: Square) -> bool {
    let near = File::ALL.into_iter().filter(|file| file.distance(pawn.file()) <= 1);
    let files = near.fold(Bitboard::EMPTY, |all, file| all | Bitboard::file(file));
    let is_ahead =
        |other: Square| color.pick(other.rank() > pawn.rank(), other.rank() < pawn.rank());
    !(position.pieces(!color, Role::Pawn) & files).any(is_ahead)
}

/// How many pawns' worth `taker` wins by taking a `prize` on `square`; it need not take.
fn exchange(
    position: &Position,
    square: Square,
    taker: Color,
    prize: i32,
    occupied: Bitboard,
) -> i32 {
    const KING: i32 = 100;
    let attackers = position.attackers(square, taker, occupied) & occupied;
    if prize == 0 || attackers.is_empty() {
        return 0;
    }
    let cheapest = Role::ALL
        .into_iter()
        .find_map(|role| Some((role, (attackers & position.by_role(role)).first()?)));
    cheapest.map_or(0, |(role, from)| {
        let worth = if role == Role::King { KING } else { role.worth() };
        (prize - exchange(position, square, !taker, worth, occupied & !from.bit())).max(0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(line: &str, san: &str) -> Cost {
        let play = |at: Position, san| at.after(at.parse_move(san).unwrap());
        let (position, mut moves) =
            (line.split_whitespace().fold(Position::default(), play), Vec::new());
        Model::fitted().weigh_moves(&position, [None; 2], &mut moves);
        assert!((moves.iter().map(|it| (-it.cost).exp()).sum::<f32>() - 1.0).abs() < 1e-3);
        moves.iter().find(|it| position.san(it.mv) == san).unwrap().cost
    }

    #[test]
    fn taking_a_loose_queen_and_a_main_line_are_expected() {
        assert!(cost("e4 e5 Nf3 Qh4", "Nxh4") + 2.0 < cost("e4 e5 Nf3 Qh4", "a3"));
        assert!(cost("e4", "c5") + 2.0 < cost("e4", "a5"));
    }
}
