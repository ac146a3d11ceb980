//! A board on a terminal.

use anstyle::{Ansi256Color, Style};

use super::Theme;
use plycheck_chess::notation::count;
use plycheck_chess::{Bitboard, Color, File, Move, Piece, Position, Rank, Role, Square, Variant};
use plycheck_pgn::finding::MarkedBoard;

/// A position and how to show it.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub position: Position,
    /// The side at the bottom.
    pub side: Color,
    pub marked: Bitboard,
}

impl View {
    /// White at the bottom, with the move that led here marked.
    pub fn after(position: &Position, last: Option<Move>) -> View {
        let moved = last.filter(|mv| !mv.is_null()).into_iter().flat_map(|mv| [mv.from(), mv.to()]);
        View { position: *position, side: Color::White, marked: moved.collect() }
    }

    /// The board of a finding.
    pub fn of_scene(scene: &MarkedBoard) -> View {
        View { position: scene.position, side: Color::White, marked: scene.marked }
    }

    pub fn seen_by(self, side: Color) -> View {
        View { side, ..self }
    }

    /// The square in a column and row of the picture, counted from its top left.
    fn square_at(&self, column: usize, row: usize) -> Square {
        Square::new(
            File::ALL[self.side.pick(column, 7 - column)],
            Rank::ALL[self.side.pick(7 - row, row)],
        )
    }

    /// The square of a king in check.
    fn checked(&self) -> Option<Square> {
        self.position.is_check().then(|| self.position.king(self.position.turn()))
    }

    /// Nine lines, the last with the file letters, and under them what a variant adds.
    pub fn text(&self, theme: Theme) -> String {
        self.text_with(|square| self.position.piece_at(square), theme)
    }

    fn text_with(&self, piece_at: impl Fn(Square) -> Option<Piece>, theme: Theme) -> String {
        let mut text = String::new();
        for row in 0..8 {
            text += &theme.dim(format_args!("{} ", self.square_at(0, row).rank().digit()));
            let cells: String = (0..8)
                .map(|column| self.square_at(column, row))
                .map(|at| self.cell(at, piece_at(at), theme))
                .collect();
            text += cells.trim_end();
            text.push('\n');
        }
        let files: String = (0..8)
            .map(|column| format!("  {}", self.square_at(column, 0).file().letter()))
            .collect();
        text + " " + &theme.dim(files) + "\n" + &self.variant_lines(theme)
    }

    /// The pockets or the checks, with the upper side's first, or else the variant's name.
    fn variant_lines(&self, theme: Theme) -> String {
        let position = &self.position;
        let pocket = |color: Color| {
            let held = position.pocket(color).contents().map(|(role, count)| {
                let piece = Piece { color, role };
                let sign = if theme.ascii { piece.letter() } else { figurine(piece) };
                if count > 1 { format!(" {count}{sign}") } else { format!(" {sign}") }
            });
            let held = Some(held.collect::<String>()).filter(|held| !held.is_empty());
            format!("{color} holds{}\n", held.as_deref().unwrap_or(" nothing"))
        };
        let checks =
            |color| format!("{color} has given {}\n", count(position.checks_given(color), "check"));
        match position.variant() {
            Variant::Standard => String::new(),
            Variant::Crazyhouse => [!self.side, self.side].map(pocket).concat(),
            Variant::ThreeCheck => [!self.side, self.side].map(checks).concat(),
            variant => theme.dim(variant) + "\n",
        }
    }

    fn cell(&self, square: Square, piece: Option<Piece>, theme: Theme) -> String {
        let (checked, marked) = (self.checked() == Some(square), self.marked.contains(square));
        if !theme.color {
            let sign = match piece {
                Some(piece) if theme.ascii => piece.letter(),
                Some(piece) => figurine(piece),
                None if theme.ascii => '.',
                None => '·',
            };
            let (left, right) = if checked {
                ('!', '!')
            } else if marked {
                ('[', ']')
            } else {
                (' ', ' ')
            };
            return format!("{left}{sign}{right}");
        }
        // Both colours are set, and the squares are mid-tones, so the terminal's theme plays no part.
        let ground = match (checked, marked, square.is_light()) {
            (true, ..) => 167,
            (_, true, true) => 107,
            (_, true, false) => 64,
            (_, false, true) => 137,
            (_, false, false) => 94,
        };
        let ink = piece.map_or(16, |piece| piece.color.pick(231, 16));
        let sign = piece.map_or(' ', |piece| {
            if theme.ascii {
                piece.letter()
            } else {
                figurine(Piece { color: Color::Black, ..piece })
            }
        });
        let style = Style::new()
            .bg_color(Some(Ansi256Color(ground).into()))
            .fg_color(Some(Ansi256Color(ink).into()));
        theme.paint(style, format_args!(" {sign} "))
    }
}

/// The same for pieces, from a1 to h8, that need not make a position.
pub fn pieces_text(board: &[Option<Piece>; 64], side: Color, theme: Theme) -> String {
    View::after(&Position::default(), None).seen_by(side).text_with(|at| board[at.index()], theme)
}

fn figurine(piece: Piece) -> char {
    let (white, black) = match piece.role {
        Role::King => ('♔', '♚'),
        Role::Queen => ('♕', '♛'),
        Role::Rook => ('♖', '♜'),
        Role::Bishop => ('♗', '♝'),
        Role::Knight => ('♘', '♞'),
        Role::Pawn => ('♙', '♟'),
    };
    piece.color.pick(white, black)
}
