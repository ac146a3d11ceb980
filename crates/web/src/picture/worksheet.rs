//! Puzzles on paper: pages of diagrams, and the answers on a page of their own.

use plycheck_chess::notation::list;
use plycheck_chess::{Position, Square};
use plycheck_export::PageContent;
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::GameExt;
use plycheck_study::engine::mate::forces_mate;

use super::highlights::{SQUARE, corner};
use super::{PIECES, escape};

const STYLE: &str = include_str!("../../assets/worksheet.css");
const MOST_ON_A_PAGE: usize = 12;
/// Up to so many diagrams stand in two columns, and are larger for it.
const MOST_IN_TWO_COLUMNS: usize = 6;
/// Other solutions of a longer mate would take long to find.
const MOST_MOVES_TO_MATE: u32 = 3;
/// The room for the coordinates, left of the board and below it.
const MARGIN: u32 = 50;

/// Each game's first position is a diagram, and its moves are the answer.
pub(super) fn html(content: &PageContent) -> String {
    let title = escape(&content.title);
    let games: Vec<(usize, &Game)> =
        (1..).zip(content.exhibits.iter().map(|it| &it.game)).collect();
    let (mut rest, mut sheets) = (&games[..], String::new());
    while !rest.is_empty() {
        // The pages are filled evenly, so that the last is not left with one or two.
        let page;
        (page, rest) = rest.split_at(rest.len().div_ceil(rest.len().div_ceil(MOST_ON_A_PAGE)));
        let size = if page.len() > MOST_IN_TWO_COLUMNS { "small" } else { "large" };
        let figures: String = page.iter().map(|&(number, game)| figure(number, game)).collect();
        sheets += &format!(
            "<section class=\"sheet\">\n<header><h1>{title}</h1><span class=\"name\">Name</span></header>\n\
             <div class=\"puzzles {size}\">\n{figures}</div>\n</section>\n"
        );
    }
    let answers: String = games.iter().map(|&(_, game)| answer(game)).collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{STYLE}</style>
</head>
<body>
<div class="unseen" aria-hidden="true">{PIECES}</div>
{sheets}<section class="answers">
<header><h1>{title}: answers</h1></header>
<ol>
{answers}</ol>
</section>
</body>
</html>
"#
    )
}

fn figure(number: usize, game: &Game) -> String {
    let (position, task) = (game.position(Game::START), escape(&game.prose(Game::START)));
    let (side, board) = (position.turn(), board(position));
    format!(
        "<figure>\n<figcaption><b>{number}</b> <span class=\"turn {}\"></span> {side} to move</figcaption>\n\
         {board}\n<p class=\"task\">{task}</p><p class=\"blank\"></p>\n</figure>\n",
        side.name()
    )
}

/// In grey, from the solver's side, and without the arrows that would give the answer away.
fn board(position: &Position) -> String {
    let (width, half) = (8 * SQUARE, SQUARE / 2);
    let (mut dark, mut marks) = (String::new(), String::new());
    for square in (0..64).map(Square::from_index) {
        let (x, y) = corner(square, position.turn());
        if !square.is_light() {
            dark += &format!("M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z");
        }
        if x == 0 {
            marks += &format!(
                r#"<text x="-{}" y="{}">{}</text>"#,
                MARGIN / 2,
                y + half,
                square.rank().digit()
            );
        }
        if y + SQUARE == width {
            marks += &format!(
                r#"<text x="{}" y="{}">{}</text>"#,
                x + half,
                width + MARGIN / 2,
                square.file().letter()
            );
        }
        if let Some(piece) = position.piece_at(square) {
            let (color, role) = (piece.color.name(), piece.role.name());
            marks += &format!(r##"<use href="#{color}-{role}" x="{x}" y="{y}"/>"##);
        }
    }
    let (whole, fen) = (width + MARGIN + 4, position.fen());
    format!(
        r#"<svg viewBox="-{MARGIN} -4 {whole} {whole}" role="img" aria-label="{fen}"><path class="dark" d="{dark}"/><rect width="{width}" height="{width}"/>{marks}</svg>"#
    )
}

fn answer(game: &Game) -> String {
    let (start, end) = (game.position(Game::START), game.end_of(Game::START));
    let moves = start.numbered_line(game.line_to(end).moves());
    let is_right = |&node: &NodeId| !game.notes(node).marks_a_wrong_try();
    let written = game.children(Game::START).filter(is_right).filter_map(|node| game.move_at(node));
    let mut right: Vec<_> = written.collect();
    // As on the screen, any move that mates as fast is right.
    let mate_in = game.ply(end).div_ceil(2);
    if game.position(end).is_checkmate() && mate_in <= MOST_MOVES_TO_MATE {
        let mates = start.legal_moves().into_iter().filter(|mv| !right.contains(mv));
        let mates: Vec<_> = mates.filter(|&mv| forces_mate(start, mv, mate_in as u8)).collect();
        right.extend(mates);
    }
    let first = game.next(Game::START).and_then(|node| game.move_at(node));
    let others = right.into_iter().filter(|&mv| Some(mv) != first);
    let others = list(others.map(|mv| start.san(mv)), "or");
    let others = if others.is_empty() { others } else { format!(" (or {others})") };
    let remarks = game.main_line().map(|node| game.prose(node)).filter(|prose| !prose.is_empty());
    let remarks = escape(&remarks.collect::<Vec<_>>().join(" "));
    format!("<li><b>{moves}</b>{others} <span>{remarks}</span></li>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_has_every_mate() {
        let game = "[FEN \"6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1\"] 1. Ra8# *".parse().unwrap();
        assert!(answer(&game).contains("Ra8#</b> (or Rb8#)"), "{}", answer(&game));
    }
}
