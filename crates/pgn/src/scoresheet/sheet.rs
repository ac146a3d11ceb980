//! A scoresheet as a person types it, or as a program that reads images lists it.

use plycheck_chess::notation::{Language, Shape};
use plycheck_chess::{Color, Outcome};

use super::error::{MAX_CELLS, MAX_SHEET_BYTES, SheetError};
use super::head::head_of;
use super::tokens::{Token, tokens};
use crate::game::Game;
use crate::grammar::{EncodingGuess, decode_file};
use crate::model::Cell;
use crate::options::Options;

const MOST_ALTERNATIVES: usize = 16;
/// If the numbers skip more rows than this, they are not filled with empty boxes.
const MOST_LOST_ROWS: u32 = 8;

/// One box, and what is known of its place.
#[derive(Clone, Debug, Default)]
pub(super) struct SheetBox {
    pub cell: Cell,
    /// How many more half-moves the numbers count hereabouts than are written.
    pub shortfall: i8,
    pub comments: Vec<String>,
}

/// One player's scoresheet.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Its tags, its result, its starting position and any title, as a game without moves.
    pub head: Game,
    /// What its file was read as, if that is not Unicode and nobody said.
    pub guess: Option<EncodingGuess>,
    pub(super) boxes: Vec<SheetBox>,
    /// The number of its first row, if that is far into the game.
    pub(super) late_start: Option<u32>,
}

struct Row {
    number: Option<u32>,
    line: usize,
    /// Each box, and whether it is only nothing between two delimiters.
    boxes: Vec<(SheetBox, bool)>,
}

impl Row {
    /// Joins a row that is split round a remark, as `5. Qxf3 ...` and `5. ... dxe5`.
    fn take_rest(&mut self, later: &mut Row) -> bool {
        let is_empty = |(it, _): &(SheetBox, bool)| it.cell.text.is_empty();
        if self.number != later.number
            || self.boxes.is_empty()
            || !later.boxes.first().is_some_and(is_empty)
        {
            return false;
        }
        let has_dots = matches!(&self.boxes[..], [_, last] if is_empty(last));
        let dots =
            has_dots.then(|| self.boxes.remove(1)).into_iter().chain([later.boxes.remove(0)]);
        self.boxes[0].0.comments.extend(dots.flat_map(|(it, _)| it.comments));
        self.boxes.append(&mut later.boxes);
        true
    }
}

impl Sheet {
    /// Reads a file's bytes, in UTF-8, in UTF-16 with its mark, or in the encoding of `options`.
    pub fn from_bytes(bytes: &[u8], options: Options) -> Result<Sheet, SheetError> {
        if bytes.len() > MAX_SHEET_BYTES {
            return Err(SheetError::TooLong);
        }
        let (text, guess) = decode_file(bytes, options.encoding);
        Ok(Sheet { guess, ..Sheet::parse(&text, options.language)? })
    }

    /// Reads tags, rows such as `12. Nf3 Bg4` with `?` for an empty box, and a result.
    pub fn parse(text: &str, language: Language) -> Result<Sheet, SheetError> {
        if text.len() > MAX_SHEET_BYTES {
            return Err(SheetError::TooLong);
        }
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
        let (mut head, body) = head_of(&text, language)?;
        let mut rows = rows(&body, language, &mut head)?;
        let start = *head.position(Game::START);
        put_in_order(&mut rows, start.move_number())?;
        let first = rows.first().and_then(|row| row.number).filter(|_| head.tag("FEN").is_none());
        let late_start = first.filter(|&number| number > 1 + MOST_LOST_ROWS);
        let mut boxes = boxes(rows, first.map(|_| 1));
        if start.turn() == Color::Black && boxes.first().is_some_and(|it| it.cell.text.is_empty()) {
            boxes.remove(0);
        }
        // What follows the last move is an empty box, or a remark such as `resigns`.
        while let Some(last) = boxes.pop_if(|last| last.cell.is_blank()) {
            let remarks = Some(last.cell.text)
                .filter(|text| !text.is_empty())
                .into_iter()
                .chain(last.comments);
            match boxes.last_mut() {
                Some(before) => before.comments.extend(remarks),
                None => remarks.for_each(|text| head.add_comment(Game::START, &text)),
            }
        }
        // Where all is in capitals, `B6` is a pawn's move.
        if !boxes.iter().any(|it| it.cell.text.contains(char::is_lowercase)) {
            for cell in boxes.iter_mut().map(|it| &mut it.cell).filter(|it| it.written.is_none()) {
                let lower = Cell::new(&cell.text.to_lowercase(), language);
                if lower.written.is_some() {
                    *cell = Cell { text: std::mem::take(&mut cell.text), ..lower };
                }
            }
        }
        if !boxes.iter().any(|it| it.cell.written.is_some_and(|mv| mv.has_capture_mark())) {
            boxes.iter_mut().for_each(|it| it.cell.disregard_capture_mark());
        }
        check_is_moves(&boxes, language, &body)?;
        Ok(Sheet { head, guess: None, boxes, late_start })
    }

    /// Its cells in order, the empty ones among them.
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.boxes.iter().map(|it| &it.cell)
    }
}

/// The cell `word`, which may list alternatives: `Nf3|Nf5`, or `Nf3=0.8|Nf5=0.2`.
fn cell(word: &str, language: Language, line: usize) -> Result<Cell, SheetError> {
    let mut readings = Vec::new();
    for reading in word.split('|').take(MOST_ALTERNATIVES) {
        let is_number = |text: &str| text.contains('.') || ["0", "1"].contains(&text);
        readings.push(match reading.rsplit_once('=').filter(|(_, number)| is_number(number)) {
            None => (reading, 1.0),
            Some((text, number)) => match number.parse::<f32>() {
                Ok(likelihood @ 0.0..=1.0) => (text, likelihood),
                _ => return Err(SheetError::Likelihood(line, word.chars().take(40).collect())),
            },
        });
    }
    Ok(Cell::with_alternatives(&readings, language))
}

/// The numbered rows of `body`, or all of it as one if it has no numbers. Its result goes to `head`.
fn rows(body: &str, language: Language, head: &mut Game) -> Result<Vec<Row>, SheetError> {
    let mut rows = vec![Row { number: None, line: 1, boxes: Vec::new() }];
    let (mut line, mut opens_line, mut cells) = (1, true, 0);
    for token in tokens(body, language) {
        let last = rows.len() - 1;
        let row = &mut rows[last];
        let is_first = std::mem::replace(&mut opens_line, token == Token::LineEnd);
        // A printed sheet has its rows in blocks side by side.
        let starts_row = |number| {
            is_first || row.boxes.len() >= 2 && (row.line == line || row.number == Some(number - 1))
        };
        let token = match token {
            Token::Digits(number, _) if starts_row(number) => Token::Number(number, false),
            Token::Digits(_, word) => Token::Cell(word),
            token => token,
        };
        let mut push =
            |cell, is_field| row.boxes.push((SheetBox { cell, ..SheetBox::default() }, is_field));
        match token {
            Token::Cell(word) => {
                cells += 1;
                push(cell(word, language, line)?, false);
            }
            Token::EmptyBox => push(Cell::default(), false),
            Token::EmptyField => push(Cell::default(), true),
            Token::Number(number, is_blacks) => {
                let boxes = is_blacks.then(|| (SheetBox::default(), false)).into_iter().collect();
                rows.push(Row { number: Some(number), line, boxes });
            }
            Token::Sign(sign) if let Some((last, _)) = row.boxes.last_mut() => {
                last.cell = Cell::new(&format!("{}{sign}", last.cell.text), language);
            }
            Token::Comment(text) => {
                line += text.matches('\n').count();
                match rows.iter_mut().rev().find_map(|row| row.boxes.last_mut()) {
                    Some((last, _)) => last.comments.push(text.to_owned()),
                    None => head.add_comment(Game::START, text),
                }
            }
            Token::Result(result) if head.result() == Outcome::Unknown => head.set_result(result),
            Token::Result(result) if ![head.result(), Outcome::Unknown].contains(&result) => {
                head.add_comment(Game::START, &format!("plycheck: the moves end with {result}"));
            }
            Token::LineEnd => line += 1,
            _ => {}
        }
        if cells > MAX_CELLS || rows.len() > MAX_CELLS {
            return Err(SheetError::TooLong);
        }
    }
    for row in &mut rows {
        // Tabs that only line the columns up leave no empty box.
        while let Some(at) = row
            .boxes
            .iter()
            .rposition(|(_, is_field)| *is_field)
            .filter(|_| row.boxes.len() > 2 || row.number.is_none())
        {
            row.boxes.remove(at);
        }
    }
    rows.retain(|row| row.number.is_some() || !row.boxes.is_empty());
    rows.dedup_by(|later, row| row.take_rest(later));
    Ok(rows)
}

/// Sorts rows that stand in blocks side by side, and refuses a second game.
fn put_in_order(rows: &mut [Row], first: u32) -> Result<(), SheetError> {
    let starts_over =
        |pair: &&[Row]| pair[0].number == Some(first) && pair[1].number == Some(first + 1);
    if let Some(again) = rows.windows(2).skip(2).find(starts_over) {
        return Err(SheetError::SecondGame(again[0].line));
    }
    let mut numbers: Vec<_> = rows.iter().map(|row| row.number).collect();
    numbers.sort_unstable();
    if numbers.windows(2).all(|pair| pair[0].and_then(|it| it.checked_add(1)) == pair[1]) {
        rows.sort_by_key(|row| row.number);
    }
    Ok(())
}

/// The boxes of the rows in turn, with empty ones for the rows that the numbers skip.
fn boxes(rows: Vec<Row>, mut due: Option<u32>) -> Vec<SheetBox> {
    let numbers: Vec<Option<u32>> = rows.iter().map(|row| row.number).collect();
    let (mut boxes, mut shortfall_before) = (Vec::new(), 0);
    for (index, row) in rows.into_iter().enumerate() {
        // A number that the next two do not follow is only miswritten.
        let follows = |number: &u32, by: u32| {
            numbers.get(index + by as usize).map(|it| *it == number.checked_add(by))
        };
        let is_borne_out =
            |number: &u32| follows(number, 1) != Some(false) || follows(number, 2) == Some(true);
        let number = row.number.filter(is_borne_out).or(due);
        let lost = number.zip(due).map_or(0, |(number, due)| number.saturating_sub(due));
        let lost = if lost <= MOST_LOST_ROWS { 2 * lost as usize } else { 0 };
        boxes.extend(std::iter::repeat_n(
            SheetBox::default(),
            if row.boxes.is_empty() { lost + 2 } else { lost },
        ));
        let is_counted = row.number.is_some()
            && numbers
                .get(index + 1)
                .is_some_and(|next| *next == number.and_then(|it| it.checked_add(1)));
        let shortfall = match row.boxes.len() {
            1 if is_counted => 1,
            3 => -1,
            _ => 0,
        };
        for (nth, (sheet_box, _)) in row.boxes.into_iter().enumerate() {
            // The half-move that a row lacks may be its last, just before the next row.
            let shortfall = if nth == 0 && shortfall_before == 1 { 1 } else { shortfall };
            boxes.push(SheetBox { shortfall, ..sheet_box });
        }
        (due, shortfall_before) = (number.map(|number| number.saturating_add(1)), shortfall);
    }
    boxes
}

fn check_is_moves(boxes: &[SheetBox], language: Language, body: &str) -> Result<(), SheetError> {
    let words: Vec<&str> = tokens(body, language)
        .filter_map(|token| {
            if let Token::Cell(word) = token { word.split(['|', '=']).next() } else { None }
        })
        .collect();
    let read_in = |language: Language| {
        let is_move = |word: &&&str| {
            Cell::new(word, language).written.is_some_and(|mv| mv.shape != Shape::Null)
        };
        words.iter().filter(is_move).count()
    };
    let moves = read_in(language);
    let other =
        Language::ALL.iter().rev().map(|&other| (read_in(other), other)).max_by_key(|it| it.0);
    match other {
        _ if words.is_empty() => Err(SheetError::NoMoves),
        _ if boxes.len() > MAX_CELLS => Err(SheetError::TooLong),
        Some((more, other)) if more > moves + 1 + words.len() / 10 && 2 * more > words.len() => {
            Err(SheetError::OtherLanguage(other))
        }
        _ if 2 * moves < words.len() || boxes.is_empty() => {
            Err(SheetError::NotMoves { words: words.len(), moves })
        }
        _ => Ok(()),
    }
}
