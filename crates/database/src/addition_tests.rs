//! A database that is added to, against one that is made at once.

use std::fs;
use std::path::Path;

use plycheck_chess::Position;
use plycheck_io::{ChunkResult, Monitor, Notices};
use plycheck_pgn::game::Game;

use crate::Indexing;
use crate::database::Database;
use crate::explorer::{Explorer, GameOrder};
use crate::open::Purpose;
use crate::tests::{Folder, batch, is_damaged, narrow_games, pgn, texts};

const HEADER_BYTES: usize = 40;

fn add(folder: &Folder, games: &[Game]) -> Vec<u8> {
    let (path, report) = folder.index("a.db", &[folder.write("a.pgn", pgn(games))], 6);
    assert!(report.compaction_error.is_none(), "{report:?}");
    fs::read(path).unwrap()
}

fn games_in(path: &Path) -> u64 {
    Explorer::open(path).unwrap().total(&Position::default()).unwrap().games
}

#[test]
fn many_additions_give_the_same_answers_from_few_segments_in_a_small_file() {
    let (folder, games) = (Folder::new(), narrow_games(900));
    let all = [folder.write("all.pgn", pgn(&games))];
    let (at_once, whole) = folder.index("once.db", &all, 6);
    let (path, mut random) = (folder.0.path().join("a.db"), fastrand::Rng::with_seed(1));
    let (mut added, mut last_size, mut has_shrunk) = (0, 0, false);
    while added < games.len() {
        let end = games.len().min(added + if added == 0 { 200 } else { random.usize(1..12) });
        let size = add(&folder, &games[added.saturating_sub(3)..end]).len() as u64;
        let contents = Database::open(&path, Purpose::Reading, 1).unwrap().contents;
        assert_eq!(contents.games(), end as u64);
        assert!(contents.segments.len() <= 20 && size <= 2 * whole.bytes, "at {end} games");
        (added, has_shrunk, last_size) = (end, has_shrunk || size < last_size, size);
    }
    assert!(has_shrunk && !is_damaged(&folder, &fs::read(&path).unwrap()));
    assert_eq!(folder.index("a.db", &all, 6).1.known, 900);
    let mut explorers = [&at_once, &path].map(|path| Explorer::open(path).unwrap());
    for position in games.iter().step_by(100).flat_map(Game::positions) {
        let [expected, found] = explorers.each_mut().map(|explorer| {
            let list = explorer.games(&position, GameOrder::Date).unwrap();
            let listed = explorer.page(&list, 0..5).unwrap();
            let numbers: Vec<u64> = listed.iter().map(|game| game.number).collect();
            let moves = explorer.continuations(&position).unwrap();
            (list.len(), numbers, moves.iter().map(|it| (it.mv, it.tally)).collect::<Vec<_>>())
        });
        assert_eq!(found, expected, "{}", position.fen());
    }
    assert_eq!(texts(&batch(&[path])), texts(&batch(&all)));
}

#[test]
fn an_addition_that_stops_at_any_byte_leaves_the_database_as_it_was() {
    let (folder, games) = (Folder::new(), narrow_games(30));
    let (before, after) = (add(&folder, &games[..20]), add(&folder, &games));
    assert!(before[HEADER_BYTES..] == after[HEADER_BYTES..before.len()]);
    for cut in before.len()..=after.len() {
        let mut stopped = [&before, &after[before.len()..cut]].concat();
        // After a power cut, what was not on the disk yet may be anything.
        if cut % 2 == 1 {
            stopped[before.len()..].fill(cut as u8);
        }
        let path = folder.write("a.db", &stopped);
        assert_eq!(games_in(&path), 20, "a stop at {cut}");
        if cut % 101 == 0 {
            assert!(!is_damaged(&folder, &stopped));
            assert!(add(&folder, &games) == after, "the run after a stop at {cut}");
        }
    }
}

#[test]
fn damage_to_an_addition_is_never_read_as_the_state_before() {
    let (folder, games) = (Folder::new(), narrow_games(30));
    let (before, after) = (add(&folder, &games[..20]), add(&folder, &games));
    for at in (16..HEADER_BYTES).chain(before.len()..after.len()) {
        let mut flipped = after.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(is_damaged(&folder, &flipped), "a flip at {at}");
        assert!(is_damaged(&folder, &after[..at]), "a cut at {at}");
    }
}

#[test]
fn readers_keep_their_games_through_additions_merges_and_compaction() {
    let (folder, games) = (Folder::new(), narrow_games(40));
    add(&folder, &games[..2]);
    let path = folder.0.path().join("a.db");
    let mut early = Explorer::open(&path).unwrap();
    games.chunks(2).for_each(|some| drop(add(&folder, some)));
    assert_eq!((early.total(&Position::default()).unwrap().games, games_in(&path)), (2, 40));
}

#[test]
fn games_are_stored_even_if_the_merge_after_them_fails() {
    let (folder, games) = (Folder::new(), narrow_games(8));
    games[..6].chunks(1).for_each(|game| drop(add(&folder, game)));
    let mut bytes = add(&folder, &games[6..7]);
    bytes[HEADER_BYTES] ^= 1;
    folder.write("a.db", bytes);
    let (path, report) = folder.index("a.db", &[folder.write("a.pgn", pgn(&games))], 6);
    let error = report.compaction_error.unwrap().to_string();
    assert!(error.contains("damaged in games 1 to 1"), "{error}");
    assert_eq!(Database::open(&path, Purpose::Reading, 1).unwrap().games(), 8);
}

#[test]
fn a_pipeline_does_not_take_an_addition_for_a_change() {
    let (folder, games) = (Folder::new(), narrow_games(4));
    add(&folder, &games[..2]);
    let reading = batch(&[folder.0.path().join("a.db")]);
    let add_meanwhile = |_: ChunkResult<'_, ()>, _: &mut dyn Monitor| {
        add(&folder, &games);
        std::io::Result::Ok(())
    };
    let work = |walk: &mut plycheck_pgn::input::Walk<'_>| while walk.next(&mut ()).is_some() {};
    reading.run(&mut Notices::default(), work, add_meanwhile).unwrap();
    assert!(!reading.loss.is_set());
}

#[test]
fn a_run_that_lost_input_adds_nothing() {
    let (folder, games) = (Folder::new(), narrow_games(600));
    let before = add(&folder, &games[..2]);
    let packed = zstd::encode_all(pgn(&games[..50]).as_bytes(), 1).unwrap();
    let cut_off = folder.write("b.pgn.zst", &packed[..packed.len() - 9]);
    let input = batch(&[folder.write("a.pgn", pgn(&games)), cut_off]);
    let indexing = Indexing { path: folder.0.path().join("a.db"), ..Indexing::default() };
    let error = indexing.run(&input, &mut Notices::default()).unwrap_err();
    assert!(error.to_string().contains("lost some input"), "{error}");
    assert!(fs::read(indexing.path).unwrap() == before);
}

#[test]
fn copies_are_counted_across_additions() {
    let (folder, moves) = (Folder::new(), "Nf3 Nf6 Ng1 Ng8 ".repeat(2));
    let pawns = "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 g3 g6 h3 h6 a4 a5 b4 b5 c4 c5 d4 d5 *";
    for round in 0..3 {
        let game = folder.write("a.pgn", format!("[Round \"{round}\"] {moves}{pawns}"));
        assert_eq!(folder.index("a.db", &[game], 6).1.likely_copies, round);
    }
}

#[cfg(unix)]
#[test]
fn a_hard_link_keeps_the_games_that_it_had() {
    let (folder, games) = (Folder::new(), narrow_games(4));
    let [path, backup] = ["a.db", "backup.db"].map(|name| folder.0.path().join(name));
    add(&folder, &games[..2]);
    fs::hard_link(&path, &backup).unwrap();
    add(&folder, &games);
    assert_eq!((games_in(&path), games_in(&backup)), (4, 2));
}
