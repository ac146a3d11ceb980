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
    Error(PyErr),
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

    /// Has Python raise `error`.
    pub fn fail(&self, error: PyErr) {
        let _ = self.sender.send(Message::Error(error));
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
    /// Unwinding ends work that has no other way to stop, and leaves its files as they were.
    fn progress(&mut self, _: u64, _: Option<u64>, _: u64) {
        if self.is_abandoned.load(Ordering::Relaxed) {
            std::panic::resume_unwind(Box::new(()));
        }
    }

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
                Ok(Message::Error(error)) => return Err(error),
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

/// Does `work` on another thread, and turns what it says of its input into warnings and exceptions.
pub fn finished<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&mut dyn Monitor) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let mut run = Run::start(move |sender| _ = sender.send(Some(work(&mut &*sender))))?;
    let answer = run.next(py)?;
    run.next(py)?;
    answer.unwrap_or_else(|| Err(PyRuntimeError::new_err("the work ended without an answer")))
}

/// Does `work` on another thread. At Ctrl-C it sets `stop`, waits for the work to end, and raises.
pub fn stoppable<T: Send>(
    py: Python<'_>,
    stop: &AtomicBool,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    stop.store(false, Ordering::Relaxed);
    let (sender, answer) = bounded(1);
    std::thread::scope(|scope| {
        scope.spawn(move || sender.send(work()).is_ok());
        loop {
            match py.detach(|| answer.recv_timeout(SIGNAL_INTERVAL)) {
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(PyRuntimeError::new_err(error.to_string())),
            }
            if let Err(interrupt) = py.check_signals() {
                stop.store(true, Ordering::Relaxed);
                py.detach(|| drop(answer.recv()));
                return Err(interrupt);
            }
        }
    })
}

impl<T> Drop for Run<T> {
    fn drop(&mut self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }
}
