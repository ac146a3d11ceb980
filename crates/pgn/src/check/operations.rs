//! The operations of a line of EPD.

use plycheck_chess::notation::move_label;
use plycheck_chess::{Move, Position};

use super::moves::MoveChecks;
use crate::epd::{MOVE_OPCODES, OperandError, REST_TAG, opcode_of, operation, read_moves};
use crate::finding::{Code, Finding, FindingExt, Span};
use crate::grammar::{Tag, quote, unescape};

/// Checks those of a game's `tags` that are operations on its starting position.
pub(super) fn check(tags: &[Tag], start: &Position, checks: &mut MoveChecks<'_>) {
    let (text, mut verdicts) = (checks.text, Vec::<Move>::new());
    for tag in tags {
        let name = tag.name.of(text);
        if name == REST_TAG.as_bytes() {
            check_rest(tag, checks);
        }
        let known = |opcode| MOVE_OPCODES.into_iter().find(|known| known.as_bytes() == opcode);
        let Some(opcode) = opcode_of(name).and_then(known) else { continue };
        let mut add = |finding: Finding| {
            checks.add(finding.about_tag(String::from_utf8_lossy(name)));
        };
        let mut moves = Vec::new();
        let Ok(operands) = str::from_utf8(tag.value.of(text)) else {
            add(Finding::new(Code::Syntax, tag.value, format!("`{opcode}` holds no moves")));
            continue;
        };
        for read in read_moves(start, opcode, operands) {
            match read {
                Ok(mv) => moves.push(mv),
                Err(error) => add(refusal(opcode, operands, tag.value, &error)),
            }
        }
        if matches!(opcode, "bm" | "am") {
            if let Some(&mv) = moves.iter().find(|mv| verdicts.contains(mv)) {
                let message = format!("{} is both a best move and one to avoid", start.san(mv));
                add(Finding::new(Code::BadTag, tag.value, message));
            }
            verdicts = moves;
        }
    }
}

fn refusal(opcode: &str, operands: &str, span: Span, error: &OperandError) -> Finding {
    let OperandError { place, position, cause } = error;
    let span = Span::new(span.start as usize + place.start, span.start as usize + place.end);
    let word = quote(operands[place.clone()].as_bytes(), None);
    let code = match (cause.reason(), cause.candidates()) {
        (Some(_), _) => Code::IllegalMove,
        (None, [_, ..]) => Code::AmbiguousMove,
        (None, []) => {
            return Finding::new(Code::Syntax, span, format!("in `{opcode}`, `{word}` is no move"));
        }
    };
    let message = format!("in `{opcode}`, {}", cause.sentence(&move_label(position, &word)));
    let finding = Finding::new(code, span, message).showing(position, cause.squares());
    Finding { move_text: Some(word), reason: cause.reason(), ..finding }
}

fn check_rest(tag: &Tag, checks: &mut MoveChecks<'_>) {
    let text = unescape(String::from_utf8_lossy(tag.value.of(checks.text)), tag.quoting);
    let (mut rest, mut repeated) = (text.as_bytes(), None);
    while let Ok((after, (opcode, _))) = operation(rest) {
        (rest, repeated) = (after, repeated.or(Some(opcode)));
    }
    let (code, message) = match (rest, repeated) {
        ([], None) => return,
        ([], Some(opcode)) => {
            (Code::BadTag, format!("`{}` stands twice, and the first counts", quote(opcode, None)))
        }
        _ => {
            let advice = "one is like `bm Nf3;` or `id \"name\";`";
            (Code::Syntax, format!("`{}` is no operation of EPD; {advice}", quote(rest, None)))
        }
    };
    checks.add(Finding::new(code, tag.value, message).about_tag(REST_TAG));
}
