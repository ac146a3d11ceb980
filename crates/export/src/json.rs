//! A game as one line of JSON.
//!
//! Variations nest up to the grammar's limit, too deep for recursion. So the game and each move are
//! serialized by themselves, and a loop puts the brackets of the lines between them.

use plycheck_chess::{Color, Position};
use plycheck_pgn::check::Status;
use plycheck_pgn::comment::{CommentReader, Evaluation, MoveFacts, push_without_commands};
use plycheck_pgn::time_control::TimeControl;
use plycheck_pgn::write::{AnnotatedToken, FlatGame, Token};
use serde::{Serialize, Serializer};

/// A game's tags as an object.
pub(crate) struct TagsJson<'a>(pub &'a FlatGame);

impl Serialize for TagsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.tags())
    }
}

/// A game, up to its `moves`.
#[derive(Serialize)]
struct GameJson<'a> {
    tags: TagsJson<'a>,
    result: &'a str,
    status: &'a str,
    start_fen: Option<String>,
    final_fen: Option<String>,
    comments: Vec<String>,
}

/// A move, up to its `variations`.
#[derive(Default, Serialize)]
struct MoveJson<'a> {
    ply: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    san: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uci: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unplayed: Option<&'a str>,
    #[serde(skip_serializing_if = "<[u8]>::is_empty")]
    nags: &'a [u8],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments_before: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    eval: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mate: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<i64>,
}

pub(crate) fn write(
    game: &FlatGame,
    status: Status,
    control: Option<TimeControl>,
    out: &mut Vec<u8>,
) {
    let comments = game.annotated_tokens().take(1).flat_map(|start| start.comments());
    let head = GameJson {
        tags: TagsJson(game),
        result: game.result().as_str(),
        status: status.name(),
        start_fen: game.start().map(Position::fen),
        final_fen: game.end().map(Position::fen),
        comments: comments.map(|comment| without(comment, |_| false)).collect(),
    };
    push_open(&head, out);
    out.extend_from_slice(br#","moves":["#);
    let start = game.start().copied().unwrap_or_default();
    let mut reader = CommentReader::new(control);
    // The readers of the lines that the open variations branch from.
    let mut outer = Vec::new();
    let (mut previous, mut uci) = (Token::Start, String::new());
    for annotated in game.annotated_tokens().skip(1) {
        out.extend_from_slice(separator(previous, annotated.token).as_bytes());
        previous = annotated.token;
        let text = Some(annotated.text());
        let mut json = match annotated.token {
            Token::Move(ply) => {
                uci.clear();
                start.push_uci(ply.mv, &mut uci);
                MoveJson { ply: ply.count, san: text, uci: Some(&uci), ..MoveJson::default() }
            }
            Token::Unplayed { count, .. } => {
                MoveJson { ply: count, unplayed: text, ..MoveJson::default() }
            }
            Token::Open => {
                outer.push(reader.clone());
                continue;
            }
            Token::Close | Token::Start => {
                reader = outer.pop().unwrap_or(reader);
                continue;
            }
        };
        json.annotate(&annotated, &start, &mut reader);
        json.ply += game.plies_cut();
        push_open(&json, out);
    }
    out.extend_from_slice(separator(previous, Token::Close).as_bytes());
    out.push(b'}');
}

/// Appends an object without its closing brace.
#[inline]
fn push_open(object: &impl Serialize, out: &mut Vec<u8>) {
    // Memory takes every write, and every value here has a form in JSON.
    let _ = serde_json::to_writer(&mut *out, object);
    out.pop();
}

/// What stands between two tokens. A move's object stays open until it is known whether variations
/// follow.
fn separator(previous: Token, next: Token) -> &'static str {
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

impl<'a> MoveJson<'a> {
    /// Fills in the glyphs, and what the comments say.
    #[inline]
    fn annotate(
        &mut self,
        annotated: &AnnotatedToken<'a>,
        start: &Position,
        reader: &mut CommentReader,
    ) {
        self.nags = annotated.nags;
        let before_start = start.move_number().saturating_sub(1).saturating_mul(2);
        let black_starts = u32::from(start.turn() == Color::Black);
        reader.begin_half_move(before_start.saturating_add(black_starts + self.ply - 1));
        annotated.comments().for_each(|comment| reader.read(comment.as_bytes()));
        let facts = reader.facts();
        if !annotated.comments().all(|comment| says_only(comment, &facts)) {
            self.comments_before = beyond(annotated.comments_before(), &facts);
            self.comments = beyond(annotated.comments_after(), &facts);
        }
        self.clock = facts.clock.map(|clock| clock.seconds());
        match facts.evaluation {
            Some(Evaluation::Centipawns(score)) => self.eval = Some(f64::from(score) / 100.0),
            Some(Evaluation::Mate(moves)) => self.mate = Some(moves.into()),
            None => {}
        }
        self.depth = facts.depth.map(i64::from);
    }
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

/// What the comments say beyond `facts`.
fn beyond<'a>(comments: impl Iterator<Item = &'a str>, facts: &MoveFacts) -> Vec<String> {
    let is_taken = |name: &str| match name {
        "clk" => facts.clock.is_some(),
        "eval" => facts.evaluation.is_some(),
        _ => false,
    };
    comments.map(|comment| without(comment, is_taken)).filter(|text| !text.is_empty()).collect()
}

fn without(comment: &str, is_dropped: impl Fn(&str) -> bool) -> String {
    let mut text = String::new();
    push_without_commands(comment, is_dropped, &mut text);
    text
}
