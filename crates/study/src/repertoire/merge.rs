//! A repertoire as one tree.

use plycheck_pgn::game::{Game, NodeId};
use plycheck_pgn::internal::FromMovetext;

use super::graph::Annotations;
use super::lines::{ReachedBy, Repertoire};
use crate::games::SIDE_TAG;

const TRANSPOSES: &str = "Transposes to ";

impl Repertoire {
    /// All lines with their comments, as one game and one more for each set-up position that it
    /// does not reach. Each position is continued once; another way to it ends with a comment
    /// that says where. Moves marked as mistakes are kept, with their marks.
    pub fn merged(&self) -> Vec<Game> {
        let mut reached_by = self.reached_by.clone();
        let mut games = Vec::new();
        for &(root, start) in &self.roots {
            let mut game = Game::new(start);
            game.set_tag("Event", &format!("Repertoire for {}", self.side));
            game.set_tag(SIDE_TAG, self.side.name());
            copy(self.graph.start_annotations(root), &mut game, Game::START);
            let mut open = vec![(root, Game::START)];
            while let Some((position_id, parent)) = open.pop() {
                for (id, link) in self.graph.links_from(position_id) {
                    let (node, reached) =
                        (game.branch(parent, link.mv), &mut reached_by[link.to.index()]);
                    copy(self.graph.annotations.get(&id), &mut game, node);
                    // What only follows from a mistake goes wherever it is first met.
                    if *reached == ReachedBy::Never || *reached == ReachedBy::By(id) {
                        *reached = ReachedBy::By(id);
                        copy(self.graph.start_annotations(link.to), &mut game, node);
                        open.push((link.to, node));
                    } else if self.has_moves(link.to) {
                        let line = self.line(link.to);
                        if line.plies() > 0 {
                            let moves = line.start.numbered_line(line.moves());
                            game.add_comment(node, &format!("{TRANSPOSES}{moves}."));
                        }
                    }
                }
            }
            games.push(game);
        }
        games
    }
}

fn copy(annotations: Option<&Annotations>, game: &mut Game, node: NodeId) {
    let Some(Annotations { nags, comments }) = annotations else { return };
    game.notes_mut(node).nags.extend(nags);
    // An earlier merge's pointers may no longer hold.
    let is_pointer = |comment: &str| {
        let moves = comment.strip_prefix(TRANSPOSES).and_then(|rest| rest.strip_suffix('.'));
        let start = *game.position(Game::START);
        moves.is_some_and(|moves| Game::from_moves(start, moves, Default::default()).is_ok())
    };
    let kept: Vec<&String> = comments.iter().filter(|comment| !is_pointer(comment)).collect();
    kept.into_iter().for_each(|comment| game.add_comment(node, comment));
}

#[cfg(test)]
mod tests {
    use plycheck_chess::Color;

    use crate::testing::{movetext, repertoire};

    #[test]
    fn transpositions_are_continued_once_and_a_second_merge_changes_nothing() {
        let files = "{Intro.} 1. d4 Nf6 2. c4 e6 {First. [%clk 0:01:00]} *\n\n\
            1. d4 e6 2. c4 (2. h4? {Never.} d5) Nf6 3. g3 {Second.} *";
        let merged = repertoire(files, Some(Color::White)).merged();
        assert_eq!(
            movetext(&merged[0]),
            "{Intro.} 1. d4 Nf6 (1... e6 2. c4 (2. h4 $2 {Never.} 2... d5) 2... Nf6 \
            {Transposes to 1. d4 Nf6 2. c4 e6.}) 2. c4 e6 {First.} 3. g3 {Second.} *"
        );
        let again = repertoire(&merged[0].to_string(), None).merged();
        assert_eq!(again[0].to_string(), merged[0].to_string());
    }
}
