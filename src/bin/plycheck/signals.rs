//! Ctrl-C, SIGTERM and SIGHUP, none of which may leave a half-written file behind.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use plycheck_io::Output;

/// Makes Ctrl-C set a flag instead of ending the program.
pub fn catch_interrupt() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    let handler_flag = flag.clone();
    on_interrupt(move || handler_flag.store(true, Ordering::Relaxed))?;
    Ok(flag)
}

/// Makes Ctrl-C remove the files that are half written before it ends the program.
pub fn tidy_on_interrupt() -> io::Result<()> {
    const INTERRUPTED: i32 = 130;
    on_interrupt(|| Output::abandon_all(|| std::process::exit(INTERRUPTED)))
}

fn on_interrupt(handler: impl FnMut() + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(handler).map_err(|error| match error {
        ctrlc::Error::System(error) => error,
        _ => io::ErrorKind::Unsupported.into(),
    })
}

/// The same for SIGTERM and for a terminal that closes, in every command. Where that cannot be set
/// up, they end the program as ever.
pub fn tidy_on_termination() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        // `nohup` takes the terminal from standard output, and then SIGHUP has to stay ignored.
        let hang_up = io::IsTerminal::is_terminal(&io::stdout()).then_some(SIGHUP);
        let heard = hang_up.into_iter().chain([SIGTERM]);
        let Ok(mut signals) = signal_hook::iterator::Signals::new(heard) else { return };
        let _ = std::thread::Builder::new().spawn(move || {
            let signal = signals.forever().next().unwrap_or(SIGTERM);
            Output::abandon_all(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        });
    }
}
