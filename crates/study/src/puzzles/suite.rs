//! A line of an EPD suite as a puzzle.

use plycheck_chess::Move;
use plycheck_pgn::epd;
use plycheck_pgn::game::Game;

use super::{THEMES_TAG, themes};

/// The glyph `?`, which marks a variation as a wrong try.
const MISTAKE: u8 = 2;

/// The game with its operations written out as a solution, if it has no moves and they give one.
///
/// The moves of `bm` are right, or else the first of `pv`, or else all but those of `am`. A `pv` is
/// played out only if it mates, since otherwise its later moves need not be the only good ones.
pub(crate) fn solved_test(source: &Game) -> Option<Game> {
    if source.next(Game::START).is_some() || !source.is_playable(Game::START) {
        return None;
    }
    let position = *source.position(Game::START);
    let operands = |opcode| source.tag(&epd::tag_of(opcode));
    let [mut right, wrong, line] = ["bm", "am", "pv"]
        .map(|opcode| epd::playable_moves(&position, opcode, operands(opcode).unwrap_or_default()));
    let mut task = "Find the best move.";
    right.extend(line.first().filter(|_| operands("bm").is_none()));
    if right.is_empty() && !wrong.is_empty() && operands("bm").is_none() {
        right.extend(position.legal_moves().into_iter().filter(|mv| !wrong.contains(mv)));
        task = "Avoid the trap.";
    }
    let first = *right.first()?;
    let mates = line.iter().fold(position, |reached, &mv| reached.after(mv)).is_checkmate();
    let is_played_out = mates && line.len() % 2 == 1 && right.contains(&line[0]);
    let solution: Vec<Move> = if is_played_out { line } else { vec![first] };

    let mut game = source.clone();
    game.add_comment(Game::START, task);
    let end = solution.iter().fold(Game::START, |node, &mv| game.follow(node, mv));
    let others = right.iter().filter(|&&mv| mv != solution[0]);
    let ends: Vec<_> = others.map(|&mv| game.follow(Game::START, mv)).chain([end]).collect();
    for mv in wrong.into_iter().filter(|mv| !right.contains(mv)) {
        let node = game.follow(Game::START, mv);
        game.add_nag(node, MISTAKE);
        game.add_comment(node, "That is the move to avoid.");
    }
    if let Some(remark) = operands("c0") {
        ends.into_iter().for_each(|end| game.add_comment(end, remark));
    }
    let named = if game.position(end).is_checkmate() {
        themes::of(&position, &solution)
    } else {
        Vec::new()
    };
    game.set_tag(THEMES_TAG, &[&named[..], &["suite"]].concat().join(" "));
    Some(game)
}
