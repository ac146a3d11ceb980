//! Where a learner goes wrong.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plycheck_chess::Position;
use plycheck_chess::notation::count;
use plycheck_pgn::game::Game;
use plycheck_pgn::replay::Line;
use plycheck_query::openings;

use super::progress::{Answers, Tally, TrainingProgress};
use crate::puzzles::Puzzle;
use crate::{GamePhase, ReportRow};

const MOST_POSITIONS: usize = 10;
/// Nearly every puzzle has one of these, so they tell a coach nothing.
const VAGUE_THEMES: [&str; 11] = [
    "mate",
    "advantage",
    "crushing",
    "equality",
    "oneMove",
    "short",
    "long",
    "veryLong",
    "master",
    "masterVsMaster",
    "middlegame",
];

/// What a learner has done, and what they got wrong.
#[derive(Clone, Debug)]
pub struct Weaknesses {
    /// Their level, once a puzzle has counted for it.
    pub level: Option<u16>,
    /// The puzzles that they have solved by now, of those that they have tried.
    pub puzzles: Tally,
    /// The themes in which they have missed a puzzle at the first try, most misses first.
    pub themes: Vec<(String, Tally)>,
    /// What the mistakes of their games did, and how often, the commonest first.
    pub mistakes: Vec<(String, usize)>,
    /// The puzzles, mistakes and prepared moves that they have missed most often.
    pub positions: Vec<ReportRow>,
}

impl TrainingProgress {
    /// Where the learner goes wrong.
    pub fn weaknesses(&self) -> Weaknesses {
        let is_weak = |(theme, tally): &(String, Tally)| {
            tally.right < tally.tried && !VAGUE_THEMES.contains(&theme.as_str())
        };
        let mut themes: Vec<_> = self.themes.clone().into_iter().filter(is_weak).collect();
        themes.sort_by_key(|(_, tally)| (Reverse(tally.tried - tally.right), tally.right));
        let mut kinds = BTreeMap::<String, usize>::new();
        for mistake in self.mistakes.values().filter(|it| it.answers != Answers::NoneBetter) {
            *kinds.entry(mistake.kind.clone()).or_default() += 1;
        }
        let mut mistakes = Vec::from_iter(kinds);
        mistakes.sort_by_key(|&(_, times)| Reverse(times));
        let solved = self.puzzles.values().filter(|&&is_solved| is_solved).count();
        Weaknesses {
            level: (self.rated_puzzles > 0).then_some(self.rating),
            puzzles: Tally { right: solved, tried: self.puzzles.len() },
            themes,
            mistakes,
            positions: self.most_missed(),
        }
    }

    fn most_missed(&self) -> Vec<ReportRow> {
        let row = |position: Position, misses: u32, what: String| {
            let note = match misses {
                0 => what,
                1 => format!("{what} Missed once."),
                _ => format!("{what} Missed {}.", count(misses, "time")),
            };
            (misses, ReportRow { line: Line::new(position, []), side: position.turn(), note })
        };
        let stored = |pgn: &str, misses| {
            let puzzle = Puzzle::stored(pgn)?;
            let is_telling = |theme: &&str| {
                !VAGUE_THEMES.contains(theme) && GamePhase::ALL.iter().all(|it| it.name() != *theme)
            };
            let themes = Vec::from_iter(puzzle.themes().split_whitespace().filter(is_telling));
            let themes = (!themes.is_empty()).then(|| format!(" ({})", themes.join(", ")));
            let task = puzzle.game.prose(Game::START);
            let task = if task.is_empty() { "A puzzle" } else { task.trim_end_matches('.') };
            Some(row(*puzzle.position(), misses, format!("{task}{}.", themes.unwrap_or_default())))
        };
        let puzzles = self.missed_puzzles.values().map(|it| (&it.pgn, 1 + it.card.misses()));
        let asked = self.mistakes.values().filter_map(|it| Some((&it.pgn, it.card?.misses())));
        let waiting = self.waiting_mistakes().into_iter().map(|(_, it)| (&it.pgn, 0));
        let exercises = puzzles.chain(asked.filter(|it| it.1 > 0)).chain(waiting);
        let prepared = self.moves.iter().filter_map(|(epd, cards)| {
            let (uci, card) = cards.iter().find(|(_, card)| card.misses() > 0)?;
            let position: Position = epd.parse().ok()?;
            let san = position.san(position.parse_move(uci).ok()?);
            let opening = openings::of(&position).map(|it| format!(" in the {}", it.name));
            let what = format!("The prepared move {san}{}.", opening.unwrap_or_default());
            Some(row(position, card.misses(), what))
        });
        let mut rows: Vec<_> =
            exercises.filter_map(|(pgn, misses)| stored(pgn, misses)).chain(prepared).collect();
        rows.sort_by_key(|&(misses, _)| Reverse(misses));
        rows.into_iter().take(MOST_POSITIONS).map(|(_, row)| row).collect()
    }
}
