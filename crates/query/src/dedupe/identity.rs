//! The rule that says when one game is a copy of another.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128};

use plycheck_chess::{Move, Outcome};
use plycheck_pgn::check::{Status, Verifier};
use plycheck_pgn::epd;
use plycheck_pgn::game::header_tags;
use plycheck_pgn::grammar::{Date, Decoder, Tag, is_known};
use plycheck_pgn::internal::ReportExt;

use crate::game_id::GameId;
use crate::matching::{Player, fold, surname};

/// Many different games share fewer half-moves than this, so the tags must prove that two are one.
const SHORT: usize = 30;
/// Games that share this many may differ in one name or in the day, if the other tags agree.
pub(super) const LONG: usize = 70;

/// What tells one game from another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    pub(super) players: [Option<String>; 2],
    /// The earliest and the latest day that the date allows.
    pub(super) date: Option<(u32, u32)>,
    pub(super) event: Option<String>,
    pub(super) round: Option<String>,
    pub(super) result: Option<String>,
    /// A server's address and clock time for the game.
    pub(super) stamps: [Option<String>; 2],
    /// It is the same for exact copies, however few tags they have.
    #[serde(skip)]
    pub(super) content: u128,
    /// The start position.
    seed: u64,
    pub(super) moves: Vec<u16>,
    /// Whether it does not replay, and so has exact copies only.
    broken: bool,
}

/// Whether two values are the same, if both are known.
fn agree<T>(ours: &Option<T>, theirs: &Option<T>, same: impl Fn(&T, &T) -> bool) -> Option<bool> {
    Some(same(ours.as_ref()?, theirs.as_ref()?))
}

/// The round and the board in `03.12`.
pub(super) fn round_parts(round: &str) -> impl Iterator<Item = &str> {
    round.split('.').map(|part| part.trim_start_matches('0'))
}

/// A digest of all that the game says, whatever its layout and encoding.
fn content(decoder: &Decoder<'_>, verifier: &Verifier) -> u128 {
    let (report, line) = (&verifier.report, &verifier.line);
    if let Some(task) = test_position(decoder, verifier) {
        return task;
    }
    let tags = report.tags().iter().map(|tag| (decoder.name(tag), decoder.value(tag)));
    let start = report.final_position.is_some().then_some(&line.start);
    let id = GameId::new(tags, report.result, start, line.moves());
    let tags_end = report.tags().iter().map(|tag| tag.value.end as usize).max().unwrap_or(0);
    let movetext = decoder.text.get(tags_end..).unwrap_or_default();
    // The id says nothing of annotations, or of moves that do not replay.
    let is_annotated = movetext.iter().any(|byte| b"{(;$!?%".contains(byte));
    if report.status == Status::Valid && !is_annotated {
        return id.0;
    }
    let text = decoder.decode(movetext);
    let printed = Vec::from_iter(text.bytes().filter(|byte| !byte.is_ascii_whitespace()));
    id.0 ^ xxh3_128(&printed)
}

/// For a line of EPD, a digest of its position and of the moves that it asks for and against.
fn test_position(decoder: &Decoder<'_>, verifier: &Verifier) -> Option<u128> {
    let (report, start) = (&verifier.report, &verifier.line.start);
    let is_operation = |tag: &Tag| epd::opcode_of(tag.name.of(decoder.text)).is_some();
    if report.plies > 0 || report.status != Status::Valid || !report.tags().iter().any(is_operation)
    {
        return None;
    }
    let mut task = start.epd();
    for opcode in ["bm", "am"] {
        let operands = decoder.named(report.tags(), &epd::tag_of(opcode)).unwrap_or_default();
        let moves = epd::playable_moves(start, opcode, &operands);
        let mut moves: Vec<String> = moves.into_iter().map(|mv| start.uci(mv)).collect();
        moves.sort();
        task.extend([opcode, &moves.concat()]);
    }
    Some(xxh3_128(task.as_bytes()))
}

impl Identity {
    /// Of the game that `verifier` has just checked.
    pub fn of(decoder: &Decoder<'_>, verifier: &Verifier) -> Identity {
        let (report, line) = (&verifier.report, &verifier.line);
        let tags = header_tags(decoder, report, None);
        let tag = |wanted: &str| {
            let (_, value) = tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
            is_known(value).then(|| value.to_string())
        };
        let broken = report.status != Status::Valid;
        let mut links = ["Link", "GameURL", "Site"].into_iter().filter_map(tag);
        let mut dates = ["Date", "UTCDate"].into_iter().filter_map(tag);
        let date = dates.find_map(|date| Date::parse(date.as_bytes()));
        Identity {
            players: [tag("White"), tag("Black")],
            date: date.map(|date| (date.earliest, date.latest)),
            event: tag("Event").map(|event| fold(&event)),
            round: tag("Round"),
            result: (report.result != Outcome::Unknown).then(|| report.result.to_string()),
            stamps: [
                links.find(|link| link.starts_with("http")),
                ["UTCTime", "EndTime", "Time"].into_iter().find_map(tag),
            ],
            content: content(decoder, verifier),
            seed: line.start.key().0,
            moves: line.moves().filter(|_| !broken).map(Move::code).collect(),
            broken,
        }
    }

    /// Whether the tags show that this game is `other` again, or the first part of it.
    pub fn is_copy_of(&self, other: &Identity) -> bool {
        let is_comparable = !self.broken && !other.broken && self.seed == other.seed;
        if !is_comparable || !other.moves.starts_with(&self.moves) {
            return false;
        }
        let same_stamp =
            |which: usize| agree(&self.stamps[which], &other.stamps[which], String::eq);
        let same_result = agree(&self.result, &other.result, String::eq);
        if [same_stamp(0), same_stamp(1), same_result].contains(&Some(false)) {
            return false;
        }
        let same_player = |side: usize| {
            agree(&self.players[side], &other.players[side], |a, b| a == b || Player::same(a, b))
        };
        let dates_meet = |unit: u32| {
            agree(&self.date, &other.date, |a, b| {
                a.0 / unit <= b.1 / unit && b.0 / unit <= a.1 / unit
            })
        };
        let same_round = agree(&self.round, &other.round, |a, b| {
            round_parts(a).zip(round_parts(b)).all(|(a, b)| a == b)
        });
        if [dates_meet(10_000), same_round].contains(&Some(false)) {
            return false;
        }
        let players = [0, 1].map(same_player);
        let same_day = self.day().is_some() && self.day() == other.day();
        let same_event = agree(&self.event, &other.event, String::eq);
        // Players repeat long lines, so only the round shows that a tag is at fault.
        let may_differ = self.moves.len() >= LONG && same_round == Some(true);
        if dates_meet(1) == Some(false) {
            return may_differ && same_event == Some(true) && players == [Some(true); 2];
        }
        if players.contains(&Some(false)) {
            return may_differ && same_day && players.contains(&Some(true));
        }
        self.moves.len() >= SHORT
            || ((same_day || same_event == Some(true))
                && (same_event != Some(false) || same_round == Some(true))
                && players == [Some(true); 2])
    }

    /// The day, if the date names one.
    pub(super) fn day(&self) -> Option<u32> {
        self.date.filter(|(earliest, latest)| earliest == latest).map(|(day, _)| day)
    }

    /// For each length, from none to all of the moves, the hash under which a game of that length
    /// is filed. Short ones are filed by their players too, or every 1. e4 would meet every other.
    pub(super) fn hashes(&self) -> impl Iterator<Item = u64> + '_ {
        let names = self.players.iter().flatten();
        let initials = names.flat_map(|name| surname(name).into_bytes().into_iter().take(3));
        let players = xxh3_64(&initials.collect::<Vec<u8>>());
        let mut moves = self.moves.iter();
        let chain = std::iter::successors(Some(self.seed), move |&hash| {
            Some(xxh3_64_with_seed(&moves.next()?.to_le_bytes(), hash))
        });
        let with_players = move |(plies, hash)| if plies < SHORT { hash ^ players } else { hash };
        chain.enumerate().map(with_players)
    }
}
