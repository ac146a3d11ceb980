//! Finds the small edits under which a broken game replays, and applies them.
//!
//! The move that fails is often not the one that is wrong, so the whole line is read by the beam that
//! reads scoresheets, with slips taken to be rarer. Its likeliest readings are the repairs
//! (`candidates`). A variant has no model of its moves, so its repairs come from `single_edit`.
//!
//! A repair is made unasked only if it also beats the explanations that no small edit stands for
//! (`certainty`): lost moves (`gaps`), an illegal move that was really played (`overlooked`), and
//! damage of any other kind.

mod candidates;
mod certainty;
mod diagnosis;
mod gaps;
mod numbers;
mod overlooked;
mod proposal;
mod single_edit;
mod spelling;
mod stopped_line;
mod written;

#[cfg(test)]
mod tests;

pub use diagnosis::stops_line;
pub(crate) use diagnosis::{diagnose, needs_diagnosis};
pub use numbers::renumbering;
pub use proposal::{links, remark};
pub use spelling::Speller;
pub use stopped_line::centres_king;

pub use crate::finding::{Splice, spliced};

use plycheck_chess::notation::Language;
use plycheck_chess::notation::written::written;

use crate::finding::{Action, Span, Suggestion};
use crate::grammar::{MoveSource, Parser};
use crate::options::Options;
use crate::report::Report;
use candidates::{MOST_POSITIONS, MOST_SLIPS};
use stopped_line::StoppedLine;
use written::{ReplayedLine, WrittenGame};

/// A word that stops its line, and what could be done about it.
#[derive(Clone, Debug)]
pub struct Break {
    /// Where the word is.
    pub span: Span,
    /// Best first.
    pub suggestions: Vec<Suggestion>,
    /// Whether the first may be applied without asking.
    pub is_certain: bool,
}

/// Fills in the suggestions of the refused moves in `report`, which is about the game `text`.
pub fn suggest(text: &[u8], options: Options, report: &mut Report) {
    if report.findings.iter().any(stops_line) {
        let mut parser = Parser::new(options.language);
        let head = parser.head(text, &mut Vec::new());
        suggest_from(text, head, &mut parser, options, report);
    }
}

/// Like [`suggest`], for the moves of `source`. `text` holds the words that their spans and the tags
/// point at.
pub(crate) fn suggest_from(
    text: &[u8],
    source: impl MoveSource,
    parser: &mut Parser,
    options: Options,
    report: &mut Report,
) {
    if report.findings.iter().any(stops_line)
        && let Some(game) = WrittenGame::collect(text, &report.tags, options, |words| {
            source.show(parser, text, words);
        })
    {
        suggest_in(&game, report);
    }
}

fn suggest_in(game: &WrittenGame<'_>, report: &mut Report) {
    let mut budget = MOST_POSITIONS;
    for played in game.played_lines() {
        let Some(broken) = searchable(&played) else { continue };
        let start = broken.line.words[broken.failure].span.start;
        let from = report.findings.partition_point(|finding| finding.span.start < start);
        let mut here = report.findings[from..].iter_mut().take_while(|at| at.span.start == start);
        if let Some(finding) = here.find(|finding| stops_line(finding)) {
            finding.suggestions = broken.propose(&match game.start.is_variant() {
                true => single_edit::repairs(&played, broken.failure, &mut budget),
                false => broken.repairs(&mut budget).ranked,
            });
        }
        if budget == 0 {
            break;
        }
    }
}

/// The first broken line of the game `text` that an edit of its moves might mend.
pub fn first_break(text: &[u8], parser: &mut Parser, options: Options) -> Option<Break> {
    let game = WrittenGame::read(text, parser, options)?;
    game.played_lines().find_map(|played| {
        let broken = searchable(&played)?;
        let mut budget = MOST_POSITIONS;
        let (is_certain, ranked) = if game.start.is_variant() {
            (false, single_edit::repairs(&played, broken.failure, &mut budget))
        } else {
            let found = broken.repairs(&mut budget);
            (certainty::is_certain(&played, &broken, &found), found.ranked)
        };
        let span = broken.line.words[broken.failure].span;
        Some(Break { span, suggestions: broken.propose(&ranked), is_certain })
    })
}

/// The game `text` with a suggestion that was made for it applied, marked with a comment and
/// renumbered.
pub fn apply(text: &[u8], options: Options, suggestion: &Suggestion) -> Vec<u8> {
    let splices: Vec<Splice> =
        links(suggestion).flat_map(|link| link.edit.splices.iter().cloned()).collect();
    let repaired = spliced(text, &splices);
    if !shifts_moves(suggestion) {
        return repaired;
    }
    spliced(&repaired, &renumbering(&repaired, &mut Parser::new(options.language)))
}

/// Whether it adds or removes a move, which may put the numbers out of step.
pub fn shifts_moves(suggestion: &Suggestion) -> bool {
    links(suggestion).any(|link| link.action != Action::Replace)
}

/// The line, if it is broken in a way that an edit of its moves might mend.
fn searchable<'a>(played: &ReplayedLine<'a>) -> Option<StoppedLine<'a>> {
    let failure = played.failure()?;
    let is_lost = gaps::gaps(played).any(|gap| gap.accounts_for(failure) && !gap.is_one_move());
    (!is_lost && !is_not_moves(played)).then(|| StoppedLine::new(played, failure))
}

/// Whether a line is prose, has lost a brace, or is in another language.
fn is_not_moves(played: &ReplayedLine<'_>) -> bool {
    let unreadable = || {
        let words = played.line.words.iter().filter(|word| word.written.is_none());
        words.map(|word| word.span.of(played.game.text))
    };
    let is_foreign = |word: &&[u8]| {
        Language::ALL.iter().any(|&language| matches!(written(language, word), Ok(([], _))))
    };
    unreadable().count() > MOST_SLIPS.into()
        || unreadable().any(|word| word.contains(&b'}'))
        || unreadable().filter(is_foreign).count() > 1
}
