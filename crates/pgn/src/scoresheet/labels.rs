//! The words that are printed on a sheet: the names of its fields, and the heads of its columns.

use crate::grammar::TagName;

/// Beside the tags' own names, in German, Spanish, French, Italian, Portuguese and Dutch.
const FIELDS: [(&str, &str); 5] = [
    ("White", "weiß weiss blancas blancs bianco brancas wit"),
    ("Black", "schwarz negras noirs nero pretas zwart"),
    ("Round", "runde ronda ronde turno rodada"),
    ("Board", "board brett mesa tablero échiquier scacchiera bord"),
    ("Result", "ergebnis resultado résultat risultato uitslag"),
];
const NUMBER_HEADS: &str =
    "# move moves no nr number moveno movenumber zug jugada coup mossa lance zet";
const OTHER_HEADS: &str = "time clock note notes remark remarks comment comments";

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Number,
    White,
    Black,
    /// Times or remarks.
    Other,
}

fn is_among(words: &str, label: &str) -> bool {
    let label = label.to_lowercase().replace([' ', '.'], "");
    words.split(' ').any(|word| word == label)
}

/// The tag that a label such as `White Elo` or `Runde` stands for.
pub(super) fn tag_name(label: &str) -> Option<&'static str> {
    let own = TagName::of(label.trim().replace(' ', "").as_bytes()).spelling();
    own.or_else(|| Some(FIELDS.iter().find(|(_, words)| is_among(words, label))?.0))
}

/// The column that `head` is known to stand over.
pub(super) fn column(head: &str) -> Option<Column> {
    match tag_name(head) {
        Some("White") => Some(Column::White),
        Some("Black") => Some(Column::Black),
        _ if is_among(NUMBER_HEADS, head) => Some(Column::Number),
        _ => is_among(OTHER_HEADS, head).then_some(Column::Other),
    }
}

/// The tags of a line such as `White: Morphy, Paul   Round: 3`.
pub(super) fn fields(line: &str) -> Option<Vec<(&'static str, &str)>> {
    let is_gap = |letter: char| letter.is_whitespace() || ",;".contains(letter);
    let (label, _) = line.split_once(':')?;
    let (mut fields, mut name, mut start) = (Vec::new(), tag_name(label)?, label.len() + 1);
    let mut after_colon = start;
    for (colon, _) in line.match_indices(':').skip(1) {
        // A label has one word or two. Any other colon belongs to the value, as in `1:0`.
        let gaps = line[after_colon..colon].rmatch_indices(is_gap).map(|(at, _)| after_colon + at);
        let label_at = |at: usize| Some((at, tag_name(line[at..colon].trim_matches(is_gap))?));
        if let Some((at, next)) = gaps.take(2).find_map(label_at) {
            fields.push((name, line[start..at].trim_matches(is_gap)));
            (name, start) = (next, colon + 1);
        }
        after_colon = colon + 1;
    }
    fields.push((name, line[start..].trim_matches(is_gap)));
    Some(fields)
}
