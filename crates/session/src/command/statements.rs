//! Joins the lines of a pasted game, which arrive one at a time.

use super::verb::Verb;
use plycheck_chess::notation::Language;
use plycheck_pgn::finding::Span;
use plycheck_pgn::grammar::{Event, Parser, SyntaxError, Visitor};

/// Turns lines into the statements that a session runs.
pub struct Statements {
    parser: Parser,
    pending: String,
    in_comment: bool,
    depth: u32,
    /// Whether the lines are a scoresheet that is being typed.
    is_sheet: bool,
}

impl Default for Statements {
    fn default() -> Statements {
        Statements {
            parser: Parser::new(Language::English),
            pending: String::new(),
            in_comment: false,
            depth: 0,
            is_sheet: false,
        }
    }
}

#[derive(Default)]
struct BracketCount {
    opened: u32,
    closed: u32,
    in_comment: bool,
    has_marker: bool,
}

impl Visitor for BracketCount {
    fn event(&mut self, event: Event, _: Span) {
        match event {
            Event::Open => self.opened += 1,
            Event::Close | Event::Error(SyntaxError::StrayClose) => self.closed += 1,
            Event::Error(SyntaxError::UnclosedComment) => self.in_comment = true,
            Event::Marker(_) => self.has_marker = true,
            _ => {}
        }
    }
}

impl Statements {
    /// Takes a line, and returns the statements that are now complete.
    pub fn push(&mut self, line: &str) -> Vec<String> {
        let line = line.trim_start_matches('\u{FEFF}');
        if !self.in_comment && Verb::starts(line) {
            let before = self.flush();
            self.is_sheet = line.trim().eq_ignore_ascii_case("transcribe");
            if !self.is_sheet {
                return before.into_iter().chain([line.to_owned()]).collect();
            }
            self.pending.extend([line, "\n"]);
            return before.into_iter().collect();
        }
        if self.is_sheet {
            // An empty line ends it, unless that only follows its tags.
            let last = self.pending.lines().last().unwrap_or_default().trim();
            let is_head = last.starts_with('[')
                || last.contains(": ") && !last.starts_with(|it: char| it.is_ascii_digit());
            if line.trim().is_empty() && !is_head {
                return self.flush().into_iter().collect();
            }
            self.pending.extend([line, "\n"]);
            return Vec::new();
        }
        let mut seen = BracketCount::default();
        let resumed = if self.in_comment { format!("{{{line}") } else { line.to_owned() };
        self.parser.game(resumed.as_bytes(), &mut seen);
        (self.in_comment, self.depth) =
            (seen.in_comment, (self.depth + seen.opened).saturating_sub(seen.closed));
        if !self.pending.is_empty() || !line.trim().is_empty() {
            self.pending.extend([line, "\n"]);
        }
        let is_game = self.pending.trim_start().starts_with('[');
        let goes_on = self.is_inside_brackets() || (is_game && !seen.has_marker);
        if goes_on { Vec::new() } else { self.flush().into_iter().collect() }
    }

    /// Whether a comment or a variation is open.
    pub fn is_inside_brackets(&self) -> bool {
        self.in_comment || self.depth > 0
    }

    /// Whether a scoresheet is being typed.
    pub fn is_in_sheet(&self) -> bool {
        self.is_sheet
    }

    /// Whether lines are held back for more to come.
    pub fn is_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Gives up waiting, and returns what was held back.
    pub fn flush(&mut self) -> Option<String> {
        (self.in_comment, self.depth, self.is_sheet) = (false, 0, false);
        Some(std::mem::take(&mut self.pending)).filter(|text| !text.is_empty())
    }
}
