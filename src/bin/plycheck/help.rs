//! The list of commands in `--help`, grouped by the job that they serve.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;

const GROUPS: [(&str, &[&str]); 7] = [
    ("Check games and tournaments", &["verify", "fix", "replay", "watch", "event", "explain"]),
    ("Search and convert collections", &["export", "stats", "index"]),
    (
        "Prepare openings",
        &["explore", "games", "tree", "prepare", "novelty", "opening", "repertoire"],
    ),
    ("Analyse with an engine", &["annotate", "review", "open"]),
    ("Play and enter games", &["transcribe", "repl", "web", "play"]),
    ("Learn and teach", &["learn", "solve", "drill", "puzzles", "pupil"]),
    ("Set up", &["settings", "completions", "man"]),
];

/// clap has one heading for all commands, so each group is laid out as a program of its own.
pub fn grouped(program: Command) -> Command {
    let heading = *program.get_styles().get_header();
    let mut template = StyledStr::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (title, names) in GROUPS {
        let members = names.iter().filter_map(|&name| {
            Some(Command::new(name).about(program.find_subcommand(name)?.get_about()?.clone()))
        });
        let list = Command::new(title)
            .subcommands(members)
            .disable_help_subcommand(true)
            .max_term_width(100)
            .help_template("{subcommands}")
            .render_help();
        let _ = writeln!(template, "{heading}{title}:{heading:#}\n{}", list.ansi());
    }
    let _ = write!(template, "{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    program.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_is_listed_once() {
        let help = grouped(Cli::command()).render_help().to_string();
        for command in Cli::command().get_subcommands() {
            let row = format!("\n  {} ", command.get_name());
            assert_eq!(help.matches(&row).count(), 1, "{row} in {help}");
        }
    }
}
