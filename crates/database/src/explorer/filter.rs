//! Which games the explorer counts.

use std::collections::BTreeSet;

use plycheck_chess::Color;

use super::Error;
use crate::GameFacts;
use plycheck_query::Query;
use plycheck_query::matching::{Player, Range};

/// How many names are offered for one that nobody has.
const MOST_NEAR_NAMES: usize = 3;

/// Which of a database's games count. The default lets all pass.
#[derive(Clone, Debug, Default)]
pub struct GameFilter {
    /// Only this player's games.
    pub player: Option<Player>,
    /// Only those in which that player has this colour.
    pub side: Option<Color>,
    /// Both players' ratings.
    pub rating: Option<Range<u16>>,
    /// The years.
    pub years: Option<Range<u16>>,
    /// Whatever else they must meet.
    pub query: Option<Query>,
}

impl GameFilter {
    /// Whether it may leave a game out.
    pub fn is_narrow(&self) -> bool {
        self.player.is_some()
            || self.rating.is_some()
            || self.years.is_some()
            || self.query.is_some()
    }

    /// The query aside. `is_player` says for each of the numbered names whether it is the player's.
    #[inline]
    pub(super) fn accepts(&self, facts: &GameFacts, is_player: &[bool]) -> bool {
        let plays = |side: Color| {
            self.side.is_none_or(|wanted| wanted == side)
                && is_player.get(facts.players[side as usize] as usize) == Some(&true)
        };
        let within = |range: &Option<Range<u16>>, value: Option<u16>| {
            range.as_ref().is_none_or(|range| value.is_some_and(|value| range.contains(&value)))
        };
        (self.player.is_none() || Color::ALL.into_iter().any(plays))
            && facts.ratings.iter().all(|&rating| within(&self.rating, rating))
            && within(&self.years, facts.year)
    }
}

/// The names of a database that are taken for one player's.
#[derive(Clone, Default)]
pub(super) struct PlayerNames {
    /// In the order of the games that first have them.
    pub spellings: Vec<String>,
    /// For each list of names, which of them are among those.
    marks: Vec<Vec<bool>>,
}

impl PlayerNames {
    pub fn find(player: &Player, lists: &[Vec<String>]) -> Result<PlayerNames, Error> {
        let (mut found, mut seen) = (PlayerNames::default(), BTreeSet::new());
        for names in lists {
            let marks: Vec<bool> = names.iter().map(|name| player.matches(name)).collect();
            let theirs = names.iter().zip(&marks).filter(|&(name, &is)| is && seen.insert(name));
            found.spellings.extend(theirs.map(|(name, _)| name.clone()));
            found.marks.push(marks);
        }
        if found.spellings.is_empty() {
            let near =
                lists.iter().flatten().filter(|&name| player.resembles(name) && seen.insert(name));
            let near = near.take(MOST_NEAR_NAMES).cloned().collect();
            return Err(Error::UnknownPlayer { player: player.clone(), near });
        }
        Ok(found)
    }

    pub fn marks(&self, list: usize) -> &[bool] {
        self.marks.get(list).map_or(&[], Vec::as_slice)
    }
}
