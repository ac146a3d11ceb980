//! Looks for sequences in a main line, 64 positions at a time.
//!
//! A compiled test takes a window of positions and the mask of those that still matter, and returns
//! the mask of those that pass. So `and` hands a shrinking mask on, a call through a pointer is paid
//! once a window, and `for` and `then` are arithmetic on bits.

use plycheck_chess::{Move, Position, packed, with_best_instructions};

use crate::logic::Logic;
use crate::position_test::{Measure, PositionSequence, PositionTest, holdings, rights};
use crate::term::Value;

const WIDTH: usize = u64::BITS as usize;

/// Consecutive positions of a main line.
pub(crate) struct PlyWindow {
    positions: [Position; WIDTH],
    /// The move that led to each.
    moves: [Option<Move>; WIDTH],
    length: usize,
    first_ply: u32,
    ends_game: bool,
}

impl PlyWindow {
    pub fn new() -> PlyWindow {
        PlyWindow {
            positions: [Position::default(); WIDTH],
            moves: [None; WIDTH],
            length: 0,
            first_ply: 0,
            ends_game: false,
        }
    }

    pub fn restart(&mut self) {
        (self.length, self.first_ply, self.ends_game) = (0, 0, false);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.length == WIDTH
    }

    #[inline(always)]
    pub fn push(&mut self, mv: Option<Move>, position: &Position) {
        let slot = self.length % WIDTH;
        (self.moves[slot], self.positions[slot]) = (mv, *position);
        self.length = slot + 1;
    }

    /// Adds the position after a packed move. The one before it is still there after a flush.
    #[inline(always)]
    pub fn play(&mut self, bits: u16) {
        let slot = self.length % WIDTH;
        let slots = [(slot + WIDTH - 1) % WIDTH, slot];
        if let Ok([before, after]) = self.positions.get_disjoint_mut(slots) {
            self.moves[slot] = Some(packed::play(before, bits, after));
            self.length = slot + 1;
        }
    }

    /// Shows the positions to each search, and makes room for the next ones.
    pub fn flush(&mut self, searches: &mut [SequenceSearch<'_>], ends_game: bool) {
        self.ends_game = ends_game;
        if self.length > 0 {
            searches.iter_mut().for_each(|search| search.follow(self));
        }
        self.first_ply += std::mem::take(&mut self.length) as u32;
    }
}

type Mask<'q> = Box<dyn Fn(&PlyWindow, u64) -> u64 + Send + Sync + 'q>;

/// The mask of a test on one position, which gets the window and the position's place in it.
fn each<'q>(passes: impl Fn(&PlyWindow, usize) -> bool + Send + Sync + 'q) -> Mask<'q> {
    Box::new(move |window, wanted| {
        with_best_instructions(
            #[inline(always)]
            || {
                let (mut rest, mut passed) = (wanted, 0);
                while rest != 0 {
                    let at = rest.trailing_zeros() as usize % WIDTH;
                    passed |= u64::from(passes(window, at)) << at;
                    rest &= rest - 1;
                }
                passed
            },
        )
    })
}

fn compile(condition: &Logic<PositionTest>) -> Mask<'_> {
    match condition {
        Logic::Test(test) => compile_test(test),
        Logic::Not(inner) => {
            let inner = compile(inner);
            Box::new(move |window, wanted| wanted & !inner(window, wanted))
        }
        Logic::All(parts) => {
            let parts: Vec<Mask<'_>> = parts.iter().map(compile).collect();
            Box::new(move |window, wanted| {
                let narrow = |left, part: &Mask<'_>| Some(part(window, left)).filter(|&m| m != 0);
                parts.iter().try_fold(wanted, narrow).unwrap_or(0)
            })
        }
        Logic::Any(parts) => {
            let parts: Vec<Mask<'_>> = parts.iter().map(compile).collect();
            Box::new(move |window, wanted| {
                parts.iter().fold(0, |passed, part| passed | part(window, wanted & !passed))
            })
        }
    }
}

fn compile_test(test: &PositionTest) -> Mask<'_> {
    match test {
        PositionTest::Count(pieces, range) => {
            let (least, most) = (*range.start(), *range.end());
            let fits = move |count: u32| (least <= count) & (count <= most);
            match pieces.0[..] {
                _ if least == 0 && most == u32::MAX => Box::new(|_, wanted| wanted),
                [kind] => each(move |window, at| {
                    fits((kind.standing(&window.positions[at]) & kind.squares).len())
                }),
                _ => each(move |window, at| fits(pieces.count(&window.positions[at]))),
            }
        }
        &PositionTest::Exactly(kind) => {
            each(move |window, at| kind.standing(&window.positions[at]) == kind.squares)
        }
        PositionTest::Rights(squares) => {
            each(|window, at| rights(&window.positions[at]) == *squares)
        }
        PositionTest::Holds(variant, held) => each(|window, at| {
            window.positions[at].variant() == *variant && holdings(&window.positions[at]) == *held
        }),
        PositionTest::Compare(left, relation, right) => each(|window, at| {
            let measure = |measure: &Measure| {
                let number = match measure {
                    Measure::Ply => window.first_ply + at as u32,
                    Measure::Count(pieces) => pieces.count(&window.positions[at]),
                    Measure::Stored(metric, tablebases) => {
                        let stored = metric.of(&window.positions[at], tablebases);
                        return Some(stored.map_or(Value::Missing, |it| Value::Number(it.into())));
                    }
                };
                Some(Value::Number(number.into()))
            };
            let sides = left.value(&measure).zip(right.value(&measure));
            sides.is_some_and(|(left, right)| relation.holds(&left, &right))
        }),
        PositionTest::Played(pattern) => each(|window, at| {
            window.moves[at].is_some_and(|mv| pattern.fits(mv, &window.positions[at]))
        }),
        PositionTest::Turn(side) => each(|window, at| window.positions[at].turn() == *side),
        PositionTest::Check => each(|window, at| window.positions[at].is_check()),
        PositionTest::Final => {
            Box::new(|window, wanted| wanted & u64::from(window.ends_game) << (window.length - 1))
        }
    }
}

/// For `start`, which counts as `first_ply`, and the position after each move: whether it passes.
pub(crate) fn each_position(
    condition: &Logic<PositionTest>,
    start: &Position,
    moves: &[Move],
    first_ply: u32,
) -> Vec<bool> {
    let (mask, mut position) = (compile(condition), *start);
    let mut window = PlyWindow { first_ply, ..PlyWindow::new() };
    let mut passes = Vec::with_capacity(moves.len() + 1);
    for (index, mv) in [None].into_iter().chain(moves.iter().copied().map(Some)).enumerate() {
        mv.into_iter().for_each(|mv| position.advance(mv));
        window.push(mv, &position);
        window.ends_game = index == moves.len();
        if window.is_full() || window.ends_game {
            let passed = mask(&window, u64::MAX >> (WIDTH - window.length));
            passes.extend((0..window.length).map(|at| passed >> at & 1 == 1));
            window.flush(&mut [], false);
        }
    }
    passes
}

/// How the search for a sequence stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchState {
    /// At this streak, which the last `run` positions of the window before have met.
    Seeking {
        streak: usize,
        run: u32,
    },
    /// Its last streak starts at this ply.
    Found(u32),
    Absent,
}

/// The search for one sequence.
pub(crate) struct SequenceSearch<'q> {
    pub sequence: &'q PositionSequence,
    pub state: SearchState,
    masks: Vec<Mask<'q>>,
}

impl<'q> SequenceSearch<'q> {
    pub const FRESH: SearchState = SearchState::Seeking { streak: 0, run: 0 };

    pub fn new(sequence: &'q PositionSequence) -> SequenceSearch<'q> {
        let masks = sequence.0.iter().map(|streak| compile(&streak.condition)).collect();
        SequenceSearch { sequence, state: SequenceSearch::FRESH, masks }
    }

    pub fn is_seeking(&self) -> bool {
        matches!(self.state, SearchState::Seeking { .. })
    }

    /// Ending each streak as early as possible leaves the most room for the rest, so the search
    /// never goes back.
    fn follow(&mut self, window: &PlyWindow) {
        let mut wanted = u64::MAX >> (WIDTH - window.length);
        while let SearchState::Seeking { streak, run } = self.state {
            let length = self.sequence.0[streak].length;
            match first_run(self.masks[streak](window, wanted), run, length) {
                Err(run) => return self.state = SearchState::Seeking { streak, run },
                Ok(end) if streak + 1 == self.masks.len() => {
                    self.state = SearchState::Found(window.first_ply + end + 1 - length);
                }
                Ok(end) => {
                    wanted &= u64::MAX << end << 1;
                    self.state = SearchState::Seeking { streak: streak + 1, run: 0 };
                }
            }
        }
    }
}

/// The bit at which `length` bits in a row have first been set, if `before` were set ahead of bit 0.
/// Failing that, how many are set in a row at the top.
fn first_run(mut bits: u64, before: u32, length: u32) -> Result<u32, u32> {
    while bits != 0 {
        let start = bits.trailing_zeros();
        let end = start + (bits >> start).trailing_ones();
        let carried = if start == 0 { before } else { 0 };
        if carried + (end - start) >= length {
            return Ok(start + (length - carried) - 1);
        }
        if end == u64::BITS {
            return Err(carried + (end - start));
        }
        bits &= u64::MAX << end;
    }
    Err(0)
}
