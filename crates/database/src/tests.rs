//! The database against the PGN that went into it. In tests a segment ends at 512 games.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plycheck_chess::notation::Language;
use plycheck_chess::{Move, Position};
use plycheck_pgn::check::Options;
use plycheck_pgn::game::Game;
use plycheck_pgn::input::Item;
use tempfile::TempDir;

use super::*;
use crate::explorer::{Explorer, GameOrder};
use plycheck_io::{Batch, GameStore, Notices, ReadError, ReadErrorKind};
use plycheck_query::{Preselection, Query, Selection};

/// Games that are not written as the standard would, each as a file of its own.
const ODD_GAMES: [&[u8]; 10] = [
    b"[White \"M\xFCller, \\\"J\\\"\"]\r\n[ Black  \"B\" ]\r\n\r\n1.e4 {gr\xFC\xDF} e5 2.Ng1-f3 (2. f4 $2) 2...nc6 *",
    b"[Event \"Only tags\"]\n",
    b"[Site \"No marker\"]\n1. d4 d5",
    b"e4 c5 Nf3 -- d4 {never closed",
    b"c4 e5 Nc3 Nf9 g3 1-0",
    b"[Variant \"Bughouse\"]\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *",
    b"[FEN \"8/P7/8/8/8/2k5/7p/K7 b - - 3 120\"]\n120... h1=Q+ 121. Ka2 Qg1 122. a8=N Qg2+ *",
    b"[Variant \"Chess960\"][FEN \"1rk3r1/8/8/8/8/8/8/1RK3R1 w GBgb - 0 1\"] 1. O-O-O O-O-O *",
    b"[FEN \"nonsense\"]\n1. e4 *",
    b"1. e4 a6 2. e5 d5 3. exd6 e.p. {[%clk 0:01:00]} ; rest\n%escape\n cxd6 \xBD-\xBD",
];

pub(crate) struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn odd_files(&self) -> Vec<PathBuf> {
        (0..)
            .zip(ODD_GAMES)
            .map(|(n, text): (u8, _)| self.write(&format!("{n}.pgn"), text))
            .collect()
    }

    pub fn index(&self, name: &str, paths: &[PathBuf], plies: u8) -> (PathBuf, IndexReport) {
        let path = self.0.path().join(name);
        let indexing = Indexing { path: path.clone(), plies: Some(plies), ..Indexing::default() };
        (path, indexing.run(&batch(paths), &mut Notices::default()).unwrap())
    }
}

pub(crate) fn batch(paths: &[PathBuf]) -> Batch {
    crate::batch(paths.to_vec(), Options::default())
}

/// Games that keep to few moves, so that they transpose, repeat, and meet at different plies.
pub(crate) fn narrow_games(total: usize) -> Vec<Game> {
    let mut random = fastrand::Rng::with_seed(1);
    let words = "Nf3 Ng1 d3 d4 c4 cxd5 Nf6 Ng8 d5 e6 exd5 dxc4";
    let game = |number: usize| {
        let (mut game, mut node) = (Game::default(), Game::START);
        for _ in 0..random.usize(..12) {
            let moves =
                words.split(' ').filter_map(|word| game.position(node).parse_move(word).ok());
            let Some(mv) = random.choice(moves.collect::<Vec<_>>()) else { break };
            node = game.follow(node, mv);
        }
        game.set_tag("Result", ["1-0", "0-1", "1/2-1/2", "*"][random.usize(..4)]);
        game.set_tag("White", &format!("Player{}", number % 3));
        game.set_tag("Date", &format!("{}.??.??", 2000 + number % 20));
        game.set_tag("Round", &number.to_string());
        game
    };
    (0..total).map(game).collect()
}

pub(crate) fn pgn(games: &[Game]) -> String {
    games.iter().map(|game| format!("{game}\n")).collect()
}

/// Each game's bytes and its text, with its verdict and its length.
pub(crate) fn texts(batch: &Batch) -> Vec<String> {
    let mut all = Vec::new();
    let work = |walk: &mut plycheck_pgn::input::Walk<'_>| {
        let mut texts = Vec::new();
        while let Some(item) = walk.next(&mut ()) {
            let Item::Game(game) = item else { continue };
            let (text, report) = (walk.decoder(&game).decode(game.text), &walk.verifier.report);
            let bytes = if text.as_bytes() == game.text { &[] } else { game.text };
            texts.push(format!(
                "{text}{} {:?} {}",
                bytes.escape_ascii(),
                report.status,
                report.plies
            ));
        }
        texts
    };
    let take = |done: plycheck_io::ChunkResult<'_, Vec<String>>,
                _: &mut dyn plycheck_io::Monitor| {
        all.extend(done.output);
        std::io::Result::Ok(())
    };
    batch.run(&mut Notices::default(), work, take).unwrap();
    all
}

#[test]
fn every_game_comes_back_as_it_was_written() {
    let folder = Folder::new();
    let files = folder.odd_files();
    let (path, report) = folder.index("a.db", &files, 40);
    assert_eq!((report.games, report.invalid, report.skipped), (10, 3, 1));
    assert_eq!(texts(&batch(&[path])), texts(&batch(&files)));
}

#[test]
fn a_game_keeps_its_language() {
    let folder = Folder::new();
    let (path, _) = folder.index("a.db", &[folder.write("en.pgn", "1. e4 e5 2. Ke2 *")], 40);
    let mut french = batch(&[folder.write("fr.pgn", "1. d4 d5 2. Rd2 *")]);
    french.options.language = Language::French;
    let indexing = Indexing { path: path.clone(), ..Indexing::default() };
    indexing.run(&french, &mut Notices::default()).unwrap();
    french.paths = vec![path.clone()];
    for reading in [batch(&[path]), french] {
        assert_eq!(texts(&reading), ["1. e4 e5 2. Ke2 * Valid 3", "1. d4 d5 2. Rd2 * Valid 3"]);
    }
}

/// For each move in `position`, or none, the games that play it when they first get there.
fn first_moves<'a>(
    games: impl Iterator<Item = &'a Game>,
    position: &Position,
) -> BTreeMap<Option<u16>, u64> {
    let mut counts = BTreeMap::new();
    for game in games {
        if let Some(node) = game.played_line().find(|&node| game.position(node).repeats(position)) {
            let next = game.next(node).and_then(|next| game.move_at(next));
            *counts.entry(next.map(Move::code)).or_default() += 1;
        }
    }
    counts
}

#[test]
fn the_explorer_counts_every_ply_whatever_the_indexed_depth() {
    let (folder, games) = (Folder::new(), narrow_games(700));
    let (path, _) = folder.index("a.db", &[folder.write("a.pgn", pgn(&games))], 3);
    let all = Explorer::open(&path).unwrap();
    let criteria = [("player", "player1"), ("years", "2005..")];
    let some = all.narrowed(Selection::parse(criteria, Language::English).unwrap()).unwrap();
    let passes =
        |game: &&Game| game.tag("White") == Some("Player1") && game.tag("Date") > Some("2005");
    let chosen: Vec<&Game> = games.iter().filter(passes).collect();
    for (mut explorer, counted) in [(all, games.iter().collect()), (some, chosen)] {
        for position in games.iter().step_by(100).flat_map(Game::positions) {
            let mut expected = first_moves(counted.iter().copied(), &position);
            let total: u64 = expected.values().sum();
            expected.remove(&None);
            let found = explorer.explore(&position, None).unwrap();
            let moves = found.moves.iter().map(|row| (Some(row.mv.code()), row.tally.games));
            assert_eq!(
                (moves.collect(), found.total.games),
                (expected, total),
                "{}",
                position.fen()
            );
            assert_eq!(explorer.games(&position, GameOrder::Date).unwrap().len() as u64, total);
        }
    }
}

#[test]
fn a_copy_is_left_out_unless_it_has_more_to_say() {
    let folder = Folder::new();
    let text = "[White \"A\"] 1. e4 *\n[White \"A\"]\r\n1.e2-e4 *\n[White \"A\"] 1. e4 {Best} *\n[White \"B\"] 1. e4 *\n";
    let (path, report) = folder.index("a.db", &[folder.write("a.pgn", text.repeat(2))], 40);
    assert_eq!((report.added, report.versions, report.known), (2, 1, 5));
    assert_eq!(Explorer::open(&path).unwrap().total(&Position::default()).unwrap().games, 2);
    assert!(texts(&batch(&[path]))[1].contains("{Best}"));
}

#[test]
fn a_search_finds_what_it_finds_in_the_pgn() {
    let folder = Folder::new();
    let mut files = folder.odd_files();
    files.push(folder.write("many.pgn", pgn(&narrow_games(300))));
    let database = batch(&[folder.index("a.db", &files, 40).0]);
    for text in [
        "reaches(on(\"Na8\"))",
        "reaches(on(\"Rd1 Kc1\"))",
        "either(reaches(material(\"KQvKP\")))",
        "reaches(count(\"p\") < 8 then move(\"Ng1\")) and year > 2010",
        "not reaches(move(\"d4\")) and plies > 4",
        "White ~ \"ller\" or has(clocks) or finding(\"illegal-move\") or status = \"skipped\"",
        "opening ~ \"Zukertort\" and game > 100",
    ] {
        let selection = Selection::from(Query::parse(text, Language::English).unwrap());
        let hits = |batch: &Batch| {
            let mut hits = Vec::new();
            let take = |_: &str, _, hit, _: &mut dyn plycheck_io::Monitor| {
                hits.push(hit);
                std::io::Result::Ok(std::ops::ControlFlow::Continue(()))
            };
            selection.each_record(batch, &mut Notices::default(), take).unwrap();
            hits
        };
        let expected = hits(&batch(&files));
        assert!(!expected.is_empty(), "{text}");
        assert_eq!(hits(&database), expected, "{text}");
        let preselection = Preselection::of(&selection, &database).unwrap();
        let counted = tally(&preselection, &database, || 0, |sum, _| *sum += 1, |a, b| *a += b);
        assert_eq!(counted, Some(expected.len()), "{text}");
    }
}

fn read_whole(path: &Path) -> Result<(), ReadError> {
    input::DatabaseStore
        .open(path, None, 1)?
        .try_for_each(|block| block.chunks(None).and(block.check_the_rest()))
}

/// Whether reading all of a file of these `bytes` names damage.
pub(crate) fn is_damaged(folder: &Folder, bytes: &[u8]) -> bool {
    let error = read_whole(&folder.write("damaged.db", bytes)).err();
    let Some(ReadErrorKind::Database(cause)) = error.map(|error| error.cause) else { return false };
    matches!(cause.downcast_ref(), Some(DatabaseErrorKind::Damaged(_)))
}

#[test]
fn any_flipped_bit_and_any_cut_is_named_as_damage() {
    let folder = Folder::new();
    let whole = std::fs::read(folder.index("a.db", &folder.odd_files(), 4).0).unwrap();
    let is_damaged = |bytes: &[u8]| is_damaged(&folder, bytes);
    assert!(!is_damaged(&whole));
    for at in (0..whole.len()).step_by(11) {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(is_damaged(&flipped), "a flip at {at}");
        assert!(at < 8 || is_damaged(&whole[..at]), "a cut at {at}");
    }
}

#[test]
fn format_2_is_not_taken_for_whole_where_it_is_cut_in_its_table_of_contents() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/formats/openings-2.db.zst");
    let whole = zstd::decode_all(std::fs::File::open(sample).unwrap()).unwrap();
    let folder = Folder::new();
    assert!(!is_damaged(&folder, &whole));
    // It is full of what looks like the end of a file.
    for at in whole.len() - 400..whole.len() {
        assert!(is_damaged(&folder, &whole[..at]), "a cut at {at}");
    }
}

#[test]
fn the_explorers_shortcuts_choose_what_the_query_does() {
    let ratings = ["2400", "2400.0", "2400.5", "2000?", "0", "", "?", "-", "5000", "+2100", "1999"];
    let dates = ["2019.03.01", "19??.??.??", "????.??.??", "2020", "x"];
    let game = |n: usize| {
        let (white, black, date) = (ratings[n % 11], ratings[n / 11 % 11], dates[n % 5]);
        format!(
            "[Round \"{n}\"][White \"P{}\"][Black \"P{}\"][WhiteElo \"{white}\"][BlackElo \"{black}\"]\
             [Date \"{date}\"][UTCDate \"2018.01.01\"] 1. e4 *\n\n",
            n % 3,
            n % 4
        )
    };
    let folder = Folder::new();
    let files = [folder.write("a.pgn", (0..600).map(game).collect::<String>())];
    let all = Explorer::open(&folder.index("a.db", &files, 2).0).unwrap();
    for criteria in [
        &[("rating", "2000..")][..],
        &[("rating", "..2400"), ("years", "..2019")],
        &[("player", "p1"), ("side", "black"), ("limit", "20")],
        &[("player", "p1"), ("player", "p3"), ("sample", "30%")],
        &[("where", "WhiteElo > 1999.5 and BlackElo < 2400 and year = 2018 and white(\"p2\")")],
        &[("where", "min(WhiteElo, BlackElo) > 2400")],
        &[("where", "max(WhiteElo, BlackElo, 1) <= 2100 and WhiteElo != 0")],
    ] {
        let selection = Selection::parse(criteria.iter().copied(), Language::English).unwrap();
        let mut expected = Vec::new();
        let take = |_: &str, _, hit: plycheck_query::Hit, _: &mut dyn plycheck_io::Monitor| {
            expected.push(hit.number);
            std::io::Result::Ok(std::ops::ControlFlow::Continue(()))
        };
        selection.each_record(&batch(&files), &mut Notices::default(), take).unwrap();
        let mut some = all.narrowed(selection).unwrap();
        let list = some.games(&Position::default(), GameOrder::Date).unwrap();
        let mut found: Vec<u64> =
            some.page(&list, 0..600).unwrap().iter().map(|it| it.number).collect();
        found.sort_unstable();
        assert!(found == expected && !found.is_empty(), "{criteria:?}: {found:?} {expected:?}");
    }
}

#[test]
fn each_file_keeps_its_encoding_and_a_named_one_takes_its_place() {
    let folder = Folder::new();
    let russian =
        "[White \"Ботвинник, Михаил\"] 1. e4 {Лучший ход, шахматы, щит, объём, эхо, юг, я} *";
    let cyrillic: plycheck_pgn::grammar::Encoding = "windows-1251".parse().unwrap();
    let files = [
        folder.write("a.pgn", cyrillic.encode(russian).unwrap()),
        folder.write("b.pgn", "[White \"Réti\"] 1. Nf3 *"),
        folder.write("c.pgn", b"[White \"M\xFCller, J\xFCrgen\"] 1. d4 *"),
    ];
    let (path, _) = folder.index("a.db", &files, 40);
    let (mut stored, mut plain) = (batch(std::slice::from_ref(&path)), batch(&files));
    assert!(texts(&stored)[0].starts_with(russian) && texts(&stored)[2].contains("Müller"));
    (stored.options.encoding, plain.options.encoding) = (Some(cyrillic), Some(cyrillic));
    assert_eq!(texts(&stored), texts(&plain));
    assert!(texts(&stored)[2].contains("Mьller"));

    let twins = [folder.write("d.pgn", format!("{russian}\n\n[White \"Müller, Jürgen\"] 1. d4 *"))];
    assert_eq!(folder.index("a.db", &twins, 40).1.known, 2);
}

#[test]
fn a_record_that_would_unpack_past_the_limit_is_damage() {
    let mut record = Vec::new();
    let length = container::MOST_UNPACKED_BYTES + 1;
    bytes::push_number(&mut record, length as u64);
    let zeros = std::io::Read::take(std::io::repeat(0), length as u64);
    zstd::stream::copy_encode(zeros, &mut record, 1).unwrap();
    let mut out = container::Appender::new(tempfile::tempfile().unwrap()).unwrap();
    let extent = out.append(&record).unwrap();
    let (file, _) =
        container::Container::open(container::with_header(out.finish(b"").unwrap()).unwrap())
            .unwrap();
    let refusal = file.unpack(extent, DatabasePart::Index).map(|bytes| bytes.len());
    assert!(matches!(refusal, Err(DatabaseErrorKind::Damaged(_))), "{refusal:?}");
}
