//! The two ways to fill a flat game: from a tree, and from the replay.

use std::borrow::Cow;

use plycheck_chess::notation::{Language, WrittenMove};
use plycheck_chess::{Outcome, Position};

use super::flat_game::{Note, NoteKind, StoredToken};
use super::{FlatGame, Ply, Token};
use crate::check::{Status, Verifier};
use crate::finding::{Code, Span};
use crate::game::GameExt;
use crate::game::{Game, NodeContent, NodeId, Visit, header_tags};
use crate::grammar::{Decoder, Event, Tag, TagName};
use crate::replay::{Line, Location, Observer, Played};

impl FlatGame {
    /// The flat game of a tree.
    pub fn of(game: &Game) -> FlatGame {
        let mut flat_game = FlatGame::default();
        flat_game.read_tree(game);
        flat_game
    }

    /// One that takes no tags from a replay, for a reader of the moves alone.
    pub fn without_tags() -> FlatGame {
        FlatGame { skips_tags: true, ..FlatGame::default() }
    }

    /// Makes this the flat game of `game`.
    pub fn read_tree(&mut self, game: &Game) {
        self.clear();
        for (name, value) in game.tags() {
            let tag = (self.keep(name), self.keep(value));
            self.tags.push(tag);
        }
        (self.result, self.plies_cut) = (game.result(), game.plies_cut);
        let ends = [Game::START, game.end_of(Game::START)].map(|node| *game.position(node));
        self.ends = game.is_playable(Game::START).then_some(ends);
        self.add_notes(game, Game::START);
        for visit in game.visits() {
            match visit {
                Visit::Open => self.add(Token::Open, Span::default()),
                Visit::Close => self.add(Token::Close, Span::default()),
                Visit::Node(node) => self.add_node(game, node),
            }
        }
    }

    /// Empties it, so that it can observe the replay of a game.
    pub fn clear(&mut self) {
        self.text.clear();
        self.tags.clear();
        self.slots.clear();
        self.nags.clear();
        self.notes.clear();
        (self.marker, self.needs_tree, self.plies_cut) = (Outcome::Unknown, false, 0);
        self.add(Token::Start, Span::default());
    }

    /// Completes the game whose replay `verifier` has just shown to this flat game.
    ///
    /// It is false, and the game must be read as a tree, unless the game is valid, is one line of
    /// moves and is in UTF-8.
    #[must_use]
    pub fn finish(&mut self, decoder: &Decoder<'_>, verifier: &Verifier) -> bool {
        let (report, line) = (&verifier.report, &verifier.line);
        let has_two_results = ![Outcome::Unknown, report.result].contains(&self.marker);
        let fen = Tag::find(&report.tags, TagName::Fen).filter(|_| line.start.move_number() == 1);
        // Only a tree takes its numbers from the moves, where the FEN has none.
        let lacks_number = fen.is_some_and(|fen| !fen.value.of(decoder.text).ends_with(b" 0 1"));
        if self.needs_tree || lacks_number || has_two_results || report.status != Status::Valid {
            return false;
        }
        let Some(text) = decoder.unchanged() else { return false };
        self.text.push_str(text);
        (self.result, self.ends) = (report.result, Some([line.start, line.end]));
        if !self.skips_tags {
            self.order_tags(text, header_tags(decoder, report, Some(&line.start)));
        }
        // Without these findings, each move of standard chess is written in strict SAN already.
        let misspelt = [Code::WrongMark, Code::NonstandardNotation, Code::NullMove];
        if verifier.options.language != Language::English
            || line.start.is_variant()
            || report.findings.iter().any(|finding| misspelt.contains(&finding.code))
        {
            self.respell(line);
        }
        true
    }

    /// Puts the Seven Tag Roster first, and the other tags after it by name.
    /// `game` is the text that has been copied already.
    fn order_tags<'a>(
        &mut self,
        game: &str,
        tags: impl IntoIterator<Item = (Cow<'a, str>, Cow<'a, str>)>,
    ) {
        let mut roster: [Option<Span>; TagName::ROSTER.len()] = Default::default();
        self.tags.resize(roster.len(), Default::default());
        for (name, value) in tags {
            let value = place_in(game, &value).unwrap_or_else(|| self.keep(&value));
            match TagName::ROSTER.iter().position(|known| known.spelling() == Some(&name)) {
                Some(place) => roster[place] = roster[place].or(Some(value)),
                None => {
                    let name = place_in(game, &name).unwrap_or_else(|| self.keep(&name));
                    self.tags.push((name, value));
                }
            }
        }
        for (place, (known, value)) in TagName::ROSTER.into_iter().zip(roster).enumerate() {
            let unknown = match known {
                TagName::Date => "????.??.??",
                TagName::Result => self.result.as_str(),
                _ => "?",
            };
            let value = value.unwrap_or_else(|| self.keep(unknown));
            self.tags[place] = (self.keep(known.spelling().unwrap_or_default()), value);
        }
        // The writer copies a name at a fixed size, for which the last one needs room too.
        self.text.push_str("                ");
        let text = self.text.as_bytes();
        // The first letter mostly decides, and comparing it needs no call.
        let initial = |&(name, _): &(Span, Span)| text.get(name.start as usize).copied();
        let whole = |&(name, value): &(Span, Span)| (name.of(text), value.of(text));
        self.tags[roster.len()..].sort_unstable_by(|a, b| {
            initial(a).cmp(&initial(b)).then_with(|| whole(a).cmp(&whole(b)))
        });
    }

    fn respell(&mut self, line: &Line) {
        let mut before = line.start;
        for (slot, mv) in self.slots[1..].iter_mut().zip(line.moves()) {
            let (after, start) = (before.after(mv), self.text.len());
            before.push_san(mv, &after, &mut self.text);
            slot.text = Span::new(start, self.text.len());
            before = after;
        }
    }

    fn add_node(&mut self, game: &Game, node: NodeId) {
        let (before, count, start) = (game.before(node), game.ply(node), self.text.len());
        let token = match game.content(node) {
            &NodeContent::Move(mv) => {
                before.push_san(mv, game.position(node), &mut self.text);
                Token::Move(Ply { mv, count, number: before.move_number(), side: before.turn() })
            }
            _ => {
                self.text.push_str(&game.label(node));
                Token::Unplayed { count, is_move: game.as_written(node).written.is_some() }
            }
        };
        self.add(token, Span::new(start, self.text.len()));
        self.add_notes(game, node);
    }

    fn add_notes(&mut self, game: &Game, node: NodeId) {
        let notes = game.notes(node);
        self.nags.extend(&notes.nags);
        for (kind, texts) in [
            (NoteKind::CommentBefore, &notes.before),
            (NoteKind::CommentAfter, &notes.after),
            (NoteKind::Escape, &notes.escapes),
        ] {
            for text in texts {
                let text = self.keep(text);
                self.notes.push(Note { kind, text });
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, token: Token, text: Span) {
        let (nags, notes) = (self.nags.len() as u32, self.notes.len() as u32);
        self.slots.push(StoredToken { token, text, nags, notes });
    }

    #[inline]
    fn keep(&mut self, text: &str) -> Span {
        self.text.push_str(text);
        Span::new(self.text.len() - text.len(), self.text.len())
    }
}

/// Where `part` lies in `whole`, if it is a slice of it.
#[inline]
fn place_in(whole: &str, part: &str) -> Option<Span> {
    let start = whole.as_bytes().element_offset(part.as_bytes().first()?)?;
    Some(Span::new(start, start + part.len()))
}

/// Keeps only spans, which fit the flat game's text once the game has been copied there.
impl Observer for FlatGame {
    #[inline(always)]
    fn played(&mut self, played: &Played<'_>, at: Location) {
        let (number, side) = (played.before.move_number(), played.before.turn());
        self.add(Token::Move(Ply { mv: played.mv, count: at.ply + 1, number, side }), at.span);
    }

    fn unplayed(&mut self, _: WrittenMove, _: Option<&Position>, _: Location) {
        self.needs_tree = true;
    }

    #[inline(always)]
    fn event(&mut self, event: Event, at: Location) {
        match event {
            Event::Comment => {
                self.notes.push(Note { kind: NoteKind::CommentAfter, text: at.span });
            }
            // A glyph before the first move belongs to that move.
            Event::Nag(nag) if at.ply > 0 => self.nags.push(nag),
            Event::Marker(outcome) => self.marker = outcome,
            Event::Nonstandard(_) => {}
            _ => self.needs_tree = true,
        }
    }
}
