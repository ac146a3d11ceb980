//! The syntax of English descriptive notation: `P-K4`, `QKt-Q2`, `BxNPch`, `R(1)-Qsq`, `Castles KR`.
//!
//! Old books set the letters apart, as in `Q Kt - Q 2`. A piece's name may have a `gap` in it only
//! if the dash or the `x` has one on each side, so the `R` of `QxQ R-K1` opens the reply.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::one_of;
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

/// `ch`, `dis. ch.`, `(ch)` or `mate`, attached or after one space.
pub(super) fn check_word(input: &[u8]) -> Parsed<'_, CheckMark> {
    let word = || {
        let kind = opt((any_of(&[b"dis", b"dbl"]), opt(tag(".")), space));
        let check = value(CheckMark::Check, (kind, tag("ch"), word_end, opt(tag("."))));
        alt((check, value(CheckMark::Mate, (tag_no_case("mate"), word_end))))
    };
    preceded(space, alt((word(), delimited(tag("("), word(), tag(")"))))).parse(input)
}

/// One space, if there is one.
fn space(input: &[u8]) -> Parsed<'_, ()> {
    Ok((input.strip_prefix(b" ").unwrap_or(input), ()))
}

fn castles(input: &[u8]) -> Parsed<'_, WrittenMove> {
    // In `Castles K-R1` the letter opens the reply.
    let rook = || opt((space, not(piece_move), tag("R"), word_end));
    let side = || delimited(not(piece_move), wing, (rook(), word_end));
    let side = alt((preceded(tag(" "), side()), delimited((space, tag("(")), side(), tag(")"))));
    let (rest, wing) = preceded(tag_no_case("castles"), opt(side)).parse(input)?;
    let mover = Designation { role: Some(Role::King), ..Designation::default() };
    let target = Designation { wing, ..Designation::default() };
    let description = Description { mover, target, is_descriptive: true, castles: true };
    Ok((rest, WrittenMove::described(description, false)))
}

fn piece_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, (mover, target)) =
        mover_and_target("", input).or_else(|_| mover_and_target(" ", input))?;
    let description = Description { mover, target, is_descriptive: true, castles: false };
    let mv = WrittenMove::described(description, target.role.is_some());
    let promotion = alt((
        delimited((space, tag("(")), role, tag(")")),
        preceded(any_of(&[b"=", b"/"]), role),
        terminated(role, alt((word_end, value((), peek(check_word))))),
    ));
    let (rest, promotion) = match mv.role {
        Role::Pawn => opt(promotion).parse(rest)?,
        _ => (rest, None),
    };
    Ok((rest, WrittenMove { promotion, ..mv }))
}

fn mover_and_target<'a>(gap: &str, input: &'a [u8]) -> Parsed<'a, (Designation, Designation)> {
    let (rest, mover) = designation(gap, input)?;
    // Only a step may have a bare rank, since `R1xR` is algebraic.
    let step = (opt(rank_digit), tag(gap), dash, tag(gap), square).map(|(rank, .., place)| {
        let from = Place { rank: rank.or(mover.place.rank), ..mover.place };
        (Designation { place: from, ..mover }, Designation { place, ..Designation::default() })
    });
    // In `Q x Q R - K 1` the victim is not the queen's rook.
    let rest_of_reply = (space, alt((dash, capture_mark)), space, one_of("KQRBNP"));
    let whole = terminated(|input| designation(gap, input), (word_end, not(rest_of_reply)));
    let victim = alt((whole, |input| designation("", input)));
    let capture = preceded((tag(gap), capture_mark, tag(gap)), victim);
    alt((step, capture.map(|victim| (mover, victim)))).parse(rest)
}

/// `P`, `QBP`, `KR` or `N`, and perhaps where it stands: `R(1)`, `N/K5`.
fn designation<'a>(gap: &str, input: &'a [u8]) -> Parsed<'a, Designation> {
    let piece = |wing, role| Designation { role: Some(role), wing, place: Place::default() };
    let pawn = terminated(opt(terminated(|input| file(gap, input), opt(tag(gap)))), tag("P"))
        .map(|place| Designation { place: place.unwrap_or_default(), ..piece(None, Role::Pawn) });
    let of_wing = (wing, opt(tag(gap)), paired_role).map(|(wing, _, role)| piece(Some(wing), role));
    let (rest, named) = alt((pawn, of_wing, role.map(|role| piece(None, role)))).parse(input)?;
    let place = || alt((square, rank.map(|rank| Place { rank: Some(rank), ..named.place })));
    let in_brackets = delimited((space, tag("(")), place(), tag(")"));
    let (rest, place) = opt(alt((in_brackets, preceded(tag("/"), place())))).parse(rest)?;
    Ok((rest, Designation { place: place.unwrap_or(named.place), ..named }))
}

fn square(input: &[u8]) -> Parsed<'_, Place> {
    // A typewriter or a scanner has a letter for the digit 1.
    let rank = alt((preceded(space, rank), value(Rank::First, one_of("lI"))));
    let (rest, (place, rank)) = (|input| file(" ", input), rank).parse(input)?;
    Ok((rest, Place { rank: Some(rank), ..place }))
}

fn file<'a>(gap: &str, input: &'a [u8]) -> Parsed<'a, Place> {
    let of = |wing: Wing, role| {
        let from_edge = [Role::Rook, Role::Knight, Role::Bishop].iter().position(|&it| it == role);
        let from_edge = from_edge.unwrap_or(3);
        Some(File::ALL[wing.pick(7 - from_edge, from_edge)])
    };
    let (rest, (file, on_either_wing)) = alt((
        paired_role.map(|role| (of(Wing::Queen, role), true)),
        (wing, opt(preceded(opt(tag(gap)), paired_role)))
            .map(|(wing, role)| (of(wing, role.unwrap_or(Role::King)), false)),
    ))
    .parse(input)?;
    Ok((rest, Place { file, on_either_wing, rank: None }))
}

fn rank(input: &[u8]) -> Parsed<'_, Rank> {
    alt((rank_digit, value(Rank::First, (tag("sq"), opt(tag(".")))))).parse(input)
}

fn wing(input: &[u8]) -> Parsed<'_, Wing> {
    let king = (tag("K"), not(one_of("tT")));
    alt((value(Wing::Queen, tag("Q")), value(Wing::King, king))).parse(input)
}

/// A piece of which each side starts with two.
fn paired_role(input: &[u8]) -> Parsed<'_, Role> {
    alt((
        value(Role::Rook, tag("R")),
        value(Role::Knight, any_of(&[b"N", b"Kt", b"KT"])),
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
            ("PxP e.p.", "dxc6"),
            ("PxR(Q) ch", "bxa8=Q+"),
            ("P-N8=N", "b8=N"),
            ("QRxR", "Rxa8+"),
            ("RxKR dis. ch", "Rxh8+"),
            ("Rxh", "Rxh8+"),
            ("bxR=B", "bxa8=B"),
            ("Castles (Q)", "O-O-O"),
            ("Castles K R", "O-O"),
            ("O - O - O", "O-O-O"),
            ("K R - K B sq", "Rf1"),
            ("KT3-Kt5", "Ng5"),
            ("R-Ql", "Rd1"),
            ("P x R (Q) (ch)", "bxa8=Q+"),
            ("Kt × P (K 5)", "Nxe5"),
        ] {
            let read = position.parse_move(text).map(|mv| position.san(mv));
            assert_eq!(read.unwrap_or_default(), san, "{text}");
        }
    }

    #[test]
    fn a_move_with_spaces_ends_where_the_reply_starts() {
        for (text, first, reply) in [
            ("Kt - K B 3 Kt - Q B 3", "N-KB3", " Kt - Q B 3"),
            ("P-Q 4 P-Q 4", "P-Q4", " P-Q 4"),
            ("B x Kt P ch Q Kt - Q 2", "BxNP+", " Q Kt - Q 2"),
            ("B x Kt Q P x B", "BxN", " Q P x B"),
            ("P x B P - K 4", "PxB", " P - K 4"),
            ("Q x Q R (1) x Q", "QxQ", " R (1) x Q"),
            ("Q x Q Resigns", "QxQ", " Resigns"),
            ("QxQ N", "QxQ", " N"),
            ("BxN (P-K4)", "BxN", " (P-K4)"),
            ("Castles K - R 1", "Castles", " K - R 1"),
            ("Castles Q R-K1", "Castles QR", " R-K1"),
        ] {
            let (rest, read) = written(Language::English, text.as_bytes()).expect(text);
            assert_eq!((&read.to_string()[..], rest), (first, reply.as_bytes()), "{text}");
        }
    }

    #[test]
    fn a_sign_or_a_wing_chooses_only_where_it_can_tell() {
        let read = |fen: &str, text| {
            let position: Position = fen.parse().unwrap();
            position.parse_move(text).map(|mv| position.san(mv)).map_err(|it| it.candidates().len())
        };
        let scholars = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4";
        assert_eq!(read(scholars, "QxP Mate"), Ok("Qxf7#".into()));
        assert_eq!(read(scholars, "QxP ch"), Err(2));
        // Either knight may have come to d2.
        assert_eq!(read("7k/8/8/4N3/8/8/3N4/K7 w", "QN-KB3"), Err(2));
        assert_eq!(read("7k/8/8/8/8/2N5/3N4/K7 w", "KN-K4"), Err(2));
        assert_eq!(read("7k/8/8/8/8/5N2/8/KN6 w", "KN-Q2"), Ok("Nfd2".into()));
        assert_eq!(read("7k/8/8/8/8/6N1/8/K7 w", "QN-B1"), Ok("Nf1".into()));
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
