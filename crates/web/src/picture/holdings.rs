//! What a side has beside the board: its pocket in Crazyhouse, and its checks in Three-check.

use plycheck_chess::notation::{count, list};
use plycheck_chess::{Color, Position, Role, Variant, WINNING_CHECKS};
use serde::Serialize;

use super::highlights::SQUARE;
use super::lettering;

/// The height of the strip that a diagram has for each side.
pub(super) const STRIP: u32 = 80;

const GROUND: &str = "#d5d3c6";
const INK: &str = "#23272d";
const CHECK_GIVEN: &str = "#c62f2a";
const CHECK_LEFT: &str = "#b3b1a4";

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Holdings {
    Pocket(Vec<HeldPieces>),
    Checks { given: u8, needed: u8 },
}

#[derive(Serialize)]
pub(super) struct HeldPieces {
    role: &'static str,
    /// How a drop of one starts: `N@`.
    drop: String,
    count: u32,
}

/// What stands in a drop where another move has the square that it leaves.
pub(crate) fn drop_prefix(role: Role) -> String {
    format!("{}@", role.letter())
}

/// The sentences that a picture of the bare board needs before its own text; none in standard chess.
pub(super) fn in_words(position: &Position) -> String {
    let of_side = |side: Color| match Holdings::of(position, side)? {
        Holdings::Pocket(pocket) if pocket.is_empty() => None,
        Holdings::Pocket(pocket) => {
            let pieces = list(pocket.iter().map(|held| count(held.count, held.role)), "and");
            Some(format!("{side} holds {pieces}. "))
        }
        Holdings::Checks { given, .. } => {
            Some(format!("{side} has given {}. ", count(given, "check")))
        }
    };
    let name = position.is_variant().then(|| format!("{}. ", position.variant()));
    name.into_iter().chain(Color::ALL.into_iter().filter_map(of_side)).collect()
}

impl Holdings {
    /// `None` in a game that has nothing beside the board.
    pub fn of(position: &Position, side: Color) -> Option<Holdings> {
        let held = |(role, count): (Role, u32)| HeldPieces {
            role: role.name(),
            drop: drop_prefix(role),
            count,
        };
        match position.variant() {
            Variant::Crazyhouse => {
                Some(Holdings::Pocket(position.pocket(side).contents().map(held).collect()))
            }
            Variant::ThreeCheck => Some(Holdings::Checks {
                given: position.checks_given(side),
                needed: WINNING_CHECKS,
            }),
            _ => None,
        }
    }

    /// The strip of `side` in a diagram, with its upper edge at `top`.
    pub fn svg(&self, side: Color, top: i64) -> String {
        let (width, colour) = (8 * SQUARE, side.name());
        let marks: String = match self {
            Holdings::Pocket(pocket) => {
                (0..).zip(pocket).map(|(place, it)| it.svg(colour, 10 + 150 * place)).collect()
            }
            &Holdings::Checks { given, needed } => {
                (0..needed).map(|check| plus(check, check < given)).collect()
            }
        };
        format!(
            r#"<g class="holdings {colour}" transform="translate(0 {top})" stroke-linecap="round" stroke-linejoin="round"><rect width="{width}" height="{STRIP}" fill="{GROUND}"/>{marks}</g>"#
        )
    }
}

impl HeldPieces {
    fn svg(&self, colour: &str, x: u32) -> String {
        let digit = |(place, digit): (u32, u8)| {
            let (path, x) = (lettering::DIGITS[usize::from(digit - b'0')], x + 80 + 27 * place);
            format!(
                r#"<path d="{path}" fill="none" stroke="{INK}" stroke-width="2" transform="translate({x} 32) scale(2.4)"/>"#
            )
        };
        let count: String = (0..)
            .zip(self.count.to_string().bytes())
            .filter(|_| self.count > 1)
            .map(digit)
            .collect();
        format!(
            r##"<use xlink:href="#{colour}-{}" transform="translate({x} 0) scale(.8)"/>{count}"##,
            self.role
        )
    }
}

fn plus(place: u8, is_given: bool) -> String {
    let (x, colour) = (24 + 64 * u32::from(place), if is_given { CHECK_GIVEN } else { CHECK_LEFT });
    format!(r#"<path d="M{x} 40h40m-20-20v40" fill="none" stroke="{colour}" stroke-width="10"/>"#)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_board_does_not_show_is_put_in_words() {
        let words = |fen: &str| in_words(&fen.parse().unwrap());
        assert_eq!(
            words("4k3/8/8/8/8/8/8/4K3[NPP] w"),
            "Crazyhouse. White holds 1 knight and 2 pawns. "
        );
        assert_eq!(words("4k3/8/8/8/8/8/8/4K3 w"), "");
    }
}
