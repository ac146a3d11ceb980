//! The cells of a game's moves, filled a column at a time.

use std::fmt::Write;

use plycheck_book::polyglot_key;
use plycheck_chess::{Color, Move, Position};
use plycheck_pgn::comment::{
    ClockTime, CommentReader, Evaluation, MoveFacts, push_without_commands,
};
use plycheck_pgn::write::ShortText;
use plycheck_query::{RATING_TAGS, Value};
use plycheck_tablebase::Tablebases;

use super::cells::{CellValue, Cells, push_words};
use super::column::MoveColumn;
use super::fens::FenSequence;
use super::parts::RowParts;
use super::tensors::{legal_mask, move_on_board};

/// What the cells of moves are made from, beside the game.
#[derive(Clone, Copy)]
pub(super) struct MoveLookup<'a> {
    /// For each move, if a column needs the comments read.
    pub facts: &'a [MoveFacts],
    pub tablebases: &'a Tablebases,
}

/// For each move of a game, whether it has a row. With `None`, all have.
#[derive(Clone, Copy)]
pub(super) struct KeptMoves<'a>(pub Option<&'a [bool]>);

impl KeptMoves<'_> {
    #[inline]
    fn has(self, index: usize) -> bool {
        self.0.is_none_or(|kept| kept[index])
    }

    /// Of an item for each move, those that have a row.
    #[inline]
    fn of<T>(self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        items.enumerate().filter_map(move |(index, item)| self.has(index).then_some(item))
    }
}

impl RowParts<'_> {
    /// Reads the comments of each move into `facts`.
    pub(super) fn read_comments(&self, facts: &mut Vec<MoveFacts>) {
        let mut reader = CommentReader::new(self.control);
        facts.clear();
        self.flat_game.visit_main_line(|ply, annotated| {
            reader.begin_half_move(2 * (ply.number - 1) + ply.side as u32);
            annotated.comments_after().for_each(|comment| reader.read(comment.as_bytes()));
            facts.push(reader.facts());
        });
    }

    /// The `ply` of the first move.
    pub(super) fn first_ply(&self) -> u32 {
        self.flat_game.plies_cut() + 1
    }

    pub(super) fn fill_moves(
        &self,
        column: MoveColumn,
        MoveLookup { facts, tablebases }: MoveLookup<'_>,
        kept: KeptMoves<'_>,
        cells: &mut Cells,
    ) {
        let Some([start, _]) = self.ends else { return };
        let half_moves = kept.of((start.half_moves()..).take(self.moves.len()));
        let annotated_tokens = kept.of(self.flat_game.main_line().map(|(_, annotated)| annotated));
        let seconds = |time: ClockTime| CellValue::Real(time.seconds());
        let facts = kept.of(facts.iter());
        let advance = |position: &mut Position, &mv| {
            let after = position.after(mv);
            Some(std::mem::replace(position, after))
        };
        let positions = kept.of(self.moves.iter().scan(*start, advance));
        let tags = |names: [&str; 2]| {
            names.map(|name| self.game.tag(name).map_or(Value::Missing, Value::Tag).known())
        };
        let ratings = || tags(RATING_TAGS).map(|rating| whole(rating.integer()?));
        match column {
            MoveColumn::Ply => {
                cells.extend(kept.of((self.first_ply()..).take(self.moves.len())).map(whole))
            }
            MoveColumn::MoveNumber => cells.extend(half_moves.map(|count| whole(count / 2 + 1))),
            MoveColumn::Turn => {
                let names = Color::ALL.map(|side| Some(CellValue::Text(side.name())));
                cells.extend(by_mover(half_moves, names));
            }
            MoveColumn::Mover => {
                let names = tags(["White", "Black"]);
                cells.extend(by_mover(
                    half_moves,
                    names.each_ref().map(|it| it.text().map(CellValue::Text)),
                ));
            }
            MoveColumn::MoverRating => cells.extend(by_mover(half_moves, ratings())),
            MoveColumn::OpponentRating => {
                cells.extend(by_mover(half_moves.map(|count| count + 1), ratings()))
            }
            MoveColumn::MoverResult => {
                let result = self.game.game_summary().unwrap_or_default().result;
                let points = Color::ALL.map(|side| result.points(side).map(CellValue::Real));
                cells.extend(by_mover(half_moves, points));
            }
            MoveColumn::San => cells.write_many(8 * self.moves.len(), |bytes, ends| {
                ends.extend(annotated_tokens.map(|played| {
                    ShortText::<16>::append(bytes, |text| text.push_san(&played));
                    bytes.len() as i64
                }));
            }),
            MoveColumn::Uci => cells.write_many(8 * self.moves.len(), |bytes, ends| {
                ends.extend(kept.of(self.moves.iter()).map(|&mv| {
                    ShortText::<8>::append(bytes, |text| text.push_uci(start, mv));
                    bytes.len() as i64
                }));
            }),
            MoveColumn::Fen => cells.write_many(72 * self.moves.len(), |bytes, ends| {
                let mut fens = FenSequence::new(start, self.moves);
                for index in 0..self.moves.len() {
                    if kept.has(index) {
                        fens.push(bytes);
                        ends.push(bytes.len() as i64);
                    }
                    fens.advance();
                }
            }),
            MoveColumn::Board if start.is_variant() => {
                positions.for_each(|it| cells.push(Some(CellValue::Bytes(&it.board_codes()))))
            }
            MoveColumn::Board => fill_boards(start, self.moves, kept, cells),
            MoveColumn::Legal => {
                positions.for_each(|it| cells.push(Some(CellValue::Bytes(&legal_mask(&it)))))
            }
            MoveColumn::Key => positions.for_each(|position| match polyglot_key(&position) {
                Some(key) => cells.write(|text| _ = write!(text, "{key:016x}")),
                None => cells.push(None),
            }),
            MoveColumn::Wdl => {
                cells.extend(positions.map(|it| whole(tablebases.wdl(&it).ok()? as i8)))
            }
            MoveColumn::Dtz => cells.extend(positions.map(|it| whole(tablebases.dtz(&it).ok()?))),
            MoveColumn::Clock => cells.extend(
                facts.map(|facts| facts.clock.filter(|_| !facts.has_bad_clock).map(seconds)),
            ),
            MoveColumn::Spent => cells.extend(facts.map(|facts| facts.spent.map(seconds))),
            MoveColumn::Eval => cells.extend(facts.map(|facts| match facts.evaluation? {
                Evaluation::Centipawns(score) => Some(CellValue::Real(f64::from(score) / 100.0)),
                Evaluation::Mate(_) => None,
            })),
            MoveColumn::Mate => cells.extend(facts.map(|facts| match facts.evaluation? {
                Evaluation::Mate(moves) => whole(moves),
                Evaluation::Centipawns(_) => None,
            })),
            MoveColumn::Depth => cells.extend(facts.map(|facts| whole(facts.depth?))),
            MoveColumn::Nags => annotated_tokens.for_each(|annotated| {
                let push_nag =
                    |text: &mut String, &nag| text.push_str(itoa::Buffer::new().format::<u8>(nag));
                cells.write_unless_empty(|text| push_words(text, annotated.nags, push_nag));
            }),
            MoveColumn::Comment => annotated_tokens.for_each(|annotated| {
                cells.write_unless_empty(|text| push_prose(annotated.comments(), text));
            }),
        }
    }
}

/// White's cell or Black's, for the side to move after each count of half-moves.
fn by_mover<'a>(
    half_moves: impl Iterator<Item = u32>,
    cells: [Option<CellValue<'a>>; 2],
) -> impl Iterator<Item = Option<CellValue<'a>>> {
    half_moves.map(move |count| cells[count as usize % 2])
}

fn whole(number: impl Into<i64>) -> Option<CellValue<'static>> {
    Some(CellValue::Integer(number.into()))
}

/// Appends comments as one text, without their commands.
fn push_prose<'a>(comments: impl Iterator<Item = &'a str>, text: &mut String) {
    let start = text.len();
    for comment in comments {
        let before = text.len();
        push_without_commands(comment, |_| true, text);
        if start < before && before < text.len() {
            text.insert(before, ' ');
        }
    }
}

fn fill_boards(start: &Position, moves: &[Move], kept: KeptMoves<'_>, cells: &mut Cells) {
    let mut board = start.board_codes();
    for (index, &mv) in moves.iter().enumerate() {
        if kept.has(index) {
            cells.push(Some(CellValue::Bytes(&board)));
        }
        if !mv.is_null() {
            move_on_board(&mut board, mv);
        }
    }
}
