//! Replies about the game on the board.

use plycheck_chess::notation::{count, piece_on};
use plycheck_chess::{Color, Move, Position, Role, Square};
use plycheck_pgn::finding::{Finding, Suggestion};
use plycheck_pgn::grammar::printable;
use plycheck_session::{
    Announcement, ClaimRuling, CursorView, GameOverview, HistoryMove, VariationSummary,
};

use super::Screen;
use super::message::advised;
use crate::terminal::{Table, brief};

const MOST_FINDINGS: usize = 20;
const MOVES_TO_A_ROW: usize = 12;
/// A scoresheet's column has this many moves.
const COLUMN_MOVES: usize = 20;

pub fn announcement(announcement: &Announcement) -> String {
    match announcement {
        Announcement::CanClaim(.., Some(san)) => advised(announcement, &format!(": `claim {san}`")),
        Announcement::CanClaim(.., None) => advised(announcement, ": `claim`"),
        Announcement::Offer(_) => advised(announcement, ": `accept` or `decline`."),
        Announcement::Over(..) | Announcement::Check(_) => announcement.to_string(),
    }
}

pub fn repairs(suggestions: &[Suggestion]) -> impl Iterator<Item = String> {
    (1..).zip(suggestions).map(|(number, repair)| format!("`fix {number}`: {}", repair.message))
}

impl Screen {
    pub(super) fn cursor_view(self, cursor_view: &CursorView) -> String {
        let mut text = String::new();
        if let Some(label) = &cursor_view.label {
            let evaluation = cursor_view.evaluation.map(|evaluation| format!("{evaluation:+}"));
            let opening = cursor_view.opening.map(|opening| opening.to_string());
            let parts: Vec<String> =
                [Some(label.clone()), evaluation, opening].into_iter().flatten().collect();
            text += &self.text(parts.join("   "));
        }
        text += &self.prose(&cursor_view.comment);
        if cursor_view.variations > 0 {
            let variations = count(cursor_view.variations, "variation");
            text += &self.hint(format!("{variations} here; `variations` lists them."));
        }
        text.extend(cursor_view.announcements.iter().map(|one| self.notice(announcement(one))));
        text
    }

    pub(super) fn ruling(self, ruling: &ClaimRuling) -> String {
        let decision = ruling.decision().map(|decision| self.notice(decision));
        self.text(ruling.reasons().join("\n")) + &decision.unwrap_or_default()
    }

    pub(super) fn findings(self, findings: &[Finding]) -> String {
        let shown = findings.iter().take(MOST_FINDINGS);
        let mut text: String = shown.map(|finding| brief(finding, self.theme) + "\n").collect();
        if findings.len() > MOST_FINDINGS {
            text += &self.hint(format!("… and {} more", count(findings.len() - MOST_FINDINGS, "")));
        }
        if let Some(first) = findings.iter().find(|finding| !finding.suggestions.is_empty()) {
            text.extend(repairs(&first.suggestions).map(|repair| self.text(format!("  {repair}"))));
        }
        text
    }

    pub(super) fn legal_moves(
        self,
        position: &Position,
        square: Option<Square>,
        moves: &[Move],
    ) -> String {
        if let (Some(square), []) = (square, moves) {
            return self
                .text(format!("There is no legal move for {}.", piece_on(position, square)));
        }
        let mut rows = Vec::new();
        for role in Role::ALL {
            let of_role = moves.iter().filter(|mv| mv.role() == role);
            let mut names: Vec<String> = of_role.map(|&mv| position.san(mv)).collect();
            names.sort();
            let headings = std::iter::once(role.name()).chain(std::iter::repeat(""));
            rows.extend(headings.zip(names.chunks(MOVES_TO_A_ROW).map(|names| names.join(" "))));
        }
        self.pairs(rows)
    }

    /// Like a scoresheet, in up to three columns.
    pub(super) fn history(self, played: &[HistoryMove], unplayed: &[String]) -> String {
        let mut rows: Vec<[String; 3]> = Vec::new();
        for HistoryMove { number, side, text, is_current } in played {
            if *side == Color::White || rows.is_empty() {
                rows.push([format!("{number}."), "...".into(), String::new()]);
            }
            if let Some(row) = rows.last_mut() {
                row[side.pick(1, 2)] = if *is_current { format!("[{text}]") } else { text.clone() };
            }
        }
        let columns = self.theme.width().map_or(3, |width| (width / 26).clamp(1, 3));
        let height = rows.len().div_ceil(columns).max(COLUMN_MOVES);
        let mut table = Table::new(&[">", "", ""].repeat(columns));
        for first in 0..height.min(rows.len()) {
            table.row(rows.iter().skip(first).step_by(height).flatten().cloned());
        }
        let text = if rows.is_empty() {
            self.text("No move has been played.")
        } else {
            table.render(self.theme)
        };
        match unplayed {
            [] => text,
            _ => text + &self.hint(format!("Not replayed: {}", unplayed.join(" "))),
        }
    }

    pub(super) fn overview(self, overview: &GameOverview) -> String {
        let material = match overview.material {
            0 => "level".into(),
            lead @ 1.. => format!("White is {lead} ahead"),
            lead => format!("Black is {} ahead", -lead),
        };
        let stored = match (&overview.file, overview.is_changed) {
            (Some(path), false) => format!("saved in {}", path.display()),
            (Some(path), true) => format!("changed since it was saved in {}", path.display()),
            (None, _) => "not saved".into(),
        };
        let place =
            overview.label.as_ref().map_or("at the start".into(), |label| format!("after {label}"));
        let rows = [
            ("Game", Some(format!("{}, {}", overview.title, overview.result))),
            ("Position", Some(place)),
            ("Opening", overview.opening.map(|opening| opening.to_string())),
            ("Material", Some(material)),
            ("Fifty moves", Some(format!("{} of 100 half-moves", overview.quiet_plies))),
            ("File", Some(stored)),
        ];
        self.pairs(rows.into_iter().filter_map(|(name, value)| Some((name, value?))))
    }

    pub(super) fn variations(self, alternatives: &[VariationSummary]) -> String {
        if alternatives.is_empty() {
            return self.text("No move is recorded in this position.");
        }
        let mut table = Table::new(&[">", "", ""]);
        for (number, alternative) in (1_usize..).zip(alternatives) {
            let remark = if number == 1 { "(this line)" } else { "" };
            table.row([
                number.to_string(),
                printable(&alternative.moves).into_owned(),
                remark.into(),
            ]);
        }
        table.render(self.theme)
            + &self.hint("`enter N` follows one; `promote N` and `delete N` rearrange them.")
    }
}
