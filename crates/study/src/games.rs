//! The pipeline, for work that needs each game as a tree.

use plycheck_chess::Color;
use plycheck_io::{Batch, FileFinding, InputFindings, Monitor, Notice};
use plycheck_pgn::game::{Game, GameBuilder};
use plycheck_pgn::reader::{Entry, Reader};
use plycheck_query::matching::Player;
use plycheck_query::{ChunkSelector, SelectedItem, Selection, SelectionCounts};

use crate::StudyError;

/// A tree is large and the work on it slow, so small chunks bound the memory and share the work.
const CHUNK_BYTES: usize = 16 << 10;

/// The tag in which Lichess studies, and a merged file, name their side.
pub const SIDE_TAG: &str = "Orientation";

/// What a file that is cut off, or is not PGN, counts as.
#[derive(Clone, Copy)]
pub(crate) enum BadFile {
    /// An error, like one in a game.
    Error,
    /// A file that cannot be read.
    Unreadable,
}

/// Runs `work` on each selected game, on every core, and gives the results to `take` in order, each
/// with its file and its number in the input. A line with an error counts up to the error. The games of
/// variants are passed over with a notice, and do not count as matched.
pub(crate) fn each_game<T: Send>(
    batch: &Batch,
    selection: &Selection,
    bad_file: BadFile,
    monitor: &mut dyn Monitor,
    work: impl Fn(Game) -> T + Sync,
    mut take: impl FnMut(&str, u64, T) -> Result<(), StudyError>,
) -> Result<SelectionCounts, StudyError> {
    let on_chunk = |selector: &mut ChunkSelector<'_, '_>| {
        let (mut results, mut faults, mut in_games) =
            (Vec::new(), InputFindings::default(), InputFindings::default());
        loop {
            let mut builder = GameBuilder::new();
            match selector.next_observed(&mut builder) {
                None => return (results, faults, in_games),
                Some(SelectedItem::Passed(_)) => {}
                Some(SelectedItem::Finding(finding)) => faults.add(selector.walk.file, &finding),
                Some(SelectedItem::Match(text, _)) => {
                    let walk = &mut *selector.walk;
                    let game = builder.finish(&walk.decoder(&text), walk.verifier);
                    let is_standard = !game.position(Game::START).is_variant();
                    results.push((text.index, is_standard.then(|| work(game))));
                    walk.locate(&text);
                    let errors = walk.verifier.report.errors();
                    in_games.errors.extend(errors.map(|error| FileFinding::new(walk.file, error)));
                }
            }
        }
    };
    let batch = Batch { chunk_bytes: batch.chunk_bytes.min(CHUNK_BYTES), ..batch.clone() };
    let mut variants = 0;
    let selected = selection.run(&batch, monitor, on_chunk, |done, monitor| {
        let (results, faults, in_games) = done.output;
        in_games.report(monitor);
        match bad_file {
            BadFile::Error => _ = faults.report(monitor),
            BadFile::Unreadable => faults.refuse(monitor),
        }
        results.into_iter().try_for_each(|(index, result): (u64, Option<T>)| {
            variants += u64::from(result.is_none());
            result.map_or(Ok(()), |result| {
                take(done.file, done.games_before_in_input + index + 1, result)
            })
        })
    })?;
    note_variants(variants, monitor);
    Ok(SelectionCounts { matched: selected.matched - variants, ..selected })
}

/// Gives `take` every game of standard chess, with its file, and returns how many there are.
pub(crate) fn read_games(
    batch: &Batch,
    bad_file: BadFile,
    monitor: &mut dyn Monitor,
    mut take: impl FnMut(&str, Game),
) -> Result<u64, StudyError> {
    let take = |file: &str, _, game| {
        take(file, game);
        Ok(())
    };
    Ok(each_game(batch, &Selection::default(), bad_file, monitor, |game| game, take)?.matched)
}

/// Says that so many games of variants were passed over, if any were.
pub(crate) fn note_variants(games: u64, monitor: &mut dyn Monitor) {
    if games > 0 {
        monitor.notice(Notice::VariantsPassedOver(games));
    }
}

/// How `game` spells the name of `side`, if that is the player who has these `names`.
pub(crate) fn name_of<'a>(names: &[Player], game: &'a Game, side: Color) -> Option<&'a str> {
    game.tag(&side.to_string()).filter(|name| names.iter().any(|player| player.matches(name)))
}

/// The games of a text that is known to be sound.
pub(crate) fn games_of(text: &str) -> Vec<Game> {
    let game = |entry| match entry {
        Entry::Game(record) => Some(record.game()),
        _ => None,
    };
    Reader::new(text.as_bytes()).flatten().filter_map(game).collect()
}
