//! Operations, as a line has them and as tags.

use std::fmt::Write;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take, take_till, take_while};
use nom::character::complete::alpha1;
use nom::combinator::{all_consuming, eof, peek, recognize};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};
use plycheck_chess::Position;
use plycheck_chess::notation::Parsed;
use plycheck_chess::notation::typography::{blank, skip_blanks};

/// What stands before an opcode in a tag's name.
pub(super) const PREFIX: &str = "EPD_";
/// The tag for what a line has beside its operations: unreadable text, and repeated opcodes.
pub const REST_TAG: &str = "EPD";

/// The opcode that stands for the Variant tag. Without it a line has the rules that its FEN shows.
pub(super) const VARIANT: &str = "variant";

/// The opcode that a tag stands for, if it is an operation.
pub fn opcode_of(tag_name: &[u8]) -> Option<&[u8]> {
    let opcode = tag_name.strip_prefix(PREFIX.as_bytes())?;
    all_consuming(self::opcode).parse(opcode).ok().map(|_| opcode)
}

/// The name of the tag for an operation.
pub fn tag_of(opcode: &str) -> String {
    format!("{PREFIX}{opcode}")
}

fn opcode(input: &[u8]) -> Parsed<'_, &[u8]> {
    let rest = take_while(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_');
    recognize((alpha1, rest)).parse(input)
}

/// What stands between two quotes, with its escapes.
fn string(input: &[u8]) -> Parsed<'_, &[u8]> {
    let inside = many0_count(alt((is_not("\\\""), preceded(tag("\\"), take(1_usize)))));
    delimited(tag("\""), recognize(inside), tag("\"")).parse(input)
}

fn operands(input: &[u8]) -> Parsed<'_, &[u8]> {
    recognize(many0_count(alt((is_not(";\""), string)))).parse(input)
}

/// An opcode and its operands. The last of a line may lack its semicolon.
pub(crate) fn operation(input: &[u8]) -> Parsed<'_, (&[u8], &[u8])> {
    let gap = || take_till(|byte: u8| byte > b' ' && byte != b';');
    let apart = peek(alt((recognize(blank), tag(";"), tag("\""), eof)));
    let (rest, (_, opcode, _, operands, _, _)) =
        (gap(), opcode, apart, operands, alt((tag(";"), eof)), gap()).parse(input)?;
    Ok((rest, (opcode, skip_blanks(operands).trim_ascii_end())))
}

/// Whether the opcode takes one string, whose quotes a tag can do without. Other programs take a
/// word without quotes for a move.
fn takes_string(opcode: &[u8]) -> bool {
    matches!(opcode, b"id" | b"eco" | b"nic" | b"variant" | [b'c' | b'v', b'0'..=b'9'])
}

/// The operands as their tag's value.
pub(super) fn tag_value<'a>(opcode: &[u8], operands: &'a [u8]) -> &'a [u8] {
    match string(operands) {
        Ok(([], inside)) if takes_string(opcode) => inside,
        _ => operands,
    }
}

/// Appends the line for a position, without its line break. Those of `tags` that are operations
/// follow it, and so do the counters, unless a suite's line can do without them.
pub fn push_line<'a>(
    position: &Position,
    tags: impl Iterator<Item = (&'a str, &'a str)>,
    line: &mut String,
) {
    position.push_epd(line);
    if position.is_variant() {
        push_operation(VARIANT, position.variant().uci_name(), line);
    }
    let (mut rest, mut has_operations, mut is_stated) = (None, false, [false; 2]);
    for (name, value) in tags {
        if name == REST_TAG {
            rest = Some(value);
        } else if opcode_of(name.as_bytes()).is_some() {
            has_operations = true;
            match &name[PREFIX.len()..] {
                "hmvc" => is_stated[0] = true,
                "fmvn" => is_stated[1] = true,
                opcode => push_operation(opcode, value, line),
            }
        }
    }
    let counters = [("hmvc", position.halfmove_clock(), 0), ("fmvn", position.move_number(), 1)];
    for ((opcode, count, usual), is_stated) in counters.into_iter().zip(is_stated) {
        if is_stated || count != usual || !has_operations {
            // Memory takes every write.
            let _ = write!(line, " {opcode} {count};");
        }
    }
    line.extend(rest.into_iter().flat_map(|rest| [" ", rest]));
}

fn push_operation(opcode: &str, value: &str, line: &mut String) {
    let is_sound = all_consuming(operands).parse(value.as_bytes()).is_ok();
    line.extend([" ", opcode]);
    if is_sound && (!takes_string(opcode.as_bytes()) || value.starts_with('"')) {
        line.extend([if value.is_empty() { "" } else { " " }, value, ";"]);
        return;
    }
    line.push_str(" \"");
    let mut letters = value.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => line.extend(['\\', letters.next().unwrap_or('\\')]),
            '"' => line.push_str("\\\""),
            _ => line.push(letter),
        }
    }
    line.push_str("\";");
}
