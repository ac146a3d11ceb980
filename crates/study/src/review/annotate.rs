//! Reviews of games, written into them.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use plycheck_io::{Batch, Monitor, Notice};
use plycheck_pgn::check::Status;
use plycheck_pgn::finding::Finding;
use plycheck_pgn::game::Game;
use plycheck_pgn::internal::RecordExt;
use plycheck_pgn::reader::Record;
use plycheck_query::{Selection, SelectionCounts};
use plycheck_tablebase::Tablebases;

use super::game::{GameReview, PendingReview};
use super::marks;
use crate::StudyError;
use crate::engine::{self, EnginePool};

/// Writes an engine's verdicts into games, in place of those that it wrote before.
pub struct Annotator<'a> {
    /// The engines.
    pub pool: &'a EnginePool,
    /// Whether the moves of the variations are judged too.
    pub variations: bool,
    /// They judge the endings that they have, in place of the engines.
    pub tablebases: &'a Tablebases,
}

/// One game of a run.
pub struct Annotated {
    /// Its number in the input, from 1.
    pub number: u64,
    /// With the review; as it was, if there is none.
    pub game: Game,
    /// Its text, if it has a fault that writing it anew would hide. It is not analysed then.
    pub as_written: Option<String>,
    /// `None` if the game cannot be played, or the run has been interrupted before it.
    pub review: Option<Result<GameReview, engine::EngineError>>,
}

impl Annotator<'_> {
    /// A copy of `game` with its review, in which the moves keep their ids. Missed draw claims are
    /// taken from `findings`.
    pub fn annotate(
        &self,
        game: &Game,
        findings: &[Finding],
    ) -> Result<(Game, GameReview), engine::EngineError> {
        self.finish(self.begin(game, findings), |_, _| {})
    }

    fn begin(&self, game: &Game, findings: &[Finding]) -> PendingReview {
        let mut clean = game.clone();
        marks::erase(&mut clean);
        let mut pending = PendingReview::new(clean, self.variations);
        pending.consult(self.tablebases);
        pending.respect_evaluations(game);
        pending.ask(self.pool);
        pending.ask_about_claims(self.pool, findings);
        pending
    }

    fn finish(
        &self,
        pending: PendingReview,
        progress: impl FnMut(u64, u64),
    ) -> Result<(Game, GameReview), engine::EngineError> {
        let mut game = Game::clone(&pending.game);
        let review = pending.finish(progress)?;
        marks::write(&mut game, &review, &self.pool.description());
        Ok((game, review))
    }

    /// Gives every selected game to `take`, in order. A game on which the engine fails costs no
    /// other its review. After an interruption, the games that are left come as they were.
    pub fn run(
        &self,
        batch: &Batch,
        selection: &Selection,
        monitor: &mut dyn Monitor,
        mut take: impl FnMut(Annotated) -> Result<(), StudyError>,
    ) -> Result<SelectionCounts, StudyError> {
        let mut queue = VecDeque::new();
        let counts = selection.each_record(batch, monitor, |file, record, hit, monitor| {
            report_errors(file, &record, monitor);
            let game = record.game();
            let hides_fault =
                record.report().status == Status::Invalid && game.check().status == Status::Valid;
            let as_written =
                hides_fault.then(|| record.decoder().decode(record.bytes()).into_owned());
            let is_wanted =
                game.is_playable(Game::START) && !hides_fault && !self.pool.is_interrupted();
            let pending = is_wanted.then(|| self.begin(&game, &record.report().findings));
            queue.push_back((
                Annotated { number: hit.number, game, as_written, review: None },
                pending,
            ));
            // The games behind the first keep every engine busy.
            if queue.len() > self.pool.size()
                && let Some(first) = queue.pop_front()
            {
                take(self.conclude(first, monitor))?;
            }
            Ok::<_, StudyError>(ControlFlow::Continue(()))
        })?;
        queue.into_iter().try_for_each(|queued| take(self.conclude(queued, monitor)))?;
        Ok(counts)
    }

    fn conclude(
        &self,
        (mut done, pending): (Annotated, Option<PendingReview>),
        monitor: &mut dyn Monitor,
    ) -> Annotated {
        let progress = |positions, all| monitor.progress(positions, Some(all), done.number - 1);
        match pending.map(|pending| self.finish(pending, progress)) {
            Some(Ok((game, review))) => (done.game, done.review) = (game, Some(Ok(review))),
            Some(Err(error)) => done.review = Some(Err(error)),
            None => {}
        }
        done
    }
}

/// Says why a game, or a part of it, cannot be reviewed.
pub(super) fn report_errors(file: &str, record: &Record, monitor: &mut dyn Monitor) {
    for finding in &record.report().findings {
        if finding.is_error() || record.report().status == Status::Skipped {
            monitor.notice(Notice::finding(file, finding));
        }
    }
}

#[cfg(test)]
mod tests {
    use plycheck_chess::Color;

    use super::*;
    use crate::engine::{EngineSetup, Limit};
    use crate::review::Grade;
    use crate::testing::{game, movetext};

    fn annotated(game: &Game, depth: u8, cores: usize, variations: bool) -> (Game, GameReview) {
        let (setup, limit) = (EngineSetup::builtin(), Some(Limit::Depth(depth)));
        let pool = EnginePool::start(&setup, limit, cores, Default::default()).unwrap();
        Annotator { pool: &pool, variations, tablebases: &Tablebases::default() }
            .annotate(game, &[])
            .unwrap()
    }

    const OPERA: &str = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 \
        7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 $6 {Mine.} (9... Qc7) 10. Nxb5 cxb5 11. Bxb5+ Nbd7 \
        12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0";

    #[test]
    fn a_combination_that_the_engine_sees_late_is_no_blunder() {
        for depth in 1..=3 {
            let (_, review) = annotated(&game(OPERA), depth, 1, false);
            let grades: Vec<_> = review.moves_by(Color::White).map(|it| it.grade()).collect();
            assert_eq!(grades[14..], [None; 3], "at depth {depth}");
        }
    }

    #[test]
    fn a_second_review_leaves_no_trace_of_the_first_on_any_number_of_cores() {
        let (first, _) = annotated(&game(OPERA), 1, 1, false);
        let [again, fresh] = [(&first, 3), (&game(OPERA), 1)]
            .map(|(game, cores)| annotated(game, 2, cores, false).0.to_string());
        assert_ne!(first.to_string(), fresh);
        assert_eq!(again, fresh);
        let flat = fresh.replace('\n', " ");
        assert!(["b5 $6", "Mine.}", "(9... Qc7)"].iter().all(|kept| flat.contains(kept)), "{flat}");
    }

    #[test]
    fn a_shallower_review_keeps_the_evaluations_and_the_verdicts_of_a_deeper_one() {
        let deep = annotated(&game("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# *"), 4, 1, false).0;
        assert!(movetext(&deep).contains("Nf6 $4"));
        assert_eq!(annotated(&deep, 1, 1, false).0.to_string(), deep.to_string());
    }

    #[test]
    fn only_a_shallower_evaluation_is_replaced_and_no_time_is_hidden() {
        for (comment, is_kept) in [
            ("[%eval 7.77,40] [%emt 0:00:05]", true),
            ("[%eval 777,40] [%emt 0:00:05]", true),
            ("[%eval 7.77] [%emt 0:00:05]", true),
            ("+7.77/12 5.0s", true),
            ("d=41, mt=5000, wv=7.77,", true),
            ("[%eval 7.77,1] [%emt 0:00:05]", false),
            ("+7.77/1 5.0s", false),
            ("d=1, mt=5000, wv=7.77,", false),
        ] {
            let written = annotated(&game(&format!("1. e4 {{{comment}}} *")), 2, 1, false).0;
            let read = game(&written.to_string());
            let first = read.end_of(Game::START);
            let has_old_score = read.evaluation(first).unwrap().to_string() == "7.77";
            assert_eq!((has_old_score, read.time_spent(first)), (is_kept, Some(5.0)), "{comment}");
        }
    }

    #[test]
    fn what_a_move_costs_is_said_in_words_also_in_variations() {
        let lines = game("1. e4 e5 2. Qh5 Nc6 3. Bc4 (3. Qxe5+ Nxe5) Nf6 4. a3 *");
        let (main_only, review) = annotated(&lines, 3, 1, false);
        let text = movetext(&main_only);
        assert!(text.contains("Blunder: allows mate in 1; "), "{text}");
        assert!(text.contains("Blunder: misses mate in 1; Qxf7# was best."), "{text}");
        assert!(text.contains("(3. Qxe5+ Nxe5)"), "{text}");
        assert_eq!(review.count(Color::White, Grade::Blunder), 1);
        let text = movetext(&annotated(&lines, 3, 1, true).0);
        assert!(text.contains("Blunder: loses the queen for a pawn; "), "{text}");
    }
}
