//! What one player, or one team, did in one round. Games and reports both come down to this.

use plycheck_chess::Color;

use crate::points::{Points, Scoring};

/// How a round ended for one side. C.07 tells the unplayed ones apart in its Article 16.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoundResult {
    /// Won over the board.
    Win,
    /// Drawn.
    Draw,
    /// Lost over the board.
    Loss,
    /// The opponent did not come.
    ForfeitWin,
    /// The player did not come.
    ForfeitLoss,
    /// The pairing left the player over.
    PairingBye,
    /// A full point without a game.
    FullBye,
    /// Half a point without a game, on request.
    HalfBye,
    /// No game and no point: a zero-point bye, a late entry or a withdrawal.
    Absent,
    /// Paired, with no result yet.
    Open,
}

impl RoundResult {
    /// Whether a game was played to its end.
    pub fn is_played(self) -> bool {
        matches!(self, RoundResult::Win | RoundResult::Draw | RoundResult::Loss)
    }

    /// Whether it was paired, and scored without being played.
    pub fn is_forfeit(self) -> bool {
        matches!(self, RoundResult::ForfeitWin | RoundResult::ForfeitLoss)
    }

    /// Whether the player chose not to play: a voluntary unplayed round (16.1.2).
    pub(crate) fn is_voluntary(self) -> bool {
        matches!(self, RoundResult::ForfeitLoss | RoundResult::HalfBye | RoundResult::Absent)
    }

    /// What it is worth where a win is one point.
    pub fn standard_points(self) -> Points {
        self.points(&Scoring::GAMES)
    }

    pub(crate) fn points(self, scoring: &Scoring) -> Points {
        match self {
            RoundResult::Win | RoundResult::ForfeitWin | RoundResult::FullBye => scoring.win,
            RoundResult::Draw | RoundResult::HalfBye => scoring.draw,
            RoundResult::Loss => scoring.loss,
            RoundResult::ForfeitLoss | RoundResult::Absent => scoring.absence,
            RoundResult::PairingBye => scoring.pairing_bye,
            RoundResult::Open => Points::ZERO,
        }
    }

    /// In words, such as `forfeit win`.
    pub fn name(self) -> &'static str {
        match self {
            RoundResult::Win => "win",
            RoundResult::Draw => "draw",
            RoundResult::Loss => "loss",
            RoundResult::ForfeitWin => "forfeit win",
            RoundResult::ForfeitLoss => "forfeit loss",
            RoundResult::PairingBye => "pairing bye",
            RoundResult::FullBye => "full-point bye",
            RoundResult::HalfBye => "half-point bye",
            RoundResult::Absent => "absent",
            RoundResult::Open => "no result",
        }
    }
}

/// One round, as one player or team sees it.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    /// From 1, if it is known.
    pub round: Option<u32>,
    /// Its moves, as an index into [`Tournament::games`](super::Tournament::games).
    pub game: Option<usize>,
    /// The player's colour.
    pub side: Option<Color>,
    /// An index among the players, or the teams; `None` for a bye.
    pub opponent: Option<usize>,
    /// How it ended.
    pub result: RoundResult,
    /// What that is worth in this event.
    pub points: Points,
    /// False for a game that a report keeps from the rating list.
    pub is_rated: bool,
}

impl Encounter {
    /// A round without a colour, an opponent or moves.
    pub(crate) fn new(round: Option<u32>, result: RoundResult, scoring: &Scoring) -> Encounter {
        let points = result.points(scoring);
        Encounter { round, game: None, side: None, opponent: None, result, points, is_rated: true }
    }

    /// The opponent, if the game was played.
    pub(crate) fn played_opponent(&self) -> Option<usize> {
        self.opponent.filter(|_| self.result.is_played())
    }
}

/// Gives each side an absence in the rounds in which only others have something.
pub(crate) fn add_absences(rows: &mut [Vec<Encounter>], scoring: &Scoring) {
    /// Far more than any tournament has; a collection of games could fill the memory.
    const MOST_CELLS: usize = 4_000_000;
    let mut rounds: Vec<u32> = rows.iter().flatten().filter_map(|met| met.round).collect();
    rounds.sort_unstable();
    rounds.dedup();
    if rounds.len() * rows.len() > MOST_CELLS {
        return;
    }
    let order = |met: &Encounter| met.round.unwrap_or(u32::MAX);
    for row in rows {
        let lacking =
            rounds.iter().filter(|round| row.binary_search_by_key(*round, order).is_err());
        let absent = |&round| Encounter::new(Some(round), RoundResult::Absent, scoring);
        row.extend(lacking.map(absent).collect::<Vec<_>>());
        row.sort_by_key(order);
    }
}
