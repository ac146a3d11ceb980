//! What people would otherwise type every time. A flag overrides the environment, and that the
//! settings file. Both reach the commands as the defaults of their flags.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use clap::{Arg, Command};
use plycheck::{Encoding, Language};
use plycheck_chess::notation::list;
use plycheck_io::shown;
use plycheck_pgn::grammar::printable;
use plycheck_query::matching::Player;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::args::thread_count;
use crate::failure::Failure;
use crate::terminal::{Table, Theme};

/// The commands whose subject is the database.
const DATABASE_COMMANDS: [&str; 6] = ["index", "explore", "games", "tree", "prepare", "novelty"];

/// One thing that can be set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Setting {
    Name,
    Engine,
    Threads,
    Database,
    Tablebases,
    Language,
    Encoding,
}

/// What is said of a [`Setting`] in each place.
struct Spelling {
    key: &'static str,
    variable: &'static str,
    flag: &'static str,
    /// What holds where it is not set.
    otherwise: &'static str,
}

impl Setting {
    const ALL: [Setting; 7] = {
        use Setting::*;
        [Name, Engine, Threads, Database, Tablebases, Language, Encoding]
    };

    fn spelling(self) -> Spelling {
        let (key, variable, flag, otherwise) = match self {
            Setting::Name => ("name", "PLYCHECK_NAME", "player", "none"),
            Setting::Engine => ("engine", "PLYCHECK_ENGINE", "engine", "Stockfish, else builtin"),
            Setting::Threads => ("threads", "PLYCHECK_THREADS", "threads", "one a core"),
            Setting::Database => ("database", "PLYCHECK_DB", "db", "none"),
            Setting::Tablebases => ("tablebases", "PLYCHECK_TABLEBASES", "syzygy", "none"),
            Setting::Language => ("language", "PLYCHECK_LANGUAGE", "language", "en"),
            Setting::Encoding => ("encoding", "PLYCHECK_ENCODING", "encoding", "guessed"),
        };
        Spelling { key, variable, flag, otherwise }
    }

    /// Why its flag would refuse `value`.
    fn objection(self, value: &str) -> Option<String> {
        match self {
            _ if value.trim().is_empty() => Some("it is empty".into()),
            Setting::Name => value.parse::<Player>().err().map(|error| error.to_string()),
            Setting::Threads => thread_count(value).err().map(str::to_owned),
            Setting::Language => value.parse::<Language>().err().map(|error| error.to_string()),
            Setting::Encoding => value.parse::<Encoding>().err().map(|error| error.to_string()),
            Setting::Engine | Setting::Database | Setting::Tablebases => None,
        }
    }

    /// Whether `value` is a path. A bare name of an engine is sought on the search path.
    fn takes_as_path(self, value: &str) -> bool {
        self == Setting::Database || self == Setting::Engine && value.contains(['/', '\\'])
    }

    fn applies_to(self, command: &str, value: &OsString) -> bool {
        match self {
            // Mostly `--player` selects games, so a command that wants the user asks for `name`.
            Setting::Name => false,
            // PGN has English letters wherever it comes from, and the French king is the English
            // rook. The REPL asks for `language`, since it reads both files and what is typed.
            Setting::Language => command == "transcribe",
            // It may be named before `index` has made it, which stops only the commands that need it.
            Setting::Database => DATABASE_COMMANDS.contains(&command) || Path::new(value).exists(),
            _ => true,
        }
    }
}

/// Where the history, the recovery files and the progress in training live.
pub fn state_folder() -> Option<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "plycheck")?;
    Some(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
}

enum Origin {
    Environment,
    Line(usize),
}

/// The settings that are in force, but for flags.
pub struct Settings {
    file: Option<PathBuf>,
    values: BTreeMap<Setting, (OsString, Origin)>,
}

impl Settings {
    pub fn load() -> Result<Settings, Failure> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let named = variable("PLYCHECK_SETTINGS").map(PathBuf::from);
        let folders = || directories::ProjectDirs::from("", "", "plycheck");
        let file = named.clone().or_else(|| Some(folders()?.config_dir().join("settings.toml")));
        let mut values = match file.as_deref().map(|path| (path, fs::read_to_string(path))) {
            Some((path, Ok(text))) => read(path, &text)?,
            Some((path, Err(error))) if error.kind() == io::ErrorKind::InvalidData => {
                return Err(Failure::usage(format_args!("{}: save it as UTF-8", shown(path))));
            }
            Some((path, Err(error)))
                if error.kind() != io::ErrorKind::NotFound || named.is_some() =>
            {
                return Err(Failure::usage(format_args!("cannot read {}: {error}", shown(path))));
            }
            _ => BTreeMap::new(),
        };
        for setting in Setting::ALL {
            let name = setting.spelling().variable;
            let Some(value) = variable(name) else { continue };
            if let Some(objection) = setting.objection(&value.to_string_lossy()) {
                return Err(Failure::usage(format_args!("{name}: {objection}")));
            }
            values.insert(setting, (value, Origin::Environment));
        }
        Ok(Settings { file, values })
    }

    /// The user's name in their games.
    pub fn name(&self) -> Option<&str> {
        self.values.get(&Setting::Name)?.0.to_str()
    }

    /// The language of the piece letters that the user types.
    pub fn language(&self) -> Option<Language> {
        self.values.get(&Setting::Language)?.0.to_str()?.parse().ok()
    }

    /// Makes the values the defaults of their flags, in every command that has them.
    pub fn apply(&self, program: Command) -> Command {
        let with_default = |command: &str, flag: Arg| {
            let is_its = |setting: &Setting| flag.get_long() == Some(setting.spelling().flag);
            let mut set = self.values.iter().filter(|(setting, _)| is_its(setting));
            match set.find(|(setting, (value, _))| setting.applies_to(command, value)) {
                Some((_, (value, _))) => {
                    flag.default_value(value).required(false).hide_default_value(true)
                }
                None => flag,
            }
        };
        if self.values.is_empty() {
            return program;
        }
        program.mut_subcommands(|command| {
            let name = command.get_name().to_owned();
            command.mut_args(|flag| with_default(&name, flag))
        })
    }

    /// What `plycheck settings` prints.
    pub fn describe(&self, theme: Theme) -> String {
        let mut table = Table::new(&["Setting", "From", "Value"]).wrapping();
        for setting in Setting::ALL {
            let Spelling { key, variable, otherwise, .. } = setting.spelling();
            let (origin, value) = match self.values.get(&setting) {
                None => ("default".into(), otherwise.into()),
                Some((value, origin)) => {
                    let is_missing = setting == Setting::Database && !Path::new(value).exists();
                    let remark = if is_missing { " (not there yet)" } else { "" };
                    let origin = match origin {
                        Origin::Environment => variable.into(),
                        Origin::Line(line) => format!("line {line}"),
                    };
                    (origin, format!("{}{remark}", printable(&value.to_string_lossy())))
                }
            };
            table.row([key.into(), origin, value]);
        }
        let place = match &self.file {
            Some(path) if path.exists() => format!("The settings file is {}.", shown(path)),
            Some(path) => format!(
                "To keep a setting, write a line such as `threads = 4` into {}.",
                shown(path)
            ),
            None => "There is no home folder; PLYCHECK_SETTINGS can name a settings file.".into(),
        };
        format!("{}{place}\n", table.render(theme))
    }
}

/// The settings in `text`, which is the file at `path`.
fn read(path: &Path, text: &str) -> Result<BTreeMap<Setting, (OsString, Origin)>, Failure> {
    let line = |offset: usize| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let wrong = |offset: usize, cause: &str| {
        Failure::usage(format_args!("{}:{}: {cause}", shown(path), line(offset)))
    };
    let table = DeTable::parse(text).map_err(|error| {
        let advice = "a line is like `engine = 'stockfish'` or `threads = 4`";
        wrong(error.span().unwrap_or_default().start, &format!("{}; {advice}", error.message()))
    })?;
    let entry = |(key, value): (Spanned<_>, Spanned<DeValue<'_>>)| {
        let (at, key): (_, std::borrow::Cow<'_, str>) = (key.span().start, key.into_inner());
        let Some(setting) = Setting::ALL.into_iter().find(|it| it.spelling().key == key) else {
            let keys = list(Setting::ALL.map(|setting| setting.spelling().key), "and");
            return Err(wrong(at, &format!("`{key}` is no setting; the settings are {keys}")));
        };
        let value = match value.into_inner() {
            DeValue::String(text) => text.into_owned(),
            DeValue::Integer(number) => number.to_string(),
            _ => return Err(wrong(at, &format!("`{key}` takes one text or number"))),
        };
        if let Some(objection) = setting.objection(&value) {
            return Err(wrong(at, &format!("`{key}`: {objection}")));
        }
        let value = if setting == Setting::Tablebases {
            let folders = env::split_paths(&value).map(|it| resolved(&it.to_string_lossy(), path));
            env::join_paths(folders).map_err(|error| wrong(at, &format!("`{key}`: {error}")))?
        } else if setting.takes_as_path(&value) {
            resolved(&value, path).into()
        } else {
            value.into()
        };
        Ok((setting, (value, Origin::Line(line(at)))))
    };
    table.into_inner().into_iter().map(entry).collect()
}

/// A path in the settings file at `file` means the same in every working folder.
fn resolved(value: &str, file: &Path) -> PathBuf {
    match (Path::new(value).strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => file.with_file_name("").join(value),
    }
}
