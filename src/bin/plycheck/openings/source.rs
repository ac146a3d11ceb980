//! The flags that the explorer's commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use plycheck::{Game, Position, Variant};
use plycheck_book::Book;
use plycheck_chess::notation::{count, list};
use plycheck_database::IndexReport;
use plycheck_database::explorer::{Explorer, ExplorerError};
use plycheck_io::Batch;
use plycheck_pgn::internal::{FromMovetext, GameExt};
use plycheck_pgn::replay::Line;
use plycheck_query::report_table_errors;

use super::index::counts;
use super::show::quoted_names;
use crate::args::{Reading, Sharing};
use crate::console::Console;
use crate::failure::Failure;
use crate::selecting::Selecting;

const OLD_FORMAT: &str = "This database has format 1, which is converted on each run and has no checksums; `plycheck index --db FILE` migrates it.";

/// Where the explorer's games come from, and which of them count.
#[derive(Args)]
pub struct GameSource {
    /// A database from `plycheck index`, or PGN; `explore` also reads a Polyglot book
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    selecting: Selecting,
}

fn is_book(path: &Path) -> bool {
    Book::is_named(path) && !Explorer::is_database(path)
}

impl GameSource {
    /// `paths`, or else the database, if there is one.
    pub fn batch(&self, paths: &[PathBuf]) -> Batch {
        self.reading.batch(if paths.is_empty() { self.db.as_slice() } else { paths }.to_vec())
    }

    /// Explores the games of `batch`, or the named lines if it has no path.
    pub fn explorer(&self, batch: &Batch, console: &mut Console) -> Result<Explorer, Failure> {
        let selection = self.selecting.selection(batch.options.language)?;
        if batch.paths.iter().any(|path| is_book(path)) {
            return Err(Failure::usage(
                "a Polyglot book has no games; `plycheck explore --db FILE` shows its moves",
            ));
        }
        let explorer = match batch.paths.is_empty() {
            true => Explorer::default().narrowed(selection),
            false => Explorer::of_games(batch, selection, console),
        };
        let explorer = explorer.map_err(with_hint)?;
        report_table_errors(&explorer.selection().tablebases, console);
        console.finish();
        let uncounted =
            |it: &IndexReport| counts([(it.invalid, "invalid"), (it.skipped, "of other variants")]);
        if let Some(games) = explorer.indexed().and_then(uncounted) {
            console.remark(&format!("Games that are left out: {games}."));
        }
        if let Some(report) = explorer.indexed().filter(|it| it.has_many_copies()) {
            let copies = count(report.likely_copies, "game");
            console.remark(&format!(
                "About {copies} seem to be copies; `plycheck index --dedupe` leaves them out."
            ));
        }
        if explorer.has_old_format() {
            console.remark(OLD_FORMAT);
        }
        Ok(explorer)
    }
}

/// The explorer's error, with what can be typed in the shell to mend it.
pub fn with_hint(error: ExplorerError) -> Failure {
    match error {
        ExplorerError::NoValidGame => Failure::no_input(error),
        ExplorerError::NoGames => Failure::usage(format_args!("{error}; name one with --db")),
        _ => error.into(),
    }
}

/// A position, and the games to look for it in.
#[derive(Args)]
pub struct PositionQuestion {
    /// A database, or PGN files or folders, in place of --db
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The moves that lead to the position, such as "e4 c5"
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
    /// The position, or the one that --moves start from
    #[arg(long)]
    fen: Option<String>,
    #[command(flatten)]
    sharing: Sharing,
    #[command(flatten)]
    source: GameSource,
}

impl PositionQuestion {
    /// The files that it reads.
    pub fn batch(&self) -> Batch {
        Batch { shard: self.sharing.shard, ..self.source.batch(&self.paths) }
    }

    /// The book that is asked, if it is one.
    pub fn book(&self) -> Result<Option<Book>, Failure> {
        let [path] = &self.batch().paths[..] else { return Ok(None) };
        if !is_book(path) {
            return Ok(None);
        }
        let language = self.source.reading.options().language;
        if !self.source.selecting.selection(language)?.is_everything() {
            return Err(Failure::usage("a Polyglot book has no games to select from"));
        }
        Ok(Some(Book::open(path)?))
    }

    /// The way to the position.
    pub fn line(&self) -> Result<Line, Failure> {
        let language = self.source.reading.options().language;
        let start =
            match (self.fen.as_deref(), self.source.selecting.selection(language)?.query.variant())
            {
                (None, variant) => Ok(Position::start_of(variant)),
                (Some(fen), Variant::Standard) => fen.parse(),
                (Some(fen), variant) => Position::from_fen(fen, variant),
            };
        let start = start.map_err(|error| Failure::usage(error.sentence()))?;
        let game = Game::from_moves(start, &self.moves, language)?;
        Ok(game.line_to(game.end_of(Game::START)))
    }

    /// The way to the position, and the explorer to ask. It counts every name that fits the
    /// player's, and says which of them `prepare` would leave out.
    pub fn open(&self, console: &mut Console) -> Result<(Line, Explorer), Failure> {
        let (line, explorer) = self.open_on(&self.batch(), console)?;
        if let Some((player, _)) = explorer.selection().query.player()
            && let Ok(spellings) = explorer.spellings(player)
            && !spellings.doubtful.is_empty()
        {
            let names = quoted_names(&spellings.doubtful);
            console.remark(&format!("Counted too, though it may be somebody else: {names}"));
        }
        Ok((line, explorer))
    }

    /// The way to the position, and the explorer of the games in `batch`.
    pub fn open_on(
        &self,
        batch: &Batch,
        console: &mut Console,
    ) -> Result<(Line, Explorer), Failure> {
        let line = self.line()?;
        let mut explorer = self.source.explorer(batch, console)?;
        if !line.start.is_variant() && explorer.selection().is_everything() {
            mention_variants(&mut explorer, console)?;
        }
        Ok((line, explorer))
    }
}

/// Says why the answer is empty, where the games are all of variants.
fn mention_variants(explorer: &mut Explorer, console: &mut Console) -> Result<(), ExplorerError> {
    let mut present = Vec::new();
    for &variant in Variant::ALL {
        match (explorer.total(&Position::start_of(variant))?.games, variant) {
            (0, _) => {}
            (_, Variant::Standard) => return Ok(()),
            _ => present.push(variant),
        }
    }
    if let Some(first) = present.first() {
        let (names, flag) = (list(&present, "and"), first.name());
        console.remark(&format!(
            "There are games of {names}; `--variant {flag}` explores those of {first}."
        ));
    }
    Ok(())
}
