//! The flags that select games, which every command that reads many takes.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use plycheck::Language;
use plycheck_pgn::grammar::printable;
use plycheck_query::matching::Player;
use plycheck_query::{CRITERIA, Criterion, QueryError, SYZYGY, Selection, SelectionErrorKind};
use unicode_width::UnicodeWidthStr;

use crate::failure::Failure;

const HEADING: &str = "Selecting games (a range is A..B, A.. or ..B)";

const QUERY_HELP: &str = r#"Only games that meet a query. Given twice, they must meet both.

  WhiteElo >= 2500 and WhiteTitle != "BOT" and not Event ~ "blitz|bullet"
  player("Giri") and reaches(on("Pd") and count("Pc Pe pd") = 0 for 10)
  either(reaches(move("Bxh7+") then move("Ng5+")))

About a game: any Tag; id, game, plies, result, status, ending, date, year, round, speed, eco, opening, variant; player("…"), white("…"), black("…"), finding("code"), has(Tag), has(clocks), has(evals), has(comments), has(variations); reaches(P), reaches(P for N), reaches(P then Q); either(X) for both colours.

About a position P: on("Nd5 pe Ka1-c2"), count("Pc Pe"), material("KRPvKR"), position("FEN or moves"), pawns("FEN or moves"), move("Bxh7+"), turn = "white", check, final, ply; with --syzygy, wdl and dtz.

Signs: = != < <= > >=, ~ for a regular expression, + -, abs min max, not, and, or."#;

/// A flag for each of the library's criteria, with the values that were given. A flag that the
/// command has declared before these keeps the command's meaning.
#[derive(Clone, Default)]
pub struct Selecting(Vec<(&'static str, String)>);

impl Selecting {
    /// The names given with `--player`.
    pub fn players(&self) -> Vec<Player> {
        let names = self.0.iter().filter(|(flag, _)| *flag == "player");
        names.filter_map(|(_, name)| name.parse().ok()).collect()
    }

    /// Whether the flag of this name has a value.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(flag, _)| *flag == name)
    }

    /// With `name` as `--player`, unless one was given.
    pub fn or_player(mut self, name: Option<&str>) -> Selecting {
        let name = name.filter(|_| !self.has("player"));
        self.0.extend(name.map(|name| ("player", name.to_owned())));
        self
    }

    /// The games that these flags ask for, with moves written in `language`.
    pub fn selection(&self, language: Language) -> Result<Selection, Failure> {
        let criteria = self.0.iter().map(|(flag, value)| (*flag, value.as_str()));
        Selection::parse(criteria, language).map_err(|error| {
            let (flag, cause) = (&error.criterion, error.to_string());
            let setting = if *flag == SYZYGY { ", or the setting `tablebases`" } else { "" };
            let message = format!("--{flag}{setting}: {}", printable(&cause));
            Failure::Stopped(match &error.kind {
                SelectionErrorKind::Query(error) => format!("{message}\n{}", caret(error)),
                _ => message,
            })
        })
    }
}

/// What clap knows a selecting flag as. A command's own flag may have its name, but not its help.
pub fn flag_id(name: &str) -> &'static str {
    CRITERIA.iter().find(|criterion| criterion.name == name).map_or("", |criterion| criterion.help)
}

impl Args for Selecting {
    fn augment_args(command: Command) -> Command {
        let is_free = |name| command.get_arguments().all(|own| own.get_long() != Some(name));
        let offered = CRITERIA.iter().filter(|it| is_free(it.name) && it.needs.is_none_or(is_free));
        let flag = |criterion: &Criterion| {
            let flag = Arg::new(flag_id(criterion.name))
                .long(criterion.name)
                .value_name(criterion.value_name)
                .help(criterion.help)
                .help_heading(HEADING)
                .action(ArgAction::Append);
            match criterion.name {
                SYZYGY => flag.help_heading("Reading"),
                "where" => flag.long_help(QUERY_HELP),
                "game" if is_free("games") => flag.visible_alias("games"),
                _ => flag,
            }
        };
        let flags: Vec<Arg> = offered.map(flag).collect();
        command.args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Selecting::augment_args(command)
    }
}

impl FromArgMatches for Selecting {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Selecting, clap::Error> {
        let given = |criterion: &'static Criterion| {
            let values = matches.try_get_many::<String>(flag_id(criterion.name)).ok().flatten();
            values.into_iter().flatten().map(|value| (criterion.name, value.clone()))
        };
        Ok(Selecting(CRITERIA.iter().flat_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Selecting::from_arg_matches(matches).map(|given| *self = given)
    }
}

/// The query's line with carets under the mistake, as two indented lines.
pub fn caret(error: &QueryError) -> String {
    let [before, wrong, after] = error.excerpt();
    let (indent, carets) = (" ".repeat(before.width()), "^".repeat(wrong.width().max(1)));
    format!("  {before}{wrong}{after}\n  {indent}{carets}")
}
