//! One game in any of the formats that are text.

use plycheck_chess::Position;
use plycheck_pgn::check::Status;
use plycheck_pgn::epd;
use plycheck_pgn::time_control::TimeControl;
use plycheck_pgn::write::{FlatGame, Style};

use super::{Target, json};

/// What is known of a game as it was read, and no change to it alters.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub status: Status,
    /// The time control, by which clocks are read.
    pub control: Option<TimeControl>,
}

/// Appends the game, with the line break or the blank line that ends it.
pub(crate) fn write(
    target: Target,
    style: &Style,
    game: &FlatGame,
    origin: Origin,
    out: &mut Vec<u8>,
) {
    match target {
        Target::Json => json::write(game, origin.status, origin.control, out),
        Target::San => game.write_bare_moves(style.language, out),
        Target::Uci => write_uci(game, out),
        Target::Fen => out.extend(game.end().map(Position::fen).unwrap_or_default().as_bytes()),
        Target::Epd => write_epd(game, out),
        _ => game.write_pgn(style, out),
    }
    out.push(b'\n');
}

fn write_uci(game: &FlatGame, out: &mut Vec<u8>) {
    let Some(start) = game.start() else { return };
    let mut line = String::with_capacity(1024);
    for (ply, _) in game.main_line() {
        // Of a position, only whether it is Chess960 matters here.
        start.push_uci(ply.mv, &mut line);
        line.push(' ');
    }
    out.extend_from_slice(line.trim_end().as_bytes());
}

fn write_epd(game: &FlatGame, out: &mut Vec<u8>) {
    let mut fields = String::new();
    let mut moves = game.main_line().map(|(ply, _)| ply.mv);
    let after_next = |position: &Position| Some(position.after(moves.next()?));
    for (ply, position) in std::iter::successors(game.start().copied(), after_next).enumerate() {
        fields.clear();
        fields.push_str(if ply == 0 { "" } else { "\n" });
        // The operations are about the position that the game starts from.
        epd::push_line(&position, game.tags().take_while(|_| ply == 0), &mut fields);
        out.extend_from_slice(fields.as_bytes());
    }
}
