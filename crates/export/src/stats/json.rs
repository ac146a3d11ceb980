//! The counts as JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use super::count::{Breakdown, GroupKey, Statistics};
use super::overview::{Overview, PlayerScore};
use super::totals::Totals;

/// The object that stands for some [`Statistics`].
#[derive(Serialize)]
pub struct StatisticsJson<'a> {
    #[serde(flatten)]
    totals: TotalsJson,
    invalid: u64,
    skipped: u64,
    #[serde(flatten)]
    breakdown: BreakdownJson<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum BreakdownJson<'a> {
    Groups {
        by: String,
        groups: Vec<GroupJson<&'a GroupKey>>,
    },
    Overview {
        players: usize,
        top_players: Vec<PlayerJson<'a>>,
        years: Vec<GroupJson<u32>>,
        ratings: Vec<GroupJson<u32>>,
        lengths: Vec<GroupJson<u32>>,
        openings: Vec<GroupJson<&'a str>>,
    },
}

#[derive(Serialize)]
struct PlayerJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    score: PlayerScore,
}

#[derive(Serialize)]
struct GroupJson<K> {
    key: K,
    #[serde(flatten)]
    totals: TotalsJson,
}

#[derive(Serialize)]
struct TotalsJson {
    games: u64,
    white: u64,
    draws: u64,
    black: u64,
    average_elo: Option<u64>,
    average_plies: Option<f64>,
}

impl From<Totals> for TotalsJson {
    fn from(totals: Totals) -> TotalsJson {
        let Totals { games, white, draws, black, .. } = totals;
        let average_plies = totals.average_plies().map(|plies| (plies * 100.0).round() / 100.0);
        let average_elo = totals.average_rating();
        TotalsJson { games, white, draws, black, average_elo, average_plies }
    }
}

fn groups<K>(all: impl IntoIterator<Item = (K, Totals)>, top: usize) -> Vec<GroupJson<K>> {
    all.into_iter()
        .take(top)
        .map(|(key, totals)| GroupJson { key, totals: totals.into() })
        .collect()
}

impl<'a> StatisticsJson<'a> {
    /// With the `top` groups, players and openings. By default every group is listed.
    pub fn new(statistics: &'a Statistics, top: Option<usize>) -> StatisticsJson<'a> {
        let breakdown = match &statistics.breakdown {
            Breakdown::Groups(grouping) => BreakdownJson::Groups {
                by: grouping.by.to_string(),
                groups: groups(grouping.groups(), top.unwrap_or(usize::MAX)),
            },
            Breakdown::Overview(overview) => {
                let (top, players) = (top.unwrap_or(Overview::TOP), overview.players());
                let bands = |bands: &BTreeMap<u32, Totals>| groups(bands.clone(), usize::MAX);
                let player = |&(name, score)| PlayerJson { name, score };
                BreakdownJson::Overview {
                    players: players.len(),
                    top_players: players.iter().take(top).map(player).collect(),
                    years: bands(&overview.years),
                    ratings: bands(&overview.ratings),
                    lengths: bands(&overview.lengths),
                    openings: groups(overview.openings(), top),
                }
            }
        };
        let Totals { invalid, skipped, .. } = statistics.totals;
        StatisticsJson { totals: statistics.totals.into(), invalid, skipped, breakdown }
    }
}
