//! A game as one line of JSON.
//!
//! Variations nest up to the grammar's limit, so they are written by a loop, not by recursion.

use plycheck_chess::{Color, Position};
use plycheck_pgn::check::Status;
use plycheck_pgn::comment::{CommentReader, Evaluation, MoveFacts, push_without_commands};
use plycheck_pgn::time_control::TimeControl;
use plycheck_pgn::write::{Passage, Token, Transcript};
use serde::Serialize;

struct Json<'a> {
    out: &'a mut Vec<u8>,
    /// Holds a move or a comment on its way out.
    scratch: String,
}

pub(crate) fn write(
    game: &Transcript,
    status: Status,
    control: Option<TimeControl>,
    out: &mut Vec<u8>,
) {
    let mut json = Json { out, scratch: String::new() };
    json.head(game, status);
    let start = game.start().copied().unwrap_or_default();
    let mut reader = CommentReader::new(control);
    // The readers of the lines that the open variations branch from.
    let mut outer = Vec::new();
    let mut previous = Token::Start;
    for passage in game.passages().skip(1) {
        json.raw(joint(previous, passage.token));
        previous = passage.token;
        match passage.token {
            Token::Open => outer.push(reader.clone()),
            Token::Close => reader = outer.pop().unwrap_or(reader),
            Token::Move(_) | Token::Unplayed { .. } => {
                json.open_move(&passage, &start, &mut reader)
            }
            Token::Start => {}
        }
    }
    json.raw(joint(previous, Token::Close));
    json.raw("}");
}

/// Whether a comment is no more than the clock and the evaluation in `facts`, as most are.
#[inline]
fn says_only(comment: &str, facts: &MoveFacts) -> bool {
    let mut rest = comment.as_bytes();
    loop {
        let clock = rest.strip_prefix(b"[%clk ").filter(|_| facts.clock.is_some());
        let evaluation = rest.strip_prefix(b"[%eval ").filter(|_| facts.evaluation.is_some());
        let Some(inside) = clock.or(evaluation) else { return rest.is_empty() };
        let Some(end) = inside.iter().position(|&byte| byte == b']') else { return false };
        rest = inside[end + 1..].trim_ascii_start();
    }
}

/// What stands between two tokens. A move's object stays open until it is known whether variations
/// follow.
fn joint(previous: Token, next: Token) -> &'static str {
    match (previous, next) {
        (Token::Start | Token::Open, Token::Open | Token::Close) => "]",
        (Token::Start | Token::Open, _) => "",
        (Token::Close, Token::Open) => ",[",
        (Token::Close, Token::Close) => "]}]",
        (Token::Close, _) => "]},",
        (_, Token::Open) => r#","variations":[["#,
        (_, Token::Close) => "}]",
        _ => "},",
    }
}

impl Json<'_> {
    #[inline(always)]
    fn raw(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    fn field(&mut self, opening: &str, value: impl Serialize) {
        self.raw(opening);
        // Memory takes every write, and every value here has a form in JSON.
        let _ = serde_json::to_writer(&mut *self.out, &value);
    }

    /// Nearly all plies, seconds and pawns have few digits, which need no loop and no call.
    #[inline(always)]
    fn count(&mut self, opening: &str, number: u64) {
        self.raw(opening);
        let digit = |place: u64| b'0' + (number / place % 10) as u8;
        match number {
            0..10 => self.out.push(digit(1)),
            10..100 => self.out.extend_from_slice(&[digit(10), digit(1)]),
            100..1000 => self.out.extend_from_slice(&[digit(100), digit(10), digit(1)]),
            _ => self.field("", number),
        }
    }

    /// Writes a thousandth of `number` as a float is written, without the cost of one.
    #[inline(always)]
    fn thousandths(&mut self, opening: &str, number: i64) {
        self.raw(opening);
        let (whole, part) = (number.unsigned_abs() / 1000, number.unsigned_abs() % 1000);
        if number < 0 {
            self.raw("-");
        }
        self.count("", whole);
        let digits = [part / 100, part / 10 % 10, part % 10].map(|digit| b'0' + digit as u8);
        let zeros = usize::from(part % 10 == 0) + usize::from(part % 100 == 0);
        self.out.extend_from_slice(&[b'.', digits[0], digits[1], digits[2]]);
        self.out.truncate(self.out.len() - zeros);
    }

    fn head(&mut self, game: &Transcript, status: Status) {
        for (index, (name, value)) in game.tags().enumerate() {
            self.field(if index == 0 { r#"{"tags":{"# } else { "," }, name);
            self.field(":", value);
        }
        self.field(r#"},"result":"#, game.result().as_str());
        self.field(r#","status":"#, status.name());
        self.field(r#","start_fen":"#, game.start().map(Position::fen));
        self.field(r#","final_fen":"#, game.end().map(Position::fen));
        let evened = |comment| {
            let mut text = String::new();
            push_without_commands(comment, |_| false, &mut text);
            text
        };
        let comments = game.passages().take(1).flat_map(|start| start.comments());
        self.field(r#","comments":"#, comments.map(evened).collect::<Vec<_>>());
        self.raw(r#","moves":["#);
    }

    /// Writes a move's object without its closing brace.
    fn open_move(&mut self, passage: &Passage<'_>, start: &Position, reader: &mut CommentReader) {
        let count = match passage.token {
            Token::Move(ply) => {
                self.count(r#"{"ply":"#, ply.count.into());
                // No letter of a move needs an escape.
                self.raw(r#","san":""#);
                self.raw(passage.text());
                self.scratch.clear();
                start.push_uci(ply.mv, &mut self.scratch);
                self.raw(r#"","uci":""#);
                self.out.extend_from_slice(self.scratch.as_bytes());
                self.raw("\"");
                ply.count
            }
            Token::Unplayed { count, .. } => {
                self.field(r#"{"ply":"#, count);
                self.field(r#","unplayed":"#, passage.text());
                count
            }
            Token::Start | Token::Open | Token::Close => return,
        };
        if !passage.nags.is_empty() {
            self.field(r#","nags":"#, passage.nags);
        }
        let before_start = start.move_number().saturating_sub(1).saturating_mul(2);
        let black_starts = u32::from(start.turn() == Color::Black);
        reader.begin_half_move(before_start.saturating_add(black_starts + count - 1));
        for comment in passage.comments() {
            reader.read(comment.as_bytes());
        }
        let facts = reader.facts();
        if !passage.comments().all(|comment| says_only(comment, &facts)) {
            self.comments(r#","comments_before":["#, passage.comments_before(), &facts);
            self.comments(r#","comments":["#, passage.comments_after(), &facts);
        }
        self.facts(&facts);
    }

    /// Writes what the comments say beyond `facts`, if they say anything.
    fn comments<'a>(
        &mut self,
        opening: &str,
        comments: impl Iterator<Item = &'a str>,
        facts: &MoveFacts,
    ) {
        let is_taken = |name: &str| match name {
            "clk" => facts.clock.is_some(),
            "eval" => facts.evaluation.is_some(),
            _ => false,
        };
        let mut is_open = false;
        let mut text = std::mem::take(&mut self.scratch);
        for comment in comments {
            text.clear();
            push_without_commands(comment, is_taken, &mut text);
            if !text.is_empty() {
                self.field(if is_open { "," } else { opening }, &text);
                is_open = true;
            }
        }
        self.scratch = text;
        if is_open {
            self.raw("]");
        }
    }

    fn facts(&mut self, facts: &MoveFacts) {
        if let Some(clock) = facts.clock {
            self.thousandths(r#","clock":"#, clock.millis());
        }
        match facts.evaluation {
            Some(Evaluation::Centipawns(score)) => {
                self.thousandths(r#","eval":"#, i64::from(score) * 10)
            }
            Some(Evaluation::Mate(moves)) => self.field(r#","mate":"#, moves),
            None => {}
        }
        if let Some(depth) = facts.depth {
            self.field(r#","depth":"#, depth);
        }
    }
}
