//! Many games with the very same moves, filed by their tags so that few pairs are compared.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::identity::{Identity, LONG, round_parts};
use crate::matching::{fold, surname};

/// Up to this many games with the same moves are all compared with each other.
pub(super) const FEW: usize = 16;

/// Something in the tags that a copy shares with its original, unless one of them lacks it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Attribute {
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

const ATTRIBUTES: [Attribute; 10] = {
    use Attribute::*;
    [Everything, Result, Address, Time, Year, Day, Round, Board, White, Black]
};

/// The games with one value of an attribute, or with none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BucketKey(Attribute, Option<u64>);

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Attribute {
    /// The values under which a game is filed. A name has two, since its words may come in any order.
    fn values(self, game: &Identity) -> Vec<u64> {
        let round = |parts: usize| {
            let round: Vec<&str> = round_parts(game.round.as_ref()?).take(parts).collect();
            (round.len() == parts).then(|| hash(round))
        };
        let year = game.date.map(|(earliest, latest)| (earliest / 10_000, latest / 10_000));
        let value = match self {
            Attribute::Everything => Some(hash((
                (&game.players, game.date, &game.event),
                (&game.round, &game.result, &game.stamps),
            ))),
            Attribute::Result => game.result.as_ref().map(hash),
            Attribute::Address => game.stamps[0].as_ref().map(hash),
            Attribute::Time => game.stamps[1].as_ref().map(hash),
            Attribute::Year => year.filter(|(first, last)| first == last).map(hash),
            Attribute::Day => game.day().map(hash),
            Attribute::Round => round(1),
            Attribute::Board => round(2),
            Attribute::White => {
                return game.players[0].iter().flat_map(|name| spellings(name)).collect();
            }
            Attribute::Black => {
                return game.players[1].iter().flat_map(|name| spellings(name)).collect();
            }
        };
        value.into_iter().collect()
    }

    /// Where the copies of `game` stand; `None` if they could have any value.
    fn buckets(self, game: &Identity) -> Option<Vec<BucketKey>> {
        let values = Some(self.values(game)).filter(|values| !values.is_empty())?;
        Some(
            values
                .into_iter()
                .map(Some)
                .chain([None])
                .map(|value| BucketKey(self, value))
                .collect(),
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
    buckets: FxHashMap<BucketKey, Vec<u32>>,
    /// The values of [`Attribute::Result`] that occur, whose buckets together hold every game.
    all_games: Vec<BucketKey>,
}

impl SameMovesGroup {
    /// Games are added from the fullest down, so that the least full ends each bucket.
    pub fn add(&mut self, number: u32, game: &Identity) {
        for attribute in ATTRIBUTES {
            let values = attribute.values(game);
            let unknown = values.is_empty().then_some(None);
            for value in values.into_iter().map(Some).chain(unknown) {
                let bucket = BucketKey(attribute, value);
                self.buckets.entry(bucket).or_default().push(number);
                if attribute == Attribute::Result && !self.all_games.contains(&bucket) {
                    self.all_games.push(bucket);
                }
            }
        }
    }

    pub fn bucket(&mut self, bucket: BucketKey) -> Option<&mut Vec<u32>> {
        self.buckets.get_mut(&bucket)
    }

    /// The buckets that hold the copies of `game`, which shares `plies` half-moves with the group.
    pub fn buckets_for(&self, game: &Identity, plies: usize) -> Vec<BucketKey> {
        let size = |buckets: &Vec<BucketKey>| -> usize {
            buckets.iter().filter_map(|bucket| self.buckets.get(bucket)).map(Vec::len).sum()
        };
        let mut attributes =
            vec![Attribute::Result, Attribute::Address, Attribute::Time, Attribute::Year];
        attributes.extend([Attribute::Round, Attribute::Board]);
        attributes.extend((plies < LONG).then_some(Attribute::Day));
        let mut choices: Vec<_> =
            attributes.iter().filter_map(|attribute| attribute.buckets(game)).collect();
        choices.push(self.all_games.clone());
        // Names come last, because filing them overlooks a copy whose name has a wrong letter.
        if choices.iter().all(|buckets| size(buckets) > FEW) {
            let [white, black] =
                [Attribute::White, Attribute::Black].map(|attribute| attribute.buckets(game));
            if plies < LONG {
                choices.extend(white.into_iter().chain(black));
            } else {
                choices.extend(white.zip(black).map(|(white, black)| [white, black].concat()));
            }
        }
        let same_tags = Attribute::Everything.buckets(game);
        same_tags.into_iter().chain(choices.into_iter().min_by_key(size)).flatten().collect()
    }
}
