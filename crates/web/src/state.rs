//! The session as the page shows it. The legal moves are spelled out, so the page needs no rules.

use std::path::Path;

use serde::Serialize;

use crate::draft::DraftData;
use crate::lookup::{BookRow, TablebaseData};
use crate::picture::game_data::GameData;
use crate::picture::holdings::drop_prefix;
use crate::sheet_state::SheetData;
use plycheck_chess::{Color, Move, Position, Role, Square};
use plycheck_database::explorer::Continuation;
use plycheck_pgn::finding::Code;
use plycheck_pgn::game::{Game, Notes};
use plycheck_session::{CollectionPlace, FileMessage, Session};

#[derive(Serialize)]
pub(super) struct BoardState {
    revision: u64,
    game: GameData,
    /// The step of the game that is on the board.
    cursor: usize,
    /// The side at the bottom.
    side: &'static str,
    turn: &'static str,
    status: String,
    over: bool,
    /// Who has offered a draw.
    offer: Option<&'static str>,
    claim: Option<OpenClaim>,
    moves: Vec<LegalMove>,
    explorer: Vec<ExplorerRow>,
    tablebase: Option<TablebaseData>,
    book: Vec<BookRow>,
    task: Option<TaskData>,
    sheet: Option<SheetData>,
    /// The computer's side, if it is playing.
    opponent: Option<&'static str>,
    /// The side that Resign would resign for.
    resigner: &'static str,
    notes: NotesData,
    /// The name of the file that the game is saved to.
    file: Option<String>,
    unsaved: bool,
    /// The name of the file whose games can be listed.
    collection: Option<String>,
    place: Option<PlaceData>,
    database: bool,
    /// Whether the user's own game waits behind this one.
    set_aside: bool,
    draft: Option<DraftData>,
    pupil: Option<String>,
    file_change: Option<FileChangeData>,
    /// The games that earlier sessions left unsaved, each as its players and length.
    recoverable: Vec<String>,
}

/// Where the game stands in the open file.
#[derive(Serialize)]
struct PlaceData {
    number: Option<usize>,
    total: usize,
    previous: bool,
    next: bool,
}

/// What others have done to the game's file.
#[derive(Serialize)]
struct FileChangeData {
    text: String,
    /// Whether the file lacks the game as it is on the board.
    conflict: bool,
    /// Whether the file has another version of the game than the board.
    reloadable: bool,
}

/// The exercise that waits for a move.
#[derive(Serialize)]
struct TaskData {
    heading: String,
    text: String,
    answered: bool,
    /// How many were right, and how many are done.
    score: (usize, usize),
}

/// What stands at the cursor, as it is edited.
#[derive(Serialize)]
struct NotesData {
    /// The comment before the move, where there is one or where PGN has a place for one.
    preface: Option<String>,
    /// With its commands, so that changing the words loses no clock.
    comment: String,
    nags: Vec<u8>,
}

/// A row of the explorer. Without a database it has a name and no games.
#[derive(Serialize)]
struct ExplorerRow {
    san: String,
    opening: Option<&'static str>,
    games: u64,
    white: u64,
    draws: u64,
    black: u64,
    rating: Option<u64>,
}

/// A draw that the player to move can claim.
#[derive(Serialize)]
struct OpenClaim {
    /// The move to declare, in coordinates, unless the claim already stands.
    declare: Option<String>,
}

#[derive(Serialize)]
struct LegalMove {
    uci: String,
    san: String,
    /// A square, or for a drop the piece in the pocket, as in `N@`.
    from: String,
    /// Where the piece may be put down to make this move.
    targets: Vec<String>,
    promotion: Option<&'static str>,
    /// The position after it, to show while the bot thinks.
    fen: String,
}

impl BoardState {
    pub fn of(session: &mut Session) -> BoardState {
        let (explored, book) = (session.explorer_rows(), BookRow::all(session));
        let (game, position, over) = (session.game(), session.position(), session.is_over());
        let (cursor, exercise) = (session.cursor(), session.exercise());
        let position = if is_on_slip(session) { game.before(cursor) } else { position };
        let is_answered = exercise.as_ref().is_some_and(|exercise| exercise.is_answered);
        let open = is_on_slip(session) || (!over && game.is_playable(cursor) && !is_answered);
        let legal = if open { position.legal_moves() } else { Vec::new() };
        let declared =
            session.claims().into_iter().map(|claim| claim.declared).min_by_key(Option::is_some);
        let findings = session.check_game().findings;
        let data = GameData::of(game, &findings);
        // A game that has no position has a finding that says why.
        let no_position = findings
            .iter()
            .map(|(_, finding)| finding)
            .find(|finding| matches!(finding.code, Code::UnsupportedVariant | Code::InvalidFen));
        let status = match no_position.filter(|_| !game.is_playable(Game::START)) {
            Some(finding) => format!("No position can be shown: {}.", finding.message),
            None if !game.is_playable(cursor) => {
                format!("{} cannot be played.", game.label(cursor))
            }
            None => session.status().to_string(),
        };
        let Notes { before, after, .. } = game.notes(cursor);
        let has_preface = !before.is_empty() || game.branch_of(cursor) == Some(cursor);
        let notes = NotesData {
            preface: has_preface.then(|| before.join(" ")),
            comment: after.join(" "),
            nags: game.nags(session.cursor()).to_vec(),
        };
        let task = exercise.zip(session.training_score()).map(|(task, score)| TaskData {
            heading: task.to_string(),
            text: task.text,
            answered: task.is_answered,
            score: (score.right, score.done),
        });
        let place = |CollectionPlace { number, total, has_previous, has_next }| PlaceData {
            number,
            total,
            previous: has_previous,
            next: has_next,
        };
        BoardState {
            revision: session.revision(),
            cursor: data.place(session.cursor()),
            game: data,
            side: session.side().name(),
            turn: position.turn().name(),
            status,
            over,
            offer: session.offer().map(Color::name),
            claim: declared.map(|mv| OpenClaim { declare: mv.map(|mv| position.uci(mv)) }),
            moves: legal.iter().map(|&mv| LegalMove::new(position, mv, &legal)).collect(),
            tablebase: TablebaseData::of(session),
            book,
            explorer: explored.iter().map(|row| ExplorerRow::new(position, row)).collect(),
            task,
            sheet: SheetData::of(session),
            opponent: session.opponent().map(|(_, side)| side.name()),
            resigner: session.resigning_side().name(),
            notes,
            file: session.file().map(file_name),
            unsaved: session.is_unsaved(),
            collection: session.collection().map(file_name),
            place: session.collection_place().map(place),
            database: session.has_database(),
            set_aside: session.has_game_set_aside(),
            draft: session.draft().map(DraftData::of),
            pupil: session.pupil().map(str::to_owned),
            file_change: session.file_change().map(|change| FileChangeData {
                text: change.to_string(),
                conflict: change.is_conflict(),
                reloadable: matches!(change, FileMessage::ChangedOnBothSides(_)),
            }),
            recoverable: session.recoverable_games().iter().map(ToString::to_string).collect(),
        }
    }
}

impl ExplorerRow {
    fn new(position: &Position, Continuation { mv, opening, tally }: &Continuation) -> ExplorerRow {
        ExplorerRow {
            san: position.san(*mv),
            opening: opening.map(|opening| opening.name),
            games: tally.games,
            white: tally.white,
            draws: tally.draws,
            black: tally.black,
            rating: tally.average_rating(),
        }
    }
}

impl LegalMove {
    fn new(position: &Position, mv: Move, legal: &[Move]) -> LegalMove {
        // To castle, the king goes to its rook, or to its own new square where that is not a
        // move in itself, as it can be in Chess960.
        let is_a_move =
            |to| legal.iter().any(|other| (other.from(), other.target()) == (mv.from(), to));
        let king_target = Some(mv.to()).filter(|&to| to != mv.from() && !is_a_move(to));
        LegalMove {
            uci: position.uci(mv),
            san: position.san(mv),
            from: if mv.is_drop() { drop_prefix(mv.role()) } else { mv.from().to_string() },
            targets: king_target.iter().chain([&mv.target()]).map(Square::to_string).collect(),
            promotion: mv.promotion().map(Role::name),
            fen: position.after(mv).fen(),
        }
    }
}

/// Whether the cursor is on the first move of its line that cannot be played.
pub(super) fn is_on_slip(session: &Session) -> bool {
    let (game, cursor) = (session.game(), session.cursor());
    !game.is_playable(cursor) && game.parent(cursor).is_some_and(|parent| game.is_playable(parent))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
