//! Bytes that are added to a file in place, and count only once its first bytes say so.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::batch::LossFlag;
use crate::error::{WriteErrorKind, cannot_write};
use crate::output::unfinished;

/// An addition to a file whose header says where its contents end. Readers go by the old header
/// until [`Addition::commit`], and without that the added bytes are cut off again. Errors name the
/// file. Whoever makes one must hold the file's [`FileLock`](crate::FileLock). A signal gives that up
/// before the program ends, so each change to the file keeps signals waiting.
pub struct Addition {
    file: Handle,
    path: PathBuf,
    old_header: Vec<u8>,
    old_end: u64,
    loss: LossFlag,
    is_committed: bool,
}

impl Addition {
    pub(crate) fn open(
        path: &Path,
        header: &[u8],
        end: u64,
        loss: LossFlag,
    ) -> Result<Addition, WriteErrorKind> {
        if path.metadata()?.permissions().readonly() {
            return Err(WriteErrorKind::ReadOnly);
        }
        let addition = Addition {
            file: Handle::from_file(File::options().read(true).write(true).open(path)?)?,
            path: path.to_owned(),
            old_header: header.to_vec(),
            old_end: end,
            loss,
            is_committed: false,
        };
        // A run that was killed may have left bytes there.
        addition.cut_back()?;
        addition.file.as_file().seek(SeekFrom::Start(end))?;
        Ok(addition)
    }

    /// Programs that take no lock may have replaced the file, or copied another over it.
    fn require_unchanged(&self) -> Result<(), WriteErrorKind> {
        let (now, mut header) = (Handle::from_path(&self.path)?, Vec::new());
        now.as_file().take(self.old_header.len() as u64).read_to_end(&mut header)?;
        match now == self.file && header == self.old_header {
            true => Ok(()),
            false => Err(WriteErrorKind::Changed),
        }
    }

    fn cut_back(&self) -> Result<(), WriteErrorKind> {
        let _no_signal = unfinished();
        self.require_unchanged()?;
        if self.file.as_file().metadata()?.len() > self.old_end {
            self.file.as_file().set_len(self.old_end)?;
        }
        Ok(())
    }

    /// Puts the added bytes on the disk, and then `header` in place of the old one. It must lie
    /// within one sector, which a disk writes whole or not at all. A run that lost input is refused.
    pub fn commit(mut self, header: &[u8]) -> io::Result<()> {
        self.replace_header(header).map_err(|kind| cannot_write(&self.path, kind))
    }

    fn replace_header(&mut self, header: &[u8]) -> Result<(), WriteErrorKind> {
        if self.loss.is_set() {
            return Err(WriteErrorKind::Incomplete);
        }
        let mut file = self.file.as_file();
        file.sync_data()?;
        let _no_signal = unfinished();
        self.require_unchanged()?;
        file.rewind()?;
        file.write_all(header)?;
        self.is_committed = true;
        Ok(file.sync_data()?)
    }
}

impl Write for Addition {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _no_signal = unfinished();
        // Writing on would damage a file that has been copied over this one.
        self.require_unchanged()
            .and_then(|()| Ok(self.file.as_file().write(bytes)?))
            .map_err(|kind| cannot_write(&self.path, kind))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Addition {
    fn drop(&mut self) {
        if !self.is_committed {
            // Bytes that stay are never read, and the next addition cuts them off.
            let _ = self.cut_back();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_a_commit_leaves_a_trace_and_another_programs_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let contents = || fs::read_to_string(&path).unwrap();
        let add = |header: &[u8], end| {
            let mut addition = Addition::open(&path, header, end, LossFlag::default()).unwrap();
            addition.write_all(b"+new").unwrap();
            addition
        };
        fs::write(&path, "1:old, and what a kill left").unwrap();
        drop(add(b"1:", 5));
        assert_eq!(contents(), "1:old");
        add(b"1:", 5).commit(b"2:").unwrap();
        assert_eq!(contents(), "2:old+new");

        let mut addition = add(b"2:", 9);
        fs::write(&path, "9:a copy that was restored").unwrap();
        assert!(addition.write_all(b"more").is_err() && addition.commit(b"3:").is_err());
        assert_eq!(contents(), "9:a copy that was restored");
    }
}
