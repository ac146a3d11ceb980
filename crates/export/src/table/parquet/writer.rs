//! One Parquet file, front to back.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::thread::JoinHandle;

use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;

use super::encode::{FileSchema, RowGroupEncoder};
use super::pages::EncodedColumn;
use super::staged::StagedGame;
use crate::table::layout::TableLayout;

/// A row group is closed after the game that takes it to either of these.
const GROUP_BYTES: usize = 16 << 20;
const GROUP_ROWS: usize = 1 << 19;
/// Each group that is being encoded holds its memory.
const MOST_ENCODING: usize = 8;

struct OpenGroup {
    encoder: RowGroupEncoder,
    /// With several threads, the games wait here until the group is full.
    waiting: Vec<u8>,
    bytes: usize,
    rows: usize,
}

impl OpenGroup {
    fn encode(mut self) -> parquet::errors::Result<Vec<EncodedColumn>> {
        self.encoder.add(&self.waiting)?;
        self.encoder.finish()
    }
}

/// Writes one Parquet file to the stream that each call is given.
pub struct ParquetWriter {
    schema: FileSchema,
    /// It writes to memory, which is emptied into the stream after each group.
    file: SerializedFileWriter<Vec<u8>>,
    /// It is started by its first game.
    open: Option<OpenGroup>,
    /// The full groups that other threads are encoding, in order.
    encoding: VecDeque<JoinHandle<parquet::errors::Result<Vec<EncodedColumn>>>>,
    threads: usize,
}

impl ParquetWriter {
    /// Starts a file. With several `threads`, full row groups are encoded in the background.
    ///
    /// # Errors
    /// Those of `out`, here and in the other methods.
    pub fn start(
        layout: &TableLayout,
        threads: usize,
        out: &mut dyn Write,
    ) -> io::Result<ParquetWriter> {
        let schema = FileSchema::new(layout)?;
        let root = schema.descriptor.root_schema_ptr();
        let properties = WriterProperties::builder()
            .set_created_by(concat!("plycheck version ", env!("CARGO_PKG_VERSION")).into());
        let mut writer = ParquetWriter {
            schema,
            file: SerializedFileWriter::new(Vec::new(), root, properties.build().into())?,
            open: None,
            encoding: VecDeque::new(),
            threads: threads.min(MOST_ENCODING),
        };
        writer.flush(out)?;
        Ok(writer)
    }

    /// Adds games that were staged for the same layout.
    pub fn add(&mut self, mut games: &[u8], out: &mut dyn Write) -> io::Result<()> {
        while !games.is_empty() {
            let before = games;
            let rows = StagedGame::split_off(&mut games).ok_or(io::ErrorKind::InvalidData)?.rows;
            let game = &before[..before.len() - games.len()];
            let group = match &mut self.open {
                Some(group) => group,
                None => {
                    let encoder = RowGroupEncoder::new(&self.schema)?;
                    self.open.insert(OpenGroup { encoder, waiting: Vec::new(), bytes: 0, rows: 0 })
                }
            };
            match self.threads {
                ..=1 => group.encoder.add(game)?,
                _ => group.waiting.extend_from_slice(game),
            }
            (group.bytes, group.rows) = (group.bytes + game.len(), group.rows + rows);
            if group.bytes >= GROUP_BYTES || group.rows >= GROUP_ROWS {
                self.close_group(out)?;
            }
        }
        Ok(())
    }

    /// Writes the last rows and the footer.
    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.close_group(out)?;
        self.write_encoded(0, out)?;
        self.file.finish()?;
        self.flush(out)
    }

    fn close_group(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Some(group) = self.open.take() else { return Ok(()) };
        if self.threads <= 1 {
            return self.write_group(group.encode()?, out);
        }
        self.write_encoded(self.threads - 1, out)?;
        self.encoding.push_back(std::thread::Builder::new().spawn(move || group.encode())?);
        Ok(())
    }

    /// Waits for the oldest groups and writes them, until only `left` are being encoded.
    fn write_encoded(&mut self, left: usize, out: &mut dyn Write) -> io::Result<()> {
        while self.encoding.len() > left
            && let Some(thread) = self.encoding.pop_front()
        {
            let columns = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            self.write_group(columns, out)?;
        }
        Ok(())
    }

    fn write_group(&mut self, columns: Vec<EncodedColumn>, out: &mut dyn Write) -> io::Result<()> {
        let mut group = self.file.next_row_group()?;
        for (pages, entry) in columns {
            group.append_column(&pages, entry)?;
        }
        group.close()?;
        self.flush(out)
    }

    fn flush(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.file.flush()?;
        out.write_all(self.file.inner_mut().drain(..).as_slice())
    }
}
