//! Piece letters in other languages.

use std::fmt;
use std::str::FromStr;

use super::typography::look_up;
use super::{NO_MATCH, ParseError, Parsed};
use crate::Role;

/// The language whose piece letters a file uses.
///
/// It has to be named, because letters clash: `R` is the rook in English and the king in French.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// `en`: K Q R B N.
    #[default]
    English,
    /// `de`: K D T L S. Danish, Norwegian and Swedish use the same.
    German,
    /// `fr`: R D T F C.
    French,
    /// `es`: R D T A C.
    Spanish,
    /// `it`: R D T A C.
    Italian,
    /// `nl`: K D T L P.
    Dutch,
    /// `pt`: R D T B C.
    Portuguese,
    /// `ru`: Кр Ф Л С К.
    Russian,
    /// `pl`: K H W G S.
    Polish,
    /// `cs`: K D V S J. Slovak uses the same.
    Czech,
}

const ROLES: [Role; 5] = [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// With the Latin look-alikes that Russian typists mix in.
const CYRILLIC: [(&str, Role); 10] = [
    ("Кр", Role::King),
    ("Kр", Role::King),
    ("Кp", Role::King),
    ("Kp", Role::King),
    ("Ф", Role::Queen),
    ("Л", Role::Rook),
    ("С", Role::Bishop),
    ("C", Role::Bishop),
    ("К", Role::Knight),
    ("K", Role::Knight),
];

impl Language {
    /// Every language that is read.
    pub const ALL: &[Language] = {
        use Language::*;
        &[English, German, French, Spanish, Italian, Dutch, Portuguese, Russian, Polish, Czech]
    };

    /// The ISO 639-1 code.
    pub fn code(self) -> &'static str {
        ["en", "de", "fr", "es", "it", "nl", "pt", "ru", "pl", "cs"][self as usize]
    }

    /// The letter of a piece other than the pawn, which has none.
    pub fn letter(self, role: Role) -> &'static str {
        let Some(nth) = ROLES.iter().position(|&known| known == role) else { return "" };
        match self.latin_letters() {
            Some(letters) => &letters[nth..=nth],
            None => ["Кр", "Ф", "Л", "С", "К"][nth],
        }
    }

    /// In the order of [`ROLES`].
    fn latin_letters(self) -> Option<&'static str> {
        Some(match self {
            Language::English => "KQRBN",
            Language::German => "KDTLS",
            Language::French => "RDTFC",
            Language::Spanish | Language::Italian => "RDTAC",
            Language::Dutch => "KDTLP",
            Language::Portuguese => "RDTBC",
            Language::Polish => "KHWGS",
            Language::Czech => "KDVSJ",
            Language::Russian => return None,
        })
    }

    /// `san`, which has English letters, with those of this language.
    pub fn spell(self, san: &str) -> String {
        let role = |letter| ROLES.into_iter().find(|role| role.letter() == letter);
        let local =
            |letter: char| role(letter).map_or(letter.into(), |role| self.letter(role).into());
        san.chars().map::<String, _>(local).collect()
    }

    /// The pawn's letter, which only a capture that names its victim has: `PxN`, in German `BxS`.
    pub(super) fn pawn(self, input: &[u8]) -> Parsed<'_, Role> {
        match (self, input) {
            (Language::German, [b'B', rest @ ..]) | (_, [b'P', rest @ ..]) => {
                Ok((rest, Role::Pawn))
            }
            _ => Err(NO_MATCH),
        }
    }

    /// A piece letter in either case.
    pub(super) fn piece(self, input: &[u8]) -> Parsed<'_, Role> {
        let Some(letters) = self.latin_letters() else { return russian_piece(input) };
        let (first, rest) = input.split_first().ok_or(NO_MATCH)?;
        let found = letters.bytes().position(|letter| letter.eq_ignore_ascii_case(first));
        Ok((rest, ROLES[found.ok_or(NO_MATCH)?]))
    }
}

fn russian_piece(input: &[u8]) -> Parsed<'_, Role> {
    look_up(&CYRILLIC, input).or(match input {
        // The same letters in Windows-1251.
        [0xCA, 0xF0, rest @ ..] => Ok((rest, Role::King)),
        [0xD4, rest @ ..] => Ok((rest, Role::Queen)),
        [0xCB, rest @ ..] => Ok((rest, Role::Rook)),
        [0xD1, rest @ ..] if !matches!(rest, [0x80..=0xBF, ..]) => Ok((rest, Role::Bishop)),
        [0xCA, rest @ ..] => Ok((rest, Role::Knight)),
        _ => Err(NO_MATCH),
    })
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl FromStr for Language {
    type Err = ParseError;

    fn from_str(code: &str) -> Result<Language, ParseError> {
        let found =
            Language::ALL.iter().find(|language| language.code().eq_ignore_ascii_case(code));
        found.copied().ok_or_else(|| {
            ParseError(format!("the languages are {}", super::list(Language::ALL, "and")))
        })
    }
}
