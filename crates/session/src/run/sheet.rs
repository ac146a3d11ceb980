//! Reading a scoresheet, and going from one doubtful move to the next.

use std::path::Path;

use plycheck_chess::{Outcome, Position};
use plycheck_io::Notice;
use plycheck_pgn::beam::Answer;
use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::is_known;
use plycheck_pgn::model::Cell;
use plycheck_pgn::scoresheet::{Sheet, Transcriber, Transcription};
use plycheck_verify::transcribe::SheetFile;

use super::CommandResult;
use crate::collection::require_named_file;
use crate::command::{EnterCommand, GivenMove, SheetCommand, Verb};
use crate::current_game::{ChangeScope, OpenSheet, read_move};
use crate::reply::{Change, CommandError, Reply, ReplyPart, SheetQuestion, SheetReply};
use crate::session::Session;

/// Fewer rows than this are moves to play, not a sheet.
const LEAST_ROWS: usize = 5;

impl Session {
    /// The reading of the scoresheet that the game comes from, while it is being checked.
    pub fn sheet(&self) -> Option<&Transcription> {
        self.current.open_sheet().map(|sheet| &sheet.reading)
    }

    /// The sheet's move after the cursor.
    pub fn sheet_question(&self) -> Option<SheetQuestion> {
        Some(SheetQuestion::about(self.sheet()?, self.current.sheet_ply()?))
    }

    /// Whether pasted `text` is a scoresheet, a row to a line, that cannot be played as it stands.
    pub fn is_faulty_sheet(&self, text: &str) -> bool {
        let is_row = |line: &&str| line.trim_start().starts_with(|it: char| it.is_ascii_digit());
        let rows: Vec<&str> = text.lines().filter(is_row).collect();
        let opens_game = rows.first().is_some_and(|row| {
            row.trim_start().split(|it: char| !it.is_ascii_digit()).next() == Some("1")
        });
        let has_commands = text.lines().any(Verb::starts);
        if rows.len() < LEAST_ROWS
            || !opens_game
            || has_commands
            || text.contains('(') && !text.contains("(=)")
        {
            return false;
        }
        Sheet::parse(text, self.options().language).is_ok_and(|sheet| {
            let play = |position: Position, cell: &Cell| Some(cell.written?.resolve(&position)?.1);
            let start = *sheet.head.position(Game::START);
            sheet.cells().count() <= 4 * rows.len() && sheet.cells().try_fold(start, play).is_none()
        })
    }
}

pub(super) fn run(session: &mut Session, command: SheetCommand) -> CommandResult {
    let language = session.options().language;
    match command {
        SheetCommand::Read(sheet, other) => {
            let other = other.filter(|text| !text.trim().is_empty());
            let other = other.map(|text| Sheet::parse(&text, language)).transpose()?;
            read(session, Sheet::parse(&sheet, language)?, other)
        }
        SheetCommand::Choose(0) => answer(session, Answer::NoMove),
        SheetCommand::Choose(number) => {
            let choices = session.sheet_question().ok_or(CommandError::NoSheet)?.choices();
            let chosen =
                choices.get(number - 1).ok_or(CommandError::NoSuchChoice(choices.len()))?;
            answer(session, Answer::Move(chosen.mv))
        }
        SheetCommand::Answer(given) => {
            let mv = read_move(session.position(), &given, language)?;
            answer(session, Answer::Move(mv))
        }
        SheetCommand::NextDoubt => {
            session.sheet().ok_or(CommandError::NoSheet)?;
            session.current.go_to_doubt(session.game().ply(session.cursor()) as usize + 1);
            Ok(where_it_stands(session))
        }
        SheetCommand::Close => {
            session.current.sheet = None;
            Ok(Reply::default())
        }
    }
}

/// While a sheet has doubtful moves, a number or a move that is typed in its midst is an answer.
pub(super) fn as_answer(session: &Session, command: &EnterCommand) -> Option<SheetCommand> {
    session.sheet_question().filter(|question| question.doubts > 0)?;
    match command {
        EnterCommand::Line(text) => Some(match text.trim().parse() {
            Ok(number) => SheetCommand::Choose(number),
            Err(_) => SheetCommand::Answer(GivenMove::Typed(text.clone())),
        }),
        _ => None,
    }
}

pub(super) fn read_files(
    session: &mut Session,
    sheet: &Path,
    other: Option<&Path>,
) -> CommandResult {
    let mut guesses = Vec::new();
    let mut load = |path: &Path| -> Result<Sheet, CommandError> {
        require_named_file(path)?;
        let (file, sheet) =
            (path.display().to_string(), SheetFile::read(path, session.options())?.sheet?);
        guesses.extend(sheet.guess.clone().map(|guess| Notice::GuessedEncoding { file, guess }));
        Ok(sheet)
    };
    let (sheet, other) = (load(sheet)?, other.map(load).transpose()?);
    Ok(Reply::default().and_each(guesses).then(read(session, sheet, other)?))
}

/// A game that has only been headed, as by a pairing, takes the moves; any other makes way.
fn read(session: &mut Session, mut sheet: Sheet, other: Option<Sheet>) -> CommandResult {
    let game = session.game();
    let is_headed = session.exercise().is_none()
        && game.next(Game::START).is_none()
        && game.position(Game::START) == sheet.head.position(Game::START);
    if is_headed {
        for (name, value) in
            game.tags().filter(|&(name, value)| is_known(value) && name != "Result")
        {
            if sheet.head.known_tag(name).is_none() {
                sheet.head.set_tag(name, value);
            }
        }
        game.comments(Game::START).for_each(|text| sheet.head.add_comment(Game::START, text));
        if sheet.head.result() == Outcome::Unknown {
            sheet.head.set_result(game.result());
        }
    }
    let transcriber = Transcriber::new(&sheet, other.as_ref())?;
    if !is_headed {
        session.confirm_leaving()?;
    }
    let open = OpenSheet::read(transcriber);
    if let Some(note) = open.reading.misfit() {
        return Err(CommandError::SheetMisfit(note.clone()));
    }
    let (game, reading) = (open.reading.game(), Box::new(open.reading.clone()));
    session.activity = None;
    session.current.change(Change::Sheet, ChangeScope::GameAndFiles, |current| {
        match is_headed {
            true => (current.game, current.cursor) = (game, Game::START),
            false => current.paste(game),
        }
        current.sheet = Some(open);
        current.go_to_doubt(0);
    });
    Ok(Reply::of(ReplyPart::Sheet(SheetReply::Read(reading))).then(where_it_stands(session)))
}

fn answer(session: &mut Session, answer: Answer) -> CommandResult {
    let ply = session.current.sheet_ply().ok_or(CommandError::NoSheet)?;
    let labels = |session: &Session| -> Vec<String> {
        session
            .sheet()
            .into_iter()
            .flat_map(|it| (0..it.moves.len()).map(|ply| it.label(ply)))
            .collect()
    };
    let before = labels(session);
    session.current.answer_sheet(ply, answer);
    let is_new = |(at, label): &(usize, String)| *at != ply && before.get(*at) != Some(label);
    let changed: Vec<String> =
        labels(session).into_iter().enumerate().filter(is_new).map(|it| it.1).collect();
    let changed =
        (!changed.is_empty()).then_some(ReplyPart::Sheet(SheetReply::AlsoChanged(changed)));
    Ok(Reply::default().and_each(changed).then(where_it_stands(session)))
}

fn where_it_stands(session: &Session) -> Reply {
    session.current.show_cursor().and_each(pending_question(session).or_else(|| {
        session
            .sheet()
            .filter(|it| it.doubts().next().is_none())
            .map(|_| ReplyPart::Sheet(SheetReply::Settled))
    }))
}

/// The question about the move after the cursor, if that is doubtful.
pub(super) fn pending_question(session: &Session) -> Option<ReplyPart> {
    let question = session.sheet_question().filter(|question| question.read.is_doubtful())?;
    Some(ReplyPart::Sheet(SheetReply::Question(Box::new(question))))
}
