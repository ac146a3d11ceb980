//! Ranges on a command line.

use std::str::FromStr;

/// `A..B`, `A..`, `..B` or one value, both ends included. Numbers may be joined by `-` too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range<T> {
    /// The least value, if there is one.
    pub low: Option<T>,
    /// The greatest.
    pub high: Option<T>,
}

/// Why a text is no [`Range`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RangeError<E> {
    /// Its first end is the greater.
    #[error("the range is empty; write {1}..{0}")]
    Reversed(u64, u64),
    /// One of its ends cannot be read.
    #[error("{0}; a range is A..B, A.. or ..B")]
    Bound(E),
}

impl<T: FromStr> FromStr for Range<T> {
    type Err = RangeError<T::Err>;

    fn from_str(text: &str) -> Result<Range<T>, Self::Err> {
        let whole = text.parse::<T>().is_ok().then_some((text, text));
        let (low, high) =
            text.split_once("..").or(whole).or(text.split_once('-')).unwrap_or((text, text));
        if let (Ok(low), Ok(high)) = (low.trim().parse::<u64>(), high.trim().parse::<u64>())
            && low > high
        {
            return Err(RangeError::Reversed(low, high));
        }
        let bound = |text: &str| match text.trim() {
            "" => Ok(None),
            text => text.parse().map(Some).map_err(RangeError::Bound),
        };
        Ok(Range { low: bound(low)?, high: bound(high)? })
    }
}

impl<T: PartialOrd> Range<T> {
    /// Whether `value` lies between the ends.
    pub fn contains(&self, value: &T) -> bool {
        self.low.as_ref().is_none_or(|low| low <= value)
            && self.high.as_ref().is_none_or(|high| value <= high)
    }
}

impl<T: Copy> From<T> for Range<T> {
    fn from(only: T) -> Range<T> {
        Range { low: Some(only), high: Some(only) }
    }
}
