//! The cells of small games, as CSV and as typed columns.

use plycheck_pgn::check::{Options, Verifier};
use plycheck_pgn::internal::ReportExt;
use plycheck_pgn::time_control::TimeControl;
use plycheck_pgn::write::FlatGame;

use super::*;
use plycheck_io::{Batch, ChunkResult, GameNumbers, Monitor, Notices};
use plycheck_query::{GameSummary, Hit, Selection};

pub(super) fn layout(
    rows: RowKind,
    columns: &str,
    format: TableFormat,
) -> Result<TableLayout, ColumnError> {
    let columns = columns.split_terminator(',').map(str::to_owned).collect();
    TableLayout::new(&TableOptions { rows, columns, ..TableOptions::default() }, format)
}

/// The rows of those games that are not too large.
pub(super) fn filled<'l>(layout: &'l TableLayout, games: &[&str]) -> RowBatch<'l> {
    let (mut batch, mut verifier) = (layout.batch(), Verifier::new(Options::default()));
    for (number, text) in (1..).zip(games.iter().map(|game| game.as_bytes())) {
        let flat_game = FlatGame::of(&plycheck_pgn::game::read_game(text, &mut verifier));
        let _ = batch.add(&RowSource {
            flat_game: &flat_game,
            file: "a.pgn",
            hit: Hit { number, ply: None },
            control: TimeControl::from_tags(text, verifier.report.tags()),
            game_summary: GameSummary::of(&mut verifier, text),
        });
    }
    batch
}

pub(super) fn csv_of(layout: &TableLayout, games: &[&str]) -> String {
    let mut out = layout.csv_header().into_bytes();
    filled(layout, games).write_csv(&mut out);
    String::from_utf8(out).unwrap()
}

fn csv(rows: RowKind, columns: &str, games: &[&str]) -> String {
    csv_of(&layout(rows, columns, TableFormat::Csv).unwrap(), games)
}

pub(super) const TIMED: &str = r#"[White "-persian-"][WhiteElo "1500?"][BlackElo "?"][WhiteRatingDiff "-7"]
[TimeControl "60"][Round "2.1"][Odds "-1.5"]

1. e4 {[%eval -0.25,18] [%clk 0:00:59.5]} (1. d4 {other}) e5?! $14 {[%clk 0:00:58] "Open", and
sharp} 2. Qh5 {[%eval #-3] [%emt 0:00:04]} *"#;

#[test]
fn a_move_has_its_own_cells_and_its_games() {
    let columns = "game,WhiteElo,ply,turn,san,uci,clock,spent,eval,mate,depth,nags,comment";
    let rows = "\
1,1500,1,white,e4,e2e4,59.5,0.5,-0.25,,18,,
1,1500,2,black,e5,e7e5,58,2,,,,6 14,\"\"\"Open\"\", and sharp\"
1,1500,3,white,Qh5,d1h5,,4,,-3,,,
3,,1,white,d4,d2d4,,,,,,,
";
    let games = [TIMED, "[Event \"No moves\"] *", "1. d4 Ke7 2. c4 *"];
    assert_eq!(csv(RowKind::Moves, columns, &games), format!("{columns}\n{rows}"));
}

#[test]
fn a_position_is_the_one_before_its_move() {
    let game = "[FEN \"1k6/8/8/8/8/8/8/R3K3 b Q - 3 9\"] 9... Kc8 10. O-O-O *";
    let expected =
        "move_number,fen\n9,1k6/8/8/8/8/8/8/R3K3 b Q - 3 9\n10,2k5/8/8/8/8/8/8/R3K3 w Q - 4 10\n";
    assert_eq!(csv(RowKind::Moves, "move_number,fen", &[game]), expected);
    assert_eq!(csv(RowKind::Games, "moves", &[game]), "moves\nKc8 O-O-O\n");

    let layout = layout(RowKind::Moves, "board,file", TableFormat::Parquet).unwrap();
    let batch = filled(&layout, &[game, TIMED]);
    let mut first = [0; 64];
    (first[0], first[4], first[57]) = (4, 6, 12);
    assert!(
        matches!(&batch.columns[0].values, CellValues::Bytes { bytes, .. } if bytes[..64] == first)
    );
    assert_eq!(
        (batch.columns[0].count, batch.columns[1].count, batch.run_ends),
        (5, 2, vec![2, 5])
    );
}

#[test]
fn the_mover_has_a_name_a_rating_and_a_result() {
    let games = [
        "[White \"Ann\"][BlackElo \"1900?\"][FEN \"k7/8/8/8/8/8/8/KR6 b - -\"] 1... Ka7 2. Rb2 1-0",
        "[WhiteElo \"?\"] 1. e4 *",
    ];
    let columns = "mover,mover_rating,opponent_rating,mover_result";
    assert_eq!(
        csv(RowKind::Moves, columns, &games),
        format!("{columns}\n,1900,,0\nAnn,,1900,1\n,,,\n")
    );
}

#[test]
fn text_is_guarded_and_numbers_are_not() {
    let columns = "White,WhiteRatingDiff,Odds,BlackElo,Site,round,Round";
    let mut layout = layout(RowKind::Games, columns, TableFormat::Csv).unwrap();
    assert!(csv_of(&layout, &[TIMED]).ends_with("\n'-persian-,-7,-1.5,,,2,2.1\n"));
    layout.guard = FormulaGuard::Off;
    assert!(csv_of(&layout, &[TIMED]).ends_with("\n-persian-,-7,-1.5,,,2,2.1\n"));
    assert_eq!(csv(RowKind::Games, "Site", &[TIMED]), "Site\n\"\"\n");
}

#[test]
fn the_default_tables_join_by_id_and_show_what_their_names_do_when_asked_for() {
    let games = ["[UTCDate \"2024.03.09\"][WhiteElo \"1900?\"] 1. e4 c5 1-0"];
    let [of_games, of_moves] = [RowKind::Games, RowKind::Moves].map(|rows| {
        let table = csv(rows, "", &games);
        assert_eq!(table, csv(rows, table.lines().next().unwrap(), &games));
        table.lines().nth(1).unwrap().to_owned()
    });
    let (id, row) = of_games.split_once(',').unwrap();
    let expected = ",,2024.03.09,,,,1-0,1900,,,,B20,Sicilian Defense,2,valid,,missing-tag,\
        rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2,e4 c5";
    assert_eq!((id.len(), row), (32, expected));
    assert!(of_moves.starts_with(&format!("{id},1,1,e4,")), "{of_moves}");
}

#[test]
fn a_game_whose_moves_lack_rows_is_named() {
    let layout = layout(RowKind::Moves, "san", TableFormat::Parquet).unwrap();
    let pgn =
        "1. d4 Ke7 *\n1. e4 (1. Ke2) e5 *\n[Variant \"Bughouse\"] 1. e4 *\n[FEN \"8\"] 1. e4 *";
    let incomplete = gathered(&layout, pgn).incomplete;
    assert_eq!(Vec::from_iter(incomplete.iter().map(|it| it.finding.line)), [1, 3, 4]);
}

#[test]
fn a_wrong_column_is_refused_with_the_way_out() {
    for (rows, columns, advice) in [
        (RowKind::Games, "White,san", "about a move"),
        (RowKind::Moves, "board", "Parquet"),
        (RowKind::Moves, "legal", "Parquet"),
        (RowKind::Moves, "clok", "did you mean `clock`?"),
        (RowKind::Moves, "white", "did you mean `White`?"),
        (RowKind::Games, "game,game", "twice"),
    ] {
        let error = layout(rows, columns, TableFormat::Csv).unwrap_err();
        assert!(error.to_string().contains(advice), "{error}");
    }
}

#[test]
fn a_huge_cell_is_not_repeated_for_every_move() {
    let game = format!("[Event \"{}\"] {} *", "x".repeat(1 << 18), "Nf3 Nf6 Ng1 Ng8 ".repeat(70));
    let layout = layout(RowKind::Moves, "Event", TableFormat::Csv).unwrap();
    let around = filled(&layout, &[TIMED, &game, TIMED]);
    assert_eq!(around.columns, filled(&layout, &[TIMED, TIMED]).columns);
    let GatheredRows { rows, findings, .. } = gathered(&layout, &format!("\n{game}"));
    assert!(rows.run_ends.is_empty());
    assert_eq!(findings.errors.iter().map(|error| error.finding.line).collect::<Vec<_>>(), [2]);
}

fn gathered<'l>(layout: &'l TableLayout, pgn: &str) -> GatheredRows<'l> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pgn).unwrap();
    let batch = Batch::new(vec![file.path().into()], Options::default());
    let batch =
        Batch { threads: 1, numbers: GameNumbers::OnWorkers, chunk_bytes: 1 << 20, ..batch };
    let mut chunks = Vec::new();
    let keep = |done: ChunkResult<'_, _>, _: &mut dyn Monitor| {
        chunks.push(done.output);
        Ok::<_, ()>(())
    };
    Selection::default()
        .run(
            &batch,
            &mut Notices::default(),
            |selector| layout.gather(selector, &Default::default()),
            keep,
        )
        .unwrap();
    chunks.remove(0)
}

#[test]
fn gathered_rows_are_those_of_the_tree_with_or_without_a_flat_game() {
    let games = [
        TIMED,
        "[Event \"A\"] 1. e4 {[%clk 0:01:00]} d5 2. ed 1-0",
        "1. d4 Ke7 *",
        "[Variant \"Atomic\"] 1. e4 *",
    ];
    for (rows, columns) in [
        (
            RowKind::Moves,
            "id,game,WhiteElo,eco,ply,turn,uci,fen,board,legal,date,mover_rating,mover_result",
        ),
        (RowKind::Moves, "id,Event,san,clock,comment"),
        (RowKind::Games, "plies,result,status,start_fen,final_fen,findings"),
    ] {
        let layout = layout(rows, columns, TableFormat::Parquet).unwrap();
        let (batch, expected) =
            (gathered(&layout, &games.join("\n\n")).rows, filled(&layout, &games));
        assert_eq!(
            (batch.columns, batch.run_ends),
            (expected.columns, expected.run_ends),
            "{columns}"
        );
    }
}
