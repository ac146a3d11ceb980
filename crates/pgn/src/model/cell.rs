//! What stands in one box of a scoresheet, taken apart as far as it can be.

use plycheck_chess::notation::written::written;
use plycheck_chess::notation::{CheckMark, Language, Shape, WrittenMove};
use plycheck_chess::{File, Rank, Role, Wing};

use super::Cost;

/// The cost of a less natural way to take apart a word that is no move.
const ODD_SPLIT: Cost = 1.0;
/// Only so much of a word is looked at.
const MOST_LETTERS: usize = 12;

/// The parts of a move that a text gives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Parts {
    pub castles: Option<Wing>,
    pub role: Option<Role>,
    pub from_file: Option<File>,
    pub from_rank: Option<Rank>,
    /// Whether it has an `x`, if its notation has any.
    pub captures: Option<bool>,
    pub victim: Option<Role>,
    pub file: Option<File>,
    pub rank: Option<Rank>,
    pub promotion: Option<Role>,
    /// Its sign, if its notation has any.
    pub check: Option<CheckMark>,
}

/// One way to read a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub parts: Parts,
    /// The move in descriptive notation, whose squares only a position can tell.
    pub descriptive: Option<WrittenMove>,
    /// Whether a `b` is taken for a `B`, or the reverse.
    pub changes_case: bool,
    /// The cost of the cell's being read so.
    pub cost: Cost,
}

/// What stands in one box.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// As it was written; empty for an empty box.
    pub text: String,
    /// What the grammar makes of it.
    pub written: Option<WrittenMove>,
    /// It has none if it is empty, or nothing like a move.
    pub(crate) spellings: Vec<Spelling>,
}

impl Cell {
    /// The box that holds `text`.
    pub fn new(text: &str, language: Language) -> Cell {
        let read = |text: &str| {
            written(language, text.as_bytes()).ok().filter(|it| it.0.is_empty()).map(|it| it.1)
        };
        let (bare, unstopped) =
            (text.trim_end_matches(['!', '?']), text.trim_end_matches(['!', '?', '.']));
        // Some people type all in capitals: `NF3`, `DXE5`. `B6` may as well be a bishop's move.
        let recased = || {
            let second = unstopped.char_indices().nth(1)?.0;
            let lower =
                Some(unstopped.to_lowercase()).filter(|_| !text.contains(char::is_lowercase))?;
            read(&(unstopped[..second].to_owned() + &unstopped[second..].to_lowercase()))
                .or_else(|| read(&lower).filter(|_| !text.starts_with('B')))
        };
        Cell::parsed(text, read(bare).or_else(|| read(unstopped)).or_else(recased), language)
    }

    /// A box with several readings, each with its likelihood. Its text is the likeliest.
    pub fn with_alternatives(readings: &[(&str, f32)], language: Language) -> Cell {
        let best = readings.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some(&(text, most)) = best else { return Cell::default() };
        let mut cell = Cell::new(text, language);
        for &(other, likelihood) in readings.iter().filter(|it| it.0 != text && it.1 > 0.0) {
            let costlier =
                |it: Spelling| Spelling { cost: it.cost + (most / likelihood).ln(), ..it };
            cell.spellings.extend(Cell::new(other, language).spellings.into_iter().map(costlier));
        }
        cell
    }

    /// For a word that the grammar has read already.
    pub(crate) fn parsed(text: &str, written: Option<WrittenMove>, language: Language) -> Cell {
        let spelling =
            |parts, cost| Spelling { parts, descriptive: None, changes_case: false, cost };
        let mut spellings = match written {
            Some(mv) if mv.shape == Shape::Null => Vec::new(),
            Some(mv) if mv.is_descriptive() => {
                vec![Spelling { descriptive: written, ..spelling(Parts::of(mv), 0.0) }]
            }
            Some(mv) if mv.shape == Shape::Described => {
                let splits = Parts::guessed(&mv.to_string(), Language::English);
                splits.into_iter().take(1).map(|parts| spelling(parts, 0.0)).collect()
            }
            Some(mv) => vec![spelling(Parts::of(mv), 0.0)],
            None => {
                let costs = std::iter::once(0.0).chain(std::iter::repeat(ODD_SPLIT));
                Parts::guessed(text, language)
                    .into_iter()
                    .zip(costs)
                    .map(|it| spelling(it.0, it.1))
                    .collect()
            }
        };
        let bishop_is_b = language.letter(Role::Bishop) == "B";
        let other_case = spellings.first().filter(|it| bishop_is_b && it.descriptive.is_none());
        let other_case = other_case.and_then(|it| it.parts.with_other_b());
        spellings.extend(
            other_case.map(|parts| Spelling { changes_case: true, ..spelling(parts, 0.0) }),
        );
        Cell { text: text.to_owned(), written, spellings }
    }

    /// Whether it says nothing of a move.
    pub fn is_blank(&self) -> bool {
        self.spellings.is_empty()
    }

    /// The parts of its likeliest reading.
    pub(crate) fn parts(&self) -> Option<&Parts> {
        self.spellings.first().map(|spelling| &spelling.parts)
    }

    /// For a writer who never marks a capture, so that a missing `x` says nothing.
    pub(crate) fn disregard_capture_mark(&mut self) {
        for parts in self.spellings.iter_mut().map(|spelling| &mut spelling.parts) {
            parts.captures = parts.captures.filter(|&marked| marked);
        }
    }
}

impl Parts {
    fn of(mv: WrittenMove) -> Parts {
        let (captures, check) = (Some(mv.has_capture_mark()), Some(mv.check));
        let piece = Parts {
            role: Some(mv.role),
            promotion: mv.promotion,
            captures,
            check,
            ..Parts::default()
        };
        let (from_file, from_rank) = (mv.from_file, mv.from_rank);
        let whole = Parts {
            from_file,
            from_rank,
            file: Some(mv.to.file()),
            rank: Some(mv.to.rank()),
            ..piece
        };
        match mv.shape {
            Shape::Castling(wing) => Parts { castles: Some(wing), check, ..Parts::default() },
            Shape::Squares => Parts {
                role: None,
                captures: captures.filter(|&marked| marked),
                check: check.filter(|&sign| sign != CheckMark::None),
                ..whole
            },
            Shape::Files => Parts { rank: None, captures: Some(true), ..whole },
            // The file that a pawn steps along is written once.
            Shape::Piece
                if mv.role == Role::Pawn && from_file == whole.file && from_rank.is_none() =>
            {
                Parts { from_file: None, ..whole }
            }
            Shape::Piece => whole,
            _ => piece,
        }
    }

    /// The ways to take apart a word that the grammar refuses, such as `Ng+6`, `xh6` or `exdf`.
    fn guessed(text: &str, language: Language) -> Vec<Parts> {
        let letters = text.trim_end_matches(['.', ':', '!']);
        let is_in = |case: fn(char) -> bool| {
            letters.chars().skip(1).all(|it| case(it) && !"xX".contains(it))
        };
        let is_word = letters.len() > 3 && is_in(char::is_lowercase)
            || letters.len() > 4 && is_in(char::is_uppercase);
        let role_at = |rest: &str| {
            let fits =
                |role: &Role| *role != Role::Pawn && rest.starts_with(language.letter(*role));
            Role::ALL.into_iter().rev().find(fits).or(rest.starts_with('P').then_some(Role::Pawn))
        };
        let check = match text.chars().last() {
            Some('#') => CheckMark::Mate,
            Some('+') => CheckMark::Check,
            _ => CheckMark::None,
        };
        let mut parts = Parts { captures: Some(false), check: Some(check), ..Parts::default() };
        let circles = text.matches(['O', '0']).count();
        if circles >= 2 && text.contains(['-', 'O']) {
            let wing = if circles == 2 { Wing::King } else { Wing::Queen };
            return vec![Parts { castles: Some(wing), captures: None, ..parts }];
        }
        let (mut files, mut ranks) = (Vec::new(), Vec::new());
        for (at, letter) in text.char_indices().take(MOST_LETTERS) {
            let file =
                File::ALL.into_iter().find(|file| file.letter() == letter.to_ascii_lowercase());
            let opens_square =
                text[at + letter.len_utf8()..].starts_with(|it: char| it.is_ascii_digit());
            match (role_at(&text[at..]), file) {
                (Some(role), _) if at == 0 => parts.role = Some(role),
                (_, Some(file)) if letter.is_lowercase() || opens_square => {
                    parts.role = parts.role.or((at == 0).then_some(Role::Pawn));
                    files.push(file);
                }
                (Some(role), _)
                    if parts.captures == Some(true)
                        && files.len() < 2
                        && !text[..at].ends_with('=') =>
                {
                    parts.victim = Some(role);
                }
                (Some(role), _) if parts.role == Some(Role::Pawn) => parts.promotion = Some(role),
                _ if matches!(letter, 'x' | 'X' | ':' | '×') => parts.captures = Some(true),
                _ if at == 0 => parts.role = role_at(&letter.to_uppercase().to_string()),
                _ => {}
            }
            ranks.extend(Rank::ALL.into_iter().find(|rank| rank.digit() == letter));
        }
        if is_word || (files.is_empty() && ranks.is_empty() && parts.role.is_none()) {
            return Vec::new();
        }
        (parts.rank, parts.from_rank) = (ranks.pop(), ranks.pop().filter(|_| !files.is_empty()));
        let with_files = |files: &[File]| {
            let mut last = files.iter().rev().copied();
            Parts { file: last.next(), from_file: last.next(), ..parts }
        };
        let as_origin = Parts { from_file: files.first().copied(), ..parts };
        match files[..] {
            // In `cxN` and `RaxR` the file comes before the capture.
            [file] if text.find(file.letter()) < text.find('x') && parts.victim.is_some() => {
                vec![as_origin]
            }
            [_] => vec![with_files(&files), as_origin],
            // The last letter may be a misread digit.
            [ref others @ .., _] if parts.rank.is_none() => {
                vec![with_files(&files), with_files(others)]
            }
            _ => vec![with_files(&files)],
        }
    }

    /// `Bxc3` as `bxc3`, or `bc5` as `Bc5`.
    fn with_other_b(self) -> Option<Parts> {
        match (self.role?, self.from_file) {
            (Role::Bishop, None) if self.file.is_none() && self.victim.is_none() => {
                Some(Parts { role: Some(Role::Pawn), file: Some(File::B), ..self })
            }
            (Role::Bishop, None) => {
                Some(Parts { role: Some(Role::Pawn), from_file: Some(File::B), ..self })
            }
            (Role::Pawn, Some(File::B)) => {
                Some(Parts { role: Some(Role::Bishop), from_file: None, ..self })
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_is_no_move_still_gives_its_parts() {
        let parts = |text| {
            let Parts { role, from_file, victim, file, rank, .. } =
                *Cell::new(text, Language::English).parts()?;
            let letters = [
                role.map(Role::letter),
                from_file.map(File::letter),
                victim.map(Role::letter),
                file.map(File::letter),
                rank.map(Rank::digit),
            ];
            Some(letters.map(|letter| letter.unwrap_or('.')).iter().collect::<String>())
        };
        for (text, expected) in [
            ("Nf9", "N..f."),
            ("xh6", "...h6"),
            ("RB1", "R..b1"),
            ("BxN6", "B.N.6"),
            ("cxN", "PcN.."),
            ("BxBc6", "B.Bc6"),
            ("Pf3", "P..f3"),
            ("Oxb4+", "...b4"),
        ] {
            assert_eq!(parts(text).as_deref(), Some(expected), "{text}");
        }
        assert_eq!(
            ["", "?", "resigns", "Resigns.", "RESIGNS", "--"].map(parts),
            [const { None }; 6]
        );
    }
}
