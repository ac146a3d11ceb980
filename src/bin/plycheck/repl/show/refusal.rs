//! Why a line was refused, and what to type instead.

use plycheck_chess::notation::count;
use plycheck_database::explorer::ExplorerError;
use plycheck_pgn::game::MovetextFault;
use plycheck_pgn::grammar::Fault;
use plycheck_session::{Refusal, RefusedLine, UsageError, Verb};
use plycheck_study::engine::{EngineError, EngineErrorKind};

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
pub fn cause(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Moves(line) => broken_line(line),
        _ => format!("{refusal}{}", advice(refusal)),
    }
}

fn advice(refusal: &Refusal) -> &'static str {
    match refusal {
        Refusal::AfterTheEnd(_) => "; `load` reads a file of several",
        Refusal::NoPosition | Refusal::Unplayable(_) => "; `verify` says why",
        Refusal::MoveAfterEnd(_) => "\n`undo` takes that back, and `new` starts another",
        Refusal::NotAtEnd => "; `last` and `back` lead there",
        Refusal::NoOffer => "; `draw` offers one",
        Refusal::NoSuchContinuation(_) => "; `variations` lists them",
        Refusal::NothingToDelete => "; `delete 1` deletes the first",
        Refusal::WhichRepair => ", as in `fix 1`",
        Refusal::NoSuchRepair => "; `verify` lists them",
        Refusal::StartTag => "; `new FEN` and `new 960` set it",
        Refusal::NoCollection => "; `load FILE` opens one",
        Refusal::NoFile => "; name one: `save game.pgn`",
        Refusal::WhichGame(_) => "; `game N` opens one of them",
        Refusal::NotPgn(_) => "; `export` writes that",
        Refusal::IsDatabase(_) => "; `save FILE` and then `index FILE --db DATABASE` add one",
        Refusal::IsOpen(_) => "; `save` updates it",
        Refusal::NoList => "; `find` makes one",
        Refusal::NoPlayer => ", as in `prepare NAME`",
        Refusal::Explorer(ExplorerError::NoGames) => "; `db FILE` opens one",
        Refusal::Unencodable { .. } => {
            "\nleave that out, or `save` the game under a new name, in UTF-8\n\
             `plycheck export FILE --encoding NAME -o NEW` converts the whole file"
        }
        Refusal::WrongEncoding(..) => {
            "\n`encoding NAME` reads it in another; or `save` it under a new name"
        }
        Refusal::NoSuchTopGame => "; `explore` and `games` list them",
        Refusal::NotEvaluated => "; run `eval` first",
        Refusal::Study(plycheck_study::StudyError::UnknownSide) => ", as in `drill FILE black`",
        Refusal::Engine(EngineError::Failed { kind: EngineErrorKind::Silent { .. }, .. }) => {
            " `engine wait 30` waits longer"
        }
        Refusal::Engine(
            EngineError::Start { .. }
            | EngineError::Failed { kind: EngineErrorKind::NoChess960, .. },
        ) => "; `engine use builtin` chooses the built-in engine",
        Refusal::Study(plycheck_study::StudyError::NoPuzzles) => {
            "; in a shell, `plycheck puzzles GAMES -o FILE` makes puzzles from games"
        }
        Refusal::NoRepertoire => ", as in `drill FILE` or `repertoire add FILE`",
        Refusal::NothingToSkip => "; try `learn`, `solve` or `drill`",
        _ => "",
    }
}

fn broken_line(line: &RefusedLine) -> String {
    let mut text = match &line.error.fault {
        MovetextFault::Unreadable { word, opens_text: true, .. }
            if !word.contains(|letter: char| letter.is_ascii_digit()) =>
        {
            let advice = match Verb::nearest(word) {
                Some(verb) => format!("did you mean `{}`?", verb.name),
                None => "`help` lists the commands".into(),
            };
            return format!("`{word}` is not a command or a move; {advice}");
        }
        MovetextFault::Number { .. } => {
            format!("{line}\n`history` shows the moves so far, and `new` starts another game")
        }
        MovetextFault::Structure(Fault::VariationWithoutMove) => {
            format!("{line} on the same line; or go back with `prev` and play it")
        }
        MovetextFault::AfterEnd(_) => format!("{line}; `load` reads a file of several"),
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
    /// What a refusal has to show beside its cause.
    pub fn after_refusal(self, refusal: &Refusal) -> String {
        if let Refusal::WhichGame(page) = refusal { self.game_table(page) } else { String::new() }
    }
}
