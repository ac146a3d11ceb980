//! A checked game, taken apart into what a database stores of it.

use plycheck_chess::{Color, Position, Role};
use plycheck_pgn::check::{Status, Verifier};
use plycheck_pgn::grammar::{Date, Decoder, Encoding};
use plycheck_pgn::internal::ReportExt;
use plycheck_pgn::replay::Line;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::facts::GameFacts;
use crate::line::StoredLine;
use crate::skeleton;
use crate::tags::StoredTags;
use plycheck_query::{CodeSet, GameSummary};

/// Recognises a game that is offered again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GameDigest {
    /// Of the tags, in any order, the main line and the result.
    pub game: u64,
    /// Of the text, blanks aside, if it has more to say than that; else 0.
    pub notes: u32,
}

impl GameDigest {
    pub fn new(tags: StoredTags<'_>, line: &[u8], facts: &GameFacts, notes: u32) -> GameDigest {
        let each_tag = tags.pairs().map(|(name, value)| xxh3_64_with_seed(value, xxh3_64(name)));
        let seed = each_tag.fold(xxh3_64(facts.result.as_str().as_bytes()), u64::wrapping_add);
        GameDigest { game: xxh3_64_with_seed(line, seed), notes }
    }
}

pub(crate) struct GameRecord {
    /// Without the numbers of its players and findings, which the writer gives.
    pub facts: GameFacts,
    pub digest: GameDigest,
    pub findings: CodeSet,
    pub line: Vec<u8>,
    /// In UTF-8.
    pub tags: Vec<u8>,
    pub skeleton: Vec<u8>,
    /// What its text was read in, unless that is all UTF-8.
    pub encoding: Option<Encoding>,
}

impl GameRecord {
    /// Of the game that `verifier` has just checked, and whose text `decoder` has.
    pub fn of(decoder: &Decoder<'_>, verifier: &mut Verifier) -> GameRecord {
        let text = decoder.text;
        let encoding = str::from_utf8(text).is_err().then(|| decoder.encoding());
        let game_summary = GameSummary::of(verifier, text);
        let (report, played) = (&verifier.report, &verifier.line);
        let tags = StoredTags::encode(report.tags(), decoder);
        let line = StoredLine::encode(report.final_position.map(|_| &played.start), played.moves());
        let skeleton = skeleton::strip(text, report.tags(), StoredTags(&tags), played);
        let named_ply = StoredLine::read(&line).and_then(|line| line.named_ply());
        let facts = GameFacts { named_ply, ..facts(StoredTags(&tags), &game_summary, verifier) };

        // A game has the same digest in any encoding, though its tags may stay in the skeleton.
        let has_notes = match encoding {
            None => skeleton::has_notes(&skeleton),
            Some(_) => {
                let tags_end = report.tags().last().map_or(0, |tag| tag.value.end as usize);
                skeleton::has_notes(&skeleton::strip_moves(text, tags_end, played, Vec::new()))
            }
        };
        let says_more = report.status != Status::Valid || has_notes;
        let notes = if says_more { digest_without_blanks(&decoder.decode(text)).max(1) } else { 0 };
        let digest = GameDigest::new(StoredTags(&tags), &line, &facts, notes);

        GameRecord {
            facts,
            digest,
            findings: game_summary.findings,
            line,
            tags,
            skeleton,
            encoding,
        }
    }

    pub fn player(&self, side: Color) -> &str {
        StoredTags(&self.tags).get(side.pick("White", "Black")).unwrap_or("?")
    }
}

fn digest_without_blanks(text: &str) -> u32 {
    let mut letters = text.as_bytes().to_vec();
    letters.retain(|byte| !byte.is_ascii_whitespace());
    xxh3_64(&letters) as u32
}

fn facts(tags: StoredTags<'_>, game_summary: &GameSummary, verifier: &Verifier) -> GameFacts {
    let (ratings, has_exact_ratings) = tags.ratings();
    let date = |name| {
        let date = Date::parse(tags.get(name)?.as_bytes())?;
        Some((date.year().filter(|&year| year > 0)?, (date.earliest % 10_000) as u16))
    };
    let date = date("Date").or_else(|| date("UTCDate"));
    GameFacts {
        ratings,
        has_exact_ratings,
        year: date.map(|(year, _)| year),
        day: date.map_or(0, |(_, day)| day),
        result: game_summary.result,
        plies: game_summary.plies,
        status: game_summary.status,
        variant: verifier.line.start.variant(),
        ending: game_summary.ending,
        is_counted: game_summary.status == Status::Valid,
        annotations: [
            game_summary.clocks,
            game_summary.evals,
            game_summary.comments,
            game_summary.variations,
        ],
        fewest: fewest_pieces(&verifier.line),
        language: verifier.options.language,
        ..GameFacts::default()
    }
}

/// For each side, the fewest it ever has of each kind of piece but the king.
fn fewest_pieces(line: &Line) -> [[u8; 5]; 2] {
    let counts = |position: &Position| {
        let of =
            |side| std::array::from_fn(|kind| position.pieces(side, Role::ALL[kind]).len() as u8);
        Color::ALL.map(of)
    };
    // Only a promotion or a drop adds a piece.
    let additions =
        (0..).zip(line.moves()).filter(|(_, mv)| mv.promotion().is_some() || mv.is_drop());
    let mut fewest = counts(&line.position(line.plies()));
    for (ply, _) in additions {
        let before = counts(&line.position(ply));
        for (fewest, &count) in fewest.as_flattened_mut().iter_mut().zip(before.as_flattened()) {
            *fewest = count.min(*fewest);
        }
    }
    fewest
}
