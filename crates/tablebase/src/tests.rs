//! The three-man tables, held against the rules, and damaged in every way.

use std::path::Path;

use plycheck_chess::{Color, Piece, Position, Role, Setup};

use crate::material::Material;
use crate::table::{Table, TableKind};
use crate::{ForcedResult, ProbeError, TableErrorKind, Tablebases, Wdl, lone_pawn_wins};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/syzygy");
const ROOK_ENDING: &str = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1";

fn tables() -> Tablebases {
    Tablebases::open(FOLDER).unwrap()
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(FOLDER).join(name)).unwrap()
}

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn random_position(role: Role, clock: u32, random: &mut fastrand::Rng) -> Position {
    loop {
        let [turn, color] = [(); 2].map(|()| Color::ALL[random.usize(..2)]);
        let mut setup = Setup { turn, halfmove_clock: clock, ..Setup::empty() };
        for (color, role) in [(color, role), (color, Role::King), (!color, Role::King)] {
            setup.board[random.usize(..64)] = Some(Piece { color, role });
        }
        match setup.validate() {
            Ok(position) if position.occupied().len() == 3 => return position,
            _ => {}
        }
    }
}

/// By induction from the mates, this proves each result that it looks at.
#[test]
fn a_position_is_worth_its_best_move_at_any_count() {
    let (tables, mut random, mut saved) = (tables(), fastrand::Rng::with_seed(1), 0);
    for role in [Role::Pawn, Role::Rook, Role::Queen, Role::Knight].repeat(50) {
        let mut position = random_position(role, 0, &mut random);
        let spare =
            random.u32(99..=101).saturating_sub(tables.dtz(&position).unwrap().unsigned_abs());
        position =
            position.fen().replace(" 0 1", &format!(" {} 1", spare.min(99))).parse().unwrap();
        let answer = tables.answer(&position).unwrap();
        let over = if position.is_check() { ForcedResult::Loss } else { ForcedResult::Draw };
        let best = answer.moves.first().map_or(Some(over), |best| best.result);
        assert_eq!(Some(answer.result), best, "{}", position.fen());
        saved += u32::from(answer.is_fifty_move_draw);
    }
    assert!(saved > 20, "{saved}");
}

#[test]
fn the_first_move_mates_in_the_half_moves_that_the_table_gives() {
    let (tables, mut position) = (tables(), position(ROOK_ENDING));
    assert_eq!((tables.wdl(&position), tables.dtz(&position)), (Ok(Wdl::Win), Ok(27)));
    for _ in 0..27 {
        position.advance(tables.answer(&position).unwrap().moves[0].mv);
    }
    assert!(position.is_checkmate(), "{}", position.fen());
    let at =
        |clock: u32| tables.result(&self::position(&ROOK_ENDING.replace('0', &clock.to_string())));
    assert_eq!([at(73), at(74)], [Ok(ForcedResult::Win), Ok(ForcedResult::Draw)]);
}

#[test]
fn king_and_pawn_is_worked_out_as_the_table_has_it() {
    let (tables, mut random) = (tables(), fastrand::Rng::with_seed(3));
    for _ in 0..20_000 {
        let position = random_position(Role::Pawn, 0, &mut random);
        let is_won = tables.wdl(&position).unwrap() != Wdl::Draw;
        assert_eq!(lone_pawn_wins(&position), Some(is_won), "{}", position.fen());
    }
    assert_eq!(lone_pawn_wins(&position(ROOK_ENDING)), None);
}

#[test]
fn a_capture_that_wins_is_known_with_one_man_more() {
    let answer = tables().answer(&position("n7/8/8/4k3/8/8/8/R3K3 w - - 7 9")).unwrap();
    let known: Vec<_> = answer.moves.iter().filter(|it| it.result.is_some()).collect();
    assert_eq!((known.len(), known[0].dtz, answer.result), (1, Some(1), ForcedResult::Win));
}

#[test]
fn what_no_table_has_is_unknown_for_a_reason() {
    let reason = |fen| tables().wdl(&position(fen)).unwrap_err();
    assert_eq!(reason("8/8/8/4k3/8/8/8/R3K3 w Q - 0 1"), ProbeError::Castling);
    assert_eq!(reason("8/8/8/4k3/8/8/8/RR2K3 w - - 0 1"), ProbeError::TooManyMen(3));
    assert_eq!(Tablebases::default().wdl(&position(ROOK_ENDING)), Err(ProbeError::NoTablebases));
    let empty = tempfile::tempdir().unwrap();
    assert_eq!(Tablebases::open(empty.path()).unwrap_err().kind, TableErrorKind::NoTables);
    std::fs::write(empty.path().join("KRvK.rtbw"), fixture("KRvK.rtbw")).unwrap();
    let without_dtz = Tablebases::open(empty.path()).unwrap();
    assert_eq!(without_dtz.result(&position(ROOK_ENDING)), Ok(ForcedResult::Win));
    let later = position(&ROOK_ENDING.replace('0', "9"));
    assert_eq!(without_dtz.result(&later), Err(ProbeError::Missing("KRvK.rtbz".into())));
}

#[test]
fn a_cut_changed_or_misnamed_table_is_refused() {
    let (folder, sound) = (tempfile::tempdir().unwrap(), fixture("KRvK.rtbw"));
    let refusal = |bytes: &[u8]| {
        std::fs::write(folder.path().join("KRvK.rtbw"), bytes).unwrap();
        let tables = Tablebases::open(folder.path()).unwrap();
        assert!(tables.wdl(&position(ROOK_ENDING)).is_err());
        tables.take_errors().remove(0).kind
    };
    assert_eq!(refusal(&fixture("KQvK.rtbw")), TableErrorKind::OtherMaterial);
    assert_eq!(refusal(&fixture("KPvK.rtbw")), TableErrorKind::OtherMaterial);
    assert_eq!(refusal(&fixture("KRvK.rtbz")), TableErrorKind::OtherKind);
    for at in 0..sound.len() {
        let cut = refusal(&sound[..at]);
        assert!(matches!(cut, TableErrorKind::CutOff | TableErrorKind::Damaged), "{at}");
        let mut changed = sound.clone();
        changed[at] ^= 1 << (at % 8);
        let due = if at < 4 { TableErrorKind::OtherKind } else { TableErrorKind::Damaged };
        assert_eq!(refusal(&changed), due, "{at}");
    }
}

/// The largest tables are not held against their checksums.
#[test]
fn damage_that_no_checksum_has_caught_is_survived() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(2), 0);
    for (name, role) in [("KPvK", Role::Pawn), ("KRvK", Role::Rook)].repeat(400) {
        let kind = TableKind::ALL[random.usize(..2)];
        let mut bytes = fixture(&format!("{name}.{}", kind.extension()));
        let reach = [40, 200, bytes.len()][random.usize(..3)];
        bytes[random.usize(..reach)] = random.u8(..);
        let Ok(table) = Table::parse(Box::new(bytes), Material::parse(name).unwrap(), kind) else {
            refused += 1;
            continue;
        };
        for _ in 0..10 {
            let position = random_position(role, 0, &mut random);
            let _ = (table.wdl(&position), table.dtz(&position, Wdl::Win));
        }
    }
    assert!((100..700).contains(&refused), "{refused}");
}
