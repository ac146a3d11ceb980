//! The opponent: the built-in engine, held back more or less.
//!
//! A level is a limit on the search and some seeded noise, never a time, so it plays the same on
//! every machine.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use plycheck_chess::{Color, Move, Outcome, Position};
use plycheck_pgn::game::Game;
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::replay::{Laws, Line, winnable};
use plycheck_tablebase::{ForcedResult, Tablebases};

use super::evaluate::{evaluate, is_pawn_ending};
use super::search::{AlphaBeta, SearchLimits};

/// Below this many centipawns the opponent would rather have a draw.
const WORSE: i32 = -40;
/// In the first half-moves every level is a little unsure, so that games differ.
const OPENING_PLIES: u32 = 8;
/// A game that is set up with fewer men than this starts in its middle or its end.
const OPENING_MEN: u32 = 24;
const OPENING_NOISE: i32 = 15;

/// How well the opponent plays, from 1 to 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

/// What holds a level back.
#[derive(Clone, Copy)]
struct Handicap {
    depth: u8,
    nodes: u64,
    /// By up to how many centipawns each move is misjudged.
    noise: i32,
    /// How many moves in a hundred are played without looking at the reply.
    lapses: u8,
}

const HANDICAPS: [Handicap; 8] = [
    Handicap { depth: 1, nodes: u64::MAX, noise: 130, lapses: 18 },
    Handicap { depth: 1, nodes: u64::MAX, noise: 85, lapses: 6 },
    Handicap { depth: 2, nodes: 2_000, noise: 90, lapses: 6 },
    Handicap { depth: 2, nodes: 2_000, noise: 45, lapses: 2 },
    Handicap { depth: 3, nodes: 3_000, noise: 35, lapses: 1 },
    Handicap { depth: 30, nodes: 4_500, noise: 25, lapses: 1 },
    Handicap { depth: 30, nodes: 11_000, noise: 15, lapses: 0 },
    Handicap { depth: 30, nodes: 22_000, noise: 10, lapses: 0 },
];

/// Pawn endings turn on single moves far ahead, and their positions are quickly searched.
const HARD_IN_PAWN_ENDINGS: Handicap = Handicap { depth: 40, nodes: 150_000, noise: 0, lapses: 0 };

const NAMES: [(&str, Level); 3] = [("easy", Level(2)), ("medium", Level(5)), ("hard", Level(8))];

/// Text that names no [`Level`].
#[derive(Debug, thiserror::Error)]
#[error("the levels are 1 to 8; easy is 2, medium 5 and hard 8")]
pub struct ParseLevelError;

impl FromStr for Level {
    type Err = ParseLevelError;

    fn from_str(text: &str) -> Result<Level, ParseLevelError> {
        let is_called = |level: &Level| {
            level.name().eq_ignore_ascii_case(text) || text.parse() == Ok(level.number())
        };
        Level::all().find(is_called).ok_or(ParseLevelError)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What the opponent does on its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// It moves.
    Play(Move),
    /// It claims a draw, with the move to declare if it needs one.
    Claim(Option<Move>),
}

impl Level {
    /// The weakest first.
    pub fn all() -> impl Iterator<Item = Level> {
        (1..=HANDICAPS.len() as u8).map(Level)
    }

    /// From 1 to 8.
    pub fn number(self) -> u8 {
        self.0
    }

    /// `easy`, `medium` or `hard`, and for the other levels their number.
    pub fn name(self) -> &'static str {
        let number = &"12345678"[usize::from(self.0) - 1..usize::from(self.0)];
        NAMES.iter().find(|(_, level)| *level == self).map_or(number, |(name, _)| name)
    }

    /// `None` if there is no legal move, and in a variant.
    pub fn decide(
        self,
        game: &Line,
        random: &mut fastrand::Rng,
        stop: &AtomicBool,
    ) -> Option<Decision> {
        if game.end.is_variant() {
            return None;
        }
        if let Some(claim) =
            game.claims(Laws::on(None)).first().filter(|_| score_without_history(game) < WORSE)
        {
            return Some(Decision::Claim(claim.declared));
        }
        let Handicap { depth, nodes, noise, lapses } = match usize::from(self.0) {
            level if level == HANDICAPS.len() && is_pawn_ending(&game.end) => HARD_IN_PAWN_ENDINGS,
            level => HANDICAPS[level - 1],
        };
        let is_opening = game.plies() < OPENING_PLIES && game.end.occupied().len() > OPENING_MEN;
        let noise = if is_opening { noise.max(OPENING_NOISE) } else { noise };
        if random.u8(..100) < lapses {
            return hasty_move(&game.end, noise, random).map(Decision::Play);
        }
        let mut search = AlphaBeta::new(SearchLimits { depth, nodes, deadline: None, stop });
        let ranked = search.think(game, 1, || random.i32(-noise..=noise));
        ranked.first().map(|best| Decision::Play(best.mv))
    }

    /// Whether the side that has just moved takes a draw: when worse, or level late in the game.
    pub fn accepts_draw(game: &Line, tablebases: &Tablebases) -> bool {
        let score = match tablebases.result(&game.end) {
            Ok(ForcedResult::Draw) => 0,
            Ok(decided) => return decided == ForcedResult::Win,
            Err(_) => -score_without_history(game),
        };
        score < WORSE
            || (score <= -WORSE && game.end.move_number() >= 30)
            || winnable::cannot_mate(&game.end, !game.end.turn())
    }
}

/// The move that looks best if the other side never answers, as beginners choose.
fn hasty_move(position: &Position, noise: i32, random: &mut fastrand::Rng) -> Option<Move> {
    position.legal_moves().into_iter().max_by_key(|&mv| {
        let after = position.after(mv);
        (after.is_checkmate(), random.i32(-noise..=noise) - evaluate(&after))
    })
}

/// The worth of the position for the side to move, without the draw that its history offers.
fn score_without_history(game: &Line) -> i32 {
    let limits =
        SearchLimits { depth: 4, nodes: 5_000, deadline: None, stop: &AtomicBool::new(false) };
    let ranked =
        AlphaBeta::new(limits).think(&Line::new(game.end.without_halfmove_clock(), []), 1, || 0);
    ranked.first().map_or(0, |best| best.score)
}

/// A seeded game between two levels, White's first.
pub fn self_play(levels: [Level; 2], seed: u64) -> Game {
    let (mut random, never) = (fastrand::Rng::with_seed(seed), AtomicBool::new(false));
    let (mut game, mut node) = (Game::default(), Game::START);
    let mut line = Line::new(Position::default(), []);
    for (side, level) in Color::ALL.into_iter().zip(levels) {
        game.set_tag(&side.to_string(), &format!("plycheck {level}"));
    }
    let result = loop {
        let mover = line.end.turn();
        if let Some(ending) = line.ending(game.laws()) {
            break ending.outcome(mover);
        }
        match levels[mover as usize].decide(&line, &mut random, &never) {
            Some(Decision::Play(mv)) => {
                node = game.follow(node, mv);
                line.push(mv);
            }
            Some(Decision::Claim(Some(declared))) => {
                game.follow(node, declared);
                break Outcome::Draw;
            }
            Some(Decision::Claim(None)) | None => break Outcome::Draw,
        }
    };
    game.set_result(result);
    game
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_read_by_number_or_name() {
        assert!(Level::all().all(|level| level.name().parse().ok() == Some(level)));
        assert_eq!(["Easy", "5", "hard"].map(|text| text.parse::<Level>().unwrap().0), [2, 5, 8]);
        assert!(["0", "9", ""].iter().all(|text| text.parse::<Level>().is_err()));
    }

    #[test]
    fn hard_holds_a_drawn_pawn_ending_against_perfect_play_and_wins_a_won_one() {
        let (tablebases, never) = (crate::testing::tablebases(), AtomicBool::new(false));
        for (fen, result) in [
            ("8/8/8/4k3/8/8/4P3/4K3 b - - 0 1", ForcedResult::Draw),
            ("8/1k6/8/8/8/8/3P4/7K b - - 0 1", ForcedResult::Draw),
            ("8/8/8/8/3k4/8/4P3/4K3 w - - 0 1", ForcedResult::Draw),
            ("8/8/8/8/8/4K3/k3P3/8 w - - 0 1", ForcedResult::Win),
        ] {
            let (mut game, mut random) =
                (Line::new(fen.parse().unwrap(), []), fastrand::Rng::with_seed(1));
            for _ in 0..if result == ForcedResult::Win { 1 } else { 15 } {
                assert_eq!(tablebases.result(&game.end), Ok(result), "{fen}: {}", game.end.fen());
                let Some(Decision::Play(mv)) = Level(8).decide(&game, &mut random, &never) else {
                    break;
                };
                game.push(mv);
                assert_eq!(tablebases.result(&game.end), Ok(-result), "{fen}: {}", game.end.fen());
                let answer = super::super::perfect_decision(&game, &tablebases, &mut random);
                let Some(Decision::Play(mv)) = answer else { break };
                game.push(mv);
            }
        }
    }

    #[test]
    fn the_seed_alone_decides_a_game() {
        let game = |seed| self_play([Level(3), Level(1)], seed);
        assert_eq!(game(1), game(1));
        assert_ne!(game(1), game(2));
    }
}
