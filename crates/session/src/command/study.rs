//! The commands for engines, exercises and repertoires.

use std::num::NonZeroUsize;
use std::time::Duration;

use plycheck_chess::Color;
use plycheck_study::engine::{Level, Limit};
use plycheck_study::puzzles::PuzzleFilter;

/// Works with an engine.
#[derive(Clone, Copy, Debug)]
pub enum EngineCommand {
    /// Thinks for so long about the position.
    Evaluate(Duration),
    /// Does so in the background after every move, or stops.
    Follow(bool),
    /// Adds one of the lines that it found to the game.
    Add(NonZeroUsize),
    /// Names a piece to move, and the move when asked again.
    Hint,
    /// Writes its verdicts into the game.
    Annotate {
        /// For each position; by default, a depth that suits the engine.
        limit: Option<Limit>,
        /// Whether the variations are judged too.
        variations: bool,
    },
    /// Names the engine, and lists its options.
    Describe,
    /// Gives it so long to start.
    Wait(Duration),
    /// Plays against the user, who has this side or the side to move.
    Play(Level, Option<Color>),
}

/// Works with exercises.
#[derive(Clone, Debug)]
pub enum TrainCommand {
    /// Starts the built-in lesson.
    Learn,
    /// Goes on with it at the first step that has not been done.
    ResumeLesson,
    /// Starts the built-in puzzles.
    Puzzles(PuzzleFilter),
    /// Solves the set-up positions of the open file.
    OpenPuzzles,
    /// Takes the open file as a repertoire.
    OpenRepertoire(RepertoireCommand),
    /// Works with all of the learner's repertoires, or else with the open file as one.
    Repertoire(RepertoireCommand),
    /// Puts a row of the last report on the board.
    OpenRow(NonZeroUsize),
    /// Works with the pupils.
    Pupil(PupilCommand),
    /// Shows the answer, or goes on if it is shown already.
    Skip,
    /// Goes on from an exercise that has been answered.
    Next,
    /// Ends the exercises, or the game against the computer.
    Stop,
}

/// Works with the pupils, whose progress is kept apart from the user's and from each other's.
#[derive(Clone, Debug)]
pub enum PupilCommand {
    /// Says where each goes wrong.
    List,
    /// Keeps progress for this one, who may be new, or else for the user.
    Choose(Option<String>),
    /// Deletes this one's progress.
    Remove(String),
}

/// Works with a repertoire.
#[derive(Clone, Copy, Debug)]
pub struct RepertoireCommand {
    /// What is done.
    pub task: RepertoireTask,
    /// Whose it is, if that is not to be inferred.
    pub side: Option<Color>,
}

/// What can be done with a repertoire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RepertoireTask {
    /// Says what it has at the cursor, and how much is due.
    Show,
    /// Adds the moves that lead to the cursor. With none, it only puts a named file on the list.
    Add,
    /// Takes out the move at the cursor and what follows it, or takes a named file off the list.
    Remove,
    /// Names the files on the list.
    List,
    /// Asks what is due. With no file and no side, that includes mistakes and missed puzzles.
    Drill,
    /// Asks what is due after the position at the cursor.
    DrillFromHere,
}
