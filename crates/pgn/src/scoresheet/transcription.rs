//! The game that was read from the sheets, and what to check in it.

use std::fmt;

use plycheck_chess::notation::{count, move_label};
use plycheck_chess::{Move, Outcome, Position};

use super::SURE;
use crate::beam::Step;
use crate::game::Game;
use crate::model::tables::CONFIDENCE;

/// Another move that a cell may stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alternative {
    /// It is legal where the move that was read is.
    pub mv: Move,
    /// How likely it is, from 0 to 1.
    pub confidence: f32,
}

/// One move of a transcription.
#[derive(Clone, Debug)]
pub struct ReadMove {
    /// The position before it.
    pub position: Position,
    /// The move.
    pub mv: Move,
    /// What each sheet has for it: nothing if it has no cell, and an empty text for an empty box.
    pub written: Vec<Option<String>>,
    /// For each sheet, whether that names this move and no other.
    pub is_as_written: Vec<bool>,
    /// Whether both sheets have something, and one of them speaks against the move.
    pub is_disputed: bool,
    /// How likely it is to be the move that was played, from 0 to 1.
    pub confidence: f32,
    /// Whether the user has settled it.
    pub is_answered: bool,
    /// The likeliest first.
    pub alternatives: Vec<Alternative>,
    /// What the sheets remark after it.
    pub comments: Vec<String>,
    /// Where in the entries it comes from.
    pub step: Step,
    /// What its confidence was worked out from.
    pub signs: [f32; CONFIDENCE.columns],
}

impl ReadMove {
    /// Whether a person should check it.
    pub fn is_doubtful(&self) -> bool {
        self.confidence < SURE
    }

    /// What the sheets have, as in `Nd2`, `Nd2 / Nbd2`, `empty` or `missing`.
    pub fn as_written(&self) -> String {
        let mut texts: Vec<&str> = (self.written.iter())
            .map(|text| match text.as_deref() {
                None => "missing",
                Some("") => "empty",
                Some(text) => text,
            })
            .collect();
        texts.dedup();
        texts.join(" / ") + if self.step.entry == self.step.due { "" } else { ", out of turn" }
    }

    /// Whether some sheet that has a cell for it says otherwise or has it elsewhere, or none has one.
    pub fn is_changed(&self) -> bool {
        let mut cells = self.written.iter().zip(&self.is_as_written);
        self.step.entry != self.step.due
            || !self.is_as_written.contains(&true)
            || cells.any(|(text, &is_same)| text.is_some() && !is_same)
    }
}

/// Cells that stand for no move.
#[derive(Clone, Debug)]
pub struct DroppedCells {
    /// How many half-moves come before them.
    pub ply: usize,
    /// What each sheet has there.
    pub written: Vec<Option<String>>,
    /// Where in the entries they are.
    pub step: Step,
}

impl DroppedCells {
    /// Their text, which is empty if they are.
    pub fn text(&self) -> String {
        let mut texts: Vec<&str> = self.written.iter().flatten().map(String::as_str).collect();
        texts.retain(|text| !text.is_empty());
        texts.dedup();
        texts.join(" / ")
    }
}

/// Something to know about a transcription as a whole. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum SheetNote {
    /// The first row has this number.
    StartsLate(u32),
    /// So many of so many moves are not what is written.
    FitsBadly(usize, usize),
    /// The sheets read better if this illegal move, numbered as it was written, stood on the board.
    IllegalMoveStood(String),
    /// The sheets give different values for a tag. The first is used.
    TagsDiffer(String, [String; 2]),
    /// The moves end in mate or stalemate, and the sheet gives this other result.
    ResultOverruled(Outcome),
}

impl fmt::Display for SheetNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SheetNote::StartsLate(number) => {
                write!(
                    f,
                    "the sheet starts at move {number}, so its first page or a FEN tag is needed"
                )
            }
            SheetNote::FitsBadly(changed, all) => write!(
                f,
                "no game fits: {changed} of {} had to be changed, as if the sheet started in mid-game",
                count(*all, "half-move")
            ),
            SheetNote::IllegalMoveStood(label) => write!(
                f,
                "{label} is illegal but seems to have stood on the board; the nearest legal game is given"
            ),
            SheetNote::TagsDiffer(name, [first, second]) => {
                write!(f, "the sheets differ in {name}: {first} and {second}")
            }
            SheetNote::ResultOverruled(result) => {
                write!(f, "the sheet says {result}, which the last position contradicts")
            }
        }
    }
}

/// A legal game that was read from one sheet or two.
#[derive(Clone, Debug)]
pub struct Transcription {
    /// The tags, the result and the starting position, as a game without moves.
    pub head: Game,
    /// The moves.
    pub moves: Vec<ReadMove>,
    /// The cells that were passed over.
    pub dropped: Vec<DroppedCells>,
    /// What else there is to know.
    pub notes: Vec<SheetNote>,
}

impl Transcription {
    /// The indices of the moves that a person should check.
    pub fn doubts(&self) -> impl Iterator<Item = usize> {
        (0..self.moves.len()).filter(|&ply| self.moves[ply].is_doubtful())
    }

    /// Why it is no reading of the sheets at all, but just some legal game.
    pub fn misfit(&self) -> Option<&SheetNote> {
        self.notes
            .iter()
            .find(|note| matches!(note, SheetNote::StartsLate(_) | SheetNote::FitsBadly(..)))
    }

    /// Whether it is a reading of the sheets.
    pub fn fits(&self) -> bool {
        self.misfit().is_none()
    }

    /// `62 half-moves, 4 changed, 2 to check`.
    pub fn summary(&self) -> String {
        let dropped = self.dropped.iter().filter(|cells| !cells.text().is_empty()).count();
        let changed = self.moves.iter().filter(|read| read.is_changed()).count() + dropped;
        format!(
            "{}, {changed} changed, {} to check",
            count(self.moves.len(), "half-move"),
            self.doubts().count()
        )
    }

    /// The game. Comments keep what was written wherever it was changed, and mark the doubtful moves.
    pub fn game(&self) -> Game {
        let (mut game, mut node) = (self.head.clone(), Game::START);
        self.notes.iter().for_each(|note| game.add_comment(node, &format!("plycheck: {note}")));
        for ply in 0..=self.moves.len() {
            let dropped =
                self.dropped.iter().filter(|cells| cells.ply == ply).map(DroppedCells::text);
            for text in dropped.filter(|text| !text.is_empty()) {
                game.add_comment(node, &format!("plycheck: removed {text}"));
            }
            let Some(read) = self.moves.get(ply) else { break };
            node = game.follow(node, read.mv);
            let others =
                read.alternatives.iter().map(|it| format!(", or {}", read.position.san(it.mv)));
            let doubt = read
                .is_doubtful()
                .then(|| format!("doubtful{}", others.take(2).collect::<String>()));
            let was = read.is_changed().then(|| format!("was {}", read.as_written()));
            let remarks: Vec<String> = was.into_iter().chain(doubt).collect();
            if !remarks.is_empty() {
                game.add_comment(node, &format!("plycheck: {}", remarks.join("; ")));
            }
            read.comments.iter().for_each(|text| game.add_comment(node, text));
        }
        game.set_result(self.head.result());
        game
    }

    /// The move at `ply` with its number.
    pub fn label(&self, ply: usize) -> String {
        self.moves
            .get(ply)
            .map(|read| move_label(&read.position, read.position.san(read.mv)))
            .unwrap_or_default()
    }
}
