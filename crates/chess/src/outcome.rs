//! How games end.

use super::Color;

/// The result of a game. It prints as PGN writes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// `1-0` or `0-1`.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `1/2-0` or `0-1/2`: half a point for this side and none for the other (Article 10.2).
    HalfPoint(Color),
    /// `*`: in progress, abandoned or not recorded.
    #[default]
    Unknown,
}

impl Outcome {
    /// Every result, the four of the PGN standard first.
    pub const ALL: [Outcome; 6] = [
        Outcome::Win(Color::White),
        Outcome::Draw,
        Outcome::Win(Color::Black),
        Outcome::Unknown,
        Outcome::HalfPoint(Color::White),
        Outcome::HalfPoint(Color::Black),
    ];

    /// The text of the Result tag.
    pub fn as_str(self) -> &'static str {
        match self {
            Outcome::Win(color) => color.pick("1-0", "0-1"),
            Outcome::Draw => "1/2-1/2",
            Outcome::HalfPoint(color) => color.pick("1/2-0", "0-1/2"),
            Outcome::Unknown => "*",
        }
    }

    /// The side that won, if one did.
    pub fn winner(self) -> Option<Color> {
        match self {
            Outcome::Win(color) => Some(color),
            Outcome::Draw | Outcome::HalfPoint(_) | Outcome::Unknown => None,
        }
    }

    /// What `side` scores; `None` without a result.
    pub fn points(self, side: Color) -> Option<f64> {
        match self {
            Outcome::Win(color) => Some(if color == side { 1.0 } else { 0.0 }),
            Outcome::Draw => Some(0.5),
            Outcome::HalfPoint(color) => Some(if color == side { 0.5 } else { 0.0 }),
            Outcome::Unknown => None,
        }
    }
}

/// A way in which the Laws, or a variant's rules, end a game without anyone's claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Ending {
    /// Article 5.1.1.
    Checkmate,
    /// Article 5.2.1.
    Stalemate,
    /// Neither side can mate: Article 5.2.2.
    DeadPosition,
    /// Article 9.6.1.
    FivefoldRepetition,
    /// Article 9.6.2.
    SeventyFiveMoves,
    /// Three-check: the side that moved last has given its third check.
    ThirdCheck,
    /// King of the Hill: its king has reached the centre.
    KingInCentre,
    /// Racing Kings: White's king is on the eighth rank, and Black's has not followed.
    RaceWonByWhite,
    /// Racing Kings: Black's king is there first.
    RaceWonByBlack,
    /// Racing Kings: Black's king has followed White's at once.
    RaceDrawn,
    /// Horde: the side without a king has lost every piece.
    HordeCaptured,
    /// Atomic: the king of the side to move has been blown up.
    KingExploded,
    /// Antichess: the side to move has lost every piece, and wins.
    NoPiecesLeft,
    /// Antichess: the side to move has pieces but no move, and wins.
    NoMovesLeft,
}

impl Ending {
    /// Those of the Laws in order of precedence, and then the variants' own, which outrank them.
    pub const ALL: &[Ending] = &[
        Ending::Checkmate,
        Ending::Stalemate,
        Ending::DeadPosition,
        Ending::FivefoldRepetition,
        Ending::SeventyFiveMoves,
        Ending::ThirdCheck,
        Ending::KingInCentre,
        Ending::RaceWonByWhite,
        Ending::RaceWonByBlack,
        Ending::RaceDrawn,
        Ending::HordeCaptured,
        Ending::KingExploded,
        Ending::NoPiecesLeft,
        Ending::NoMovesLeft,
    ];

    /// The stable name, such as `dead-position`.
    pub fn name(self) -> &'static str {
        [
            "checkmate",
            "stalemate",
            "dead-position",
            "fivefold-repetition",
            "seventy-five-moves",
            "third-check",
            "king-in-centre",
            "race-won-by-white",
            "race-won-by-black",
            "race-drawn",
            "horde-captured",
            "king-exploded",
            "no-pieces-left",
            "no-moves-left",
        ][self as usize]
    }

    /// The ending in words, with its Article if it has one.
    pub fn describe(self) -> &'static str {
        match self {
            Ending::Checkmate => "checkmate (Article 5.1.1)",
            Ending::Stalemate => "stalemate (Article 5.2.1)",
            Ending::DeadPosition => {
                "a dead position, in which neither side can mate (Article 5.2.2)"
            }
            Ending::FivefoldRepetition => "fivefold repetition (Article 9.6.1)",
            Ending::SeventyFiveMoves => "75 moves without a capture or pawn move (Article 9.6.2)",
            Ending::ThirdCheck => "the third check",
            Ending::KingInCentre => "reaching the centre",
            Ending::RaceWonByWhite => "White's king on the eighth rank",
            Ending::RaceWonByBlack => "Black's king on the eighth rank",
            Ending::RaceDrawn => "both kings on the eighth rank",
            Ending::HordeCaptured => "the capture of the whole horde",
            Ending::KingExploded => "the explosion of a king",
            Ending::NoPiecesLeft => "giving away the last piece",
            Ending::NoMovesLeft => "having no move left",
        }
    }

    /// What holds with `to_move` on turn, as a clause: `Black is checkmated`.
    pub fn clause(self, to_move: Color) -> String {
        let [us, them] = [to_move, !to_move].map(|side| side.pick("White", "Black"));
        match self {
            Ending::Checkmate => format!("{us} is checkmated"),
            Ending::Stalemate => format!("{us} is stalemated"),
            Ending::ThirdCheck => format!("{them} has given the third check"),
            Ending::KingInCentre => format!("{them}'s king has reached the centre"),
            Ending::RaceWonByWhite => "White's king has won the race to the eighth rank".into(),
            Ending::RaceWonByBlack => "Black's king has won the race to the eighth rank".into(),
            Ending::RaceDrawn => "both kings have reached the eighth rank".into(),
            Ending::HordeCaptured | Ending::NoPiecesLeft => format!("{us} has no piece left"),
            Ending::KingExploded => format!("{us}'s king has been blown up"),
            Ending::NoMovesLeft => format!("{us} has no move left"),
            Ending::DeadPosition | Ending::FivefoldRepetition | Ending::SeventyFiveMoves => {
                format!("the game is drawn by {}", self.describe())
            }
        }
    }

    /// The result when the game ends this way with `to_move` on turn.
    pub fn outcome(self, to_move: Color) -> Outcome {
        match self {
            Ending::Checkmate
            | Ending::ThirdCheck
            | Ending::KingInCentre
            | Ending::HordeCaptured
            | Ending::KingExploded => Outcome::Win(!to_move),
            Ending::NoPiecesLeft | Ending::NoMovesLeft => Outcome::Win(to_move),
            Ending::RaceWonByWhite => Outcome::Win(Color::White),
            Ending::RaceWonByBlack => Outcome::Win(Color::Black),
            Ending::Stalemate
            | Ending::DeadPosition
            | Ending::FivefoldRepetition
            | Ending::SeventyFiveMoves
            | Ending::RaceDrawn => Outcome::Draw,
        }
    }

    /// Whether `result` can stand after it. An arbiter may take points away, but give no more.
    pub fn allows(self, result: Outcome, to_move: Color) -> bool {
        match result {
            Outcome::HalfPoint(side) => self.outcome(to_move) != Outcome::Win(!side),
            _ => result == self.outcome(to_move),
        }
    }
}

/// A ground on which the player to move may claim a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DrawRule {
    /// The same position for the third time: Article 9.2.
    Threefold,
    /// Fifty moves each without a capture or pawn move: Article 9.3.
    FiftyMoves,
}

impl DrawRule {
    /// Both rules.
    pub const ALL: [DrawRule; 2] = [DrawRule::Threefold, DrawRule::FiftyMoves];

    /// The stable name: `threefold` or `fifty-moves`.
    pub fn name(self) -> &'static str {
        match self {
            DrawRule::Threefold => "threefold",
            DrawRule::FiftyMoves => "fifty-moves",
        }
    }

    /// The rule in words, with the Article for a claim by declared move or on the board.
    pub fn describe(self, declared: bool) -> &'static str {
        match (self, declared) {
            (DrawRule::Threefold, true) => "threefold repetition (Article 9.2.1)",
            (DrawRule::Threefold, false) => "threefold repetition (Article 9.2.2)",
            (DrawRule::FiftyMoves, true) => "the fifty-move rule (Article 9.3.1)",
            (DrawRule::FiftyMoves, false) => "the fifty-move rule (Article 9.3.2)",
        }
    }
}
