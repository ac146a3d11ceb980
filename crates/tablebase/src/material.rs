//! The men of an ending, which name its table.

use std::fmt;

use plycheck_chess::{Color, Piece, Position, Role};

/// The most men that the format has room for.
pub(crate) const MOST_MEN: usize = 7;

/// The order of a side's letters in a table's name.
const ROLES: [Role; 6] =
    [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// How many men of each of [`ROLES`] White and Black have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Material([[u8; 6]; 2]);

impl Material {
    pub fn of(position: &Position) -> Material {
        Material(Color::ALL.map(|side| ROLES.map(|role| position.pieces(side, role).len() as u8)))
    }

    pub fn of_pieces(pieces: &[Piece]) -> Material {
        let count = |color, role| pieces.iter().filter(|&&it| it == Piece { color, role }).count();
        Material(Color::ALL.map(|side| ROLES.map(|role| count(side, role) as u8)))
    }

    /// From a name such as `KRPvKR`, in any letter case.
    pub fn parse(name: &str) -> Option<Material> {
        let name = name.to_ascii_uppercase();
        let (white, black) = name.split_once('V')?;
        let mut pieces = Vec::new();
        for (color, letters) in Color::ALL.into_iter().zip([white, black]) {
            for letter in letters.chars() {
                let role = ROLES.into_iter().find(|role| role.letter() == letter)?;
                pieces.push(Piece { color, role });
            }
        }
        let material = Material::of_pieces(&pieces);
        let has_kings = material.0.iter().all(|side| side[0] == 1);
        (has_kings && (3..=MOST_MEN).contains(&pieces.len())).then_some(material)
    }

    pub fn men(self) -> usize {
        self.0.as_flattened().iter().map(|&count| usize::from(count)).sum()
    }

    /// How many of the two sides have pawns.
    pub fn sides_with_pawns(self) -> usize {
        self.0.iter().filter(|side| side[5] > 0).count()
    }

    /// Whether some man other than a king is the only one of its kind and colour.
    pub fn has_unique_piece(self) -> bool {
        self.0.iter().any(|side| side[1..].contains(&1))
    }

    pub fn is_symmetric(self) -> bool {
        self.0[0] == self.0[1]
    }

    /// With the side first that a file's name has first.
    pub fn normalized(self) -> Material {
        let strength = |side: [u8; 6]| (side.iter().sum::<u8>(), side);
        let [white, black] = self.0;
        if strength(white) < strength(black) { Material([black, white]) } else { self }
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = |side: [u8; 6]| -> String {
            let each = ROLES.into_iter().zip(side);
            each.flat_map(|(role, count)| std::iter::repeat_n(role.letter(), count.into()))
                .collect()
        };
        write!(f, "{}v{}", letters(self.0[0]), letters(self.0[1]))
    }
}
