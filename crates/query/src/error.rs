//! What can be wrong with a query.

use std::ops::Range;

use plycheck_chess::notation::FenError;
use plycheck_pgn::grammar::printable;

/// The longest query, in bytes.
pub(crate) const LONGEST_QUERY: usize = 1 << 16;
/// How deep brackets, calls and `not` may nest.
pub(crate) const DEEPEST_NESTING: usize = 32;
/// How deep `either` may nest. Each level doubles the tests inside it.
pub(crate) const DEEPEST_EITHER: usize = 3;

/// A mistake and the bytes of the query that it is in.
pub(crate) type SpannedError = (Range<usize>, QueryErrorKind);

/// A mistake in a query, with its place. It prints as the mistake alone.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct QueryError {
    /// The query.
    pub text: String,
    /// The bytes of it that are wrong; empty where something is missing.
    pub span: Range<usize>,
    /// What is wrong.
    pub kind: Box<QueryErrorKind>,
}

impl QueryError {
    pub(crate) fn new(text: &str, span: Range<usize>, kind: QueryErrorKind) -> QueryError {
        QueryError { text: text.to_owned(), span, kind: Box::new(kind) }
    }

    /// The mistake's line in three printable parts: before it, itself and after it. Each is cut
    /// short enough for a screen.
    pub fn excerpt(&self) -> [String; 3] {
        const CONTEXT: usize = 30;
        let head = |text: &str| {
            let line = text.split(['\n', '\r']).next().unwrap_or_default();
            match line.char_indices().nth(CONTEXT) {
                Some((cut, _)) => format!("{}...", &line[..cut]),
                None => line.to_owned(),
            }
        };
        let line = self.text[..self.span.start].rsplit(['\n', '\r']).next().unwrap_or_default();
        let before = match line.char_indices().nth_back(2 * CONTEXT) {
            Some((cut, _)) => format!("...{}", &line[cut..]),
            None => line.to_owned(),
        };
        [before, head(&self.text[self.span.clone()]), head(&self.text[self.span.end..])]
            .map(|part| printable(&part.replace('\t', " ")).into_owned())
    }
}

fn offer(meant: &Option<String>, otherwise: &str) -> String {
    match meant {
        Some(word) => format!("did you mean `{word}`?"),
        None => otherwise.to_owned(),
    }
}

/// Why a query, or a criterion that stands for one, cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum QueryErrorKind {
    #[error("the query is longer than {LONGEST_QUERY} bytes")]
    TooLong,
    #[error("brackets, calls and `not` nest at most {DEEPEST_NESTING} deep")]
    TooDeep,
    #[error("`either` nests at most {DEEPEST_EITHER} deep")]
    TooManyEithers,
    #[error("a tag, a field, a number or a quoted text is expected here")]
    ExpectedValue,
    #[error(
        "this cannot follow what stands before it; {}",
        offer(meant, "join conditions with `and` or `or`, and put text in double quotes")
    )]
    Unexpected { meant: Option<String> },
    #[error("this bracket is never closed")]
    UnclosedBracket,
    #[error("this quote is never closed")]
    UnclosedQuote,
    #[error("this is not a number; put text in double quotes, as in \"{0}\"")]
    Unquoted(String),
    #[error("comparisons cannot be chained; join two with `and`")]
    Chained,
    #[error("`for` takes a whole number of positions, from 1")]
    StreakLength,
    #[error(
        "`{word}` is not a field; {}",
        offer(meant, "a tag's name starts with a capital, and text goes in double quotes")
    )]
    UnknownName { word: String, meant: Option<String> },
    #[error(
        "there is no function `{word}`; {}",
        offer(
            meant,
            "there are reaches, either, has, player, white, black, finding, on, count, material, position, pawns, move, abs, min and max"
        )
    )]
    UnknownFunction { word: String, meant: Option<String> },
    #[error("`{word}` is not {what}; {}", offer(meant, &format!("the choices are {}", choices.join(", "))))]
    UnknownChoice {
        word: String,
        what: &'static str,
        choices: Vec<&'static str>,
        meant: Option<String>,
    },
    #[error("write it like this: {0}")]
    Usage(&'static str),
    #[error("this is a value, where a condition is needed; compare it with something")]
    NotACondition,
    #[error("this is a condition, where a value is needed")]
    NotAValue,
    #[error("this is text, where a number is needed")]
    NotANumber,
    #[error("this is about one position; put it inside reaches(…)")]
    OutsideReaches,
    #[error("this is about the whole game; put it outside reaches(…)")]
    InsideReaches,
    #[error("this is about the whole game, and not about a move; select the games by it")]
    AboutGame,
    #[error(
        "`for` and `then` go directly inside reaches(…), not under `and`, `or`, `not` or `for`"
    )]
    NestedSequence,
    #[error("the regular expression cannot be read: {0}")]
    Regex(String),
    #[error(
        "`{0}` is not a piece on squares; write a FEN letter (KQRBNP, or kqrbnp for Black) and then a square, a file, a rank or a rectangle, as in Nd5, pe, R7 or Ka1-c2"
    )]
    PieceWord(String),
    #[error("write each side's pieces, as in KRPvKR or KRP*vKRP*")]
    Material,
    #[error("`{0}` is not one move, such as Nf3, exd5, O-O or Bxh7+")]
    Move(String),
    #[error("{0}")]
    Moves(String),
    #[error("the FEN cannot be used: {0}")]
    Fen(FenError),
    #[error("a name needs a letter or a digit")]
    EmptyName,
    #[error("`{0}` is not a date like 2024, 2024.03 or 2024.03.09")]
    Date(String),
    #[error("`{0}` is not an ECO code; they run from A00 to E99")]
    Eco(String),
    #[error(
        "write NAME=VALUE, NAME~PART, NAME!=VALUE or NAME!~PART; other comparisons need a query"
    )]
    TagCondition,
    #[error("say a speed such as blitz or rapid, or seconds and increment as in 180+2")]
    TimeControl,
    #[error("a share is from 0 to 1, such as 0.01 or 1%, or a range such as 0.9..")]
    Share,
    #[error("write a whole number in digits alone, such as 1000")]
    WholeNumber,
    #[error(
        "that finding is made after the games are selected; ask for its like, as in reaches(final and wdl = 0)"
    )]
    TablebaseFinding,
    #[error("{0}")]
    Value(String),
}

/// The word among `known` that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST_WORD: usize = 64;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let slips = |other: &str| strsim::damerau_levenshtein(&word, &other.to_ascii_lowercase());
    let best = known.into_iter().min_by_key(|other| slips(other))?;
    (slips(best) <= word.len().div_ceil(3).min(best.len() / 2)).then(|| best.to_owned())
}
