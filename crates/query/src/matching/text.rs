//! Text as it is compared.

/// `text` for comparing: in lower case and without accents.
pub fn fold(text: &str) -> String {
    deunicode::deunicode(text).to_ascii_lowercase()
}
