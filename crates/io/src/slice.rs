//! Parts of one open file, which several threads read at once.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// A range of a file's bytes. Reading takes from its start.
#[derive(Clone)]
pub(crate) struct FileSlice {
    file: Arc<Mutex<File>>,
    pub range: Range<u64>,
}

impl FileSlice {
    pub fn whole(file: File, size: u64) -> FileSlice {
        FileSlice { file: Arc::new(Mutex::new(file)), range: 0..size }
    }

    /// Another range of the same file.
    pub fn at(&self, range: Range<u64>) -> FileSlice {
        FileSlice { file: self.file.clone(), range }
    }

    /// The bytes at an offset of the file, if the slice reaches that far.
    pub fn peek<const N: usize>(&self, offset: u64) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        self.at(offset..self.range.end).read_exact(&mut bytes).ok().map(|()| bytes)
    }
}

impl Read for FileSlice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.range.start))?;
        let length = (&*file).take(self.range.end.saturating_sub(self.range.start)).read(buffer)?;
        self.range.start += length as u64;
        Ok(length)
    }
}

/// How many bytes have been taken from disk, for the progress bar.
#[derive(Clone, Default)]
pub(crate) struct BytesRead(Arc<AtomicU64>);

impl BytesRead {
    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    pub fn add(&self, bytes: u64) {
        self.0.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn counting<R>(&self, reader: R) -> CountingReader<R> {
        CountingReader(reader, self.clone())
    }
}

pub(crate) struct CountingReader<R>(R, BytesRead);

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.add(length as u64))
    }
}

impl<R: Seek> Seek for CountingReader<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
