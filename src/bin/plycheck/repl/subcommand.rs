//! The program's own commands inside the REPL. Each runs as the program again, so that it has the
//! same flags and the same output as in a shell, and Ctrl-C stops only it.

use std::ffi::OsString;
use std::io;
use std::process::{self, Stdio};

use clap::parser::ValueSource;
use plycheck_query::SYZYGY;
use plycheck_session::{CommandError, Session};

use crate::selecting::flag_id;
use crate::terminal::Theme;

/// The words as they were typed, and the open file and the session's settings where they name none.
pub fn arguments(
    program: clap::Command,
    words: &[String],
    session: &Session,
    theme: Theme,
) -> Result<Vec<OsString>, CommandError> {
    let mut all: Vec<OsString> = words.iter().map(OsString::from).collect();
    let mut program = program.no_binary_name(true).ignore_errors(true);
    // Only a request for help is still an error.
    let Ok(matches) = program.try_get_matches_from_mut(words) else { return Ok(all) };
    let Some((name, matches)) = matches.subcommand() else { return Ok(all) };
    let known = program.find_subcommand(name).into_iter().flat_map(clap::Command::get_arguments);
    let unset: Vec<&str> = known
        .map(|argument| argument.get_id().as_str())
        .filter(|id| matches.value_source(id) != Some(ValueSource::CommandLine))
        .collect();

    let mut options = session.file_options();
    if unset.contains(&"paths") {
        // In `./-x.pgn` the name cannot be taken for a flag.
        let path = session.collection().ok_or(CommandError::NoCollection)?;
        let is_like_flag = path.to_string_lossy().starts_with('-');
        all.insert(
            1,
            if is_like_flag { std::path::Path::new(".").join(path).into() } else { path.into() },
        );
        options = session.collection_options().unwrap_or(options);
    }
    let inherited: [(&str, Option<OsString>); 6] = [
        ("pupil", session.pupil().map(Into::into)),
        ("db", session.database().filter(|_| name == "repertoire").map(Into::into)),
        ("language", Some(options.language.code().into())),
        ("encoding", options.encoding.map(|encoding| encoding.name().into())),
        ("engine", session.engine_program().map(Into::into)),
        ("color", Some(if theme.color { "always" } else { "never" }.into())),
    ];
    for (flag, value) in inherited.into_iter().filter(|(flag, _)| unset.contains(flag)) {
        all.extend(value.into_iter().flat_map(|value| [format!("--{flag}").into(), value]));
    }
    if let Some(folders) =
        session.tablebases().folders().filter(|_| unset.contains(&flag_id(SYZYGY)))
    {
        all.extend([format!("--{SYZYGY}").into(), folders.to_owned()]);
    }
    all.extend((theme.ascii && unset.contains(&"ascii")).then(|| "--ascii".into()));
    Ok(all)
}

/// Runs the program, and says whether it could do its work. It has said itself why not.
pub fn run(arguments: &[OsString]) -> io::Result<bool> {
    const CANNOT_WORK: i32 = 2;
    let mut command = process::Command::new(std::env::current_exe()?);
    Ok(command.args(arguments).stdin(Stdio::null()).status()?.code() != Some(CANNOT_WORK))
}
