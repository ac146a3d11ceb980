//! Carries out what a browser asks, as commands that name no file and no program.

use std::num::NonZeroUsize;
use std::time::Duration;

use plycheck_chess::Variant;
use plycheck_database::explorer::GameOrder;
use plycheck_pgn::game::Game;
use plycheck_session::{
    Access, Command, CommandError, Consent, EditCommand, EngineCommand, EnterCommand,
    ExploreCommand, GameChoice, GamesCommand, GivenMove, LookCommand, PlayerCommand, PupilCommand,
    RepertoireCommand, RepertoireTask, Reply, Session, SetupCommand, SheetCommand, StartingPoint,
    StepCommand, Surface, TrainCommand, parse_selection,
};
use serde::Deserialize;

use super::action::{Bot, Coordinates, PageAction};
use super::state::is_on_slip;

/// The session takes no move while the engine thinks, so it does not think for long.
const THINKING_TIME: Duration = Duration::from_millis(700);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ActionRequest {
    action: PageAction,
    /// The state that the player saw. After a move in the terminal, `resign` is the other side's.
    revision: u64,
    /// The answers to a question that the action has raised before.
    #[serde(default)]
    confirmed: bool,
    #[serde(default)]
    declined: bool,
}

/// Why an action was not carried out, or not yet.
#[derive(Debug, thiserror::Error)]
pub(super) enum ActionError {
    #[error(transparent)]
    Session(Box<CommandError>),
    /// A move is played where the unfinished game goes on with this one.
    #[error(
        "The game goes on with {0}. Does this move replace that line? It stays as a variation."
    )]
    Branches(String),
    #[error(transparent)]
    Query(#[from] plycheck_session::UsageError),
    #[error("only the terminal can name a file or a program")]
    Forbidden,
}

impl From<CommandError> for ActionError {
    fn from(refusal: CommandError) -> ActionError {
        ActionError::Session(Box::new(refusal))
    }
}

impl ActionRequest {
    pub fn perform(&self, session: &mut Session) -> Result<Reply, ActionError> {
        if self.revision != session.revision() {
            return Err(CommandError::Outdated.into());
        }
        let consent = match (self.confirmed, self.declined) {
            (true, _) => Consent::Given,
            (_, true) => Consent::Withheld,
            _ => Consent::Unasked,
        };
        let mut reply = Reply::default();
        for command in commands(&self.action, session, consent)? {
            if command.access() == Access::Named {
                return Err(ActionError::Forbidden);
            }
            reply = reply.then(session.run_on(Surface::Page, command, consent)?);
        }
        Ok(reply)
    }

    pub fn saves(&self) -> bool {
        matches!(self.action, PageAction::Save | PageAction::SaveAsUtf8)
    }

    /// Whether the terminal should show the reply too. It has no use for the page's own panels.
    pub fn concerns_terminal(&self) -> bool {
        use PageAction::*;
        !matches!(
            self.action,
            Evaluate | Setup(_) | List(_) | Find(_) | Here | HereInDatabase | More | ListAgain
        )
    }
}

fn commands(
    action: &PageAction,
    session: &Session,
    consent: Consent,
) -> Result<Vec<Command>, ActionError> {
    use Command::{Edit, Engine, Explore, Games, Look, Player, Sheet, Step, Train};
    let against = |Bot { level, side }| Engine(EngineCommand::Play(level, Some(side)));
    let command = match action {
        // On a move that cannot be played, the board is there to show what was meant.
        PageAction::Move(mv) if is_on_slip(session) => Edit(EditCommand::Replace(mv.given())),
        PageAction::Move(mv) if session.sheet_question().is_some() => {
            Sheet(SheetCommand::Answer(mv.given()))
        }
        PageAction::Move(mv) => Command::Enter(play(mv, session, consent)?),
        PageAction::Claim(declared) => {
            Player(PlayerCommand::Claim(declared.as_ref().map(Coordinates::given)))
        }
        PageAction::Resign => Player(PlayerCommand::Resign),
        PageAction::Draw => Player(PlayerCommand::Offer),
        PageAction::Accept => Player(PlayerCommand::Accept),
        PageAction::Decline => Player(PlayerCommand::Decline),
        PageAction::New { chess960, variant, bot } => {
            let start = match (*variant, chess960) {
                (Variant::Standard, true) => StartingPoint::Chess960(None),
                (Variant::Standard, false) => StartingPoint::Blank,
                (variant, _) => StartingPoint::Variant(variant),
            };
            return Ok([Player(PlayerCommand::New(start))]
                .into_iter()
                .chain(bot.map(against))
                .collect());
        }
        PageAction::Setup(edits) => {
            Command::Setup(SetupCommand::Edit(edits.iter().map(|edit| edit.0).collect()))
        }
        PageAction::SetupDone(bot) => {
            return Ok([Command::Setup(SetupCommand::Done)]
                .into_iter()
                .chain(bot.map(against))
                .collect());
        }
        PageAction::PlayOn(bot) => against(*bot),
        PageAction::Flip => Look(LookCommand::Flip),
        PageAction::Go(step) => {
            let node = std::iter::once(Game::START).chain(session.game().nodes()).nth(*step);
            Step(StepCommand::ToNode(node.ok_or(CommandError::NoSuchNode)?))
        }

        PageAction::Undo => Edit(EditCommand::Undo(NonZeroUsize::MIN)),
        PageAction::Redo => Edit(EditCommand::Redo(None)),
        PageAction::Promote => Edit(EditCommand::Promote(None)),
        PageAction::Delete => Edit(EditCommand::Delete(None)),
        &PageAction::Fix { finding, choice } => {
            Edit(EditCommand::Fix { finding: Some(finding), choice: Some(choice) })
        }
        PageAction::Annotate { preface, comment, nags } => {
            let nags = (nags != session.game().nags(session.cursor())).then(|| nags.clone());
            match (preface.clone(), comment.clone(), nags) {
                (None, None, None) => Command::Nothing,
                (preface, comment, nags) => Edit(EditCommand::SetNotes { preface, comment, nags }),
            }
        }
        PageAction::Tags(tags) if tags.is_empty() => Command::Nothing,
        PageAction::Tags(tags) => {
            let tags = tags.iter().map(|(name, value)| {
                let value = Some(value.trim()).filter(|value| !value.is_empty());
                (name.trim().to_owned(), value.map(str::to_owned))
            });
            Edit(EditCommand::SetTags(tags.collect()))
        }
        PageAction::Paste(text) => Command::Enter(EnterCommand::Paste(text.clone())),
        PageAction::Transcribe(sheet, other) => {
            Sheet(SheetCommand::Read(sheet.clone(), Some(other.clone())))
        }
        PageAction::SheetChoice(number) => Sheet(SheetCommand::Choose(*number)),
        PageAction::SheetAnswer(text) => {
            Sheet(SheetCommand::Answer(GivenMove::Typed(text.clone())))
        }
        PageAction::NextDoubt => Sheet(SheetCommand::NextDoubt),
        PageAction::CloseSheet => Sheet(SheetCommand::Close),
        PageAction::Save if session.file().is_none() => Games(GamesCommand::SaveAsNew),
        PageAction::Save => Games(GamesCommand::Save),
        PageAction::SaveAsUtf8 => Games(GamesCommand::SaveAsUtf8),
        PageAction::Reload => Games(GamesCommand::Reload),
        PageAction::Recover(game) => Games(GamesCommand::Recover(*game)),
        PageAction::DiscardRecoverable(game) => Games(GamesCommand::DiscardRecoverable(*game)),
        PageAction::OpenFile(name) => Games(GamesCommand::LoadNearby(name.clone())),

        PageAction::Learn => Train(TrainCommand::Learn),
        PageAction::ResumeLesson => Train(TrainCommand::ResumeLesson),
        PageAction::Puzzles => Train(TrainCommand::Puzzles(Default::default())),
        PageAction::OwnPuzzles => Train(TrainCommand::OpenPuzzles),
        PageAction::Drill(side) => {
            let drill = RepertoireCommand { task: RepertoireTask::Drill, side: Some(*side) };
            Train(TrainCommand::OpenRepertoire(drill))
        }
        PageAction::Daily => Train(TrainCommand::Repertoire(RepertoireCommand {
            task: RepertoireTask::Drill,
            side: None,
        })),
        PageAction::Pupil(name) => {
            let name = Some(name.trim()).filter(|name| !name.is_empty()).map(str::to_owned);
            Train(TrainCommand::Pupil(PupilCommand::Choose(name)))
        }
        PageAction::OwnGame => Explore(ExploreCommand::OwnGame),
        PageAction::AddGame => Explore(ExploreCommand::AddLine),
        PageAction::Skip => Train(TrainCommand::Skip),
        PageAction::NextExercise => Train(TrainCommand::Next),
        PageAction::Stop => Train(TrainCommand::Stop),
        PageAction::Hint => Engine(EngineCommand::Hint),
        PageAction::Evaluate => Engine(EngineCommand::Evaluate(THINKING_TIME)),
        PageAction::Add(line) => Engine(EngineCommand::Add(*line)),

        PageAction::List(words) => Games(GamesCommand::List(words.trim().to_owned())),
        PageAction::Find(query) => {
            Games(GamesCommand::Find(Some(parse_selection(query, session.options().language)?)))
        }
        PageAction::Here => Games(GamesCommand::Find(None)),
        PageAction::HereInDatabase => Games(GamesCommand::Here(GameOrder::Rating)),
        PageAction::More => Games(GamesCommand::More),
        PageAction::ListAgain => Games(GamesCommand::ListAgain),
        PageAction::PreviousGame => Games(GamesCommand::Open(GameChoice::Previous)),
        PageAction::NextGame => Games(GamesCommand::Open(GameChoice::Next)),
        PageAction::Open(number) => Games(GamesCommand::Open(GameChoice::Number(*number))),
        PageAction::Top(row) => Explore(ExploreCommand::Top(*row)),
    };
    Ok(vec![command])
}

/// On a board, stepping back and moving on may be meant as a correction or as a side line.
fn play(
    mv: &Coordinates,
    session: &Session,
    consent: Consent,
) -> Result<EnterCommand, ActionError> {
    let (game, cursor) = (session.game(), session.cursor());
    let is_new = |mv| game.child_with(cursor, mv).is_none();
    let branches = game.result() == plycheck_chess::Outcome::Unknown
        && session.exercise().is_none()
        && game.branch_of(cursor).is_none()
        && mv.legal_in(session.position()).is_some_and(is_new);
    match (game.next(cursor).filter(|_| branches), consent) {
        (Some(next), Consent::Unasked) => Err(ActionError::Branches(game.label(next))),
        (Some(_), Consent::Given) => Ok(EnterCommand::MainLineMove(mv.given())),
        _ => Ok(EnterCommand::Move(mv.given())),
    }
}
