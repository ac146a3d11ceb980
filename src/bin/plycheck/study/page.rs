//! An output that is a page to print or to send, and not PGN.

use std::io::Write;
use std::path::Path;

use plycheck::Color;
use plycheck_export::{DrawnGame, PageContent, Picture, Target};
use plycheck_io::{Batch, Output, OutputSet};

use crate::failure::Failure;

/// Make it first, so that a wrong name costs no work.
pub struct PageFile {
    files: OutputSet,
    output: Output,
    title: String,
}

impl PageFile {
    pub fn is_wanted(path: &Path) -> bool {
        Target::of_path(path) == Some(Target::Html)
    }

    pub fn create(path: &Path, batch: &Batch) -> Result<PageFile, Failure> {
        let (files, title) = (OutputSet::new(batch), path.file_stem().unwrap_or_default());
        Ok(PageFile { output: files.create(path)?, files, title: title.to_string_lossy().into() })
    }

    /// Draws `drawn_games` under the file's name, as the `picture` that they make.
    pub fn write(
        mut self,
        drawn_games: Vec<DrawnGame>,
        picture: fn(&PageContent) -> Picture<'_>,
    ) -> Result<(), Failure> {
        let content = PageContent { title: self.title, drawn_games, ..PageContent::default() };
        let page = plycheck_web::paint(picture(&content), Color::White).map_err(Failure::usage)?;
        self.output.write_all(&page)?;
        if crate::signals::is_interrupted() {
            self.files.mark_incomplete();
        }
        Ok(self.files.commit_with(self.output)?)
    }
}
