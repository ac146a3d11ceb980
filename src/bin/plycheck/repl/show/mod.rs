//! A session's replies as lines for a terminal, with advice on what to type.

mod error;
mod game;
mod help;
mod layout;
mod letters;
mod lists;
mod lookup;
mod message;
mod notation;
mod sheet;
mod study;
mod training;

use plycheck::Language;
use plycheck_database::explorer::Exploration;
use plycheck_io::Notice;
use plycheck_pgn::grammar::printable;
use plycheck_session::{BoardView, ExplorerReply, LookupReply, Reply, ReplyPart, TablebaseDetail};

use crate::terminal::Theme;

pub use error::{cause, usage};

/// Where replies are shown.
#[derive(Clone, Copy)]
pub struct Screen {
    theme: Theme,
    /// A script sees a board only where it asks for one.
    is_interactive: bool,
    /// That of the piece letters in moves.
    language: Language,
}

fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// Whether a reply says nothing but where the cursor is, so that the next such may replace it.
pub fn is_only_board(reply: &Reply) -> bool {
    let is_board = |part: &ReplyPart| {
        matches!(part, ReplyPart::CursorView(_) | ReplyPart::Notation(_))
            || following(part).is_some()
            || matches!(part, ReplyPart::Lookup(reply) if matches!(**reply, LookupReply::Tablebase(_, TablebaseDetail::Following)))
    };
    reply.parts.iter().all(is_board)
}

fn following(part: &ReplyPart) -> Option<&Exploration> {
    let ReplyPart::ExplorerReply(explored) = part else { return None };
    if let ExplorerReply::Following(found) = &**explored { Some(found) } else { None }
}

fn redrawn(part: &ReplyPart) -> Option<BoardView> {
    match part {
        ReplyPart::Redraw(view) => Some(*view),
        ReplyPart::CursorView(cursor_view) => Some(cursor_view.view),
        _ => None,
    }
}

impl Screen {
    pub fn new(theme: Theme, is_interactive: bool, language: Language) -> Screen {
        Screen { theme, is_interactive, language }
    }

    /// `text` with the moves in it spelled as the user types them.
    pub fn in_own_letters(self, text: String) -> String {
        letters::with_local_letters(text, self.language)
    }

    /// Of the boards after changes only the last is drawn, with the explorer beside it if there is room.
    pub fn reply(self, reply: &Reply) -> String {
        let last_board = reply.parts.iter().rposition(|part| redrawn(part).is_some());
        let last_board = last_board.filter(|_| self.is_interactive);
        let beside = reply
            .parts
            .iter()
            .find_map(following)
            .filter(|_| last_board.is_some() && self.has_room_beside());
        let mut text = String::new();
        for (index, part) in reply.parts.iter().enumerate() {
            if let Some(view) = redrawn(part).filter(|_| Some(index) == last_board) {
                text += &beside.map_or_else(
                    || self.board(view),
                    |found| self.in_own_letters(self.board_beside(view, found)),
                );
            }
            if beside.is_none() || following(part).is_none() {
                // PGN and FEN are for other programs, and a sheet is quoted as it was written.
                let is_verbatim = matches!(
                    part,
                    ReplyPart::Text(_)
                        | ReplyPart::Tags(_)
                        | ReplyPart::File(_)
                        | ReplyPart::Sheet(_)
                );
                let shown = self.part(part);
                text += &if is_verbatim { shown } else { self.in_own_letters(shown) };
            }
        }
        text
    }

    fn part(self, part: &ReplyPart) -> String {
        match part {
            ReplyPart::Board(view) => self.board(*view),
            ReplyPart::Redraw(_) | ReplyPart::Request(_) => String::new(),
            ReplyPart::CursorView(cursor_view) => self.cursor_view(cursor_view),
            ReplyPart::GameStatus(status) => self.notice(status.line(game::announcement)),
            ReplyPart::Message(message) => self.message(message),
            ReplyPart::File(message) => self.file_message(message),
            ReplyPart::Notice(notice @ Notice::GuessedEncoding { .. }) => {
                self.notice(notice) + &self.hint("If that is wrong, `encoding NAME` settles it.")
            }
            ReplyPart::Notice(notice) => self.notice(notice),
            ReplyPart::Warning(refusal) => self.text(cause(refusal)),
            ReplyPart::Ruling(ruling) => self.ruling(ruling),
            ReplyPart::Findings(findings) => self.findings(findings),
            ReplyPart::Text(text) => printable_lines(text) + "\n",
            ReplyPart::LegalMoves(position, square, moves) => {
                self.legal_moves(position, *square, moves)
            }
            ReplyPart::History(played, unplayed) => self.history(played, unplayed),
            ReplyPart::GameOverview(overview) => self.overview(overview),
            ReplyPart::Variations(alternatives) => self.variations(alternatives),
            ReplyPart::Tags(tags) => {
                self.pairs(tags.iter().map(|(name, value)| (name.as_str(), value.clone())))
            }
            ReplyPart::Games(page) => self.games(page),
            ReplyPart::ExplorerReply(explored) => self.explored(explored),
            ReplyPart::Lookup(reply) => self.looked_up(reply),
            ReplyPart::Lines(found) => self.engine_lines(found),
            ReplyPart::LiveLines(found) => self.live_lines(found),
            ReplyPart::Engine(overview) => self.engine_overview(overview),
            ReplyPart::Review(reviewed) => self.reviewed_game(reviewed),
            ReplyPart::Repertoire(message) => self.repertoire_message(message),
            ReplyPart::Study(message) => self.study_message(message),
            ReplyPart::Notation(notation) => self.notation(notation),
            ReplyPart::Draft { draft, side, is_new } => self.draft(draft, *side, *is_new),
            ReplyPart::Exercise(exercise) => self.exercise(exercise),
            ReplyPart::TrainingMessage(training_message) => self.training_message(training_message),
            ReplyPart::Sheet(reply) => self.sheet(reply),
            ReplyPart::Help(verb) => verb.map_or_else(|| self.commands(), |verb| self.help(verb)),
        }
    }
}
