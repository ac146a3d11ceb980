//! A position that is being set up, as the page shows and changes it.

use plycheck_chess::{Color, Piece, Role};
use plycheck_session::{PositionDraft, SetupEdit};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub(super) struct DraftData {
    /// The first field of a FEN.
    placement: String,
    turn: &'static str,
    /// Each castling that the pieces allow, by its letter in a FEN, and whether it is granted.
    castling: Vec<(char, bool)>,
    /// Why it cannot be played from.
    problem: Option<String>,
}

impl DraftData {
    pub fn of(draft: &PositionDraft) -> DraftData {
        let letter = |piece: &Option<Piece>| piece.map_or('1', Piece::letter);
        let ranks = draft.board.chunks(8).rev().map(|rank| rank.iter().map(letter).collect());
        DraftData {
            placement: ranks.collect::<Vec<String>>().join("/"),
            turn: draft.turn.name(),
            castling: draft.castling().collect(),
            problem: draft.position().err().map(|error| error.to_string()),
        }
    }
}

/// One change, in the page's words.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum PageEdit {
    /// A square, and a piece such as `white-king`, or none.
    Put(String, Option<String>),
    Turn(String),
    /// The letters of a FEN.
    Castling(String),
    Clear,
    Start,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "PageEdit")]
pub(super) struct DraftEdit(pub SetupEdit);

fn piece(name: &str) -> Option<Piece> {
    let (color, role) = name.split_once('-')?;
    Some(Piece {
        color: color.parse().ok()?,
        role: Role::ALL.into_iter().find(|it| it.name() == role)?,
    })
}

impl TryFrom<PageEdit> for DraftEdit {
    type Error = &'static str;

    fn try_from(edit: PageEdit) -> Result<DraftEdit, Self::Error> {
        let read = || match edit {
            PageEdit::Put(square, None) => Some(SetupEdit::Put(square.parse().ok()?, None)),
            PageEdit::Put(square, Some(name)) => {
                Some(SetupEdit::Put(square.parse().ok()?, Some(piece(&name)?)))
            }
            PageEdit::Turn(side) => side.parse::<Color>().ok().map(SetupEdit::Turn),
            PageEdit::Castling(letters) => SetupEdit::castling(&letters),
            PageEdit::Clear => Some(SetupEdit::Clear),
            PageEdit::Start => Some(SetupEdit::Start),
        };
        read().map(DraftEdit).ok_or("there is no such square, piece, side or castling")
    }
}
