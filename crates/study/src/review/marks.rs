//! A review written into a game's tree, in a way that a later one can take out again.
//!
//! `[%plycheck]` in a comment signs the one sentence that follows it, `[%plycheck $4]` that glyph
//! too, and `[%plycheck line]` the variation that ends there. All else is somebody else's.

use plycheck_pgn::comment::{commands, without_commands};
use plycheck_pgn::game::{Game, NodeId};

use super::game::{GameReview, MoveReview, is_deeper};
use super::verdict::{Grade, MoveVerdict};

const SIGNATURE: &str = "plycheck";
const ANNOTATOR: &str = "plycheck with ";
/// How our sentences begin, beside the names of the grades.
const OPENINGS: [&str; 3] = ["White could have", "Black could have", "The tablebase"];
/// How much of a better line is written.
const LINE_PLIES: usize = 8;

/// Takes out what an earlier review wrote, apart from its evaluations.
pub(super) fn erase(game: &mut Game) {
    let is_signed = |&node: &NodeId| game.command(node, SIGNATURE).next().is_some();
    let signed: Vec<NodeId> = game.nodes().chain([Game::START]).filter(is_signed).collect();
    for node in signed {
        if let Some(head) = untouched_line(game, node) {
            game.remove(head);
            continue;
        }
        let glyph = |argument: &str| argument.strip_prefix('$')?.parse::<u8>().ok();
        let ours: Vec<u8> = game.command(node, SIGNATURE).filter_map(glyph).collect();
        let notes = game.notes_mut(node);
        notes.nags.retain(|nag| !ours.contains(nag));
        for comments in [&mut notes.before, &mut notes.after] {
            comments.retain_mut(|comment| !(unsign(comment) && comment.is_empty()));
        }
    }
}

/// The first move of our variation that ends at `end`, unless someone has worked on it since.
fn untouched_line(game: &Game, end: NodeId) -> Option<NodeId> {
    let head = game.branch_of(end)?;
    let is_ours = game.command(end, SIGNATURE).eq(["line"]);
    let is_bare = |node| {
        let is_plain = match node == end {
            true => game.next(end).is_none() && game.prose(end).is_empty(),
            false => game.children(node).count() == 1 && game.comments(node).next().is_none(),
        };
        is_plain && game.nags(node).is_empty()
    };
    (is_ours && [head].into_iter().chain(game.continuation(head)).all(is_bare)).then_some(head)
}

/// Cuts each signature out of a comment, with its sentence, and says whether there was one.
fn unsign(comment: &mut String) -> bool {
    let mut found = false;
    loop {
        let signature = commands(comment).find(|(name, ..)| *name == SIGNATURE);
        let Some((_, _, place)) = signature else { return found };
        let (before, mut rest) = (comment[..place.start].trim_end(), comment[place.end..].trim());
        let mut openings = Grade::ALL.map(Grade::name).into_iter().chain(OPENINGS);
        if openings.any(|opening| rest.starts_with(opening)) {
            let is_end = |&at: &usize| rest[at..].chars().next().is_none_or(char::is_whitespace);
            let end = rest.match_indices('.').map(|(at, _)| at + 1).find(is_end);
            rest = rest[end.unwrap_or(0)..].trim_start();
        }
        *comment = format!("{before} {rest}").trim().to_owned();
        found = true;
    }
}

/// Writes `review`, which is by `engine`, into the game that it is about.
pub(super) fn write(game: &mut Game, review: &GameReview, engine: &str) {
    let mut has_deeper_review = false;
    for reviewed in review.moves.iter().chain(&review.variations) {
        let (node, facts) = (reviewed.node, game.facts(reviewed.node));
        let keeps_its_own = facts.evaluation.is_some() && is_deeper(facts.depth, reviewed.depth);
        has_deeper_review |= reviewed.depth.is_none() && facts.depth.is_some();
        if !keeps_its_own && game.position(node).winner().is_none() {
            set_evaluation(game, reviewed);
        }
        if let Some(verdict) = &reviewed.verdict {
            mark(game, reviewed, verdict);
        }
        if let Some(side) = reviewed.tablebase_winner {
            game.add_comment(
                node,
                &format!("[%{SIGNATURE}] The tablebase gives a win for {side}."),
            );
        }
    }
    for claim in &review.claims {
        game.add_comment(claim.node, &format!("[%{SIGNATURE}] {claim}"));
    }
    let is_outdated = |annotator: &str| !has_deeper_review && annotator.starts_with(ANNOTATOR);
    if game.known_tag("Annotator").is_none_or(is_outdated) {
        game.set_tag("Annotator", &format!("{ANNOTATOR}{engine}"));
    }
}

fn set_evaluation(game: &mut Game, reviewed: &MoveReview) {
    let depth = reviewed.depth.map(|depth| format!(",{depth}")).unwrap_or_default();
    let command = format!("[%eval {}{depth}]", reviewed.after);
    let comments = &mut game.notes_mut(reviewed.node).after;
    for comment in comments.iter_mut().filter(|comment| comment.contains("[%eval")) {
        *comment = without_commands(comment, |name| name == "eval");
    }
    comments.retain(|comment| !comment.is_empty());
    // An engine's own report on its move is only known by how its comment begins.
    match comments.first_mut().filter(|first| first.starts_with("[%")) {
        Some(first) => first.insert_str(0, &format!("{command} ")),
        None => comments.insert(0, command),
    }
}

/// Gives a bad move its glyph, unless an annotator has judged it already, and adds the better line.
fn mark(game: &mut Game, reviewed: &MoveReview, verdict: &MoveVerdict) {
    let (node, nag) = (reviewed.node, verdict.grade.nag());
    let nags = &mut game.notes_mut(node).nags;
    let mut glyph = String::new();
    if !nags.iter().any(|nag| (1..=6).contains(nag)) {
        nags.insert(0, nag);
        glyph = format!(" ${nag}");
    }
    let sentence = verdict.sentence(&reviewed.position);
    game.add_comment(node, &format!("[%{SIGNATURE}{glyph}] {sentence}"));
    let (Some(parent), Some(&best)) = (game.parent(node), verdict.better.first()) else { return };
    if game.children(parent).all(|child| game.move_at(child) != Some(best)) {
        let moves = verdict.better.iter().take(LINE_PLIES);
        let end = moves.fold(parent, |node, &mv| game.follow(node, mv));
        game.add_comment(end, &format!("[%eval {}] [%{SIGNATURE} line]", reviewed.before));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{game, movetext};

    fn erased(text: &str) -> String {
        let mut game = game(text);
        erase(&mut game);
        movetext(&game)
    }

    #[test]
    fn only_what_is_signed_is_erased() {
        let ours = "1. f3 $2 $14 {Mine. [%plycheck $2] Mistake: e4 was best. Mine too.} \
            (1. e4 e5 {[%eval 0.30] [%plycheck line]}) (1. d4 {[%eval 0.20]}) \
            1... e5 $6 {[%plycheck] Blunder.} *";
        assert_eq!(erased(ours), "1. f3 $14 {Mine. Mine too.} (1. d4 {[%eval 0.20]}) 1... e5 $6 *");
    }

    #[test]
    fn a_line_that_someone_has_worked_on_stays() {
        for line in ["1. e4 $1 e5 {@}", "1. e4 e5 {@} 2. Nf3", "1. e4 e5 {@} (1... c5)"] {
            let text = format!("1. f3 ({line}) *");
            let kept = erased(&text.replace('@', "[%plycheck line]"));
            assert_eq!(kept, text.replace(" {@}", ""));
        }
        let reworded = "1. f3 {[%plycheck] My own words.} *";
        assert_eq!(erased(reworded), "1. f3 {My own words.} *");
    }
}
