//! Moves that describe themselves without giving a square of the board's own: a capture by its
//! victim (`BxN`, `Rxd`), and English descriptive notation (`P-K4`, `QN-Q2`).

use std::fmt;

use super::{CheckMark, WrittenMove};
use crate::{Bitboard, Color, File, Move, Position, Rank, Role, Square, Wing};

/// As much of a square as a move gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub file: Option<File>,
    /// Whether the file's mirror image fits too, as `B` stands for both bishops' files.
    pub on_either_wing: bool,
    pub rank: Option<Rank>,
}

/// What is said of a piece, or of an empty square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Designation {
    pub role: Option<Role>,
    /// The wing on which it began the game.
    pub wing: Option<Wing>,
    pub place: Place,
}

/// What a move of [`Shape::Described`](super::Shape::Described) says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Description {
    pub mover: Designation,
    pub target: Designation,
    /// Whether it is in descriptive notation, which counts ranks from the mover's side.
    pub is_descriptive: bool,
    /// `Castles`. The target's wing says where to.
    pub castles: bool,
}

impl Place {
    fn squares(self, counted_by: Color) -> Bitboard {
        let mirror = |file: File| File::ALL[7 - file as usize];
        let files = self.file.map_or(Bitboard::ALL, |file| {
            Bitboard::file(file)
                | Bitboard::file(if self.on_either_wing { mirror(file) } else { file })
        });
        files
            & self.rank.map_or(Bitboard::ALL, |rank| Bitboard::rank(counted_by.relative_rank(rank)))
    }

    /// `QB`, `B` or `K`.
    fn descriptive_file(self) -> &'static str {
        let names = match self.on_either_wing {
            true => ["R", "N", "B", "Q", "K", "B", "N", "R"],
            false => ["QR", "QN", "QB", "Q", "K", "KB", "KN", "KR"],
        };
        self.file.map_or("", |file| names[file as usize])
    }
}

impl Description {
    fn counted_by(&self, position: &Position) -> Color {
        if self.is_descriptive { position.turn() } else { Color::White }
    }

    /// The pieces that might be meant to move.
    pub fn movers(&self, position: &Position) -> Bitboard {
        let role = self.mover.role.unwrap_or(Role::Pawn);
        position.pieces(position.turn(), role) & self.mover.place.squares(self.counted_by(position))
    }

    /// The squares that might be meant, whatever stands there.
    pub fn targets(&self, position: &Position) -> Bitboard {
        self.target.place.squares(self.counted_by(position))
    }

    /// Whether `mv` does all that is said, its promotion aside.
    pub fn fits(&self, position: &Position, mv: Move, captures: bool) -> bool {
        if self.castles || mv.is_castling() {
            let is_its_wing = self.target.wing.is_none_or(|wing| mv.wing() == Some(wing));
            return self.castles && mv.is_castling() && is_its_wing;
        }
        let victim = position.role_at(mv.to()).unwrap_or(Role::Pawn);
        mv.is_capture() == captures
            && self.movers(position).contains(mv.from())
            && self.targets(position).contains(mv.to())
            && self.target.role.is_none_or(|role| role == victim)
    }
}

/// How surely the piece on `square` began on the queen's wing, or if negative on the king's. A
/// position keeps no history, so this goes by where such a piece usually stands.
fn queenside_likeness(role: Role, color: Color, square: Square) -> i8 {
    match (role, square.file(), color.relative_rank(square.rank())) {
        (Role::Bishop, ..) => 1 - 2 * i8::from(square.is_light() == color.pick(true, false)),
        (Role::Rook, file, _) => -(file as i8),
        (_, File::B, Rank::First) => 3,
        (_, File::A | File::C, Rank::Third) => 2,
        (_, File::D, Rank::Second) => 1,
        (_, File::E, Rank::Second) => -1,
        (_, File::F | File::H, Rank::Third) => -2,
        (_, File::G, Rank::First) => -3,
        _ => 0,
    }
}

/// Keeps the moves whose piece on `square` is likeliest to have begun on `wing`.
fn keep_wing(moves: &mut Vec<Move>, position: &Position, wing: Wing, square: fn(Move) -> Square) {
    let likeness = |&mv: &Move| {
        let piece = position.piece_at(square(mv))?;
        Some(queenside_likeness(piece.role, piece.color, square(mv)) * wing.pick(-1, 1))
    };
    let most = moves.iter().map(likeness).max();
    moves.retain(|mv| Some(likeness(mv)) == most);
}

impl WrittenMove {
    /// The legal moves that fit a described one. A wing or a check sign only chooses among several.
    pub fn described_moves(&self, position: &Position) -> Vec<Move> {
        let Some(description) = self.description() else { return Vec::new() };
        let mut moves = Vec::new();
        let targets = description.targets(position);
        position.for_each_move(targets, |mv| {
            if description.fits(position, mv, self.has_capture_mark())
                && mv.promotion() == self.promotion
            {
                moves.push(mv);
            }
        });
        if let Some(wing) = description.mover.wing {
            keep_wing(&mut moves, position, wing, Move::from);
        }
        if let Some(wing) = description.target.wing.filter(|_| !description.castles) {
            keep_wing(&mut moves, position, wing, Move::to);
        }
        let checks = |mv: &Move| position.after(*mv).is_check();
        if self.check != CheckMark::None && moves.len() > 1 && moves.iter().any(checks) {
            moves.retain(checks);
        }
        moves
    }

    /// Whether it is in English descriptive notation, as far as that differs from algebraic.
    pub fn is_descriptive(&self) -> bool {
        self.description().is_some_and(|description| description.is_descriptive)
    }
}

impl Designation {
    fn write_algebraic(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_lettered = self.role != Some(Role::Pawn) || self.place.file.is_none();
        let letter = self.role.filter(|_| is_lettered).map(Role::letter);
        [letter, self.place.file.map(File::letter), self.place.rank.map(Rank::digit)]
            .into_iter()
            .flatten()
            .try_for_each(|letter| write!(f, "{letter}"))
    }

    fn write_descriptive(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, wing) = (self.place.descriptive_file(), self.wing_letter());
        match (self.role, self.place.rank.map(Rank::digit)) {
            (None, rank) => write!(f, "{file}{}", rank.unwrap_or('1')),
            (Some(Role::Pawn), None) => write!(f, "{file}P"),
            (Some(role), None) => write!(f, "{wing}{}", role.letter()),
            (Some(role), Some(rank)) => write!(f, "{wing}{}({file}{rank})", role.letter()),
        }
    }

    fn wing_letter(&self) -> &'static str {
        self.wing.map_or("", |wing| wing.pick("K", "Q"))
    }
}

impl Description {
    /// Writes the move, without its promotion and its sign.
    pub fn write(&self, captures: bool, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.castles {
            let wing = self.target.wing.map_or("", |wing| wing.pick(" KR", " QR"));
            return write!(f, "Castles{wing}");
        }
        if self.is_descriptive {
            self.mover.write_descriptive(f)?;
            f.write_str(if captures { "x" } else { "-" })?;
            return self.target.write_descriptive(f);
        }
        self.mover.write_algebraic(f)?;
        f.write_str("x")?;
        self.target.role.iter().try_for_each(|role| write!(f, "{}", role.letter()))?;
        Designation { role: None, ..self.target }.write_algebraic(f)
    }
}
