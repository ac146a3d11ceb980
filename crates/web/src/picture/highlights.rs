//! What a board shows besides its pieces: the last move, a check, a variant's goal, and an
//! annotator's shapes.

use plycheck_chess::{Color, Move, Square, Variant};
use plycheck_pgn::game::{Game, NodeId};

/// The side of a square in the units of every drawing.
pub(super) const SQUARE: u32 = 100;

/// More shapes than this hide the board, and make a drawing slow.
const MOST_SHAPES: usize = 64;

pub(super) struct Highlights {
    pub last_move: Option<[Square; 2]>,
    pub check: Option<Square>,
    pub shapes: Vec<BoardShape>,
}

/// An arrow or a ring, as it lies with White at the bottom.
#[derive(serde::Serialize)]
pub(crate) struct BoardShape {
    pub colour: &'static str,
    /// SVG path data, to be filled.
    pub path: String,
}

impl Highlights {
    pub fn at(game: &Game, node: NodeId) -> Highlights {
        let position = game.position(node);
        let shapes = ["csl", "cal"].into_iter().flat_map(|name| game.command(node, name));
        let shapes = shapes.flat_map(|list| list.split([',', ' '])).filter_map(BoardShape::parse);
        Highlights {
            last_move: game.move_at(node).filter(|mv| !mv.is_null()).map(|mv| [mv.from(), mv.to()]),
            check: position.is_check().then(|| position.king(position.turn())),
            shapes: BoardShape::goal(position.variant())
                .into_iter()
                .chain(shapes.take(MOST_SHAPES))
                .collect(),
        }
    }
}

/// The top left corner of a square, with `side` at the bottom.
pub(super) fn corner(square: Square, side: Color) -> (u32, u32) {
    let (file, rank) = (square.file() as u32, square.rank() as u32);
    (side.pick(file, 7 - file) * SQUARE, side.pick(7 - rank, rank) * SQUARE)
}

impl BoardShape {
    /// An engine's move, in a paler blue unless it is the best.
    pub fn of_move(mv: Move, is_best: bool) -> BoardShape {
        let colour = if is_best { "#1f5fc4" } else { "#1f5fc466" };
        BoardShape::between(mv.from(), mv.to(), colour)
    }

    /// A frame round the squares on which a king wins.
    fn goal(variant: Variant) -> Option<BoardShape> {
        let path = match variant {
            Variant::KingOfTheHill => "M297 297h206v206h-206zm6 6v194h194v-194z",
            Variant::RacingKings => "M0 0h800v103H0zm6 6v91h788V6z",
            _ => return None,
        };
        Some(BoardShape { colour: "#8a5a14", path: path.into() })
    }

    /// An arrow, or a ring where the two squares are one.
    fn between(from: Square, to: Square, colour: &'static str) -> BoardShape {
        let path = if from == to { ring(centre(from)) } else { arrow(centre(from), centre(to)) };
        BoardShape { colour, path }
    }

    /// `Ge2e4` is a green arrow and `Rd5` a red ring.
    fn parse(text: &str) -> Option<BoardShape> {
        let (letter, squares) = text.as_bytes().split_first()?;
        let colour = match letter.to_ascii_uppercase() {
            b'G' => "#1c7a33",
            b'R' => "#c62f2a",
            b'B' => "#1f5fc4",
            b'Y' | b'O' => "#e39200",
            _ => return None,
        };
        let squares = str::from_utf8(squares).ok()?;
        let (from, to) = squares
            .split_at_checked(2)
            .filter(|(_, to)| !to.is_empty())
            .unwrap_or((squares, squares));
        let (from, to) = (from.parse().ok()?, to.parse().ok()?);
        Some(BoardShape::between(from, to, colour))
    }
}

fn centre(square: Square) -> (f64, f64) {
    let (x, y) = corner(square, Color::White);
    (f64::from(x + SQUARE / 2), f64::from(y + SQUARE / 2))
}

/// Two circles that run in opposite directions, so that the inner one is a hole.
fn ring((x, y): (f64, f64)) -> String {
    let circle = |radius: f64, sweep: u8| {
        let (arc, width) = (format!("a{radius} {radius} 0 1 {sweep}"), 2.0 * radius);
        format!("M{} {y}{arc} {width} 0{arc} -{width} 0z", x - radius)
    };
    circle(48.0, 0) + &circle(41.0, 1)
}

fn arrow(from: (f64, f64), to: (f64, f64)) -> String {
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    // The tail starts off the centre, which leaves the piece there in view.
    let (tail, neck, tip) = (26.0, length - 44.0, length - 6.0);
    let half = [(tail, 8.0), (neck, 8.0), (neck, 24.0)];
    let mirrored = half.into_iter().rev().map(|(along, across): (f64, f64)| (along, -across));
    let points = half.into_iter().chain([(tip, 0.0)]).chain(mirrored).map(|(along, across)| {
        format!("{:.1} {:.1}", from.0 + along * dx - across * dy, from.1 + along * dy + across * dx)
    });
    format!("M{}z", points.collect::<Vec<_>>().join(" "))
}
