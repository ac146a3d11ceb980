//! Where the text goes: the stream, one file, or the parts of a split.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::joining::GameSeparator;
use super::labels::{could_be_part, labelled, other_parts};
use super::{Export, ExportError, Split, SplitTally, Target, same_place};
use crate::table::{ParquetWriter, TableFormat, TableLayout};
use plycheck_book::BookBuilder;
use plycheck_io::{Output, OutputSet};

pub(crate) struct Files<'a> {
    export: &'a Export,
    layout: Option<&'a TableLayout>,
    threads: usize,
    outputs: OutputSet,
    stream: &'a mut dyn Write,
    current: Option<Output>,
    /// It stands between the games and the current file, if that is Parquet.
    parquet: Option<ParquetWriter>,
    /// The same for a book.
    book: Option<BookBuilder>,
    /// For the current file, if that is PGN.
    separator: Option<GameSeparator>,
    labels: Vec<String>,
    pub written: u64,
    pub book_entries: u64,
}

impl<'a> Files<'a> {
    pub fn new(
        export: &'a Export,
        layout: Option<&'a TableLayout>,
        threads: usize,
        mut outputs: OutputSet,
        stream: &'a mut dyn Write,
    ) -> Result<Files<'a>, ExportError> {
        // One lock stands for all the parts of a split, which may be more than there are handles.
        if let Some(path) =
            export.output.as_ref().filter(|_| export.append || export.split.is_some())
        {
            outputs.lock(path)?;
        }
        let mut files = Files {
            export,
            layout,
            threads,
            outputs,
            stream,
            current: None,
            parquet: None,
            book: None,
            separator: None,
            labels: Vec::new(),
            written: 0,
            book_entries: 0,
        };
        if export.split.is_none() {
            files.start(export.output.as_deref())?;
        }
        Ok(files)
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match &mut self.current {
            Some(output) => output,
            None => self.stream,
        }
    }

    pub fn game(&mut self, text: &[u8]) -> Result<(), ExportError> {
        if let Some(Split::Every(size)) = self.export.split
            && self.written % size == 0
        {
            self.start_part((self.written / size + 1).to_string())?;
        }
        self.written += 1;
        if let Some(builder) = &mut self.book {
            return Ok(super::book::add(builder, text)?);
        }
        if let Some(separator) = self.separator.as_mut().map(|separator| separator.before(text)) {
            self.writer().write_all(separator)?;
        }
        let Some(mut parquet) = self.parquet.take() else {
            return Ok(self.writer().write_all(text)?);
        };
        parquet.add(text, self.writer())?;
        self.parquet = Some(parquet);
        Ok(())
    }

    pub fn start_part(&mut self, label: String) -> Result<(), ExportError> {
        let path = self.export.output.as_deref().map(|path| labelled(path, &label));
        let is_part = |side: &&PathBuf| path.as_ref().is_some_and(|path| same_place(path, side));
        if let Some(side) = self.export.side_files.paths().find(is_part) {
            return Err(ExportError::SameFile(side.clone()));
        }
        self.labels.push(label);
        self.start(path.as_deref())
    }

    /// Closes the last file, and gives all of them up to be put in place.
    pub fn finish(mut self) -> Result<(OutputSet, Option<SplitTally>), ExportError> {
        self.close()?;
        self.stream.flush()?;
        let Some((split, path)) = self.export.split.as_ref().zip(self.export.output.as_deref())
        else {
            return Ok((self.outputs, None));
        };
        let stale = self.stale_parts(split, path);
        // A part that is named for a tag's value may be all that is left of those games.
        if matches!(split, Split::ByTag(_)) && !stale.is_empty() {
            return Err(ExportError::EarlierParts(stale));
        }
        let tally =
            SplitTally { files: self.labels.len(), removed: stale.len(), tag_is_absent: false };
        stale.into_iter().for_each(|part| self.outputs.remove(part));
        Ok((self.outputs, Some(tally)))
    }

    /// The parts of an earlier run that this one does not write.
    fn stale_parts(&self, split: &Split, path: &Path) -> Vec<PathBuf> {
        // Names alone may be chance, unless some part is replaced too.
        let is_checked = matches!(split, Split::ByTag(_)) && self.export.target == Target::Pgn;
        let replaces = || self.labels.iter().any(|label| labelled(path, label).exists());
        if self.export.append || !(is_checked || replaces()) {
            return Vec::new();
        }
        let is_other = |part: &PathBuf| {
            let is_side_file = self.export.side_files.paths().any(|side| same_place(side, part));
            part.is_file() && !self.outputs.is_input(part) && !is_side_file
        };
        match split {
            Split::Every(_) => {
                let later =
                    (self.labels.len() + 1..).map(|number| labelled(path, &number.to_string()));
                later.take_while(is_other).collect()
            }
            Split::ByTag(tag) => other_parts(path, &self.labels)
                .filter(|(label, part)| {
                    is_other(part) && (!is_checked || could_be_part(part, label, tag))
                })
                .map(|(_, part)| part)
                .collect(),
        }
    }

    /// Closes the current file.
    pub fn close(&mut self) -> io::Result<()> {
        if let Some(builder) = self.book.take() {
            self.book_entries += builder.finish(self.writer())?;
        }
        if let Some(parquet) = self.parquet.take() {
            parquet.finish(self.writer())?;
        }
        self.current.take().map_or(Ok(()), |output| self.outputs.close(output))
    }

    fn start(&mut self, path: Option<&Path>) -> Result<(), ExportError> {
        self.close()?;
        let layout = self.layout;
        let layout_in = |format| layout.filter(|layout| layout.format() == format);
        let header = layout_in(TableFormat::Csv).map(TableLayout::csv_header);
        let mut opening = header.unwrap_or_default().into_bytes();
        let mut last = Vec::new();
        match path {
            Some(path) if self.export.append => {
                self.current = Some(self.outputs.append(path)?);
                if path.is_file() {
                    (opening, last) = joint(path, self.export.target, opening)?;
                }
            }
            // PGN is only the default here, so the name may be that of another command's format.
            Some(path) if self.export.target == Target::Pgn && Target::of_path(path).is_none() => {
                self.current = Some(self.outputs.create_pgn(path)?)
            }
            Some(path) => self.current = Some(self.outputs.create(path)?),
            None => {}
        }
        self.separator = (self.export.target == Target::Pgn).then(|| GameSeparator::after(last));
        let new_book = || BookBuilder::new(self.export.book.least_games, self.export.folder());
        self.book = (self.export.target == Target::Book).then(new_book);
        if let Some(layout) = layout_in(TableFormat::Parquet) {
            self.parquet = Some(ParquetWriter::start(layout, self.threads, self.writer())?);
        }
        Ok(self.writer().write_all(&opening)?)
    }
}

/// What has to come between a file's text and the games that are appended, given the `header` that
/// a new file would start with; and the end of that text. The file is read whole, since games after
/// a break in its packing could never be read.
fn joint(path: &Path, target: Target, header: Vec<u8>) -> Result<(Vec<u8>, Vec<u8>), ExportError> {
    let unreadable = |error| plycheck_io::ReadError::new(path, error);
    let mut text = plycheck_io::open(path)?;
    let mut start = Vec::new();
    text.by_ref().take(header.len() as u64 + 4).read_to_end(&mut start).map_err(unreadable)?;
    let mut end = Tail::default();
    io::copy(&mut start.chain(text), &mut end).map_err(unreadable)?;

    if start.is_empty() {
        return Ok((header, Vec::new()));
    }
    if start.starts_with(b"\xFF\xFE") || start.starts_with(b"\xFE\xFF") {
        return Err(ExportError::AppendToWide(path.to_owned()));
    }
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let first_line = first_line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(first_line);
    if !header.is_empty() && first_line.trim_ascii_end() != header.trim_ascii_end() {
        return Err(ExportError::OtherColumns(path.to_owned()));
    }
    let needed: usize = if target == Target::Pgn { 2 } else { 1 };
    let breaks =
        end.0[end.0.trim_ascii_end().len()..].iter().filter(|&&byte| byte == b'\n').count();
    let last_game = memchr::memmem::rfind(&end.0, b"\n[Event \"").unwrap_or(0);
    Ok((vec![b'\n'; needed.saturating_sub(breaks)], end.0.split_off(last_game)))
}

/// Keeps the end of all that is written to it.
#[derive(Default)]
struct Tail(Vec<u8>);

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const KEPT: usize = 1 << 20;
        if self.0.len() > 4 * KEPT {
            self.0.drain(..self.0.len() - KEPT);
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
