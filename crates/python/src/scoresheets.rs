//! Scoresheets.

use std::path::PathBuf;

use plycheck::Options;
use plycheck_io::ReadError;
use plycheck_pgn::scoresheet::{Sheet, SheetError};
use plycheck_verify::transcribe::{
    self as files, GameSheets, SheetFile, SheetFileError, TranscribedGame, TranscriptionJson,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::{InputError, unreadable};
use crate::game::{Origin, PyGame};
use crate::game_state::GameState;
use crate::request::GameRequest;
use crate::run::finished;
use crate::values::as_in_json;

#[derive(FromPyObject)]
pub enum GivenSheet {
    Text(PyBackedBytes),
    Path(PathBuf),
}

fn not_read(error: SheetFileError) -> PyErr {
    unreadable(match error {
        SheetFileError::Open(error) => error,
        SheetFileError::Read(path, cause) => ReadError::new(path, cause),
    })
}

impl GivenSheet {
    fn read(self, options: Options) -> PyResult<SheetFile> {
        match self {
            GivenSheet::Text(text) => {
                Ok(SheetFile { path: "<text>".into(), sheet: Sheet::from_bytes(&text, options) })
            }
            GivenSheet::Path(path) => SheetFile::read(&path, options).map_err(not_read),
        }
    }
}

/// The object of the program's JSON, with the game if one fits.
fn answer<'py>(py: Python<'py>, read: &TranscribedGame) -> PyResult<Bound<'py, PyAny>> {
    let game = read.reading.as_ref().ok().filter(|it| it.fits()).map(|it| it.game());
    let answer = as_in_json(py, &TranscriptionJson::new(read))?;
    answer.set_item(
        "game",
        game.map(|game| PyGame::of(GameState::of_tree(game), Origin::default())),
    )?;
    Ok(answer)
}

/// `request` says how the text is read.
#[pyfunction]
pub fn transcribe<'py>(
    request: &Bound<'py, GameRequest>,
    sheet: GivenSheet,
    other: Option<GivenSheet>,
) -> PyResult<Bound<'py, PyAny>> {
    let options = request.get().batch.options;
    let sheets = GameSheets(sheet.read(options)?, other.map(|it| it.read(options)).transpose()?);
    let read = finished(request.py(), move |_| Ok(files::transcribe(&[sheets], 1).remove(0)))?;
    match &read.reading {
        Ok(_) => answer(request.py(), &read),
        Err(error @ SheetError::OtherLanguage(other)) => {
            Err(InputError::new_err(format!("{error}; pass language=\"{other}\"")))
        }
        Err(error) => Err(InputError::new_err(error.to_string())),
    }
}

#[pyfunction]
pub fn transcribe_folder<'py>(
    request: &Bound<'py, GameRequest>,
    folder: PathBuf,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (options, threads) = (request.get().batch.options, request.get().batch.threads);
    let games = finished(request.py(), move |_| {
        let paths = files::sheet_files(&folder).map_err(not_read)?;
        let sheets = paths.into_iter().map(|path| GivenSheet::Path(path).read(options));
        Ok(files::transcribe(&files::games_of_folder(sheets.collect::<PyResult<_>>()?), threads))
    })?;
    games.iter().map(|game| answer(request.py(), game)).collect()
}
