//! `stats`: its flags, and its counts as tables or as JSON.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plycheck_chess::notation::count;
use plycheck_export::stats::{
    Breakdown, GroupKey, Grouping, Overview, Statistics, StatisticsJson, Totals,
};
use plycheck_pgn::grammar::printable;
use plycheck_query::Property;

use crate::args::{AnswerFormat, BulkReading};
use crate::console::Console;
use crate::failure::{Failure, Verdict};
use crate::openings::show::percent;
use crate::selecting::Selecting;
use crate::terminal::{Table, Theme};

const BAR_WIDTH: u64 = 20;
/// How many groups by a text are listed.
const TOP_OF_GROUPS: usize = 30;
/// More bands than this are joined into wider ones.
const MOST_BANDS: usize = 14;

#[derive(Args)]
pub struct StatsArgs {
    /// Files (also .zst, .gz, .bz2, .zip), folders, databases, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Group by a tag, or by result, year, speed, eco, opening, variant, ending, status, round, date or plies
    #[arg(long, value_name = "FIELD|Tag")]
    by: Option<Property>,
    /// How many players, openings or groups are listed [default: 10; 30 groups, or all in JSON]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// How the counts are printed
    #[arg(long, default_value = "human")]
    format: AnswerFormat,
    #[command(flatten)]
    selecting: Selecting,
    #[command(flatten)]
    reading: BulkReading,
}

impl StatsArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let selection = self.selecting.selection(self.reading.options().language)?;
        let batch = self.reading.batch_or_stdin(self.paths)?;
        let statistics = Statistics::of(&batch, &selection, self.by.as_ref(), console);
        if statistics.totals.games == 0 && console.had_unreadable() {
            return Ok(Verdict::Failed);
        }
        match self.format {
            AnswerFormat::Human => {
                write!(out, "{}", as_tables(&statistics, self.top, console.theme))?
            }
            AnswerFormat::Json => {
                let json = serde_json::to_string(&StatisticsJson::new(&statistics, self.top))?;
                writeln!(out, "{json}")?
            }
        }
        Ok(Verdict::passed_if(statistics.totals.invalid == 0 && !statistics.is_partial))
    }
}

fn as_tables(statistics: &Statistics, top: Option<usize>, theme: Theme) -> String {
    let all = &statistics.totals;
    if all.games == 0 {
        return "No games\n".into();
    }
    let mut sections = vec![headline(all, theme)];
    match &statistics.breakdown {
        Breakdown::Groups(grouping) => sections.push(groups(grouping, all, top, theme)),
        Breakdown::Overview(overview) => {
            let top = top.unwrap_or(Overview::TOP);
            let openings =
                overview.openings().into_iter().map(|(name, totals)| (name.into(), totals));
            sections.extend([
                shares("Year", banded(&overview.years, 1), all, theme),
                shares("Rating", banded(&overview.ratings, Overview::RATING_BAND), all, theme),
                shares("Plies", lengths(overview), all, theme),
                shares("Opening", openings.take(top).collect(), all, theme),
                players(overview, top, theme),
            ]);
        }
    }
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn headline(all: &Totals, theme: Theme) -> String {
    let mut facts = vec![theme.bold(count(all.games, "game"))];
    facts.extend(all.average_rating().map(|rating| format!("average rating {rating}")));
    facts.extend(all.average_plies().map(|plies| format!("{plies:.1} plies on average")));
    for (games, kind) in [(all.invalid, "invalid"), (all.skipped, "of unknown variants")] {
        facts.extend((games > 0).then(|| format!("{} {kind}", count(games, ""))));
    }
    let mut table = Table::new(&["", ">", ">", ""]);
    let results = [
        ("White wins", all.white, [1, 0, 0]),
        ("Draws", all.draws, [0, 1, 0]),
        ("Black wins", all.black, [0, 0, 1]),
        ("No result", all.unfinished(), [0, 0, 0]),
    ];
    for (name, games, shade) in results.into_iter().filter(|&(_, games, _)| games > 0) {
        let bar = theme.shades(shade.map(|shade| shade * cells(games, all.games)));
        table.row([name.into(), count(games, ""), percent(games as f64 / all.games as f64), bar]);
    }
    format!("{}\n{}", facts.join(", "), table.render(theme))
}

/// The length of a bar for `games`, if `most` fill it.
fn cells(games: u64, most: u64) -> usize {
    ((games * BAR_WIDTH + most / 2) / most) as usize
}

/// A row for each part of the games. A bar's length is its number of games, and its shades are
/// White's wins, the draws and Black's wins.
fn shares(heading: &str, rows: Vec<(String, Totals)>, all: &Totals, theme: Theme) -> String {
    let Some(most) = rows.iter().map(|(_, totals)| totals.games).max() else {
        return String::new();
    };
    let mut table =
        Table::new(&[heading, ">Games", ">Share", ">White", ">Draw", ">Black", ">Elo", ""]);
    for (name, totals) in rows {
        let Totals { games, white, draws, black, .. } = totals;
        let [white_end, draws_end, end] =
            [white, white + draws, white + draws + black].map(|games| cells(games, most));
        let of_these = |part: u64| format!("{:.0}%", 100.0 * part as f64 / games as f64);
        table.row([
            name,
            count(games, ""),
            percent(games as f64 / all.games as f64),
            of_these(white),
            of_these(draws),
            of_these(black),
            totals.average_rating().map(|rating| rating.to_string()).unwrap_or_default(),
            theme.shades([white_end, draws_end - white_end, end - draws_end]),
        ]);
    }
    table.render(theme)
}

fn groups(grouping: &Grouping, all: &Totals, top: Option<usize>, theme: Theme) -> String {
    let groups = grouping.groups();
    // Numbers are in their own order, so the first few would not be the largest.
    let top = top.unwrap_or(if grouping.by.is_number() { usize::MAX } else { TOP_OF_GROUPS });
    let name = |key: &GroupKey| match key {
        GroupKey::Number(number) => number.to_string(),
        GroupKey::Text(text) => printable(text).into_owned(),
        GroupKey::Unknown => theme.dim("(none)"),
    };
    let rows = groups.iter().take(top).map(|(key, totals)| (name(key), *totals)).collect();
    let mut text = shares(&grouping.by.to_string(), rows, all, theme);
    if groups.len() > top {
        let more = count(groups.len() - top, "more group");
        text += &format!("  {}\n", theme.dim(format_args!("and {more}; --top N lists them")));
    }
    text
}

/// Bands that are `width` wide, or a round multiple of it if there are too many.
fn banded(bands: &BTreeMap<u32, Totals>, width: u32) -> Vec<(String, Totals)> {
    let mut rows = Vec::new();
    for width in [1, 2, 5, 10, 20, 50].map(|factor| factor * width) {
        let mut joined = BTreeMap::<u32, Totals>::new();
        for (low, totals) in bands {
            *joined.entry(low / width * width).or_default() += *totals;
        }
        let name =
            |low| if width == 1 { format!("{low}") } else { format!("{low}-{}", low + width - 1) };
        rows = joined.into_iter().map(|(low, totals)| (name(low), totals)).collect();
        if rows.len() <= MOST_BANDS {
            break;
        }
    }
    rows
}

/// The few very long games share a row.
fn lengths(overview: &Overview) -> Vec<(String, Totals)> {
    const VERY_LONG: u32 = 200;
    let mut usual = overview.lengths.clone();
    let very_long = usual.split_off(&VERY_LONG).into_values().reduce(|mut sum, totals| {
        sum += totals;
        sum
    });
    let mut rows = banded(&usual, Overview::LENGTH_BAND);
    rows.extend(very_long.map(|totals| (format!("{VERY_LONG}+"), totals)));
    rows
}

fn players(overview: &Overview, top: usize, theme: Theme) -> String {
    let players = overview.players();
    if players.is_empty() {
        return String::new();
    }
    let heading = count(players.len(), "player");
    let mut table = Table::new(&[&heading, ">Games", ">Won", ">Drawn", ">Lost", ">Score"]);
    for (name, score) in players.into_iter().take(top) {
        let counts =
            [score.games, score.wins, score.draws, score.losses].map(|games| count(games, ""));
        let share = score.share().map(percent).unwrap_or_default();
        table.row([printable(name).into_owned()].into_iter().chain(counts).chain([share]));
    }
    table.render(theme)
}
