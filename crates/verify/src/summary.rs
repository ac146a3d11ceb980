//! The totals of a run.

use plycheck_chess::{Ending, Outcome};
use plycheck_pgn::check::{Report, Status};
use plycheck_pgn::finding::{Code, Finding, Severity};
use serde::ser::{Serialize, SerializeMap, Serializer};

const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

/// How many games and findings of each kind there were.
#[derive(Clone, Debug)]
pub struct Summary {
    /// How many files started in this run.
    pub files: u64,
    /// The half-moves of the main lines.
    pub plies: u64,
    statuses: [u64; 3],
    results: [u64; Outcome::ALL.len()],
    endings: [u64; Ending::ALL.len()],
    findings: [[u64; 3]; Code::ALL.len()],
}

impl Default for Summary {
    fn default() -> Summary {
        let (statuses, results, endings, findings) = ([0; _], [0; _], [0; _], [[0; _]; _]);
        Summary { files: 0, plies: 0, statuses, results, endings, findings }
    }
}

impl Summary {
    #[inline]
    pub(crate) fn count_game(&mut self, report: &Report) {
        self.plies += u64::from(report.plies);
        self.statuses[report.status as usize] += 1;
        for (total, result) in self.results.iter_mut().zip(Outcome::ALL) {
            *total += u64::from(result == report.result);
        }
        if let Some(ending) = report.ending {
            self.endings[ending as usize] += 1;
        }
        report.findings.iter().for_each(|finding| self.count(finding));
    }

    pub(crate) fn count(&mut self, finding: &Finding) {
        self.findings[finding.code as usize][finding.severity as usize] += 1;
    }

    pub(crate) fn add(&mut self, other: &Summary) {
        let add = |ours: &mut [u64], theirs: &[u64]| {
            ours.iter_mut().zip(theirs).for_each(|(sum, more)| *sum += more)
        };
        self.plies += other.plies;
        add(&mut self.statuses, &other.statuses);
        add(&mut self.results, &other.results);
        add(&mut self.endings, &other.endings);
        add(self.findings.as_flattened_mut(), other.findings.as_flattened());
    }

    /// How many games were checked.
    pub fn games(&self) -> u64 {
        self.statuses.iter().sum()
    }

    /// How many of them have this verdict.
    pub fn with_status(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    /// How many findings of `code` have at least this severity.
    pub fn at_least(&self, code: Code, level: Severity) -> u64 {
        self.findings[code as usize][level as usize..].iter().sum()
    }

    /// How many findings of `code` have exactly this severity.
    pub fn found(&self, code: Code, severity: Severity) -> u64 {
        self.findings[code as usize][severity as usize]
    }

    /// The highest severity of any finding.
    pub fn worst(&self) -> Option<Severity> {
        SEVERITIES
            .into_iter()
            .find(|&level| Code::ALL.iter().any(|&code| self.at_least(code, level) > 0))
    }

    /// The results that occur, each with its number of games.
    pub fn results(&self) -> impl Iterator<Item = (Outcome, u64)> {
        Outcome::ALL.into_iter().zip(self.results).filter(|&(_, games)| games > 0)
    }

    /// The endings that occur, each with its number of games.
    pub fn endings(&self) -> impl Iterator<Item = (Ending, u64)> {
        Ending::ALL.iter().copied().zip(self.endings).filter(|&(_, games)| games > 0)
    }

    /// The codes that occur, each with its number of findings.
    pub fn findings(&self) -> impl Iterator<Item = (Code, u64)> {
        let counted = |&code: &Code| (code, self.at_least(code, Severity::Note));
        Code::ALL.iter().map(counted).filter(|&(_, found)| found > 0)
    }
}

/// The record that closes the JSON format.
impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_map(None)?;
        record.serialize_entry("type", "summary")?;
        record.serialize_entry("files", &self.files)?;
        record.serialize_entry("games", &self.games())?;
        for status in [Status::Valid, Status::Invalid, Status::Skipped] {
            record.serialize_entry(status.name(), &self.with_status(status))?;
        }
        record.serialize_entry("plies", &self.plies)?;
        record.serialize_entry("results", &Counts::named(self.results(), Outcome::as_str))?;
        record.serialize_entry("endings", &Counts::named(self.endings(), Ending::name))?;
        record.serialize_entry("findings", &Counts::named(self.findings(), Code::name))?;
        record.end()
    }
}

/// An object whose keys keep their order.
struct Counts(Vec<(&'static str, u64)>);

impl Counts {
    fn named<T>(counts: impl Iterator<Item = (T, u64)>, name: fn(T) -> &'static str) -> Counts {
        Counts(counts.map(|(what, count)| (name(what), count)).collect())
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
