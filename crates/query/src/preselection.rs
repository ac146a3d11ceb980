//! A selection as it is handed to a database, which applies it before any text is made.

use std::sync::atomic::{AtomicBool, Ordering};

use plycheck_io::{Batch, Notice};

use crate::property::likelier_name;
use crate::selection::Selection;

/// The part of a [`Selection`] that stored games can be put to: all but its limit.
#[derive(Debug)]
pub struct Preselection {
    /// The games that are wanted.
    pub selection: Selection,
    /// The tags that the query names, and whether a stored game was seen to have each.
    pub tags: Vec<(String, AtomicBool)>,
}

impl Preselection {
    /// It is `None` if `selection` goes by numbers that are not a database's own.
    pub fn of(selection: &Selection, batch: &Batch) -> Option<Preselection> {
        let tags = selection.tags().into_iter().map(|name| (name.into(), false.into()));
        (!selection.query.needs_numbers() || batch.paths.len() == 1)
            .then(|| Preselection { selection: selection.clone(), tags: tags.collect() })
    }

    /// The query's tags that no stored game was seen to have.
    pub fn absent_tags(&self) -> impl Iterator<Item = &str> {
        let absent = self.tags.iter().filter(|(_, is_seen)| !is_seen.load(Ordering::Relaxed));
        absent.map(|(name, _)| name.as_str())
    }
}

/// The notice that no game has the tag `name`.
pub fn absent_tag(name: &str) -> Notice {
    Notice::AbsentTag { name: name.into(), meant: likelier_name(name) }
}
