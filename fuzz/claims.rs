//! What must hold for any input. Shared by the fuzzers and the seeded tests.
#![allow(dead_code, reason = "each fuzzer uses one claim")]

use std::io::{Read, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock};

use plycheck::{
    Code, Entry, Game, HeaderEntry, Key, Options, Position, Reader, Record, Report, Status, Variant,
};
use plycheck_book::Book;
use plycheck_chess::notation::written::written;
use plycheck_chess::notation::{Language, Shape};
use plycheck_chess::packed;
use plycheck_event::{EventOptions, Tournament, TournamentReport};
use plycheck_export::Export;
use plycheck_export::table::MoveFilter;
use plycheck_io::{Batch, GivenInput, Notices, Stream};
use plycheck_pgn::beam::BeamSettings;
use plycheck_pgn::check::Verifier;
use plycheck_pgn::epd::{EpdReader, push_line};
use plycheck_pgn::input::{Item, Walk};
use plycheck_pgn::internal::GameExt;
use plycheck_pgn::model::Model;
use plycheck_pgn::scoresheet::{SHEET_SEARCH, Sheet, Transcriber};
use plycheck_query::Query;
use plycheck_session::{
    Access, Command, Consent, EditCommand, PlayerCommand, Session, Settings, Statements,
};

fn records(input: impl Read) -> Vec<Record> {
    let record = |entry| if let Entry::Game(record) = entry { Some(*record) } else { None };
    Reader::new(input).map(Result::unwrap).filter_map(record).collect()
}

fn reports(bytes: &[u8]) -> Vec<Report> {
    records(bytes).iter().map(|record| record.report().clone()).collect()
}

#[derive(Debug)]
struct Text(Vec<u8>);

impl GivenInput for Text {
    fn name(&self) -> &str {
        "<text>"
    }

    fn open(&self) -> std::io::Result<Stream> {
        Ok(Box::new(std::io::Cursor::new(self.0.clone())))
    }
}

fn batch(bytes: &[u8]) -> Batch {
    let (paths, given) = (vec!["-".into()], vec![Arc::new(Text(bytes.into())) as _]);
    Batch { threads: 1, given, ..Batch::new(paths, Options::default()) }
}

/// Every finding and every game's verdict, as the pipeline gives them.
fn verify(bytes: &[u8], threads: usize, chunk_bytes: usize) -> String {
    let batch = Batch { threads, chunk_bytes, ..batch(bytes) };
    let describe = |walk: &mut Walk<'_>| {
        let mut said = String::new();
        while let Some(item) = walk.next(&mut ()) {
            said += &match item {
                Item::Finding(finding) => format!("{} {}\n", finding.line, finding.message),
                Item::Game(game) => {
                    format!("{:?} {:?}\n", walk.locate(&game), walk.verifier.report)
                }
            };
        }
        said
    };
    let mut said = String::new();
    batch
        .run(&mut Notices::default(), describe, |done, _| {
            said += &done.output;
            Ok::<_, std::io::Error>(())
        })
        .unwrap();
    said
}

fn export(bytes: &[u8]) -> Vec<u8> {
    let (batch, mut out) = (batch(bytes), Vec::new());
    let mut notices = Notices::default();
    Export::default().run(&batch, |_, _| Ok(Vec::new()), &mut out, &mut notices).unwrap();
    out
}

/// Chunks and `threads` change nothing, no game vanishes in an export, and a second changes no byte.
pub fn pgn(bytes: &[u8], threads: usize) {
    reader(bytes);
    let shown = || String::from_utf8_lossy(bytes);
    assert_eq!(verify(bytes, 1, 1 << 14), verify(bytes, threads, 64), "{:?}", shown());

    // Random bytes have no right decoding, and another one can be another token. And a tag that
    // the end of the file cuts short is an error only there.
    let text = shown() + "\n";
    let bytes = text.as_bytes();
    let once = export(bytes);
    let gist = |report: &Report| {
        (
            report.status,
            report.plies,
            report.final_position.map(|position| position.fen()),
            report.result,
        )
    };
    let (before, after) = (reports(bytes), reports(&once));
    let binary = Reader::new(&once[..])
        .any(|entry| matches!(entry, Ok(Entry::Finding(finding)) if finding.code == Code::NotPgn));
    // A broken game is copied as written, control bytes and all, and so may open the new file.
    if binary && before.iter().any(|report| report.status != Status::Valid) {
        return;
    }
    let gists = |reports: &[Report]| reports.iter().map(gist).collect::<Vec<_>>();
    assert_eq!(
        gists(&before),
        gists(&after),
        "{:?}\nbecame\n{:?}",
        shown(),
        String::from_utf8_lossy(&once)
    );
    assert_eq!(String::from_utf8(export(&once)), String::from_utf8(once), "{:?}", shown());
}

/// Passing over moves finds the same games as reading them, and a valid game reads back from its tree.
pub fn reader(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let header = |entry| if let HeaderEntry::Game(header) = entry { Some(header) } else { None };
    let headers = Reader::new(text.as_bytes()).headers().map(Result::unwrap).filter_map(header);
    let records = records(text.as_bytes());
    let skimmed = Vec::from_iter(headers.map(|header| header.bytes().to_vec()));
    assert_eq!(skimmed, Vec::from_iter(records.iter().map(Record::bytes)), "{text:?}");
    for record in records.iter().filter(|record| record.report().status == Status::Valid) {
        let again: Game = record.game().to_string().parse().expect(&text);
        assert!(again.positions().eq(record.game().positions()), "{text:?}");
    }
}

/// A position that is read, by the rules of any game, can be written, read again and played from.
pub fn fen(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let read = Variant::ALL.iter().map(|&variant| Position::from_fen(&text, variant));
    let read: Vec<Position> = read.flatten().collect();
    assert!(text.parse().ok().is_none_or(|position| read.contains(&position)), "{text:?}");
    for position in read {
        let place = format!("{} {}", position.variant(), position.fen());
        let moves = position.legal_moves();
        assert_eq!(reread(&position).legal_moves(), moves, "{place}");
        assert_eq!(position.mate_or_stalemate().is_some(), moves.is_empty(), "{place}");
        for mv in moves {
            let (san, after) = (position.san(mv), position.play(mv).unwrap());
            let (_, named) = written(Language::English, san.as_bytes()).unwrap();
            assert_eq!(named.resolve(&position), Some((mv, after)), "{san} in {place}");
            assert_eq!(position.parse_move(&position.uci(mv)), Ok(mv), "{san} in {place}");
            assert_eq!(packed::unpack(packed::pack(mv)), mv, "{san} in {place}");
            assert_eq!(reread(&after).key(), after.key(), "{san} in {place}");
        }
    }
}

fn reread(position: &Position) -> Position {
    let (fen, variant) = (position.fen(), position.variant());
    Position::from_fen(&fen, variant).unwrap_or_else(|error| panic!("{variant} {fen}: {error}"))
}

/// In any language and any game, a move that is read is legal and prints as the same move, and a
/// refusal has a cause.
pub fn san(bytes: &[u8]) {
    static POSITIONS: LazyLock<Vec<Position>> = LazyLock::new(|| {
        let fens = [
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3 0 1",
            "n1n3k1/1P6/8/8/Q2Q4/8/8/Q3K2R w K - 0 1",
            "1r4kr/8/8/2pPp3/7b/5NN1/8/RR2K1R1 w GBh c6 0 1",
            "r3k2r/1P6/8/8/8/8/4q3/R2N~K2R[PNp] w KQkq - 0 1",
            "4k3/pp4q1/3P2p1/8/P3PP2/1PP2r2/1PP5/PPPP4 w - - 0 1",
            "8/1k4K1/8/8/8/8/1rbnNBR1/qrbnNBRQ w - - 0 1",
        ];
        let in_each_game = |fen| Variant::ALL.iter().map(move |&it| Position::from_fen(fen, it));
        fens.into_iter().flat_map(in_each_game).flatten().collect()
    });
    let read = Language::ALL.iter().flat_map(|&language| written(language, bytes));
    let mut read: Vec<_> = read.map(|(_, mv)| mv).filter(|mv| mv.shape != Shape::Null).collect();
    read.dedup();
    for (named, position) in read.iter().flat_map(|it| POSITIONS.iter().map(move |at| (it, at))) {
        let place = || format!("{named} in {} {}", position.variant(), position.fen());
        if let Some((mv, after)) = named.resolve(position) {
            assert_eq!(position.play(mv), Some(after), "{}", place());
            assert_eq!(position.parse_move(&named.to_string()), Ok(mv), "{}", place());
        } else {
            let error = named.refusal(position);
            assert_ne!(error.reason().is_some(), error.candidates().len() > 1, "{}", place());
        }
    }
}

/// A sheet, or two with a form feed between them, is refused or gives a game that reads back as itself.
pub fn sheet(bytes: &[u8]) {
    let sheets = bytes.splitn(2, |&byte| byte == 0x0C);
    let sheets: Vec<_> = sheets.flat_map(|it| Sheet::from_bytes(it, Options::default())).collect();
    let Some(Ok(transcriber)) = sheets.first().map(|it| Transcriber::new(it, sheets.get(1))) else {
        return;
    };
    // A narrow beam takes the same paths, and leaves more time for the parser.
    let reading = transcriber.read_with(Model::fitted(), BeamSettings { width: 8, ..SHEET_SEARCH });
    assert!(reading.moves.iter().all(|read| (0.0..=1.0).contains(&read.confidence)));
    let pgn = reading.game().to_string();
    let [record] = &records(pgn.as_bytes())[..] else { panic!("{pgn}") };
    let game = record.game();
    let moves = game.main_line().map(|node| game.move_at(node));
    assert!(moves.eq(reading.moves.iter().map(|read| Some(read.mv))), "{pgn}");
}

/// A book is refused, or else offers only legal moves, each once and the heaviest first.
pub fn book(bytes: &[u8]) {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let Ok(mut book) = Book::open(file.path()) else { return };
    let (mut position, mut random) = (Position::default(), fastrand::Rng::with_seed(1));
    // A book may lead round in a circle.
    for _ in 0..40 {
        let found = book.moves(&position).unwrap();
        assert!(found.moves.is_sorted_by(|a, b| a.weight >= b.weight && a.mv != b.mv));
        assert!(found.moves.iter().all(|it| (0.0..=1.0).contains(&found.share(it.weight))));
        let chosen = found.choose(&mut random);
        assert_eq!(chosen.is_some(), found.moves.iter().any(|it| it.weight > 0));
        let Some(mv) = chosen else { return };
        position = position.play(mv).expect("it is legal");
    }
}

/// A query is refused at a place that can be shown, or it and its negation share out the games.
pub fn query(bytes: &[u8]) {
    const GAMES: [&str; 3] = [
        "[Event \"Blitz é\"][WhiteElo \"2500\"][Date \"2024.??.??\"] 1. e4 {[%clk 0:03:00]} f5 2. Qh5+ *",
        "1. d4 (1. c4) Ke7 0-1",
        "[Variant \"Bughouse\"] 1. e4 1-0",
    ];
    let (text, options) = (String::from_utf8_lossy(bytes), Options::default());
    if let Err(error) = MoveFilter::new(Some(&text), options.language, None) {
        assert!(text.get(error.span.clone()).is_some(), "{text:?}: {error:?}");
    }
    let query = match Query::parse(&text, options.language) {
        Ok(query) => query,
        Err(error) => {
            assert!(text.get(error.span.clone()).is_some(), "{text:?}: {error:?}");
            return assert!(!error.excerpt().concat().contains(char::is_control), "{text:?}");
        }
    };
    // It may be at the limit of nesting or of length already.
    let Ok(negation) = Query::parse(&format!("not ({text})"), options.language) else { return };
    let mut verifier = Verifier::new(options);
    for game in GAMES {
        let mut is_met =
            |query: &Query| query.matcher().check(&mut verifier, game.as_bytes(), 1).is_some();
        assert_ne!(is_met(&query), is_met(&negation), "{text:?} on {game}");
    }
}

/// Spacing never changes what an engine's line means.
pub fn engine_reply(bytes: &[u8]) {
    let line = String::from_utf8_lossy(bytes);
    let read = plycheck_study::engine::read_engine_line;
    assert_eq!(read(&line), read(&format!(" {}\r\n", line.replace(' ', " \t"))));
}

/// A refused line changes nothing, `redo` reverses `undo`, and the game is always one game of PGN.
pub fn commands(bytes: &[u8]) {
    let (mut session, mut statements) = (Session::new(Settings::default()), Statements::default());
    let state =
        |session: &Session| (session.game().route(session.cursor()), session.game().to_string());
    let script = String::from_utf8_lossy(bytes);
    for statement in script.lines().flat_map(|line| statements.push(line)) {
        let Ok((command, _)) = Command::parse(&statement, session.options().language) else {
            continue;
        };
        let thinks_long = matches!(command, Command::Player(PlayerCommand::Winnable));
        if command.access() > Access::Memory || thinks_long {
            continue;
        }
        let before = state(&session);
        if session.run(command, Consent::Given).is_err() {
            assert_eq!(state(&session), before, "{statement:?} in {script:?}");
        }
        let after = state(&session);
        let mut edit = |command| session.run(Command::Edit(command), Consent::Given).is_ok();
        if edit(EditCommand::Undo(NonZeroUsize::MIN)) {
            assert!(edit(EditCommand::Redo(None)));
            assert_eq!(state(&session), after, "{statement:?} in {script:?}");
        }
        assert_eq!(reports(after.1.as_bytes()).len(), 1, "{}", after.1);
    }
}

/// A report is refused, or else ranked and written so that it reads back with the same points.
pub fn report(bytes: &[u8]) {
    let ranked = |bytes: &[u8]| {
        let report = Some(TournamentReport::parse("a.trf", bytes, None).ok()?);
        let options = EventOptions { report, ..EventOptions::default() };
        let batch = Batch::new(Vec::new(), Options::default());
        Tournament::read(&batch, &Default::default(), options, &mut Notices::default()).ok()
    };
    let Some(event) = ranked(bytes) else { return };
    let again = ranked(&event.to_report(event.name()).unwrap()).expect("it reads back");
    let points = |event: &Tournament| Vec::from_iter(event.standings.iter().map(|it| it.points));
    assert_eq!(points(&again), points(&event));
}

/// A sound line of EPD is written as a sound one with the same position, which is then written alike.
pub fn epd(bytes: &[u8]) {
    let lines = |bytes: &[u8]| -> (Vec<String>, Vec<Key>) {
        let line = |record: &Record| {
            let (game, mut line) = (record.game(), String::new());
            push_line(game.position(Game::START), game.tags(), &mut line);
            (line, game.position(Game::START).key())
        };
        let records = records(EpdReader::new(bytes));
        records.iter().filter(|record| record.report().status == Status::Valid).map(line).unzip()
    };
    let once = lines(bytes);
    // Control bytes are copied as written, and may make the new file pass for binary.
    if once.0.concat().contains(|letter: char| letter.is_control() && letter != '\t') {
        return;
    }
    let twice = lines(once.0.join("\n").as_bytes());
    assert_eq!(twice.1, once.1, "{:?}", once.0);
    assert_eq!(lines(twice.0.join("\n").as_bytes()), twice);
}
