//! A game as the pages' scripts read it: every position worked out, and the moves in written order.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::glyphs;
use super::highlights::{BoardShape, Highlights};
use super::holdings::Holdings;
use plycheck_chess::{Color, Position};
use plycheck_pgn::comment::commands;
use plycheck_pgn::finding::{Code, Finding};
use plycheck_pgn::game::{Game, NodeContent, NodeId, Visit};
use plycheck_pgn::internal::GameExt;
use plycheck_query::openings;

#[derive(Serialize)]
pub(crate) struct GameData {
    title: String,
    white: PlayerData,
    black: PlayerData,
    result: &'static str,
    /// Event, site, round and date, as far as they are known.
    occasion: String,
    tags: Vec<(String, String)>,
    /// The start, and then the moves in the order of PGN.
    steps: Vec<StepData>,
    findings: Vec<PlacedFinding>,
    #[serde(skip)]
    places: FxHashMap<NodeId, usize>,
}

#[derive(Serialize)]
struct PlacedFinding {
    step: usize,
    severity: &'static str,
    code: &'static str,
    message: String,
    line: u64,
    /// Whether it is more than a note on how the game is written.
    notable: bool,
    suggestions: Vec<String>,
    /// The squares that the message speaks of.
    squares: Vec<String>,
}

#[derive(Serialize)]
struct PlayerData {
    name: String,
    rating: Option<String>,
}

/// A move and the position after it. What is empty is left out, to keep a page of many games small.
#[derive(Default, Serialize)]
struct StepData {
    /// The step before. The first step that names a parent is its main continuation.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    /// How many variations it lies within.
    #[serde(skip_serializing_if = "is_default")]
    depth: usize,
    /// Whether it is the first move of a variation.
    #[serde(skip_serializing_if = "is_default")]
    branches: bool,
    /// `3.` or `3…`; a move that was not played has its number in its text.
    #[serde(skip_serializing_if = "is_default")]
    number: String,
    text: String,
    #[serde(skip_serializing_if = "is_default")]
    unplayed: bool,
    #[serde(skip_serializing_if = "is_default")]
    glyphs: String,
    /// The glyphs in words.
    #[serde(skip_serializing_if = "is_default")]
    meaning: String,
    /// Empty where the position is not known.
    #[serde(skip_serializing_if = "is_default")]
    fen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    last: Option<[String; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<BoardShape>,
    /// White's and Black's, in a game that has any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    holdings: Vec<Holdings>,
    #[serde(skip_serializing_if = "is_default")]
    preface: String,
    #[serde(skip_serializing_if = "is_default")]
    comment: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<String>,
    /// As it is shown, and as White's chances from -1 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    evaluation: Option<(String, f32)>,
    /// Seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<f64>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl GameData {
    pub fn of(game: &Game, findings: &[(NodeId, Finding)]) -> GameData {
        let mut steps = vec![StepData::at(game, Game::START)];
        let mut places = FxHashMap::from_iter([(Game::START, 0)]);
        let (mut depth, mut branches) = (0, false);
        for visit in game.visits() {
            match visit {
                Visit::Open => depth += 1,
                Visit::Close => depth -= 1,
                Visit::Node(node) => {
                    let parent = game.parent(node).and_then(|parent| places.get(&parent)).copied();
                    places.insert(node, steps.len());
                    steps.push(StepData { parent, depth, branches, ..StepData::at(game, node) });
                }
            }
            branches = visit == Visit::Open;
        }
        let named = ["White", "Black", "Event"].iter().any(|tag| game.known_tag(tag).is_some());
        let placed = |(node, finding): &(NodeId, Finding)| {
            PlacedFinding::of(finding, places.get(node).copied().unwrap_or(0), game.position(*node))
        };
        GameData {
            findings: findings.iter().map(placed).collect(),
            title: if named { game.title() } else { "Untitled game".into() },
            white: PlayerData::of(game, Color::White),
            black: PlayerData::of(game, Color::Black),
            result: game.result().as_str(),
            occasion: occasion(game),
            tags: game.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            steps,
            places,
        }
    }

    /// Which step `node` is.
    pub fn place(&self, node: NodeId) -> usize {
        self.places.get(&node).copied().unwrap_or_default()
    }
}

impl PlacedFinding {
    fn of(finding: &Finding, step: usize, position: &Position) -> PlacedFinding {
        let scene = finding.board.iter().filter(|scene| scene.position == *position);
        let is_about_form = matches!(
            finding.code,
            Code::WrongMark | Code::NonstandardNotation | Code::MissingTag | Code::MissingResult
        );
        PlacedFinding {
            step,
            severity: finding.severity.name(),
            code: finding.code.name(),
            message: finding.message.clone(),
            line: finding.line,
            notable: !is_about_form,
            suggestions: finding.suggestions.iter().map(|repair| repair.message.clone()).collect(),
            squares: scene.flat_map(|scene| scene.marked).map(|at| at.to_string()).collect(),
        }
    }
}

impl PlayerData {
    fn of(game: &Game, color: Color) -> PlayerData {
        let tag = color.pick("White", "Black");
        PlayerData {
            name: game.known_tag(tag).unwrap_or(tag).to_owned(),
            rating: game.known_tag(&format!("{tag}Elo")).map(str::to_owned),
        }
    }
}

fn occasion(game: &Game) -> String {
    let parts = [("Event", ""), ("Site", ""), ("Round", "Round "), ("Date", "")];
    let known = parts.into_iter().filter_map(|(tag, prefix)| {
        Some(format!("{prefix}{}", game.known_tag(tag)?.trim_end_matches(".??")))
    });
    known.collect::<Vec<_>>().join(" · ")
}

/// Comments without their commands. They keep their paragraphs and lists, but not the line breaks
/// that only made them fit a file.
fn prose(comments: &[String]) -> String {
    let (mut text, mut gap) = (String::new(), " ");
    let (joined, mut from) = (comments.join(" "), 0);
    // A NUL stands for each command, so that a line with only that is not taken for a blank one.
    let mut bare = String::new();
    for (.., range) in commands(&joined) {
        bare.extend([&joined[from..range.start], "\0"]);
        from = range.end;
    }
    bare.push_str(&joined[from..]);
    for line in bare.lines() {
        let words = line.split(|letter: char| letter.is_whitespace() || letter == '\0');
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        match words.first() {
            None if line.trim().is_empty() => gap = "\n\n",
            None => {}
            Some(&first) => {
                let starts_item = matches!(first, "-" | "*" | "•") && gap == " ";
                if !text.is_empty() {
                    text.push_str(if starts_item { "\n" } else { gap });
                }
                text.push_str(&words.join(" "));
                gap = " ";
            }
        }
    }
    text
}

impl StepData {
    fn at(game: &Game, node: NodeId) -> StepData {
        let (notes, highlights) = (game.notes(node), Highlights::at(game, node));
        let mut step = StepData {
            glyphs: glyphs::signs(&notes.nags),
            meaning: glyphs::meanings(&notes.nags),
            shapes: highlights.shapes,
            preface: prose(&notes.before),
            comment: prose(&notes.after),
            evaluation: game
                .evaluation(node)
                .map(|evaluation| (format!("{evaluation:+}"), evaluation.chances() as f32)),
            clock: game.clock(node),
            ..StepData::default()
        };
        if game.is_playable(node) {
            step.fen = game.position(node).fen();
            step.holdings = Color::ALL
                .iter()
                .filter_map(|&side| Holdings::of(game.position(node), side))
                .collect();
            step.last = highlights.last_move.map(|ends| ends.map(|square| square.to_string()));
            step.check = highlights.check.map(|square| square.to_string());
            // A variant has no named openings, and its own name stands in their place.
            let position = game.position(node);
            let variant = (node == Game::START && position.is_variant())
                .then(|| position.variant().to_string());
            step.opening =
                variant.or_else(|| openings::of(position).map(|opening| opening.to_string()));
        }
        match game.content(node) {
            NodeContent::Start => {}
            NodeContent::Move(mv) => {
                let before = game.before(node);
                step.number = format!("{}{}", before.move_number(), before.turn().pick(".", "…"));
                step.text = before.san(*mv);
            }
            NodeContent::Unplayed(text) => (step.text, step.unplayed) = (text.to_string(), true),
        }
        step
    }
}
