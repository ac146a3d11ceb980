//! Why a line was refused, and what to type instead.

use plycheck_chess::Color;
use plycheck_chess::notation::count;
use plycheck_database::explorer::ExplorerError;
use plycheck_pgn::game::MovetextErrorKind;
use plycheck_pgn::grammar::SyntaxError;
use plycheck_pgn::scoresheet::SheetError;
use plycheck_session::{CommandError, RefusedLine, UsageError, Verb};
use plycheck_study::engine::{EngineError, EngineErrorKind};
use plycheck_tablebase::ProbeError;

use super::Screen;
use super::game::repairs;
use crate::selecting::caret;

pub fn usage(error: &UsageError) -> String {
    match error {
        UsageError::Query(error) => format!("{error}\n{}", caret(error)),
        _ => error.to_string(),
    }
}

/// It may have several lines, and is not yet safe for a terminal.
pub fn cause(refusal: &CommandError) -> String {
    match refusal {
        CommandError::Moves(line) => broken_line(line),
        _ => format!("{refusal}{}", advice(refusal)),
    }
}

fn advice(refusal: &CommandError) -> &'static str {
    match refusal {
        CommandError::SeveralGames => "; `load` reads a file of several",
        CommandError::InExercise => "; `stop` ends it",
        CommandError::ExerciseAnswered => "; `skip` goes on",
        CommandError::NoPosition | CommandError::Unplayable(_) => "; `verify` says why",
        CommandError::MoveAfterEnd(_) => "\n`undo` takes that back, and `new` starts another",
        CommandError::NotAtEnd => "; `last` and `back` lead there",
        CommandError::NoBook => "; `book FILE` opens one",
        CommandError::NoTablebases(_) | CommandError::Probe(ProbeError::NoTablebases) => {
            "; `tablebase FOLDER` opens them"
        }
        CommandError::NoOffer => "; `draw` offers one",
        CommandError::NoSuchContinuation(_) => "; `variations` lists them",
        CommandError::NothingToDelete => "; `delete 1` deletes the first",
        CommandError::WhichRepair => ", as in `fix 1`",
        CommandError::NoSuchRepair => "; `verify` lists them",
        CommandError::NoSheet => "; `transcribe` reads one",
        CommandError::Sheet(SheetError::OtherLanguage(_)) => "; `language` names it",
        CommandError::StartTag => "; `new FEN`, `new 960` and `new VARIANT` set it",
        CommandError::NoCollection => "; `load FILE` opens one",
        CommandError::NoFile => "; name one: `save game.pgn`",
        CommandError::WhichGame(_) => "; `game N` opens one of them",
        CommandError::NotPgn(_) => "; `export` writes that",
        CommandError::IsDatabase(_) => "; `save FILE` and then `index FILE --db DATABASE` add one",
        CommandError::IsOpen(_) => "; `save` updates it",
        CommandError::NoList => "; `find` makes one",
        CommandError::NoPlayer => ", as in `prepare NAME`",
        CommandError::Explorer(ExplorerError::NoGames) => "; `db FILE` opens one",
        CommandError::Unencodable { .. } => {
            "\nleave that out, or `save` the game under a new name, in UTF-8\n\
             `save --utf8` goes on in a converted copy of the whole file"
        }
        CommandError::WrongEncoding(..) => {
            "\n`encoding NAME` reads it in another; or `save` it under a new name"
        }
        CommandError::NoSuchTopGame => "; `explore` and `games` list them",
        CommandError::NotEvaluated => "; run `eval` first",
        CommandError::Study(plycheck_study::StudyError::UnknownSide) => {
            ", as in `drill FILE black`"
        }
        CommandError::Engine(EngineError::Failed {
            kind: EngineErrorKind::Silent { .. }, ..
        }) => " `engine wait 30` waits longer",
        CommandError::Engine(
            EngineError::Start { .. }
            | EngineError::Failed { kind: EngineErrorKind::NoChess960, .. },
        ) => "; `engine use builtin` chooses the built-in engine",
        CommandError::Engine(error) if error.is_about_variant() => {
            "; `engine use PROGRAM` chooses one that does, such as Fairy-Stockfish"
        }
        CommandError::Study(plycheck_study::StudyError::NoPuzzles) => {
            "; in a shell, `plycheck puzzles GAMES -o FILE` makes puzzles from games"
        }
        CommandError::NoRepertoire => ", as in `drill FILE` or `repertoire add FILE`",
        CommandError::NoRepertoireFor(Color::White) => ", as in `repertoire add white.pgn`",
        CommandError::NoRepertoireFor(Color::Black) => ", as in `repertoire add black.pgn`",
        CommandError::NotListed(_) => "; `repertoire list` names them",
        CommandError::ListedFile(..) => "; `repertoire remove FILE` takes it off the list",
        CommandError::NoSuchPupil(_) => "; `pupil` lists them",
        CommandError::NoSuchRow(_) => "; `review`, `prepare` and `repertoire` number theirs",
        CommandError::NoSharedPosition => "; `back` returns to it",
        CommandError::InSetup => "; `done` starts the game, and `stop` leaves it as it was",
        CommandError::NothingToSkip => "; try `learn`, `solve` or `drill`",
        _ => "",
    }
}

fn broken_line(line: &RefusedLine) -> String {
    let mut text = match &line.error.kind {
        MovetextErrorKind::Unreadable { word, opens_text: true, .. }
            if !word.contains(|letter: char| letter.is_ascii_digit()) =>
        {
            let advice = match Verb::nearest(word) {
                Some(verb) => format!("did you mean `{}`?", verb.name),
                None => "`help` lists the commands".into(),
            };
            return format!("`{word}` is not a command or a move; {advice}");
        }
        MovetextErrorKind::Number { .. } => {
            format!("{line}\n`history` shows the moves so far, and `new` starts another game")
        }
        MovetextErrorKind::Structure(SyntaxError::VariationWithoutMove) => {
            format!("{line} on the same line; or go back with `prev` and play it")
        }
        MovetextErrorKind::AfterEnd(_) => format!("{line}; `load` reads a file of several"),
        _ => line.to_string(),
    };
    if line.error.plies > 0 {
        let good = count(line.error.plies, "good half-move");
        text += &format!("\nno move of this line was played; `keep` plays its {good}");
    }
    text.extend(repairs(&line.repairs).map(|repair| format!("\n{repair}")));
    text
}

impl Screen {
    /// The [`cause`], with its moves in the user's letters. A word that is no move stays as typed.
    pub fn refusal(self, refusal: &CommandError) -> String {
        match refusal {
            CommandError::Moves(line)
                if matches!(line.error.kind, MovetextErrorKind::Unreadable { .. }) =>
            {
                let text = cause(refusal);
                let (quoting, advice) = text.split_at(text.find('\n').unwrap_or(text.len()));
                quoting.to_owned() + &self.in_own_letters(advice.to_owned())
            }
            _ => self.in_own_letters(cause(refusal)),
        }
    }

    /// What a refusal has to show beside its cause.
    pub fn after_refusal(self, refusal: &CommandError) -> String {
        if let CommandError::WhichGame(page) = refusal {
            self.game_table(page)
        } else {
            String::new()
        }
    }
}
