//! A preparation as games, to be studied in any chess program.

use plycheck_chess::notation::count;
use plycheck_chess::{Color, Move};
use plycheck_database::explorer::{Explorer, ExplorerError, GameTally};
use plycheck_pgn::game::{Game, NodeId};

use super::{Preparation, SidePreparation};

impl Preparation {
    /// For each colour, the player's lines as one game with variations and their figures as
    /// comments, and then the recent games in full.
    pub fn to_games(&self, explorer: &mut Explorer) -> Result<Vec<Game>, ExplorerError> {
        let mut games = Vec::new();
        for report in self.sides.iter().filter(|report| report.total.games > 0) {
            games.push(self.lines_as_game(report));
            for listed in &report.recent {
                games.push(explorer.game(listed)?);
            }
        }
        Ok(games)
    }

    fn lines_as_game(&self, report: &SidePreparation) -> Game {
        let (name, side) = (self.spellings.theirs.first().map_or("?", String::as_str), report.side);
        let mut game = Game::new(self.line.start);
        game.set_tag("Event", &format!("Preparation: {name} with {side}"));
        game.set_tag(side.pick("White", "Black"), name);
        let root = follow(&mut game, Game::START, &self.line.moves().collect::<Vec<_>>());
        game.add_comment(root, &figures(&report.total, side));

        let mut path = vec![root];
        for row in &report.tree.rows {
            path.truncate(row.depth + 1);
            let node = game.follow(path[row.depth], row.played.mv);
            let mut comment = figures(&row.played.tally, side);
            if let Some(way) = &row.transposes_to {
                let way = report.tree.start.numbered_line(way.iter().copied());
                comment += &format!("; transposes to {way}");
            }
            game.add_comment(node, &comment);
            path.push(node);
        }
        for change in &report.changes {
            let before = follow(&mut game, root, &change.line.moves);
            let (node, old) =
                (game.follow(before, change.new.mv), change.line.end.san(change.old.mv));
            let (since, new) = (change.since, change.new);
            let comment = format!(
                "Their usual move since {since}, in {} of {}; before that, {old}",
                new.games,
                count(new.out_of, "game")
            );
            game.add_comment(node, &comment);
        }
        for line in &report.weakest {
            let node = follow(&mut game, root, &line.moves);
            game.add_comment(node, &format!("A weak line: {}", figures(&line.tally, side)));
        }
        game
    }
}

fn follow(game: &mut Game, from: NodeId, moves: &[Move]) -> NodeId {
    moves.iter().fold(from, |node, &mv| game.follow(node, mv))
}

/// `12 games, +5 =4 -3, 58%`, from the side's point of view.
pub fn record(tally: &GameTally, side: Color) -> String {
    let (wins, losses) = (tally.wins(side), tally.wins(!side));
    let score = tally.score(side).map_or(String::new(), |it| format!(", {:.0}%", 100.0 * it));
    format!("{}, +{wins} ={} -{losses}{score}", count(tally.games, "game"), tally.draws)
}

fn figures(tally: &GameTally, side: Color) -> String {
    record(tally, side) + &tally.last_year.map_or(String::new(), |year| format!(", last in {year}"))
}
