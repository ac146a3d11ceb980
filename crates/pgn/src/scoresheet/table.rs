//! Turns the lines of a spreadsheet into those of a typed sheet.

use super::labels::{Column, column, tag_name};
use super::tokens::DELIMITERS;

/// A wider line is no line of heads.
const MOST_COLUMNS: usize = 64;

/// Each line of `text` as it would be typed. `first_row` shows what parts the cells, if no line of
/// heads does.
pub(super) fn typed_lines(text: &str, first_row: &str) -> Vec<String> {
    let has_heads = |&it: &char| text.lines().any(|line| columns(&cells(line, it)).is_some());
    let delimiter = DELIMITERS.into_iter().find(has_heads);
    let delimiter = delimiter.or(first_row.chars().find(|it| DELIMITERS.contains(it)));
    let delimiter = delimiter.unwrap_or('\t');
    let (mut heads, mut labels_above) = (Vec::new(), Vec::<String>::new());
    let typed = |line: &str| {
        let (cells, labels) = (cells(line, delimiter), std::mem::take(&mut labels_above));
        let filled = || cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
        let first = filled().next().unwrap_or_default();
        if let Some(columns) = columns(&cells) {
            heads = columns;
        } else if filled().count() > 2 && filled().all(|cell| tag_name(cell).is_some()) {
            labels_above = cells;
        } else if !labels.is_empty() {
            let fields = labels.iter().zip(&cells).filter(|(label, _)| !label.trim().is_empty());
            return fields.map(|(label, value)| format!("{label}: {value} ")).collect();
        } else if first.starts_with('[')
            || tag_name(first.split(':').next().unwrap_or(first)).is_some()
        {
            return with_colons(&cells, delimiter);
        } else if !first.is_empty() && !first.starts_with("sep=") {
            let lone =
                Some(first).filter(|it| filled().count() == 1 && !it.starts_with(char::is_numeric));
            return row(&heads, &cells).unwrap_or_else(|| lone.unwrap_or(line).to_owned());
        }
        String::new()
    };
    text.lines().map(typed).collect()
}

fn cells(line: &str, delimiter: char) -> Vec<String> {
    let mut is_quoted = false;
    let parts_cells = |letter: char| {
        is_quoted ^= letter == '"';
        letter == delimiter && !is_quoted
    };
    let unquoted = |cell: &str| {
        let inside = cell.trim().strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        inside.map_or_else(|| cell.to_owned(), |it| it.replace("\"\"", "\""))
    };
    line.split(parts_cells).map(unquoted).collect()
}

/// What the columns hold, if `cells` are their heads and not the players' names.
fn columns(cells: &[String]) -> Option<Vec<Column>> {
    if cells.len() > MOST_COLUMNS {
        return None;
    }
    let known: Vec<Option<Column>> = cells.iter().map(|cell| column(cell.trim())).collect();
    let has = |kind| known.contains(&Some(kind));
    let is_blank = |at: usize| cells[at].trim().is_empty();
    let are_all_known = (0..cells.len()).all(|at| known[at].is_some() || is_blank(at));
    let kind = |at: usize| {
        let is_before_white =
            !has(Column::Number) && known.get(at + 1) == Some(&Some(Column::White));
        known[at].unwrap_or(if is_before_white { Column::Number } else { Column::Other })
    };
    (has(Column::White) && has(Column::Black) && (has(Column::Number) || are_all_known))
        .then(|| (0..cells.len()).map(kind).collect())
}

/// A line of fields, in which a label may have a cell of its own and no colon.
fn with_colons(cells: &[String], delimiter: char) -> String {
    let (mut line, mut is_value) = (String::new(), false);
    for cell in cells {
        let is_label = !is_value && cells.len() > 1 && tag_name(cell).is_some();
        line += &format!("{cell}{}", if is_label { ':' } else { delimiter });
        is_value = is_label || cell.trim_end().ends_with(':');
    }
    line.trim_matches(delimiter).to_owned()
}

/// A row under `heads`, with its other cells as comments. Blocks of rows may stand side by side.
fn row(heads: &[Column], cells: &[String]) -> Option<String> {
    let cell = |at: usize| cells.get(at).map_or("", |cell| cell.trim());
    let under = |kind| (0..heads.len()).filter(move |&at| heads[at] == kind).map(cell);
    let (mut row, mut numbers) = (String::new(), under(Column::Number));
    for moves in under(Column::White).zip(under(Column::Black)) {
        match numbers.next() {
            Some("") | None if moves == ("", "") => continue,
            Some(number) => {
                let number = number.trim_end_matches(".0").trim_end_matches(['.', ')']);
                row += &format!("{}. ", number.parse::<u32>().ok()?);
            }
            None => {}
        }
        for text in [moves.0, moves.1] {
            row += &format!("{} ", if text.is_empty() { "?" } else { text });
        }
    }
    let others = (0..cells.len()).filter(|&at| heads.get(at).is_none_or(|&it| it == Column::Other));
    let remarks = others.map(cell).filter(|text| !text.is_empty());
    let remarks: String = remarks.map(|text| format!("{{{}}}", text.replace('}', ")"))).collect();
    (!row.is_empty()).then(|| row + &remarks)
}
