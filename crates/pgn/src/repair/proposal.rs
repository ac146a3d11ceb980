//! Turns a candidate into words for the user and changes to the text.

use plycheck_chess::notation::{count, list, move_label};
use plycheck_chess::{Move, Position};

use super::candidates::{Edit, Repair, Slip};
use super::gaps::half_moves_before;
use super::spelling::Speller;
use super::stopped_line::StoppedLine;
use crate::finding::Splice;
use crate::finding::{Action, Span, SuggestedEdit, Suggestion};
use crate::grammar::{printable, quote};

/// A suggestion and the further edits that hang from it, in the order of the moves.
pub fn links(suggestion: &Suggestion) -> impl Iterator<Item = &Suggestion> {
    std::iter::successors(Some(suggestion), |link| link.then.as_deref())
}

/// The text of the comment that records one edit: `plycheck: was Bc5`.
pub fn remark(link: &Suggestion) -> String {
    String::from_utf8_lossy(&record(link.action, link.edit.written.as_bytes())).into_owned()
}

fn record(action: Action, written: &[u8]) -> Vec<u8> {
    match action {
        Action::Replace => [&b"plycheck: was "[..], &inert(written)].concat(),
        Action::Insert => b"plycheck: was missing".to_vec(),
        Action::Delete => [&b"plycheck: removed "[..], &inert(written)].concat(),
    }
}

/// An edit, with its words.
struct EditedMove {
    action: Action,
    slip: Slip,
    word: usize,
    ply: u32,
    position: Position,
    mv: Option<Move>,
    /// The move put in; for a deletion, the same as `old`.
    san: String,
    /// The word as written, safe for a terminal.
    old: String,
}

impl StoppedLine<'_> {
    pub(super) fn propose(&self, ranked: &[Repair]) -> Vec<Suggestion> {
        let speller = Speller::new(self.game.text, self.game.options);
        ranked.iter().filter_map(|candidate| self.suggestion(candidate, &speller)).collect()
    }

    fn suggestion(&self, candidate: &Repair, speller: &Speller) -> Option<Suggestion> {
        let steps = self.steps(candidate);
        let message = self.question(candidate, &steps);
        let mut chain = None;
        for step in steps.into_iter().rev() {
            let (span, splices) = (self.line.words[step.word].span, self.splices(&step, speller));
            let EditedMove { ply, action, san, position, mv, old: written, .. } = step;
            let edit = SuggestedEdit { span, written, position, mv, splices };
            let then = chain.map(Box::new);
            chain = Some(Suggestion { ply, action, san, then, message: String::new(), edit });
        }
        Some(Suggestion { message, ..chain? })
    }

    fn steps(&self, candidate: &Repair) -> Vec<EditedMove> {
        let in_words = |edit: &Edit| {
            let Edit { slip, word, position, mv } = *edit;
            let text = self.line.words[word].span.of(self.game.text);
            let old = printable(&quote(text, self.game.options.encoding)).into_owned();
            let san = mv.map_or_else(|| old.clone(), |mv| position.san(mv));
            let ply = self.ply + position.half_moves() - self.start.half_moves();
            EditedMove { action: edit.action(), slip, word, ply, position, mv, san, old }
        };
        candidate.edits.iter().map(in_words).collect()
    }

    fn question(&self, candidate: &Repair, steps: &[EditedMove]) -> String {
        let mut questions: Vec<String> = Vec::new();
        let is_one_slip = |a: &EditedMove, b: &EditedMove| {
            a.slip == b.slip && a.slip.may_take_several_edits() && b.word <= a.word + 2
        };
        for (index, own) in steps.chunk_by(is_one_slip).enumerate() {
            let labels = list(own.iter().map(|step| move_label(&step.position, &step.san)), "and");
            let words = own.iter().map(|step| step.old.as_str()).collect::<Vec<_>>().join(" ");
            questions.push(match (own[0].slip, own) {
                (Slip::Swapped, _) => format!("did you mean {labels}, in that order?"),
                (Slip::Missing, _) => format!("is {labels} missing?"),
                (Slip::MissingPair, _) => format!("are {labels} missing?"),
                (Slip::Doubled, _) => format!("is {words} written twice?"),
                (Slip::KingsCentred, _) => format!(
                    "is {words} only an electronic board seeing the kings set in the centre?"
                ),
                (_, [step, ..]) if step.action == Action::Delete => format!("should {labels} go?"),
                (_, [step]) if step.word != self.failure || index > 0 => {
                    format!("did you mean {labels} instead of {}?", step.old)
                }
                _ => format!("did you mean {labels}?"),
            });
        }
        let end = candidate.stop.unwrap_or(self.line.words.len());
        let first = steps.first().map_or(end, |step| step.word);
        let rewritten = steps.iter().filter(|step| step.action != Action::Insert).count();
        let others = end.saturating_sub(first + rewritten);
        let evidence = match (others, candidate.stop) {
            (0, _) => "No later move can confirm it".to_owned(),
            (1, None) => "The other half-move then replays".to_owned(),
            (1, Some(_)) => "The next half-move then replays, but not the rest".to_owned(),
            (_, None) => format!("The other {} then replay", count(others, "half-move")),
            (_, Some(_)) => {
                format!("The next {} then replay, but not the rest", count(others, "half-move"))
            }
        };
        format!("{} {evidence}", questions.join(" And "))
    }

    fn splices(&self, step: &EditedMove, speller: &Speller) -> Vec<Splice> {
        let (word, san) = (&self.line.words[step.word], speller.spell(&step.san));
        let comment =
            |span: Span| [&b"{"[..], &record(step.action, span.of(self.game.text)), b"}"].concat();
        match step.action {
            Action::Replace => {
                let note = [&b" "[..], &comment(word.span)].concat();
                vec![Splice::replace(word.span, san), Splice::insert(word.end, note)]
            }
            Action::Insert => {
                let played = i64::from(step.position.half_moves());
                let later = word.number.filter(|&(number, _)| half_moves_before(number) > played);
                let at = later.map_or(word.span, |(_, span)| span).start;
                vec![Splice::insert(at, [&san[..], b" ", &comment(word.span), b" "].concat())]
            }
            Action::Delete => {
                let span = Span { end: word.end, ..word.span };
                vec![Splice::replace(span, comment(span))]
            }
        }
    }
}

/// `text` with every byte that could end a comment or a line written as `%XX`.
fn inert(text: &[u8]) -> Vec<u8> {
    let escape = |&byte: &u8| match byte {
        b'{' | b'}' | ..b' ' | 0x7F => format!("%{byte:02X}").into_bytes(),
        _ => vec![byte],
    };
    text.iter().flat_map(escape).collect()
}
