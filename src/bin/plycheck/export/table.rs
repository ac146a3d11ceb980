//! The flags for the rows and columns of a table.

use clap::{Args, ValueEnum};
use plycheck_export::table::{FormulaGuard, RowKind, TableOptions};

#[derive(Args)]
#[command(next_help_heading = "Tables (csv, parquet)")]
pub struct TableArgs {
    /// What a row is about [default: games]
    #[arg(long)]
    rows: Option<RowsFlag>,
    /// Tags and fields, such as White,WhiteElo,result,plies
    #[arg(long, value_name = "A,B,…", value_delimiter = ',', long_help = COLUMNS_HELP)]
    columns: Vec<String>,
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
file, moves, start_fen, final_fen, findings, tags, match_ply.

Of a move, also: ply, move_number, turn, san, uci, fen, board, key, wdl, dtz, clock, spent, eval, mate, depth, \
nags, comment.";

impl TableArgs {
    pub fn is_given(&self) -> bool {
        self.rows.is_some() || !self.columns.is_empty()
    }

    pub fn options(self) -> TableOptions {
        TableOptions {
            rows: if self.rows == Some(RowsFlag::Moves) { RowKind::Moves } else { RowKind::Games },
            columns: self.columns,
            guard: if self.no_formula_guard { FormulaGuard::Off } else { FormulaGuard::On },
        }
    }
}
