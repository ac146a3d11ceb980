//! Diagrams, animations and the exported page, as far as they can be checked without a browser.

use crate::boards::{MARKUP, export};
use crate::common::Sandbox;
use resvg::usvg::roxmltree::Document;
use serde_json::{Value, json};

const FOOLS_MATE: &str = "1. f3 e5 2. g4 {[%cal Rd8h4,Gz9a1,B] [%csl Ye1]} Qh4# 0-1\n";

fn text(pgn: &str, arguments: &[&str]) -> String {
    String::from_utf8(export(pgn, arguments).stdout).unwrap()
}

fn refusal(pgn: &str, arguments: &[&str]) -> String {
    let output = export(pgn, arguments);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    String::from_utf8(output.stderr).unwrap()
}

fn page_data(pgn: &str) -> Value {
    changed_page_data(pgn, &[])
}

fn changed_page_data(pgn: &str, flags: &[&str]) -> Value {
    let page = text(pgn, &[&["--to", "html"], flags].concat());
    let data = page.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(data).unwrap()
}

#[test]
fn a_diagram_shows_the_last_move_and_the_check_from_either_side() {
    let white = text(FOOLS_MATE, &["--to", "svg"]);
    assert!(white.contains(r##""#black-queen" x="700" y="400""##));
    assert!(white.contains(r#"class="last-move" d="M300 0h100v100h-100zM700 400h"#));
    assert!(white.contains(r#"class="check" d="M400 700h"#));
    let black = text(FOOLS_MATE, &["--to", "svg", "--flip"]);
    assert!(black.contains(r##""#black-queen" x="0" y="300""##));
    assert!(black.contains(r#"class="check" d="M300 0h"#));
}

#[test]
fn a_diagram_draws_the_shapes_that_it_can_read_and_needs_no_font() {
    let svg = text(FOOLS_MATE, &["--to", "svg", "--ply", "3"]);
    let document = Document::parse(&svg).unwrap();
    let of_class =
        |class| document.descendants().filter(move |node| node.attribute("class") == Some(class));
    assert_eq!((of_class("shape").count(), of_class("check").count()), (2, 0));
    let coordinates = of_class("coordinates").flat_map(|group| group.children());
    assert_eq!(coordinates.filter(|node| node.has_tag_name("path")).count(), 16);
}

#[test]
fn markup_in_a_tag_is_text_in_a_diagram() {
    let svg =
        text(&format!("[White \"{MARKUP} &\u{1}\"]\n[Black \"B\"]\n\n1. e4 *"), &["--to", "svg"]);
    let document = Document::parse(&svg).unwrap();
    let title = document.descendants().find(|node| node.has_tag_name("title")).unwrap();
    assert!(title.text().unwrap().starts_with(MARKUP));
    assert!(!document.descendants().any(|node| node.has_tag_name("img")));
}

#[test]
fn an_animation_has_a_frame_for_each_position_and_ends_like_the_diagram() {
    let gif = export(FOOLS_MATE, &["--to", "gif"]).stdout;
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&gif[..]).unwrap();
    let (mut screen, mut delays) = (vec![0; 480 * 480 * 4], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let band = screen[usize::from(frame.top) * 480 * 4..].chunks_mut(4);
        for (old, new) in band.zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] != 0) {
            old.copy_from_slice(new);
        }
        delays.push(frame.delay);
    }
    assert_eq!(delays, [100, 100, 100, 100, 400]);

    let svg = text(FOOLS_MATE, &["--to", "svg"]);
    let tree = resvg::usvg::Tree::from_str(&svg, &Default::default(), &Default::default()).unwrap();
    let mut diagram = resvg::tiny_skia::Pixmap::new(480, 480).unwrap();
    resvg::render(&tree, Default::default(), &mut diagram.as_mut());
    let furthest =
        screen.iter().zip(diagram.data()).map(|(&one, &other)| one.abs_diff(other)).max();
    assert!(furthest < Some(40), "{furthest:?}");
}

#[test]
fn what_is_too_much_is_refused_with_the_limit_or_the_way_out() {
    let long = "Nf3 Nf6 Ng1 Ng8 ".repeat(151) + "*";
    assert!(refusal(&long, &["--to", "gif"]).contains("at most 600"));
    assert!(refusal(&FOOLS_MATE.repeat(2), &["--to", "svg"]).contains("--game"));
    let advice = refusal(
        &"1. e4 *

"
        .repeat(5003),
        &["--to", "html"],
    );
    assert!(advice.contains("5,003 games match") && advice.contains("--limit 5000"), "{advice}");
    assert_eq!(page_data(&FOOLS_MATE.repeat(504))["games"].as_array().unwrap().len(), 504);
}

#[test]
fn a_page_puts_each_finding_at_its_move() {
    let data = page_data(
        "1. d4 e6 2. Nc3 Bb4 3. e4 (3. Ne4 Nf6) 3... Qh4+ *\n\n\
         1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. f3 e5 6. g4 Qh4# 0-1\n",
    );
    let moves_with = |game: usize, code: &str| -> Vec<Value> {
        let game = &data["games"][game];
        let findings = game["findings"].as_array().unwrap().iter();
        let steps = findings.filter(|found| found["code"] == code).map(|found| &found["step"]);
        steps.map(|step| game["steps"][step.as_u64().unwrap() as usize]["text"].clone()).collect()
    };
    assert_eq!(moves_with(0, "illegal-move"), [json!("3. Ne4")]);
    assert_eq!(moves_with(0, "wrong-mark"), [json!("Qh4")]);
    assert_eq!(moves_with(1, "missed-draw-claim"), [json!("Ng1"), json!("Ng8")]);
}

#[test]
fn markup_in_tags_and_comments_cannot_end_the_pages_data() {
    let data = page_data(&format!("[White \"{MARKUP}\"]\n\n1. e4 {{{MARKUP}}} *"));
    assert_eq!(data["games"][0]["white"]["name"], MARKUP);
    assert_eq!(data["games"][0]["steps"][1]["comment"], MARKUP);
}

/// Each finding of each game as its code, its line and the move at which it stands.
fn placed(data: &Value) -> Vec<Vec<String>> {
    let of_game = |game: &Value| {
        let findings = game["findings"].as_array().unwrap().iter();
        let notable = findings.filter(|finding| finding["notable"] == true);
        let describe = |finding: &Value| {
            let step = &game["steps"][finding["step"].as_u64().unwrap() as usize];
            format!("{} {} {}", finding["code"], finding["line"], step["text"]).replace('"', "")
        };
        notable.map(describe).collect()
    };
    data["games"].as_array().unwrap().iter().map(of_game).collect()
}

#[test]
fn findings_keep_their_lines_and_moves_through_every_change() {
    let pgn = "\n\n[Result \"1-0\"]\n\n1. e4 {a\nb} e5\n(1... c5 2. Ke3)\n2. Nf3 0-1\n";
    let [illegal, mismatch] = ["illegal-move 7 2. Ke3", "result-mismatch 8 Nf3"];
    for flags in [&[][..], &["--add-opening"], &["--strip", "comments,tags"]] {
        assert_eq!(placed(&changed_page_data(pgn, flags)), [[illegal, mismatch]], "{flags:?}");
    }
    let bare = changed_page_data(pgn, &["--strip", "variations"]);
    assert_eq!(placed(&bare), [["illegal-move 7 e4", mismatch]]);
    assert_eq!(placed(&changed_page_data(pgn, &["--split-variations"])), [[mismatch], [illegal]]);
    assert_eq!(placed(&changed_page_data(pgn, &["--from-ply", "1"])), [[illegal, mismatch]]);
}

#[test]
fn a_comment_keeps_its_paragraphs_but_not_its_wrapping() {
    let data = page_data("1. e4 {One\r\nline.\n[%clk 0:01:00]\nMore.\n\nTwo:\n - a\n - b} *");
    assert_eq!(data["games"][0]["steps"][1]["comment"], "One line. More.\n\nTwo:\n- a\n- b");
}

#[test]
fn long_comments_fill_a_page_too() {
    let games = format!("1. e4 {{{}}} *\n\n", "a".repeat(12 << 20)).repeat(3);
    let run = Sandbox::new().feed(&["export", "--to", "html"], games);
    run.reports(2, &["32 MiB of tags and comments", "--limit 2"]);
}

#[test]
fn a_worksheet_passes_over_whole_games() {
    let export = |pgn: &str| Sandbox::new().feed(&["export", "--to", "worksheet"], pgn);
    let (whole, puzzle) = ("1. e4 *\n\n", "[FEN \"k7/8/1K6/8/8/8/8/7R w - - 0 1\"] 1. Rh8# *");
    export(&[whole, puzzle].concat()).reports(0, &["start from a FEN", "1 written, 1 filtered"]);
    export(whole).reports(2, &["needs games that start from a FEN", "`plycheck puzzles"]);
}
