//! The compiler-style format.

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use memchr::{memchr2, memrchr2};

use plycheck_chess::notation::count;
use plycheck_pgn::finding::{Code, Finding, Severity};
use plycheck_pgn::grammar::{TagName, is_placeholder, printable, title};
use plycheck_pgn::internal::{FindingExt, RecordExt, ReportExt};
use plycheck_pgn::reader::Record;
use plycheck_verify::Summary;

use crate::terminal::{Theme, View, brief};

/// How many characters of a long line are shown before and after a finding.
const CONTEXT: (usize, usize) = (56, 24);

pub(super) struct Printer {
    theme: Theme,
    lists_games: bool,
    printed: [u64; Code::ALL.len()],
    /// Whether the last thing printed was a one-line note, with no blank line after it.
    after_line: bool,
}

impl Printer {
    pub fn new(theme: Theme, lists_games: bool) -> Printer {
        Printer { theme, lists_games, printed: [0; Code::ALL.len()], after_line: false }
    }

    pub fn game(&mut self, file: &str, record: &Record) -> String {
        let (report, mut text) = (record.report(), String::new());
        if self.lists_games {
            let (file, line, status) = (printable(file), record.line(), report.status.name());
            let plies = count(report.plies, "half-move");
            text = format!("{file}:{line}: {status}: {}, {plies}\n", describe(record));
            self.after_line = true;
        }
        text.extend(
            report.findings.iter().map(|finding| self.finding(file, finding, Some(record))),
        );
        text
    }

    pub fn finding(&mut self, file: &str, finding: &Finding, record: Option<&Record>) -> String {
        let theme = self.theme;
        self.printed[finding.code as usize] += 1;
        let is_line = finding.severity == Severity::Note;
        let was_line = std::mem::replace(&mut self.after_line, is_line);
        if is_line {
            let game = record
                .map(|record| format!(" (game {}, {})", record.number(), players(record)))
                .unwrap_or_default();
            return format!(
                "{}:{}:{}: {}{}\n",
                printable(file),
                finding.line,
                finding.column,
                brief(finding, theme),
                theme.dim(game)
            );
        }
        format!(
            "{}{}\n\n",
            if was_line { "\n" } else { "" },
            diagnostic(file, finding, record, theme)
        )
    }

    /// Says how many findings were held back.
    pub fn closing(&self, summary: &Summary, level: Severity) -> String {
        let mut text = if self.after_line { "\n".to_owned() } else { String::new() };
        let held_back = Code::ALL.iter().filter_map(|&code| {
            let more = summary.at_least(code, level) - self.printed[code as usize];
            (more > 0).then(|| format!("{} more {code}", count(more, "")))
        });
        let held_back: Vec<String> = held_back.collect();
        if !held_back.is_empty() {
            let narrow =
                if level == Severity::Note { "; --level warning leaves out the notes" } else { "" };
            text += &format!(
                "Not shown: {}.\n--show-all prints every finding{narrow}.\n\n",
                held_back.join(", ")
            );
        }
        text
    }
}

fn players(record: &Record) -> String {
    let decoder = record.decoder();
    printable(&title(|name| decoder.find(record.report().tags(), name))).into_owned()
}

/// `game 3: White, A. – Black, B., Club night, round 2, 2024.03.09, 1-0`.
pub fn describe(record: &Record) -> String {
    let (decoder, players) = (record.decoder(), players(record));
    let mut text = format!("game {}: {players}", record.number());
    for (name, prefix) in [(TagName::Event, ""), (TagName::Round, "round "), (TagName::Date, "")] {
        let value = decoder.find(record.report().tags(), name).unwrap_or_default();
        let value = printable(value.trim_end_matches(['.', '?']));
        if !is_placeholder(value.as_bytes()) && value != players {
            text += &format!(", {prefix}{value}");
        }
    }
    format!("{text}, {}", record.report().result)
}

fn diagnostic(file: &str, finding: &Finding, record: Option<&Record>, theme: Theme) -> String {
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let message = printable(&finding.message);
    // A long message goes on under the excerpt.
    let (title, detail) =
        message.split_once(": ").filter(|_| message.len() > 90).unwrap_or((&message, ""));
    let mut group = Group::with_title(level.primary_title(title).id(finding.code.name()));
    let mut excerpt_column = finding.column as usize;
    if let Some(record) = record {
        let (source, span) = excerpt(record, finding);
        excerpt_column = source[..span.start].chars().count() + 1;
        let label = finding.reason.map(|reason| reason.name().replace('-', " "));
        let snippet =
            Snippet::source(source).path(printable(file)).line_start(finding.line as usize);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span).label(label)));
    } else {
        group = group.element(
            Origin::path(printable(file)).line(finding.line as usize).char_column(excerpt_column),
        );
    }
    let side_line = if finding.variation { ", in a side line" } else { "" };
    let notes = [
        Some(detail.to_owned()).filter(|detail| !detail.is_empty()),
        record.map(|record| describe(record) + side_line),
    ];
    group =
        group.elements(notes.into_iter().flatten().map(|note| Level::NOTE.no_name().message(note)));
    if let Some(scene) = &finding.board {
        let board = View::of_scene(scene).text(theme);
        let caption = format!("{} to move: {}", scene.position.turn(), scene.position.fen());
        group = group
            .element(Level::NOTE.no_name().message(format!("{caption}\n{}", board.trim_end())));
    }
    let group = group.elements(
        finding
            .suggestions
            .iter()
            .take(3)
            .map(|suggestion| Level::HELP.message(&suggestion.message)),
    );
    let renderer = if theme.color { Renderer::styled() } else { Renderer::plain() };
    // The renderer counts the column in the excerpt, which may be only the end of its line.
    let place = |column| format!(":{}:{column}\n", finding.line);
    renderer.decor_style(DecorStyle::Ascii).render(&[group]).replacen(
        &place(excerpt_column as u64),
        &place(finding.column),
        1,
    )
}

/// The finding's line, cut to a readable length, and the finding's place in it. The three parts are
/// decoded apart, so the span cannot fall inside a character.
fn excerpt(record: &Record, finding: &Finding) -> (String, std::ops::Range<usize>) {
    let (text, decoder) = (record.bytes(), record.decoder());
    let start = (finding.span().start as usize).min(text.len());
    let window = start.saturating_sub(4 * CONTEXT.0 + 4)..text.len().min(start + 8 * CONTEXT.0);
    let line_start = memrchr2(b'\n', b'\r', &text[window.start..start])
        .map_or(window.start, |at| window.start + at + 1);
    let line_end =
        memchr2(b'\n', b'\r', &text[start..window.end]).map_or(window.end, |at| start + at);
    let end = (finding.span().end as usize).clamp(start, line_end);
    let [before, marked, after] = [line_start..start, start..end, end..line_end]
        .map(|part| printable(&decoder.decode(&text[part]).replace('\t', " ")).into_owned());
    let kept =
        before.char_indices().rev().nth(CONTEXT.0).map(|(at, _)| format!("...{}", &before[at..]));
    let before = kept.unwrap_or(before);
    let cut = after.char_indices().nth(CONTEXT.1).map(|(at, _)| format!("{}...", &after[..at]));
    let span = before.len()..before.len() + marked.len();
    (before + &marked + &cut.unwrap_or(after), span)
}
