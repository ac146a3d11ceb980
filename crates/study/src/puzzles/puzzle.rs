//! One puzzle, and the test of whether it is wanted.

use plycheck_chess::{Move, Position};
use plycheck_pgn::game::Game;
use plycheck_query::matching::Range;

use super::themes::{self, same_words};

/// The tag with a puzzle's themes, separated by spaces.
pub(crate) const THEMES_TAG: &str = "PuzzleThemes";
/// The tags that say in which game a position arose.
pub(crate) const SOURCE_TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];
pub(super) const RATING_TAG: &str = "PuzzleRating";

/// A position to solve.
#[derive(Clone, Debug)]
pub struct Puzzle {
    /// The puzzle as PGN has it.
    pub game: Game,
}

impl Puzzle {
    /// One that was kept as PGN.
    pub(crate) fn stored(pgn: &str) -> Option<Puzzle> {
        crate::games::games_of(pgn).pop().map(|game| Puzzle { game })
    }

    /// The position that the solver sees.
    pub fn position(&self) -> &Position {
        self.game.position(Game::START)
    }

    /// Separated by spaces.
    pub fn themes(&self) -> &str {
        self.game.tag(THEMES_TAG).unwrap_or_default()
    }

    /// The rating that its file gives.
    pub fn stated_rating(&self) -> Option<u16> {
        self.game.tag(RATING_TAG)?.parse().ok()
    }

    /// The rating that its file gives, or else an estimate.
    pub fn rating(&self) -> u16 {
        self.stated_rating().unwrap_or_else(|| {
            let moves = self.game.main_line().map_while(|node| self.game.move_at(node));
            themes::difficulty(self.position(), &moves.collect::<Vec<Move>>())
        })
    }

    pub(super) fn passes(&self, filter: &PuzzleFilter) -> bool {
        filter.admits(filter.rating.as_ref().map(|_| self.rating()), self.themes())
    }
}

fn has_themes(themes: &str, wanted: &[String]) -> bool {
    wanted.iter().all(|wanted| themes.split_whitespace().any(|theme| same_words(theme, wanted)))
}

/// Which puzzles of a file are wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PuzzleFilter {
    /// Only those with all of these themes.
    pub themes: Vec<String>,
    /// Only those rated so.
    pub rating: Option<Range<u16>>,
}

impl PuzzleFilter {
    pub(crate) fn admits_rating(&self, rating: Option<u16>) -> bool {
        self.rating
            .as_ref()
            .is_none_or(|range| rating.is_some_and(|rating| range.contains(&rating)))
    }

    pub(crate) fn admits(&self, rating: Option<u16>, themes: &str) -> bool {
        self.admits_rating(rating) && has_themes(themes, &self.themes)
    }
}

/// A game with no moves yet from `position`, with the tags that say where that arose.
pub(crate) fn set_up(source: &Game, position: &Position) -> Game {
    let mut game = Game::new(*position);
    for name in SOURCE_TAGS {
        source.tag(name).map(|value| game.set_tag(name, value));
    }
    game
}
