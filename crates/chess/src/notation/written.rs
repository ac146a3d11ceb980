//! The syntax of one move, in SAN or any of the forms that people use in its place.

use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::one_of;
use nom::combinator::{not, opt, peek, value};
use nom::sequence::{delimited, preceded, terminated};

use super::description::{Description, Designation, Place};
use super::descriptive::{check_word, descriptive};
use super::typography::{any_of, capture_mark, dash, rank_digit as rank, word_end};
use super::written_move::{CAPTURE_MARK, CheckMark, HINTED, NONSTANDARD, Shape, WrittenMove};
use super::{Language, NO_MATCH, ParseError, Parsed};
use crate::{File, Rank, Role, Square, Wing};

/// One move, with its check sign but without `!` or `?`.
pub fn written(language: Language, input: &[u8]) -> Parsed<'_, WrittenMove> {
    let signed = |parsed| with_signs(input, parsed);
    let algebraic = alt((
        castling,
        null,
        |input| unlettered(language, input),
        |input| lettered(language, input),
        |input| two_files(language, input),
        |input| drop(language, input),
    ))
    .parse(input);
    let in_descriptive = |_| match language {
        Language::English => descriptive(input).and_then(signed),
        _ => Err(NO_MATCH),
    };
    algebraic
        .and_then(signed)
        .or_else(in_descriptive)
        .or_else(|_| described_capture(language, input).and_then(signed))
}

/// Adds the signs that follow `mv`, which was read from the start of `input`.
fn with_signs<'a>(
    input: &'a [u8],
    (rest, mut mv): (&'a [u8], WrittenMove),
) -> Parsed<'a, WrittenMove> {
    let is_described = mv.shape == Shape::Described;
    let en_passant = |input: &'a [u8]| {
        let attached = input.strip_prefix(b" ").filter(|_| is_described).unwrap_or(input);
        match en_passant_suffix(attached) {
            Ok((rest, ())) if mv.may_be_en_passant() => rest,
            _ => input,
        }
    };
    let in_words = |input| if is_described { check_word(input) } else { Err(NO_MATCH) };
    let (rest, check) = opt(alt((check_mark, in_words))).parse(en_passant(rest))?;
    let (rest, ()) = match check {
        // A check sign closes the word, as in `Qh5+g6`.
        Some(_) => (en_passant(rest), ()),
        None if glued_novelty(rest).is_ok() => (rest, ()),
        None => word_end(rest)?,
    };
    mv.check = check.unwrap_or(CheckMark::None);
    let is_san = matches!(mv.shape, Shape::Piece | Shape::Castling(_) | Shape::Drop);
    // Programs are split between `P@e4` and `@e4`.
    let strict = &mv.to_string()[usize::from(input.starts_with(b"@"))..];
    if !is_san || strict.as_bytes() != &input[..input.len() - rest.len()] {
        mv.style |= NONSTANDARD;
    }
    Ok((rest, mv.prepared()))
}

/// The `N` or `TN` of a new move, written straight after it.
pub fn glued_novelty(input: &[u8]) -> Parsed<'_, ()> {
    preceded(any_of(&[b"N", b"TN"]), word_end).parse(input)
}

fn null(input: &[u8]) -> Parsed<'_, WrittenMove> {
    value(WrittenMove::NULL, alt((terminated(tag("--"), not(one_of("-+"))), tag("Z0"))))
        .parse(input)
}

/// `N@f3`, `P@e4` or `@e4`.
fn drop(language: Language, input: &[u8]) -> Parsed<'_, WrittenMove> {
    let pawn = alt((tag("P@"), tag("p@"), tag("@")));
    let lettered = terminated(|input| piece(language, input), tag("@"));
    let (rest, (role, to)) = (alt((lettered, value(Role::Pawn, pawn))), square).parse(input)?;
    Ok((rest, WrittenMove::new(Shape::Drop, role, to)))
}

fn castling(input: &[u8]) -> Parsed<'_, WrittenMove> {
    // The last two are the Cyrillic O in UTF-8 and in Windows-1251.
    let circle = || any_of(&[b"O", b"0", b"o", b"\xD0\x9E", b"\xCE"]);
    let dashed = (circle(), dash, circle(), opt((dash, circle()))).map(|(.., long)| long.is_some());
    let bare = (tag("OO"), opt(tag("O"))).map(|(_, long)| long.is_some());
    let further = || (tag(" "), dash, tag(" O"));
    let spaced = (tag("O"), further(), opt(further())).map(|(.., long)| long.is_some());
    let (rest, long) = alt((dashed, bare, spaced)).parse(input)?;
    let wing = if long { Wing::Queen } else { Wing::King };
    Ok((rest, WrittenMove { shape: Shape::Castling(wing), ..WrittenMove::NULL }))
}

/// A pawn move or a pair of squares. It is tried first, so `bc4` is never a bishop's move.
fn unlettered(language: Language, input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, mut mv) = route(Role::Pawn, input)?;
    match (mv.from_file, mv.from_rank) {
        (Some(_), Some(_)) => mv.shape = Shape::Squares,
        (Some(file), None) if file.distance(mv.to.file()) == 1 => {}
        // `exf5` miswritten as `exg5` is still a pawn's move, unless the letter can be a piece.
        (Some(_), None) if language.piece(input).is_err() => {}
        (None, None) if !mv.has_capture_mark() => mv.from_file = Some(mv.to.file()),
        _ => return Err(NO_MATCH),
    }
    if !mv.must_promote() && glued_novelty(rest).is_ok() {
        return Ok((rest, mv));
    }
    let (rest, mv) = with_colon(rest, mv);
    let (rest, promotion) = opt(|input| promotion(language, input)).parse(rest)?;
    Ok(with_colon(rest, WrittenMove { promotion, ..mv }))
}

/// Takes the colon that German writers put after a capture: `Lf3:`, `de5:`.
fn with_colon(input: &[u8], mv: WrittenMove) -> (&[u8], WrittenMove) {
    let is_pawns_step = mv.role == Role::Pawn && mv.from_file == Some(mv.to.file());
    match input {
        [b':', rest @ ..] if !mv.has_capture_mark() && !is_pawns_step => {
            (rest, WrittenMove { style: mv.style | CAPTURE_MARK, ..mv })
        }
        _ => (input, mv),
    }
}

/// A capture that names its victim, or only the file where it lands: `cxN`, `BxRd7`, `Rxd`.
fn described_capture(language: Language, input: &[u8]) -> Parsed<'_, WrittenMove> {
    let place =
        || (opt(file), opt(rank)).map(|(file, rank)| Place { file, rank, ..Place::default() });
    let by_letter =
        |input| alt((|input| piece(language, input), |input| language.pawn(input))).parse(input);
    let named = |role, place| Designation { role, place, wing: None };
    let by_file = file.map(|file| Place { file: Some(file), ..Place::default() });
    let mut of_pawn = terminated(by_file, capture_mark).map(|place| named(Some(Role::Pawn), place));
    let mut of_piece = terminated((by_letter, place()), capture_mark)
        .map(|(role, place)| named(Some(role), place));
    // A small letter after the `x` is a file.
    let victim = opt(preceded(not(file), preceded(not(one_of("nqrk")), by_letter)));
    let mut target = (victim, place()).map(|(role, place)| named(role, place));
    let (rest, mover, target) = [of_pawn.parse(input), of_piece.parse(input)]
        .into_iter()
        .flatten()
        .find_map(|(rest, mover)| {
            let (rest, target) = target.parse(rest).ok()?;
            let Place { file, rank, .. } = target.place;
            // `Pxe5` is a knight's move in Dutch, so a pawn has to name its victim.
            let is_told = match target.role {
                Some(_) => file.is_some() || rank.is_none(),
                None => file.is_some() && rank.is_none() && mover.role != Some(Role::Pawn),
            };
            is_told.then_some((rest, mover, target))
        })
        .ok_or(NO_MATCH)?;
    let mv = WrittenMove::described(Description { mover, target, ..Description::default() }, true);
    let (rest, promotion) = match mv.role {
        Role::Pawn => opt(|input| promotion(language, input)).parse(rest)?,
        _ => (rest, None),
    };
    Ok((rest, WrittenMove { promotion, ..mv }))
}

/// `ed` or `exd`.
fn two_files(language: Language, input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, (from, capture, to)) = (file, opt(capture_mark), file).parse(input)?;
    // A capital tells `edQ` from a word such as `den`.
    let is_word = rest.first().is_some_and(u8::is_ascii_lowercase);
    if from.distance(to) != 1 || is_word || !input[..input.len() - rest.len()].is_ascii() {
        return Err(NO_MATCH);
    }
    let style = CAPTURE_MARK * u8::from(capture.is_some());
    let mv = WrittenMove::new(Shape::Files, Role::Pawn, Square::new(to, Rank::Fourth));
    let (rest, mv) = with_colon(rest, WrittenMove { from_file: Some(from), style, ..mv });
    let (rest, promotion) = opt(|input| promotion(language, input)).parse(rest)?;
    Ok((rest, WrittenMove { promotion, ..mv }))
}

fn lettered(language: Language, input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, role) = piece(language, input)?;
    if role == Role::Pawn {
        return unlettered(language, rest);
    }
    let (rest, mut mv) = route(role, rest).map(|(rest, mv)| with_colon(rest, mv))?;
    let (rest, promotion) = opt(preceded(tag("="), |input| piece(language, input))).parse(rest)?;
    if mv.from_file.is_some() || mv.from_rank.is_some() {
        mv.style |= HINTED;
    }
    Ok((rest, WrittenMove { promotion, ..mv }))
}

/// Where from, if that is given, and where to.
fn route(role: Role, input: &[u8]) -> Parsed<'_, WrittenMove> {
    let link = opt(alt((value(true, capture_mark), value(false, dash))));
    let full = (opt(file), opt(rank), link, square);
    let (rest, (from_file, from_rank, captures, to)) =
        alt((full, square.map(|to| (None, None, None, to)))).parse(input)?;
    let style = CAPTURE_MARK * u8::from(captures == Some(true));
    Ok((
        rest,
        WrittenMove { from_file, from_rank, style, ..WrittenMove::new(Shape::Piece, role, to) },
    ))
}

fn promotion(language: Language, input: &[u8]) -> Parsed<'_, Role> {
    let local = |input| piece(language, input);
    // Coordinates come from programs, which write `e7e8q` in every language.
    let english =
        |input| preceded(peek(one_of("qrbn")), |i| Language::English.piece(i)).parse(input);
    alt((
        delimited(tag("("), local, tag(")")),
        preceded(one_of("=/"), local),
        terminated(alt((english, local)), word_end),
    ))
    .parse(input)
}

fn piece(language: Language, input: &[u8]) -> Parsed<'_, Role> {
    const FIGURINES: [Role; 6] =
        [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
    match input {
        // U+2654 to U+265F, perhaps followed by a variation selector.
        [0xE2, 0x99, code @ 0x94..=0x9F, rest @ ..] => {
            let (rest, _) = opt(any_of(&[b"\xEF\xB8\x8E", b"\xEF\xB8\x8F"])).parse(rest)?;
            Ok((rest, FIGURINES[usize::from(code - 0x94) % 6]))
        }
        _ => language.piece(input),
    }
}

/// `e.p.` in its various spellings.
pub fn en_passant_suffix(input: &[u8]) -> Parsed<'_, ()> {
    let suffix = any_of(&[b"e.p.", b"e. p.", b"e.p", b"ep.", b"ep", b"(e.p.)", b"(ep)"]);
    terminated(suffix, word_end).parse(input)
}

fn check_mark(input: &[u8]) -> Parsed<'_, CheckMark> {
    // In `Nf3+-` and `Nf3+=` the plus opens an assessment.
    let plus = || terminated(tag("+"), not(alt((dash, value((), one_of("=/"))))));
    alt((
        value(CheckMark::Mate, (opt(tag("+")), any_of(&[b"#", b"\xE2\x80\xA1"]))),
        value(CheckMark::Check, (plus(), opt(plus()))),
        value(CheckMark::Check, any_of(&[b"\xE2\x80\xA0", b"\x86"])),
    ))
    .parse(input)
}

/// A square, such as `e4`.
pub fn square(input: &[u8]) -> Parsed<'_, Square> {
    (file, rank).map(|(file, rank)| Square::new(file, rank)).parse(input)
}

pub(super) fn file(input: &[u8]) -> Parsed<'_, File> {
    match input {
        [letter @ b'a'..=b'h', rest @ ..] => Ok((rest, File::ALL[usize::from(letter - b'a')])),
        // The Cyrillic letters that look the same.
        [0xD0, 0xB0, rest @ ..] => Ok((rest, File::A)),
        [0xD1, 0x81, rest @ ..] => Ok((rest, File::C)),
        [0xD0, 0xB5, rest @ ..] => Ok((rest, File::E)),
        _ => Err(NO_MATCH),
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Square, ParseError> {
        match square(text.to_ascii_lowercase().as_bytes()) {
            Ok(([], square)) => Ok(square),
            _ => Err(ParseError(format!("`{text}` is not a square; they run from a1 to h8"))),
        }
    }
}
