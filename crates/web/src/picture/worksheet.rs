//! Puzzles on paper: pages of diagrams, and the answers on a page of their own.

use plycheck_chess::notation::list;
use plycheck_chess::{Move, Position, Square};
use plycheck_export::{DrawnGame, PageContent};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::GameExt;
use plycheck_study::engine::mate::{self, LONGEST_MATE};
use plycheck_study::puzzles::Puzzle;

use super::highlights::{SQUARE, corner};
use super::{PIECES, escape};

const STYLE: &str = include_str!("../../assets/worksheet.css");
/// How many diagrams a page holds if no task has more than so many letters.
const PAGE_SIZES: [(usize, usize); 3] = [(12, 90), (9, 270), (6, 620)];
/// A longer task takes some of its diagram's room.
const SHORT_TASK: usize = 44;
/// Up to so many diagrams stand in two columns, and are larger for it.
const MOST_IN_TWO_COLUMNS: usize = 6;
/// The room for the coordinates, left of the board and below it.
const MARGIN: u32 = 50;

/// Each game's first position is a diagram, and its moves are the answer. The easiest come first.
pub(super) fn html(content: &PageContent) -> String {
    let title = escape(&content.title);
    let mut puzzles: Vec<(&DrawnGame, Puzzle)> =
        content.drawn_games.iter().map(|drawn| (drawn, solved(drawn.game.clone()))).collect();
    puzzles.sort_by_cached_key(|(drawn, puzzle)| rating(drawn, puzzle).unwrap_or(u16::MAX));
    let games: Vec<(usize, &Game)> = (1..).zip(puzzles.iter().map(|(_, it)| &it.game)).collect();
    let longest = games.iter().map(|(_, game)| game.prose(Game::START).chars().count()).max();
    let fitting = PAGE_SIZES.into_iter().find(|&(_, letters)| longest <= Some(letters));
    let most = fitting.map_or(3, |(diagrams, _)| diagrams);
    let (mut rest, mut sheets) = (&games[..], String::new());
    while !rest.is_empty() {
        // The pages are filled evenly, so that the last is not left with one or two.
        let page;
        (page, rest) = rest.split_at(rest.len().div_ceil(rest.len().div_ceil(most)));
        let size = match page.len() {
            _ if longest > Some(SHORT_TASK) => "wordy",
            ..=MOST_IN_TWO_COLUMNS => "large",
            _ => "small",
        };
        let figures: String = page.iter().map(|&(number, game)| figure(number, game)).collect();
        sheets += &format!(
            "<section class=\"sheet\">\n<header><h1>{title}</h1><span class=\"name\">Name</span></header>\n\
             <div class=\"puzzles {size}\">\n{figures}</div>\n</section>\n"
        );
    }
    let answers: String = puzzles.iter().map(|(drawn, puzzle)| answer(drawn, puzzle)).collect();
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
    let task = super::holdings::in_words(position) + &task;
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

/// A bare position gets its mate as the answer, if it has a short one, and a mate with no task
/// gets that as its task.
fn solved(mut game: Game) -> Puzzle {
    let (start, end) = (*game.position(Game::START), game.end_of(Game::START));
    let is_bare = game.next(Game::START).is_none();
    let lacks_task = game.prose(Game::START).is_empty();
    if (is_bare || (lacks_task && game.position(end).is_checkmate()))
        && game.is_playable(Game::START)
        && !start.is_variant()
        && let Some(moves) = mate::shortest(&start, LONGEST_MATE)
    {
        if is_bare {
            let line = mate::line(&start, moves);
            line.into_iter().fold(Game::START, |node, mv| game.follow(node, mv));
        }
        if lacks_task && (is_bare || game.ply(end) + 1 == 2 * u32::from(moves)) {
            game.add_comment(Game::START, &format!("{} mates in {moves}.", start.turn()));
        }
    }
    Puzzle { game }
}

/// Why a puzzle has no answer, or not a whole one.
fn defect(drawn: &DrawnGame, game: &Game) -> Option<String> {
    let end = game.end_of(Game::START);
    let error = drawn.findings.iter().map(|(_, finding)| finding).find(|it| it.is_error());
    if game.next(end).is_some() || !game.is_playable(Game::START) {
        let cause = error.map_or("its moves cannot be played", |finding| &finding.message);
        return Some(format!("Game {} of the file is broken: {cause}.", drawn.number));
    }
    (end == Game::START).then(|| format!("Game {} of the file gives no answer.", drawn.number))
}

fn rating(drawn: &DrawnGame, puzzle: &Puzzle) -> Option<u16> {
    let estimate = || (!puzzle.position().is_variant()).then(|| puzzle.rating());
    puzzle.stated_rating().or_else(estimate).filter(|_| defect(drawn, &puzzle.game).is_none())
}

/// The right first moves beside the main one. As on the screen, any move that mates as fast is right.
fn other_first_moves(game: &Game) -> Vec<Move> {
    let (start, end) = (game.position(Game::START), game.end_of(Game::START));
    let is_right = |&node: &NodeId| !game.notes(node).marks_a_wrong_try();
    let written = game.children(Game::START).filter(is_right).filter_map(|node| game.move_at(node));
    let mut right: Vec<Move> = written.collect();
    let mate_in = game.ply(end).div_ceil(2);
    if !start.is_variant() && game.position(end).is_checkmate() && mate_in <= LONGEST_MATE.into() {
        let mates = start.legal_moves().into_iter().filter(|mv| !right.contains(mv));
        let mates: Vec<_> =
            mates.filter(|&mv| mate::forces_mate(start, mv, mate_in as u8)).collect();
        right.extend(mates);
    }
    let first = game.next(Game::START).and_then(|node| game.move_at(node));
    right.into_iter().filter(|&mv| Some(mv) != first).collect()
}

fn answer(drawn: &DrawnGame, puzzle: &Puzzle) -> String {
    let (game, start) = (&puzzle.game, puzzle.position());
    if let Some(defect) = defect(drawn, game) {
        return format!("<li><em>{}</em></li>\n", escape(&defect));
    }
    let line = game.line_to(game.end_of(Game::START));
    let (first, whole) =
        (start.numbered_line(line.moves().take(1)), start.numbered_line(line.moves()));
    let rest = whole.strip_prefix(&first).unwrap_or_default();
    let others = list(other_first_moves(game).into_iter().map(|mv| start.san(mv)), "or");
    let others = if others.is_empty() { others } else { format!(" (or {others})") };
    let remarks = game.main_line().map(|node| game.prose(node)).filter(|prose| !prose.is_empty());
    let about = if puzzle.stated_rating().is_some() { "" } else { "about " };
    let rated = rating(drawn, puzzle).map(|rating| format!("Rated {about}{rating}."));
    let source = game.known_tag("White").map(|_| format!("({})", game.title()));
    let remarks = remarks.chain(rated).chain(source);
    let remarks = escape(&remarks.collect::<Vec<_>>().join(" "));
    format!("<li><b>{first}</b>{others}<b>{rest}</b> <span>{remarks}</span></li>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(games: &[&str]) -> String {
        let drawn = |text: &&str| DrawnGame::new(text.parse().unwrap(), Vec::new());
        let content =
            PageContent { drawn_games: games.iter().map(drawn).collect(), ..Default::default() };
        html(&content)
    }

    #[test]
    fn a_mate_without_a_task_gets_one_and_the_key_names_its_game() {
        let page = page(&[
            "[White \"A\"] [Black \"B\"] [FEN \"7k/8/8/8/8/8/R7/1R2K3 w\"] 1. Ra7 Kg8 2. Rb8# *",
        ]);
        assert!(page.contains("<p class=\"task\">White mates in 2.</p>"));
        assert!(page.contains("(A – B)</span>"));
    }

    fn key(games: &[&str]) -> Vec<String> {
        let page = page(games).replace("<b>", "").replace("</b>", "");
        page.lines()
            .filter_map(|line| Some(line.strip_prefix("<li>")?.split(" <span>").next()?.into()))
            .collect()
    }

    #[test]
    fn the_key_runs_from_easy_to_hard_and_has_each_right_first_move_in_its_place() {
        let key = key(&[
            "[FEN \"7k/8/8/8/8/8/8/K7 w - - 0 1\"] *",
            "[FEN \"7k/8/8/8/8/8/R7/1R2K3 w - - 0 1\"] 1. Ra7 Kg8 2. Rb8# *",
            "[FEN \"6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1\"] *",
        ]);
        assert_eq!(key[0], "1. Ra8# (or Rb8#)");
        assert_eq!(key[1], "1. Ra7 (or Rb7) Kg8 2. Rb8#");
        assert!(key[2].contains("gives no answer"), "{key:?}");
    }
}
