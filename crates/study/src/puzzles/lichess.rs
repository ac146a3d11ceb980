//! Lichess's puzzle database: a CSV file of millions of rows, read one at a time.

use std::io::{BufRead, BufReader, Read};
use std::ops::ControlFlow;

use csv::{ByteRecord, ReaderBuilder};
use plycheck_chess::Position;
use plycheck_pgn::game::Game;

use super::puzzle::{Puzzle, PuzzleFilter, RATING_TAG, THEMES_TAG};
use super::themes::same_words;
use crate::error::PuzzleTableError;

/// As Lichess publishes them. Its early files have no heading.
const COLUMNS: [&str; 9] = [
    "PuzzleId",
    "FEN",
    "Moves",
    "Rating",
    "RatingDeviation",
    "Popularity",
    "NbPlays",
    "Themes",
    "GameUrl",
];

/// The place of the last column that a puzzle cannot do without.
const RATING: usize = 3;
const LONGEST_HEADING: u64 = 1 << 16;

/// One row, which becomes a puzzle only if it is wanted.
pub(crate) struct PuzzleRow<'a> {
    record: &'a ByteRecord,
    /// Where each of [`COLUMNS`] is in this file.
    places: &'a [Option<usize>; COLUMNS.len()],
    /// How many cells the file's first row has.
    width: usize,
}

impl PuzzleRow<'_> {
    fn field(&self, name: &str) -> &str {
        let place =
            COLUMNS.iter().position(|&column| column == name).and_then(|at| self.places[at]);
        let bytes = place.and_then(|place| self.record.get(place));
        bytes.and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default().trim()
    }

    pub fn line(&self) -> u64 {
        self.record.position().map_or(0, csv::Position::line)
    }

    pub fn rating(&self) -> Option<u16> {
        // pandas writes 1050.0, and a spreadsheet 1,050 or 1.050 or 1050,00.
        let text = self.field("Rating");
        let whole = text.rsplit_once(['.', ',']).filter(|(_, last)| last.len() < 3);
        whole.map_or(text, |(whole, _)| whole).replace(['.', ','], "").parse().ok()
    }

    /// Whether it is cut short, or has a rating that is no number. No filter can judge it then.
    pub fn is_damaged(&self) -> bool {
        // Some programs leave out the empty cells at the end of a row.
        let needed = self.places[..=RATING].iter().flatten().max().map_or(0, |place| place + 1);
        self.record.len() < needed.min(self.width)
            || (self.rating().is_none() && !self.field("Rating").is_empty())
    }

    pub fn themes(&self) -> &str {
        self.field("Themes")
    }

    /// A damaged row does, so that it is reported.
    pub fn passes(&self, filter: &PuzzleFilter) -> bool {
        self.is_damaged() || filter.admits(self.rating(), self.themes())
    }

    /// `None` if the row is damaged, or the position or a move is not legal. The FEN is the position
    /// before the opponent's move, which is the first of the moves.
    pub fn puzzle(&self) -> Option<Puzzle> {
        let before: Position = self.field("FEN").parse().ok().filter(|_| !self.is_damaged())?;
        let read = |position: &Position, text| position.parse_move(text).ok();
        let mut moves = self.field("Moves").split_whitespace();
        let opening = read(&before, moves.next()?)?;
        let (mut game, mut end) = (Game::new(before.after(opening)), Game::START);
        for text in moves {
            end = game.follow(end, read(game.position(end), text)?);
        }
        game.next(Game::START)?;
        let task = match game.position(end).is_checkmate() {
            true => format!("{} mates in {}.", !before.turn(), game.ply(end).div_ceil(2)),
            false => format!("Find the best move for {}.", !before.turn()),
        };
        game.add_comment(
            Game::START,
            &format!("{} has played {}. {task}", before.turn(), before.san(opening)),
        );
        let tags = [("PuzzleId", "PuzzleId"), ("Site", "GameUrl"), (THEMES_TAG, "Themes")];
        for (tag, column) in tags.into_iter().filter(|(_, column)| !self.field(column).is_empty()) {
            game.set_tag(tag, self.field(column));
        }
        self.rating().map(|rating| game.set_tag(RATING_TAG, &rating.to_string()));
        Some(Puzzle { game })
    }
}

/// Shows each row to `visit`, until that breaks off.
pub(super) fn each_row(
    input: impl Read,
    mut visit: impl FnMut(&PuzzleRow<'_>) -> ControlFlow<()>,
) -> Result<(), PuzzleTableError> {
    let (mut input, mut first_line) = (BufReader::new(input), Vec::new());
    let mut heading = input.by_ref().take(LONGEST_HEADING);
    heading.read_until(b'\n', &mut first_line).map_err(csv::Error::from)?;
    // A spreadsheet writes semicolons where the comma is the decimal sign.
    let times = |sign: &u8| first_line.iter().filter(|&byte| byte == sign).count();
    let delimiter = [b'\t', b';', b','].into_iter().max_by_key(times).unwrap_or(b',');
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(first_line.as_slice().chain(input));
    let mut record = ByteRecord::new();
    let mut has_row = reader.read_byte_record(&mut record)?;
    let place = |name: &str| {
        record.iter().position(|field| same_words(&String::from_utf8_lossy(field), name))
    };
    let (mut places, width) = (COLUMNS.map(place), record.len());
    if let [_, Some(_), Some(_), ..] = places {
        has_row = reader.read_byte_record(&mut record)?;
    } else {
        places = std::array::from_fn(Some);
        PuzzleRow { record: &record, places: &places, width }
            .puzzle()
            .ok_or(PuzzleTableError::Columns)?;
    }
    while has_row {
        let is_blank = record.iter().all(|field| field.trim_ascii().is_empty());
        if !is_blank && visit(&PuzzleRow { record: &record, places: &places, width }).is_break() {
            break;
        }
        has_row = reader.read_byte_record(&mut record)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::movetext;

    const FEN: &str = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2";

    fn read(text: &str) -> Result<Vec<Option<String>>, PuzzleTableError> {
        let mut puzzles = Vec::new();
        each_row(text.as_bytes(), |row| {
            puzzles.push(row.puzzle().map(|it| format!("{} {}", it.rating(), movetext(&it.game))));
            ControlFlow::Continue(())
        })?;
        Ok(puzzles)
    }

    #[test]
    fn the_first_move_is_the_opponents_however_the_file_was_saved() {
        let row = format!("a1,{FEN},g2g4 d8h4,612,80,90,100,mate mateIn1,");
        for text in [
            format!("{}\n{row}\n", COLUMNS.join(",")),
            format!("{}\n{row}\n", COLUMNS.join(",")).replace(',', ";"),
            row.replace(',', "\t"),
            format!("FEN;Moves;Rating\n{FEN};g2g4 d8h4;612,0\n"),
            format!("FEN, Moves, Rating\n,,\n  \n{FEN},g2g4 d8h4,612\n,,\n"),
            row,
            format!("\u{feff}rating,Moves,FEN\r\n612,\"g2g4 d8h4\",{FEN}\r\n\r\n"),
        ] {
            let expected = "612 {White has played g4. Black mates in 1.} 2... Qh4# *";
            assert_eq!(read(&text).unwrap(), [Some(expected.to_owned())]);
        }
    }

    #[test]
    fn a_bad_row_is_no_puzzle_and_another_table_is_refused() {
        assert_eq!(
            read(&format!("FEN,Moves\n{FEN},g2g4 d8d1\n{FEN},g2g4\nx")).unwrap(),
            [None, None, None]
        );
        assert!(matches!(read("White,Black,Moves\n"), Err(PuzzleTableError::Columns)));
    }

    #[test]
    fn a_rating_is_read_as_programs_save_it_and_a_cut_row_is_no_puzzle() {
        for (end, rating) in [
            (",1050.0", Some("1050")),
            (",\"1,050\"", Some("1050")),
            (",1.050", Some("1050")),
            (",n/a", None),
            ("", None),
        ] {
            let puzzles = read(&format!("FEN,Moves,Rating\n{FEN},g2g4 d8h4{end}")).unwrap();
            assert_eq!(puzzles[0].as_ref().map(|text| &text[..4]), rating, "{end}");
        }
    }
}
