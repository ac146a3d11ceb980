//! Shows the moves in a reply with the piece letters that the user types.

use plycheck::Language;
use plycheck_chess::Role;
use plycheck_chess::notation::written::written;

/// `text` with each move in strict SAN spelled in `language`. Where `R` is the king, a move that is
/// quoted as it was typed could not be told from a rook's, so those languages are left as they are.
pub fn with_local_letters(text: String, language: Language) -> String {
    if language == Language::English || language.letter(Role::King) == "R" {
        return text;
    }
    let (mut local, mut rest, mut opens_word) = (String::new(), &text[..], true);
    while let Some(first) = rest.chars().next() {
        let mv = written(Language::English, rest.as_bytes())
            .ok()
            .filter(|(_, mv)| opens_word && !mv.is_nonstandard());
        let length = match (mv, first) {
            (Some((after, _)), _) => rest.len() - after.len(),
            // A colour's code ends in a letter.
            (None, '\x1b') => rest.find('m').map_or(1, |at| at + 1),
            (None, _) => first.len_utf8(),
        };
        let (word, after) = rest.split_at(length);
        local += &if mv.is_some() { language.spell(word) } else { word.to_owned() };
        (rest, opens_word) = (after, !first.is_alphanumeric() && first != '/');
    }
    local
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_moves_change() {
        let text = "\x1b[1mNf3\x1b[0m Bird Opening, 2... Qxe8+ (e8=Q#) O-O BBc4 R N B";
        let german = "\x1b[1mSf3\x1b[0m Bird Opening, 2... Dxe8+ (e8=D#) O-O BBc4 R N B";
        assert_eq!(with_local_letters(text.into(), Language::German), german);
    }
}
