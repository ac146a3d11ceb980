//! What the words about games and about positions share: logic, arithmetic and arguments.

use crate::error::SpannedError;
use crate::error::{DEEPEST_EITHER, QueryErrorKind, nearest};
use crate::logic::Logic;
use crate::pattern::Notation;
use crate::syntax::{Clause, ClauseForm};
use crate::term::{Reduction, Term};

pub(super) type Interpreted<T> = Result<T, SpannedError>;

/// Each function with an example of its use. These are about a game.
pub(super) const GAME_FUNCTIONS: [(&str, &str); 6] = [
    ("reaches", "reaches(on(\"Nd5\"))"),
    ("player", "player(\"Giri\")"),
    ("white", "white(\"Giri\")"),
    ("black", "black(\"Giri\")"),
    ("finding", "finding(\"missed-draw-claim\")"),
    ("has", "has(WhiteTitle) or has(clocks)"),
];
pub(super) const POSITION_FUNCTIONS: [(&str, &str); 6] = [
    ("on", "on(\"Nd5 pe\")"),
    ("count", "count(\"Pc Pe\") = 0"),
    ("material", "material(\"KRPvKR\")"),
    ("position", "position(\"e4 c5\")"),
    ("pawns", "pawns(\"e4 c5\")"),
    ("move", "move(\"Bxh7+\")"),
];
const COMMON_FUNCTIONS: [(&str, &str); 4] = [
    ("either", "either(reaches(on(\"Nd5\")))"),
    ("abs", "abs(WhiteElo - BlackElo) > 200"),
    ("min", "min(WhiteElo, BlackElo) >= 2500"),
    ("max", "max(WhiteElo, BlackElo) < 2000"),
];
pub(super) const POSITION_WORDS: [&str; 6] = ["ply", "turn", "check", "final", "wdl", "dtz"];

#[derive(Clone, Copy)]
pub(super) struct Interpreter {
    pub(super) notation: Notation,
    /// How many `either`s the clause is in.
    pub(super) eithers: usize,
}

impl Interpreter {
    /// `and`, `or`, `not` and `either`, over the tests that `test` reads.
    pub(super) fn logic<T>(
        self,
        clause: &Clause<'_>,
        test: impl Fn(Interpreter, &Clause<'_>) -> Interpreted<Logic<T>> + Copy,
        mirrored: fn(&T) -> T,
    ) -> Interpreted<Logic<T>> {
        let each = |parts: &[Clause<'_>]| -> Interpreted<Vec<_>> {
            parts.iter().map(|part| self.logic(part, test, mirrored)).collect()
        };
        match &clause.form {
            ClauseForm::And(parts) => each(parts).map(Logic::all),
            ClauseForm::Or(parts) => each(parts).map(Logic::any),
            ClauseForm::Not(inner) => self.logic(inner, test, mirrored).map(Logic::negated),
            ClauseForm::Call("either", _) => {
                let inner =
                    self.inside_either(clause)?.logic(clause.argument()?, test, mirrored)?;
                Ok(inner.or_mirrored(mirrored))
            }
            _ => test(self, clause),
        }
    }

    pub(super) fn inside_either(self, call: &Clause<'_>) -> Interpreted<Interpreter> {
        if self.eithers == DEEPEST_EITHER {
            return call.wrong(QueryErrorKind::TooManyEithers);
        }
        Ok(Interpreter { eithers: self.eithers + 1, ..self })
    }
}

/// Arithmetic over the atoms that `atom` reads.
pub(super) fn term<A>(
    clause: &Clause<'_>,
    atom: fn(&Clause<'_>) -> Interpreted<A>,
) -> Interpreted<Term<A>> {
    let number = |part: &Clause<'_>| match term(part, atom)? {
        Term::Text(_) => part.wrong(QueryErrorKind::NotANumber),
        term => Ok(term),
    };
    let reduced = |reduction, parts: &[Clause<'_>]| {
        Ok(Term::Reduced(reduction, parts.iter().map(number).collect::<Interpreted<_>>()?))
    };
    match &clause.form {
        ClauseForm::Number(number) => Ok(Term::Number(*number)),
        ClauseForm::Text(text) => Ok(Term::Text(text.clone())),
        ClauseForm::Negative(inner) => Ok(Term::Negative(Box::new(number(inner)?))),
        ClauseForm::Sum(parts) => reduced(Reduction::Sum, parts),
        ClauseForm::Call("abs", _) => Ok(Term::Absolute(Box::new(number(clause.argument()?)?))),
        ClauseForm::Call("min" | "max", parts) if parts.len() < 2 => clause.misused(),
        ClauseForm::Call("min", parts) => reduced(Reduction::Min, parts),
        ClauseForm::Call("max", parts) => reduced(Reduction::Max, parts),
        ClauseForm::Word(_) | ClauseForm::Call(..) => atom(clause).map(Term::Atom),
        _ => clause.wrong(QueryErrorKind::NotAValue),
    }
}

fn functions() -> impl Iterator<Item = (&'static str, &'static str)> {
    GAME_FUNCTIONS.into_iter().chain(POSITION_FUNCTIONS).chain(COMMON_FUNCTIONS)
}

pub(super) fn is_among(functions: &[(&str, &str)], word: &str) -> bool {
    functions.iter().any(|(name, _)| *name == word)
}

pub(super) fn usage(name: &str) -> Option<QueryErrorKind> {
    functions().find(|(known, _)| *known == name).map(|(_, usage)| QueryErrorKind::Usage(usage))
}

impl<'a> Clause<'a> {
    pub(super) fn wrong<T>(&self, mistake: QueryErrorKind) -> Interpreted<T> {
        Err((self.span.clone(), mistake))
    }

    /// Places a mistake here.
    pub(super) fn blame<T>(&self, result: Result<T, QueryErrorKind>) -> Interpreted<T> {
        result.or_else(|mistake| self.wrong(mistake))
    }

    /// The mistake of a call with the wrong arguments, or of a function that does not exist.
    pub(super) fn misused<T>(&self) -> Interpreted<T> {
        let ClauseForm::Call(name, _) = self.form else {
            return self.wrong(QueryErrorKind::NotAValue);
        };
        if let Some(usage) = usage(name) {
            return self.wrong(usage);
        }
        let meant = nearest(name, functions().map(|(name, _)| name).chain(["not"]));
        let span = self.span.start..self.span.start + name.len();
        Err((span, QueryErrorKind::UnknownFunction { word: name.to_owned(), meant }))
    }

    /// The one argument of a call.
    pub(super) fn argument(&self) -> Interpreted<&Clause<'a>> {
        match &self.form {
            ClauseForm::Call(_, arguments) if arguments.len() == 1 => Ok(&arguments[0]),
            _ => self.misused(),
        }
    }

    /// What `read` makes of the one quoted argument of a call.
    pub(super) fn read_text<T>(
        &self,
        read: impl FnOnce(&str) -> Result<T, QueryErrorKind>,
    ) -> Interpreted<T> {
        let argument = self.argument()?;
        let ClauseForm::Text(text) = &argument.form else { return self.misused() };
        argument.blame(read(text))
    }

    /// The two sides of a comparison, a written value last, and whether they were exchanged.
    pub(super) fn value_last<'c>(
        left: &'c Clause<'a>,
        right: &'c Clause<'a>,
    ) -> ([&'c Clause<'a>; 2], bool) {
        let exchange = matches!(left.form, ClauseForm::Number(_) | ClauseForm::Text(_));
        (if exchange { [right, left] } else { [left, right] }, exchange)
    }
}

/// The one of `choices` that `word` is, in any letter case.
pub(super) fn choice(
    word: &str,
    what: &'static str,
    choices: &[&'static str],
) -> Result<usize, QueryErrorKind> {
    let found = choices.iter().position(|choice| choice.eq_ignore_ascii_case(word.trim()));
    found.ok_or_else(|| QueryErrorKind::UnknownChoice {
        word: word.to_owned(),
        what,
        choices: choices.to_vec(),
        meant: nearest(word, choices.iter().copied()),
    })
}
