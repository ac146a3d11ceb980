//! Many games with the very same moves, filed by their tags so that few pairs are compared.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::FEW;
use super::identity::{Identity, LONG, round_parts};
use crate::matching::{fold, surname};

/// Something in the tags that a copy shares with its original, unless one of them lacks it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Facet {
    /// All that the rule looks at.
    Everything,
    Result,
    Address,
    Time,
    Year,
    Day,
    Round,
    Board,
    White,
    Black,
}

const FACETS: [Facet; 10] = {
    use Facet::*;
    [Everything, Result, Address, Time, Year, Day, Round, Board, White, Black]
};

/// The games with one value of a facet, or with none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ShelfKey(Facet, Option<u64>);

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Facet {
    /// The values under which a game is filed. A name has two, since its words may come in any order.
    fn values(self, game: &Identity) -> Vec<u64> {
        let round = |parts: usize| {
            let round: Vec<&str> = round_parts(game.round.as_ref()?).take(parts).collect();
            (round.len() == parts).then(|| hash(round))
        };
        let year = game.date.map(|(earliest, latest)| (earliest / 10_000, latest / 10_000));
        let value = match self {
            Facet::Everything => Some(hash((
                (&game.players, game.date, &game.event),
                (&game.round, &game.result, &game.stamps),
            ))),
            Facet::Result => game.result.as_ref().map(hash),
            Facet::Address => game.stamps[0].as_ref().map(hash),
            Facet::Time => game.stamps[1].as_ref().map(hash),
            Facet::Year => year.filter(|(first, last)| first == last).map(hash),
            Facet::Day => game.day().map(hash),
            Facet::Round => round(1),
            Facet::Board => round(2),
            Facet::White => {
                return game.players[0].iter().flat_map(|name| spellings(name)).collect();
            }
            Facet::Black => {
                return game.players[1].iter().flat_map(|name| spellings(name)).collect();
            }
        };
        value.into_iter().collect()
    }

    /// Where the copies of `game` stand; `None` if they could have any value.
    fn shelves(self, game: &Identity) -> Option<Vec<ShelfKey>> {
        let values = Some(self.values(game)).filter(|values| !values.is_empty())?;
        Some(
            values.into_iter().map(Some).chain([None]).map(|value| ShelfKey(self, value)).collect(),
        )
    }
}

fn spellings(name: &str) -> [u64; 2] {
    let folded = fold(name);
    let digits: String = folded.chars().filter(char::is_ascii_digit).collect();
    let words = folded.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    [hash((surname(name), digits)), hash(words)]
}

#[derive(Default)]
pub(super) struct SameMovesGroup {
    shelves: FxHashMap<ShelfKey, Vec<u32>>,
    /// The values of [`Facet::Result`] that occur, whose shelves together hold every game.
    everyone: Vec<ShelfKey>,
}

impl SameMovesGroup {
    /// Games are added from the fullest down, so that the least full ends each shelf.
    pub fn add(&mut self, number: u32, game: &Identity) {
        for facet in FACETS {
            let values = facet.values(game);
            let unknown = values.is_empty().then_some(None);
            for value in values.into_iter().map(Some).chain(unknown) {
                let shelf = ShelfKey(facet, value);
                self.shelves.entry(shelf).or_default().push(number);
                if facet == Facet::Result && !self.everyone.contains(&shelf) {
                    self.everyone.push(shelf);
                }
            }
        }
    }

    pub fn shelf(&mut self, shelf: ShelfKey) -> Option<&mut Vec<u32>> {
        self.shelves.get_mut(&shelf)
    }

    /// The shelves that hold the copies of `game`, which shares `plies` half-moves with the crowd.
    pub fn shelves_for(&self, game: &Identity, plies: usize) -> Vec<ShelfKey> {
        let size = |shelves: &Vec<ShelfKey>| -> usize {
            shelves.iter().filter_map(|shelf| self.shelves.get(shelf)).map(Vec::len).sum()
        };
        let mut facets = vec![Facet::Result, Facet::Address, Facet::Time, Facet::Year];
        if plies < LONG {
            facets.extend([Facet::Day, Facet::Round, Facet::Board]);
        }
        let mut choices: Vec<_> = facets.iter().filter_map(|facet| facet.shelves(game)).collect();
        choices.push(self.everyone.clone());
        // Names come last, because filing them overlooks a copy whose name has a wrong letter.
        if choices.iter().all(|shelves| size(shelves) > FEW) {
            let [white, black] = [Facet::White, Facet::Black].map(|facet| facet.shelves(game));
            if plies < LONG {
                choices.extend(white.into_iter().chain(black));
            } else {
                choices.extend(white.zip(black).map(|(white, black)| [white, black].concat()));
            }
        }
        let twins = Facet::Everything.shelves(game);
        twins.into_iter().chain(choices.into_iter().min_by_key(size)).flatten().collect()
    }
}
