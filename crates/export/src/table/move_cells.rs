//! The cells of a game's moves, filled a column at a time.

use std::fmt::Write;

use plycheck_book::polyglot_key;
use plycheck_chess::{Move, Position, Role, Square};
use plycheck_pgn::comment::{
    ClockTime, CommentReader, Evaluation, MoveFacts, push_without_commands,
};
use plycheck_tablebase::Tablebases;

use super::cells::{BOARD_BYTES, CellValue, Cells, push_words};
use super::column::MoveColumn;
use super::parts::RowParts;

impl RowParts<'_> {
    /// Reads the comments of each move into `facts`.
    pub(super) fn read_comments(&self, facts: &mut Vec<MoveFacts>) {
        let mut reader = CommentReader::new(self.control);
        facts.clear();
        for (ply, annotated) in self.flat_game.main_line() {
            reader.begin_half_move(2 * (ply.number - 1) + ply.side as u32);
            annotated.comments_after().for_each(|comment| reader.read(comment.as_bytes()));
            facts.push(reader.facts());
        }
    }

    pub(super) fn fill_moves(
        &self,
        column: MoveColumn,
        facts: &[MoveFacts],
        tablebases: &Tablebases,
        cells: &mut Cells,
    ) {
        let Some([start, _]) = self.ends else { return };
        let half_moves = (start.half_moves()..).take(self.moves.len());
        let annotated_tokens = self.flat_game.main_line().map(|(_, annotated)| annotated);
        let seconds = |time: ClockTime| CellValue::Real(time.seconds());
        let facts = facts.iter();
        let advance = |position: &mut Position, &mv| {
            let after = position.after(mv);
            Some(std::mem::replace(position, after))
        };
        let positions = self.moves.iter().scan(*start, advance);
        match column {
            MoveColumn::Ply => {
                cells.extend((self.flat_game.plies_cut() + 1..).take(self.moves.len()).map(whole))
            }
            MoveColumn::MoveNumber => cells.extend(half_moves.map(|count| whole(count / 2 + 1))),
            MoveColumn::Turn => cells.extend(
                half_moves
                    .map(|count| Some(CellValue::Text(["white", "black"][count as usize % 2]))),
            ),
            MoveColumn::San => {
                cells.extend(self.flat_game.main_moves().map(|(_, san)| Some(CellValue::Text(san))))
            }
            MoveColumn::Uci => {
                // Of a position, only whether it is Chess960 matters here.
                self.moves.iter().for_each(|&mv| cells.write(|text| start.push_uci(mv, text)));
            }
            MoveColumn::Fen => {
                let mut position = *start;
                for &mv in self.moves {
                    cells.write(|text| position.push_fen(text));
                    position.advance(mv);
                }
            }
            MoveColumn::Board => fill_boards(start, self.moves, cells),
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

fn fill_boards(start: &Position, moves: &[Move], cells: &mut Cells) {
    if start.is_variant() {
        let mut position = *start;
        return moves.iter().for_each(|&mv| {
            cells.push(Some(CellValue::Board(&position.board_codes())));
            position.advance(mv);
        });
    }
    let mut board = start.board_codes();
    for &mv in moves {
        cells.push(Some(CellValue::Board(&board)));
        if !mv.is_null() {
            move_on_board(&mut board, mv);
        }
    }
}

/// Changing a few squares takes a fraction of the time of reading all from a position.
#[inline]
fn move_on_board(board: &mut [u8; BOARD_BYTES], mv: Move) {
    let (from, target) = (mv.from(), mv.target());
    let mut piece = std::mem::take(&mut board[from.index()]);
    if let Some(wing) = mv.wing() {
        let rook = std::mem::take(&mut board[target.index()]);
        board[Square::new(wing.rook_file(), from.rank()).index()] = rook;
    } else if mv.is_en_passant() {
        board[Square::new(target.file(), from.rank()).index()] = 0;
    } else if let Some(promoted) = mv.promotion() {
        // A side's codes follow the order of the roles, from the pawn's.
        piece += Role::ALL.iter().take_while(|&&role| role != promoted).count() as u8;
    }
    board[mv.to().index()] = piece;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_board_is_the_positions() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mut specials = [0; 3];
        for _ in 0..60 {
            let mut position = Position::chess960(rng.u16(..960)).unwrap();
            let mut board = position.board_codes();
            for _ in 0..150 {
                let legal = position.legal_moves();
                let rare = legal.iter().copied().find(|mv| mv.is_castling() || mv.is_en_passant());
                let Some(mv) = rare.or(rng.choice(legal.iter().copied())) else { break };
                let kinds = [mv.is_castling(), mv.is_en_passant(), mv.promotion().is_some()];
                specials.iter_mut().zip(kinds).for_each(|(sum, is)| *sum += u32::from(is));
                move_on_board(&mut board, mv);
                position.advance(mv);
                assert_eq!(board, position.board_codes(), "{}", position.fen());
            }
        }
        assert!(specials.iter().all(|&count| count > 5), "{specials:?}");
    }
}
