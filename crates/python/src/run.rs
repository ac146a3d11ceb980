//! A run of the pipeline on another thread, whose results Python takes one at a time.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use plycheck_io::{Monitor, Notice};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors;

/// How long Ctrl-C may go unnoticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

enum Message<T> {
    Result(T),
    Notice(Notice),
    Warning(String),
}

/// The pipeline's end of a run.
pub struct RunSender<T> {
    sender: Sender<Message<T>>,
    is_abandoned: Arc<AtomicBool>,
}

impl<T> RunSender<T> {
    /// Has Python raise an `InputWarning`.
    pub fn warn(&self, text: String) {
        let _ = self.sender.send(Message::Warning(text));
    }

    /// Hands a result over, if there is one, and says whether more are wanted.
    pub fn send(&self, result: Option<T>) -> ControlFlow<()> {
        let is_refused =
            result.is_some_and(|result| self.sender.send(Message::Result(result)).is_err());
        match is_refused || self.is_abandoned.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl<T> Monitor for &RunSender<T> {
    fn notice(&mut self, notice: Notice) {
        let _ = self.sender.send(Message::Notice(notice));
    }
}

/// Python's end. Dropping it ends the threads.
pub struct Run<T> {
    messages: Receiver<Message<T>>,
    is_abandoned: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    /// The first input that was lost. It is raised last, so that the other games are still read.
    failure: Option<Notice>,
}

impl<T: Send + 'static> Run<T> {
    pub fn start(work: impl FnOnce(&RunSender<T>) + Send + 'static) -> PyResult<Run<T>> {
        let ((sender, messages), is_abandoned) = (bounded(1), Arc::new(AtomicBool::new(false)));
        let sender = RunSender { sender, is_abandoned: is_abandoned.clone() };
        let thread = std::thread::Builder::new().spawn(move || work(&sender))?;
        Ok(Run { messages, is_abandoned, thread: Some(thread), failure: None })
    }

    /// Waits for the next result, while other Python threads run.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        loop {
            py.check_signals()?;
            match py.detach(|| self.messages.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(Message::Result(result)) => return Ok(Some(result)),
                Ok(Message::Notice(notice)) if notice.is_failure() && self.failure.is_none() => {
                    self.failure = Some(notice)
                }
                Ok(Message::Notice(notice)) => errors::warn(py, &errors::describe(&notice))?,
                Ok(Message::Warning(text)) => errors::warn(py, &text)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.finish().map(|()| None),
            }
        }
    }

    fn finish(&mut self) -> PyResult<()> {
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            return Err(PyRuntimeError::new_err("reading stopped on a fault in plycheck itself"));
        }
        self.failure.take().map(errors::lost).map_or(Ok(()), Err)
    }
}

impl<T> Drop for Run<T> {
    fn drop(&mut self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }
}
