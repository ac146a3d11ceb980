//! Players' names, which every source spells its own way.

use std::str::FromStr;

use super::text::fold;

/// Only so many bytes at the start of a name are looked at, since comparing names takes more than
/// linear time.
const LONGEST_NAME: usize = 200;

/// A name to look for. Its words may come in any order, and given names may be initials.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Player {
    typed: String,
    words: Vec<String>,
    /// How many of them come before a comma, and so are the family name.
    family_words: usize,
}

fn words(name: &str) -> Vec<String> {
    fold(&name[..name.floor_char_boundary(LONGEST_NAME)])
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The words of the family name, and those of the given names.
fn parts(name: &str) -> (Vec<String>, Vec<String>) {
    if let Some((family, given)) = name.split_once(',') {
        return (words(family), words(given));
    }
    let mut given = words(name);
    let family = given.iter().rposition(|word| word.len() > 1).or(given.len().checked_sub(1));
    (family.map(|at| given.remove(at)).into_iter().collect(), given)
}

/// The family name with the letters that transliterations disagree on made alike.
pub fn surname(name: &str) -> String {
    level(&parts(name).0.concat())
}

fn level(word: &str) -> String {
    const ALIKE: [(&str, &str); 15] = [
        ("tsch", "c"),
        ("tch", "c"),
        ("sch", "s"),
        ("sh", "s"),
        ("ch", "c"),
        ("kh", "h"),
        ("ph", "f"),
        ("x", "ks"),
        ("k", "c"),
        ("w", "v"),
        ("j", "i"),
        ("y", "i"),
        ("ue", "u"),
        ("oe", "o"),
        ("ae", "a"),
    ];
    let mut letters: Vec<char> = ALIKE
        .iter()
        .fold(word.to_owned(), |word, (from, to)| word.replace(from, to))
        .chars()
        .collect();
    letters.dedup_by(|a, b| a == b && a.is_alphabetic());
    letters.into_iter().collect()
}

impl Player {
    /// Whether `name` can be this player's.
    pub fn matches(&self, name: &str) -> bool {
        if name.is_ascii() && !self.shares_a_word_with(name) {
            return false;
        }
        let theirs = words(name);
        let is_whole = |word: &String| theirs.contains(word);
        if !self.words.iter().any(|word| is_whole(word) && (word.len() > 1 || theirs.len() == 1)) {
            return false;
        }
        let their_family = parts(name).0;
        let family: Vec<&String> = match self.family_words {
            0 if self.words.iter().all(is_whole) => return true,
            0 => self.words.iter().filter(|word| their_family.contains(word)).collect(),
            count => self.words[..count].iter().collect(),
        };
        // Without its comma, a name does not say which word is the family's: Ding Liren.
        let is_family =
            |word: &&String| is_whole(word) && (their_family.contains(word) || !name.contains(','));
        if family.is_empty() || !family.iter().all(is_family) {
            return theirs.len() == self.words.len() && self.words.iter().all(is_whole);
        }
        let is_given = |word: &&String| !family.contains(word);
        let their_given: Vec<&String> = theirs
            .iter()
            .filter(|word| is_given(word) && !(name.contains(',') && their_family.contains(word)))
            .collect();
        self.words.iter().filter(is_given).enumerate().all(|(place, word)| {
            // Their initial stands only for the name in its own place: Mark M is not Michael.
            let is_initial = |initial: &&String| initial.len() <= 2 && word.starts_with(*initial);
            is_whole(word)
                || their_given.iter().any(|given| given.starts_with(word))
                || their_given.get(place).is_some_and(is_initial)
        })
    }

    /// Whether `name` has only an initial or two letters where this has a whole given name.
    pub fn is_abbreviated_in(&self, name: &str) -> bool {
        let theirs = words(name);
        !self.words.iter().all(|word| theirs.iter().any(|theirs| theirs.starts_with(word)))
    }

    /// Rules nearly every other name out without allocating.
    fn shares_a_word_with(&self, ascii_name: &str) -> bool {
        let mut theirs = ascii_name.split(|letter: char| !letter.is_ascii_alphanumeric());
        theirs.any(|theirs| self.words.iter().any(|word| word.eq_ignore_ascii_case(theirs)))
    }

    /// Whether `name` is near enough to be offered for a search that found nobody.
    pub fn resembles(&self, name: &str) -> bool {
        let theirs = surname(name);
        self.words.iter().map(|word| level(word)).any(|word| {
            word.len() > 3
                && (theirs.starts_with(&word) || strsim::damerau_levenshtein(&word, &theirs) <= 1)
        })
    }

    /// Whether two spellings can be the same person.
    pub fn same(first: &str, second: &str) -> bool {
        if first.len().max(second.len()) > LONGEST_NAME {
            return first == second;
        }
        let sorted = |name| {
            let mut words = words(name);
            words.sort();
            words
        };
        let (a, b) = (surname(first), surname(second));
        let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
        let near = strsim::levenshtein(&a, &b) <= a.len().min(b.len()) / 6;
        let initial = |name| parts(name).1.first().and_then(|given| level(given).chars().next());
        let given_agree = initial(first).zip(initial(second)).is_none_or(|(a, b)| a == b);
        sorted(first) == sorted(second) || (near && given_agree && digits(first) == digits(second))
    }
}

impl FromStr for Player {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Player, &'static str> {
        let family_words = name.split_once(',').map_or(0, |(family, _)| words(family).len());
        let words = words(name);
        if words.is_empty() {
            Err("a name needs a letter or a digit")
        } else {
            Ok(Player { typed: name.to_owned(), words, family_words })
        }
    }
}

impl std::fmt::Display for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&plycheck_pgn::grammar::printable(&self.typed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_finds_whole_words_and_initials() {
        let finds = |query: &str, name| query.parse::<Player>().unwrap().matches(name);
        assert!(finds("hubner", "Hübner, Robert"));
        assert!(finds("Magnus Carlsen", "Carlsen,M"));
        assert!(finds("Polgar, J", "Polgar, Judit"));
        assert!(!finds("Polgar, J", "Polgar, Sofia"));
        assert!(!finds("Adams", "Adamson, Robby"));
        assert!(!finds("Adams, M", "Botvinnik, M"));
        assert!(finds("Magnus", "Carlsen, Magnus"));
        assert!(finds("Vachier, Maxime", "Vachier-Lagrave, M."));
        assert!(finds("Ding, L", "Ding Liren") && finds("Liren, Ding", "Ding, Liren"));
        assert!(finds("Gukesh, Dommaraju", "Gukesh D"));
    }

    #[test]
    fn an_initial_never_stands_for_a_family_name() {
        for query in ["Adams, Michael", "Michael Adams"] {
            let finds = |name| query.parse::<Player>().unwrap().matches(name);
            for name in ["Adams, Michael", "Adams,Mi", "Adams, M. J.", "M Adams", "Michael Adams"] {
                assert!(finds(name), "{query} is {name}");
            }
            for name in
                ["Rohde, Michael A", "Michael A Rohde", "Adams, Mark M", "Adams", "Ad, Michael"]
            {
                assert!(!finds(name), "{query} is not {name}");
            }
        }
    }

    #[test]
    fn only_the_start_of_an_endless_name_is_compared() {
        let name = "abc défg ".repeat(5000);
        assert!(words(&name).len() < LONGEST_NAME);
        assert!(name.parse::<Player>().unwrap().matches(&name));
        assert!(Player::same(&name, &name) && !Player::same(&name, &format!("{name}z")));
    }

    #[test]
    fn spellings_of_one_person_are_the_same() {
        for (first, second) in [
            ("Kortschnoj, Viktor", "Korchnoi, V."),
            ("Huebner, R", "Robert Hübner"),
            ("Ding Liren", "Ding, Liren"),
            ("Yusupov, Artur", "Jussupow, A"),
        ] {
            assert!(Player::same(first, second), "{first} and {second}");
        }
        for (first, second) in [
            ("Polgar, Judit", "Polgar, Sofia"),
            ("player1", "player2"),
            ("Karpov, A", "Kasparov, G"),
        ] {
            assert!(!Player::same(first, second), "{first} and {second}");
        }
    }
}
