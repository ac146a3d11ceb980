//! Where the text goes: the stream, one file, or the parts of a split.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::labels::{labelled, stale};
use super::{Error, Export, Split, SplitTally, Target, same_place};
use crate::table::{ParquetWriter, TableFormat, TableLayout};
use plycheck_io::{Finished, Output, Protected};

pub(crate) struct Files<'a> {
    export: &'a Export,
    layout: Option<&'a TableLayout>,
    threads: usize,
    inputs: Protected,
    stream: &'a mut dyn Write,
    current: Option<Output>,
    /// It stands between the games and the current file, if that is Parquet.
    parquet: Option<ParquetWriter<'a>>,
    /// The files of a split, which are put in place together at the end.
    finished: Vec<Finished>,
    labels: Vec<String>,
    pub written: u64,
}

impl<'a> Files<'a> {
    pub fn new(
        export: &'a Export,
        layout: Option<&'a TableLayout>,
        threads: usize,
        inputs: Protected,
        stream: &'a mut dyn Write,
    ) -> Result<Files<'a>, Error> {
        let (finished, labels) = (Vec::new(), Vec::new());
        let mut files = Files {
            export,
            layout,
            threads,
            inputs,
            stream,
            current: None,
            parquet: None,
            finished,
            labels,
            written: 0,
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

    pub fn game(&mut self, text: &[u8]) -> Result<(), Error> {
        if let Some(Split::Every(size)) = self.export.split
            && self.written % size == 0
        {
            self.start_part((self.written / size + 1).to_string())?;
        }
        self.written += 1;
        let Some(mut parquet) = self.parquet.take() else {
            return Ok(self.writer().write_all(text)?);
        };
        parquet.add(text, self.writer())?;
        self.parquet = Some(parquet);
        Ok(())
    }

    pub fn start_part(&mut self, label: String) -> Result<(), Error> {
        let path = self.export.output.as_deref().map(|path| labelled(path, &label));
        let is_part = |side: &&PathBuf| path.as_ref().is_some_and(|path| same_place(path, side));
        if let Some(side) = self.export.side_files.paths().find(is_part) {
            return Err(Error::SameFile(side.clone()));
        }
        self.labels.push(label);
        self.start(path.as_deref())
    }

    /// Closes the last file, and gives all of them up to be put in place.
    pub fn finish(mut self) -> io::Result<(Vec<Finished>, Option<SplitTally>)> {
        self.close()?;
        self.stream.flush()?;
        let tally =
            self.export.split.as_ref().zip(self.export.output.as_deref()).map(|(split, path)| {
                let could_be_label: fn(&str) -> bool = match split {
                    _ if self.export.append => |_| false,
                    Split::Every(_) => |label| label.parse::<u64>().is_ok(),
                    Split::ByTag(_) => |_| true,
                };
                let stale = stale(path, &self.labels, could_be_label);
                SplitTally { files: self.labels.len(), stale, tag_is_absent: false }
            });
        Ok((self.finished, tally))
    }

    fn close(&mut self) -> io::Result<()> {
        if let Some(parquet) = self.parquet.take() {
            parquet.finish(self.writer())?;
        }
        self.finished.extend(self.current.take().map(Output::finish).transpose()?);
        Ok(())
    }

    fn start(&mut self, path: Option<&Path>) -> Result<(), Error> {
        self.close()?;
        let layout = self.layout;
        let layout_in = |format| layout.filter(|layout| layout.format() == format);
        let header = layout_in(TableFormat::Csv).map(TableLayout::csv_header);
        let mut opening = header.unwrap_or_default().into_bytes();
        match path {
            Some(path) if self.export.append => {
                self.current = Some(Output::append(path, &self.inputs)?);
                if path.is_file() {
                    opening = joint(path, self.export.target, opening)?;
                }
            }
            Some(path) => self.current = Some(Output::beside(path, &self.inputs)?),
            None => {}
        }
        if let Some(layout) = layout_in(TableFormat::Parquet) {
            self.parquet = Some(ParquetWriter::start(layout, self.threads, self.writer())?);
        }
        Ok(self.writer().write_all(&opening)?)
    }
}

/// What has to come between a file's text and the games that are appended, given the `header` that
/// a new file would start with. The file is read to its end, since games after a break in its
/// packing could never be read.
fn joint(path: &Path, target: Target, header: Vec<u8>) -> Result<Vec<u8>, Error> {
    let unreadable = |error| plycheck_io::ReadError::new(path, error);
    let mut text = plycheck_io::open(path)?;
    let mut start = Vec::new();
    text.by_ref().take(header.len() as u64 + 4).read_to_end(&mut start).map_err(unreadable)?;
    let mut end = LineEnds::default();
    io::copy(&mut start.chain(text), &mut end).map_err(unreadable)?;

    if start.is_empty() {
        return Ok(header);
    }
    if start.starts_with(b"\xFF\xFE") || start.starts_with(b"\xFE\xFF") {
        return Err(Error::AppendToWide(path.to_owned()));
    }
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let first_line = first_line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(first_line);
    if !header.is_empty() && first_line.trim_ascii_end() != header.trim_ascii_end() {
        return Err(Error::OtherColumns(path.to_owned()));
    }
    let needed: usize = if target == Target::Pgn { 2 } else { 1 };
    Ok(vec![b'\n'; needed.saturating_sub(end.0)])
}

/// Counts the line breaks with which all that is written to it ends.
#[derive(Default)]
struct LineEnds(usize);

impl Write for LineEnds {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = bytes.trim_ascii_end();
        let breaks = bytes[text.len()..].iter().filter(|&&byte| byte == b'\n').count();
        self.0 = breaks + if text.is_empty() { self.0 } else { 0 };
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
