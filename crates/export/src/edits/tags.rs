//! Setting, renaming, transliterating and leaving out tags.

use plycheck_pgn::game::Game;
use plycheck_pgn::grammar::{TagName, is_known, meant_tag_name, without_tags};
use plycheck_pgn::internal::GameExt;
use rustc_hash::FxHashSet;

use crate::DrawnGame;
use plycheck_query::openings;

/// Changes to each game's tags. They are made in the order of the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagEdits {
    /// Old and new names. The value replaces any that the new name had.
    pub rename: Vec<(String, String)>,
    /// Whether only the Seven Tag Roster and the set-up are kept.
    pub roster_only: bool,
    /// The tags to leave out.
    pub strip: Vec<String>,
    /// Whether ECO and Opening are set from the position reached.
    pub add_opening: bool,
    /// Names and values to set.
    pub set: Vec<(String, String)>,
    /// Whether values are transliterated to ASCII.
    pub ascii: bool,
    /// Whether PlyCount is set to the length of the main line as it is written.
    pub add_ply_count: bool,
}

/// Why a tag cannot be changed as asked.
#[derive(Debug, thiserror::Error)]
pub enum TagEditError {
    /// The tag cannot be set or renamed.
    #[error(
        "the tag `{0}` cannot be set or renamed: a name has only letters, digits and underscores, \
         and Result, FEN, SetUp and Variant belong to the moves"
    )]
    FixedTag(String),
    /// This was to be the value of Result.
    #[error("`{0}` is no result; a result is 1-0, 0-1, 1/2-1/2 or *")]
    NoResult(String),
}

impl TagEdits {
    /// Refuses changes that would leave a game at odds with its moves.
    pub fn check(&self) -> Result<(), TagEditError> {
        let can_set = |name: &str, value: &str| Game::default().set_tag(name, value);
        if let Some((name, value)) = self.set.iter().find(|(name, value)| !can_set(name, value)) {
            return Err(match TagName::of(name.as_bytes()) {
                TagName::Result => TagEditError::NoResult(value.clone()),
                _ => TagEditError::FixedTag(name.clone()),
            });
        }
        for (old, new) in &self.rename {
            // An old name need not be well formed: renaming is how it is mended.
            let old = Some(old).filter(|old| TagName::of(old.as_bytes()) != TagName::Other);
            if let Some(name) = old.into_iter().chain([new]).find(|name| !can_set(name, "?")) {
                return Err(TagEditError::FixedTag(name.clone()));
            }
        }
        Ok(())
    }

    /// Whether any of the changes can be made to a game that does not replay.
    pub(super) fn need_no_moves(&self) -> bool {
        *self != TagEdits { add_opening: self.add_opening, ..TagEdits::default() }
    }

    /// Whether the value that a tag was read with is to leave the game.
    pub(crate) fn removes(&self, name: &str) -> bool {
        let is_named = |other: &String| other.eq_ignore_ascii_case(name);
        let renamed = self.rename.iter().find(|(old, _)| is_named(old));
        let is_removed = |name: &str| {
            let mut named = self.strip.iter().chain(self.set.iter().map(|(name, _)| name));
            (self.roster_only && !TagName::ROSTER.contains(&TagName::of(name.as_bytes())))
                || named.any(|other| other.eq_ignore_ascii_case(name))
        };
        is_removed(name) || renamed.is_some_and(|(_, new)| is_removed(new))
    }

    /// Takes the removed tags out of the findings that quote them, and out of comments: one that
    /// stood twice, was miswritten or was commented out is kept in one.
    pub(super) fn remove_copies(&self, DrawnGame { game, findings, .. }: &mut DrawnGame) {
        if !self.roster_only && self.strip.is_empty() && self.set.is_empty() {
            return;
        }
        let is_removed = |tag: &Option<String>| tag.as_ref().is_some_and(|it| self.removes(it));
        let removed = findings.extract_if(.., |(_, finding)| is_removed(&finding.tag));
        let miswritten: FxHashSet<_> = removed.map(|(_, finding)| finding.tag).collect();
        if !miswritten.is_empty() {
            let comments = &mut game.notes_mut(Game::START).after;
            comments.retain(|comment| !miswritten.contains(&meant_tag_name(comment.as_bytes())));
        }
        for notes in game.all_notes_mut() {
            for texts in [&mut notes.before, &mut notes.after, &mut notes.escapes] {
                texts.retain_mut(|text| {
                    let Some(rest) = without_tags(text, |name| self.removes(name)) else {
                        return true;
                    };
                    *text = rest;
                    !text.is_empty()
                });
            }
        }
    }

    pub(super) fn apply(&self, game: &mut Game) {
        for (old, new) in &self.rename {
            if let Some(value) = game.tag(old).map(str::to_owned) {
                game.retain_tags(|name| !name.eq_ignore_ascii_case(old));
                if is_known(&value) || game.tag(new).is_none() {
                    game.set_tag(new, &value);
                }
            }
        }
        if self.roster_only {
            game.retain_tags(|name| TagName::ROSTER.contains(&TagName::of(name.as_bytes())));
        }
        if !self.strip.is_empty() {
            game.retain_tags(|name| !self.strip.iter().any(|gone| gone.eq_ignore_ascii_case(name)));
        }
        if self.add_opening
            && let Some(opening) = openings::latest(game.positions())
        {
            game.set_tag("ECO", opening.eco);
            game.set_tag("Opening", opening.name);
        }
        for (name, value) in &self.set {
            game.set_tag(name, value);
        }
        if self.ascii {
            for value in game.tag_values_mut().filter(|value| !value.is_ascii()) {
                *value = deunicode::deunicode_with_tofu(value, "?");
            }
        }
    }
}
