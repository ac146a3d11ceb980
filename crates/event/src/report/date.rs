//! Dates as pairing programs spell them.

use plycheck_pgn::grammar::Date;
use plycheck_query::matching::fold;

/// How each month's name starts in English, German, Spanish, French, Italian and Portuguese.
const MONTHS: [&str; 12] = [
    "jan ene gen",
    "feb fev",
    "mar mrz",
    "apr abr avr",
    "may mai mag",
    "jun juin giu",
    "jul juil lug",
    "aug ago aou",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez dic",
];

/// As a number like 20240309. The day comes before the month unless it cannot, and with slashes a
/// year of two digits comes first, as the format has it.
pub(super) fn day(text: &str) -> Option<u32> {
    let text = fold(text);
    let numbers: Vec<&str> =
        text.split(|letter: char| !letter.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    let is_named = |names: &&str| {
        let mut words = text.split(|letter: char| !letter.is_ascii_alphabetic());
        words.any(|word| names.split(' ').any(|name| word.starts_with(name)))
    };
    let named = MONTHS.iter().position(is_named).map(|month| (month + 1).to_string());
    let date = |year: &str, month: &str, day: &str| {
        let century = if year.len() == 2 { "20" } else { "" };
        Some(Date::parse(format!("{century}{year}.{month}.{day}").as_bytes())?.earliest)
    };
    match (named, &numbers[..]) {
        (Some(month), &[year, day, ..]) if year.len() == 4 => date(year, &month, day),
        (Some(month), &[day, year, ..]) => date(year, &month, day),
        (None, &[all]) if all.len() == 8 => date(&all[..4], &all[4..6], &all[6..]),
        (None, &[year, month, day, ..])
            if year.len() == 4 || day.len() == 2 && text.contains(['/', '-']) =>
        {
            date(year, month, day)
        }
        (None, &[day, month, year, ..]) => {
            date(year, month, day).or_else(|| date(year, day, month))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_date_is_read_in_any_usual_spelling() {
        let spellings = "2026/03/14|2026-3-14|2026.03.14|14. 03. 2026|14.03.26|14/03/2026|03/14/2026|\
            26/03/14|20260314|Mar 14, 2026|14 March 2026|14. März 2026|14 de marzo de 2026|\
            2026-03-14T10:00:00";
        for spelling in spellings.split('|') {
            assert_eq!(super::day(spelling), Some(20260314), "{spelling}");
        }
        for spelling in ["", "soon", "2026/02/30", "2026"] {
            assert_eq!(super::day(spelling), None, "{spelling}");
        }
    }
}
