//! Reads the arguments of commands.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use plycheck_chess::Color;
use plycheck_chess::notation::Language;
use plycheck_chess::{Position, Variant};
use plycheck_database::explorer::GameOrder;
use plycheck_export::Target;
use plycheck_pgn::grammar::token;

use super::selection::{parse_selection, selection_of};
use super::usage::{Parsed, UsageError};
use super::words::{bare_or_flagged, quoted_word, split_flags, split_word};
use super::{
    Command, EditCommand, EnteredResult, ExploreCommand, ExportScope, GameChoice, GamesCommand,
    GivenMove, LookCommand, Pairing, PathCommand, PlayerCommand, StartingPoint, StepCommand,
};

/// A count, or a place in a list.
pub(super) fn number(text: &str) -> Parsed<NonZeroUsize> {
    text.parse().map_err(|_| UsageError::not(text, "a number from 1 up"))
}

pub(super) fn number_or_one(text: &str) -> Parsed<NonZeroUsize> {
    Ok(optional(text, number)?.unwrap_or(NonZeroUsize::MIN))
}

pub(super) fn optional<T>(text: &str, read: impl FnOnce(&str) -> Parsed<T>) -> Parsed<Option<T>> {
    if text.is_empty() { Ok(None) } else { read(text).map(Some) }
}

pub(super) fn value<T: FromStr<Err: Display>>(text: &str) -> Parsed<T> {
    text.parse().map_err(|cause: T::Err| UsageError::Value(cause.to_string()))
}

pub(super) fn given_move(text: &str) -> Parsed<GivenMove> {
    Ok(GivenMove::Typed(text.to_owned()))
}

/// A path as it is typed: the rest of the line, perhaps quoted, perhaps under `~`. Outside quotes,
/// a word like a flag is a misspelt one, and no part of a name.
pub(super) fn path(text: &str) -> Parsed<PathBuf> {
    let quoted = [('"', '"'), ('\'', '\''), ('“', '”')]
        .iter()
        .find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    // Tab leaves a quote open.
    if let Some(quoted) = quoted.or(text.strip_prefix('"')) {
        return Ok(in_home(quoted));
    }
    let is_flag = |&(place, word): &(usize, &str)| {
        let name = word.strip_prefix("--").or(word.strip_prefix('-').filter(|_| place == 0));
        name.is_some_and(|name| name.starts_with(char::is_alphabetic))
    };
    match text.split(' ').enumerate().find(is_flag) {
        Some((_, flag)) => Err(UsageError::UnknownFlag(flag.to_owned())),
        None => Ok(in_home(&unescaped(text))),
    }
}

fn in_home(text: &str) -> PathBuf {
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(folder)) => folder.join(rest),
        _ => text.into(),
    }
}

/// Without the backslashes that a shell, or a file dropped on a terminal, puts before spaces and
/// punctuation. On Windows a backslash parts folders instead.
fn unescaped(text: &str) -> String {
    let is_escaped = |next: &char| !cfg!(windows) && (*next == ' ' || next.is_ascii_punctuation());
    let (mut plain, mut letters) = (String::new(), text.chars().peekable());
    while let Some(letter) = letters.next() {
        plain.push(letters.next_if(|next| letter == '\\' && is_escaped(next)).unwrap_or(letter));
    }
    plain
}

/// A command of the program, with its arguments parted as a shell would.
pub(super) fn program(name: &str, mut text: &str) -> Parsed {
    let mut words = vec![name.to_owned()];
    while !text.is_empty() {
        let (word, rest) = quoted_word(text)?;
        words.push(in_home(word).to_string_lossy().into());
        text = rest;
    }
    Ok(Command::Program(words))
}

pub(super) fn goto(text: &str) -> Parsed {
    let digits = text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len());
    let (digits, suffix) = text.split_at(digits);
    Ok(Command::Step(match (digits.parse(), suffix.trim().to_ascii_lowercase().as_str()) {
        (Ok(0), "") => StepCommand::First,
        (Ok(number), "" | "." | "w" | "white") => StepCommand::ToMove(number, Color::White),
        (Ok(number), "..." | ".." | "b" | "black") => StepCommand::ToMove(number, Color::Black),
        _ => return Err(UsageError::not(text, "a move; 23 is White's 23rd and 23b is Black's")),
    }))
}

pub(super) fn new(text: &str) -> Parsed {
    let (word, rest) = split_word(text);
    let start = match (word.to_ascii_lowercase().as_str(), rest) {
        ("" | "standard", _) => StartingPoint::Standard,
        ("blank", "") => StartingPoint::Blank,
        ("960" | "chess960", "" | "random") => StartingPoint::Chess960(None),
        ("960" | "chess960", number) => {
            let unknown = |_| UsageError::not(number, "a Chess960 position, from 0 to 959");
            StartingPoint::Chess960(Some(number.parse().map_err(unknown)?))
        }
        ("fen", fen) => StartingPoint::SetUp(fen.trim_matches('"').parse()?),
        _ => variant_or_fen(text)?,
    };
    Ok(Command::Player(PlayerCommand::New(start)))
}

/// A variant's name, which may have several words, a FEN, or both.
fn variant_or_fen(text: &str) -> Parsed<StartingPoint> {
    let first_rank =
        text.find('/').map(|slash| text[..slash].rfind(' ').map_or(0, |space| space + 1));
    let (label, fen) = text.split_at(first_rank.unwrap_or(text.len()));
    let (label, fen) = (label.trim(), fen.trim_matches('"'));
    if label.is_empty() {
        return Ok(StartingPoint::SetUp(fen.parse()?));
    }
    let wanted = "a FEN or a variant, such as crazyhouse, three-check or atomic";
    let variant =
        Variant::from_label(label.as_bytes()).ok_or_else(|| UsageError::not(label, wanted))?;
    Ok(match variant {
        _ if !fen.is_empty() => StartingPoint::SetUp(Position::from_fen(fen, variant)?),
        Variant::Standard => StartingPoint::Standard,
        _ => StartingPoint::Variant(variant),
    })
}

pub(super) fn lots(text: &str) -> Parsed {
    let names = |text: &str| {
        let halves = [" vs ", ";", ",", " "].iter().find_map(|between| text.split_once(between));
        let (first, second) =
            halves.ok_or_else(|| UsageError::not(text, "two players, as in `lots Anna, Ben`"))?;
        Ok([first, second].map(|name| name.trim().to_owned()))
    };
    Ok(Command::Player(PlayerCommand::Lots(optional(text, names)?)))
}

/// A result as in PGN, or a draw as people write one.
pub(super) fn score(text: &str) -> Parsed<EnteredResult> {
    let wanted = "a result; say 1-0, 0-1, 1/2 or *, or +/-, -/+ or 0-0 for a forfeit";
    EnteredResult::parse(text).ok_or_else(|| UsageError::not(text, wanted))
}

pub(super) fn tag(text: &str) -> Parsed {
    Ok(match split_word(text) {
        ("", _) => Command::Look(LookCommand::Tags(None)),
        (name, "") => Command::Look(LookCommand::Tags(Some(name.to_owned()))),
        (name, value) => {
            // The standard gives `-` a meaning of its own as a round.
            let is_kept = value != "-" || name.eq_ignore_ascii_case("Round");
            Command::Edit(EditCommand::SetTags(vec![(name.into(), is_kept.then(|| value.into()))]))
        }
    })
}

pub(super) fn comment(text: &str) -> Parsed {
    Ok(match text {
        "" => Command::Look(LookCommand::Comments),
        "-" => Command::Edit(EditCommand::SetNotes {
            preface: Some(String::new()),
            comment: Some(String::new()),
            nags: None,
        }),
        _ => Command::Edit(EditCommand::AddComment(text.to_owned())),
    })
}

pub(super) fn nag(text: &str) -> Parsed {
    let sign = token::nag(text.as_bytes()).or_else(|_| token::symbol(text.as_bytes()));
    Ok(Command::Edit(match (text.parse(), sign) {
        _ if text == "-" => {
            EditCommand::SetNotes { preface: None, comment: None, nags: Some(Vec::new()) }
        }
        (Ok(nag), _) | (_, Ok(([], nag))) => EditCommand::AddGlyph(nag),
        _ => {
            let expected = "a glyph; try !, ??, !?, +=, -+ or a number up to $255";
            return Err(UsageError::not(text, expected));
        }
    }))
}

pub(super) fn explore(text: &str) -> Parsed {
    Ok(Command::Explore(match text {
        "" => ExploreCommand::Show,
        "on" => ExploreCommand::Follow(true),
        "off" => ExploreCommand::Follow(false),
        _ => {
            let expected = "`on` or `off`; `db FILE` and `filter` choose the games";
            return Err(UsageError::not(text, expected));
        }
    }))
}

/// The shell's flags. `NAME with COLOUR` is short for `--player NAME --side COLOUR`.
pub(super) fn prepare(text: &str, language: Language) -> Parsed {
    let (bare, flags) = split_flags(text);
    let with_side = |joint| {
        let (name, side) = bare.rsplit_once(joint)?;
        side.trim().parse::<Color>().is_ok().then_some((name, side.trim()))
    };
    let (name, side) = [" with ", " as "].into_iter().find_map(with_side).unwrap_or((bare, ""));
    let short = [("--player", name.trim()), ("--side", side)].into_iter();
    let (mut criteria, mut output) = (Vec::new(), None);
    for (flag, given) in short.filter(|(_, given)| !given.is_empty()).chain(flags) {
        let unquoted = ['"', '\''].iter().find_map(|&it| given.strip_prefix(it)?.strip_suffix(it));
        match flag {
            "--output" if !given.is_empty() => output = Some(path(given)?),
            _ => criteria.push((flag.trim_start_matches('-'), unquoted.unwrap_or(given))),
        }
    }
    let selection = selection_of(criteria, language)?;
    Ok(match output {
        Some(file) => Command::Path(PathCommand::Prepare(selection, file)),
        None => Command::Explore(ExploreCommand::Prepare(selection)),
    })
}

pub(super) fn filter(text: &str, language: Language) -> Parsed {
    Ok(Command::Explore(ExploreCommand::Filter(parse_selection(text, language)?)))
}

pub(super) fn find(text: &str, language: Language) -> Parsed {
    let selection = optional(text, |text| parse_selection(text, language))?;
    Ok(Command::Games(GamesCommand::Find(selection)))
}

pub(super) fn games(text: &str, language: Language) -> Parsed {
    // Brackets stand in names too.
    let is_sorted = text.trim_start_matches("here ").starts_with("--sort");
    let is_selection =
        !is_sorted && (text.starts_with("--") || text.contains(['=', '<', '>', '~']));
    if is_selection || (text.contains('(') && parse_selection(text, language).is_ok()) {
        return find(text, language);
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    Ok(Command::Games(match words.strip_prefix(&["here"]).unwrap_or(&words) {
        [] if !words.is_empty() => GamesCommand::Here(GameOrder::Rating),
        ["by" | "--sort", "rating"] | ["--sort=rating"] => GamesCommand::Here(GameOrder::Rating),
        ["by" | "--sort", "date"] | ["--sort=date"] => GamesCommand::Here(GameOrder::Date),
        _ if is_sorted => return Err(UsageError::not(text, "`--sort rating` or `--sort date`")),
        _ => GamesCommand::List(text.to_owned()),
    }))
}

pub(super) fn pairing(text: &str) -> Parsed {
    let (first, rest) = split_word(text);
    let place = match first.trim_end_matches('.').split_once('.') {
        Some((round, board)) => round.parse().ok().map(Some).zip(board.parse().ok()),
        None => first.trim_end_matches('.').parse().ok().map(|board| (None, board)),
    };
    let rest = if place.is_some() { rest } else { text };
    let mut spaces = rest.match_indices(' ').map(|(at, _)| rest.split_at(at));
    let ending = spaces.find_map(|(names, last)| Some((names, EnteredResult::parse(last.trim())?)));
    let names = ending.map_or(rest, |(names, _)| names).trim();
    let two_words = || names.split_once(' ').filter(|(a, b)| !a.ends_with(',') && !b.contains(' '));
    let halves =
        [" - ", " – ", " — ", " vs ", ";"].iter().find_map(|between| names.split_once(between));
    let players = halves.or_else(two_words).map(|(white, black)| [white.trim(), black.trim()]);
    let players = players
        .filter(|players| !players.contains(&""))
        .ok_or_else(|| UsageError::not(names, "two players with ` - ` between them"))?;
    Ok(Command::Player(PlayerCommand::Pairing(Box::new(Pairing {
        round: place.and_then(|(round, _)| round),
        board: place.map(|(_, board)| board),
        players: players.map(str::to_owned),
        score: ending.map(|(_, score)| score),
    }))))
}

pub(super) fn tree(text: &str) -> Parsed {
    let plies = optional(bare_or_flagged(text, "--plies")?, number)?
        .map_or(4, |plies| plies.get().min(12) as u8);
    Ok(Command::Explore(ExploreCommand::Tree(plies)))
}

pub(super) fn opening(text: &str) -> Parsed {
    Ok(Command::Explore(match number(text) {
        _ if text.is_empty() => ExploreCommand::NameOpening,
        Ok(number) => ExploreCommand::PickOpening(number),
        Err(_) => ExploreCommand::FindOpening(text.to_owned()),
    }))
}

pub(super) fn game(text: &str) -> Parsed {
    let choice = match text {
        "next" => GameChoice::Next,
        "prev" => GameChoice::Previous,
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) => GameChoice::Number(number(text)?),
        _ => GameChoice::Words(text.to_owned()),
    };
    Ok(Command::Games(GamesCommand::Open(choice)))
}

pub(super) fn export(text: &str) -> Parsed {
    // `game 1.pgn` is a file's name.
    let is_numbered = |rest: &str| {
        rest.starts_with(|first: char| !first.is_alphabetic() && !"/.~\"'-".contains(first))
    };
    let (what, text) = match split_word(text) {
        ("game", rest) if !rest.is_empty() && !is_numbered(rest) => (ExportScope::Game, rest),
        ("matches", rest) if !rest.is_empty() => (ExportScope::Matches, rest),
        _ => (ExportScope::Latest, text),
    };
    let (bare, flags) = split_flags(text);
    let (word, rest) = split_word(bare);
    let mut format = word.parse::<Target>().ok();
    let mut file = if format.is_some() { rest } else { bare };
    for (flag, given) in flags {
        match (flag, split_word(given)) {
            ("--to", (name, rest)) => {
                format = Some(value(name)?);
                file = if rest.is_empty() { file } else { rest };
            }
            ("--output", _) if file.is_empty() => file = given,
            _ => return Err(UsageError::UnknownFlag(flag.to_owned())),
        }
    }
    Ok(match file {
        "" if what == ExportScope::Matches => return Err(UsageError::not(text, "a file's name")),
        "" => Command::Games(GamesCommand::Print(format.unwrap_or(Target::Pgn))),
        file => Command::Path(PathCommand::Export(what, format, path(file)?)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pairing_has_its_parts_in_any_usual_form() {
        for (line, round, board, players, result) in [
            (
                "3.12 White, A. - Black, B. 1-0",
                Some(3),
                Some(12),
                ["White, A.", "Black, B."],
                "1-0",
            ),
            ("7. white black 1/2", None, Some(7), ["white", "black"], "1/2-1/2"),
            ("Grey-White, A. – Black, B.", None, None, ["Grey-White, A.", "Black, B."], ""),
        ] {
            let Ok(Command::Player(PlayerCommand::Pairing(read))) = pairing(line) else { panic!() };
            let (players, score) = (players.map(str::to_owned), score(result).ok());
            assert_eq!(*read, Pairing { round, board, players, score });
        }
        assert!(pairing("3 White, A. 1-0").is_err());
    }

    #[test]
    fn a_misspelt_flag_is_not_taken_for_a_name() {
        for typed in ["--utf-8", "a.pgn --forse", "-x"] {
            assert!(matches!(path(typed), Err(UsageError::UnknownFlag(_))), "{typed}");
        }
        for typed in ["A - B.pgn", "A -- B.pgn", "A -B.pgn", "\"--a.pgn\"", "./--a.pgn"] {
            assert_eq!(path(typed).unwrap(), PathBuf::from(typed.trim_matches('"')));
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_path_is_the_same_plain_quoted_or_escaped() {
        for typed in ["games (1).pgn", "\"games (1).pgn\"", r"games\ \(1\).pgn", r"games\ \(1).pgn"]
        {
            assert_eq!(path(typed).unwrap(), PathBuf::from("games (1).pgn"), "{typed}");
        }
    }
}
