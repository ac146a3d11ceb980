//! Adds the players' results up to matches between their teams.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::encounter::{Encounter, RoundResult, add_absences};
use crate::entrant::Entrant;
use crate::game::EventGame;
use crate::names::name_words;
use crate::points::{Points, Scoring};
use crate::report::TeamRecords;
use crate::special_points::SpecialPoints;
use crate::standings::{self, StandingsLine};
use crate::system::{Match, PairingSystem};
use crate::tiebreak::{Scores, Scoretable, TeamScore, TieBreak, TieBreakRules};

/// A team and what it has scored.
#[derive(Clone, Debug)]
pub struct Team {
    /// The start number.
    pub number: u32,
    /// The name.
    pub name: String,
    /// The points for its matches.
    pub match_points: Points,
    /// The points of its players.
    pub game_points: Points,
    /// The game points on each board, from the first.
    pub board_points: Vec<Points>,
}

/// The teams of an event.
#[derive(Clone, Debug)]
pub struct TeamStandings {
    /// In the order of the report, or in which they first appear.
    pub teams: Vec<Team>,
    /// Best first.
    pub standings: Vec<StandingsLine>,
    /// By round.
    pub matches: Vec<Match>,
    /// Whether game points rank the teams, and not match points.
    pub is_by_game_points: bool,
}

/// Each team's rounds, once in match points and once in game points.
pub(crate) struct TeamResults {
    entries: Vec<(u32, String)>,
    pub by_matches: Vec<Vec<Encounter>>,
    by_games: Vec<Vec<Encounter>>,
    scorings: [Scoring; 2],
    board_points: Vec<Vec<Points>>,
    matches: Vec<Match>,
    /// False where the tags only name the clubs of the players in an individual event.
    pub meet_as_teams: bool,
}

/// A round, a team and the opposing team.
type Fixture = (Option<u32>, usize, Option<usize>);

impl TeamResults {
    /// `None` unless two teams are named.
    pub fn of(
        players: &[Entrant],
        rows: &[Vec<Encounter>],
        games: &[EventGame],
        records: &TeamRecords,
        game_scoring: Scoring,
    ) -> Option<TeamResults> {
        let (entries, team_of) = entries(players, records);
        if entries.len() < 2 {
            return None;
        }
        let fixtures = fixtures(players, rows, games, records, &team_of);
        let boards = fixtures.values().map(Vec::len).max().unwrap_or(0);
        let times_boards = |points: Points| points.times(Points::whole(boards));
        let Scoring { win, draw, loss, .. } = game_scoring;
        let pairing_bye = records.bye_points.unwrap_or(times_boards(draw));
        let by_boards = Scoring::new(times_boards(win), times_boards(draw), times_boards(loss));
        let scorings =
            [records.scoring.unwrap_or(Scoring::MATCHES), Scoring { pairing_bye, ..by_boards }];

        let paired: Vec<&Fixture> = fixtures.keys().filter(|fixture| fixture.2.is_some()).collect();
        let rounds = paired.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).count();
        let mut results = TeamResults {
            by_matches: vec![Vec::new(); entries.len()],
            by_games: vec![Vec::new(); entries.len()],
            board_points: vec![Vec::new(); entries.len()],
            matches: Vec::new(),
            // Teams meet one opponent in a round, on several boards.
            meet_as_teams: !records.entries.is_empty() && !records.are_clubs
                || boards > 1
                    && (10 * paired.len() <= 11 * rounds || paired.iter().all(|it| it.0.is_none())),
            entries,
            scorings,
        };
        let is_recorded = |round, team| {
            records.unplayed.iter().any(|it| Some(it.round) == round && it.team == team)
        };
        for (&(round, team, opponent), boards) in &fixtures {
            if opponent.is_some() || !is_recorded(round, team) {
                let theirs = opponent.and_then(|other| fixtures.get(&(round, other, Some(team))));
                results.add_match(
                    (round, team, opponent),
                    boards,
                    theirs.map_or(&[], Vec::as_slice),
                );
            }
        }
        for unplayed in &records.unplayed {
            let (round, team) = (Some(unplayed.round), unplayed.team);
            if results.by_matches[team].iter().all(|met| met.round != round) {
                let points = unplayed.result.points(&scorings[1]);
                results.add((round, team, unplayed.opponent), unplayed.result, points);
                // For the boards, the bye that the pairing gives is a win (C.07, 12).
                let worth = unplayed.result.points(&Scoring { pairing_bye: win, ..game_scoring });
                results.add_boards(team, std::iter::repeat_n(worth, boards));
            }
        }
        for rows in [&mut results.by_matches, &mut results.by_games] {
            rows.iter_mut().for_each(|row| row.sort_by_key(|met| met.round.unwrap_or(u32::MAX)));
        }
        results.matches.sort_by_key(|it| (it.round.unwrap_or(u32::MAX), it.games[0].game));
        Some(results)
    }

    fn add_match(&mut self, fixture: Fixture, ours: &[Encounter], theirs: &[Encounter]) {
        let (round, team, opponent) = fixture;
        let points =
            [ours, theirs].map(|boards| boards.iter().map(|met| met.points).sum::<Points>());
        let was_played = ours.iter().any(|met| met.result.is_played());
        let result = match points[0].cmp(&points[1]) {
            _ if ours.iter().any(|met| met.result == RoundResult::Open) => RoundResult::Open,
            _ if opponent.is_none() => ours[0].result,
            Ordering::Greater if was_played => RoundResult::Win,
            Ordering::Greater => RoundResult::ForfeitWin,
            Ordering::Equal if points[0] > Points::ZERO => RoundResult::Draw,
            _ if was_played => RoundResult::Loss,
            _ => RoundResult::ForfeitLoss,
        };
        self.add(fixture, result, points[0]);
        if result != RoundResult::Open {
            self.add_boards(team, ours.iter().map(|met| met.points));
        }
        // The team that has White on the first board is named first.
        let order =
            |boards: &[Encounter]| boards.first().and_then(|it| it.side).map(|side| side as u8);
        if let Some(other) = opponent.filter(|&other| (order(ours), team) < (order(theirs), other))
        {
            self.matches.push(Match { round, sides: [team, other], points, games: ours.to_vec() });
        }
    }

    fn add_boards(&mut self, team: usize, boards: impl ExactSizeIterator<Item = Points>) {
        let totals = &mut self.board_points[team];
        totals.resize(totals.len().max(boards.len()), Points::ZERO);
        totals.iter_mut().zip(boards).for_each(|(total, points)| *total = *total + points);
    }

    fn add(&mut self, (round, team, opponent): Fixture, result: RoundResult, points: Points) {
        let encounter = Encounter { opponent, ..Encounter::new(round, result, &self.scorings[0]) };
        self.by_matches[team].push(encounter);
        self.by_games[team].push(Encounter { points, ..encounter });
    }

    pub fn rank(
        mut self,
        special: &[SpecialPoints; 2],
        system: PairingSystem,
        rules: TieBreakRules,
        ranked_by: TeamScore,
        order: &[TieBreak],
    ) -> TeamStandings {
        if system == PairingSystem::Swiss {
            add_absences(&mut self.by_matches, &self.scorings[0]);
            add_absences(&mut self.by_games, &self.scorings[1]);
        }
        for (rows, special) in [&mut self.by_matches, &mut self.by_games].into_iter().zip(special) {
            for (team, row) in rows.iter_mut().enumerate() {
                row.iter_mut()
                    .for_each(|met| met.points = special.worth(team, met).unwrap_or(met.points));
            }
        }
        let by_matches = Scoretable::new(&self.by_matches, self.scorings[0], &special[0]);
        let by_games = Scoretable::new(&self.by_games, self.scorings[1], &special[1]);
        let team = |(at, (number, name)): (usize, (u32, String))| Team {
            number,
            name,
            match_points: by_matches.points[at],
            game_points: by_games.points[at],
            board_points: self.board_points[at].clone(),
        };
        let teams: Vec<Team> = self.entries.into_iter().enumerate().map(team).collect();
        let is_by_game_points = ranked_by == TeamScore::GamePoints;
        let (main, other) = match is_by_game_points {
            true => (by_games, (TeamScore::MatchPoints, by_matches)),
            false => (by_matches, (TeamScore::GamePoints, by_games)),
        };
        let scores = Scores {
            main,
            other: Some(other),
            rules,
            is_all_play_all: system == PairingSystem::AllPlayAll,
            numbers: teams.iter().map(|team| team.number).collect(),
            ratings: vec![None; teams.len()],
            board_points: &self.board_points,
        };
        let standings = standings::rank(&scores, system, order);
        TeamStandings { teams, standings, matches: self.matches, is_by_game_points }
    }
}

/// The teams' numbers and names, and each player's index among them.
fn entries(players: &[Entrant], records: &TeamRecords) -> (Vec<(u32, String)>, Vec<Option<usize>>) {
    let mut entries = records.entries.clone();
    let mut known: FxHashMap<Vec<String>, usize> =
        entries.iter().enumerate().map(|(at, (_, name))| (name_words(name), at)).collect();
    let team = |player: &Entrant| {
        let name = player.team.as_ref()?;
        let at = *known.entry(name_words(name)).or_insert(entries.len());
        entries.extend((at == entries.len()).then(|| (at as u32 + 1, name.clone())));
        Some(at)
    };
    let team_of = players.iter().map(team).collect();
    (entries, team_of)
}

/// Each team's boards in each of its matches, from the first.
fn fixtures(
    players: &[Entrant],
    rows: &[Vec<Encounter>],
    games: &[EventGame],
    records: &TeamRecords,
    team_of: &[Option<usize>],
) -> BTreeMap<Fixture, Vec<Encounter>> {
    let mut boards: Vec<(usize, usize, &Encounter)> = Vec::new();
    for (player, row) in rows.iter().enumerate() {
        let present =
            row.iter().filter(|met| met.result != RoundResult::Absent || met.game.is_some());
        boards.extend(present.filter_map(|met| Some((player, team_of[player]?, met))));
    }
    let stated = |player, met: &Encounter| records.boards.get(&(met.round, player)).copied();
    boards.sort_by_key(|&(player, _, met)| {
        let of_game = met.game.map(|game| (&games[game].round.board, game));
        (stated(player, met).unwrap_or(usize::MAX), players[player].team_order, of_game)
    });
    let opposing = |met: &Encounter| team_of[met.opponent?];
    let paired =
        boards.iter().filter_map(|&(_, team, met)| Some(((met.round, team), opposing(met)?)));
    let opponents: FxHashMap<_, usize> = paired.collect();
    let mut fixtures = BTreeMap::<Fixture, Vec<Encounter>>::new();
    for (player, team, met) in boards {
        // A board that the other team left empty still belongs to the match.
        let opponent = opposing(met).or_else(|| opponents.get(&(met.round, team)).copied());
        if opponent != Some(team) && (opponent.is_some() || met.opponent.is_none()) {
            let boards = fixtures.entry((met.round, team, opponent)).or_default();
            let empty = Encounter::new(met.round, RoundResult::Absent, &Scoring::GAMES);
            boards.resize(boards.len().max(stated(player, met).unwrap_or(0)), empty);
            boards.push(*met);
        }
    }
    fixtures
}
