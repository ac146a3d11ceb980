//! What must hold for any input at all, tried on seeded mutations. The fuzzers check the same.

#[path = "../../fuzz/claims.rs"]
mod claims;

use plycheck_book::WeightedMove;

use crate::common::games::random_file;

const SPLINTERS: [&str; 33] = [
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\"",
    "\\",
    "\n",
    "\r",
    "\n\n",
    ";",
    "%",
    "\0",
    "1-0",
    "*",
    "0-0",
    "--",
    "$",
    "\u{FEFF}",
    "½",
    "e.p.",
    "\n[Event \"",
    "[FEN \"8/8/8/8/8/2k5/8/K7 b\"]",
    "[Variant \"x\"]",
    "[Result \"0-0\"]",
    "1.",
    "+",
    "\u{1b}",
    "Round 2",
    "\n\n[White \"",
    "\n[event “",
    "\n1. ",
];

fn mutate(text: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(1..12) {
        let at = random.usize(..=bytes.len());
        let end = bytes.len().min(at + [0, 0, 1, 5, 60][random.usize(..5)]);
        let noise = [random.u8(..)];
        let insert = if random.u8(..8) == 0 {
            &noise[..]
        } else {
            SPLINTERS[random.usize(..SPLINTERS.len())].as_bytes()
        };
        bytes.splice(at..end, insert.iter().copied());
    }
    bytes
}

#[test]
fn damaged_files_lose_no_game_and_export_stably() {
    let mut random = fastrand::Rng::with_seed(6);
    for seed in 0..400 {
        claims::pgn(&mutate(&random_file(seed, 6), &mut random), 2);
    }
}

#[test]
fn damaged_games_and_positions_of_variants_are_survived() {
    let games = std::fs::read_to_string(crate::common::fixture("variants.pgn")).unwrap();
    let mut random = fastrand::Rng::with_seed(8);
    for label in ["Crazyhouse", "3check", "koth", "racingkings", "Horde", "Atomic", "Antichess"] {
        let games = games.replace("Antichess", label).replace("Three-check", label);
        for _ in 0..20 {
            claims::pgn(&mutate(&games, &mut random), 2);
        }
    }
    for fen in ["4k3/1Q~6/8/8/4b3/8/Kpp5/8[Nn] b - - 0 1", "r3k3/8/8/8/8/8/8/R3K3 w Qq - 2+1 0 9"] {
        claims::fen(fen.as_bytes());
        (0..1000).for_each(|_| claims::fen(&mutate(fen, &mut random)));
    }
}

#[test]
fn a_damaged_suite_loses_no_sound_line() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..500 {
        claims::epd(&mutate(include_str!("../../fixtures/suite.epd"), &mut random));
    }
}

#[test]
fn a_damaged_book_is_refused_or_offers_legal_moves() {
    let game: plycheck::Game = "1. e4 e5 (1... c5) 2. Nf3 (2. f4) Nc6 *".parse().unwrap();
    let entry = |node| WeightedMove::new(game.before(node), game.move_at(node)?, 3);
    let mut entries = Vec::from_iter(game.nodes().filter_map(entry).map(WeightedMove::to_bytes));
    entries.sort_unstable();
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..300 {
        let mut book = entries.concat();
        *random.choice(book.iter_mut()).unwrap() = random.u8(..);
        claims::book(&book);
    }
}

#[test]
fn a_damaged_scoresheet_is_refused_or_gives_a_legal_game() {
    const SHEET: &str = "White: É\n1. f3 e5=0.9|e6=0.1\n2, g4, ?\n3… QxP ch {late} ½-½";
    let mut random = fastrand::Rng::with_seed(9);
    (0..60).for_each(|_| claims::sheet(&mutate(SHEET, &mut random)));
}

#[test]
fn damaged_moves_positions_and_engine_replies_are_survived() {
    const MOVES: [&str; 7] = ["Nxe4", "b4a3", "O-O-O", "hxg2", "N@f3", "PxR(Q)ch", "K R - K B 1"];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3000 {
        claims::fen(&mutate(
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3 0 1",
            &mut random,
        ));
        claims::san(&mutate(random.choice(MOVES).unwrap(), &mut random));
        claims::engine_reply(&mutate(
            "info depth 3 multipv 1 score cp 12 lowerbound pv e2e4 e7e5",
            &mut random,
        ));
    }
}

#[test]
fn damaged_reports_are_refused_or_read_back_the_same() {
    let mut random = fastrand::Rng::with_seed(9);
    for name in ["swiss", "league"] {
        let report =
            std::fs::read_to_string(crate::common::fixture(&format!("reports/{name}.trf")))
                .unwrap();
        for _ in 0..400 {
            claims::report(&mutate(&report, &mut random));
            let mut slipped = report.clone().into_bytes();
            slipped[random.usize(..report.len())] = random.choice(*b" 0129+-=wUH\xe9").unwrap();
            claims::report(&slipped);
        }
    }
}

#[test]
fn damaged_queries_are_refused_at_a_place_or_answered() {
    const QUERIES: [&str; 4] = [
        r#"abs(WhiteElo - 2400) > 20 and not Event ~ "blitz|b.+t" or date <= "2024.03""#,
        r#"player("Giri") or has(clocks) and finding("syntax") or result = '0-1'"#,
        r#"either(reaches(on("Pd Ka1-e2") and count("Pc pd") = 2 for 2 then move("Qh5+")))"#,
        r#"reaches(material("KRP*vKR") or pawns("e4") or position("8/8/8/8/8/8/8/K1k5 w"))"#,
    ];
    let mut random = fastrand::Rng::with_seed(8);
    for query in QUERIES {
        for _ in 0..200 {
            claims::query(&mutate(query, &mut random));
            // One slip leaves more of them readable.
            let mut slipped = query.as_bytes().to_vec();
            slipped[random.usize(..query.len())] = query.as_bytes()[random.usize(..query.len())];
            claims::query(&slipped);
        }
    }
}

#[test]
fn any_series_of_commands_keeps_the_game_sound() {
    const LINES: [&str; 36] = [
        "e4",
        "e5",
        "Nf3",
        "Nf6",
        "Ng1",
        "Ng8",
        "d4 d5 (Nf6)",
        "f3",
        "g4",
        "Qh4",
        "Ke2",
        "--",
        "1-0",
        "undo",
        "undo 2",
        "redo",
        "redo 2",
        "prev",
        "next",
        "first",
        "last",
        "back",
        "enter 2",
        "promote",
        "delete",
        "delete 1",
        "replace d4",
        "resign",
        "draw",
        "accept",
        "claim",
        "claim Ng8",
        "comment } x",
        "nag !",
        "fix 1",
        "[FEN \"bad\"] 1. e4 *",
    ];
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..150 {
        let script: Vec<&str> = (0..60).map(|_| LINES[random.usize(..LINES.len())]).collect();
        claims::commands(script.join("\n").as_bytes());
    }
}

#[test]
fn what_the_fuzzers_found_stays_mended() {
    claims::san(b"bxb4");
    claims::san(b"Pd5xP");
    claims::epd(b"k7/8/8/8/8/8/8/K7 w - - bm\0 Kb8;");
    for file in [
        "1. d4 d5 2. Nf3 N[Site \"x\"] *",
        "[Event \"a\"] * [Site \"b\"]\nWhite \" 8*\n3. h3 *",
        "[Date \"1858.??.??\u{3}\"] *",
        "[Variant \"x\"] oops\n\n[Variant \"Standard\"] 1. e4 *",
        "1. e4 1-0 {open\n\n[Event \"x\"] *",
        "[White \"A\"]\noops )½)d5 2. Nf3 *",
    ] {
        claims::pgn(file.as_bytes(), 2);
    }
    for typed in [
        "[White \"A\"]\n1. e4 [Odd\n\"?\"] e5 *\n",
        "[Ghi\"A\"]\n1. e4 (63 \u{1b}.1-0 e4 ...\n",
        "[Odd\0\0 \"7k\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}\u{2}/8 *\n",
        "[Eve$nt x\n[ 0 1\"]\n\n1. Rb2 *\n",
        "[[e)\" *\n",
        "e4\ncomment right \u{202E}to left\ne5\n",
    ] {
        claims::commands(typed.as_bytes());
    }
}
