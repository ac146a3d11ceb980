//! Puts one game after another to a query, asking for no more of each than the answer needs.

use plycheck_chess::{Move, Position, Variant};

use crate::candidate::Candidate;
use crate::condition::{GameTest, named_variants};
use crate::line_bounds::LineBounds;
use crate::logic::{Logic, Truth};
use crate::scan::{PlyWindow, SearchState, SequenceSearch};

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
pub enum EarlyVerdict {
    /// It does not match.
    Rejected,
    /// It matches, at no particular ply.
    Accepted,
    /// The answer, or the ply of the match, depends on the moves.
    NeedsMoves,
}

enum CompiledTest<'q> {
    Game(&'q GameTest),
    SequenceSearch(usize),
}

/// A compiled query, with the state of the game that is being put to it.
///
/// For each game call [`judge_early`](Matcher::judge_early). If that needs the moves, call
/// [`start`](Matcher::start) and [`push`](Matcher::push) them. Unless the game was rejected,
/// [`decide`](Matcher::decide) then gives the answer.
pub struct Matcher<'q> {
    condition: Logic<CompiledTest<'q>>,
    searches: Vec<SequenceSearch<'q>>,
    window: Box<PlyWindow>,
    /// The games of other variants are passed over, if it asks about positions.
    variants: Vec<Variant>,
    is_passed_over: bool,
    /// Whether it asks for clocks, evaluations, comments or variations.
    pub(crate) asks_for_annotations: bool,
}

impl<'q> Matcher<'q> {
    pub(crate) fn new(condition: &'q Logic<GameTest>) -> Matcher<'q> {
        let (mut searches, mut asks_for_annotations) = (Vec::new(), false);
        let variants = named_variants(condition);
        let condition = condition.map(&mut |test| {
            asks_for_annotations |= matches!(test, GameTest::Annotated(_));
            let GameTest::Reaches(sequence) = test else { return CompiledTest::Game(test) };
            searches.push(SequenceSearch::new(sequence));
            CompiledTest::SequenceSearch(searches.len() - 1)
        });
        let window = Box::new(PlyWindow::new());
        Matcher {
            condition,
            searches,
            window,
            variants,
            is_passed_over: false,
            asks_for_annotations,
        }
    }

    /// Begins a game, and judges it by what it knows of itself and by the bounds on its main line.
    pub fn judge_early(
        &mut self,
        game: &dyn Candidate,
        bounds: Option<&LineBounds>,
    ) -> EarlyVerdict {
        self.window.restart();
        let is_unnamed = |it: Variant| it != Variant::Standard && !self.variants.contains(&it);
        self.is_passed_over = !self.searches.is_empty() && game.variant().is_some_and(is_unnamed);
        if self.is_passed_over {
            return EarlyVerdict::Rejected;
        }
        for search in &mut self.searches {
            let is_absent = bounds.is_some_and(|bounds| bounds.rules_out(search.sequence));
            search.state = if is_absent { SearchState::Absent } else { SequenceSearch::FRESH };
        }
        match self.truth(&self.condition, game) {
            Some(false) => EarlyVerdict::Rejected,
            Some(true) if !self.is_seeking() => EarlyVerdict::Accepted,
            _ => EarlyVerdict::NeedsMoves,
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
        self.window.flush(&mut self.searches, false);
        self.is_seeking()
    }

    pub(crate) fn is_seeking(&self) -> bool {
        self.searches.iter().any(SequenceSearch::is_seeking)
    }

    /// Ends the game, whose summary must be known by now.
    pub fn decide(&mut self, game: &dyn Candidate) -> Option<Hit> {
        self.window.flush(&mut self.searches, true);
        for search in self.searches.iter_mut().filter(|search| search.is_seeking()) {
            search.state = SearchState::Absent;
        }
        let matches = !self.is_passed_over && self.truth(&self.condition, game) == Some(true);
        matches.then(|| Hit { number: game.number(), ply: self.ply(&self.condition, game) })
    }

    fn truth(&self, condition: &Logic<CompiledTest<'_>>, game: &dyn Candidate) -> Truth {
        condition.truth(&|test| match test {
            CompiledTest::Game(test) => test.truth(game),
            CompiledTest::SequenceSearch(search) => match self.searches[*search].state {
                SearchState::Seeking { .. } => None,
                SearchState::Found(_) => Some(true),
                SearchState::Absent => Some(false),
            },
        })
    }

    /// For a condition that holds: the first ply among the parts of an `and`, and the earliest among
    /// the true parts of an `or`.
    fn ply(&self, condition: &Logic<CompiledTest<'_>>, game: &dyn Candidate) -> Option<u32> {
        match condition {
            _ if self.searches.is_empty() => None,
            Logic::All(parts) => parts.iter().find_map(|part| self.ply(part, game)),
            Logic::Any(parts) => {
                let met = parts.iter().filter(|part| self.truth(part, game) == Some(true));
                met.filter_map(|part| self.ply(part, game)).min()
            }
            Logic::Test(CompiledTest::SequenceSearch(search)) => match self.searches[*search].state
            {
                SearchState::Found(ply) => Some(ply),
                SearchState::Seeking { .. } | SearchState::Absent => None,
            },
            Logic::Test(CompiledTest::Game(_)) | Logic::Not(_) => None,
        }
    }
}
