//! What a game and its nodes share. What Python does not ask for is never made: a game that is only
//! read has no tree, and an edited one is checked only when its verdict is wanted.

use std::cell::OnceCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plycheck::{Code, Ending, Finding, Game, Outcome, Record, Status};
use plycheck_pgn::check::{Options, Verifier};
use plycheck_pgn::game::TreeReport;
use plycheck_pgn::grammar::{Locator, Place};
use plycheck_pgn::internal::{GameExt, RecordExt, ReportExt};
use plycheck_pgn::repair;
use plycheck_pgn::replay::Line;
use plycheck_pgn::write::Style;
use plycheck_query::GameId;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::errors::bad_value;

#[derive(Clone)]
pub struct SharedGame(Arc<Mutex<GameState>>);

impl SharedGame {
    pub fn new(state: GameState) -> SharedGame {
        SharedGame(Arc::new(Mutex::new(state)))
    }

    /// For a thread that has let go of the interpreter.
    pub fn lock_detached(&self) -> MutexGuard<'_, GameState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn lock(&self, py: Python<'_>) -> MutexGuard<'_, GameState> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct GameState {
    /// The game as it stands in its file, and its main line, until it is edited.
    source: Option<(Record, Line)>,
    tree: OnceCell<Game>,
    tree_report: OnceCell<TreeReport>,
    findings: OnceCell<Vec<Finding>>,
}

impl GameState {
    pub fn of_record(record: Record, line: Line) -> GameState {
        GameState { source: Some((record, line)), ..GameState::default() }
    }

    pub fn of_tree(tree: Game) -> GameState {
        GameState { tree: tree.into(), ..GameState::default() }
    }

    /// Of a text that starts with a game, at `place` of its file.
    pub fn of_text(text: &[u8], place: Place, options: Options) -> GameState {
        let mut verifier = Verifier::new(options);
        verifier.game(text, &mut ());
        Locator::new(text, place, options.encoding).locate(&mut verifier.report.findings);
        GameState::of_record(
            Record::located(1, place, text, options, verifier.report),
            verifier.line,
        )
    }

    /// The tree of a game past a limit lacks a part of it.
    pub fn can_edit(record: &Record) -> bool {
        !record.report().has(Code::LimitExceeded)
    }

    /// The game as it stands in its file, unless it has been edited.
    pub fn record(&self) -> Option<&Record> {
        self.source.as_ref().map(|(record, _)| record)
    }

    pub fn tree(&self) -> &Game {
        self.tree.get_or_init(|| self.record().map(Record::game).unwrap_or_default())
    }

    /// Makes a change, which must leave the tree alone if it fails.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Game) -> PyResult<T>) -> PyResult<T> {
        if !self.record().is_none_or(GameState::can_edit) {
            return Err(bad_value(
                "the game is past a limit of size, and an edit would lose a part of it",
            ));
        }
        let mut tree =
            self.tree.take().or_else(|| self.record().map(Record::game)).unwrap_or_default();
        let changed = change(&mut tree);
        if changed.is_ok() {
            *self = GameState::default();
        }
        self.tree = tree.into();
        changed
    }

    fn tree_report(&self) -> &TreeReport {
        self.tree_report.get_or_init(|| self.tree().check())
    }

    pub fn status(&self) -> Status {
        self.record().map_or_else(|| self.tree_report().status, |it| it.report().status)
    }

    pub fn result(&self) -> Outcome {
        self.record().map_or_else(|| self.tree().result(), |it| it.report().result)
    }

    pub fn ending(&self) -> Option<Ending> {
        let of_tree = || self.tree().ending(self.tree().end_of(Game::START));
        self.record().map_or_else(of_tree, |it| it.report().ending)
    }

    pub fn plies(&self) -> u32 {
        let of_tree = || self.tree().ply(self.tree().end_of(Game::START));
        self.record().map_or_else(of_tree, |it| it.report().plies)
    }

    /// What `look` makes of the main line, if there is a position to start from.
    pub fn with_line<T>(&self, look: impl FnOnce(&Line) -> T) -> Option<T> {
        match &self.source {
            Some((record, line)) => record.report().final_position.map(|_| look(line)),
            None => (self.tree().is_playable(Game::START))
                .then(|| look(&self.tree().line_to(self.tree().end_of(Game::START)))),
        }
    }

    pub fn tags(&self) -> Vec<(String, String)> {
        let Some(record) = self.record() else {
            return self.tree().tags().map(|(name, value)| (name.into(), value.into())).collect();
        };
        let (decoder, tags) = (record.decoder(), record.report().tags().iter());
        tags.map(|tag| (decoder.name(tag).into(), decoder.value(tag).into())).collect()
    }

    pub fn id(&self) -> GameId {
        let (tags, result) = (self.tags(), self.result());
        let pairs = || tags.iter().map(|(name, value)| (name, value));
        let played = self.with_line(|it| GameId::new(pairs(), result, Some(&it.start), it.moves()));
        played.unwrap_or_else(|| GameId::new(pairs(), result, None, []))
    }

    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| match self.record() {
            Some(record) => {
                let mut report = record.report().clone();
                repair::suggest(record.bytes(), record.options(), &mut report);
                report.findings
            }
            None => self.tree_report().findings.iter().map(|(_, it)| it.clone()).collect(),
        })
    }

    /// All that it holds, as it was written unless it has been edited.
    pub fn whole_text(&self) -> String {
        match self.record() {
            Some(record) => record.decoder().decode(record.bytes()).into_owned(),
            None => Style::AS_WRITTEN.pgn(self.tree()),
        }
    }

    pub fn pgn(&self) -> String {
        match (self.record(), self.tree.get()) {
            (Some(record), _) if record.report().status != Status::Valid => {
                self.whole_text() + "\n"
            }
            (Some(record), None) => record.game().to_string(),
            _ => self.tree().to_string(),
        }
    }
}
