//! Choosing repertoires, looking into them, and drilling them.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plycheck_chess::Color;
use plycheck_study::repertoire::Repertoire;
use plycheck_study::training::{
    Drill, DueCounts, ExerciseSession, ProgressStore, RepertoireFile, Revision,
};

use super::repertoire_files::{self, is_just, read, read_listed};
use super::{CommandResult, train};
use crate::activity::{DAY, DailyTraining, DrillTraining, ExerciseTraining};
use crate::collection::require_named_file;
use crate::command::{RepertoireCommand, RepertoireTask};
use crate::reply::{CommandError, RepertoireMessage, Reply, StudyMessage, TrainingMessage};
use crate::session::Session;

const MOST_GAPS: usize = 8;

/// Works with `named`, or else with all of the learner's repertoires. Where there are none, the
/// open PGN file is taken as one.
pub(super) fn run(
    session: &mut Session,
    named: Option<PathBuf>,
    command: RepertoireCommand,
) -> CommandResult {
    use RepertoireTask::{Add, Drill, DrillFromHere, List, Remove, Show};
    let RepertoireCommand { task, side } = command;
    named.as_deref().map(require_named_file).transpose()?;
    let mut store = session.progress()?;
    let is_daily = task == Drill && side.is_none();
    let has_own = match is_daily {
        true => store.progress().has_material(),
        false => !store.progress().repertoires().is_empty(),
    };
    let open = session
        .collection
        .file()
        .filter(|_| !has_own && matches!(task, Show | Drill | DrillFromHere));
    let is_named = named.is_some();
    let file = named.or(open.map(|file| file.path.clone())).map(|path| {
        let known = store.progress().repertoires().iter().find(|known| known.is_at(&path));
        RepertoireFile { side: side.or(known.and_then(|known| known.side)), path }
    });
    let reply = match (task, &file) {
        (List, _) => list(session, &store),
        (Remove, Some(file)) => {
            let path = store.remove_repertoire(&file.path);
            let path = path.ok_or_else(|| CommandError::NotListed(file.path.clone()))?;
            Reply::of(RepertoireMessage::Unlisted(path))
        }
        (Add, Some(file)) if session.game().parent(session.cursor()).is_none() => {
            let (sides, notices) = read(session, file)?;
            notices.then(show(session, &store, Some(&file.path), sides)?)
        }
        (Add, _) => repertoire_files::add(session, &store, file.as_ref(), side)?,
        (_, None) if !has_own => return Err(CommandError::NoRepertoire),
        (Remove, None) => repertoire_files::remove(session, &store, side)?,
        (Drill, None) if is_daily => daily(session, &store)?,
        (Show | Drill | DrillFromHere, _) => {
            let (sides, notices) = match &file {
                Some(file) => read(session, file)?,
                None => read_listed(session, &store, side),
            };
            notices.then(match task {
                Show => show(session, &store, file.as_ref().map(|it| &*it.path), sides)?,
                _ => drill(session, sides, side, task == DrillFromHere)?,
            })
        }
    };
    let is_kept = matches!(task, Add | Drill | DrillFromHere) || (task == Show && is_named);
    let added = file.filter(|file| is_kept && store.add_repertoire(file));
    let unsaved = store.take_save_error().map(CommandError::from);
    let listed = added.filter(|_| unsaved.is_none()).map(|it| RepertoireMessage::Listed(it.path));
    Ok(Reply::default().and_each(listed).and_each(unsaved).then(reply))
}

fn list(session: &Session, store: &ProgressStore) -> Reply {
    let files = store.progress().repertoires();
    let mut reply =
        Reply::default().and_each(files.is_empty().then_some(RepertoireMessage::NoneListed));
    for file in files {
        match read(session, file) {
            Ok((sides, _)) => {
                reply = reply.and_each(sides.iter().map(|it| opened(Some(&file.path), it)))
            }
            Err(error) => {
                reply = reply.and(CommandError::ListedFile(file.path.clone(), error.into()))
            }
        }
    }
    reply
}

fn opened(path: Option<&Path>, repertoire: &Repertoire) -> RepertoireMessage {
    RepertoireMessage::Opened(path.map(Path::to_owned), repertoire.side(), repertoire.positions())
}

fn show(
    session: &mut Session,
    store: &ProgressStore,
    path: Option<&Path>,
    sides: Vec<Repertoire>,
) -> CommandResult {
    let (position, way) = (*session.position(), session.current.line());
    let (mut reply, mut rows) = (Reply::default(), Vec::new());
    for mut repertoire in sides {
        let due = store.progress().workload(std::slice::from_ref(&repertoire), SystemTime::now());
        let prepared = repertoire.prepared(&position).into_iter();
        let moves = prepared
            .map(|mv| (position.numbered_san(mv), repertoire.comment(&position, mv)))
            .collect();
        reply = reply.and(opened(path, &repertoire)).and(TrainingMessage::Due(due));
        let is_reached = repertoire.keep_from(&position);
        reply = reply.and(RepertoireMessage::Prepared { is_reached, moves });
        if is_reached && session.has_database() {
            let coverage = repertoire.coverage(&mut session.explorer_state.explorer)?;
            let gaps = coverage.gaps.iter().take(MOST_GAPS).map(|gap| {
                let mut row = repertoire.gap_row(gap);
                let onward = std::mem::replace(&mut row.line, way.clone());
                onward.moves().for_each(|mv| row.line.push(mv));
                (gap.chance, row)
            });
            let (first, gaps) = (rows.len() + 1, Vec::from_iter(gaps));
            rows.extend(gaps.iter().map(|(_, row)| row.clone()));
            reply = reply.and(StudyMessage::Gaps(first, gaps));
        }
    }
    session.offer_rows(rows);
    Ok(reply)
}

fn drill(
    session: &mut Session,
    mut repertoires: Vec<Repertoire>,
    side: Option<Color>,
    from_here: bool,
) -> CommandResult {
    if repertoires.is_empty() {
        return Err(side.map_or(CommandError::NoRepertoire, CommandError::NoRepertoireFor));
    }
    let lead_in = from_here.then(|| session.current.line());
    repertoires.retain_mut(|repertoire| !from_here || repertoire.keep_from(session.position()));
    let side = repertoires.first().ok_or(CommandError::OutOfRepertoire)?.side();
    if repertoires.iter().all(|repertoire| repertoire.own_positions().next().is_none()) {
        return Err(CommandError::EmptyRepertoire(side));
    }
    // Moves that were only typed to get here stay on the board, so nothing is lost.
    if from_here && is_just(&session.current, false) {
        session.current.mark_saved();
    }
    let drill = Drill::new(repertoires, lead_in, session.progress()?, SystemTime::now());
    train::begin(session, DrillTraining::new(drill))
}

fn daily(session: &mut Session, store: &ProgressStore) -> CommandResult {
    let ((repertoires, notices), now) = (read_listed(session, store, None), SystemTime::now());
    let due = store.progress().due(&repertoires, now);
    if due == DueCounts::default() {
        return Ok(
            notices.and(StudyMessage::NothingDue(store.progress().due(&repertoires, now + DAY)))
        );
    }
    session.confirm_leaving()?;
    let revision = Revision::new(store.progress(), now, session.tablebases(), || {
        session.settings.start_engines(None)
    });
    let exercises = ExerciseTraining::new(ExerciseSession::revision(revision, session.progress()?));
    let drill = match repertoires.is_empty() {
        true => None,
        false => Some(DrillTraining::new(Drill::new(repertoires, None, session.progress()?, now))),
    };
    let sitting = DailyTraining::new(exercises, drill, session.progress()?);
    Ok(notices.and(StudyMessage::Due(due)).then(train::begin(session, sitting)?))
}
