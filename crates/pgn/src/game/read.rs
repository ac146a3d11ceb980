//! Builds a tree by watching the replay.

use std::borrow::Cow;

use super::tags::start_tags;
use super::{Game, NodeContent, NodeId, UnplayedMove};
use crate::check::{Report, Verifier};
use crate::finding::Span;
use crate::grammar::{
    Decoder, Event, MoveNumber, SyntaxError, Tag, TagName, is_placeholder, outcome_value,
    strict_date,
};
use crate::replay::{Location, Observer, Played, Start};
use plycheck_chess::notation::{Language, WrittenMove};
use plycheck_chess::{Outcome, Position};

/// What was seen, kept as spans: the encoding is only known once the game's end is.
enum PendingText {
    Comment { before: bool },
    Escape,
    Unplayed { number: Option<MoveNumber>, written: Option<Box<WrittenMove>> },
}

/// Builds a [`Game`] from a replay that it observes.
pub struct GameBuilder {
    game: Game,
    current: NodeId,
    /// For each open variation, the move that it replaces.
    outer: Vec<NodeId>,
    /// No move has come since the line began or a variation closed.
    expecting_move: bool,
    /// No move has come since the line began.
    line_is_empty: bool,
    /// Comments and glyphs that wait for the next move.
    waiting: (Vec<Span>, Vec<u8>),
    number: Option<MoveNumber>,
    /// By how much the first written move number exceeds its position's.
    number_excess: Option<u32>,
    marker: Option<Outcome>,
    ends_in_comment: bool,
    texts: Vec<(NodeId, PendingText, Span)>,
    /// Where each node is written, in the order of their ids.
    offsets: Vec<u32>,
}

impl Game {
    /// The game at the start of `text`, with the game's length.
    pub(crate) fn read_measured(text: &[u8], verifier: &mut Verifier) -> (Game, usize) {
        let mut builder = GameBuilder::new();
        let length = verifier.game(text, &mut builder);
        (
            builder.finish(&Decoder::new(&text[..length], verifier.options.encoding), verifier),
            length,
        )
    }
}

/// The game at the start of `text`. The report on it is left in `verifier`.
pub fn read_game(text: &[u8], verifier: &mut Verifier) -> Game {
    Game::read_measured(text, verifier).0
}

/// Like [`read_game`], for a game that goes back into its author's file: a closing marker that
/// contradicts the Result tag stays as it is.
pub fn read_game_as_written(text: &[u8], verifier: &mut Verifier) -> Game {
    let mut builder = GameBuilder::new();
    let length = verifier.game(text, &mut builder);
    let marker = builder.marker.take();
    let decoder = Decoder::new(&text[..length], verifier.options.encoding);
    let mut game = builder.finish(&decoder, verifier);
    game.set_marker(marker.unwrap_or(game.result));
    game
}

impl Default for GameBuilder {
    fn default() -> GameBuilder {
        GameBuilder::new()
    }
}

impl GameBuilder {
    /// For movetext that goes on from a move, to which a glyph at its start belongs.
    pub(super) fn continuing() -> GameBuilder {
        GameBuilder { line_is_empty: false, ..GameBuilder::new() }
    }

    /// For one game.
    pub fn new() -> GameBuilder {
        let mut game = Game::default();
        game.nodes.reserve(160);
        GameBuilder {
            game,
            current: Game::START,
            outer: Vec::new(),
            expecting_move: false,
            line_is_empty: true,
            waiting: Default::default(),
            number: None,
            number_excess: None,
            marker: None,
            ends_in_comment: false,
            texts: Vec::new(),
            offsets: Vec::with_capacity(160),
        }
    }

    /// Whether the text lacks a closing marker, and one written after it would be read as that.
    pub fn needs_marker(&self) -> bool {
        self.marker.is_none() && !self.ends_in_comment
    }

    /// The last move that is written at or before `offset`.
    pub fn node_at(&self, offset: u32) -> NodeId {
        NodeId(self.offsets.partition_point(|&start| start <= offset) as u32)
    }

    /// The game that `verifier` has just shown to this builder.
    pub fn finish(self, decoder: &Decoder<'_>, verifier: &Verifier) -> Game {
        let (marker, report, start) = (self.marker, &verifier.report, verifier.line.start);
        // A FEN without a move number leaves that to the moves.
        let lacks_number = || matches!(Start::of(decoder.text, &report.tags), Start::Playable(fen) if !fen.numbered);
        let excess = self.number_excess.filter(|&excess| excess > 0 && lacks_number());
        let mut game = self.into_tree(decoder, start, verifier.options.language);
        if let Some(excess) = excess {
            game.nodes
                .iter_mut()
                .for_each(|node| node.position = node.position.with_later_number(excess));
        }
        let start = *game.position(Game::START);
        game.playable = report.final_position.is_some();
        game.result = report.result;
        let tags = header_tags(decoder, report, game.playable.then_some(&start));
        game.tags = tags.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        game.set_marker(marker.unwrap_or(game.result));
        game.move_marker_to_comment();
        game
    }

    /// The moves, their notes and the closing marker, without any tag.
    pub(super) fn into_tree(
        mut self,
        decoder: &Decoder<'_>,
        start: Position,
        language: Language,
    ) -> Game {
        self.settle();
        let mut game = self.game;
        for (node, seen, span) in self.texts {
            let text = decoder.span(span);
            match seen {
                PendingText::Comment { before: true } => {
                    game.notes_mut(node).before.push(text.trim().to_owned())
                }
                PendingText::Comment { before: false } => game.add_comment(node, &text),
                PendingText::Escape => game.notes_mut(node).escapes.push(text.into_owned()),
                PendingText::Unplayed { number, written } => {
                    // The moves that were played are written in English, so these must be too.
                    let local = written.as_ref().filter(|_| language != Language::English);
                    let word = local.map_or(text, |written| written.to_string().into());
                    let word = UnplayedMove::new(number, &word, written.map(|written| *written));
                    game.node_mut(node).content = NodeContent::Unplayed(Box::new(word));
                }
            }
        }
        game.node_mut(Game::START).position = start;
        for index in 1..game.nodes.len() {
            if matches!(game.nodes[index].content, NodeContent::Unplayed(_)) {
                game.nodes[index].position = *game.before(NodeId(index as u32));
            }
        }
        game.result = self.marker.unwrap_or_default();
        game
    }

    #[inline]
    fn advance(&mut self, content: NodeContent, position: &Position, span: Span) {
        self.current = self.game.attach(self.current, content, *position);
        self.offsets.push(span.start);
        (self.expecting_move, self.line_is_empty, self.number) = (false, false, None);
        if !self.waiting.0.is_empty() || !self.waiting.1.is_empty() {
            self.release(true);
        }
    }

    fn advance_unplayed(&mut self, written: Option<WrittenMove>, span: Span) {
        let number = self.number;
        self.advance(NodeContent::Unplayed(Box::default()), &Position::default(), span);
        self.texts.push((
            self.current,
            PendingText::Unplayed { number, written: written.map(Box::new) },
            span,
        ));
    }

    fn release(&mut self, before: bool) {
        let (node, (comments, nags)) = (self.current, &mut self.waiting);
        self.texts
            .extend(comments.drain(..).map(|span| (node, PendingText::Comment { before }, span)));
        if !nags.is_empty() {
            self.game.notes_mut(node).nags.append(nags);
        }
    }

    /// Ends a line: what waited for a next move goes to the last one.
    fn settle(&mut self) {
        if self.line_is_empty
            && let Some(&replaced) = self.outer.last()
        {
            self.current = replaced;
        }
        self.release(false);
    }
}

/// The names and values of a checked game's tags as strict PGN has them, all but Result. A Result
/// that is none is kept as OriginalResult. `start` is `None` if there is no position to start from.
pub fn header_tags<'a>(
    decoder: &Decoder<'a>,
    report: &Report,
    start: Option<&Position>,
) -> Vec<(Cow<'a, str>, Cow<'a, str>)> {
    let mut tags = Vec::with_capacity(report.tags.len());
    for tag in &report.tags {
        let (mut name, mut value) = (decoder.name(tag), decoder.value(tag));
        match tag.known {
            TagName::Result => {
                let bytes = value.as_bytes();
                let is_result = is_placeholder(bytes) || outcome_value(bytes).is_some();
                if is_result || decoder.named(&report.tags, "OriginalResult").is_some() {
                    continue;
                }
                name = "OriginalResult".into();
            }
            TagName::Date | TagName::EventDate | TagName::UtcDate
                if !matches!(value.as_bytes(), [_, _, _, _, b'.', _, _, b'.', _, _]) =>
            {
                let strict = strict_date(&value.replace(|letter| letter < ' ', " "));
                value = strict.map_or(value, Into::into);
            }
            _ => {}
        }
        tags.push((name, value));
    }
    let has_fen = Tag::find(&report.tags, TagName::Fen).is_some();
    for (name, value) in start.into_iter().flat_map(|start| start_tags(start, has_fen)) {
        match tags.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.into(),
            None => tags.push((name.into(), value.into())),
        }
    }
    tags
}

impl Observer for GameBuilder {
    #[inline]
    fn number(&mut self, number: MoveNumber, position: Option<&Position>, _: Location) {
        let excess = |position: &Position| number.number.saturating_sub(position.move_number());
        self.number_excess = self.number_excess.or(position.map(excess));
        self.number = Some(number);
    }

    #[inline]
    fn played(&mut self, played: &Played<'_>, at: Location) {
        self.advance(NodeContent::Move(played.mv), played.after, at.span);
    }

    fn unplayed(&mut self, written: WrittenMove, _: Option<&Position>, at: Location) {
        self.advance_unplayed(Some(written), at.span);
    }

    fn event(&mut self, event: Event, at: Location) {
        match event {
            Event::Comment if self.expecting_move => self.waiting.0.push(at.span),
            Event::Comment | Event::Error(SyntaxError::AmongTags) => {
                self.texts.push((self.current, PendingText::Comment { before: false }, at.span));
            }
            Event::Escape => self.texts.push((self.current, PendingText::Escape, at.span)),
            Event::Nag(nag) if self.line_is_empty => self.waiting.1.push(nag),
            Event::Nag(nag) => self.game.notes_mut(self.current).nags.push(nag),
            Event::Open => {
                self.release(false);
                self.outer.push(self.current);
                self.current = self.game.parent(self.current).unwrap_or(Game::START);
                (self.expecting_move, self.line_is_empty, self.number) = (true, true, None);
            }
            Event::Close => {
                self.settle();
                self.current = self.outer.pop().unwrap_or(Game::START);
                (self.expecting_move, self.line_is_empty, self.number) = (true, false, None);
            }
            Event::Marker(outcome) => self.marker = Some(outcome),
            Event::Error(SyntaxError::Unreadable) => self.advance_unplayed(None, at.span),
            // The variation needs a move to hang on, so it gets a blank one.
            Event::Error(SyntaxError::VariationWithoutMove) => {
                self.advance_unplayed(None, Span { end: at.span.start, ..at.span })
            }
            Event::Error(SyntaxError::UnclosedComment) => self.ends_in_comment = true,
            Event::Error(_) | Event::Nonstandard(_) => {}
        }
    }
}
