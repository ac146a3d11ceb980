//! Keeping the mistakes of a review for the learner who made them.

use std::cmp::Reverse;

use plycheck_query::matching::Player;

use super::progress::{Answers, KeptMistake, TrainingProgress};
use super::store::ProgressStore;
use crate::review::{BadMove, PlayerReport};

/// No more mistakes than this wait to be asked for the first time.
const MOST_WAITING: usize = 100;

/// What became of a review's mistakes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeptMistakes {
    /// So many are newly kept, for this pupil or else for the user.
    Kept(usize, Option<String>),
    /// The games are not a pupil's, and the user goes by this other name.
    NotOwn(String),
}

impl ProgressStore {
    /// Keeps the mistakes and blunders of `player`: for the store's pupil, else for the user if it
    /// is `own_name`, else for a pupil of that name. With no `own_name`, the user is taken to be
    /// the first player who was reviewed.
    pub fn keep_mistakes(
        mut self,
        report: &PlayerReport,
        player: &[Player],
        own_name: Option<&str>,
    ) -> Result<KeptMistakes, crate::error::ProgressError> {
        let is_reviewed = |name: &str| {
            player.iter().any(|player| player.matches(name))
                || name.parse().is_ok_and(|name: Player| name.matches(report.name()))
        };
        let is_named_user = own_name.is_some_and(is_reviewed);
        if self.pupil().is_none() && !is_named_user {
            let mut pupils = self.pupils().map(|(name, _)| name).filter(|name| is_reviewed(name));
            let only = pupils.next().filter(|_| pupils.next().is_none()).map(str::to_owned);
            drop(pupils);
            self = self.for_pupil(only.as_deref());
        }
        let pupil = self.pupil().map(str::to_owned);
        let user = own_name.or(self.progress().assumed_name.as_deref());
        if let Some(user) = user.filter(|user| pupil.is_none() && !is_reviewed(user)) {
            return Ok(KeptMistakes::NotOwn(user.to_owned()));
        }
        let mut found = report.review.worst();
        found.sort_by_key(|bad_move| Reverse(&bad_move.date));
        let mut added = 0;
        self.update(|progress| {
            if own_name.is_none() && pupil.is_none() {
                progress.assumed_name.get_or_insert_with(|| report.name().to_owned());
            } else if progress.assumed_name.take().is_some_and(|name| !is_reviewed(&name)) {
                // Those were somebody else's.
                progress.mistakes.clear();
            }
            added = progress.add_mistakes(&found);
        });
        self.take_save_error().map_or(Ok(KeptMistakes::Kept(added, pupil)), Err)
    }
}

impl TrainingProgress {
    /// `found` has the latest games first. It returns how many are new.
    fn add_mistakes(&mut self, found: &[&BadMove]) -> usize {
        let mut added = Vec::new();
        for bad_move in found.iter().take(MOST_WAITING) {
            self.mistakes.entry(bad_move.reviewed.position.epd()).or_insert_with_key(|epd| {
                added.push(epd.clone());
                KeptMistake {
                    pgn: bad_move.unanswered_puzzle().game.to_string(),
                    kind: bad_move.kind().to_owned(),
                    date: bad_move.date.clone(),
                    loss: bad_move.reviewed.loss().round() as u8,
                    answers: Answers::Unknown,
                    card: None,
                }
            });
        }
        let waiting = self.waiting_mistakes().into_iter().skip(MOST_WAITING);
        for surplus in waiting.map(|(epd, _)| epd.clone()).collect::<Vec<_>>() {
            self.mistakes.remove(&surplus);
        }
        added.iter().filter(|&epd| self.mistakes.contains_key(epd)).count()
    }
}
