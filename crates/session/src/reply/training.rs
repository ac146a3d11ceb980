//! Replies from exercises.

use std::fmt::{self, Display};

use plycheck_chess::Color;
use plycheck_chess::notation::{count, list};
use plycheck_study::training::{CommentedMove, PuzzleResult, Workload};

use super::BoardView;

/// What is being practised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExerciseKind {
    /// The steps of a lesson.
    Lesson,
    /// Puzzles.
    Puzzles,
    /// A repertoire.
    Drill,
}

/// A task that waits for a move. It prints as its heading.
#[derive(Clone, Debug)]
pub struct Exercise {
    /// What it is part of.
    pub kind: ExerciseKind,
    /// Its number, from 1.
    pub number: usize,
    /// How many there are, unless that depends on the answers.
    pub total: Option<usize>,
    /// The board at its start, from the solver's side.
    pub view: BoardView,
    /// The solver's side.
    pub side: Color,
    /// In how many moves the solver mates, if that is the task.
    pub mate_in: Option<u8>,
    /// The name that its file gives it.
    pub title: String,
    /// The task in its author's words, or what they say of the other side's last move.
    pub text: String,
    /// Whether it has been solved or skipped, and the board shows its answer.
    pub is_answered: bool,
}

impl Display for Exercise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Exercise { side, number, title, .. } = self;
        let total = self.total.map(|total| format!(" of {total}")).unwrap_or_default();
        let mate = self.mate_in.map(|moves| format!(" and mate in {moves}")).unwrap_or_default();
        match self.kind {
            ExerciseKind::Drill => write!(f, "You have {side}."),
            ExerciseKind::Lesson => write!(f, "Step {number}{total}: {title}"),
            ExerciseKind::Puzzles => write!(f, "Puzzle {number}{total}: {side} to move{mate}"),
        }
    }
}

/// How well the user has done so far. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrainingScore {
    /// At what.
    pub kind: ExerciseKind,
    /// How many were right without a hint or a wrong try.
    pub right: usize,
    /// How many are done.
    pub done: usize,
}

impl Display for TrainingScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match self.kind {
            _ if self.done == 0 => return f.write_str("Nothing was answered."),
            ExerciseKind::Drill => {
                return write!(f, "You knew {} of {}.", self.right, count(self.done, "move"));
            }
            ExerciseKind::Lesson => "step",
            ExerciseKind::Puzzles => "puzzle",
        };
        let done = count(self.done, noun);
        write!(f, "You solved {} of {done} without a hint or a wrong try.", self.right)
    }
}

/// Why a legal move is not the answer. Moves are in SAN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WrongAnswer {
    /// The exercise's author has this to say about it.
    Written(String),
    /// It is stalemate.
    Stalemate,
    /// It does not mate in so many moves, since this side has this answer.
    Escapes(u8, Color, String),
    /// The repertoire has these moves instead, and perhaps a word against this one.
    NotPrepared(Vec<String>, Option<String>),
    /// It is just another move.
    Other,
}

/// What came of an answer. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TrainingMessage {
    /// A move of the solution, by either side, with its number and its author's comment.
    Played(String, String),
    /// This move, in SAN, is wrong and has not been played.
    Wrong(String, WrongAnswer),
    /// The move was right, and the task goes on.
    RightSoFar,
    /// The task is done.
    Solved(TrainingScore),
    /// This move ended a line of the drill.
    EndOfLine(String, TrainingScore),
    /// This move ended what is due of a line of the drill.
    RestIsKnown(String, TrainingScore),
    /// The drill goes on after these moves.
    After(String),
    /// The drill goes on with this side.
    OtherSide(Color),
    /// The drill goes on in its first position.
    FromTheStart,
    /// How much of the repertoire is to be drilled.
    Due(Workload),
    /// Nothing is due, so the drill asks everything.
    Practising,
    /// The task was skipped. These were its moves, and this is what its author says about them.
    Revealed(String, String),
    /// What kind of puzzle that was, and what it did to the solver's level.
    Rated(PuzzleResult),
    /// So many puzzles have been solved before, and are passed over.
    SolvedBefore(u64),
    /// All the puzzles have been solved before, and come again.
    AllSolved,
    /// So many rows of a table are no puzzles, the first on this line.
    BadRows(u64, u64),
    /// The lesson goes on at this step.
    Resumed(usize),
    /// The board was no longer at the task, which starts again.
    Strayed,
    /// So many games of the file are no tasks, and are passed over.
    LeftOut(usize),
    /// There are no more tasks.
    Finished(TrainingScore),
    /// The user has stopped.
    Stopped(TrainingScore),
}

impl TrainingMessage {
    pub(crate) fn revealed(moves: &[CommentedMove]) -> TrainingMessage {
        let line = moves.first().map(|first| {
            first.position.numbered_line(moves.iter().map(|commented_move| commented_move.mv))
        });
        let comments = moves
            .iter()
            .map(|commented_move| commented_move.comment.as_str())
            .filter(|it| !it.is_empty());
        TrainingMessage::Revealed(line.unwrap_or_default(), comments.collect::<Vec<_>>().join(" "))
    }
}

impl From<&CommentedMove> for TrainingMessage {
    fn from(commented_move: &CommentedMove) -> TrainingMessage {
        TrainingMessage::Played(
            commented_move.position.numbered_san(commented_move.mv),
            commented_move.comment.clone(),
        )
    }
}

impl Display for TrainingMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TrainingMessage::Played(label, comment) => write!(f, "{label} {comment}"),
            TrainingMessage::Wrong(san, wrong_answer) => write_wrong_answer(f, san, wrong_answer),
            TrainingMessage::RightSoFar => write!(f, "Right so far. Go on."),
            TrainingMessage::Solved(score) if score.kind == ExerciseKind::Lesson => {
                write!(f, "Right.")
            }
            TrainingMessage::Solved(score) => {
                write!(f, "Solved. Score: {} of {}.", score.right, score.done)
            }
            TrainingMessage::EndOfLine(label, score) => {
                write!(f, "{label}: that is the end of the line. {score}")
            }
            TrainingMessage::RestIsKnown(label, score) => {
                write!(f, "{label}: the rest of this line is not due. {score}")
            }
            TrainingMessage::After(moves) => write!(f, "After {moves}:"),
            TrainingMessage::OtherSide(side) => write!(f, "Now you have {side}."),
            TrainingMessage::FromTheStart => write!(f, "From the start:"),
            TrainingMessage::Due(workload) => write!(f, "{workload}"),
            TrainingMessage::Practising => {
                write!(f, "This is extra practice, in which only a miss is remembered.")
            }
            TrainingMessage::Revealed(moves, comments) => {
                write!(f, "{}", format!("The answer was {moves}. {comments}").trim_end())
            }
            TrainingMessage::Rated(result) => write_result(f, result),
            TrainingMessage::SolvedBefore(puzzles) => {
                write!(f, "Passing over {} that you have solved before.", count(*puzzles, "puzzle"))
            }
            TrainingMessage::AllSolved => {
                write!(f, "You have solved all of these before; here they are again.")
            }
            TrainingMessage::BadRows(rows, line) => {
                let rows = count(*rows, "row");
                write!(
                    f,
                    "Left out {rows} with an illegal position or move or a damaged cell, the first on line {line}."
                )
            }
            TrainingMessage::Resumed(step) => write!(f, "The lesson goes on at step {step}."),
            TrainingMessage::Strayed => {
                write!(f, "The board has left the exercise, so here it is again.")
            }
            TrainingMessage::LeftOut(games) => {
                write!(f, "Left out {} with no solution that can be played.", count(*games, "game"))
            }
            TrainingMessage::Finished(score) => write!(f, "That was the last. {score}"),
            TrainingMessage::Stopped(score) => write!(f, "{score}"),
        }
    }
}

fn write_result(f: &mut fmt::Formatter<'_>, result: &PuzzleResult) -> fmt::Result {
    let themes = result.themes.split_whitespace().collect::<Vec<_>>().join(", ");
    let sentences = [
        (!themes.is_empty()).then(|| format!("Themes: {themes}.")),
        result.rating.map(|rating| format!("Rated {rating}.")),
        result.level.map(|(before, after)| {
            format!("Your level: {after} ({:+}).", i32::from(after) - i32::from(before))
        }),
    ];
    f.write_str(&sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
}

fn write_wrong_answer(
    f: &mut fmt::Formatter<'_>,
    san: &str,
    wrong_answer: &WrongAnswer,
) -> fmt::Result {
    match wrong_answer {
        WrongAnswer::NotPrepared(moves, comment) => {
            let (moves, comment) = (
                list(moves, "or"),
                comment.as_ref().map(|it| format!(" ({it})")).unwrap_or_default(),
            );
            return write!(f, "Not {san}{comment}: your repertoire has {moves}. Play it to go on.");
        }
        WrongAnswer::Written(text) => f.write_str(text),
        WrongAnswer::Stalemate => write!(f, "{san} is stalemate, and only a draw."),
        WrongAnswer::Escapes(1, side, answer) => {
            write!(f, "{san} is not mate: {side} can answer {answer}.")
        }
        WrongAnswer::Escapes(moves, side, answer) => {
            write!(f, "{san} does not mate in {moves}: {side} can answer {answer}.")
        }
        WrongAnswer::Other => write!(f, "{san} is a legal move, but not the one to find."),
    }?;
    f.write_str(" Try again.")
}
