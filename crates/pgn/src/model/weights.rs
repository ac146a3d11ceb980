//! The tables of fitted weights, and the text in which they are kept.

use std::fmt::Write;
use std::ops::{Index, IndexMut, Range};
use std::sync::LazyLock;

use plycheck_chess::Position;
use rustc_hash::FxHashMap;

/// Names one weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Feature(u16);

/// A block of weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table {
    name: &'static str,
    start: usize,
    /// How many rows it has.
    pub rows: usize,
    /// How many columns it has.
    pub columns: usize,
}

impl Table {
    /// The weight in a row and column.
    #[inline]
    pub const fn at(self, row: usize, column: usize) -> Feature {
        debug_assert!(row < self.rows && column < self.columns);
        Feature((self.start + row * self.columns + column) as u16)
    }

    const fn range(self) -> Range<usize> {
        self.start..self.start + self.rows * self.columns
    }
}

macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident $rows:literal $columns:literal;)*) => {
        tables!(@from 0; $($(#[$doc])* $name $rows $columns;)*);
        pub(super) const ALL: &[Table] = &[$($name),*];
    };
    (@from $start:expr;) => { pub(super) const END: usize = $start; };
    (@from $start:expr; $(#[$doc:meta])* $name:ident $rows:literal $columns:literal; $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: Table =
            Table { name: stringify!($name), start: $start, rows: $rows, columns: $columns };
        tables!(@from $name.range().end; $($rest)*);
    };
}

/// Every table. Up to `OPENING` a weight adds to a move's appeal. From `RESULT` to `ORDER` it is the
/// cost of its column, given its row. Pieces run from the pawn to the king.
pub mod tables {
    use super::Table;

    tables! {
        /// By phase and piece, the square reached, as its own side sees the board.
        TARGET 18 64;
        /// The same for the square left.
        ORIGIN 18 64;
        /// By phase and piece, the distance from the other king.
        KING_DISTANCE 18 8;
        /// By piece, the danger on the square reached without a capture.
        DANGER_ENTERED 6 5;
        /// By piece, the danger on the square left.
        DANGER_LEFT 6 5;
        /// By piece, half the number of squares that it then reaches.
        MOBILITY 6 8;
        /// By piece, its victim.
        VICTIM 6 6;
        /// What an exchange wins, if it takes any piece, the one that just moved, or takes back.
        EXCHANGE 3 7;
        /// For a quiet and a forcing move, the best piece that it leaves hanging, if any.
        HANGING 2 7;
        /// From an unsafe and a safe square, the best piece that it threatens, if any.
        THREAT 2 7;
        /// From an unsafe and a safe square: no check, check, mate.
        CHECK 2 3;
        /// The distance from the opponent's last move, and of the piece from its side's last.
        NEARNESS 2 8;
        /// Each [`Trait`](crate::model::moves::Trait).
        TRAIT 1 12;
        /// How common the position reached is in openings.
        OPENING 1 16;
        /// By how the last mover stands, a win, a draw or a loss for that side.
        RESULT 9 3;
        /// By piece, the piece written.
        PIECE 6 6;
        /// By file, the file written.
        FILE 8 8;
        /// By rank, the rank written.
        RANK 8 8;
        /// For a quiet move and a capture: no `x`, or one.
        CAPTURE_MARK 2 2;
        /// For no check, check and mate, the sign written.
        CHECK_MARK 3 3;
        /// For a piece alone, one with a rival, and a capturing pawn: no origin, a true one, a false one.
        DISAMBIGUATOR 3 3;
        /// For a named victim, a promotion, a wing of castling and the case of a `b`: right, wrong, left out.
        DETAIL 4 3;
        /// For any cell, and for one with a wrong part: no further wrong part, or one.
        FURTHER_SLIP 2 2;
        /// A cell is about its move, or about nothing like it.
        RELATION 1 2;
        /// An empty box stands for a move, or for none.
        EMPTY_BOX 1 2;
        /// Each [`Disorder`](crate::model::slips::Disorder).
        ORDER 1 8;
        /// The weights of the logistic regression that gives a move's confidence.
        CONFIDENCE 1 5;
    }
}

/// All that is learnt from data.
#[derive(Clone)]
pub struct Model {
    weights: Box<[f32; tables::END]>,
    /// For the positions of common openings, the column of [`tables::OPENING`].
    openings: FxHashMap<u32, u8>,
}

impl Default for Model {
    /// With every weight zero.
    fn default() -> Model {
        Model { weights: Box::new([0.0; tables::END]), openings: FxHashMap::default() }
    }
}

impl Model {
    /// The model that plycheck comes with.
    pub fn fitted() -> &'static Model {
        static FITTED: LazyLock<Model> = LazyLock::new(|| {
            Model::parse(include_str!("weights.txt"), include_str!("openings.txt"))
        });
        &FITTED
    }

    /// Reads what [`Model::weights_text`] and [`Model::openings_text`] wrote.
    pub fn parse(weights: &str, openings: &str) -> Model {
        let mut model = Model::default();
        let mut free = 0..0;
        for word in words(weights) {
            match (word.parse(), tables::ALL.iter().find(|table| table.name == word)) {
                (Ok(weight), _) => {
                    free.next().into_iter().for_each(|at| model.weights[at] = weight)
                }
                (_, table) => free = table.map_or(0..0, |table| table.range()),
            }
        }
        let mut column = 0;
        for word in words(openings) {
            match word.strip_suffix(':') {
                Some(heading) => column = heading.parse().unwrap_or(0),
                None => {
                    model.openings.extend(u32::from_str_radix(word, 16).map(|key| (key, column)))
                }
            }
        }
        model
    }

    /// Each table's name, and then its rows.
    pub fn weights_text(&self) -> String {
        let mut text = String::new();
        for table in tables::ALL {
            let _ = writeln!(text, "{}", table.name);
            for row in self.weights[table.range()].chunks(table.columns) {
                let row: Vec<String> = row.iter().map(|weight| format!("{weight:.2}")).collect();
                let _ = writeln!(text, "{}", row.join(" "));
            }
        }
        text
    }

    /// Each degree of commonness, and then the keys of its positions.
    pub fn openings_text(&self) -> String {
        let mut known: Vec<(u8, u32)> = self.openings.iter().map(|(&key, &at)| (at, key)).collect();
        known.sort_unstable();
        let mut text = String::new();
        for group in known.chunk_by(|a, b| a.0 == b.0) {
            let _ = writeln!(text, "{}:", group[0].0);
            for line in group.chunks(12) {
                let line: Vec<String> = line.iter().map(|(_, key)| format!("{key:08x}")).collect();
                let _ = writeln!(text, "{}", line.join(" "));
            }
        }
        text
    }

    /// Records how common `position` is, as a column of [`tables::OPENING`].
    pub fn set_opening(&mut self, position: &Position, commonness: u8) {
        self.openings.insert(position.key().0 as u32, commonness);
    }

    pub(super) fn opening(&self, position: &Position) -> usize {
        self.openings.get(&(position.key().0 as u32)).map_or(0, |&column| column.into())
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

impl Index<Feature> for Model {
    type Output = f32;

    #[inline]
    fn index(&self, feature: Feature) -> &f32 {
        &self.weights[usize::from(feature.0)]
    }
}

impl IndexMut<Feature> for Model {
    fn index_mut(&mut self, feature: Feature) -> &mut f32 {
        &mut self.weights[usize::from(feature.0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kept_weights_fill_every_table_exactly() {
        let model = Model::fitted();
        assert!(words(&model.weights_text()).eq(words(include_str!("weights.txt"))));
        assert!(words(&model.openings_text()).eq(words(include_str!("openings.txt"))));
    }
}
