//! Ctrl-C, SIGTERM and SIGHUP, none of which may leave a half-written file behind.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use plycheck_io::abandon_outputs;

const INTERRUPTED: i32 = 130;

/// Set once a command has taken Ctrl-C over.
static INTERRUPT: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Makes Ctrl-C set a flag instead of ending the program.
pub fn catch_interrupt() -> Arc<AtomicBool> {
    INTERRUPT.get_or_init(Arc::default).clone()
}

/// Whether that flag is set.
pub fn is_interrupted() -> bool {
    INTERRUPT.get().is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// Makes each signal remove the files that are half written before it ends the program. Where that
/// cannot be set up, they end the program as ever.
pub fn tidy_on_signals() {
    let _ = ctrlc::set_handler(|| match INTERRUPT.get() {
        Some(flag) => flag.store(true, Ordering::Relaxed),
        None => abandon_outputs(|| std::process::exit(INTERRUPTED)),
    });
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM};
        // `nohup` takes the terminal from standard output, and then SIGHUP has to stay ignored.
        let hang_up = std::io::IsTerminal::is_terminal(&std::io::stdout()).then_some(SIGHUP);
        let heard = hang_up.into_iter().chain([SIGTERM]);
        let Ok(mut signals) = signal_hook::iterator::Signals::new(heard) else { return };
        let _ = std::thread::Builder::new().spawn(move || {
            let signal = signals.forever().next().unwrap_or(SIGTERM);
            abandon_outputs(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        });
    }
}
