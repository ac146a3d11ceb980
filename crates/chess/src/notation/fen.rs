//! Forsyth-Edwards Notation, with X-FEN and Shredder castling rights.

use std::str::FromStr;

use nom::Parser;
use nom::bytes::complete::take_till1;
use nom::character::complete::u32 as number;
use nom::combinator::{all_consuming, iterator};

use super::typography::{blank, dash, skip_blanks};
use super::variant_fen::{checks_given, implied_variant, pockets, split_pockets};
use super::written::square;
use super::{Parsed, count};
use crate::{
    Bitboard, Color, File, Piece, Pocket, Position, Rank, Role, Setup, SetupError, Square, Variant,
    Wing,
};

/// Why a FEN is unreadable, or describes a position that cannot be played from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FenError(String);

impl FenError {
    /// The whole sentence.
    pub fn sentence(&self) -> String {
        format!("the FEN cannot be played from: {self}")
    }
}

impl From<SetupError> for FenError {
    fn from(error: SetupError) -> FenError {
        FenError(match error {
            SetupError::Kings(color, 0) => format!("{color} has no king"),
            SetupError::Kings(color, kings) => format!("{color} has {}", count(kings, "king")),
            SetupError::MisplacedPawn(square) => format!("a pawn cannot stand on {square}"),
            SetupError::TooManyPieces => {
                format!("it has more than {} pieces beside the kings", Pocket::MOST_PIECES)
            }
            SetupError::CheckInRace => "a king is in check, which Racing Kings never allows".into(),
            SetupError::AlreadyOver(side) => format!("the game was over before {side}'s last move"),
            SetupError::WaitingSideInCheck { side, attacker } => {
                format!("{side} is in check from {attacker}, but it is {}'s move", !side)
            }
        })
    }
}

/// A FEN that has been read.
pub struct Fen {
    /// The position.
    pub position: Position,
    /// Whether it gave a usable move number.
    pub numbered: bool,
    /// Whether it claimed a castling right that king and rook cannot have.
    pub void_castling: bool,
}

fn field(input: &[u8]) -> Parsed<'_, &[u8]> {
    let input = skip_blanks(input);
    let (_, word) = take_till1(|byte: u8| byte <= b' ').parse(input)?;
    let length = (1..word.len()).find(|&at| blank(&word[at..]).is_ok()).unwrap_or(word.len());
    Ok((&input[length..], &input[..length]))
}

fn unreadable(what: &str, text: &[u8]) -> FenError {
    let shown = String::from_utf8_lossy(&text[..text.len().min(20)]);
    FenError(format!("`{shown}` is not {what}"))
}

impl Fen {
    /// Reads the first field alone, whose pieces need not make a position.
    pub fn placement(field: &[u8]) -> Result<Setup, FenError> {
        let mut setup =
            Setup { variant: implied_variant(field).unwrap_or_default(), ..Setup::empty() };
        place_pieces(&mut setup, field).map(|()| setup)
    }

    /// Reads a FEN of standard chess whose fields after the side to move may be missing.
    pub fn parse(text: &[u8], chess960: bool) -> Result<Fen, FenError> {
        Fen::parse_as(text, Variant::Standard, chess960)
    }

    /// The same for any game.
    pub fn parse_as(text: &[u8], variant: Variant, chess960: bool) -> Result<Fen, FenError> {
        Fen::read(text, variant, chess960).map_err(|error| match implied_variant(text) {
            Some(other) if other != variant => {
                FenError(format!("it is a FEN of {other}, and this game is {}", variant.in_words()))
            }
            _ => error,
        })
    }

    /// The same where nothing says whether it is Chess960. Castling flags that all hold only there
    /// make it that.
    pub fn parse_unlabelled(text: &[u8], variant: Variant) -> Result<Fen, FenError> {
        let usual = Fen::parse_as(text, variant, false)?;
        let chess960 = usual.void_castling.then(|| Fen::read(text, variant, true).ok());
        Ok(chess960.flatten().filter(|fen| !fen.void_castling).unwrap_or(usual))
    }

    fn read(text: &[u8], variant: Variant, chess960: bool) -> Result<Fen, FenError> {
        let mut setup = Setup { chess960, variant, ..Setup::empty() };
        // The checks stand before the counters or after them.
        let is_checks = |field: &&[u8]| variant == Variant::ThreeCheck && field.contains(&b'+');
        if let Some(checks) = iterator(text, field).find(is_checks) {
            let error = || unreadable("a count of checks, such as 3+3 or +0+0", checks);
            setup.checks = checks_given(checks).ok_or_else(error)?;
        }
        let mut fields = iterator(text, field).filter(|field| !is_checks(field)).fuse();
        place_pieces(&mut setup, fields.next().ok_or(FenError("it is empty".into()))?)?;
        setup.turn = match fields.next() {
            Some(b"w" | b"W") => Color::White,
            Some(b"b" | b"B") => Color::Black,
            Some(other) => return Err(unreadable("a side to move (w or b)", other)),
            None => return Err(FenError("it does not say whose move it is (w or b)".into())),
        };
        let given = |field: &&[u8]| all_consuming(dash).parse(field).is_err();
        let flags = fields.next().filter(given).filter(|_| variant.has_castling());
        let void_castling = !grant_castling(&mut setup, flags.unwrap_or(b""))?;
        if let Some(text) = fields.next().filter(given) {
            let parsed = all_consuming(square).parse(text);
            setup.en_passant =
                Some(parsed.map_err(|_| unreadable("an en passant square", text))?.1);
        }
        let mut counter = |what| match fields.next().filter(given) {
            None => Ok(0),
            Some(text) => all_consuming(number::<_, ()>)
                .parse(text)
                .map(|(_, number)| number)
                .map_err(|_| unreadable(what, text)),
        };
        setup.halfmove_clock = counter("a half-move clock")?;
        setup.move_number = counter("a move number")?;
        if let Some(extra) = fields.next() {
            return Err(unreadable("part of a FEN, which has six fields", extra));
        }
        Ok(Fen { position: setup.validate()?, numbered: setup.move_number > 0, void_castling })
    }
}

fn place_pieces(setup: &mut Setup, mut placement: &[u8]) -> Result<(), FenError> {
    let has_pockets = setup.variant == Variant::Crazyhouse;
    if has_pockets {
        let held;
        (placement, held) = split_pockets(placement);
        let error = |byte| unreadable("a piece for a pocket (QRBNP)", &[byte]);
        setup.pockets = pockets(held).map_err(error)?;
    }
    let rows = || placement.strip_suffix(b"/").unwrap_or(placement).split(|&byte| byte == b'/');
    if rows().count() != 8 {
        return Err(FenError(format!("it has {}, not 8", count(rows().count(), "rank"))));
    }
    for (row, rank) in rows().zip(Rank::ALL.into_iter().rev()) {
        let mut width = 0;
        let mut bytes = row.iter().copied().peekable();
        while let Some(byte) = bytes.next() {
            if let b'1'..=b'9' = byte {
                width += usize::from(byte - b'0');
                continue;
            }
            let letter = char::from(byte.to_ascii_uppercase());
            let role = Role::ALL.into_iter().find(|role| role.letter() == letter);
            let role = role.ok_or_else(|| unreadable("a piece letter (KQRBNP)", &[byte]))?;
            let color = if byte.is_ascii_uppercase() { Color::White } else { Color::Black };
            if let Some(&file) = File::ALL.get(width) {
                let square = Square::new(file, rank);
                setup.board[square.index()] = Some(Piece { color, role });
                if has_pockets
                    && Role::PROMOTIONS.contains(&role)
                    && bytes.next_if_eq(&b'~').is_some()
                {
                    setup.promoted |= square.bit();
                }
            }
            width += 1;
        }
        if width != 8 {
            return Err(FenError(format!(
                "rank {} has {}, not 8",
                rank.digit(),
                count(width, "square")
            )));
        }
    }
    Ok(())
}

/// Grants each right whose king and rook are in place, and says whether all were.
fn grant_castling(setup: &mut Setup, flags: &[u8]) -> Result<bool, FenError> {
    let file_of =
        |flag: u8| File::ALL.get(usize::from(flag.to_ascii_lowercase().wrapping_sub(b'a')));
    if flags.iter().any(|&flag| file_of(flag).is_none() && !b"KQkq-".contains(&flag)) {
        return Err(unreadable("a set of castling rights", flags));
    }
    setup.chess960 = setup.chess960
        || flags.iter().any(|&flag| file_of(flag).is_some())
        || (!flags.is_empty() && setup.is_shuffled_start());
    let mut all_granted = true;
    for &flag in flags.iter().filter(|&&flag| flag != b'-') {
        let color = if flag.is_ascii_uppercase() { Color::White } else { Color::Black };
        let home = Bitboard::rank(color.relative_rank(Rank::First));
        let rooks = setup.squares_of(color, Role::Rook) & home;
        let granted = (setup.squares_of(color, Role::King) & home).first().and_then(|king| {
            let wing = if flag.eq_ignore_ascii_case(&b'k') { Wing::King } else { Wing::Queen };
            let rook = match file_of(flag) {
                Some(&file) => (rooks & Bitboard::file(file)).first(),
                None if setup.chess960 => outermost(rooks, king, wing),
                None => {
                    (rooks & wing.corner(color).bit()).first().filter(|_| king.file() == File::E)
                }
            }?;
            let taken = |other| other != rook && Wing::of(king, other) == Wing::of(king, rook);
            (!(setup.castling & home).any(taken)).then_some(rook)
        });
        all_granted &= granted.is_some();
        setup.castling |= granted.into_iter().collect();
    }
    Ok(all_granted)
}

/// The rook that `K` or `Q` stands for in X-FEN.
pub(super) fn outermost(rooks: Bitboard, king: Square, wing: Wing) -> Option<Square> {
    rooks.filter(|&rook| Wing::of(king, rook) == wing).max_by_key(|&rook| king.distance(rook))
}

impl Position {
    /// Reads a FEN of `variant`. Pockets may stand in brackets or as a ninth rank, and checks as
    /// `3+3` or `+0+0`.
    ///
    /// ```
    /// use plycheck::{Position, Variant};
    ///
    /// let position = Position::from_fen("8/8/8/3p4/4P3/8/8/8 w - - 0 1", Variant::Antichess)?;
    /// assert_eq!(position.legal_moves().len(), 1);
    /// # Ok::<(), plycheck::FenError>(())
    /// ```
    ///
    /// # Errors
    /// If it is unreadable, or no game of that variant can go on from it.
    pub fn from_fen(text: &str, variant: Variant) -> Result<Position, FenError> {
        Fen::parse_unlabelled(text.as_bytes(), variant).map(|fen| fen.position)
    }
}

impl FromStr for Position {
    type Err = FenError;

    /// Reads a FEN. The counters may be missing. Castling flags that all hold only in Chess960 make
    /// it that, and others that cannot hold are dropped. Pockets make it Crazyhouse, and a count of
    /// checks Three-check.
    fn from_str(text: &str) -> Result<Position, FenError> {
        Position::from_fen(text, implied_variant(text.as_bytes()).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chess960_position_keeps_its_castling_when_its_fen_is_read_back() {
        for number in 0..960 {
            let start = Position::chess960(number).unwrap();
            let after = start.play(start.parse_move("e4").unwrap()).unwrap();
            assert_eq!(after.fen().parse::<Position>().unwrap().key(), after.key(), "{number}");
        }
        let stale: Position = "r3k2r/8/8/8/8/8/8/R4RK1 w KQkq - 0 1".parse().unwrap();
        assert_eq!(stale.fen(), "r3k2r/8/8/8/8/8/8/R4RK1 w kq - 0 1");
    }

    #[test]
    fn a_bad_fen_is_refused_with_its_fault() {
        for (fen, fault) in [
            ("", "it is empty"),
            ("8/8/8/8/8/8/8 w", "it has 7 ranks, not 8"),
            ("k7/8/8/8/8/8/8/8/RNBQKBNR w", "it has 9 ranks, not 8"),
            ("k7/9/8/8/8/8/8/K7 w", "rank 7 has 9 squares, not 8"),
            ("k7/8/8/8/8/8/8/K7", "it does not say whose move it is (w or b)"),
            ("k7/8/8/8/8/8/8/8 w", "White has no king"),
            ("kk6/8/8/8/8/8/8/K7 w", "Black has 2 kings"),
            ("k6P/8/8/8/8/8/8/K7 w", "a pawn cannot stand on h8"),
            ("k7/8/8/8/8/8/8/K7 w - e9", "`e9` is not an en passant square"),
            ("k7/8/8/8/8/8/8/K7 w - - x 1", "`x` is not a half-move clock"),
            ("k6R/8/8/8/8/8/8/K7 w", "Black is in check from h8, but it is White's move"),
        ] {
            assert_eq!(fen.parse::<Position>().unwrap_err().to_string(), fault);
        }
    }
}
