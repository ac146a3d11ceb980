//! The rules that a move can break.

/// The rule that an illegal move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The side has no such piece, or none where the move says.
    NoSuchPiece,
    /// The piece does not move that way.
    OutOfReach,
    /// Another piece is in the way.
    PathBlocked,
    /// A piece of the same side is on the target square.
    OwnPiece,
    /// A pawn goes diagonally to an empty square.
    NothingToCapture,
    /// The pawn to be taken en passant has not just made its double step.
    EnPassantExpired,
    /// The move uncovers its own king.
    Pinned,
    /// The move leaves a check unanswered.
    InCheck,
    /// The king goes to an attacked square.
    IntoCheck,
    /// A pawn reaches the last rank and no piece is named.
    PromotionMissing,
    /// A promotion on the wrong rank, of a piece, or to a king or pawn.
    PromotionInvalid,
    /// The king or that rook has moved.
    CastlingNoRight,
    /// A piece stands in the way of castling.
    CastlingBlocked,
    /// Castling while in check.
    CastlingInCheck,
    /// Castling across an attacked square.
    CastlingThroughCheck,
    /// Castling onto an attacked square.
    CastlingIntoCheck,
    /// The position is mate or stalemate, or a variant's own rule has ended the game.
    GameOver,
    /// A drop of a piece that is not in the side's pocket, or in a game without pockets.
    NotInPocket,
    /// A drop on a square that is not empty.
    DropOccupied,
    /// A drop of a pawn on the first or the last rank.
    DropOnBackRank,
    /// Antichess: another move, where a capture is possible.
    CaptureCompulsory,
    /// Atomic: a capture by the king.
    KingCannotCapture,
    /// Atomic: a capture beside the side's own king.
    ExplodesOwnKing,
    /// Racing Kings: a move that gives check.
    GivesCheck,
}

impl Reason {
    /// The stable name, such as `path-blocked`.
    pub fn name(self) -> &'static str {
        match self {
            Reason::NoSuchPiece => "no-such-piece",
            Reason::OutOfReach => "out-of-reach",
            Reason::PathBlocked => "path-blocked",
            Reason::OwnPiece => "own-piece",
            Reason::NothingToCapture => "nothing-to-capture",
            Reason::EnPassantExpired => "en-passant-expired",
            Reason::Pinned => "pinned",
            Reason::InCheck => "in-check",
            Reason::IntoCheck => "into-check",
            Reason::PromotionMissing => "promotion-missing",
            Reason::PromotionInvalid => "promotion-invalid",
            Reason::CastlingNoRight => "castling-no-right",
            Reason::CastlingBlocked => "castling-blocked",
            Reason::CastlingInCheck => "castling-in-check",
            Reason::CastlingThroughCheck => "castling-through-check",
            Reason::CastlingIntoCheck => "castling-into-check",
            Reason::GameOver => "game-over",
            Reason::NotInPocket => "not-in-pocket",
            Reason::DropOccupied => "drop-occupied",
            Reason::DropOnBackRank => "drop-on-back-rank",
            Reason::CaptureCompulsory => "capture-compulsory",
            Reason::KingCannotCapture => "king-cannot-capture",
            Reason::ExplodesOwnKing => "explodes-own-king",
            Reason::GivesCheck => "gives-check",
        }
    }
}
