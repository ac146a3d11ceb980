//! A player's review as one JSON object, with every row.

use plycheck::Color;
use plycheck_study::GamePhase;
use plycheck_study::review::{BadMove, Performance, PlayerReport, TIME_LEFT};
use serde::Serialize;

use crate::study::verdict_json::VerdictJson;

#[derive(Serialize)]
pub struct ReviewJson<'a> {
    #[serde(flatten)]
    overall: Row<'a>,
    engine: Option<&'a str>,
    games_with_evaluations: u64,
    by_colour: Vec<Row<'a>>,
    by_phase: Vec<Row<'a>>,
    by_opening: Vec<Row<'a>>,
    by_time_left: Vec<Row<'a>>,
    when_winning: Row<'a>,
    when_losing: Row<'a>,
    repeated: Vec<RepeatedJson<'a>>,
    worst: Vec<BadMoveJson<'a>>,
}

/// Which moves a row is about.
#[derive(Serialize)]
#[serde(untagged)]
enum RowKey<'a> {
    Player { player: &'a str },
    Colour { side: &'a str },
    Phase { phase: &'a str },
    Opening { opening: &'a str, side: &'a str },
    TimeLeft { least_seconds: u32 },
    None {},
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    key: RowKey<'a>,
    games: u64,
    moves: u64,
    score: Option<f64>,
    accuracy: Option<f64>,
    inaccuracies: u64,
    mistakes: u64,
    blunders: u64,
}

#[derive(Serialize)]
struct RepeatedJson<'a> {
    fen: String,
    line: Option<String>,
    moves: Vec<BadMoveJson<'a>>,
}

#[derive(Serialize)]
struct BadMoveJson<'a> {
    game: u64,
    opponent: Option<&'a str>,
    #[serde(flatten)]
    verdict: Option<VerdictJson>,
    clock: Option<f64>,
}

pub fn report(report: &PlayerReport) -> ReviewJson<'_> {
    let review = &report.review;
    let colours = Color::ALL.map(|side| RowKey::Colour { side: side.name() });
    let phases = GamePhase::ALL.map(|phase| RowKey::Phase { phase: phase.name() });
    let clocks = TIME_LEFT.map(|least_seconds| RowKey::TimeLeft { least_seconds });
    let opening = |(opening, side, it): (_, Color, _)| {
        row(RowKey::Opening { opening, side: side.name() }, it)
    };
    ReviewJson {
        overall: row(RowKey::Player { player: report.name() }, &review.overall),
        engine: report.engine.as_deref(),
        games_with_evaluations: report.reused,
        by_colour: rows(colours, &review.by_colour).collect(),
        by_phase: rows(phases, &review.by_phase).collect(),
        by_opening: review.by_opening().into_iter().map(opening).collect(),
        by_time_left: rows(clocks, &review.by_time_left).filter(|row| row.moves > 0).collect(),
        when_winning: row(RowKey::None {}, &review.when_winning),
        when_losing: row(RowKey::None {}, &review.when_losing),
        repeated: review.repeated_mistakes().into_iter().map(repeated).collect(),
        worst: review.worst().into_iter().map(bad_move).collect(),
    }
}

fn rows<'a, const N: usize>(
    keys: [RowKey<'a>; N],
    of: &[Performance; N],
) -> impl Iterator<Item = Row<'a>> {
    keys.into_iter().zip(of).map(|(key, performance)| row(key, performance))
}

fn row<'a>(key: RowKey<'a>, of: &Performance) -> Row<'a> {
    let ([inaccuracies, mistakes, blunders], games, moves) = (of.grades, of.games, of.moves);
    let accuracy = of.accuracy().map(|percent| (10.0 * percent).round() / 10.0);
    Row { key, games, moves, score: of.score(), accuracy, inaccuracies, mistakes, blunders }
}

fn repeated(bad_moves: Vec<&BadMove>) -> RepeatedJson<'_> {
    RepeatedJson {
        fen: bad_moves[0].reviewed.position.fen(),
        line: bad_moves[0].opening().map(crate::study::show::moves),
        moves: bad_moves.into_iter().map(bad_move).collect(),
    }
}

fn bad_move(BadMove { game, opponent, reviewed: it, clock, .. }: &BadMove) -> BadMoveJson<'_> {
    let json = |verdict| VerdictJson::new(&it.position, it.mv, verdict, [it.before, it.after]);
    let verdict = it.verdict.as_ref().map(json);
    BadMoveJson { game: *game, opponent: opponent.as_deref(), verdict, clock: *clock }
}
