//! Which variant a game is of, and which variants a query names.

use plycheck_chess::Variant;
use plycheck_chess::notation::Fen;
use plycheck_pgn::grammar::is_placeholder;
use plycheck_pgn::replay::Rules;

use crate::error::QueryErrorKind;

/// The values of the field `variant` beside the names of the variants.
const CHESS960: &str = "chess960";
const OTHER: &str = "other";

/// The rules that a game's tags name; `None` if it is skipped.
pub(crate) fn rules<T: AsRef<str>>(tag: impl Fn(&str) -> Option<T>) -> Option<Rules> {
    let given = |name| tag(name).filter(|value| !is_placeholder(value.as_ref().as_bytes()));
    let Some(label) = given("Variant") else { return Some(Rules::default()) };
    let site = || tag("Site").map(|site| site.as_ref().to_owned());
    Rules::of(label.as_ref().as_bytes(), given("FEN").is_some(), site).ok()
}

/// The field `variant` of the game with these tags.
pub(crate) fn field<T: AsRef<str>>(tag: impl Fn(&str) -> Option<T>) -> &'static str {
    let is_shuffled = |fen: T| {
        Fen::parse(fen.as_ref().as_bytes(), false).is_ok_and(|fen| fen.position.is_chess960())
    };
    match rules(&tag) {
        None => OTHER,
        Some(Rules { variant: Variant::Standard, is_chess960 })
            if is_chess960 || tag("FEN").is_some_and(is_shuffled) =>
        {
            CHESS960
        }
        Some(Rules { variant, .. }) => variant.name(),
    }
}

/// The value of that field which `text` stands for. Any site's label will do.
pub(crate) fn field_value(text: &str) -> Result<&'static str, QueryErrorKind> {
    let is_label = |name: &str| (name == "Variant").then_some(text);
    if let Some(value) = Some(field(is_label)).filter(|&it| it != OTHER && !text.trim().is_empty())
    {
        return Ok(value);
    }
    let names = Variant::ALL.iter().map(|variant| variant.name());
    let choices: Vec<_> = names.chain([CHESS960, OTHER]).collect();
    let meant = crate::error::nearest(text, choices.iter().copied());
    let unknown =
        QueryErrorKind::UnknownChoice { word: text.into(), what: "a variant", choices, meant };
    if text.trim().eq_ignore_ascii_case(OTHER) { Ok(OTHER) } else { Err(unknown) }
}

/// The one variant among these, if they are all the same; else standard chess.
pub(crate) fn sole(variants: impl IntoIterator<Item = Variant>) -> Variant {
    let mut variants = variants.into_iter();
    variants.next().filter(|&first| variants.all(|other| other == first)).unwrap_or_default()
}
