//! Rehearsing a repertoire: what is due comes first, and what is missed comes again.

use std::collections::VecDeque;
use std::time::SystemTime;

use plycheck_chess::notation::list;
use plycheck_chess::{Color, Move, Position};
use plycheck_pgn::replay::Line;
use rustc_hash::FxHashSet;

use super::CommentedMove;
use super::progress::{Tally, Workload};
use super::store::ProgressStore;
use crate::ReportRow;
use crate::error::ProgressError;
use crate::repertoire::{PositionId, Repertoire};

/// A missed position is asked again after so many others.
const BEFORE_A_RETRY: usize = 3;

/// A repertoire, by its index, and a position of it.
type Question = (usize, PositionId);

/// One sitting with a repertoire, or with one for each side.
pub struct Drill {
    repertoires: Vec<Repertoire>,
    /// The one that is being asked.
    current: usize,
    store: ProgressStore,
    /// The moves before the repertoire's first position, if the drill began on a board.
    lead_in: Option<Line>,
    /// Where lines begin, the most urgent first. Some have been met on other lines by now.
    queue: VecDeque<Question>,
    /// What has not been asked yet.
    open: FxHashSet<Question>,
    /// What was missed, and how many answers there were by then.
    retries: VecDeque<(Question, usize)>,
    /// The moves on the board, which end in the position that is asked.
    line: Line,
    /// Whether the move that is asked has been tried or shown already.
    is_missed: bool,
    asked: usize,
    known: usize,
    missed: Vec<ReportRow>,
    /// How many of the known moves had been missed before.
    relearnt: usize,
}

/// What became of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DrillAnswer {
    /// It is not in the repertoire, and the position is still asked.
    Wrong {
        /// The moves that are.
        prepared: Vec<Move>,
        /// What the files say against it.
        comment: Option<String>,
    },
    /// It is, and the line goes on.
    Continues {
        /// The move that was known.
        own: CommentedMove,
    },
    /// It is, and nothing is left to ask on this line.
    Ends {
        /// The move that was known.
        own: CommentedMove,
        /// Whether the line has more moves, which are not due.
        is_cut_short: bool,
    },
}

impl Drill {
    /// Asks what is due at `now`, or everything if nothing is. There must be a repertoire.
    /// [`Drill::next_line`] begins.
    pub fn new(
        repertoires: Vec<Repertoire>,
        lead_in: Option<Line>,
        store: ProgressStore,
        now: SystemTime,
    ) -> Drill {
        let (mut all, mut due) = (Vec::new(), Vec::new());
        for (index, repertoire) in repertoires.iter().enumerate() {
            for (position_id, position) in repertoire.own_positions() {
                let card = store.progress().card(&position, repertoire.moves(position_id), now);
                all.push((index, position_id));
                if card.is_none_or(|card| card.wait(now).is_zero()) {
                    due.push((card.map_or(u64::MAX, |card| card.urgency()), (index, position_id)));
                }
            }
        }
        // By the day, so that a line that was learnt in one sitting is asked from its start.
        due.sort_by_key(|&(urgency, _)| urgency / (24 * 60 * 60));
        let queue: VecDeque<Question> = match due.is_empty() {
            true => all.into(),
            false => due.into_iter().map(|(_, question)| question).collect(),
        };
        Drill {
            open: queue.iter().copied().collect(),
            line: Line::new(repertoires[0].start(), []),
            repertoires,
            current: 0,
            store,
            lead_in,
            queue,
            retries: VecDeque::new(),
            is_missed: false,
            asked: 0,
            known: 0,
            missed: Vec::new(),
            relearnt: 0,
        }
    }

    /// Whose moves are asked.
    pub fn side(&self) -> Color {
        self.repertoire().side()
    }

    /// The moves that lead to the position that is asked.
    pub fn line(&self) -> &Line {
        &self.line
    }

    /// How many moves were known at the first try, and how many were asked.
    pub fn score(&self) -> (usize, usize) {
        (self.known, self.asked)
    }

    /// The positions that have been missed, each once.
    pub fn missed(&self) -> &[ReportRow] {
        &self.missed
    }

    /// Like [`Drill::score`], but a position that came again counts only the first time.
    pub fn first_tries(&self) -> Tally {
        let right = self.known - self.relearnt;
        Tally { right, tried: right + self.missed.len() }
    }

    /// What is being drilled.
    pub fn repertoires(&self) -> &[Repertoire] {
        &self.repertoires
    }

    /// What is due at `now`.
    pub fn workload(&self, now: SystemTime) -> Workload {
        self.store.progress().workload(&self.repertoires, now)
    }

    /// Why progress could not be saved, if that has happened since the last call.
    pub fn take_save_error(&mut self) -> Option<ProgressError> {
        self.store.take_save_error()
    }

    /// Sets up the next position to ask, and says whether there is one.
    pub fn next_line(&mut self) -> bool {
        while self.queue.pop_front_if(|next| !self.open.contains(next)).is_some() {}
        let is_time = |retry: &mut (Question, usize)| {
            self.queue.is_empty() || self.asked > retry.1 + BEFORE_A_RETRY
        };
        let retry = self.retries.pop_front_if(is_time).map(|(question, _)| question);
        let Some((index, position_id)) = retry.or_else(|| self.queue.pop_front()) else {
            return false;
        };
        self.current = index;
        let way = self.repertoire().line(position_id);
        self.line = self.lead_in.clone().unwrap_or_else(|| Line::new(way.start, []));
        way.moves().for_each(|mv| self.line.push(mv));
        self.is_missed = false;
        self.open.remove(&(index, position_id));
        true
    }

    /// The moves of [`Drill::line`], each with its comment.
    pub fn commented_line(&self) -> impl Iterator<Item = CommentedMove> + '_ {
        self.line.moves().scan(self.line.start, |position, mv| {
            Some(self.commented(std::mem::replace(position, position.after(mv)), mv))
        })
    }

    /// The opponent's last move, if there is one.
    pub fn last_reply(&self) -> Option<CommentedMove> {
        let position = self.line.position(self.line.plies().checked_sub(1)?);
        Some(self.commented(position, self.line.moves().last()?))
    }

    /// The prepared move. Asking for it counts as a miss.
    pub fn reveal(&mut self, now: SystemTime) -> Option<CommentedMove> {
        self.miss(now);
        let prepared = self.repertoire().prepared(&self.line.end);
        prepared.first().map(|&mv| self.commented(self.line.end, mv))
    }

    /// Gives the position up, and returns its move. It is asked again later.
    pub fn skip(&mut self, now: SystemTime) -> Option<CommentedMove> {
        let answer = self.reveal(now);
        self.asked += 1;
        answer
    }

    /// Judges `mv`. `choose` picks the opponent's reply from those that lead to something due.
    pub fn answer(
        &mut self,
        mv: Move,
        now: SystemTime,
        choose: impl FnOnce(&Position, &[Move]) -> Option<Move>,
    ) -> DrillAnswer {
        let (position, prepared) = (self.line.end, self.repertoire().prepared(&self.line.end));
        if !prepared.contains(&mv) {
            self.miss(now);
            return DrillAnswer::Wrong {
                prepared,
                comment: self.repertoire().comment(&position, mv),
            };
        }
        self.asked += 1;
        if !std::mem::take(&mut self.is_missed) {
            self.known += 1;
            self.relearnt += usize::from(self.was_missed(&position));
            self.store.update(|progress| progress.revise(&position, &[mv], |card| card.known(now)));
        }
        let (own, reached) = (self.commented(position, mv), position.after(mv));
        self.line.push(mv);
        // Any move order will do.
        let repertoire = &self.repertoires[self.current];
        let id_after = |&reply: &Move| repertoire.position_id(&reached.after(reply));
        let mut replies = reached.legal_moves();
        replies.retain(|reply| id_after(reply).is_some_and(|it| repertoire.moves(it).count() > 0));
        let is_cut_short = !replies.is_empty();
        replies.retain(|reply| {
            id_after(reply)
                .is_some_and(|position_id| self.open.contains(&(self.current, position_id)))
        });
        let Some(reply) = choose(&reached, &replies) else {
            return DrillAnswer::Ends { own, is_cut_short };
        };
        id_after(&reply).map(|position_id| self.open.remove(&(self.current, position_id)));
        self.line.push(reply);
        DrillAnswer::Continues { own }
    }

    fn repertoire(&self) -> &Repertoire {
        &self.repertoires[self.current]
    }

    fn was_missed(&self, position: &Position) -> bool {
        self.missed.iter().any(|row| row.line.end.repeats(position))
    }

    fn miss(&mut self, now: SystemTime) {
        if std::mem::replace(&mut self.is_missed, true) {
            return;
        }
        let (position, prepared) = (self.line.end, self.repertoire().prepared(&self.line.end));
        if !self.was_missed(&position) {
            let moves = list(prepared.iter().map(|&mv| position.numbered_san(mv)), "or");
            let note = match self.line.plies() {
                0 => format!("Your repertoire has {moves}."),
                _ => {
                    let way = self.line.start.numbered_line(self.line.moves());
                    format!("Your repertoire has {moves} after {way}.")
                }
            };
            self.missed.push(ReportRow { line: self.line.clone(), side: self.side(), note });
        }
        self.retries.extend(
            self.repertoire()
                .position_id(&position)
                .map(|position_id| ((self.current, position_id), self.asked)),
        );
        self.store
            .update(|progress| progress.revise(&position, &prepared, |card| card.missed(now)));
    }

    fn commented(&self, position: Position, mv: Move) -> CommentedMove {
        CommentedMove {
            position,
            mv,
            comment: self.repertoire().comment(&position, mv).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::time::{Duration, UNIX_EPOCH};

    use super::*;
    use crate::testing::repertoire;

    const LINES: &str = "1. e4 e5 (1... c5 2. c3) 2. Nf3 Nc6 3. Bb5 *";

    /// Drills on the given day, missing each move of `forgotten` once. It returns what was asked,
    /// or nothing if nothing is due.
    fn sitting(folder: &Path, lines: &str, day: u64, forgotten: &[&str]) -> String {
        // The hour wanders, as people's does.
        let now = UNIX_EPOCH + Duration::from_secs(((20_000 + day) * 24 + 12 - day % 3) * 3600);
        let store = ProgressStore::open(Some(folder)).unwrap();
        let mut drill = Drill::new(vec![repertoire(lines, Some(Color::White))], None, store, now);
        let mut asked: Vec<String> = Vec::new();
        while drill.workload(now).due > 0 && drill.next_line() {
            loop {
                let position = drill.line().end;
                let right = drill.repertoire().prepared(&position)[0];
                let san = position.san(right);
                let e5_first = |_: &Position, replies: &[Move]| replies.last().copied();
                if forgotten.contains(&san.as_str()) && !asked.contains(&san) {
                    let wrong = drill.answer(position.parse_move("a3").unwrap(), now, e5_first);
                    assert_eq!(wrong, DrillAnswer::Wrong { prepared: vec![right], comment: None });
                }
                asked.push(san);
                if matches!(drill.answer(right, now, e5_first), DrillAnswer::Ends { .. }) {
                    break;
                }
            }
        }
        assert!(drill.take_save_error().is_none());
        asked.join(" ")
    }

    #[test]
    fn over_two_weeks_what_is_known_is_asked_less_and_what_is_missed_more() {
        let folder = tempfile::tempdir().unwrap();
        let forgotten = |day| if day == 7 { &["Bb5"][..] } else { &[] };
        let asked = |day| (day, sitting(folder.path(), LINES, day, forgotten(day)));
        let busy: Vec<_> = (0..=14).map(asked).filter(|(_, asked)| !asked.is_empty()).collect();
        let all = "e4 Nf3 Bb5 c3";
        let expected = [(0, all), (1, all), (7, "e4 Nf3 Bb5 c3 Bb5"), (8, "Bb5"), (14, "Bb5")];
        assert_eq!(busy, expected.map(|(day, asked)| (day, asked.to_owned())));
    }

    #[test]
    fn progress_outlasts_an_edit_and_due_moves_come_before_new_ones() {
        let folder = tempfile::tempdir().unwrap();
        sitting(folder.path(), LINES, 0, &[]);
        let edited = "1. e4 e6 2. d4 *\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 *\n\n1. e4 c5 2. c3 *";
        assert_eq!(sitting(folder.path(), edited, 0, &[]), "d4 Bc4");
        let grown = "1. e4 d5 (1... e6 2. d4 d5 3. e5) (1... e5 2. Nf3 Nc6 3. Bc4) 2. exd5 *";
        assert!(sitting(folder.path(), grown, 1, &[]).ends_with("exd5"));
    }
}
