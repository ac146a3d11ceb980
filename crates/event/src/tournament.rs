//! An event, worked out from its games, its report, or both.

use plycheck_pgn::grammar::Date;

use crate::encounter::{Encounter, add_absences};
use crate::entrant::Entrant;
use crate::finding::EventFinding;
use crate::game::{EventGame, GameScore};
use crate::match_statistics::MatchStatistics;
use crate::options::{EventError, EventOptions};
use crate::points::Points;
use crate::rating::RatingFigures;
use crate::report::TournamentReport;
use crate::results::{self, Pairing};
use crate::standings::{self, StandingsLine};
use crate::system::{self, Match, PairingSystem};
use crate::teams::{TeamResults, TeamStandings};
use crate::tiebreak::{self, Scores, Scoretable, TeamScore, TieBreak, TieBreakKind, TieBreakRules};
use crate::{coverage, entry_list, event_names, pairings, reconcile, roster, swiss};

/// Who chose the tie-breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieBreakSource {
    /// The caller.
    Asked,
    /// The report names them.
    Report,
    /// They are FIDE's recommendation for the system.
    Recommended,
}

/// What is worked out for each player, whatever the tie-breaks are.
#[derive(Clone, Copy, Debug)]
pub struct PlayerFigures {
    /// As the tie-break `BH`.
    pub buchholz: Points,
    /// As the tie-break `SB`.
    pub sonneborn_berger: Points,
    /// The performance and the change of rating.
    pub rating: RatingFigures,
}

/// One tournament.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// In the order of the input.
    pub games: Vec<EventGame>,
    /// In the order of the report, or in which they first appear.
    pub players: Vec<Entrant>,
    /// One for each player.
    pub figures: Vec<PlayerFigures>,
    /// The players, best first.
    pub standings: Vec<StandingsLine>,
    /// The results that count, by round and board. Those without a round come last.
    pub pairings: Vec<Pairing>,
    /// How the players were paired, or in a team event the teams.
    pub system: PairingSystem,
    /// What ranks the players who have the same points, or in a team event the teams.
    pub tie_breaks: Vec<TieBreak>,
    /// Who chose those.
    pub tie_break_source: TieBreakSource,
    /// The edition that they follow.
    pub rules: TieBreakRules,
    /// If the players have teams.
    pub teams: Option<TeamStandings>,
    /// Whether those play matches against each other.
    pub is_team_event: bool,
    /// The matches of a knockout between players.
    pub matches: Vec<Match>,
    /// If there are two players.
    pub match_statistics: Option<MatchStatistics>,
    /// Those on files and single games in the order of the input, then those across games.
    pub findings: Vec<EventFinding>,
    /// Whether results seem to be missing, so that the standings are not final.
    pub is_partial: bool,
    /// Without its players and results, which are above.
    pub(crate) report: Option<TournamentReport>,
    /// The first and the last day, as numbers like 20240309.
    pub(crate) days: [Option<u32>; 2],
}

/// Who played, and what came of it.
struct EventResults {
    players: Vec<Entrant>,
    rows: Vec<Vec<Encounter>>,
    pairings: Vec<Pairing>,
}

impl Tournament {
    /// The tie-breaks that rank the players.
    pub fn player_tie_breaks(&self) -> &[TieBreak] {
        if self.is_team_event { &[] } else { &self.tie_breaks }
    }

    /// Works out the event. `findings` are those that the games and their files have on their own.
    pub(crate) fn new(
        mut games: Vec<EventGame>,
        mut findings: Vec<EventFinding>,
        mut options: EventOptions,
    ) -> Result<Tournament, EventError> {
        let mut report = options.report.take();
        let mut results = match &mut report {
            Some(report) => EventResults::of_report(report, &mut games, &options, &mut findings)?,
            None => EventResults::of_games(&mut games, &options, &mut findings)?,
        };
        let (no_report, stated) = (TournamentReport::default(), report.as_ref());
        let TournamentReport { teams: records, special, scoring, .. } =
            stated.unwrap_or(&no_report);
        let scoring = *scoring;
        let teams = TeamResults::of(&results.players, &results.rows, &games, records, scoring);
        let team_rows = teams.as_ref().filter(|it| it.meet_as_teams).map(|it| &it.by_matches);
        let is_team_event = team_rows.is_some();
        let system = options.system.or(stated.and_then(|report| report.system));
        let system =
            system.unwrap_or_else(|| PairingSystem::guess(team_rows.unwrap_or(&results.rows)));
        // In a team event, each player meets only some of the others.
        let own_system = if is_team_event { PairingSystem::Swiss } else { system };
        let has_matches = matches!(own_system, PairingSystem::Knockout | PairingSystem::Match);

        let mut is_partial = stated.is_some_and(|report| report.lacks_rounds(&results.pairings));
        if stated.is_none() {
            if has_matches {
                results.forfeit_empty_games(&mut games);
            } else {
                add_absences(&mut results.rows, &scoring);
            }
            let missing = coverage::missing_games(&games, &results.players, system, is_team_event);
            is_partial = !missing.is_empty();
            findings.extend(missing);
        }
        let EventResults { players, rows, pairings } = results;
        is_partial |= pairings.iter().any(|pairing| pairing.score == GameScore::Open);
        if system == PairingSystem::Swiss && !is_team_event {
            findings.extend(swiss::check(&rows, &players, stated.is_some()));
        }

        let days = days(stated, &games);
        let rules = TieBreakRules::on(days[0]);
        let (mut tie_breaks, tie_break_source) = choose(&options, stated, system, is_team_event)?;
        // A list may start with the score that ranks.
        let first = tie_breaks.first().filter(|first| first.kind == TieBreakKind::Points);
        let ranked_by = first.and_then(|first| first.score).or(records.ranked_by);
        tie_breaks.drain(..usize::from(first.is_some()));
        let teams = teams.map(|teams| {
            let ranked_by = ranked_by.unwrap_or(TeamScore::MatchPoints);
            let by_scores = TieBreak::recommended(PairingSystem::Match, true);
            match is_team_event {
                true => teams.rank(&records.special, system, rules, ranked_by, &tie_breaks),
                false => {
                    teams.rank(&records.special, PairingSystem::Match, rules, ranked_by, &by_scores)
                }
            }
        });
        if let (Some(report), Some(teams), None) = (stated, &teams, options.last_round) {
            findings.extend(report.check_teams(&teams.teams));
        }
        let scores = Scores {
            main: Scoretable::new(&rows, scoring, special),
            other: None,
            rules,
            is_all_play_all: own_system != PairingSystem::Swiss,
            numbers: players.iter().map(|player| player.number).collect(),
            ratings: players.iter().map(|player| player.rating).collect(),
            board_points: &[],
        };
        let is_knockout = own_system == PairingSystem::Knockout;
        Ok(Tournament {
            figures: figures(&scores, &players, days[0], options.k_factor),
            standings: standings::rank(
                &scores,
                own_system,
                if is_team_event { &[] } else { &tie_breaks },
            ),
            matches: if is_knockout { system::knockout_matches(&rows) } else { Vec::new() },
            match_statistics: MatchStatistics::of(&rows, &games),
            games,
            players,
            pairings,
            system,
            tie_breaks,
            tie_break_source,
            rules,
            teams,
            is_team_event,
            findings,
            is_partial,
            report,
            days,
        })
    }

    /// The report's name for it, or else the Event tag that most of the games have.
    pub fn name(&self) -> Option<&str> {
        self.report.as_ref().and_then(|report| report.name.as_deref()).or_else(|| {
            let names = self.games.iter().filter_map(|game| game.event.as_deref());
            let (name, games) = roster::by_frequency(names).into_iter().next()?;
            (2 * games > self.games.len()).then_some(name)
        })
    }

    /// Whether the results are those of a report.
    pub fn has_report(&self) -> bool {
        self.report.is_some()
    }

    /// Whether the first day is known, on which the rules depend.
    pub fn has_date(&self) -> bool {
        self.days[0].is_some()
    }

    /// The pairings of each round.
    pub fn rounds(&self) -> impl Iterator<Item = (Option<u32>, &[Pairing])> {
        let rounds = self.pairings.chunk_by(|a, b| a.label.number == b.label.number);
        rounds.map(|pairings| (pairings[0].label.number, pairings))
    }
}

impl TournamentReport {
    fn lacks_rounds(&self, pairings: &[Pairing]) -> bool {
        let games = pairings.iter().filter(|pairing| pairing.players[1].is_some());
        games.filter_map(|pairing| pairing.label.number).max() < self.planned_rounds
    }
}

impl EventResults {
    fn of_games(
        games: &mut [EventGame],
        options: &EventOptions,
        findings: &mut Vec<EventFinding>,
    ) -> Result<EventResults, EventError> {
        require_one_event(games, options, |_| false)?;
        let players = roster::identify(games, findings);
        pairings::check(games, &players, findings);
        let pairings = results::pairings_of_games(games);
        Ok(EventResults { rows: results::encounters(&pairings, players.len()), players, pairings })
    }

    fn of_report(
        report: &mut TournamentReport,
        games: &mut [EventGame],
        options: &EventOptions,
        findings: &mut Vec<EventFinding>,
    ) -> Result<EventResults, EventError> {
        let players = std::mem::take(&mut report.players);
        let mut rows = std::mem::take(&mut report.encounters);
        rows.iter_mut().for_each(|row| row.retain(|met| options.includes(met.round)));
        report.teams.unplayed.retain(|unplayed| options.includes(Some(unplayed.round)));
        findings.splice(..0, std::mem::take(&mut report.findings));
        if !games.is_empty() {
            findings.extend(entry_list::identify(games, &players, &rows));
            // Boards and typists name an event differently, so here its pairings decide.
            require_one_event(games, options, |game| match game.players() {
                [Some(white), black] => rows[white].iter().any(|met| met.opponent == black),
                _ => false,
            })?;
            findings.extend(reconcile::strangers(games, &players, &rows));
            pairings::check(games, &players, findings);
            findings.extend(reconcile::link(games, &players, &mut rows));
            findings.extend(reconcile::missing_games(&players, &rows));
        }
        let pairings = results::pairings_of_report(&rows, &players, games);
        Ok(EventResults { players, rows, pairings })
    }

    /// In a match whose games have moves, a win without any is a forfeit.
    fn forfeit_empty_games(&mut self, games: &mut [EventGame]) {
        let is_empty =
            |game: &EventGame| game.record.report().plies == 0 && game.record.report().complete;
        if games.iter().all(is_empty) {
            return;
        }
        for game in games.iter_mut().filter(|game| is_empty(game)) {
            if let GameScore::Win(side) = game.score {
                game.score = GameScore::Forfeit(side);
            }
        }
        self.pairings = results::pairings_of_games(games);
        self.rows = results::encounters(&self.pairings, self.players.len());
    }
}

/// Several names are one event if each has a game that `is_reported`.
fn require_one_event(
    games: &[EventGame],
    options: &EventOptions,
    is_reported: impl Fn(&EventGame) -> bool,
) -> Result<(), EventError> {
    let events = event_names::events(games);
    let belongs = |(_, own): &(String, Vec<usize>)| own.iter().any(|&at| is_reported(&games[at]));
    if options.is_one_event || events.len() < 2 || events.iter().all(belongs) {
        return Ok(());
    }
    Err(EventError::SeveralEvents(
        events.into_iter().map(|(name, own)| (name, own.len())).collect(),
    ))
}

fn days(report: Option<&TournamentReport>, games: &[EventGame]) -> [Option<u32>; 2] {
    let dates = games.iter().filter_map(|game| Date::parse(game.date.as_ref()?.as_bytes()));
    let days: Vec<u32> = dates.filter(|date| date.year().is_some()).map(|it| it.earliest).collect();
    [
        report.and_then(|report| report.first_day).or(days.iter().min().copied()),
        report.map_or(days.iter().max().copied(), |report| report.last_day),
    ]
}

fn choose(
    options: &EventOptions,
    report: Option<&TournamentReport>,
    system: PairingSystem,
    has_teams: bool,
) -> Result<(Vec<TieBreak>, TieBreakSource), EventError> {
    let named = report.and_then(|report| Some((&report.file, report.tie_breaks.as_ref()?)));
    let (order, source) = match (&options.tie_breaks, named) {
        (Some(asked), _) => (asked.clone(), TieBreakSource::Asked),
        (None, Some((file, (line, codes)))) => {
            let unknown =
                |cause| EventError::ReportTieBreak { file: file.clone(), line: *line, cause };
            (TieBreak::parse_list(codes).map_err(unknown)?, TieBreakSource::Report)
        }
        (None, None) => (TieBreak::recommended(system, has_teams), TieBreakSource::Recommended),
    };
    match order.iter().find(|by| by.is_for_teams() && !has_teams) {
        Some(by) => Err(EventError::NoTeams(by.to_string())),
        None => Ok((order, source)),
    }
}

fn figures(
    scores: &Scores<'_>,
    players: &[Entrant],
    first_day: Option<u32>,
    k_factor: Option<u8>,
) -> Vec<PlayerFigures> {
    let sums = TieBreak::parse_list("BH SB").unwrap_or_default();
    let sums: Vec<_> = sums.iter().map(|by| tiebreak::values(scores, by, &[])).collect();
    let figures = |(at, player): (usize, &Entrant)| PlayerFigures {
        buchholz: sums[0][at].total.unwrap_or_default(),
        sonneborn_berger: sums[1][at].total.unwrap_or_default(),
        rating: RatingFigures::of(player, &scores.main.rows[at], players, first_day, k_factor),
    };
    players.iter().enumerate().map(figures).collect()
}
