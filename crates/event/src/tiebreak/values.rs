//! Works out a tie-break for every side.

use std::cmp::Reverse;

use plycheck_chess::Color;

use super::code::{TieBreak, TieBreakKind};
use super::direct;
use super::scoretable::{Scores, Scoretable, Term, TermBasis, TieBreakRules, TieBreakValue};
use crate::encounter::{Encounter, RoundResult};
use crate::points::Points;
use crate::rating::{self, RatedGame};

/// `tied` are the groups of sides that the earlier tie-breaks have left level.
pub(crate) fn values(
    scores: &Scores<'_>,
    by: &TieBreak,
    tied: &[Vec<usize>],
) -> Vec<TieBreakValue> {
    use TieBreakKind as Kind;
    let table = scores.table(by.score);
    let each = |value: &dyn Fn(usize) -> TieBreakValue| (0..table.rows.len()).map(value).collect();
    let plain = |total: &dyn Fn(usize) -> Option<Points>| {
        each(&|side| TieBreakValue { total: total(side), terms: Vec::new() })
    };
    let tally = |counts: &dyn Fn(&Encounter) -> bool| {
        let term = |(at, met)| Term::new(at, Points::whole(counts(met)));
        each(&|side| sum(table.counted(side).map(term).collect()))
    };
    let is_black = |met: &Encounter| met.side == Some(Color::Black);
    if by.needs_ratings() && scores.ratings.contains(&None) {
        return plain(&|_| None);
    }
    match by.kind {
        Kind::Buchholz | Kind::SonnebornBerger => opponents_scores(scores, by),
        Kind::AverageBuchholz => average(table, &opponents_scores(scores, by), Points::HUNDREDTH),
        Kind::Progressive => each(&|side| progressive(table, side, by.cut_low)),
        Kind::Koya => koya(scores, by),
        Kind::Wins => tally(&|met| {
            met.result.standard_points() == Points::ONE
                && met.result.points(&table.scoring) == table.scoring.win
        }),
        Kind::GamesWon => tally(&|met| met.result == RoundResult::Win),
        Kind::BlackGames => tally(&|met| is_black(met) && met.result.is_played()),
        Kind::BlackWins => tally(&|met| is_black(met) && met.result == RoundResult::Win),
        Kind::RoundsElected => tally(&|met| !met.result.is_voluntary()),
        Kind::AverageRating => by_ratings(scores, by, rating::average),
        Kind::Performance => by_ratings(scores, by, rating::performance),
        Kind::PerfectPerformance => by_ratings(scores, by, rating::perfect_performance),
        Kind::AveragePerformance => {
            average(table, &by_ratings(scores, by, rating::performance), Points::ONE)
        }
        Kind::AveragePerfectPerformance => {
            average(table, &by_ratings(scores, by, rating::perfect_performance), Points::ONE)
        }
        Kind::Rating => plain(&|side| scores.ratings[side].or(by.unrated).map(Points::whole)),
        Kind::StartNumber => plain(&|side| Some(Points::whole(scores.numbers[side]))),
        Kind::DirectEncounter | Kind::ExtendedDirectEncounter => direct::places(scores, by, tied),
        Kind::Points => each(&|side| points(table, side)),
        Kind::OtherScore => {
            each(&|side| points(scores.other.as_ref().map_or(table, |(_, other)| other), side))
        }
        Kind::BoardCount => plain(&|side| {
            let boards = (1..).zip(scores.board_points.get(side)?);
            Some(boards.map(|(board, points): (i32, _)| points.times(Points::whole(board))).sum())
        }),
    }
}

fn sum(terms: Vec<Term>) -> TieBreakValue {
    let total = terms.iter().filter(|term| !term.is_cut).map(|term| term.value).sum();
    TieBreakValue { total: Some(total), terms }
}

fn points(table: &Scoretable<'_>, side: usize) -> TieBreakValue {
    let terms = table.counted(side).map(|(at, met)| Term::new(at, met.points)).collect();
    TieBreakValue { total: Some(table.points[side]), terms }
}

fn progressive(table: &Scoretable<'_>, side: usize, cut: usize) -> TieBreakValue {
    let mut so_far = Points::ZERO;
    let term = |(nth, (at, met)): (usize, (usize, &Encounter))| {
        so_far = so_far + met.points;
        Term { is_cut: nth < cut, ..Term::new(at, so_far) }
    };
    sum(table.counted(side).enumerate().map(term).collect())
}

fn koya(scores: &Scores<'_>, by: &TieBreak) -> Vec<TieBreakValue> {
    let (table, sides) = (scores.table(by.score), 0..scores.numbers.len());
    let paired = |side| table.counted(side).filter(|(_, met)| met.opponent.is_some()).count();
    // In an all-play-all, nobody could have scored in the round that they sit out.
    let games = match scores.is_all_play_all {
        true => sides.clone().map(paired).max().unwrap_or(0),
        false => table.rounds,
    };
    let limit = table.scoring.win.times(Points::whole(games)).times(Points::HALF) + by.limit;
    let term = |(at, met): (usize, &Encounter)| {
        let earned = table.points[met.opponent?] - table.adjustments[met.opponent?];
        Some(Term { is_cut: earned < limit, ..Term::new(at, met.points) })
    };
    sides.map(|side| sum(table.counted(side).filter_map(term).collect())).collect()
}

/// The average of `values` over the opponents met at the board.
fn average(table: &Scoretable<'_>, values: &[TieBreakValue], step: Points) -> Vec<TieBreakValue> {
    let term =
        |(at, met): (usize, &Encounter)| Some(Term::new(at, values[met.played_opponent()?].total?));
    let value = |side| {
        let terms: Vec<Term> = table.counted(side).filter_map(term).collect();
        TieBreakValue { total: Points::mean(terms.iter().map(|term| term.value), step), terms }
    };
    (0..values.len()).map(value).collect()
}

fn by_ratings(
    scores: &Scores<'_>,
    by: &TieBreak,
    figure: fn(&[RatedGame]) -> Option<Points>,
) -> Vec<TieBreakValue> {
    let game = |(at, met): (usize, &Encounter)| {
        let rating = scores.ratings[met.played_opponent()?].or(by.unrated)?;
        Some((at, (rating, met.result.standard_points())))
    };
    let value = |side| {
        let mut games: Vec<(usize, RatedGame)> =
            scores.main.counted(side).filter_map(game).collect();
        games.sort_by_key(|&(_, (rating, _))| rating);
        let kept = by.cut_low..games.len().saturating_sub(by.cut_high);
        let term = |(nth, &(at, (rating, _))): (usize, &(usize, RatedGame))| Term {
            is_cut: !kept.contains(&nth),
            ..Term::new(at, Points::whole(rating))
        };
        let terms = games.iter().enumerate().map(term).collect();
        let kept: Vec<RatedGame> = games.get(kept).into_iter().flatten().map(|it| it.1).collect();
        TieBreakValue { total: figure(&kept), terms }
    };
    (0..scores.numbers.len()).map(value).collect()
}

/// A term of Buchholz or Sonneborn-Berger, with what decides whether it is cut.
struct OpponentTerm {
    term: Term,
    score: Points,
    is_voluntary: bool,
}

/// Buchholz and Sonneborn-Berger, with unplayed rounds as Articles 15.2 and 16 have them.
fn opponents_scores(scores: &Scores<'_>, by: &TieBreak) -> Vec<TieBreakValue> {
    let (table, weights) = (scores.table(by.score), scores.table(by.weight));
    let (draw, sides) = (table.scoring.draw, 0..table.rows.len());
    let is_foreseen = |met: &Encounter| {
        by.is_fore && met.opponent.is_some() && met.round.is_some() && met.round == table.last_round
    };
    let points = |met: &Encounter| if is_foreseen(met) { draw } else { met.points };
    let own_score = |side| table.counted(side).map(|(_, met)| points(met)).sum::<Points>();
    let adjusted_score = |side| {
        let was_there = |met: &Encounter| !met.result.is_voluntary() || is_foreseen(met);
        let last = table.counted(side).filter(|(_, met)| was_there(met)).last().map(|(at, _)| at);
        let missed = if scores.is_all_play_all { table.scoring.absence } else { draw };
        let worth = |(at, met): (usize, &Encounter)| match met.opponent {
            None if Some(at) > last => missed,
            _ => points(met),
        };
        table.counted(side).map(worth).sum::<Points>()
    };
    let own: Vec<Points> = sides.clone().map(own_score).collect();
    let adjusted: Vec<Points> = sides.clone().map(adjusted_score).collect();

    let term = |side: usize, at: usize, met: &Encounter| {
        let is_game = met.result.is_played()
            || is_foreseen(met)
            || by.counts_forfeits
            || scores.is_all_play_all;
        let opponent = met.opponent.filter(|_| is_game);
        let cap = met.opponent.map_or(draw.times(Points::whole(table.rounds)), |it| adjusted[it]);
        let (score, basis) = match opponent {
            Some(it) if adjusted[it] == own[it] => (own[it], None),
            Some(it) => (adjusted[it], Some(TermBasis::Adjusted(adjusted[it]))),
            None if scores.is_all_play_all => return None,
            None if scores.rules == TieBreakRules::March2026 && cap < own[side] => {
                (cap, Some(TermBasis::CappedOwnScore(cap)))
            }
            None => (own[side], Some(TermBasis::OwnScore(own[side]))),
        };
        let value = match by.kind {
            TieBreakKind::SonnebornBerger => score.times(weights.rows[side][at].points),
            _ => score,
        };
        let is_voluntary = opponent.is_none() && met.result.is_voluntary();
        Some(OpponentTerm { term: Term { basis, ..Term::new(at, value) }, score, is_voluntary })
    };
    let value = |side| {
        let terms = table.counted(side).filter_map(|(at, met)| term(side, at, met));
        sum(cut(terms.collect(), by))
    };
    sides.map(value).collect()
}

/// The weakest opponents go, but a round that the player chose to miss goes before them, unless it
/// is worth less (16.5).
fn cut(mut terms: Vec<OpponentTerm>, by: &TieBreak) -> Vec<Term> {
    let worth = |it: &OpponentTerm| (it.score, it.term.value);
    for nth in 0..(by.cut_low + by.cut_high).min(terms.len()) {
        let left = || (0..terms.len()).filter(|&at| !terms[at].term.is_cut);
        let chosen = if nth < by.cut_low {
            let weakest = left().min_by_key(|&at| worth(&terms[at]));
            let missed =
                left().filter(|&at| terms[at].is_voluntary).min_by_key(|&at| worth(&terms[at]));
            missed.into_iter().chain(weakest).min_by_key(|&at| Reverse(terms[at].term.value))
        } else {
            left().max_by_key(|&at| worth(&terms[at]))
        };
        chosen.into_iter().for_each(|at| terms[at].term.is_cut = true);
    }
    terms.into_iter().map(|it| it.term).collect()
}
