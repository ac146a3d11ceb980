//! What a query demands of players, ratings and years, which a database knows without any tag.

use std::cmp::Ordering;

use plycheck_chess::Color;

use crate::condition::{GameTest, player_of};
use crate::logic::Logic;
use crate::matching::Player;
use crate::property::{Field, Property, RATING_TAGS};
use crate::query::Query;
use crate::term::{Reduction, Relation, Term};

/// The whole numbers that a value may be, both ends included, if it must be known at all.
#[derive(Clone, Copy, Debug, Default)]
pub struct NumberBounds(Option<(f64, f64)>);

impl NumberBounds {
    /// Whether `value` keeps them.
    #[inline]
    pub fn admit(self, value: Option<u16>) -> bool {
        self.0.is_none_or(|(low, high)| value.is_some_and(|n| (low..=high).contains(&n.into())))
    }

    fn narrow(&mut self, relation: Relation, bound: f64) {
        let (low, high) = self.0.get_or_insert((f64::MIN, f64::MAX));
        let is_included = relation.accepts(Ordering::Equal);
        if !relation.accepts(Ordering::Less) {
            *low = low.max(if is_included { bound } else { bound.floor() + 1.0 });
        }
        if !relation.accepts(Ordering::Greater) {
            *high = high.min(if is_included { bound } else { bound.ceil() - 1.0 });
        }
    }
}

/// Conditions that every match of a query meets.
#[derive(Debug, Default)]
pub struct Shortcuts<'q> {
    /// Players that it has, each with either colour or with the one that is named.
    pub players: Vec<(&'q Player, Option<Color>)>,
    /// On White's rating and Black's.
    pub ratings: [NumberBounds; 2],
    /// On the year.
    pub year: NumberBounds,
    /// Whether a game that meets them is a match.
    pub are_sufficient: bool,
}

impl Query {
    /// Its conditions on players, ratings and years.
    pub fn shortcuts(&self) -> Shortcuts<'_> {
        let mut shortcuts = Shortcuts { are_sufficient: true, ..Shortcuts::default() };
        for part in self.0.conjuncts() {
            if let Some(player) = player_of(part) {
                shortcuts.players.push(player);
            } else if let Logic::Test(GameTest::Compare(term, relation, Term::Number(bound))) = part
                && *relation != Relation::Unequal
            {
                shortcuts.bound(term, *relation, *bound);
            } else {
                shortcuts.are_sufficient = false;
            }
        }
        shortcuts
    }
}

impl Shortcuts<'_> {
    fn bound(&mut self, term: &Term<Property>, relation: Relation, bound: f64) {
        use Relation::{AtLeast, AtMost, Greater, Less};
        match (term, relation) {
            (Term::Atom(Property::Field(Field::Year)), _) => self.year.narrow(relation, bound),
            (Term::Atom(Property::Tag(name)), _)
                if let Some(side) =
                    RATING_TAGS.iter().position(|it| it.eq_ignore_ascii_case(name)) =>
            {
                self.ratings[side].narrow(relation, bound);
            }
            (Term::Reduced(Reduction::Min, parts), AtLeast | Greater)
            | (Term::Reduced(Reduction::Max, parts), AtMost | Less) => {
                parts.iter().for_each(|part| self.bound(part, relation, bound));
            }
            _ => self.are_sufficient = false,
        }
    }
}
