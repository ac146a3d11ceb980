//! The small notations inside a query's quotes: pieces on squares, material, positions and moves.

use std::ops::RangeInclusive;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{anychar, char, one_of};
use nom::combinator::{all_consuming, opt, success, verify};
use nom::multi::many0;
use nom::sequence::preceded;
use plycheck_chess::notation::{Fen, Language, Shape, written};
use plycheck_chess::{Bitboard, Color, File, Piece, Position, Rank, Role, Variant};
use plycheck_pgn::game::Game;
use plycheck_pgn::internal::FromMovetext;

use crate::error::QueryErrorKind;
use crate::logic::Logic;
use crate::position_test::{MovePattern, PieceOn, PieceSet, PositionTest, holdings, rights};

type Scanned<'a, T> = nom::IResult<&'a str, T, ()>;

fn role(letter: char) -> Option<Role> {
    Role::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_uppercase())
}

fn piece(letter: char) -> Option<Piece> {
    let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
    Some(Piece { color, role: role(letter)? })
}

/// A file, a rank or both, as numbers from 0.
fn corner(input: &str) -> Scanned<'_, (Option<usize>, Option<usize>)> {
    let file = one_of("abcdefgh").map(|letter| letter as usize - 'a' as usize);
    let rank = one_of("12345678").map(|digit| digit as usize - '1' as usize);
    (opt(file), opt(rank)).parse(input)
}

/// The lines from one to the other. With neither it is all eight, and with only one, none.
fn between(first: Option<usize>, second: Option<usize>) -> Option<RangeInclusive<usize>> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first.min(second)..=first.max(second)),
        (None, None) => Some(0..=7),
        _ => None,
    }
}

/// `d5`, `d`, `5`, `a1-c2`, `a-c`, `5-7`, or nothing for the whole board.
fn area(input: &str) -> Scanned<'_, Bitboard> {
    let corners = (corner, opt(preceded(char('-'), verify(corner, |far| *far != (None, None)))));
    let mut rectangle = corners.map_opt(|(first, second)| {
        let second = second.unwrap_or(first);
        let files = File::ALL[between(first.0, second.0)?].iter().copied().map(Bitboard::file);
        let ranks = Rank::ALL[between(first.1, second.1)?].iter().copied().map(Bitboard::rank);
        let union = |all, line| all | line;
        Some(files.fold(Bitboard::EMPTY, union) & ranks.fold(Bitboard::EMPTY, union))
    });
    rectangle.parse(input)
}

/// The words of `on` and `count`. A mistake comes with the word that it is in.
pub(crate) fn piece_words(text: &str) -> Result<Vec<PieceOn>, (&str, QueryErrorKind)> {
    let mut kinds = Vec::new();
    for word in text.split([' ', '\t', '\n', '\r', ',']).filter(|word| !word.is_empty()) {
        let read = all_consuming((anychar.map_opt(piece), area)).parse(word);
        let (_, (piece, squares)) =
            read.map_err(|_| (word, QueryErrorKind::PieceWord(word.into())))?;
        kinds.push(PieceOn { piece, squares });
    }
    if kinds.is_empty() { Err((text, QueryErrorKind::PieceWord(text.into()))) } else { Ok(kinds) }
}

/// A balance of material, such as `KRPvKR`, where `P*` is any number of pawns.
#[derive(Clone, Debug)]
pub(crate) struct Material(pub(crate) Logic<PositionTest>);

impl FromStr for Material {
    type Err = QueryErrorKind;

    fn from_str(text: &str) -> Result<Material, QueryErrorKind> {
        let side = || {
            let is_open = alt((char('*').map(|_| true), success(false)));
            many0((anychar::<_, ()>.map_opt(role), is_open))
        };
        let letters: String = text.split_whitespace().collect();
        let (_, (white, _, black)) = all_consuming((side(), one_of("vV"), side()))
            .parse(letters.as_str())
            .map_err(|_| QueryErrorKind::Material)?;
        let mut counts = Vec::new();
        // Naming the king is optional. Queens and bishops rule most positions out soonest.
        for role in [Role::Queen, Role::Bishop, Role::Knight, Role::Rook, Role::Pawn] {
            for (color, named) in [(Color::White, &white), (Color::Black, &black)] {
                let least = named.iter().filter(|&&named| named == (role, false)).count() as u32;
                let most = if named.contains(&(role, true)) { u32::MAX } else { least };
                let kind = PieceOn { piece: Piece { color, role }, squares: Bitboard::ALL };
                counts.push(Logic::Test(PositionTest::Count(PieceSet::of([kind]), least..=most)));
            }
        }
        Ok(Material(Logic::all(counts)))
    }
}

/// How the moves and FENs in a selection are read.
#[derive(Clone, Copy)]
pub(crate) struct Notation {
    pub language: Language,
    /// The one that the selection names, if it names one.
    pub variant: Variant,
}

/// A FEN, or the position after some moves from the start.
fn position(text: &str, notation: Notation) -> Result<Position, QueryErrorKind> {
    if is_fen(text) {
        let read = match notation.variant {
            Variant::Standard => text.parse(),
            variant => Position::from_fen(text, variant),
        };
        return read.map_err(QueryErrorKind::Fen);
    }
    let game = Game::from_moves(Position::start_of(notation.variant), text, notation.language)
        .map_err(|error| QueryErrorKind::Moves(error.to_string()))?;
    Ok(*game.position(game.end_of(Game::START)))
}

fn is_fen(text: &str) -> bool {
    text.matches('/').count() > 2
}

fn exactly(roles: &[Role], standing: impl Fn(Color, Role) -> Bitboard) -> Logic<PositionTest> {
    let pieces = roles.iter().flat_map(|&role| Color::ALL.map(|color| Piece { color, role }));
    Logic::all(pieces.map(|piece| {
        let squares = standing(piece.color, piece.role);
        Logic::Test(PositionTest::Exactly(PieceOn { piece, squares }))
    }))
}

/// The same position under Article 9.2.3.
pub(crate) fn same_as(position: &Position) -> Logic<PositionTest> {
    let on_board = [
        exactly(&Role::ALL, |color, role| position.pieces(color, role)),
        Logic::Test(PositionTest::Turn(position.turn())),
        Logic::Test(PositionTest::Rights(rights(position))),
    ];
    let held =
        position.is_variant().then(|| PositionTest::Holds(position.variant(), holdings(position)));
    Logic::all(on_board.into_iter().chain(held.map(Logic::Test)))
}

/// The argument of `position`. A FEN's first field alone leaves the side to move and rights open.
pub(crate) fn whole_position(
    text: &str,
    notation: Notation,
) -> Result<Logic<PositionTest>, QueryErrorKind> {
    if is_fen(text) && text.split_whitespace().count() == 1 {
        return placed(&Role::ALL, text);
    }
    position(text, notation).map(|position| same_as(&position))
}

/// The argument of `pawns`. A FEN needs no kings here.
pub(crate) fn pawns(text: &str, notation: Notation) -> Result<Logic<PositionTest>, QueryErrorKind> {
    if is_fen(text) {
        return placed(&[Role::Pawn], text);
    }
    let position = position(text, notation)?;
    Ok(exactly(&[Role::Pawn], |color, role| position.pieces(color, role)))
}

fn placed(roles: &[Role], fen: &str) -> Result<Logic<PositionTest>, QueryErrorKind> {
    let placement = fen.split_whitespace().next().unwrap_or_default();
    let setup = Fen::placement(placement.as_bytes()).map_err(QueryErrorKind::Fen)?;
    Ok(exactly(roles, |color, role| setup.squares_of(color, role)))
}

pub(crate) fn move_pattern(text: &str, language: Language) -> Result<MovePattern, QueryErrorKind> {
    let bare = text.trim().trim_end_matches(['!', '?']);
    match written::written(language, bare.as_bytes()) {
        // A pattern is held against the position after a move, which has lost the victim.
        Ok((b"", written)) if written.shape != Shape::Described => Ok(MovePattern::new(written)),
        _ => Err(QueryErrorKind::Move(text.into())),
    }
}
