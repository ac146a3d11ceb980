//! Turns a candidate into words for the user and changes to the text.

use plycheck_chess::notation::{count, list, move_label};
use plycheck_chess::{Move, Position};

use super::edited::MoveSlot;
use super::evidence::{StoppedLine, WeighedLine, number_lead};
use super::slip::Slip;
use super::spelling::Speller;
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

/// An edited slot, in the repaired line.
struct EditedMove {
    action: Action,
    /// Which of the edited line's slips it undoes.
    slip: usize,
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
    pub(super) fn propose(&self, ranked: &[WeighedLine]) -> Vec<Suggestion> {
        let speller = Speller::new(self.game.text, self.game.options);
        ranked.iter().filter_map(|candidate| self.suggestion(candidate, &speller)).collect()
    }

    fn suggestion(&self, candidate: &WeighedLine, speller: &Speller) -> Option<Suggestion> {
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

    fn steps(&self, candidate: &WeighedLine) -> Vec<EditedMove> {
        let (mut position, mut ply, mut steps) = (self.start, self.ply, Vec::new());
        let mut moves = candidate.moves.iter().copied();
        for slot @ &MoveSlot { word, edit, .. } in &candidate.edited.slots {
            let mv = if slot.action() == Some(Action::Delete) { None } else { moves.next() };
            if let Some((action, slip)) = edit {
                let text = self.line.words[word].span.of(self.game.text);
                let old = printable(&quote(text, self.game.options.encoding)).into_owned();
                let san = mv.map_or_else(|| old.clone(), |mv| position.san(mv));
                steps.push(EditedMove { action, slip, word, ply, position, mv, san, old });
            }
            if let Some(mv) = mv {
                (position, ply) = (position.after(mv), ply + 1);
            }
        }
        steps
    }

    fn question(&self, candidate: &WeighedLine, steps: &[EditedMove]) -> String {
        let mut questions: Vec<String> = Vec::new();
        for (index, &slip) in candidate.edited.slips.iter().enumerate() {
            let own: Vec<&EditedMove> = steps.iter().filter(|step| step.slip == index).collect();
            let labels = list(own.iter().map(|step| move_label(&step.position, &step.san)), "and");
            let words = own.iter().map(|step| step.old.as_str()).collect::<Vec<_>>().join(" ");
            questions.push(match (slip, &own[..]) {
                (Slip::Swapped, _) => format!("did you mean {labels}, in that order?"),
                (Slip::Missing, _) => format!("is {labels} missing?"),
                (Slip::MissingPair, _) => format!("are {labels} missing?"),
                (Slip::Doubled, _) => format!("is {words} written twice?"),
                (Slip::KingsCentred, _) => format!(
                    "is {words} only an electronic board seeing the kings set in the centre?"
                ),
                (_, [step]) if step.action == Action::Delete => format!("should {labels} go?"),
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
                let later =
                    word.number.filter(|&(number, _)| number_lead(number, &step.position) > 0);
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
