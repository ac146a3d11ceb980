//! Who plays in an event.

/// A player in an event, as the report has them, or else as most of their games do.
#[derive(Clone, Debug, Default)]
pub struct Entrant {
    /// The start number: the report's, or else the place by rating and name.
    pub number: u32,
    /// The name.
    pub name: String,
    /// The Elo rating.
    pub rating: Option<u16>,
    /// Such as `GM`.
    pub title: Option<String>,
    /// The FIDE ID.
    pub fide_id: Option<u64>,
    /// Three letters, such as `NOR`.
    pub federation: Option<String>,
    /// The team's name.
    pub team: Option<String>,
    /// The place in the team's list, if a report gives one.
    pub(crate) team_order: Option<usize>,
    /// As the report writes it.
    pub(crate) sex: Option<String>,
    /// As the report writes it.
    pub(crate) birth_date: Option<String>,
}
