//! A game's tags and result.

use super::Game;
use crate::grammar::{Forfeit, TagName, is_known, outcome_value};
use plycheck_chess::{Outcome, Position};

impl Game {
    /// The result.
    pub fn result(&self) -> Outcome {
        self.result
    }

    /// Sets the result, which is written both as a tag and as the closing marker.
    pub fn set_result(&mut self, result: Outcome) {
        (self.result, self.marker) = (result, None);
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        if name.eq_ignore_ascii_case("Result") {
            return Some(self.result.as_str());
        }
        self.tags
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    /// The tags in the order of the export format: the Seven Tag Roster, with `?` for what is
    /// unknown, and then the others by name.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        let roster = TagName::ROSTER.into_iter().filter_map(TagName::spelling).map(|name| {
            (name, self.tag(name).unwrap_or(if name == "Date" { "????.??.??" } else { "?" }))
        });
        let all = self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut others: Vec<_> = all
            .filter(|(name, _)| !TagName::ROSTER.contains(&TagName::of(name.as_bytes())))
            .collect();
        others.sort_unstable();
        roster.chain(others)
    }

    /// Sets a tag, and says whether it could. A name is letters, digits and underscores, a Result
    /// must be one, and FEN, SetUp and Variant follow from the start position and cannot be set.
    pub fn set_tag(&mut self, name: &str, value: &str) -> bool {
        let known = TagName::of(name.as_bytes());
        let well_formed = !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !well_formed || describes_start(known) {
            return false;
        }
        if known == TagName::Result {
            return outcome_value(value.as_bytes()).map(|result| self.set_result(result)).is_some();
        }
        self.put_tag(known.spelling().unwrap_or(name), value);
        true
    }

    pub(super) fn put_tag(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => value.clone_into(old),
            None => self.tags.push((name.to_owned(), value.to_owned())),
        }
    }

    /// What the moves close with: the result, unless the game was read as written and has two.
    pub fn marker(&self) -> Outcome {
        self.marker.unwrap_or(self.result)
    }

    /// Closes the moves with `marker`, until the result is set again.
    pub fn set_marker(&mut self, marker: Outcome) {
        self.marker = Some(marker).filter(|&marker| marker != self.result);
    }

    /// Keeps a closing marker that contradicts the result as a comment, since the export format has
    /// room for one result only.
    pub fn move_marker_to_comment(&mut self) {
        if let Some(marker) = self.marker.take().filter(|&marker| marker != Outcome::Unknown) {
            let end = self.main_line().last().unwrap_or(Game::START);
            self.add_comment(end, &format!("The moves closed with {marker}"));
        }
    }

    /// Drops the tags that `keep` rejects, except those that the moves depend on.
    pub fn retain_tags(&mut self, keep: impl Fn(&str) -> bool) {
        let start = self.position(Game::START);
        let needed = !self.playable || *start != Position::default();
        self.tags.retain(|(name, _)| {
            keep(name) || (needed && describes_start(TagName::of(name.as_bytes())))
        });
    }

    /// A tag's value, unless it only says that nothing is known.
    pub fn known_tag(&self, name: &str) -> Option<&str> {
        self.tag(name).filter(|value| is_known(value))
    }

    /// `White, A. – Black, B.`, or the event where the players have no names.
    pub fn title(&self) -> String {
        crate::grammar::title(|name| self.tag(name.spelling()?).map(Into::into))
    }

    /// The forfeit that the Result tag gave, which is kept as OriginalResult.
    pub fn forfeit(&self) -> Option<Forfeit> {
        let forfeit = Forfeit::parse(self.tag("OriginalResult")?.as_bytes())?;
        (forfeit.outcome() == self.result).then_some(forfeit)
    }

    /// Brings the FEN, SetUp and Variant tags into their strict form.
    pub(super) fn describe_start(&mut self) {
        for (name, value) in start_tags(self.position(Game::START), self.tag("FEN").is_some()) {
            self.put_tag(name, &value);
        }
    }
}

/// The tags that strict PGN gives a game from `start`.
pub(super) fn start_tags(
    start: &Position,
    has_fen: bool,
) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let is_set_up = has_fen || !start.is_usual_start();
    let set_up = is_set_up.then(|| [("SetUp", "1".to_owned()), ("FEN", start.fen())]);
    let label = start.is_variant().then(|| start.variant().label());
    let label = label.or(start.is_chess960().then_some("Chess960"));
    let variant = label.map(|label| ("Variant", label.to_owned()));
    set_up.into_iter().flatten().chain(variant)
}

fn describes_start(name: TagName) -> bool {
    matches!(name, TagName::Fen | TagName::SetUp | TagName::Variant)
}
