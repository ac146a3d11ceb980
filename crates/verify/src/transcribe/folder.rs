//! Finds the sheets of a folder, and which of them are of one game.

use std::path::{Path, PathBuf};

use plycheck_pgn::scoresheet::{Sheet, are_of_one_game};

use super::{GameSheets, SheetFile, SheetFileError};

const EXTENSIONS: [&str; 3] = ["txt", "csv", "tsv"];
/// How the names of a game's two files may end.
const SIDES: [&str; 8] = ["white", "black", "w", "b", "a", "0", "1", "2"];

/// The text files of `folder`, in the order of their names, with `board9` before `board10`.
pub fn sheet_files(folder: &Path) -> Result<Vec<PathBuf>, SheetFileError> {
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>();
    let mut paths = list().map_err(|error| SheetFileError::Read(folder.into(), error))?;
    paths.retain(|path| {
        let is_text = path
            .extension()
            .is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)));
        is_text && !stem(path).starts_with('.') && !path.is_dir()
    });
    paths.sort_by_cached_key(|path| {
        let name = stem(path).into_bytes();
        let runs = name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        let by_value =
            |run: &[u8]| (String::from_utf8_lossy(run).parse::<u64>().ok(), run.to_vec());
        (runs.map(by_value).collect::<Vec<_>>(), path.clone())
    });
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A file's name without the part that says whose sheet it is: `board3` for `board3-white.txt`.
fn game_name(path: &Path) -> Option<String> {
    let stem = stem(path);
    let (game, side) = stem.rsplit_once(['-', '_', ' ', '.'])?;
    // In `board-1` the digit is the board's.
    let is_side =
        SIDES.contains(&side) && (side > "9" || game.ends_with(|it: char| it.is_ascii_digit()));
    is_side.then(|| game.to_owned())
}

fn players(sheet: &Sheet) -> Option<[String; 2]> {
    let name = |tag| sheet.head.known_tag(tag).map(str::to_lowercase);
    Some([name("White")?, name("Black")?])
}

/// Two sheets are of one game if their moves agree, and they name the same players or, where one
/// names none, their files' names say so.
fn belong_together(a: &SheetFile, b: &SheetFile) -> bool {
    let (Ok(first), Ok(second)) = (&a.sheet, &b.sheet) else { return false };
    let differs = |tag| {
        first.head.known_tag(tag).zip(second.head.known_tag(tag)).is_some_and(|(a, b)| a != b)
    };
    let are_named_alike = game_name(&a.path).is_some_and(|name| Some(name) == game_name(&b.path));
    let shares_a_player =
        |[a, b]: [[String; 2]; 2]| a == b || are_named_alike && (a[0] == b[0] || a[1] == b[1]);
    let are_alike = players(first)
        .zip(players(second))
        .map_or(are_named_alike, |(a, b)| shares_a_player([a, b]));
    are_alike && !differs("Round") && !differs("Board") && are_of_one_game(first, second)
}

/// Puts together the sheets that are of one game.
pub fn games_of_folder(files: Vec<SheetFile>) -> Vec<GameSheets> {
    let mut games: Vec<GameSheets> = Vec::new();
    for file in files {
        match games
            .iter_mut()
            .rev()
            .find(|game| game.1.is_none() && belong_together(&game.0, &file))
        {
            Some(game) => game.1 = Some(file),
            None => games.push(GameSheets(file, None)),
        }
    }
    games
}
