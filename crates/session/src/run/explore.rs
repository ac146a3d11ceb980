//! Asking the explorer.

use std::num::NonZeroUsize;
use std::path::Path;

use plycheck_database::explorer::{Explorer, GamesReaching, ListedGame};
use plycheck_pgn::game::Game;
use plycheck_query::{Selection, openings};
use plycheck_study::novelty::Novelty;
use plycheck_study::opening_tree::OpeningTree;
use plycheck_study::prepare::Preparation;

use super::enter::present;
use super::{CommandResult, own_game};
use crate::collection::{Collection, CollectionState, reading};
use crate::command::ExploreCommand;
use crate::current_game::CurrentGame;
use crate::reply::{CommandError, ExplorerReply, Message, Question, Reply, StudyMessage};
use crate::session::{Session, SetAsideGame};

pub(super) fn run(session: &mut Session, command: ExploreCommand) -> CommandResult {
    let Session { current, explorer_state, .. } = session;
    let found = match command {
        ExploreCommand::Show => {
            explorer_state.list = None;
            ExplorerReply::Position(explorer_state.explore(current)?)
        }
        ExploreCommand::Follow(follows) => {
            explorer_state.follows = follows;
            let board = if follows { current.show_cursor() } else { Reply::default() };
            return Ok(board.then(explorer_state.following(current)));
        }
        ExploreCommand::Filter(selection) => {
            current.require_position()?;
            explorer_state.explorer = explorer_state.explorer.narrowed(selection)?;
            return run(session, ExploreCommand::Show);
        }
        ExploreCommand::Top(row) => return top(session, row),
        ExploreCommand::OwnGame => return own_game::resume(session),
        ExploreCommand::AddLine => return own_game::add_line(session),
        ExploreCommand::Tree(plies) => {
            let side = explorer_state.explorer.side().unwrap_or(current.position().turn());
            ExplorerReply::Tree(OpeningTree::grow(
                &mut explorer_state.explorer,
                current.position(),
                plies,
                side,
            )?)
        }
        ExploreCommand::NameOpening => {
            return Ok(Reply::of(Message::Opening(openings::at(&current.game, current.cursor))));
        }
        ExploreCommand::FindOpening(words) => return find_opening(session, words),
        ExploreCommand::PickOpening(number) => {
            let opening =
                *explorer_state.openings.get(number.get() - 1).ok_or(CommandError::NoSuchLine)?;
            return set_up(session, opening);
        }
        ExploreCommand::Prepare(games) => ExplorerReply::Player(prepare(session, games)?),
        ExploreCommand::Novelty => {
            let novelty = Novelty::of(&mut explorer_state.explorer, &current.game)?;
            current.go_to_ply(novelty.ply);
            let position = &novelty.known.position;
            explorer_state.offer(position, GamesReaching::of(position, novelty.known.top.iter()));
            return Ok(current.show_cursor().and(ExplorerReply::Novelty(novelty)));
        }
    };
    Ok(Reply::of(found))
}

pub(super) fn prepare(
    session: &mut Session,
    games: Selection,
) -> Result<Preparation, CommandError> {
    let Session { current, explorer_state, .. } = session;
    current.require_position()?;
    let (player, side) = games.query.player().ok_or(CommandError::NoPlayer)?;
    let (line, filter) = (current.line(), explorer_state.explorer.selection());
    let query = filter.query.for_player(player, side.or(explorer_state.explorer.side()));
    let (query, limit) = (query.and(games.query.clone()), games.limit.or(filter.limit));
    let theirs = explorer_state.explorer.narrowed(Selection { query, limit, ..filter.clone() })?;
    let report = Preparation::of(&theirs, player, &line)?;
    explorer_state.offer(&line.end, report.recent_games());
    session.offer_rows(report.rows());
    Ok(report)
}

pub(super) fn use_database(session: &mut Session, path: &Path) -> CommandResult {
    let (explorer, notices) =
        reading(|notices| Explorer::of_path(path, session.file_options(), notices))?;
    // With no file open, `find` and `game` go to the database.
    if session.collection.file().is_none() && Explorer::is_database(path) {
        session.collection = CollectionState::of(Collection::load(path, session.file_options())?.0);
    }
    session.explorer_state.use_games(path, explorer);
    Ok(Reply::default().and_each(notices).and(Message::ExplorerSource(path.to_owned())))
}

fn top(session: &mut Session, row: NonZeroUsize) -> CommandResult {
    let (explorer_state, index) = (&mut session.explorer_state, row.get() - 1);
    let is_listed = explorer_state
        .list
        .as_ref()
        .is_some_and(|list| list.position == *session.current.position());
    let listed = match is_listed {
        true => explorer_state.listed(index)?,
        false => explorer_state
            .explore(&session.current)?
            .top
            .into_iter()
            .nth(index)
            .ok_or(CommandError::NoSuchTopGame)?,
    };
    open(session, &listed)
}

/// Opens one of the explorer's games in the position that it was listed for. The user's own game
/// is set aside.
pub(super) fn open(session: &mut Session, listed: &ListedGame) -> CommandResult {
    let game = session.explorer_state.explorer.game(listed)?;
    let is_first = session.set_aside.is_none() && !session.current.is_exercise;
    if session.set_aside.is_some() && session.is_unsaved() {
        session.confirm(Question::Discard)?;
    }
    let is_work = session.is_unsaved() && !is_search(session, &game);
    let blank = CurrentGame::new(Game::default(), session.side());
    let current = std::mem::replace(&mut session.current, blank);
    let own = session.set_aside.take().or(is_first.then_some(SetAsideGame { current, is_work }));
    session.start(game);
    session.set_aside = own;
    Ok(present(session, None, Some(listed.ply))
        .and_each(is_first.then_some(StudyMessage::GameSetAside)))
}

pub(super) fn confirm_leaving_search(session: &Session, found: &Game) -> Result<(), CommandError> {
    match is_search(session, found) {
        true => session.confirm_dropping_set_aside(),
        false => session.confirm_leaving(),
    }
}

/// A few bare moves that only led to the position which was sought are no work to be asked about.
/// Nor are more, if the game that is `found` reaches their end too.
fn is_search(session: &Session, found: &Game) -> bool {
    const FEW_PLIES: u32 = 20;
    let (game, end) = (session.game(), session.game().end_of(Game::START));
    let is_plain = |node| game.comments(node).next().is_none() && game.nags(node).is_empty();
    let is_bare = game.nodes().count() == game.ply(end) as usize
        && game.played_line().all(is_plain)
        && game.known_tag("White").is_none()
        && session.current.locations.is_empty();
    let is_found = || found.positions().any(|position| position.repeats(game.position(end)));
    is_bare && (game.ply(end) <= FEW_PLIES || is_found())
}

fn find_opening(session: &mut Session, words: String) -> CommandResult {
    let found = openings::search(&words);
    let board = set_up(session, *found.first().ok_or(CommandError::NoSuchOpening(words))?)?;
    session.explorer_state.openings.clone_from(&found);
    Ok(Reply::default()
        .and_each((found.len() > 1).then_some(ExplorerReply::Openings(found)))
        .then(board))
}

fn set_up(session: &mut Session, opening: openings::Opening) -> CommandResult {
    session.confirm_leaving()?;
    let mut game = Game::default();
    let end = opening.moves().into_iter().fold(Game::START, |node, mv| game.follow(node, mv));
    session.start(game);
    session.current.cursor = end;
    Ok(session.current.show_cursor())
}
