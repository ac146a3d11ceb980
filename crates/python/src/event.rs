//! A tournament's standings and faults.

use std::num::NonZeroU32;

use plycheck_event::{
    EventError, EventJson, EventOptions, PairingSystem, ReportFileError, Tournament, take_report,
};
use pyo3::prelude::*;

use crate::errors::{InputError, bad_value, parsed, unreadable};
use crate::request::GameRequest;
use crate::run::finished;
use crate::values::as_in_json;

fn system_named(name: &str) -> PyResult<PairingSystem> {
    use PairingSystem::{AllPlayAll, Knockout, Match, Swiss};
    let named = [Swiss, AllPlayAll, Knockout, Match].into_iter().find(|it| it.name() == name);
    named.ok_or_else(|| bad_value("`system` takes swiss, all-play-all, knockout or match"))
}

fn no_report(error: ReportFileError) -> PyErr {
    match error {
        ReportFileError::Read(error) => unreadable(error),
        ReportFileError::Report(_) => InputError::new_err(error.to_string()),
        ReportFileError::Several(..) => bad_value(error),
    }
}

fn no_event(error: EventError) -> PyErr {
    let hint = match error {
        EventError::SeveralEvents(_) => "; choose one with `tag=`, or pass `one_event=True`",
        EventError::ReportTieBreak { .. } => "; name others with `tiebreaks=`",
        _ => "",
    };
    bad_value(format_args!("{error}{hint}"))
}

#[pyfunction]
pub fn event<'py>(
    request: &Bound<'py, GameRequest>,
    tiebreaks: Option<Vec<String>>,
    system: Option<&str>,
    after_round: Option<NonZeroU32>,
    k_factor: Option<u8>,
    one_event: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let mut options = EventOptions {
        report: None,
        system: system.map(system_named).transpose()?,
        tie_breaks: tiebreaks
            .map(|codes| codes.iter().map(|it| parsed(it)).collect())
            .transpose()?,
        last_round: after_round.map(u32::from),
        k_factor,
        is_one_event: one_event,
    };
    let GameRequest { mut batch, selection } = request.get().clone();
    let event = finished(request.py(), move |monitor| {
        if batch.given.is_empty() {
            options.report =
                take_report(&mut batch.paths, batch.options.encoding).map_err(no_report)?;
        }
        if options.report.is_some() && batch.paths.is_empty() && !selection.is_everything() {
            return Err(bad_value("a report has no games to select"));
        }
        Tournament::read(&batch, &selection, options, monitor).map_err(no_event)
    })?;
    if event.games.is_empty() && !event.has_report() {
        let cause = event.findings.iter().find(|found| found.finding.is_error());
        let cause = cause.map(|found| format!(": {}", found.finding.message)).unwrap_or_default();
        return Err(InputError::new_err(format!("there is no game to make an event of{cause}")));
    }
    as_in_json(request.py(), &EventJson::new(&event, event.name(), None))
}
