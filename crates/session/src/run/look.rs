//! Showing the game.

use plycheck_chess::{Color, Square};
use plycheck_pgn::game::{Game, NodeId};
use plycheck_query::openings;

use super::Ran;
use crate::command::LookCommand;
use crate::reply::{Alternative, BoardView, News, Overview, Refusal, Reply, ReplyPart, SheetMove};
use crate::sheet::Scoresheet;

/// How many half-moves of a continuation are listed.
const SHOWN_PLIES: usize = 6;

pub(super) fn run(sheet: &mut Scoresheet, command: LookCommand) -> Ran {
    let game = &sheet.game;
    Ok(Reply::of(match command {
        LookCommand::Board => ReplyPart::Board(sheet.view()),
        LookCommand::Flip => {
            sheet.side = !sheet.side;
            ReplyPart::Redraw(sheet.view())
        }
        LookCommand::Moves(square) => return legal_moves(sheet, square),
        LookCommand::Fen => {
            sheet.require_position().map(|()| ReplyPart::Text(sheet.position().fen()))?
        }
        LookCommand::Pgn => ReplyPart::Text(game.to_string()),
        LookCommand::History => history(game, sheet.cursor),
        LookCommand::Status => return Ok(Reply::of(sheet.standing()).and(overview(sheet))),
        LookCommand::Variations => ReplyPart::Variations(
            game.children(sheet.cursor).map(|node| alternative(game, node)).collect(),
        ),
        LookCommand::Tags(None) => {
            ReplyPart::Tags(game.tags().map(|(name, value)| (name.into(), value.into())).collect())
        }
        LookCommand::Tags(Some(name)) => match game.tag(&name) {
            Some(value) => ReplyPart::Text(value.to_owned()),
            None => return Err(Refusal::NoSuchTag(name)),
        },
        LookCommand::Comments => match game.comments(sheet.cursor).collect::<Vec<_>>() {
            comments if comments.is_empty() => News::NoComment.into(),
            comments => ReplyPart::Text(comments.join("\n")),
        },
        LookCommand::Verify => {
            sheet.drop_held_line();
            let report = sheet.game.check();
            let findings = report.findings.into_iter().map(|(_, finding)| finding).collect();
            let findings = Reply::of(ReplyPart::Findings(findings));
            return Ok(findings.and(News::Checked(report.status, report.plies)));
        }
    }))
}

fn legal_moves(sheet: &Scoresheet, square: Option<Square>) -> Ran {
    sheet.require_position()?;
    let position = *sheet.position();
    let mut moves = position.legal_moves();
    moves.retain(|mv| square.is_none_or(|square| mv.from() == square));
    let board = match square {
        None if moves.is_empty() => return Ok(Reply::of(sheet.standing())),
        Some(square) if !position.ours().contains(square) => {
            return Err(Refusal::NoPiece(position.turn(), square));
        }
        Some(_) if !moves.is_empty() => {
            let marked = moves.iter().map(|mv| mv.to()).collect();
            Reply::of(ReplyPart::Redraw(BoardView { marked, ..sheet.view() }))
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
            Some(mv) => played.push(SheetMove {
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

fn alternative(game: &Game, node: NodeId) -> Alternative {
    let line = std::iter::once(node).chain(game.continuation(node)).take(SHOWN_PLIES);
    let moves = match game.is_playable(node) {
        true => game.before(node).numbered_line(line.map_while(|node| game.move_at(node))),
        false => game.label(node),
    };
    Alternative { node, moves }
}

fn overview(sheet: &Scoresheet) -> Overview {
    let (game, position, home) = (&sheet.game, sheet.position(), sheet.homes.first());
    Overview {
        title: game.title(),
        result: game.result(),
        label: sheet.label(),
        opening: openings::at(game, sheet.cursor),
        material: plycheck_study::material_lead(position, Color::White),
        quiet_plies: position.halfmove_clock(),
        file: home.map(|home| home.path.clone()),
        is_changed: home.is_some_and(|home| home.lacks_changes_to(game)),
    }
}
