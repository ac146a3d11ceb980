//! One position as SVG.

use super::highlights::{Highlights, SQUARE, corner};
use super::holdings::{Holdings, STRIP};
use super::{PIECES, escape, lettering};
use plycheck_chess::{Color, Position, Square};
use plycheck_pgn::game::{Game, NodeId};

/// The width in pixels at which a diagram shows unless it is scaled.
pub(super) const PIXELS: u16 = 480;

// `assets/common/board.css` has the same colours.
const LIGHT: &str = "#ece6d6";
const DARK: &str = "#7f9c96";
const LAST_MOVE: &str = "#e8cb45";
const ON_LIGHT: &str = "#55726c";
const ON_DARK: &str = "#fbf8ef";

const CHECK_GLOW: &str = r##"<radialGradient id="check">
<stop offset=".35" stop-color="#e5231b"/><stop offset="1" stop-color="#e5231b" stop-opacity="0"/>
</radialGradient>"##;

/// How far a diagram reaches above its board, and below it.
fn margin(position: &Position) -> u32 {
    Holdings::of(position, Color::White).map_or(0, |_| STRIP)
}

/// The height in pixels of the diagrams of a game that has this position.
pub(super) fn height(position: &Position) -> u16 {
    PIXELS + (2 * margin(position) * u32::from(PIXELS) / (8 * SQUARE)) as u16
}

/// The position at `node`, with `side` at the bottom.
pub(super) fn svg(game: &Game, node: NodeId, side: Color) -> String {
    let (highlights, position, width) =
        (Highlights::at(game, node), game.position(node), 8 * SQUARE);
    let squares = || (0..64).map(Square::from_index);
    let outline = |square| {
        let (x, y) = corner(square, side);
        format!("M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z")
    };
    let dark: String = squares().filter(|square| !square.is_light()).map(outline).collect();
    let (pixels, top, whole) =
        (height(position), -i64::from(margin(position)), width + 2 * margin(position));
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{PIXELS}" height="{pixels}" viewBox="0 {top} {width} {whole}" role="img">"#
        ),
        format!("<title>{}</title>", escape(&format!("{}: {}", game.title(), game.label(node)))),
        format!("<desc>{}</desc>", position.fen()),
        PIECES.trim_end().to_owned(),
        format!(r#"<rect width="{width}" height="{width}" fill="{LIGHT}"/>"#),
        format!(r#"<path d="{dark}" fill="{DARK}"/>"#),
    ];
    if let Some(ends) = highlights.last_move {
        let path = ends.map(outline).concat();
        lines.push(format!(
            r#"<path class="last-move" d="{path}" fill="{LAST_MOVE}" opacity=".5"/>"#
        ));
    }
    if let Some(king) = highlights.check {
        lines.push(format!("<defs>{CHECK_GLOW}</defs>"));
        lines.push(format!(r#"<path class="check" d="{}" fill="url(#check)"/>"#, outline(king)));
    }
    lines.push(r#"<g class="coordinates" fill="none" stroke-width="2.2" stroke-linecap="round" stroke-linejoin="round">"#.into());
    lines.extend(squares().flat_map(|square| coordinates(square, side)));
    lines.push("</g>".into());
    lines.extend(squares().filter_map(|square| {
        let (piece, (x, y)) = (position.piece_at(square)?, corner(square, side));
        let (color, role) = (piece.color.name(), piece.role.name());
        Some(format!(r##"<use xlink:href="#{color}-{role}" x="{x}" y="{y}"/>"##))
    }));
    let turned =
        side.pick(String::new(), format!(r#" transform="rotate(180 {0} {0})""#, width / 2));
    lines.extend(highlights.shapes.iter().map(|shape| {
        let (path, colour) = (&shape.path, shape.colour);
        format!(r#"<path class="shape" d="{path}" fill="{colour}" opacity=".8"{turned}/>"#)
    }));
    for (holder, top) in [(!side, top), (side, width.into())] {
        lines.extend(Holdings::of(position, holder).map(|holdings| holdings.svg(holder, top)));
    }
    lines.push("</svg>\n".into());
    lines.join("\n")
}

/// A digit in the squares of the left edge, and a letter in those of the bottom edge.
fn coordinates(square: Square, side: Color) -> impl Iterator<Item = String> {
    let (x, y) = corner(square, side);
    let colour = if square.is_light() { ON_LIGHT } else { ON_DARK };
    let digit = (x == 0).then(|| (lettering::DIGITS[square.rank() as usize + 1], x + 5, y + 6));
    let letter =
        (y == 7 * SQUARE).then(|| (lettering::FILES[square.file() as usize], x + 87, y + 81));
    digit.into_iter().chain(letter).map(move |(path, x, y)| {
        format!(r#"<path d="{path}" stroke="{colour}" transform="translate({x} {y})"/>"#)
    })
}
