//! A reply or a refusal as the page shows it.

use plycheck_database::explorer::ListedGame;
use plycheck_session::{
    CommandError, EngineLines, ExplorerReply, GamePage, GameRow, LookupReply, Message, Question,
    Reply, ReplyPart, SheetReply, TrainingMessage,
};
use serde::Serialize;

use super::perform::{ActionError, ActionRequest};
use crate::picture::highlights::BoardShape;

/// What came of an action, beside the state that it left.
#[derive(Default, Serialize)]
pub(super) struct Feedback {
    /// What the reply says beyond what the page shows anyway.
    remarks: Vec<String>,
    tone: Tone,
    refusal: Option<String>,
    /// If the refusal is a question: the words for yes, and for the other way if there is one.
    answers: Option<(&'static str, Option<&'static str>)>,
    /// Other ways to keep a game that could not be saved.
    remedies: Vec<Remedy>,
    /// The squares that a hint points at.
    marked: Vec<String>,
    listing: Option<ListData>,
    analysis: Option<AnalysisData>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum Tone {
    #[default]
    Note,
    Right,
    Wrong,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Remedy {
    SaveAsUtf8,
    Download,
}

#[derive(Serialize)]
struct ListData {
    /// The action that opens a row by its number.
    opens: &'static str,
    rows: Vec<RowData>,
    skipped: usize,
    total: usize,
}

#[derive(Serialize)]
struct RowData {
    number: usize,
    title: String,
    result: String,
    details: String,
}

#[derive(Serialize)]
struct AnalysisData {
    engine: String,
    fen: String,
    lines: Vec<LineData>,
}

#[derive(Serialize)]
struct LineData {
    evaluation: String,
    /// White's, from -1 to 1.
    chances: f64,
    moves: String,
    arrow: Option<BoardShape>,
}

impl Feedback {
    pub fn of(request: &ActionRequest, answer: &Result<Reply, ActionError>) -> Feedback {
        let mut feedback = Feedback::default();
        match answer {
            Ok(reply) => reply.parts.iter().for_each(|part| feedback.add(part)),
            Err(error) => {
                feedback.refusal = Some(wording(error));
                feedback.answers = answers(error);
                if request.saves() && feedback.answers.is_none() {
                    feedback.remedies = remedies(error);
                }
            }
        }
        feedback
    }

    fn add(&mut self, part: &ReplyPart) {
        match part {
            ReplyPart::Message(message) => self.add_message(message),
            ReplyPart::File(message) => self.remarks.push(message.to_string()),
            ReplyPart::Notice(notice) => self.remarks.push(notice.to_string()),
            ReplyPart::Warning(refusal) => self.remarks.push(sentence(&refusal.to_string())),
            ReplyPart::Ruling(ruling) => {
                self.remarks.extend(ruling.reasons().into_iter().chain(ruling.decision()));
            }
            ReplyPart::TrainingMessage(message) => {
                match message {
                    TrainingMessage::Wrong(..) => self.tone = Tone::Wrong,
                    TrainingMessage::RightSoFar
                    | TrainingMessage::Solved(..)
                    | TrainingMessage::EndOfLine(..)
                    | TrainingMessage::RestIsKnown(..) => {
                        self.tone = Tone::Right;
                    }
                    _ => {}
                }
                // The moves and the task show what was played, with its comments.
                if !matches!(
                    message,
                    TrainingMessage::Played(..)
                        | TrainingMessage::After(_)
                        | TrainingMessage::FromTheStart
                ) {
                    self.remarks.push(message.to_string());
                }
            }
            ReplyPart::Study(message) => self.remarks.push(message.to_string()),
            ReplyPart::Repertoire(message) => self.remarks.push(message.to_string()),
            ReplyPart::Games(page) => self.listing = Some(ListData::of_file(page)),
            ReplyPart::ExplorerReply(explored) => {
                if let ExplorerReply::Games { rows, skipped, total } = &**explored {
                    let rows =
                        (skipped + 1..).zip(rows).map(|(row, game)| RowData::listed(row, game));
                    let (rows, skipped, total) = (rows.collect(), *skipped, *total);
                    self.listing = Some(ListData { opens: "top", rows, skipped, total });
                }
            }
            ReplyPart::Lookup(reply) if matches!(**reply, LookupReply::UnusableTable(_)) => {
                self.remarks.push(reply.to_string());
            }
            ReplyPart::Sheet(SheetReply::AlsoChanged(labels)) => {
                self.remarks.push(format!("That also gives {}.", SheetReply::brief_list(labels)));
            }
            ReplyPart::Lines(lines) => self.analysis = Some(AnalysisData::of(lines)),
            _ => {}
        }
    }

    fn add_message(&mut self, message: &Message) {
        match message {
            // The moves and the names at the board show these.
            Message::Marked(_) | Message::InVariation | Message::Opened(None, ..) => return,
            Message::PastedGame => {
                return self.remarks.push(format!("{message} Undo brings back the one before."));
            }
            Message::HintPiece(_, square, _) => self.marked = vec![square.to_string()],
            Message::HintMove(_, mv, _) => {
                self.marked = vec![mv.from().to_string(), mv.to().to_string()]
            }
            _ => {}
        }
        self.remarks.push(message.to_string());
    }
}

fn wording(error: &ActionError) -> String {
    match error {
        ActionError::Query(plycheck_session::UsageError::Query(error)) => {
            let [before, wrong, after] = error.excerpt();
            let indent = " ".repeat(before.chars().count());
            let carets = "^".repeat(wrong.chars().count().max(1));
            format!("{}\n{before}{wrong}{after}\n{indent}{carets}", sentence(&error.to_string()))
        }
        other => other.to_string().lines().map(sentence).collect::<Vec<_>>().join("\n"),
    }
}

/// A message with a capital letter, unless it starts with a file's name or a pawn's move.
fn sentence(message: &str) -> String {
    match message.as_bytes() {
        _ if message.split(' ').next().is_some_and(|word| word.contains(['.', '/'])) => {
            message.to_owned()
        }
        [b'a'..=b'h', b'1'..=b'8', ..] | [b'a'..=b'h', b'x', b'a'..=b'h', b'1'..=b'8', ..] => {
            message.to_owned()
        }
        [first @ b'a'..=b'z', ..] => {
            format!("{}{}", first.to_ascii_uppercase() as char, &message[1..])
        }
        _ => message.to_owned(),
    }
}

fn remedies(error: &ActionError) -> Vec<Remedy> {
    match error {
        ActionError::Session(refusal) if matches!(**refusal, CommandError::Unencodable { .. }) => {
            vec![Remedy::SaveAsUtf8, Remedy::Download]
        }
        _ => vec![Remedy::Download],
    }
}

fn answers(error: &ActionError) -> Option<(&'static str, Option<&'static str>)> {
    let question = match error {
        ActionError::Branches(_) => return Some(("Replace", Some("Add as a variation"))),
        ActionError::Session(refusal) if let CommandError::Asks(question) = &**refusal => question,
        _ => return None,
    };
    Some(match question {
        Question::Discard | Question::DiscardSetAside => ("Discard", None),
        Question::DiscardRecoverable(_) => ("Delete", None),
        Question::TakeBackLast(..) => ("Take back", None),
        Question::Overwrite(_) => ("Replace", Some("Keep both")),
        _ => ("Yes", question.has_other_way().then_some("No")),
    })
}

/// The parts that are known, as one line.
fn details<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let parts = parts.into_iter().map(|part| part.trim_end_matches(".??"));
    parts.filter(|part| !part.trim_matches('?').is_empty()).collect::<Vec<_>>().join(" · ")
}

impl ListData {
    fn of_file(page: &GamePage) -> ListData {
        let row = |game: &GameRow| {
            let is_known = |text: &String| !text.trim_matches(['?', '-']).is_empty();
            let has_names = game.players.iter().any(is_known);
            let round = Some(&game.round).filter(|round| is_known(round));
            let round = round.map(|round| format!("Round {round}")).unwrap_or_default();
            let at = game.at.as_ref().map(|at| format!("at {at}")).unwrap_or_default();
            let event = if has_names { &*game.event } else { "" };
            RowData {
                number: game.number,
                title: match has_names {
                    true => game.players.join(" – "),
                    false if is_known(&game.event) => game.event.clone(),
                    false => "Untitled game".into(),
                },
                result: game.result.to_string(),
                details: details([event, &round, &game.date, &at]),
            }
        };
        let rows = page.rows.iter().map(row).collect();
        ListData { opens: "open", rows, skipped: page.skipped, total: page.total }
    }
}

impl RowData {
    fn listed(number: usize, game: &ListedGame) -> RowData {
        let [white, black] = [0, 1].map(|side| match game.ratings[side] {
            Some(rating) => format!("{} ({rating})", game.players[side]),
            None => game.players[side].clone(),
        });
        let next = game.next.map(|mv| format!("then {}", game.position.numbered_san(mv)));
        let parts = [&game.event, &game.date, &next].into_iter().flatten().map(String::as_str);
        RowData {
            number,
            title: format!("{white} – {black}"),
            result: game.result.to_string(),
            details: details(parts),
        }
    }
}

impl AnalysisData {
    fn of(found: &EngineLines) -> AnalysisData {
        let lines = found.lines.iter().enumerate().map(|(rank, line)| LineData {
            evaluation: line.verdict().to_string(),
            chances: line.score.chances(),
            moves: found.position.numbered_line(line.moves.iter().copied()),
            arrow: line.moves.first().map(|&mv| BoardShape::of_move(mv, rank == 0)),
        });
        let depth = found.lines.first().map_or(0, |line| line.depth);
        AnalysisData {
            engine: format!("{}, depth {depth}", found.engine),
            fen: found.position.fen(),
            lines: lines.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::sentence;

    #[test]
    fn a_pawn_move_and_a_file_keep_their_small_letter() {
        let messages = ["e5 is illegal", "bxc3 is illegal", "a draw is on offer", "exactly so"];
        let wanted = ["e5 is illegal", "bxc3 is illegal", "A draw is on offer", "Exactly so"];
        assert_eq!(messages.map(sentence), wanted);
        assert_eq!(sentence("club.pgn is in UTF-8"), "club.pgn is in UTF-8");
    }
}
