//! The named criteria that select games. The shell and the REPL show each as a flag, and Python as
//! a keyword.

use plycheck_chess::Color;
use plycheck_chess::notation::Language;
use plycheck_tablebase::{TableError, Tablebases};

use crate::condition::{GameTest, plays};
use crate::error::{QueryError, QueryErrorKind, nearest};
use crate::logic::Logic;
use crate::pattern::Notation;
use crate::property::Field;
use crate::query::Query;
use crate::sample::Sample;
use crate::selection::Selection;
use crate::shorthand::{self, ReadCondition, field_between, field_is, parsed};
use crate::tablebases::NoTablebasesError;
use crate::variants;

/// One way to choose games, such as `rating`.
#[derive(Debug)]
pub struct Criterion {
    /// In lower case, with hyphens.
    pub name: &'static str,
    /// What its value is called in a help text.
    pub value_name: &'static str,
    /// What it selects.
    pub help: &'static str,
    /// Another criterion, without which it means nothing.
    pub needs: Option<&'static str>,
    /// Whether one value may list several, with commas between them.
    is_list: bool,
    /// `None` if [`Selection::parse`] reads it together with others.
    read: Option<fn(&str, Notation) -> ReadCondition>,
}

impl Criterion {
    const fn new(name: &'static str, value_name: &'static str, help: &'static str) -> Criterion {
        Criterion { name, value_name, help, needs: None, is_list: false, read: None }
    }

    const fn needing(self, other: &'static str) -> Criterion {
        Criterion { needs: Some(other), ..self }
    }

    const fn one(self, read: fn(&str, Notation) -> ReadCondition) -> Criterion {
        Criterion { read: Some(read), ..self }
    }

    const fn list(self, read: fn(&str, Notation) -> ReadCondition) -> Criterion {
        Criterion { is_list: true, ..self.one(read) }
    }
}

/// The criterion that names the tablebases. It is the only one that reads a file.
pub const SYZYGY: &str = "syzygy";

/// Every criterion.
#[rustfmt::skip]
pub const CRITERIA: &[Criterion] = &[
    Criterion::new("where", "QUERY", "Games that meet a query, such as 'WhiteElo >= 2500 and reaches(on(\"Nd5\"))'"),
    Criterion::new("limit", "N", "Only the first N matches; reading stops there"),
    Criterion::new("sample", "SHARE", "Only a random share of the games, such as 0.01 or 1%; ..0.9 and 0.9.. split them in two"),
    Criterion::new("seed", "S", "Which sample: the same seed takes the same games [default: 0]")
        .needing("sample"),
    Criterion::new("game", "NUMBERS", "Games by their number in the input, such as 3 or 1..10,25")
        .list(|text, _| field_between(Field::Game, text)),
    Criterion::new("player", "NAME", "Games of this player, ignoring case and accents"),
    Criterion::new("side", "white|black", "Only those in which that player has this colour")
        .needing("player"),
    Criterion::new("white", "NAME", "Games in which this player has White")
        .one(|name, _| Ok(plays(&parsed(name)?, Some(Color::White)))),
    Criterion::new("black", "NAME", "Games in which this player has Black")
        .one(|name, _| Ok(plays(&parsed(name)?, Some(Color::Black)))),
    Criterion::new("tag", "NAME=VALUE", "A tag's whole value (Site=London) or a part of it (Event~olympiad); != and !~ exclude"),
    Criterion::new("rating", "RANGE", "Both players' ratings, such as 2500..")
        .one(|text, _| shorthand::rating(text)),
    Criterion::new("years", "RANGE", "The year, such as 2010..2019")
        .list(|text, _| field_between(Field::Year, text)),
    Criterion::new("date", "RANGE", "The date, such as 2019.03..2020.06.15")
        .one(|text, _| shorthand::date(text)),
    Criterion::new("result", "RESULT", "The result, such as 1-0, 1/2-1/2 or *")
        .list(|text, _| field_is(Field::Result, text)),
    Criterion::new("plies", "RANGE", "The main line's length in half-moves")
        .one(|text, _| field_between(Field::Plies, text)),
    Criterion::new("time-control", "KIND", "A speed such as blitz or classical, or a TimeControl tag such as 180+2")
        .list(|text, _| shorthand::time_control(text.trim())),
    Criterion::new("variant", "NAME", "Games of a variant such as crazyhouse, or standard or chess960; positions are then read by its rules")
        .list(|text, _| field_is(Field::Variant, text)),
    Criterion::new("ending", "ENDING", "How the game ends on the board, such as checkmate or stalemate")
        .list(|text, _| field_is(Field::Ending, text)),
    Criterion::new("finding", "CODE", "Games with a finding of this code")
        .list(|text, _| shorthand::finding(text)),
    Criterion::new("position", "FEN|MOVES", "A position that the main line reaches by any move order, as a FEN or as moves")
        .one(shorthand::position),
    Criterion::new("material", "KRPvKR", "Material that the main line reaches, for either colour; P* is any number of pawns")
        .one(|text, _| shorthand::material(text)),
    Criterion::new("eco", "RANGE", "The ECO code of the position reached, such as B9 or B90..B99")
        .list(|text, _| shorthand::eco(text)),
    Criterion::new("opening", "TEXT", "Words in the name of the opening reached")
        .one(|words, _| Ok(Logic::Test(GameTest::OpeningWords(words.into())))),
    Criterion::new(SYZYGY, "DIR", "A folder of Syzygy tablebases, for wdl and dtz and for judging endings"),
];

/// A criterion that cannot be used. It prints without the criterion's name, which each front end
/// spells in its own way.
#[derive(Debug, thiserror::Error)]
#[error("{kind}")]
pub struct SelectionError {
    /// The criterion's name, as it was given.
    pub criterion: String,
    /// What is wrong.
    pub kind: SelectionErrorKind,
}

/// What can be wrong with a criterion.
#[derive(Debug, thiserror::Error)]
pub enum SelectionErrorKind {
    /// There is none of that name. Another may have been meant.
    #[error("games cannot be selected by that{}", .0.iter().map(|name| format!("; did you mean `{name}`?")).collect::<String>())]
    Unknown(Option<String>),
    /// It was given without this other one.
    #[error("it is of no use without `{0}`")]
    Needs(&'static str),
    /// Its value cannot be read.
    #[error(transparent)]
    Value(#[from] QueryErrorKind),
    /// Its value is a query with a mistake.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// Its value is no folder of tablebases.
    #[error(transparent)]
    Tables(#[from] TableError),
    /// It is needed, and was not given.
    #[error(transparent)]
    NoTablebases(#[from] NoTablebasesError),
}

fn whole_number(text: &str) -> Result<u64, QueryErrorKind> {
    text.trim().parse().map_err(|_| QueryErrorKind::WholeNumber)
}

/// Names of criteria with their values.
struct GivenCriteria<'a>(Vec<(&'a str, &'a str)>);

impl GivenCriteria<'_> {
    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|given| given.0 == name)
    }

    fn check_names(&self) -> Result<(), SelectionError> {
        for &(name, _) in &self.0 {
            let kind = match CRITERIA.iter().find(|known| known.name == name) {
                _ if name == SYZYGY => SelectionErrorKind::Unknown(None),
                None => {
                    SelectionErrorKind::Unknown(nearest(name, CRITERIA.iter().map(|it| it.name)))
                }
                Some(&Criterion { needs: Some(other), .. }) if !self.has(other) => {
                    SelectionErrorKind::Needs(other)
                }
                Some(_) => continue,
            };
            return Err(SelectionError { criterion: name.into(), kind });
        }
        Ok(())
    }

    /// What `read` makes of each value of one criterion.
    fn each<T, E: Into<SelectionErrorKind>>(
        &self,
        name: &str,
        read: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>, SelectionError> {
        let values = self.0.iter().filter(|given| given.0 == name).map(|given| read(given.1));
        let values: Result<_, E> = values.collect();
        values.map_err(|cause| SelectionError { criterion: name.into(), kind: cause.into() })
    }
}

impl Selection {
    /// The games that meet all the `given` [`CRITERIA`], each a name and a value. One that is given
    /// twice is met by either value, except that every `where` must hold. Moves are in `language`.
    ///
    /// # Errors
    /// At the first name or value that cannot be used.
    pub fn parse<'a>(
        given: impl IntoIterator<Item = (&'a str, &'a str)>,
        language: Language,
    ) -> Result<Selection, SelectionError> {
        let (folders, others): (Vec<_>, Vec<_>) =
            given.into_iter().partition(|given| given.0 == SYZYGY);
        let selection = Selection::parse_leaving_tablebases(others, language)?;
        let tablebases = GivenCriteria(folders).each(SYZYGY, |it| Tablebases::open(it))?.pop();
        let lacking = |error| SelectionError { criterion: SYZYGY.into(), kind: From::from(error) };
        selection.with_tablebases(&tablebases.unwrap_or_default()).map_err(lacking)
    }

    /// Like [`Selection::parse`], for a caller that has tablebases of its own and goes on to call
    /// [`Selection::with_tablebases`]. It refuses [`SYZYGY`], and so opens no file.
    pub fn parse_leaving_tablebases<'a>(
        given: impl IntoIterator<Item = (&'a str, &'a str)>,
        language: Language,
    ) -> Result<Selection, SelectionError> {
        let given = GivenCriteria(given.into_iter().collect());
        given.check_names()?;
        let side = given.each("side", parsed::<Color>)?.pop();
        let players = given.each("player", |name| parsed(name).map(|name| plays(&name, side)))?;
        let labels =
            given.0.iter().filter(|given| given.0 == "variant").flat_map(|it| it.1.split(','));
        let variant = variants::sole(labels.map(|label| label.parse().unwrap_or_default()));
        let notation = Notation { language, variant };
        let mut alternatives = vec![players];
        for Criterion { name, is_list, read, .. } in CRITERIA {
            let Some(read) = read else { continue };
            alternatives.push(given.each(name, |text| {
                let values = text.split(|sign| *is_list && sign == ',');
                values
                    .map(|value| read(value, notation))
                    .collect::<Result<Vec<_>, _>>()
                    .map(Logic::any)
            })?);
        }
        let mut parts: Vec<_> =
            alternatives.into_iter().filter(|any| !any.is_empty()).map(Logic::any).collect();
        parts.push(shorthand::tags(&given.each("tag", str::parse)?));
        let queries = given.each("where", |text| Query::read(text, notation))?;
        parts.extend(queries.into_iter().map(|query| query.0));
        let seed = given.each("seed", whole_number)?.pop().unwrap_or(0);
        let sample = given.each("sample", str::parse)?.pop().map(|share| Sample { share, seed });
        parts.extend(sample.map(|sample| Logic::Test(GameTest::Sampled(sample))));
        let limit = given.each("limit", whole_number)?.pop();
        Ok(Selection { limit, ..Query(Logic::all(parts)).into() })
    }
}
