//! Words for what the grammar could not read, with the likely cause.

use super::moves::MoveChecks;
use crate::finding::FindingExt;
use crate::finding::{Code, Finding};
use crate::grammar::{MAX_DEPTH, MAX_TAGS, SyntaxError, meant_tag_name};
use crate::options::OptionSpelling;
use crate::replay::Location;
use plycheck_chess::notation::written::written;
use plycheck_chess::notation::{Language, count};

impl MoveChecks<'_> {
    #[cold]
    pub(super) fn syntax_error(&mut self, fault: SyntaxError, at: Location) {
        let is_tag = matches!(
            fault,
            SyntaxError::AmongTags | SyntaxError::RepeatedTag | SyntaxError::CutTag
        );
        let tag = is_tag.then(|| meant_tag_name(at.span.of(self.text))).flatten();
        let message = match fault {
            SyntaxError::Unreadable => {
                let line = Some((at.ply, at.variation));
                if std::mem::replace(&mut self.last_unreadable, line) == line {
                    return;
                }
                let cause = likely_cause(
                    at.span.of(self.text),
                    self.options.language,
                    self.options.spelling,
                );
                format!("`{}` is not a move{cause}", self.quote(at.span))
            }
            SyntaxError::AmongTags => format!(
                "`{}` stands among the tags but is not one; a tag looks like [Name \"value\"]",
                self.quote(at.span)
            ),
            SyntaxError::UnclosedComment => {
                self.lost_moves = true;
                "this comment is never closed with }, so the rest of the game is inside it".into()
            }
            SyntaxError::UnclosedVariation => "this variation is never closed with )".into(),
            SyntaxError::StrayClose if self.is_first(Code::Syntax) => {
                "this ) closes no variation".into()
            }
            SyntaxError::StrayClose => return,
            SyntaxError::StrayBrace if self.is_first(Code::Syntax) => {
                "this } closes no comment; a comment ends at its first }, so none can hold another"
                    .into()
            }
            SyntaxError::StrayBrace => return,
            SyntaxError::RepeatedTag => {
                let text = self.quote(at.span);
                let message =
                    format!("`{text}` repeats a tag of this game; its first value counts");
                return self.add(Finding { tag, ..Finding::new(Code::BadTag, at.span, message) });
            }
            SyntaxError::VariationWithoutMove => {
                "a variation must come after the move that it replaces".into()
            }
            SyntaxError::CutTag => {
                "the file ends in the middle of this tag; it may have been cut off".into()
            }
            SyntaxError::TooDeep => format!(
                "the game nests more than {}; the rest of it is not checked",
                count(MAX_DEPTH, "variation")
            ),
            SyntaxError::TooManyTags => format!(
                "the game has more than {}; the rest of it is not checked",
                count(MAX_TAGS, "tag")
            ),
        };
        let code = if matches!(fault, SyntaxError::TooDeep | SyntaxError::TooManyTags) {
            Code::LimitExceeded
        } else {
            Code::Syntax
        };
        let move_text = (fault == SyntaxError::Unreadable).then(|| self.quote(at.span));
        self.add_at(at, Finding { move_text, tag, ..Finding::new(code, at.span, message) });
    }
}

/// The rest of the sentence that says that `word` is not a move.
pub fn likely_cause(word: &[u8], language: Language, spelling: OptionSpelling) -> String {
    let word = &word[..word.len().min(32)];
    let reads = |language, word: &[u8]| {
        matches!(written(language, word), Ok(([] | [b'!' | b'?' | b',', ..], _)))
    };
    let languages: Vec<_> = Language::ALL.iter().filter(|&&other| reads(other, word)).collect();
    let off_board = |pair: &[u8]| {
        matches!(pair, [b'a'..=b'h', b'0' | b'9'] | [b'i'..=b'w' | b'y' | b'z', b'1'..=b'8'])
    };
    let files_lowered =
        [&word[..word.len().min(1)], &word.get(1..).unwrap_or_default().to_ascii_lowercase()]
            .concat();
    if !languages.is_empty() {
        let codes = Vec::from_iter(languages.iter().map(|language| language.code()));
        format!(": for piece letters of another language, {}", spelling.advice("language", &codes))
    } else if reads(language, &files_lowered) || reads(language, &word.to_ascii_lowercase()) {
        ": the files a to h are written in lower case".into()
    } else if word.contains(&b'-') && reads(language, &word.to_ascii_uppercase()) {
        ": descriptive notation is written in capitals".into()
    } else if matches!(word, [b'K' | b'Q' | b'R' | b'B' | b'N']) {
        ": a piece's letter and its square are written without a space".into()
    } else if word.starts_with(b">") {
        ": the game seems to be quoted in a mail; take the > off the start of each line".into()
    } else if matches!(word, [b'[', b'0'..=b'9', ..]) {
        ": a variation goes in round brackets".into()
    } else if word.len() <= 7 && word.windows(2).any(off_board) {
        ": the board has only the files a to h and the ranks 1 to 8".into()
    } else if word.contains(&b'}') {
        ": this } closes no comment".into()
    } else if word.len() > 3 && word.iter().all(|byte| !byte.is_ascii_digit()) {
        ": remarks go in braces, {like this}".into()
    } else {
        String::new()
    }
}
