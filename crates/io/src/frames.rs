//! The frames of a zstd file (RFC 8878), found by their headers and unpacked side by side.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;

use crossbeam_channel::{Receiver, Sender, bounded, select_biased, unbounded};
use memmap2::MmapMut;

use super::Stream;
use super::packing::unpack_zstd;
use super::slice::{BytesRead, FileSlice};

const MAGIC: u32 = 0xFD2F_B528;
/// With any value in the low four bits, it starts a frame that holds no data.
const SKIPPABLE: u32 = 0x184D_2A50;

/// Smaller frames are joined, since each run costs a decoder.
const LEAST_RUN: u64 = 512 << 10;
/// The end of a longer frame is not looked for: the file is then read as one stream.
const LONGEST_FRAME: u64 = 32 << 20;
/// The most that a run may unpack to, to be done ahead. pzstd's frames at level 19 hold 32 MiB.
const ROOM: usize = 40 << 20;
/// How many runs are held beyond one a thread, so that no core waits for the slowest of them.
const SPARE_RUNS: usize = 1;

/// Where the frame at `start` ends, or `None` if it is damaged or too long.
fn frame_end(file: &FileSlice, start: u64) -> Option<u64> {
    let word = |offset| file.peek(offset).map(u32::from_le_bytes);
    match word(start)? {
        MAGIC => data_frame_end(file, start),
        magic if magic & !0xF == SKIPPABLE => {
            let length = u64::from(word(start + 4)?);
            let end = start + 8 + length;
            // pzstd puts each frame's size before it, which saves reading its blocks.
            let starts_frame = |&at: &u64| at == file.range.end || word(at) == Some(SKIPPABLE);
            let after_next = word(start + 8).map(|size| end + u64::from(size));
            after_next.filter(|_| length == 4).filter(starts_frame).or(Some(end))
        }
        _ => None,
    }
}

fn data_frame_end(file: &FileSlice, start: u64) -> Option<u64> {
    let [descriptor] = file.peek(start + 4)?;
    let single_segment = u64::from(descriptor >> 5 & 1);
    let dictionary = [0, 1, 2, 4][usize::from(descriptor & 3)];
    let content_size = [single_segment, 2, 4, 8][usize::from(descriptor >> 6)];
    let checksum = 4 * u64::from(descriptor >> 2 & 1);
    let mut at = start + 5 + (1 - single_segment) + dictionary + content_size;
    while at - start < LONGEST_FRAME {
        let [low, middle, high] = file.peek(at)?;
        let header = u32::from_le_bytes([low, middle, high, 0]);
        let (is_last, repeats_one_byte) = (header & 1 == 1, header >> 1 & 3 == 1);
        at += 3 + if repeats_one_byte { 1 } else { u64::from(header >> 3) };
        if is_last {
            return Some(at + checksum);
        }
    }
    None
}

/// The first start of a frame at or after `offset`, or else the end of `file`.
pub(crate) fn frame_start_from(file: &FileSlice, offset: u64) -> u64 {
    let mut at = file.range.start;
    while at < offset.min(file.range.end) {
        at = frame_end(file, at).unwrap_or(file.range.end);
    }
    at.min(file.range.end)
}

/// Whether there is more to the file than one run of frames.
pub(crate) fn has_several_runs(file: &FileSlice) -> bool {
    frame_start_from(file, file.range.start + LEAST_RUN) < file.range.end
}

/// The memory for one run. It is used again, since fresh memory costs a fault on each page.
struct RunBuffer {
    packed: Vec<u8>,
    unpacked: MmapMut,
    unread: Range<usize>,
}

impl RunBuffer {
    fn new() -> Option<RunBuffer> {
        let unpacked = MmapMut::map_anon(ROOM).ok()?;
        // Large pages save a tenth of the time. Without them it works all the same.
        #[cfg(target_os = "linux")]
        let _ = unpacked.advise(memmap2::Advice::HugePage);
        Some(RunBuffer { packed: Vec::new(), unpacked, unread: 0..0 })
    }

    /// Unpacks a run in one call, which spares the copy out of the decoder's window. It is `None` if
    /// the run is damaged or too large; as a stream, it then gives as much as it holds.
    fn filled_from(mut self, mut run: FileSlice) -> Option<RunBuffer> {
        let length = run.range.end - run.range.start;
        self.packed.resize((length <= LONGEST_FRAME).then_some(length as usize)?, 0);
        run.read_exact(&mut self.packed).ok()?;
        self.unread = 0..zstd::bulk::decompress_to_buffer(&self.packed, &mut self.unpacked).ok()?;
        Some(self)
    }
}

impl Read for RunBuffer {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (&self.unpacked[self.unread.clone()]).read(buffer)?;
        self.unread.start += length;
        Ok(length)
    }
}

/// A run to unpack, memory for it if there is some to use again, and where it is to go.
type Order = (FileSlice, Option<RunBuffer>, Sender<RunBuffer>);

/// The runs that wait to be unpacked. The pipeline's workers take them, since threads of their own
/// would be more than the cores, and the system then leaves a core idle for a seventh of the time.
#[derive(Clone)]
pub(crate) struct WaitingRuns(Sender<Order>, Receiver<Order>);

impl Default for WaitingRuns {
    fn default() -> WaitingRuns {
        let (sender, receiver) = unbounded();
        WaitingRuns(sender, receiver)
    }
}

impl WaitingRuns {
    /// Unpacks the first, and says whether there was one.
    pub fn unpack_one(&self) -> bool {
        self.1.try_recv().map(carry_out).is_ok()
    }

    /// Unpacks runs until `result` is there. It is `None` if that run must be read as a stream.
    fn unpack_until(&self, result: &Receiver<RunBuffer>) -> Option<RunBuffer> {
        loop {
            select_biased! {
                recv(result) -> buffer => return buffer.ok(),
                recv(self.1) -> order => order.map(carry_out).ok()?,
            }
        }
    }
}

fn carry_out((run, spare, result): Order) {
    if let Some(buffer) = spare.or_else(RunBuffer::new).and_then(|it| it.filled_from(run)) {
        // The reader may have stopped.
        let _ = result.send(buffer);
    }
}

/// The run that is being read.
enum CurrentRun {
    Unpacked(RunBuffer),
    Streamed(Stream),
}

/// The unpacked bytes of a file, of which several runs of frames are unpacked at once.
pub(crate) struct ParallelFrames {
    rest: FileSlice,
    threads: usize,
    read: BytesRead,
    waiting: WaitingRuns,
    ahead: VecDeque<(FileSlice, Receiver<RunBuffer>)>,
    current: Option<CurrentRun>,
}

impl ParallelFrames {
    pub fn new(
        file: FileSlice,
        threads: usize,
        read: BytesRead,
        waiting: WaitingRuns,
    ) -> ParallelFrames {
        ParallelFrames { rest: file, threads, read, waiting, ahead: VecDeque::new(), current: None }
    }

    /// Goes on to the next run, and says whether there is one.
    fn advance(&mut self) -> io::Result<bool> {
        let mut is_first = self.current.is_none();
        let mut spare = match self.current.take() {
            Some(CurrentRun::Unpacked(buffer)) => Some(buffer),
            _ => None,
        };
        while self.ahead.len() < self.threads + SPARE_RUNS && !self.rest.range.is_empty() {
            let start = self.rest.range.start;
            self.rest.range.start = frame_start_from(&self.rest, start + LEAST_RUN);
            let (run, (sender, result)) = (self.rest.at(start..self.rest.range.start), bounded(1));
            // The first is read as a stream, so that the other workers need not wait for all of it.
            if !std::mem::take(&mut is_first) {
                let _ = self.waiting.0.send((run.clone(), spare.take(), sender));
            }
            self.ahead.push_back((run, result));
        }
        let Some((run, result)) = self.ahead.pop_front() else { return Ok(false) };
        self.current = Some(match self.waiting.unpack_until(&result) {
            Some(buffer) => {
                self.read.add(run.range.end - run.range.start);
                CurrentRun::Unpacked(buffer)
            }
            None => CurrentRun::Streamed(Box::new(unpack_zstd(Box::new(self.read.counting(run)))?)),
        });
        Ok(true)
    }
}

impl Read for ParallelFrames {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = match &mut self.current {
                Some(CurrentRun::Unpacked(run)) => run.read(buffer)?,
                Some(CurrentRun::Streamed(run)) => run.read(buffer)?,
                None => 0,
            };
            if length > 0 || buffer.is_empty() || !self.advance()? {
                return Ok(length);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn frames_of_every_kind_are_found_where_the_library_ends_them() {
        let mut random = fastrand::Rng::with_seed(1);
        let noise: Vec<u8> = (0..300_000).map(|_| random.u8(..)).collect();
        let mut summed = zstd::Encoder::new(Vec::new(), 1).unwrap();
        summed.include_checksum(true).unwrap();
        summed.write_all(&noise).unwrap();
        let sized = |bytes: &[u8]| zstd::bulk::compress(bytes, 1).unwrap();
        let skippable = [&(SKIPPABLE + 3).to_le_bytes()[..], &[2, 0, 0, 0, 7, 7]].concat();
        let frames =
            [sized(b""), summed.finish().unwrap(), skippable, sized(&[7; 400_000]), sized(b"e4")];
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&frames.concat()).unwrap();
        let file = FileSlice::whole(file, frames.concat().len() as u64);
        frames.iter().fold(0, |start, frame| {
            let end = start + frame.len() as u64;
            assert_eq!(frame_end(&file, start), Some(end));
            assert_eq!(frame_start_from(&file, start + 1), end);
            end
        });
    }
}
