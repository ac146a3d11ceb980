//! An engine's process and its two pipes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};

use super::EngineErrorKind;

const POLL: Duration = Duration::from_millis(20);
const LONGEST_LINE: u64 = 1 << 16;

/// Both pipes have a thread, so that an engine which neither reads nor writes cannot block us.
pub(super) struct Process {
    child: Child,
    commands: Sender<String>,
    lines: Receiver<String>,
}

impl Process {
    pub fn spawn(program: &Path) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // In a group of its own it is spared the Ctrl-C that only means "stop searching".
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let ((commands, to_send), (heard, lines)) = (unbounded::<String>(), bounded(256));
        if let Some((mut input, output)) = child.stdin.take().zip(child.stdout.take()) {
            std::thread::spawn(move || {
                to_send.iter().try_for_each(|command| input.write_all(command.as_bytes()))
            });
            std::thread::spawn(move || pass_lines_on(BufReader::new(output), &heard));
        }
        Ok(Process { child, commands, lines })
    }

    /// If the engine has gone, the next read says so.
    pub fn send(&self, command: &str) {
        let _ = self.commands.send(format!("{command}\n"));
    }

    /// The next line, or `None` if none comes at once.
    pub fn poll(&mut self) -> Result<Option<String>, EngineErrorKind> {
        match self.lines.recv_timeout(POLL) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                std::thread::sleep(POLL);
                Err(EngineErrorKind::Quit(self.child.try_wait().ok().flatten()))
            }
        }
    }
}

fn pass_lines_on(mut output: impl BufRead, heard: &Sender<String>) {
    loop {
        let mut line = Vec::new();
        let length = output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).unwrap_or(0);
        if length == 0 || heard.send(String::from_utf8_lossy(&line).into_owned()).is_err() {
            return;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        // Its output closes when it has quit. It is reaped last, so that its number cannot be reused.
        let deadline = Instant::now() + 10 * POLL;
        while self.lines.recv_deadline(deadline).is_ok() && Instant::now() < deadline {}
        // An engine may be a script that has started others.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
