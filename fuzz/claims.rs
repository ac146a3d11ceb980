//! What must hold for any input. Shared by the fuzzers and the seeded tests.
#![allow(dead_code, reason = "each fuzzer uses one claim")]

use std::num::NonZeroUsize;
use std::sync::Arc;

use plycheck::{Code, Entry, Options, Position, Reader, Report, Status};
use plycheck_event::{EventOptions, Tournament, TournamentReport};
use plycheck_export::Export;
use plycheck_export::table::MoveFilter;
use plycheck_io::{Batch, GivenInput, Notices, Stream};
use plycheck_pgn::check::Verifier;
use plycheck_pgn::input::{Item, Walk};
use plycheck_pgn::internal::GameExt;
use plycheck_query::Query;
use plycheck_session::{
    Access, Command, Consent, EditCommand, PlayerCommand, Session, Settings, Statements,
};

fn reports(bytes: &[u8]) -> Vec<Report> {
    let report =
        |entry| if let Entry::Game(record) = entry { Some(record.report().clone()) } else { None };
    Reader::new(bytes).map(Result::unwrap).filter_map(report).collect()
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

/// A position that is read can be written, read again and played from.
pub fn fen(bytes: &[u8]) {
    let Ok(position) = String::from_utf8_lossy(bytes).parse::<Position>() else { return };
    let again: Position = position.fen().parse().unwrap();
    assert!(
        position.is_chess960()
            || (again.fen(), again.perft(2)) == (position.fen(), position.perft(2))
    );
    for mv in position.legal_moves() {
        assert_eq!(position.parse_move(&position.san(mv)), Ok(mv));
        assert!(position.play(mv).unwrap().fen().parse::<Position>().is_ok(), "{}", position.fen());
    }
}

/// A move that is read is legal, and a refusal has a cause.
pub fn san(bytes: &[u8]) {
    for fen in [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3 0 1",
        "n1n3k1/1P6/8/8/Q2Q4/8/8/Q3K2R w K - 0 1",
    ] {
        let position: Position = fen.parse().unwrap();
        match position.parse_move(&String::from_utf8_lossy(bytes)) {
            Ok(mv) => assert!(position.legal_moves().contains(&mv)),
            Err(error) => assert!(!error.to_string().is_empty() && error.candidates().len() != 1),
        }
    }
}

/// A sheet is refused, or gives a game that reads back as itself.
pub fn sheet(bytes: &[u8]) {
    use plycheck_pgn::scoresheet::{Sheet, Transcriber};
    let Ok(sheet) = Sheet::from_bytes(bytes, Options::default()) else { return };
    let reading = Transcriber::new(&sheet, None).unwrap().read();
    assert!(reading.moves.iter().all(|read| (0.0..=1.0).contains(&read.confidence)));
    let mut verifier = plycheck_pgn::check::Verifier::new(Options::utf8());
    let game = plycheck_pgn::game::read_game(reading.game().to_string().as_bytes(), &mut verifier);
    let moves = game.main_line().map(|node| game.move_at(node));
    assert!(moves.eq(reading.moves.iter().map(|read| Some(read.mv))));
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

/// A sound line of EPD is written as one that is sound, and writing what was written changes nothing.
pub fn epd(bytes: &[u8]) {
    let lines = |bytes: &[u8]| -> Vec<String> {
        let line = |entry| {
            let Entry::Game(record) = entry else { return None };
            let (game, mut line) = (record.game(), String::new());
            let start = game
                .is_playable(plycheck::Game::START)
                .then(|| game.position(plycheck::Game::START))?;
            plycheck_pgn::epd::push_line(start, game.tags(), &mut line);
            (record.report().status == Status::Valid).then_some(line)
        };
        let reader = Reader::new(plycheck_pgn::epd::EpdReader::new(bytes));
        reader.map(Result::unwrap).filter_map(line).collect()
    };
    let once = lines(bytes);
    let twice = lines(once.join("\n").as_bytes());
    assert_eq!(twice.len(), once.len());
    assert_eq!(lines(twice.join("\n").as_bytes()), twice);
}
