//! Where a game leaves the games that are known.

use plycheck_chess::{Move, Position};
use plycheck_database::explorer::{Exploration, Explorer, ExplorerError, GameOrder, ListedGame};
use plycheck_pgn::game::Game;
use plycheck_query::matching::Player;
use plycheck_query::openings;

/// A game that has been unknown for this many half-moves does not transpose back. Without a limit,
/// any rook ending that others have had too would count as theory.
const LONGEST_DETOUR: usize = 8;
/// How many of the games that end in the same position are tested for being this very game.
const MOST_COPIES: usize = 100;

/// The last position that a game shares with others, and its move there.
#[derive(Clone, Debug)]
pub struct Novelty {
    /// How many half-moves of the game lead to that position.
    pub ply: u32,
    /// The new move; `None` if the game ends there.
    pub played: Option<Move>,
    /// What the other games did there. It has no games if even the start is unknown.
    pub known: Exploration,
    /// How many times the database has this very game, which is not held against itself.
    pub copies: usize,
}

impl Novelty {
    /// Follows the main line of `game` through the games that pass the explorer's filter.
    pub fn of(explorer: &mut Explorer, game: &Game) -> Result<Novelty, ExplorerError> {
        let positions: Vec<Position> = game.positions().collect();
        let copies = copies(explorer, game, &positions)?;
        let mut last_known = 0;
        for (ply, position) in positions.iter().enumerate().skip(1) {
            if ply > last_known + LONGEST_DETOUR {
                break;
            } else if explorer.total(position)?.games > copies.len() as u64 {
                last_known = ply;
            }
        }
        let position = positions.get(last_known).unwrap_or(game.position(Game::START));
        let opening = openings::latest(positions.iter().copied().take(last_known + 1));
        let known = match copies.is_empty() {
            true => explorer.explore(position, opening)?,
            false => explorer.without(&copies)?.explore(position, opening)?,
        };
        let played = game.main_line().nth(last_known).and_then(|node| game.move_at(node));
        Ok(Novelty { ply: last_known as u32, played, known, copies: copies.len() })
    }
}

/// The games by the same players that have all the moves of `game`.
fn copies(
    explorer: &mut Explorer,
    game: &Game,
    positions: &[Position],
) -> Result<Vec<ListedGame>, ExplorerError> {
    let end = positions.last().unwrap_or(game.position(Game::START));
    let reaching = explorer.games(end, GameOrder::Date)?;
    let players = ["White", "Black"].map(|name| game.tag(name).unwrap_or("?"));
    let mut copies = Vec::new();
    for listed in explorer.page(&reaching, 0..MOST_COPIES)? {
        let same_players = listed.players.iter().zip(players).all(|(a, b)| Player::same(a, b));
        if same_players && explorer.game(&listed)?.positions().eq(positions.iter().copied()) {
            copies.push(listed);
        }
    }
    Ok(copies)
}
