//! The pipeline with a query and a limit in front of it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use plycheck_pgn::check::Verifier;
use plycheck_pgn::input::{Content, Walk};
use plycheck_pgn::reader::Record;

use crate::matcher::Hit;
use crate::preselection::{Preselection, absent_tag};
use crate::selection::Selection;
use crate::selector::{ChunkSelector, SelectedItem};
use crate::tablebases::report_table_errors;
use plycheck_io::{
    Batch, ChunkResult, GameNumbers, GamesBefore, InputFindings, Monitor, Notice, StoreHint,
};

/// What a run came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SelectionCounts {
    /// How many games were read.
    pub read: u64,
    /// How many of them were selected.
    pub matched: u64,
    /// Whether reading stopped at the limit or at the last game that could match.
    pub stopped_early: bool,
}

/// Which games a command looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Coverage {
    Matches,
    AllGames,
}

/// `take` as one that may stop early, and never does.
fn to_the_end<T, E>(
    mut take: impl FnMut(ChunkResult<'_, T>, &mut dyn Monitor) -> Result<(), E>,
) -> impl FnMut(ChunkResult<'_, T>, &mut dyn Monitor) -> Result<ControlFlow<()>, E> {
    move |done, monitor| take(done, monitor).map(ControlFlow::Continue)
}

impl Selection {
    /// Like [`Batch::run`], but `work` goes through a [`ChunkSelector`].
    ///
    /// A worker cannot know how many games match before its chunk. So the chunk in which the limit
    /// falls is worked again with the room that is really left, and `work` must have no other effect
    /// than its result.
    ///
    /// The number in a [`Hit`] counts from the start of its chunk, unless the selection needs numbers
    /// or the batch has them [on the workers](GameNumbers::OnWorkers).
    pub fn run<T: Send, E>(
        &self,
        batch: &Batch,
        monitor: &mut dyn Monitor,
        work: impl Fn(&mut ChunkSelector<'_, '_>) -> T + Sync,
        take: impl FnMut(ChunkResult<'_, T>, &mut dyn Monitor) -> Result<(), E>,
    ) -> Result<SelectionCounts, E> {
        self.run_with(Coverage::Matches, batch, monitor, work, to_the_end(take))
    }

    /// Like [`Selection::run`], for a command that needs the games that are not selected too. Each
    /// has its text, and reading stops only at the limit.
    pub fn run_over_all<T: Send, E>(
        &self,
        batch: &Batch,
        monitor: &mut dyn Monitor,
        work: impl Fn(&mut ChunkSelector<'_, '_>) -> T + Sync,
        take: impl FnMut(ChunkResult<'_, T>, &mut dyn Monitor) -> Result<(), E>,
    ) -> Result<SelectionCounts, E> {
        self.run_with(Coverage::AllGames, batch, monitor, work, to_the_end(take))
    }

    /// Like [`Selection::run`], but `take` may stop early.
    pub fn run_until<T: Send, E>(
        &self,
        batch: &Batch,
        monitor: &mut dyn Monitor,
        work: impl Fn(&mut ChunkSelector<'_, '_>) -> T + Sync,
        take: impl FnMut(ChunkResult<'_, T>, &mut dyn Monitor) -> Result<ControlFlow<()>, E>,
    ) -> Result<SelectionCounts, E> {
        self.run_with(Coverage::Matches, batch, monitor, work, take)
    }

    fn run_with<T: Send, E>(
        &self,
        coverage: Coverage,
        batch: &Batch,
        monitor: &mut dyn Monitor,
        work: impl Fn(&mut ChunkSelector<'_, '_>) -> T + Sync,
        mut take: impl FnMut(ChunkResult<'_, T>, &mut dyn Monitor) -> Result<ControlFlow<()>, E>,
    ) -> Result<SelectionCounts, E> {
        let may_skip = coverage == Coverage::Matches;
        let limit = self.limit.unwrap_or(u64::MAX);
        let last_game = self.query.last_game().filter(|_| may_skip);
        let numbers =
            if self.query.needs_numbers() { GameNumbers::OnWorkers } else { batch.numbers };
        let narrows = may_skip && !self.query.is_empty();
        let preselection = Preselection::of(self, batch).filter(|_| narrows).map(Arc::new);
        let batch = Batch {
            numbers,
            preselection: preselection.clone().map(|it| it as StoreHint),
            ..batch.clone()
        };
        let room = AtomicU64::new(limit);
        let select = |walk: &mut Walk<'_>, games_before| {
            let room = room.load(Ordering::Relaxed);
            let mut selector = ChunkSelector::new(walk, self, games_before, last_game, room);
            (work(&mut selector), selector.counts)
        };
        let on_chunk = |walk: &mut Walk<'_>, before: Option<GamesBefore>| {
            select(walk, before.map_or(0, |before| before.in_input))
        };
        let (mut selected, mut absent) = (SelectionCounts::default(), self.tags());
        batch.run_until(monitor, on_chunk, |done, monitor| {
            let ChunkResult { file, chunk, games_before, games_before_in_input, output } = done;
            let (mut output, mut counts) = output;
            let left = limit - selected.matched;
            if counts.matched >= left && counts.room > left {
                let mut verifier = Verifier::new(chunk.options(batch.options));
                (output, counts) =
                    select(&mut Walk::new(file, chunk, &mut verifier), games_before_in_input);
            }
            selected.read += counts.read;
            selected.matched += counts.matched;
            room.store(limit - selected.matched, Ordering::Relaxed);
            absent.retain(|name| counts.absent.iter().any(|absent| absent == name));
            let flow = take(
                ChunkResult { file, chunk, games_before, games_before_in_input, output },
                monitor,
            )?;
            selected.stopped_early = selected.matched == limit
                || last_game.is_some_and(|last| games_before_in_input + counts.read >= last);
            Ok(if selected.stopped_early { ControlFlow::Break(()) } else { flow })
        })?;
        if let Some(stored) = preselection {
            absent.retain(|name| stored.absent_tags().any(|absent| absent == *name));
        }
        for name in absent.into_iter().filter(|_| selected.read > 0) {
            monitor.notice(absent_tag(name));
        }
        report_table_errors(&self.tablebases, monitor);
        Ok(selected)
    }

    /// Hands each selected game, with its file's name, to `take`, for commands that spend long on
    /// a game.
    pub fn each_record<E>(
        &self,
        batch: &Batch,
        monitor: &mut dyn Monitor,
        mut take: impl FnMut(&str, Record, Hit, &mut dyn Monitor) -> Result<ControlFlow<()>, E>,
    ) -> Result<SelectionCounts, E> {
        let work = |selector: &mut ChunkSelector<'_, '_>| {
            let (mut games, mut findings) = (Vec::new(), InputFindings::default());
            while let Some(item) = selector.next() {
                match item {
                    SelectedItem::Match(text, hit) => games.push((text.index, text.range(), hit)),
                    SelectedItem::Passed(_) => {}
                    SelectedItem::Finding(finding) => findings.add(selector.walk.file, &finding),
                }
            }
            (games, findings)
        };
        self.run_until(batch, monitor, work, |done, monitor| {
            for (index, range, hit) in &done.output.0 {
                if done.chunk.content == Content::Oversized {
                    let (file, game) = (done.file.into(), done.games_before + 1);
                    monitor.notice(Notice::TooLong { file, game });
                    continue;
                }
                let record = done.record(*index, range.clone(), batch.options);
                let hit = Hit { number: done.games_before_in_input + index + 1, ..*hit };
                if take(done.file, record, hit, monitor)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            done.output.1.refuse(monitor);
            Ok(ControlFlow::Continue(()))
        })
    }
}
