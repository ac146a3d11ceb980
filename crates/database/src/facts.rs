//! What is known of a game without its tags or moves, in a row of fixed size.

use plycheck_chess::notation::Language;
use plycheck_chess::{Color, Ending, Outcome, Variant};
use plycheck_pgn::check::Status;

use crate::bytes::ByteReader;

/// A name's place in its segment's list.
pub(crate) type PlayerId = u32;

/// Each is stored as its place here: two bits before those of the status, and one after them. The
/// three bits above that are the number of the variant.
const RESULTS: [Outcome; 6] = [
    Outcome::Unknown,
    Outcome::Win(Color::White),
    Outcome::Draw,
    Outcome::Win(Color::Black),
    Outcome::HalfPoint(Color::White),
    Outcome::HalfPoint(Color::Black),
];
const STATUSES: [Status; 3] = [Status::Valid, Status::Invalid, Status::Skipped];
const ENDINGS: [Option<Ending>; 15] = [
    None,
    Some(Ending::Checkmate),
    Some(Ending::Stalemate),
    Some(Ending::DeadPosition),
    Some(Ending::FivefoldRepetition),
    Some(Ending::SeventyFiveMoves),
    Some(Ending::ThirdCheck),
    Some(Ending::KingInCentre),
    Some(Ending::RaceWonByWhite),
    Some(Ending::RaceWonByBlack),
    Some(Ending::RaceDrawn),
    Some(Ending::HordeCaptured),
    Some(Ending::KingExploded),
    Some(Ending::NoPiecesLeft),
    Some(Ending::NoMovesLeft),
];

fn place_of<T: PartialEq>(value: T, values: &[T]) -> u8 {
    values.iter().position(|known| *known == value).unwrap_or(0) as u8
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct GameFacts {
    pub players: [PlayerId; 2],
    pub ratings: [Option<u16>; 2],
    /// Whether a rating that is missing here is no number in its tag either.
    pub has_exact_ratings: bool,
    pub year: Option<u16>,
    /// The earliest day of the year that the date allows, as in 1231.
    pub day: u16,
    pub result: Outcome,
    pub(crate) plies: u32,
    pub(crate) status: Status,
    /// Standard chess, for a game that has no position.
    pub(crate) variant: Variant,
    pub(crate) ending: Option<Ending>,
    /// Whether the explorer counts it: it is valid, and no other version of an earlier game.
    pub(crate) is_counted: bool,
    /// Whether it has clocks, evaluations, comments and variations.
    pub(crate) annotations: [bool; 4],
    /// Which of its block's sets of finding codes it has.
    pub(crate) findings: u8,
    /// That of its piece letters.
    pub(crate) language: Language,
    /// Where its opening gets its name, by the edition of the names that its block gives.
    pub(crate) named_ply: Option<u8>,
    /// The fewest pawns, knights, bishops, rooks and queens that each side ever has, up to 15.
    pub(crate) fewest: [[u8; 5]; 2],
}

impl GameFacts {
    pub(crate) const BYTES: usize = 32;

    pub fn rating_sum(&self) -> u32 {
        self.ratings.iter().flatten().map(|&rating| u32::from(rating)).sum()
    }

    pub(crate) fn push(&self, out: &mut Vec<u8>) {
        let [white, black] = self.players;
        out.extend([white, black, self.plies].map(u32::to_le_bytes).as_flattened());
        let numbers = [self.ratings[0], self.ratings[1], self.year, Some(self.day)];
        out.extend(numbers.map(|number| number.unwrap_or(0).to_le_bytes()).as_flattened());
        let flags = self.annotations.iter().chain([&self.is_counted, &self.has_exact_ratings]);
        let result = place_of(self.result, &RESULTS);
        out.extend([
            result & 3
                | place_of(self.status, &STATUSES) << 2
                | (result >> 2) << 4
                | (self.variant as u8) << 5,
            place_of(self.ending, &ENDINGS),
            (0..).zip(flags).map(|(bit, &flag)| u8::from(flag) << bit).sum(),
            self.findings,
            self.named_ply.unwrap_or(u8::MAX),
        ]);
        out.extend(&self.language.code().as_bytes()[..2]);
        let [white, black] = self.fewest;
        out.extend(
            white.iter().zip(black).map(|(&white, black)| white.min(15) | black.min(15) << 4),
        );
    }

    #[inline(always)]
    pub(crate) fn read(row: &[u8; GameFacts::BYTES]) -> Option<GameFacts> {
        let mut reader = ByteReader(row);
        let mut long = || reader.array().map(u32::from_le_bytes);
        let (players, plies) = ([long()?, long()?], long()?);
        let mut short = || reader.array().map(u16::from_le_bytes);
        let known = |number: u16| Some(number).filter(|&number| number > 0);
        let (ratings, year, day) = ([short()?, short()?].map(known), known(short()?), short()?);
        let [verdict, ending, flags, findings, named_ply] = reader.array()?;
        let language = match &reader.array()? {
            b"en" => Language::English,
            code => *Language::ALL.iter().find(|known| known.code().as_bytes() == code)?,
        };
        let fewest: [u8; 5] = reader.array()?;
        let flag = |bit: usize| flags >> bit & 1 == 1;
        Some(GameFacts {
            players,
            ratings,
            year,
            day,
            result: *RESULTS.get(usize::from(verdict & 3 | (verdict >> 4 & 1) << 2))?,
            variant: *Variant::ALL.get(usize::from(verdict >> 5))?,
            plies,
            status: *STATUSES.get(usize::from(verdict >> 2 & 3))?,
            ending: *ENDINGS.get(usize::from(ending))?,
            is_counted: flag(4),
            has_exact_ratings: flag(5),
            annotations: std::array::from_fn(flag),
            findings,
            language,
            named_ply: Some(named_ply).filter(|&ply| ply < u8::MAX),
            fewest: [fewest.map(|both| both & 15), fewest.map(|both| both >> 4)],
        })
    }
}
