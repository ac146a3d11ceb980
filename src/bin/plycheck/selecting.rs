//! The flags that select games, which every command that reads many takes.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use plycheck::{Code, Ending, Language, Outcome};
use plycheck_pgn::grammar::{Date, outcome_value, printable};
use plycheck_query::matching::{Player, Range};
use plycheck_query::{
    ClockWanted, EcoPrefix, Filter, Material, Query, QueryError, Sample, Selection, TagCondition,
};
use unicode_width::UnicodeWidthStr;

use crate::failure::Failure;

/// A query, and how many of its matches to take.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Selecting")]
pub struct Choosing {
    /// Only games that meet a query, such as 'WhiteElo >= 2500 and reaches(on("Nd5"))'
    #[arg(long = "where", value_name = "QUERY", long_help = QUERY_HELP)]
    queries: Vec<String>,
    #[command(flatten)]
    portion: Portion,
}

/// How many of the matching games to take.
#[derive(Args, Clone, Default)]
pub struct Portion {
    /// Only the first N matches; reading stops there
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Only a random share of the games, such as 0.01 or 1%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    sample: Option<f64>,
    /// Which sample: the same seed takes the same games [default: 0]
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
}

const QUERY_HELP: &str = r#"Only games that meet a query. Given twice, they must meet both.

  WhiteElo >= 2500 and WhiteTitle != "BOT" and not Event ~ "blitz|bullet"
  player("Giri") and reaches(on("Pd") and count("Pc Pe pd") = 0 for 10)
  either(reaches(move("Bxh7+") then move("Ng5+")))

About a game: any Tag; game, plies, result, status, ending, date, year, round, speed, eco, opening; player("…"), white("…"), black("…"), finding("code"), has(Tag), has(clocks), has(evals), has(comments), has(variations); reaches(P), reaches(P for N), reaches(P then Q); either(X) for both colours.

About a position P: on("Nd5 pe Ka1-c2"), count("Pc Pe"), material("KRPvKR"), position("FEN or moves"), pawns("FEN or moves"), move("Bxh7+"), turn = "white", check, final, ply.

Signs: = != < <= > >=, ~ for a regular expression, + -, abs min max, not, and, or."#;

impl Portion {
    pub fn is_whole(&self) -> bool {
        self.limit.is_none() && self.sample.is_none()
    }

    /// This part of the games that meet `query`.
    pub fn of(&self, query: Query) -> Selection {
        let sample = self.sample.map(|share| Sample { share, seed: self.seed.unwrap_or(0) });
        Selection { query, limit: self.limit, sample, ..Selection::default() }
    }
}

impl Choosing {
    /// The games that these flags ask for, with moves written in `language`.
    pub fn selection(&self, language: Language) -> Result<Selection, Failure> {
        let mut query = Query::default();
        for text in &self.queries {
            query = query.and(parse_query(text, language)?);
        }
        Ok(self.portion.of(query))
    }
}

/// A query, and the flags that are shorthand for one. A flag given twice is met by either value.
#[derive(Args, Clone, Default)]
pub struct Selecting {
    #[command(flatten)]
    choosing: Choosing,
    #[command(flatten)]
    shorthand: Shorthand,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Shorthand for --where (a range is A..B, A.. or ..B)")]
struct Shorthand {
    /// Games by their number in the input, such as 3 or 1..10,25
    #[arg(long = "game", visible_alias = "games", value_name = "NUMBERS", value_delimiter = ',')]
    numbers: Vec<Range<u64>>,
    /// Games of this player, with either colour, ignoring case and accents
    #[arg(long, value_name = "NAME")]
    player: Vec<Player>,
    /// Games in which this player has White
    #[arg(long, value_name = "NAME")]
    white: Vec<Player>,
    /// Games in which this player has Black
    #[arg(long, value_name = "NAME")]
    black: Vec<Player>,
    /// A tag's whole value (Site=London) or a part of it (Event~olympiad); != and !~ exclude
    #[arg(long, value_name = "NAME=VALUE")]
    tag: Vec<TagCondition>,
    /// Both players' ratings, such as 2500..
    #[arg(long, value_name = "RANGE")]
    rating: Option<Range<u16>>,
    /// The date, such as 2019 or 2019.03..2020
    #[arg(long, value_name = "RANGE")]
    date: Option<Range<Date>>,
    /// The result: 1-0, 0-1, 1/2-1/2 or *
    #[arg(long, value_delimiter = ',', value_parser = result)]
    result: Vec<Outcome>,
    /// The main line's length in half-moves
    #[arg(long, value_name = "RANGE")]
    plies: Option<Range<u32>>,
    /// bullet, blitz, rapid, classical, or a TimeControl tag such as 180+2
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    time_control: Vec<ClockWanted>,
    /// How the game ends on the board
    #[arg(long, value_delimiter = ',', value_parser = ending())]
    ending: Vec<Ending>,
    /// A position that the main line reaches by any move order, as a FEN or as moves
    #[arg(long, value_name = "FEN|MOVES")]
    position: Vec<String>,
    /// Material that the main line reaches, for either colour; P* is any number of pawns
    #[arg(long, value_name = "KRPvKR")]
    material: Vec<Material>,
    /// Games with a finding of this code
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    finding: Vec<Code>,
    /// The ECO code of the position reached, such as B9 or B90..B99
    #[arg(long, value_name = "RANGE", value_delimiter = ',')]
    eco: Vec<Range<EcoPrefix>>,
    /// Words in the name of the opening reached
    #[arg(long, value_name = "TEXT")]
    opening: Vec<String>,
}

impl Selecting {
    /// The names given with `--player`.
    pub fn players(&self) -> &[Player] {
        &self.shorthand.player
    }

    /// The games that these flags ask for, with moves written in `language`.
    pub fn selection(&self, language: Language) -> Result<Selection, Failure> {
        let selection = self.choosing.selection(language)?;
        let flags = self.shorthand.clone();
        let filter = Filter {
            numbers: flags.numbers,
            player: flags.player,
            white: flags.white,
            black: flags.black,
            tags: flags.tag,
            rating: flags.rating,
            date: flags.date,
            result: flags.result,
            plies: flags.plies,
            time_control: flags.time_control,
            ending: flags.ending,
            position: flags.position,
            material: flags.material,
            finding: flags.finding,
            eco: flags.eco,
            opening: flags.opening,
        };
        let shorthand = filter
            .query(language)
            .map_err(|mistake| Failure::usage(format_args!("--position: {mistake}")))?;
        Ok(Selection { query: shorthand.and(selection.query), ..selection })
    }
}

pub fn parse_query(text: &str, language: Language) -> Result<Query, Failure> {
    Query::parse(text, language).map_err(|error| {
        Failure::Stopped(format!("--where: {}\n{}", printable(&error.to_string()), caret(&error)))
    })
}

/// The query's line with carets under the mistake, as two indented lines.
pub fn caret(error: &QueryError) -> String {
    let [before, wrong, after] = error.excerpt();
    let (indent, carets) = (" ".repeat(before.width()), "^".repeat(wrong.width().max(1)));
    format!("  {before}{wrong}{after}\n  {indent}{carets}")
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.trim().parse::<f64>().map(|number| number / whole).ok();
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("a share is from 0 to 1, such as 0.01 or 1%")
}

fn result(text: &str) -> Result<Outcome, &'static str> {
    outcome_value(text.as_bytes()).ok_or("a result is 1-0, 0-1, 1/2-1/2 or *")
}

fn ending() -> impl TypedValueParser<Value = Ending> {
    let named = |name: String| {
        Ending::ALL.iter().copied().find(|ending| ending.name() == name).ok_or("no such ending")
    };
    PossibleValuesParser::new(Ending::ALL.iter().map(|ending| ending.name())).try_map(named)
}
