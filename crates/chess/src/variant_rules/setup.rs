//! Where a variant's games start, and which arrangements they can go on from.

use std::sync::LazyLock;

use crate::{
    Bitboard, Color, File, Piece, Pocket, Position, Rank, Role, Setup, SetupError, Square, Variant,
    WINNING_CHECKS,
};

impl Position {
    /// The usual start of a game by these rules.
    pub fn start_of(variant: Variant) -> Position {
        static HORDE: LazyLock<Position> = LazyLock::new(horde_start);
        static RACE: LazyLock<Position> = LazyLock::new(race_start);
        let usual = Position { variant, ..Position::default() };
        match variant {
            Variant::Horde => *HORDE,
            Variant::RacingKings => *RACE,
            Variant::Antichess => Position { castling: Bitboard::EMPTY, ..usual },
            _ => usual,
        }
    }

    /// Whether it is the usual start of its game, with nothing to say in a FEN.
    pub fn is_usual_start(&self) -> bool {
        *self == Position::start_of(self.variant)
    }

    /// Whether the game has these kings and pawns.
    pub(crate) fn validate_pieces(&self) -> Result<(), SetupError> {
        let mut misplaced = self.by_role(Role::Pawn) & Bitboard::BACK_RANKS;
        let kings = |color| self.pieces(color, Role::King).len();
        // Lichess's horde is White's, and was Black's at first.
        let horde = if kings(Color::Black) == 0 { Color::Black } else { Color::White };
        for color in Color::ALL {
            let fits = match self.variant {
                Variant::Antichess => true,
                Variant::Horde => kings(color) == u32::from(color != horde),
                Variant::Atomic if color == self.turn() => kings(color) <= 1,
                _ => kings(color) == 1,
            };
            if !fits {
                return Err(SetupError::Kings(color, kings(color)));
            }
        }
        if self.variant == Variant::Horde {
            misplaced &= !(self.by_color(horde) & Bitboard::rank(horde.relative_rank(Rank::First)));
        } else if self.variant == Variant::RacingKings {
            misplaced = self.by_role(Role::Pawn);
        }
        misplaced.first().map_or(Ok(()), |square| Err(SetupError::MisplacedPawn(square)))
    }

    /// Whether the last move can have been made by the variant's rules.
    pub(crate) fn validate_variant(&self) -> Result<(), SetupError> {
        let held = self.pockets.iter().flat_map(|pocket| pocket.contents()).map(|(_, count)| count);
        let was_over = match self.variant {
            Variant::Crazyhouse
                if held.sum::<u32>() + self.occupied().len() - 2 > Pocket::MOST_PIECES =>
            {
                return Err(SetupError::TooManyPieces);
            }
            Variant::RacingKings if self.in_check => return Err(SetupError::CheckInRace),
            Variant::ThreeCheck => self.checks_given(self.turn()) >= WINNING_CHECKS,
            Variant::KingOfTheHill => self.with_turn_passed(false).variant_ending().is_some(),
            Variant::Horde | Variant::Antichess => self.theirs.is_empty(),
            _ => false,
        };
        if was_over { Err(SetupError::AlreadyOver(!self.turn())) } else { Ok(()) }
    }
}

fn horde_start() -> Position {
    const PAWNS: Bitboard = Bitboard(0x66_FFFF_FFFF);
    let (usual, mut setup) = (Position::default(), Setup::empty());
    for square in usual.by_color(Color::Black) {
        setup.board[square.index()] = usual.piece_at(square);
    }
    for square in PAWNS {
        setup.board[square.index()] = Some(Piece { color: Color::White, role: Role::Pawn });
    }
    let castling = usual.pieces(Color::Black, Role::Rook);
    Setup { variant: Variant::Horde, castling, ..setup }.validate().unwrap_or_default()
}

fn race_start() -> Position {
    let mut setup = Setup { variant: Variant::RacingKings, ..Setup::empty() };
    for (rank, outer) in [(Rank::First, Role::Queen), (Rank::Second, Role::King)] {
        for (place, role) in [outer, Role::Rook, Role::Bishop, Role::Knight].into_iter().enumerate()
        {
            for color in Color::ALL {
                let square = Square::new(File::ALL[color.pick(7 - place, place)], rank);
                setup.board[square.index()] = Some(Piece { color, role });
            }
        }
    }
    setup.validate().unwrap_or_default()
}
