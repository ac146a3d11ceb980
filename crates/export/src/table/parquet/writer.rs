//! One Parquet file, front to back.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;
use std::thread::JoinHandle;

use bytes::Bytes;
use parquet::file::writer::SerializedFileWriter;

use super::encode::{EncodedColumn, RowGroupEncoder};
use super::staged::StagedGame;
use crate::table::layout::TableLayout;

/// A row group is closed after the game that takes it to either of these.
const GROUP_BYTES: usize = 16 << 20;
const GROUP_ROWS: usize = 1 << 19;
/// Each group that is being encoded holds its memory.
const MOST_ENCODING: usize = 8;

/// Writes one Parquet file to the stream that each call is given.
pub struct ParquetWriter {
    encoder: Arc<RowGroupEncoder>,
    /// It writes to memory, which is emptied into the stream after each group.
    file: SerializedFileWriter<Vec<u8>>,
    /// The games of the open group.
    staged: Vec<u8>,
    rows: usize,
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
        let encoder = Arc::new(RowGroupEncoder::new(layout)?);
        let (schema, properties) = (encoder.schema.root_schema_ptr(), encoder.properties.clone());
        let mut writer = ParquetWriter {
            encoder,
            file: SerializedFileWriter::new(Vec::new(), schema, properties)?,
            staged: Vec::new(),
            rows: 0,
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
            self.rows += StagedGame::split_off(&mut games).ok_or(io::ErrorKind::InvalidData)?.rows;
            self.staged.extend_from_slice(&before[..before.len() - games.len()]);
            if self.staged.len() >= GROUP_BYTES || self.rows >= GROUP_ROWS {
                self.close_group(out)?;
            }
        }
        Ok(())
    }

    /// Writes the last rows and the footer.
    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.rows > 0 {
            self.close_group(out)?;
        }
        self.write_encoded(0, out)?;
        self.file.finish()?;
        self.flush(out)
    }

    fn close_group(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.rows = 0;
        let staged = Bytes::from(std::mem::take(&mut self.staged));
        if self.threads <= 1 {
            let columns = self.encoder.encode(&staged)?;
            // Fresh memory would cost a page fault for every few rows.
            self.staged = staged.try_into_mut().map(Vec::from).unwrap_or_default();
            self.staged.clear();
            return self.write_group(columns, out);
        }
        self.write_encoded(self.threads - 1, out)?;
        let encoder = self.encoder.clone();
        self.encoding
            .push_back(std::thread::Builder::new().spawn(move || encoder.encode(&staged))?);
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
