//! Moves that describe themselves without giving a square of the board's own: a capture by its
//! victim (`BxN`, `Rxd`), and English descriptive notation (`P-K4`, `QN-Q2`).

use std::fmt;

use crate::{Bitboard, Color, File, Move, Position, Rank, Role, Wing};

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

/// What a move of the shape `Described` says.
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

impl Designation {
    fn write_algebraic(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_only_file = self.place.file.is_some() && self.place.rank.is_none();
        let is_lettered = self.role != Some(Role::Pawn) || !has_only_file;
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
