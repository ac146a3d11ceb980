//! A position that is being set up.

use std::fmt::{self, Display};

use plycheck_chess::notation::FenError;
use plycheck_chess::{Bitboard, Color, File, Piece, Position, Rank, Role, Setup, Square};

use crate::command::SetupEdit;

/// Pieces on a board, which need not make a position yet. It prints as how it stands.
#[derive(Clone, Debug)]
pub struct PositionDraft {
    /// The squares from a1 to h8.
    pub board: [Option<Piece>; 64],
    /// The side to move.
    pub turn: Color,
    /// The rooks that may castle if they and their kings are at home.
    allowed_rooks: Bitboard,
    en_passant: Option<Square>,
}

/// Why no game can start from a [`PositionDraft`].
#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    /// It is the only case in which both sides are in check.
    #[error("the kings cannot stand side by side")]
    KingsTouch,
    /// The rules of a FEN forbid it.
    #[error(transparent)]
    Rules(FenError),
    /// Nothing can be taken there.
    #[error("no pawn can take en passant on {0}")]
    EnPassant(Square),
}

impl PositionDraft {
    pub(crate) fn of(position: &Position) -> PositionDraft {
        let board = std::array::from_fn(|index| position.piece_at(Square::from_index(index as _)));
        let (turn, en_passant) = (position.turn(), position.en_passant());
        let mut draft = PositionDraft { board, turn, allowed_rooks: Bitboard::ALL, en_passant };
        // A rook that is at home and has lost its right does not regain it.
        draft.allowed_rooks = !draft.rooks() | position.castling_rooks();
        draft
    }

    pub(crate) fn apply(&mut self, edit: SetupEdit) {
        match edit {
            SetupEdit::Put(square, piece) => {
                let king = piece.filter(|piece| piece.role == Role::King);
                self.board.iter_mut().filter(|other| **other == king).for_each(|it| *it = None);
                (self.board[square.index()], self.en_passant) = (piece, None);
            }
            SetupEdit::Turn(side) => (self.turn, self.en_passant) = (side, None),
            SetupEdit::Start => *self = PositionDraft::of(&Position::default()),
            SetupEdit::Clear => {
                *self =
                    PositionDraft { board: [None; 64], ..PositionDraft::of(&Position::default()) }
            }
            SetupEdit::Castling(rooks) => self.allowed_rooks = rooks,
            SetupEdit::EnPassant(square) => self.en_passant = Some(square),
        }
    }

    /// Each corner's letter in a FEN, if its rook and its king are at home, and whether it may castle.
    pub fn castling(&self) -> impl Iterator<Item = (char, bool)> + '_ {
        self.corners().map(|(letter, rook)| (letter, self.allowed_rooks.contains(rook)))
    }

    fn corners(&self) -> impl Iterator<Item = (char, Square)> + '_ {
        "KQkq".chars().enumerate().filter_map(|(place, letter)| {
            let color = Color::ALL[place / 2];
            let home = |file: usize| Square::new(File::ALL[file], color.relative_rank(Rank::First));
            let has =
                |square: Square, role| self.board[square.index()] == Some(Piece { color, role });
            let rook = home([7, 0][place % 2]);
            (has(home(4), Role::King) && has(rook, Role::Rook)).then_some((letter, rook))
        })
    }

    fn rooks(&self) -> Bitboard {
        self.corners().map(|(_, rook)| rook).collect()
    }

    /// The position, if a game can start from it.
    pub fn position(&self) -> Result<Position, DraftError> {
        let PositionDraft { board, turn, en_passant, .. } = *self;
        let castling = self.rooks() & self.allowed_rooks;
        let setup = Setup { board, turn, castling, en_passant, ..Setup::empty() };
        let [white, black] = Color::ALL.map(|side| setup.squares_of(side, Role::King));
        let ring =
            white.first().map(|king| plycheck_chess::attacks::on_empty_board(Role::King, king));
        if ring.is_some_and(|ring| (ring & black).has_any()) {
            return Err(DraftError::KingsTouch);
        }
        let position = setup.validate().map_err(|error| DraftError::Rules(error.into()))?;
        match en_passant.filter(|_| position.en_passant().is_none()) {
            Some(square) => Err(DraftError::EnPassant(square)),
            None => Ok(position),
        }
    }
}

impl Display for PositionDraft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to move.", self.turn)?;
        let rights: String = self.castling().filter(|it| it.1).map(|it| it.0).collect();
        if !rights.is_empty() {
            write!(f, " Castling: {rights}.")?;
        }
        match self.position() {
            Err(error) => write!(f, " It cannot be played from: {error}."),
            Ok(position) if position.is_checkmate() => write!(f, " It is checkmate already."),
            Ok(position) if position.is_stalemate() => write!(f, " It is stalemate already."),
            Ok(_) => Ok(()),
        }
    }
}
