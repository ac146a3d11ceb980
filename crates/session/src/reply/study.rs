//! Replies about a report's rows, a daily sitting, pupils, and a game that is only looked at.

use std::fmt::{self, Display};

use plycheck_chess::notation::{count, list};
use plycheck_study::ReportRow;
use plycheck_study::training::{DueCounts, Tally, Weaknesses};

/// Each prints as a sentence or a few. Rows are numbered from 1, and opened by their numbers.
#[derive(Clone, Debug)]
pub enum StudyMessage {
    /// A daily sitting begins, and asks this.
    Due(DueCounts),
    /// Nothing is due today, and this is tomorrow.
    NothingDue(DueCounts),
    /// A daily sitting is over.
    Sitting(SittingSummary),
    /// A report's row is on the board, and has this note.
    Row(String),
    /// The likeliest replies from the position on the board that a repertoire does not answer,
    /// each with the chance of meeting it. The first has this number.
    Gaps(usize, Vec<(f64, ReportRow)>),
    /// Every pupil, and where they go wrong.
    Class(Vec<(String, Weaknesses)>),
    /// This pupil's progress, or else the user's own, is kept from now on.
    Learner(Option<String>, Weaknesses),
    /// There has been no pupil of this name so far.
    NewPupil(String),
    /// All that was kept about this pupil is deleted.
    PupilRemoved(String),
    /// The user's game waits while one of the explorer's is on the board.
    GameSetAside,
    /// It is on the board again.
    GameResumed,
    /// So many half-moves of this game, which the user's lacked, have been added to it.
    GameAdded(usize, String),
    /// No position is being set up any more, and the game is as it was.
    SetupStopped,
}

/// What came of a daily sitting.
#[derive(Clone, Debug)]
pub struct SittingSummary {
    /// The missed puzzles and the mistakes.
    pub exercises: Tally,
    /// The repertoires' positions.
    pub moves: Tally,
    /// What was missed.
    pub wrong: Vec<ReportRow>,
    /// What will be due in a day, with what is still due.
    pub tomorrow: DueCounts,
}

impl SittingSummary {
    /// What was right, as a sentence.
    pub fn right(&self) -> String {
        let parts = [(self.exercises, "puzzle"), (self.moves, "repertoire move")];
        let asked = parts.into_iter().filter(|(tally, _)| tally.tried > 0);
        match list(
            asked.map(|(it, noun)| format!("{} of {}", it.right, count(it.tried, noun))),
            "and",
        ) {
            none if none.is_empty() => "Nothing was answered.".into(),
            right => format!("Right: {right}."),
        }
    }

    /// What is due tomorrow, as a sentence.
    pub fn outlook(&self) -> String {
        format!("Due tomorrow: {}.", self.tomorrow)
    }
}

impl Display for StudyMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StudyMessage::Due(due) => write!(f, "Due today: {due}."),
            StudyMessage::NothingDue(due) => {
                write!(f, "Nothing is due today. Due tomorrow: {due}.")
            }
            StudyMessage::Sitting(summary) => {
                writeln!(f, "{}", summary.right())?;
                summary.wrong.iter().try_for_each(|row| writeln!(f, "Wrong: {}", row.note))?;
                f.write_str(&summary.outlook())
            }
            StudyMessage::Row(note) => f.write_str(note),
            StudyMessage::Gaps(_, gaps) if gaps.is_empty() => {
                f.write_str("It answers every reply that the database has from here.")
            }
            StudyMessage::Gaps(..) => f.write_str("Its likeliest gaps from here:"),
            StudyMessage::Class(pupils) if pupils.is_empty() => f.write_str("You have no pupils."),
            StudyMessage::Class(pupils) => write!(f, "You have {}.", count(pupils.len(), "pupil")),
            StudyMessage::Learner(Some(name), _) => write!(f, "Progress is kept for {name}."),
            StudyMessage::Learner(None, _) => f.write_str("Progress is kept for you."),
            StudyMessage::NewPupil(name) => write!(f, "{name} is a new pupil."),
            StudyMessage::PupilRemoved(name) => write!(f, "Deleted the progress of {name}."),
            StudyMessage::GameSetAside => f.write_str("Your own game is set aside."),
            StudyMessage::GameResumed => f.write_str("This is your own game again."),
            StudyMessage::GameAdded(0, source) => {
                write!(f, "Your game has these moves of {source} already.")
            }
            StudyMessage::GameAdded(plies, source) => {
                write!(f, "Added {} of {source} to your game.", count(*plies, "half-move"))
            }
            StudyMessage::SetupStopped => f.write_str("The game is as it was."),
        }
    }
}
