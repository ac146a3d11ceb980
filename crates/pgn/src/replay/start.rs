//! Which rules and which position a game's tags ask for.

use crate::grammar::{Tag, TagName, is_placeholder};
use plycheck_chess::Position;
use plycheck_chess::notation::{Fen, FenError};

/// What a game starts from.
pub enum Start {
    /// A position.
    Playable(Fen),
    /// A FEN tag that cannot be played from.
    InvalidFen(Tag, FenError),
    /// A Variant tag that names neither standard chess nor Chess960.
    OtherVariant(Tag),
}

impl Start {
    /// What the `tags` of the game `text` ask for.
    #[inline]
    pub fn of(text: &[u8], tags: &[Tag]) -> Start {
        let (mut variant, mut fen) = (None, None);
        for tag in tags.iter().filter(|tag| matches!(tag.known, TagName::Variant | TagName::Fen)) {
            let given = Some(tag).filter(|tag| !is_placeholder(tag.value.of(text)));
            *if tag.known == TagName::Fen { &mut fen } else { &mut variant } = given;
        }
        let chess960 = match variant {
            None => false,
            Some(tag) => match is_chess960(tag.value.of(text), fen.is_some()) {
                Some(chess960) => chess960,
                None => return Start::OtherVariant(*tag),
            },
        };
        match fen {
            Some(tag) => Fen::parse(tag.value.of(text), chess960)
                .map_or_else(|error| Start::InvalidFen(*tag, error), Start::Playable),
            None => {
                let position =
                    chess960.then(|| Position::chess960(518)).flatten().unwrap_or_default();
                Start::Playable(Fen { position, numbered: true, void_castling: false })
            }
        }
    }

    /// The position, if there is one to play from.
    pub fn position(&self) -> Option<&Position> {
        match self {
            Start::Playable(fen) => Some(&fen.position),
            Start::InvalidFen(..) | Start::OtherVariant(_) => None,
        }
    }
}

/// Whether a Variant tag means Chess960 or the standard rules; `None` if it means neither.
fn is_chess960(label: &[u8], has_fen: bool) -> Option<bool> {
    const STANDARD: &str = "standard standardchess chess normal classic classical orthodox regular \
        fromposition fromfen custom setup odds oddschess none thematic blitz rapid bullet lightning \
        untimed";
    /// These name a position, which only a FEN can give. The numbers are those of FICS and ICC;
    /// wild 0 and 1 castle by rules of their own.
    const POSITIONS: &str = "wild2 wild3 wild4 wild5 wild7 wild8 wild8a nocastle nocastling \
        nocastlingchess shuffle shufflechess upsidedown upsidedownchess chess18 chess324 position \
        customposition setupposition fen puzzle endgame";
    /// The same, before the name of the position, as in `eco/B20`.
    const FAMILIES: &str = "odds handicap eco opening thematic theme";
    const CHESS960: &str = "960 chess960 schach960 ajedrez960 chess9lx frc dfrc wildfr wild22 fischer \
        fischerandom fischerrandom fisherandom fisherrandom fischerandomchess fischerrandomchess \
        doublefischerrandom doublechess960 freestyle freestylechess";
    if label == b"Standard" {
        return Some(false);
    }
    let letters = label.iter().filter(|byte| byte.is_ascii_alphanumeric());
    let label: String = letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let among = |names: &str| names.split(' ').any(|name| name == label);
    let names_position = || {
        among(POSITIONS)
            || label.ends_with("odds")
            || FAMILIES.split(' ').any(|family| label.starts_with(family))
    };
    if among(CHESS960) {
        Some(true)
    } else {
        (among(STANDARD) || has_fen && names_position()).then_some(false)
    }
}
