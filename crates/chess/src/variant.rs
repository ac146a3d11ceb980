//! The games that are played on this board, and the pocket of Crazyhouse.

use std::fmt;

use super::Role;

/// How many checks win a game of Three-check.
pub const WINNING_CHECKS: u8 = 3;

/// The rules of a game: those of standard chess, or of a variant as Lichess plays it.
///
/// Chess960 is standard chess from another start, which a position tells by `is_chess960`.
///
/// ```
/// use plycheck::{Position, Variant};
///
/// let mut position = Position::start_of("crazyhouse".parse()?);
/// for san in ["e4", "d5", "exd5", "Qxd5", "P@e4"] {
///     position = position.play(position.parse_move(san)?).unwrap();
/// }
/// assert_eq!(position.variant(), Variant::Crazyhouse);
/// assert_eq!(position.fen(), "rnb1kbnr/ppp1pppp/8/3q4/4P3/8/PPPP1PPP/RNBQKBNR[p] b KQkq - 1 3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// Databases store these numbers, and keys are made from them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Variant {
    /// The Laws of Chess.
    #[default]
    Standard = 0,
    /// A captured piece changes sides, and may be dropped on the board in place of a move.
    Crazyhouse = 1,
    /// The third check wins too.
    ThreeCheck = 2,
    /// A king that reaches one of the four centre squares wins too.
    KingOfTheHill = 3,
    /// Nobody may give check, and the first king on the eighth rank wins.
    RacingKings = 4,
    /// White has 36 pawns and no king, and loses when all are taken.
    Horde = 5,
    /// A capture blows up the captor and all but pawns around it.
    Atomic = 6,
    /// Captures are compulsory, and a side that cannot move wins.
    Antichess = 7,
}

/// For each variant: its stable name, Lichess's label, its value of `UCI_Variant`, and its other
/// labels in lower case and without signs. The numbers are those of ICC.
const NAMES: [(&str, &str, &str, &str); 8] = [
    ("standard", "Standard", "chess", ""),
    ("crazyhouse", "Crazyhouse", "crazyhouse", "zh wild23"),
    ("three-check", "Three-check", "3check", "3checks threechecks wild25"),
    ("king-of-the-hill", "King of the Hill", "kingofthehill", "koth"),
    ("racing-kings", "Racing Kings", "racingkings", ""),
    ("horde", "Horde", "horde", ""),
    ("atomic", "Atomic", "atomic", ""),
    ("antichess", "Antichess", "antichess", ""),
];

impl Variant {
    /// Standard chess, and then every variant.
    pub const ALL: &[Variant] = &[
        Variant::Standard,
        Variant::Crazyhouse,
        Variant::ThreeCheck,
        Variant::KingOfTheHill,
        Variant::RacingKings,
        Variant::Horde,
        Variant::Atomic,
        Variant::Antichess,
    ];

    /// The stable name, such as `king-of-the-hill`.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// The value of its Variant tag, such as `King of the Hill`. It prints as this.
    pub fn label(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// Its name within a sentence.
    pub fn in_words(self) -> &'static str {
        if self == Variant::Standard { "standard chess" } else { self.label() }
    }

    /// What engines call it in the option `UCI_Variant`.
    pub fn uci_name(self) -> &'static str {
        NAMES[self as usize].2
    }

    /// The one with this name or label, whatever its case, spaces and hyphens, and with or without
    /// `chess` after it.
    pub fn from_label(label: &[u8]) -> Option<Variant> {
        let letters = || label.iter().filter(|byte| byte.is_ascii_alphanumeric());
        let spells = |name: &str, suffix: &str| {
            let name = name.bytes().filter(|&byte| byte != b'-').chain(suffix.bytes());
            letters().map(u8::to_ascii_lowercase).eq(name)
        };
        let exact = Variant::ALL.iter().find(|variant| variant.label().as_bytes() == label);
        let is_called = |variant: &&Variant| {
            let (name, _, uci, others) = NAMES[**variant as usize];
            let mut names = [name, uci].into_iter().chain(others.split_whitespace());
            names.any(|name| spells(name, "") || spells(name, "chess"))
        };
        exact.or_else(|| Variant::ALL.iter().find(is_called)).copied()
    }

    /// Whether a capture or a pawn move cannot be undone. If so, no position recurs across one, and
    /// the rules of 50 and 75 moves apply.
    #[inline]
    pub fn has_irreversible_captures(self) -> bool {
        self != Variant::Crazyhouse
    }

    pub(crate) fn has_castling(self) -> bool {
        !matches!(self, Variant::RacingKings | Variant::Antichess)
    }

    /// What a pawn may become.
    pub fn promotions(self) -> &'static [Role] {
        const WITH_KING: [Role; 5] =
            [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::King];
        if self == Variant::Antichess { &WITH_KING } else { &Role::PROMOTIONS }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.label())
    }
}

/// The pieces that one side holds in Crazyhouse, to be dropped.
// Six bits for each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pocket(pub(crate) u32);

impl Pocket {
    /// The most pieces, kings aside, that a game may have, so that any of them fit one pocket.
    pub(crate) const MOST_PIECES: u32 = 62;

    /// The lowest bit of a role's count. That of the king, who is never held, is past the others.
    #[inline]
    fn shift(role: Role) -> u32 {
        [0, 0, 6, 30, 0, 12, 18, 24][role as usize]
    }

    /// How many pieces of this kind it has.
    #[inline]
    pub fn count(self, role: Role) -> u32 {
        self.0 >> Pocket::shift(role) & 63
    }

    /// Whether it has nothing.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The kinds that it has, each with its count, from the queen down to the pawn.
    pub fn contents(self) -> impl Iterator<Item = (Role, u32)> {
        let counts = Role::ALL.into_iter().rev().map(move |role| (role, self.count(role)));
        counts.filter(|&(_, count)| count > 0)
    }

    #[inline]
    pub(crate) fn with(self, role: Role) -> Pocket {
        Pocket(self.0.wrapping_add(1 << Pocket::shift(role)))
    }

    #[inline]
    pub(crate) fn without(self, role: Role) -> Pocket {
        Pocket(self.0.wrapping_sub(1 << Pocket::shift(role)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_site_has_its_labels() {
        for (variant, labels) in [
            (
                Variant::ThreeCheck,
                "Three-check,threeCheck,3check,3-Check,3 Check,Three-Check Chess",
            ),
            (Variant::KingOfTheHill, "King of the Hill,kingofthehill,KOTH,king-of-the-hill"),
            (Variant::RacingKings, "Racing Kings,racingkings"),
            (Variant::Crazyhouse, "Crazyhouse,crazyhouse,Crazy House,wild/23"),
            (Variant::Antichess, "Antichess,Anti-chess"),
            (Variant::Atomic, "atomic,Atomic Chess"),
        ] {
            for label in labels.split(',') {
                assert_eq!(Variant::from_label(label.as_bytes()), Some(variant), "{label}");
            }
        }
        for label in ["", "5check", "bughouse", "giveaway", "Crazyhouse960"] {
            assert_eq!(Variant::from_label(label.as_bytes()), None, "{label}");
        }
    }
}
