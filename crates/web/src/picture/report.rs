//! The page to share: games, with each finding at its move.

use std::borrow::Cow;

use plycheck_chess::Color;
use plycheck_export::{DrawnGame, PageCell, PageContent, PagePlayer, PageTable};
use plycheck_query::matching::fold;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::PictureError;
use super::game_data::GameData;
use super::page::{Page, assets, embedded};

/// All but the games, which are written one at a time.
#[derive(Serialize)]
struct ReportData<'a> {
    title: &'a str,
    side: &'static str,
    players: Vec<PlayerData<'a>>,
    tables: Vec<TableData<'a>>,
    faults: Vec<FileFinding<'a>>,
}

#[derive(Serialize)]
struct ReportGame<'a> {
    number: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    /// The names that have other letters than ASCII, as `--player` compares them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    plain: Vec<String>,
    #[serde(flatten)]
    game: GameData,
}

#[derive(Serialize)]
struct PlayerData<'a> {
    name: &'a str,
    plain: String,
    games: &'a [usize],
}

#[derive(Serialize)]
struct TableData<'a> {
    caption: &'a str,
    note: &'a str,
    headings: &'a [String],
    rows: Vec<Vec<CellData<'a>>>,
    minor: &'a [usize],
    lead: usize,
    folded: bool,
}

#[derive(Serialize)]
struct CellData<'a> {
    text: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    games: &'a [Option<usize>],
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<usize>,
}

#[derive(Serialize)]
struct FileFinding<'a> {
    file: &'a str,
    line: u64,
    message: &'a str,
}

/// One self-contained page that shows these games and their findings.
pub(super) fn html(content: &PageContent, side: Color) -> Result<String, PictureError> {
    let PageContent { title, tables, drawn_games, records, players, faults } = content;
    let faults = faults.iter().map(|(file, finding)| FileFinding {
        file: base_name(file),
        line: finding.line,
        message: &finding.message,
    });
    let data = ReportData {
        title,
        side: side.name(),
        players: players.iter().map(PlayerData::of).collect(),
        tables: tables.iter().map(TableData::of).collect(),
        faults: faults.collect(),
    };
    let page = Page {
        title,
        body: include_str!("../../assets/report/page.html"),
        style: include_str!("../../assets/report/page.css"),
        scripts: assets!(
            "report": "address.js", "search.js", "games.js", "graph.js", "findings.js", "tables.js",
            "print.js", "main.js"
        ),
        connects_to: "'none'",
    };
    let [mut html, tail] = page.frame();
    html += &embedded(&serde_json::to_string(&data)?);
    // The games join that object as its last field.
    html.pop();
    html += r#","games":["#;
    let files = drawn_games.iter().filter_map(|game| game.file.as_deref());
    let file_names = file_names(files.chain(records.iter().map(|it| &*it.file)).collect());
    let (games, mut plies) = (drawn_games.len() + records.len(), 0);
    let all = drawn_games
        .iter()
        .map(Cow::Borrowed)
        .chain(records.iter().map(|it| Cow::Owned(it.drawn())));
    for (nth, drawn) in all.enumerate() {
        plies += drawn.game.nodes().count();
        if games <= PageContent::MOST_GAMES && plies <= PageContent::MOST_PLIES {
            html += if nth > 0 { "," } else { "" };
            html += &embedded(&serde_json::to_string(&ReportGame::of(&drawn, &file_names))?);
        }
    }
    if games > PageContent::MOST_GAMES || plies > PageContent::MOST_PLIES {
        return Err(PictureError::LongPage { games, plies });
    }
    Ok(html + "]}" + &tail)
}

fn base_name(file: &str) -> &str {
    file.rsplit(std::path::is_separator).next().unwrap_or(file)
}

/// What each file is called on the page: nothing if it is the only one, and else its name. A page is
/// passed on, so it tells the folder only where two files have one name.
fn file_names(files: FxHashSet<&str>) -> FxHashMap<&str, &str> {
    let names: FxHashSet<&str> = files.iter().map(|file| base_name(file)).collect();
    let name = |&file| (file, if names.len() == files.len() { base_name(file) } else { file });
    files.iter().filter(|_| files.len() > 1).map(name).collect()
}

impl<'a> ReportGame<'a> {
    fn of(drawn: &DrawnGame, file_names: &FxHashMap<&str, &'a str>) -> ReportGame<'a> {
        let names = ["White", "Black"].into_iter().filter_map(|tag| drawn.game.tag(tag));
        ReportGame {
            number: drawn.number,
            file: drawn.file.as_deref().and_then(|file| file_names.get(file).copied()),
            plain: names.filter(|name| !name.is_ascii()).map(fold).collect(),
            game: GameData::of(&drawn.game, &drawn.findings),
        }
    }
}

impl<'a> PlayerData<'a> {
    fn of(PagePlayer { name, games }: &'a PagePlayer) -> PlayerData<'a> {
        PlayerData { name, plain: fold(name), games }
    }
}

impl<'a> TableData<'a> {
    fn of(table: &'a PageTable) -> TableData<'a> {
        let cell = |PageCell { text, games, player }: &'a PageCell| CellData {
            text,
            games,
            player: *player,
        };
        let rows = table.rows.iter().map(|row| row.iter().map(cell).collect());
        TableData {
            caption: &table.caption,
            note: &table.note,
            headings: &table.headings,
            rows: rows.collect(),
            minor: &table.minor_columns,
            lead: table.lead_columns,
            folded: table.is_folded,
        }
    }
}
