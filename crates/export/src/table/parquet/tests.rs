//! Files are read back whole.

use bytes::Bytes;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::statistics::Statistics;
use parquet::record::Field;

use super::ParquetWriter;
use crate::table::cells::CellValue;
use crate::table::tests::{TIMED, filled, layout};
use crate::table::{RowBatch, RowKind, TableFormat};

fn file_of(batch: &RowBatch<'_>, copies: usize, threads: usize) -> Bytes {
    let (mut staged, mut file) = (Vec::new(), Vec::new());
    batch.stage_for_parquet(&mut staged);
    let mut writer = ParquetWriter::start(batch.layout(), threads, &mut file).unwrap();
    (0..copies).for_each(|_| writer.add(&staged, &mut file).unwrap());
    writer.finish(&mut file).unwrap();
    file.into()
}

fn rows_of(batch: &RowBatch<'_>) -> Vec<Vec<Field>> {
    let field = |cell| match cell {
        None => Field::Null,
        Some(CellValue::Integer(number)) => Field::Long(number),
        Some(CellValue::Real(number)) => Field::Double(number),
        Some(CellValue::Text(text)) => Field::Str(text.to_owned()),
        Some(CellValue::Bytes(bytes)) => Field::Bytes(bytes.to_vec().into()),
    };
    let places = batch.games().flat_map(|(game, rows)| rows.map(move |row| (game, row)));
    let columns = || batch.layout().columns().iter().zip(&batch.columns);
    let row = |(game, row)| {
        columns()
            .map(|(column, cells)| cells.get(if column.is_about_moves() { row } else { game }))
            .map(field)
            .collect()
    };
    places.map(row).collect()
}

fn read(file: &Bytes) -> Vec<Vec<Field>> {
    let reader = SerializedFileReader::new(file.clone()).unwrap();
    let rows = reader.get_row_iter(None).unwrap();
    let as_cell =
        |(_, field)| if let Field::Date(day) = field { Field::Long(day.into()) } else { field };
    rows.map(|row| row.unwrap().into_columns().into_iter().map(as_cell).collect()).collect()
}

#[test]
fn every_cell_is_read_back_as_it_was() {
    const COPIES: usize = 400;
    for (rows, columns) in [
        (RowKind::Moves, "id,game,White,WhiteElo,Site,ply,san,fen,board,clock,mate,nags,comment"),
        (RowKind::Games, ""),
    ] {
        let layout = layout(rows, columns, TableFormat::Parquet).unwrap();
        let batch = filled(&layout, &[TIMED, "[White \"Müller\"] *", "1. d4 {Grüße} d5 *"]);
        assert_eq!(read(&file_of(&batch, COPIES, 1)), vec![rows_of(&batch); COPIES].concat());
        assert!(read(&file_of(&batch, 0, 1)).is_empty());
    }
}

#[test]
fn fens_too_long_for_a_byte_are_read_back() {
    let ranks = "r~n~b~q~kb~n~r~/n~n~n~n~n~n~n~n~/8/8/8/8/N~N~N~N~N~N~N~N~/R~N~B~Q~KB~N~R~";
    let long = format!("{ranks}[{}] w - - 900000000 900000000", "Pp".repeat(16));
    let game = format!("[Variant \"Crazyhouse\"][FEN \"{long}\"] Nab4 Nab5 *");
    let layout = layout(RowKind::Moves, "fen", TableFormat::Parquet).unwrap();
    let batch = filled(&layout, &[TIMED, &game]);
    let rows = read(&file_of(&batch, 100, 1));
    assert!(matches!(&rows[rows.len() - 1][0], Field::Str(fen) if fen.len() >= 128));
    assert_eq!(rows, vec![rows_of(&batch); 100].concat());
}

#[test]
fn a_row_group_has_the_bounds_of_its_values() {
    let layout = layout(RowKind::Moves, "clock,san", TableFormat::Parquet).unwrap();
    let reader = SerializedFileReader::new(file_of(&filled(&layout, &[TIMED]), 1, 1)).unwrap();
    let of = |column| reader.metadata().row_group(0).column(column).statistics().unwrap();
    let Statistics::Double(clock) = of(0) else { panic!("{}", of(0)) };
    assert_eq!((clock.min_opt(), clock.max_opt()), (Some(&58.0), Some(&59.5)));
    assert_eq!((clock.null_count_opt(), of(1).max_bytes_opt()), (Some(1), Some(&b"e5"[..])));
}

#[test]
fn row_groups_are_bounded_and_the_same_on_any_threads() {
    let layout = layout(RowKind::Games, "game,tags", TableFormat::Parquet).unwrap();
    let large = format!("[Event \"{}\"] *", "x".repeat(1 << 20));
    let batch = filled(&layout, &[&large, TIMED, "*"]);
    let file = file_of(&batch, 50, 1);
    let reader = SerializedFileReader::new(file.clone()).unwrap();
    let sizes = Vec::from_iter(reader.metadata().row_groups().iter().map(|it| it.num_rows()));
    assert_eq!(sizes, [46, 48, 48, 8]);
    assert!(read(&file) == vec![rows_of(&batch); 50].concat());
    assert!(file == file_of(&batch, 50, 2));
}

#[test]
fn pages_with_many_values_and_nulls_are_read_back() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut comment = || match random.u8(..8) {
        0 => String::new(),
        1 => format!("{{{}}}", "\0é".repeat(random.usize(..5))),
        _ => format!("{{[%eval {:.2}] w{}}}", random.f64() * 40.0 - 20.0, random.u32(..20_000_000)),
    };
    let mut moves =
        || String::from_iter(["Nf3", "Nf6", "Ng1", "Ng8"].map(|it| format!("{it} {} ", comment())));
    let games = Vec::from_iter((0..300).map(|game| {
        let tag = if game % 3 == 0 { String::new() } else { format!("[WhiteElo \"{game}\"]") };
        format!("[Event \"?\"]{tag} {}*", String::from_iter((0..game % 40).map(|_| moves())))
    }));
    let layout =
        layout(RowKind::Moves, "WhiteElo,Black,eval,comment,clock,fen", TableFormat::Parquet)
            .unwrap();
    let batch = filled(&layout, &Vec::from_iter(games.iter().map(String::as_str)));
    let (file, rows) = (file_of(&batch, 1, 1), rows_of(&batch));
    assert!(rows.len() > 20_000 && read(&file) == rows);

    let reader = SerializedFileReader::new(file).unwrap();
    let of = |column| reader.metadata().row_group(0).column(column).statistics().unwrap();
    let (Statistics::Int64(rating), Statistics::Double(eval)) = (of(0), of(2)) else { panic!() };
    assert_eq!((rating.min_opt(), rating.max_opt()), (Some(&1), Some(&299)));
    let evals =
        rows.iter().filter_map(|row| if let Field::Double(it) = &row[2] { Some(it) } else { None });
    let by_size = |a: &&f64, b: &&f64| a.total_cmp(b);
    assert_eq!(
        (eval.min_opt(), eval.max_opt()),
        (evals.clone().min_by(by_size), evals.max_by(by_size))
    );
    assert_eq!((of(5).min_bytes_opt(), of(5).null_count_opt()), (None, Some(0)));
    assert_eq!(of(4).null_count_opt(), Some(rows.len() as u64));
}
