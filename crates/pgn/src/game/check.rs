//! Checks a tree: it shows its moves to the one replay, in the grammar's place.

use plycheck_chess::notation::WrittenMove;

use super::{Game, NodeId, Visit};
use crate::check::{Options, Status, Verifier};
use crate::finding::{Action, Finding, Span, Suggestion};
use crate::game::GameExt;
use crate::grammar::{
    Event, MoveNumber, MoveSource, Parser, Quoting, SyntaxError, Tag, TagName, Visitor,
};
use crate::repair;

/// What checking a tree found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TreeReport {
    /// The verdict.
    pub status: Status,
    /// How far the main line replays, in half-moves.
    pub plies: u32,
    /// Each finding with the node that it is about. They have suggestions, but no line and no column.
    pub findings: Vec<(NodeId, Finding)>,
}

enum TreeToken {
    Number(MoveNumber),
    Move(WrittenMove),
    Event(Event),
}

/// A tree's tokens in the order of PGN.
#[derive(Default)]
struct TreeTokens {
    /// The words that the spans point at, for messages to quote.
    words: String,
    tokens: Vec<(TreeToken, Span)>,
    /// Where each node's words start, in rising order.
    nodes: Vec<(u32, NodeId)>,
}

impl TreeTokens {
    fn word(&mut self, word: &str) -> Span {
        let start = self.words.len();
        self.words.extend([word, " "]);
        Span::new(start, start + word.len())
    }

    fn push(&mut self, token: TreeToken, word: &str) {
        let span = self.word(word);
        self.tokens.push((token, span));
    }

    fn push_node(&mut self, game: &Game, node: NodeId) {
        self.nodes.push((self.words.len() as u32, node));
        let word = game.as_written(node);
        if let Some(number) = word.number {
            self.push(TreeToken::Number(number), &number.to_string());
        }
        match word.written {
            Some(written) => self.push(TreeToken::Move(written), word.word()),
            // It only gives a variation at the start of a line something to hang on.
            None if word.is_empty() => {}
            None => self.push(TreeToken::Event(Event::Error(SyntaxError::Unreadable)), word.word()),
        }
    }

    fn node_at(&self, offset: u32) -> NodeId {
        let earlier = self.nodes.partition_point(|&(start, _)| start <= offset);
        earlier.checked_sub(1).map_or(Game::START, |last| self.nodes[last].1)
    }
}

impl MoveSource for &TreeTokens {
    fn show(self, _: &mut Parser, text: &[u8], visitor: &mut impl Visitor) -> usize {
        for (token, span) in &self.tokens {
            match token {
                TreeToken::Number(number) => visitor.number(*number, *span),
                TreeToken::Move(written) => visitor.written(written, *span),
                TreeToken::Event(event) => visitor.event(*event, *span),
            }
        }
        text.len()
    }
}

impl Game {
    /// Runs every check on the game as it would be saved.
    pub fn check(&self) -> TreeReport {
        let (mut tokens, mut verifier) = (TreeTokens::default(), Verifier::new(Options::utf8()));
        for (name, value) in self.tags() {
            let known = TagName::of(name.as_bytes());
            let (name, value) = (tokens.word(name), tokens.word(value));
            verifier.report.tags.push(Tag { known, quoting: Quoting::Sound, name, value });
        }
        for visit in self.visits() {
            match visit {
                Visit::Node(node) => tokens.push_node(self, node),
                Visit::Open => tokens.push(TreeToken::Event(Event::Open), "("),
                Visit::Close => tokens.push(TreeToken::Event(Event::Close), ")"),
            }
        }
        tokens.push(TreeToken::Event(Event::Marker(self.marker())), self.marker().as_str());
        let text = tokens.words.as_bytes();
        verifier.check_source(text, &tokens, &mut ());

        let Verifier { mut report, mut parser, options, .. } = verifier;
        repair::suggest_from(text, &tokens, &mut parser, options, &mut report);
        let with_node = |finding: Finding| {
            (self.node_of(&finding, tokens.node_at(finding.span.start)), finding)
        };
        let findings = report.findings.into_iter().map(with_node).collect();
        TreeReport { status: report.status, plies: report.plies, findings }
    }

    /// Makes a repair that [`Game::check`] suggested with the finding at `node`, in that finding's
    /// own line, and records it in a comment. It is false, and nothing changes, if the repair does
    /// not fit that line.
    pub fn apply(&mut self, node: NodeId, suggestion: &Suggestion) -> bool {
        let mut game = self.clone();
        let mut line = vec![Game::START];
        line.extend(game.path(node).into_iter().chain(game.continuation(node)));
        for link in repair::links(suggestion) {
            let ply = link.ply as usize;
            let fits =
                |&at: &NodeId| game.is_playable(at) && *game.position(at) == link.edit.position;
            let Some(parent) = line.get(ply).copied().filter(fits) else { return false };
            let marked = match (link.action, link.edit.mv, line.get(ply + 1).copied()) {
                (Action::Replace, Some(mv), Some(edited)) => {
                    game.replace_move(edited, mv);
                    edited
                }
                (Action::Insert, Some(mv), Some(later)) => {
                    line.insert(ply + 1, game.insert_move(later, mv));
                    line[ply + 1]
                }
                (Action::Delete, _, Some(_)) => {
                    game.delete_move(line.remove(ply + 1));
                    parent
                }
                _ => return false,
            };
            game.add_comment(marked, &repair::remark(link));
        }
        *self = game;
        true
    }
}

#[cfg(test)]
mod tests {
    use crate::reader::RecordExt;
    use plycheck_chess::notation::Language;

    use super::*;
    use crate::game::tests::{movetext, read};
    use crate::grammar::Place;
    use crate::reader::Record;

    #[test]
    fn a_tree_has_the_findings_of_its_pgn() {
        for pgn in [
            "1. e4 e5 2. Nf3 *",
            "1. e4 (1. d4 d5 2. Nf9) e5 2. Ke3 Nc6 *",
            "1. f3 e5 2. g4 Qh4# (2... d5) 1-0",
            "[Date \"2024.02.30\"] Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 e4 -- 0-1",
            "[FEN \"8/8/8/8/8/8/8/8 w - - 0 1\"] 1. e4 *",
            "[Variant \"Atomic\"] 1. e4 *",
            "(1. d4) 1. e4 *",
            "1. e4 e5 2. Nf3 3. Bb5 a6 *",
            "1. e4 e5 2. Nf3 Nc6 7. Re1 b5 8. Bb3 *",
        ] {
            let (game, mut verifier) = (read(pgn), Verifier::new(Options::utf8()));
            verifier.game(game.to_string().as_bytes(), &mut ());
            let (tree, text) = (game.check(), verifier.report);
            assert_eq!((tree.status, tree.plies), (text.status, text.plies), "{pgn}");
            let gist = |finding: &Finding| (finding.code, finding.ply, finding.message.clone());
            let found: Vec<_> = tree.findings.iter().map(|(_, finding)| gist(finding)).collect();
            assert_eq!(found, text.findings.iter().map(gist).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_finding_belongs_to_its_move_or_its_position() {
        let game = read("1. f3 (1. d4 Nf9) e5 2. g4 Qh4# (2... d5) 1-0");
        let labels: Vec<_> = game.check().findings.iter().map(|(at, _)| game.label(*at)).collect();
        assert_eq!(labels, ["Nf9", "2... Qh4#"]);
    }

    #[test]
    fn a_broken_game_is_kept_in_english_letters() {
        let options = Options { language: Language::German, ..Options::utf8() };
        let game = crate::game::read_game(
            b"1. e4 e5 2. Sf4 Sc6 3. Lb5 e7e8D *",
            &mut Verifier::new(options),
        );
        assert_eq!(movetext(&game), "1. e4 e5 2. Nf4 Nc6 3. Bb5 e7e8q *");
        assert!(!game.check().findings[0].1.suggestions.is_empty());
    }

    #[test]
    fn a_repair_is_made_in_the_line_of_its_finding() {
        let mut game = read("1. e4 (1. d4 d5 2. Nf9) e5 2. Nf9 *");
        let (node, finding) = game.check().findings.remove(0);
        let main_end = game.main_line().last().unwrap();
        assert!(!game.apply(main_end, &finding.suggestions[0]));
        assert!(game.apply(node, &finding.suggestions[0]));
        assert_eq!(movetext(&game), "1. e4 (1. d4 d5 2. Nf3 {plycheck: was Nf9}) 1... e5 2. Nf9 *");
    }

    #[test]
    fn a_repair_gives_the_same_game_in_the_tree_as_in_the_text() {
        for pgn in [
            "1. e4 e5 2. Nf3 3. Bb5 a6 4. Bxc6 dxc6 5. O-O *",
            "1. e4 e5 2. Nf3 Nc6 Nc6 3. Bb5 a6 4. Bxc6 dxc6 *",
            "1. d4 d5 2. cxd5 e6 3. c4 exd5 4. Nc3 Nf6 *",
        ] {
            let game = read(pgn);
            let record = Record::check(1, Place::START, pgn.as_bytes(), Options::utf8());
            let in_text = record.report.findings.iter().flat_map(|finding| &finding.suggestions);
            let findings = game.check().findings;
            let (node, finding) =
                findings.iter().find(|(_, it)| !it.suggestions.is_empty()).unwrap();
            assert_eq!(finding.suggestions.len(), in_text.clone().count());
            for (ours, theirs) in finding.suggestions.iter().zip(in_text) {
                let mut mended = game.clone();
                assert!(mended.apply(*node, ours));
                let text = repair::apply(pgn.as_bytes(), Options::utf8(), theirs);
                assert_eq!(movetext(&mended), movetext(&read(str::from_utf8(&text).unwrap())));
            }
        }
    }
}
