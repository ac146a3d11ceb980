//! A tag's value or a part of it, as the criterion `tag` names one.

use std::str::FromStr;

use crate::error::QueryErrorKind;
use crate::matching::fold;
use crate::property::{Field, Property, is_tag_name};
use crate::term::Value;

/// `Site=London` for a whole value or `Event~olymp` for a part, ignoring case and accents. `!=` and
/// `!~` are their opposites.
#[derive(Clone, Debug)]
pub(crate) struct TagCondition {
    pub property: Property,
    folded: String,
    is_whole: bool,
    pub is_negated: bool,
}

impl TagCondition {
    /// Whether the value is the one that it names, wanted or not.
    pub fn is_met(&self, value: &Value<'_>) -> bool {
        let text = fold(value.text().unwrap_or_default());
        if self.is_whole { text.trim() == self.folded } else { text.contains(&self.folded) }
    }
}

impl FromStr for TagCondition {
    type Err = QueryErrorKind;

    fn from_str(text: &str) -> Result<TagCondition, QueryErrorKind> {
        let at = text.find(['=', '~']).ok_or(QueryErrorKind::TagCondition)?;
        let (name, value) = (text[..at].trim_end(), &text[at + 1..]);
        let is_negated = name.ends_with('!');
        let name = name.strip_suffix('!').unwrap_or(name).trim();
        if !is_tag_name(name) || (text[at..].starts_with('=') && value.starts_with(['=', '~'])) {
            return Err(QueryErrorKind::TagCondition);
        }
        let property = if name.eq_ignore_ascii_case("Result") {
            Property::Field(Field::Result)
        } else {
            Property::Tag(name.to_owned())
        };
        let is_whole = text[at..].starts_with('=');
        Ok(TagCondition { property, folded: fold(value.trim()), is_whole, is_negated })
    }
}
