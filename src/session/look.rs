//! Looking at the game, annotating it and checking it.

use super::commands::{Command, command};
use super::{Answer, Block, Reply, Session, number, split_word};
use crate::check::{Options, Status};
use crate::chess::{Color, Role, Square};
use crate::finding::{Code, Severity, Suggestion};
use crate::game::Game;
use crate::notation::{count, piece_on};
use crate::openings::names;
use crate::pgn::{Place, printable, token};
use crate::reader::Record;
use crate::render::{Table, View};

pub(super) const COMMANDS: &[Command] = &[
    command("board", "Draw the board", "board", |session, _| {
        Ok(Reply::default().and(Block::Board(session.view())))
    }),
    command("flip", "Turn the board round", "flip", |session, _| {
        session.side = !session.side;
        Ok(Reply::default().and(Block::Redraw(session.view())))
    }),
    command(
        "moves [SQUARE]",
        "List the legal moves, or show those of one piece",
        "moves g1",
        moves,
    ),
    command("fen", "Print the position as a FEN", "fen", |session, _| {
        session.require_position()?;
        Ok(Reply::text(session.position().fen()))
    }),
    command("pgn", "Print the game as PGN", "pgn", |session, _| {
        Ok(Reply::text(session.game.to_string()))
    }),
    command("history", "List the moves of this line like a scoresheet", "history", history),
    command("status", "Say how the game stands", "status", status),
    command(
        "tag [NAME [VALUE]]",
        "List the tags, show one or set one; the value - removes it",
        "tag White Polgar, Judit",
        tag,
    ),
    command(
        "comment [TEXT]",
        "Comment on the last move played, or show its comments; - removes them",
        "comment A new idea.",
        comment,
    ),
    command(
        "nag GLYPH",
        "Mark the last move played with !, ?!, +-, $14 and so on; - removes the marks",
        "nag !?",
        nag,
    ),
    command("verify", "Run every check of `plycheck verify` on this game", "verify", verify),
    command(
        "fix [N]",
        "Apply a repair that `verify` suggests for the first broken move",
        "fix 1",
        fix,
    ),
];

fn moves(session: &mut Session, text: &str) -> Answer {
    session.require_position()?;
    let position = session.position();
    let square: Option<Square> = (!text.is_empty()).then(|| text.parse()).transpose()?;
    let mut moves = position.legal_moves();
    moves.retain(|mv| square.is_none_or(|square| mv.from() == square));
    let mut table = Table::new(&["", ""]);
    for role in Role::ALL {
        let mut names: Vec<String> =
            moves.iter().filter(|mv| mv.role() == role).map(|&mv| position.san(mv)).collect();
        names.sort();
        names.chunks(12).enumerate().for_each(|(row, names)| {
            table.row([if row == 0 { role.name() } else { "" }.into(), names.join(" ")])
        });
    }
    Ok(match square {
        None if moves.is_empty() => Reply::text(session.status()),
        None => Reply::default().and(Block::Table(table)),
        Some(square) if !position.ours().contains(square) => {
            return Err(format!("{} has no piece on {square}", position.turn()).into());
        }
        Some(square) if moves.is_empty() => {
            Reply::text(format!("There is no legal move for {}.", piece_on(position, square)))
        }
        Some(_) => {
            let view = View { marked: moves.iter().map(|mv| mv.to()).collect(), ..session.view() };
            Reply::default().and(Block::Redraw(view)).and(Block::Table(table))
        }
    })
}

fn history(session: &mut Session, _: &str) -> Answer {
    let (game, cursor) = (&session.game, session.cursor);
    let (mut rows, mut unplayed): (Vec<[String; 3]>, Vec<String>) = (Vec::new(), Vec::new());
    for node in game.path(cursor).into_iter().chain(game.continuation(cursor)) {
        let (Some(mv), before) = (game.move_at(node), game.before(node)) else {
            unplayed.push(game.label(node));
            continue;
        };
        if before.turn() == Color::White || rows.is_empty() {
            rows.push([format!("{}.", before.move_number()), "...".into(), String::new()]);
        }
        let text = before.san(mv) + &game.glyphs(node);
        if let Some(row) = rows.last_mut() {
            row[before.turn().pick(1, 2)] = if node == cursor { format!("[{text}]") } else { text };
        }
    }
    // Like a scoresheet, in columns of twenty moves.
    let height = rows.len().div_ceil(3).max(20);
    let mut table = Table::new(&[">", "", ""].repeat(3));
    for first in 0..height.min(rows.len()) {
        table.row(rows.iter().skip(first).step_by(height).flatten().cloned());
    }
    let reply = if rows.is_empty() {
        Reply::text("No move has been played.")
    } else {
        Reply::default().and(Block::Table(table))
    };
    Ok(if unplayed.is_empty() {
        reply
    } else {
        reply.hint(format!("Not replayed: {}", unplayed.join(" ")))
    })
}

fn status(session: &mut Session, _: &str) -> Answer {
    let (game, position) = (&session.game, session.position());
    let worth = |side| {
        Role::ALL
            .iter()
            .map(|&role| role.worth() * position.pieces(side, role).len() as i32)
            .sum::<i32>()
    };
    let material = match worth(Color::White) - worth(Color::Black) {
        0 => "level".into(),
        lead => format!(
            "{} is {} ahead",
            if lead > 0 { Color::White } else { Color::Black },
            lead.abs()
        ),
    };
    let stored = match (&session.home, session.is_unsaved()) {
        (Some(home), false) => format!("saved in {}", home.path.display()),
        (Some(home), true) => format!("changed since it was saved in {}", home.path.display()),
        (None, _) => "not saved".into(),
    };
    let mut table = Table::new(&["", ""]);
    let rows = [
        ("Game", Some(session.heading())),
        (
            "Position",
            Some(format!(
                "{} {}",
                if session.cursor == Game::START { "at" } else { "after" },
                game.label(session.cursor)
            )),
        ),
        ("Opening", names::at(game, session.cursor).map(|opening| opening.to_string())),
        ("Material", Some(material)),
        ("Fifty moves", Some(format!("{} of 100 half-moves", position.halfmove_clock()))),
        ("File", Some(stored)),
    ];
    rows.into_iter()
        .filter_map(|(name, value)| Some([name.into(), printable(&value?).into_owned()]))
        .for_each(|row| table.row(row));
    Ok(Reply::default().notice(session.status()).and(Block::Table(table)))
}

fn tag(session: &mut Session, text: &str) -> Answer {
    let ((name, value), game) = (split_word(text), &mut session.game);
    match (name, value) {
        ("", _) => {
            let mut table = Table::new(&["", ""]);
            game.tags()
                .for_each(|(name, value)| table.row([name.into(), printable(value).into_owned()]));
            Ok(Reply::default().and(Block::Table(table)))
        }
        (_, "") => {
            Ok(Reply::text(game.tag(name).ok_or_else(|| format!("there is no {name} tag"))?))
        }
        (_, "-") if !name.eq_ignore_ascii_case("Round") => {
            game.retain_tags(|other| !other.eq_ignore_ascii_case(name));
            Ok(Reply::default())
        }
        _ if game.set_tag(name, value) => {
            let record = session.record();
            let about_tag = |code| matches!(code, Code::BadTag | Code::ResultContradictsBoard);
            let doubts = record
                .report
                .findings
                .into_iter()
                .filter(|finding| about_tag(finding.code) && finding.message.contains(value));
            Ok(doubts.fold(Reply::default(), |reply, finding| {
                reply.and(Block::Finding(Box::new(finding)))
            }))
        }
        _ => Err(match name.to_ascii_lowercase().as_str() {
            "result" => "a result is 1-0, 0-1, 1/2-1/2 or *",
            "fen" | "setup" | "variant" => {
                "that tag follows from the start position; `new FEN` and `new 960` set it"
            }
            _ => "a tag's name is made of letters, digits and underscores",
        }
        .into()),
    }
}

fn comment(session: &mut Session, text: &str) -> Answer {
    let (game, node) = (&mut session.game, session.cursor);
    match text {
        "" if game.comments(node).next().is_none() => {
            return Ok(Reply::text("There is no comment here."));
        }
        "" => return Ok(Reply::text(game.comments(node).collect::<Vec<_>>().join("\n"))),
        "-" => {
            game.notes_mut(node).before.clear();
            game.notes_mut(node).after.clear();
        }
        _ => game.add_comment(node, text),
    }
    Ok(Reply::default())
}

fn nag(session: &mut Session, text: &str) -> Answer {
    session.game.parent(session.cursor).ok_or("no move has been played yet")?;
    match (
        text.parse::<u8>(),
        token::nag(text.as_bytes()).or_else(|_| token::symbol(text.as_bytes())),
    ) {
        _ if text == "-" => session.game.notes_mut(session.cursor).nags.clear(),
        (Ok(nag), _) | (_, Ok(([], nag))) => session.add_nag(nag),
        _ => {
            return Err(format!(
                "`{text}` is not a glyph; try !, ??, !?, +=, -+ or a number up to $255"
            )
            .into());
        }
    }
    Ok(Reply::text(session.game.label(session.cursor) + &session.game.glyphs(session.cursor)))
}

fn verify(session: &mut Session, _: &str) -> Answer {
    let record = session.record();
    let summary = format!(
        "The game is {}: {} replay.",
        record.report.status.name(),
        count(record.report.plies, "half-move")
    );
    Ok(findings(&record, Severity::Note).and(Block::Text(summary)))
}

fn fix(session: &mut Session, text: &str) -> Answer {
    let record = session.record();
    let offered = suggestions(&record);
    let index = number(text, (offered.len() <= 1).then_some(1))
        .map_err(|_| "say which repair, by its number in `verify`")?;
    let suggestion = offered.get(index - 1).ok_or("`verify` suggests no such repair")?;
    session.rewrite(
        "the repair".into(),
        &crate::repair::apply(&record.text, record.options, suggestion),
    );
    let errors = session.errors(&session.record());
    let reply = Reply::text(format!(
        "Repaired; {} replay. `undo` takes that back.",
        count(session.game.ply(session.game.end_of(Game::START)), "half-move")
    ));
    Ok(session.arrive().then(reply).then(errors))
}

/// The repairs for the first finding that has any.
fn suggestions(record: &Record) -> &[Suggestion] {
    record
        .report
        .findings
        .iter()
        .map(|finding| &finding.suggestions[..])
        .find(|offered| !offered.is_empty())
        .unwrap_or_default()
}

fn findings(record: &Record, level: Severity) -> Reply {
    const SHOWN: usize = 20;
    let found: Vec<_> =
        record.report.findings.iter().filter(|finding| finding.severity >= level).collect();
    let mut reply = found.iter().take(SHOWN).fold(Reply::default(), |reply, &finding| {
        reply.and(Block::Finding(Box::new(finding.clone())))
    });
    if found.len() > SHOWN {
        reply = reply.hint(format!("… and {} more", count(found.len() - SHOWN, "")));
    }
    let offers = suggestions(record).iter().zip(1..);
    offers.fold(reply, |reply, (suggestion, index)| {
        reply.and(Block::Text(format!("  `fix {index}`: {}", suggestion.message)))
    })
}

impl Session {
    /// The game as it would be saved, checked.
    pub(crate) fn record(&self) -> Record {
        let options = Options::utf8();
        Record::check(1, Place::START, self.game.to_string().as_bytes(), options)
    }

    /// The errors in a game, with the repairs that `fix` would apply.
    pub(super) fn errors(&self, record: &Record) -> Reply {
        // `fix` works on the game as it would be saved, so the offers must come from that too.
        match record.report.status {
            Status::Valid => Reply::default(),
            Status::Skipped => findings(record, Severity::Note),
            Status::Invalid if suggestions(record).is_empty() => findings(record, Severity::Error),
            Status::Invalid => findings(&self.record(), Severity::Error),
        }
    }

    /// `White, A. – Black, B., 1-0`.
    pub(super) fn heading(&self) -> String {
        format!("{}, {}", self.game.title(), self.game.result())
    }

    /// A move has one verdict, so `!` takes the place of `?`.
    pub(super) fn add_nag(&mut self, nag: u8) {
        let nags = &mut self.game.notes_mut(self.cursor).nags;
        nags.retain(|&old| old != nag && !((1..=6).contains(&old) && (1..=6).contains(&nag)));
        nags.push(nag);
        nags.sort_unstable();
    }
}
