//! The clock times in a game's comments, and the checks on them. They run only when asked for.

use plycheck_chess::notation::{WrittenMove, count};
use plycheck_chess::{Color, Outcome};

use super::{Status, Verifier};
use crate::comment::{ClockTime, CommentReader};
use crate::finding::FindingExt;
use crate::finding::{Code, Finding, Span};
use crate::grammar::{Event, SyntaxError, Tag, Visitor, is_placeholder, quote};
use crate::repair::centres_king;
use crate::replay::Line;
use crate::report::ReportExt;
use crate::time_control::TimeControl;

/// A penalty is at most two minutes (Articles 7.5.5 and 9.5.3), and boards are read a little late.
const MOST_PENALTY: i64 = 125_000;
/// What is taken for the increment where no TimeControl says.
const USUAL_INCREMENT: i64 = 30_000;
/// The moves at which a new period usually starts, or is first seen.
const USUAL_PERIOD_ENDS: [u32; 4] = [40, 41, 60, 61];
/// A single move often lacks its time, since the reply came at once.
const SHORTEST_SILENCE: usize = 2;
/// Two kings, one of them perhaps put down twice.
const MOST_KING_PLACINGS: usize = 3;

/// One half-move of the main line, and what its comments say of the mover's clock.
#[derive(Clone, Copy)]
struct ClockReading {
    span: Span,
    left: Option<ClockTime>,
    is_bad: bool,
}

/// The clocks along the part of a main line that replays.
pub struct GameClocks {
    control: Option<TimeControl>,
    /// Half-moves between White's first move and the first reading.
    offset: u32,
    readings: Vec<ClockReading>,
}

/// Finds the main line's moves and the comments on each.
#[derive(Default)]
struct MainLineComments {
    depth: u32,
    moves: Vec<Span>,
    /// Each with the number of moves before it.
    comments: Vec<(usize, Span)>,
}

impl Visitor for MainLineComments {
    fn written(&mut self, _: &WrittenMove, span: Span) {
        self.moves.extend((self.depth == 0).then_some(span));
    }

    fn event(&mut self, event: Event, span: Span) {
        match event {
            Event::Open => self.depth += 1,
            Event::Close => self.depth = self.depth.saturating_sub(1),
            Event::Comment if self.depth == 0 => self.comments.push((self.moves.len(), span)),
            Event::Error(SyntaxError::Unreadable) if self.depth == 0 => self.moves.push(span),
            _ => {}
        }
    }
}

impl GameClocks {
    /// Those of the game `text`, which `verifier` has checked last.
    pub fn read(text: &[u8], verifier: &mut Verifier) -> GameClocks {
        let mut found = MainLineComments::default();
        verifier.parser.game(text, &mut found);
        let mut reader = CommentReader::new(TimeControl::from_tags(text, &verifier.report.tags));
        let offset = verifier.line.start.half_moves();
        let mut comments = found.comments.iter().skip_while(|(moves, _)| *moves == 0).peekable();
        let mut readings = Vec::new();
        for (ply, &span) in (0..verifier.report.plies).zip(&found.moves) {
            reader.begin_half_move(offset + ply);
            while let Some((_, comment)) = comments.next_if(|(moves, _)| *moves == ply as usize + 1)
            {
                reader.read(comment.of(text));
            }
            let facts = reader.facts();
            let left = facts.clock.filter(|_| !facts.has_bad_clock);
            readings.push(ClockReading { span, left, is_bad: facts.has_bad_clock });
        }
        GameClocks { control: reader.control().copied(), offset, readings }
    }

    /// The last time that `side`'s clock showed.
    pub fn left(&self, side: Color) -> Option<ClockTime> {
        self.plies_of(side).rev().find_map(|ply| self.readings[ply].left)
    }

    /// What `side`'s clock showed after each of its moves.
    pub fn times(&self, side: Color) -> impl Iterator<Item = Option<ClockTime>> {
        self.plies_of(side).map(|ply| self.readings[ply].left)
    }

    /// The time control that the tags give.
    pub fn control(&self) -> Option<&TimeControl> {
        self.control.as_ref()
    }

    /// Adds the findings on these clocks to the report in `verifier`, each kind once.
    pub fn check(&self, text: &[u8], verifier: &mut Verifier) {
        if verifier.report.status == Status::Skipped {
            return;
        }
        let line = &verifier.line;
        let signal = self.result_signal(line).filter(|_| verifier.report.complete);
        let played = signal.as_ref().and_then(|signal| signal.ply).unwrap_or(line.plies());
        let findings = [
            self.jump(line),
            self.bad_clock(line),
            self.silence(line, played as usize),
            signal,
            self.wrong_control(text, verifier),
        ];
        findings.into_iter().flatten().for_each(|finding| verifier.report.add(finding));
    }

    fn plies_of(&self, side: Color) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let first = (self.offset as usize + side as usize) % 2;
        (first..self.readings.len()).step_by(2)
    }

    fn move_number(&self, ply: usize) -> u32 {
        (self.offset + ply as u32) / 2 + 1
    }

    fn finding(&self, code: Code, ply: usize, message: String) -> Finding {
        Finding::new(code, self.readings[ply].span, message).at_ply(ply as u32)
    }

    fn jump(&self, line: &Line) -> Option<Finding> {
        if self.control.is_some_and(|control| !control.keeps_balance()) {
            return None;
        }
        let jumps: Vec<_> = Color::ALL.into_iter().flat_map(|side| self.jumps_of(side)).collect();
        let &(ply, before, after) = jumps.iter().min_by_key(|&&(ply, ..)| ply)?;
        let mut message = format!(
            "{}'s clock goes from {before} to {after} with {}, which is more than the time control \
             and a penalty give",
            line.position(ply as u32).turn(),
            label(line, ply),
        );
        let is_shared = jumps.iter().any(|&(other, ..)| other == ply + 1);
        if is_shared && USUAL_PERIOD_ENDS.contains(&self.move_number(ply)) {
            message += "; both clocks do, so the TimeControl tag may lack a period";
        } else if jumps.len() > 1 {
            message += &format!("; the game has {} such jumps", jumps.len());
        }
        Some(self.finding(Code::ClockJump, ply, message))
    }

    /// The plies at which `side`'s clock gains too much, with its times before and after.
    fn jumps_of(&self, side: Color) -> Vec<(usize, ClockTime, ClockTime)> {
        let (mut jumps, mut last) = (Vec::new(), None::<ClockTime>);
        let (mut increments, mut period) = (0, 0);
        for ply in self.plies_of(side) {
            let number = self.move_number(ply);
            let (increment, new_period) = self.gains_at(number);
            increments += increment;
            period += new_period;
            let Some(left) = self.readings[ply].left else { continue };
            let Some(before) = last.replace(left) else {
                (increments, period) = (0, 0);
                continue;
            };
            let excess = left.millis() - before.millis() - std::mem::take(&mut increments);
            // A clock that counts no moves adds a period only when the one before has run out.
            let is_period = excess > 0 && (new_period > 0 || excess > period / 2);
            let allowed = MOST_PENALTY + if is_period { std::mem::take(&mut period) } else { 0 };
            let may_be_period = self.control.is_none() && USUAL_PERIOD_ENDS.contains(&number);
            if excess > allowed && !may_be_period {
                jumps.push((ply, before, left));
            }
        }
        jumps
    }

    /// In milliseconds: the increment for a move, and the time of a period that starts after it.
    fn gains_at(&self, number: u32) -> (i64, i64) {
        let Some(control) = &self.control else { return (USUAL_INCREMENT, 0) };
        let increment = control.increment_at(number).millis();
        (increment, control.gain_at(number).millis() - increment)
    }

    fn bad_clock(&self, line: &Line) -> Option<Finding> {
        let ply = self.readings.iter().position(|reading| reading.is_bad)?;
        let message = format!("the clock after {} is negative or no time at all", label(line, ply));
        Some(self.finding(Code::BadClock, ply, message))
    }

    /// The first stretch without times, once there have been some, in the first `played` plies.
    fn silence(&self, line: &Line, played: usize) -> Option<Finding> {
        let is_silent = |reading: &ClockReading| reading.left.is_none() && !reading.is_bad;
        let readings = &self.readings[..played];
        let first_time = readings.iter().position(|reading| !is_silent(reading))?;
        let mut windows = readings[first_time..].windows(SHORTEST_SILENCE);
        let ply = first_time + windows.position(|window| window.iter().all(is_silent))?;
        let length = readings[ply..].iter().take_while(|reading| is_silent(reading)).count();
        let extent = if ply + length == played { "the last" } else { "the next" };
        let message = format!(
            "the clocks stop at {}: {extent} {} have no time",
            label(line, ply),
            count(length, "half-move")
        );
        Some(self.finding(Code::MissingClocks, ply, message))
    }

    /// Last moves without a time that put kings in the centre, after a move that has one.
    fn result_signal(&self, line: &Line) -> Option<Finding> {
        let is_placing = |&ply: &usize| {
            let mv = line.steps[ply].mv;
            self.readings[ply].left.is_none() && centres_king(mv.role(), mv.to(), Outcome::Unknown)
        };
        if line.start.is_variant() {
            return None;
        }
        let placings = (0..self.readings.len()).rev().take(MOST_KING_PLACINGS);
        let ply = placings.take_while(is_placing).last()?;
        self.readings[..ply].last()?.left?;
        let message = format!(
            "{} has no clock time and puts a king in the centre, which is how the result is signalled \
             to an electronic board; it may not have been played",
            label(line, ply)
        );
        Some(self.finding(Code::ResultSignal, ply, message))
    }

    /// A TimeControl tag that cannot be read, or that gives less time than a first move leaves.
    fn wrong_control(&self, text: &[u8], verifier: &Verifier) -> Option<Finding> {
        let tag = Tag::named(&verifier.report.tags, text, "TimeControl")?;
        let value = Some(tag.value.of(text)).filter(|value| !is_placeholder(value))?;
        let cause = match &self.control {
            None => "is no time control; write seconds, as in 5400+30 or 40/5400+30:1800+30".into(),
            Some(control) if !control.keeps_balance() => return None,
            Some(control) => {
                let first_moves = self.readings.iter().take(2).filter(|_| self.offset == 0);
                let left = first_moves.filter_map(|reading| reading.left).max()?;
                let given = control.base().millis() + control.gain_at(1).millis();
                let cause = format!("cannot be right: a clock shows {left} after the first move");
                Some(cause).filter(|_| left.millis() > given + MOST_PENALTY)?
            }
        };
        let value = quote(value, verifier.options.encoding);
        let message = format!("the TimeControl `{value}` {cause}");
        Some(Finding::new(Code::BadTag, tag.value, message).about_tag("TimeControl"))
    }
}

fn label(line: &Line, ply: usize) -> String {
    line.position(ply as u32).numbered_san(line.steps[ply].mv)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Options;

    /// The findings on a game of pawn moves from move 39, whose clocks are `times` in minutes.
    fn checked(control: &str, times: &str, tail: &str) -> Vec<(Code, Option<u32>)> {
        let moves = ["a3", "a6", "b3", "b6", "c3", "c6", "f3", "f6", "g3", "g6"];
        let mut text = format!(
            "[FEN \"8/pppppppp/3k4/8/8/4K3/PPPPPPPP/8 w - - 0 39\"][TimeControl \"{control}\"]\n\n"
        );
        for (mv, time) in moves.iter().zip(times.split(' ')) {
            text += &match time.parse::<u32>() {
                Ok(minutes) => format!("{mv} {{[%clk {}:{:02}:00]}} ", minutes / 60, minutes % 60),
                Err(_) if time == "_" => format!("{mv} "),
                Err(_) => format!("{mv} {{[%clk {time}]}} "),
            };
        }
        findings(&format!("{text}{tail} *"))
    }

    fn findings(text: &str) -> Vec<(Code, Option<u32>)> {
        let mut verifier = Verifier::new(Options::default());
        verifier.game(text.as_bytes(), &mut ());
        assert!(verifier.report.complete, "{text}");
        verifier.report.findings.clear();
        GameClocks::read(text.as_bytes(), &mut verifier).check(text.as_bytes(), &mut verifier);
        verifier.report.findings.iter().map(|finding| (finding.code, finding.ply)).collect()
    }

    #[test]
    fn a_clock_may_gain_its_increment_and_a_penalty_but_no_more() {
        assert_eq!(checked("5400+30", "5 5 0:07:35 5", ""), []);
        assert_eq!(checked("5400+30", "5 5 5 0:07:36", ""), [(Code::ClockJump, Some(3))]);
        assert_eq!(checked("5400+30", "5 5 _ 5 8 5", ""), []);
        assert_eq!(checked("*1800", "30 5 55 1", ""), []);
        assert_eq!(checked("5400+30", "5 5", "b3 (b4 {[%clk 1:00:00]}) {[%clk 0:05:00]}"), []);
    }

    #[test]
    fn a_new_period_is_added_once_on_time_or_late() {
        let control = "40/5400+30:1800+30";
        assert_eq!(checked(control, "5 5 35 35 35 35", ""), []);
        assert_eq!(checked(control, "5 5 4 4 1 3 30 32", ""), []);
        assert_eq!(checked(control, "5 5 35 35 41 35", ""), [(Code::ClockJump, Some(4))]);
        assert_eq!(checked(control, "5 5 35 35 65 35", ""), [(Code::ClockJump, Some(4))]);
        assert_eq!(checked(control, "5 5 4 4 9 3", ""), [(Code::ClockJump, Some(4))]);
        assert_eq!(checked("?", "5 5 35 35 35 35 45", ""), [(Code::ClockJump, Some(6))]);
    }

    #[test]
    fn clocks_that_are_no_times_or_that_stop_are_reported() {
        for time in ["-0:00:03", "soon"] {
            assert_eq!(checked("600", &format!("5 {time} 5"), ""), [(Code::BadClock, Some(1))]);
        }
        assert_eq!(checked("600", "5 5 _ _ _", ""), [(Code::MissingClocks, Some(2))]);
        assert_eq!(checked("600", "5 5 _ 5 _", ""), []);
        assert_eq!(checked("600", "_ _ _ _", ""), []);
    }

    #[test]
    fn kings_in_the_centre_without_a_time_are_the_result_signal() {
        assert_eq!(checked("600", "5 5", "Kd4 Kc6"), [(Code::MissingClocks, Some(2))]);
        assert_eq!(checked("600", "5 5", "Ke4"), [(Code::ResultSignal, Some(2))]);
        assert_eq!(checked("600", "5 5", "Ke4 {[%clk 0:04:00]}"), []);
        assert_eq!(checked("600", "_ _", "Ke4"), []);
    }

    #[test]
    fn a_time_control_must_be_readable_and_fit_the_first_move() {
        let game = |control| format!("[TimeControl \"{control}\"]\n\n1. e4 {{[%clk 1:30:20]}} *");
        for control in ["5400+30", "90+30", "-", "?", "40/90, SD/30 d5", "3 days per move", "*180"]
        {
            assert_eq!(findings(&game(control)), [], "{control}");
        }
        for control in ["900+10", "all day"] {
            assert_eq!(findings(&game(control)), [(Code::BadTag, None)], "{control}");
        }
    }
}
