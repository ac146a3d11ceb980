//! Learns how likely a move is, by gradient descent on the moves of real games.

use std::collections::HashMap;
use std::fs::File;
use std::io;

use plycheck_chess::{Move, Outcome, Position};
use plycheck_pgn::check::Status;
use plycheck_pgn::game::Game;
use plycheck_pgn::model::moves::{
    MoveContext, OPENING_PLIES, PossibleMove, RecentMoves, result_feature,
};
use plycheck_pgn::model::{Feature, Model, tables};
use plycheck_pgn::reader::{Entry, Reader};

/// How many games of each file count for the openings and results, and how many for the moves.
const GAMES_A_FILE: usize = 20_000;
const GAMES_LEARNT: usize = 16_000;
const GAMES_HELD_OUT: usize = 500;
/// How many games must reach a position for it to be an opening.
const LEAST_GAMES: u32 = 16;
const LEARNING_RATE: f32 = 0.06;

struct PlayedGame {
    moves: Vec<Move>,
    result: Outcome,
}

impl PlayedGame {
    /// Each position, with the moves that led to it and the one that was played.
    fn turns(&self) -> impl Iterator<Item = (Position, RecentMoves, Move)> {
        self.moves.iter().scan((Position::default(), [None; 2]), |(position, recent), &mv| {
            let turn = (*position, *recent, mv);
            (*position, *recent) = (position.after(mv), [Some(mv), recent[0]]);
            Some(turn)
        })
    }
}

pub fn fit(paths: &[String]) -> io::Result<Model> {
    let (mut games, mut random) = (Vec::new(), fastrand::Rng::with_seed(1));
    for path in paths {
        let mut of_file = load(path)?;
        random.shuffle(&mut of_file);
        games.extend(of_file.into_iter().take(GAMES_A_FILE));
    }
    random.shuffle(&mut games);
    let (held_out, games) = games.split_at(GAMES_HELD_OUT.min(games.len()));
    let mut model = Model::default();
    count_openings(&mut model, games);
    count_results(&mut model, games);
    // AdaGrad: each weight's steps shrink with the gradients that it has seen.
    let mut seen = Model::default();
    for game in games.iter().take(GAMES_LEARNT) {
        game.turns().for_each(|turn| learn(&mut model, &mut seen, turn));
    }
    let (mut moves, mut costs, mut firsts) = (Vec::new(), Vec::new(), 0);
    for (position, recent, mv) in held_out.iter().flat_map(PlayedGame::turns) {
        model.weigh_moves(&position, recent, &mut moves);
        let cost = moves.iter().find(|it| it.mv == mv).map_or(0.0, |it| it.cost);
        firsts += usize::from(moves.iter().all(|it| it.cost >= cost));
        costs.push(cost);
    }
    let (mean, first) =
        (costs.iter().sum::<f32>() / costs.len() as f32, 100 * firsts / costs.len().max(1));
    println!(
        "{} games; of {} moves held out, {first}% are the likeliest, at {mean:.2} nats a move",
        games.len(),
        costs.len()
    );
    Ok(model)
}

fn load(path: &str) -> io::Result<Vec<PlayedGame>> {
    let mut games = Vec::new();
    for entry in Reader::new(File::open(path)?) {
        let Entry::Game(record) = entry? else { continue };
        let game = record.game();
        let moves: Vec<Move> = game.main_line().filter_map(|node| game.move_at(node)).collect();
        let is_usual = *game.position(Game::START) == Position::default()
            && !moves.iter().any(|mv| mv.is_null());
        if record.report().status == Status::Valid && is_usual && moves.len() >= 10 {
            games.push(PlayedGame { moves, result: game.result() });
        }
    }
    Ok(games)
}

fn count_openings(model: &mut Model, games: &[PlayedGame]) {
    let mut counts = HashMap::new();
    for (position, _, mv) in games.iter().flat_map(|game| game.turns().take(OPENING_PLIES as usize))
    {
        let after = position.after(mv);
        counts.entry(after.key()).or_insert((after, 0_u32)).1 += 1;
    }
    for (position, count) in counts.values().filter(|(_, count)| *count >= LEAST_GAMES) {
        let commonness = 1.0 + 1.4 * (*count as f32 / LEAST_GAMES as f32).log2();
        model.set_opening(position, (commonness as u8).min(tables::OPENING.columns as u8 - 1));
    }
}

fn count_results(model: &mut Model, games: &[PlayedGame]) {
    let mut counts = Model::default();
    for game in games {
        let end = game.moves.iter().fold(Position::default(), |position, &mv| position.after(mv));
        result_feature(&end, game.result).into_iter().for_each(|feature| counts[feature] += 1.0);
    }
    crate::slips::set_costs(model, &counts, tables::RESULT, |_, _| 1.0);
}

fn learn(
    model: &mut Model,
    seen: &mut Model,
    (position, recent, played): (Position, RecentMoves, Move),
) {
    let context = MoveContext::new(&position, recent);
    let (mut features, mut moves) = (Vec::<(Feature, usize)>::with_capacity(600), Vec::new());
    for (index, mv) in position.legal_moves().into_iter().enumerate() {
        let mut appeal = 0.0;
        context.features(model, &PossibleMove::new(&position, mv), |feature| {
            appeal += model[feature];
            features.push((feature, index));
        });
        moves.push((f32::from(mv == played), f32::exp(appeal)));
    }
    let total: f32 = moves.iter().map(|(_, weight)| weight).sum();
    for (feature, index) in features {
        let gradient = moves[index].0 - moves[index].1 / total;
        seen[feature] += gradient * gradient;
        model[feature] += LEARNING_RATE * gradient / (seen[feature] + 0.5).sqrt();
    }
}
