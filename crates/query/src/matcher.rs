//! Puts one game after another to a query, asking for no more of each than the answer needs.

use plycheck_chess::{Move, Position};

use super::condition::GameTest;
use super::logic::{Logic, Truth};
use super::scan::{PlyWindow, Track, TrackState};
use super::{Candidate, Outline};

/// A game that matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The game's number in the input, from 1.
    pub number: u64,
    /// Half-moves from the start to the position that made it match, if one did.
    pub ply: Option<u32>,
}

/// What can be said of a game without its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screening {
    /// It does not match.
    Rejected,
    /// It matches, at no particular ply.
    Accepted,
    /// The answer, or the ply of the match, depends on the moves.
    NeedsMoves,
}

enum Probe<'q> {
    Game(&'q GameTest),
    Track(usize),
}

/// A compiled query, with the state of the game that is being put to it.
///
/// For each game call [`screen`](Matcher::screen). If that needs the moves, call
/// [`start`](Matcher::start) and [`push`](Matcher::push) them. Unless the game was rejected,
/// [`decide`](Matcher::decide) then gives the answer.
pub struct Matcher<'q> {
    condition: Logic<Probe<'q>>,
    tracks: Vec<Track<'q>>,
    window: Box<PlyWindow>,
    /// Whether it asks for clocks, evaluations, comments or variations.
    pub(crate) asks_for_annotations: bool,
}

impl<'q> Matcher<'q> {
    pub(crate) fn new(condition: &'q Logic<GameTest>) -> Matcher<'q> {
        let (mut tracks, mut asks_for_annotations) = (Vec::new(), false);
        let condition = condition.map(&mut |test| {
            asks_for_annotations |= matches!(test, GameTest::Annotated(_));
            let GameTest::Reaches(sequence) = test else { return Probe::Game(test) };
            tracks.push(Track::new(sequence));
            Probe::Track(tracks.len() - 1)
        });
        Matcher { condition, tracks, window: Box::new(PlyWindow::new()), asks_for_annotations }
    }

    /// Begins a game, and judges it by what it knows of itself and by the bounds on its main line.
    pub fn screen(&mut self, game: &dyn Candidate, outline: Option<&Outline>) -> Screening {
        self.window.restart();
        for track in &mut self.tracks {
            let is_absent = outline.is_some_and(|outline| outline.rules_out(track.sequence));
            track.state = if is_absent { TrackState::Absent } else { Track::FRESH };
        }
        match self.truth(&self.condition, game) {
            Some(false) => Screening::Rejected,
            Some(true) if !self.is_seeking() => Screening::Accepted,
            _ => Screening::NeedsMoves,
        }
    }

    /// Takes the position that the game starts from.
    #[inline]
    pub fn start(&mut self, position: &Position) {
        self.window.push(None, position);
    }

    /// Plays the next move of the main line, as a database packs it, and says whether more are of any use.
    #[inline(always)]
    pub fn push(&mut self, packed_move: u16) -> bool {
        let has_room = !self.window.is_full() || self.make_room();
        if has_room {
            self.window.play(packed_move);
        }
        has_room
    }

    #[inline(always)]
    pub(crate) fn take(&mut self, mv: Option<Move>, position: &Position) -> bool {
        if self.window.is_full() && !self.make_room() {
            return false;
        }
        self.window.push(mv, position);
        true
    }

    #[inline(never)]
    fn make_room(&mut self) -> bool {
        self.window.flush(&mut self.tracks, false);
        self.is_seeking()
    }

    pub(crate) fn is_seeking(&self) -> bool {
        self.tracks.iter().any(Track::is_seeking)
    }

    /// Ends the game, whose course must be known by now.
    pub fn decide(&mut self, game: &dyn Candidate) -> Option<Hit> {
        self.window.flush(&mut self.tracks, true);
        for track in self.tracks.iter_mut().filter(|track| track.is_seeking()) {
            track.state = TrackState::Absent;
        }
        let matches = self.truth(&self.condition, game) == Some(true);
        matches.then(|| Hit { number: game.number(), ply: self.ply(&self.condition, game) })
    }

    fn truth(&self, condition: &Logic<Probe<'_>>, game: &dyn Candidate) -> Truth {
        condition.truth(&|probe| match probe {
            Probe::Game(test) => test.truth(game),
            Probe::Track(track) => match self.tracks[*track].state {
                TrackState::Seeking { .. } => None,
                TrackState::Found(_) => Some(true),
                TrackState::Absent => Some(false),
            },
        })
    }

    /// For a condition that holds: the first ply among the parts of an `and`, and the earliest among
    /// the true parts of an `or`.
    fn ply(&self, condition: &Logic<Probe<'_>>, game: &dyn Candidate) -> Option<u32> {
        match condition {
            _ if self.tracks.is_empty() => None,
            Logic::All(parts) => parts.iter().find_map(|part| self.ply(part, game)),
            Logic::Any(parts) => {
                let met = parts.iter().filter(|part| self.truth(part, game) == Some(true));
                met.filter_map(|part| self.ply(part, game)).min()
            }
            Logic::Test(Probe::Track(track)) => match self.tracks[*track].state {
                TrackState::Found(ply) => Some(ply),
                TrackState::Seeking { .. } | TrackState::Absent => None,
            },
            Logic::Test(Probe::Game(_)) | Logic::Not(_) => None,
        }
    }
}
