//! When two spellings are one name, and when a name is nobody's.

use plycheck_query::matching::fold;

/// In a shorter word, one other letter makes another name.
const SHORTEST_MISSPELT: usize = 5;
/// A name with more letters is not compared, since the work grows with the cube of its length.
const LONGEST_COMPARED: usize = 100;
/// What pairing programs write for the opponent of a player who has none.
const BYE_WORDS: &str = "bye spielfrei freilos exempt exempte exento descanso descansa libre folga \
    riposo paired unpaired pauza volno vrij frirond walkover forfeit svoboden";
/// What may stand beside those.
const BYE_KINDS: &str = "half full zero one point points pt not no requested pairing allocated by a \
    medio punto halber punkt demi mezzo";

/// The words of a name without case, accents or punctuation, in alphabetical order.
pub(crate) fn name_key(name: &str) -> Vec<String> {
    let mut words = name_words(name);
    words.sort_unstable();
    words
}

pub(crate) fn name_words(name: &str) -> Vec<String> {
    let folded = fold(name);
    let words = folded.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut words: Vec<String> = words.filter(|word| !word.is_empty()).map(str::to_owned).collect();
    if words.is_empty() {
        words.push(name.to_owned());
    }
    words
}

/// The same, as it is where umlauts are spelt out: `mueller` for Müller.
pub(crate) fn spelt_out_key(name: &str) -> Vec<String> {
    let pairs = [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("ø", "oe"), ("å", "aa"), ("\u{308}", "e")];
    name_key(&pairs.iter().fold(name.to_lowercase(), |name, (from, to)| name.replace(from, to)))
}

/// Whether it stands for no player, as `Half point bye` does and `Bye, Anders` does not.
pub(crate) fn is_bye(name: &str) -> bool {
    let is_in = |words: &str, word: &str| words.split(' ').any(|other| other == word);
    let is_kind = |word: &str| is_in(BYE_KINDS, word) || word.bytes().all(|it| it.is_ascii_digit());
    let words = name_words(name);
    let has_initial = name.contains(',') && words.iter().any(|word| word == "a");
    !name.contains(char::is_alphanumeric)
        || words.iter().any(|word| is_in(BYE_WORDS, word))
            && words.iter().all(|word| is_in(BYE_WORDS, word) || is_kind(word))
            && !has_initial
}

/// Whether the words of two names differ only by initials, misspellings or all but one word.
pub(crate) fn are_alike(first: &[String], second: &[String]) -> bool {
    are_spelt_alike(first, second) || is_short_for(first, second) || is_short_for(second, first)
}

pub(crate) fn is_too_long(words: &[String]) -> bool {
    words.iter().map(String::len).sum::<usize>() > LONGEST_COMPARED
}

/// Whether a name is one word of another, as a family name on a scoresheet is.
fn is_short_for(short: &[String], long: &[String]) -> bool {
    matches!(short, [word] if word.len() > 1 && long.len() > 1 && long.contains(word))
}

/// Whether the words pair off, each with itself, its initial or a misspelling, and one of them is
/// there in full both times.
pub(crate) fn are_spelt_alike(first: &[String], second: &[String]) -> bool {
    let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_alike = |a: &str, b: &str| {
        let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let is_initial = short.len() == 1 && long.starts_with(short);
        let is_misspelt =
            || short.len() >= SHORTEST_MISSPELT && strsim::damerau_levenshtein(a, b) == 1;
        is_word(a) && is_word(b) && (is_initial || is_misspelt())
    };
    let only_in = |words: &'_ [String], other: &[String]| -> Vec<String> {
        words.iter().filter(|word| !other.contains(word)).cloned().collect()
    };
    if first.len() != second.len()
        || [first, second].into_iter().any(is_too_long)
        || !first.iter().any(|word| word.len() > 1 && second.contains(word))
    {
        return false;
    }
    let (ours, theirs) = (only_in(first, second), only_in(second, first));
    ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(a, b)| is_alike(a, b))
}
