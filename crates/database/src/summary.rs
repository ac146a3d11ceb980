//! The statistics of one position, which can be added up over parts of a database.

use std::cmp::Reverse;

use plycheck_chess::{Color, Move, Outcome, Position};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::bytes::{ByteReader, push_list, push_number};
use crate::contents::GameIndex;
use crate::facts::GameFacts;
use crate::line::{FirstVisit, PackedMove, StoredLine, unpack};

const TOP_GAMES: usize = 5;
/// More orders are kept than are shown, so that adding up parts seldom misses one.
const ORDERS: usize = 6;
/// Games that share this many half-moves, their year and their result are taken for one.
pub(crate) const TELLING_PLIES: usize = 40;

/// A move as [`Move::code`] packs it; no move is 0.
pub(crate) type MoveCode = u16;

pub(crate) fn decode_move(position: &Position, code: MoveCode) -> Option<Move> {
    position.legal_moves().into_iter().find(|mv| mv.code() == code)
}

/// How some games ended, and who played them when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameTally {
    /// All the games, also those with no result or with half a point for one side alone.
    pub games: u64,
    /// White's wins.
    pub white: u64,
    /// The draws.
    pub draws: u64,
    /// Black's wins.
    pub black: u64,
    rating_sum: u64,
    ratings: u64,
    /// The year of the latest game.
    pub last_year: Option<u16>,
}

impl GameTally {
    #[inline]
    fn count(&mut self, facts: &GameFacts) {
        self.games += 1;
        self.white += u64::from(facts.result == Outcome::Win(Color::White));
        self.draws += u64::from(facts.result == Outcome::Draw);
        self.black += u64::from(facts.result == Outcome::Win(Color::Black));
        self.rating_sum += u64::from(facts.rating_sum());
        self.ratings += facts.ratings.iter().flatten().count() as u64;
        self.last_year = self.last_year.max(facts.year);
    }

    /// Adds other games.
    pub fn add(&mut self, other: &GameTally) {
        self.games += other.games;
        self.white += other.white;
        self.draws += other.draws;
        self.black += other.black;
        self.rating_sum += other.rating_sum;
        self.ratings += other.ratings;
        self.last_year = self.last_year.max(other.last_year);
    }

    /// The games that have a result.
    pub fn finished(&self) -> u64 {
        self.white + self.draws + self.black
    }

    /// The games that `side` won.
    pub fn wins(&self, side: Color) -> u64 {
        side.pick(self.white, self.black)
    }

    /// The share of the points that `side` took, from 0 to 1.
    pub fn score(&self, side: Color) -> Option<f64> {
        let points = self.wins(side) as f64 + self.draws as f64 / 2.0;
        (self.finished() > 0).then(|| points / self.finished() as f64)
    }

    /// Over both players of each game, where they are rated.
    pub fn average_rating(&self) -> Option<u64> {
        (self.rating_sum + self.ratings / 2).checked_div(self.ratings)
    }

    fn push(&self, out: &mut Vec<u8>) {
        let GameTally { games, white, draws, black, rating_sum, ratings, last_year } = *self;
        let year = last_year.unwrap_or(0).into();
        for number in [games, white, draws, black, rating_sum, ratings, year] {
            push_number(out, number);
        }
    }

    fn read(reader: &mut ByteReader<'_>) -> Option<GameTally> {
        Some(GameTally {
            games: reader.number()?,
            white: reader.number()?,
            draws: reader.number()?,
            black: reader.number()?,
            rating_sum: reader.number()?,
            ratings: reader.number()?,
            last_year: Some(reader.number()?).filter(|&year| year > 0),
        })
    }
}

/// One of the best games. The greater is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TopGame {
    pub rating_sum: u32,
    pub year: Option<u16>,
    pub game: GameIndex,
    pub ply: u32,
    /// The same for copies of one game, of which one is enough here.
    pub fingerprint: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PositionSummary {
    /// Commonest first, with code 0 for the games that end here.
    pub moves: Vec<(MoveCode, GameTally)>,
    /// Best first.
    pub top: Vec<TopGame>,
    /// The commonest ways here from the usual start, with their numbers of games.
    pub orders: Vec<(u64, Vec<MoveCode>)>,
}

impl PositionSummary {
    pub fn total(&self) -> GameTally {
        let mut total = GameTally::default();
        self.moves.iter().for_each(|(_, tally)| total.add(tally));
        total
    }

    #[inline]
    fn tally(&mut self, code: MoveCode) -> &mut GameTally {
        let at = self.moves.iter().position(|&(known, _)| known == code).unwrap_or_else(|| {
            self.moves.push((code, GameTally::default()));
            self.moves.len() - 1
        });
        &mut self.moves[at].1
    }

    fn offer(&mut self, game: TopGame) {
        match self.top.iter_mut().find(|known| known.fingerprint == game.fingerprint) {
            Some(copy) => *copy = game.max(*copy),
            None => self.top.push(game),
        }
        self.top.sort_unstable_by_key(|&game| Reverse(game));
        self.top.truncate(TOP_GAMES);
    }

    pub fn add(&mut self, other: PositionSummary) {
        other.moves.iter().for_each(|(code, tally)| self.tally(*code).add(tally));
        other.top.into_iter().for_each(|game| self.offer(game));
        for (games, order) in other.orders {
            match self.orders.iter_mut().find(|(_, known)| *known == order) {
                Some((total, _)) => *total += games,
                None => self.orders.push((games, order)),
            }
        }
        self.rank();
    }

    fn rank(&mut self) {
        self.moves.sort_by_key(|&(code, tally)| (Reverse(tally.games), code));
        self.orders.sort_by(|a, b| b.cmp(a));
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        push_list(&mut out, &self.moves, |(code, tally), out| {
            push_number(out, *code);
            tally.push(out);
        });
        push_list(&mut out, &self.top, |top, out| {
            push_number(out, top.rating_sum);
            push_number(out, top.year.unwrap_or(0));
            push_number(out, top.game);
            push_number(out, top.ply);
            out.extend(top.fingerprint.to_le_bytes());
        });
        push_list(&mut out, &self.orders, |(games, order), out| {
            push_number(out, *games);
            push_list(out, order, |code, out| push_number(out, *code));
        });
        out
    }

    pub(crate) fn read(bytes: &[u8]) -> Option<PositionSummary> {
        let mut reader = ByteReader(bytes);
        let top_game = |reader: &mut ByteReader<'_>| {
            Some(TopGame {
                rating_sum: reader.number()?,
                year: Some(reader.number()?).filter(|&year| year > 0),
                game: reader.number()?,
                ply: reader.number()?,
                fingerprint: u32::from_le_bytes(reader.array()?),
            })
        };
        Some(PositionSummary {
            moves: reader.list(|reader| Some((reader.number()?, GameTally::read(reader)?)))?,
            top: reader.list(top_game)?,
            orders: reader
                .list(|reader| Some((reader.number()?, reader.list(ByteReader::number)?)))?,
        })
    }
}

/// Makes a summary of games that come one at a time.
#[derive(Default)]
pub(crate) struct Summariser {
    summary: PositionSummary,
    orders: FxHashMap<Box<[PackedMove]>, u64>,
}

impl Summariser {
    #[inline]
    pub fn count(
        &mut self,
        game: GameIndex,
        facts: &GameFacts,
        line: &StoredLine<'_>,
        at: FirstVisit,
    ) {
        self.summary.tally(at.next.map_or(0, Move::code)).count(facts);
        let (rating_sum, year) = (facts.rating_sum(), facts.year);
        let entry = TopGame { rating_sum, year, game, ply: at.ply, fingerprint: 0 };
        if self.summary.top.get(TOP_GAMES - 1).is_none_or(|last| entry > *last) {
            self.summary.offer(TopGame { fingerprint: fingerprint(facts, line) as u32, ..entry });
        }
        let plies = at.ply as usize;
        if line.has_usual_start && (1..=TELLING_PLIES).contains(&plies) {
            let order = &line.packed[..plies];
            match self.orders.get_mut(order) {
                Some(games) => *games += 1,
                None => drop(self.orders.insert(order.into(), 1)),
            }
        }
    }

    pub fn finish(self) -> PositionSummary {
        let codes = |order: &[PackedMove]| order.iter().map(|&mv| unpack(mv).code()).collect();
        let orders = self.orders.iter().map(|(order, &games)| (games, codes(order))).collect();
        let mut summary = PositionSummary { orders, ..self.summary };
        summary.rank();
        summary.orders.truncate(ORDERS);
        summary
    }
}

/// A hash that copies of one game share, whatever their tags, and few other games do.
pub(crate) fn fingerprint(facts: &GameFacts, line: &StoredLine<'_>) -> u64 {
    let opening = &line.packed[..line.packed.len().min(TELLING_PLIES)];
    let players = if opening.len() < TELLING_PLIES { facts.players } else { [0; 2] };
    let about = [players[0], players[1], facts.year.unwrap_or(0).into()].map(u32::to_le_bytes);
    let seed = xxh3_64_with_seed(about.as_flattened(), xxh3_64(facts.result.as_str().as_bytes()));
    xxh3_64_with_seed(opening.as_flattened(), seed)
}
