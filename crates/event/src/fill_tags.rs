//! Puts what the report knows of the players into their games.

use plycheck_chess::Color;
use plycheck_pgn::grammar::Tag;
use plycheck_pgn::internal::{RecordExt, ReportExt};

use crate::game::EventGame;
use crate::tournament::Tournament;

impl Tournament {
    /// The ratings, titles and FIDE IDs that the report has, and the game lacks or has otherwise.
    pub fn reported_tags(&self, game: &EventGame) -> Vec<(String, String)> {
        let mut tags = Vec::new();
        for (side, seat) in Color::ALL.into_iter().zip(&game.seats) {
            let Some(player) = seat.player.filter(|_| self.has_report()) else { continue };
            let player = &self.players[player];
            let values = [
                (
                    "Elo",
                    player.rating.filter(|_| player.rating != seat.rating).map(|it| it.to_string()),
                ),
                ("Title", player.title.clone().filter(|_| player.title != seat.title)),
                (
                    "FideId",
                    player
                        .fide_id
                        .filter(|_| player.fide_id != seat.fide_id)
                        .map(|it| it.to_string()),
                ),
            ];
            tags.extend(
                values.into_iter().filter_map(|(name, it)| Some((format!("{side}{name}"), it?))),
            );
        }
        tags
    }

    /// The game as it is written, in UTF-8 and with those tags.
    pub fn filled_pgn(&self, game: &EventGame) -> String {
        let (text, own) = (game.record.bytes(), game.record.report().tags());
        let last_value = own.iter().map(|tag| tag.value.range().end).max().unwrap_or(0);
        let to_close = text[last_value..].iter().position(|byte| b"]\r\n".contains(byte));
        let tags_end = to_close
            .map_or(text.len(), |at| last_value + at + usize::from(text[last_value + at] == b']'));
        let line_end = if text.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        let edit = |(name, value): (String, String)| match Tag::named(own, text, &name) {
            Some(tag) => (tag.value.range(), value),
            None => (tags_end..tags_end, format!("{line_end}[{name} \"{value}\"]")),
        };
        let mut edits: Vec<_> = self.reported_tags(game).into_iter().map(edit).collect();
        edits.sort_by_key(|(range, _)| range.start);
        let mut filled = text.to_vec();
        edits.into_iter().rev().for_each(|(range, new)| _ = filled.splice(range, new.into_bytes()));
        format!("{}{line_end}{line_end}", game.record.decoder().decode(filled.trim_ascii()))
    }
}
