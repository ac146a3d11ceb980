//! Replies on what the Laws say.

use std::fmt::{self, Display};

use plycheck_chess::notation::{count, list};
use plycheck_chess::{Color, DrawRule, Ending, Outcome, Square};

/// How a result came about in the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    /// The position ended the game.
    OnBoard(Ending),
    /// This side resigned.
    Resigned(Color),
    /// This side ran out of time.
    FlagFell(Color),
    /// A flag fell, but the Laws had ended the game earlier, unnoticed.
    DrawnBeforeFlag(Ending),
    /// The same for a resignation.
    DrawnBeforeResignation(Ending),
    /// The players agreed a draw.
    Agreed,
    /// The computer agreed to one.
    ComputerAgreed,
    /// A claim was upheld.
    Claimed {
        /// Who claimed.
        side: Color,
        /// On what ground.
        rule: DrawRule,
        /// Whether a move was declared.
        declared: bool,
    },
}

/// Something that the players need to be told in a position. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Announcement {
    /// The game has ended so, with this result.
    Over(Termination, Outcome),
    /// This side is in check.
    Check(Color),
    /// This side can claim a draw, by declaring this move in SAN if it needs one.
    CanClaim(Color, DrawRule, Option<String>),
    /// This side offers a draw.
    Offer(Color),
}

impl Display for Announcement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Announcement::Over(how, result) => write!(f, "{}, {result}.", describe(*how, *result)),
            Announcement::Check(side) => write!(f, "{side} is in check."),
            Announcement::CanClaim(side, rule, declared) => {
                write!(f, "{side} can claim a draw under {}.", rule.describe(declared.is_some()))
            }
            Announcement::Offer(side) => write!(f, "{side} offers a draw."),
        }
    }
}

fn describe(termination: Termination, result: Outcome) -> String {
    const NO_MATE: &str = "cannot mate by any series of legal moves";
    match (termination, result) {
        (Termination::OnBoard(Ending::Checkmate), Outcome::Win(side)) => {
            format!("Checkmate: {side} wins")
        }
        (
            Termination::OnBoard(Ending::RaceWonByWhite | Ending::RaceWonByBlack),
            Outcome::Win(side),
        ) => {
            format!("{side} wins the race")
        }
        (Termination::OnBoard(ending), Outcome::Win(side)) => {
            format!("{side} wins by {}", ending.describe())
        }
        (Termination::OnBoard(ending), _) => format!("Drawn by {}", ending.describe()),
        (Termination::Resigned(side), Outcome::Draw) => {
            format!("{side} resigned, but {} {NO_MATE} (Article 5.1.2)", !side)
        }
        (Termination::Resigned(side), _) => format!("{side} resigned"),
        (Termination::FlagFell(side), Outcome::Draw) => format!(
            "{side}'s flag has fallen, but {} {NO_MATE}, so the game is drawn (Article 6.9)",
            !side
        ),
        (Termination::FlagFell(side), _) => {
            format!("{side}'s flag has fallen, so {} wins on time (Article 6.9)", !side)
        }
        (Termination::DrawnBeforeResignation(ending), _) => {
            format!("The game was drawn by {} before the resignation", ending.describe())
        }
        (Termination::DrawnBeforeFlag(ending), _) => {
            format!("The game was drawn by {} before the flag fell", ending.describe())
        }
        (Termination::Agreed, _) => "Drawn by agreement".into(),
        (Termination::ComputerAgreed, _) => "The computer accepts: drawn by agreement".into(),
        (Termination::Claimed { side, rule, declared }, _) => {
            format!("{side}'s claim under {} is upheld", rule.describe(declared))
        }
    }
}

/// How the game stands at the cursor. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameStatus {
    /// The side to move, unless the game is over.
    pub turn: Option<Color>,
    /// The result that the game came with, if the cursor is at its end and the board shows none.
    pub recorded: Option<Outcome>,
    /// What else there is to say.
    pub announcements: Vec<Announcement>,
}

impl GameStatus {
    /// The line, with each announcement worded by `word`.
    pub fn line(&self, word: impl Fn(&Announcement) -> String) -> String {
        let opening = match (self.recorded, self.turn) {
            (Some(result), _) => Some(format!("The game ended {result}.")),
            (None, turn) => turn.map(|side| format!("{side} to move.")),
        };
        let sentences: Vec<String> =
            opening.into_iter().chain(self.announcements.iter().map(word)).collect();
        sentences.join(" ")
    }
}

impl Display for GameStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line(Announcement::to_string))
    }
}

/// Why a position with the pieces on the same squares was another one (Article 9.2.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PositionDifference {
    /// It was this side's move.
    Turn(Color),
    /// This side could castle with the rook on this square.
    Castling(Color, Square),
    /// This side could capture en passant on this square.
    EnPassant(Color, Square),
    /// Fewer checks had been given.
    Checks,
    /// The pockets held other pieces, or other pieces were promoted pawns.
    Pockets,
}

impl Display for PositionDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PositionDifference::Turn(side) => write!(f, "it was {side}'s move"),
            PositionDifference::Checks => f.write_str("fewer checks had been given"),
            PositionDifference::Pockets => {
                f.write_str("the pockets or the promoted pieces were others")
            }
            PositionDifference::Castling(side, rook) => {
                write!(f, "{side} still had the right to castle with the rook on {rook}")
            }
            PositionDifference::EnPassant(side, square) => {
                write!(f, "{side} could then capture en passant on {square}")
            }
        }
    }
}

/// The examination of a draw claim. Moments read `at the start` or `after 12... Kg7`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimRuling {
    /// Who claimed.
    pub claimant: Color,
    /// Whether a move was declared. It has been played.
    pub declared: bool,
    /// The rule that holds, if the claim is upheld.
    pub upheld: Option<DrawRule>,
    /// Whether the claim was made where the game stands, and so decides it.
    pub at_end: bool,
    /// The moments at which the position has stood, this one included.
    pub occurrences: Vec<String>,
    /// The moments at which it only looked the same.
    pub look_alikes: Vec<(String, PositionDifference)>,
    /// Half-moves since the last capture or pawn move; `None` if the variant does not count them.
    pub quiet_plies: Option<u32>,
}

impl ClaimRuling {
    /// The facts that decide it, a sentence each.
    pub fn reasons(&self) -> Vec<String> {
        let times = match self.occurrences.len() {
            1 => "once".into(),
            2 => "twice".into(),
            times => format!("{times} times"),
        };
        let repetition =
            format!("This position has stood {times}: {}.", list(&self.occurrences, "and"));
        let quiet = match self.quiet_plies {
            Some(plies) => format!(
                "Since the last capture or pawn move there have been {}; a claim needs 100.",
                count(plies, "half-move")
            ),
            None => "This variant has no fifty-move rule.".into(),
        };
        let mut reasons = match self.upheld {
            Some(DrawRule::Threefold) => return vec![repetition],
            Some(DrawRule::FiftyMoves) => return vec![quiet],
            None => vec![repetition],
        };
        reasons.extend(self.look_alikes.iter().map(|(when, difference)| {
            format!("The pieces stood the same way {when}, but {difference} (Article 9.2.3).")
        }));
        reasons.push(quiet);
        reasons.extend(self.declared.then(|| "The declared move stands (Article 9.5.3).".into()));
        reasons
    }

    /// The decision, unless it ends the game, which is announced by itself.
    pub fn decision(&self) -> Option<String> {
        let (side, declared) = (self.claimant, self.declared);
        match self.upheld {
            Some(_) if self.at_end => None,
            Some(rule) => Some(format!(
                "{} here, but the game's main line goes on, so its result stays.",
                describe(Termination::Claimed { side, rule, declared }, Outcome::Draw)
            )),
            None => Some(format!(
                "{side}'s claim is rejected, and the game goes on. {} gets two extra minutes \
                 (Article 9.5.3), or one in rapid and blitz (A.3, B.3).",
                !side
            )),
        }
    }
}
