//! Which of a database's names are one player's.

use std::collections::{BTreeMap, BTreeSet};

use plycheck_chess::Color;
use plycheck_query::matching::Player;

use crate::database::Database;
use crate::error::DatabaseError;
use crate::facts::GameFacts;

/// How far one player's ratings under two spellings may lie apart, in the closest years of both.
const RATING_TOLERANCE: u64 = 150;
/// With no ratings to compare, this many opponents in common show two spellings to be one player.
const COMMON_OPPONENTS: usize = 3;

/// For each segment, which of its numbered names are a player's.
pub(crate) struct PlayerMarks {
    marks: Vec<Vec<bool>>,
    side: Option<Color>,
}

impl PlayerMarks {
    pub fn new(
        names: &[Vec<String>],
        side: Option<Color>,
        is_theirs: impl Fn(&str) -> bool,
    ) -> Self {
        let marks = |names: &Vec<String>| names.iter().map(|name| is_theirs(name)).collect();
        PlayerMarks { marks: names.iter().map(marks).collect(), side }
    }

    #[inline]
    pub fn plays_in(&self, segment: usize, facts: &GameFacts) -> bool {
        Color::ALL.into_iter().any(|side| {
            self.side.is_none_or(|wanted| wanted == side)
                && self.marks[segment].get(facts.players[side as usize] as usize) == Some(&true)
        })
    }
}

/// The names that fit a player's, in the order of the games that first have them.
#[derive(Clone, Debug, Default)]
pub struct Spellings {
    /// Those that are taken for the player's.
    pub theirs: Vec<String>,
    /// Those with a mere initial that may as well be somebody else's.
    pub doubtful: Vec<String>,
}

/// What the games under one spelling say of the player.
#[derive(Default)]
struct Career<'a> {
    /// For each year, the sum and the number of the ratings.
    ratings: BTreeMap<u16, (u64, u64)>,
    opponents: BTreeSet<&'a String>,
}

impl Career<'_> {
    fn agrees_with(&self, other: &Career<'_>) -> bool {
        let gaps = self.ratings.iter().flat_map(|(year, (sum, count))| {
            other.ratings.iter().map(move |(other_year, (other_sum, other_count))| {
                (year.abs_diff(*other_year), (sum / count).abs_diff(other_sum / other_count))
            })
        });
        match gaps.min() {
            Some((_, points)) => points <= RATING_TOLERANCE,
            None => self.opponents.intersection(&other.opponents).count() >= COMMON_OPPONENTS,
        }
    }
}

/// Each name once.
pub(crate) fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.filter(|&name| seen.insert(name)).cloned().collect()
}

impl Database {
    /// `Giri,A` fits Abhishek and Anish alike. Beside a name in full, it is taken for the same person
    /// only if their careers agree; without one, only if it fits nobody else in `names`.
    pub(crate) fn spellings(
        &self,
        player: &Player,
        names: &[Vec<String>],
    ) -> Result<Spellings, DatabaseError> {
        let fitting = distinct(names.iter().flatten().filter(|name| player.matches(name)));
        let is_full = |name: &str| !player.is_abbreviated_in(name);
        if fitting.iter().all(|name| is_full(name)) {
            return Ok(Spellings { theirs: fitting, doubtful: Vec::new() });
        }
        let careers = self.careers(&fitting, names)?;
        let full: Vec<&Career<'_>> =
            fitting.iter().filter(|name| is_full(name)).map(|name| &careers[name]).collect();
        let fits_another = |short: Player| {
            let is_another = |name: &String| {
                short.matches(name) && !short.is_abbreviated_in(name) && !player.matches(name)
            };
            names.iter().flatten().any(is_another)
        };
        let (theirs, doubtful) = fitting.iter().cloned().partition(|name| match full[..] {
            _ if is_full(name) => true,
            [] => !name.parse().is_ok_and(fits_another),
            _ => full.iter().any(|full| full.agrees_with(&careers[name])),
        });
        Ok(Spellings { theirs, doubtful })
    }

    fn careers<'a>(
        &self,
        wanted: &'a [String],
        names: &'a [Vec<String>],
    ) -> Result<BTreeMap<&'a String, Career<'a>>, DatabaseError> {
        let mut careers: BTreeMap<_, _> = wanted.iter().map(|it| (it, Career::default())).collect();
        let marks = PlayerMarks::new(names, None, |name| wanted.iter().any(|it| it == name));
        self.each_of(0..self.games(), |block, game| {
            let facts = block.facts(game)?;
            if !marks.plays_in(block.segment, &facts) {
                return Ok(());
            }
            let name =
                |side: Color| names[block.segment].get(facts.players[side as usize] as usize);
            for side in Color::ALL {
                let Some(career) = name(side).and_then(|it| careers.get_mut(it)) else { continue };
                career.opponents.extend(name(!side));
                // An unrated player is about as strong as their opponents.
                let [own, other] = [side, !side].map(|side| facts.ratings[side as usize]);
                if let Some(rating) = own.or(other) {
                    let (sum, count) = career.ratings.entry(facts.year.unwrap_or(0)).or_default();
                    (*sum, *count) = (*sum + u64::from(rating), *count + 1);
                }
            }
            Ok(())
        })?;
        Ok(careers)
    }
}
