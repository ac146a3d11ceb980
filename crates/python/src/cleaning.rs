//! The keywords that leave games out and change them, as `export`'s flags do.

use std::path::PathBuf;

use plycheck_export::{Cleaning, Cut, Edits, FenComments, Strip, TagEdits};
use pyo3::prelude::*;

use crate::errors::{bad_value, parsed};

/// A `plycheck._input.Cleaning`.
#[derive(FromPyObject)]
pub struct CleaningKeywords {
    valid_only: bool,
    pub dedupe: bool,
    pub master: Vec<PathBuf>,
    duplicates: Vec<u64>,
    strip: Vec<String>,
    strip_tag: Vec<String>,
    set_tag: Vec<(String, String)>,
    rename_tag: Vec<(String, String)>,
    ascii_tags: bool,
    add_opening: bool,
    add_ply_count: bool,
    from_ply: Option<String>,
    to_ply: Option<String>,
    split_variations: bool,
    mark_findings: bool,
    mark_matches: Option<String>,
    add_fen: Option<String>,
}

impl CleaningKeywords {
    pub fn cleaning(self) -> PyResult<Cleaning> {
        let (mut strip, mut roster_only) = (Strip::default(), false);
        for part in &self.strip {
            *match part.trim() {
                "comments" => &mut strip.comments,
                "nags" => &mut strip.nags,
                "variations" => &mut strip.variations,
                "clocks" => &mut strip.clocks,
                "evals" => &mut strip.evals,
                "tags" => &mut roster_only,
                _ => {
                    return Err(bad_value(
                        "`strip` takes comments, nags, variations, clocks, evals and tags",
                    ));
                }
            } = true;
        }
        let tags = TagEdits {
            rename: self.rename_tag,
            roster_only,
            strip: self.strip_tag,
            add_opening: self.add_opening,
            set: self.set_tag,
            ascii: self.ascii_tags,
            add_ply_count: self.add_ply_count,
        };
        tags.check().map_err(bad_value)?;
        let point = |text: Option<String>| text.as_deref().map(parsed).transpose();
        let edits = Edits {
            strip,
            tags,
            cut: Cut { from: point(self.from_ply)?, to: point(self.to_ply)? },
            split_variations: self.split_variations,
            mark_findings: self.mark_findings,
            mark_matches: self.mark_matches,
            fen_comments: match self.add_fen.as_deref() {
                None => None,
                Some("all") => Some(FenComments::All),
                Some("last") => Some(FenComments::Last),
                Some(_) => return Err(bad_value("`add_fen` takes \"all\" or \"last\"")),
            },
        };
        Ok(Cleaning { valid_only: self.valid_only, duplicates: self.duplicates.into(), edits })
    }
}
