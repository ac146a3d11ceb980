//! Showing the game.

use plycheck_chess::{Color, Square};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_query::openings;

use super::CommandResult;
use crate::command::LookCommand;
use crate::current_game::CurrentGame;
use crate::reply::{
    BoardView, CommandError, GameOverview, HistoryMove, Message, Notation, Reply, ReplyPart,
    VariationSummary,
};

/// How many half-moves of a continuation are listed.
const SHOWN_PLIES: usize = 6;

pub(super) fn run(current: &mut CurrentGame, command: LookCommand) -> CommandResult {
    let game = &current.game;
    Ok(Reply::of(match command {
        LookCommand::Board => ReplyPart::Board(current.view()),
        LookCommand::Flip => {
            current.side = !current.side;
            ReplyPart::Redraw(current.view())
        }
        LookCommand::Moves(square) => return legal_moves(current, square),
        LookCommand::Fen => {
            current.require_position().map(|()| ReplyPart::Text(current.position().fen()))?
        }
        LookCommand::Pgn => ReplyPart::Text(game.to_string()),
        LookCommand::History => history(game, current.cursor),
        LookCommand::Read { is_whole } => Notation::of(game, current.cursor, is_whole).into(),
        LookCommand::Status => return Ok(Reply::of(current.status()).and(overview(current))),
        LookCommand::Variations => ReplyPart::Variations(
            game.children(current.cursor).map(|node| alternative(game, node)).collect(),
        ),
        LookCommand::Tags(None) => {
            ReplyPart::Tags(game.tags().map(|(name, value)| (name.into(), value.into())).collect())
        }
        LookCommand::Tags(Some(name)) => match game.tag(&name) {
            Some(value) => ReplyPart::Text(value.to_owned()),
            None => return Err(CommandError::NoSuchTag(name)),
        },
        LookCommand::Comments => match game.comments(current.cursor).collect::<Vec<_>>() {
            comments if comments.is_empty() => Message::NoComment.into(),
            comments => ReplyPart::Text(comments.join("\n")),
        },
        LookCommand::Verify => {
            current.drop_pending_line();
            let report = current.game.check();
            let findings = report.findings.into_iter().map(|(_, finding)| finding).collect();
            let findings = Reply::of(ReplyPart::Findings(findings));
            return Ok(findings.and(Message::Checked(report.status, report.plies)));
        }
    }))
}

fn legal_moves(current: &CurrentGame, square: Option<Square>) -> CommandResult {
    current.require_position()?;
    let position = *current.position();
    let mut moves = position.legal_moves();
    moves.retain(|mv| square.is_none_or(|square| mv.from() == square));
    let board = match square {
        None if moves.is_empty() => return Ok(Reply::of(current.status())),
        Some(square) if !position.ours().contains(square) => {
            return Err(CommandError::NoPiece(position.turn(), square));
        }
        Some(_) if !moves.is_empty() => {
            let marked = moves.iter().map(|mv| mv.to()).collect();
            Reply::of(ReplyPart::Redraw(BoardView { marked, ..current.view() }))
        }
        _ => Reply::default(),
    };
    Ok(board.and(ReplyPart::LegalMoves(position, square, moves)))
}

fn history(game: &Game, cursor: NodeId) -> ReplyPart {
    let (mut played, mut unplayed) = (Vec::new(), Vec::new());
    for node in game.path(cursor).into_iter().chain(game.continuation(cursor)) {
        let before = game.before(node);
        match game.move_at(node) {
            Some(mv) => played.push(HistoryMove {
                number: before.move_number(),
                side: before.turn(),
                text: before.san(mv) + &game.glyphs(node),
                is_current: node == cursor,
            }),
            None => unplayed.push(game.label(node)),
        }
    }
    ReplyPart::History(played, unplayed)
}

fn alternative(game: &Game, node: NodeId) -> VariationSummary {
    let line = std::iter::once(node).chain(game.continuation(node)).take(SHOWN_PLIES);
    let moves = match game.is_playable(node) {
        true => game.before(node).numbered_line(line.map_while(|node| game.move_at(node))),
        false => game.label(node),
    };
    VariationSummary { node, moves }
}

fn overview(current: &CurrentGame) -> GameOverview {
    let (game, position, location) = (&current.game, current.position(), current.locations.first());
    GameOverview {
        title: game.title(),
        result: game.result(),
        label: current.label(),
        opening: openings::at(game, current.cursor),
        material: plycheck_study::material_lead(position, Color::White),
        quiet_plies: position.halfmove_clock(),
        file: location.map(|location| location.path.clone()),
        is_changed: location.is_some_and(|location| location.lacks_changes_to(game)),
    }
}
