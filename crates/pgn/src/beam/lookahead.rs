//! Estimates how much of what is still to come a position will fail to explain.
//!
//! The written moves are made on a rough board that knows no checks and never refuses: a piece that
//! cannot get to its square counts as a miss, and is then taken to be there too. That takes a few
//! nanoseconds a move, and lets a correction show its worth long before the move that needs it.

use plycheck_chess::{Bitboard, Color, Position, Rank, Role, Square, Wing, attacks};

use super::{Answer, Entry};
use crate::model::moves::row;
use crate::model::{Cost, Parts};

/// How much of a miss it is to capture nothing, and to capture without an `x`.
const FALSE_CAPTURE: f32 = 0.7;
const UNMARKED_CAPTURE: f32 = 0.3;

/// What a written move asks of the rough board.
#[derive(Clone, Copy)]
enum RoughMove {
    Plain {
        role: Role,
        /// For each colour, where it can come from on an empty board.
        from: [Bitboard; 2],
        to: Square,
        captures: Option<bool>,
        is_pawns_step: bool,
        becomes: Role,
    },
    Castles(Wing),
    /// A piece of this kind goes to one of these squares.
    Vague(Role, Bitboard),
    Unknown,
}

impl RoughMove {
    fn of(parts: &Parts) -> RoughMove {
        let files = parts.file.map_or(Bitboard::ALL, Bitboard::file);
        let (role, to) = match (parts.castles, parts.role, parts.file.zip(parts.rank)) {
            (Some(wing), ..) => return RoughMove::Castles(wing),
            (_, Some(role), Some((file, rank))) => (role, Square::new(file, rank)),
            (_, Some(role), None) => {
                return RoughMove::Vague(
                    role,
                    files & parts.rank.map_or(Bitboard::ALL, Bitboard::rank),
                );
            }
            _ => return RoughMove::Unknown,
        };
        let sources = parts.from_file.map_or(Bitboard::ALL, Bitboard::file)
            & parts.from_rank.map_or(Bitboard::ALL, Bitboard::rank);
        let crosses =
            parts.from_file.map_or(parts.captures == Some(true), |file| file != to.file());
        let from = Color::ALL.map(|color| {
            let behind = to.bit().forward(!color);
            let reach = match role {
                Role::Pawn if crosses => attacks::pawn(!color, to),
                Role::Pawn if color.relative_rank(to.rank()) == Rank::Fourth => {
                    behind | behind.forward(!color)
                }
                Role::Pawn => behind,
                _ => attacks::on_empty_board(role, to),
            };
            reach & sources
        });
        let is_pawn = role == Role::Pawn;
        let promotes = is_pawn && Bitboard::BACK_RANKS.contains(to);
        RoughMove::Plain {
            role,
            from,
            to,
            captures: if is_pawn && crosses { Some(true) } else { parts.captures },
            is_pawns_step: is_pawn && !crosses,
            becomes: if promotes { parts.promotion.unwrap_or(Role::Queen) } else { role },
        }
    }
}

struct RoughBoard {
    /// By colour and piece, where one may stand.
    possible: [[Bitboard; 6]; 2],
    /// By colour, where a piece is sure to stand.
    certain: [Bitboard; 2],
}

impl RoughBoard {
    #[inline]
    fn new(position: &Position) -> RoughBoard {
        let (certain, kinds) = (
            Color::ALL.map(|color| position.by_color(color)),
            Role::ALL.map(|role| position.by_role(role)),
        );
        RoughBoard { possible: certain.map(|side| kinds.map(|kind| kind & side)), certain }
    }

    /// How much of a miss the move would be, and the pieces that could make it.
    #[inline]
    fn judge(&self, mv: &RoughMove, color: Color) -> (f32, Bitboard) {
        let (us, them) = (color as usize, !color as usize);
        let occupied = self.certain[0] | self.certain[1];
        match *mv {
            RoughMove::Plain { role, ref from, to, captures, is_pawns_step, .. } => {
                let mut origins = self.possible[us][row(role)] & from[us];
                for origin in origins {
                    if (attacks::between(origin, to) & occupied).has_any() {
                        origins ^= origin.bit();
                    }
                }
                let in_the_way = if is_pawns_step { occupied } else { self.certain[us] };
                if origins.is_empty() || in_the_way.contains(to) {
                    return (1.0, Bitboard::EMPTY);
                }
                let may_take = || {
                    let passed = to.bit().forward(!color) & self.possible[them][0];
                    self.possible[them].iter().any(|kind| kind.contains(to))
                        || role == Role::Pawn
                            && passed.has_any()
                            && color.relative_rank(to.rank()) == Rank::Sixth
                };
                let miss = match (captures, self.certain[them].contains(to)) {
                    (Some(true), false) if !may_take() => FALSE_CAPTURE,
                    (Some(false), true) => UNMARKED_CAPTURE,
                    _ => 0.0,
                };
                (miss, origins)
            }
            RoughMove::Castles(wing) => {
                let (kings, corner) = (self.possible[us][row(Role::King)], wing.corner(color));
                let home = (kings & Bitboard::rank(corner.rank())).first();
                let is_clear =
                    home.is_some_and(|king| (attacks::between(king, corner) & occupied).is_empty());
                (f32::from(!is_clear), kings)
            }
            RoughMove::Vague(..) | RoughMove::Unknown => (0.0, Bitboard::EMPTY),
        }
    }

    #[inline]
    fn make(&mut self, mv: &RoughMove, color: Color, origins: Bitboard) {
        let (us, them) = (color as usize, !color as usize);
        match *mv {
            RoughMove::Plain { role, to, becomes, .. } => {
                if origins.has_any() {
                    self.possible[them].iter_mut().for_each(|kind| *kind &= !to.bit());
                    self.certain[them] &= !to.bit();
                    self.certain[us] = self.certain[us] & !origins | to.bit();
                    if !origins.has_several() {
                        self.possible[us][row(role)] &= !origins;
                    }
                }
                self.possible[us][row(becomes)] |= to.bit();
            }
            RoughMove::Castles(wing) => {
                let corner = wing.corner(color);
                let [king, rook] = [wing.king_file(), wing.rook_file()]
                    .map(|file| Square::new(file, corner.rank()).bit());
                self.certain[us] = self.certain[us] & !(origins | corner.bit()) | king | rook;
                self.possible[us][row(Role::King)] = king;
                let rooks = &mut self.possible[us][row(Role::Rook)];
                *rooks = *rooks & !corner.bit() | rook;
            }
            RoughMove::Vague(role, targets) => {
                let pieces = &mut self.possible[us][row(role)];
                let reach = |all, from| {
                    all | attacks::of(role, color, from, self.certain[0] | self.certain[1])
                };
                let mut reach = (*pieces).fold(Bitboard::EMPTY, reach);
                if role == Role::Pawn {
                    reach |= pieces.forward(color) | pieces.forward(color).forward(color);
                }
                self.certain[us] &= !*pieces;
                *pieces |= reach & targets;
                self.certain[them] &= !(reach & targets);
            }
            RoughMove::Unknown => {}
        }
    }
}

/// The written moves of a line, ready for the rough board.
pub(super) struct Lookahead {
    /// For each entry, its two likeliest readings.
    moves: Vec<(RoughMove, Option<RoughMove>)>,
    pub horizon: usize,
    /// The cost of a first miss.
    pub miss: Cost,
    /// The share of that which is left after each miss, since one slip may cause several.
    pub after_miss: f32,
}

impl Lookahead {
    pub fn new(entries: &[Entry], horizon: usize, miss: Cost, after_miss: f32) -> Lookahead {
        let readings = |entry: &Entry| {
            if let Some(Answer::Move(mv)) = entry.answer {
                let (file, rank) = (Some(mv.to().file()), Some(mv.to().rank()));
                let from_file = (mv.role() == Role::Pawn).then(|| mv.from().file());
                let (role, castles, promotion) = (Some(mv.role()), mv.wing(), mv.promotion());
                let parts =
                    Parts { role, castles, from_file, file, rank, promotion, ..Parts::default() };
                return (RoughMove::of(&parts), None);
            }
            let spellings =
                entry.present().flat_map(|cell| &cell.spellings).filter(|it| !it.changes_case);
            let mut parts: Vec<&Parts> = spellings.map(|spelling| &spelling.parts).collect();
            parts.sort_by_key(|parts| parts.rank.is_none() || parts.file.is_none());
            parts.dedup();
            let first = parts.first().map_or(RoughMove::Unknown, |parts| RoughMove::of(parts));
            (first, parts.get(1).map(|parts| RoughMove::of(parts)))
        };
        Lookahead { moves: entries.iter().map(readings).collect(), horizon, miss, after_miss }
    }

    /// The cost to expect if the entries `order` are played from `position`, the first by `color`.
    /// It gives up once that is over `limit`.
    #[inline]
    pub fn cost(
        &self,
        position: &Position,
        mut color: Color,
        order: impl Iterator<Item = usize>,
        limit: Cost,
    ) -> Cost {
        let (mut board, mut weight, mut cost) = (RoughBoard::new(position), self.miss, 0.0);
        for (first, second) in order.take(self.horizon).map_while(|at| self.moves.get(at)) {
            let (mut mv, (mut miss, mut origins)) = (first, board.judge(first, color));
            if miss > 0.0 {
                if let Some(second) = second
                    && let (less, others) = board.judge(second, color)
                    && less < miss
                {
                    (mv, miss, origins) = (second, less, others);
                }
                cost += weight * miss;
                weight *= 1.0 - miss * (1.0 - self.after_miss);
                if cost > limit {
                    break;
                }
            }
            board.make(mv, color, origins);
            color = !color;
        }
        cost
    }
}
