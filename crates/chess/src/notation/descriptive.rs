//! The syntax of English descriptive notation: `P-K4`, `QKt-Q2`, `BxNPch`, `R(1)-Qsq`, `Castles KR`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::combinator::{not, opt, peek, value};
use nom::sequence::{delimited, preceded, terminated};

use super::description::{Description, Designation, Place};
use super::typography::{any_of, capture_mark, dash, rank_digit, word_end};
use super::{CheckMark, Parsed, WrittenMove};
use crate::{File, Rank, Role, Wing};

/// One move without its check sign.
pub(super) fn descriptive(input: &[u8]) -> Parsed<'_, WrittenMove> {
    alt((castles, piece_move)).parse(input)
}

/// `ch`, `dis. ch.` or `mate`, attached or after one space.
pub(super) fn check_word(input: &[u8]) -> Parsed<'_, CheckMark> {
    let space = || opt(tag(" "));
    let kind = opt((any_of(&[b"dis", b"dbl"]), opt(tag(".")), space()));
    let check = value(CheckMark::Check, (kind, tag("ch"), word_end, opt(tag("."))));
    preceded(space(), alt((check, value(CheckMark::Mate, (tag("mate"), word_end))))).parse(input)
}

fn castles(input: &[u8]) -> Parsed<'_, WrittenMove> {
    // In `Castles K-R1` the letter opens the reply.
    let apart = |rest| (word_end, not(alt((dash, any_of(&[b"(", b"/"]))))).parse(rest);
    let side = delimited(tag(" "), terminated(wing, opt(tag("R"))), apart);
    let (rest, wing) = preceded(tag_no_case("castles"), opt(side)).parse(input)?;
    let mover = Designation { role: Some(Role::King), ..Designation::default() };
    let target = Designation { wing, ..Designation::default() };
    let description = Description { mover, target, is_descriptive: true, castles: true };
    Ok((rest, WrittenMove::described(description, false)))
}

fn piece_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let step = preceded(dash, square).map(|place| Designation { place, ..Designation::default() });
    let capture = preceded(capture_mark, designation);
    let (rest, (mover, target)) = (designation, alt((step, capture))).parse(input)?;
    let description = Description { mover, target, is_descriptive: true, castles: false };
    let mv = WrittenMove::described(description, target.role.is_some());
    let promotion = alt((
        delimited(tag("("), role, tag(")")),
        preceded(any_of(&[b"=", b"/"]), role),
        terminated(role, alt((word_end, value((), peek(check_word))))),
    ));
    let (rest, promotion) = match mv.role {
        Role::Pawn => opt(promotion).parse(rest)?,
        _ => (rest, None),
    };
    Ok((rest, WrittenMove { promotion, ..mv }))
}

/// `P`, `QBP`, `KR` or `N`, and perhaps where it stands: `R(1)`, `N/K5`.
fn designation(input: &[u8]) -> Parsed<'_, Designation> {
    let piece = |wing, role| Designation { role: Some(role), wing, place: Place::default() };
    let pawn = terminated(opt(file), tag("P"))
        .map(|place| Designation { place: place.unwrap_or_default(), ..piece(None, Role::Pawn) });
    let of_wing = (wing, paired_role).map(|(wing, role)| piece(Some(wing), role));
    let (rest, named) = alt((pawn, of_wing, role.map(|role| piece(None, role)))).parse(input)?;
    let place = || alt((square, rank.map(|rank| Place { rank: Some(rank), ..named.place })));
    let (rest, place) =
        opt(alt((delimited(tag("("), place(), tag(")")), preceded(tag("/"), place()))))
            .parse(rest)?;
    Ok((rest, Designation { place: place.unwrap_or(named.place), ..named }))
}

fn square(input: &[u8]) -> Parsed<'_, Place> {
    (file, rank).map(|(place, rank)| Place { rank: Some(rank), ..place }).parse(input)
}

fn file(input: &[u8]) -> Parsed<'_, Place> {
    let of = |wing: Wing, role| {
        let from_edge = [Role::Rook, Role::Knight, Role::Bishop].iter().position(|&it| it == role);
        let from_edge = from_edge.unwrap_or(3);
        Some(File::ALL[wing.pick(7 - from_edge, from_edge)])
    };
    let (rest, (file, on_either_wing)) = alt((
        paired_role.map(|role| (of(Wing::Queen, role), true)),
        (wing, opt(paired_role)).map(|(wing, role)| (of(wing, role.unwrap_or(Role::King)), false)),
    ))
    .parse(input)?;
    Ok((rest, Place { file, on_either_wing, rank: None }))
}

fn rank(input: &[u8]) -> Parsed<'_, Rank> {
    alt((rank_digit, value(Rank::First, (tag("sq"), opt(tag(".")))))).parse(input)
}

fn wing(input: &[u8]) -> Parsed<'_, Wing> {
    let king = (tag("K"), not(tag("t")));
    alt((value(Wing::Queen, tag("Q")), value(Wing::King, king))).parse(input)
}

/// A piece of which each side starts with two.
fn paired_role(input: &[u8]) -> Parsed<'_, Role> {
    alt((
        value(Role::Rook, tag("R")),
        value(Role::Knight, any_of(&[b"N", b"Kt"])),
        value(Role::Bishop, tag("B")),
    ))
    .parse(input)
}

fn role(input: &[u8]) -> Parsed<'_, Role> {
    alt((paired_role, wing.map(|wing| wing.pick(Role::King, Role::Queen)))).parse(input)
}

#[cfg(test)]
mod tests {
    use crate::Position;
    use crate::notation::written::written;
    use crate::notation::{Language, Reason};

    const OPERA: &str = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 \
        cxb5 Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#";

    #[test]
    fn the_opera_game_reads_in_every_notation_and_each_move_prints_as_it_reads() {
        for (language, text) in [
            (
                Language::English,
                "e4 e5 Nf3 d6 d4 Bg4 PxP BxN QxB de Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 NxPb5 cxN Bxb+ \
                 Nbd7 O-O-O Rd8 RxN RxR Rd1 Qe6 BxRd7+ NxB Qb8+ NxQ Rd8#",
            ),
            (
                Language::German,
                "e4 e5 Sf3 d6 d4 Lg4 de5: Lf3: DxL de: Lc4 Sf6 Db3 De7 Sc3 c6 Lg5 b5 SxB cb5: Lb5:+ \
                 Sbd7 0-0-0 Td8 Td7: Td7: Td1 De6 Ld7:+ Sd7: Db8+ Sb8: Td8#",
            ),
            (
                Language::English,
                "P-K4 P-K4 Kt-KB3 P-Q3 P-Q4 B-Kt5 QPxP BxKt QxB PxKP B-QB4 N-KB3 Q-QKt3 Q-K2 N-B3 \
                 P-B3 B-KN5 P-N4 NxP BPxN BxNPch QKt-Q2 O-O-O R-Qsq R(1)xN RxR/Q2 R-Q1 Q-K3 BxR+ \
                 NxB Q-N8ch. NxQ R-Q8mate",
            ),
        ] {
            let mut position = Position::default();
            for (word, san) in text.split(' ').zip(OPERA.split(' ')) {
                let (rest, read) = written(language, word.as_bytes()).expect(word);
                let (mv, after) = read.resolve(&position).expect(word);
                assert_eq!((rest, &position.san(mv)[..]), (&b""[..], san), "{word}");
                assert_eq!(position.parse_move(&read.to_string()), Ok(mv), "{word}");
                position = after;
            }
            assert!(position.is_checkmate());
        }
    }

    #[test]
    fn what_is_said_of_a_piece_chooses_among_several() {
        let position: Position = "r3k2r/1P6/8/2pPp3/8/5NN1/8/R3K2R w KQkq c6 0 1".parse().unwrap();
        for (text, san) in [
            ("Castles QR", "O-O-O"),
            ("Castles K", "O-O"),
            ("KR-KB1", "Rf1"),
            ("QN-B1", "Nf1"),
            ("PxP e.p.", "dxc6"),
            ("PxR(Q) ch", "bxa8=Q+"),
            ("P-N8=N", "b8=N"),
            ("QRxR", "Rxa8+"),
            ("RxKR dis. ch", "Rxh8+"),
            ("Rxh", "Rxh8+"),
            ("bxR=B", "bxa8=B"),
        ] {
            let read = position.parse_move(text).map(|mv| position.san(mv));
            assert_eq!(read.unwrap_or_default(), san, "{text}");
        }
    }

    #[test]
    fn a_description_must_fit_exactly_one_move() {
        let position: Position = "4k3/4r3/8/3p1p2/4P3/2p5/8/1N2K2R w K - 0 1".parse().unwrap();
        for (text, reason, cause) in [
            ("PxP", Some(Reason::Pinned), "the pawn on e4 is pinned by the rook on e7"),
            ("NxQ", Some(Reason::NothingToCapture), "no knight of White's can take a queen"),
            ("Nxd", Some(Reason::NothingToCapture), "no knight of White's can take anything there"),
            ("BxP", Some(Reason::NoSuchPiece), "White has no bishop"),
            (
                "K-K3",
                Some(Reason::OutOfReach),
                "the king on e1 cannot reach e3: a king moves one square",
            ),
            ("N-B5", Some(Reason::OutOfReach), "no knight of White's can go to c5 or f5"),
            ("N-QB3", Some(Reason::OutOfReach), "it would take the pawn on c3; write Nxc3"),
        ] {
            let error = position.parse_move(text).unwrap_err();
            assert_eq!((error.reason(), &error.to_string()[..]), (reason, cause), "{text}");
        }
        let error = Position::default().parse_move("N-B3").unwrap_err();
        assert_eq!(
            (error.reason(), &error.to_string()[..]),
            (None, "it fits 2 moves; write Nc3 or Nf3")
        );
    }

    #[test]
    fn a_dutch_knight_is_never_taken_for_a_pawn() {
        for word in ["Pf3", "Pxe5", "Pxe"] {
            assert!(written(Language::English, word.as_bytes()).is_err(), "{word}");
        }
    }
}
