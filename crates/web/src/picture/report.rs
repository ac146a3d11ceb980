//! The page to share: games, with each finding at its move.

use plycheck_chess::Color;
use plycheck_export::{DrawnGame, PageContent, PageTable};
use plycheck_query::matching::fold;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Error;
use super::page::{Page, assets};
use super::score::Score;

#[derive(Serialize)]
struct ReportData<'a> {
    title: &'a str,
    side: &'static str,
    games: Vec<FiledGame<'a>>,
    tables: Vec<TableData<'a>>,
    faults: Vec<FileFault<'a>>,
}

#[derive(Serialize)]
struct FiledGame<'a> {
    number: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    /// The names that have other letters than ASCII, as `--player` compares them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    plain: Vec<String>,
    #[serde(flatten)]
    score: Score,
}

#[derive(Serialize)]
struct TableData<'a> {
    caption: &'a str,
    note: &'a str,
    headings: &'a [String],
    rows: Vec<Vec<CellData<'a>>>,
    minor: &'a [usize],
    folded: bool,
}

#[derive(Serialize)]
struct CellData<'a> {
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<usize>,
}

#[derive(Serialize)]
struct FileFault<'a> {
    file: &'a str,
    line: u64,
    message: &'a str,
}

/// One self-contained page that shows these games and their findings.
pub(super) fn html(gallery: &PageContent, side: Color) -> Result<String, Error> {
    let PageContent { title, tables, exhibits, faults } = gallery;
    let plies = exhibits.iter().map(|exhibit| exhibit.game.nodes().count()).sum();
    if exhibits.len() > PageContent::MOST_GAMES || plies > PageContent::MOST_PLIES {
        return Err(Error::LongPage { games: exhibits.len(), plies });
    }
    let faults = faults.iter().map(|(file, finding)| FileFault {
        file: base_name(file),
        line: finding.line,
        message: &finding.message,
    });
    let file_names = file_names(exhibits);
    let filed = |exhibit| FiledGame::of(exhibit, &file_names);
    let data = ReportData {
        title,
        side: side.name(),
        games: exhibits.iter().map(filed).collect(),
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
        data: &serde_json::to_string(&data)?,
        connects_to: "'none'",
    };
    Ok(page.html())
}

fn base_name(file: &str) -> &str {
    file.rsplit(std::path::is_separator).next().unwrap_or(file)
}

/// What each file is called on the page: nothing if it is the only one, and else its name. A page is
/// passed on, so it tells the folder only where two files have one name.
fn file_names(exhibits: &[DrawnGame]) -> FxHashMap<&str, &str> {
    let files: FxHashSet<&str> = exhibits.iter().filter_map(|game| game.file.as_deref()).collect();
    let names: FxHashSet<&str> = files.iter().map(|file| base_name(file)).collect();
    let name = |&file| (file, if names.len() == files.len() { base_name(file) } else { file });
    files.iter().filter(|_| files.len() > 1).map(name).collect()
}

impl<'a> FiledGame<'a> {
    fn of(exhibit: &'a DrawnGame, file_names: &FxHashMap<&str, &'a str>) -> FiledGame<'a> {
        let names = ["White", "Black"].into_iter().filter_map(|tag| exhibit.game.tag(tag));
        FiledGame {
            number: exhibit.number,
            file: exhibit.file.as_deref().and_then(|file| file_names.get(file).copied()),
            plain: names.filter(|name| !name.is_ascii()).map(fold).collect(),
            score: Score::of(&exhibit.game, &exhibit.findings),
        }
    }
}

impl<'a> TableData<'a> {
    fn of(table: &'a PageTable) -> TableData<'a> {
        let rows = table.rows.iter().map(|row| {
            row.iter().map(|cell| CellData { text: &cell.text, game: cell.game }).collect()
        });
        TableData {
            caption: &table.caption,
            note: &table.note,
            headings: &table.headings,
            rows: rows.collect(),
            minor: &table.minor_columns,
            folded: table.is_folded,
        }
    }
}
