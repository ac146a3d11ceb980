//! A report on one opponent: what they play, what they have taken up lately, and where they do
//! worst.

mod as_games;
mod changes;
mod lines;
mod rows;

pub use as_games::record;
pub use changes::{RepertoireChange, UsualMove};
pub use lines::PlayedLine;

use plycheck_chess::Color;
use plycheck_database::explorer::{
    Explorer, ExplorerError, GameOrder, GameTally, GamesReaching, ListedGame, Spellings,
};
use plycheck_pgn::replay::Line;
use plycheck_query::matching::Player;
use plycheck_query::openings::{self, Opening};

use crate::opening_tree::OpeningTree;

const TREE_PLIES: u8 = 6;
const RECENT_GAMES: usize = 8;

/// What a player does from some position on.
#[derive(Clone, Debug)]
pub struct Preparation {
    /// The names in the games that fit the player's.
    pub spellings: Spellings,
    /// The moves that lead to the position.
    pub line: Line,
    /// The last name along them.
    pub opening: Option<Opening>,
    /// One report for each colour that was asked for.
    pub sides: Vec<SidePreparation>,
}

/// What a player does with one colour.
#[derive(Clone, Debug)]
pub struct SidePreparation {
    /// The player's colour.
    pub side: Color,
    /// Their games that reach the position.
    pub total: GameTally,
    /// Their main lines from there.
    pub tree: OpeningTree,
    /// Where their usual move of late is not the one of earlier years, most games first.
    pub changes: Vec<RepertoireChange>,
    /// Where their score falls furthest below their usual one, worst first.
    pub weakest: Vec<PlayedLine>,
    /// Their latest games, newest first.
    pub recent: Vec<ListedGame>,
}

impl Preparation {
    /// Reports on the games of `player` that reach the end of `line` and pass the explorer's filter.
    /// If that names a side, the report keeps to it.
    pub fn of(
        explorer: &Explorer,
        player: &Player,
        line: &Line,
    ) -> Result<Preparation, ExplorerError> {
        let (spellings, opening) = (explorer.spellings(player)?, openings::along(line));
        let mut report = Preparation { spellings, line: line.clone(), opening, sides: Vec::new() };
        for side in explorer.side().map_or(Color::ALL.to_vec(), |side| vec![side]) {
            let mut theirs = explorer.played_by(&report.spellings.theirs, side)?;
            report.sides.push(SidePreparation::of(&mut theirs, line, opening, side)?);
        }
        Ok(report)
    }

    /// The recent games of all its sides as one list, from which a game can be opened.
    pub fn recent_games(&self) -> GamesReaching {
        GamesReaching::of(&self.line.end, self.sides.iter().flat_map(|side| &side.recent))
    }
}

impl SidePreparation {
    fn of(
        explorer: &mut Explorer,
        line: &Line,
        opening: Option<Opening>,
        side: Color,
    ) -> Result<SidePreparation, ExplorerError> {
        let start = PlayedLine {
            moves: Vec::new(),
            end: line.end,
            opening,
            tally: explorer.total(&line.end)?,
        };
        let total = start.tally;
        let played = lines::often_played(explorer, start)?;
        let by_date = explorer.games(&line.end, GameOrder::Date)?;
        Ok(SidePreparation {
            side,
            total,
            tree: OpeningTree::grow(explorer, &line.end, TREE_PLIES, side)?,
            changes: changes::among(explorer, &played, side)?,
            weakest: lines::weakest(played, &total, side),
            recent: explorer.page(&by_date, 0..RECENT_GAMES)?,
        })
    }
}
