//! The scoresheet that the game on the board was read from, while its moves are being checked.

use plycheck_pgn::beam::Answer;
use plycheck_pgn::game::{Game, NodeId};

use super::open_sheet::OpenSheet;
use super::{ChangeScope, CurrentGame};
use crate::reply::Change;

impl CurrentGame {
    /// The sheet, for as long as the game has just the moves that were read from it.
    pub fn open_sheet(&self) -> Option<&OpenSheet> {
        self.sheet.as_deref().filter(|sheet| {
            let read = sheet.reading.moves.iter().map(|read| Some(read.mv));
            self.game.main_line().map(|node| self.game.move_at(node)).eq(read)
                && self.game.nodes().count() == sheet.reading.moves.len()
        })
    }

    /// The index of the sheet's move that comes after the cursor.
    pub fn sheet_ply(&self) -> Option<usize> {
        let ply = self.game.ply(self.cursor) as usize;
        (ply < self.open_sheet()?.reading.moves.len()).then_some(ply)
    }

    /// Goes to the position before the first doubtful move from `ply` on, or else from the start, or
    /// else to the end.
    pub fn go_to_doubt(&mut self, ply: usize) {
        let Some(OpenSheet { reading, .. }) = self.open_sheet() else { return };
        let next = reading.doubts().find(|&doubt| doubt >= ply).or(reading.doubts().next());
        self.go_to_ply(next.map_or(u32::MAX, |ply| ply as u32));
    }

    /// Fixes what the sheet's move at `ply` is, and reads the rest again.
    pub fn answer_sheet(&mut self, ply: usize, answer: Answer) {
        let Some(old) = self.sheet.clone() else { return };
        let mut transcriber = old.transcriber.clone();
        transcriber.answer(old.reading.moves[ply].step, answer);
        let new = OpenSheet::read(transcriber);
        let mut game = new.reading.game();
        carry_over_edits(&old.reading.game(), &self.game, &mut game);
        self.change(Change::SheetAnswer(old.reading.label(ply)), ChangeScope::Game, |current| {
            (current.game, current.cursor, current.sheet) = (game, Game::START, Some(new));
            current.go_to_doubt(ply);
        });
    }
}

/// Gives `new` the tags, result, comments and glyphs that the user has added to `read` in `edited`.
fn carry_over_edits(read: &Game, edited: &Game, new: &mut Game) {
    new.retain_tags(|name| edited.tag(name).is_some());
    for (name, value) in edited.tags().filter(|&(name, value)| read.tag(name) != Some(value)) {
        new.set_tag(name, value);
    }
    let line = |game: &Game| -> Vec<NodeId> { game.played_line().collect() };
    let targets = line(new);
    for (ply, (was, is)) in line(read).into_iter().zip(line(edited)).enumerate() {
        let target = targets[ply.min(targets.len() - 1)];
        let added = edited.comments(is).filter(|text| !read.comments(was).any(|old| old == *text));
        added.for_each(|text| new.add_comment(target, text));
        edited.nags(is).iter().for_each(|&nag| new.add_nag(target, nag));
    }
}
