//! Writes SAN with the piece letters and in the encoding of the game that it goes into.

use crate::grammar::Decoder;
use crate::options::Options;
use plycheck_chess::Role;
use plycheck_chess::notation::Language;
use plycheck_chess::notation::written::written;

/// Spells moves as one game does.
pub struct Speller {
    /// English letters with their local spellings. Empty for English.
    letters: Vec<(u8, Vec<u8>)>,
}

impl Speller {
    /// For the game `text`, whose encoding matters where the letters are Cyrillic.
    pub fn new(text: &[u8], options: Options) -> Speller {
        if options.language == Language::English {
            return Speller { letters: Vec::new() };
        }
        let encoding = Decoder::new(text, options.encoding).encoding().0;
        let cyrillic = ["Кр", "Ф", "Л", "С", "К"];
        let spellings: Vec<Vec<u8>> = (cyrillic.iter().map(|name| encoding.encode(name).0.into()))
            .chain((b'A'..=b'Z').map(|letter| vec![letter]))
            .chain(cyrillic.map(Vec::from))
            .collect();
        // The grammar is asked which is which, so that the languages are listed in one place.
        let local = |role: Role| {
            let names_role = |letter: &&Vec<u8>| {
                written(options.language, &[letter, &b"a1"[..]].concat())
                    .is_ok_and(|(_, mv)| mv.role == role)
            };
            Some((role.letter() as u8, spellings.iter().find(names_role)?.clone()))
        };
        Speller { letters: Role::ALL.into_iter().filter_map(local).collect() }
    }

    /// The bytes for a move that is given in English SAN.
    pub fn spell(&self, san: &str) -> Vec<u8> {
        let mut spelled = Vec::new();
        // The pawn's letter in `P@e4` may be another piece's.
        let san = if self.letters.is_empty() { san } else { san.trim_start_matches('P') };
        for byte in san.bytes() {
            match self.letters.iter().find(|(english, _)| *english == byte) {
                Some((_, local)) => spelled.extend(local),
                None => spelled.push(byte),
            }
        }
        spelled
    }
}
