//! Starting one game after another of the same event.

use plycheck_chess::{Color, Outcome, Position};
use plycheck_event::RoundLabel;
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::TagName;
use plycheck_pgn::internal::GameExt;
use plycheck_query::matching::{Player, fold};

use super::CommandResult;
use crate::collection::GameFile;
use crate::command::{Pairing, StartingPoint};
use crate::current_game::ChangeScope;
use crate::reply::{Change, CommandError, Message, Question};
use crate::session::Session;

/// The tags that all games of a round share.
const EVENT_TAGS: [&str; 10] = [
    "Event",
    "Site",
    "Date",
    "EventDate",
    "EventType",
    "EventRounds",
    "EventCountry",
    "Section",
    "Stage",
    "TimeControl",
];
/// The tags that follow a player from game to game, after `White` or `Black`.
const PLAYER_TAGS: [&str; 4] = ["Elo", "Title", "FideId", "Team"];

pub(super) fn new_game(session: &mut Session, start: StartingPoint) -> CommandResult {
    let (position, message) = match start {
        StartingPoint::Standard | StartingPoint::Blank => (Position::default(), Message::NewGame),
        StartingPoint::Chess960(number) => {
            let number = number.unwrap_or_else(|| session.random.u16(..960));
            (
                Position::chess960(number).ok_or(CommandError::NoSuchArray)?,
                Message::NewChess960(number),
            )
        }
        StartingPoint::Variant(variant) => {
            (Position::start_of(variant), Message::NewVariant(variant))
        }
        StartingPoint::SetUp(position) => (position, Message::NewPosition),
    };
    session.confirm_leaving()?;
    let mut game = Game::new(position);
    // A set-up position is no game of the event.
    if matches!(
        start,
        StartingPoint::Standard | StartingPoint::Chess960(_) | StartingPoint::Variant(_)
    ) {
        keep_event(session.game(), &mut game);
    }
    let event = game.known_tag("Event").map(|event| match game.known_tag("Round") {
        Some(round) => Message::SameEvent(format!("{event}, round {round}")),
        None => Message::SameEvent(event.to_owned()),
    });
    session.start(game);
    session.current.side = Color::White;
    Ok(session.current.show_cursor().and(message).and_each(event))
}

fn keep_event(last: &Game, game: &mut Game) {
    // A broadcast gives each game a link, and an Event with the players' names.
    let white = last.known_tag("White").filter(|name| name.len() > 3);
    let is_shared =
        |value: &&str| !value.contains("://") && white.is_none_or(|name| !value.contains(name));
    for name in EVENT_TAGS {
        if let Some(value) = last.known_tag(name).filter(is_shared) {
            game.set_tag(name, value);
        }
    }
    if let Some(round) = round_of(last) {
        game.set_tag("Round", &round.to_string());
    }
}

/// 3 for `3.14`.
fn round_of(game: &Game) -> Option<u32> {
    RoundLabel::parse(game.known_tag("Round"), None).number
}

pub(super) fn pair(session: &mut Session, head: &Pairing) -> CommandResult {
    let known = session.collection.players();
    let [white, black] = head.players.each_ref().map(|name| complete(name, &known));
    let names = [white?, black?];
    let (current, file) = (&session.current, session.collection.file());
    let round = head.round.or(round_of(&current.game));

    // Moves that were typed before their heading belong to it.
    let is_named = current.game.known_tag("White").is_some();
    let goes_on = session.activity.is_none()
        && current.locations.is_empty()
        && (current.is_unsaved() || current.game.tag("FEN").is_some())
        && !(is_named && (current.game.next(Game::START).is_some() || current.is_unsaved()));
    let twin = file.zip(round.zip(head.board)).and_then(|(file, (round, board))| {
        let index = file.all_tags().position(|head| {
            RoundLabel::parse(Some(&head.named("Round")), Some(&head.named("Board")))
                .is_at(round, board)
        })?;
        Some((file, index, file.game(index).ok()?))
    });
    // The games of one event have the same rules.
    let start = Position::start_of(current.position().variant());
    let mut game = if goes_on { current.game.clone() } else { Game::new(start) };
    let is_discarding = !goes_on && current.is_unsaved();
    let form = match twin {
        Some((_, index, ref other)) if !is_form_for(other, &names, goes_on.then_some(&game)) => {
            session.confirm(match is_discarding {
                true => Question::SecondSheetAndDiscard(index + 1),
                false => Question::SecondSheet(index + 1),
            })?;
            None
        }
        form => form,
    };
    if !goes_on {
        session.confirm_leaving()?;
        game = form.as_ref().map_or(game, |(.., form)| Game::new(*form.position(Game::START)));
        keep_event(&current.game, &mut game);
        if round_of(&current.game).is_some_and(|last| Some(last) != round) {
            game.retain_tags(|name| name != "Date");
        }
    }
    let blank = (!goes_on).then(|| game.clone());
    let location = form.map(|(file, index, form)| {
        for (name, value) in form.tags().filter(|&tag| tag != ("Result", "*")) {
            let is_set = name == "Result" && game.result() != Outcome::Unknown;
            if form.known_tag(name).is_some() && !is_set {
                game.set_tag(name, value);
            }
        }
        game.adopt_notes(Game::START, &form, Game::START);
        file.location(index, &form)
    });
    match (round, head.board) {
        _ if location.is_some() => true,
        (Some(round), Some(board)) => game.set_tag("Round", &format!("{round}.{board}")),
        (None, Some(board)) => game.set_tag("Board", &board.to_string()),
        (_, None) => true,
    };
    for (side, name) in Color::ALL.into_iter().zip(&names) {
        set_player(&mut game, side, name, file);
    }
    if let Some(blank) = blank {
        session.start(blank);
    }
    let current = &mut session.current;
    head.score.into_iter().for_each(|score| score.record(&mut game));
    let message =
        Message::Paired(game.known_tag("Round").map(Into::into), game.title(), game.result());
    let forfeit = game.forfeit().map(Message::Forfeited);
    let scope = if location.is_some() { ChangeScope::GameAndFiles } else { ChangeScope::Game };
    current.change(Change::Pairing, scope, |current| {
        current.game = game;
        current.locations.extend(location);
    });
    // A whole name is taken to be meant; part of one was probably to be completed.
    let is_partial =
        |name: &String| !name.contains([',', ' ']) || name.starts_with(char::is_lowercase);
    let strangers = names
        .into_iter()
        .filter(|name| is_partial(name) && !known.is_empty() && !known.contains(name));
    Ok(current
        .show_cursor()
        .and(message)
        .and_each(forfeit)
        .and_each(strangers.map(Message::NewName)))
}

/// Whether a pairing program has left `game` to be filled in for these players, with the moves that
/// are `typed` already.
fn is_form_for(game: &Game, names: &[String; 2], typed: Option<&Game>) -> bool {
    let has_name = |side: Color| {
        game.known_tag(&side.to_string()).is_none_or(|name| name == names[side as usize])
    };
    let starts_alike = |typed: &Game| typed.position(Game::START) == game.position(Game::START);
    game.next(Game::START).is_none()
        && Color::ALL.into_iter().all(has_name)
        && typed.is_none_or(starts_alike)
}

/// The one known player whom `typed` stands for, or else `typed` itself.
fn complete(typed: &str, known: &[String]) -> Result<String, CommandError> {
    let (folded, player) = (fold(typed), typed.parse::<Player>().ok());
    let tests: [&dyn Fn(&String) -> bool; 3] = [
        &|name| fold(name) == folded,
        &|name| player.as_ref().is_some_and(|player| player.matches(name)),
        // A name with a capital is meant as it stands: Lee is not short for Leeson.
        &|name| typed.starts_with(char::is_lowercase) && fold(name).starts_with(&folded),
    ];
    for test in tests {
        match known.iter().filter(|name| test(name)).cloned().collect::<Vec<_>>().as_slice() {
            [] => {}
            [only] => return Ok(only.clone()),
            several => {
                let some = several.iter().take(6).cloned().collect();
                return Err(CommandError::WhichPlayer(typed.to_owned(), some));
            }
        }
    }
    Ok(typed.to_owned())
}

/// Names a player, with the rating and title that they have in their last game of the file.
fn set_player(game: &mut Game, side: Color, name: &str, file: Option<&GameFile>) {
    if game.tag(&side.to_string()) == Some(name) {
        return;
    }
    // A rating that was typed before any name is this player's.
    let was_taken = game.known_tag(&side.to_string()).is_some();
    game.set_tag(&side.to_string(), name);
    let theirs = file.into_iter().flat_map(GameFile::all_tags).filter_map(|head| {
        let had = Color::ALL
            .into_iter()
            .find(|had| head.get(had.pick(TagName::White, TagName::Black)) == name)?;
        Some(PLAYER_TAGS.map(|tag| head.named(&format!("{had}{tag}"))))
    });
    for (tag, value) in PLAYER_TAGS.into_iter().zip(theirs.last().unwrap_or_default()) {
        let tag = format!("{side}{tag}");
        game.retain_tags(|other| other != tag || !was_taken);
        if !value.is_empty() && game.known_tag(&tag).is_none() {
            game.set_tag(&tag, &value);
        }
    }
}

/// Gives the colours to `names`. Players who change sides take their ratings and titles along.
pub(super) fn assign_colours(game: &mut Game, names: &[String; 2]) {
    let before = game.clone();
    for (side, name) in Color::ALL.into_iter().zip(names) {
        set_player(game, side, name, None);
        if before.tag(&(!side).to_string()) == Some(name) {
            for tag in PLAYER_TAGS {
                let value = before.tag(&format!("{}{tag}", !side));
                value
                    .into_iter()
                    .for_each(|value| _ = game.set_tag(&format!("{side}{tag}"), value));
            }
        }
    }
}
