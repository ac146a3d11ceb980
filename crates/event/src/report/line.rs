//! One line of a report, by its columns, and what can be wrong with it.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::points::Points;

/// A report that cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}:{line}:{column}: {kind}")]
pub struct ReportError {
    /// The name of its file.
    pub file: String,
    /// From 1.
    pub line: u64,
    /// In characters, from 1.
    pub column: usize,
    /// What is wrong there.
    pub kind: ReportErrorKind,
}

/// What is wrong with a report.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReportErrorKind {
    /// A field holds this text, and should hold that.
    #[error("`{0}` is not {1}")]
    Field(String, &'static str),
    /// Something stands between two fields.
    #[error("this column must be blank; the fields before it may be too long or too short")]
    Misaligned,
    /// Two lines have one start number.
    #[error("the start number {0} is given twice")]
    RepeatedNumber(u32),
    /// A start number that no line has.
    #[error("nobody has the start number {0}")]
    UnknownNumber(u32),
    /// The opponent's line, which has this number, tells another story.
    #[error("the opponent, in line {0}, is not paired with this player in that round")]
    OneSidedPairing(u64),
    /// The opponent's line, which has this number, has the same colour.
    #[error("the opponent, in line {0}, has the same colour")]
    SameColour(u64),
    /// More rounds than this.
    #[error("a report has at most {0} rounds")]
    TooManyRounds(usize),
    /// More megabytes than this.
    #[error("a report has at most {0} MiB")]
    TooLarge(usize),
    /// Every other byte is zero.
    #[error("this seems to be UTF-16 without a byte order mark, so its encoding must be named")]
    UnmarkedUtf16,
    /// No line starts with `001`.
    #[error("this is no tournament report, since no line starts with 001, as a player's does")]
    NoPlayers,
}

#[derive(Clone)]
pub(super) struct Line<'a> {
    pub file: &'a str,
    pub number: u64,
    pub text: &'a str,
    pub letters: Vec<char>,
}

/// From 1, as FIDE's description of the format counts them.
pub(super) type Columns = RangeInclusive<usize>;

impl<'a> Line<'a> {
    pub fn new(file: &'a str, number: u64, text: &'a str) -> Line<'a> {
        Line { file, number, text, letters: text.chars().collect() }
    }

    pub fn code(&self) -> &'a str {
        self.text.get(..3).unwrap_or_default()
    }

    /// All that follows the code.
    pub fn rest(&self) -> &'a str {
        self.text.get(3..).unwrap_or_default().trim()
    }

    pub fn error(&self, column: usize, kind: ReportErrorKind) -> ReportError {
        ReportError { file: self.file.to_owned(), line: self.number, column, kind }
    }

    /// Without blanks round it. A line may end before it.
    pub fn field(&self, columns: Columns) -> String {
        let letters = self.letters.iter().take(*columns.end()).skip(columns.start() - 1);
        letters.collect::<String>().trim().to_owned()
    }

    pub fn known(&self, columns: Columns) -> Option<String> {
        Some(self.field(columns)).filter(|field| !field.is_empty())
    }

    /// `None` if the field is blank. `what` says what it should be.
    pub fn read<T>(
        &self,
        columns: Columns,
        what: &'static str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, ReportError> {
        let Some(field) = self.known(columns.clone()) else { return Ok(None) };
        let wrong = || self.error(*columns.start(), ReportErrorKind::Field(field.clone(), what));
        parse(&field).map(Some).ok_or_else(wrong)
    }

    /// `None` if the field is blank or zero.
    pub fn number<T: FromStr + Default + PartialEq>(
        &self,
        columns: Columns,
        what: &'static str,
    ) -> Result<Option<T>, ReportError> {
        let number = self.read(columns, what, |field| field.parse::<T>().ok())?;
        Ok(number.filter(|number| *number != T::default()))
    }

    pub fn points(&self, columns: Columns) -> Result<Option<Points>, ReportError> {
        self.read(columns, "a number of points", Points::parse)
    }

    /// The start numbers in fields of `width` from column `first` on, each with its column.
    pub fn numbers(&self, first: usize, width: usize) -> Result<Vec<(usize, u32)>, ReportError> {
        let mut numbers = Vec::new();
        for column in (first..=self.letters.len()).step_by(width + 1) {
            self.require_blank([column + width])?;
            let number = self.number(column..=column + width - 1, "a start number")?;
            numbers.extend(number.map(|number| (column, number)));
        }
        Ok(numbers)
    }

    pub fn require_blank(
        &self,
        columns: impl IntoIterator<Item = usize>,
    ) -> Result<(), ReportError> {
        let is_filled =
            |&at: &usize| self.letters.get(at - 1).is_some_and(|it| !it.is_whitespace());
        let filled = columns.into_iter().find(is_filled);
        filled.map_or(Ok(()), |column| Err(self.error(column, ReportErrorKind::Misaligned)))
    }

    /// Reads a line that has a name in `name`. Programs pad a name by its characters, by its bytes
    /// or by what it looks like, so `read` is also tried with the later columns moved to suit.
    pub fn read_around<T>(
        &self,
        name: Columns,
        read: impl Fn(&Line<'a>, String) -> Result<T, ReportError>,
    ) -> Result<T, ReportError> {
        let first = read(self, self.field(name.clone()));
        let (start, end) = (name.start() - 1, *name.end());
        if first.is_ok() || self.text.is_ascii() {
            return first;
        }
        let ending_at = |other_end: usize| {
            let mut moved = self.clone();
            let padding = std::iter::repeat_n(' ', end - start);
            let written = Some(start..other_end).filter(|_| other_end <= self.letters.len())?;
            let name: String = moved.letters.splice(written, padding).collect();
            read(&moved, name.trim().to_owned()).ok()
        };
        let widths: [fn(char) -> usize; 3] = [
            char::len_utf8,
            |letter| usize::from(!('\u{300}'..='\u{36f}').contains(&letter)),
            |letter| 1 + usize::from(letter >= '\u{2e80}'),
        ];
        let other_end = |width: fn(char) -> usize| {
            let mut used = start;
            let fits = |&&letter: &&char| {
                used += width(letter);
                used <= end
            };
            start + self.letters.iter().skip(start).take_while(fits).count()
        };
        widths.into_iter().map(other_end).find_map(ending_at).map_or(first, Ok)
    }
}
