//! Holds each fast path against the general one, on games and on jumbles of tokens.

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;

use plycheck_chess::notation::WrittenMove;

use super::movetext::MovetextState;
use super::*;

/// All that a visitor is shown.
#[derive(Debug, Default, PartialEq)]
struct Shown(Vec<String>);

impl Visitor for Shown {
    fn number(&mut self, number: MoveNumber, span: Span) {
        self.0.push(format!("{number} {span:?}"));
    }

    fn written(&mut self, written: &WrittenMove, span: Span) {
        self.0.push(format!("{written} {} {span:?}", written.is_nonstandard()));
    }

    fn event(&mut self, event: Event, span: Span) {
        self.0.push(format!("{event:?} {span:?}"));
    }
}

#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "e4 ", "Nf6 ", "exd5 ", "Qxf7# ", "O-O ", "O-O-O ", "Rad1+\n", "e8=Q ", "Ka1\r\n", "1. ", "12. ",
    "7.", "103... ", "{ [%clk 0:01:00] } ", "{[%eval #-3] (1-0)} ", "$1 ", "c4?! ",
];

#[rustfmt::skip]
const ODD: &[&str] = &[
    "1-0", "0-1 ", "1/2-1/2\n", "* ", "1 - 0 ", "0:1 ", "0.5 ", "0,5-0,5", "½ ", "0-0 ", "+-- ",
    "+ - ", "-- ", "{", "}", "(", ")", "(=) ", ";", "\n%", "\n", "\n\n", "\r", "\r\n\r\n", "\n \n",
    "\t", "\u{A0}", "\0", " ", "... ", "…", "0", "1", "5", ".", "-", "e. p. ", "N ", "c4N ", "ed ",
    "Notes on it ", "[", "[/pgn]", "\n[%clk 1]", "[Site \"x\"]", "\n[Event \"x\"]\n",
    "\n\n[White \"x\"]\n", "\n [event \"x\"]",
    "{a comment that is longer than any window of the fast path, and\nthat runs over two lines} ",
];

#[rustfmt::skip]
const TAGS: &[&str] = &[
    "[Event \"?\"]\n", "[Site \"x\"]\r\n", "[White \"White, A.\"]\n", "[white \"b\"]\n", "\n",
    "[Result \"0-0\"]\n", "[Result \"+--\"]\n", "[Black \"a \\\"b\\\"\"]\n", "[Round \"a\"b\"]\n",
    "[WhiteRatingDifference \"+5\"]\n", "[White Elo \"2000\"]\n", "[ECO \"A00\"] ", "[Date\n\"?\"]\n",
    "[Opening \"Queen's Pawn Game: Chigorin Variation, Shaviliuk Gambit\"]\n",
    "[Opening \"Queen's Pawn Game: Chigorin Variation, the so-called \\\"]Shaviliuk\\\" Gambit\"]\n",
];

fn jumble(random: &mut Rng) -> Vec<u8> {
    let mut text = String::new();
    for _ in 0..random.usize(..6) {
        text.push_str(TAGS[random.usize(..TAGS.len())]);
    }
    let one_odd_in = [3, 12, 60][random.usize(..3)];
    for _ in 0..random.usize(..120) {
        let tokens = if random.u8(..one_odd_in) == 0 { ODD } else { PLAIN };
        text.push_str(tokens[random.usize(..tokens.len())]);
    }
    text.into_bytes()
}

/// Reads a token at a time, with a parser that remembers no tag.
fn read_generally(text: &[u8], tags: &mut Vec<Tag>, shown: &mut Shown) -> usize {
    let mut parser = Parser::new(Language::English);
    let head = parser.head(text, tags);
    parser.early_events.iter().for_each(|&(event, span)| shown.event(event, span));
    let (mut reading, mut rest) = (MovetextState::new(text, head, shown), &text[head.end..]);
    loop {
        match parser.any_token(&mut reading, rest) {
            Continue(after) => rest = after,
            Break(end) => return end,
        }
    }
}

#[test]
fn the_fast_path_shows_what_the_general_path_does() {
    let (mut random, mut parser) = (Rng::with_seed(1), Parser::new(Language::English));
    for _ in 0..600 {
        let text = jumble(&mut random);
        let (mut tags, mut shown) = (Vec::new(), Shown::default());
        let head = parser.head(&text, &mut tags);
        let length = parser.movetext(&text, head, &mut shown);
        let (mut general_tags, mut general) = (Vec::new(), Shown::default());
        let general_length = read_generally(&text, &mut general_tags, &mut general);
        let text = String::from_utf8_lossy(&text);
        assert_eq!((tags, shown, length), (general_tags, general, general_length), "{text:?}");
    }
}

#[test]
fn passing_over_a_game_finds_the_end_that_reading_it_does() {
    let (mut random, mut parser) = (Rng::with_seed(2), Parser::new(Language::English));
    let rounds = std::env::var("PLYCHECK_JUMBLES").map_or(4000, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let text = jumble(&mut random);
        let head = parser.head(&text, &mut Vec::new());
        let length = parser.movetext(&text, head, &mut ());
        assert_eq!(parser.pass_over(&text, head), length, "{:?}", String::from_utf8_lossy(&text));
    }
}
