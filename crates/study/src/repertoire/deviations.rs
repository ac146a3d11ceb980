//! Where a player's own games left their repertoire.

use std::cmp::Reverse;

use plycheck_chess::{Move, Outcome, Position};
use plycheck_io::{Batch, Monitor};
use plycheck_pgn::game::Game;
use plycheck_query::matching::Player;
use plycheck_query::{Query, Selection};
use rustc_hash::FxHashMap;

use super::{PositionId, Repertoire};
use crate::StudyError;
use crate::games::{BadFile, each_game, name_of};

/// Who left the repertoire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftBy {
    /// Its owner, who had a prepared move.
    Player,
    /// The opponent, with a move that has no answer.
    Opponent,
    /// The line or the game ended.
    Nobody,
}

impl LeftBy {
    /// In lower case.
    pub fn name(self) -> &'static str {
        ["player", "opponent", "nobody"][self as usize]
    }
}

/// The last position of one game that the repertoire has.
#[derive(Clone, Debug)]
pub struct Departure {
    /// The game's number in the input.
    pub game: u64,
    /// Its players.
    pub title: String,
    /// Its result.
    pub result: Outcome,
    /// The position in the repertoire.
    pub position_id: PositionId,
    /// The position, with the game's own move number.
    pub position: Position,
    /// `None` if the game ended there.
    pub played: Option<Move>,
    /// Whose move that was.
    pub left_by: LeftBy,
}

/// The games that left the repertoire by one move, or that followed one line to its end.
#[derive(Clone, Debug)]
pub struct Deviation {
    /// Where.
    pub position_id: PositionId,
    /// `None` where nobody left it.
    pub played: Option<Move>,
    /// Whose move that was.
    pub left_by: LeftBy,
    /// The games' numbers.
    pub games: Vec<u64>,
    /// The player's share of the points; `None` if no game has a result.
    pub score: Option<f64>,
}

/// Where one player's games left their repertoires.
pub struct Departures {
    /// For each repertoire, the games in which the player has its colour.
    pub by_repertoire: Vec<Vec<Departure>>,
    /// How many more have that colour and never meet the repertoire, such as games of Chess960.
    pub elsewhere: u64,
}

impl Departures {
    /// Follows the games of `player` in `batch` through `repertoires`.
    pub fn of(
        repertoires: &[Repertoire],
        batch: &Batch,
        player: &Player,
        monitor: &mut dyn Monitor,
    ) -> Result<Departures, StudyError> {
        let mut found =
            Departures { by_repertoire: vec![Vec::new(); repertoires.len()], elsewhere: 0 };
        let follow = |game: Game| {
            let is_own =
                |it: &Repertoire| name_of(std::slice::from_ref(player), &game, it.side).is_some();
            let own = repertoires.iter().enumerate().filter(|(_, it)| is_own(it));
            Vec::from_iter(own.map(|(index, it)| (index, it.departure(&game))))
        };
        let keep = |_: &str, game, followed: Vec<(usize, Option<Departure>)>| {
            for (index, departure) in followed {
                found.elsewhere += u64::from(departure.is_none());
                found.by_repertoire[index].extend(departure.map(|it| Departure { game, ..it }));
            }
            Ok(())
        };
        let theirs = Selection::from(Query::default().for_player(player, None));
        let counts = each_game(batch, &theirs, BadFile::Unreadable, monitor, follow, keep)?;
        match counts.matched {
            0 => Err(StudyError::AbsentPlayer { player: player.to_string(), games: counts.read }),
            _ => Ok(found),
        }
    }
}

impl Repertoire {
    fn departure(&self, game: &Game) -> Option<Departure> {
        let known = |node| Some((node, self.position_id(game.position(node))?));
        let (node, position_id) = game.played_line().filter_map(known).last()?;
        let (position, played) =
            (*game.position(node), game.next(node).and_then(|next| game.move_at(next)));
        let left_by = match played {
            Some(_) if !self.has_moves(position_id) => LeftBy::Nobody,
            Some(_) if position.turn() == self.side => LeftBy::Player,
            Some(_) => LeftBy::Opponent,
            None => LeftBy::Nobody,
        };
        let (title, result) = (game.title(), game.result());
        Some(Departure { game: 0, title, result, position_id, position, played, left_by })
    }

    /// The departures by who left and how, the commonest first.
    pub fn deviations(&self, departures: &[Departure]) -> Vec<Deviation> {
        let mut groups: FxHashMap<_, Vec<&Departure>> = FxHashMap::default();
        for departure in departures {
            let played = departure.played.filter(|_| departure.left_by != LeftBy::Nobody);
            groups.entry((departure.position_id, played)).or_default().push(departure);
        }
        let sum_up = |((position_id, played), group): (_, Vec<&Departure>)| {
            let points = group.iter().filter_map(|game| game.result.points(self.side));
            let finished = points.clone().count() as f64;
            let score = (finished > 0.0).then(|| points.sum::<f64>() / finished);
            let games = group.iter().map(|departure| departure.game).collect();
            Deviation { position_id, played, left_by: group[0].left_by, games, score }
        };
        let mut deviations: Vec<Deviation> = groups.into_iter().map(sum_up).collect();
        deviations.sort_by_key(|group| {
            (
                group.left_by,
                Reverse(group.games.len()),
                group.position_id,
                group.played.map(Move::code),
            )
        });
        deviations
    }
}
