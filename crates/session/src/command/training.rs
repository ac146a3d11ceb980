//! Reads the arguments of the commands for engines, exercises and repertoires.

use std::time::Duration;

use plycheck_chess::notation::Language;
use plycheck_study::engine::{Limit, parse_seconds};
use plycheck_study::puzzles::{MINED_THEMES, PuzzleFilter, same_words};

use super::arguments::{number, optional, path, program, value};
use super::usage::{Parsed, UsageError};
use super::words::{bare_or_flagged, split_flags, split_word};
use super::{
    Command, EngineCommand, PathCommand, PupilCommand, RepertoireCommand, RepertoireTask,
    SetupCommand, SetupEdit, TrainCommand,
};

fn seconds(text: &str) -> Parsed<Duration> {
    parse_seconds(text).map_err(|_| UsageError::not(text, "a number of seconds"))
}

pub(super) fn eval(text: &str) -> Parsed {
    Ok(Command::Engine(match text.to_ascii_lowercase().as_str() {
        "on" => EngineCommand::Follow(true),
        "off" => EngineCommand::Follow(false),
        _ => {
            let time = optional(bare_or_flagged(text, "--time")?, seconds)?;
            EngineCommand::Evaluate(time.unwrap_or(Duration::from_secs(1)))
        }
    }))
}

pub(super) fn annotate(text: &str) -> Parsed {
    let (mut limit, mut variations) = (None, false);
    let mut words = text.split([' ', '=']).filter(|word| !word.is_empty());
    while let Some(word) = words.next() {
        match (word.trim_start_matches("--"), word.parse()) {
            ("variations", _) => variations = true,
            ("depth", _) => {}
            ("time", _) => limit = Some(Limit::Time(seconds(words.next().unwrap_or_default())?)),
            ("nodes", _) => {
                limit = Some(Limit::Nodes(number(words.next().unwrap_or_default())?.get() as u64))
            }
            (_, Ok(depth @ 1..=60)) => limit = Some(Limit::Depth(depth)),
            _ if word.ends_with('s')
                && let Ok(time) = seconds(word) =>
            {
                limit = Some(Limit::Time(time))
            }
            _ => {
                return Err(UsageError::not(
                    word,
                    "a depth up to 60, seconds as in 0.5s, or `variations`",
                ));
            }
        }
    }
    Ok(Command::Engine(EngineCommand::Annotate { limit, variations }))
}

pub(super) fn engine(text: &str) -> Parsed {
    // An option's name may have spaces, so without a `=` the value is told by its look.
    let is_value = |rest: &str| {
        rest.parse::<i64>().is_ok()
            || ["true", "false", "on", "off"].contains(&rest)
            || split_word(rest).0.contains(['/', '\\'])
    };
    let mut halves = text.match_indices(' ').map(|(at, _)| text.split_at(at));
    let spaced = halves
        .find(|(name, rest)| !name.contains('=') && !rest.contains('=') && is_value(rest.trim()));
    let option = spaced.map_or(text.to_owned(), |(name, rest)| format!("{name}={rest}"));
    Ok(match split_word(text) {
        ("", _) => Command::Engine(EngineCommand::Describe),
        ("wait", time) => Command::Engine(EngineCommand::Wait(seconds(time)?)),
        ("use", program) if !program.is_empty() => {
            Command::Path(PathCommand::Engine(path(program)?))
        }
        _ => Command::Path(PathCommand::EngineOption(value(&option)?)),
    })
}

pub(super) fn play(text: &str) -> Parsed {
    let (level, side) = split_word(text);
    Ok(Command::Engine(EngineCommand::Play(
        value(level)?,
        optional(bare_or_flagged(side, "--side")?, value)?,
    )))
}

/// A file, and then `--theme` and `--rating`. The name of a theme, or a range, may stand alone.
pub(super) fn solve(text: &str) -> Parsed {
    let ((mut file, flags), mut filter) = (split_flags(text), PuzzleFilter::default());
    for (flag, given) in flags {
        match flag {
            "--theme" if given.is_empty() => {
                return Err(UsageError::not(flag, "followed by a name"));
            }
            "--theme" => {
                let names = given.split([',', ' ']).filter(|name| !name.is_empty());
                filter.themes.extend(names.map(str::to_owned));
            }
            "--rating" => filter.rating = Some(value(given)?),
            _ => return Err(UsageError::UnknownFlag(flag.to_owned())),
        }
    }
    while !file.is_empty() {
        let (rest, last) = file.rsplit_once(' ').unwrap_or(("", file));
        match last.parse() {
            Ok(range) if last.contains("..") => filter.rating = Some(range),
            _ if MINED_THEMES.iter().any(|theme| same_words(theme, last)) => {
                filter.themes.push(last.to_owned())
            }
            _ => break,
        }
        file = rest.trim_end();
    }
    Ok(match file {
        "" => Command::Train(TrainCommand::Puzzles(filter)),
        _ => Command::Path(PathCommand::Puzzles(path(file)?, filter)),
    })
}

pub(super) fn drill(text: &str) -> Parsed {
    with_repertoire(text, RepertoireTask::Drill)
}

pub(super) fn repertoire(text: &str) -> Parsed {
    let is_for_report = |(flag, _): &(&str, &str)| *flag != "--side";
    match split_word(text) {
        ("add", rest) => with_repertoire(rest, RepertoireTask::Add),
        ("remove", rest) => with_repertoire(rest, RepertoireTask::Remove),
        ("list", "") => with_repertoire("", RepertoireTask::List),
        _ if split_flags(text).1.iter().any(is_for_report) => program("repertoire", text),
        _ => with_repertoire(text, RepertoireTask::Show),
    }
}

pub(super) fn pupil(text: &str) -> Parsed {
    let name = |text: &str| {
        let name = text.trim_matches(['"', '\'', ' ']);
        (!name.is_empty())
            .then(|| name.to_owned())
            .ok_or_else(|| UsageError::not(text, "a pupil's name"))
    };
    Ok(Command::Train(TrainCommand::Pupil(match split_word(text) {
        ("" | "list", "") => PupilCommand::List,
        ("-", "") => PupilCommand::Choose(None),
        ("remove", rest) => PupilCommand::Remove(name(rest)?),
        (flag, _) if flag.starts_with('-') => return Err(UsageError::UnknownFlag(flag.to_owned())),
        _ => PupilCommand::Choose(Some(name(text)?)),
    })))
}

pub(super) fn setup(text: &str, language: Language) -> Parsed {
    Ok(Command::Setup(match text {
        "" => SetupCommand::Edit(Vec::new()),
        "done" => SetupCommand::Done,
        _ => SetupCommand::Describe(SetupEdit::parse_all(text, language)?),
    }))
}

/// A file, and then a side and `here` in any order.
fn with_repertoire(mut file: &str, task: RepertoireTask) -> Parsed {
    let mut command = RepertoireCommand { task, side: None };
    while !file.is_empty() {
        let (rest, last) = file.rsplit_once(' ').unwrap_or(("", file));
        match (last, last.parse()) {
            (_, Ok(side)) => command.side = Some(side),
            ("here" | "--here", _) if task == RepertoireTask::Drill => {
                command.task = RepertoireTask::DrillFromHere
            }
            ("--side", _) => {}
            _ => break,
        }
        file = rest.trim_end();
    }
    Ok(match file {
        "" => Command::Train(TrainCommand::Repertoire(command)),
        _ => Command::Path(PathCommand::Repertoire(path(file)?, command)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_read_with_or_without_its_sign() {
        for (typed, option) in [
            ("Skill Level 5", "Skill Level=5"),
            ("Skill Level = 5", "Skill Level=5"),
            ("SyzygyPath /my tables/5", "SyzygyPath=/my tables/5"),
            ("Clear Hash", "Clear Hash"),
            ("lines 5", "MultiPV=5"),
        ] {
            let Ok(Command::Path(PathCommand::EngineOption(read))) = engine(typed) else {
                panic!("{typed}")
            };
            assert_eq!(read, option.parse().unwrap());
        }
    }

    #[test]
    fn puzzles_are_chosen_by_flags_or_by_bare_words() {
        let wanted = PuzzleFilter { themes: vec!["fork".into()], rating: "900..1200".parse().ok() };
        for flags in ["fork 900..1200", "--rating=900..1200 --theme fork"] {
            assert!(
                matches!(solve(flags), Ok(Command::Train(TrainCommand::Puzzles(read))) if read == wanted)
            );
            assert!(matches!(
                solve(&format!("my set.csv {flags}")),
                Ok(Command::Path(PathCommand::Puzzles(file, read))) if read == wanted && file.ends_with("my set.csv")
            ));
        }
    }
}
