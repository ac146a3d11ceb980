//! A tournament as text.

use plycheck_chess::notation::count;
use plycheck_event::{EventFinding, PairingSystem, Tournament};
use plycheck_export::PageTable;
use plycheck_pgn::grammar::printable;

use super::cells::EventCells;
use super::crosstable::CROSSTABLE_LEAD;
use super::standings::match_lines;
use super::tables::{EventSection, gravest_first, sentence};
use crate::terminal::{Table, Theme, wrapped};

const MOST_PER_CODE: usize = 20;
/// The columns of text. The others stand flush right.
const WORDS: [&str; 11] = [
    "Name", "Title", "Team", "Board", "Boards", "Scores", "White", "Result", "Black", "Opponent",
    "Note",
];
/// The columns that a narrow terminal can do without.
const SPARE: [&str; 12] = [
    "Title", "Rating", "Games", "Won", "Drawn", "Lost", "Perf", "Change", "WhiteElo", "BlackElo",
    "Moves", "Game",
];
/// What a crosstable's number, name and points take at the least.
const CROSSTABLE_LEAD_WIDTH: usize = 29;

pub fn headline(event: &Tournament) -> String {
    let teams = event.teams.as_ref().filter(|_| event.is_team_event);
    let mut parts = Vec::from_iter(teams.map(|teams| count(teams.teams.len(), "team")));
    let games = event.pairings.iter().filter(|it| it.game.is_some() || it.players[1].is_some());
    parts.extend([count(event.players.len(), "player"), count(games.count(), "game")]);
    let numbered = event.rounds().filter(|(number, _)| number.is_some()).count();
    parts.extend((numbered > 0).then(|| count(numbered, "round")));
    parts.push(String::from(match event.system {
        PairingSystem::Swiss => "Swiss",
        PairingSystem::AllPlayAll => "all play all",
        PairingSystem::Knockout => "knockout",
        PairingSystem::Match => "match",
    }));
    parts.extend(event.is_partial.then(|| "partial".into()));
    parts.join(", ")
}

pub fn report(
    event: &Tournament,
    title: Option<&str>,
    explanation: Option<PageTable>,
    sections: &[EventSection],
    show_all: bool,
    theme: Theme,
) -> String {
    let title = title.map(|title| format!("{}: ", printable(title))).unwrap_or_default();
    let mut text = format!("{}\n", theme.bold(format_args!("{title}{}", headline(event))));
    let cells = EventCells { event, half: if theme.ascii { "=" } else { "½" } };
    text.extend(explanation.map(|table| captioned(&table, false, theme)));
    for &section in sections {
        if section == EventSection::Findings {
            text += &findings(event, if show_all { usize::MAX } else { MOST_PER_CODE }, theme);
            continue;
        }
        for table in section.tables(cells) {
            text += &captioned(&table, section == EventSection::Crosstable, theme);
        }
    }
    // The figures come last, since thousands of results would push them off the screen.
    if let Some(figures) = &event.match_statistics
        && sections.contains(&EventSection::Standings)
    {
        text += &format!("\n{}\n", theme.bold("Match"));
        text.extend(match_lines(event, figures).iter().map(|it| format!("{}\n", printable(it))));
    }
    text
}

fn captioned(table: &PageTable, is_crosstable: bool, theme: Theme) -> String {
    let parts = match is_crosstable {
        true => in_parts(table, theme),
        false => vec![(0..table.headings.len()).collect()],
    };
    let parts: Vec<String> = parts.iter().map(|part| columns(table, part, theme)).collect();
    let mut text = format!("\n{}\n{}", theme.bold(printable(&table.caption)), parts.join("\n"));
    let lines = table.note.lines().flat_map(|it| wrapped(it, theme.width().unwrap_or(usize::MAX)));
    text.extend(lines.map(|line| theme.dim(line) + "\n"));
    text
}

/// The columns of a crosstable, in as many parts as the terminal's width demands.
fn in_parts(table: &PageTable, theme: Theme) -> Vec<Vec<usize>> {
    let room =
        theme.width().map_or(usize::MAX, |width| width.saturating_sub(CROSSTABLE_LEAD_WIDTH));
    let (mut parts, mut used) = (Vec::<Vec<usize>>::new(), 0);
    for column in CROSSTABLE_LEAD..table.headings.len() {
        let cells = table.rows.iter().map(|row| &row[column].text).chain([&table.headings[column]]);
        let width = 2 + cells.map(|text| text.chars().count()).max().unwrap_or(0);
        match parts.last_mut() {
            Some(part) if used + width <= room => {
                part.push(column);
                used += width;
            }
            _ => {
                parts.push((0..CROSSTABLE_LEAD).chain([column]).collect());
                used = width;
            }
        }
    }
    parts
}

/// The chosen columns of a table, less those that are empty.
fn columns(table: &PageTable, chosen: &[usize], theme: Theme) -> String {
    let is_filled = |&&column: &&usize| table.rows.iter().any(|row| !row[column].text.is_empty());
    let chosen: Vec<usize> = chosen.iter().filter(is_filled).copied().collect();
    let heading = |&column: &usize| {
        let name = table.headings[column].as_str();
        let side = if WORDS.contains(&name) { "" } else { ">" };
        format!("{side}{name}{}", if SPARE.contains(&name) { "~" } else { "" })
    };
    let headings: Vec<String> = chosen.iter().map(heading).collect();
    let mut shown = Table::new(&headings.iter().map(String::as_str).collect::<Vec<_>>());
    for row in &table.rows {
        shown.row(chosen.iter().map(|&column| printable(&row[column].text).into_owned()));
    }
    shown.render(theme)
}

fn findings(event: &Tournament, most_per_code: usize, theme: Theme) -> String {
    if event.findings.is_empty() {
        return "\nNo findings.\n".into();
    }
    let mut text = format!(
        "\n{}\n",
        theme.bold(format_args!("Findings ({})", count(event.findings.len(), "")))
    );
    let kind = |found: &EventFinding| (found.finding.severity, found.finding.code);
    for group in gravest_first(event).chunk_by(|a, b| kind(a) == kind(b)) {
        let (severity, code) = kind(group[0]);
        let label = theme.severity(severity, format_args!("{}[{code}]", severity.name()));
        for found in group.iter().take(most_per_code) {
            let place = found.file.as_ref().map(|file| format!(" ({file}:{})", found.finding.line));
            let line = format!("{}{}", sentence(event, found), place.unwrap_or_default());
            text += &format!("{label}: {}\n", printable(&line));
        }
        if let Some(more) = group.len().checked_sub(most_per_code).filter(|&more| more > 0) {
            text += &format!("{label}: and {} more; --show-all lists them\n", count(more, ""));
        }
    }
    text
}
