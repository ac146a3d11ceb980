//! The grammar of queries. It knows no names: which words exist is left to `meaning`.
//!
//! ```text
//! sequence   = streak ("then" streak)*
//! streak     = any ("for" number)?
//! any        = all ("or" all)*
//! all        = negation ("and" negation)*
//! negation   = "not" negation | comparison
//! comparison = sum (sign sum)?
//! sum        = atom (("+" | "-") atom)*
//! atom       = number | text | "-" atom | "(" sequence ")" | word ("(" sequence,* ")")?
//! ```

use std::ops::Range;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, value, verify};
use nom::error::{ErrorKind, ParseError};
use nom::multi::{many0, separated_list0};
use nom::sequence::preceded;
use nom::{Offset, Parser};

use crate::error::SpannedError;
use crate::error::{DEEPEST_NESTING, LONGEST_QUERY, QueryErrorKind, nearest};
use crate::term::Relation;

const KEYWORDS: [&str; 5] = ["and", "or", "not", "for", "then"];

/// A part of a query, and the bytes that it takes.
#[derive(Debug)]
pub(crate) struct Clause<'a> {
    pub form: ClauseForm<'a>,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub(crate) enum ClauseForm<'a> {
    Number(f64),
    /// Without its quotes and escapes.
    Text(String),
    Word(&'a str),
    Call(&'a str, Vec<Clause<'a>>),
    Negative(Box<Clause<'a>>),
    Sum(Vec<Clause<'a>>),
    Compare(Box<Clause<'a>>, Sign, Box<Clause<'a>>),
    Not(Box<Clause<'a>>),
    And(Vec<Clause<'a>>),
    Or(Vec<Clause<'a>>),
    For(Box<Clause<'a>>, u32),
    Then(Vec<Clause<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Relation(Relation),
    Matches,
}

/// A parser's failure. One that is not recoverable has its mistake.
#[derive(Debug)]
struct ParseStop(Option<SpannedError>);

impl ParseError<&str> for ParseStop {
    fn from_error_kind(_: &str, _: ErrorKind) -> ParseStop {
        ParseStop(None)
    }

    fn append(_: &str, _: ErrorKind, other: ParseStop) -> ParseStop {
        other
    }
}

type Parsed<'a, T> = nom::IResult<&'a str, T, ParseStop>;

fn fail<'a, T>(span: Range<usize>, mistake: QueryErrorKind) -> Parsed<'a, T> {
    Err(nom::Err::Failure(ParseStop(Some((span, mistake)))))
}

pub(crate) fn parse(text: &str) -> Result<Clause<'_>, SpannedError> {
    if text.len() > LONGEST_QUERY {
        return Err((text.len()..text.len(), QueryErrorKind::TooLong));
    }
    let grammar = QueryGrammar { text, depth: 0 };
    match grammar.sequence(text.trim_start_matches('\u{FEFF}')) {
        Ok((rest, clause)) if rest.trim().is_empty() => Ok(clause),
        Ok((rest, _)) => Err(grammar.unexpected(rest)),
        Err(nom::Err::Failure(ParseStop(Some(error)))) => Err(error),
        Err(_) => Err((0..text.len(), QueryErrorKind::ExpectedValue)),
    }
}

/// `parser`, after any white space.
fn spaced<'a, T>(
    mut parser: impl Parser<&'a str, Output = T, Error = ParseStop>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| parser.parse(input.trim_start())
}

fn word(input: &str) -> Parsed<'_, &str> {
    take_while1(|letter: char| letter.is_alphanumeric() || letter == '_').parse(input)
}

fn keyword<'a>(name: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, &'a str> {
    spaced(verify(word, move |word: &str| word == name))
}

fn sign(input: &str) -> Parsed<'_, Sign> {
    let relation = alt((
        value(Relation::Unequal, alt((tag("!="), tag("<>"), tag("≠")))),
        value(Relation::AtMost, alt((tag("<="), tag("≤")))),
        value(Relation::AtLeast, alt((tag(">="), tag("≥")))),
        value(Relation::Less, tag("<")),
        value(Relation::Greater, tag(">")),
        value(Relation::Equal, alt((tag("=="), tag("=")))),
    ));
    spaced(alt((relation.map(Sign::Relation), value(Sign::Matches, char('~'))))).parse(input)
}

#[derive(Clone, Copy)]
struct QueryGrammar<'a> {
    text: &'a str,
    depth: usize,
}

impl<'a> QueryGrammar<'a> {
    /// From the first token of `input` to where `rest` starts.
    fn span(self, input: &str, rest: &str) -> Range<usize> {
        self.text.offset(input.trim_start())..self.text.offset(rest)
    }

    fn clause(self, input: &str, rest: &'a str, form: ClauseForm<'a>) -> Parsed<'a, Clause<'a>> {
        Ok((rest, Clause { form, span: self.span(input, rest) }))
    }

    /// The word or the signs at the start of `input`, and their bytes.
    fn token(self, input: &'a str) -> (&'a str, Range<usize>) {
        let input = input.trim_start();
        let signs = take_while1(|letter| "&|!~=<>".contains(letter));
        let length = match alt((word, signs)).parse(input) {
            Ok((_, token)) => token.len(),
            Err(_) => input.chars().next().map_or(0, char::len_utf8),
        };
        (&input[..length], self.span(input, &input[length..]))
    }

    fn unexpected(self, input: &'a str) -> SpannedError {
        let (token, span) = self.token(input);
        let meant = match token {
            "&&" | "&" | "," => Some("and".to_owned()),
            "||" | "|" => Some("or".to_owned()),
            "!~" => Some("not … ~ …".to_owned()),
            "not" => Some("and not".to_owned()),
            _ if sign(input).is_ok() => return (span, QueryErrorKind::Chained),
            _ => nearest(token, KEYWORDS).filter(|meant| meant != token),
        };
        (span, QueryErrorKind::Unexpected { meant })
    }

    /// The grammar for what is inside the token at `input`.
    fn deeper(self, input: &'a str) -> Result<QueryGrammar<'a>, nom::Err<ParseStop>> {
        if self.depth == DEEPEST_NESTING {
            fail::<()>(self.token(input).1, QueryErrorKind::TooDeep)?;
        }
        Ok(QueryGrammar { depth: self.depth + 1, ..self })
    }

    /// One `part`, or several with `joiner` between them.
    fn joined(
        self,
        input: &'a str,
        joiner: &'static str,
        part: fn(Self, &'a str) -> Parsed<'a, Clause<'a>>,
        form: fn(Vec<Clause<'a>>) -> ClauseForm<'a>,
    ) -> Parsed<'a, Clause<'a>> {
        let (rest, first) = part(self, input)?;
        let (rest, others) =
            many0(preceded(keyword(joiner), |input| part(self, input))).parse(rest)?;
        if others.is_empty() {
            return Ok((rest, first));
        }
        self.clause(input, rest, form([first].into_iter().chain(others).collect()))
    }

    fn sequence(self, input: &'a str) -> Parsed<'a, Clause<'a>> {
        self.joined(input, "then", Self::streak, ClauseForm::Then)
    }

    fn streak(self, input: &'a str) -> Parsed<'a, Clause<'a>> {
        let (rest, condition) = self.joined(input, "or", Self::all, ClauseForm::Or)?;
        let (after, Some(_)) = opt(keyword("for")).parse(rest)? else {
            return Ok((rest, condition));
        };
        match spaced(word.map_opt(|digits| digits.parse::<u32>().ok())).parse(after) {
            Ok((rest, length @ 1..)) if !rest.starts_with('.') => {
                self.clause(input, rest, ClauseForm::For(Box::new(condition), length))
            }
            _ => fail(self.token(after).1, QueryErrorKind::StreakLength),
        }
    }

    fn all(self, input: &'a str) -> Parsed<'a, Clause<'a>> {
        self.joined(input, "and", Self::negation, ClauseForm::And)
    }

    fn negation(self, input: &'a str) -> Parsed<'a, Clause<'a>> {
        let (rest, Some(_)) = opt(keyword("not")).parse(input)? else {
            return self.comparison(input);
        };
        let (rest, inner) = self.deeper(input)?.negation(rest)?;
        self.clause(input, rest, ClauseForm::Not(Box::new(inner)))
    }

    fn comparison(self, input: &'a str) -> Parsed<'a, Clause<'a>> {
        let (rest, left) = self.sum(input)?;
        let (rest, Some((sign, right))) = opt((sign, |input| self.sum(input))).parse(rest)? else {
            return Ok((rest, left));
        };
        self.clause(input, rest, ClauseForm::Compare(Box::new(left), sign, Box::new(right)))
    }

    fn sum(self, input: &'a str) -> Parsed<'a, Clause<'a>> {
        let signed = (spaced(one_of("+-−")), |input| self.atom(input)).map(|(sign, atom)| {
            let span = atom.span.clone();
            if sign == '+' {
                atom
            } else {
                Clause { form: ClauseForm::Negative(Box::new(atom)), span }
            }
        });
        let (rest, first) = self.atom(input)?;
        let (rest, others) = many0(signed).parse(rest)?;
        if others.is_empty() {
            return Ok((rest, first));
        }
        self.clause(input, rest, ClauseForm::Sum([first].into_iter().chain(others).collect()))
    }

    fn atom(self, input: &'a str) -> Parsed<'a, Clause<'a>> {
        let input = input.trim_start();
        let mut letters = input.chars();
        match letters.next() {
            Some('0'..='9') => self.number(input),
            Some('"') => self.quoted(input, &['"']),
            Some('\'') => self.quoted(input, &['\'']),
            Some('“' | '„') => self.quoted(input, &['”', '“']),
            Some('-' | '−') => {
                let (rest, inner) = self.deeper(input)?.atom(letters.as_str())?;
                self.clause(input, rest, ClauseForm::Negative(Box::new(inner)))
            }
            Some('(') => {
                let (rest, inner) = self.deeper(input)?.sequence(letters.as_str())?;
                Ok((self.close(input, rest)?.0, inner))
            }
            Some('!') => fail(self.token(input).1, QueryErrorKind::Usage("not has(WhiteTitle)")),
            _ => self.named(input),
        }
    }

    /// A word, or a call.
    fn named(self, input: &'a str) -> Parsed<'a, Clause<'a>> {
        let Ok((rest, name)) = verify(word, |word: &str| !KEYWORDS.contains(&word)).parse(input)
        else {
            return fail(self.token(input).1, QueryErrorKind::ExpectedValue);
        };
        let bracket = rest.trim_start();
        let Some(inside) = bracket.strip_prefix('(') else {
            return self.clause(input, rest, ClauseForm::Word(name));
        };
        let inner = self.deeper(input)?;
        let (rest, arguments) = if inside.trim_start().starts_with(')') {
            (inside, Vec::new())
        } else {
            separated_list0(spaced(char(',')), |input| inner.sequence(input)).parse(inside)?
        };
        self.clause(input, self.close(bracket, rest)?.0, ClauseForm::Call(name, arguments))
    }

    /// Closes the bracket that `opening` starts with.
    fn close(self, opening: &'a str, input: &'a str) -> Parsed<'a, ()> {
        match input.trim_start().strip_prefix(')') {
            Some(rest) => Ok((rest, ())),
            None if input.trim().is_empty() => {
                fail(self.token(opening).1, QueryErrorKind::UnclosedBracket)
            }
            None => Err(nom::Err::Failure(ParseStop(Some(self.unexpected(input))))),
        }
    }

    /// It takes the whole of a date or a result that lacks its quotes, so as to name it.
    fn number(self, input: &'a str) -> Parsed<'a, Clause<'a>> {
        let numeral =
            take_while1(|letter: char| letter.is_alphanumeric() || "./?".contains(letter));
        let (rest, text) = alt((tag("1/2-1/2"), numeral)).parse(input)?;
        match text.parse() {
            Ok(number) if !text.contains(char::is_alphabetic) => {
                self.clause(input, rest, ClauseForm::Number(number))
            }
            _ => fail(self.span(input, rest), QueryErrorKind::Unquoted(text.to_owned())),
        }
    }

    /// A backslash escapes only a quote or another backslash, so `"\d"` reaches a regular
    /// expression as it is.
    fn quoted(self, input: &'a str, closers: &[char]) -> Parsed<'a, Clause<'a>> {
        let mut text = String::new();
        let mut letters = input.char_indices().skip(1).peekable();
        while let Some((at, letter)) = letters.next() {
            if closers.contains(&letter) {
                return self.clause(
                    input,
                    &input[at + letter.len_utf8()..],
                    ClauseForm::Text(text),
                );
            }
            let escaped = letters
                .next_if(|(_, next)| letter == '\\' && (*next == '\\' || closers.contains(next)));
            text.push(escaped.map_or(letter, |(_, next)| next));
        }
        fail(self.token(input).1, QueryErrorKind::UnclosedQuote)
    }
}
