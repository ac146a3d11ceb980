//! A player's review as one JSON object, with every row.

use plycheck::Color;
use plycheck_study::GamePhase;
use plycheck_study::review::{BadMove, Performance, PlayerReport, RepeatedMistake, TIME_LEFT};
use serde_json::{Value, json};

pub fn report(report: &PlayerReport) -> Value {
    let review = &report.review;
    let colours = Color::ALL.iter().zip(&review.by_colour);
    let phases = GamePhase::ALL.iter().zip(&review.by_phase);
    let clocks = TIME_LEFT.iter().zip(&review.by_time_left).filter(|(_, it)| it.moves > 0);
    let opening =
        |(name, side, it): (&str, Color, _)| row(json!({"opening": name, "side": side.name()}), it);
    let mut all = row(json!({"player": report.name}), &review.overall);
    let rest = json!({
        "engine": report.engine,
        "games_with_evaluations": report.reused,
        "by_colour": Value::from_iter(colours.map(|(side, it)| row(json!({"side": side.name()}), it))),
        "by_phase": Value::from_iter(phases.map(|(phase, it)| row(json!({"phase": phase.name()}), it))),
        "by_opening": Value::from_iter(review.by_opening().into_iter().map(opening)),
        "by_time_left": Value::from_iter(clocks.map(|(least, it)| row(json!({"least_seconds": least}), it))),
        "when_winning": row(json!({}), &review.when_winning),
        "when_losing": row(json!({}), &review.when_losing),
        "repeated": Value::from_iter(review.repeated_mistakes().iter().map(repeated_mistake)),
        "worst": Value::from_iter(review.worst().into_iter().map(bad_move)),
    });
    extend(&mut all, rest);
    all
}

fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn row(mut key: Value, performance: &Performance) -> Value {
    let [inaccuracies, mistakes, blunders] = performance.grades;
    let figures = json!({
        "games": performance.games,
        "moves": performance.moves,
        "score": performance.score(),
        "accuracy": performance.accuracy().map(|percent| (10.0 * percent).round() / 10.0),
        "inaccuracies": inaccuracies,
        "mistakes": mistakes,
        "blunders": blunders,
    });
    extend(&mut key, figures);
    key
}

fn repeated_mistake(RepeatedMistake { bad_moves }: &RepeatedMistake<'_>) -> Value {
    json!({
        "fen": bad_moves[0].reviewed.position.fen(),
        "line": bad_moves[0].opening.as_ref().map(crate::study::show::moves),
        "moves": Value::from_iter(bad_moves.iter().copied().map(bad_move)),
    })
}

fn bad_move(BadMove { game, opponent, reviewed, clock, .. }: &BadMove) -> Value {
    let (position, verdict) = (&reviewed.position, reviewed.verdict.as_ref());
    json!({
        "game": game,
        "opponent": opponent,
        "fen": position.fen(),
        "move": position.numbered(reviewed.mv),
        "verdict": verdict.map(|verdict| verdict.grade.name().to_lowercase()),
        "consequence": verdict.and_then(|it| it.consequence.as_ref()).map(ToString::to_string),
        "better": verdict.and_then(|it| it.better.first()).map(|&mv| position.san(mv)),
        "eval_before": reviewed.before.to_string(),
        "eval_after": reviewed.after.to_string(),
        "clock": clock,
    })
}
