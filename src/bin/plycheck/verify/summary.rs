//! The totals of a run, in words.

use plycheck::{Code, Severity, Status};
use plycheck_chess::notation::count;
use plycheck_verify::Summary;

use crate::terminal::{Table, Theme};

pub fn headline(summary: &Summary) -> String {
    let verdicts: Vec<String> = [Status::Valid, Status::Invalid, Status::Skipped]
        .into_iter()
        .filter(|&status| status != Status::Skipped || summary.with_status(status) > 0)
        .map(|status| format!("{} {}", count(summary.with_status(status), ""), status.name()))
        .collect();
    let (games, plies) = (count(summary.games(), "game"), count(summary.plies, "half-move"));
    // A shard may hold the start of no file.
    let is_part = summary.files == 0 && summary.games() > 0;
    let files = if is_part { "a shard".into() } else { count(summary.files, "file") };
    format!("Checked {games} ({plies}) in {files}: {}", verdicts.join(", "))
}

pub fn text(summary: &Summary, theme: Theme) -> String {
    let mut text = theme.bold(headline(summary)) + "\n";
    let listed = |name: &str, games: u64| format!("{name} ({})", count(games, ""));
    let results = summary.results().map(|(result, games)| listed(result.as_str(), games));
    let endings = summary.endings().map(|(ending, games)| listed(ending.name(), games));
    for (title, entries) in [("Results", Vec::from_iter(results)), ("Endings", endings.collect())] {
        if !entries.is_empty() {
            text += &format!("{title}: {}\n", entries.join(", "));
        }
    }
    if summary.worst().is_none() {
        return text + "Findings: none\n";
    }
    let mut table = Table::new(&["", "", ">"]);
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        for &code in Code::ALL.iter().filter(|&&code| summary.found(code, severity) > 0) {
            let found = count(summary.found(code, severity), "");
            table.row([theme.severity(severity, severity.name()), code.to_string(), found]);
        }
    }
    text + "Findings (`plycheck explain CODE` describes each):\n" + &table.render(theme)
}
