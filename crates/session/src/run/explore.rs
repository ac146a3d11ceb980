//! Asking the explorer.

use std::num::NonZeroUsize;
use std::path::Path;

use plycheck_database::explorer::{Explorer, GamesReaching, ListedGame};
use plycheck_io::Notices;
use plycheck_pgn::game::Game;
use plycheck_query::{Selection, openings};
use plycheck_study::novelty::Novelty;
use plycheck_study::opening_tree::OpeningTree;
use plycheck_study::prepare::Preparation;

use super::Ran;
use super::enter::present;
use crate::command::ExploreCommand;
use crate::reply::{Explored, News, Refusal, Reply};
use crate::session::Session;
use crate::shelf::{Collection, GameShelf};

pub(super) fn run(session: &mut Session, command: ExploreCommand) -> Ran {
    let Session { sheet, exploring, .. } = session;
    let found = match command {
        ExploreCommand::Show => {
            exploring.list = None;
            Explored::Position(exploring.explore(sheet)?)
        }
        ExploreCommand::Follow(follows) => {
            exploring.follows = follows;
            let board = if follows { sheet.arrive() } else { Reply::default() };
            return Ok(board.then(exploring.following(sheet)));
        }
        ExploreCommand::Filter(selection) => {
            sheet.require_position()?;
            exploring.explorer = exploring.explorer.narrowed(selection)?;
            return run(session, ExploreCommand::Show);
        }
        ExploreCommand::Top(row) => return top(session, row),
        ExploreCommand::Tree(plies) => {
            let side = exploring.explorer.side().unwrap_or(sheet.position().turn());
            Explored::Tree(OpeningTree::grow(
                &mut exploring.explorer,
                sheet.position(),
                plies,
                side,
            )?)
        }
        ExploreCommand::NameOpening => {
            return Ok(Reply::of(News::Opening(openings::at(&sheet.game, sheet.cursor))));
        }
        ExploreCommand::FindOpening(words) => return find_opening(session, words),
        ExploreCommand::PickOpening(number) => {
            let opening = *exploring.openings.get(number.get() - 1).ok_or(Refusal::NoSuchLine)?;
            return set_up(session, opening);
        }
        ExploreCommand::Prepare(games) => Explored::Player(prepare(session, games)?),
        ExploreCommand::Novelty => {
            let novelty = Novelty::of(&mut exploring.explorer, &sheet.game)?;
            sheet.go_to_ply(novelty.ply);
            let position = &novelty.known.position;
            exploring.offer(position, GamesReaching::of(position, novelty.known.top.iter()));
            return Ok(sheet.arrive().and(Explored::Novelty(novelty)));
        }
    };
    Ok(Reply::of(found))
}

pub(super) fn prepare(session: &mut Session, games: Selection) -> Result<Preparation, Refusal> {
    let Session { sheet, exploring, .. } = session;
    sheet.require_position()?;
    let (player, side) = games.query.player().ok_or(Refusal::NoPlayer)?;
    let (line, filter) = (sheet.game.line_to(sheet.cursor), exploring.explorer.selection());
    let query = filter.query.for_player(player, side.or(exploring.explorer.side()));
    let (query, limit) = (query.and(games.query.clone()), games.limit.or(filter.limit));
    let theirs = exploring.explorer.narrowed(Selection { query, limit, ..filter.clone() })?;
    let report = Preparation::of(&theirs, player, &line)?;
    exploring.offer(&line.end, report.recent_games());
    Ok(report)
}

pub(super) fn use_database(session: &mut Session, path: &Path) -> Ran {
    let mut notices = Notices::default();
    let explorer = match Explorer::of_path(path, session.settings.options, &mut notices) {
        Err(_) if notices.0.iter().any(|notice| notice.is_failure()) => {
            return Err(Refusal::Unreadable(notices.0));
        }
        explorer => explorer?,
    };
    // With no file open, `find` and `game` go to the database.
    if session.shelf.file().is_none() && Explorer::is_database(path) {
        session.shelf = GameShelf::of(Collection::load(path, session.settings.options)?.0);
    }
    session.exploring.use_games(path, explorer);
    Ok(Reply::default().and_each(notices.0).and(News::Exploring(path.to_owned())))
}

fn top(session: &mut Session, row: NonZeroUsize) -> Ran {
    let (exploring, index) = (&mut session.exploring, row.get() - 1);
    let is_listed =
        exploring.list.as_ref().is_some_and(|list| list.position == *session.sheet.position());
    let listed = match is_listed {
        true => exploring.listed(index)?,
        false => exploring
            .explore(&session.sheet)?
            .top
            .into_iter()
            .nth(index)
            .ok_or(Refusal::NoSuchTopGame)?,
    };
    open(session, &listed)
}

/// Opens one of the explorer's games in the position that it was listed for.
pub(super) fn open(session: &mut Session, listed: &ListedGame) -> Ran {
    let game = session.exploring.explorer.game(listed)?;
    confirm_leaving_search(session, &game)?;
    session.start(game);
    Ok(present(session, None, Some(listed.ply)))
}

/// A few bare moves that only led to the position which was sought are no work to be asked about.
/// Nor are more, if the game that is `found` reaches their end too.
pub(super) fn confirm_leaving_search(session: &Session, found: &Game) -> Result<(), Refusal> {
    const FEW_PLIES: u32 = 20;
    let (game, end) = (session.game(), session.game().end_of(Game::START));
    let is_plain = |node| game.comments(node).next().is_none() && game.nags(node).is_empty();
    let is_bare = game.nodes().count() == game.ply(end) as usize
        && game.played_line().all(is_plain)
        && game.known_tag("White").is_none()
        && session.sheet.homes.is_empty();
    let is_found = || found.positions().any(|position| position.repeats(game.position(end)));
    if is_bare && (game.ply(end) <= FEW_PLIES || is_found()) {
        Ok(())
    } else {
        session.confirm_leaving()
    }
}

fn find_opening(session: &mut Session, words: String) -> Ran {
    let found = openings::search(&words);
    let board = set_up(session, *found.first().ok_or(Refusal::NoSuchOpening(words))?)?;
    session.exploring.openings.clone_from(&found);
    Ok(Reply::default()
        .and_each((found.len() > 1).then_some(Explored::Openings(found)))
        .then(board))
}

fn set_up(session: &mut Session, opening: openings::Opening) -> Ran {
    session.confirm_leaving()?;
    let mut game = Game::default();
    let end = opening.moves().into_iter().fold(Game::START, |node, mv| game.follow(node, mv));
    session.start(game);
    session.sheet.cursor = end;
    Ok(session.sheet.arrive())
}
