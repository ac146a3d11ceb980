//! What the players and the arbiter do besides moving.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use plycheck_chess::{Color, Outcome, Position};
use plycheck_pgn::finding::Code;
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::replay::winnable::{self, Winnability};
use plycheck_study::engine::Level;

use super::{CommandResult, let_opponent_answer, pairing};
use crate::command::{EnteredResult, GivenMove, PlayerCommand};
use crate::current_game::{ChangeScope, read_move};
use crate::reply::{Change, CommandError, Message, Question, Reply, ReplyPart, Termination};
use crate::session::Session;

pub(super) fn run(session: &mut Session, command: PlayerCommand) -> CommandResult {
    use PlayerCommand::{Claim, Flag, Lots, Offer, Resign};
    if matches!(command, Lots(_) | Resign | Flag(_) | Offer | Claim(_) | PlayerCommand::Result(_)) {
        session.require_no_exercise()?;
    }
    match command {
        PlayerCommand::New(start) => pairing::new_game(session, start),
        PlayerCommand::Pairing(head) => pairing::pair(session, &head),
        PlayerCommand::Lots(names) => Ok(Reply::of(lots(session, names))),
        PlayerCommand::Resign => {
            let loser = session.resigning_side();
            lose(session, loser, Change::Resignation, Termination::Resigned(loser))
        }
        PlayerCommand::Flag(side) => {
            let loser = side.unwrap_or(session.position().turn());
            lose(session, loser, Change::FlagFall, Termination::FlagFell(loser))
        }
        PlayerCommand::Offer => offer(session),
        PlayerCommand::Accept => {
            session.current.offer.ok_or(CommandError::NoOffer)?;
            session.current.require_game_in_progress()?;
            Ok(session.current.end_game(Change::Agreement, Termination::Agreed, Outcome::Draw))
        }
        PlayerCommand::Decline => {
            let offerer = session.current.offer.ok_or(CommandError::NoOffer)?;
            session
                .current
                .change(Change::DrawDeclined, ChangeScope::Result, |current| current.offer = None);
            Ok(Reply::of(Message::Declined(!offerer)))
        }
        PlayerCommand::Claim(declared) => claim(session, declared.as_ref()),
        PlayerCommand::Result(score) => Ok(set_score(session, score)),
        PlayerCommand::Winnable => {
            session.current.require_position()?;
            session.current.require_standard("the search for a mate")?;
            Ok(prospects(*session.position(), &session.settings.interrupt))
        }
        PlayerCommand::Language(language) => {
            session.settings.options.language = language;
            session.settings.is_language_only_typed = false;
            Ok(Reply::of(Message::Language(language)))
        }
    }
}

fn lots(session: &mut Session, names: Option<[String; 2]>) -> Message {
    let (game, swaps) = (&session.current.game, session.random.bool());
    let tagged =
        || Some([game.known_tag("White")?.to_owned(), game.known_tag("Black")?.to_owned()]);
    let Some(mut names) = names.or_else(tagged) else {
        return Message::Lot(if swaps { Color::Black } else { Color::White });
    };
    names.rotate_left(usize::from(swaps));
    let mut edited = game.clone();
    pairing::assign_colours(&mut edited, &names);
    session.current.retag(Change::Lots, edited);
    Message::Lots(names)
}

/// A game that came with a result is not decided again without a question.
fn require_undecided(session: &Session) -> Result<(), CommandError> {
    session.current.require_game_in_progress()?;
    let recorded = session.current.closing_result();
    recorded.map_or(Ok(()), |result| session.confirm(Question::ReplaceResult(result)))
}

/// The game is lost by `loser`, unless the other side cannot mate (Articles 5.1.2 and 6.9), or the
/// Laws have made it a draw already, noticed or not.
fn lose(session: &mut Session, loser: Color, change: Change, how: Termination) -> CommandResult {
    session.current.require_game_in_progress()?;
    let line = session.current.line();
    let earlier = line.first_ending(session.game().laws(), 0);
    let is_drawn = earlier.is_some() || winnable::cannot_mate(session.position(), !loser);
    let result = if is_drawn { Outcome::Draw } else { Outcome::Win(!loser) };
    if session.game().result() != result {
        require_undecided(session)?;
    }
    let how = match (earlier, how) {
        (None, _) => how,
        (Some((_, ending)), Termination::FlagFell(_)) => Termination::DrawnBeforeFlag(ending),
        (Some((_, ending)), _) => Termination::DrawnBeforeResignation(ending),
    };
    let ended = earlier.map(|(ply, _)| Message::EndedAt(line.when(ply)));
    Ok(session.current.end_game(change, how, result).and_each(ended))
}

fn offer(session: &mut Session) -> CommandResult {
    require_undecided(session)?;
    let (current, position) = (&session.current, session.position());
    let is_whole_game = current.game.tag("FEN").is_none() || position.is_chess960();
    if position.move_number() < 2 && is_whole_game {
        return Err(CommandError::TooEarlyToAgree);
    }
    if session.opponent().is_none_or(|(_, side)| side == position.turn()) {
        let offer = Some(!position.turn());
        session
            .current
            .change(Change::DrawOffer, ChangeScope::Result, |current| current.offer = offer);
        return Ok(Reply::of(session.status()));
    }
    Ok(match Level::accepts_draw(&current.line(), session.tablebases()) {
        true => {
            session.current.end_game(Change::Agreement, Termination::ComputerAgreed, Outcome::Draw)
        }
        false => Reply::of(Message::ComputerDeclined),
    })
}

fn claim(session: &mut Session, declared: Option<&GivenMove>) -> CommandResult {
    session.current.require_not_over()?;
    let language = session.settings.options.language;
    let declared =
        declared.map(|given| read_move(session.position(), given, language)).transpose()?;
    match session.current.closing_result() {
        Some(result) if declared.is_some() => session.confirm(Question::Extend(result))?,
        Some(result @ Outcome::Win(_)) if session.current.claim_without_move().is_some() => {
            session.confirm(Question::ReplaceResult(result))?;
        }
        _ => {}
    }
    Ok(session.current.rule_on_claim(declared).then(let_opponent_answer(session)))
}

fn set_score(session: &mut Session, score: EnteredResult) -> Reply {
    let (old, result) = (session.game().result(), score.outcome());
    let mut edited = session.game().clone();
    score.record(&mut edited);
    session.current.retag(Change::Result(result), edited);
    const DOUBTS: &[Code] =
        &[Code::ResultContradictsBoard, Code::WinnerCannotMate, Code::PlayAfterEnd];
    let doubts = session.current.findings_of(DOUBTS);
    let forfeit = session.game().forfeit().map(Message::Forfeited);
    Reply::of(Message::ResultSet(old, result)).and_each(forfeit).and(ReplyPart::Findings(doubts))
}

fn prospects(position: Position, stop: &AtomicBool) -> Reply {
    let mut reply = Reply::default();
    for side in Color::ALL {
        // The solver cannot be stopped, so an interrupted search is left to finish unheard.
        let (sender, receiver) = channel();
        std::thread::spawn(move || sender.send(winnable::winnability(&position, side)));
        let prospect = loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) if stop.load(Ordering::Relaxed) => {
                    return reply.and(Message::SearchStopped(side));
                }
                Err(RecvTimeoutError::Timeout) => {}
                found => break found.unwrap_or(Winnability::Undecided),
            }
        };
        reply = reply.and(Message::Prospect(position, side, prospect));
    }
    reply
}
