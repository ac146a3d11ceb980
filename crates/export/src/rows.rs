//! Games as the rows of a table.

use plycheck_pgn::check::Status;
use plycheck_pgn::game::Game;
use plycheck_pgn::write::FlatGame;

use super::{DrawnGame, ExportError, Target};
use crate::table::{
    ColumnError, ParquetWriter, RowBatch, RowSource, RowsTooLargeError, TableFormat, TableLayout,
    TableOptions,
};
use plycheck_query::{GameSummary, Hit};

/// The layout of the table that `target` is, if it is one.
pub(crate) fn layout(
    target: Target,
    options: &TableOptions,
) -> Result<Option<TableLayout>, ColumnError> {
    target.table_format().map(|format| TableLayout::new(options, format)).transpose()
}

/// Appends a game's rows: as text for CSV, and as a [`ParquetWriter`] takes them for Parquet.
pub(crate) fn write(
    batch: &mut RowBatch<'_>,
    source: &RowSource<'_>,
    out: &mut Vec<u8>,
) -> Result<(), RowsTooLargeError> {
    batch.clear();
    batch.add(source)?;
    match batch.layout().format() {
        TableFormat::Csv => batch.write_csv(out),
        TableFormat::Parquet => batch.stage_for_parquet(out),
    }
    Ok(())
}

/// A whole file with the default row for one game.
pub(crate) fn file_of(
    format: TableFormat,
    drawn: &DrawnGame,
    status: Status,
) -> Result<Vec<u8>, ExportError> {
    let (game, layout) = (&drawn.game, TableLayout::new(&TableOptions::default(), format)?);
    let end = game.end_of(Game::START);
    let game_summary = GameSummary {
        result: game.result(),
        plies: game.ply(end),
        status,
        ending: game.ending(end),
        findings: drawn.findings.iter().map(|(_, finding)| finding.code).collect(),
        ..GameSummary::default()
    };
    let (flat_game, hit) = (&FlatGame::of(game), Hit { number: 1, ply: None });
    let source = RowSource { flat_game, file: "", hit, game_summary, control: None };
    let mut row = Vec::new();
    write(&mut layout.batch(), &source, &mut row)?;
    if format == TableFormat::Csv {
        return Ok([layout.csv_header().into_bytes(), row].concat());
    }
    let mut file = Vec::new();
    let mut writer = ParquetWriter::start(&layout, 1, &mut file)?;
    writer.add(&row, &mut file)?;
    writer.finish(&mut file)?;
    Ok(file)
}
