//! Numbers and text, arithmetic on them, and how they compare.

use std::borrow::Cow;
use std::cmp::Ordering;

use plycheck_pgn::grammar::{is_known, rating_value};

/// What a field, a tag or a sum comes to in one game.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// The game has none.
    Missing,
    /// A number.
    Number(f64),
    /// Text, which is never taken for a number.
    Text(Cow<'a, str>),
    /// A tag's value, which is a number too if it reads as one.
    Tag(Cow<'a, str>),
}

impl<'a> Value<'a> {
    /// The number that it is or reads as.
    pub fn number(&self) -> Option<f64> {
        match self {
            Value::Number(number) => Some(*number),
            Value::Tag(text) => read_number(text),
            Value::Missing | Value::Text(_) => None,
        }
    }

    /// That number, if it is a whole one.
    pub fn integer(&self) -> Option<i64> {
        // Beyond this a number may have lost digits.
        const EXACT: f64 = (1_u64 << 53) as f64;
        let number = self.number().filter(|number| number.fract() == 0.0 && number.abs() < EXACT);
        number.map(|number| number as i64)
    }

    /// Its text, unless it is a number or missing.
    pub fn text(&self) -> Option<&str> {
        match self {
            Value::Text(text) | Value::Tag(text) => Some(text),
            Value::Missing | Value::Number(_) => None,
        }
    }

    /// The same, but missing for a tag such as `?` or `????.??.??`, which only says that nothing
    /// is known.
    pub fn known(self) -> Value<'a> {
        if self.is_known() { self } else { Value::Missing }
    }

    pub(crate) fn is_known(&self) -> bool {
        match self {
            Value::Missing => false,
            Value::Tag(text) => is_known(text),
            Value::Number(_) | Value::Text(_) => true,
        }
    }

    fn order(&self, other: &Value<'_>) -> Option<Ordering> {
        if let Some(right) = other.number()
            && let Some(left) = self.number()
        {
            return left.partial_cmp(&right);
        }
        Some(lower_case(self.text()?).cmp(lower_case(other.text()?)))
    }
}

fn lower_case(text: &str) -> impl Iterator<Item = char> + '_ {
    text.trim().chars().flat_map(char::to_lowercase)
}

/// Digits with a sign and a point, or a provisional rating such as `1500?`.
fn read_number(text: &str) -> Option<f64> {
    if let Some(rating) = rating_value(text.as_bytes()) {
        return Some(rating.into());
    }
    let text = text.trim();
    let is_plain = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+'));
    if is_plain { text.parse().ok() } else { None }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    /// The relation with its sides exchanged.
    pub fn reversed(self) -> Relation {
        match self {
            Relation::Less => Relation::Greater,
            Relation::AtMost => Relation::AtLeast,
            Relation::Greater => Relation::Less,
            Relation::AtLeast => Relation::AtMost,
            Relation::Equal | Relation::Unequal => self,
        }
    }

    pub fn is_ordering(self) -> bool {
        !matches!(self, Relation::Equal | Relation::Unequal)
    }

    pub fn holds(self, left: &Value<'_>, right: &Value<'_>) -> bool {
        if self.is_ordering() && !(left.is_known() && right.is_known()) {
            return false;
        }
        left.order(right).map_or(self == Relation::Unequal, |order| self.accepts(order))
    }

    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Relation::Equal => order.is_eq(),
            Relation::Unequal => order.is_ne(),
            Relation::Less => order.is_lt(),
            Relation::AtMost => order.is_le(),
            Relation::Greater => order.is_gt(),
            Relation::AtLeast => order.is_ge(),
        }
    }
}

/// How several numbers become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reduction {
    Sum,
    Min,
    Max,
}

/// Arithmetic over atoms of a game or of a position.
#[derive(Clone, Debug)]
pub(crate) enum Term<A> {
    Number(f64),
    Text(String),
    Atom(A),
    Negative(Box<Term<A>>),
    Absolute(Box<Term<A>>),
    Reduced(Reduction, Vec<Term<A>>),
}

impl<A> Term<A> {
    /// `None` if an atom is not known yet.
    pub fn value<'a>(&'a self, atom: &impl Fn(&'a A) -> Option<Value<'a>>) -> Option<Value<'a>> {
        let number = match self {
            Term::Atom(leaf) => return atom(leaf),
            Term::Text(text) => return Some(Value::Text(text.into())),
            Term::Number(number) => Some(*number),
            Term::Negative(inner) => inner.value(atom)?.number().map(|number| -number),
            Term::Absolute(inner) => inner.value(atom)?.number().map(f64::abs),
            Term::Reduced(reduction, parts) => {
                let mut so_far = None;
                for part in parts {
                    let Some(number) = part.value(atom)?.number() else {
                        return Some(Value::Missing);
                    };
                    so_far = Some(so_far.map_or(number, |so_far: f64| match reduction {
                        Reduction::Sum => so_far + number,
                        Reduction::Min => so_far.min(number),
                        Reduction::Max => so_far.max(number),
                    }));
                }
                so_far
            }
        };
        Some(number.map_or(Value::Missing, Value::Number))
    }

    pub fn map<'a, B>(&'a self, change: &mut impl FnMut(&'a A) -> B) -> Term<B> {
        match self {
            Term::Number(number) => Term::Number(*number),
            Term::Text(text) => Term::Text(text.clone()),
            Term::Atom(leaf) => Term::Atom(change(leaf)),
            Term::Negative(inner) => Term::Negative(Box::new(inner.map(change))),
            Term::Absolute(inner) => Term::Absolute(Box::new(inner.map(change))),
            Term::Reduced(reduction, parts) => {
                Term::Reduced(*reduction, parts.iter().map(|part| part.map(change)).collect())
            }
        }
    }

    pub fn atoms(&self) -> Vec<&A> {
        let mut atoms = Vec::new();
        self.map(&mut |atom| atoms.push(atom));
        atoms
    }
}
