//! Games that wait until all have been seen: for their duplicates, or for the others of their file.

use std::collections::BTreeMap;
use std::path::Path;

use plycheck_pgn::grammar::is_known;
use plycheck_pgn::input::WideEncoding;

use super::files::Files;
use super::labels::labels;
use super::side::SideFile;
use super::{Export, ExportError, Split};
use plycheck_io::{Spool, SpoolError};
use plycheck_query::dedupe::{Dedupe, Identity};

pub(crate) struct HeldGames {
    texts: Spool,
    /// The games as they were read, if the duplicates among them are to be written.
    originals: Option<(Spool, Option<WideEncoding>)>,
    dedupe: Option<Dedupe>,
    /// How many games of master files were filed before the others.
    masters: usize,
    /// By the value that they are split by, in lower case.
    groups: BTreeMap<String, Group>,
    is_split: bool,
    /// Whether a game's new text shows how full it is.
    is_pgn: bool,
}

struct Group {
    value: String,
    games: Vec<u32>,
}

impl HeldGames {
    /// It is `None` where games can be written as they come.
    pub fn new(export: &Export, folder: Option<&Path>) -> Result<Option<HeldGames>, SpoolError> {
        let is_split = matches!(export.split, Some(Split::ByTag(_)));
        if !is_split && !export.dedupes() {
            return Ok(None);
        }
        let originals = export.side_files.duplicates.as_ref().map(|_| Spool::new(folder));
        Ok(Some(HeldGames {
            texts: Spool::new(folder)?,
            originals: originals.transpose()?.map(|spool| (spool, None)),
            dedupe: export.dedupes().then(|| Dedupe::new(folder)).transpose()?,
            masters: 0,
            groups: BTreeMap::new(),
            is_pgn: export.target == super::Target::Pgn,
            is_split,
        }))
    }

    /// Files a game of a master file. Those come before all others.
    pub fn add_master(&mut self, identity: &Identity) -> Result<(), SpoolError> {
        self.masters += 1;
        self.dedupe.iter_mut().try_for_each(|dedupe| dedupe.add(identity, Dedupe::MASTER))
    }

    pub fn add(
        &mut self,
        text: &[u8],
        (original, wide): (&[u8], Option<WideEncoding>),
        label: Option<&str>,
        identity: Option<&Identity>,
    ) -> Result<(), SpoolError> {
        let value = label.map(str::trim).filter(|value| is_known(value)).unwrap_or_default();
        let new_group = || Group { value: value.to_owned(), games: Vec::new() };
        let group = self.groups.entry(value.to_lowercase()).or_insert_with(new_group);
        group.games.push(self.texts.records() as u32);
        if let Some((originals, encoding)) = &mut self.originals {
            if originals.records() == 0 {
                *encoding = wide;
            }
            originals.push(original)?;
        }
        if let Some((dedupe, identity)) = self.dedupe.as_mut().zip(identity) {
            dedupe.add(identity, if self.is_pgn { text.len() } else { original.len() })?;
        }
        self.texts.push(text)
    }

    /// Whether games are split by a tag that none of them has.
    pub fn lacks_tag(&self) -> bool {
        self.is_split && self.groups.len() == 1 && self.groups.contains_key("")
    }

    /// Writes the games out, and returns the number of duplicates.
    pub fn release(
        mut self,
        files: &mut Files<'_>,
        duplicates: Option<&mut SideFile>,
    ) -> Result<u64, ExportError> {
        let is_copy = self.dedupe.map(Dedupe::duplicates).transpose()?.unwrap_or_default();
        let is_copy = is_copy.get(self.masters..).unwrap_or_default();
        let copies = || (0..is_copy.len()).filter(|&game| is_copy[game]);
        if let Some(((originals, wide), file)) = self.originals.as_mut().zip(duplicates) {
            for game in copies() {
                file.game(&originals.get(game)?, *wide)?;
            }
        }
        for group in self.groups.values_mut() {
            group.games.retain(|&game| is_copy.get(game as usize) != Some(&true));
        }
        self.groups.retain(|_, group| !group.games.is_empty());
        let values: Vec<&str> = self.groups.values().map(|group| &*group.value).collect();
        for (group, label) in self.groups.values().zip(labels(&values)) {
            if self.is_split {
                files.start_part(label)?;
            }
            for &game in &group.games {
                files.game(&self.texts.get(game as usize)?)?;
            }
        }
        Ok(copies().count() as u64)
    }
}
