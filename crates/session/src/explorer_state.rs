//! The opening explorer, and what it was last asked.

use std::path::{Path, PathBuf};

use plycheck_chess::Position;
use plycheck_database::explorer::{
    Continuation, Exploration, Explorer, GameOrder, GamesReaching, ListedGame,
};
use plycheck_io::FileVersion;
use plycheck_query::openings::{self, Opening};

use crate::collection::PAGE;
use crate::current_game::CurrentGame;
use crate::reply::{CommandError, ExplorerReply, Reply};

#[derive(Default)]
pub(crate) struct ExplorerState {
    pub explorer: Explorer,
    /// Where its games come from.
    source: Option<PathBuf>,
    /// Its database, and that file as it was when it was opened.
    database: Option<(PathBuf, Option<FileVersion>)>,
    /// Whether its table is shown after every move.
    pub follows: bool,
    /// The named lines that were last found.
    pub openings: Vec<Opening>,
    pub list: Option<PositionList>,
}

/// The games that reach a position, and how many of them have been shown.
pub(crate) struct PositionList {
    pub position: Position,
    games: GamesReaching,
    shown: usize,
}

impl ExplorerState {
    /// Counts the games of `explorer`, which come from `path`, from now on.
    pub fn use_games(&mut self, path: &Path, explorer: Explorer) {
        let database =
            Explorer::is_database(path).then(|| (path.to_owned(), FileVersion::of(path)));
        let (source, follows) = (Some(path.to_owned()), self.follows);
        *self = ExplorerState { explorer, source, database, follows, ..ExplorerState::default() };
    }

    pub fn source(&self) -> Option<&Path> {
        self.source.as_deref()
    }

    /// Takes in the games that have been added to its database, under the same filter. If the
    /// database cannot be opened again, the explorer keeps the games that it has.
    pub fn refresh(&mut self) {
        let Some((path, stamp)) = &mut self.database else { return };
        if std::mem::replace(stamp, FileVersion::of(path)) != *stamp
            && let Ok(all) = Explorer::open(path)
            && let Ok(explorer) = all.narrowed(self.explorer.selection().clone())
        {
            (self.explorer, self.list) = (explorer, None);
        }
    }

    pub fn explore(&mut self, current: &CurrentGame) -> Result<Exploration, CommandError> {
        current.require_position()?;
        Ok(self
            .explorer
            .explore(current.position(), openings::at(&current.game, current.cursor))?)
    }

    /// The moves that have been played at the cursor; none if they cannot be had.
    pub fn moves(&mut self, current: &CurrentGame) -> Vec<Continuation> {
        let known = current.require_position().ok();
        known
            .and_then(|()| self.explorer.continuations(current.position()).ok())
            .unwrap_or_default()
    }

    /// The table that follows the game, if that is switched on.
    pub fn following(&mut self, current: &CurrentGame) -> Reply {
        match self.follows.then(|| self.explore(current)) {
            Some(Ok(found)) => Reply::of(ExplorerReply::Following(found)),
            Some(Err(refusal)) => Reply::of(refusal),
            None => Reply::default(),
        }
    }

    /// Lists the games that reach `position`, and gives the first page.
    pub fn list_games(
        &mut self,
        position: &Position,
        order: GameOrder,
    ) -> Result<ExplorerReply, CommandError> {
        let games = self.explorer.games(position, order)?;
        self.list = Some(PositionList { position: *position, games, shown: 0 });
        self.next_page()
    }

    /// Makes the games that a report has shown the ones that a number picks from.
    pub fn offer(&mut self, position: &Position, games: GamesReaching) {
        self.list = Some(PositionList { position: *position, shown: games.len(), games });
    }

    pub fn next_page(&mut self) -> Result<ExplorerReply, CommandError> {
        let list = self.list.as_mut().ok_or(CommandError::NoMoreGames)?;
        let (skipped, total) = (list.shown, list.games.len());
        if skipped > 0 && skipped == total {
            return Err(CommandError::NoMoreGames);
        }
        let rows = self.explorer.page(&list.games, skipped..skipped + PAGE)?;
        list.shown += rows.len();
        Ok(ExplorerReply::Games { rows, skipped, total })
    }

    /// The game in a row of the list, counted from 0.
    pub fn listed(&self, row: usize) -> Result<ListedGame, CommandError> {
        let list = self.list.as_ref().ok_or(CommandError::NoSuchTopGame)?;
        self.explorer.page(&list.games, row..row + 1)?.pop().ok_or(CommandError::NoSuchTopGame)
    }
}
