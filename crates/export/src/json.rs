//! A game as one line of JSON.
//!
//! Variations nest up to the grammar's limit, too deep for recursion, so a loop puts the brackets of
//! the lines between the moves. A move's few short fields are written directly: through `Serialize`,
//! exporting games with clocks takes 40% longer.

use plycheck_chess::{Color, Position};
use plycheck_pgn::check::Status;
use plycheck_pgn::comment::{CommentReader, Evaluation, MoveFacts, push_without_commands};
use plycheck_pgn::time_control::TimeControl;
use plycheck_pgn::write::{AnnotatedToken, FlatGame, ShortText, Token};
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
    push_field("", head, out);
    out.pop();
    out.extend_from_slice(br#","moves":["#);
    let start = game.start().copied().unwrap_or_default();
    let moves_before = start.move_number().saturating_sub(1);
    let half_moves_before =
        moves_before.saturating_mul(2).saturating_add((start.turn() == Color::Black).into());
    let mut reader = CommentReader::new(control);
    // The readers of the lines that the open variations branch from.
    let mut outer = Vec::new();
    let mut previous = Token::Start;
    for annotated in game.annotated_tokens().skip(1) {
        match (previous, annotated.token) {
            (Token::Move(_), Token::Move(_)) => out.extend_from_slice(b"},"),
            (_, next) => out.extend_from_slice(separator(previous, next).as_bytes()),
        }
        previous = annotated.token;
        let count = match annotated.token {
            Token::Move(ply) => {
                ShortText::<64>::append(
                    out,
                    #[inline(always)]
                    |text| {
                        text.push(br#"{"ply":"#);
                        text.push_number((ply.count + game.plies_cut()).into());
                        // No letter of a move needs an escape.
                        text.push(br#","san":""#);
                        text.push_san(&annotated);
                        text.push(br#"","uci":""#);
                        text.push_uci(&start, ply.mv);
                        text.push(b"\"");
                    },
                );
                ply.count
            }
            Token::Unplayed { count, .. } => {
                push_field(r#"{"ply":"#, count + game.plies_cut(), out);
                push_field(r#","unplayed":"#, annotated.text(), out);
                count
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
        reader.begin_half_move(half_moves_before.saturating_add(count - 1));
        push_annotations(&annotated, &mut reader, out);
    }
    out.extend_from_slice(separator(previous, Token::Close).as_bytes());
    out.push(b'}');
}

#[inline(always)]
fn push_field(opening: &str, value: impl Serialize, out: &mut Vec<u8>) {
    out.extend_from_slice(opening.as_bytes());
    // Memory takes every write, and every value here has a form in JSON.
    let _ = serde_json::to_writer(out, &value);
}

/// Writes a thousandth of `number` as a float is written, without the cost of one.
#[inline(always)]
fn push_thousandths(opening: &[u8], number: i64, out: &mut Vec<u8>) {
    let (whole, part) = (number.unsigned_abs() / 1000, (number.unsigned_abs() % 1000) as u32);
    let digits = [part / 100, part / 10 % 10, part % 10].map(|digit| b'0' + digit as u8);
    let zeros = usize::from(part % 10 == 0) + usize::from(part % 100 == 0);
    ShortText::<32>::append(
        out,
        #[inline(always)]
        |text| {
            text.push(opening);
            text.push_first((number < 0).into(), b"-");
            text.push_number(whole);
            text.push_first(4 - zeros, &[b'.', digits[0], digits[1], digits[2]]);
        },
    );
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

/// Appends a move's glyphs, and what its comments say.
#[inline]
fn push_annotations(annotated: &AnnotatedToken<'_>, reader: &mut CommentReader, out: &mut Vec<u8>) {
    if !annotated.nags.is_empty() {
        push_field(r#","nags":"#, annotated.nags, out);
    }
    let mut are_usual = true;
    for comment in annotated.comments().map(str::as_bytes) {
        if !reader.read_usual(comment) {
            are_usual = false;
            reader.read(comment);
        }
    }
    let facts = *reader.written_facts();
    if !are_usual && !annotated.comments().all(|comment| says_only(comment, &facts)) {
        let before = (r#","comments_before":"#, beyond(annotated.comments_before(), &facts));
        let after = (r#","comments":"#, beyond(annotated.comments_after(), &facts));
        for (opening, comments) in [before, after].iter().filter(|(_, it)| !it.is_empty()) {
            push_field(opening, comments, out);
        }
    }
    if let Some(clock) = facts.clock {
        push_thousandths(br#","clock":"#, clock.millis(), out);
    }
    match facts.evaluation {
        Some(Evaluation::Centipawns(score)) => {
            push_thousandths(br#","eval":"#, i64::from(score) * 10, out)
        }
        Some(Evaluation::Mate(moves)) => push_field(r#","mate":"#, moves, out),
        None => {}
    }
    if let Some(depth) = facts.depth {
        push_field(r#","depth":"#, depth, out);
    }
}

/// Whether a comment is no more than the clock and the evaluation in `facts`.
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
