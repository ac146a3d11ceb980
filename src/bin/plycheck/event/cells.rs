//! The cells and words that an event's tables share.

use plycheck_event::{Encounter, Points, RoundResult, TieBreak, Tournament};
use plycheck_export::{PageCell, PageTable};

/// What the tables are made from.
#[derive(Clone, Copy)]
pub struct EventCells<'a> {
    pub event: &'a Tournament,
    /// How half a point is written in a crosstable.
    pub half: &'a str,
}

pub fn table(caption: &str, headings: &[&str], rows: Vec<Vec<PageCell>>) -> PageTable {
    /// The columns that a phone does without.
    const MINOR: [&str; 13] = [
        "Title", "Rating", "Team", "Games", "Won", "Drawn", "Lost", "Perf", "Change", "WhiteElo",
        "BlackElo", "Moves", "Game",
    ];
    // The first two columns name the row.
    let minor_columns = (2..headings.len()).filter(|&at| MINOR.contains(&headings[at])).collect();
    let headings = headings.iter().map(|&heading| heading.to_owned()).collect();
    PageTable { caption: caption.to_owned(), headings, rows, minor_columns, ..PageTable::default() }
}

pub fn known(value: Option<impl ToString>) -> PageCell {
    value.map(|value| value.to_string()).unwrap_or_default().into()
}

pub fn cell(value: impl ToString) -> PageCell {
    value.to_string().into()
}

pub fn tie_break_text(by: &TieBreak, value: Points) -> String {
    format!("{value:.*}", by.decimals())
}

impl EventCells<'_> {
    pub fn name(&self, player: usize) -> PageCell {
        PageCell { player: Some(player), ..cell(&self.event.players[player].name) }
    }

    /// A word for each game, which links to it.
    pub fn linked<'e>(
        &self,
        games: impl IntoIterator<Item = &'e Encounter>,
        word: impl Fn(&Encounter) -> String,
    ) -> PageCell {
        let (words, games): (Vec<String>, _) =
            games.into_iter().map(|met| (word(met), met.game)).unzip();
        PageCell { games, ..cell(words.join(" ")) }
    }

    pub fn score(&self, met: &Encounter) -> String {
        String::from(match met.result {
            RoundResult::Open => "*",
            RoundResult::Draw | RoundResult::HalfBye => self.half,
            RoundResult::Win | RoundResult::FullBye => "1",
            RoundResult::PairingBye if met.points == Points::HALF => self.half,
            RoundResult::PairingBye if met.points > Points::ZERO => "1",
            RoundResult::ForfeitWin => "+",
            RoundResult::ForfeitLoss => "-",
            RoundResult::Loss | RoundResult::Absent | RoundResult::PairingBye => "0",
        })
    }
}
