//! Where every game went.

/// What came of an export. Every game that was read is in one of the four counts after `read`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ExportTally {
    /// Games in the input, as far as it was read.
    pub read: u64,
    /// Games in the output.
    pub written: u64,
    /// Games that were not selected.
    pub filtered: u64,
    /// Games of which a fuller copy was kept.
    pub duplicates: u64,
    /// Games that were left out for their errors or their variant.
    pub rejected: u64,
    /// Games with errors, or of an unknown variant, beyond those that the monitor was told of.
    pub unlisted: u64,
    /// Entries in a book.
    pub book_entries: u64,
    /// Whether any game of a book starts from the usual array.
    pub has_usual_start: bool,
    /// Pieces of text between games, which were left out.
    pub strays: u64,
    /// Whether a selected game or a file had an error.
    pub has_errors: bool,
    /// Whether any selected game met the query at a move, and not just as a whole.
    pub has_match_at_move: bool,
    /// Whether there was no input to speak of, so that the outputs were left as they were.
    pub is_void: bool,
    /// What came of splitting.
    pub split: Option<SplitTally>,
}

/// What came of sharing games out among files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SplitTally {
    /// How many files were written.
    pub files: usize,
    /// Whether games were split by a tag that none of them has.
    pub tag_is_absent: bool,
    /// How many parts of an earlier, longer run were removed.
    pub removed: usize,
}
