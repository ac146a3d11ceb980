//! The flags for the rows and columns of a table.

use clap::{Args, ValueEnum};
use plycheck_chess::notation::Language;
use plycheck_export::table::{FormulaGuard, MoveFilter, RowKind, TableOptions};
use plycheck_pgn::grammar::printable;
use plycheck_query::{Sample, Share};

use crate::failure::Failure;
use crate::selecting::caret;

#[derive(Args)]
#[command(next_help_heading = "Tables (csv, parquet)")]
pub struct TableArgs {
    /// What a row is about [default: games]
    #[arg(long)]
    rows: Option<RowsFlag>,
    /// Tags and fields, such as White,WhiteElo,result,plies
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', long_help = COLUMNS_HELP)]
    columns: Vec<String>,
    /// Only the moves that meet a condition, such as 'move_number > 10 and not check'
    #[arg(long, value_name = "CONDITION")]
    row_where: Option<String>,
    /// Only a random share of the moves, such as 0.01 or 1%
    #[arg(long, value_name = "SHARE")]
    row_sample: Option<Share>,
    /// Which sample of the moves [default: 0]
    #[arg(long, value_name = "S", requires = "row_sample")]
    row_seed: Option<u64>,
    /// Put no ' before a text that a spreadsheet would run as a formula, such as -persian-
    #[arg(long)]
    no_formula_guard: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum RowsFlag {
    Games,
    Moves,
}

const COLUMNS_HELP: &str = "Tags and fields, such as White,WhiteElo,result,plies.

Of a game: any Tag; id, game, plies, result, status, ending, date, year, round, speed, eco, opening, \
variant, file, moves, start_fen, final_fen, findings, tags, match_ply.

Of a move, also: ply, move_number, turn, mover, mover_rating, opponent_rating, mover_result, san, \
uci, fen, board, legal, key, wdl, dtz, clock, spent, eval, mate, depth, \
nags, comment.";

impl TableArgs {
    pub fn is_given(&self) -> bool {
        self.rows.is_some()
            || !self.columns.is_empty()
            || self.row_where.is_some()
            || self.row_sample.is_some()
    }

    pub fn options(self, language: Language) -> Result<TableOptions, Failure> {
        let sample =
            self.row_sample.map(|share| Sample { share, seed: self.row_seed.unwrap_or(0) });
        let filter =
            MoveFilter::new(self.row_where.as_deref(), language, sample).map_err(|error| {
                Failure::Stopped(format!(
                    "--row-where: {}\n{}",
                    printable(&error.to_string()),
                    caret(&error)
                ))
            })?;
        Ok(TableOptions {
            filter,
            rows: if self.rows == Some(RowsFlag::Moves) { RowKind::Moves } else { RowKind::Games },
            columns: self.columns,
            guard: if self.no_formula_guard { FormulaGuard::Off } else { FormulaGuard::On },
        })
    }
}
