//! `export`: its flags, and its closing words.

mod changing;
mod table;

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use plycheck_chess::Color;
use plycheck_chess::notation::count;
use plycheck_export::table::ColumnError;
use plycheck_export::{
    BookOptions, Export, ExportError, ExportTally, SideFiles, Split, SplitTally, Target,
};
use plycheck_io::Packing;
use plycheck_pgn::grammar::printable;

use crate::args::BulkReading;
use crate::console::{Console, Escaping};
use crate::failure::{Failure, Verdict};
use crate::selecting::Selecting;
use changing::Changing;
use table::TableArgs;

#[derive(Args)]
pub struct ExportArgs {
    /// Files (also .zst, .gz, .bz2, .zip), folders, databases, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The format [default: by the output's extension, else pgn]
    #[arg(long, alias = "format", value_name = "FORMAT", value_parser = target())]
    to: Option<Target>,
    /// The file to write, packed if it ends in .zst, .gz or .bz2 [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add the games to the output file instead of replacing it
    #[arg(long, requires = "output")]
    append: bool,
    /// Write N games a file: out-1.pgn, out-2.pgn and so on
    #[arg(long, value_name = "N", requires = "output")]
    split: Option<NonZeroU64>,
    /// Write a file for each value of a tag: out-VALUE.pgn
    #[arg(long, value_name = "TAG", requires = "output", conflicts_with = "split")]
    split_by: Option<String>,
    /// For svg, the position after N half-moves [default: the last]
    #[arg(long, value_name = "N")]
    ply: Option<u32>,
    /// For svg, gif and html, put Black at the bottom
    #[arg(long)]
    flip: bool,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    book: BookArgs,
    #[command(flatten)]
    leaving: LeavingOut,
    #[command(flatten)]
    changing: Changing,
    #[command(flatten)]
    selecting: Selecting,
    #[command(flatten)]
    reading: BulkReading,
}

#[derive(Args)]
#[command(next_help_heading = "Polyglot books (bin); --to-ply sets the depth")]
struct BookArgs {
    /// Only moves that were played in at least N games
    #[arg(long, value_name = "N")]
    min_games: Option<u32>,
    /// Only the moves of one side
    #[arg(long, value_name = "white|black")]
    book_side: Option<Color>,
}

#[derive(Args)]
#[command(next_help_heading = "Leaving games out")]
struct LeavingOut {
    /// Leave out games with errors, and games of unknown variants
    #[arg(long)]
    valid_only: bool,
    /// Write the games that --valid-only leaves out to this file, byte for byte
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
    /// Keep only the fullest copy of each game
    #[arg(long)]
    dedupe: bool,
    /// Write the copies that --dedupe leaves out to this file, byte for byte
    #[arg(long, value_name = "FILE")]
    duplicates: Option<PathBuf>,
    /// Like --dedupe, and also leave out the games that this file or folder has
    #[arg(long, value_name = "PATH")]
    master: Vec<PathBuf>,
    /// Write the games that are not selected to this file, byte for byte
    #[arg(long, value_name = "FILE", conflicts_with = crate::selecting::flag_id("limit"))]
    non_matches: Option<PathBuf>,
}

fn target() -> impl TypedValueParser<Value = Target> {
    let described = |target: Target| {
        PossibleValue::new(target.name()).aliases(target.aliases()).help(match target {
            Target::Pgn => "The standard's export format",
            Target::Json => "JSON Lines: tags, the move tree, clocks and evaluations",
            Target::Csv => "A table with a row for each game or move",
            Target::Parquet => "The same table with typed columns",
            Target::San => "A line of bare moves a game",
            Target::Uci => "A line of coordinate moves a game",
            Target::Fen => "Each final position",
            Target::Epd => "Every position, and a suite's operations",
            Target::Book => "A Polyglot opening book",
            Target::Html => "A page to step through the games",
            Target::Svg => "A diagram of one position",
            Target::Gif => "One game, animated",
            Target::Worksheet => "Puzzles to print, 6 to 12 a page, and their answers",
        })
    };
    PossibleValuesParser::new(Target::ALL.map(described)).try_map(|name| name.parse::<Target>())
}

impl ExportArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let batch = self.reading.batch_or_stdin(self.paths)?;
        let output = self.output.filter(|path| path.as_os_str() != "-");
        let named = self.to.or(output.as_deref().and_then(Target::of_path));
        let target = named.or(self.table.is_given().then_some(Target::Csv));
        if let Some(binary @ (Target::Gif | Target::Parquet | Target::Book)) = target
            && output.is_none()
            && io::stdout().is_terminal()
        {
            let name = binary.name();
            let advice = format!("a .{name} file cannot be shown on a terminal; add -o out.{name}");
            return Err(Failure::usage(advice));
        }
        let extension = output.as_deref().and_then(Packing::inner_extension);
        let unknown = extension.filter(|extension| named.is_none() && extension != "txt");
        let LeavingOut { valid_only, rejects, dedupe, duplicates, master, non_matches } =
            self.leaving;
        let export = Export {
            target: target.unwrap_or_default(),
            output,
            append: self.append,
            split: self.split.map(Split::Every).or(self.split_by.map(Split::ByTag)),
            selection: self.selecting.selection(batch.options.language)?,
            valid_only,
            dedupe,
            masters: master,
            side_files: SideFiles { rejects, non_matches, duplicates },
            style: self.changing.style(),
            edits: self.changing.edits(),
            table: self.table.options(batch.options.language)?,
            book: BookOptions {
                least_games: self.book.min_games.unwrap_or(0),
                side: self.book.book_side,
            },
            ply: self.ply,
            flip: self.flip,
        };
        if export.side_files.paths().next().is_some() {
            console.outlast_reader();
        }
        let tally = match export.run(&batch, plycheck_web::paint, &mut Escaping::new(out), console)
        {
            Err(ExportError::Io(error)) => return Err(error.into()),
            Err(ExportError::Columns(
                error @ (ColumnError::AboutMoves(_) | ColumnError::FilterOnGames),
            )) => {
                return Err(Failure::usage(format_args!("{error}; add --rows moves")));
            }
            other => other.map_err(with_hint)?,
        };
        if let Some(extension) = unknown.filter(|_| !tally.is_void) {
            let (extension, format) = (printable(&extension), export.target.name().to_uppercase());
            console.remark(&format!("`.{extension}` names no format, so the file holds {format}."));
        }
        for line in closing_words(&tally, &export) {
            console.remark(&line);
        }
        Ok(Verdict::passed_if(!tally.has_errors))
    }
}

/// Adds what can be typed about an error.
fn with_hint(error: ExportError) -> Failure {
    let hint = match &error {
        ExportError::NoFileName => "give -o out.pgn",
        ExportError::AppendToNumbered => "--append goes with --split-by, but not with --split",
        ExportError::PlyWithoutDiagram => "add --to svg, or cut games with --to-ply",
        ExportError::NoBook => "add -o book.bin",
        ExportError::Columns(ColumnError::NoTablebases(_)) => "add --syzygy DIR",
        ExportError::SeveralGames => "pick one with --game N",
        ExportError::NoPuzzle => "`plycheck puzzles GAMES -o FILE` makes puzzles from games",
        ExportError::PageFull { fitting, .. } => {
            &format!("select fewer, as with --limit {fitting}")
        }
        _ => return error.into(),
    };
    Failure::usage(format_args!("{error}; {hint}"))
}

fn closing_words(tally: &ExportTally, export: &Export) -> Vec<String> {
    let mut lines = Vec::new();
    if tally.is_void {
        return lines;
    }
    if tally.unlisted > 0 {
        let more = count(tally.unlisted, "");
        lines.push(format!("… and {more} more such games; `plycheck verify` lists them all."));
    }
    if tally.strays > 0 {
        lines.push(format!("Left out {} of text between games.", count(tally.strays, "piece")));
    }
    let marks_or_cuts = export.edits.uses_match();
    if marks_or_cuts && tally.written > 0 && !tally.has_match_at_move {
        lines.push(
            "No game matched at a move; that takes a test of positions, such as reaches(…).".into(),
        );
    }
    if export.target == Target::Book {
        let advice = match tally.book_entries {
            0 => " A move counts only in a game that its side won or drew.",
            _ if !tally.has_usual_start => " None is for the usual start: every game has another.",
            _ => "",
        };
        lines.push(format!("The book has {}.{advice}", count(tally.book_entries, "move")));
    }
    if export.target == Target::Worksheet && tally.filtered > 0 {
        lines.push("A worksheet takes only the games that start from a FEN.".into());
    }
    if let Some(split) = &tally.split {
        lines.extend(split_words(split, export));
    }
    let [written, filtered, duplicates, rejected] =
        [tally.written, tally.filtered, tally.duplicates, tally.rejected]
            .map(|games| count(games, ""));
    lines.push(format!(
        "Read {}: {written} written, {filtered} filtered out, {duplicates} duplicate, {rejected} rejected",
        count(tally.read, "game")
    ));
    lines
}

fn split_words(split: &SplitTally, export: &Export) -> Vec<String> {
    let mut lines = vec![format!("Wrote {}.", count(split.files, "file"))];
    if let (true, Some(Split::ByTag(name))) = (split.tag_is_absent, &export.split) {
        let name = printable(name);
        lines.push(format!("No game has the tag {name}, so all of them are in one file."));
    }
    if split.removed > 0 {
        lines.push(format!("Removed {} of an earlier run.", count(split.removed, "further part")));
    }
    lines
}
