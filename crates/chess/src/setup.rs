//! Turning an arrangement of pieces into a position that can be played from.

use super::position::plane_mask;
use super::{Bitboard, Color, File, Piece, Pocket, Position, Rank, Role, Square, Variant, attacks};

/// Leaves room for more moves than could ever be played.
const LARGEST_COUNTER: u32 = 1 << 30;

/// An arrangement that has not been validated.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The squares from a1 to h8.
    pub board: [Option<Piece>; 64],
    /// The side to move.
    pub turn: Color,
    /// Rooks on their king's home rank, at most one on each side of it.
    pub castling: Bitboard,
    /// The square that a pawn has just skipped.
    pub en_passant: Option<Square>,
    /// Half-moves since the last capture or pawn move.
    pub halfmove_clock: u32,
    /// The number of the move about to be played.
    pub move_number: u32,
    /// Whether the game is Chess960.
    pub chess960: bool,
    /// The rules of the game.
    pub variant: Variant,
    /// White's and Black's, in Crazyhouse.
    pub pockets: [Pocket; 2],
    /// The pieces that were pawns, in Crazyhouse.
    pub promoted: Bitboard,
    /// How many checks White and Black have given, in Three-check.
    pub checks: [u8; 2],
}

/// Why no game can go on from an arrangement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetupError {
    Kings(Color, u32),
    MisplacedPawn(Square),
    TooManyPieces,
    CheckInRace,
    /// This side has moved after the end.
    AlreadyOver(Color),
    WaitingSideInCheck {
        side: Color,
        attacker: Square,
    },
}

impl Setup {
    /// An empty board, with White to make the first move.
    pub fn empty() -> Setup {
        Setup {
            board: [None; 64],
            turn: Color::White,
            castling: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            move_number: 1,
            chess960: false,
            variant: Variant::Standard,
            pockets: [Pocket::default(); 2],
            promoted: Bitboard::EMPTY,
            checks: [0; 2],
        }
    }

    /// The squares of one side's pieces of one kind.
    pub fn squares_of(&self, color: Color, role: Role) -> Bitboard {
        Bitboard::ALL.filter(|at| self.board[at.index()] == Some(Piece { color, role })).collect()
    }

    /// Whether the pieces stand as before the first move of a Chess960 game, and not of standard chess.
    pub(crate) fn is_shuffled_start(&self) -> bool {
        const STANDARD: usize = 518;
        if self.board.iter().flatten().count() != 32
            || self.board[16..48].iter().any(Option::is_some)
        {
            return false;
        }
        let roles = File::ALL.map(|file| self.board[file as usize].map(|piece| piece.role));
        (0..960).filter(|&number| number != STANDARD).map(back_rank).any(|array| {
            array.map(Some) == roles && Setup::with_back_rank(array).board == self.board
        })
    }

    fn with_back_rank(array: [Role; 8]) -> Setup {
        let mut setup = Setup::empty();
        for color in Color::ALL {
            for (file, role) in File::ALL.into_iter().zip(array) {
                for (rank, role) in [(Rank::First, role), (Rank::Second, Role::Pawn)] {
                    setup.board[Square::new(file, color.relative_rank(rank)).index()] =
                        Some(Piece { color, role });
                }
            }
            setup.castling |= setup.squares_of(color, Role::Rook);
        }
        setup
    }

    /// The position. An en passant square that no double step explains is dropped.
    pub fn validate(&self) -> Result<Position, SetupError> {
        let mut position = Position {
            planes: [Bitboard::EMPTY; 3],
            ours: Bitboard::EMPTY,
            theirs: Bitboard::EMPTY,
            castling: self.castling,
            halfmove_clock: self.halfmove_clock.min(LARGEST_COUNTER),
            half_moves: 2 * (self.move_number.clamp(1, LARGEST_COUNTER) - 1) + self.turn as u32,
            skipped: None,
            our_king: self.squares_of(self.turn, Role::King).lowest(),
            their_king: self.squares_of(!self.turn, Role::King).lowest(),
            in_check: false,
            chess960: self.chess960,
            variant: self.variant,
            checks: self.checks,
            pockets: self.pockets,
            promoted: self.promoted,
        };
        for (square, piece) in Bitboard::ALL.zip(self.board) {
            let Some(Piece { color, role }) = piece else { continue };
            for (plane, board) in position.planes.iter_mut().enumerate() {
                *board |= square.bit() & plane_mask(role, plane);
            }
            *if color == self.turn { &mut position.ours } else { &mut position.theirs } |=
                square.bit();
        }
        position.validate_pieces()?;
        if let Some(attacker) = position.checkers_of_mover().first() {
            return Err(SetupError::WaitingSideInCheck { side: !self.turn, attacker });
        }
        position.in_check = position.checkers().has_any();
        position.validate_variant()?;
        position.skipped = self.en_passant.filter(|&square| {
            let (us, them) = (self.turn, !self.turn);
            square.rank() == us.relative_rank(Rank::Sixth)
                && (square.bit().forward(them) & position.pieces(them, Role::Pawn)).has_any()
                && ((square.bit() | square.bit().forward(us)) & position.occupied()).is_empty()
                && (attacks::pawn(them, square) & position.pieces(us, Role::Pawn)).has_any()
        });
        Ok(position)
    }
}

/// The first rank of a Chess960 start, in Scharnagl's numbering.
fn back_rank(number: usize) -> [Role; 8] {
    const KNIGHTS: [(usize, usize); 10] =
        [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)];
    let mut array = [Role::Pawn; 8];
    array[number % 4 * 2 + 1] = Role::Bishop;
    array[number / 4 % 4 * 2] = Role::Bishop;
    let (first, second) = KNIGHTS[number / 96];
    let on_free_files = [
        (number / 16 % 6, Role::Queen),
        (second, Role::Knight),
        (first, Role::Knight),
        (0, Role::Rook),
        (0, Role::King),
        (0, Role::Rook),
    ];
    for (nth, role) in on_free_files {
        if let Some(free) = array.iter_mut().filter(|role| **role == Role::Pawn).nth(nth) {
            *free = role;
        }
    }
    array
}

impl Position {
    /// The Chess960 start with this number, 0 to 959. Number 518 is the standard array.
    pub fn chess960(number: u16) -> Option<Position> {
        let array = (number < 960).then(|| back_rank(usize::from(number)))?;
        Setup { chess960: true, ..Setup::with_back_rank(array) }.validate().ok()
    }
}
