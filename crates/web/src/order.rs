//! Carries out what a browser asks, as commands that name no file and no program.

use std::num::NonZeroUsize;
use std::time::Duration;

use plycheck_chess::Position;
use plycheck_chess::notation::FenError;
use plycheck_database::explorer::GameOrder;
use plycheck_pgn::game::Game;
use plycheck_session::{
    Access, Command, Consent, EditCommand, EngineCommand, EnterCommand, ExploreCommand, GameChoice,
    GamesCommand, LookCommand, PlayerCommand, Refusal, RepertoireCommand, RepertoireTask, Reply,
    Session, StartingPoint, StepCommand, TrainCommand, parse_selection,
};
use serde::Deserialize;

use super::action::{Bot, Coordinates, PageAction};

/// The session takes no move while the engine thinks, so it does not think for long.
const THINKING_TIME: Duration = Duration::from_millis(700);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Order {
    action: PageAction,
    /// The state that the player saw. After a move in the terminal, `resign` is the other side's.
    revision: u64,
    /// The answers to a question that the action has raised before.
    #[serde(default)]
    confirmed: bool,
    #[serde(default)]
    declined: bool,
}

/// Why an order was not carried out, or not yet.
#[derive(Debug, thiserror::Error)]
pub(super) enum Hindrance {
    #[error(transparent)]
    Session(Box<Refusal>),
    /// A move is played where the unfinished game goes on with this one.
    #[error(
        "The game goes on with {0}. Does this move replace that line? It stays as a variation."
    )]
    Branches(String),
    #[error(transparent)]
    Query(#[from] plycheck_session::UsageError),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("only the terminal can name a file or a program")]
    Forbidden,
}

impl From<Refusal> for Hindrance {
    fn from(refusal: Refusal) -> Hindrance {
        Hindrance::Session(Box::new(refusal))
    }
}

impl Order {
    pub fn carry_out(&self, session: &mut Session) -> Result<Reply, Hindrance> {
        if self.revision != session.revision() {
            return Err(Refusal::Outdated.into());
        }
        let consent = match (self.confirmed, self.declined) {
            (true, _) => Consent::Given,
            (_, true) => Consent::Withheld,
            _ => Consent::Unasked,
        };
        let mut reply = Reply::default();
        for command in commands(&self.action, session, consent)? {
            if command.access() == Access::Named {
                return Err(Hindrance::Forbidden);
            }
            reply = reply.then(session.run(command, consent)?);
        }
        Ok(reply)
    }

    /// Whether the terminal should show the reply too. It has no use for the page's own panels.
    pub fn concerns_terminal(&self) -> bool {
        use PageAction::*;
        !matches!(self.action, Evaluate | List(_) | Find(_) | Here | HereInDatabase | More)
    }
}

fn commands(
    action: &PageAction,
    session: &Session,
    consent: Consent,
) -> Result<Vec<Command>, Hindrance> {
    use Command::{Edit, Engine, Explore, Games, Look, Player, Step, Train};
    let command = match action {
        PageAction::Move(mv) => return play(mv, session, consent),
        PageAction::Claim(declared) => {
            Player(PlayerCommand::Claim(declared.map(Coordinates::given)))
        }
        PageAction::Resign => Player(PlayerCommand::Resign),
        PageAction::Draw => Player(PlayerCommand::Offer),
        PageAction::Accept => Player(PlayerCommand::Accept),
        PageAction::Decline => Player(PlayerCommand::Decline),
        PageAction::New { chess960, bot } => {
            let start =
                if *chess960 { StartingPoint::Chess960(None) } else { StartingPoint::Blank };
            let play =
                bot.map(|Bot { level, side }| Engine(EngineCommand::Play(level, Some(side))));
            return Ok([Player(PlayerCommand::New(start))].into_iter().chain(play).collect());
        }
        PageAction::Flip => Look(LookCommand::Flip),
        PageAction::Go(step) => {
            let node = std::iter::once(Game::START).chain(session.game().nodes()).nth(*step);
            Step(StepCommand::ToNode(node.ok_or(Refusal::NoSuchNode)?))
        }

        PageAction::Undo => Edit(EditCommand::Undo(NonZeroUsize::MIN)),
        PageAction::Redo => Edit(EditCommand::Redo(None)),
        PageAction::Promote => Edit(EditCommand::Promote(None)),
        PageAction::Delete => Edit(EditCommand::Delete(None)),
        &PageAction::Fix { finding, choice } => {
            Edit(EditCommand::Fix { finding: Some(finding), choice: Some(choice) })
        }
        PageAction::Annotate { comment, nags } => {
            return Ok(annotate(comment.as_deref(), nags, session));
        }
        PageAction::Tags(tags) => {
            // One that will be refused goes first, so that the form is taken whole or not at all.
            let mut edits: Vec<_> = tags.iter().map(|(name, value)| tag(name, value)).collect();
            edits.sort_by_key(|edit| match edit {
                Edit(EditCommand::SetTag(name, value)) => Game::default().set_tag(name, value),
                _ => true,
            });
            return Ok(edits);
        }
        PageAction::Paste(text) => paste(text)?,
        PageAction::Save => Games(GamesCommand::Save),

        PageAction::Learn => Train(TrainCommand::Learn),
        PageAction::Puzzles => Train(TrainCommand::Puzzles(Default::default())),
        PageAction::OwnPuzzles => Train(TrainCommand::OpenPuzzles),
        PageAction::Drill(side) => {
            let drill = RepertoireCommand { task: RepertoireTask::Drill, side: Some(*side) };
            Train(TrainCommand::OpenRepertoire(drill))
        }
        PageAction::Skip => Train(TrainCommand::Skip),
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
        PageAction::Open(number) => Games(GamesCommand::Open(GameChoice::Number(*number))),
        PageAction::Top(row) => Explore(ExploreCommand::Top(*row)),
    };
    Ok(vec![command])
}

/// On a board, stepping back and moving on may be meant as a correction or as a side line.
fn play(mv: &Coordinates, session: &Session, consent: Consent) -> Result<Vec<Command>, Hindrance> {
    let (game, cursor) = (session.game(), session.cursor());
    let is_new = |mv| game.child_with(cursor, mv).is_none();
    let branches = game.result() == plycheck_chess::Outcome::Unknown
        && session.exercise().is_none()
        && game.branch_of(cursor).is_none()
        && mv.legal_in(session.position()).is_some_and(is_new);
    let enter = Command::Enter(EnterCommand::Move(mv.given()));
    match (game.next(cursor).filter(|_| branches), consent) {
        (Some(next), Consent::Unasked) => Err(Hindrance::Branches(game.label(next))),
        (Some(_), Consent::Given) => Ok(vec![enter, Command::Edit(EditCommand::Promote(None))]),
        _ => Ok(vec![enter]),
    }
}

fn annotate(comment: Option<&str>, nags: &[u8], session: &Session) -> Vec<Command> {
    let mut edits = Vec::new();
    if let Some(text) = comment.map(str::trim) {
        edits.push(EditCommand::SetComment((!text.is_empty()).then(|| text.to_owned())));
    }
    if nags != session.game().nags(session.cursor()) {
        edits.push(EditCommand::ClearGlyphs);
        edits.extend(nags.iter().copied().map(EditCommand::AddGlyph));
    }
    edits.into_iter().map(Command::Edit).collect()
}

fn tag(name: &str, value: &str) -> Command {
    let (name, value) = (name.trim().to_owned(), value.trim().to_owned());
    Command::Edit(match value.is_empty() {
        true => EditCommand::RemoveTag(name),
        false => EditCommand::SetTag(name, value),
    })
}

/// A FEN sets up a position, a game from its start replaces the one on the board, and other moves
/// are played at the cursor.
fn paste(text: &str) -> Result<Command, FenError> {
    let text = text.trim_start_matches('\u{FEFF}').trim();
    let first_word = text.split_whitespace().next().unwrap_or_default();
    Ok(if text.starts_with('[') || text.starts_with("1.") && !text.starts_with("1..") {
        Command::Enter(EnterCommand::Pgn(text.to_owned()))
    } else if first_word.matches('/').count() > 2 {
        Command::Player(PlayerCommand::New(StartingPoint::SetUp(text.parse::<Position>()?)))
    } else {
        Command::Enter(EnterCommand::Line(text.to_owned()))
    })
}
