//! A position, and what stands where in it.

use super::{Bitboard, Color, File, Move, Piece, Pocket, Rank, Role, Square, Variant, attacks};

/// A 64-bit digest of all that makes two positions the same under Article 9.2.3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub u64);

/// A playable position of standard chess, Chess960 or a [`Variant`], with its move counters. Every
/// method follows the rules of its game.
///
/// ```
/// use plycheck::Position;
///
/// let start = Position::default();
/// let after = start.play(start.parse_move("e4")?).expect("it was parsed in this position");
/// assert_eq!(after.fen(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
/// # Ok::<(), plycheck::MoveError>(())
/// ```
// It is small, so moves are made by copying and never taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Bit `n` of each piece's [`Role`].
    pub(super) planes: [Bitboard; 3],
    /// The rooks that may still castle.
    pub(super) castling: Bitboard,
    pub(super) ours: Bitboard,
    pub(super) theirs: Bitboard,
    pub(super) halfmove_clock: u32,
    /// Half-moves since White's first move was due, which says whose turn it is.
    pub(super) half_moves: u32,
    /// The square just skipped by a pawn, if an enemy pawn attacks it, pinned or not.
    pub(super) skipped: Option<Square>,
    pub(super) our_king: Square,
    pub(super) their_king: Square,

    pub(super) in_check: bool,
    pub(super) chess960: bool,

    // Standard chess never changes these, so its replay does not touch them.
    pub(super) variant: Variant,
    pub(super) checks: [u8; 2],
    pub(super) pockets: [Pocket; 2],
    pub(super) promoted: Bitboard,
}

impl Default for Position {
    /// The standard starting position.
    fn default() -> Position {
        let rank =
            |first: u64, second: u64| Bitboard(first | second << 8 | second << 48 | first << 56);
        Position {
            planes: [rank(0b0011_1100, 0xFF), rank(0b1101_1011, 0), rank(0b1010_1101, 0)],
            ours: Bitboard(0xFFFF),
            theirs: Bitboard(0xFFFF << 48),
            castling: rank(0b1000_0001, 0),
            halfmove_clock: 0,
            half_moves: 0,
            skipped: None,
            our_king: Square::new(File::E, Rank::First),
            their_king: Square::new(File::E, Rank::Eighth),

            in_check: false,
            chess960: false,

            variant: Variant::Standard,
            checks: [0; 2],
            pockets: [Pocket::default(); 2],
            promoted: Bitboard::EMPTY,
        }
    }
}

impl Position {
    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        if self.half_moves.is_multiple_of(2) { Color::White } else { Color::Black }
    }

    /// The number of the move about to be played, from 1.
    #[inline]
    pub fn move_number(&self) -> u32 {
        self.half_moves / 2 + 1
    }

    /// Half-moves since White's first move was due.
    #[inline]
    pub fn half_moves(&self) -> u32 {
        self.half_moves
    }

    /// Half-moves since the last capture or pawn move.
    #[inline]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock
    }

    /// Whether the side to move is in check.
    #[inline]
    pub fn is_check(&self) -> bool {
        self.in_check
    }

    /// Whether the position belongs to a game of Chess960.
    pub fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// The piece on `square`.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = if self.ours.contains(square) { self.turn() } else { !self.turn() };
        Some(Piece { color, role: self.role_at(square)? })
    }

    /// The square of a side's king. In Horde, Atomic and Antichess a side may have none, and then
    /// it means nothing: ask [`Position::squares_of`] there.
    #[inline]
    pub fn king(&self, color: Color) -> Square {
        if color == self.turn() { self.our_king } else { self.their_king }
    }

    /// The position after `mv`, or `None` if that move is not legal here.
    pub fn play(&self, mv: Move) -> Option<Position> {
        self.find_move(mv.from().bit(), Bitboard::ALL, |legal| legal == mv).map(|mv| self.after(mv))
    }

    /// The squares of the pieces of `color` that attack `square`, pinned or not, from a1 to h8.
    ///
    /// ```
    /// use plycheck::{Color, Position};
    ///
    /// let attackers = Position::default().attackers_of("f3".parse()?, Color::White);
    /// assert_eq!(attackers.map(|square| square.to_string()).collect::<Vec<_>>(), ["g1", "e2", "g2"]);
    /// # Ok::<(), plycheck::ParseError>(())
    /// ```
    pub fn attackers_of(
        &self,
        square: Square,
        color: Color,
    ) -> impl Iterator<Item = Square> + use<> {
        self.attackers(square, color, self.occupied())
    }

    /// The squares on which `piece` stands, from a1 to h8.
    ///
    /// ```
    /// use plycheck::{Color, Piece, Position, Role};
    ///
    /// let knight = Piece { color: Color::Black, role: Role::Knight };
    /// assert_eq!(Position::default().squares_of(knight).count(), 2);
    /// ```
    pub fn squares_of(&self, piece: Piece) -> impl Iterator<Item = Square> + use<> {
        self.pieces(piece.color, piece.role)
    }

    /// The kind of piece on `square`.
    #[inline]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        let bit = |plane: usize| u8::from(self.planes[plane].contains(square)) << plane;
        Role::from_bits(bit(0) | bit(1) | bit(2))
    }

    /// The squares of all pieces.
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.ours | self.theirs
    }

    /// The squares of the side to move.
    #[inline]
    pub fn ours(&self) -> Bitboard {
        self.ours
    }

    /// The squares of the side that waits.
    #[inline]
    pub fn theirs(&self) -> Bitboard {
        self.theirs
    }

    /// The squares of one side.
    #[inline]
    pub fn by_color(&self, color: Color) -> Bitboard {
        if color == self.turn() { self.ours } else { self.theirs }
    }

    /// The squares of one kind of piece, of both sides.
    #[inline(always)]
    pub fn by_role(&self, role: Role) -> Bitboard {
        let agrees = |plane: usize| self.planes[plane] ^ !plane_mask(role, plane);
        agrees(0) & agrees(1) & agrees(2)
    }

    /// The squares of one side's pieces of one kind.
    #[inline]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    #[inline]
    pub(super) fn diagonal_sliders(&self) -> Bitboard {
        self.planes[2] & self.planes[0]
    }

    #[inline]
    pub(super) fn straight_sliders(&self) -> Bitboard {
        self.planes[2] & self.planes[1]
    }

    /// The sliders of both sides that would attack `square` on an empty board.
    #[inline(always)]
    pub fn sliders_aimed_at(&self, square: Square) -> Bitboard {
        attacks::on_empty_board(Role::Bishop, square) & self.diagonal_sliders()
            | attacks::on_empty_board(Role::Rook, square) & self.straight_sliders()
    }

    /// The rooks of both sides that may still castle.
    #[inline]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling
    }

    /// The square on which a pawn can be taken en passant, if that capture is legal.
    ///
    /// ```
    /// let position: plycheck::Position = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2".parse()?;
    /// assert_eq!(position.en_passant(), "d6".parse().ok());
    /// # Ok::<(), plycheck::FenError>(())
    /// ```
    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        self.skipped.filter(|&to| self.en_passant_captors(to).has_any())
    }

    /// The square that a pawn has just skipped, if an enemy pawn attacks it, pinned or not.
    ///
    /// ```
    /// let pinned: plycheck::Position = "8/8/8/K2pP2r/8/8/8/7k w - d6 0 2".parse()?;
    /// assert_eq!((pinned.pseudo_legal_en_passant(), pinned.en_passant()), ("d6".parse().ok(), None));
    /// # Ok::<(), plycheck::FenError>(())
    /// ```
    #[inline]
    pub fn pseudo_legal_en_passant(&self) -> Option<Square> {
        self.skipped
    }

    #[inline(never)]
    pub(super) fn en_passant_captors(&self, to: Square) -> Bitboard {
        (attacks::pawn(!self.turn(), to) & self.ours & self.by_role(Role::Pawn))
            .filter(|&from| self.allows(Move::en_passant(from, to)))
            .collect()
    }

    /// Whether a move that its piece can make is legal.
    #[inline]
    pub(super) fn allows(&self, mv: Move) -> bool {
        if self.is_variant() {
            return self.variant_allows(mv);
        }
        self.after(mv).checkers_of_mover().is_empty()
    }

    /// The pieces of `color` that would attack `square` if only `occupied` blocked their lines.
    #[inline(always)]
    pub fn attackers(&self, square: Square, color: Color, occupied: Bitboard) -> Bitboard {
        self.attackers_among(self.by_color(color), square, color, occupied)
    }

    #[inline(always)]
    fn attackers_among(
        &self,
        pieces: Bitboard,
        square: Square,
        color: Color,
        occupied: Bitboard,
    ) -> Bitboard {
        let [low, middle, sliders] = self.planes;
        let leapers = attacks::on_empty_board(Role::Knight, square) & !low
            | attacks::on_empty_board(Role::King, square) & low & middle
            | attacks::pawn(!color, square) & !middle;
        let mut found = leapers & pieces & !sliders;
        // Mostly there is none, so this beats working out what the square sees.
        for slider in self.sliders_aimed_at(square) & pieces {
            let in_the_way = attacks::between(square, slider) & occupied;
            found |= slider.bit() & Bitboard::all_if(in_the_way.is_empty());
        }
        found
    }

    /// The pieces that give check.
    #[inline(never)]
    pub fn checkers(&self) -> Bitboard {
        if self.is_variant() && !self.can_be_checked(self.turn()) {
            return Bitboard::EMPTY;
        }
        self.attackers_among(self.theirs, self.our_king, !self.turn(), self.occupied())
    }

    /// The pieces that attack the king of the side that has just moved: that move was illegal.
    #[inline(never)]
    pub(crate) fn checkers_of_mover(&self) -> Bitboard {
        if self.is_variant() && !self.can_be_checked(!self.turn()) {
            return Bitboard::EMPTY;
        }
        self.attackers_among(self.ours, self.their_king, self.turn(), self.occupied())
    }

    /// The same position with no half-move counted towards the fifty-move rule.
    pub fn without_halfmove_clock(&self) -> Position {
        Position { halfmove_clock: 0, ..*self }
    }

    /// The same position so many moves later in its game.
    pub fn with_later_number(&self, moves: u32) -> Position {
        Position { half_moves: self.half_moves + 2 * moves.min(1 << 20), ..*self }
    }

    /// Whether the two are the same under Article 9.2.3.
    #[inline]
    pub fn repeats(&self, other: &Position) -> bool {
        self.ours == other.ours && self.key() == other.key()
    }

    /// A digest for counting repetitions or for a table of positions. It ignores the counters, tells
    /// the variants apart, and is the same in every release.
    ///
    /// ```
    /// let start = plycheck::Position::default();
    /// let mut position = start;
    /// for san in ["Nf3", "Nf6", "Ng1", "Ng8"] {
    ///     position = position.play(position.parse_move(san)?).unwrap();
    /// }
    /// assert!(position != start && position.key() == start.key());
    /// # Ok::<(), plycheck::MoveError>(())
    /// ```
    // Opening databases store these keys, so the function is part of their file format.
    #[inline(always)]
    pub fn key(&self) -> Key {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        // Rights lie on the back ranks and the en passant square cannot, so they share a word.
        let rights = self.castling | self.en_passant().map_or(Bitboard::EMPTY, Square::bit);
        let [a, b, c] = self.planes.map(|plane| plane.0);
        // The constants are the first hexadecimal digits of pi.
        let first = fold(a ^ 0x243F_6A88_85A3_08D3, b ^ 0x1319_8A2E_0370_7344);
        let second = fold(c ^ 0xA409_3822_299F_31D0, self.ours.0 ^ 0x082E_FA98_EC4E_6C89);
        let state = rights.0 ^ (self.turn() as u64) << 32;
        let variant = if self.is_variant() { self.variant_key() } else { 0 };
        Key(fold(first ^ state, 0x4528_21E6_38D0_1377) ^ second ^ variant)
    }
}

/// Every square if `role` sets its bit in `plane`.
#[inline(always)]
pub(super) fn plane_mask(role: Role, plane: usize) -> Bitboard {
    const MASKS: [[u64; 8]; 3] = {
        let (mut masks, mut i) = ([[0; 8]; 3], 0);
        while i < 3 * 8 {
            masks[i / 8][i % 8] = ((i as u64 % 8) >> (i / 8) & 1).wrapping_neg();
            i += 1;
        }
        masks
    };
    Bitboard(MASKS[plane][role as usize])
}
