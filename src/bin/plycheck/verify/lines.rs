//! The formats with one line a finding.

use plycheck::{Code, Finding, Severity};
use plycheck_io::one_line;
use plycheck_pgn::grammar::printable;

fn best_repair(finding: &Finding) -> String {
    finding.suggestions.first().map(|best| format!("; {}", best.message)).unwrap_or_default()
}

/// As compilers write it, for editors and `grep`.
pub fn short(file: &str, finding: &Finding) -> String {
    one_line(file, finding) + &best_repair(finding) + "\n"
}

/// A workflow command, which GitHub shows at the line in a pull request.
pub fn github(file: &str, finding: &Finding, denied: &[Code]) -> String {
    let kind = match finding.severity {
        _ if denied.contains(&finding.code) => "error",
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    // Line breaks, which would start another command, are among what `printable` escapes.
    let data = |text: &str| printable(text).replace('%', "%25");
    let file = data(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
    let Finding { line, column, code, message, .. } = finding;
    let message = data(&(message.clone() + &best_repair(finding)));
    format!("::{kind} file={file},line={line},col={column},title={code}::{message}\n")
}
