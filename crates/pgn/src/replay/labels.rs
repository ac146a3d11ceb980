//! Which rules a Variant tag names.

use plycheck_chess::Variant;

/// The rules that a game's tags name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// Standard chess, or a variant.
    pub variant: Variant,
    /// Whether the label says Chess960. Without that, a FEN still may.
    pub is_chess960: bool,
}

/// Why a game is not replayed. It prints as the end of a sentence about the game's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    /// The label names no rules that are known.
    #[error("is neither standard chess, Chess960 nor one of Lichess's variants")]
    Unknown,
    /// It names a variant that is played otherwise than on Lichess, in this way.
    #[error("differs from Lichess's {0}: {1}")]
    Differs(Variant, &'static str),
}

const STANDARD: &str = "standard standardchess chess normal classic classical orthodox regular \
    fromposition fromfen custom setup odds oddschess none thematic blitz rapid bullet lightning \
    untimed";
/// These name a position, which only a FEN can give. The numbers are those of FICS and ICC;
/// wild 0 and 1 castle by rules of their own.
const POSITIONS: &str = "wild2 wild3 wild4 wild5 wild7 wild8 wild8a nocastle nocastling \
    nocastlingchess shuffle shufflechess upsidedown upsidedownchess chess18 chess324 position \
    customposition setupposition fen puzzle endgame";
/// The same, before the name of the position, as in `eco/B20`.
const FAMILIES: &str = "odds handicap eco opening thematic theme";
const CHESS960: &str = "960 chess960 schach960 ajedrez960 chess9lx frc dfrc wildfr wild22 fischer \
    fischerandom fischerrandom fisherandom fisherrandom fischerandomchess fischerrandomchess \
    doublefischerrandom doublechess960 freestyle freestylechess";

const ICC_ATOMIC: RulesError =
    RulesError::Differs(Variant::Atomic, "on ICC a king may be left in check");
const GIVEAWAY: RulesError =
    RulesError::Differs(Variant::Antichess, "Giveaway, as ICC plays it, has castling");
const SUICIDE: RulesError = RulesError::Differs(
    Variant::Antichess,
    "in Suicide, as FICS plays it, a stalemate goes to the side with fewer pieces",
);
const LOSERS: RulesError =
    RulesError::Differs(Variant::Antichess, "in Losers the king cannot be taken, and checks count");

impl Rules {
    /// What the value of a Variant tag names. `site` gives that of the Site tag, by which the same
    /// label may mean other rules.
    ///
    /// # Errors
    /// If those are rules that plycheck does not play by.
    pub fn of<S: AsRef<[u8]>>(
        label: &[u8],
        has_fen: bool,
        site: impl FnOnce() -> Option<S>,
    ) -> Result<Rules, RulesError> {
        if label == b"Standard" {
            return Ok(Rules::default());
        }
        let Some(variant) = Variant::from_label(label) else {
            return without_variant(label, has_fen);
        };
        if matches!(variant, Variant::Atomic | Variant::Antichess) {
            match (variant, site().and_then(|site| Server::of(site.as_ref()))) {
                (Variant::Atomic, Some(Server::Icc)) => return Err(ICC_ATOMIC),
                (Variant::Antichess, Some(Server::Icc)) => return Err(GIVEAWAY),
                (Variant::Antichess, Some(Server::Fics)) => return Err(SUICIDE),
                _ => {}
            }
        }
        Ok(Rules { variant, is_chess960: false })
    }
}

fn without_variant(label: &[u8], has_fen: bool) -> Result<Rules, RulesError> {
    let letters = label.iter().filter(|byte| byte.is_ascii_alphanumeric());
    let label: String = letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let among = |names: &str| names.split(' ').any(|name| name == label);
    let names_position = || {
        among(POSITIONS)
            || label.ends_with("odds")
            || FAMILIES.split(' ').any(|family| label.starts_with(family))
    };
    match label.trim_end_matches("chess") {
        _ if among(CHESS960) => Ok(Rules { is_chess960: true, ..Rules::default() }),
        _ if among(STANDARD) || has_fen && names_position() => Ok(Rules::default()),
        "wild27" => Err(ICC_ATOMIC),
        "giveaway" | "wild26" => Err(GIVEAWAY),
        "suicide" => Err(SUICIDE),
        "losers" | "wild17" => Err(LOSERS),
        _ => Err(RulesError::Unknown),
    }
}

/// A server with rules of its own.
enum Server {
    Icc,
    Fics,
}

impl Server {
    fn of(site: &[u8]) -> Option<Server> {
        let mut words = site.split(|byte| !byte.is_ascii_alphanumeric());
        let starts = |start: &str| {
            site.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
        };
        if starts("Internet Chess Club") {
            return Some(Server::Icc);
        } else if starts("Free Internet Chess Server") {
            return Some(Server::Fics);
        }
        words.find_map(|word| {
            let is =
                |names: [&str; 2]| names.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()));
            let icc = is(["icc", "chessclub"]).then_some(Server::Icc);
            icc.or(is(["fics", "freechess"]).then_some(Server::Fics))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_site_can_change_what_a_label_means() {
        for (label, site, expected) in [
            ("Atomic", "https://lichess.org/aiccZ3Qp", Ok(Variant::Atomic)),
            ("atomic", "FICS freechess.org", Ok(Variant::Atomic)),
            ("atomic", "Internet Chess Club", Err(ICC_ATOMIC)),
            ("atomic", "queen.chessclub.com", Err(ICC_ATOMIC)),
            ("wild/27", "?", Err(ICC_ATOMIC)),
            ("crazyhouse", "ICC", Ok(Variant::Crazyhouse)),
            ("Antichess", "freechess.org", Err(SUICIDE)),
            ("Giveaway Chess", "?", Err(GIVEAWAY)),
            ("bughouse", "?", Err(RulesError::Unknown)),
        ] {
            let rules = Rules::of(label.as_bytes(), false, || Some(site));
            assert_eq!(rules.map(|rules| rules.variant), expected, "{label} at {site}");
        }
    }
}
