//! `transcribe`: its flags, and the list of what to check.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use plycheck::Language;
use plycheck_chess::notation::{count, list, move_label};
use plycheck_io::{Monitor, Notice, shown};
use plycheck_pgn::grammar::printable;
use plycheck_pgn::scoresheet::{ReadMove, SheetError, Transcription};
use plycheck_verify::transcribe::{
    GameSheets, SheetFile, TranscribedGame, TranscriptionJson, games_of_folder, sheet_files,
    transcribe,
};

use crate::args::{AnswerFormat, Reading};
use crate::console::{Console, Escaping};
use crate::failure::{Failure, Verdict};
use crate::output::PgnFile;
use crate::terminal::{Table, Theme};

#[derive(Args)]
pub struct TranscribeArgs {
    /// Rows such as `12. Nf3 Bg4`, with ? for an empty box; - for standard input; or a folder of
    /// such files
    sheet: PathBuf,
    /// The other player's sheet of the same game
    other: Option<PathBuf>,
    /// Where the games go [default: standard output, with the moves to check on standard error]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// With json, an object for each game goes to standard output
    #[arg(long, default_value = "human")]
    format: AnswerFormat,
    #[command(flatten)]
    reading: Reading,
}

impl TranscribeArgs {
    pub fn run(self, out: &mut dyn Write, console: &mut Console) -> Result<Verdict, Failure> {
        let (is_folder, options) = (self.sheet.is_dir(), self.reading.options());
        let paths = match is_folder {
            true if self.other.is_some() => {
                return Err(Failure::usage("give one folder, or one or two sheets"));
            }
            true => sheet_files(&self.sheet)?,
            false => [self.sheet.clone()].into_iter().chain(self.other).collect(),
        };
        let batch = self.reading.batch(paths.clone());
        let output = self.output.filter(|path| path.as_os_str() != "-");
        let file = output.as_ref().map(|path| PgnFile::create(path, &batch)).transpose()?;
        let files = paths.iter().map(|path| SheetFile::read(path, options));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        for SheetFile { path, sheet } in &files {
            if let Some(guess) = sheet.as_ref().ok().and_then(|sheet| sheet.guess.clone()) {
                console.notice(Notice::GuessedEncoding { file: shown(path), guess });
            }
        }
        let mut files = files.into_iter();
        let sheets = match is_folder {
            true => games_of_folder(files.collect()),
            false => Vec::from_iter(files.next().map(|first| GameSheets(first, files.next()))),
        };
        if sheets.is_empty() {
            return Err(Failure::usage(format!(
                "{} has no .txt, .csv or .tsv file",
                shown(&self.sheet)
            )));
        }
        let games = transcribe(&sheets, batch.threads);
        let read: Vec<&Transcription> =
            games.iter().flat_map(|game| &game.reading).filter(|it| it.fits()).collect();
        let pgn: String =
            read.iter().map(|it| it.game().to_string().trim_end().to_owned() + "\n\n").collect();
        let mut report: String =
            games.iter().map(|game| checklist(game, options.language, console.theme)).collect();
        if is_folder {
            let (doubts, left_out) = (
                read.iter().map(|it| it.doubts().count()).sum::<usize>(),
                games.len() - read.len(),
            );
            let (sheets, games) = (count(paths.len(), "sheet"), count(read.len(), "game"));
            report += &format!(
                "{sheets}: {games} read, {left_out} left out, {} to check\n",
                count(doubts, "move")
            );
        }
        match (file, &output) {
            (Some(mut file), Some(path)) if !read.is_empty() => {
                file.output.write_all(pgn.as_bytes())?;
                file.commit()?;
                report += &format!("Wrote {}\n", shown(path));
            }
            (Some(_), _) => report += "Nothing was written\n",
            _ => {}
        }
        if self.format == AnswerFormat::Json {
            for game in &games {
                writeln!(out, "{}", serde_json::to_string(&TranscriptionJson::new(game))?)?;
            }
        } else if output.is_some() && !read.is_empty() {
            out.write_all(report.as_bytes())?;
        } else {
            Escaping::new(out).write_all(pgn.as_bytes())?;
            out.flush()?;
            console.remark(report.trim_end());
        }
        Ok(Verdict::passed_if(read.len() == games.len()))
    }
}

pub fn percent(confidence: f32) -> String {
    format!("{}%", (100.0 * confidence) as u32)
}

/// What came of one game's sheets, and the moves that are doubtful or in which they disagree.
fn checklist(game: &TranscribedGame, language: Language, theme: Theme) -> String {
    let name = list(game.paths.iter().map(|path| shown(path)), "and");
    let reading = match &game.reading {
        Ok(reading) => reading,
        Err(error @ SheetError::OtherLanguage(other)) => {
            return format!("{name}: not read: {error}; pass --language {other}\n");
        }
        Err(error) => return format!("{name}: not read: {}\n", printable(&error.to_string())),
    };
    if let Some(misfit) = reading.misfit() {
        return format!("{name}: not read: {misfit}\n");
    }
    let notes = reading.notes.iter().map(|note| printable(&note.to_string()).into_owned());
    let mut table = Table::new(&["Move", "Written", ">Sure", "Or", "Why"]);
    let listed: Vec<&ReadMove> =
        reading.moves.iter().filter(|it| it.is_doubtful() || it.is_disputed).collect();
    for read in &listed {
        let san = |mv| language.spell(&read.position.san(mv));
        let others = read.alternatives.iter().filter(|other| other.confidence >= 0.01).take(3);
        let others: Vec<String> =
            others.map(|it| format!("{} {}", san(it.mv), percent(it.confidence))).collect();
        table.row([
            move_label(&read.position, san(read.mv)),
            printable(&read.as_written()).into_owned(),
            percent(read.confidence),
            others.join(", "),
            if read.is_doubtful() { "check" } else { "the sheets differ" }.into(),
        ]);
    }
    let notes: String = notes.map(|note| format!("{name}: {note}\n")).collect();
    let table = if listed.is_empty() { String::new() } else { table.render(theme) };
    format!("{name}: {}\n{notes}{table}", reading.summary())
}
