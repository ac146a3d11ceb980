//! Timing that copes with a busy machine, and the program to compare with.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 5;

/// Runs the contestants in turn, several times over, and gives each its least time in seconds: a
/// shared machine only ever adds time.
pub fn best_times(contestants: &[impl Fn()]) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; contestants.len()];
    for _ in 0..ROUNDS {
        for (run, best) in contestants.iter().zip(&mut best) {
            let start = Instant::now();
            run();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// Builds one of the programs of `benches/baseline`, and returns it.
pub fn baseline(name: &str) -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("baseline");
    let built = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--release", "--locked", "--target-dir"])
        .arg(&target)
        .args(["--bin", name, "--features", if name == "variant" { name } else { "" }])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baseline"))
        .status();
    assert!(built.is_ok_and(|status| status.success()), "the baseline does not build");
    target.join("release").join(name)
}
