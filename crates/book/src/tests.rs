//! Keys against the format's own examples, and books written and read back.

use plycheck_chess::Position;

use crate::{Book, BookBuilder, BookErrorKind, WeightedMove, polyglot_key};

fn after(moves: &str) -> Position {
    let play = |position: Position, text| position.after(position.parse_move(text).unwrap());
    moves.split_whitespace().fold(Position::default(), play)
}

fn entry(position: &Position, text: &str, weight: u16) -> WeightedMove {
    WeightedMove::new(position, position.parse_move(text).unwrap(), weight).unwrap()
}

fn written(mut builder: BookBuilder, entries: &[WeightedMove]) -> Vec<u8> {
    entries.iter().for_each(|&entry| builder.add(entry).unwrap());
    let mut bytes = Vec::new();
    assert_eq!(builder.finish(&mut bytes).unwrap() * 16, bytes.len() as u64);
    bytes
}

fn opened(bytes: &[u8]) -> Result<Book, BookErrorKind> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Book::open(file.path()).map_err(|error| error.kind)
}

fn weights(bytes: &[u8], position: &Position) -> Vec<String> {
    let found = opened(bytes).unwrap().moves(position).unwrap();
    found.moves.iter().map(|it| format!("{} {}", position.san(it.mv), it.weight)).collect()
}

#[test]
fn keys_are_those_of_the_formats_examples() {
    for (moves, key) in [
        ("", 0x463B_9618_1691_FC9C),
        ("e4", 0x823C_9B50_FD11_4196),
        ("e4 d5 e5 f5", 0x22A4_8B5A_8E47_FF78),
        ("e4 d5 e5 f5 Ke2 Kf7", 0x00FD_D303_C946_BDD9),
        ("a4 b5 h4 b4 c4", 0x3C81_23EA_7B06_7637),
        ("a4 b5 h4 b4 c4 bxc3 Ra3", 0x5C3F_9B82_9B27_9560),
    ] {
        assert_eq!(polyglot_key(&after(moves)), Some(key), "{moves}");
    }
    let pinned = |skipped| format!("8/8/8/K2pP2r/8/8/8/7k w - {skipped} 0 2").parse().unwrap();
    assert_ne!(polyglot_key(&pinned("d6")), polyglot_key(&pinned("-")));
}

#[test]
fn castling_takes_the_rook_and_a_promotion_has_its_number() {
    let position = "6k1/1P6/8/8/8/8/8/4K2R w K - 0 1".parse().unwrap();
    let entries = [entry(&position, "O-O", 2), entry(&position, "b8=N", 1)];
    assert_eq!(entries.map(|entry| entry.code), [0o0407, 0o16171]);
    let bytes = written(BookBuilder::new(1, None), &entries);
    assert_eq!(weights(&bytes, &position), ["O-O 2", "b8=N 1"]);
}

#[test]
fn weights_are_scaled_within_their_position_and_rare_moves_left_out() {
    let (start, open) = (after(""), after("e4"));
    let entries = [
        vec![entry(&start, "e4", 60_000); 4],
        vec![entry(&start, "d4", 60_000); 2],
        vec![entry(&start, "a3", 1), entry(&start, "a3", 0), entry(&start, "b3", 9)],
        vec![entry(&start, "f3", 0); 5],
        vec![entry(&open, "c5", 2); 3],
    ];
    let bytes = written(BookBuilder::new(2, None), &entries.concat());
    assert_eq!(weights(&bytes, &start), ["e4 65535", "d4 32768", "a3 1"]);
    assert_eq!(weights(&bytes, &open), ["c5 6"]);
    let (found, mut random) =
        (opened(&bytes).unwrap().moves(&start).unwrap(), fastrand::Rng::with_seed(1));
    let first = (0..900).filter(|_| found.choose(&mut random) == Some(found.moves[0].mv)).count();
    assert!((550..650).contains(&first), "{first}");
}

#[test]
fn a_book_is_the_same_however_little_memory_there_is() {
    let mut random = fastrand::Rng::with_seed(2);
    let random_entry = |_| WeightedMove {
        key: random.u64(1..3000),
        code: random.u16(..3),
        weight: random.u16(..3),
    };
    let entries: Vec<_> = (0..20_000).map(random_entry).collect();
    let whole = written(BookBuilder::new(2, None), &entries);
    assert!(whole.len() > 50_000);
    for room in [7, 2500] {
        let mut builder = BookBuilder::new(2, None);
        builder.room = room;
        assert!(written(builder, &entries) == whole, "{room}");
    }
}

#[test]
fn what_is_no_book_is_refused() {
    let start = after("");
    let entries = [entry(&start, "e4", 1), entry(&after("e4"), "e5", 1)];
    let bytes = written(BookBuilder::new(1, None), &entries);
    assert!(matches!(opened(&bytes[..31]), Err(BookErrorKind::CutOff)));
    let mut random = fastrand::Rng::with_seed(3);
    let noise: Vec<u8> = (0..1600).map(|_| random.u8(..)).collect();
    for other in [&[&bytes[16..], &bytes[..16]].concat(), &noise, &vec![0; 64]] {
        assert!(matches!(opened(other), Err(BookErrorKind::NotABook)));
    }
    assert!(weights(&[], &start).is_empty());
}
