//! The classes of time control.

use std::borrow::Cow;
use std::str::FromStr;

use plycheck_chess::notation::{ParseError, list, parse_error};

use super::control::{Site, TimeControl};

/// How fast a game is: by Lichess's classes for one that was played there, else by FIDE's. It
/// parses from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each variant is its own name")]
pub enum Speed {
    UltraBullet,
    Bullet,
    Blitz,
    Rapid,
    Classical,
    Correspondence,
}

impl Speed {
    /// Every speed, fastest first.
    pub const ALL: [Speed; 6] = {
        use Speed::*;
        [UltraBullet, Bullet, Blitz, Rapid, Classical, Correspondence]
    };

    /// That of a game whose tags `tag` looks up.
    pub fn of<'a>(tag: impl Fn(&str) -> Option<Cow<'a, str>>) -> Option<Speed> {
        let (value, site) = (tag("TimeControl")?, tag("Site").unwrap_or_default());
        let site = Site::of(site.as_bytes());
        if site == Site::Lichess && value == "-" {
            return Some(Speed::Correspondence);
        }
        let control = TimeControl::at_site(value.as_bytes(), || site)?;
        let seconds_for = |moves| control.time_for(moves).millis() / 1000;
        Some(match site {
            _ if control.is_correspondence() => Speed::Correspondence,
            Site::Lichess => match seconds_for(40) {
                ..30 => Speed::UltraBullet,
                30..180 => Speed::Bullet,
                180..480 => Speed::Blitz,
                480..1500 => Speed::Rapid,
                1500..21_600 => Speed::Classical,
                _ => Speed::Correspondence,
            },
            // Appendices A.1 and B.1 of the Laws, which have no name for the fastest blitz.
            Site::OtherServer | Site::Elsewhere => match seconds_for(60) {
                ..180 => Speed::Bullet,
                180..=600 => Speed::Blitz,
                601..3600 => Speed::Rapid,
                _ => Speed::Classical,
            },
        })
    }

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        ["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"][self as usize]
    }
}

impl FromStr for Speed {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Speed, ParseError> {
        let found = Speed::ALL.into_iter().find(|speed| speed.name().eq_ignore_ascii_case(name));
        let names = || list(Speed::ALL.map(Speed::name), "and");
        found.ok_or_else(|| parse_error(format!("the speeds are {}", names())))
    }
}

#[cfg(test)]
mod tests {
    use super::Speed::*;
    use super::*;

    #[test]
    fn a_speed_follows_the_classes_of_its_site() {
        let (lichess, broadcast) =
            ("https://lichess.org/abcdefgh", "https://lichess.org/broadcast/a");
        for (site, speed, values) in [
            ("Oslo", Bullet, &["60", "120+0", "15+0", "0+1", "10+0.1", "40/60"][..]),
            ("Oslo", Blitz, &["180", "120+1", "600", "3+2", "5+3", "40/120", "3|2", "*180"]),
            ("Oslo", Rapid, &["601", "15+10", "25+10", "1800+5", "G/25 d5", "40/600", "120+12"]),
            ("Oslo", Classical, &["3600", "90+30", "40/2400", "40/3000:900", "G/60"]),
            ("Chess.com", Correspondence, &["1/86400", "10/50 days"]),
            (broadcast, Blitz, &["600+0"]),
            (lichess, UltraBullet, &["15+0"]),
            (lichess, Bullet, &["30+0", "120+1"]),
            (lichess, Blitz, &["180+0", "300+3"]),
            (lichess, Rapid, &["480+0", "600+0", "900+10"]),
            (lichess, Classical, &["1500+0"]),
            (lichess, Correspondence, &["-", "3 days per move"]),
        ] {
            for &value in values {
                let tag = |name: &str| Some(if name == "Site" { site } else { value }.into());
                assert_eq!(Speed::of(tag), Some(speed), "{value} at {site}");
            }
        }
    }
}
