//! Which games a command works on.

use plycheck_tablebase::Tablebases;

use crate::property::Property;
use crate::query::Query;

/// Which games of an input a command works on. The default is all of them.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// What they must meet.
    pub query: Query,
    /// How many are taken at most, from the start.
    pub limit: Option<u64>,
    /// Tags that the command shows, so that a slip in the name of one is noticed.
    pub shown_tags: Vec<String>,
    /// What the query, and the command, know endings by.
    pub tablebases: Tablebases,
}

impl From<Query> for Selection {
    fn from(query: Query) -> Selection {
        Selection { query, ..Selection::default() }
    }
}

impl Selection {
    /// Whether every game is selected.
    pub fn is_everything(&self) -> bool {
        self.query.is_empty() && self.limit.is_none()
    }

    /// The same games, for a command that also reads these `properties`.
    pub fn showing<'a>(&self, properties: impl Iterator<Item = &'a Property>) -> Selection {
        let shown_tags = properties.filter_map(Property::tag_name).map(str::to_owned).collect();
        Selection { shown_tags, ..self.clone() }
    }

    /// The tags that are mentioned if no game has them.
    pub(crate) fn tags(&self) -> Vec<&str> {
        let mut tags = self.query.tags();
        let others = self.shown_tags.iter().filter(|name| !tags.contains(&name.as_str()));
        tags.extend(Vec::from_iter(others.map(String::as_str)));
        tags
    }
}
