//! FIDE's codes for the tie-breaks, such as `BH/C1`.

use std::fmt;
use std::str::FromStr;

use plycheck_chess::notation::list;

use crate::points::Points;
use crate::system::PairingSystem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TieBreakKind {
    Points,
    Buchholz,
    AverageBuchholz,
    SonnebornBerger,
    Progressive,
    Koya,
    Wins,
    GamesWon,
    BlackGames,
    BlackWins,
    RoundsElected,
    AverageRating,
    Performance,
    PerfectPerformance,
    AveragePerformance,
    AveragePerfectPerformance,
    Rating,
    StartNumber,
    DirectEncounter,
    ExtendedDirectEncounter,
    OtherScore,
    BoardCount,
}

/// One of the two scores of a team.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TeamScore {
    MatchPoints,
    GamePoints,
}

/// The code, the letters of the modifiers that it takes, and what it means.
const KINDS: [(&str, TieBreakKind, &str, &str); 29] = {
    use TieBreakKind::*;
    [
        ("BH", Buchholz, "CMPF", "Buchholz, the sum of the opponents' scores"),
        ("FB", Buchholz, "CMP", "Buchholz as if the last round's games were all drawn"),
        ("AOB", AverageBuchholz, "PF", "the average of the opponents' Buchholz"),
        (
            "SB",
            SonnebornBerger,
            "CP",
            "Sonneborn-Berger, each opponent's score times the points taken",
        ),
        ("PS", Progressive, "C", "the sum of the scores after each round"),
        ("KS", Koya, "L", "Koya, the points taken from those who have at least 50%"),
        ("WIN", Wins, "", "the rounds that gave a win's points, played or not"),
        ("WON", GamesWon, "", "the games won over the board"),
        ("BPG", BlackGames, "", "the games played with Black"),
        ("BWG", BlackWins, "", "the games won with Black"),
        ("REP", RoundsElected, "", "the rounds in which the player was ready to play"),
        ("ARO", AverageRating, "CMU", "the opponents' average rating"),
        ("TPR", Performance, "U", "the performance rating"),
        ("PTP", PerfectPerformance, "U", "the lowest rating at which the score is expected"),
        ("APRO", AveragePerformance, "U", "the average of the opponents' TPR"),
        ("APPO", AveragePerfectPerformance, "U", "the average of the opponents' PTP"),
        ("RTNG", Rating, "U", "the rating"),
        ("TPN", StartNumber, "", "the start number"),
        ("DE", DirectEncounter, "P", "the place by the games among those still tied, or 0"),
        ("PTS", Points, "", "the points"),
        ("MPTS", Points, "", "the match points"),
        ("GPTS", Points, "", "the game points"),
        ("MPVGP", OtherScore, "", "the team's other score"),
        ("EDE", ExtendedDirectEncounter, "P", "the direct encounter by one score, then the other"),
        (
            "EMMSB",
            SonnebornBerger,
            "CP",
            "each opponent's match points times the match points taken",
        ),
        (
            "EMGSB",
            SonnebornBerger,
            "CP",
            "each opponent's match points times the game points taken",
        ),
        (
            "EGMSB",
            SonnebornBerger,
            "CP",
            "each opponent's game points times the match points taken",
        ),
        ("EGGSB", SonnebornBerger, "CP", "each opponent's game points times the game points taken"),
        ("BC", BoardCount, "", "each board's number times its points, the lower the better"),
    ]
};

/// A tie-break with its modifiers. It parses from and prints as its code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TieBreak {
    code: String,
    meaning: &'static str,
    pub(crate) kind: TieBreakKind,
    /// How many of the least significant terms are left out (14.1).
    pub(crate) cut_low: usize,
    pub(crate) cut_high: usize,
    /// Whether the last round counts as drawn (8.3).
    pub(crate) is_fore: bool,
    /// Whether forfeits count as games, as they do anyway in an all-play-all (15.2).
    pub(crate) counts_forfeits: bool,
    /// The rating that stands in for a missing one.
    pub(crate) unrated: Option<u16>,
    /// What Koya's limit is moved by.
    pub(crate) limit: Points,
    /// Which of a team's scores it uses, if not the one that ranks.
    pub(crate) score: Option<TeamScore>,
    /// Which of them Sonneborn-Berger multiplies that with.
    pub(crate) weight: Option<TeamScore>,
}

/// A code that names no tie-break.
#[derive(Clone, Debug, thiserror::Error)]
pub enum TieBreakError {
    /// The part before any `/` is unknown.
    #[error("`{0}` is no tie-break; there are {codes}", codes = list(KINDS.map(|kind| kind.0), "and"))]
    Unknown(String),
    /// The tie-break does not take this modifier.
    #[error("`/{modifier}` is no modifier of {name}")]
    Modifier {
        /// The tie-break.
        name: &'static str,
        /// What followed the `/`.
        modifier: String,
    },
}

impl FromStr for TieBreak {
    type Err = TieBreakError;

    fn from_str(text: &str) -> Result<TieBreak, TieBreakError> {
        use TeamScore::{GamePoints, MatchPoints};
        let code = text.trim().to_ascii_uppercase();
        let unknown = || TieBreakError::Unknown(text.trim().to_owned());
        let mut parts = code.split(['/', '-']).peekable();
        let head = parts.next().unwrap_or_default();
        let (name, suffix) = head.split_once(':').unwrap_or((head, ""));
        let &(name, kind, modifiers, meaning) =
            KINDS.iter().find(|kind| kind.0 == name).ok_or_else(unknown)?;
        let (score, weight) = match (name, suffix) {
            ("EMGSB", "") => (Some(MatchPoints), Some(GamePoints)),
            ("EGMSB", "") => (Some(GamePoints), Some(MatchPoints)),
            ("MPTS" | "EMMSB", "") | (_, "MP") => (Some(MatchPoints), Some(MatchPoints)),
            ("GPTS" | "EGGSB", "") | (_, "GP") => (Some(GamePoints), Some(GamePoints)),
            (_, "") => (None, None),
            _ => return Err(unknown()),
        };
        let mut parsed = TieBreak {
            code: code.clone(),
            meaning,
            kind,
            cut_low: 0,
            cut_high: 0,
            is_fore: name == "FB",
            counts_forfeits: false,
            unrated: None,
            limit: Points::ZERO,
            score,
            weight,
        };
        while let Some(part) = parts.next() {
            // The minus of `L-1` has been taken for a separator.
            let lower = parts.next_if(|_| part == "L").map(|steps| format!("L-{steps}"));
            let modifier = lower.unwrap_or_else(|| part.to_owned());
            if !modifier.starts_with(|letter| modifiers.contains(letter))
                || parsed.modify(&modifier).is_none()
            {
                return Err(TieBreakError::Modifier { name, modifier });
            }
        }
        Ok(parsed)
    }
}

impl TieBreak {
    fn modify(&mut self, modifier: &str) -> Option<()> {
        match modifier.split_at_checked(1)? {
            ("C", count) => self.cut_low = count.parse::<u8>().ok()?.into(),
            ("M", count) => {
                self.cut_low = count.parse::<u8>().ok()?.into();
                self.cut_high = self.cut_low;
            }
            ("U", rating) => self.unrated = Some(rating.parse().ok()?),
            ("L", steps) if steps.starts_with(['+', '-']) => {
                self.limit = Points::HALF.times(Points::whole(steps.parse::<i8>().ok()?));
            }
            ("P", "") => self.counts_forfeits = true,
            ("F", "") => self.is_fore = true,
            _ => return None,
        }
        Some(())
    }

    /// Reads codes with commas or blanks between them.
    pub(crate) fn parse_list(codes: &str) -> Result<Vec<TieBreak>, TieBreakError> {
        codes.split([',', ' ']).filter(|code| !code.is_empty()).map(str::parse).collect()
    }

    /// The order that FIDE has recommended (C.02, 13.16); for a Swiss, that which needs no ratings.
    pub(crate) fn recommended(system: PairingSystem, has_teams: bool) -> Vec<TieBreak> {
        let codes = match (system, has_teams) {
            (PairingSystem::Swiss, false) => "BH/C1 BH SB PS DE WIN BWG",
            (PairingSystem::Swiss, true) => "MPVGP DE BH/C1 BH SB",
            (PairingSystem::AllPlayAll, false) => "DE WIN SB KS",
            (PairingSystem::AllPlayAll, true) => "MPVGP DE SB",
            (PairingSystem::Match, true) => "MPVGP",
            (PairingSystem::Match | PairingSystem::Knockout, _) => "",
        };
        TieBreak::parse_list(codes).unwrap_or_default()
    }

    /// What it is, in words.
    pub fn meaning(&self) -> String {
        let cut =
            |count: usize, end: &str| (count > 0).then(|| format!(", without the {count} {end}"));
        let low = if self.kind == TieBreakKind::Progressive { "first" } else { "lowest" };
        let parts = [
            Some(self.meaning.to_owned()),
            cut(self.cut_low, low),
            cut(self.cut_high, "highest"),
            self.counts_forfeits.then(|| ", with forfeits as games".into()),
            self.unrated.map(|rating| format!(", with {rating} for the unrated")),
        ];
        parts.into_iter().flatten().collect::<String>().replace("the 1 ", "the ")
    }

    /// How many decimals its values are shown with.
    pub fn decimals(&self) -> usize {
        use TieBreakKind::*;
        match self.kind {
            AverageBuchholz | SonnebornBerger => 2,
            Points | Buchholz | Progressive | Koya | OtherScore | BoardCount => 1,
            _ => 0,
        }
    }

    /// Whether its values are one of a team's two scores.
    pub fn is_score(&self) -> bool {
        matches!(self.kind, TieBreakKind::Points | TieBreakKind::OtherScore)
    }

    /// Whether it is dropped where a player has no rating (10).
    pub fn needs_ratings(&self) -> bool {
        let takes_stand_in = KINDS.iter().any(|it| it.1 == self.kind && it.2.contains('U'));
        takes_stand_in && self.unrated.is_none()
    }

    pub(crate) fn is_for_teams(&self) -> bool {
        use TieBreakKind::*;
        self.score.is_some()
            || matches!(self.kind, ExtendedDirectEncounter | OtherScore | BoardCount)
    }

    pub(crate) fn is_lower_better(&self) -> bool {
        use TieBreakKind::*;
        matches!(self.kind, StartNumber | DirectEncounter | ExtendedDirectEncounter | BoardCount)
    }
}

impl fmt::Display for TieBreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.code)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_takes_only_the_modifiers_that_mean_something_for_it() {
        let parsed = |code: &str| code.parse::<TieBreak>();
        assert_eq!(parsed(" bh/m2 ").map(|it| (it.cut_low, it.cut_high)).unwrap(), (2, 2));
        assert_eq!(parsed("BH-C1").unwrap().cut_low, 1);
        assert_eq!(parsed("KS/L-1").unwrap().limit.value(), -0.5);
        assert_eq!(parsed("ARO/C1/U1400").unwrap().unrated, Some(1400));
        for code in ["", "XY", "BH/", "BH/C", "BH/é", "WIN/C1", "SB/M1", "BH:XP", "KS/L"] {
            assert!(parsed(code).is_err(), "{code}");
        }
        assert_eq!(TieBreak::recommended(PairingSystem::Swiss, false).len(), 7);
    }
}
