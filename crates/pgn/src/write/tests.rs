use plycheck_chess::notation::Language;

use super::*;
use crate::check::{Options, Verifier};
use crate::game::Game;
use crate::grammar::Decoder;

fn tree(text: &str) -> Game {
    crate::game::read_game(text.as_bytes(), &mut Verifier::new(Options::utf8()))
}

/// The flat game that the replay gives, if it gives one.
fn straight(text: &str) -> Option<FlatGame> {
    let (mut flat_game, mut verifier) = (FlatGame::default(), Verifier::new(Options::utf8()));
    flat_game.clear();
    let length = verifier.game(text.as_bytes(), &mut flat_game);
    let decoder = Decoder::new(&text.as_bytes()[..length], verifier.options.encoding);
    flat_game.finish(&decoder, &verifier).then_some(flat_game)
}

fn pgn(flat_game: &FlatGame) -> String {
    let mut out = Vec::new();
    flat_game.write_pgn(&Style::EXPORT, &mut out);
    String::from_utf8(out).unwrap()
}

#[test]
fn the_replay_and_the_tree_give_the_same_pgn() {
    for text in [
        "*",
        "{ Only words } 1-0",
        "[Zone \"b\"][white \"A \\\"B\\\" ü\"][Annotator \"x\"][Date \"2024-3-9\"] 1.e4 e5 1/2",
        "1. e4 { [%clk 0:03:00] } e5 {[%eval 0.3] [%clk 0:02:59]} $1 {two\n lines} 2. Nf3!? {} *",
        "1. e2-e4 e5 2. nf3 Nbc6 3. Bb5+ a6 4. 0-0 ab5 5. d4 ed4 6. c4 dxc3 e.p. 7. Qd7 *",
        "1. f3 e5 2. g4 Qh4+ 0-1 {on the board}",
        "1. f3 e5 2. g4 Qh4++ 0-1",
        "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. e1g1 ; a } in it\n Z0 5. d3 (=) *",
        "[FEN \"4k3/P7/8/8/8/8/8/R3K3 b Q - 0 99\"] 99... Ke7 100. a8Q Kd6 101. O-O-O+ *",
        "1. e4 d5 2. ed c6 3. Nf3N e6 4. Be2 Be7 5. Kg1 *",
        "[Result \"+--\"] +--",
        "[Variant \"chess 960\"] 1. e4 *",
        "[Result \"abandoned\"] 1. d4 *",
    ] {
        let flat_game = straight(text).unwrap_or_else(|| panic!("{text} needs no tree"));
        assert_eq!(pgn(&flat_game), tree(text).to_string(), "{text}");
    }
}

#[test]
fn what_is_not_one_valid_line_is_left_to_the_tree() {
    for text in ["1. e4 (1. d4) *", "1. e5 *", "$1 1. e4 *", "[Result \"1-0\"] 1. e4 0-1"] {
        assert!(straight(text).is_none(), "{text}");
    }
}

#[test]
fn a_game_as_written_keeps_its_paragraphs_and_escapes() {
    let game = tree("1. e4 {One.\r\n\r\nTwo:\n - a\n - b} e5\n% a remark\n2. Nf3 *");
    assert_eq!(
        Style::AS_WRITTEN.movetext(&game),
        "1. e4 {One.\n\nTwo:\n - a\n - b} 1... e5\n% a remark\n2. Nf3 *\n"
    );
    assert_eq!(Style::EXPORT.movetext(&game), "1. e4 {One. Two: - a - b} 1... e5 2. Nf3 *\n");
}

#[test]
fn no_line_of_a_comment_starts_another_game() {
    let mut game = tree("1. e4 e5 *");
    game.add_comment(Game::START, "See\n[Event \"x\"]\n\n[White \"y\"]\nthere");
    for style in [Style::AS_WRITTEN, Style::EXPORT, Style { width: 1, ..Style::EXPORT }] {
        assert_eq!(tree(&style.pgn(&game)).main_line().count(), 2, "{style:?}");
    }
}

#[test]
fn local_letters_are_read_back_as_the_same_moves() {
    let game = tree("1. e4 d5 2. exd5 c6 3. dxc6 Qd7 4. cxb7 Kd8 5. bxa8=R Nf6 6. Bb5 Rg8 *");
    for &language in Language::ALL {
        let text = Style { language, ..Style::EXPORT }.pgn(&game);
        let options = Options { language, ..Options::utf8() };
        let read = crate::game::read_game(text.as_bytes(), &mut Verifier::new(options));
        assert_eq!(read.to_string(), game.to_string(), "{text}");
    }
    let german = Style { language: Language::German, ..Style::EXPORT }.movetext(&game);
    assert!(german.contains("Dd7 4. cxb7 Kd8 5. bxa8=T Sf6 6. Lb5"), "{german}");
}

#[test]
fn comments_are_rewritten_in_place_and_dropped_when_empty() {
    let mut flat_game = straight("{a} 1. e4 {b} $1 e5 {a} {c} *").unwrap();
    flat_game.rewrite_comments(|comment, out| out.push_str(&comment.replace('a', "")));
    flat_game.drop_nags();
    assert!(pgn(&flat_game).ends_with("\n\n1. e4 {b} 1... e5 {c} *\n"));
}

#[test]
fn phrases_are_wrapped_like_any_words() {
    let pieces = ["[%clk 0:03:00]", "[%eval 0.3]", "[%a", "]", " ", " ", "  ", "x", "[Event", "%"];
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut text = String::new();
        for ply in 0..random.usize(..210) {
            let comment =
                String::from_iter((0..random.usize(..6)).map(|_| pieces[random.usize(..10)]));
            text += &match random.u8(..12) {
                0 => format!("{} $1 ", moves[ply % 4]),
                1 => format!("{0} ({0} {{[%a]}}) ", moves[ply % 4]),
                2..5 => format!("{} ", moves[ply % 4]),
                5..8 => format!("{} {{[%eval 0.3] [%clk 0:03:00]}} ", moves[ply % 4]),
                _ => format!("{} {{{comment}}} ", moves[ply % 4]),
            };
        }
        let style = Style { width: random.usize(65..100), ..Style::EXPORT };
        let flat_game = FlatGame::of(&tree(&format!("[Event \"?\"] {text}*")));
        let [general, quick] = [false, true].map(|takes_phrases| {
            let mut out = Vec::new();
            flat_game.write_tokens(&style, takes_phrases, &mut out);
            String::from_utf8(out).unwrap()
        });
        assert_eq!(quick, general, "{text}");
    }
}
